/* The pushes and pulls of one call of a routine, kept to find those that are not matched. */
#ifndef TWIN8_VERIFY_CHECKS_TALLY_H
#define TWIN8_VERIFY_CHECKS_TALLY_H

#include "verify/checks/replayed_step.h"

enum { TALLY_LIMIT = 48, SUSPECT_LIMIT = 4 };

struct tally_entry {
    struct replayed_step step; /* its last run */
    int count;
    uint64_t span;    /* the cycles from the push to the pull, or UINT64_MAX if there is only one */
    uint32_t subject; /* the register or, on a 6502, the variable that it saves or restores */
    bool is_crossed;  /* a pull has taken something else's push, or a push has been so taken */
    bool is_move;     /* a push, and the pull straight after it */
};

struct tally {
    int count;
    int certain_count; /* the rest are on a stack that has yet to hold a call */
    struct tally_entry entries[TALLY_LIMIT];
};

/* The pushes, or the pulls, of which there are too many; likeliest first. */
struct suspects {
    struct replayed_step steps[SUSPECT_LIMIT];
    int count;
    bool has_shifted; /* a Z80's pulls have taken other pairs' pushes as a result */
};

/* `before` is the instruction that ran just before it. */
void tally_push(struct tally *tally, const struct replayed_step *push,
                const struct replayed_step *before);

/* `push` made what was taken. */
void tally_pull(struct tally *tally, const struct replayed_step *pull,
                const struct replayed_step *push);

/* `after` has run just after the pull. */
void tally_follow_pull(struct tally *tally, const struct replayed_step *pull,
                       const struct replayed_step *after);

/* Of those that have run since that cycle, counted once each; or with 0, of all their runs. */
struct suspects tally_suspects(const struct tally *tally, enum stack_effect surplus,
                               uint64_t since_cycle);

#endif
