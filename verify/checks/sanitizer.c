#include "verify/checks/workspace.h"

#include "base/memory.h"
#include "verify/checks/assembled.h"
#include "verify/checks/interrupt.h"
#include "verify/checks/memory.h"
#include "verify/checks/stack.h"
#include "verify/checks/step.h"

#include <stdlib.h>
#include <string.h>

/* These last until something ends them. The rest are done once. */
enum { LASTING_WORK = PENDING_BOOT | PENDING_ALARM | PENDING_SUSPECT | PENDING_LANGUAGE };

void sanitizer_set_registers(struct sanitizer *sanitizer)
{
    struct register_shadows *registers = &sanitizer->state.registers;
    for (int byte = 0; byte < BYTE_CODE; byte++) {
        registers->bytes[byte] = SHADOW_CONSTANT;
    }
    registers->bytes[BYTE_SP] |= SHADOW_FROM_SP;
    registers->bytes[BYTE_SP_HIGH] |= SHADOW_FROM_SP;
    registers->unset_flags = 0;
}

static void note_cpu_edit(void *context, enum cpu_edit edit)
{
    struct sanitizer *sanitizer = context;
    struct sanitizer_state *state = &sanitizer->state;
    struct saved_thread *saved = &sanitizer->saved_thread;
    if (edit == CPU_SAVED) {
        *saved = (struct saved_thread){state->pending,     state->last_physical, state->next_pc,
                                       state->is_firmware, state->registers,     state->stack,
                                       state->repeat};
        sanitizer->has_saved_thread = true;
        return;
    }
    state->pending &= PENDING_BOOT | PENDING_ALARM;
    state->is_firmware = true;
    state->last_physical = -1;
    state->last_pc = NO_ADDRESS;
    if (edit != CPU_JUMPED) {
        memory_follow_map(sanitizer, false);
    }
    if (edit == CPU_RESTORED && sanitizer->has_saved_thread) {
        state->pending |= saved->pending;
        state->last_physical = saved->last_physical;
        state->next_pc = saved->next_pc;
        state->is_firmware = saved->is_firmware;
        state->registers = saved->registers;
        state->stack = saved->stack;
        state->repeat = saved->repeat;
        sanitizer->has_saved_thread = false;
    }
}

struct sanitizer *sanitizer_create_unattached(struct source_map *map, unsigned checks)
{
    static const uint8_t zero = 0;
    struct machine *machine = map->machine;
    struct sanitizer *sanitizer = memory_alloc(sizeof *sanitizer);
    sanitizer->machine = machine;
    sanitizer->map = map;
    sanitizer->checks = checks;
    sanitizer->is_z80 = machine->instruction_set == SET_Z80;
    sanitizer->may_be_excused = checks_may_be_excused(&map->program->sources);
    sanitizer->consults_source = map->program->lines.count && checks != ONLY_CRASH;
    sanitizer->probes.physical = -1;
    for (int byte = 0; byte < BYTE_PC; byte++) {
        const uint8_t *value = machine->ops->register_byte(machine, byte);
        sanitizer->values[byte] = value ? value : &zero;
    }
    sanitizer->state = (struct sanitizer_state){
        .pending = PENDING_BOOT,
        .last_physical = -1,
        .last_pc = NO_ADDRESS,
        .is_firmware = true,
        .write_marks = SHADOW_WRITTEN | SHADOW_BOOTED,
        .stack.top = ADDRESS_COUNT,
        .excused_slide = -1,
    };
    shadow_memory_start(&sanitizer->memory, machine_ram_end(machine));
    sanitizer_set_registers(sanitizer);
    memory_follow_map(sanitizer, false);
    workspace_mark_at_power_on(sanitizer);
    machine->observer.edits =
        (struct machine_edit_listener){sanitizer, memory_note_load, note_cpu_edit};
    return sanitizer;
}

void sanitizer_attach(struct sanitizer *sanitizer, struct observers *observers)
{
    observers_add(
        observers,
        (struct observer){.context = sanitizer, .step = sanitizer_step, .ignores_polling = true});
}

struct sanitizer *sanitizer_create(struct source_map *map, struct observers *observers,
                                   unsigned checks)
{
    struct sanitizer *sanitizer = sanitizer_create_unattached(map, checks);
    sanitizer_attach(sanitizer, observers);
    return sanitizer;
}

