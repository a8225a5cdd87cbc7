/* What comes of meeting a breakpoint: its condition, its count and its message. */
#ifndef TWIN8_VERIFY_DEBUG_HITS_H
#define TWIN8_VERIFY_DEBUG_HITS_H

#include "verify/debug/debugger.h"

/* A condition that cannot be worked out stops. Counts and messages are only for going forwards. */
bool hits_should_stop(struct debugger *debugger, struct stop_point *point);

/* Has the checks catch up with the playhead. False if the recording ends first. */
bool hits_catch_up_recording(struct debugger *debugger);

#endif
