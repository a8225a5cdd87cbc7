#include "verify/checks/assembled.h"

#include "base/text.h"
#include "verify/checks/plan.h"
#include "verify/source/code.h"

#include <ctype.h>
#include <strings.h>

bool assembled_has_label(struct source_map *map, struct location location, uint32_t slack)
{
    uint32_t distance = 0;
    return source_map_label(map, location, &distance) && distance <= slack;
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool has_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    size_t end = strcspn(text, ";\\:\n");
    for (size_t i = 1; i + length <= end; i++) {
        if (!is_in_name(text[i - 1]) && strncasecmp(text + i, word, length) == 0 &&
            !is_in_name(text[i + length])) {
            return true;
        }
    }
    return false;
}

const struct program_symbol *assembled_named_symbol(const struct source_map *map,
                                                    const struct program_line *line, uint16_t value)
{
    const struct map_index *index = &map->symbols_by_value;
    const struct program_symbol *found = NULL;
    size_t end = line && line->place != NO_PLACE ? map_index_count_up_to(index, value) : 0;
    for (size_t i = map_index_count_up_to(index, value - 2); i < end; i++) {
        const struct program_symbol *symbol =
            &map->program->symbols.items[index->entries.items[i].index];
        const char *dot = symbol->is_global ? NULL : strrchr(symbol->name, '.');
        bool is_better = !found || !found->is_label || symbol->section == line->section;
        if (is_better && has_word(sources_text(&map->program->sources, line->place),
                                  dot ? dot + 1 : symbol->name)) {
            found = symbol;
        }
    }
    return found;
}

static bool is_in_machine(struct source_map *map, const struct program_line *line)
{
    return line->is_instruction && location_now(map, line->address).line == line;
}

int32_t assembled_loaded_word(const struct machine *machine, const struct program_line *line)
{
    struct instruction_effects effects = code_effects(machine, line->address);
    uint16_t end = line->address + effects.length;
    if (effects.addressing != ADDRESSING_IMMEDIATE || !effects.effects[0].is_word) {
        return NO_ADDRESS;
    }
    return machine->ops->peek(machine, end - 2) | machine->ops->peek(machine, end - 1) << 8;
}

/* It goes to the address, or it may patch the instruction before so that the CPU gets there. */
static bool may_lead_to(struct source_map *map, const struct program_line *line, uint16_t address)
{
    struct instruction instruction = code_decode(map->machine, line->address);
    int32_t named = instruction.address_length ? instruction.address
                                               : assembled_loaded_word(map->machine, line);
    if (instruction.flow != FLOW_NEXT) {
        return named == address;
    }
    if (named > address || named < address - LONGEST_INSTRUCTION) {
        return false;
    }

    /* In low memory, a count may have the same value. */
    const struct program_symbol *symbol = assembled_named_symbol(map, line, named);
    return named > UINT8_MAX || named == address || (symbol && symbol->is_label);
}

static bool may_use(struct source_map *map, const struct program_line *line, uint16_t address)
{
    if (is_in_machine(map, line)) {
        return may_lead_to(map, line, address);
    }
    return assembled_named_symbol(map, line, address);
}

static bool is_used_nearby(struct source_map *map, struct location location)
{
    enum { NEARBY_LINES = 256 };
    const struct program_line *lines = map->program->lines.items;
    size_t here = location.line - lines;
    for (size_t distance = 1; distance <= NEARBY_LINES; distance++) {
        size_t sides[] = {here - distance, here + distance};
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            if (sides[i] < map->program->lines.count &&
                may_use(map, &lines[sides[i]], location.address)) {
                return true;
            }
        }
    }
    return false;
}

bool assembled_only_follows_on(struct source_map *map, uint16_t address)
{
    struct location location = location_now(map, address);
    if (!assembled_starts_instruction(location)) {
        return false;
    }
    uint32_t reach = 0;
    const struct program_symbol *label = source_map_label(map, location, &reach);

    /* Some programmers write local labels as headings, and never use them. */
    bool has_own_label = label && reach == 0 && label->name[0] != '@';
    return !has_own_label && !is_used_nearby(map, location);
}

bool assembled_is_called(const struct source_map *map, uint16_t address)
{
    enum { JSR = 0x20, CALL = 0xCD };
    const struct program *program = map->program;
    uint8_t opcode = map->machine->instruction_set == SET_Z80 ? CALL : JSR;
    VECTOR_EACH (line, program->lines) {
        struct block_byte bytes[PLACE_BLOCK_LIMIT];
        if (!line->is_instruction || line->first_byte != opcode ||
            !places_find_blocks(program, program_line_anchor(line), bytes)) {
            continue;
        }
        const struct program_block *block = &program->blocks.items[bytes->block];
        uint32_t index = bytes->index;
        if (index < block->length && block->length - index > 2 &&
            (block->bytes[index + 1] | block->bytes[index + 2] << 8) == address) {
            return true;
        }
    }
    return false;
}

