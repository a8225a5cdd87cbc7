/*
 * Source texts, and places in them. Every text takes a range of one 32-bit space, so a place is a
 * single number; lines and columns are worked out only when someone asks.
 */
#ifndef TWIN8_BASE_SOURCE_H
#define TWIN8_BASE_SOURCE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t place_t;

#define NO_PLACE ((place_t)0)

/* A stretch of one text. `end` is just past it. */
struct source_range {
    place_t start;
    place_t end;
};

/* From this line of the text on (counted from 0), report lines as `line`... of `path`. */
struct source_alias {
    uint32_t from_index;
    uint32_t line;
    const char *path;
};

struct source {
    const char *path;
    char *text; /* lines end in LF */
    uint32_t length;
    place_t start;
    place_t origin;  /* of text made from a source: its lines are reported as those from here on */
    bool is_library; /* built into the program, so no file has that path */
    VECTOR(uint32_t) line_offsets; /* filled on first use */
    VECTOR(struct source_alias) aliases;
};

/* All zeros is an empty set. */
struct sources {
    struct arena arena;
    VECTOR(struct source *) all;
    place_t last_place;
};

struct position {
    const char *path;
    uint32_t line;    /* from 1 */
    uint32_t column;  /* from 1, in bytes */
    const char *text; /* the whole line, not terminated */
    uint32_t text_length;
};

/* Neither the path nor the text is copied: put them in `sources->arena`. */
struct source *sources_add(struct sources *sources, const char *path, char *text, size_t length);

/* The line after the place's is reported as `line` of `path`, and later lines follow on. */
void sources_alias_after(struct sources *sources, place_t place, const char *path, uint32_t line);

struct source *sources_find(const struct sources *sources, place_t place);

/* The text from the place on. It ends in LF. */
const char *sources_text(const struct sources *sources, place_t place);

/* Which line of its text holds the place, counted from 0, whatever the aliases say. */
uint32_t source_line_index(struct source *source, place_t place);

/* Where the line of that index starts; NO_PLACE if there is no such line. */
place_t source_line_start(struct source *source, uint32_t index);

/* The place must not be NO_PLACE. */
struct position sources_position(const struct sources *sources, place_t place);

/* These append `path:line` and `path:line:column`. */
void position_add_line(struct position position, struct buffer *out);
void position_add_column(struct position position, struct buffer *out);

void sources_free(struct sources *sources);

#endif
