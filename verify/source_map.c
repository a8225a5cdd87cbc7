#include "verify/source_map.h"

#include <inttypes.h>
#include <stdlib.h>

/* A label names the bytes up to this far on, in space that was only reserved. */
enum { BARE_LABEL_REACH = 255 };

struct location location_now(const struct machine *machine, uint16_t address)
{
    return (struct location){
        .ram_offset = machine->ops->ram_offset(machine, address),
        .address = address,
        .byte = machine->ops->peek(machine, address),
    };
}

static int compare_entries(const void *left, const void *right)
{
    const struct map_entry *a = left;
    const struct map_entry *b = right;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

static void add_entry(struct map_index *index, uint32_t key, size_t number)
{
    *VECTOR_ADD(index->entries) = (struct map_entry){key, number};
}

static void sort_index(struct map_index *index)
{
    if (index->entries.count) {
        qsort(index->entries.items, index->entries.count, sizeof(struct map_entry),
              compare_entries);
    }
}

static void index_lines(struct source_map *map)
{
    for (size_t i = 0; i < map->program->lines.count; i++) {
        const struct program_line *line = &map->program->lines.items[i];
        if (line->length) {
            add_entry(&map->lines_by_offset, line->offset, i);
        }
        if (line->is_instruction) {
            add_entry(&map->instructions_by_address, line->address, i);
        }
    }
    sort_index(&map->lines_by_offset);
    sort_index(&map->instructions_by_address);
}

static void index_symbols(struct source_map *map)
{
    for (size_t i = 0; i < map->program->symbols.count; i++) {
        const struct program_symbol *symbol = &map->program->symbols.items[i];
        if (symbol->value >= 0 && symbol->value <= UINT16_MAX) {
            add_entry(&map->symbols_by_value, symbol->value, i);
            if (symbol->is_label) {
                add_entry(&map->labels_by_offset, symbol->offset, i);
            }
        }
    }
    sort_index(&map->labels_by_offset);
    sort_index(&map->symbols_by_value);
}

static void make_indexes(struct source_map *map)
{
    if (!map->is_indexed) {
        index_lines(map);
        index_symbols(map);
        map->is_indexed = true;
    }
}

/* Entries that share a key. */
struct entries {
    const struct map_entry *items;
    size_t count;
};

static size_t count_up_to(const struct map_index *index, int64_t key)
{
    size_t low = 0;
    size_t high = index->entries.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (index->entries.items[middle].key <= key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Those with the greatest key that is not above `key`. */
static struct entries find_nearest(const struct map_index *index, int64_t key)
{
    size_t end = count_up_to(index, key);
    if (end == 0) {
        return (struct entries){0};
    }
    size_t first = count_up_to(index, (int64_t)index->entries.items[end - 1].key - 1);
    return (struct entries){index->entries.items + first, end - first};
}

/* Of these lines, the last that is the very instruction at the location. */
static const struct program_line *find_instruction(const struct program *program,
                                                   struct entries entries, struct location location)
{
    for (size_t i = entries.count; i-- > 0;) {
        const struct program_line *line = &program->lines.items[entries.items[i].index];
        if (line->is_instruction && line->address == location.address &&
            line->first_byte == location.byte) {
            return line;
        }
    }
    return NULL;
}

const struct program_line *source_map_line(struct source_map *map, struct location location)
{
    if (location.ram_offset < 0) {
        return NULL;
    }
    make_indexes(map);
    struct entries stored = find_nearest(&map->lines_by_offset, location.ram_offset);
    const struct program_line *line = find_instruction(map->program, stored, location);
    if (!line) {
        struct entries moved = find_nearest(&map->instructions_by_address, location.address);
        line = find_instruction(map->program, moved, location);
    }
    if (line || stored.count == 0) {
        return line;
    }
    line = &map->program->lines.items[stored.items[stored.count - 1].index];
    return location.ram_offset - line->offset < line->length ? line : NULL;
}

/* How well a symbol names its address. Of equals the later is best: the earlier ends something. */
static int rank(const struct program_symbol *symbol)
{
    return 2 * symbol->is_label + symbol->is_global;
}

static const struct program_symbol *best_symbol(const struct program *program,
                                                struct entries entries)
{
    const struct program_symbol *best = NULL;
    for (size_t i = 0; i < entries.count; i++) {
        const struct program_symbol *symbol = &program->symbols.items[entries.items[i].index];
        if (!best || rank(symbol) >= rank(best)) {
            best = symbol;
        }
    }
    return best;
}

/* As source_map_label(), and gives how far past the label the location is. */
static const struct program_symbol *find_label(struct source_map *map, struct location location,
                                               uint32_t *distance)
{
    const struct program_line *line = source_map_line(map, location);
    bool starts_line = line && line->address == location.address;
    int64_t offset = starts_line ? (int64_t)line->offset : location.ram_offset;
    const struct program_symbol *label =
        best_symbol(map->program, find_nearest(&map->labels_by_offset, offset));
    *distance = label ? offset - label->offset : 0;
    return line || *distance <= BARE_LABEL_REACH ? label : NULL;
}

const struct program_symbol *source_map_label(struct source_map *map, struct location location)
{
    uint32_t distance = 0;
    return find_label(map, location, &distance);
}

static const struct program_symbol *symbol_with_value(struct source_map *map, uint16_t value)
{
    make_indexes(map);
    struct entries entries = find_nearest(&map->symbols_by_value, value);
    const struct program_symbol *symbol = best_symbol(map->program, entries);
    if (!symbol || symbol->value != value) {
        return NULL;
    }
    /* Small constants are as often counts or masks as addresses, so one of several is a guess. */
    return symbol->is_label || value > UINT8_MAX || entries.count == 1 ? symbol : NULL;
}

const char *source_map_name(struct source_map *map, uint16_t value)
{
    const struct program_symbol *symbol = symbol_with_value(map, value);
    return symbol ? symbol->name : NULL;
}

const char *source_map_constant(struct source_map *map, uint16_t value)
{
    const struct program_symbol *symbol = symbol_with_value(map, value);
    return symbol && !symbol->is_label ? symbol->name : NULL;
}

bool source_map_add_label(struct source_map *map, struct location location, struct buffer *out)
{
    uint32_t distance = 0;
    const struct program_symbol *label = find_label(map, location, &distance);
    if (!label) {
        return false;
    }
    buffer_add_text(out, label->name);
    if (distance) {
        buffer_printf(out, "+%" PRIu32, distance);
    }
    return true;
}

place_t source_map_place(struct source_map *map, struct location location)
{
    const struct program_line *line = source_map_line(map, location);
    return line ? line->place : NO_PLACE;
}

struct position source_map_position(struct source_map *map, struct location location)
{
    place_t place = source_map_place(map, location);
    return place == NO_PLACE ? (struct position){0}
                             : sources_position(&map->program->sources, place);
}

bool source_map_add_position(struct source_map *map, struct location location, struct buffer *out)
{
    struct position position = source_map_position(map, location);
    if (position.path) {
        buffer_printf(out, "%s:%" PRIu32, position.path, position.line);
    }
    return position.path != NULL;
}

void source_map_add_address(struct source_map *map, struct location location, struct buffer *out)
{
    buffer_printf(out, "&%04X", location.address);
    size_t bare_length = out->length;
    buffer_add_text(out, " (");
    if (source_map_add_label(map, location, out)) {
        buffer_add_byte(out, ')');
    } else {
        out->length = bare_length;
    }
}

void source_map_free(struct source_map *map)
{
    free(map->lines_by_offset.entries.items);
    free(map->instructions_by_address.entries.items);
    free(map->labels_by_offset.entries.items);
    free(map->symbols_by_value.entries.items);
    *map = (struct source_map){0};
}
