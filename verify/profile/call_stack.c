#include "verify/profile/call_stack.h"

#include "disasm/names.h"

#include <stdlib.h>

enum { NO_SLOT = INT32_MIN };

/* A program that seems to be deeper than this may have started its stack afresh. */
enum { SUSPECT_DEPTH = 32 };

/* A return address that is further than this below the stack pointer may be on another stack. */
enum { STACK_REACH = 256 };

struct code_byte *call_stack_add_block(struct call_stack *stack, size_t number)
{
    while (stack->blocks.count <= number) {
        *VECTOR_ADD(stack->blocks) = NULL;
    }
    stack->blocks.items[number] =
        arena_alloc(stack->arena, BYTES_PER_BLOCK * sizeof(struct code_byte));
    return stack->blocks.items[number];
}

struct code_byte *call_stack_find_overlay(struct call_stack *stack, struct code_byte *code,
                                          uint32_t section)
{
    while (code->section != section && (code->owner || code->routines)) {
        code->overlay = code->overlay ? code->overlay : ARENA_NEW(stack->arena, struct code_byte);
        code = code->overlay;
    }
    code->section = section;
    return code;
}

static bool is_ram(struct location location)
{
    return location.physical >= 0;
}

/* The source's name for it, else the manual's, else "". */
static const char *name_in_rom(struct call_stack *stack, uint16_t address)
{
    const struct program_symbol *symbol = source_map_symbol(stack->map, address);
    if (symbol && !symbol->is_label) {
        return symbol->name;
    }
    const struct system_name *name = names_find(stack->machine->target, address);
    return name && name->kind == NAME_ROUTINE ? name->text : "";
}

static const char *make_name(struct call_stack *stack, struct location entry)
{
    struct buffer text = {0};
    if (entry.basic_place != NO_PLACE && stack->routines.count == 0) {
        buffer_add_text(&text, "BASIC");
    } else if (!is_ram(entry)) {
        const char *constant = name_in_rom(stack, entry.address);
        buffer_printf(&text, "%s%s&%04X in ROM", constant, *constant ? " " : "", entry.address);
    } else if (!source_map_add_label(stack->map, entry, &text)) {
        source_map_add_address(stack->map, entry, &text);
    }
    const char *name = arena_copy(stack->arena, text.bytes, text.length);
    buffer_free(&text);
    return name;
}

/* With no source to go by, another first byte means another routine. */
static struct routine *known_routine(struct call_stack *stack, struct location entry)
{
    struct routine *routine = call_stack_byte(stack, entry)->routines;
    while (routine && routine->entry.byte != entry.byte && !entry.line) {
        routine = routine->next_here;
    }
    return routine;
}

static struct routine *find_routine(struct call_stack *stack, struct location entry)
{
    struct routine *routine = known_routine(stack, entry);
    if (!routine) {
        struct code_byte *code = call_stack_byte(stack, entry);
        routine = ARENA_NEW(stack->arena, struct routine);
        *routine = (struct routine){
            .name = make_name(stack, entry),
            .number = stack->routines.count,
            .entry = entry,
            .next_here = code->routines,
        };
        code->routines = routine;
        *VECTOR_ADD(stack->routines) = routine;
    }
    return routine;
}

/* Charges an activation for the time since it last was. Those above it must be settled already. */
static inline void settle(struct call_stack *stack, struct activation *activation)
{
    struct cost cost = cost_between(activation->since, *stack->totals);
    activation->since = *stack->totals;
    if (activation->is_outermost) {
        activation->routine->account.inclusive_cycles += cost.cycles;
        activation->routine->account.frame_cycles += cost.cycles;
    }
    if (activation->arc) {
        cost_add(&activation->arc->cost, cost);
    }
    if (activation->kind == BY_INTERRUPT) {
        for (struct activation *below = stack->activations; below < activation; below++) {
            cost_add(&below->since, cost);
        }
    }
}

static inline void switch_to(struct call_stack *stack, struct routine *routine)
{
    stack->running->account.running_cycles += stack->totals->cycles - stack->running_since;
    stack->running_since = stack->totals->cycles;
    stack->running = routine;
}