static void copy_state(struct sanitizer *to, const struct sanitizer *from)
{
    to->state = from->state;
    to->extra_line_count = 0;
    memcpy(to->interrupted, from->interrupted, from->state.depth * sizeof *to->interrupted);
    to->has_saved_thread = from->has_saved_thread;
    if (from->has_saved_thread) {
        to->saved_thread = from->saved_thread;
    }
    if (to->has_damage || from->has_damage) {
        to->has_damage = from->has_damage;
        to->damage = from->damage;
    }

    /* If `from` has yet to follow a change of paging, `to` is to follow it in the same way. */
    to->map_version = from->map_version;
}

void sanitizer_copy(struct sanitizer *to, const struct sanitizer *from)
{
    shadow_memory_copy(&to->memory, &from->memory);
    copy_state(to, from);
    memory_point_pages(to);
}

void sanitizer_revert(struct sanitizer *to, const struct sanitizer *from)
{
    bool has_paged =
        to->map_version != from->map_version || to->state.stale_pages != from->state.stale_pages;
    shadow_memory_revert(&to->memory, &from->memory);
    copy_state(to, from);
    if (has_paged) {
        memory_point_pages(to);
    }
}

void sanitizer_add_lines(struct sanitizer *sanitizer, const struct program_line *lines,
                         size_t count)
{
    sanitizer->extra_lines = lines;
    sanitizer->extra_line_count = count;
}

const struct program_line *sanitizer_line(const struct sanitizer *sanitizer, uint16_t address,
                                          int32_t physical)
{
    if (physical < 0 || !sanitizer->map->program->lines.count) {
        return NULL;
    }
    return location_at(sanitizer->map, address, physical).line;
}

unsigned sanitizer_excuses(const struct sanitizer *sanitizer, const struct program_line *line)
{
    return line && sanitizer->may_be_excused
               ? checks_excused_at(&sanitizer->map->program->sources, line->place)
               : 0;
}

/* The way to an instruction that is not one comes before anything that it does. */
static bool outranks(const struct alarm *alarm, const struct alarm *other)
{
    return alarm->cycle == other->cycle && alarm_check(alarm->kind) < alarm_check(other->kind) &&
           other->kind != ALARM_WILD_JUMP && other->kind != ALARM_RAN_INTO_DATA;
}

bool sanitizer_raise_anywhere(struct sanitizer *sanitizer, struct alarm alarm)
{
    struct sanitizer_state *state = &sanitizer->state;
    enum check check = alarm_check(alarm.kind);
    if (!((sanitizer->checks & ~state->excused) >> check & 1) || state->pending & PENDING_BOOT) {
        return false;
    }
    if (!alarm.cycle) {
        alarm.cycle = sanitizer->step->cycle;
    }
    if (!state->alarm.kind || outranks(&alarm, &state->alarm)) {
        state->alarm = alarm;
    }
    state->pending |= PENDING_ALARM;
    sanitizer->machine->ops->request_stop(sanitizer->machine);
    return true;
}

bool sanitizer_raise(struct sanitizer *sanitizer, struct alarm alarm)
{
    return !sanitizer->state.is_firmware && sanitizer_raise_anywhere(sanitizer, alarm);
}

void sanitizer_use(struct sanitizer *sanitizer, shadow_t shadow, enum alarm_kind kind)
{
    struct alarm alarm = {kind, .tag = shadow_tag(shadow)};
    if (shadow & SHADOW_DISCARDED) {
        uint64_t now = sanitizer->step->cycle;
        alarm = (struct alarm){ALARM_RETURN_PULLED, .physical = -1,
                               .cause_cycle = now - (uint32_t)(now - alarm.tag)};
    } else if (shadow & SHADOW_CLOBBERED) {
        bool is_decimal = clobbered_byte(shadow_tag(shadow)) == BYTE_NONE;
        alarm.kind = is_decimal ? ALARM_DECIMAL_INHERITED : ALARM_REGISTER_CHANGED;
    }

    /* Data that is being run may use anything, and the return that led there is the fault. */
    if (!stack_blame_return(sanitizer)) {
        sanitizer_raise(sanitizer, alarm);
    }
}

/* The SAM's ROM is paged in at 0, so a CPU that runs off the top of memory resets the machine. */
static void check_slide_into_reset(struct sanitizer *sanitizer)
{
    const struct machine_step *step = sanitizer->step;
    enum { JP = 0xC3, JP_LENGTH = 3 };
    bool has_run_on =
        step->pc == 0 && sanitizer->state.next_pc == 0 && memory_byte(sanitizer, -JP_LENGTH) != JP;
    if (has_run_on && sanitizer->state.excused_slide != 0 && !stack_blame_return(sanitizer)) {
        sanitizer_raise(sanitizer, (struct alarm){.kind = ALARM_RESET});
    }
}

