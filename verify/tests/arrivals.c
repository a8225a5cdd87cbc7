#include "verify/tests/arrivals.h"

#include "verify/source/code.h"
#include "verify/tests/expect_cpu.h"

#include <stdlib.h>

/* The most that one instruction adds to the stack. */
enum { PUSH_SIZE = 2 };

/* The labels among the points that share an address. It is kept with the first of them. */
struct neighbours {
    uint32_t first_label;
    uint32_t last_label;
    uint32_t first_taken;
    uint32_t last_taken;
};

struct point_state {
    struct neighbours neighbours;
    bool is_watched;
    bool is_muted;
    bool counts_all; /* but for the arrivals that have been begun */
    size_t breakpoint;
    VECTOR(int32_t) begun; /* for each such arrival, the lowest stack level at which it counts */
};

/* A jump, under the address that it is meant for. */
struct jump_entry {
    int test;
    uint16_t address;
    uint32_t point; /* the label at that address that it names, or NO_POINT */
    const struct jump *jump;
};

struct arrivals {
    const struct program *program;
    const struct checks *checks;
    struct breakpoints *breakpoints;
    struct machine *machine;
    bool (*arrive)(void *owner, size_t point);
    void *owner;

    struct point_state *points; /* by number */
    struct jump_entry *jumps;   /* by test, then by address */
    VECTOR(uint32_t) watched;

    bool has_started;
    size_t lasting_point_count;
    size_t lasting_breakpoint_count;
    const struct test *test;
};

static struct neighbours *neighbours_of(const struct arrivals *arrivals, uint32_t point)
{
    return &arrivals->points[checks_point(arrivals->checks, point)->first].neighbours;
}

static void include_point(uint32_t point, uint32_t *first, uint32_t *last)
{
    *first = *first && *first < point ? *first : point;
    *last = *last > point ? *last : point;
}

static void find_neighbours(struct arrivals *arrivals)
{
    const struct checks *checks = arrivals->checks;
    for (uint32_t point = 1; point <= checks->points.count; point++) {
        struct neighbours *neighbours = neighbours_of(arrivals, point);
        if (checks_point(checks, point)->is_label) {
            include_point(point, &neighbours->first_label, &neighbours->last_label);
        }
    }
    VECTOR_EACH (point, checks->taken_points) {
        struct neighbours *neighbours = neighbours_of(arrivals, *point);
        include_point(*point, &neighbours->first_taken, &neighbours->last_taken);
    }
}

/* `label + &8000` names the label too, if that is where its page or its file can be seen. */
static struct jump_entry make_entry(const struct arrivals *arrivals, const struct jump *jump)
{
    struct jump_entry entry = {jump->test, jump->target, NO_POINT, jump};
    if (jump->point == NO_POINT) {
        return entry;
    }
    struct anchor label = checks_point(arrivals->checks, jump->point)->anchor;
    struct place_address addresses[PLACE_ADDRESS_LIMIT];
    addresses[0].address = anchor_address(label);
    size_t count = jump->target == addresses[0].address
                       ? 1
                       : places_list_addresses(arrivals->breakpoints->blocks, label, addresses);
    for (size_t i = 0; i < count; i++) {
        if (addresses[i].address == jump->target) {
            entry.address = addresses[0].address;
            entry.point = jump->point;
        }
    }
    return entry;
}

static int compare_jumps(const void *left, const void *right)
{
    const struct jump_entry *a = left;
    const struct jump_entry *b = right;
    return a->test != b->test ? a->test - b->test : a->address - b->address;
}

struct arrivals *arrivals_create(struct breakpoints *breakpoints,
                                 bool (*arrive)(void *owner, size_t point), void *owner)
{
    const struct program *program = breakpoints->blocks->program;
    const struct checks *checks = program->checks;
    struct arrivals *arrivals = memory_alloc(sizeof *arrivals);
    *arrivals = (struct arrivals){
        .program = program,
        .checks = checks,
        .breakpoints = breakpoints,
        .machine = breakpoints->machine,
        .arrive = arrive,
        .owner = owner,
        .points = memory_alloc_touched((checks->points.count + 1) * sizeof *arrivals->points),
        .jumps = memory_alloc((checks->jumps.count + 1) * sizeof *arrivals->jumps),
    };
    find_neighbours(arrivals);
    for (size_t i = 0; i < checks->jumps.count; i++) {
        arrivals->jumps[i] = make_entry(arrivals, &checks->jumps.items[i]);
    }
    qsort(arrivals->jumps, checks->jumps.count, sizeof *arrivals->jumps, compare_jumps);
    return arrivals;
}

