/*
 * What a playhead keeps so that it can go back: copies of the machine, which lie close together
 * near it and further apart with distance, and many copies of the call stack, which are small.
 */
#ifndef TWIN8_VERIFY_DEBUG_CHECKPOINTS_H
#define TWIN8_VERIFY_DEBUG_CHECKPOINTS_H

#include "verify/debug/coverage.h"
#include "verify/run/timeline.h"

/* The part of a profile that says which routines are running. */
struct call_state {
    uint64_t cycle;
    VECTOR(struct activation) activations;
    struct routine *running;
    struct instruction_counter *current;
    uint64_t charged_cycle;
    unsigned sp;
    struct location interrupted;
};

void call_state_save(struct call_state *calls, const struct profile *profile);
void call_state_restore(const struct call_state *calls, struct profile *profile);

struct checkpoint {
    struct moment moment;
    struct observers observers;
    struct block_tracker blocks;
    uint32_t clock; /* while the playhead's tracker shows this, it agrees with `blocks` */
    struct call_state calls;
    VECTOR(struct call_state) later_calls; /* in order of time, until the next was due */
    uint64_t longest_call;                 /* in cycles, of the calls begun since this was saved */
    uint32_t basic_serial;                 /* of BASIC's innermost call */
    struct coverage coverage; /* until the next checkpoint; it is filled in when that is made */
};

/* Set the first three, and leave the rest zero, for checkpoints_start(). */
struct checkpoints {
    const struct timeline *timeline;
    struct moment *moment; /* the playhead's, as is the profile */
    struct profile *profile;
    VECTOR(struct checkpoint *) all;       /* in order of time; the first is at entry */
    VECTOR(struct checkpoint *) forgotten; /* for reuse: see checkpoints_forget_from() */
    struct checkpoint *recent;             /* one more, from the last long seek */
    struct checkpoint *aside;              /* see checkpoints_set_aside() */
    struct checkpoint *swap_space;
    struct coverage_counts counts;
};

/* Saves the first. */
void checkpoints_start(struct checkpoints *checkpoints);

/* Saves whatever is due. Never call it at a breakpoint: a copy would not stop there again. */
void checkpoints_update(struct checkpoints *checkpoints);

/* The cycle at which that will next have something to save. */
uint64_t checkpoints_next_due(const struct checkpoints *checkpoints);

void checkpoints_save_recent(struct checkpoints *checkpoints);

/* The last of `all` at or before the cycle, or else the first. */
const struct checkpoint *checkpoints_before(const struct checkpoints *checkpoints, uint64_t cycle);

/* Takes the playhead to that one, or to `recent` if it is nearer and no later. */
void checkpoints_restore(struct checkpoints *checkpoints, uint64_t cycle);

/* One copy can be kept that no seek uses, so this may be called at a breakpoint. */
void checkpoints_set_aside(struct checkpoints *checkpoints);
void checkpoints_restore_aside(struct checkpoints *checkpoints);

/* Takes the playhead to that copy, and sets aside the place that it leaves. */
void checkpoints_swap_aside(struct checkpoints *checkpoints);

/* The last call stack that was saved at or before the cycle. */
const struct call_state *checkpoints_calls_before(const struct checkpoints *checkpoints,
                                                  uint64_t cycle);

/* From the cycle that this returns until the one given, nothing that is wanted ran. */
uint64_t checkpoints_clear_since(const struct checkpoints *checkpoints,
                                 const struct coverage_query *wanted, uint64_t cycle);

/* Their memory is kept. Much of it is never touched, but would be if it were freed and cleared. */
void checkpoints_forget_from(struct checkpoints *checkpoints, uint64_t cycle);

/* All zeros may be freed too. */
void checkpoints_free(struct checkpoints *checkpoints);

#endif
