/* What the searches forwards and backwards share: moving the playhead, and stopping. */
#ifndef TWIN8_VERIFY_DEBUG_SEARCH_H
#define TWIN8_VERIFY_DEBUG_SEARCH_H

#include "verify/debug/debugger.h"

/* A search's first stretch is this many cycles long, and each is so many times the last. */
enum { SEARCH_FIRST_SPAN = 128, SEARCH_SPAN_GROWTH = 4 };

void search_grow_span(struct debugger *debugger);

/* Whether only a breakpoint can end the motion in the stretch that is being searched. */
bool search_is_for_breakpoints_only(const struct debugger *debugger);

void search_seek(struct debugger *debugger, uint64_t cycle);
void search_seek_visit(struct debugger *debugger, const struct test_visit *visit);

/* As playhead_run(), noting matches on the way. */
bool search_run_until(struct debugger *debugger, uint64_t cycle);

/* Goes to the visit. True if the motion ends there, and the debugger has stopped. */
bool search_try_visit(struct debugger *debugger, const struct test_visit *visit);

/*
 * Whether the match ends the motion. The playhead must be at it, since only then can the condition
 * of a breakpoint on data or on a line of BASIC be tried.
 */
bool search_confirm_match(struct debugger *debugger);

/* Ends the motion where the playhead is. */
void search_stop(struct debugger *debugger, enum debug_stop reason, size_t level);
void search_stop_at_match(struct debugger *debugger);

/* Goes to the entry, and ends the motion there. */
void search_stop_at_entry(struct debugger *debugger);

#endif
