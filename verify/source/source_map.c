#include "verify/source/source_map.h"

#include "disk/basic_tokens.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A label names the bytes up to this far on, in space that was only reserved. */
enum { BARE_LABEL_REACH = 255 };

void source_map_start(struct source_map *map, const struct program *program,
                      struct observers *observers)
{
    *map = (struct source_map){.program = program, .machine = observers->machine};
    block_tracker_start(&map->blocks, program, observers);
}

static uint64_t key_of(uint32_t section, uint32_t offset)
{
    return (uint64_t)section << 32 | offset;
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

static void add_entry(struct map_index *index, uint64_t key, size_t number)
{
    *VECTOR_ADD(index->entries) = (struct map_entry){key, number};
}

static bool is_sorted(const struct map_index *index)
{
    for (size_t i = 1; i < index->entries.count; i++) {
        if (index->entries.items[i].key < index->entries.items[i - 1].key) {
            return false;
        }
    }
    return true;
}

/* They nearly always come in order. */
static void sort_index(struct map_index *index)
{
    if (!is_sorted(index)) {
        qsort(index->entries.items, index->entries.count, sizeof(struct map_entry),
              compare_entries);
    }
}

static bool are_lines_in_order(const struct program *program)
{
    uint64_t end = 0;
    VECTOR_EACH (line, program->lines) {
        if (key_of(line->section, line->offset) < end) {
            return false;
        }
        end = key_of(line->section, line->offset) + line->length;
    }
    return true;
}

/* Lines need no index unless a test or a compressed block puts them out of order. */
static void index_lines(struct source_map *map)
{
    if (are_lines_in_order(map->program)) {
        return;
    }
    VECTOR_RESERVE(map->lines.entries, map->program->lines.count);
    for (size_t i = 0; i < map->program->lines.count; i++) {
        const struct program_line *line = &map->program->lines.items[i];
        add_entry(&map->lines, key_of(line->section, line->offset), i);
    }
    sort_index(&map->lines);
}

static void index_symbols(struct source_map *map)
{
    for (size_t i = 0; i < map->program->symbols.count; i++) {
        const struct program_symbol *symbol = &map->program->symbols.items[i];
        if (symbol->value >= 0 && symbol->value <= UINT16_MAX) {
            add_entry(&map->symbols_by_value, symbol->value, i);
            if (symbol->is_label) {
                add_entry(&map->labels, key_of(symbol->section, symbol->offset), i);
            }
        }
    }
    sort_index(&map->labels);
    sort_index(&map->symbols_by_value);
}

static void make_indexes(struct source_map *map)
{
    if (!map->cache) {
        index_lines(map);
        index_symbols(map);
        map->cache = memory_alloc(ADDRESS_COUNT * sizeof *map->cache);
    }
}

/* Entries that share a key. */
struct entries {
    const struct map_entry *items;
    size_t count;
};

size_t map_index_count_up_to(const struct map_index *index, int64_t key)
{
    size_t low = 0;
    size_t high = index->entries.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((int64_t)index->entries.items[middle].key <= key) {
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
    size_t end = map_index_count_up_to(index, key);
    if (end == 0) {
        return (struct entries){0};
    }
    size_t first = map_index_count_up_to(index, (int64_t)index->entries.items[end - 1].key - 1);
    return (struct entries){index->entries.items + first, end - first};
}

static int compare_with_line(const void *key, const void *item)
{
    const struct program_line *line = item;
    uint64_t wanted = *(const uint64_t *)key;
    uint64_t start = key_of(line->section, line->offset);
    return wanted < start ? -1 : wanted - start >= line->length;
}

/* Of two lines at one offset, the later is a test's patch. */
static const struct program_line *find_line(const struct source_map *map, struct anchor anchor)
{
    const struct program *program = map->program;
    uint64_t key = key_of(anchor.section, anchor.offset);
    if (program->lines.count && !map->lines.entries.count) {
        return bsearch(&key, program->lines.items, program->lines.count,
                       sizeof *program->lines.items, compare_with_line);
    }
    struct entries entries = find_nearest(&map->lines, key);
    for (size_t i = entries.count; i-- > 0;) {
        const struct program_line *line = &program->lines.items[entries.items[i].index];
        if (line->section == anchor.section && anchor.offset - line->offset < line->length) {
            return line;
        }
    }
    return NULL;
}

/* A line is known by its tokens, as several programs may be loaded in turn, at any PAGE. */
place_t source_map_find_basic_line(struct source_map *map, const uint8_t *running)
{
    size_t count = map->program->basic_lines.count;
    for (size_t i = 0; running && i < count; i++) {
        size_t index = (map->basic_line + i) % count;
        const struct program_basic_line *line = &map->program->basic_lines.items[index];
        if (line_number(line->tokens) == line_number(running) &&
            memcmp(line->tokens, running, line_length(line->tokens)) == 0) {
            map->basic_line = index;
            return line->place;
        }
    }
    return NO_PLACE;
}

struct location source_map_look_up(struct source_map *map, uint16_t address, int32_t physical,
                                   uint8_t byte)
{
    make_indexes(map);
    struct anchor anchor = places_identify(&map->blocks, physical);
    struct location location = {physical,      address, byte,    anchor.section,
                                anchor.offset, NULL,    NO_PLACE};
    if (anchor.section != NO_SECTION) {
        location.line = find_line(map, anchor);
    }
    if (source_map_follows_basic(map, physical)) {
        location.basic_place = source_map_find_basic_line(map, machine_basic_line(map->machine));
    }
    map->cache[address] = (struct cached_location){location, map->blocks.clock};
    return location;
}

struct location location_now(struct source_map *map, uint16_t address)
{
    const struct machine *machine = map->machine;
    const struct machine_step step = {.pc = address,
                                      .physical = machine->ops->physical(machine, address),
                                      .opcode = machine->ops->peek(machine, address)};
    return location_of_step(map, &step);
}

int32_t source_map_find_change(const struct source_map *map, struct location location,
                               uint32_t length)
{
    struct block_byte bytes[PLACE_BLOCK_LIMIT];
    struct anchor anchor = {location.section, location.offset, location.address, 0};
    if (places_find_blocks(map->program, anchor, bytes) == 0) {
        return NO_ADDRESS;
    }
    const struct program_block *block = &map->program->blocks.items[bytes[0].block];
    for (uint32_t i = 0; i < length && bytes[0].index + i < block->length; i++) {
        uint32_t index = bytes[0].index + i;
        uint16_t address = location.address + i;
        bool is_known = !block->is_known || block->is_known[index];
        if (is_known && map->machine->ops->peek(map->machine, address) != block->bytes[index]) {
            return address;
        }
    }
    return NO_ADDRESS;
}

/* How well a symbol names its address. Of equals the later is best: the earlier ends something. */
static int rank(const struct program_symbol *symbol)
{
    return 2 * symbol->is_label + symbol->is_global;
}

static const struct program_symbol *symbol_of(const struct source_map *map, struct entries entries,
                                              size_t i)
{
    return &map->program->symbols.items[entries.items[i].index];
}

static const struct program_symbol *better(const struct program_symbol *earlier,
                                           const struct program_symbol *later)
{
    return !earlier || rank(later) >= rank(earlier) ? later : earlier;
}

/* Of the symbols with one value, the best that names the byte that the address now reaches. */
static const struct program_symbol *best_at(const struct source_map *map, struct entries entries,
                                            uint16_t address)
{
    const struct program_symbol *best = NULL;
    for (size_t i = 0; i < entries.count; i++) {
        const struct program_symbol *symbol = symbol_of(map, entries, i);
        struct anchor anchor = program_symbol_anchor(symbol);
        anchor = anchor_plus(anchor, address - anchor_address(anchor));
        if (better(best, symbol) == symbol && places_is_copy_at(&map->blocks, anchor, address)) {
            best = symbol;
        }
    }
    return best;
}

static const struct program_symbol *label_in_section(const struct source_map *map,
                                                     struct location location)
{
    struct entries entries = find_nearest(&map->labels, key_of(location.section, location.offset));
    const struct program_symbol *best = NULL;
    for (size_t i = 0; i < entries.count; i++) {
        best = better(best, symbol_of(map, entries, i));
    }
    return best && best->section == location.section ? best : NULL;
}

/* For space that no file holds. */
static const struct program_symbol *label_in_reach(const struct source_map *map, uint16_t address)
{
    struct entries entries = find_nearest(&map->symbols_by_value, address);
    while (entries.count && address - entries.items->key <= BARE_LABEL_REACH) {
        const struct program_symbol *symbol = best_at(map, entries, address);
        if (symbol && symbol->is_label) {
            return symbol;
        }
        entries = find_nearest(&map->symbols_by_value, (int64_t)entries.items->key - 1);
    }
    return NULL;
}

const struct program_symbol *source_map_label(struct source_map *map, struct location location,
                                              uint32_t *distance)
{
    const struct program_symbol *label = NULL;
    if (location.section != NO_SECTION) {
        label = label_in_section(map, location);
        *distance = label ? location.offset - label->offset : 0;
    } else if (location.physical >= 0) {
        label = label_in_reach(map, location.address);
        *distance = label ? location.address - (uint32_t)label->value : 0;
    }
    return label;
}

const struct program_symbol *source_map_symbol(struct source_map *map, uint16_t address)
{
    make_indexes(map);
    struct entries entries = find_nearest(&map->symbols_by_value, address);
    const struct program_symbol *symbol =
        entries.count && entries.items->key == address ? best_at(map, entries, address) : NULL;
    if (!symbol || symbol->value != address) {
        return NULL;
    }
    if (symbol->is_label || address > UINT8_MAX) {
        return symbol;
    }

    /*
     * Small constants are as often counts or masks as addresses. So one of several is a guess, and
     * so is one that falls between the labels of a program's variables.
     */
    const struct program_symbol *below = label_in_reach(map, address);
    bool is_among_labels = below && below != label_in_reach(map, UINT8_MAX);
    return entries.count == 1 && !is_among_labels ? symbol : NULL;
}

bool source_map_add_label(struct source_map *map, struct location location, struct buffer *out)
{
    uint32_t distance = 0;
    const struct program_symbol *label = source_map_label(map, location, &distance);
    if (!label) {
        return false;
    }
    program_add_symbol_name(label, out);
    if (distance) {
        buffer_printf(out, "+%" PRIu32, distance);
    }
    return true;
}

struct position source_map_position(const struct source_map *map, struct location location)
{
    place_t place = location_place(location);
    return place == NO_PLACE ? (struct position){0}
                             : sources_position(&map->program->sources, place);
}

bool source_map_add_position(struct source_map *map, struct location location, struct buffer *out)
{
    struct position position = source_map_position(map, location);
    if (position.path) {
        position_add_line(position, out);
    }
    return position.path != NULL;
}

void source_map_add_address(struct source_map *map, struct location location, struct buffer *out)
{
    buffer_printf(out, "&%04X", location.address);
    places_add_area(map->machine, location.physical, out);
    size_t bare_length = out->length;
    buffer_add_text(out, " (");
    if (source_map_add_label(map, location, out) ||
        (location.basic_place != NO_PLACE && source_map_add_position(map, location, out))) {
        buffer_add_byte(out, ')');
    } else {
        out->length = bare_length;
    }
}

void source_map_free(struct source_map *map)
{
    block_tracker_free(&map->blocks);
    free(map->cache);
    free(map->lines.entries.items);
    free(map->labels.entries.items);
    free(map->symbols_by_value.entries.items);
    *map = (struct source_map){0};
}
