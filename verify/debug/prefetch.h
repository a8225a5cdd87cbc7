/*
 * Searches for the end of a step back while the debugger is stopped, so that the step itself only
 * restores a checkpoint. It is the ordinary search, run in slices. Between them the playhead is
 * where the user left it, and the search is set aside.
 */
#ifndef TWIN8_VERIFY_DEBUG_PREFETCH_H
#define TWIN8_VERIFY_DEBUG_PREFETCH_H

#include "verify/debug/debugger.h"

enum { PREFETCH_SLICE_MS = 5 };

/* Whether it has work to do. That is optional, and changes the result of no motion. */
bool prefetch_is_due(const struct debugger *debugger);

/* Does one slice, of about that much processor time. It makes progress even with 0. */
void prefetch_advance(struct debugger *debugger, int milliseconds);

/* If the search is for this motion, goes to wherever it has reached. If not, forgets it. */
bool prefetch_take(struct debugger *debugger, enum motion motion, enum granularity granularity);

#endif
