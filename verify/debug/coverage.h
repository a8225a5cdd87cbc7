/* What ran between two checkpoints, so that a search can skip the stretches that hold nothing. */
#ifndef TWIN8_VERIFY_DEBUG_COVERAGE_H
#define TWIN8_VERIFY_DEBUG_COVERAGE_H

#include "verify/profile/profile.h"

/* It may name more than did run, but never less. */
struct coverage {
    uint8_t marks[ADDRESS_COUNT / 8]; /* a bit for each address, and for each line of BASIC */
    bool has_source;                  /* some of it has a line in a source */
    size_t basic_depth;               /* the number of BASIC's calls that lasted throughout */
};

#define NO_COVERAGE ((struct coverage){.basic_depth = SIZE_MAX})

/* What a search is for. */
struct coverage_query {
    VECTOR(uint16_t) marks; /* addresses, and the low bits of the places of BASIC's lines */
    bool is_any_source;
    size_t basic_depth; /* with that: lines inside more of BASIC's calls than this do not count */
};

/* The profile's instruction counts at the last coverage_note(). All zeros is before the first. */
struct coverage_counts {
    VECTOR(uint64_t) by_site;
};

/* BASIC's calls that are running: how many there are, and the serial of the innermost. */
struct basic_calls_now {
    size_t depth; /* SIZE_MAX if there are too many to count */
    uint32_t serial;
};

/* Leaves out the calls that began after the one whose serial is `limit`. */
struct basic_calls_now coverage_basic_calls(const struct machine *machine, uint32_t limit);

/*
 * Adds whatever the profile has counted since the last time, which may take in replays of the past.
 * `first_serial` is that of BASIC's innermost call at the start of the stretch.
 */
void coverage_note(struct coverage *coverage, struct coverage_counts *counts,
                   const struct profile *profile, uint32_t first_serial);

void coverage_add(struct coverage *coverage, const struct coverage *more);

bool coverage_may_hold(const struct coverage *coverage, const struct coverage_query *wanted);

#endif
