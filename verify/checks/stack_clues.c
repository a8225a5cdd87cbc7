#include "verify/checks/stack_clues.h"

#include "base/memory.h"
#include "verify/checks/assembled.h"

#include <stdlib.h>

enum { KEPT_LOOPS = 256, KEPT_CALLS = 64, DEEPEST_STACK = 1024 };

struct stack_byte {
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
    bool is_known;
    const struct program_symbol *routine; /* that starts there, and is called from somewhere */
};

struct open_call {
    uint32_t number;
    struct replayed_step pull; /* the first that took another register's push, or else the last */
    bool is_mismatched;
    struct imbalance imbalance;
    struct fall_through fall_through;
};

struct stack_clues {
    struct sanitizer *sanitizer;
    struct stack_byte bytes[ADDRESS_COUNT];

    struct open_call calls[KEPT_CALLS]; /* a ring */
    unsigned call_depth;
    uint32_t call_count;

    struct visit visits[ADDRESS_COUNT];
    bool is_deeper; /* the last instruction ran with more on the stack than the time before */
    struct deeper_loop loops[KEPT_LOOPS];
    int loop_count;
};

struct stack_clues *stack_clues_create(struct sanitizer *sanitizer)
{
    struct stack_clues *clues = memory_alloc(sizeof *clues);
    clues->sanitizer = sanitizer;
    return clues;
}

/* A jump that was meant for a call leads out of the lines around it, to somewhere new. */
static void note_jump(struct stack_clues *clues, const struct replayed_step *done,
                      const struct replayed_step *next)
{
    enum { NEARBY = 64 };
    struct replayed_step *jump =
        &clues->bytes[stack_address(clues->sanitizer, next->sp, 0)].jump_over;
    bool is_far = (uint16_t)(next->location.address - done->location.address + NEARBY) > 2 * NEARBY;
    if (done->is_jump && !done->is_in_firmware &&
        (!jump->has_happened || (is_far && !clues->visits[next->location.address].sp))) {
        *jump = *done;
    }
}

static void note_loop(struct stack_clues *clues, const struct replayed_step *done,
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

static void follow_calls(struct stack_clues *clues, const struct replayed_step *done, uint16_t sp)
{
    struct open_call *call = &clues->calls[clues->call_depth % KEPT_CALLS];
    if (done->is_interrupt || (done->stack == STACK_CALL && sp != done->sp)) {
        struct fall_through inherited =
            done->is_interrupt ? (struct fall_through){0} : call->fall_through;
        clues->calls[++clues->call_depth % KEPT_CALLS] =
            (struct open_call){.number = ++clues->call_count, .fall_through = inherited};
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

static void note_imbalance(struct stack_clues *clues, const struct replayed_step *done, uint16_t sp,
                           bool is_deeper)
{
    struct open_call *call = &clues->calls[clues->call_depth % KEPT_CALLS];
    const struct replayed_step *push = &clues->bytes[stack_address(clues->sanitizer, sp, 0)].push;
    if (!call->imbalance.loop.has_happened && clues->sanitizer->state.stack.has_calls) {
        call->imbalance = (struct imbalance){is_deeper ? *push : call->pull, *done};
    }
}

static void follow_depth(struct stack_clues *clues, const struct replayed_step *done,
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
    visit->sp = next->sp;
    visit->call = call;
}

static void note_fall_through(struct stack_clues *clues, const struct replayed_step *done,
                              struct location to)
{
    struct source_map *map = clues->sanitizer->map;
    struct visit *visit = &clues->visits[to.address];
    if (!assembled_starts_instruction(to) || !assembled_is_code(done->location)) {
        return;
    }
    if (!visit->is_known) {
        uint32_t distance;
        bool is_routine = assembled_has_label(map, to, 0) && assembled_is_called(map, to.address);
        visit->routine = is_routine ? source_map_label(map, to, &distance) : NULL;
        visit->is_known = true;
    }
    if (visit->routine && visit->routine->section == to.section) {
        clues->calls[clues->call_depth % KEPT_CALLS].fall_through =
            (struct fall_through){done->location.line, visit->routine, done->mark.frame};
    }
}

void stack_clues_follow(struct stack_clues *clues, const struct replayed_step *done,
                        const struct replayed_step *next, bool has_run_on)
{
    const struct sanitizer *sanitizer = clues->sanitizer;
    if (!done->has_happened) {
        return;
    }
    for (int i = 0; i < step_pushed(sanitizer, done, next->sp); i++) {
        clues->bytes[stack_address(sanitizer, next->sp, i)] = (struct stack_byte){.push = *done};
    }
    note_jump(clues, done, next);
    follow_calls(clues, done, next->sp);
    follow_depth(clues, done, next);

    /* A call runs on to the next line when it is returned from. */
    const struct replayed_step *before = done;
    if (done->stack == STACK_RETURN && !has_run_on) {
        before = &clues->bytes[stack_address(sanitizer, done->sp, 0)].push;
    }
    bool follows =
        before == done ? has_run_on && done->stack != STACK_CALL : before->stack == STACK_CALL;
    if (follows && !before->is_in_firmware && !before->is_interrupt && !next->is_in_firmware) {
        note_fall_through(clues, before, next->location);
    }
}

struct fall_through stack_clues_fall_through(const struct stack_clues *clues)
{
    return clues->calls[clues->call_depth % KEPT_CALLS].fall_through;
}

struct replayed_step stack_clues_push(const struct stack_clues *clues, uint16_t address)
{
    return clues->bytes[address].push;
}

static bool is_same_statement(const struct replayed_step *a, const struct replayed_step *b)
{
    if (!a->has_happened || !b->has_happened || a->is_interrupt || b->is_interrupt) {
        return a->is_interrupt && b->is_interrupt;
    }
    return a->location.line && b->location.line ? a->location.line->place == b->location.line->place
                                                : a->location.address == b->location.address;
}

struct hog stack_clues_hog(const struct stack_clues *clues, uint16_t lowest)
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

struct imbalance stack_clues_imbalance(const struct stack_clues *clues)
{
    struct imbalance imbalance = {0};
    for (unsigned i = 0; i <= clues->call_depth && i < KEPT_CALLS && !imbalance.loop.has_happened;
         i++) {
        imbalance = clues->calls[(clues->call_depth - i) % KEPT_CALLS].imbalance;
    }
    return imbalance;
}

struct replayed_step stack_clues_jump_over(const struct stack_clues *clues, uint16_t slot)
{
    return clues->bytes[slot].jump_over;
}

void stack_clues_free(struct stack_clues *clues)
{
    free(clues);
}
