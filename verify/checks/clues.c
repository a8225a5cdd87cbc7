#include "verify/checks/clues.h"

#include "base/extremes.h"
#include "base/memory.h"
#include "verify/checks/assembled.h"
#include "verify/checks/interrupt.h"
#include "verify/checks/memory.h"
#include "verify/source/code.h"

#include <stdlib.h>

enum { RECENT_STEPS = 64, KEPT_EVICTIONS = 4 };

struct clues {
    struct sanitizer *sanitizer;
    struct replayed_step *writes; /* the last, by address */

    struct replayed_step recent[RECENT_STEPS]; /* of the program, a ring */
    uint64_t step_count;

    struct departure departure;
    struct departure departure_before;
    struct bad_vector bad_vector;
    struct lost_code lost_code;

    struct address_map map;
    struct eviction evictions[MAP_PAGE_COUNT][KEPT_EVICTIONS]; /* newest first */
};

struct clues *clues_create(struct sanitizer *sanitizer)
{
    struct clues *clues = memory_alloc(sizeof *clues);
    clues->sanitizer = sanitizer;
    clues->writes = memory_alloc(ADDRESS_COUNT * sizeof *clues->writes);
    clues->map = sanitizer->state.map;
    return clues;
}

static void note_writes(struct clues *clues, const struct replayed_step *done, uint16_t sp)
{
    const struct sanitizer *sanitizer = clues->sanitizer;
    for (int i = 0; i < step_pushed(sanitizer, done, sp); i++) {
        clues->writes[stack_address(sanitizer, sp, i)] = *done;
    }
    for (int i = 0; i < step_written(sanitizer, done); i++) {
        uint16_t address = step_written_address(done, i);
        clues->writes[address] = *done;
        clues->writes[address].operand.address = address;
    }
}

void clues_note_load(struct clues *clues, const struct replayed_step *step, int32_t physical,
                     uint32_t length)
{
    for (int page = 0; page < MAP_PAGE_COUNT; page++) {
        int32_t start = clues->sanitizer->state.map.starts[page];
        int32_t first = larger(start, physical);
        int32_t end = start < 0 ? 0 : smaller(start + MAP_PAGE_SIZE, physical + (int32_t)length);
        for (int32_t at = first; at < end; at++) {
            clues->writes[page * MAP_PAGE_SIZE + at - start] = *step;
        }
    }
}

/* A pointer that has gone further is clearing a screen or the like, whatever label it began at. */
static struct overrun overrun_of(const struct clues *clues, const struct replayed_step *step)
{
    enum { LONGEST_TABLE = 512 };
    struct operand operand = step->operand;
    uint16_t distance = operand.address - operand.aim;
    bool may_be_one = step->has_happened && operand.exists && distance && distance < LONGEST_TABLE;
    return (struct overrun){
        *step, may_be_one
                   ? assembled_overrun_table(clues->sanitizer->map, operand.aim, operand.address)
                   : NULL};
}

/* Variables are often cleared all together, so only a write over a constant counts. */
static struct overrun find_overwrite(const struct clues *clues, uint16_t address)
{
    struct source_map *map = clues->sanitizer->map;
    struct location location = location_now(map, address);
    bool has_changed =
        location.line && location.line->first_byte && !assembled_is_intact(map, location, 1);
    return has_changed ? overrun_of(clues, &clues->writes[address]) : (struct overrun){0};
}

struct overrun clues_overrun(const struct clues *clues)
{
    struct overrun overrun = {0};
    for (uint64_t i = 1; i <= RECENT_STEPS && i <= clues->step_count && !overrun.table; i++) {
        const struct replayed_step *step = &clues->recent[(clues->step_count - i) % RECENT_STEPS];
        overrun = overrun_of(clues, step);
        if (!overrun.table && step->operand.is_read) {
            overrun = find_overwrite(clues, step->operand.address);
        }
    }
    return overrun;
}

static bool holds_code_address(const struct clues *clues, uint16_t table)
{
    const struct sanitizer *sanitizer = clues->sanitizer;
    struct location first = location_now(sanitizer->map, memory_word(sanitizer, table));
    return assembled_starts_instruction(first) && assembled_has_label(sanitizer->map, first, 0);
}

/* A table that starts with the address of a routine is the likeliest. */
static struct replayed_step find_look_up(const struct clues *clues)
{
    struct source_map *map = clues->sanitizer->map;
    struct replayed_step last = {0};
    for (uint64_t i = 2; i <= RECENT_STEPS && i <= clues->step_count; i++) {
        const struct replayed_step *step = &clues->recent[(clues->step_count - i) % RECENT_STEPS];
        if (step->operand.is_read && assembled_is_data(location_now(map, step->operand.aim))) {
            last = last.has_happened ? last : *step;
            if (holds_code_address(clues, step->operand.aim)) {
                return *step;
            }
        }
    }
    return last;
}

