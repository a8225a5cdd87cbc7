#include "verify/checks/stack.h"

#include "base/extremes.h"
#include "verify/checks/assembled.h"
#include "verify/checks/interrupt.h"
#include "verify/checks/memory.h"
#include "verify/checks/step.h"
#include "verify/checks/workspace.h"
#include "verify/source/code.h"

/* A push this close before a return is there to be returned to. */
enum { LONGEST_DISPATCH_BYTES = 3 };

/* In place of a return's physical address, for firmware that cannot be paged out by mistake. */
enum { ANY_CALLER = INT32_MIN };

enum { RETURN_MARKS = SHADOW_RETURN_LOW | SHADOW_RETURN_HIGH };

void stack_push_return(struct sanitizer *sanitizer, uint16_t sp, uint16_t pushed, uint16_t target)
{
    struct doubtful_jump *jump = &sanitizer->state.stack.jump;
    if (RARELY(jump->cycle) && stack_address(sanitizer, sp, 0) > jump->slot) {
        jump->cycle = 0;
    }
    bool is_paged_rom = !sanitizer->is_z80 && target < OS_ROM_ADDRESS;
    int32_t caller =
        sanitizer->state.is_firmware && !is_paged_rom ? ANY_CALLER : physical_at(sanitizer, target);
    shadow_t shadow = SHADOW_CONSTANT | shadow_of_tag(caller);
    stack_push(sanitizer, stack_address(sanitizer, sp, -1),
               shadow | SHADOW_RETURN_HIGH | pushed >> 8 << SHADOW_ORIGIN_SHIFT);
    stack_push(sanitizer, stack_address(sanitizer, sp, -2),
               shadow | SHADOW_RETURN_LOW | (pushed & UINT8_MAX) << SHADOW_ORIGIN_SHIFT);
}

void stack_call(struct sanitizer *sanitizer, uint16_t pushed, uint16_t target)
{
    struct stack_state *stack = &sanitizer->state.stack;
    if (RARELY(!stack->has_calls)) {
        stack->first_call = sanitizer->step->sp;
    }
    stack->has_calls = true;
    stack->call_top = stack->top;
    stack_push_return(sanitizer, sanitizer->step->sp, pushed, target);
}

/* Whether SP is being used as a pointer, and the byte is the program's data or code. */
static bool would_intrude(struct sanitizer *sanitizer, uint16_t address)
{
    const struct stack_state *stack = &sanitizer->state.stack;
    shadow_t cell = *cell_at(sanitizer, address);
    if (!stack->is_loaded || stack->has_calls || !sanitizer->consults_source) {
        return false;
    }
    if (cell & SHADOW_PUSHED) {
        return cell & SHADOW_INTRUDER;
    }
    return cell & SHADOW_WRITTEN &&
           (!(cell & SHADOW_BOOTED) || location_now(sanitizer->map, address).line);
}

void stack_push_interrupt(struct sanitizer *sanitizer)
{
    const struct machine_step *step = sanitizer->step;
    uint16_t slot = stack_address(sanitizer, step->sp, -2);
    bool intrudes[] = {would_intrude(sanitizer, slot), would_intrude(sanitizer, slot + 1)};
    stack_push_return(sanitizer, step->sp, step->pc, step->pc);
    for (int i = 0; i < 2; i++) {
        if (intrudes[i] && physical_at(sanitizer, slot + i) >= 0) {
            *cell_at(sanitizer, slot + i) |= SHADOW_INTRUDER;
        }
    }
    if (!sanitizer->is_z80) {
        stack_push(sanitizer, stack_address(sanitizer, step->sp, -3), SHADOW_CONSTANT);
    }
}

/* The handler may look at its own return address, and so may one that has switched tasks. */
void stack_read_intruder(struct sanitizer *sanitizer, uint16_t address, bool is_pull)
{
    bool is_data = is_pull ? !sanitizer->state.stack.has_calls
                           : location_now(sanitizer->map, address).line != NULL;
    if (sanitizer->is_z80 && !sanitizer->state.depth && is_data) {
        sanitizer_raise(sanitizer, (struct alarm){ALARM_STACK_INTRUDED, .address = address,
                                                  .physical = physical_at(sanitizer, address)});
    }
}

