#include "verify/media/film.h"

/* A frame is given only if it is drawn from its start, so a replay begins in the one before. */
static struct moment open_before(const struct timeline *timeline, uint64_t frames_back)
{
    uint64_t frame = timeline->now.machine->frame;
    return replay_open(timeline, frame > frames_back ? frame - frames_back - 1 : 0);
}

struct last_frame {
    void (*take)(void *context, const struct machine_frame *frame);
    void *context;
    bool is_taken;
};

static void take_frame(void *context, const struct machine_frame *frame)
{
    struct last_frame *last = context;
    last->take(last->context, frame);
    last->is_taken = true;
}

/* How far a replay may run past the present to find a frame. */
enum { FRAMES_AHEAD = 3 };

static struct moment open_parked(const struct timeline *timeline)
{
    struct moment replay = replay_open_now(timeline);
    machine_park(replay.machine);
    /* A change of mode takes a frame to settle. */
    replay_step(timeline, &replay, NEVER);
    return replay;
}

/* Runs the replay up to the present, or on until it has drawn a frame, and closes it. */
static bool shoot(const struct timeline *timeline, struct moment replay, struct last_frame last)
{
    replay.machine->observer = (struct machine_observer){.context = &last, .frame = take_frame};
    replay_run(timeline, &replay, timeline->now.machine->cycle);
    for (int i = 0; i < FRAMES_AHEAD && !last.is_taken; i++) {
        replay_step(timeline, &replay, NEVER);
    }
    replay_close(&replay);
    return last.is_taken;
}

bool film_last_frame(const struct timeline *timeline,
                     void (*take)(void *context, const struct machine_frame *frame), void *context)
{
    /* What a program draws just before it returns or faults would otherwise never be seen. */
    struct moment replay = timeline->has_ended ? open_parked(timeline) : open_before(timeline, 1);
    return shoot(timeline, replay, (struct last_frame){take, context, false});
}

struct still {
    struct picture *picture;
    bool has_border;
};

static void take_still(void *context, const struct machine_frame *frame)
{
    struct still *still = context;
    picture_from_frame(still->picture, frame, still->has_border);
}

bool film_still(const struct timeline *timeline, bool has_border, struct picture *picture)
{
    return film_last_frame(timeline, take_still, &(struct still){picture, has_border});
}

void film_screen(const struct timeline *timeline, struct picture *picture)
{
    struct still still = {picture, false};
    shoot(timeline, open_parked(timeline), (struct last_frame){take_still, &still, false});
}

static void record_frame(void *context, const struct machine_frame *frame)
{
    struct film *film = context;
    if (film->is_recording) {
        animation_add_frame(film->animation, frame);
    }
}

void film_take_frame(struct film *film, const struct machine_frame *frame)
{
    if (!film->camera.machine) {
        record_frame(film, frame);
    }
}

static void follow_frames(struct film *film, const struct machine *machine)
{
    if (machine->frame != film->frame) {
        if (film->is_recording) {
            animation_wait(film->animation, machine->cycle - film->frame_start);
        }
        film->frame = machine->frame;
        film->frame_start = machine->cycle;
    }
}

/* Films to the frame's end or to the cycle. False if the camera could not move. */
static bool step_camera(struct film *film, uint64_t until_cycle)
{
    bool has_moved = replay_step(film->timeline, &film->camera, until_cycle);
    follow_frames(film, film->camera.machine);
    return has_moved;
}

void film_catch_up(struct film *film)
{
    enum { CAMERA_FRAMES = 2 };
    const struct machine *machine = film->timeline->now.machine;
    if (!film->camera.machine) {
        follow_frames(film, machine);
        return;
    }
    while (step_camera(film, machine->cycle)) {
    }
    if (film->frame >= film->first_frame + CAMERA_FRAMES && !animation_is_empty(film->animation)) {
        replay_close(&film->camera);
    }
}

void film_start(struct film *film, const struct timeline *timeline, struct animation *animation)
{
    *film = (struct film){timeline, animation, .camera = open_before(timeline, 0),
                          .first_frame = timeline->now.machine->frame};
    film->frame = film->camera.machine->frame;
    film->camera.machine->observer =
        (struct machine_observer){.context = film, .frame = record_frame};
    film_catch_up(film);
    film->is_recording = true;
}

void film_finish(struct film *film)
{
    film_catch_up(film);
    if (film->timeline->has_ended) {
        film_last_frame(film->timeline, record_frame, film);
    }
    for (int i = 0; i < FRAMES_AHEAD && animation_is_empty(film->animation); i++) {
        step_camera(film, NEVER);
    }
    film->is_recording = false;
}

void film_free(struct film *film)
{
    replay_close(&film->camera);
}
