/*
 * A machine, all that has been done to it, and enough of its past to go back. Runs are
 * deterministic, so whatever is dear to observe, such as pictures, is taken from a replay and only
 * when it is wanted.
 */
#ifndef TWIN8_VERIFY_RUN_TIMELINE_H
#define TWIN8_VERIFY_RUN_TIMELINE_H

#include "base/vector.h"
#include "sim/machine.h"

#define NEVER UINT64_MAX

enum edit_kind {
    EDIT_RAM,      /* `bytes` at the physical address `at` */
    EDIT_LOAD,     /* the same, but an observer hears of them as writes from `address` on */
    EDIT_DISK,     /* `bytes` at the offset `at` in the disk's image */
    EDIT_KEY,      /* the key `at` goes down if `is_on`, else up */
    EDIT_MOUSE,    /* it moves by `at` to the right and by `up` */
    EDIT_PAGE_IN,  /* the CPU comes to see the physical address `at` at `address` */
    EDIT_REGISTER, /* the register `name` becomes `at` */

    /* As the machine's functions of these names. */
    EDIT_JUMP, /* to `address` */
    EDIT_SAVE_CPU,
    EDIT_DIVERT,      /* to `address` */
    EDIT_RESTORE_CPU, /* past the breakpoint if `is_on` */
};

/* A change to the machine from outside. */
struct edit {
    enum edit_kind kind;
    int32_t at;
    int32_t up;
    uint16_t address;
    bool is_on;
    const char *name; /* it must outlive the timeline */
    place_t place;    /* of the statement that asked for it, or NO_PLACE */

    /* For the timeline to set. */
    uint64_t cycle;
    size_t first_byte; /* in the timeline's `bytes` */
    uint32_t length;
};

/* A machine at some point of the timeline. */
struct moment {
    struct machine *machine;
    size_t edits_done;
};

/* Whoever has edits for cycles to come. It makes any that are due, and returns the next's cycle. */
struct timeline_editor {
    uint64_t (*catch_up)(void *context);
    void *context;
};

struct timeline {
    const struct machine_config *config;
    const struct machine *start; /* NULL: it begins at power-on */
    VECTOR(struct edit) edits;
    VECTOR(uint8_t) bytes;
    size_t setup_count; /* of the edits, those that come before its first moment */

    struct timeline_editor editor; /* optional */
    struct moment now;
    bool has_ended; /* the program has returned or faulted */

    struct moment snapshots[2]; /* the newer first; a machine is NULL until it is needed */
    size_t snapshot_count;
    uint64_t next_snapshot_frame;
};

/* Switches the machine on. The config must outlive the timeline, which must be freed either way. */
bool timeline_start(struct timeline *timeline, const struct machine_config *config,
                    struct diagnostics *diagnostics);

/* Forgets the past, and begins again as a copy of a machine that will stay as it is. */
void timeline_restart(struct timeline *timeline, const struct machine *start);

/* The edits since the restart have set the machine up: no replay sees it without them. */
void timeline_end_setup(struct timeline *timeline);

/* Goes back to a copy of one of its own moments, and forgets the edits that came after. */
void timeline_rewind(struct timeline *timeline, const struct moment *moment);

/* Takes on the past and the present of a timeline that has the same config. */
void timeline_copy(struct timeline *timeline, const struct timeline *from);

/* Makes the edit now, and in every replay. */
void timeline_edit(struct timeline *timeline, struct edit edit);

/* The same, for an edit that has bytes. They are copied. */
void timeline_store(struct timeline *timeline, struct edit edit, const uint8_t *bytes,
                    uint32_t length);

/* The last edit that a moment has seen to that byte of RAM, or NULL. */
const struct edit *timeline_find_store(const struct timeline *timeline, const struct moment *moment,
                                       int32_t physical);

/*
 * Runs `now` as the machine's own function does, except that it may give STOP_FRAME at the start of
 * any frame. It does at every one while the machine has an observer for anything but text.
 */
enum machine_stop timeline_run(struct timeline *timeline, uint64_t until_cycle,
                               uint64_t until_frame);

/* A new, unobserved machine at the start of an earlier frame, or of the timeline if that is later.
 * Give it to replay_close(). */
struct moment replay_open(const struct timeline *timeline, uint64_t frame);

/* The same, at the present. */
struct moment replay_open_now(const struct timeline *timeline);

/* Runs on to the next frame's start or to the cycle. False if it could not move. */
bool replay_step(const struct timeline *timeline, struct moment *replay, uint64_t until_cycle);

/* Runs on to the machine's next stop, or to the cycle. False once the program has ended. */
bool replay_to_stop(const struct timeline *timeline, struct moment *replay, uint64_t until_cycle);

/* Runs on to one of the replay's own breakpoints. False if the cycle or the end comes first. */
bool replay_to_breakpoint(const struct timeline *timeline, struct moment *replay,
                          uint64_t until_cycle);

/* Runs on to the cycle, or to the program's end. */
void replay_run(const struct timeline *timeline, struct moment *replay, uint64_t until_cycle);

/* Makes the edits of the replay's present cycle, which otherwise wait until it runs on. */
void replay_catch_up(const struct timeline *timeline, struct moment *replay);

/*
 * Thins out a numbered series of copies as they age, so that few are kept however long it grows.
 * One lasts for `lifetime` times the largest power of two that divides its number; 0 for ever.
 */
static inline bool is_worth_keeping(uint64_t number, uint64_t latest, uint64_t lifetime)
{
    return number == 0 || latest - number < lifetime * (number & -number);
}

void moment_visit(void *object, struct state_visitor *visitor);
void moment_copy(struct moment *to, const struct moment *from);

void replay_close(struct moment *replay);

void timeline_free(struct timeline *timeline);

#endif
