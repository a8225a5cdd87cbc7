/* What a playhead keeps so that it can go back: its whole state, every few frames of its run. */
#ifndef TWIN8_VERIFY_DEBUG_CHECKPOINTS_H
#define TWIN8_VERIFY_DEBUG_CHECKPOINTS_H

#include "verify/debug/coverage.h"
#include "verify/debug/save_state.h"
#include "verify/run/timeline.h"

/* The machine, its source map and its call stack. */
struct checkpoint {
    uint64_t cycle;
    uint32_t clock; /* the block tracker's: checkpoints with the same clock have the same map */
    struct save_state *state;
};

enum { RECENT_CHECKPOINTS = 2 };

/* Set the first two, and leave the rest zero, for checkpoints_start(). */
struct checkpoints {
    struct moment *moment; /* the playhead's, as is the profile */
    struct profile *profile;
    size_t size_limit; /* of the pool; over that, the checkpoints are thinned out */
    struct save_state_pool pool;
    VECTOR(struct checkpoint) all;                /* in order of time; the first is at entry */
    struct checkpoint recent[RECENT_CHECKPOINTS]; /* from the last seeks; a state may be NULL */
    struct coverage coverage;                     /* at least up to the last of `all` */

    /*
     * Loading a map moves the tracker's clock on. While it stays at `moved_clock`, the map is still
     * that of the checkpoints that have `restored_clock`.
     */
    uint32_t restored_clock;
    uint32_t moved_clock;
};

/* Saves the first. */
void checkpoints_start(struct checkpoints *checkpoints);

/* Saves one if it is due. Never call it at a breakpoint: a copy would not stop there again. */
void checkpoints_update(struct checkpoints *checkpoints);

/* The cycle at which one is next due. */
uint64_t checkpoints_next_due(const struct checkpoints *checkpoints);

/* Replaces that one of `recent`. */
void checkpoints_save_recent(struct checkpoints *checkpoints, size_t index);

/* The last of `all` at or before the cycle, or else the first. */
const struct checkpoint *checkpoints_before(const struct checkpoints *checkpoints, uint64_t cycle);

/* Takes the playhead to that one, or to a recent one that is nearer and no later. */
void checkpoints_restore(struct checkpoints *checkpoints, uint64_t cycle);

/* Takes another machine to a checkpoint. */
void checkpoint_load_moment(const struct checkpoint *checkpoint, struct moment *moment);

/* Drops those from the playhead's cycle on, but never the first. */
void checkpoints_forget_future(struct checkpoints *checkpoints);

/* All zeros may be freed too. */
void checkpoints_free(struct checkpoints *checkpoints);

#endif
