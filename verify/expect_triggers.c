#include "verify/expect_triggers.h"

#include <stdlib.h>

enum { OPCODES_COMPARED = 8 };

static struct trigger_link *link_at(const struct triggers *triggers, uint32_t number)
{
    return &triggers->links.items[number - 1];
}

static struct trigger *trigger_of(const struct triggers *triggers, uint32_t number)
{
    return &triggers->all.items[link_at(triggers, number)->trigger];
}

/* Its own, and on the SAM those at which its page can be seen. Returns how many. */
static size_t list_addresses(const struct triggers *triggers, const struct trigger *trigger,
                             uint16_t addresses[SAM_SECTIONS + 1])
{
    size_t count = 0;
    addresses[count++] = trigger->address;
    if (triggers->machine->target != TARGET_SAM || trigger->ram_offset == ANY_OFFSET) {
        return count;
    }
    for (int section = 0; section < SAM_SECTIONS; section++) {
        uint16_t alias = section * SAM_PAGE_SIZE + trigger->ram_offset % SAM_PAGE_SIZE;
        if (alias != trigger->address) {
            addresses[count++] = alias;
        }
    }
    return count;
}

/* What the trigger needs at one of its addresses. In a block, that is to see the last round. */
static uint8_t breakpoint_for(const struct trigger *trigger, uint16_t address)
{
    unsigned headings = trigger->is_mid_block ? HEADING_ANY & ~HEADING_AGAIN : trigger->headings;
    bool is_alias = address != trigger->address;
    return headings && is_alias ? breakpoint_in_page(trigger->ram_offset) : headings;
}

static void add_link(struct triggers *triggers, size_t index, uint16_t address)
{
    int purpose = triggers->all.items[index].purpose;
    *VECTOR_ADD(triggers->links) = (struct trigger_link){.trigger = index, .address = address};
    /* A loop can put thousands at one address, so the search starts from the last if it may. */
    uint32_t last = triggers->last_added[address];
    bool follows_last = last && trigger_of(triggers, last)->purpose <= purpose;
    uint32_t *slot =
        follows_last ? &link_at(triggers, last)->next : &triggers->first_links[address];
    while (*slot && trigger_of(triggers, *slot)->purpose <= purpose) {
        slot = &link_at(triggers, *slot)->next;
    }
    VECTOR_LAST(triggers->links)->next = *slot;
    *slot = triggers->links.count;
    triggers->last_added[address] = *slot;
}

static void set_breakpoints(struct triggers *triggers, const struct trigger *trigger)
{
    uint16_t addresses[SAM_SECTIONS + 1];
    size_t count = list_addresses(triggers, trigger, addresses);
    for (size_t i = 0; i < count; i++) {
        triggers->machine->breakpoints[addresses[i]] |= breakpoint_for(trigger, addresses[i]);
    }
}

size_t triggers_add(struct triggers *triggers, struct trigger trigger)
{
    size_t index = triggers->all.count;
    *VECTOR_ADD(triggers->all) = trigger;
    uint16_t addresses[SAM_SECTIONS + 1];
    size_t count = list_addresses(triggers, &trigger, addresses);
    for (size_t i = 0; i < count; i++) {
        add_link(triggers, index, addresses[i]);
    }
    set_breakpoints(triggers, &trigger);
    return index;
}

void triggers_set_headings(struct triggers *triggers, size_t index, unsigned headings)
{
    struct trigger *trigger = &triggers->all.items[index];
    trigger->headings = headings;
    set_breakpoints(triggers, trigger);
}

/* Takes out of an address's list the links of all but the first `count` triggers. */
static void unlink_after(struct triggers *triggers, uint16_t address, size_t count)
{
    for (uint32_t *slot = &triggers->first_links[address]; *slot;) {
        struct trigger_link *link = link_at(triggers, *slot);
        if (link->trigger >= count) {
            *slot = link->next;
        } else {
            slot = &link->next;
        }
    }
    triggers->last_added[address] = 0;
}

void triggers_restart(struct triggers *triggers, size_t count)
{
    while (triggers->links.count && VECTOR_LAST(triggers->links)->trigger >= count) {
        unlink_after(triggers, VECTOR_LAST(triggers->links)->address, count);
        triggers->links.count--;
    }
    triggers->all.count = count;
    for (size_t i = 0; i < count; i++) {
        struct trigger *trigger = &triggers->all.items[i];
        if (trigger->is_mid_block) {
            trigger->is_mid_block = false;
            set_breakpoints(triggers, trigger);
        }
    }
}

