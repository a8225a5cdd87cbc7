/* How a machine came to be where it is: its last instructions, found by replay. */
#ifndef TWIN8_VERIFY_HISTORY_H
#define TWIN8_VERIFY_HISTORY_H

#include "verify/timeline.h"
#include "verify/trace.h"

/*
 * Appends a trace of the last instructions that ran from RAM since the origin, or nothing if there
 * were none. Returns the place of the latest of them that has one, or NO_PLACE.
 */
place_t history_write(const struct timeline *timeline, struct log_origin origin,
                      struct buffer *out);

#endif
