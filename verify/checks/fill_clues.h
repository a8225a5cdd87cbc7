/* As clues.h, for the loops and block copies that have set memory, and may have stopped short. */
#ifndef TWIN8_VERIFY_CHECKS_FILL_CLUES_H
#define TWIN8_VERIFY_CHECKS_FILL_CLUES_H

#include "verify/checks/replayed_step.h"

/* A run of bytes that one instruction was the first to write. */
struct fill {
    struct replayed_step store;
    struct replayed_step branch; /* that closes its loop */
    int nearest;                 /* how far the run's ends are from the byte in question */
    int farthest;
};

struct nearby_fills {
    struct fill below;
    struct fill above;
};

struct fill_clues;

struct fill_clues *fill_clues_create(struct sanitizer *sanitizer);

/* `done` is about to be settled, so its paging still holds. `sp` is the stack pointer after it. */
void fill_clues_follow(struct fill_clues *clues, const struct replayed_step *done, uint16_t sp);

/* Those with nothing but unwritten bytes between them and this one. */
struct nearby_fills fill_clues_find(const struct fill_clues *clues, int32_t physical);

void fill_clues_free(struct fill_clues *clues);

#endif