/* A firmware written in C changes the stack unseen, so a mark holds only while the value does. */
static shadow_t return_mark(const struct sanitizer *sanitizer, uint16_t address, shadow_t cell)
{
    bool holds = (uint8_t)(cell >> SHADOW_ORIGIN_SHIFT) == memory_byte(sanitizer, address);
    return holds ? cell & RETURN_MARKS : 0;
}

static bool is_live(const struct stack_state *stack, uint16_t address, shadow_t cell)
{
    return cell & RETURN_MARKS || (cell & SHADOW_PUSHED && address < stack->top);
}

/* The physical address of the byte that was pushed there, if another is now in its place; or -1. */
static int32_t find_displaced(const struct sanitizer *sanitizer, uint16_t address)
{
    const struct stack_state *stack = &sanitizer->state.stack;
    int32_t physical = map_physical(&stack->pushed_with, address);
    bool is_displaced = address >= stack->displaced_from && physical >= 0 &&
                        physical != physical_at(sanitizer, address) &&
                        is_live(stack, address, sanitizer->memory.cells[physical]);
    return is_displaced ? physical : -1;
}

void stack_after_paging(struct sanitizer *sanitizer, const struct address_map *old_map)
{
    struct stack_state *stack = &sanitizer->state.stack;
    if (!sanitizer->is_z80) {
        return;
    }
    if (!stack->is_displaced) {
        stack->pushed_with = *old_map;
        stack->displaced_from = sanitizer->step->sp;
    }
    stack->is_displaced = find_displaced(sanitizer, stack->displaced_from) >= 0 &&
                          !(sanitizer->state.excused >> CHECK_PAGING & 1);
}

static void check_page(struct sanitizer *sanitizer, uint16_t address, bool is_return)
{
    struct stack_state *stack = &sanitizer->state.stack;
    int32_t physical = find_displaced(sanitizer, address);
    if (physical >= 0 && (is_return || address < stack->top) &&
        sanitizer->machine->ops->ram(sanitizer->machine)[physical] !=
            memory_byte(sanitizer, address)) {
        sanitizer_raise(sanitizer, (struct alarm){ALARM_STACK_PAGED_OUT, .address = address,
                                                  .physical = physical});
    }
}

/* A stack that was taken from before its first call was laid out with something on it. */
static bool is_empty_at(const struct sanitizer *sanitizer, uint16_t address, shadow_t cell)
{
    const struct stack_state *stack = &sanitizer->state.stack;
    int32_t position = address - stack->wraps * STACK_BOTTOM_6502;
    return stack->has_calls && position >= (int32_t)stack->top && stack->first_call <= stack->top &&
           !(cell & SHADOW_PUSHED) && !stack->is_displaced;
}

/* A write that is worked out from SP is not stray, and one that is based on &100 is meant. */
static bool is_overwritten(const struct sanitizer *sanitizer, uint16_t address, shadow_t cell)
{
    enum { LONGEST_FRAME = 16 };
    const struct stack_state *stack = &sanitizer->state.stack;
    uint16_t aim = address - shadow_tag(cell);
    bool is_stray = shadow_is_set(cell) &&
                    (cell & (SHADOW_STRAY | SHADOW_PUSHED)) == SHADOW_STRAY && aim != address &&
                    !(shadow_tag(cell) & STRAY_IS_GUESSED);
    bool is_meant = !sanitizer->is_z80 && (uint16_t)(aim - STACK_BOTTOM_6502) < LONGEST_FRAME;
    uint32_t start = sanitizer->is_z80 ? stack->first_call : stack->top;
    bool was_pushed = stack->has_calls && address < start;
    return is_stray && !is_meant && was_pushed && sanitizer->consults_source &&
           !stack->is_displaced;
}

