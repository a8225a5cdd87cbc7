/*
 * The search backwards. It replays ever earlier stretches until one holds a match, and ends at the
 * last match in that one, or else at entry.
 */
#ifndef TWIN8_VERIFY_DEBUG_BACKWARDS_H
#define TWIN8_VERIFY_DEBUG_BACKWARDS_H

#include "verify/debug/debugger.h"

/* Goes to the start of the first stretch. Only what comes before the cycle can match. */
void backwards_begin(struct debugger *debugger, uint64_t cycle);

/* Replays a part of the stretch, or else goes to the next stretch or stops the debugger. */
void backwards_advance(struct debugger *debugger);

#endif
