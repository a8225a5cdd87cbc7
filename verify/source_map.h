/* From a place in a running machine's memory back to the program's labels and source lines. */
#ifndef TWIN8_VERIFY_SOURCE_MAP_H
#define TWIN8_VERIFY_SOURCE_MAP_H

#include "base/buffer.h"
#include "base/program.h"
#include "sim/machine.h"

/* A byte as the CPU saw it at some moment, whatever has been paged or overwritten since. */
struct location {
    int32_t ram_offset; /* -1 if it is not RAM */
    uint16_t address;
    uint8_t byte;
};

struct location location_now(const struct machine *machine, uint16_t address);

static inline struct location location_of_step(const struct machine_step *step)
{
    return (struct location){step->ram_offset, step->pc, step->opcode};
}

struct map_entry {
    uint32_t key;
    uint32_t index; /* in the program's lines or symbols */
};

struct map_index {
    VECTOR(struct map_entry) entries; /* by key, then by index */
};

/* Set `program` and leave the rest zero. The indexes are made when they are first needed. */
struct source_map {
    const struct program *program;
    bool is_indexed;
    struct map_index lines_by_offset;
    struct map_index instructions_by_address;
    struct map_index labels_by_offset;
    struct map_index symbols_by_value;
};

/*
 * The statement that made the byte, or NULL. Of overlays it picks the one whose opcode is there,
 * and it knows code that was copied to the address that it was assembled for.
 */
const struct program_line *source_map_line(struct source_map *map, struct location location);

/* The nearest label at or before the location, in the same run of assembled bytes; or NULL. */
const struct program_symbol *source_map_label(struct source_map *map, struct location location);

/* A label with just this value, else a constant that has it; or NULL. */
const char *source_map_name(struct source_map *map, uint16_t value);

/* The same, but never a label. */
const char *source_map_constant(struct source_map *map, uint16_t value);

/* Appends `label` or `label+3`. False, and nothing, if there is no label. */
bool source_map_add_label(struct source_map *map, struct location location, struct buffer *out);

/* Appends `FILE:LINE`. False, and nothing, if there is no line. */
bool source_map_add_position(struct source_map *map, struct location location, struct buffer *out);

/* Appends `&2003 (loop+3)`, or just the address. */
void source_map_add_address(struct source_map *map, struct location location, struct buffer *out);

/* NO_PLACE if there is no line. */
place_t source_map_place(struct source_map *map, struct location location);

/* All zeros if there is no line. */
struct position source_map_position(struct source_map *map, struct location location);

void source_map_free(struct source_map *map);

#endif
