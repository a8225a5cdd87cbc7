#include "verify/checks/stack_clues.h"

#include "base/extremes.h"
#include "base/memory.h"
#include "verify/checks/assembled.h"
#include "verify/checks/stack.h"

#include <stdlib.h>

enum { KEPT_LOOPS = 256, KEPT_CALLS = 64, DEEPEST_STACK = 1024 };

/* An unbalanced return is a clue for this long. */
enum { RECENT_FRAMES = 50 };

/* A return that is further than this from where its call left SP is on another stack. */
enum { LARGEST_IMBALANCE = 64 };

struct stack_byte {
    struct replayed_step push;
    struct replayed_step jump_over;
    bool is_jump_to_routine;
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
    uint32_t stack_top;
    uint64_t cycle;
    unsigned imbalances; /* that it has ended, as a return or a jump back */
    bool knows_callers;
    bool is_called;
    bool is_known;
    const struct program_symbol *routine; /* that starts there */
    unsigned falls;                       /* into that, from the instruction before */
};

struct open_call {
    uint32_t number;
    uint16_t sp;                /* at its start */
    struct replayed_step load;  /* the last of SP */
    struct imbalance imbalance; /* of a loop */
    struct fall_through fall_through;
    struct tally tally;
};

struct stack_clues {
    struct sanitizer *sanitizer;
    struct stack_byte bytes[ADDRESS_COUNT];