static struct anchor anchor_of(const struct arrivals *arrivals, uint32_t point)
{
    return checks_point(arrivals->checks, point)->anchor;
}

static bool is_seen_at(const struct arrivals *arrivals, uint32_t point, uint16_t address)
{
    const struct breakpoints *breakpoints = arrivals->breakpoints;
    return places_is_copy_at(breakpoints->blocks,
                             breakpoints_resolve(breakpoints, anchor_of(arrivals, point)), address);
}

static void enable_if_wanted(struct arrivals *arrivals, uint32_t point)
{
    const struct point_state *state = &arrivals->points[point];
    bool is_wanted = (state->counts_all && !state->is_muted) || state->begun.count > 0;
    breakpoints_set_outcomes(arrivals->breakpoints, state->breakpoint, is_wanted ? OUTCOME_ANY : 0);
}

static void begin_arrival(struct arrivals *arrivals, uint32_t point, int32_t lowest_level)
{
    struct point_state *state = &arrivals->points[point];
    /* Any from as deep in the stack belong to calls that never came back. */
    while (state->begun.count && *VECTOR_LAST(state->begun) <= lowest_level) {
        state->begun.count--;
    }
    *VECTOR_ADD(state->begun) = lowest_level;
    enable_if_wanted(arrivals, point);
}

static bool reach_point(void *context, size_t point)
{
    struct arrivals *arrivals = context;
    struct point_state *state = &arrivals->points[point];
    bool was_begun =
        state->begun.count && cpu_stack_level(arrivals->machine) >= *VECTOR_LAST(state->begun);
    if (was_begun) {
        state->begun.count--;
        enable_if_wanted(arrivals, point);
    }
    return was_begun == state->counts_all || arrivals->arrive(arrivals->owner, point);
}

static bool fall_to_point(void *context, size_t point)
{
    struct arrivals *arrivals = context;
    int32_t level = cpu_stack_level(arrivals->machine);
    bool is_call = (arrivals->breakpoints->outcome & OUTCOME_CALL) == OUTCOME_CALL;
    if (!is_call) {
        level = cpu_will_move_stack(arrivals->machine) ? 0 : level - PUSH_SIZE;
    }
    begin_arrival(arrivals, point, level);
    return true;
}

/* The operand may have been patched, or another bank may be at the address. */
static bool jump_to_point(void *context, size_t point)
{
    struct arrivals *arrivals = context;
    uint16_t target = code_decode(arrivals->machine, arrivals->machine->pc).address;
    if (is_seen_at(arrivals, point, target)) {
        begin_arrival(arrivals, point, cpu_stack_level(arrivals->machine) - PUSH_SIZE);
    }
    return true;
}

static void watch_way_in(struct arrivals *arrivals, uint32_t point, struct anchor anchor,
                         bool is_jump)
{
    breakpoints_add(arrivals->breakpoints, (struct breakpoint){
                                               .anchor = anchor,
                                               .outcomes = is_jump ? OUTCOME_TAKEN : OUTCOME_NEXT,
                                               .order = AFTER_POINTS + 1,
                                               .hit = is_jump ? jump_to_point : fall_to_point,
                                               .owner = arrivals,
                                               .subject = point,
                                           });
}

static bool ends_at(const struct program_line *line, struct anchor anchor)
{
    return line->section == anchor.section && line->offset + line->length == anchor_offset(anchor);
}

static enum instruction_flow flow_of(const struct arrivals *arrivals,
                                     const struct program_line *line)
{
    const uint8_t bytes[LONGEST_INSTRUCTION] = {line->first_byte};
    enum instruction_set set = arrivals->machine->instruction_set;
    return line->is_instruction ? instruction_decode(set, bytes, 0).flow : FLOW_NEXT;
}

