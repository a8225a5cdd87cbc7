/* The search forwards, which ends at the first match or where the recording does. */
#ifndef TWIN8_VERIFY_DEBUG_FORWARDS_H
#define TWIN8_VERIFY_DEBUG_FORWARDS_H

#include "verify/debug/debugger.h"

/* Runs for no more than a frame, and may stop the debugger. */
void forwards_advance(struct debugger *debugger);

#endif
