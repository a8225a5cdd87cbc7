/* What ran between two checkpoints, so that a search can skip the stretches that hold nothing. */
#ifndef TWIN8_VERIFY_DEBUG_CODE_RUN_H
#define TWIN8_VERIFY_DEBUG_CODE_RUN_H

#include "verify/profile/profile.h"

/* It may name more than did run, but never less. */
struct code_run {
    uint8_t marks[ADDRESS_COUNT / 8]; /* a bit for each address, and for each line of BASIC */
    bool has_source;                  /* any of it has */
    size_t basic_depth;               /* how many of BASIC's calls lasted throughout */
};

#define NO_CODE_RUN ((struct code_run){.basic_depth = SIZE_MAX})

/* What a search is for. */
struct code_wanted {
    VECTOR(uint16_t) marks; /* addresses, and the low bits of the places of BASIC's lines */
    bool is_any_source;
    size_t basic_depth; /* but not a source that is in more of BASIC's calls than this */
};

/* How things stood at the last code_run_note(). All zeros is before the first. */
struct code_tally {
    VECTOR(uint64_t) site_counts;
};

/* BASIC's calls that are running: how many there are, and the serial of the innermost. */
struct basic_calls_now {
    size_t depth; /* SIZE_MAX if there are too many to count */
    uint32_t serial;
};

/* Leaves out those whose serial is above the limit. */
struct basic_calls_now code_run_basic_calls(const struct machine *machine, uint32_t limit);

/*
 * Adds whatever the profile has counted since the last time, which may take in replays of the past.
 * `first_serial` is that of BASIC's innermost call at the start of the stretch.
 */
void code_run_note(struct code_run *code, struct code_tally *tally, const struct profile *profile,
                   uint32_t first_serial);

void code_run_add(struct code_run *code, const struct code_run *more);

bool code_run_may_hold(const struct code_run *code, const struct code_wanted *wanted);

#endif
