/*
 * Things that a replay sees which are odd, though not certain to be wrong: running data, reading
 * past a table, a vector that leads nowhere. They become notes once something fails.
 */
#ifndef TWIN8_VERIFY_CHECKS_CLUES_H
#define TWIN8_VERIFY_CHECKS_CLUES_H

#include "verify/checks/replayed_step.h"

/* A read or a write that went past the end of the data that it was aimed at. */
struct overrun {
    struct replayed_step step;
    const struct program_symbol *table; /* NULL if there was none */
};

/* A page or bank that the program has taken out of the map. */
struct eviction {
    struct replayed_step step;
    int32_t physical;
};

/* How the CPU last left the instructions that were assembled. */
struct departure {
    struct replayed_step from;
    struct location to;
    bool has_run_on;
    bool is_computed;             /* `from` took its target from data, or had it patched in */
    bool is_overwritten;          /* `to` was an instruction, but is now another */
    struct replayed_step write;   /* of that; or of what a return took */
    struct replayed_step load;    /* of a file, over the label that `from` names */
    struct replayed_step patch;   /* of the opcode of `from` */
    struct replayed_step look_up; /* the last read of a table before a computed jump */
    struct overrun overrun;       /* shortly before */
    struct eviction eviction;     /* the last at that address */
    uint64_t steps;               /* away from them */
    uint64_t steps_since;         /* back among them */
    int depth;                    /* of interrupts */
};

/* An Acorn OS or a Z80's interrupt has gone through a vector that the program set, and not to an
 * instruction. */
struct bad_vector {
    struct replayed_step writes[2];
    uint16_t address;
    struct location target;
    uint64_t frame;
};

/* An instruction that was run after it was changed through a pointer, and not by its label. */
struct lost_code {
    struct replayed_step write;
    struct location instruction;
    uint64_t frame; /* of its last run */
};

struct clues;

struct clues *clues_create(struct sanitizer *sanitizer);

/* `done` has been settled, and `next` is about to run. */
void clues_follow(struct clues *clues, const struct replayed_step *done,
                  const struct replayed_step *next, bool has_run_on);

/* Firmware in C has written these bytes of RAM, for that step. */
void clues_note_load(struct clues *clues, const struct replayed_step *step, int32_t physical,
                     uint32_t length);

/* These are for the moment that the replay has reached. */

struct departure clues_departure(const struct clues *clues);
struct lost_code clues_lost_code(const struct clues *clues);
struct bad_vector clues_bad_vector(const struct clues *clues);
struct replayed_step clues_write(const struct clues *clues, uint16_t address);

/* The last among the last few instructions. */
struct overrun clues_overrun(const struct clues *clues);

/* The last that had something written at that address; or if `is_any`, the last of all. */
struct eviction clues_eviction(const struct clues *clues, uint16_t address, bool is_any);

void clues_free(struct clues *clues);

#endif
