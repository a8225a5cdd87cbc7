#include "verify/debug/debugger.h"

#include "base/extremes.h"
#include "verify/debug/hits.h"
#include "verify/debug/matches.h"
#include "verify/debug/visits.h"

#include <stdlib.h>

enum { FIRST_SPAN = 128, SPAN_GROWTH = 4, LONG_SPAN_FRAMES = 8, LONGEST_SPAN_FRAMES = 64 };

static uint64_t cycle_now(const struct debugger *debugger)
{
    return debugger->playhead.machine->cycle;
}

bool debugger_is_going_back(const struct debugger *debugger)
{
    enum motion motion = debugger->search.stepping.motion;
    return motion == MOVE_STEP_BACK || motion == MOVE_BACK;
}

static bool is_stepping(const struct debugger *debugger)
{
    return motion_is_step(debugger->search.stepping.motion);
}

static struct location location_of_pc(struct debugger *debugger)
{
    return location_now(&debugger->playhead.map, debugger->playhead.machine->pc);
}

struct stop_point *debugger_find_point(const struct debugger *debugger, int id)
{
    VECTOR_EACH (point, debugger->points) {
        if (point->id == id) {
            return point;
        }
    }
    return NULL;
}

static void stop(struct debugger *debugger, enum debug_stop reason, size_t level)
{
    debugger->stop = reason;
    debugger->level = level;
    debugger->point_id = debugger->search.match.point_id;
    if (!debugger->mark.is_at_last) {
        debugger->mark.count = visits_count_up_to(&debugger->recording, cycle_now(debugger));
    }
}

static void stop_at_line(struct debugger *debugger, enum debug_stop reason)
{
    stop(debugger, reason,
         stepping_level_at(debugger->playhead.map.program, location_of_pc(debugger)));
}

static void follow_seek(struct debugger *debugger)
{
    debugger->reads.is_in_block = false;
    debugger->search.has_previous = false;
    debugger->search.last_pc = playhead_last_pc(&debugger->playhead);
    debugger->search.basic_place = location_of_pc(debugger).basic_place;
}

static void seek(struct debugger *debugger, uint64_t cycle)
{
    playhead_seek(&debugger->playhead, cycle);
    debugger->mark.is_at_last = false;
    follow_seek(debugger);
}

static void seek_visit(struct debugger *debugger, const struct test_visit *visit)
{
    playhead_seek_visit(&debugger->playhead, visit);
    debugger->mark = (struct visit_mark){visit - debugger->recording.visits.items + 1, true};
    follow_seek(debugger);
}

const struct test_visit *debugger_visit(const struct debugger *debugger)
{
    struct visit_mark mark = debugger->mark;
    return mark.is_at_last ? &debugger->recording.visits.items[mark.count - 1] : NULL;
}

/* Goes there, and stops if it is to. */
static bool try_visit(struct debugger *debugger, const struct test_visit *visit)
{
    struct stop_point *point = visits_find_point(debugger, visit);
    seek_visit(debugger, visit);
    if (point && hits_should_stop(debugger, point)) {
        debugger->search.match.point_id = point->id;
        stop(debugger, DEBUG_AT_BREAKPOINT, LINE_LEVEL_LIMIT);
    } else if (is_stepping(debugger)) {
        stop(debugger, DEBUG_STEPPED, LINE_LEVEL_LIMIT);
    }
    return debugger->stop != DEBUG_MOVING;
}

static void stop_at_entry(struct debugger *debugger)
{
    uint64_t cycle = debugger->playhead.entry.cycle;
    if (visits_count_up_to(&debugger->recording, cycle)) {
        seek_visit(debugger, debugger->recording.visits.items);
    } else {
        seek(debugger, cycle);
    }
    stop_at_line(debugger, DEBUG_AT_ENTRY);
}

