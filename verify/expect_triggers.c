#include "verify/expect_triggers.h"

#include "verify/expect_cpu.h"

#include <stdlib.h>

enum { OPCODES_COMPARED = 8 };

static struct trigger_link *link_at(const struct triggers *triggers, uint32_t number)
{
    return &triggers->links.items[number - 1];
}

static void add_link(struct triggers *triggers, struct trigger trigger, uint16_t breakpoint)
{
    *VECTOR_ADD(triggers->links) = (struct trigger_link){trigger, breakpoint, 0};
    /* A loop can put thousands at one address, so the search starts from the last if it may. */
    uint32_t last = triggers->last_added[breakpoint];
    bool follows_last = last && link_at(triggers, last)->trigger.purpose <= trigger.purpose;
    uint32_t *slot =
        follows_last ? &link_at(triggers, last)->next : &triggers->first_links[breakpoint];
    while (*slot && link_at(triggers, *slot)->trigger.purpose <= trigger.purpose) {
        slot = &link_at(triggers, *slot)->next;
    }
    VECTOR_LAST(triggers->links)->next = *slot;
    *slot = triggers->links.count;
    triggers->last_added[breakpoint] = *slot;
    triggers->breakpoints[breakpoint] = true;
}

void triggers_add(struct triggers *triggers, struct trigger trigger)
{
    add_link(triggers, trigger, trigger.address);
    if (!triggers->has_pages || trigger.ram_offset == ANY_OFFSET) {
        return;
    }
    for (int alias = trigger.ram_offset % MACHINE_PAGE_SIZE; alias <= UINT16_MAX;
         alias += MACHINE_PAGE_SIZE) {
        if (alias != trigger.address) {
            add_link(triggers, trigger, alias);
        }
    }
}

static void unlink_after(struct triggers *triggers, uint16_t breakpoint, size_t count)
{
    for (uint32_t *slot = &triggers->first_links[breakpoint]; *slot;) {
        if (*slot > count) {
            *slot = link_at(triggers, *slot)->next;
        } else {
            slot = &link_at(triggers, *slot)->next;
        }
    }
    triggers->last_added[breakpoint] = 0;
    triggers->breakpoints[breakpoint] = triggers->first_links[breakpoint] != 0;
}

void triggers_truncate(struct triggers *triggers, size_t count)
{
    for (size_t i = count; i < triggers->links.count; i++) {
        unlink_after(triggers, triggers->links.items[i].breakpoint, count);
    }
    triggers->links.count = count;
}

static bool is_overlaid(struct triggers *triggers, uint16_t address)
{
    if (!triggers->instruction_counts) {
        triggers->instruction_counts = memory_alloc(MACHINE_ADDRESS_COUNT);
        VECTOR_EACH (line, triggers->map->program->lines) {
            uint8_t *count = &triggers->instruction_counts[line->address];
            *count += line->is_instruction && *count < 2;
        }
    }
    return triggers->instruction_counts[address] > 1;
}

static bool opcodes_match(const struct trigger *trigger, const struct machine *machine)
{
    uint16_t distance = 0;
    for (size_t i = 0; i < trigger->line_count && i < OPCODES_COMPARED; i++) {
        const struct program_line *line = &trigger->lines[i];
        if (!line->is_instruction || line->address != (uint16_t)(trigger->address + distance)) {
            break;
        }
        if (machine->ops->peek(machine, machine->pc + distance) != line->first_byte) {
            return false;
        }
        distance += line->length;
    }
    return true;
}

static bool is_present(struct triggers *triggers, const struct trigger *trigger,
                       const struct machine *machine)
{
    struct location location = location_now(machine, machine->pc);
    if (trigger->ram_offset == ANY_OFFSET) {
        return true;
    }
    if (location.ram_offset == trigger->ram_offset) {
        return !trigger->line_count || !is_overlaid(triggers, trigger->address) ||
               opcodes_match(trigger, machine);
    }
    /* The program may have copied the code to the address that it was assembled for. */
    const struct program_line *line =
        machine->pc == trigger->address ? source_map_line(triggers->map, location) : NULL;
    return line && line->offset == (uint32_t)trigger->ram_offset && opcodes_match(trigger, machine);
}

const struct trigger *triggers_next(struct triggers *triggers, const struct machine *machine,
                                    uint32_t *cursor)
{
    for (;;) {
        *cursor = *cursor ? link_at(triggers, *cursor)->next : triggers->first_links[machine->pc];
        if (!*cursor) {
            return NULL;
        }
        struct trigger *trigger = &link_at(triggers, *cursor)->trigger;
        if (is_present(triggers, trigger, machine)) {
            bool is_arrival = !trigger->is_mid_block;
            trigger->is_mid_block = cpu_will_repeat(machine);
            if (is_arrival) {
                return trigger;
            }
        }
    }
}

void triggers_restart(struct triggers *triggers)
{
    VECTOR_EACH (link, triggers->links) {
        link->trigger.is_mid_block = false;
    }
}

void triggers_free(struct triggers *triggers)
{
    free(triggers->links.items);
    free(triggers->instruction_counts);
}
