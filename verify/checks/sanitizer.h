/*
 * Follows a machine instruction by instruction, keeping a shadow of every byte, and raises an alarm
 * when damage is used. It keeps no history: explain.h replays the run to find the cause.
 * docs/internals/checks.md shows how the files here fit together.
 */
#ifndef TWIN8_VERIFY_CHECKS_SANITIZER_H
#define TWIN8_VERIFY_CHECKS_SANITIZER_H

#include "base/diagnostics.h"
#include "verify/checks/alarm.h"
#include "verify/source/source_map.h"

struct failure;
struct sanitizer;

/*
 * For the map's machine, which has just been switched on or is about to be made a copy of another.
 * It becomes one of the observers, and must last as long as they are used. At an alarm it asks the
 * machine to stop, and then does nothing more.
 */
struct sanitizer *sanitizer_create(struct source_map *map, struct observers *observers,
                                   unsigned checks);

/* Call this when `to`'s machine has been made a copy of `from`'s, before it is poked. */
void sanitizer_copy(struct sanitizer *to, const struct sanitizer *from);

/*
 * The same, but it costs only what `to` has touched. `to` must last have been copied from `from`,
 * which must not have changed since.
 */
void sanitizer_revert(struct sanitizer *to, const struct sanitizer *from);

/* Lines that the map lacks, such as a test's, in which to look for `no-check`, until a copy. */
void sanitizer_add_lines(struct sanitizer *sanitizer, const struct program_line *lines,
                         size_t count);

/* Call this whenever the machine has stopped. Returns NULL unless a check has fired. */
const struct alarm *sanitizer_stop(struct sanitizer *sanitizer, enum machine_stop stop);

const struct alarm *sanitizer_alarm(const struct sanitizer *sanitizer);

/* Adds what the run has shown to be doubtful, though not certain to be wrong. */
void sanitizer_warn(const struct sanitizer *sanitizer, struct diagnostics *diagnostics);

/* The same, as notes for a run that has failed. The sanitizer may be NULL. */
void sanitizer_add_clues(const struct sanitizer *sanitizer, struct failure *failure);

/* Whether a 6502's stack has gone all the way round, which may explain a hang. It may be NULL. */
bool sanitizer_has_wrapped(const struct sanitizer *sanitizer);

/* For an EXPECT: the bits of something that have not been set, and where they came from. */
struct unset_bits {
    uint16_t bits;
    uint16_t address;
    uint32_t tag; /* 0 if it is the byte at that address, which has never been written */
};

/* `first_address` is where the EXPECT's PEEK, DPEEK or BLOCK starts. */
struct unset_bits sanitizer_unset_in_memory(const struct sanitizer *sanitizer, int32_t physical,
                                            uint16_t address, uint16_t first_address);

/* By its name in upper case. Of the flags, only those in the mask count. */
struct unset_bits sanitizer_unset_in_register(const struct sanitizer *sanitizer, const char *name,
                                              uint8_t flags);

/* Raises the alarm for an EXPECT that those bits decide. False if its line turns the check off. */
bool sanitizer_reject_expect(struct sanitizer *sanitizer, place_t place, struct unset_bits unset);

/* It may be NULL. */
void sanitizer_free(struct sanitizer *sanitizer);

#endif
