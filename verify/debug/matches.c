#include "verify/debug/matches.h"

#include "base/extremes.h"
#include "sim/stand_in.h"
#include "verify/debug/hits.h"

struct debug_site {
    size_t point;
    size_t level;
};

/* Forwards the first match wins, and backwards the last. */
static bool is_better(const struct debugger *debugger, uint64_t cycle, uint64_t best)
{
    const struct debug_search *search = &debugger->search;
    if (debugger_is_going_back(debugger)) {
        return cycle < search->to && (best == NEVER || cycle > best);
    }
    return cycle != search->ignored_cycle && cycle < best;
}

static bool could_match(const struct debugger *debugger, uint64_t cycle)
{
    return is_better(debugger, cycle, debugger->search.match.cycle);
}

/* For a breakpoint whose condition is tried later, by search_confirm_match(). */
static void note_point(struct debugger *debugger, struct stop_point *point, uint64_t cycle,
                       size_t level)
{
    if (is_better(debugger, cycle, point->match_cycle)) {
        point->match_cycle = cycle;
    }
    if (could_match(debugger, cycle)) {
        debugger->search.match = (struct debug_match){cycle, point->id, .level = level};
    }
}

void matches_forget(struct debugger *debugger)
{
    debugger->search.match.cycle = NEVER;
    VECTOR_EACH (point, debugger->points) {
        point->match_cycle = NEVER;
    }
}

/* If another breakpoint on this instruction has stopped, this one still counts and prints. */
static bool is_new_hit(const struct debugger *debugger, uint64_t cycle)
{
    const struct debug_search *search = &debugger->search;
    const struct stop_point *matched =
        cycle == search->match.cycle ? debugger_find_point(debugger, search->match.point_id) : NULL;
    return (could_match(debugger, cycle) || (matched && matched->kind != STOP_POINT_DATA)) &&
           cycle != search->hit_cycle && !playhead_is_mid_instruction(&debugger->playhead);
}

static bool hit_site(void *context, size_t index)
{
    struct debugger *debugger = context;
    const struct debug_site *site = &debugger->sites.items[index];
    struct stop_point *point = &debugger->points.items[site->point];
    uint64_t cycle = debugger_cycle(debugger);
    if (is_new_hit(debugger, cycle) && hits_should_stop(debugger, point)) {
        debugger->search.match = (struct debug_match){cycle, point->id, .level = site->level};
    }
    return true;
}

static bool covers(const struct debugger *debugger, const struct stop_point *point,
                   uint16_t address)
{
    const struct block_tracker *blocks = &debugger->playhead.map.blocks;
    struct place_address starts[PLACE_ADDRESS_LIMIT];
    size_t count = places_list_addresses(blocks, point->sites.items->anchor, starts);
    for (size_t i = 0; i < count; i++) {
        uint16_t index = address - starts[i].address;
        if (index < point->length &&
            places_is_copy_at(blocks, anchor_plus(point->sites.items->anchor, index), address)) {
            return true;
        }
    }
    return false;
}

/*
 * A cycle within the instruction, or at its end. Going backwards it is one less, so that an access
 * that has only just been made is found. A read bears the cycle in which its instruction starts,
 * and so does a trap's write. A block instruction's reads are reported by the step after it.
 */
static uint64_t cycle_of_access(const struct debugger *debugger, const struct machine_write *access)
{
    bool is_going_back = debugger_is_going_back(debugger);
    if (access->is_read) {
        return is_going_back ? access->cycle
                             : later(access->cycle + 1, debugger->search.step_cycle);
    }
    bool is_trap = stand_in_trap_at(debugger->playhead.machine, access->pc) != STAND_IN_NO_TRAP;
    return later(access->cycle + is_trap, debugger_cycle(debugger) + 1) - is_going_back;
}

void matches_note_access(void *context, const struct machine_write *access)
{
    struct debugger *debugger = context;
    if (access->video_register || !debugger->is_watched[access->address]) {
        return;
    }
    uint64_t cycle = cycle_of_access(debugger, access);
    VECTOR_EACH (point, debugger->points) {
        if ((access->is_read ? point->on_read : point->on_write) &&
            covers(debugger, point, access->address)) {
            note_point(debugger, point, cycle, LINE_LEVEL_LIMIT);
        }
    }
}

static void follow_basic(struct debugger *debugger, place_t place, uint64_t cycle)
{
    struct debug_search *search = &debugger->search;
    if (place == NO_PLACE) {
        return;
    }
    const struct machine *machine = debugger->playhead.machine;
    struct basic_position position = machine->ops->basic_position(machine);
    bool is_jumped_into = place != search->basic_place && !position.is_after_call;
    search->basic_place = place;
    if (!position.begins_line && !is_jumped_into) {
        return;
    }
    VECTOR_EACH (point, debugger->points) {
        if (point->basic_place == place) {
            note_point(debugger, point, cycle, 0);
        }
    }
}

