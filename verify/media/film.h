/* Pictures of a timeline. Stills are drawn by replays, so only a run that is filmed draws. */
#ifndef TWIN8_VERIFY_MEDIA_FILM_H
#define TWIN8_VERIFY_MEDIA_FILM_H

#include "verify/media/animation.h"
#include "verify/media/picture.h"
#include "verify/run/timeline.h"

/*
 * Calls `take` for a few frames, the last of which is the last whole frame so far or, if there has
 * been none, the one in progress. Once the program has returned or faulted there is one frame, of
 * the screen that it left. False if a program that has been stopped would end before any frame did.
 */
bool film_last_frame(const struct timeline *timeline,
                     void (*take)(void *context, const struct machine_frame *frame), void *context);

/* That last frame as a picture. */
bool film_still(const struct timeline *timeline, bool has_border, struct picture *picture);

/* The displayed area, as it would be drawn if the CPU stopped now. */
void film_screen(const struct timeline *timeline, struct picture *picture);

/*
 * Adds a run's frames to an animation. The frame in progress has not been drawn from its start, so
 * a replay, the camera, films the first few. After that the run's own machine draws them.
 */
struct film {
    const struct timeline *timeline;
    struct animation *animation;
    struct moment camera; /* closed once the run has taken over */
    uint64_t first_frame;
    uint64_t frame;       /* that is being drawn */
    uint64_t frame_start; /* the cycle at which that began */
    bool is_recording;
};

/* Starts with the frame in progress. The film must not move, and does not own the animation. */
void film_start(struct film *film, const struct timeline *timeline, struct animation *animation);

/* Call with each frame that the run's machine draws after the start. */
void film_take_frame(struct film *film, const struct machine_frame *frame);

/* Call as each frame of the run ends. */
void film_catch_up(struct film *film);

/* As film_catch_up(), then adds the screen that a program has left, or else at least one frame. */
void film_finish(struct film *film);

void film_free(struct film *film);

#endif
