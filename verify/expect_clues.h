/* What leads from a failed EXPECT to the line that is to blame. It is found by replay. */
#ifndef TWIN8_VERIFY_EXPECT_CLUES_H
#define TWIN8_VERIFY_EXPECT_CLUES_H

#include "verify/expect.h"
#include "verify/timeline.h"
#include "verify/trace.h"

/* Adds to the explanation who last wrote a wrong byte, and where the timed cycles went. */
void clues_add(struct failure *failure, const struct timeline *timeline, struct log_origin origin);

/* Appends that line of the source, without its indentation. */
void clues_add_text(struct position position, struct buffer *out);

#endif
