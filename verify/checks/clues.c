#include "verify/checks/clues.h"

#include "base/memory.h"
#include "verify/checks/assembled.h"
#include "verify/source/code.h"

#include <stdlib.h>

enum { RECENT_STEPS = 64, KEPT_EVICTIONS = 4, KEPT_LOOPS = 256, KEPT_CALLS = 64 };
enum { MOST_BYTES_PUSHED = 3, DEEPEST_STACK = 1024 };

struct byte_history {
    struct replayed_step write;
    struct replayed_step push;
    struct replayed_step jump_over;
};

/* The CPU has come back to an instruction with more on the stack than before. */
struct deeper_loop {
    struct replayed_step from;
    struct location to;
    struct replayed_step push;
};

/* When an instruction last ran. */
struct visit {
    uint16_t sp;
    uint32_t call;
};

struct open_call {
    uint32_t number;
    struct replayed_step pull; /* the last that took another register's push, or else the last */
    bool is_mismatched;
    struct imbalance imbalance;
};

struct clues {
    struct sanitizer *sanitizer;
    struct byte_history *bytes; /* by address */

    struct replayed_step recent[RECENT_STEPS]; /* of the program, a ring */
    uint64_t step_count;

    struct departure departure;
    struct departure departure_before;

    struct open_call calls[KEPT_CALLS]; /* a ring */
    unsigned call_depth;
    uint32_t call_count;

    struct visit visits[ADDRESS_COUNT];
    bool is_deeper; /* the last instruction ran with more on the stack than the time before */
    struct deeper_loop loops[KEPT_LOOPS];
    int loop_count;

    struct address_map map;
    struct eviction evictions[MAP_PAGE_COUNT][KEPT_EVICTIONS]; /* newest first */
};

struct clues *clues_create(struct sanitizer *sanitizer)
{
    struct clues *clues = memory_alloc(sizeof *clues);
    clues->sanitizer = sanitizer;
    clues->bytes = memory_alloc(ADDRESS_COUNT * sizeof *clues->bytes);
    clues->map = sanitizer->state.map;
    return clues;
}

static void note_writes(struct clues *clues, const struct replayed_step *done, uint16_t sp)
{
    const struct sanitizer *sanitizer = clues->sanitizer;
    int count = (done->sp - sp) & (sanitizer->is_z80 ? UINT16_MAX : UINT8_MAX);
    for (int i = 0; i < count && count <= MOST_BYTES_PUSHED && done->stack != STACK_LOAD; i++) {
        struct byte_history *byte = &clues->bytes[stack_address(sanitizer, sp, i)];
        byte->write = *done;
        byte->push = *done;
        byte->jump_over.has_happened = false;
    }
    struct replayed_step *jump = &clues->bytes[stack_address(sanitizer, sp, 0)].jump_over;
    if (done->is_jump && !done->is_in_firmware && !jump->has_happened) {
        *jump = *done;
    }
    struct operand operand = done->operand;
    if (!operand.is_written) {
        return;
    }
    uint16_t length = operand.step
                          ? (pair_value(sanitizer, BYTE_E) - operand.address) * operand.step
                          : operand.length;
    for (uint16_t i = 0; i < length; i++) {
        uint16_t address = operand.address + (operand.step < 0 ? -i : i);
        clues->bytes[address].write = *done;
        clues->bytes[address].write.operand.address = address;
    }
}