bool debugger_start(struct debugger *debugger, struct diagnostics *diagnostics)
{
    if (!debug_run_start(&debugger->recording, diagnostics)) {
        return false;
    }
    playhead_start(&debugger->playhead, &debugger->recording);
    debugger->reads = (struct reads){
        .is_wanted = debugger->is_watched, .report = matches_note_access, .context = debugger};
    debugger->left_cycle = cycle_now(debugger);
    stop_at_entry(debugger);
    return true;
}

/* Whether only a breakpoint can end the motion in the stretch that is being searched. */
static bool is_for_breakpoints_only(const struct debugger *debugger)
{
    return !is_stepping(debugger) || debugger->search.is_in_call;
}

static bool run_until(struct debugger *debugger, uint64_t cycle)
{
    bool wants_steps = !is_for_breakpoints_only(debugger) || debugger->wants_every_step;
    struct observer observer = {debugger, wants_steps ? matches_note_step : NULL,
                                .write = matches_note_access};
    debugger->mark.is_at_last = false;
    return playhead_run(&debugger->playhead, cycle, observer);
}

static void grow_span(struct debugger *debugger)
{
    uint64_t longest = (uint64_t)LONGEST_SPAN_FRAMES * debugger->playhead.machine->cycles_per_frame;
    debugger->search.span = earlier(debugger->search.span * SPAN_GROWTH, longest);
}

/* Most stretches hold no breakpoint, which a run at full speed can show. */
static bool is_clear_until(struct debugger *debugger, uint64_t cycle)
{
    enum { SHORTEST_TRIAL = 4096 };
    uint64_t start = cycle_now(debugger);
    if (!debugger->points.count) {
        return true;
    }
    if (debugger->wants_every_step || cycle < start + SHORTEST_TRIAL) {
        return false;
    }
    struct observer observer = {debugger, .write = matches_note_access};
    bool is_clear = playhead_passes_freely(&debugger->playhead, cycle, observer) &&
                    debugger->search.match.cycle == NEVER;
    debugger->search.match.cycle = NEVER;
    seek(debugger, start);
    return is_clear;
}

/* A step back cannot end in a call that it passes over, so it looks there only for breakpoints. */
static void plan_next_stretch(struct debugger *debugger)
{
    struct debug_search *search = &debugger->search;
    const struct playhead *playhead = &debugger->playhead;
    const struct call_stack *stack = &playhead->profile->stack;
    const struct activation *call =
        stepping_find_passed_call(&search->stepping, stack->activations, stack->depth);
    bool is_passing = is_stepping(debugger) && call && call->cycle + FIRST_SPAN < search->from;
    search->call_cycle = NEVER;
    grow_span(debugger);
    if (is_passing && debugger->points.count) {
        search->call_cycle = call->cycle;
        search->span = later(search->span, LONG_SPAN_FRAMES * playhead->machine->cycles_per_frame);
    } else if (is_passing || search->is_in_call) {
        search->from = is_passing ? call->cycle : search->from;
        search->span = FIRST_SPAN;
    } else {
        search->span += cycle_now(debugger) - playhead_last_step_cycle(playhead);
    }
}

/* The checkpoints know what code has run, but not which data it has used. */
static bool may_skip_stretches(const struct debugger *debugger)
{
    bool wants_any_instruction = !is_for_breakpoints_only(debugger) &&
                                 debugger->search.stepping.granularity == BY_INSTRUCTION;
    return !wants_any_instruction && !debugger->playhead.watched.count;
}

static uint64_t clear_since(struct debugger *debugger, uint64_t cycle)
{
    debugger->wanted.is_any_source = !is_for_breakpoints_only(debugger);
    uint64_t clear =
        checkpoints_clear_since(&debugger->playhead.checkpoints, &debugger->wanted, cycle);
    debugger->search.to = cycle;
    const struct test_visit *visit = visits_find_previous(debugger, clear);
    return visit ? visit->cycle : clear;
}