    struct open_call calls[KEPT_CALLS]; /* a ring */
    unsigned call_depth;
    uint32_t call_count;
    struct replayed_step before;      /* the last step but one */
    struct imbalance first_imbalance; /* of those that are recent, in calls that have ended */
    struct imbalance last_imbalance;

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

static bool is_called(struct stack_clues *clues, uint16_t address)
{
    struct visit *visit = &clues->visits[address];
    if (!visit->knows_callers) {
        visit->is_called = assembled_is_called(clues->sanitizer->map, address);
        visit->knows_callers = true;
    }
    return visit->is_called;
}

/* A jump that was meant for a call goes where other lines call, or else somewhere far and new. */
static void note_jump(struct stack_clues *clues, const struct replayed_step *done,
                      const struct replayed_step *next)
{
    enum { NEARBY = 64 };
    struct stack_byte *top = &clues->bytes[stack_address(clues->sanitizer, next->sp, 0)];
    uint16_t target = next->location.address;
    if (!done->is_jump || done->is_in_firmware || top->is_jump_to_routine) {
        return;
    }
    bool is_far = (uint16_t)(target - done->location.address + NEARBY) > 2 * NEARBY;
    top->is_jump_to_routine = !next->is_in_firmware && is_called(clues, target);
    if (!top->jump_over.has_happened || top->is_jump_to_routine ||
        (is_far && !clues->visits[target].sp)) {
        top->jump_over = *done;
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

static struct open_call *call_at(struct stack_clues *clues, unsigned levels_out)
{
    return &clues->calls[(clues->call_depth - levels_out) % KEPT_CALLS];
}

/* How many more bytes are on the stack at `sp` than at `start`. */
static int bytes_since(const struct stack_clues *clues, uint16_t start, uint16_t sp)
{
    return clues->sanitizer->is_z80 ? (int16_t)(start - sp) : (int8_t)(start - sp);
}

static void open_call(struct stack_clues *clues, const struct replayed_step *done, uint16_t sp)
{
    struct fall_through inherited =
        done->is_interrupt ? (struct fall_through){0} : call_at(clues, 0)->fall_through;
    clues->call_depth++;
    struct open_call *call = call_at(clues, 0);
    call->number = ++clues->call_count;
    call->sp = sp;
    call->load.has_happened = false;
    call->imbalance.end.has_happened = false;
    call->fall_through = inherited;
    call->tally.count = 0;
    call->tally.certain_count = 0;
}

static bool is_recent(const struct stack_clues *clues, const struct imbalance *imbalance,
                      uint64_t frames)
{
    return imbalance->end.has_happened &&
           clues->sanitizer->machine->frame <= imbalance->end.mark.frame + frames;
}

/* A trick is soon seen to be a habit. */
static bool is_first_a_clue(const struct stack_clues *clues)
{
    enum { HABIT = 8 };
    const struct imbalance *first = &clues->first_imbalance;
    return is_recent(clues, first, RECENT_FRAMES) &&
           (first->is_grave || clues->visits[first->end.location.address].imbalances < HABIT);
}

/* One slip leads to others, so the first matters most. */
static void keep_imbalance(struct stack_clues *clues, const struct imbalance *imbalance)
{
    struct imbalance *first = &clues->first_imbalance;
    struct visit *visit = &clues->visits[imbalance->end.location.address];
    if (!visit->imbalances++ && !is_first_a_clue(clues)) {
        *first = *imbalance;
    }
    clues->last_imbalance = *imbalance;
}

/* A routine that puts SP back by loading it returns safely, whatever it has left unpulled. */
static void note_hidden_imbalance(struct stack_clues *clues, const struct open_call *call,
                                  const struct replayed_step *done)
{
    struct suspects suspects = tally_suspects(&call->tally, STACK_PUSH, 0);
    if (suspects.has_shifted) {
        clues->last_imbalance = (struct imbalance){suspects, *done, .is_grave = true};
    }
}

void stack_clues_note_return(struct stack_clues *clues, const struct replayed_step *done)
{
    enum { LONGEST_DISPATCH_BYTES = 4 };
    const struct open_call *call = call_at(clues, 0);
    const struct replayed_step *push =
        &clues->bytes[stack_address(clues->sanitizer, done->sp, 0)].push;
    uint16_t distance = done->location.address - push->location.address;
    if (clues->call_depth && call->sp == done->sp && call->load.has_happened) {
        note_hidden_imbalance(clues, call, done);
    }
    if (!clues->call_depth || call->sp == done->sp ||
        (push->stack == STACK_PUSH && distance <= LONGEST_DISPATCH_BYTES)) {
        return;
    }
    struct imbalance imbalance = {.end = *done, .bytes = bytes_since(clues, call->sp, done->sp)};
    imbalance.end.is_in_firmware = false;
    if (abs(imbalance.bytes) <= LARGEST_IMBALANCE) {
        imbalance.suspects =
            tally_suspects(&call->tally, imbalance.bytes > 0 ? STACK_PUSH : STACK_PULL, 0);
        imbalance.is_grave = imbalance.suspects.has_shifted;
    }
    bool takes_return = push->stack == STACK_CALL || push->is_interrupt;
    if (!imbalance.suspects.count && call->load.has_happened && !takes_return) {
        imbalance.suspects = (struct suspects){{call->load}, .count = 1};
        imbalance.is_grave = !clues->sanitizer->state.stack.has_calls;
    }
    if (call->imbalance.end.has_happened) {
        keep_imbalance(clues, &call->imbalance);
    } else if (imbalance.suspects.count) {
        keep_imbalance(clues, &imbalance);
    }
}

/* A return that takes what its routine has pushed is a jump, and the call is still under way. */
static void follow_return(struct stack_clues *clues, const struct replayed_step *done)
{
    enum { MOST_SKIPPED_CALLS = 8 };
    int bytes = bytes_since(clues, call_at(clues, 0)->sp, done->sp);
    stack_clues_note_return(clues, done);
    for (unsigned out = 0; out < clues->call_depth && out < MOST_SKIPPED_CALLS; out++) {
        if (call_at(clues, out)->sp == done->sp) {
            clues->call_depth -= out + 1;
            return;
        }
    }
    clues->call_depth -= bytes < 0 || bytes > LARGEST_IMBALANCE;
}

static void count_push_or_pull(struct stack_clues *clues, const struct replayed_step *done)
{
    const struct sanitizer *sanitizer = clues->sanitizer;
    struct tally *tally = &call_at(clues, 0)->tally;
    if (done->is_in_firmware || done->is_interrupt) {
        return;
    }
    if (clues->before.stack == STACK_PULL) {
        tally_follow_pull(tally, &clues->before, done);
    }
    if (done->stack == STACK_PUSH) {
        tally_push(tally, done, &clues->before);
    } else if (done->stack == STACK_PULL) {
        tally_pull(tally, done, &clues->bytes[stack_address(sanitizer, done->sp, 0)].push);
    }

    /* Pushes and pulls on a stack that is left without having held a call have only moved data. */
    if (done->stack == STACK_LOAD) {
        tally->count = tally->certain_count;
    } else if (sanitizer->state.stack.has_calls) {
        tally->certain_count = tally->count;
    }
}

void stack_clues_note_empty_pull(struct stack_clues *clues, const struct replayed_step *pull)
{
    count_push_or_pull(clues, pull);
    struct suspects suspects = tally_suspects(&call_at(clues, 0)->tally, STACK_PULL, 0);
    clues->last_imbalance = (struct imbalance){suspects, *pull, .is_grave = suspects.count};
}

/* The firmware may return unseen, and a routine may pull its return address and jump to it. */
static bool has_left_call(struct stack_clues *clues, const struct replayed_step *done,
                          const struct replayed_step *next, bool has_run_on)
{
    bool is_computed = !has_run_on && !done->is_jump && !done->is_branch;
    return clues->call_depth && done->stack == STACK_NONE &&
           (done->is_in_firmware ? !next->is_in_firmware : is_computed) &&
           bytes_since(clues, call_at(clues, 0)->sp, next->sp) == -2;
}

static void follow_calls(struct stack_clues *clues, const struct replayed_step *done,
                         const struct replayed_step *next, bool has_run_on)
{
    count_push_or_pull(clues, done);
    if (done->is_interrupt || (done->stack == STACK_CALL && next->sp != done->sp)) {
        open_call(clues, done, next->sp);
    } else if (done->stack == STACK_RETURN && next->sp != done->sp && clues->call_depth) {
        follow_return(clues, done);
    } else if (done->stack == STACK_LOAD) {
        struct open_call *call = call_at(clues, 0);
        call->load = *done;
        call->load.has_happened = !done->is_in_firmware;
        call->fall_through = (struct fall_through){0};
    } else if (has_left_call(clues, done, next, has_run_on)) {
        clues->call_depth--;
    }
    clues->before = *done;
}

/* Some loops push a list for another to pull, so a grave imbalance replaces one that is not. */
static void note_unbalanced_loop(struct stack_clues *clues, const struct replayed_step *done,
                                 const struct visit *visit, uint16_t sp)
{
    struct open_call *call = call_at(clues, 0);
    struct imbalance imbalance = {
        .end = *done, .is_loop = true, .bytes = bytes_since(clues, visit->sp, sp)};
    if (call->imbalance.end.has_happened && call->imbalance.is_grave) {
        return;
    }
    imbalance.suspects =
        tally_suspects(&call->tally, imbalance.bytes > 0 ? STACK_PUSH : STACK_PULL, visit->cycle);
    imbalance.is_grave = imbalance.suspects.has_shifted;
    if (imbalance.suspects.count && (!call->imbalance.end.has_happened || imbalance.is_grave)) {
        call->imbalance = imbalance;
    }
}

static void follow_depth(struct stack_clues *clues, const struct replayed_step *done,
                         const struct replayed_step *next)
{
    if (next->is_in_firmware || next->is_interrupt) {
        return;
    }
    struct visit *visit = &clues->visits[next->location.address];
    uint32_t call = call_at(clues, 0)->number;
    const struct stack_state *stack = &clues->sanitizer->state.stack;
    bool is_deeper = next->sp < visit->sp;
    if (done->stack == STACK_NONE && !done->is_in_firmware && !done->is_interrupt) {
        if (is_deeper && !clues->is_deeper) {
            note_loop(clues, done, next);
        }
        if (visit->sp && visit->call == call && visit->sp != next->sp && stack->has_calls &&
            visit->stack_top == stack->top) {
            note_unbalanced_loop(clues, done, visit, next->sp);
        }
    }
    clues->is_deeper = is_deeper;
    visit->sp = next->sp;
    visit->call = call;
    visit->stack_top = stack->top;
    visit->cycle = next->mark.cycle;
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
        visit->routine = assembled_next_routine(map, done->location, to);
        visit->is_known = true;
    }
    if (!visit->routine || visit->routine->section != to.section) {
        return;
    }

    /* Of several, the one that has happened least is the likeliest to be a slip. */
    struct fall_through *fall = &call_at(clues, 0)->fall_through;
    visit->falls++;
    bool is_rarer =
        visit->falls < fall->count || (visit->falls == fall->count && visit->routine->is_global);
    if (!fall->from || is_rarer || done->mark.frame > fall->frame) {
        *fall = (struct fall_through){done->location.line, visit->routine, done->mark.frame,
                                      visit->falls};
    }
}

/* A call through a pointer, or the firmware's through a vector, shows where a routine starts. */
static void note_entry(struct stack_clues *clues, struct location to)
{
    struct source_map *map = clues->sanitizer->map;
    struct visit *visit = &clues->visits[to.address];
    uint32_t distance;
    if (!visit->routine && assembled_has_label(map, to, 0)) {
        visit->routine = source_map_label(map, to, &distance);
        visit->is_known = true;
    }
}

static bool enters_unnamed(const struct stack_clues *clues, const struct replayed_step *done)
{
    if (done->is_in_firmware) {
        return clues->sanitizer->state.depth && done->stack != STACK_RETURN;
    }
    return done->stack == STACK_CALL && !done->is_interrupt && done->location.line &&
           !assembled_is_intact(clues->sanitizer->map, done->location, done->location.line->length);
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
    follow_calls(clues, done, next, has_run_on);
    follow_depth(clues, done, next);

    if (!next->is_in_firmware && enters_unnamed(clues, done)) {
        note_entry(clues, next->location);
    }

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
    end = smaller(end, lowest + DEEPEST_STACK);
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

struct imbalances stack_clues_imbalances(const struct stack_clues *clues)
{
    struct imbalances found = {0};
    if (is_first_a_clue(clues)) {
        found.items[0] = clues->first_imbalance;
    }
    for (unsigned i = 0; i <= clues->call_depth && i < KEPT_CALLS; i++) {
        const struct imbalance *loop =
            &clues->calls[(clues->call_depth - i) % KEPT_CALLS].imbalance;
        if (is_recent(clues, loop, RECENT_FRAMES)) {
            found.items[1] = *loop;
            break;
        }
    }
    if (is_recent(clues, &clues->last_imbalance, 1)) {
        found.items[2] = clues->last_imbalance;
    }
    return found;
}

struct replayed_step stack_clues_jump_over(const struct stack_clues *clues, uint16_t slot)
{
    return clues->bytes[slot].jump_over;
}

void stack_clues_free(struct stack_clues *clues)
{
    free(clues);
}
