#include "verify/debug/search.h"

#include "base/extremes.h"
#include "verify/debug/hits.h"
#include "verify/debug/matches.h"
#include "verify/debug/visits.h"

enum { LONGEST_SPAN_FRAMES = 64 };

void search_stop(struct debugger *debugger, enum debug_stop reason, size_t level)
{
    debugger->stop = reason;
    debugger->level = level;
    debugger->point_id = debugger->search.match.point_id;
    if (!debugger->mark.is_at_last) {
        debugger->mark.count = visits_count_up_to(&debugger->recording, debugger_cycle(debugger));
    }
}

static void stop_at_line(struct debugger *debugger, enum debug_stop reason)
{
    search_stop(debugger, reason,
                stepping_level_at(debugger->playhead.map.program, debugger_location(debugger)));
}

static void follow_seek(struct debugger *debugger)
{
    matches_restart_reads(debugger);
    debugger->search.has_previous = false;
    debugger->search.last_pc = playhead_last_pc(&debugger->playhead);
    debugger->search.basic_place = playhead_basic_place(&debugger->playhead);
}

void search_seek(struct debugger *debugger, uint64_t cycle)
{
    playhead_seek(&debugger->playhead, cycle);
    debugger->mark.is_at_last = false;
    follow_seek(debugger);
}

void search_seek_visit(struct debugger *debugger, const struct test_visit *visit)
{
    playhead_seek_visit(&debugger->playhead, visit);
    debugger->mark = (struct visit_mark){visit - debugger->recording.visits.items + 1, true};
    follow_seek(debugger);
}

bool search_try_visit(struct debugger *debugger, const struct test_visit *visit)
{
    int id = 0;
    search_seek_visit(debugger, visit);
    VECTOR_EACH (point, debugger->points) {
        if (point->action_place == visit->action->place && hits_should_stop(debugger, point)) {
            id = point->id;
        }
    }
    if (id) {
        debugger->search.match.point_id = id;
        search_stop(debugger, DEBUG_AT_BREAKPOINT, LINE_LEVEL_LIMIT);
    } else if (debugger_is_stepping(debugger)) {
        search_stop(debugger, DEBUG_STEPPED, LINE_LEVEL_LIMIT);
    }
    return debugger->stop != DEBUG_MOVING;
}

void search_stop_at_entry(struct debugger *debugger)
{
    uint64_t cycle = debugger->playhead.entry.cycle;
    if (visits_count_up_to(&debugger->recording, cycle)) {
        search_seek_visit(debugger, debugger->recording.visits.items);
    } else {
        search_seek(debugger, cycle);
    }
    stop_at_line(debugger, DEBUG_AT_ENTRY);
}

bool search_is_for_breakpoints_only(const struct debugger *debugger)
{
    return !debugger_is_stepping(debugger) || debugger->search.is_in_call;
}

bool search_run_until(struct debugger *debugger, uint64_t cycle)
{
    bool wants_steps = !search_is_for_breakpoints_only(debugger) || debugger->wants_every_step;
    struct observer observer = {debugger, wants_steps ? matches_note_step : NULL,
                                .write = matches_note_access};
    debugger->mark.is_at_last = false;
    return playhead_run(&debugger->playhead, cycle, observer);
}

void search_grow_span(struct debugger *debugger)
{
    uint64_t longest = (uint64_t)LONGEST_SPAN_FRAMES * debugger->playhead.machine->cycles_per_frame;
    debugger->search.span = earlier(debugger->search.span * SEARCH_SPAN_GROWTH, longest);
}

/* Going backwards, an earlier access by the same instruction is found by the next search. */
static bool shares_match(const struct debugger *debugger, const struct stop_point *point)
{
    return debugger_is_going_back(debugger) ? point->match_cycle == debugger->search.match.cycle
                                            : point->match_cycle <= debugger_cycle(debugger);
}

/* One instruction or line may meet several. Each is counted; returns the first that stops, or 0. */
static int try_matched_points(struct debugger *debugger, const struct stop_point *matched)
{
    int id = 0;
    VECTOR_EACH (point, debugger->points) {
        bool is_met =
            point == matched || (point->kind == matched->kind && shares_match(debugger, point));
        if (is_met && hits_should_stop(debugger, point) && !id) {
            id = point->id;
        }
    }
    return id;
}

bool search_confirm_match(struct debugger *debugger)
{
    struct debug_search *search = &debugger->search;
    const struct stop_point *point = debugger_find_point(debugger, search->match.point_id);
    if (!point) {
        search->match.point_id = 0;
    } else if (point->kind == STOP_POINT_DATA) {
        search->match.point_id = try_matched_points(debugger, point);
    } else if (point->basic_place != NO_PLACE) {
        search->match.point_id = try_matched_points(debugger, point);
        search->ignored_cycle = search->match.cycle;
    }
    return search->match.point_id || search->match.ends_step;
}

void search_stop_at_match(struct debugger *debugger)
{
    const struct debug_search *search = &debugger->search;
    const struct stepping *stepping = &search->stepping;
    if (search->match.point_id) {
        search_stop(debugger, DEBUG_AT_BREAKPOINT, search->match.level);
    } else if (stepping->granularity == BY_LINE) {
        stop_at_line(debugger, DEBUG_STEPPED);
    } else {
        search_stop(debugger, DEBUG_STEPPED, LINE_LEVEL_LIMIT);
    }
}