static void raise_overwritten(struct sanitizer *sanitizer, uint16_t address, shadow_t cell)
{
    if (!stack_blame_return(sanitizer)) {
        sanitizer_raise_anywhere(sanitizer,
                                 (struct alarm){ALARM_STACK_OVERWRITTEN, .address = address,
                                                .physical = physical_at(sanitizer, address),
                                                .other = address - shadow_tag(cell)});
    }
}

shadow_t stack_pull(struct sanitizer *sanitizer, uint16_t address, bool is_return)
{
    const shadow_t one_lap = UINT64_C(1) << SHADOW_LAP_SHIFT;
    struct stack_state *stack = &sanitizer->state.stack;
    if (stack->is_displaced) {
        check_page(sanitizer, address, is_return);
    }
    if (address == STACK_BOTTOM_6502 && !sanitizer->is_z80) {
        stack->wraps--;
        stack->lap = (stack->lap - one_lap) & SHADOW_LAP;
    }
    shadow_t cell = memory_read_cell(sanitizer, address);
    if (!is_return && is_overwritten(sanitizer, address, cell)) {
        raise_overwritten(sanitizer, address, cell);
    }
    bool is_from_next_lap = cell & SHADOW_PUSHED && ((cell - stack->lap) & SHADOW_LAP) == one_lap;
    if (is_from_next_lap && stack->has_wrapped &&
        (stack->wraps > 0 || (stack->wraps == 0 && address < stack->top))) {
        sanitizer_raise_anywhere(sanitizer, (struct alarm){ALARM_STACK_WRAPPED, .address = address,
                                                           .physical = address});
    }
    if (!is_return && sanitizer->is_z80 && address == stack->top &&
        is_empty_at(sanitizer, address, cell) && !stack_blame_return(sanitizer)) {
        sanitizer_raise(sanitizer,
                        (struct alarm){ALARM_STACK_EMPTY, .address = address, .physical = -1});
    }
    bool takes_flags = interrupt_has_flags_at(sanitizer, address) &&
                       !interrupt_innermost(sanitizer)->has_switched_stacks;
    if (!is_return && !sanitizer->state.is_firmware &&
        (takes_flags || return_mark(sanitizer, address, cell) == SHADOW_RETURN_LOW)) {
        sanitizer->probes.stolen_returns++;
    }
    return cell;
}

/*
 * A routine may pull its return address, to leave its caller or to read what follows the call. But
 * the half that POP AF leaves in A is of no use to anyone, so to rely on it shows a missing PUSH.
 */
void stack_pull_flags(struct sanitizer *sanitizer, uint16_t address, shadow_t cell)
{
    struct sanitizer_state *state = &sanitizer->state;
    if (sanitizer->is_z80 && !state->is_firmware &&
        (sanitizer->checks & ~state->excused) >> CHECK_STACK & 1 &&
        return_mark(sanitizer, address, cell) == SHADOW_RETURN_HIGH) {
        state->registers.bytes[BYTE_A] =
            SHADOW_WRITTEN | SHADOW_DISCARDED | shadow_of_tag(sanitizer->step->cycle);
    }
}

