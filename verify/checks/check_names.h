/* The run-time checks by name, on the command line and in a source's comments. */
#ifndef TWIN8_VERIFY_CHECKS_CHECK_NAMES_H
#define TWIN8_VERIFY_CHECKS_CHECK_NAMES_H

#include "base/source.h"

#include <stdbool.h>

/* If several fire at one instruction, the first of these is reported. */
enum check {
    CHECK_PAGING,
    CHECK_INTERRUPT,
    CHECK_STACK,
    CHECK_CODE_WRITE,
    CHECK_WORKSPACE,
    CHECK_UNINITIALISED,
    CHECK_CRASH,
    CHECK_COUNT,
};

/* A set of checks has a bit for each. */
enum { ALL_CHECKS = (1 << CHECK_COUNT) - 1, ONLY_CRASH = 1 << CHECK_CRASH };

const char *check_name(enum check check);

/* The set that a list such as "stack,crash" names; 0 if any name is unknown. */
unsigned checks_named(const char *list, size_t length);

/* Appends such a list. */
void checks_add_names(unsigned checks, struct buffer *out);

/* Adds what --no-check[=LIST] turns off. Returns NULL, or the form that LIST should have had. */
const char *checks_take_option(unsigned *unwanted, const char *list);

/* Whether any line might turn a check off. If none does, no line need be looked at. */
bool checks_may_be_excused(const struct sources *sources);

/* The set that `no-check` or `no-check=LIST` turns off in the comment on that line. */
unsigned checks_excused_at(const struct sources *sources, place_t place);

#endif