/* A patch puts one instruction in place of another of the same length. */
static bool is_overwritten(const struct clues *clues, struct location location)
{
    return location.byte != location.line->first_byte &&
           (location.byte == 0 ||
            code_effects(clues->sanitizer->machine, location.address).length !=
                location.line->length);
}

static bool is_after_call(const struct replayed_step *call, struct location to)
{
    return call->stack == STACK_CALL && !call->is_in_firmware && call->location.line &&
           call->location.address + call->location.line->length == to.address;
}

/* The file that has taken the place of the label that the jump names. */
static struct replayed_step find_load_over_label(const struct clues *clues,
                                                 const struct replayed_step *jump,
                                                 struct location to)
{
    const struct program_symbol *label =
        assembled_named_symbol(clues->sanitizer->map, jump->location.line, to.address);
    struct replayed_step write = clues->writes[to.address];
    write.has_happened &=
        write.is_in_firmware && label && label->is_label && to.line && label->section != to.section;
    return write;
}

static void depart(struct clues *clues, const struct replayed_step *done, struct location to,
                   bool has_run_on)
{
    const struct sanitizer *sanitizer = clues->sanitizer;
    bool holds_target = done->is_jump || done->is_branch || done->stack == STACK_CALL;
    bool is_computed = !has_run_on && !done->is_interrupt && done->stack != STACK_RETURN &&
                       (!holds_target || !assembled_is_intact(sanitizer->map, done->location,
                                                              done->location.line->length));
    clues->departure_before = clues->departure;
    clues->departure = (struct departure){
        .from = *done,
        .to = to,
        .has_run_on = has_run_on,
        .is_computed = is_computed,
        .is_overwritten = assembled_starts_instruction(to),
        .eviction = clues_eviction(clues, to.address, true),
        .steps = 1,
        .depth = sanitizer->state.depth,
    };
    if (clues->departure.is_overwritten) {
        clues->departure.write = clues->writes[to.address];
    } else if (done->stack == STACK_RETURN) {
        clues->departure.write = clues->writes[stack_address(sanitizer, done->sp, 0)];
        if (is_after_call(&clues->departure.write, to)) {
            clues->departure.from = clues->departure.write;
            clues->departure.has_run_on = true;
        }
    }
    if (is_computed || clues->departure.from.stack == STACK_RETURN) {
        clues->departure.overrun = clues_overrun(clues);
    }
    if (done->is_jump || done->stack == STACK_CALL) {
        clues->departure.load = find_load_over_label(clues, done, to);
    }
    if (is_computed) {
        clues->departure.look_up = find_look_up(clues);
    }
    if (done->location.byte != done->location.line->first_byte && !done->is_interrupt) {
        clues->departure.patch = clues->writes[done->location.address];
    }
}

static void follow_departure(struct clues *clues, const struct replayed_step *done,
                             const struct replayed_step *next, bool has_run_on)
{
    struct departure *departure = &clues->departure;
    struct location to = next->location;
    bool is_away = departure->from.has_happened && !departure->steps_since;
    if (next->is_in_firmware || next->is_interrupt ||
        (is_away && clues->sanitizer->state.depth > departure->depth)) {
        return;
    }
    bool is_assembled = assembled_starts_instruction(to) && !is_overwritten(clues, to);
    if (is_away && !is_assembled) {
        departure->steps++;
    } else if (is_away && departure->steps == 1 &&
               !assembled_has_label(clues->sanitizer->map, departure->to, 0)) {
        /* One instruction that is written as bytes, or that lies inside another, is a trick. */
        *departure = clues->departure_before;
    } else if (is_assembled) {
        departure->steps_since++;
    } else if (assembled_starts_instruction(done->location) &&
               (!done->is_in_firmware || assembled_starts_instruction(to))) {
        depart(clues, done, to, has_run_on);
    }
}

static void note_lost_code(struct clues *clues, const struct replayed_step *next)
{
    struct source_map *map = clues->sanitizer->map;
    struct location location = next->location;
    if (next->is_in_firmware || next->is_interrupt || !assembled_starts_instruction(location)) {
        return;
    }
    for (uint32_t i = 0; i < location.line->length; i++) {
        const struct replayed_step *write = &clues->writes[(uint16_t)(location.address + i)];
        bool is_same_paging = write->operand_physical - write->operand.address ==
                              location.physical - location.address;
        if (!write->operand.is_written || write->is_in_firmware || write->operand.is_direct ||
            !is_same_paging ||
            assembled_is_intact(map, location_now(map, location.address + i), 1)) {
            continue;
        }
        struct location aim = location_now(map, write->operand.aim);
        if (!assembled_is_code(aim) || !assembled_has_label(map, aim, LONGEST_INSTRUCTION - 1)) {
            clues->lost_code = (struct lost_code){*write, location, next->mark.frame};
        }
    }
}

static bool is_by_program(const struct replayed_step *step)
{
    return step->has_happened && !step->is_in_firmware;
}

