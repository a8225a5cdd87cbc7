#include "verify/checks/cause.h"

#include "verify/checks/assembled.h"
#include "verify/checks/interrupt.h"
#include "verify/checks/stack.h"
#include "verify/checks/step.h"

/* A routine that takes its return address to read what follows the call goes back this near. */
enum { LONGEST_INLINE_DATA = 256 };

/* A load of SP that has begun a stack with calls on it. */
struct stack_start {
    uint32_t top;
    struct replayed_step load;
};

struct inquiry {
    struct checked_replay *replay;
    struct sanitizer *sanitizer;
    const struct alarm *alarm;
    struct evidence evidence;

    struct replayed_step current;
    struct replayed_step last_in_program;
    struct replayed_step last_outside_handler;
    struct sanitizer_probes probes; /* as last seen */
    struct address_map map;         /* the same */
    uint32_t map_version;
    int depth;
    struct replayed_step jumps[INTERRUPT_DEPTH_LIMIT + 1]; /* by the depth of interrupts */
    struct replayed_step loads[INTERRUPT_DEPTH_LIMIT + 1]; /* of SP; the same */
    struct location lines[INTERRUPT_DEPTH_LIMIT + 1];      /* the last of the source; the same */
    struct replayed_step fresh_load;                       /* of SP */
    struct stack_start stack_starts[31];                   /* hashed by their tops */
    struct clues *clues;
    struct stack_clues *stack_clues;
    uint16_t stolen_address;
    bool is_indirect; /* the current instruction, if it jumps, takes its target from data */

    struct fill_clues *fill_clues;
    struct replayed_step first_read; /* of the address in the alarm's tag */
    int32_t first_read_physical;

    struct handler_clues *handler; /* while that of the alarm's interrupt runs */
    int handler_depth;
};

static void find_hog(struct inquiry *inquiry, uint16_t lowest)
{
    uint32_t top = inquiry->sanitizer->state.stack.call_top;
    struct stack_start start = inquiry->stack_starts[top % COUNT_OF(inquiry->stack_starts)];
    inquiry->evidence.stack_top = top;
    inquiry->evidence.stack_load = start.load;
    inquiry->evidence.stack_load.has_happened &= start.top == top && !start.load.is_in_firmware;
    inquiry->evidence.hog = stack_clues_hog(inquiry->stack_clues, lowest);
}

/* Of the read that gave the alarm's tag, while its paging is still in force. */
static void note_read(struct inquiry *inquiry)
{
    struct evidence *evidence = &inquiry->evidence;
    evidence->read = inquiry->current;
    evidence->first_read = inquiry->first_read;
    evidence->eviction = clues_eviction(inquiry->clues, inquiry->alarm->tag >> 16, false);
    evidence->fills = fill_clues_find(inquiry->fill_clues, inquiry->first_read_physical);
}

static void note_source_read(struct inquiry *inquiry)
{
    int32_t physical = map_physical(&inquiry->map, inquiry->alarm->tag >> 16);
    if (!inquiry->first_read.has_happened || physical != inquiry->first_read_physical) {
        inquiry->first_read = inquiry->current;
        inquiry->first_read_physical = physical;
    }
}

static bool is_in_map(const struct address_map *map, uint16_t address, int32_t physical)
{
    return map_physical(map, address) == physical;
}

static void note_paging(struct inquiry *inquiry, const struct machine_step *step)
{
    const struct address_map *map = &inquiry->sanitizer->state.map;
    const struct alarm *alarm = inquiry->alarm;
    if (is_in_map(&inquiry->map, alarm->address, alarm->physical) &&
        !is_in_map(map, alarm->address, alarm->physical)) {
        inquiry->evidence.paging = inquiry->current;
        if (inquiry->handler) {
            handler_clues_note_paging(inquiry->handler);
        }
    }
    if (alarm->kind == ALARM_EMPTY_MEMORY && !is_in_map(&inquiry->map, step->pc, step->physical) &&
        !inquiry->current.is_in_firmware) {
        inquiry->evidence.paging = inquiry->current;
        inquiry->evidence.follows_paging = true;
    }
    if (inquiry->map_version != inquiry->sanitizer->map_version &&
        !inquiry->current.is_in_firmware) {
        inquiry->evidence.any_paging = inquiry->current;
    }
    inquiry->map_version = inquiry->sanitizer->map_version;
    inquiry->map = *map;
}

