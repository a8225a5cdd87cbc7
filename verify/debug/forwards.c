#include "verify/debug/forwards.h"

#include "base/extremes.h"
#include "verify/debug/hits.h"
#include "verify/debug/matches.h"
#include "verify/debug/search.h"
#include "verify/debug/visits.h"

/* A test's action that has failed is where the user can still change its outcome. */
static void stop_at_end(struct debugger *debugger)
{
    const struct debug_run *recording = &debugger->recording;
    bool has_failed = debug_run_has_failed(recording);
    const struct test_visit *last = recording->visits.count ? VECTOR_LAST(recording->visits) : NULL;
    if (has_failed && last && last->cycle == recording->end_cycle &&
        last->action->place == recording->run->failure.place) {
        search_seek_visit(debugger, last);
    } else {
        search_seek(debugger, recording->end_cycle);
    }
    search_stop(debugger, has_failed ? DEBUG_AT_FAILURE : DEBUG_ENDED, LINE_LEVEL_LIMIT);
}

void forwards_advance(struct debugger *debugger)
{
    struct debug_search *search = &debugger->search;
    uint64_t before = debugger_cycle(debugger);
    uint64_t until = earlier(before + search->span, debugger->recording.end_cycle);
    const struct test_visit *visit = visits_find_next(debugger, until);
    if (visit && visit->cycle == before) {
        search_try_visit(debugger, visit);
        search->visit = debugger->mark.count;
        return;
    }
    bool is_at_breakpoint = search_run_until(debugger, visit ? visit->cycle : until);
    search_grow_span(debugger);
    if (visit && visit->cycle == debugger_cycle(debugger) && search->match.cycle == NEVER) {
        return;
    }
    if (!is_at_breakpoint && debugger_cycle(debugger) == before) {
        /* The program has ended, which the recording sees only when it tries to go on. */
        debug_run_reach(&debugger->recording, before + 1);
    }
    bool has_match = search->match.cycle != NEVER;
    if (has_match && search->match.cycle != debugger_cycle(debugger)) {
        search_seek(debugger, search->match.cycle);
    }
    if (!hits_catch_up_recording(debugger)) {
        stop_at_end(debugger);
    } else if (has_match && search_confirm_match(debugger)) {
        search_stop_at_match(debugger);
    } else if (has_match) {
        matches_forget(debugger);
        search->span = SEARCH_FIRST_SPAN;
    } else if (is_at_breakpoint) {
        /* An edit here would bring the playhead to the same breakpoint again. */
        search->hit_cycle = debugger_cycle(debugger);
    }
}
