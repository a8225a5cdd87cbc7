/* Finds the actions of a test, such as PRESS and RUNTO, at which a motion may end. */
#ifndef TWIN8_VERIFY_DEBUG_VISITS_H
#define TWIN8_VERIFY_DEBUG_VISITS_H

#include "verify/debug/debugger.h"

/* How many have been come to by the end of that cycle. */
size_t visits_count_up_to(const struct debug_run *recording, uint64_t cycle);

/* The first that the search has yet to try, from the present to that cycle; or NULL. */
const struct test_visit *visits_find_next(const struct debugger *debugger, uint64_t last_cycle);

/* Going backwards, the last that it has yet to try, from that cycle on; or NULL. */
const struct test_visit *visits_find_previous(const struct debugger *debugger,
                                              uint64_t first_cycle);

/* The RUNTO, RUNFRAMES or TYPE that is running the program at a stop, or NULL. */
const struct test_visit *visits_find_running(const struct debugger *debugger);

#endif
