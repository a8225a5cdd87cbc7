/* A machine has one observer. This shares it among all who want its steps or its writes. */
#ifndef TWIN8_VERIFY_RUN_OBSERVERS_H
#define TWIN8_VERIFY_RUN_OBSERVERS_H

#include "base/vector.h"
#include "sim/machine.h"

/* Each member is as in struct machine_observer, and may be NULL. */
struct observer {
    void *context;
    void (*step)(void *context, const struct machine_step *step);
    void (*write)(void *context, const struct machine_write *write);
    void (*device)(void *context, const struct machine_write *access);
    void (*sound)(void *context, const struct sound_write *write);
    void (*frame)(void *context, const struct machine_frame *frame);
    struct profile_counters *counters; /* it serves only while nobody else wants steps */
    bool ignores_polling;              /* the same */
    bool wants_video;                  /* writes to video registers, whatever is watched */
};

/* Set `machine`, and leave the rest zero. After that it must not move. */
struct observers {
    struct machine *machine;
    VECTOR(struct observer) all;
    struct observer only_stepper; /* a copy, while only one wants steps */
    uint8_t *watched;             /* for each address, how many want its writes */
    size_t watch_count;
    unsigned watched_quarters;
};

void observers_add(struct observers *observers, struct observer observer);

/* Takes out the observers that have this context. */
void observers_remove(struct observers *observers, const void *context);

/* Asks for the writes to an address. Every observer hears them, and must pick out its own. */
void observers_watch(struct observers *observers, uint16_t address);
void observers_unwatch(struct observers *observers, uint16_t address);

/* Watching a 6502's stack slows every instruction. */
static inline bool observers_can_watch_cheaply(const struct observers *observers, uint16_t address)
{
    enum { STACK_PAGE = 1 };
    return address >> 8 != STACK_PAGE || observers->machine->target == TARGET_SAM;
}

/* For one who may come to watch any of these addresses while the machine is running. */
void observers_reserve(struct observers *observers, uint16_t first, uint32_t length);

/* Which addresses are watched. */
void observers_visit_watches(struct observers *observers, struct state_visitor *visitor);

/* Tells the machine what is wanted now. Call it before each run. */
void observers_connect(struct observers *observers);

void observers_free(struct observers *observers);

#endif