static bool has_phrase(const char *text, const char *end, const char *const *phrases)
{
    for (; text < end; text++) {
        for (const char *const *phrase = phrases; *phrase; phrase++) {
            if (strncasecmp(text, *phrase, strlen(*phrase)) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* Whether a comment between the two statements says that the first is to run on. */
static bool is_said_to_run_on(const struct sources *sources, place_t first, place_t second)
{
    static const char *const phrases[] = {"fall thr",  "falls thr",  "fallthr",  "fall-thr",
                                          "fall into", "falls into", "drop thr", NULL};
    return second > first && sources_find(sources, first) == sources_find(sources, second) &&
           has_phrase(sources_text(sources, first), sources_text(sources, second), phrases);
}

const struct program_symbol *assembled_next_routine(struct source_map *map, struct location last,
                                                    struct location next)
{
    uint32_t distance = 0;
    const struct program_symbol *label = source_map_label(map, next, &distance);
    const struct sources *sources = &map->program->sources;
    if (!label || distance || label->place == NO_PLACE || last.line->place == NO_PLACE ||
        is_said_to_run_on(sources, last.line->place, next.line->place)) {
        return NULL;
    }
    struct position end = sources_position(sources, last.line->place);
    struct position start = sources_position(sources, label->place);
    bool is_set_apart = end.path != start.path || start.line > end.line + 1;
    bool is_routine = (label->is_global && is_set_apart && !is_used_nearby(map, next)) ||
                      assembled_is_called(map, next.address);
    return is_routine ? label : NULL;
}

/* The data from an address up to the next instruction. */
struct data_run {
    uint16_t start;
    uint16_t length;
    bool is_table; /* it is as it was assembled, and is not all zeros */
};

static struct data_run measure_data(struct source_map *map, struct location first)
{
    enum { LONGEST_RUN = 64 };
    struct data_run run = {.start = first.address};
    while (run.length < LONGEST_RUN &&
           assembled_is_data(location_now(map, run.start + run.length))) {
        run.is_table |= location_now(map, run.start + run.length++).byte != 0;
    }
    run.is_table &= assembled_is_intact(map, first, run.length);
    return run;
}

static bool uses_as_data(struct source_map *map, const struct program_line *line,
                         struct data_run run)
{
    struct instruction instruction = code_decode(map->machine, line->address);
    struct instruction_effects effects = code_effects(map->machine, line->address);
    const struct effect_access *access = plan_find_access(&effects, BYTE_MEMORY);
    if (access && access->is_read && instruction.address_length) {
        return (uint16_t)(instruction.address - run.start) < run.length;
    }
    return run.is_table && assembled_loaded_word(map->machine, line) == run.start;
}

static bool is_used_as_data(struct source_map *map, struct data_run run)
{
    VECTOR_EACH (line, map->program->lines) {
        if (is_in_machine(map, line) && uses_as_data(map, line, run)) {
            return true;
        }
    }
    return false;
}

bool assembled_is_read(struct source_map *map, uint16_t address)
{
    return source_map_symbol(map, address) &&
           is_used_as_data(map, (struct data_run){.start = address, .length = 1});
}

bool assembled_starts_variables(struct source_map *map, struct location location)
{
    enum { LONGEST_LIST = 256 }; /* anything longer is a file, which may well be code */
    if (!assembled_is_data(location) || !assembled_has_label(map, location, 0)) {
        return false;
    }
    struct data_run run = measure_data(map, location);
    return run.length > LONGEST_INSTRUCTION && location.line->length <= LONGEST_LIST &&
           is_used_as_data(map, run);
}

const struct program_symbol *assembled_overrun_table(struct source_map *map, uint16_t aim,
                                                     uint16_t address)
{
    uint32_t distance = 0;
    struct location aimed = location_now(map, aim);
    struct location next = location_now(map, aim + 1);
    if (!assembled_has_label(map, aimed, 0) && assembled_has_label(map, next, 0)) {
        aimed = next;
    }
    const struct program_symbol *table = source_map_label(map, aimed, &distance);
    if (!table || assembled_is_code(aimed) || (!aimed.line && distance) ||
        address <= aimed.address) {
        return NULL;
    }
    struct location landed = location_now(map, address);
    bool has_left = source_map_label(map, landed, &distance) != table || assembled_is_code(landed);
    return has_left && (aimed.line || landed.line || distance == 0) ? table : NULL;
}
