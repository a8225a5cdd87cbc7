#include "verify/checks/memory.h"

#include "base/memory.h"
#include "basic/workspace.h"
#include "verify/checks/assembled.h"
#include "verify/checks/interrupt.h"
#include "verify/checks/stack.h"
#include "verify/checks/step.h"
#include "verify/checks/workspace.h"
#include "verify/source/code.h"

#include <string.h>

/* These stand in for the shadows of a page. Being guarded, they are never written. */
static const shadow_t rom_cells[MAP_PAGE_SIZE] = {
    [0 ... MAP_PAGE_SIZE - 1] = SHADOW_CONSTANT | SHADOW_VETTED | SHADOW_OPCODE | SHADOW_GUARDED};
static const shadow_t stale_cells[MAP_PAGE_SIZE] = {[0 ... MAP_PAGE_SIZE - 1] = SHADOW_GUARDED};

void memory_point_pages(struct sanitizer *sanitizer)
{
    const struct sanitizer_state *state = &sanitizer->state;
    const struct machine *machine = sanitizer->machine;
    for (int page = 0; page < MAP_PAGE_COUNT; page++) {
        int32_t start = state->map.starts[page];
        const shadow_t *cells = start < 0 ? rom_cells : &sanitizer->memory.cells[start];
        sanitizer->pages[page].bytes = machine->ops->memory_at(machine, page * MAP_PAGE_SIZE);
        sanitizer->pages[page].cells =
            (shadow_t *)(state->stale_pages >> page & 1 ? stale_cells : cells);
    }
}

void memory_set_stale_pages(struct sanitizer *sanitizer, unsigned pages)
{
    if (pages != sanitizer->state.stale_pages) {
        sanitizer->state.stale_pages = pages;
        memory_point_pages(sanitizer);
    }
}

void memory_follow_map(struct sanitizer *sanitizer, bool is_by_program)
{
    struct sanitizer_state *state = &sanitizer->state;
    const struct machine *machine = sanitizer->machine;
    struct address_map old = state->map;
    unsigned changed = 0;
    for (int page = 0; page < MAP_PAGE_COUNT; page++) {
        uint16_t address = page * MAP_PAGE_SIZE;
        state->map.starts[page] = machine->ops->physical(machine, address);
        changed |= (state->map.starts[page] != old.starts[page]) << page;
    }
    sanitizer->map_version = machine->map_version;
    state->shown_screens |= (unsigned)machine->has_entered << machine->ops->shown_screen(machine);

    /* A write that changes nothing still shows that the program knows what is paged in. */
    state->stale_pages &= changed ? ~changed : 0;
    memory_point_pages(sanitizer);
    if (!is_by_program || !changed) {
        return;
    }
    struct interrupted *interrupted = interrupt_innermost(sanitizer);
    if (interrupted) {
        interrupted->is_paging_excused = state->excused >> CHECK_INTERRUPT & 1;
    }
    uint16_t pc = sanitizer->step->pc;
    if (pc == state->next_pc && changed >> (pc >> MAP_PAGE_BITS) & 1) {
        fetch_after_paging(sanitizer, map_physical(&old, pc));
    }
    stack_after_paging(sanitizer, &old);
}

/* If the alarm is excused, the program is taken to know what is there. */
static void use_page(struct sanitizer *sanitizer, uint16_t address)
{
    const struct sanitizer_state *state = &sanitizer->state;
    if (state->stale_pages >> (address >> MAP_PAGE_BITS) & 1) {
        sanitizer_raise(sanitizer,
                        (struct alarm){ALARM_PAGING_CHANGED, .address = address,
                                       .physical = map_physical(&state->expected_map, address),
                                       .tag = state->stale_number << CLOBBER_NUMBER_SHIFT});
        memory_set_stale_pages(sanitizer, 0);
    }
}

/* To save a paging register and put it back later does no harm, but to work from it does. */
void memory_read_port(struct sanitizer *sanitizer, uint8_t port)
{
    enum { LMPR = 250, HMPR = 251, HALF = 0x8000 };
    if (!sanitizer->state.stale_pages || (port != LMPR && port != HMPR)) {
        return;
    }
    struct effect next = code_effects(sanitizer->machine, sanitizer->state.next_pc).effects[0];
    if (next.operation > EFFECT_EXCHANGE && next.left == BYTE_A) {
        use_page(sanitizer, (port - LMPR) * HALF + SAM_PAGE_SIZE);
    }
}

/* The stand-in BASIC does not report its pointers, such as HIMEM, whose low bytes are often 0. */
static void find_basic_pointer(struct sanitizer *sanitizer, uint16_t address)
{
    uint16_t low = address & ~1U;
    if (sanitizer->is_z80 || (low > AT_HIMEM && low != AT_TOP) ||
        !memory_byte(sanitizer, low + 1)) {
        return;
    }
    shadow_t *cells = cell_at(sanitizer, low);
    if (!((cells[0] | cells[1]) & SHADOW_WRITTEN)) {
        shadow_memory_put(&sanitizer->memory, &cells[0], cells[0] | SHADOW_CONSTANT);
    }
}

static shadow_t *cell_to_read(struct sanitizer *sanitizer, uint16_t address)
{
    use_page(sanitizer, address);
    shadow_t *cell = cell_at(sanitizer, address);
    int32_t physical = physical_at(sanitizer, address);
    if (!(*cell & SHADOW_CONSTANT) && workspace_is_preset(sanitizer, physical)) {
        workspace_mark_preset(sanitizer, physical);
    }
    return cell;
}

