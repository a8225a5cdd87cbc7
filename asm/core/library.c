#include "asm/core/library.h"

#include "base/file.h"
#include "base/memory.h"

#include <string.h>
#include <strings.h>

#define FOLDER "twin8/"

static const struct library_source sources[] = {
#include "library/sources.h"
};

bool library_may_hold(const char *name)
{
    return strncasecmp(name, FOLDER, strlen(FOLDER)) == 0;
}

static bool is_for(const struct syntax *syntax, const struct library_source *source)
{
    return path_has_suffix(source->path, syntax->family == SYNTAX_ZILOG ? ".z80s" : ".6502");
}

static size_t name_length(const struct library_source *source)
{
    return path_suffix(source->path) - source->path;
}

const struct library_source *library_find(const struct syntax *syntax, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        size_t length = name_length(&sources[i]);
        if (is_for(syntax, &sources[i]) && strlen(name) == length &&
            strncasecmp(name, sources[i].path, length) == 0) {
            return &sources[i];
        }
    }
    return NULL;
}

const struct library_source *library_at_path(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (strcmp(path, sources[i].path) == 0) {
            return &sources[i];
        }
    }
    return NULL;
}

void library_list(const struct syntax *syntax, struct buffer *names)
{
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (is_for(syntax, &sources[i])) {
            buffer_printf(names, "%s%.*s", separator, (int)name_length(&sources[i]),
                          sources[i].path);
            separator = ", ";
        }
    }
}