static void return_by_data(struct sanitizer *sanitizer, uint16_t slot, shadow_t low, shadow_t high)
{
    struct sanitizer_state *state = &sanitizer->state;
    uint16_t high_slot = sanitizer->is_z80 ? slot + 1 : stack_address(sanitizer, slot, 0);
    shadow_t low_mark = return_mark(sanitizer, slot, low);
    shadow_t high_mark = return_mark(sanitizer, high_slot, high);
    if (state->stack.has_wrapped && (low_mark | high_mark) != ((low | high) & RETURN_MARKS)) {
        sanitizer_raise(sanitizer,
                        (struct alarm){ALARM_STACK_WRAPPED, .address = slot, .physical = slot});
    }
    uint16_t blamed = low_mark && !high_mark ? high_slot : slot;
    state->stack.doubt = (struct alarm){ALARM_BAD_RETURN, sanitizer->step->cycle, .address = slot,
                                        .physical = physical_at(sanitizer, blamed)};
    state->stack.doubt.takes_interrupt = interrupt_has_flags_at(sanitizer, slot);
    state->stack.took_pushed = (low | high) & SHADOW_PUSHED;
    state->stack.doubt.was_empty = is_empty_at(sanitizer, slot, low);
    state->stack.took_flags = sanitizer->is_z80 && shadow_is_set(low) && !low_mark &&
                              (low & (SHADOW_PUSHED | SHADOW_STRAY)) == SHADOW_PUSHED &&
                              shadow_tag(low) == BYTE_FLAGS;
    state->stack.aim = shadow_origin(low, memory_byte(sanitizer, slot)) |
                       shadow_origin(high, memory_byte(sanitizer, high_slot)) << 8;
    state->stack.took_halves = low_mark == SHADOW_RETURN_HIGH || high_mark == SHADOW_RETURN_LOW;
    state->stack.follows_push =
        (uint16_t)(sanitizer->step->pc - state->stack.after_push) <= LONGEST_DISPATCH_BYTES;
    state->pending |= PENDING_DATA_RETURN;
    shadow_t unset = shadow_is_set(low) ? high : low;
    if (state->stack.follows_push && !shadow_is_set(unset) && unset & SHADOW_PUSHED &&
        !state->stack.took_halves) {
        sanitizer_use(sanitizer, unset, ALARM_UNSET_ADDRESS);
    }
}

/* A stack may be copied away and back, and then its returns still lead to code. */
static void check_overwritten_return(struct sanitizer *sanitizer, uint16_t address, shadow_t cell,
                                     uint16_t target)
{
    if (is_overwritten(sanitizer, address, cell) &&
        !(*cell_at(sanitizer, target) & SHADOW_VETTED) &&
        !assembled_starts_instruction(location_now(sanitizer->map, target))) {
        raise_overwritten(sanitizer, address, cell);
    }
}

void stack_return(struct sanitizer *sanitizer, uint16_t slot, shadow_t low, shadow_t high)
{
    struct sanitizer_state *state = &sanitizer->state;
    uint16_t high_slot = sanitizer->is_z80 ? slot + 1 : stack_address(sanitizer, slot, 0);
    const struct interrupted *interrupted = interrupt_innermost(sanitizer);
    if (interrupted && interrupted->slot == slot) {
        state->pending |= PENDING_RESUME;
    }
    uint16_t target = memory_byte(sanitizer, slot) | memory_byte(sanitizer, high_slot) << 8;
    if (RARELY(state->stack.jump.cycle && state->stack.jump.slot == slot)) {
        jump_for_call_check(sanitizer, target + !sanitizer->is_z80, low & SHADOW_RETURN_LOW);
    }
    if (return_mark(sanitizer, slot, low) != SHADOW_RETURN_LOW ||
        return_mark(sanitizer, high_slot, high) != SHADOW_RETURN_HIGH) {
        check_overwritten_return(sanitizer, high_slot, high, target + !sanitizer->is_z80);
        if (!state->is_firmware && !(state->excused >> CHECK_STACK & 1)) {
            return_by_data(sanitizer, slot, low, high);
        }
        return;
    }
    int32_t caller = (int32_t)shadow_tag(low);
    if (RARELY(caller != ANY_CALLER &&
               caller >> MAP_PAGE_BITS != physical_at(sanitizer, target) >> MAP_PAGE_BITS)) {
        state->stack.caller = caller;
        state->pending |= PENDING_CALLER;
    }
    if (state->depth <= state->stack.suspect_depth) {
        state->pending &= ~PENDING_SUSPECT;
    }
}

/* The Master's paging depends on where the CPU is, so this waits until it has arrived. */
static void check_caller(struct sanitizer *sanitizer)
{
    const struct machine_step *step = sanitizer->step;
    int32_t caller = sanitizer->state.stack.caller;
    bool is_between_roms = caller < 0 && step->physical < 0;
    if (step->physical != caller && !is_between_roms &&
        !fetch_is_same_code(sanitizer, step->pc, caller)) {
        sanitizer_raise_anywhere(
            sanitizer,
            (struct alarm){ALARM_CALLER_PAGED_OUT, .address = step->pc, .physical = caller});
    }
}

