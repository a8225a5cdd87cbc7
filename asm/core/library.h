/* The sources in library/, which are built into the program. docs/library.md describes them. */
#ifndef TWIN8_ASM_CORE_LIBRARY_H
#define TWIN8_ASM_CORE_LIBRARY_H

#include "base/buffer.h"
#include "lexer/scanner.h"

#include <stdbool.h>

struct library_source {
    const char *path; /* such as twin8/zx0.6502 */
    const char *text;
};

/* Whether an INCLUDE's name starts with twin8/. */
bool library_may_hold(const char *name);

/* The source that such a name means in that syntax, or NULL. */
const struct library_source *library_find(const struct syntax *syntax, const char *name);

/* The source with that path, as messages give it; or NULL. */
const struct library_source *library_at_path(const char *path);

/* Appends the names that there are for the syntax, with commas. */
void library_list(const struct syntax *syntax, struct buffer *names);

#endif
