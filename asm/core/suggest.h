/* "Did you mean": the known name that is nearest in spelling to one that is not known. */
#ifndef TWIN8_ASM_CORE_SUGGEST_H
#define TWIN8_ASM_CORE_SUGGEST_H

#include "base/source.h"

#include <stdbool.h>
#include <stddef.h>

struct name;
struct reporter;
struct symbols;

struct suggestion {
    const char *written;
    size_t length;
    const char *best; /* NULL until one is near enough */
    size_t distance;  /* a candidate must be nearer than this */
};

struct suggestion suggestion_begin(const char *written);

/* Returns whether the candidate is the best so far. */
bool suggestion_consider(struct suggestion *suggestion, const char *candidate, size_t length);

/* Each gives "; did you mean 'x'?" or "". */
const char *suggest_symbol(struct reporter *reporter, const struct symbols *symbols,
                           const struct name *name);
const char *suggest_statement(struct reporter *reporter, const struct name *name);

/* The same, for a word read as a label. If it names a directive, this says how to write that. */
const char *suggest_for_label(struct reporter *reporter, struct name *name, place_t place);

#endif
