#include "verify/debug/debugger.h"

#include "verify/debug/backwards.h"
#include "verify/debug/basic_variables.h"
#include "verify/debug/forwards.h"
#include "verify/debug/matches.h"
#include "verify/debug/search.h"

#include <stdlib.h>

bool debugger_start(struct debugger *debugger, struct diagnostics *diagnostics)
{
    if (!debug_run_start(&debugger->recording, diagnostics)) {
        return false;
    }
    playhead_start(&debugger->playhead, &debugger->recording);
    debugger->reads = (struct reads){
        .is_wanted = debugger->is_watched, .report = matches_note_access, .context = debugger};
    debugger->left_cycle = debugger_cycle(debugger);
    search_stop_at_entry(debugger);
    return true;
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

const struct test_visit *debugger_visit(const struct debugger *debugger)
{
    struct visit_mark mark = debugger->mark;
    return mark.is_at_last ? &debugger->recording.visits.items[mark.count - 1] : NULL;
}

static struct stepping begin_stepping(struct debugger *debugger, enum motion motion,
                                      enum granularity granularity)
{
    const struct program *program = debugger->playhead.map.program;
    if (debugger_visit(debugger)) {
        return stepping_begin_at_visit(program, motion, granularity);
    }
    activation_list calls = playhead_calls(&debugger->playhead);
    struct step_point start = step_point_at(debugger->playhead.machine, debugger_location(debugger),
                                            calls.items, calls.count);
    free(calls.items);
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
    struct location location = debugger_location(debugger);
    bool is_at_visit = debugger->mark.is_at_last;
    bool is_at_failure = debugger->stop == DEBUG_AT_FAILURE;
    *search = (struct debug_search){
        .stepping = begin_stepping(debugger, motion, granularity),
        .ignored_cycle = is_at_visit ? NEVER : debugger_cycle(debugger),
        .hit_cycle = NEVER,
        .span = SEARCH_FIRST_SPAN,
        .visit = debugger->mark.count,
        .basic_place = playhead_basic_place(&debugger->playhead),
        .last_pc = NO_ADDRESS,
    };
    matches_forget(debugger);
    matches_restart_reads(debugger);
    keep_step_in_test(debugger, &search->stepping);
    debugger->wanted.basic_depth = location.basic_place == NO_PLACE || is_at_visit
                                       ? SIZE_MAX
                                       : coverage_basic_depth(debugger->playhead.machine);
    debugger->left_cycle = debugger_cycle(debugger);
    debugger->stop = DEBUG_MOVING;
    bool is_at_macro = !is_at_visit &&
                       debugger->level + 1 < line_path_of(search->stepping.program, location).count;
    if (debugger_is_going_back(debugger)) {
        search->visit -= is_at_visit;
        backwards_begin(debugger, debugger_cycle(debugger));
    } else if (is_at_failure && !debug_run_drop_failed_check(&debugger->recording)) {
        debugger->stop = DEBUG_ENDED;
    } else if (motion == MOVE_IN && granularity == BY_LINE && is_at_macro) {
        search_stop(debugger, DEBUG_STEPPED, debugger->level + 1);
    }
}

void debugger_launch(struct debugger *debugger)
{
    debugger_move(debugger, MOVE_ON, BY_LINE);
    debugger->search.ignored_cycle = NEVER;
    debugger->search.visit = 0;
    debugger->search.basic_place = NO_PLACE;
}

void debugger_advance(struct debugger *debugger)
{
    (debugger_is_going_back(debugger) ? backwards_advance : forwards_advance)(debugger);
}

void debugger_pause(struct debugger *debugger)
{
    search_stop(debugger, DEBUG_PAUSED, LINE_LEVEL_LIMIT);
}

void debugger_edit(struct debugger *debugger, struct user_edit *edits, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        edits[i].edit.cycle = debugger_cycle(debugger);
        edits[i].mark = debugger->mark;
    }
    debug_run_edit(&debugger->recording, edits, count);
    playhead_forget_future(&debugger->playhead);
    if (debugger_visit(debugger)) {
        search_seek_visit(debugger, debugger_visit(debugger));
    }
    if (debugger->stop == DEBUG_AT_FAILURE) {
        debugger->stop = DEBUG_PAUSED;
    }
}

bool debugger_evaluate(struct debugger *debugger, const char *subject, const char *text,
                       struct expression_result *result, struct diagnostics *diagnostics)
{
    const struct source_map *map = &debugger->playhead.map;
    struct expression_context context = {map->program, &map->blocks, subject, diagnostics,
                                         debugger->playhead.entry.frame};
    if (!variable_root_applies(debugger, VARIABLE_BASIC_ROOT)) {
        return expression_evaluate_condition(&context, text, result);
    }
    struct buffer plain = {0};
    basic_variables_substitute(map->machine, text, &plain);
    bool is_known = expression_evaluate_condition(&context, buffer_text(&plain), result);
    buffer_free(&plain);
    return is_known;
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
