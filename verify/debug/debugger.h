/*
 * Moves through a recording, forwards or backwards, until a step ends or a breakpoint is hit. It
 * knows no protocol. docs/internals/debugger.md has a worked example.
 */
#ifndef TWIN8_VERIFY_DEBUG_DEBUGGER_H
#define TWIN8_VERIFY_DEBUG_DEBUGGER_H

#include "verify/debug/playhead.h"
#include "verify/debug/stepping.h"
#include "verify/debug/stop_points.h"
#include "verify/source/expression.h"
#include "verify/source/reads.h"

enum debug_stop {
    DEBUG_MOVING,
    DEBUG_AT_ENTRY,
    DEBUG_STEPPED,
    DEBUG_PAUSED,
    DEBUG_AT_BREAKPOINT,
    DEBUG_AT_FAILURE,
    DEBUG_ENDED,
};

/* A moment at which a motion may end. */
struct debug_match {
    uint64_t cycle; /* NEVER if there is none. For data, the access is over by then */
    int point_id;   /* 0 for the end of a step */
    size_t level;
    bool ends_step; /* even if its breakpoint turns out not to stop */
};

/* A motion in progress. The machine cannot be stopped on a match, so it runs on and seeks back. */
struct debug_search {
    struct stepping stepping;
    uint64_t ignored_cycle; /* forwards: nothing there counts, as the user has seen it */
    uint64_t hit_cycle;     /* forwards: the breakpoints on code there have been tried */
    uint64_t from;          /* backwards: the stretch that is being searched */
    uint64_t to;
    uint64_t call_cycle; /* of a call that the step passes over and has yet to search; or NEVER */
    bool is_in_call;     /* the whole stretch lies in such a call */
    bool is_clear;       /* it has been found to hold nothing, and need not be run */
    uint64_t span;       /* of the next stretch, in cycles; it grows */
    struct debug_match match;
    size_t visit; /* forwards, the first that may yet end it; backwards, one more than the last */

    struct step_point previous; /* the last that had a source */
    bool has_previous;
    uint64_t step_cycle; /* of the last step, while reads are followed */
    int32_t last_pc;     /* or NO_ADDRESS */
    place_t basic_place; /* the line of BASIC that was last running */
};

/* Fill in the recording as it asks, and leave the rest zero. Once started it must not move. */
struct debugger {
    struct debug_run recording;
    struct playhead playhead;
    struct buffer printed; /* for the caller to take */

    VECTOR(struct stop_point) points; /* see matches_apply_points() */
    VECTOR(struct debug_site) sites;  /* by the subject of a breakpoint */
    bool is_watched[ADDRESS_COUNT];   /* by a data breakpoint */
    struct reads reads;
    bool wants_every_step;
    struct coverage_query wanted; /* by the points, and by a search backwards */

    enum debug_stop stop;
    int point_id; /* with DEBUG_AT_BREAKPOINT */
    size_t level; /* of the next instruction's line path, the deepest that the user sees */
    struct visit_mark mark;
    uint64_t left_cycle; /* of the stop before */
    struct debug_search search;
};

/* Leaves it at entry. Free it either way. */
bool debugger_start(struct debugger *debugger, struct diagnostics *diagnostics);

/* NULL if it has gone. */
struct stop_point *debugger_find_point(const struct debugger *debugger, int id);

/* Begins a motion. Call debugger_advance() until `stop` is not DEBUG_MOVING. */
void debugger_move(struct debugger *debugger, enum motion motion, enum granularity granularity);

/* The same, for a first MOVE_ON that a breakpoint at entry is to stop. */
void debugger_launch(struct debugger *debugger);

/* These two are of the motion in progress, or the last. */
static inline bool debugger_is_going_back(const struct debugger *debugger)
{
    enum motion motion = debugger->search.stepping.motion;
    return motion == MOVE_STEP_BACK || motion == MOVE_BACK;
}

static inline bool debugger_is_stepping(const struct debugger *debugger)
{
    return motion_is_step(debugger->search.stepping.motion);
}

/* These two are where the playhead is. */
static inline uint64_t debugger_cycle(const struct debugger *debugger)
{
    return debugger->playhead.machine->cycle;
}

static inline struct location debugger_location(struct debugger *debugger)
{
    return location_now(&debugger->playhead.map, debugger->playhead.machine->pc);
}

/* Takes a moment of the host's time. */
void debugger_advance(struct debugger *debugger);
void debugger_pause(struct debugger *debugger);

/* The test's action that it has stopped at, or NULL. */
const struct test_visit *debugger_visit(const struct debugger *debugger);

/* Changes the machine now. Whatever had been run after this moment is forgotten. */
void debugger_edit(struct debugger *debugger, struct user_edit *edits, size_t count);

/* As the machine stands, by the rules of a condition. */
bool debugger_evaluate(struct debugger *debugger, const char *subject, const char *text,
                       struct expression_result *result, struct diagnostics *diagnostics);

void debugger_free(struct debugger *debugger);

#endif
