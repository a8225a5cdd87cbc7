#include "play/rewind_points.h"

#include <stdlib.h>

static bool is_wanted(uint64_t frame, uint64_t goal_frame)
{
    enum { LIFETIME = 8 };
    return is_worth_keeping(frame, goal_frame, LIFETIME);
}

static void thin_out(rewind_points *points, uint64_t goal_frame)
{
    size_t count = 0;
    VECTOR_EACH (point, *points) {
        if (is_wanted(point->frame, goal_frame)) {
            points->items[count++] = *point;
        } else {
            replay_close(&point->moment);
        }
    }
    points->count = count;
}

void rewind_points_pass(rewind_points *points, const struct timeline *timeline,
                        struct rewind_point point, uint64_t goal_frame)
{
    bool is_new = points->count == 0 || VECTOR_LAST(*points)->frame < point.frame;
    if (is_new && is_wanted(point.frame, goal_frame)) {
        thin_out(points, goal_frame);
        point.moment = replay_open_now(timeline);
        *VECTOR_ADD(*points) = point;
    }
}

const struct rewind_point *rewind_points_cut(rewind_points *points, uint64_t frame)
{
    while (VECTOR_LAST(*points)->frame > frame) {
        replay_close(&points->items[--points->count].moment);
    }
    return VECTOR_LAST(*points);
}

void rewind_points_free(rewind_points *points)
{
    VECTOR_EACH (point, *points) {
        replay_close(&point->moment);
    }
    free(points->items);
}
