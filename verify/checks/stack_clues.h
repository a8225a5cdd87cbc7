/* As clues.h, for the stack and the calls on it. */
#ifndef TWIN8_VERIFY_CHECKS_STACK_CLUES_H
#define TWIN8_VERIFY_CHECKS_STACK_CLUES_H

#include "verify/checks/tally.h"

/* The line with the most bytes on the stack. */
struct hog {
    struct replayed_step push;
    unsigned bytes;
    struct replayed_step loop; /* where the CPU first went round again without pulling them */
    struct location loop_start;
};

/* A routine has returned, or has come back to an instruction, with SP changed. */
struct imbalance {
    struct suspects suspects;
    struct replayed_step end; /* the return, or the jump back */
    bool is_loop;
    int bytes;     /* too many on the stack */
    bool is_grave; /* it does not look like any trick */
};

enum { IMBALANCE_LIMIT = 3 };

/* Oldest first. Some may be empty. */
struct imbalances {
    struct imbalance items[IMBALANCE_LIMIT];
};

struct stack_clues;

struct stack_clues *stack_clues_create(struct sanitizer *sanitizer);

/* `done` has been settled, and `next` is about to run. */
void stack_clues_follow(struct stack_clues *clues, const struct replayed_step *done,
                        const struct replayed_step *next, bool has_run_on);

/* The replay has ended at this return, which will not be followed. */
void stack_clues_note_return(struct stack_clues *clues, const struct replayed_step *done);

/* The same, for a pull from an empty stack. */
void stack_clues_note_empty_pull(struct stack_clues *clues, const struct replayed_step *pull);

/* These are for the moment that the replay has reached. */

struct fall_through stack_clues_fall_through(const struct stack_clues *clues);

/* Of the bytes from that address up. */
struct hog stack_clues_hog(const struct stack_clues *clues, uint16_t lowest);

/* The first of those that are recent, one in a call that is still under way, and the last. */
struct imbalances stack_clues_imbalances(const struct stack_clues *clues);

/* The likeliest of the jumps that were made with that byte on top of the stack. */
struct replayed_step stack_clues_jump_over(const struct stack_clues *clues, uint16_t slot);

void stack_clues_free(struct stack_clues *clues);

#endif