/* The vector that the CPU is going through, or NO_ADDRESS. */
static int32_t find_vector(const struct sanitizer *sanitizer, const struct replayed_step *next)
{
    enum { JMP_INDIRECT = 0x6C, VECTOR_PAGE = 2 };
    uint16_t pc = sanitizer->step->pc;
    if (sanitizer->is_z80) {
        return next->is_interrupt ? interrupt_vector(sanitizer) : NO_ADDRESS;
    }
    bool is_vectored = next->is_in_firmware && memory_byte(sanitizer, pc) == JMP_INDIRECT &&
                       memory_byte(sanitizer, pc + 2) == VECTOR_PAGE;
    return is_vectored ? VECTOR_PAGE << 8 | memory_byte(sanitizer, pc + 1) : NO_ADDRESS;
}

/* A table of IM 2 vectors leads to a jump that the program has put there. */
static bool leads_to_instruction(const struct sanitizer *sanitizer, struct location target)
{
    struct instruction jump = code_decode(sanitizer->machine, target.address);
    return assembled_starts_instruction(target) ||
           (jump.flow == FLOW_JUMP &&
            assembled_starts_instruction(location_now(sanitizer->map, jump.address)));
}

/* Elite's loader writes back the high byte that each vector had. */
static bool has_changed(const struct sanitizer *sanitizer, uint16_t vector_byte)
{
    return sanitizer->damage.originals[vector_byte] != memory_byte(sanitizer, vector_byte);
}

static void follow_vector(struct clues *clues, const struct replayed_step *next)
{
    const struct sanitizer *sanitizer = clues->sanitizer;
    int32_t vector = find_vector(sanitizer, next);
    if (vector == NO_ADDRESS) {
        return;
    }
    struct bad_vector bad = {{clues->writes[vector], clues->writes[(uint16_t)(vector + 1)]},
                             vector,
                             location_now(sanitizer->map, memory_word(sanitizer, vector)),
                             next->mark.frame};
    int written = is_by_program(&bad.writes[0]) + is_by_program(&bad.writes[1]);
    if (bad.target.physical < 0 && !sanitizer->is_z80
            ? written == 1 && has_changed(sanitizer, vector + is_by_program(&bad.writes[1]))
            : written && !leads_to_instruction(sanitizer, bad.target)) {
        clues->bad_vector = bad;
    }
}

static void follow_map(struct clues *clues, const struct replayed_step *done)
{
    const struct address_map *map = &clues->sanitizer->state.map;
    if (memcmp(map, &clues->map, sizeof *map) == 0) {
        return;
    }
    for (int page = 0; page < MAP_PAGE_COUNT && !done->is_in_firmware; page++) {
        struct eviction *evictions = clues->evictions[page];
        if (map->starts[page] != clues->map.starts[page]) {
            memmove(evictions + 1, evictions, (KEPT_EVICTIONS - 1) * sizeof *evictions);
            evictions[0] = (struct eviction){*done, clues->map.starts[page]};
        }
    }
    clues->map = *map;
}

void clues_follow(struct clues *clues, const struct replayed_step *done,
                  const struct replayed_step *next, bool has_run_on)
{
    if (!done->has_happened) {
        return;
    }
    if (!done->is_in_firmware && !done->is_interrupt) {
        clues->recent[clues->step_count++ % RECENT_STEPS] = *done;
    }
    note_writes(clues, done, next->sp);
    follow_departure(clues, done, next, has_run_on);
    follow_map(clues, done);
    follow_vector(clues, next);
    note_lost_code(clues, next);
}

struct departure clues_departure(const struct clues *clues)
{
    return clues->departure;
}

struct bad_vector clues_bad_vector(const struct clues *clues)
{
    return clues->bad_vector;
}

struct lost_code clues_lost_code(const struct clues *clues)
{
    return clues->lost_code;
}

struct replayed_step clues_write(const struct clues *clues, uint16_t address)
{
    return clues->writes[address];
}

/* The SAM's ROM starts with its restarts and its table of jumps. */
static bool has_something(const struct sanitizer *sanitizer, uint16_t address, int32_t physical)
{
    enum { SAM_ENTRIES_END = 0x190 };
    if (physical < 0) {
        return sanitizer->is_z80 && address < SAM_ENTRIES_END &&
               !location_now(sanitizer->map, address).line;
    }
    return !memory_is_sam_screen(sanitizer, physical) &&
           sanitizer->memory.cells[physical] & SHADOW_WRITTEN;
}

struct eviction clues_eviction(const struct clues *clues, uint16_t address, bool is_any)
{
    for (int i = 0; i < KEPT_EVICTIONS; i++) {
        struct eviction eviction = clues->evictions[address >> MAP_PAGE_BITS][i];
        eviction.physical += eviction.physical < 0 ? 0 : address % MAP_PAGE_SIZE;
        if (is_any || (eviction.step.has_happened &&
                       has_something(clues->sanitizer, address, eviction.physical))) {
            return eviction;
        }
    }
    return (struct eviction){0};
}

void clues_free(struct clues *clues)
{
    free(clues->writes);
    free(clues);
}
