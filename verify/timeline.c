#include "verify/timeline.h"

#include "base/extremes.h"

#include <stdlib.h>
#include <string.h>

/* A snapshot costs about as much as running one frame. */
enum { FRAMES_PER_SNAPSHOT = 64 };

bool timeline_start(struct timeline *timeline, const struct machine_config *config,
                    struct diagnostics *diagnostics)
{
    *timeline = (struct timeline){config, .now.machine = machine_create(config, diagnostics)};
    return timeline->now.machine != NULL;
}

/* The config has been accepted once, so this cannot fail, and has nothing new to say. */
static struct moment switch_on(const struct timeline *timeline)
{
    struct diagnostics repeated = {0};
    struct moment moment = {.machine = machine_create(timeline->config, &repeated)};
    diag_free(&repeated);
    return moment;
}

static void copy_moment(struct moment *to, const struct moment *from)
{
    from->machine->ops->copy(to->machine, from->machine);
    to->keys_done = from->keys_done;
}

static void add_key_event(struct timeline *timeline, struct key_event event)
{
    struct key_event *slot = VECTOR_ADD(timeline->keys);
    for (; slot > timeline->keys.items && slot[-1].frame > event.frame; slot--) {
        *slot = slot[-1];
    }
    *slot = event;
}

void timeline_press(struct timeline *timeline, int key, uint64_t frame, uint64_t frame_count)
{
    add_key_event(timeline, (struct key_event){frame, key, true});
    add_key_event(timeline, (struct key_event){frame + frame_count, key, false});
}

/* Presses of one key may overlap. */
static bool is_held(const struct timeline *timeline, int key, uint64_t frame)
{
    int presses = 0;
    VECTOR_EACH (event, timeline->keys) {
        if (event->key == key && event->frame <= frame) {
            presses += event->is_down ? 1 : -1;
        }
    }
    return presses > 0;
}

static enum machine_stop run_moment(const struct timeline *timeline, struct moment *moment,
                                    uint64_t until_cycle, uint64_t until_frame)
{
    struct machine *machine = moment->machine;
    for (; machine->has_entered && moment->keys_done < timeline->keys.count; moment->keys_done++) {
        const struct key_event *event = &timeline->keys.items[moment->keys_done];
        if (event->frame > machine->frame) {
            until_frame = earlier(until_frame, event->frame);
            break;
        }
        machine->ops->set_key(machine, event->key, is_held(timeline, event->key, event->frame));
    }
    /* That keeps machine->frame right for observers. */
    if (machine->observer.step || machine->observer.write || machine->observer.frame) {
        until_frame = earlier(until_frame, machine->frame + 1);
    }
    return machine->ops->run(machine, until_cycle, until_frame);
}

static uint64_t next_snapshot_frame(const struct timeline *timeline)
{
    const struct machine *newest = timeline->snapshots[0].machine;
    return (newest ? newest->frame : 0) + FRAMES_PER_SNAPSHOT;
}

static void take_snapshot(struct timeline *timeline)
{
    struct moment spare = timeline->snapshots[1];
    timeline->snapshots[1] = timeline->snapshots[0];
    timeline->snapshots[0] = spare.machine ? spare : switch_on(timeline);
    copy_moment(&timeline->snapshots[0], &timeline->now);
}

enum machine_stop timeline_run(struct timeline *timeline, uint64_t until_cycle,
                               uint64_t until_frame)
{
    if (timeline->now.machine->frame >= next_snapshot_frame(timeline)) {
        take_snapshot(timeline);
    }
    enum machine_stop stop = run_moment(timeline, &timeline->now, until_cycle,
                                        earlier(until_frame, next_snapshot_frame(timeline)));
    timeline->has_returned = stop == STOP_RETURNED;
    return stop;
}

static bool can_go_on(enum machine_stop stop)
{
    return stop != STOP_FAULT && stop != STOP_RETURNED;
}

/* The latest moment that is known to be in that frame or before it. */
static struct moment recall(const struct timeline *timeline, uint64_t frame)
{
    struct moment moment = switch_on(timeline);
    for (size_t i = 0; i < COUNT_OF(timeline->snapshots); i++) {
        const struct moment *snapshot = &timeline->snapshots[i];
        if (snapshot->machine && snapshot->machine->frame <= frame) {
            copy_moment(&moment, snapshot);
            return moment;
        }
    }
    if (timeline->prepare) {
        timeline->prepare(timeline->context, moment.machine);
    }
    return moment;
}

struct moment replay_open(const struct timeline *timeline, uint64_t frame)
{
    struct moment replay = recall(timeline, frame);
    bool is_running = true;
    while (is_running && replay.machine->frame < frame) {
        is_running = can_go_on(run_moment(timeline, &replay, NEVER, frame));
    }
    return replay;
}

struct moment replay_open_now(const struct timeline *timeline)
{
    struct moment replay = switch_on(timeline);
    copy_moment(&replay, &timeline->now);
    return replay;
}

bool replay_step(const struct timeline *timeline, struct moment *replay, uint64_t until_cycle)
{
    const struct machine *machine = replay->machine;
    uint64_t start = machine->cycle;
    uint64_t next_frame = machine->frame + 1;
    bool is_running = true;
    while (is_running && machine->cycle < until_cycle && machine->frame < next_frame) {
        is_running = can_go_on(run_moment(timeline, replay, until_cycle, next_frame));
    }
    return machine->cycle > start;
}

void replay_run(const struct timeline *timeline, struct moment *replay, uint64_t until_cycle)
{
    while (replay_step(timeline, replay, until_cycle)) {
    }
}

void replay_close(struct moment *replay)
{
    if (replay->machine) {
        replay->machine->ops->destroy(replay->machine);
    }
    *replay = (struct moment){0};
}

void timeline_free(struct timeline *timeline)
{
    replay_close(&timeline->now);
    for (size_t i = 0; i < COUNT_OF(timeline->snapshots); i++) {
        replay_close(&timeline->snapshots[i]);
    }
    free(timeline->keys.items);
    *timeline = (struct timeline){0};
}