static bool is_overlaid(struct triggers *triggers, uint16_t address)
{
    if (!triggers->instruction_counts) {
        triggers->instruction_counts = memory_alloc(ADDRESS_COUNT);
        VECTOR_EACH (line, triggers->map->program->lines) {
            uint8_t *count = &triggers->instruction_counts[line->address];
            if (line->is_instruction && *count < 2) {
                ++*count;
            }
        }
    }
    return triggers->instruction_counts[address] > 1;
}

static bool opcodes_match(const struct trigger *trigger, const struct machine *machine, uint16_t at)
{
    uint16_t distance = 0;
    for (size_t i = 0; i < trigger->line_count && i < OPCODES_COMPARED; i++) {
        const struct program_line *line = &trigger->lines[i];
        if (!line->is_instruction || line->address != (uint16_t)(trigger->address + distance)) {
            break;
        }
        if (machine->ops->peek(machine, at + distance) != line->first_byte) {
            return false;
        }
        distance += line->length;
    }
    return true;
}

static bool is_seen_at(struct triggers *triggers, const struct trigger *trigger, uint16_t at)
{
    const struct machine *machine = triggers->machine;
    if (machine->ops->ram_offset(machine, at) == trigger->ram_offset) {
        return !trigger->line_count || !is_overlaid(triggers, trigger->address) ||
               opcodes_match(trigger, machine, at);
    }
    /* The program may have copied the code to the address that it was assembled for. */
    if (at != trigger->address || !opcodes_match(trigger, machine, at)) {
        return false;
    }
    const struct program_line *line = source_map_line(triggers->map, location_now(machine, at));
    return line && line->offset == (uint32_t)trigger->ram_offset;
}

/* Whether the instruction straight after the trigger's own is there. */
static bool is_followed(struct triggers *triggers, const struct trigger *trigger)
{
    if (trigger->line_count < 2) {
        return false;
    }
    uint32_t length = trigger->lines[0].length;
    const struct trigger next = {
        .address = trigger->address + length,
        .ram_offset = trigger->ram_offset + (int32_t)length,
        .lines = trigger->lines + 1,
        .line_count = trigger->line_count - 1,
    };
    return next.lines->is_instruction && next.lines->address == next.address &&
           is_seen_at(triggers, &next, triggers->machine->pc + length);
}

static bool is_present(struct triggers *triggers, const struct trigger *trigger)
{
    return trigger->ram_offset == ANY_OFFSET ||
           is_seen_at(triggers, trigger, triggers->machine->pc) ||
           (trigger->may_be_patched && is_followed(triggers, trigger));
}

static bool fires(struct triggers *triggers, struct trigger *trigger, unsigned heading)
{
    bool was_mid_block = trigger->is_mid_block;
    bool is_concerned = was_mid_block || (trigger->headings & heading);
    if (!is_concerned || !is_present(triggers, trigger)) {
        return false;
    }
    trigger->is_mid_block = heading & HEADING_AGAIN;
    if (was_mid_block) {
        set_breakpoints(triggers, trigger);
    }
    return !was_mid_block;
}

struct trigger_visit triggers_visit(struct triggers *triggers)
{
    struct machine *machine = triggers->machine;
    return (struct trigger_visit){machine->ops->heading(machine),
                                  triggers->first_links[machine->pc]};
}

static void renew_breakpoint(struct triggers *triggers, uint16_t address)
{
    uint8_t breakpoint = 0;
    for (uint32_t link = triggers->first_links[address]; link;
         link = link_at(triggers, link)->next) {
        breakpoint |= breakpoint_for(trigger_of(triggers, link), address);
    }
    triggers->machine->breakpoints[address] = breakpoint;
}

const struct trigger *triggers_next(struct triggers *triggers, struct trigger_visit *visit)
{
    while (visit->link) {
        struct trigger *trigger = trigger_of(triggers, visit->link);
        visit->link = link_at(triggers, visit->link)->next;
        if (fires(triggers, trigger, visit->heading)) {
            return trigger;
        }
    }
    renew_breakpoint(triggers, triggers->machine->pc);
    return NULL;
}

void triggers_free(struct triggers *triggers)
{
    free(triggers->all.items);
    free(triggers->links.items);
    free(triggers->instruction_counts);
}
