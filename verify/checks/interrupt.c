#include "verify/checks/interrupt.h"

#include "verify/checks/memory.h"
#include "verify/checks/stack.h"
#include "verify/checks/step.h"
#include "verify/checks/workspace.h"

#include <string.h>

enum { NMI_HANDLER = 0xD00, Z80_UNDOCUMENTED_FLAGS = 0x28, DECIMAL_BIT = 3 };

/* The registers that a handler has to keep. RTI puts back a 6502's flags. */
static uint64_t kept_bytes(const struct sanitizer *sanitizer)
{
    if (!sanitizer->is_z80) {
        return BYTE_BIT(BYTE_A) | BYTE_BIT(BYTE_X) | BYTE_BIT(BYTE_Y);
    }
    return BYTE_BIT(BYTE_FLAGS) | BYTE_BIT(BYTE_A) | (BYTE_BIT(BYTE_I) - BYTE_BIT(BYTE_C));
}

static unsigned shown_screen(const struct sanitizer *sanitizer)
{
    return sanitizer->machine->ops->shown_screen(sanitizer->machine);
}

bool interrupt_is_decimal(const struct sanitizer *sanitizer)
{
    return !sanitizer->is_z80 &&
           sanitizer->machine->ops->flags(sanitizer->machine) >> DECIMAL_BIT & 1;
}

/*
 * A handler that has taken its return address off the stack will not come back. One that is still
 * on another stack when the next interrupt comes has switched tasks, and is exempt.
 */
static void forget_abandoned(struct sanitizer *sanitizer)
{
    struct sanitizer_state *state = &sanitizer->state;
    for (const struct interrupted *last; (last = interrupt_innermost(sanitizer)); state->depth--) {
        if (stack_address(sanitizer, sanitizer->step->sp, 0) <= last->slot &&
            !last->has_switched_stacks) {
            break;
        }
    }
    if (state->depth == INTERRUPT_DEPTH_LIMIT) {
        state->depth--;
        memmove(sanitizer->interrupted, sanitizer->interrupted + 1,
                state->depth * sizeof *sanitizer->interrupted);
    }
}

/* Nothing drives the SAM's data bus when an interrupt is acknowledged, so it reads as &FF. */
int32_t interrupt_vector(const struct sanitizer *sanitizer)
{
    bool has_vector = sanitizer->is_z80 && register_value(sanitizer, BYTE_IM) == 2;
    return has_vector ? register_value(sanitizer, BYTE_I) << 8 | UINT8_MAX : NO_ADDRESS;
}

static void check_vector(struct sanitizer *sanitizer)
{
    int32_t vector = interrupt_vector(sanitizer);
    for (int i = 0; vector != NO_ADDRESS && i < 2; i++) {
        uint16_t address = vector + i;
        shadow_t cell = memory_read_cell(sanitizer, address);
        if (!shadow_is_set(cell) && !(cell & SHADOW_CLOBBERED)) {
            sanitizer_raise_anywhere(
                sanitizer, (struct alarm){ALARM_UNSET_VECTOR, .address = address,
                                          .tag = cell & SHADOW_WRITTEN ? shadow_tag(cell) : 0});
        }
    }
}

void interrupt_enter(struct sanitizer *sanitizer)
{
    struct sanitizer_state *state = &sanitizer->state;
    const struct machine_step *step = sanitizer->step;
    stack_push_interrupt(sanitizer);
    forget_abandoned(sanitizer);
    struct interrupted *interrupted = &sanitizer->interrupted[state->depth++];
    *interrupted = (struct interrupted){
        .number = ++state->interrupt_count,
        .pc = step->pc,
        .slot = stack_address(sanitizer, step->sp, -2),
        .has_calls = state->stack.has_calls,
        .is_decimal = interrupt_is_decimal(sanitizer),
        .screen = shown_screen(sanitizer),
        .shadows = state->registers,
        .map = state->map,
        .stale_number = state->stale_pages ? state->stale_number : 0,
    };
    for (uint64_t bytes = kept_bytes(sanitizer); bytes; bytes &= bytes - 1) {
        int byte = __builtin_ctzll(bytes);
        interrupted->values[byte] = register_value(sanitizer, byte);
    }
    for (int page = 0; page < MAP_PAGE_COUNT; page++) {
        if (state->stale_pages >> page & 1) {
            interrupted->map.starts[page] = state->expected_map.starts[page];
        }
    }
    memory_set_stale_pages(sanitizer, 0);
    check_vector(sanitizer);
    sanitizer_set_registers(sanitizer);
    state->shown_screens |= 1U << interrupted->screen;
    state->last_pc = NO_ADDRESS;
    state->pending |= PENDING_HANDLER;
}

void interrupt_start_handler(struct sanitizer *sanitizer)
{
    struct interrupted *interrupted = interrupt_innermost(sanitizer);
    interrupted->is_nmi = !sanitizer->is_z80 && sanitizer->step->pc == NMI_HANDLER;
    if (sanitizer->is_z80 && sanitizer->step->physical < 0) {
        workspace_check_sam_vector(sanitizer);
    } else if (!interrupted->is_nmi) {
        os_call_take_interrupt(sanitizer);
    }
}

