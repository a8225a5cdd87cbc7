#include "verify/debug/playhead.h"

#include "base/extremes.h"

#include <stdlib.h>

uint64_t playhead_checkpoint_before(const struct playhead *playhead, uint64_t cycle)
{
    return checkpoints_before(&playhead->checkpoints, cycle)->cycle;
}

struct timeline playhead_past(struct playhead *playhead)
{
    enum { FRAMES_BACK = 4 };
    uint64_t cycle = playhead->machine->cycle;
    cycle -= earlier(cycle, (uint64_t)FRAMES_BACK * playhead->machine->cycles_per_frame);
    struct timeline past = *playhead->timeline;
    past.now = playhead->moment;
    past.has_ended = false;
    if (!playhead->past.machine) {
        playhead->past = replay_open_now(playhead->timeline);
    }
    checkpoint_load_moment(checkpoints_before(&playhead->checkpoints, cycle), &playhead->past);
    past.snapshots[0] = playhead->past;
    past.snapshot_count = 1;
    return past;
}

void playhead_start(struct playhead *playhead, const struct debug_run *recording)
{
    const struct run *run = recording->run;
    playhead->timeline = &run->timeline;
    playhead->entry = run->entry;
    playhead->moment = replay_open(playhead->timeline, 0);
    playhead->machine = playhead->moment.machine;
    playhead->observers.machine = playhead->machine;
    source_map_start(&playhead->map, run->map.program, &playhead->observers);
    if (recording->origin) {
        block_tracker_copy(&playhead->map.blocks, &recording->origin->map.blocks);
    }
    observers_connect(&playhead->observers);
    replay_run(playhead->timeline, &playhead->moment, run->entry.cycle);
    block_tracker_enter(&playhead->map.blocks);
    breakpoints_start(&playhead->breakpoints, &playhead->map.blocks);
    playhead->profile = profile_create(&playhead->map, PROFILE_CALLS);
    playhead->checkpoints =
        (struct checkpoints){.moment = &playhead->moment, .profile = playhead->profile};
    checkpoints_start(&playhead->checkpoints);
    replay_catch_up(playhead->timeline, &playhead->moment);
}

/* Goes no further than the next thing to save. True at a breakpoint. */
static bool run_until_save(struct playhead *playhead, uint64_t until_cycle)
{
    const struct machine *machine = playhead->machine;
    uint64_t due = later(checkpoints_next_due(&playhead->checkpoints), machine->cycle + 1);
    until_cycle = earlier(until_cycle, due);
    if (replay_to_breakpoint(playhead->timeline, &playhead->moment, until_cycle)) {
        return true;
    }
    replay_catch_up(playhead->timeline, &playhead->moment);
    call_stack_forget_abandoned(&playhead->profile->stack, playhead->profile->counters.sp);
    return false;
}

/* A checkpoint would keep the watches, so they last only for a run. */
static void add_observer(struct playhead *playhead, struct observer observer)
{
    observers_add(&playhead->observers, observer);
    VECTOR_EACH (address, playhead->watched) {
        observers_watch(&playhead->observers, *address);
    }
    observers_connect(&playhead->observers);
}

static void remove_observer(struct playhead *playhead, struct observer observer)
{
    VECTOR_EACH (address, playhead->watched) {
        observers_unwatch(&playhead->observers, *address);
    }
    observers_remove(&playhead->observers, observer.context);
}

static void run_without_breakpoints(struct playhead *playhead, uint64_t cycle)
{
    struct machine *machine = playhead->machine;
    uint8_t *breakpoints = machine->breakpoints;
    machine->breakpoints = NULL;
    observers_connect(&playhead->observers);
    for (uint64_t before = NEVER; machine->cycle < cycle && machine->cycle != before;) {
        before = machine->cycle;
        run_until_save(playhead, cycle);
        checkpoints_update(&playhead->checkpoints);
    }
    machine->breakpoints = breakpoints;
}

/* The next seek is usually just before this one, so a long one leaves checkpoints on its way. */
void playhead_seek(struct playhead *playhead, uint64_t cycle)
{
    static const uint64_t leads[RECENT_CHECKPOINTS] = {32768, 1024};
    checkpoints_restore(&playhead->checkpoints, cycle);
    breakpoints_restart(&playhead->breakpoints, playhead->breakpoints.all.count);
    for (size_t i = 0; i < RECENT_CHECKPOINTS; i++) {
        if (cycle > playhead->machine->cycle + 2 * leads[i]) {
            run_without_breakpoints(playhead, cycle - leads[i]);
            checkpoints_save_recent(&playhead->checkpoints, i);
        }
    }
    run_without_breakpoints(playhead, cycle);
    replay_catch_up(playhead->timeline, &playhead->moment);
}

