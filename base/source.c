#include "base/source.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct source *sources_add(struct sources *sources, const char *path, char *text, size_t length)
{
    struct source *source = ARENA_NEW(&sources->arena, struct source);
    source->path = path;
    source->text = text;
    source->length = length;
    source->start = sources->last_place + 1;
    sources->last_place = source->start + length;
    *VECTOR_ADD(sources->all) = source;
    return source;
}

struct source *sources_find(const struct sources *sources, place_t place)
{
    size_t low = 0;
    size_t high = sources->all.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (sources->all.items[middle]->start <= place) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return sources->all.items[low];
}

const char *sources_text(const struct sources *sources, place_t place)
{
    const struct source *source = sources_find(sources, place);
    return source->text + (place - source->start);
}

static void index_lines(struct source *source)
{
    const char *end = source->text + source->length;
    const char *line = source->text;
    do {
        *VECTOR_ADD(source->line_offsets) = line - source->text;
        const char *line_end = memchr(line, '\n', end - line);
        line = line_end ? line_end + 1 : end;
    } while (line < end);
}

uint32_t source_line_index(struct source *source, place_t place)
{
    if (source->line_offsets.count == 0) {
        index_lines(source);
    }
    size_t low = 0;
    size_t high = source->line_offsets.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (source->line_offsets.items[middle] <= place - source->start) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

place_t source_line_start(struct source *source, uint32_t index)
{
    if (source->line_offsets.count == 0) {
        index_lines(source);
    }
    return index < source->line_offsets.count ? source->start + source->line_offsets.items[index]
                                              : NO_PLACE;
}

void sources_alias_after(struct sources *sources, place_t place, const char *path, uint32_t line)
{
    struct source *source = sources_find(sources, place);
    uint32_t index = source_line_index(source, place) + 1;
    if (source->aliases.count == 0 || VECTOR_LAST(source->aliases)->from_index < index) {
        *VECTOR_ADD(source->aliases) = (struct source_alias){index, line, path};
    }
}

/* The last alias that starts on that line or before it; NULL if none. */
static const struct source_alias *alias_of_line(const struct source *source, uint32_t index)
{
    size_t low = 0;
    size_t high = source->aliases.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (source->aliases.items[middle].from_index <= index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? &source->aliases.items[low - 1] : NULL;
}

/* Without its LF. */
static uint32_t line_length(const struct source *source, uint32_t index)
{
    uint32_t start = source->line_offsets.items[index];
    bool is_last = index + 1 == source->line_offsets.count;
    uint32_t end = is_last ? source->length : source->line_offsets.items[index + 1];
    bool has_end = end > start && source->text[end - 1] == '\n';
    return end - start - has_end;
}

struct position sources_position(const struct sources *sources, place_t place)
{
    struct source *source = sources_find(sources, place);
    uint32_t index = source_line_index(source, place);
    uint32_t offset = source->line_offsets.items[index];
    struct position position = {
        .path = source->path,
        .line = index + 1,
        .column = place - source->start - offset + 1,
        .text = source->text + offset,
        .text_length = line_length(source, index),
    };
    const struct source_alias *alias = alias_of_line(source, index);
    if (alias) {
        position.path = alias->path;
        position.line = alias->line + index - alias->from_index;
    } else if (source->origin != NO_PLACE) {
        struct position origin = sources_position(sources, source->origin);
        position.path = origin.path;
        position.line = origin.line + index;
    }
    return position;
}

void position_add_line(struct position position, struct buffer *out)
{
    buffer_printf(out, "%s:%" PRIu32, position.path, position.line);
}

void position_add_column(struct position position, struct buffer *out)
{
    position_add_line(position, out);
    buffer_printf(out, ":%" PRIu32, position.column);
}

void sources_free(struct sources *sources)
{
    VECTOR_EACH (source, sources->all) {
        free((*source)->line_offsets.items);
        free((*source)->aliases.items);
    }
    free(sources->all.items);
    arena_free(&sources->arena);
    *sources = (struct sources){0};
}