/* A long stretch starts at a checkpoint, which costs no seek. */
static uint64_t start_of_stretch(const struct debugger *debugger, uint64_t end)
{
    const struct playhead *playhead = &debugger->playhead;
    uint64_t span = debugger->search.span;
    uint64_t start = end - earlier(span, end - playhead->entry.cycle);
    if (span > (uint64_t)LONG_SPAN_FRAMES * playhead->machine->cycles_per_frame) {
        start = playhead_checkpoint_before(playhead, start);
    }
    if (may_skip_stretches(debugger) && end > start + 1) {
        /* What lies before that checkpoint may need no search. */
        start = later(start, playhead_checkpoint_before(playhead, end - 2));
    }
    return start;
}

/* The next stretch ends at that cycle, or sooner if nothing can lie between. */
static void search_before(struct debugger *debugger, uint64_t cycle)
{
    struct debug_search *search = &debugger->search;
    const struct playhead *playhead = &debugger->playhead;
    search->is_in_call = search->call_cycle != NEVER;
    uint64_t earliest = search->is_in_call ? search->call_cycle : playhead->entry.cycle;
    if (may_skip_stretches(debugger)) {
        cycle = earlier(cycle, later(clear_since(debugger, cycle), earliest) + 1);
    }
    seek(debugger, later(start_of_stretch(debugger, cycle), earliest));
    search->from = earlier(cycle_now(debugger), cycle);
    search->to = cycle;
    search->match.cycle = NEVER;
    search->is_clear = is_for_breakpoints_only(debugger) && is_clear_until(debugger, cycle);
    plan_next_stretch(debugger);
}

static void begin_search_before(struct debugger *debugger, uint64_t cycle)
{
    debugger->search.span = FIRST_SPAN;
    debugger->search.call_cycle = NEVER;
    search_before(debugger, cycle);
}

static void note_instruction(void *latest, const struct machine_step *step)
{
    *(uint64_t *)latest = step->cycle;
}

/* To the start of the instruction that was running in that cycle. */
static void seek_instruction(struct debugger *debugger, uint64_t cycle)
{
    struct playhead *playhead = &debugger->playhead;
    uint64_t latest = NEVER;
    for (uint64_t span = FIRST_SPAN; latest == NEVER; span *= SPAN_GROWTH) {
        uint64_t start = cycle - earlier(span, cycle - playhead->entry.cycle);
        playhead_seek(playhead, start);
        latest = start == playhead->entry.cycle ? start : NEVER;
        playhead_skim(playhead, cycle + 1, (struct observer){&latest, .step = note_instruction});
    }
    seek(debugger, latest);
}

/* The conditions of data and of BASIC's lines can be tried only once the machine is at the match.
 */
static bool confirm_match(struct debugger *debugger)
{
    struct debug_search *search = &debugger->search;
    struct stop_point *point = debugger_find_point(debugger, search->match.point_id);
    bool is_basic = point && point->basic_place != NO_PLACE;
    bool is_untried = is_basic || (point && point->kind == STOP_POINT_DATA);
    if (is_untried ? hits_should_stop(debugger, point) : point != NULL) {
        return true;
    }
    if (is_basic) {
        search->ignored_cycle = search->match.cycle;
    }
    search->match.point_id = 0;
    return search->match.ends_step;
}

static void stop_at_match(struct debugger *debugger)
{
    const struct debug_search *search = &debugger->search;
    const struct stepping *stepping = &search->stepping;
    if (search->match.point_id) {
        stop(debugger, DEBUG_AT_BREAKPOINT, search->match.level);
    } else if (stepping->granularity == BY_LINE) {
        stop_at_line(debugger, DEBUG_STEPPED);
    } else {
        stop(debugger, DEBUG_STEPPED, LINE_LEVEL_LIMIT);
    }
}