static bool raise_doubt(struct sanitizer *sanitizer, const char *reached)
{
    struct alarm alarm = sanitizer->state.stack.doubt;
    alarm.subject = reached;
    sanitizer->state.pending &= ~PENDING_SUSPECT;
    return sanitizer_raise_anywhere(sanitizer, alarm);
}

struct alarm stack_suspicion(const struct sanitizer *sanitizer)
{
    struct alarm alarm = {.kind = ALARM_NONE};
    if (sanitizer->state.pending & PENDING_SUSPECT && sanitizer->state.stack.took_pushed) {
        alarm = sanitizer->state.stack.doubt;
        alarm.subject = "not code";
    }
    return alarm;
}

bool stack_blame_return(struct sanitizer *sanitizer)
{
    struct alarm alarm = stack_suspicion(sanitizer);
    return alarm.kind && raise_doubt(sanitizer, alarm.subject);
}

static bool is_unrolled(const struct sanitizer *sanitizer, uint16_t address)
{
    enum { REACH = 64, LEAST_COPIES = 3 };
    int copies = 0;
    for (int i = -REACH; i <= REACH; i++) {
        copies += memory_byte(sanitizer, address + i) == memory_byte(sanitizer, address) &&
                  memory_byte(sanitizer, address + i + 1) == memory_byte(sanitizer, address + 1);
    }
    return copies >= LEAST_COPIES;
}

/* An address that is pushed to be returned to has a label, or is worked out from one. */
static bool is_entry_point(struct sanitizer *sanitizer, struct location target)
{
    const struct stack_state *stack = &sanitizer->state.stack;
    struct source_map *map = sanitizer->map;
    struct location before = location_now(map, target.address - 1);
    struct location aim = location_now(map, stack->aim + !sanitizer->is_z80);
    if (!stack->took_pushed || stack->follows_push || !assembled_is_code(before) ||
        assembled_has_label(map, target, 0) || is_unrolled(sanitizer, target.address) ||
        (assembled_is_code(aim) && assembled_has_label(map, aim, 1))) {
        return true;
    }
    return code_decode(map->machine, target.address - before.line->length).flow > FLOW_BRANCH;
}

/* A return address may be held in AF for a while, so as to reach the arguments under it. */
static bool follows_call(const struct sanitizer *sanitizer)
{
    enum { CALL_LENGTH = 3 };
    return code_decode(sanitizer->machine, sanitizer->step->pc - CALL_LENGTH).flow == FLOW_CALL;
}

/* Whether any of the statement's bytes has, as in a file of compiled sprites. */
static bool has_been_run(const struct sanitizer *sanitizer, struct location location)
{
    int64_t start = location.physical - (int64_t)(location.offset - location.line->offset);
    int64_t end = smaller(start + location.line->length, machine_ram_end(sanitizer->machine));
    for (int64_t physical = larger(start, 0); physical < end; physical++) {
        if (sanitizer->memory.cells[physical] & SHADOW_VETTED) {
            return true;
        }
    }
    return false;
}

/* Returns what is wrong with the place that a return has reached, or NULL if it may be code. */
static const char *judge_target(struct sanitizer *sanitizer)
{
    const struct stack_state *stack = &sanitizer->state.stack;
    const struct machine_step *step = sanitizer->step;
    shadow_t cell = memory_read_cell(sanitizer, step->pc);
    if (!(cell & SHADOW_SET) || !(cell & SHADOW_WRITTEN)) {
        return "memory that nothing has set";
    }
    if (stack->took_halves) {
        return "not the address that was pushed";
    }
    if (stack->took_flags && !stack->follows_push && !follows_call(sanitizer)) {
        return "what AF held";
    }
    struct location target = location_of_step(sanitizer->map, step);
    bool may_be_laid_out = assembled_starts_instruction(target) && step->pc != 0;
    if (stack->doubt.was_empty && sanitizer->consults_source && !may_be_laid_out &&
        step->physical >= 0) {
        return "from above the top of the stack";
    }
    if (assembled_is_code(target) && assembled_is_intact(sanitizer->map, target, 1)) {
        if (!assembled_starts_instruction(target)) {
            return "the middle of an instruction";
        }
        return is_entry_point(sanitizer, target) ? NULL : "the middle of a routine";
    }

    /* Code that was included as bytes, or was made at run time, may be entered in this way. */
    uint16_t from = sanitizer->state.next_pc - 1;
    const struct program_line *line = sanitizer_line(sanitizer, from, physical_at(sanitizer, from));
    bool is_data = assembled_is_data(target) && !has_been_run(sanitizer, target);
    return is_data && line && line->is_instruction && !stack->follows_push ? "data" : NULL;
}

