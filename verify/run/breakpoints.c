#include "verify/run/breakpoints.h"

#include "asm/testing/checks.h"

#include <stdlib.h>

struct paging paging_now(const struct machine *machine)
{
    struct paging paging;
    for (size_t i = 0; i < COUNT_OF(paging.pages); i++) {
        paging.pages[i] = machine->ops->physical(machine, i * SMALLEST_PAGE);
    }
    return paging;
}

void breakpoints_start(struct breakpoints *breakpoints, const struct block_tracker *blocks)
{
    *breakpoints = (struct breakpoints){.blocks = blocks, .machine = blocks->machine};
}

/* One table for every address would cost a small test more than all else that it does. */
static struct address_links *links_at(struct breakpoints *breakpoints, uint16_t address)
{
    struct address_links **table = &breakpoints->by_address[address / LINK_TABLE_SIZE];
    if (!*table) {
        *table = memory_alloc(LINK_TABLE_SIZE * sizeof **table);
    }
    return &(*table)[address % LINK_TABLE_SIZE];
}

static struct breakpoint_link *link_at(const struct breakpoints *breakpoints, uint32_t number)
{
    return &breakpoints->links.items[number - 1];
}

static struct breakpoint *breakpoint_of(const struct breakpoints *breakpoints, uint32_t number)
{
    return &breakpoints->all.items[link_at(breakpoints, number)->breakpoint];
}

/* What the machine must stop for at a link. In a block instruction, that is the last round. */
static uint8_t stop_for(const struct breakpoints *breakpoints, uint32_t number)
{
    const struct breakpoint *breakpoint = breakpoint_of(breakpoints, number);
    int32_t page_byte = link_at(breakpoints, number)->at.physical;
    unsigned outcomes =
        breakpoint->is_mid_block ? OUTCOME_ANY & ~OUTCOME_REPEAT : breakpoint->outcomes;
    return outcomes && page_byte != NO_ADDRESS ? breakpoint_in_page(page_byte) : outcomes;
}

static void add_link(struct breakpoints *breakpoints, size_t index, struct place_address at)
{
    uint32_t order = breakpoints->all.items[index].order;
    *VECTOR_ADD(breakpoints->links) = (struct breakpoint_link){.breakpoint = index, .at = at};
    /* A loop can put thousands at one address, so the search starts from the last if it may. */
    uint32_t last = links_at(breakpoints, at.address)->last_added;
    bool follows_last = last && breakpoint_of(breakpoints, last)->order <= order;
    uint32_t *slot = follows_last ? &link_at(breakpoints, last)->next
                                  : &links_at(breakpoints, at.address)->first;
    while (*slot && breakpoint_of(breakpoints, *slot)->order <= order) {
        slot = &link_at(breakpoints, *slot)->next;
    }
    VECTOR_LAST(breakpoints->links)->next = *slot;
    *slot = breakpoints->links.count;
    links_at(breakpoints, at.address)->last_added = *slot;
}

static void tell_machine(struct breakpoints *breakpoints, size_t index)
{
    for (uint32_t number = breakpoints->all.items[index].first_link;
         number <= breakpoints->links.count && link_at(breakpoints, number)->breakpoint == index;
         number++) {
        uint16_t address = link_at(breakpoints, number)->at.address;
        breakpoints->machine->breakpoints[address] |= stop_for(breakpoints, number);
    }
}

struct anchor breakpoints_resolve(const struct breakpoints *breakpoints, struct anchor anchor)
{
    if (anchor.section == TEST_SECTION) {
        int32_t physical = paging_physical(&breakpoints->test_paging, anchor.offset);
        anchor.section = physical < 0 ? NO_SECTION : PHYSICAL_SECTION;
        anchor.offset = physical;
    }
    return anchor;
}

size_t breakpoints_add(struct breakpoints *breakpoints, struct breakpoint breakpoint)
{
    /* A machine runs faster while it has no array. */
    if (!breakpoints->machine->breakpoints) {
        breakpoints->machine->breakpoints = memory_alloc(ADDRESS_COUNT);
    }
    size_t index = breakpoints->all.count;
    breakpoint.first_link = breakpoints->links.count + 1;
    *VECTOR_ADD(breakpoints->all) = breakpoint;
    struct place_address addresses[PLACE_ADDRESS_LIMIT];
    size_t count = places_list_addresses(
        breakpoints->blocks, breakpoints_resolve(breakpoints, breakpoint.anchor), addresses);
    for (size_t i = 0; i < count; i++) {
        add_link(breakpoints, index, addresses[i]);
    }
    tell_machine(breakpoints, index);
    return index;
}

