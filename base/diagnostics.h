/* Errors, warnings and their notes, collected for the command line to print. */
#ifndef TWIN8_BASE_DIAGNOSTICS_H
#define TWIN8_BASE_DIAGNOSTICS_H

#include "base/printf_format.h"
#include "base/source.h"

#include <stdbool.h>

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

struct diagnostic {
    enum severity severity;
    place_t place; /* NO_PLACE if no source line is to blame: then the message names the file */
    const char *message;
};

/* All zeros is an empty list. A note belongs to the error or warning before it. */
struct diagnostics {
    struct arena arena;
    VECTOR(struct diagnostic) all;
    size_t error_count;
};

/* Returns false, so that a failing function can end with `return diag_error(...)`. */
bool diag_error(struct diagnostics *list, place_t place, const char *format, ...)
    PRINTF_FORMAT(3, 4);
void diag_warning(struct diagnostics *list, place_t place, const char *format, ...)
    PRINTF_FORMAT(3, 4);
void diag_note(struct diagnostics *list, place_t place, const char *format, ...)
    PRINTF_FORMAT(3, 4);

void diag_add(struct diagnostics *list, enum severity severity, place_t place, const char *format,
              va_list arguments);

/* Forgets all but the first `count` entries. */
void diag_truncate(struct diagnostics *list, size_t count);

void diag_free(struct diagnostics *list);

#endif