/* A checkpoint in the visit's own cycle may have too many edits, unless it is the first. */
void playhead_seek_visit(struct playhead *playhead, const struct test_visit *visit)
{
    const struct timeline *whole = playhead->timeline;
    struct timeline cut = *whole;
    cut.edits.count = visit->edits_done;
    playhead->timeline = &cut;
    playhead_seek(playhead, visit->cycle - (visit->cycle > playhead->entry.cycle));
    run_without_breakpoints(playhead, visit->cycle);
    playhead->timeline = whole;
}

void playhead_skim(struct playhead *playhead, uint64_t until_cycle, struct observer observer)
{
    observers_add(&playhead->observers, observer);
    run_without_breakpoints(playhead, until_cycle);
    observers_remove(&playhead->observers, observer.context);
}

bool playhead_run(struct playhead *playhead, uint64_t until_cycle, struct observer observer)
{
    const struct machine *machine = playhead->machine;
    until_cycle = earlier(until_cycle, machine->cycle + machine->cycles_per_frame);
    for (uint64_t before = NEVER; machine->cycle < until_cycle && machine->cycle != before;) {
        before = machine->cycle;
        add_observer(playhead, observer);
        bool is_at_breakpoint = run_until_save(playhead, until_cycle);
        remove_observer(playhead, observer);
        if (is_at_breakpoint) {
            breakpoints_hit(&playhead->breakpoints);
            return true;
        }
        checkpoints_update(&playhead->checkpoints);
    }
    return false;
}

/* With no observer of its steps, the machine takes its fastest paths. */
bool playhead_passes_freely(struct playhead *playhead, uint64_t until_cycle,
                            struct observer observer)
{
    add_observer(playhead, observer);
    playhead->machine->observer.step = NULL;
    playhead->machine->observer.counters = NULL;
    bool is_at_breakpoint =
        replay_to_breakpoint(playhead->timeline, &playhead->moment, until_cycle);
    remove_observer(playhead, observer);
    return !is_at_breakpoint;
}

void playhead_forget_future(struct playhead *playhead)
{
    checkpoints_forget_future(&playhead->checkpoints);
    playhead_seek(playhead, playhead->machine->cycle);
}

/* The profile will be shown that instruction when it runs, so it must not have seen it. */
activation_list playhead_calls(struct playhead *playhead)
{
    struct profile *profile = playhead->profile;
    struct save_state_pool *pool = &playhead->checkpoints.pool;
    struct save_state *before = save_state_create(pool, NULL, profile_visit_calls, profile);
    profile_catch_up(profile);
    activation_list calls = {0};
    for (size_t level = 0; level < profile->stack.depth; level++) {
        *VECTOR_ADD(calls) = profile->stack.activations[level];
    }
    save_state_load(before, profile_visit_calls, profile);
    save_state_free(pool, before);
    return calls;
}

place_t playhead_basic_place(struct playhead *playhead)
{
    place_t place = location_now(&playhead->map, playhead->machine->pc).basic_place;
    if (place != NO_PLACE || !playhead->map.program->basic_lines.count) {
        return place;
    }
    activation_list calls = playhead_calls(playhead);
    for (size_t level = calls.count; level-- > 0 && place == NO_PLACE;) {
        place = calls.items[level].from.basic_place;
    }
    free(calls.items);
    return place;
}

static const struct profile_site *last_site(const struct playhead *playhead)
{
    return (const struct profile_site *)playhead->profile->counters.current;
}

int32_t playhead_last_pc(const struct playhead *playhead)
{
    return last_site(playhead) ? last_site(playhead)->location.address : NO_ADDRESS;
}

uint64_t playhead_last_step_cycle(const struct playhead *playhead)
{
    const struct profile *profile = playhead->profile;
    return profile->counters.current ? profile->counters.totals.cycles : playhead->machine->cycle;
}

bool playhead_is_mid_instruction(const struct playhead *playhead)
{
    return playhead_last_pc(playhead) == playhead->machine->pc &&
           last_site(playhead)->instruction.flow == FLOW_NEXT;
}

void playhead_free(struct playhead *playhead)
{
    checkpoints_free(&playhead->checkpoints);
    free(playhead->watched.items);
    profile_free(playhead->profile);
    breakpoints_free(&playhead->breakpoints);
    source_map_free(&playhead->map);
    observers_free(&playhead->observers);
    replay_close(&playhead->moment);
    replay_close(&playhead->past);
}
