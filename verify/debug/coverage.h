/* When each instruction has run, so that a search can skip the times that hold nothing. */
#ifndef TWIN8_VERIFY_DEBUG_COVERAGE_H
#define TWIN8_VERIFY_DEBUG_COVERAGE_H

#include "verify/profile/profile.h"

enum { COVERAGE_BASIC_DEPTHS = 64 };

/* A stretch of time, in cycles. */
struct coverage_span {
    uint64_t start;
    uint64_t end;
};

/* When something ran, in order of time. It may take in more than that, but never less. */
struct coverage_spans {
    VECTOR(struct coverage_span) all;
};

struct coverage {
    struct coverage_spans *by_mark; /* for each address, and for each line of BASIC */
    /* Of any code that has a source, by how many of BASIC's calls stayed open all that time. */
    struct coverage_spans by_depth[COVERAGE_BASIC_DEPTHS];
    uint64_t end;            /* the cycle up to which all this is known */
    uint32_t basic_serial;   /* of BASIC's innermost call at that cycle */
    VECTOR(uint64_t) counts; /* the profile's at that cycle, of each site's instructions */
};

/* What a search is for. */
struct coverage_query {
    VECTOR(uint16_t) marks; /* addresses, and the low bits of the places of BASIC's lines */
    bool is_any_source;
    size_t basic_depth; /* with that: lines inside more of BASIC's calls than this do not count */
};

/* How many of BASIC's calls are running; SIZE_MAX if there are too many to count. */
size_t coverage_basic_depth(const struct machine *machine);

/* From the machine's present on. */
void coverage_start(struct coverage *coverage, const struct machine *machine);

/*
 * Extends it to the machine's present, if that is later, with whatever the profile has counted
 * since the last time. That may take in replays of the past.
 */
void coverage_extend(struct coverage *coverage, const struct profile *profile);

/* Forgets what came after the machine's present. */
void coverage_truncate(struct coverage *coverage, const struct machine *machine);

/* From the cycle that this returns until the one given, nothing that is wanted ran. */
uint64_t coverage_clear_since(const struct coverage *coverage, const struct coverage_query *wanted,
                              uint64_t cycle);

/* All zeros may be freed too. */
void coverage_free(struct coverage *coverage);

#endif
