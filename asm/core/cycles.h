/* MINCYCLES and MAXCYCLES: the instructions in a range are decoded again, and their times added. */
#ifndef TWIN8_ASM_CORE_CYCLES_H
#define TWIN8_ASM_CORE_CYCLES_H

#include "asm/core/cycle_sums.h"
#include "asm/expr/value.h"
#include "base/source.h"

struct engine;
struct expr;

struct cycle_range {
    uint32_t address;
    uint32_t offset;
    uint32_t length;
    bool is_in_test;
    uint16_t block; /* the COMPRESS that it is in, from 1; or 0 */
    bool wants_most;
    const struct symbol *ends[2]; /* the labels that bound it; either may be NULL */
    place_t place;
};

struct cycle_query {
    struct cycle_range range;
    bool is_open;
    uint16_t kept_pass; /* in which it was answered early, as its code was about to go */
    struct value answer;
};

/* The nth of one pass is the nth of the next. */
struct cycle_queries {
    VECTOR(struct cycle_query) all;
    size_t asked_count;
    size_t closed_count; /* none before this is open */
    bool has_cleared;    /* in this pass, so that an answer may have had to be kept */
    struct cycle_sums sums;
};

struct value evaluate_cycles(struct engine *engine, const struct expr *expr);

/* Answers the open queries that are due, and any whose range is now assembled. */
enum settling { SETTLE_ASSEMBLED, SETTLE_TEST, SETTLE_ALL };
void cycles_settle(struct engine *engine, enum settling settling);

#endif