static void follow_stepping(struct debugger *debugger, struct location location, uint64_t cycle)
{
    struct debug_search *search = &debugger->search;
    const struct call_stack *stack = &debugger->playhead.profile->stack;
    struct step_point point =
        step_point_at(debugger->playhead.machine, location, stack->activations, stack->depth);
    bool is_at_match = cycle == search->match.cycle;
    if ((is_at_match || could_match(debugger, cycle)) &&
        stepping_may_end(&search->stepping, &point,
                         search->has_previous ? &search->previous : NULL)) {
        search->match = is_at_match ? search->match : (struct debug_match){.cycle = cycle};
        search->match.ends_step = true;
    }
    if (location_place(location) != NO_PLACE &&
        point.interrupt_depth <= search->stepping.start.interrupt_depth) {
        search->previous = point;
        search->has_previous = true;
    }
}

/* A trap that passes time is shown again wherever a run happens to have stopped in it. */
static bool is_trap_going_on(const struct debugger *debugger, uint16_t pc)
{
    if (pc != debugger->search.last_pc || debugger->search.stepping.granularity != BY_INSTRUCTION) {
        return false;
    }
    enum stand_in_trap trap = stand_in_trap_at(debugger->playhead.machine, pc);
    return trap == STAND_IN_SPENDS || trap == STAND_IN_WAITS;
}

/* The machine shows a block instruction only as it begins. */
void matches_restart_reads(struct debugger *debugger)
{
    debugger->reads.is_in_block = false;
    if (debugger->reads.machine && playhead_is_mid_instruction(&debugger->playhead)) {
        struct machine_step step = machine_next_step(debugger->playhead.machine);
        reads_step(&debugger->reads, &step);
    }
}

void matches_note_step(void *context, const struct machine_step *step)
{
    struct debugger *debugger = context;
    if (debugger->reads.machine) {
        debugger->search.step_cycle = step->cycle;
        reads_step(&debugger->reads, step);
    }
    if (step->is_interrupt) {
        return;
    }
    struct location location = location_of_step(&debugger->playhead.map, step);
    follow_basic(debugger, location.basic_place, step->cycle);
    if (debugger_is_stepping(debugger) && !is_trap_going_on(debugger, step->pc)) {
        follow_stepping(debugger, location, step->cycle);
    }
    debugger->search.last_pc = step->pc;
}

static void watch_data(struct debugger *debugger, const struct stop_point *point)
{
    struct place_address starts[PLACE_ADDRESS_LIMIT];
    size_t count =
        places_list_addresses(&debugger->playhead.map.blocks, point->sites.items->anchor, starts);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t index = 0; index < point->length; index++) {
            debugger->is_watched[(uint16_t)(starts[i].address + index)] = true;
        }
    }
    if (point->on_read) {
        debugger->reads.machine = debugger->playhead.machine;
    }
}

static void watch_code(struct debugger *debugger, const struct stop_point *point)
{
    VECTOR_EACH (site, point->sites) {
        breakpoints_add(&debugger->playhead.breakpoints,
                        (struct breakpoint){.anchor = site->anchor,
                                            .outcomes = OUTCOME_ANY,
                                            .is_label = point->kind == STOP_POINT_LABEL,
                                            .hit = hit_site,
                                            .owner = debugger,
                                            .subject = debugger->sites.count});
        *VECTOR_ADD(debugger->sites) =
            (struct debug_site){point - debugger->points.items, site->level};
    }
}

static void list_wanted_marks(struct debugger *debugger)
{
    debugger->wanted.marks.count = 0;
    VECTOR_EACH (link, debugger->playhead.breakpoints.links) {
        *VECTOR_ADD(debugger->wanted.marks) = link->at.address;
    }
    VECTOR_EACH (point, debugger->points) {
        if (point->basic_place != NO_PLACE) {
            *VECTOR_ADD(debugger->wanted.marks) = point->basic_place;
        }
    }
}

void matches_apply_points(struct debugger *debugger)
{
    breakpoints_restart(&debugger->playhead.breakpoints, 0);
    memset(debugger->is_watched, 0, sizeof debugger->is_watched);
    debugger->sites.count = 0;
    debugger->reads.machine = NULL;
    debugger->wants_every_step = false;
    VECTOR_EACH (point, debugger->points) {
        (point->kind == STOP_POINT_DATA ? watch_data : watch_code)(debugger, point);
        debugger->wants_every_step |= point->on_read || point->basic_place != NO_PLACE;
        point->match_cycle = NEVER;
    }
    list_wanted_marks(debugger);
    debugger->playhead.watched.count = 0;
    for (uint32_t address = 0; address < ADDRESS_COUNT; address++) {
        if (debugger->is_watched[address]) {
            *VECTOR_ADD(debugger->playhead.watched) = address;
        }
    }
}