/* A data breakpoint stops on the instruction that makes the access, but is tried after it. */
static void take_last_match(struct debugger *debugger)
{
    struct debug_match match = debugger->search.match;
    const struct stop_point *point = debugger_find_point(debugger, match.point_id);
    bool is_data = point && point->kind == STOP_POINT_DATA;
    seek(debugger, match.cycle + is_data);
    if (!confirm_match(debugger)) {
        begin_search_before(debugger, match.cycle);
        return;
    }
    if (is_data) {
        seek_instruction(debugger, match.cycle);
    }
    stop_at_match(debugger);
}

static void take_last_visit(struct debugger *debugger, const struct test_visit *visit)
{
    if (!try_visit(debugger, visit)) {
        debugger->search.visit = debugger->mark.count - 1;
        begin_search_before(debugger, visit->cycle);
    }
}

static void advance_backwards(struct debugger *debugger)
{
    struct debug_search *search = &debugger->search;
    uint64_t before = cycle_now(debugger);
    if (!search->is_clear && before < search->to &&
        (run_until(debugger, search->to) || cycle_now(debugger) > before)) {
        return;
    }
    const struct test_visit *visit = visits_find_previous(
        debugger, search->match.cycle == NEVER ? search->from : search->match.cycle + 1);
    if (visit) {
        take_last_visit(debugger, visit);
    } else if (search->match.cycle != NEVER) {
        take_last_match(debugger);
    } else if (search->from > debugger->playhead.entry.cycle) {
        /* The first instruction is tried again, as the one before it may now decide. */
        search_before(debugger, earlier(search->from + 1, search->to));
    } else {
        stop_at_entry(debugger);
    }
}

/* A test's action that has failed is where the user can still change its outcome. */
static void stop_at_end(struct debugger *debugger)
{
    const struct debug_run *recording = &debugger->recording;
    bool has_failed = debug_run_has_failed(recording);
    const struct test_visit *last = recording->visits.count ? VECTOR_LAST(recording->visits) : NULL;
    if (has_failed && last && last->cycle == recording->end_cycle &&
        last->action->place == recording->run->failure.place) {
        seek_visit(debugger, last);
    } else {
        seek(debugger, recording->end_cycle);
    }
    stop(debugger, has_failed ? DEBUG_AT_FAILURE : DEBUG_ENDED, LINE_LEVEL_LIMIT);
}

static void advance_forwards(struct debugger *debugger)
{
    struct debug_search *search = &debugger->search;
    uint64_t before = cycle_now(debugger);
    uint64_t until = earlier(before + search->span, debugger->recording.end_cycle);
    const struct test_visit *visit = visits_find_next(debugger, until);
    if (visit && visit->cycle == before) {
        try_visit(debugger, visit);
        search->visit = debugger->mark.count;
        return;
    }
    bool is_at_breakpoint = run_until(debugger, visit ? visit->cycle : until);
    grow_span(debugger);
    if (visit && visit->cycle == cycle_now(debugger) && search->match.cycle == NEVER) {
        return;
    }
    if (!is_at_breakpoint && cycle_now(debugger) == before) {
        /* The program has ended, which the recording sees only when it tries to go on. */
        debug_run_reach(&debugger->recording, before + 1);
    }
    bool has_match = search->match.cycle != NEVER;
    if (has_match && search->match.cycle != cycle_now(debugger)) {
        seek(debugger, search->match.cycle);
    }
    if (!hits_catch_up_recording(debugger)) {
        stop_at_end(debugger);
    } else if (has_match && confirm_match(debugger)) {
        stop_at_match(debugger);
    } else if (has_match) {
        search->match.cycle = NEVER;
        search->span = FIRST_SPAN;
    } else if (is_at_breakpoint) {
        /* An edit here would bring the playhead to the same breakpoint again. */
        search->ignored_cycle = cycle_now(debugger);
    }
}

void debugger_advance(struct debugger *debugger)
{
    (debugger_is_going_back(debugger) ? advance_backwards : advance_forwards)(debugger);
}

