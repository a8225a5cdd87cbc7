#include "verify/run/inputs.h"

#include "base/extremes.h"

#include <ctype.h>
#include <stdlib.h>

/*
 * A game that reads the keys every third frame sees each one down. The SAM's ROM takes a key that
 * comes back within three frames for a bounce.
 */
enum { STROKE_FRAMES = 4, GAP_FRAMES = 4 };

static void add_event(struct inputs *inputs, struct key_event event)
{
    struct key_event *slot = VECTOR_ADD(inputs->events);
    for (; slot > inputs->events.items && slot[-1].frame > event.frame; slot--) {
        *slot = slot[-1];
    }
    *slot = event;
}

void inputs_hold(struct inputs *inputs, int key, uint64_t frame, uint64_t frame_count)
{
    add_event(inputs, (struct key_event){frame, key, true});
    add_event(inputs, (struct key_event){frame + frame_count, key, false});
}

void inputs_type(struct inputs *inputs, const char *text, uint64_t frame)
{
    struct typed_text *slot = VECTOR_ADD(inputs->texts);
    for (; slot > inputs->texts.items && slot[-1].frame > frame; slot--) {
        *slot = slot[-1];
    }
    *slot = (struct typed_text){frame, text, text};
}

void inputs_set_key(struct inputs *inputs, struct timeline *timeline, int key, bool is_down)
{
    timeline_edit(timeline, (struct edit){.kind = EDIT_KEY, .at = key, .is_on = is_down});
    if (!is_down) {
        inputs->next_stroke_frame = timeline->now.machine->frame + GAP_FRAMES;
    }
}

/* A key stays down if one press ends as another begins. */
static void pass_events(struct inputs *inputs, struct timeline *timeline)
{
    struct key_event *events = inputs->events.items;
    size_t count = 0;
    while (count < inputs->events.count && events[count].frame <= timeline->now.machine->frame) {
        inputs->holds[events[count].key] += events[count].is_down ? 1 : -1;
        count++;
    }
    for (size_t i = 0; i < count; i++) {
        inputs_set_key(inputs, timeline, events[i].key, inputs->holds[events[i].key] > 0);
    }
    if (count > 0) {
        inputs->events.count -= count;
        memmove(events, events + count, inputs->events.count * sizeof *events);
    }
}

static void strike(struct inputs *inputs, struct keystroke stroke, uint64_t frame)
{
    if (stroke.modifier != NO_KEY) {
        inputs_hold(inputs, stroke.modifier, frame, STROKE_FRAMES);
    }
    inputs_hold(inputs, stroke.key, frame, STROKE_FRAMES);
    inputs->next_stroke_frame = frame + STROKE_FRAMES + GAP_FRAMES;
}

static bool has_lower_case(const char *text)
{
    while (*text && !islower((uint8_t)*text)) {
        text++;
    }
    return *text;
}

/* A program that has taken the keyboard from the OS leaves a lock as it is, so each is tried once.
 */
static struct keystroke choose_stroke(struct inputs *inputs, const struct machine *machine)
{
    const char **rest = &inputs->texts.items[0].rest;
    struct keystroke caps_lock = keys_lock_stroke(machine->target, LOCK_CAPS);
    if (inputs->has_changed_caps && !has_lower_case(*rest)) {
        inputs->has_changed_caps = false;
        return caps_lock;
    }
    enum key_lock lock = keys_lock_in_force(machine);
    bool is_in_the_way = lock == LOCK_SHIFT || (lock == LOCK_CAPS && islower((uint8_t) * *rest));
    if (is_in_the_way && !inputs->has_tried_lock) {
        inputs->has_tried_lock = true;
        inputs->has_changed_caps = lock == LOCK_CAPS;
        return keys_lock_stroke(machine->target, lock);
    }
    inputs->has_tried_lock &= is_in_the_way;
    return keys_stroke(machine->target, *(*rest)++, lock);
}

static void drop_finished_texts(struct inputs *inputs)
{
    struct typed_text *texts = inputs->texts.items;
    while (inputs->texts.count && !*texts[0].rest && !inputs->has_changed_caps) {
        inputs->has_tried_lock = false;
        memmove(texts, texts + 1, --inputs->texts.count * sizeof *texts);
    }
}

static uint64_t frame_of_next_stroke(const struct inputs *inputs)
{
    if (inputs->texts.count == 0) {
        return NEVER;
    }
    return later(inputs->texts.items[0].frame, inputs->next_stroke_frame);
}

uint64_t inputs_catch_up(struct inputs *inputs, struct timeline *timeline)
{
    const struct machine *machine = timeline->now.machine;
    drop_finished_texts(inputs);
    if (frame_of_next_stroke(inputs) <= machine->frame) {
        strike(inputs, choose_stroke(inputs, machine), machine->frame);
        drop_finished_texts(inputs);
    }
    pass_events(inputs, timeline);
    uint64_t next_event_frame = inputs->events.count ? inputs->events.items[0].frame : NEVER;
    return earlier(next_event_frame, frame_of_next_stroke(inputs));
}

bool inputs_are_pending(const struct inputs *inputs)
{
    return inputs->events.count || inputs->texts.count;
}

bool inputs_has_yet_to_type(const struct inputs *inputs, const char *text)
{
    VECTOR_EACH (typed, inputs->texts) {
        if (typed->whole == text && *typed->rest) {
            return true;
        }
    }
    return false;
}

void inputs_clear(struct inputs *inputs)
{
    inputs_copy(inputs, &(struct inputs){0});
}

void inputs_copy(struct inputs *inputs, const struct inputs *from)
{
    struct inputs copy = *from;
    copy.events = inputs->events;
    copy.texts = inputs->texts;
    VECTOR_COPY(copy.events, from->events);
    VECTOR_COPY(copy.texts, from->texts);
    *inputs = copy;
}

void inputs_free(struct inputs *inputs)
{
    free(inputs->events.items);
    free(inputs->texts.items);
}
