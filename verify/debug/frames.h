/* The call stack as a user sees it: routines, the macros in them, and BASIC's calls. */
#ifndef TWIN8_VERIFY_DEBUG_FRAMES_H
#define TWIN8_VERIFY_DEBUG_FRAMES_H

#include "verify/debug/debugger.h"

struct debug_frame {
    const char *name;
    place_t place; /* or NO_PLACE */
    uint16_t address;
    bool is_macro;
    bool is_interrupt;
    bool is_basic;
};

/* The innermost first. */
typedef VECTOR(struct debug_frame) frame_list;

/* Free its items. Some of the names are in the arena. */
frame_list frames_list(struct debugger *debugger, struct arena *arena);

#endif