static void check_data_return(struct sanitizer *sanitizer)
{
    struct sanitizer_state *state = &sanitizer->state;
    const struct machine_step *step = sanitizer->step;
    state->stack.doubt.other = step->pc;
    bool is_reset = sanitizer->is_z80 && step->pc == 0 && step->physical < 0;
    if (is_reset && !state->stack.follows_push) {
        if (!raise_doubt(sanitizer, "the reset") && !state->stack.took_pushed) {
            sanitizer_raise_anywhere(sanitizer, (struct alarm){.kind = ALARM_RESET});
        }
        return;
    }
    if (sanitizer->checks == ONLY_CRASH) {
        return;
    }
    const char *reached = judge_target(sanitizer);
    if (reached) {
        raise_doubt(sanitizer, reached);
    } else if (step->physical < 0 || !(*cell_at(sanitizer, step->pc) & SHADOW_VETTED)) {
        state->pending |= PENDING_SUSPECT;
        state->stack.suspect_steps = 0;
        state->stack.suspect_depth = state->depth;
    }
}

/*
 * A return has led to bytes that the source does not explain. They are taken for code once they
 * have run for a while, or have gone somewhere sensible; but not if they run on into an
 * instruction, or from free memory into data.
 */
static void follow_suspect(struct sanitizer *sanitizer)
{
    enum { TRIAL_STEPS = 20000 };
    struct sanitizer_state *state = &sanitizer->state;
    const struct machine_step *step = sanitizer->step;
    const struct program_line *line = sanitizer_line(sanitizer, step->pc, step->physical);
    if (line && !assembled_is_intact(sanitizer->map, location_of_step(sanitizer->map, step), 1)) {
        line = NULL;
    }
    bool has_run_on = step->pc == state->next_pc && step->pc != state->stack.doubt.other;
    bool is_interrupted = state->depth > state->stack.suspect_depth;
    uint16_t start = state->stack.doubt.other;
    bool has_met_source =
        line &&
        (line->is_instruction || !sanitizer_line(sanitizer, start, physical_at(sanitizer, start)));
    if (has_met_source && has_run_on && !state->stack.follows_push && !is_interrupted) {
        stack_blame_return(sanitizer);
    }
    if ((line && line->is_instruction && !is_interrupted) ||
        ++state->stack.suspect_steps > TRIAL_STEPS) {
        state->pending &= ~PENDING_SUSPECT;
    }
}

void stack_leave(struct sanitizer *sanitizer)
{
    struct stack_state *stack = &sanitizer->state.stack;
    bool is_empty = stack_address(sanitizer, sanitizer->step->sp, 0) == (uint16_t)stack->top;
    if (stack->has_calls && stack->call_top == stack->top && !is_empty) {
        stack->left[1] = stack->left[0];
        stack->left[0] =
            (struct left_stack){sanitizer->step->sp, stack->top, stack->first_call,
                                stack->is_displaced ? stack->pushed_with : sanitizer->state.map};
    }
    sanitizer->state.pending |= PENDING_STACK_LOAD;
}

