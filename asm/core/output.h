/* The memory that is assembled into, and the two counters: the CPU's address, and the offset. */
#ifndef TWIN8_ASM_CORE_OUTPUT_H
#define TWIN8_ASM_CORE_OUTPUT_H

#include "base/source.h"
#include "base/target.h"

#include <stdbool.h>

struct engine;

/* An instruction's first byte also has its instruction set, in the top bits. */
enum { MARK_USED = 1, MARK_GUARDED = 2, MARK_INSTRUCTION = 4, MARK_SET_SHIFT = 3 };

/* Offsets; `end` is exclusive. Empty if `end` is 0. */
struct offset_span {
    uint32_t start;
    uint32_t end;
};

struct output {
    uint8_t *bytes; /* to be freed; the marks go with it */
    uint8_t *marks;
    uint32_t size;
    uint32_t address_mask;

    uint32_t pc;
    uint32_t offset;
    uint32_t line_address; /* the pc when the statement began */
    uint32_t filled;       /* just after the last byte emitted, or at the last move */
    uint64_t emitted_count;
    uint32_t origin;    /* the address that the last ORG set */
    int64_t top_offset; /* at which the address, counted from that ORG, passes &FFFF */

    /* A run lasts from one move of the offset to the next. */
    uint32_t run_start;
    uint32_t version;        /* changes when any byte may have, but for those that this run emits */
    uint64_t reserved_count; /* the emitted_count that the run would have if it held only SKIPs */
    bool run_has_error;      /* it has had its error */
    size_t guard_error;      /* if that is a guard's, 1 + its index among the diagnostics */
    uint32_t guard_offset;
    bool skips_address_checks; /* through an error, so clashes mean nothing */

    struct offset_span dirty;    /* where bytes or marks may be set */
    struct offset_span contents; /* the runs that hold more than SKIPs */
    struct offset_span dumped;   /* pyz80's idea of the same */
    bool has_origin;
    bool has_dump;
    bool has_cut;
    bool has_entry;
    place_t entry_place;
    place_t first_dump_place;

    /* Learned by one pass for the next. */
    bool source_has_dump;
    bool source_goes_below_pages;
    uint64_t last_emitted_count;
};

void output_allocate(struct output *output, uint32_t size, uint32_t address_mask);
void output_create(struct engine *engine);
void output_begin_pass(struct engine *engine);
void output_end_pass(struct engine *engine);
void output_end_run(struct engine *engine);
void output_move(struct engine *engine, uint32_t offset);

/* Takes bytes out of the output, which leaves their place free. */
void output_clear(struct output *output, struct offset_span span);

/* The same, and the program's own file no longer starts or ends with that place. */
void output_cut(struct output *output, struct offset_span span);

/* Sets the address of the next byte, and leaves its offset. */
void output_set_address(struct output *output, uint32_t address);

/* BASIC's address 16384 is the start of page 0. A program that goes lower is stored from page 1. */
uint32_t output_offset_of(const struct engine *engine, uint32_t address);

/* The addresses since the last ORG are the program's, whether or not they hold bytes. */
void output_leave_origin(struct engine *engine, uint32_t next_origin);

/* For tests: 64K, in which an offset is an address. */
void output_create_plain(struct output *output);
void output_restart_plain(struct output *output, uint32_t address);

/* With no `bytes`, emits `fill` that many times. */
void output_emit_slowly(struct engine *engine, const uint8_t *bytes, uint8_t fill, size_t length);

static inline void output_advance(struct output *output, size_t length)
{
    output->pc = (output->pc + length) & output->address_mask;
    output->offset += length;
    output->filled = output->offset;
    output->emitted_count += length;
}

/* The last bytes that were emitted. */
static inline const uint8_t *output_last(const struct output *output, size_t length)
{
    return output->bytes + output->filled - length;
}

void span_include(struct offset_span *span, uint32_t start, uint32_t end);

#endif
