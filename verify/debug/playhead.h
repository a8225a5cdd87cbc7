/* A replay of a recording that can be moved to any cycle, with its source map and call stack. */
#ifndef TWIN8_VERIFY_DEBUG_PLAYHEAD_H
#define TWIN8_VERIFY_DEBUG_PLAYHEAD_H

#include "verify/debug/checkpoints.h"
#include "verify/debug/debug_run.h"

/* All zeros is ready for playhead_start(). After that it must not move. */
struct playhead {
    const struct timeline *timeline;
    struct moment moment;
    struct machine *machine;
    struct observers observers;
    struct source_map map;
    struct breakpoints breakpoints;
    struct profile *profile; /* for its call stack */
    struct run_mark entry;
    VECTOR(uint16_t) watched; /* for the caller to set: see playhead_run() */
    struct checkpoints checkpoints;
    struct moment past; /* for playhead_past(); its machine is NULL until then */
};

/* At the entry of the recording's program. */
void playhead_start(struct playhead *playhead, const struct debug_run *recording);

/* To the first instruction boundary at or after the cycle. No breakpoint is hit. */
void playhead_seek(struct playhead *playhead, uint64_t cycle);

/* To a visit: the edits that come later in its cycle are not yet made. */
void playhead_seek_visit(struct playhead *playhead, const struct test_visit *visit);

/*
 * Runs towards the cycle for no more than a frame, with one more observer, which hears of writes to
 * `watched`. True if it has stopped at a breakpoint, whose owner has been told.
 */
bool playhead_run(struct playhead *playhead, uint64_t until_cycle, struct observer observer);

/*
 * Whether it comes to no breakpoint on the way to the cycle. It runs at full speed, which loses the
 * call stack, so seek afterwards. The observer hears of writes to `watched`.
 */
bool playhead_passes_freely(struct playhead *playhead, uint64_t until_cycle,
                            struct observer observer);

/* Runs all the way with one more observer. No breakpoint is hit. */
void playhead_skim(struct playhead *playhead, uint64_t until_cycle, struct observer observer);

/* The cycle of the last checkpoint at or before that one, which must not be before entry. */
uint64_t playhead_checkpoint_before(const struct playhead *playhead, uint64_t cycle);

/*
 * The timeline as if it ended at the playhead, for replays of its last few frames. It borrows
 * everything, and lasts until the playhead moves.
 */
struct timeline playhead_past(struct playhead *playhead);

/* Call this when the timeline has changed from the present cycle on. */
void playhead_forget_future(struct playhead *playhead);

typedef VECTOR(struct activation) activation_list;

/* The call stack as it is for the next instruction, outermost first. Free its items. */
activation_list playhead_calls(struct playhead *playhead);

/* The line of BASIC that is running, or that has called the code that is; or NO_PLACE. */
place_t playhead_basic_place(struct playhead *playhead);

/* The address of the last instruction; NO_ADDRESS if an interrupt has come since. */
int32_t playhead_last_pc(const struct playhead *playhead);

/* No instruction has begun after this cycle, which is long ago during a HALT. */
uint64_t playhead_last_step_cycle(const struct playhead *playhead);

/* Whether the next instruction is a block instruction that is between rounds. */
bool playhead_is_mid_instruction(const struct playhead *playhead);

/* All zeros may be freed too. */
void playhead_free(struct playhead *playhead);

#endif
