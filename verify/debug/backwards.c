#include "verify/debug/backwards.h"

#include "base/extremes.h"
#include "verify/debug/matches.h"
#include "verify/debug/search.h"
#include "verify/debug/visits.h"

enum { LONG_SPAN_FRAMES = 8 };

/* Most stretches hold no breakpoint, which a run at full speed can show. */
static bool is_clear_until(struct debugger *debugger, uint64_t cycle)
{
    enum { SHORTEST_TRIAL = 4096 };
    uint64_t start = debugger_cycle(debugger);
    if (!debugger->points.count) {
        return true;
    }
    if (debugger->wants_every_step || cycle < start + SHORTEST_TRIAL) {
        return false;
    }
    struct observer observer = {debugger, .write = matches_note_access};
    bool is_clear = playhead_passes_freely(&debugger->playhead, cycle, observer) &&
                    debugger->search.match.cycle == NEVER;
    matches_forget(debugger);
    search_seek(debugger, start);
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
    bool is_passing =
        debugger_is_stepping(debugger) && call && call->cycle + SEARCH_FIRST_SPAN < search->from;
    search->call_cycle = NEVER;
    search_grow_span(debugger);
    if (is_passing && debugger->points.count) {
        search->call_cycle = call->cycle;
        search->span = later(search->span, LONG_SPAN_FRAMES * playhead->machine->cycles_per_frame);
    } else if (is_passing || search->is_in_call) {
        search->from = is_passing ? call->cycle : search->from;
        search->span = SEARCH_FIRST_SPAN;
    } else {
        search->span += debugger_cycle(debugger) - playhead_last_step_cycle(playhead);
    }
}

/* The coverage knows what code has run, but not which data it has used. */
static bool may_skip_stretches(const struct debugger *debugger)
{
    bool wants_any_instruction = !search_is_for_breakpoints_only(debugger) &&
                                 debugger->search.stepping.granularity == BY_INSTRUCTION;
    return !wants_any_instruction && !debugger->playhead.watched.count;
}

/* The earliest cycle from which, up to the one given, no breakpoint, step or visit can match. */
static uint64_t clear_since(struct debugger *debugger, uint64_t cycle)
{
    debugger->wanted.is_any_source = !search_is_for_breakpoints_only(debugger);
    uint64_t clear =
        coverage_clear_since(&debugger->playhead.checkpoints.coverage, &debugger->wanted, cycle);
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
        /* What lies before that checkpoint may be skipped. Stretches overlap by a cycle. */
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
    search_seek(debugger, later(start_of_stretch(debugger, cycle), earliest));
    search->from = earlier(debugger_cycle(debugger), cycle);
    search->to = cycle;
    matches_forget(debugger);
    search->is_clear = search_is_for_breakpoints_only(debugger) && is_clear_until(debugger, cycle);
    plan_next_stretch(debugger);
}

void backwards_begin(struct debugger *debugger, uint64_t cycle)
{
    debugger->search.span = SEARCH_FIRST_SPAN;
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
    for (uint64_t span = SEARCH_FIRST_SPAN; latest == NEVER; span *= SEARCH_SPAN_GROWTH) {
        uint64_t start = cycle - earlier(span, cycle - playhead->entry.cycle);
        playhead_seek(playhead, start);
        latest = start == playhead->entry.cycle ? start : NEVER;
        playhead_skim(playhead, cycle + 1, (struct observer){&latest, .step = note_instruction});
    }
    search_seek(debugger, latest);
}

/* A data breakpoint stops on the instruction that makes the access, but is tried after it. */
static void take_last_match(struct debugger *debugger)
{
    struct debug_match match = debugger->search.match;
    const struct stop_point *point = debugger_find_point(debugger, match.point_id);
    bool is_data = point && point->kind == STOP_POINT_DATA;
    search_seek(debugger, match.cycle + is_data);
    if (!search_confirm_match(debugger)) {
        backwards_begin(debugger, match.cycle);
        return;
    }
    if (is_data) {
        seek_instruction(debugger, match.cycle);
    }
    search_stop_at_match(debugger);
}

static void take_last_visit(struct debugger *debugger, const struct test_visit *visit)
{
    if (!search_try_visit(debugger, visit)) {
        debugger->search.visit = debugger->mark.count - 1;
        backwards_begin(debugger, visit->cycle);
    }
}

void backwards_advance(struct debugger *debugger)
{
    struct debug_search *search = &debugger->search;
    uint64_t before = debugger_cycle(debugger);
    if (!search->is_clear && before < search->to &&
        (search_run_until(debugger, search->to) || debugger_cycle(debugger) > before)) {
        return;
    }
    reads_finish(&debugger->reads);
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
        search_stop_at_entry(debugger);
    }
}
