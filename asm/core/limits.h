/*
 * The budgets of work and memory that stop an endless or enormous source. Whatever a source can
 * make the assembler repeat or keep is charged here.
 */
#ifndef TWIN8_ASM_CORE_LIMITS_H
#define TWIN8_ASM_CORE_LIMITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The limits that docs/language.md states. */
enum {
    NESTING_LIMIT = 1000,
    STRUCT_NESTING_LIMIT = 32,
    PARAMETER_LIMIT = 255,
    STEP_LIMIT = 100 * 1000 * 1000,
    UNSETTLED_PASS_LIMIT = 64,
    PASS_LIMIT = 20000,
    RESIZE_LIMIT = 32, /* of one compressed block */
    MEMORY_LIMIT = 400 * 1024 * 1024,
    STRING_LIMIT = 1024 * 1024,
    MESSAGE_LIMIT = 100,
};

/* A step is a statement or an operator. Bulk work is charged in proportion. */
enum { BYTES_PER_STEP = 16, STEPS_PER_SEARCH = 200 };

/* What a kept string, name or node is charged beyond its own bytes. */
enum { ALLOCATION_OVERHEAD = 16, NAME_OVERHEAD = 64 };

struct limits {
    int64_t steps_left;
    size_t memory_used;

    /* Called for each charge past MEMORY_LIMIT, to report it. May be NULL. */
    void (*on_memory_exceeded)(void *context);
    void *context;
};

/* This never fails: the loop that runs statements asks limits_are_steps_exceeded(). */
static inline void limits_charge_steps(struct limits *limits, int64_t count)
{
    limits->steps_left -= count;
}

/* For copying, clearing or searching that many bytes. */
static inline void limits_charge_bytes(struct limits *limits, size_t count)
{
    limits_charge_steps(limits, count / BYTES_PER_STEP);
}

static inline bool limits_are_steps_exceeded(const struct limits *limits)
{
    return limits->steps_left < 0;
}

/* Returns false. */
bool limits_report_memory(struct limits *limits) __attribute__((cold));

/* False, after an error, past the limit. */
static inline bool limits_charge_memory(struct limits *limits, size_t size)
{
    limits->memory_used += size;
    return limits->memory_used <= MEMORY_LIMIT || limits_report_memory(limits);
}

/* All that was charged has been freed. */
static inline void limits_release_memory(struct limits *limits)
{
    limits->memory_used = 0;
}

#endif
