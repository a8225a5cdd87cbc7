/* Watches the playhead as it runs, and notes in the debugger's search where a motion may end. */
#ifndef TWIN8_VERIFY_DEBUG_MATCHES_H
#define TWIN8_VERIFY_DEBUG_MATCHES_H

#include "verify/debug/debugger.h"

/* For an observer whose context is the debugger. */
void matches_note_step(void *context, const struct machine_step *step);
void matches_note_access(void *context, const struct machine_write *access);

/* Call this wherever a search starts or seeks to. */
void matches_restart_reads(struct debugger *debugger);

/* Leaves the search with no match. */
void matches_forget(struct debugger *debugger);

/* Call this after changing the debugger's `points`. */
void matches_apply_points(struct debugger *debugger);

#endif
