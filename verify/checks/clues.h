/*
 * Things that a replay sees which are odd, though not certain to be wrong: running data, reading
 * past a table, a stack that is full of one line's pushes. They become notes once something fails.
 */
#ifndef TWIN8_VERIFY_CHECKS_CLUES_H
#define TWIN8_VERIFY_CHECKS_CLUES_H

#include "verify/checks/state.h"
#include "verify/run/history.h"

/* An instruction that ran, or an interrupt that came before it. */
struct replayed_step {
    bool has_happened;
    bool is_interrupt;
    bool is_in_firmware; /* then `location` is the program's last instruction before it */
    bool is_branch;
    bool is_jump; /* with no condition, to an address that it holds */
    enum stack_effect stack;
    struct location location;
    struct run_mark mark;
    uint16_t sp;
    uint8_t pair; /* the enum cpu_byte that is pushed or pulled */
    struct operand operand;
};

/* A read or a write that went past the end of the data that it was aimed at. */
struct overrun {
    struct replayed_step step;
    const struct program_symbol *table; /* NULL if there was none */
};

/* How the CPU last left the instructions that were assembled. */
struct departure {
    struct replayed_step from;
    struct location to;
    bool has_run_on;
    bool is_overwritten;        /* `to` was an instruction, but is now another */
    struct replayed_step write; /* of that; or of what a return took */
    struct overrun overrun;     /* shortly before */
    uint64_t steps;             /* away from them */
    uint64_t steps_since;       /* back among them */
    int depth;                  /* of interrupts */
};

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

/* A page or bank that the program has taken out of the map. */
struct eviction {
    struct replayed_step step;
    int32_t physical;
};

struct clues;

struct clues *clues_create(struct sanitizer *sanitizer);

/* `done` has been settled, and `next` is about to run. */
void clues_follow(struct clues *clues, const struct replayed_step *done,
                  const struct replayed_step *next, bool has_run_on);

/* Those that follow are for the moment that the replay has reached. */

struct departure clues_departure(const struct clues *clues);

/* The last among the last few instructions. */
struct overrun clues_overrun(const struct clues *clues);

/* Of the bytes from that address up. */
struct hog clues_hog(const struct clues *clues, uint16_t lowest);

struct replayed_step clues_write(const struct clues *clues, uint16_t address);

/* The last in a call that is still under way. */
struct imbalance clues_imbalance(const struct clues *clues);

/* The first jump that was made with that byte on top of the stack. */
struct replayed_step clues_jump_over(const struct clues *clues, uint16_t slot);

/* The last that had something written at that address; or if `is_any`, the last of all. */
struct eviction clues_eviction(const struct clues *clues, uint16_t address, bool is_any);

void clues_free(struct clues *clues);

#endif