shadow_t memory_read_cell(struct sanitizer *sanitizer, uint16_t address)
{
    shadow_t *cell = cell_to_read(sanitizer, address);
    if (*cell == SHADOW_LEFT_OVER) {
        return *cell;
    }
    find_basic_pointer(sanitizer, address);

    /* RAM starts as zeros, so anything else is the work of firmware that did not say so. */
    if (!(*cell & SHADOW_WRITTEN) && memory_byte(sanitizer, address)) {
        shadow_memory_put(&sanitizer->memory, cell, *cell | SHADOW_CONSTANT);
    }
    return *cell;
}

shadow_t memory_value(struct sanitizer *sanitizer, uint16_t address, shadow_t cell)
{
    const struct sanitizer_state *state = &sanitizer->state;
    if (shadow_is_set(cell)) {
        return cell & (SHADOW_RETURN_LOW | SHADOW_RETURN_HIGH) ? SHADOW_CONSTANT
                                                               : cell & SHADOW_VALUE;
    }
    enum check check = cell & SHADOW_CLOBBERED ? CHECK_INTERRUPT : CHECK_UNINITIALISED;
    if (state->is_firmware || state->excused >> check & 1) {
        return SHADOW_CONSTANT;
    }
    if (cell & SHADOW_WRITTEN) {
        return cell & (SHADOW_VALUE | SHADOW_TAG);
    }
    uint32_t tag = (uint32_t)address << 16 | state->next_pc;
    sanitizer->probes.reads += tag == sanitizer->probes.tag;
    sanitizer->probes.source_reads += address == sanitizer->probes.tag >> 16;
    return SHADOW_WRITTEN | SHADOW_UNMIXED | shadow_of_tag(tag);
}

static void write_ram(struct sanitizer *sanitizer, int32_t physical, shadow_t shadow)
{
    shadow_t *cell = &sanitizer->memory.cells[physical];
    if (*cell & SHADOW_GUARDED) {
        sanitizer->probes.writes += physical == sanitizer->probes.physical;
        workspace_note_write(sanitizer, physical, shadow);
    }
    shadow_memory_put(&sanitizer->memory, cell, shadow | (*cell & SHADOW_GUARDED));
}

void memory_write_guarded(struct sanitizer *sanitizer, uint16_t address, shadow_t cell)
{
    use_page(sanitizer, address);
    int32_t physical = physical_at(sanitizer, address);
    if (physical >= 0) {
        write_ram(sanitizer, physical, cell);
    }
}

void memory_write_any(struct sanitizer *sanitizer, uint16_t address, shadow_t value, uint32_t stray)
{
    if (shadow_is_set(value)) {
        memory_write(sanitizer, address, value, stray);
    } else if (stray && shadow_is_set(*cell_at(sanitizer, address)) && sanitizer->consults_source &&
               assembled_is_code(location_now(sanitizer->map, address))) {
        memory_write(sanitizer, address, SHADOW_CONSTANT, stray);
    } else {
        memory_write_guarded(sanitizer, address, value | sanitizer->state.write_marks);
    }
}

void memory_note_load(void *context, int32_t physical, uint32_t length)
{
    struct sanitizer *sanitizer = context;
    bool was_firmware = sanitizer->state.is_firmware;
    shadow_t shadow = SHADOW_CONSTANT | (sanitizer->machine->has_entered ? 0 : SHADOW_BOOTED);
    sanitizer->state.is_firmware = true;
    for (uint32_t i = 0; i < length; i++) {
        write_ram(sanitizer, physical + (int32_t)i, shadow);
    }
    sanitizer->state.is_firmware = was_firmware;
    if (sanitizer->probes.note_load) {
        sanitizer->probes.note_load(sanitizer->probes.context, physical, length);
    }
}

static shadow_t read_value(struct sanitizer *sanitizer, uint16_t address)
{
    shadow_t cell = *cell_at(sanitizer, address);
    if ((cell & (SHADOW_SET | SHADOW_PUSHED)) == SHADOW_SET) {
        return cell & SHADOW_VALUE;
    }

    /* The byte may have been copied over by now, so its value is no sign that it was set. */
    return memory_value(sanitizer, address, *cell_to_read(sanitizer, address));
}

static void write_value(struct sanitizer *sanitizer, uint16_t address, shadow_t value,
                        bool is_meant)
{
    const struct repeat_state *repeat = &sanitizer->state.repeat;
    uint16_t distance = address - repeat->aim;
    memory_write_any(sanitizer, address, value, is_meant ? 0 : distance | repeat->marks);
}

__attribute__((flatten)) void memory_finish_repeat(struct sanitizer *sanitizer)
{
    const struct sanitizer_state *state = &sanitizer->state;
    struct repeat_state repeat = state->repeat;
    const struct instruction_effects *effects = step_find_opcode(sanitizer, repeat.code)->effects;
    const struct effect_access *source = plan_find_access(effects, BYTE_MEMORY);
    bool is_input = source->is_written;
    bool is_copy = plan_find_access(effects, BYTE_DESTINATION);
    bool is_meant = state->is_firmware || state->excused >> CHECK_CODE_WRITE & 1;
    int step = repeat.code[1] & BLOCK_GOES_BACKWARDS ? -1 : 1;
    uint16_t count = (pair_value(sanitizer, source->low) - repeat.source) * step;
    for (uint16_t i = 1; i != count; i++) {
        shadow_t value =
            is_input ? SHADOW_CONSTANT : read_value(sanitizer, repeat.source + i * step);
        if (is_copy || is_input) {
            write_value(sanitizer, repeat.destination + i * step, value, is_meant);
        } else if (!shadow_is_set(value)) {
            sanitizer_use(sanitizer, value,
                          plan_find_access(effects, BYTE_PORT) ? ALARM_UNSET_OUTPUT
                                                               : ALARM_UNSET_BRANCH);
        }
    }
}
