#include "verify/run/timeline.h"

#include "base/extremes.h"
#include "disk/image.h"

#include <stdlib.h>
#include <string.h>

/* A snapshot costs about as much as running one frame. */
enum { FRAMES_PER_SNAPSHOT = 64 };

bool timeline_start(struct timeline *timeline, const struct machine_config *config,
                    struct diagnostics *diagnostics)
{
    *timeline = (struct timeline){config, .now.machine = machine_create(config, diagnostics),
                                  .next_snapshot_frame = FRAMES_PER_SNAPSHOT};
    return timeline->now.machine != NULL;
}

void timeline_restart(struct timeline *timeline, const struct machine *start)
{
    struct machine *machine = timeline->now.machine;
    machine_copy(machine, start);
    timeline->start = start;
    timeline->edits.count = 0;
    timeline->bytes.count = 0;
    timeline->setup_count = 0;
    timeline->now = (struct moment){.machine = machine};
    timeline->has_ended = false;
    timeline->snapshot_count = 0;
    timeline->next_snapshot_frame = start->frame + FRAMES_PER_SNAPSHOT;
}

void timeline_end_setup(struct timeline *timeline)
{
    timeline->setup_count = timeline->edits.count;
}

static void report_write(struct machine *machine, uint16_t address, uint8_t value)
{
    struct machine_write write = {
        .cycle = machine->cycle,
        .pc = machine->pc,
        .address = address,
        .value = value,
        .beam = machine->ops->beam(machine),
    };
    machine->observer.write(machine->observer.context, &write);
}

static void store_in_ram(struct machine *machine, const struct edit *edit, const uint8_t *bytes)
{
    for (uint32_t i = 0; i < edit->length; i++) {
        if (edit->kind == EDIT_LOAD && machine->observer.write) {
            report_write(machine, edit->address + i, bytes[i]);
        }
        machine->ops->poke_ram(machine, edit->at + (int32_t)i, bytes[i]);
    }
}

static void make_edit(const struct timeline *timeline, struct machine *machine,
                      const struct edit *edit)
{
    switch (edit->kind) {
    case EDIT_RAM:
    case EDIT_LOAD:
        store_in_ram(machine, edit, &timeline->bytes.items[edit->first_byte]);
        break;
    case EDIT_DISK:
        memcpy(machine->ops->disk_to_write(machine)->bytes + edit->at,
               &timeline->bytes.items[edit->first_byte], edit->length);
        break;
    case EDIT_KEY:
        machine->ops->set_key(machine, edit->at, edit->is_on);
        break;
    case EDIT_MOUSE:
        machine->ops->move_mouse(machine, edit->at, edit->up);
        break;
    case EDIT_PAGE_IN:
        machine->ops->page_in(machine, edit->at, edit->address);
        machine_report_cpu_edit(machine, CPU_CHANGED);
        break;
    case EDIT_REGISTER:
        machine->ops->set_register(machine, edit->name, edit->at);
        machine_report_cpu_edit(machine, CPU_CHANGED);
        break;
    case EDIT_JUMP:
        machine->ops->jump(machine, edit->address);
        machine_report_cpu_edit(machine, CPU_JUMPED);
        break;
    case EDIT_SAVE_CPU:
        machine->ops->save_cpu(machine);
        machine_report_cpu_edit(machine, CPU_SAVED);
        break;
    case EDIT_DIVERT:
        machine->ops->divert(machine, edit->address);
        machine_report_cpu_edit(machine, CPU_CHANGED);
        break;
    case EDIT_RESTORE_CPU:
        machine->ops->restore_cpu(machine, edit->is_on);
        machine_report_cpu_edit(machine, CPU_RESTORED);
        break;
    }
}

/* Makes those that are due. Returns the cycle of the next, or NEVER. */
static uint64_t make_edits(const struct timeline *timeline, struct moment *moment)
{
    for (; moment->edits_done < timeline->edits.count; moment->edits_done++) {
        const struct edit *edit = &timeline->edits.items[moment->edits_done];
        if (edit->cycle > moment->machine->cycle) {
            return edit->cycle;
        }
        make_edit(timeline, moment->machine, edit);
    }
    return NEVER;
}

void timeline_edit(struct timeline *timeline, struct edit edit)
{
    edit.cycle = timeline->now.machine->cycle;
    *VECTOR_ADD(timeline->edits) = edit;
    make_edits(timeline, &timeline->now);
}

void timeline_store(struct timeline *timeline, struct edit edit, const uint8_t *bytes,
                    uint32_t length)
{
    edit.first_byte = timeline->bytes.count;
    edit.length = length;
    for (uint32_t i = 0; i < length; i++) {
        *VECTOR_ADD(timeline->bytes) = bytes[i];
    }
    timeline_edit(timeline, edit);
}

const struct edit *timeline_find_store(const struct timeline *timeline, const struct moment *moment,
                                       int32_t physical)
{
    for (size_t i = moment->edits_done; i-- > 0;) {
        const struct edit *edit = &timeline->edits.items[i];
        bool is_to_ram = edit->kind == EDIT_RAM || edit->kind == EDIT_LOAD;
        if (is_to_ram && (uint32_t)(physical - edit->at) < edit->length) {
            return edit;
        }
    }
    return NULL;
}