void breakpoints_set_outcomes(struct breakpoints *breakpoints, size_t index, unsigned outcomes)
{
    breakpoints->all.items[index].outcomes = outcomes;
    tell_machine(breakpoints, index);
}

/* Takes out of an address's list the links of all but the first `count` breakpoints. */
static void unlink_after(struct breakpoints *breakpoints, uint16_t address, size_t count)
{
    for (uint32_t *slot = &links_at(breakpoints, address)->first; *slot;) {
        struct breakpoint_link *link = link_at(breakpoints, *slot);
        if (link->breakpoint >= count) {
            *slot = link->next;
        } else {
            slot = &link->next;
        }
    }
    links_at(breakpoints, address)->last_added = 0;
}

void breakpoints_restart(struct breakpoints *breakpoints, size_t count)
{
    while (breakpoints->links.count && VECTOR_LAST(breakpoints->links)->breakpoint >= count) {
        unlink_after(breakpoints, VECTOR_LAST(breakpoints->links)->at.address, count);
        breakpoints->links.count--;
    }
    breakpoints->all.count = count;
    for (size_t i = 0; i < count; i++) {
        if (breakpoints->all.items[i].is_mid_block) {
            breakpoints->all.items[i].is_mid_block = false;
            tell_machine(breakpoints, i);
        }
    }
}

void breakpoints_copy_state(struct breakpoints *breakpoints, const struct breakpoints *from)
{
    breakpoints->has_test_code = from->has_test_code;
    breakpoints->test_paging = from->test_paging;
    for (size_t i = 0; i < breakpoints->all.count; i++) {
        breakpoints->all.items[i].is_mid_block = from->all.items[i].is_mid_block;
        breakpoints_set_outcomes(breakpoints, i, from->all.items[i].outcomes);
    }
}

static bool is_met(const struct breakpoints *breakpoints, const struct breakpoint *breakpoint)
{
    if (breakpoint->anchor.section == TEST_SECTION && !breakpoints->has_test_code) {
        return false;
    }
    uint16_t pc = breakpoints->machine->pc;
    struct anchor anchor = breakpoints_resolve(breakpoints, breakpoint->anchor);
    return breakpoint->is_label ? places_is_at(breakpoints->blocks, anchor, pc)
                                : places_is_copy_at(breakpoints->blocks, anchor, pc);
}

static bool is_hit(struct breakpoints *breakpoints, size_t index)
{
    struct breakpoint *breakpoint = &breakpoints->all.items[index];
    bool was_mid_block = breakpoint->is_mid_block;
    bool is_concerned = was_mid_block || (breakpoint->outcomes & breakpoints->outcome);
    if (!is_concerned || !is_met(breakpoints, breakpoint)) {
        return false;
    }
    breakpoint->is_mid_block =
        !breakpoint->counts_rounds && (breakpoints->outcome & OUTCOME_REPEAT);
    if (was_mid_block) {
        tell_machine(breakpoints, index);
    }
    return !was_mid_block;
}

void breakpoints_hit(struct breakpoints *breakpoints)
{
    struct machine *machine = breakpoints->machine;
    uint32_t first = links_at(breakpoints, machine->pc)->first;
    breakpoints->outcome = machine->ops->outcome(machine);
    for (uint32_t number = first; number; number = link_at(breakpoints, number)->next) {
        const struct breakpoint *breakpoint = breakpoint_of(breakpoints, number);
        if (is_hit(breakpoints, link_at(breakpoints, number)->breakpoint) &&
            !breakpoint->hit(breakpoint->owner, breakpoint->subject)) {
            return;
        }
    }
    machine->breakpoints[machine->pc] = 0;
    for (uint32_t number = first; number; number = link_at(breakpoints, number)->next) {
        machine->breakpoints[machine->pc] |= stop_for(breakpoints, number);
    }
}

void breakpoints_free(struct breakpoints *breakpoints)
{
    if (breakpoints->machine) {
        free(breakpoints->machine->breakpoints);
    }
    free(breakpoints->all.items);
    free(breakpoints->links.items);
    for (size_t i = 0; i < COUNT_OF(breakpoints->by_address); i++) {
        free(breakpoints->by_address[i]);
    }
}
