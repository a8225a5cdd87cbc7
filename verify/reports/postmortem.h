/*
 * How a failure came about. The run is replayed with the instruments that would have slowed it: who
 * wrote a wrong byte, where the timed cycles went, the call stack and the last instructions.
 */
#ifndef TWIN8_VERIFY_REPORTS_POSTMORTEM_H
#define TWIN8_VERIFY_REPORTS_POSTMORTEM_H

#include "verify/run/failure.h"
#include "verify/run/history.h"
#include "verify/source/block_tracker.h"

/* Set the first five, and leave the rest zero. */
struct postmortem {
    const struct timeline *timeline;
    const struct program *program;
    const struct block_tracker *blocks_at_start; /* NULL if the timeline begins at power-on */
    struct run_mark origin;                      /* from which times are given */
    struct run_mark end;

    struct buffer stop;            /* the next instruction's address, without a line's end */
    struct buffer registers;       /* the same */
    struct buffer call_stack;      /* whole lines, as are the rest */
    struct buffer calls_at_damage; /* empty unless that was done in some other call */
    struct buffer history;
};

/* Fills in the rest, and adds to the failure's details. It gives the failure a place if it can. */
void postmortem_examine(struct postmortem *postmortem, struct failure *failure);

/* Appends that line of the source, without its indentation. */
void postmortem_add_text(struct position position, struct buffer *out);

void postmortem_free(struct postmortem *postmortem);

#endif
