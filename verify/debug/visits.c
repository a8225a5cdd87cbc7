#include "verify/debug/visits.h"

#include "base/extremes.h"

size_t visits_count_up_to(const struct debug_run *recording, uint64_t cycle)
{
    size_t low = 0;
    size_t high = recording->visits.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (recording->visits.items[middle].cycle <= cycle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Any step ends at one, since the test then has the machine. */
static bool may_end_at(const struct debugger *debugger, const struct test_visit *visit)
{
    VECTOR_EACH (point, debugger->points) {
        if (point->action_place == visit->action->place) {
            return true;
        }
    }
    return debugger_is_stepping(debugger);
}

const struct test_visit *visits_find_next(const struct debugger *debugger, uint64_t last_cycle)
{
    const struct debug_run *recording = &debugger->recording;
    size_t passed = visits_count_up_to(recording, debugger_cycle(debugger) - 1);
    size_t end = visits_count_up_to(recording, last_cycle);
    for (size_t i = later(debugger->search.visit, passed); i < end; i++) {
        if (may_end_at(debugger, &recording->visits.items[i])) {
            return &recording->visits.items[i];
        }
    }
    return NULL;
}

const struct test_visit *visits_find_previous(const struct debugger *debugger, uint64_t first_cycle)
{
    const struct debug_run *recording = &debugger->recording;
    size_t end =
        earlier(debugger->search.visit, visits_count_up_to(recording, debugger->search.to));
    for (size_t i = end; i-- > 0 && recording->visits.items[i].cycle >= first_cycle;) {
        if (may_end_at(debugger, &recording->visits.items[i])) {
            return &recording->visits.items[i];
        }
    }
    return NULL;
}

/* The test's own instructions may have followed it, and they begin with a diversion. */
const struct test_visit *visits_find_running(const struct debugger *debugger)
{
    if (!debugger->mark.count || debugger->mark.is_at_last) {
        return NULL;
    }
    const struct playhead *playhead = &debugger->playhead;
    const struct test_visit *visit = &debugger->recording.visits.items[debugger->mark.count - 1];
    for (size_t i = visit->edits_done; i < playhead->moment.edits_done; i++) {
        if (playhead->timeline->edits.items[i].kind == EDIT_DIVERT) {
            return NULL;
        }
    }
    return action_runs_program(visit->action) ? visit : NULL;
}