/* Gives the last instruction the blame for whatever the probes have counted. */
static void read_probes(struct inquiry *inquiry)
{
    const struct sanitizer_probes *probes = &inquiry->sanitizer->probes;
    struct evidence *evidence = &inquiry->evidence;
    if (probes->writes != inquiry->probes.writes) {
        evidence->write = inquiry->current;
        evidence->load_at_write = inquiry->loads[0];
        evidence->theft.has_happened = false;
        if (inquiry->alarm->kind == ALARM_STACK_OVERFLOWED) {
            find_hog(inquiry, inquiry->alarm->address);
        }
    }
    if (probes->source_reads != inquiry->probes.source_reads) {
        note_source_read(inquiry);
    }
    if (probes->reads != inquiry->probes.reads) {
        note_read(inquiry);
    }
    if (probes->losses != inquiry->probes.losses) {
        evidence->loss = inquiry->last_outside_handler;
    }
    if (probes->stolen_returns != inquiry->probes.stolen_returns) {
        const struct sanitizer *sanitizer = inquiry->sanitizer;
        uint16_t sp = inquiry->current.sp;
        evidence->theft = inquiry->current;
        inquiry->stolen_address = memory_byte(sanitizer, stack_address(sanitizer, sp, 0)) |
                                  memory_byte(sanitizer, stack_address(sanitizer, sp, 1)) << 8;
    }
    inquiry->probes = *probes;
}

static void note_jump(struct inquiry *inquiry, const struct machine_step *step, uint16_t next_pc)
{
    const struct replayed_step *current = &inquiry->current;
    struct evidence *evidence = &inquiry->evidence;
    int depth = inquiry->sanitizer->state.depth;
    bool has_left_handler = depth < inquiry->depth && current->stack == STACK_RETURN;
    inquiry->depth = depth;
    if (!has_left_handler && (step->pc != next_pc || current->is_interrupt)) {
        if (current->location.line || !inquiry->jumps[depth].location.line ||
            current->is_interrupt) {
            inquiry->jumps[depth] = *current;
        }
        evidence->follows_paging &= current->is_interrupt || depth > 0;
        uint16_t mask = inquiry->sanitizer->is_z80 ? UINT16_MAX : UINT8_MAX;
        if ((uint16_t)(step->pc - inquiry->stolen_address) <= LONGEST_INLINE_DATA &&
            ((step->sp - evidence->theft.sp) & mask) == 2 && inquiry->is_indirect) {
            evidence->theft.has_happened = false;
        }
    }
    evidence->jump = inquiry->jumps[depth];
}

static void finish_handler(struct inquiry *inquiry)
{
    if (inquiry->handler && inquiry->sanitizer->state.depth < inquiry->handler_depth) {
        inquiry->evidence.handler = handler_clues_story(inquiry->handler);
        handler_clues_free(inquiry->handler);
        inquiry->handler = NULL;
    }
}

static void take_interrupt(struct inquiry *inquiry)
{
    struct sanitizer *sanitizer = inquiry->sanitizer;
    const struct alarm *alarm = inquiry->alarm;
    interrupt_enter(sanitizer);
    inquiry->loads[sanitizer->state.depth].has_happened = false;
    inquiry->lines[sanitizer->state.depth] = inquiry->lines[sanitizer->state.depth - 1];
    if (alarm_check(alarm->kind) == CHECK_INTERRUPT &&
        sanitizer->state.interrupt_count == alarm->tag >> CLOBBER_NUMBER_SHIFT) {
        inquiry->handler =
            handler_clues_create(sanitizer, inquiry->clues, clobbered_byte(alarm->tag));
        inquiry->handler_depth = sanitizer->state.depth;
    }
}

static struct replayed_step make_event(struct inquiry *inquiry, const struct machine_step *step)
{
    const struct machine *machine = inquiry->sanitizer->machine;
    struct replayed_step event = {
        .has_happened = true,
        .is_interrupt = step->is_interrupt,
        .is_in_firmware = inquiry->sanitizer->state.is_firmware,
        .location = inquiry->last_in_program.location,
        .mark = {step->cycle, machine->frame, machine->stand_in_cycles},
        .sp = step->sp,
    };
    if (!event.is_in_firmware) {
        event.location = location_of_step(&inquiry->replay->map, step);
    }
    return event;
}

static void note_decimal(struct inquiry *inquiry)
{
    enum { SED = 0xF8 };
    const struct replayed_step *current = &inquiry->current;
    const struct sanitizer *sanitizer = inquiry->sanitizer;
    struct replayed_step *decimal = &inquiry->evidence.decimal;
    if (current->is_in_firmware || current->is_interrupt) {
        return;
    }
    if (current->location.byte == SED) {
        *decimal = *current;
    } else if (decimal->has_happened && sanitizer->state.depth == 0) {
        decimal->has_happened = interrupt_is_decimal(sanitizer);
    }
}