/* The config has been accepted once, so this cannot fail, and has nothing new to say. */
static struct moment switch_on(const struct timeline *timeline)
{
    struct diagnostics repeated = {0};
    struct moment moment = {.machine = machine_create(timeline->config, &repeated)};
    diag_free(&repeated);
    return moment;
}

void moment_visit(void *object, struct state_visitor *visitor)
{
    struct moment *moment = object;
    STATE_VISIT(visitor, moment->edits_done);
    moment->machine->ops->visit_state(moment->machine, visitor);
}

void moment_copy(struct moment *to, const struct moment *from)
{
    state_copy(moment_visit, to, from);
}

void timeline_rewind(struct timeline *timeline, const struct moment *moment)
{
    moment_copy(&timeline->now, moment);
    timeline->edits.count = moment->edits_done;
    timeline->has_ended = false;
    timeline->snapshot_count = 0;
    timeline->next_snapshot_frame = 0;
}

void timeline_copy(struct timeline *timeline, const struct timeline *from)
{
    timeline->start = from->start;
    VECTOR_COPY(timeline->edits, from->edits);
    VECTOR_COPY(timeline->bytes, from->bytes);
    timeline->setup_count = from->setup_count;
    moment_copy(&timeline->now, &from->now);
    timeline->has_ended = from->has_ended;
    for (size_t i = 0; i < from->snapshot_count; i++) {
        if (!timeline->snapshots[i].machine) {
            timeline->snapshots[i] = switch_on(timeline);
        }
        moment_copy(&timeline->snapshots[i], &from->snapshots[i]);
    }
    timeline->snapshot_count = from->snapshot_count;
    timeline->next_snapshot_frame = from->next_snapshot_frame;
}

static enum machine_stop run_moment(const struct timeline *timeline, struct moment *moment,
                                    uint64_t until_cycle, uint64_t until_frame)
{
    struct machine *machine = moment->machine;
    until_cycle = earlier(until_cycle, make_edits(timeline, moment));
    /* That keeps machine->frame right for observers. */
    const struct machine_observer *observer = &machine->observer;
    if (observer->step || observer->write || observer->frame || observer->sound.write) {
        until_frame = earlier(until_frame, machine->frame + 1);
    }
    return machine->ops->run(machine, until_cycle, until_frame);
}

static void take_snapshot(struct timeline *timeline)
{
    struct moment spare = timeline->snapshots[1];
    timeline->snapshots[1] = timeline->snapshots[0];
    timeline->snapshots[0] = spare.machine ? spare : switch_on(timeline);
    moment_copy(&timeline->snapshots[0], &timeline->now);
    timeline->snapshot_count += timeline->snapshot_count < COUNT_OF(timeline->snapshots);
    timeline->next_snapshot_frame = timeline->now.machine->frame + FRAMES_PER_SNAPSHOT;
}

static bool can_go_on(enum machine_stop stop)
{
    return stop != STOP_FAULT && stop != STOP_RETURNED;
}

enum machine_stop timeline_run(struct timeline *timeline, uint64_t until_cycle,
                               uint64_t until_frame)
{
    if (timeline->editor.catch_up) {
        until_cycle = earlier(until_cycle, timeline->editor.catch_up(timeline->editor.context));
    }
    if (timeline->now.machine->frame >= timeline->next_snapshot_frame) {
        take_snapshot(timeline);
    }
    enum machine_stop stop = run_moment(timeline, &timeline->now, until_cycle,
                                        earlier(until_frame, timeline->next_snapshot_frame));
    timeline->has_ended = !can_go_on(stop);
    return stop;
}

/* The latest moment that is known to be in that frame or before it. */
static struct moment recall(const struct timeline *timeline, uint64_t frame)
{
    struct moment moment = switch_on(timeline);
    for (size_t i = 0; i < timeline->snapshot_count; i++) {
        const struct moment *snapshot = &timeline->snapshots[i];
        if (snapshot->machine->frame <= frame) {
            moment_copy(&moment, snapshot);
            return moment;
        }
    }
    if (timeline->start) {
        machine_copy(moment.machine, timeline->start);
    }
    while (moment.edits_done < timeline->setup_count) {
        make_edit(timeline, moment.machine, &timeline->edits.items[moment.edits_done++]);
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
    moment_copy(&replay, &timeline->now);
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

bool replay_to_stop(const struct timeline *timeline, struct moment *replay, uint64_t until_cycle)
{
    return can_go_on(run_moment(timeline, replay, until_cycle, NEVER));
}

bool replay_to_breakpoint(const struct timeline *timeline, struct moment *replay,
                          uint64_t until_cycle)
{
    enum machine_stop stop = STOP_TIME;
    while (stop != STOP_BREAKPOINT && can_go_on(stop) && replay->machine->cycle < until_cycle) {
        stop = run_moment(timeline, replay, until_cycle, NEVER);
    }
    return stop == STOP_BREAKPOINT;
}

void replay_run(const struct timeline *timeline, struct moment *replay, uint64_t until_cycle)
{
    while (replay_step(timeline, replay, until_cycle)) {
    }
}

void replay_catch_up(const struct timeline *timeline, struct moment *replay)
{
    make_edits(timeline, replay);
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
    free(timeline->edits.items);
    free(timeline->bytes.items);
    *timeline = (struct timeline){0};
}