static struct overrun overrun_of(const struct clues *clues, const struct replayed_step *step)
{
    struct operand operand = step->operand;
    bool may_be_one = step->has_happened && operand.exists && operand.aim != operand.address;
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
    return has_changed ? overrun_of(clues, &clues->bytes[address].write) : (struct overrun){0};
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

/* A patch puts one instruction in place of another of the same length. */
static bool is_overwritten(const struct clues *clues, struct location location)
{
    return location.byte != location.line->first_byte &&
           (location.byte == 0 ||
            code_effects(clues->sanitizer->machine, location.address).length !=
                location.line->length);
}

static void depart(struct clues *clues, const struct replayed_step *done, struct location to,
                   bool has_run_on)
{
    const struct sanitizer *sanitizer = clues->sanitizer;
    clues->departure_before = clues->departure;
    clues->departure = (struct departure){*done,      to,
                                          has_run_on, assembled_starts_instruction(to),
                                          .steps = 1, .depth = sanitizer->state.depth};
    if (clues->departure.is_overwritten) {
        clues->departure.write = clues->bytes[to.address].write;
    } else if (done->stack == STACK_RETURN) {
        clues->departure.write = clues->bytes[stack_address(sanitizer, done->sp, 0)].write;
    }
    if (!has_run_on && !done->is_jump && done->stack != STACK_CALL && !done->is_branch) {
        clues->departure.overrun = clues_overrun(clues);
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
    } else if (assembled_starts_instruction(done->location) && !done->is_in_firmware) {
        depart(clues, done, to, has_run_on);
    }
}

static void note_loop(struct clues *clues, const struct replayed_step *done,
                      const struct replayed_step *next)
{
    for (int i = 0; i < clues->loop_count; i++) {
        if (clues->loops[i].from.location.address == done->location.address) {
            return;
        }
    }
    if (clues->loop_count < KEPT_LOOPS) {
        uint16_t slot = stack_address(clues->sanitizer, next->sp, 0);
        clues->loops[clues->loop_count++] =
            (struct deeper_loop){*done, next->location, clues->bytes[slot].push};
    }
}

static void follow_calls(struct clues *clues, const struct replayed_step *done, uint16_t sp)
{
    struct open_call *call = &clues->calls[clues->call_depth % KEPT_CALLS];
    if (done->is_interrupt || (done->stack == STACK_CALL && sp != done->sp)) {
        clues->calls[++clues->call_depth % KEPT_CALLS] =
            (struct open_call){.number = ++clues->call_count};
    } else if (done->stack == STACK_RETURN && sp != done->sp && clues->call_depth) {
        clues->call_depth--;
    } else if (done->stack == STACK_LOAD) {
        *call = (struct open_call){.number = ++clues->call_count};
    } else if (done->stack == STACK_PULL) {
        const struct replayed_step *push =
            &clues->bytes[stack_address(clues->sanitizer, done->sp, 0)].push;
        bool is_mismatched = push->stack != STACK_PUSH || push->pair != done->pair;
        if (!call->is_mismatched) {
            call->pull = *done;
            call->is_mismatched = is_mismatched;
        }
    }
}

static void note_imbalance(struct clues *clues, const struct replayed_step *done, uint16_t sp,
                           bool is_deeper)
{
    struct open_call *call = &clues->calls[clues->call_depth % KEPT_CALLS];
    const struct replayed_step *push = &clues->bytes[stack_address(clues->sanitizer, sp, 0)].push;
    if (!call->imbalance.loop.has_happened && clues->sanitizer->state.stack.has_calls) {
        call->imbalance = (struct imbalance){is_deeper ? *push : call->pull, *done};
    }
}

static void follow_depth(struct clues *clues, const struct replayed_step *done,
                         const struct replayed_step *next)
{
    if (next->is_in_firmware || next->is_interrupt) {
        return;
    }
    struct visit *visit = &clues->visits[next->location.address];
    uint32_t call = clues->calls[clues->call_depth % KEPT_CALLS].number;
    bool is_deeper = next->sp < visit->sp;
    if (done->stack == STACK_NONE && !done->is_in_firmware && !done->is_interrupt) {
        if (is_deeper && !clues->is_deeper) {
            note_loop(clues, done, next);
        }
        if (visit->sp && visit->call == call && visit->sp != next->sp) {
            note_imbalance(clues, done, next->sp, is_deeper);
        }
    }
    clues->is_deeper = is_deeper;
    *visit = (struct visit){next->sp, call};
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
    follow_calls(clues, done, next->sp);
    follow_depth(clues, done, next);
    follow_map(clues, done);
}

struct departure clues_departure(const struct clues *clues)
{
    return clues->departure;
}

static bool is_same_statement(const struct replayed_step *a, const struct replayed_step *b)
{
    if (!a->has_happened || !b->has_happened || a->is_interrupt || b->is_interrupt) {
        return a->is_interrupt && b->is_interrupt;
    }
    return a->location.line && b->location.line ? a->location.line->place == b->location.line->place
                                                : a->location.address == b->location.address;
}

struct hog clues_hog(const struct clues *clues, uint16_t lowest)
{
    const struct sanitizer *sanitizer = clues->sanitizer;
    uint32_t end = sanitizer->is_z80 ? sanitizer->state.stack.call_top : 2 * STACK_BOTTOM_6502;
    uint32_t deepest_end = (uint32_t)lowest + DEEPEST_STACK;
    end = end < deepest_end ? end : deepest_end;
    struct hog hog = {0};
    for (uint32_t i = lowest; i < end && end - i > hog.bytes; i++) {
        unsigned count = 0;
        for (uint32_t j = i; j < end; j++) {
            count += is_same_statement(&clues->bytes[i].push, &clues->bytes[j].push);
        }
        if (count > hog.bytes) {
            hog = (struct hog){clues->bytes[i].push, .bytes = count};
        }
    }
    for (int i = clues->loop_count; i-- > 0;) {
        if (is_same_statement(&clues->loops[i].push, &hog.push)) {
            hog.loop = clues->loops[i].from;
            hog.loop_start = clues->loops[i].to;
        }
    }
    return hog;
}

struct replayed_step clues_write(const struct clues *clues, uint16_t address)
{
    return clues->bytes[address].write;
}

struct imbalance clues_imbalance(const struct clues *clues)
{
    struct imbalance imbalance = {0};
    for (unsigned i = 0; i <= clues->call_depth && i < KEPT_CALLS && !imbalance.loop.has_happened;
         i++) {
        imbalance = clues->calls[(clues->call_depth - i) % KEPT_CALLS].imbalance;
    }
    return imbalance;
}

struct replayed_step clues_jump_over(const struct clues *clues, uint16_t slot)
{
    return clues->bytes[slot].jump_over;
}

struct eviction clues_eviction(const struct clues *clues, uint16_t address, bool is_any)
{
    for (int i = 0; i < KEPT_EVICTIONS; i++) {
        struct eviction eviction = clues->evictions[address >> MAP_PAGE_BITS][i];
        eviction.physical += eviction.physical < 0 ? 0 : address % MAP_PAGE_SIZE;
        if (is_any || (eviction.step.has_happened && eviction.physical >= 0 &&
                       !memory_is_sam_screen(clues->sanitizer, eviction.physical) &&
                       clues->sanitizer->memory.cells[eviction.physical] & SHADOW_WRITTEN)) {
            return eviction;
        }
    }
    return (struct eviction){0};
}

void clues_free(struct clues *clues)
{
    free(clues->bytes);
    free(clues);
}
