/*
 * Searches for the end of a step back while the debugger is stopped, so that the step itself only
 * restores a checkpoint. It is the ordinary search, run in slices. Between them the playhead is
 * where the user left it, and the search is set aside.
 */
#ifndef TWIN8_VERIFY_DEBUG_PREFETCH_H
#define TWIN8_VERIFY_DEBUG_PREFETCH_H

#include "verify/debug/debugger.h"

/* Whether it has work to do. That is optional, and changes the result of no motion. */
bool prefetch_is_due(const struct debugger *debugger);

/* These bracket a slice, in which the caller may use only debugger_advance(). */
void prefetch_resume(struct debugger *debugger);
void prefetch_suspend(struct debugger *debugger);

/* If the search is for this motion, goes to wherever it has reached. If not, forgets it. */
bool prefetch_take(struct debugger *debugger, enum motion motion, enum granularity granularity);

#endif