void interrupt_reach_program(struct sanitizer *sanitizer)
{
    struct register_shadows *registers = &sanitizer->state.registers;
    struct interrupted *interrupted = interrupt_innermost(sanitizer);
    interrupted->has_run_program = true;
    if (interrupted->is_decimal && interrupt_is_decimal(sanitizer)) {
        registers->unset_flags |= 1 << DECIMAL_BIT;
        registers->flags[DECIMAL_BIT] = SHADOW_WRITTEN | SHADOW_CLOBBERED |
                                        shadow_of_tag(interrupted->number << CLOBBER_NUMBER_SHIFT);
    }
}

static void mark_changed_registers(struct sanitizer *sanitizer,
                                   const struct interrupted *interrupted)
{
    struct register_shadows *registers = &sanitizer->state.registers;
    for (uint64_t bytes = kept_bytes(sanitizer); bytes; bytes &= bytes - 1) {
        int byte = __builtin_ctzll(bytes);
        uint8_t changed = interrupted->values[byte] ^ register_value(sanitizer, byte);
        if (!changed) {
            continue;
        }
        bool is_excused = interrupted->excused_bytes >> byte & 1 || !interrupted->has_run_program ||
                          !(sanitizer->checks >> CHECK_INTERRUPT & 1);
        shadow_t shadow = SHADOW_WRITTEN | SHADOW_CLOBBERED |
                          shadow_of_tag(interrupted->number << CLOBBER_NUMBER_SHIFT | byte);
        if (byte == BYTE_FLAGS && !is_excused) {
            changed &= ~Z80_UNDOCUMENTED_FLAGS;
            registers->unset_flags |= changed;
            for (unsigned flags = changed; flags; flags &= flags - 1) {
                registers->flags[__builtin_ctz(flags)] = shadow;
            }
        } else if (byte == BYTE_ALTERNATE_F && !is_excused) {
            changed &= ~Z80_UNDOCUMENTED_FLAGS;
            uint8_t set = registers->bytes[byte] & ~changed;
            registers->bytes[byte] = changed ? shadow | set : registers->bytes[byte];
        } else {
            registers->bytes[byte] = is_excused ? SHADOW_CONSTANT : shadow;
        }
    }
}

/* The Master's other screen is the only RAM that is paged in below its sideways banks. */
static bool is_screen(const struct sanitizer *sanitizer, int page, int32_t physical)
{
    enum { BANKS_START = 0x8000 };
    if (!sanitizer->is_z80) {
        return page < BANKS_START / MAP_PAGE_SIZE;
    }

    /* The SAM pages two sections at a time, and a screen may lie in either. */
    return memory_is_sam_screen(sanitizer, physical) ||
           (physical >= 0 && memory_is_sam_screen(sanitizer, physical + SAM_PAGE_SIZE));
}

/* As in a stub that is the same in every bank, and was about to make that very change. */
static bool resumes_in_same_code(const struct sanitizer *sanitizer,
                                 const struct interrupted *interrupted)
{
    int32_t before = map_physical(&interrupted->map, interrupted->pc);
    return before != physical_at(sanitizer, interrupted->pc) &&
           fetch_is_same_code(sanitizer, interrupted->pc, before);
}

/* A handler that shows another screen may page in a screen for the program to draw on. */
static void mark_changed_paging(struct sanitizer *sanitizer, const struct interrupted *interrupted)
{
    struct sanitizer_state *state = &sanitizer->state;
    bool has_flipped = interrupted->screen != shown_screen(sanitizer);
    if (interrupted->is_paging_excused || !(sanitizer->checks >> CHECK_INTERRUPT & 1) ||
        resumes_in_same_code(sanitizer, interrupted)) {
        return;
    }
    unsigned pages = 0;
    for (int page = 0; page < MAP_PAGE_COUNT; page++) {
        int32_t before = interrupted->map.starts[page];
        int32_t now = state->map.starts[page];
        bool is_meant =
            has_flipped && (is_screen(sanitizer, page, now) || is_screen(sanitizer, page, before));
        pages |= (now != before && !is_meant) << page;
    }
    state->expected_map = interrupted->map;
    state->stale_number =
        interrupted->stale_number ? interrupted->stale_number : interrupted->number;
    memory_set_stale_pages(sanitizer, pages);
}

bool interrupt_resume(struct sanitizer *sanitizer)
{
    struct sanitizer_state *state = &sanitizer->state;
    const struct interrupted *interrupted = &sanitizer->interrupted[--state->depth];
    bool is_other_stack =
        interrupted->has_switched_stacks && map_physical(&interrupted->map, interrupted->slot) !=
                                                physical_at(sanitizer, interrupted->slot);
    if (interrupted->pc != sanitizer->step->pc || is_other_stack) {
        return false;
    }
    state->registers = interrupted->shadows;
    state->stack.has_calls = interrupted->has_calls;
    mark_changed_registers(sanitizer, interrupted);
    mark_changed_paging(sanitizer, interrupted);
    if (!state->depth && !interrupted->is_nmi) {
        workspace_lose_scratch(sanitizer, NEED_INTERRUPT);
    }
    return true;
}