static struct stepping begin_stepping(struct debugger *debugger, enum motion motion,
                                      enum granularity granularity)
{
    const struct program *program = debugger->playhead.map.program;
    if (debugger_visit(debugger)) {
        return stepping_begin_at_visit(program, motion, granularity);
    }
    struct call_state calls = playhead_calls(&debugger->playhead);
    struct step_point start = step_point_at(debugger->playhead.machine, location_of_pc(debugger),
                                            calls.activations.items, calls.activations.count);
    free(calls.activations.items);
    return stepping_begin(program, motion, granularity, start, debugger->level);
}

/* To a test, the program that it runs is like a call. The test's own section is the last. */
static void keep_step_in_test(const struct debugger *debugger, struct stepping *stepping)
{
    const struct test *test = debugger->recording.test;
    uint32_t section = stepping->program->sections.count;
    bool is_in_test = debugger_visit(debugger) ||
                      (test && test->is_booted && stepping->start.location.section == section);
    if (is_in_test && stepping->motion != MOVE_IN) {
        stepping->only_section = section;
    }
}

void debugger_move(struct debugger *debugger, enum motion motion, enum granularity granularity)
{
    struct debug_search *search = &debugger->search;
    struct location location = location_of_pc(debugger);
    bool is_at_visit = debugger->mark.is_at_last;
    bool is_at_failure = debugger->stop == DEBUG_AT_FAILURE;
    *search = (struct debug_search){
        .stepping = begin_stepping(debugger, motion, granularity),
        .ignored_cycle = is_at_visit ? NEVER : cycle_now(debugger),
        .span = FIRST_SPAN,
        .match.cycle = NEVER,
        .visit = debugger->mark.count,
        .basic_place = location.basic_place,
        .last_pc = NO_ADDRESS,
    };
    keep_step_in_test(debugger, &search->stepping);
    debugger->wanted.basic_depth =
        location.basic_place == NO_PLACE || is_at_visit
            ? SIZE_MAX
            : code_run_basic_calls(debugger->playhead.machine, UINT32_MAX).depth;
    debugger->left_cycle = cycle_now(debugger);
    debugger->stop = DEBUG_MOVING;
    bool is_at_macro = !is_at_visit &&
                       debugger->level + 1 < line_path_of(search->stepping.program, location).count;
    if (debugger_is_going_back(debugger)) {
        search->visit -= is_at_visit;
        begin_search_before(debugger, cycle_now(debugger));
    } else if (is_at_failure && !debug_run_drop_failed_check(&debugger->recording)) {
        debugger->stop = DEBUG_ENDED;
    } else if (motion == MOVE_IN && granularity == BY_LINE && is_at_macro) {
        stop(debugger, DEBUG_STEPPED, debugger->level + 1);
    }
}

void debugger_launch(struct debugger *debugger)
{
    debugger_move(debugger, MOVE_ON, BY_LINE);
    debugger->search.ignored_cycle = NEVER;
    debugger->search.visit = 0;
    debugger->search.basic_place = NO_PLACE;
}

void debugger_pause(struct debugger *debugger)
{
    stop(debugger, DEBUG_PAUSED, LINE_LEVEL_LIMIT);
}

void debugger_edit(struct debugger *debugger, struct user_edit *edits, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        edits[i].edit.cycle = cycle_now(debugger);
        edits[i].mark = debugger->mark;
    }
    debug_run_edit(&debugger->recording, edits, count);
    playhead_forget_future(&debugger->playhead);
    if (debugger_visit(debugger)) {
        seek_visit(debugger, debugger_visit(debugger));
    }
    if (debugger->stop == DEBUG_AT_FAILURE) {
        debugger->stop = DEBUG_PAUSED;
    }
}

void debugger_free(struct debugger *debugger)
{
    playhead_free(&debugger->playhead);
    debug_run_free(&debugger->recording);
    buffer_free(&debugger->printed);
    VECTOR_EACH (point, debugger->points) {
        stop_point_free(point);
    }
    free(debugger->points.items);
    free(debugger->sites.items);
    free(debugger->wanted.marks.items);
    reads_free(&debugger->reads);
}