static void note_stack_load(struct inquiry *inquiry)
{
    const struct stack_state *stack = &inquiry->sanitizer->state.stack;
    if (inquiry->current.stack == STACK_LOAD && !stack->has_calls) {
        inquiry->fresh_load = inquiry->current;
    } else if (stack->has_calls && inquiry->fresh_load.has_happened) {
        struct stack_start *start =
            &inquiry->stack_starts[stack->top % COUNT_OF(inquiry->stack_starts)];
        if (inquiry->current.stack == STACK_CALL) {
            *start = (struct stack_start){stack->top, inquiry->fresh_load};
        }
    }
    inquiry->fresh_load.has_happened &= !stack->has_calls;
}

/* Finishes the last instruction, and makes this step the current one. */
static void arrive(struct inquiry *inquiry, const struct machine_step *step)
{
    struct sanitizer *sanitizer = inquiry->sanitizer;
    uint16_t next_pc = sanitizer->state.next_pc;
    fill_clues_follow(inquiry->fill_clues, &inquiry->current, step->sp);
    sanitizer_settle(sanitizer, step);
    struct replayed_step next = make_event(inquiry, step);
    clues_follow(inquiry->clues, &inquiry->current, &next, step->pc == next_pc);
    stack_clues_follow(inquiry->stack_clues, &inquiry->current, &next, step->pc == next_pc);
    if (inquiry->current.stack == STACK_PULL && !sanitizer->state.depth) {
        inquiry->evidence.last_pull = inquiry->current;
    }
    if (inquiry->current.stack == STACK_LOAD && !inquiry->current.is_in_firmware) {
        inquiry->loads[sanitizer->state.depth] = inquiry->current;
    }
    next.fall_through = stack_clues_fall_through(inquiry->stack_clues);
    note_decimal(inquiry);
    note_stack_load(inquiry);
    read_probes(inquiry);
    note_jump(inquiry, step, next_pc);
    note_paging(inquiry, step);
    inquiry->evidence.previous = inquiry->current;
    inquiry->current = next;
    inquiry->evidence.use = inquiry->current;
    finish_handler(inquiry);
}

static void note_instruction(struct inquiry *inquiry, const struct opcode_entry *entry)
{
    const struct instruction_effects *effects = entry->effects;
    struct replayed_step *current = &inquiry->current;
    current->stack = effects->stack;
    current->pair =
        effects->stack == STACK_PUSH ? effects->effects[0].left : effects->effects[0].to;
    current->is_branch = effects->condition.mask && effects_write(effects, BYTE_PC);
    current->is_jump = plan_is_jump(&entry->plan, effects);
    current->operand = step_find_operand(inquiry->sanitizer, entry);
    current->operand_physical = physical_at(inquiry->sanitizer, current->operand.address);
    inquiry->evidence.use = *current;
    if (current->mark.cycle == inquiry->alarm->cause_cycle) {
        inquiry->evidence.blamed = *current;
    }
    if (current->is_in_firmware) {
        return;
    }
    inquiry->last_in_program = *current;
    if (assembled_starts_instruction(current->location)) {
        inquiry->lines[inquiry->sanitizer->state.depth] = current->location;
    }
    if (effects_write(effects, BYTE_I)) {
        inquiry->evidence.vector_base = *current;
    }
    if (!inquiry->sanitizer->state.depth) {
        inquiry->last_outside_handler = *current;
    }
}

static void take_step(void *context, const struct machine_step *step)
{
    struct inquiry *inquiry = context;
    struct sanitizer *sanitizer = inquiry->sanitizer;
    if (step->cycle > inquiry->alarm->cycle || sanitizer->machine->is_powering_up) {
        return;
    }
    arrive(inquiry, step);
    if (step->is_interrupt) {
        take_interrupt(inquiry);
        return;
    }
    const struct opcode_entry *entry = step_find_opcode(sanitizer, step_fetch(sanitizer).code);
    const struct instruction_effects *effects = entry->effects;
    note_instruction(inquiry, entry);
    if (inquiry->handler) {
        handler_clues_follow(inquiry->handler, &inquiry->current, effects);
    }
    step_follow(sanitizer);
    inquiry->is_indirect = sanitizer->state.pending & PENDING_DATA_RETURN ||
                           effects->addressing == ADDRESSING_INDIRECT;
}