void call_stack_settle(struct call_stack *stack)
{
    if (stack->running) {
        switch_to(stack, stack->running);
    }
    for (size_t level = stack->depth; level-- > 0;) {
        settle(stack, &stack->activations[level]);
    }
}

static inline void unwind_to(struct call_stack *stack, size_t depth)
{
    for (size_t level = stack->depth; level-- > depth;) {
        settle(stack, &stack->activations[level]);
    }
    stack->depth = depth;
    switch_to(stack, stack->activations[depth - 1].routine);
}

static bool is_outermost(const struct call_stack *stack, const struct routine *routine)
{
    for (size_t level = stack->depth; level-- > 0;) {
        if (stack->activations[level].routine == routine) {
            return false;
        }
        if (stack->activations[level].kind == BY_INTERRUPT) {
            break;
        }
    }
    return true;
}

static struct arc *find_arc(struct call_stack *stack, struct arc **arcs, struct routine *callee)
{
    struct arc *arc = *arcs;
    while (arc && arc->callee != callee) {
        arc = arc->next;
    }
    if (!arc) {
        arc = ARENA_NEW(stack->arena, struct arc);
        *arc = (struct arc){.callee = callee, .next = *arcs};
        *arcs = arc;
    }
    return arc;
}

/* A physical address tells apart stacks in different pages, and survives a change of paging. */
static int32_t slot_at(const struct call_stack *stack, uint16_t sp)
{
    return stack->machine->ops->physical(stack->machine, sp);
}

/* With a NULL routine the running one carries on, which hides the firmware's inner calls. */
static void push(struct call_stack *stack, struct routine *routine, enum activation_kind kind,
                 const struct control_transfer *transfer)
{
    if (stack->depth == CALL_DEPTH_LIMIT) {
        return;
    }
    int32_t return_slot = kind == BY_JUMP ? NO_SLOT : slot_at(stack, transfer->sp);
    struct arc *arc = NULL;
    if (routine) {
        routine->account.calls++;
    }
    if (routine && kind != BY_INTERRUPT) {
        arc = find_arc(stack, transfer->arcs, routine);
        arc->calls++;
    }
    struct activation *activation = &stack->activations[stack->depth];
    activation->routine = routine ? routine : stack->running;
    activation->kind = kind;
    activation->from = *transfer->from;
    activation->is_outermost = routine && (kind == BY_INTERRUPT || is_outermost(stack, routine));
    activation->return_slot = return_slot;
    activation->outer_sp = transfer->sp_before;
    activation->arc = arc;
    activation->since = *stack->totals;
    activation->cycle = stack->totals->cycles;
    stack->depth++;
    switch_to(stack, activation->routine);
}

/* Keeps the first and the running one, whatever became of their return addresses. */
void call_stack_forget_abandoned(struct call_stack *stack, uint16_t sp)
{
    if (stack->depth < SUSPECT_DEPTH) {
        return;
    }
    call_stack_settle(stack);
    int32_t slot = slot_at(stack, sp);
    size_t old_depth = stack->depth;
    stack->depth = 1;
    bool is_abandoned = false;
    for (size_t level = 1; level < old_depth; level++) {
        struct activation activation = stack->activations[level];
        if (activation.kind != BY_JUMP) {
            is_abandoned =
                activation.return_slot < slot && slot < activation.return_slot + STACK_REACH;
        }
        if (!is_abandoned || level == old_depth - 1) {
            activation.is_outermost |= is_outermost(stack, activation.routine);
            stack->activations[stack->depth++] = activation;
        }
    }
}

void call_stack_begin(struct call_stack *stack, struct location entry)
{
    stack->running = find_routine(stack, entry);
    stack->running_since = stack->totals->cycles;
    stack->running->account.calls++;
    stack->activations[stack->depth++] = (struct activation){
        .routine = stack->running,
        .kind = BY_JUMP,
        .is_outermost = true,
        .return_slot = NO_SLOT,
        .since = *stack->totals,
    };
}

