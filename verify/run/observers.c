#include "verify/run/observers.h"

#include <stdlib.h>

enum { QUARTER_SIZE = ADDRESS_COUNT / 4 };

void observers_add(struct observers *observers, struct observer observer)
{
    *VECTOR_ADD(observers->all) = observer;
    if (observer.write && !observers->watched) {
        observers->watched = memory_alloc(ADDRESS_COUNT);
    }
}

void observers_remove(struct observers *observers, const void *context)
{
    size_t kept = 0;
    VECTOR_EACH (observer, observers->all) {
        if (observer->context != context) {
            observers->all.items[kept++] = *observer;
        }
    }
    observers->all.count = kept;
    observers_connect(observers);
}

/* A count that reaches its limit stays there, which costs only time. */
void observers_watch(struct observers *observers, uint16_t address)
{
    observers->watched[address] += observers->watched[address] < UINT8_MAX;
    observers->watch_count++;
    observers->watched_quarters |= 1U << address / QUARTER_SIZE;
}

void observers_unwatch(struct observers *observers, uint16_t address)
{
    observers->watched[address] -= observers->watched[address] < UINT8_MAX;
    observers->watch_count--;
}

void observers_reserve(struct observers *observers, uint16_t first, uint32_t length)
{
    for (uint32_t quarter = first / QUARTER_SIZE; quarter * QUARTER_SIZE < first + length;
         quarter++) {
        observers->watched_quarters |= 1U << quarter;
    }
}

void observers_visit_watches(struct observers *observers, struct state_visitor *visitor)
{
    unsigned old_quarters = observers->watched_quarters;
    STATE_VISIT(visitor, observers->watch_count);
    STATE_VISIT(visitor, observers->watched_quarters);
    for (size_t quarter = 0; quarter < ADDRESS_COUNT / QUARTER_SIZE; quarter++) {
        state_visit_if_used(visitor, &observers->watched[quarter * QUARTER_SIZE], QUARTER_SIZE,
                            observers->watched_quarters >> quarter & 1,
                            old_quarters >> quarter & 1);
    }
}

static void share_step(void *context, const struct machine_step *step)
{
    const struct observers *observers = context;
    VECTOR_EACH (observer, observers->all) {
        if (observer->step) {
            observer->step(observer->context, step);
        }
    }
}

static void pass_on_step(void *context, const struct machine_step *step)
{
    const struct observers *observers = context;
    observers->only_stepper.step(observers->only_stepper.context, step);
}

static void share_write(void *context, const struct machine_write *write)
{
    const struct observers *observers = context;
    if (!observers->watched[write->address] && !write->video_register) {
        return;
    }
    VECTOR_EACH (observer, observers->all) {
        if (observer->write) {
            observer->write(observer->context, write);
        }
    }
}

static void share_device(void *context, const struct machine_write *access)
{
    const struct observers *observers = context;
    VECTOR_EACH (observer, observers->all) {
        if (observer->device) {
            observer->device(observer->context, access);
        }
    }
}

static void share_sound(void *context, const struct sound_write *write)
{
    const struct observers *observers = context;
    VECTOR_EACH (observer, observers->all) {
        if (observer->sound) {
            observer->sound(observer->context, write);
        }
    }
}

static void share_frame(void *context, const struct machine_frame *frame)
{
    const struct observers *observers = context;
    VECTOR_EACH (observer, observers->all) {
        if (observer->frame) {
            observer->frame(observer->context, frame);
        }
    }
}

void observers_connect(struct observers *observers)
{
    const struct observer *stepper = NULL;
    size_t stepper_count = 0;
    bool wants_writes = observers->watch_count > 0;
    bool wants_sound = false;
    bool wants_devices = false;
    bool wants_frames = false;
    VECTOR_EACH (observer, observers->all) {
        wants_devices |= observer->device != NULL;
        stepper = observer->step ? observer : stepper;
        stepper_count += observer->step != NULL;
        wants_writes |= observer->wants_video;
        wants_frames |= observer->frame != NULL;
        wants_sound |= observer->sound != NULL;
    }
    bool is_alone = stepper_count == 1 && !wants_writes && !wants_devices && !wants_frames;
    struct machine_observer *shared = &observers->machine->observer;
    shared->context = is_alone ? stepper->context : observers;
    shared->step = stepper ? share_step : NULL;
    if (is_alone) {
        shared->step = stepper->step;
    } else if (stepper_count == 1) {
        observers->only_stepper = *stepper;
        shared->step = pass_on_step;
    }
    shared->counters = stepper_count == 1 ? stepper->counters : NULL;
    shared->ignores_polling = stepper_count == 1 && stepper->ignores_polling;
    shared->write = wants_writes ? share_write : NULL;
    shared->device = wants_devices ? share_device : NULL;
    shared->frame = wants_frames ? share_frame : NULL;
    shared->sound.write = wants_sound ? share_sound : NULL;
    shared->sound.context = observers;
    shared->watched = observers->watched;
    shared->unwatched_quarters = ~observers->watched_quarters;
}

void observers_free(struct observers *observers)
{
    free(observers->all.items);
    free(observers->watched);
}