static void note_load(void *context, int32_t physical, uint32_t length)
{
    struct inquiry *inquiry = context;
    if (inquiry->current.is_in_firmware) {
        clues_note_load(inquiry->clues, &inquiry->current, physical, length);
    }
}

static void set_probes(struct inquiry *inquiry)
{
    struct sanitizer *sanitizer = inquiry->sanitizer;
    const struct alarm *alarm = inquiry->alarm;
    enum check check = alarm_check(alarm->kind);
    sanitizer->probes.tag = alarm->tag;
    sanitizer->probes.note_load = note_load;
    sanitizer->probes.context = inquiry;
    if (check >= CHECK_STACK && check <= CHECK_WORKSPACE && alarm->physical >= 0) {
        sanitizer->probes.physical = alarm->physical;
        sanitizer->memory.cells[alarm->physical] |= SHADOW_GUARDED;
    }
}

static void gather_clues(struct inquiry *inquiry)
{
    const struct sanitizer *sanitizer = inquiry->sanitizer;
    const struct stack_state *stack = &sanitizer->state.stack;
    const struct alarm *alarm = inquiry->alarm;
    struct evidence *evidence = &inquiry->evidence;
    evidence->last_load = inquiry->loads[sanitizer->state.depth];
    evidence->last_line = inquiry->lines[sanitizer->state.depth];
    evidence->departure = clues_departure(inquiry->clues);
    evidence->imbalances = stack_clues_imbalances(inquiry->stack_clues);
    evidence->bad_vector = clues_bad_vector(inquiry->clues);
    evidence->lost_code = clues_lost_code(inquiry->clues);
    evidence->overrun = clues_overrun(inquiry->clues);
    evidence->jump_over = stack_clues_jump_over(inquiry->stack_clues, alarm->address);
    evidence->decimal.has_happened &= interrupt_is_decimal(sanitizer);
    enum check check = alarm_check(alarm->kind);
    bool is_unwritten =
        alarm->kind == ALARM_EMPTY_MEMORY || (check == CHECK_UNINITIALISED && !alarm->tag);
    if (is_unwritten || check == CHECK_PAGING) {
        evidence->eviction = clues_eviction(inquiry->clues, alarm->address, !is_unwritten);
    }
    if (is_unwritten) {
        evidence->fills =
            fill_clues_find(inquiry->fill_clues, physical_at(sanitizer, alarm->address));
    }
    if (!sanitizer->is_z80 && (stack->wraps > 0 || alarm->kind == ALARM_STACK_WRAPPED)) {
        find_hog(inquiry, STACK_BOTTOM_6502);
    } else if (alarm->kind != ALARM_STACK_OVERFLOWED && stack->has_calls) {
        find_hog(inquiry, stack_address(sanitizer, inquiry->current.sp, 0));
    }
}

struct evidence cause_find(struct checked_replay *replay, const struct alarm *alarm)
{
    struct inquiry inquiry = {replay, replay->sanitizer, alarm,
                              .last_in_program.location.physical = -1,
                              .map = replay->sanitizer->state.map};
    const struct machine *machine = replay->moment.machine;
    inquiry.clues = clues_create(replay->sanitizer);
    inquiry.stack_clues = stack_clues_create(replay->sanitizer);
    inquiry.fill_clues = fill_clues_create(replay->sanitizer);
    set_probes(&inquiry);
    observers_add(
        &replay->observers,
        (struct observer){.context = &inquiry, .step = take_step, .ignores_polling = true});
    checked_replay_run(replay, alarm->cycle + (alarm->kind != ALARM_UNSET_EXPECT));
    if (inquiry.current.mark.cycle != alarm->cycle) {
        struct machine_step last = machine_next_step(machine);
        arrive(&inquiry, &last);
    } else if (inquiry.sanitizer->probes.reads != inquiry.probes.reads) {
        note_source_read(&inquiry);
        note_read(&inquiry);
    }
    if (inquiry.current.stack == STACK_RETURN && alarm_check(alarm->kind) == CHECK_STACK) {
        stack_clues_note_return(inquiry.stack_clues, &inquiry.current);
    } else if (alarm->kind == ALARM_STACK_EMPTY) {
        stack_clues_note_empty_pull(inquiry.stack_clues, &inquiry.current);
    }
    gather_clues(&inquiry);
    replay->sanitizer->probes.note_load = NULL;
    observers_remove(&replay->observers, &inquiry);
    clues_free(inquiry.clues);
    stack_clues_free(inquiry.stack_clues);
    fill_clues_free(inquiry.fill_clues);
    handler_clues_free(inquiry.handler);
    return inquiry.evidence;
}
