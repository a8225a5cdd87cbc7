#include "base/diagnostics.h"

#include <stdlib.h>

void diag_add(struct diagnostics *list, enum severity severity, place_t place, const char *format,
              va_list arguments)
{
    const char *message = arena_vprintf(&list->arena, format, arguments);
    *VECTOR_ADD(list->all) = (struct diagnostic){severity, place, message};
    list->error_count += severity == SEVERITY_ERROR;
}

bool diag_error(struct diagnostics *list, place_t place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(list, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
    return false;
}

void diag_warning(struct diagnostics *list, place_t place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(list, SEVERITY_WARNING, place, format, arguments);
    va_end(arguments);
}

void diag_note(struct diagnostics *list, place_t place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(list, SEVERITY_NOTE, place, format, arguments);
    va_end(arguments);
}

void diag_truncate(struct diagnostics *list, size_t count)
{
    while (list->all.count > count) {
        list->error_count -= VECTOR_LAST(list->all)->severity == SEVERITY_ERROR;
        list->all.count--;
    }
}

void diag_free(struct diagnostics *list)
{
    free(list->all.items);
    arena_free(&list->arena);
    *list = (struct diagnostics){0};
}