/* The line before the point, or a call whose arguments fill the lines between; or NULL. */
static const struct program_line *find_line_before(const struct arrivals *arrivals, uint32_t number)
{
    const struct point *point = checks_point(arrivals->checks, number);
    const struct program_line *lines =
        point->test == NO_TEST ? arrivals->program->lines.items : arrivals->test->lines;
    if (point->lines_before == 0 || !ends_at(&lines[point->lines_before - 1], point->anchor)) {
        return NULL;
    }
    const struct program_line *last = &lines[point->lines_before - 1];
    const struct program_line *call = last;
    while (call > lines && !call->is_instruction && ends_at(call - 1, program_line_anchor(call))) {
        call--;
    }
    return flow_of(arrivals, call) == FLOW_CALL ? call : last;
}

static const struct jump_entry *find_first_jump(const struct arrivals *arrivals,
                                                const struct jump_entry *key)
{
    size_t low = 0;
    size_t high = arrivals->checks->jumps.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_jumps(&arrivals->jumps[middle], key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &arrivals->jumps[low];
}

/* With no label to go by, a jump lands before everything at its target, unless it closes a loop. */
static bool passes(const struct arrivals *arrivals, const struct jump_entry *entry, uint32_t point)
{
    const struct checks *checks = arrivals->checks;
    const struct jump *jump = entry->jump;
    if (entry->point &&
        checks_point(checks, entry->point)->first == checks_point(checks, point)->first) {
        return entry->point <= point;
    }
    return jump->is_call || jump->target > anchor_address(jump->anchor) ||
           jump->anchor.section != checks_point(checks, point)->anchor.section;
}

enum jump_action { COUNT_PASSING, WATCH_JUMPS };

/* Visits the jumps of a test, or of the program, to the point's address. Returns how many pass it.
 */
static size_t visit_jumps(struct arrivals *arrivals, uint32_t point, int test,
                          enum jump_action action)
{
    const struct jump_entry key = {
        .test = test, .address = anchor_address(checks_point(arrivals->checks, point)->anchor)};
    const struct jump_entry *end = arrivals->jumps + arrivals->checks->jumps.count;
    size_t count = 0;
    for (const struct jump_entry *entry = find_first_jump(arrivals, &key);
         entry < end && compare_jumps(entry, &key) == 0; entry++) {
        bool does_pass = passes(arrivals, entry, point);
        count += does_pass;
        if (action == WATCH_JUMPS && does_pass != arrivals->points[point].counts_all) {
            watch_way_in(arrivals, point, entry->jump->anchor, true);
        }
    }
    return count;
}

static bool has_label_after(const struct arrivals *arrivals, uint32_t point)
{
    return neighbours_of(arrivals, point)->last_label > point;
}

static bool has_label_before(const struct arrivals *arrivals, uint32_t point)
{
    uint32_t first_label = neighbours_of(arrivals, point)->first_label;
    return first_label && first_label <= point;
}

static bool is_entry_of_file(const struct arrivals *arrivals, uint32_t point)
{
    VECTOR_EACH (file, arrivals->program->files) {
        if (file->is_saved && (uint16_t)file->exec == anchor_address(anchor_of(arrivals, point))) {
            return true;
        }
    }
    return false;
}

/* Through a vector, a table or a pushed address, or from a loader. */
static bool may_be_reached_indirectly(struct arrivals *arrivals, uint32_t point, bool is_timed)
{
    const struct neighbours *neighbours = neighbours_of(arrivals, point);
    bool is_taken_after = neighbours->last_taken > point;
    if (neighbours->first_taken && neighbours->first_taken <= point) {
        return is_timed || !is_taken_after;
    }
    if (has_label_before(arrivals, point) && is_entry_of_file(arrivals, point)) {
        return true;
    }
    const struct program_line *before = find_line_before(arrivals, point);
    enum instruction_flow flow = before ? flow_of(arrivals, before) : FLOW_END;
    bool has_direct_way_in = (flow != FLOW_END && flow != FLOW_JUMP) ||
                             visit_jumps(arrivals, point, NO_TEST, COUNT_PASSING) > 0;
    bool is_start = arrivals->test && checks_point(arrivals->checks, point)->test != NO_TEST &&
                    anchor_address(anchor_of(arrivals, point)) == arrivals->test->start;
    return !is_taken_after && !has_direct_way_in && !is_start &&
           (!before || has_label_before(arrivals, point));
}

static void watch_jumps_in_test(struct arrivals *arrivals, uint32_t point)
{
    if (arrivals->test && has_label_after(arrivals, point)) {
        visit_jumps(arrivals, point, (int)(arrivals->test - arrivals->checks->tests.items),
                    WATCH_JUMPS);
    }
}

void arrivals_watch(struct arrivals *arrivals, uint32_t point, bool is_timed)
{
    struct point_state *state = &arrivals->points[point];
    if (state->is_watched) {
        return;
    }
    *VECTOR_ADD(arrivals->watched) = point;
    state->is_watched = true;
    state->counts_all =
        !has_label_after(arrivals, point) || may_be_reached_indirectly(arrivals, point, is_timed);
    state->breakpoint =
        breakpoints_add(arrivals->breakpoints, (struct breakpoint){
                                                   .anchor = anchor_of(arrivals, point),
                                                   .outcomes = state->counts_all ? OUTCOME_ANY : 0,
                                                   .order = point,
                                                   .is_label = is_timed,
                                                   .hit = reach_point,
                                                   .owner = arrivals,
                                                   .subject = point,
                                               });
    if (!has_label_after(arrivals, point)) {
        return;
    }
    const struct program_line *before = find_line_before(arrivals, point);
    if (before && !state->counts_all) {
        watch_way_in(arrivals, point, program_line_anchor(before), false);
    }
    visit_jumps(arrivals, point, NO_TEST, WATCH_JUMPS);
    watch_jumps_in_test(arrivals, point);
}

void arrivals_mute(struct arrivals *arrivals, uint32_t point, bool is_muted)
{
    arrivals->points[point].is_muted = is_muted;
    enable_if_wanted(arrivals, point);
}

void arrivals_restart(struct arrivals *arrivals)
{
    if (!arrivals->has_started) {
        arrivals->has_started = true;
        arrivals->lasting_point_count = arrivals->watched.count;
        arrivals->lasting_breakpoint_count = arrivals->breakpoints->all.count;
    }
    arrivals->test = NULL;
    breakpoints_restart(arrivals->breakpoints, arrivals->lasting_breakpoint_count);
    for (size_t i = 0; i < arrivals->watched.count; i++) {
        uint32_t point = arrivals->watched.items[i];
        arrivals->points[point].begun.count = 0;
        arrivals->points[point].is_muted = false;
        arrivals->points[point].is_watched = i < arrivals->lasting_point_count;
        if (i < arrivals->lasting_point_count) {
            enable_if_wanted(arrivals, point);
        }
    }
    arrivals->watched.count = arrivals->lasting_point_count;
}

void arrivals_add_test(struct arrivals *arrivals, const struct test *test)
{
    arrivals->test = test;
    VECTOR_EACH (point, arrivals->watched) {
        watch_jumps_in_test(arrivals, *point);
    }
}

void arrivals_copy(struct arrivals *arrivals, const struct arrivals *from)
{
    arrivals_restart(arrivals);
    VECTOR_EACH (point, arrivals->watched) {
        arrivals->points[*point].is_muted = from->points[*point].is_muted;
        VECTOR_COPY(arrivals->points[*point].begun, from->points[*point].begun);
    }
    breakpoints_copy_state(arrivals->breakpoints, from->breakpoints);
}

/* A program is entered at a label, and a test at its top. */
void arrivals_begin(struct arrivals *arrivals)
{
    VECTOR_EACH (point, arrivals->watched) {
        bool is_on_the_way = !arrivals->points[*point].counts_all &&
                             (has_label_before(arrivals, *point) ||
                              checks_point(arrivals->checks, *point)->lines_before == 0);
        if (is_on_the_way && is_seen_at(arrivals, *point, arrivals->machine->pc)) {
            begin_arrival(arrivals, *point, 0);
        }
    }
}

void arrivals_free(struct arrivals *arrivals)
{
    for (size_t i = 0; i <= arrivals->checks->points.count; i++) {
        free(arrivals->points[i].begun.items);
    }
    free(arrivals->points);
    free(arrivals->jumps);
    free(arrivals->watched.items);
    free(arrivals);
}