static bool is_active_below(const struct call_stack *stack, size_t level,
                            const struct routine *routine)
{
    for (size_t below = 0; below < level; below++) {
        if (stack->activations[below].routine == routine) {
            return true;
        }
    }
    return false;
}

static bool was_called_from(const struct activation *activation, uint16_t sp)
{
    return activation->kind != BY_JUMP && activation->outer_sp == sp;
}

/*
 * Ends a routine that has pulled its return address, once `location` is in a caller's code. Until
 * then it may only be using the address to read data that follows its call.
 */
static bool end_abandoned(struct call_stack *stack, uint16_t sp, struct location location,
                          bool is_leaving)
{
    for (size_t level = stack->depth; level-- > 1;) {
        if (!was_called_from(&stack->activations[level], sp)) {
            continue;
        }
        const struct routine *owner = call_stack_byte(stack, location)->owner;
        if (is_leaving || (owner != stack->running && is_active_below(stack, level, owner))) {
            unwind_to(stack, level);
            return true;
        }
    }
    return false;
}

bool call_stack_return(struct call_stack *stack, uint16_t sp_before)
{
    int32_t slot = slot_at(stack, sp_before);
    for (size_t level = stack->depth; level-- > 1;) {
        if (stack->activations[level].return_slot == slot) {
            unwind_to(stack, level);
            return true;
        }
    }
    return false;
}

/* Goes back to a routine that reached the running one by jumps alone. */
static bool resume(struct call_stack *stack, const struct routine *routine)
{
    for (size_t level = stack->depth; level-- > 0;) {
        if (stack->activations[level].routine == routine) {
            unwind_to(stack, level + 1);
            return true;
        }
        if (stack->activations[level].kind != BY_JUMP) {
            break;
        }
    }
    return false;
}

/* Where the location's label is, or the location itself if it has none. */
static struct location back_to_label(struct call_stack *stack, struct location location)
{
    uint32_t distance = 0;
    source_map_label(stack->map, location, &distance);
    struct location label = location_now(stack->map, location.address - distance);
    return label.physical + (int32_t)distance == location.physical ? label : location;
}

static bool has_label(struct call_stack *stack, struct location location)
{
    uint32_t distance = 0;
    return source_map_label(stack->map, location, &distance) && distance == 0;
}

/* The routine whose code this is. A local label that is yet to run belongs to the code before. */
static const struct routine *find_owner(struct call_stack *stack, struct location location)
{
    const struct routine *owner = call_stack_byte(stack, location)->owner;
    uint32_t distance = 0;
    const struct program_symbol *label =
        owner ? NULL : source_map_label(stack->map, location, &distance);
    bool is_local = label && !label->is_global;
    for (int back = 1; is_local && !owner && back <= LONGEST_INSTRUCTION; back++) {
        struct location before = location_now(stack->map, location.address - back);
        owner = call_stack_byte(stack, before)->owner;
    }
    return owner;
}

/* Whether the source has an instruction just before, which may go on to this one. */
static bool is_fallen_into(struct call_stack *stack, struct location location)
{
    const struct program_line *line = location_now(stack->map, location.address - 1).line;
    if (!line || !line->is_instruction) {
        return false;
    }
    enum instruction_flow flow = code_decode(stack->machine, location.address - line->length).flow;
    return flow != FLOW_JUMP && flow != FLOW_END;
}

/* Whether a return from here would end the latest call, if there is one. */
static bool has_nothing_pushed(const struct call_stack *stack, uint16_t sp)
{
    for (size_t level = stack->depth; level-- > 1;) {
        if (stack->activations[level].kind != BY_JUMP) {
            return stack->activations[level].return_slot == slot_at(stack, sp);
        }
    }
    return true;
}

/* Whether it goes back to a place after the running routine's start, and so closes a loop. */
static bool goes_back_within(const struct call_stack *stack,
                             const struct control_transfer *transfer)
{
    return stack->running->entry.physical <= transfer->to.physical &&
           transfer->to.physical <= transfer->from->physical;
}