/* Firmware written in C changes registers unseen, so none is followed across its edge. */
static void cross_firmware_edge(struct sanitizer *sanitizer, bool has_resumed)
{
    struct sanitizer_state *state = &sanitizer->state;
    const struct machine_step *step = sanitizer->step;
    struct interrupted *interrupted = interrupt_innermost(sanitizer);
    if (state->pending & PENDING_BOOT && sanitizer->machine->has_entered) {
        state->pending &= ~PENDING_BOOT;
        state->write_marks = SHADOW_WRITTEN;
        workspace_mark_at_entry(sanitizer);
    }
    bool is_firmware =
        step->physical < 0 || state->pending & PENDING_BOOT || (interrupted && interrupted->is_nmi);
    if (is_firmware != state->is_firmware && !has_resumed) {
        if (is_firmware) {
            check_slide_into_reset(sanitizer);
            if (step->pc < OS_ROM_ADDRESS) {
                arrival_check(sanitizer);
            }
            os_call_enter(sanitizer);
        } else {
            os_call_leave(sanitizer);
        }
        sanitizer_set_registers(sanitizer);
    }
    if (interrupted && !is_firmware && !interrupted->has_run_program) {
        interrupt_reach_program(sanitizer);
    }
    state->is_firmware = is_firmware;
    state->last_physical = step->physical;
}

void sanitizer_settle(struct sanitizer *sanitizer, const struct machine_step *step)
{
    struct sanitizer_state *state = &sanitizer->state;
    unsigned pending = state->pending;
    sanitizer->step = step;
    state->pending &= LASTING_WORK;
    if (pending & PENDING_REPEAT) {
        memory_finish_repeat(sanitizer);
    }
    if (sanitizer->map_version != sanitizer->machine->map_version) {
        memory_follow_map(sanitizer, !state->is_firmware);
    }
    stack_settle(sanitizer, pending);
    if (pending & PENDING_HANDLER) {
        interrupt_start_handler(sanitizer);
    }
    bool has_resumed = pending & PENDING_RESUME && interrupt_resume(sanitizer);
    cross_firmware_edge(sanitizer, has_resumed);
    if (state->pending & PENDING_LANGUAGE && !step->is_interrupt) {
        os_call_follow_language(sanitizer);
    }
    if (state->excused >> CHECK_CRASH & 1) {
        state->excused_slide = step->pc;
    }
    state->excused = 0;
}

void sanitizer_step_slowly(struct sanitizer *sanitizer, const struct machine_step *step)
{
    if (sanitizer->state.alarm.kind || sanitizer->machine->is_powering_up) {
        return;
    }
    sanitizer_settle(sanitizer, step);
    if (step->is_interrupt) {
        interrupt_enter(sanitizer);
    } else {
        step_follow(sanitizer);
    }
}

static void blame_fault(struct sanitizer *sanitizer)
{
    const struct sanitizer_state *state = &sanitizer->state;
    if (!stack_blame_return(sanitizer) && state->stray_brk.kind &&
        sanitizer->machine->fault_pc == state->brk_address) {
        sanitizer_raise_anywhere(sanitizer, state->stray_brk);
    }
}

const struct alarm *sanitizer_stop(struct sanitizer *sanitizer, enum machine_stop stop)
{
    struct sanitizer_state *state = &sanitizer->state;
    bool has_ended = stop == STOP_FAULT || stop == STOP_RETURNED;
    bool is_unsettled = state->pending & (stop == STOP_BREAKPOINT ? ~0U : PENDING_REPEAT);

    /* A block instruction that a stop has cut short will carry on with no step of its own. */
    if (!state->alarm.kind && (has_ended || is_unsettled)) {
        struct machine_step next = machine_next_step(sanitizer->machine);
        bool is_under_way = state->pending & PENDING_REPEAT && next.pc != state->next_pc;
        if (!is_under_way) {
            sanitizer_settle(sanitizer, &next);
        }
        if (stop == STOP_FAULT) {
            blame_fault(sanitizer);
        }
    }
    sanitizer->step = NULL;
    return sanitizer_alarm(sanitizer);
}

const struct alarm *sanitizer_alarm(const struct sanitizer *sanitizer)
{
    return sanitizer->state.alarm.kind ? &sanitizer->state.alarm : NULL;
}

bool sanitizer_has_wrapped(const struct sanitizer *sanitizer)
{
    return sanitizer && sanitizer->state.stack.wraps > 0;
}

void sanitizer_free(struct sanitizer *sanitizer)
{
    if (!sanitizer) {
        return;
    }
    shadow_memory_free(&sanitizer->memory);
    arena_free(&sanitizer->descriptions);
    free(sanitizer);
}
