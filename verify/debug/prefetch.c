#include "verify/debug/prefetch.h"

bool prefetch_is_due(const struct debugger *debugger)
{
    const struct prefetch *prefetch = &debugger->prefetch;
    return debugger->stop != DEBUG_MOVING && debugger->stop != DEBUG_ENDED &&
           (!prefetch->has_begun || prefetch->aside.stop == DEBUG_MOVING);
}

static struct debug_state state_of(const struct debugger *debugger)
{
    return (struct debug_state){debugger->stop, debugger->point_id,   debugger->level,
                                debugger->mark, debugger->left_cycle, debugger->search};
}

static void set_state(struct debugger *debugger, const struct debug_state *state)
{
    debugger->stop = state->stop;
    debugger->point_id = state->point_id;
    debugger->level = state->level;
    debugger->mark = state->mark;
    debugger->left_cycle = state->left_cycle;
    debugger->search = state->search;
}

/* Only a motion uses the rest of the debugger's state, so that stays as the search has it. */
static void swap_with_aside(struct debugger *debugger)
{
    struct debug_state state = state_of(debugger);
    set_state(debugger, &debugger->prefetch.aside);
    debugger->prefetch.aside = state;
    checkpoints_swap_aside(&debugger->playhead.checkpoints);
}

static void begin(struct debugger *debugger)
{
    struct prefetch *prefetch = &debugger->prefetch;
    prefetch->aside = state_of(debugger);
    checkpoints_set_aside(&debugger->playhead.checkpoints);
    debugger_move(debugger, MOVE_STEP_BACK, prefetch->granularity);
    prefetch->has_begun = true;
}

static void swap_printed(struct debugger *debugger)
{
    struct buffer printed = debugger->printed;
    debugger->printed = debugger->prefetch.printed;
    debugger->prefetch.printed = printed;
}

void prefetch_resume(struct debugger *debugger)
{
    swap_printed(debugger);
    if (debugger->prefetch.has_begun) {
        swap_with_aside(debugger);
    } else {
        debugger->printed.length = 0;
        begin(debugger);
    }
}

void prefetch_suspend(struct debugger *debugger)
{
    swap_with_aside(debugger);
    swap_printed(debugger);
}

bool prefetch_take(struct debugger *debugger, enum motion motion, enum granularity granularity)
{
    struct prefetch *prefetch = &debugger->prefetch;
    struct playhead *playhead = &debugger->playhead;
    bool is_taken =
        prefetch->has_begun && motion == MOVE_STEP_BACK && granularity == prefetch->granularity;
    if (is_taken) {
        set_state(debugger, &prefetch->aside);
        checkpoints_restore_aside(&playhead->checkpoints);
        buffer_add_text(&debugger->printed, buffer_text(&prefetch->printed));
    } else if (prefetch->has_begun) {
        /* The search may have ended in a block instruction. */
        breakpoints_restart(&playhead->breakpoints, playhead->breakpoints.all.count);
    }
    prefetch->has_begun = false;
    prefetch->granularity = motion_is_step(motion) ? granularity : prefetch->granularity;
    return is_taken;
}