/* For a direct jump to code that has never run. A relative jump stays in its routine. */
static bool starts_routine(struct call_stack *stack, const struct control_transfer *transfer)
{
    enum { ABSOLUTE_JUMP_LENGTH = 3 };
    uint32_t distance = 0;
    const struct program_symbol *label = source_map_label(stack->map, transfer->to, &distance);
    return label && label->is_global && distance == 0 && !goes_back_within(stack, transfer) &&
           code_decode(stack->machine, transfer->from->address).length == ABSOLUTE_JUMP_LENGTH &&
           has_nothing_pushed(stack, transfer->sp) && !is_fallen_into(stack, transfer->to);
}

static __attribute__((noinline)) void follow_jump(struct call_stack *stack,
                                                  const struct control_transfer *transfer)
{
    const struct code_byte *target = call_stack_byte(stack, transfer->to);
    struct routine *routine = known_routine(stack, transfer->to);
    bool is_crossing = is_ram(*transfer->from) != is_ram(transfer->to);
    bool is_computed = transfer->flow != FLOW_JUMP;
    if (!is_computed && !is_crossing && !routine && target->owner == stack->running) {
        return;
    }
    bool is_leaving = is_ram(transfer->to) && !routine && (is_computed || is_crossing);
    if (end_abandoned(stack, transfer->sp, transfer->to, is_leaving) ||
        resume(stack, routine ? routine : find_owner(stack, transfer->to))) {
        return;
    }
    bool is_vector = transfer->from->physical == stack->running->entry.physical;
    if (routine || is_crossing ||
        (is_computed ? has_label(stack, transfer->to)
                     : !target->owner && starts_routine(stack, transfer))) {
        push(stack, find_routine(stack, transfer->to), BY_JUMP, transfer);
    } else if (is_vector) {
        /* An unrolled loop is one routine, wherever it is entered. */
        routine = find_routine(stack, back_to_label(stack, transfer->to));
        if (!resume(stack, routine)) {
            push(stack, routine, BY_JUMP, transfer);
        }
    }
}

/* Most calls go where they went before. */
static struct routine *find_callee(struct call_stack *stack,
                                   const struct control_transfer *transfer)
{
    const struct arc *arc = *transfer->arcs;
    const struct location *to = &transfer->to;
    bool is_same = arc && arc->callee->entry.physical == to->physical &&
                   arc->callee->entry.section == to->section &&
                   arc->callee->entry.address == to->address && arc->callee->entry.byte == to->byte;
    return is_same ? arc->callee : find_routine(stack, *to);
}

void call_stack_follow(struct call_stack *stack, const struct control_transfer *transfer)
{
    int growth = stack_growth(transfer->sp_before, transfer->sp);
    bool is_in_firmware = !is_ram(*transfer->from) && !is_ram(transfer->to);
    if (is_in_firmware && transfer->from->address == transfer->to.address) {
        return; /* a trap has reset the stack pointer, as BASIC's does after a CALL */
    }
    if (growth > 0) {
        push(stack, is_in_firmware ? NULL : find_callee(stack, transfer), BY_CALL, transfer);
        return;
    }
    bool is_jump = growth < 0 || transfer->flow == FLOW_JUMP || transfer->flow == FLOW_END ||
                   is_ram(*transfer->from) != is_ram(transfer->to);
    if (is_jump && !is_in_firmware) {
        follow_jump(stack, transfer);
    }
}

void call_stack_interrupt(struct call_stack *stack, const struct control_transfer *transfer)
{
    struct routine *handler = find_routine(stack, transfer->to);
    handler->is_interrupt = true;
    stack->interrupt_count++;
    push(stack, handler, BY_INTERRUPT, transfer);
}

bool call_stack_has_call_from(const struct call_stack *stack, uint16_t sp)
{
    for (size_t level = 1; level < stack->depth; level++) {
        if (was_called_from(&stack->activations[level], sp)) {
            return true;
        }
    }
    return false;
}

void call_stack_check(struct call_stack *stack, struct location location, uint16_t sp)
{
    if (is_ram(location) && !end_abandoned(stack, sp, location, false)) {
        resume(stack, call_stack_byte(stack, location)->owner);
    }
}

void call_stack_free(struct call_stack *stack)
{
    free(stack->routines.items);
    free(stack->blocks.items);
}