/* A stack that is put back as it was left is the same stack, unless another page has one there. */
static void take_up(struct sanitizer *sanitizer, const struct left_stack *left)
{
    struct stack_state *stack = &sanitizer->state.stack;
    stack->top = left->top;
    stack->call_top = left->top;
    stack->has_calls = true;
    stack->first_call = left->first_call;
    stack->pushed_with = left->pushed_with;
    stack->displaced_from = left->sp;
    stack->is_displaced = sanitizer->is_z80 && !(*cell_at(sanitizer, left->sp) & SHADOW_PUSHED) &&
                          find_displaced(sanitizer, left->sp) >= 0;
}

static void load_pointer(struct sanitizer *sanitizer)
{
    struct sanitizer_state *state = &sanitizer->state;
    uint16_t sp = sanitizer->step->sp;
    state->stack.top = sanitizer->is_z80 ? (uint16_t)(sp - 1) + 1 : sp + 1;
    state->stack.has_calls = false;
    state->stack.is_loaded = sanitizer->is_z80 && !state->is_firmware;
    state->stack.has_wrapped = false;
    state->stack.wraps = 0;
    state->stack.is_displaced = false;
    state->stack.first_call = sp;
    for (int i = COUNT_OF(state->stack.left); i-- > 0;) {
        if (state->stack.left[i].top && state->stack.left[i].sp == sp) {
            take_up(sanitizer, &state->stack.left[i]);
        }
    }
    struct interrupted *interrupted = interrupt_innermost(sanitizer);
    if (interrupted && !state->is_firmware) {
        interrupted->has_switched_stacks = true;
    }
}

void stack_settle(struct sanitizer *sanitizer, unsigned pending)
{
    if (pending & PENDING_STACK_LOAD) {
        load_pointer(sanitizer);
    }
    if (pending & PENDING_CALLER) {
        check_caller(sanitizer);
    }
    if (pending & PENDING_DATA_RETURN) {
        check_data_return(sanitizer);
    }
    if (sanitizer->state.pending & PENDING_SUSPECT) {
        follow_suspect(sanitizer);
    }
}

static const struct program_symbol *label_at(struct sanitizer *sanitizer, uint16_t address)
{
    uint32_t distance;
    return source_map_label(sanitizer->map, location_now(sanitizer->map, address), &distance);
}

static bool is_named_in(const struct source_map *map, const struct program_line *line,
                        const struct program_symbol *label)
{
    return label && assembled_named_symbol(map, line, (uint16_t)label->value) == label;
}

/* Whether the byte is something of the program's own, and not a part of the stack's space. */
static bool is_outside_stack(struct sanitizer *sanitizer, uint16_t address, uint16_t aim,
                             bool is_direct)
{
    struct source_map *map = sanitizer->map;
    uint16_t first_pushed = sanitizer->state.stack.call_top - 1;

    /* As when BBC BASIC looks for the mark that FN has pushed at &1FF. */
    if (!sanitizer->is_z80 && !sanitizer->state.stack.has_wrapped && address >= first_pushed) {
        return false;
    }
    const struct program_line *line = location_now(map, address).line;
    if (line) {
        return line != location_now(map, first_pushed).line;
    }
    const struct program_symbol *label = label_at(sanitizer, address);
    if (label == label_at(sanitizer, first_pushed)) {
        return is_direct && source_map_symbol(map, aim);
    }
    const struct program_line *reader = location_of_step(map, sanitizer->step).line;
    return source_map_symbol(map, aim) || is_named_in(map, reader, label);
}

void stack_read_overrun(struct sanitizer *sanitizer, uint16_t address, uint16_t aim, bool is_direct)
{
    shadow_t *cell = cell_at(sanitizer, address);
    if (sanitizer->state.is_firmware) {
        return;
    }
    if (!sanitizer->is_z80 && !(*cell & SHADOW_PUSHED)) {
        workspace_read_lost(sanitizer, address, aim);
    } else if (is_outside_stack(sanitizer, address, aim, is_direct) &&
               !stack_blame_return(sanitizer)) {
        sanitizer_raise(sanitizer, (struct alarm){ALARM_STACK_OVERFLOWED, .address = address,
                                                  .physical = physical_at(sanitizer, address)});
    }
    shadow_memory_put(&sanitizer->memory, cell, *cell & ~(shadow_t)SHADOW_OVERRAN);
}
