/* Why a run or a test failed. */
#ifndef TWIN8_VERIFY_RUN_FAILURE_H
#define TWIN8_VERIFY_RUN_FAILURE_H

#include "base/buffer.h"
#include "base/source.h"

#include <stdbool.h>
#include <stdlib.h>

/* Another line that is to blame. */
struct failure_note {
    place_t place; /* or NO_PLACE */
    struct buffer text;
};

struct failure {
    place_t place;         /* or NO_PLACE, for a postmortem to find from... */
    uint16_t address;      /* the instruction here, or else the last that has a line */
    struct buffer cause;   /* one line, without its end */
    struct buffer details; /* whole lines, such as the values that a condition had */
    bool is_of_picture;    /* a screen was not what it should be */

    VECTOR(struct failure_note) notes;

    /* What a replay is to look into. */
    bool has_suspect;
    int32_t suspect; /* the physical address of a byte that was wrong */
    uint16_t suspect_address;
    bool is_timed;
    uint64_t timed_from; /* the cycle from which an ELAPSED counted */
    uint64_t damaged_at; /* the cycle of the instruction that the first note blames, or 0 */
};

/* Returns its text, which is empty, and may move when another is added. */
static inline struct buffer *failure_add_note(struct failure *failure, place_t place)
{
    struct failure_note *note = VECTOR_ADD(failure->notes);
    *note = (struct failure_note){.place = place};
    return &note->text;
}

static inline void failure_free_notes(struct failure *failure)
{
    VECTOR_EACH (note, failure->notes) {
        buffer_free(&note->text);
    }
    free(failure->notes.items);
}

static inline void failure_clear(struct failure *failure)
{
    failure_free_notes(failure);
    *failure = (struct failure){.cause = failure->cause, .details = failure->details};
    failure->cause.length = 0;
    failure->details.length = 0;
}

static inline void failure_free(struct failure *failure)
{
    buffer_free(&failure->cause);
    buffer_free(&failure->details);
    failure_free_notes(failure);
}

#endif
