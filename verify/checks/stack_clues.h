/* As clues.h, for the stack and the calls on it. */
#ifndef TWIN8_VERIFY_CHECKS_STACK_CLUES_H
#define TWIN8_VERIFY_CHECKS_STACK_CLUES_H

#include "verify/checks/replayed_step.h"

/* The line with the most bytes on the stack. */
struct hog {
    struct replayed_step push;
    unsigned bytes;
    struct replayed_step loop; /* where the CPU first went round again without pulling them */
    struct location loop_start;
};

/* Within one call of a routine, the CPU has come back to an instruction with SP changed. */
struct imbalance {
    struct replayed_step culprit; /* a push or a pull */
    struct replayed_step loop;
};

struct stack_clues;

struct stack_clues *stack_clues_create(struct sanitizer *sanitizer);

/* `done` has been settled, and `next` is about to run. */
void stack_clues_follow(struct stack_clues *clues, const struct replayed_step *done,
                        const struct replayed_step *next, bool has_run_on);

/* These are for the moment that the replay has reached. */

struct fall_through stack_clues_fall_through(const struct stack_clues *clues);
struct replayed_step stack_clues_push(const struct stack_clues *clues, uint16_t address);

/* Of the bytes from that address up. */
struct hog stack_clues_hog(const struct stack_clues *clues, uint16_t lowest);

/* The last in a call that is still under way. */
struct imbalance stack_clues_imbalance(const struct stack_clues *clues);

/* The likeliest of the jumps that were made with that byte on top of the stack. */
struct replayed_step stack_clues_jump_over(const struct stack_clues *clues, uint16_t slot);

void stack_clues_free(struct stack_clues *clues);

#endif
