/* From a byte of a running machine back to the program's labels and source lines. */
#ifndef TWIN8_VERIFY_SOURCE_SOURCE_MAP_H
#define TWIN8_VERIFY_SOURCE_SOURCE_MAP_H

#include "verify/source/places.h"

/* A byte as the CPU saw it at some moment, whatever has been paged or overwritten since. */
struct location {
    int32_t physical;
    uint16_t address;
    uint8_t byte;

    /* Which assembled byte it was, and the statement that made that; or NO_SECTION and NULL. */
    uint32_t section;
    uint32_t offset;
    const struct program_line *line;

    place_t
        basic_place; /* in firmware: the line that the stand-in's BBC BASIC is running, if any */
};

/* What was last found at an address. It holds until a block is loaded, or the byte changes. */
struct cached_location {
    struct location location;
    uint32_t clock;
};

struct map_entry {
    uint64_t key;
    uint32_t index; /* in the program's lines or symbols */
};

struct map_index {
    VECTOR(struct map_entry) entries; /* by key, then by index */
};

/* How many entries have a key that is not above this one. */
size_t map_index_count_up_to(const struct map_index *index, int64_t key);

struct source_map {
    const struct program *program;
    struct machine *machine;
    struct block_tracker blocks;

    /* These are made when they are first needed. */
    struct cached_location *cache; /* by address */
    struct map_index lines;        /* by section and offset */
    struct map_index labels;       /* the same */
    struct map_index symbols_by_value;
    size_t basic_line; /* the index of the last that was found */
};

/* For a machine that has just been switched on. The map must not move. */
void source_map_start(struct source_map *map, const struct program *program,
                      struct observers *observers);

struct location source_map_look_up(struct source_map *map, uint16_t address, int32_t physical,
                                   uint8_t byte);

/* Whether firmware's locations may have a `basic_place`, and so change from moment to moment. */
static inline bool source_map_follows_basic(const struct source_map *map, int32_t physical)
{
    return physical < 0 && map->program->basic_lines.count > 0;
}

static inline struct location location_of_step(struct source_map *map,
                                               const struct machine_step *step)
{
    const struct cached_location *cached = map->cache ? &map->cache[step->pc] : NULL;
    bool holds = cached && cached->clock == map->blocks.clock &&
                 cached->location.physical == step->physical &&
                 cached->location.byte == step->opcode &&
                 !source_map_follows_basic(map, step->physical);
    return holds ? cached->location
                 : source_map_look_up(map, step->pc, step->physical, step->opcode);
}

struct location location_now(struct source_map *map, uint16_t address);

/* The place of a line of BBC BASIC, from its tokens, which may be NULL; or NO_PLACE. */
place_t source_map_find_basic_line(struct source_map *map, const uint8_t *running);

/* The address of the first of these bytes that is not what was assembled, or NO_ADDRESS. */
int32_t source_map_find_change(const struct source_map *map, struct location location,
                               uint32_t length);

/* The nearest label at or before the location, or NULL; and how far back that is. */
const struct program_symbol *source_map_label(struct source_map *map, struct location location,
                                              uint32_t *distance);

/* A label of the byte that the address now reaches, else a constant with that value; or NULL. */
const struct program_symbol *source_map_symbol(struct source_map *map, uint16_t address);

/* Appends `label` or `label+3`. False, and nothing, if there is no label. */
bool source_map_add_label(struct source_map *map, struct location location, struct buffer *out);

/* Appends `FILE:LINE`. False, and nothing, if there is no line. */
bool source_map_add_position(struct source_map *map, struct location location, struct buffer *out);

/* Appends `&8003 in bank 4 (loop+3)`, or as much of that as there is. */
void source_map_add_address(struct source_map *map, struct location location, struct buffer *out);

/* NO_PLACE if there is no line. */
static inline place_t location_place(struct location location)
{
    return location.line ? location.line->place : location.basic_place;
}

/* All zeros if there is no line. */
struct position source_map_position(const struct source_map *map, struct location location);

/* All zeros may be freed too. */
void source_map_free(struct source_map *map);

#endif
