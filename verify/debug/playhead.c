#include "verify/debug/playhead.h"

#include "base/extremes.h"

#include <math.h>
#include <stdlib.h>

enum { CHECKPOINT_LIMIT = 64, FRAMES_PER_CHECKPOINT = 4 };

struct checkpoint {
    struct moment moment;
    struct observers observers;
    struct block_tracker blocks;
    uint32_t clock; /* of the playhead's tracker, while the same blocks owned the same bytes */
    struct call_state calls;
};

static void save_calls(struct call_state *calls, const struct profile *profile)
{
    calls->activations.count = 0;
    for (size_t level = 0; level < profile->stack.depth; level++) {
        *VECTOR_ADD(calls->activations) = profile->stack.activations[level];
    }
    calls->running = profile->stack.running;
    calls->current = profile->counters.current;
    calls->sp = profile->counters.sp;
    calls->interrupted = profile->interrupted;
}

static void restore_calls(struct profile *profile, const struct call_state *calls)
{
    profile->stack.depth = 0;
    VECTOR_EACH (activation, calls->activations) {
        profile->stack.activations[profile->stack.depth++] = *activation;
    }
    profile->stack.running = calls->running;
    profile->counters.current = calls->current;
    profile->counters.sp = calls->sp;
    profile->interrupted = calls->interrupted;
}

static uint64_t cycle_of(const struct playhead *playhead, size_t index)
{
    return playhead->checkpoints.items[index]->moment.machine->cycle;
}

static size_t index_before(const struct playhead *playhead, uint64_t cycle)
{
    size_t index = playhead->checkpoints.count - 1;
    while (index > 0 && cycle_of(playhead, index) > cycle) {
        index--;
    }
    return index;
}

uint64_t playhead_checkpoint_before(const struct playhead *playhead, uint64_t cycle)
{
    return cycle_of(playhead, index_before(playhead, cycle));
}

struct timeline playhead_past(const struct playhead *playhead)
{
    enum { FRAMES_BACK = 4 };
    uint64_t cycle = playhead->machine->cycle;
    cycle -= earlier(cycle, (uint64_t)FRAMES_BACK * playhead->machine->cycles_per_frame);
    struct timeline past = *playhead->timeline;
    past.now = playhead->moment;
    past.has_ended = false;
    past.snapshots[0] = playhead->checkpoints.items[index_before(playhead, cycle)]->moment;
    past.snapshot_count = 1;
    return past;
}

static struct checkpoint *create_checkpoint(const struct playhead *playhead)
{
    struct checkpoint *checkpoint = memory_alloc(sizeof *checkpoint);
    checkpoint->moment = replay_open_now(playhead->timeline);
    checkpoint->observers.machine = checkpoint->moment.machine;
    block_tracker_start(&checkpoint->blocks, playhead->map.program, &checkpoint->observers);
    return checkpoint;
}

static void free_checkpoint(struct checkpoint *checkpoint)
{
    block_tracker_free(&checkpoint->blocks);
    observers_free(&checkpoint->observers);
    replay_close(&checkpoint->moment);
    free(checkpoint->calls.activations.items);
    free(checkpoint);
}

/* Whether it is the last before a call that is still running, to which a step back may go. */
static bool precedes_call(const struct playhead *playhead, size_t index)
{
    const struct call_stack *stack = &playhead->profile->stack;
    for (size_t level = 0; level < stack->depth; level++) {
        uint64_t cycle = stack->activations[level].cycle;
        if (cycle_of(playhead, index) <= cycle && cycle < cycle_of(playhead, index + 1)) {
            return true;
        }
    }
    return false;
}

/* Takes out the one that leaves the smallest gap, for its distance from the playhead. */
static struct checkpoint *take_spare_checkpoint(struct playhead *playhead)
{
    const struct machine *machine = playhead->machine;
    size_t spare = 1;
    double least_loss = INFINITY;
    for (size_t i = 1; i + 1 < playhead->checkpoints.count; i++) {
        int64_t distance = llabs((int64_t)(cycle_of(playhead, i) - machine->cycle));
        uint64_t gap = cycle_of(playhead, i + 1) - cycle_of(playhead, i - 1);
        double loss = (double)gap / (double)(distance + machine->cycles_per_frame);
        if (loss < least_loss && !precedes_call(playhead, i)) {
            spare = i;
            least_loss = loss;
        }
    }
    struct checkpoint **all = playhead->checkpoints.items;
    struct checkpoint *checkpoint = all[spare];
    playhead->checkpoints.count--;
    for (size_t i = spare; i < playhead->checkpoints.count; i++) {
        all[i] = all[i + 1];
    }
    return checkpoint;
}

static void add_checkpoint(struct playhead *playhead)
{
    struct checkpoint *checkpoint = playhead->checkpoints.count < CHECKPOINT_LIMIT
                                        ? create_checkpoint(playhead)
                                        : take_spare_checkpoint(playhead);
    moment_copy(&checkpoint->moment, &playhead->moment);
    block_tracker_clone(&checkpoint->blocks, &playhead->map.blocks);
    checkpoint->clock = playhead->map.blocks.clock;
    save_calls(&checkpoint->calls, playhead->profile);

    size_t index = playhead->checkpoints.count;
    *VECTOR_ADD(playhead->checkpoints) = checkpoint;
    struct checkpoint **all = playhead->checkpoints.items;
    for (; index > 0 && cycle_of(playhead, index - 1) > playhead->machine->cycle; index--) {
        all[index] = all[index - 1];
    }
    all[index] = checkpoint;
}

/* A new time on the tracker's clock empties the caches of the map and the profile, which is dear.
 */
static void restore_blocks(struct playhead *playhead, const struct checkpoint *checkpoint)
{
    struct block_tracker *blocks = &playhead->map.blocks;
    uint32_t saved = checkpoint->clock;
    bool is_unchanged = saved == blocks->clock;
    block_tracker_clone(blocks, &checkpoint->blocks);
    blocks->clock = is_unchanged ? saved : blocks->clock;
    VECTOR_EACH (other, playhead->checkpoints) {
        (*other)->clock = (*other)->clock == saved ? blocks->clock : (*other)->clock;
    }
}

static void restore(struct playhead *playhead, const struct checkpoint *checkpoint)
{
    moment_copy(&playhead->moment, &checkpoint->moment);
    restore_blocks(playhead, checkpoint);
    restore_calls(playhead->profile, &checkpoint->calls);
    breakpoints_restart(&playhead->breakpoints, playhead->breakpoints.all.count);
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
    playhead->profile = profile_create(&playhead->map, false);
    add_checkpoint(playhead);
    replay_catch_up(playhead->timeline, &playhead->moment);
}

static uint64_t cycles_since_checkpoint(const struct playhead *playhead)
{
    uint64_t cycle = playhead->machine->cycle;
    return cycle - playhead_checkpoint_before(playhead, cycle);
}

static bool run_up_to_a_frame(struct playhead *playhead, uint64_t until_cycle)
{
    const struct machine *machine = playhead->machine;
    observers_connect(&playhead->observers);
    until_cycle = earlier(until_cycle, machine->cycle + machine->cycles_per_frame);
    if (replay_to_breakpoint(playhead->timeline, &playhead->moment, until_cycle)) {
        return true;
    }
    replay_catch_up(playhead->timeline, &playhead->moment);
    call_stack_forget_abandoned(&playhead->profile->stack, playhead->profile->counters.sp);
    return false;
}

/* Never call this at a breakpoint: a copy of that machine would not stop there again. */
static void add_checkpoint_if_due(struct playhead *playhead)
{
    uint64_t spacing = (uint64_t)FRAMES_PER_CHECKPOINT * playhead->machine->cycles_per_frame;
    if (cycles_since_checkpoint(playhead) >= spacing) {
        add_checkpoint(playhead);
    }
}

static void run_without_breakpoints(struct playhead *playhead, uint64_t cycle)
{
    struct machine *machine = playhead->machine;
    uint8_t *breakpoints = machine->breakpoints;
    machine->breakpoints = NULL;
    for (uint64_t before = NEVER; machine->cycle < cycle && machine->cycle != before;) {
        before = machine->cycle;
        run_up_to_a_frame(playhead, cycle);
        add_checkpoint_if_due(playhead);
    }
    machine->breakpoints = breakpoints;
}

/* The next seek is usually near this one, so a long one leaves a checkpoint just short of its end.
 */
void playhead_seek(struct playhead *playhead, uint64_t cycle)
{
    enum { LEAD = 4096, LONG_SEEK = 4 * LEAD };
    restore(playhead, playhead->checkpoints.items[index_before(playhead, cycle)]);
    if (cycle > playhead->machine->cycle + LONG_SEEK) {
        run_without_breakpoints(playhead, cycle - LEAD);
        if (cycles_since_checkpoint(playhead) > 0) {
            add_checkpoint(playhead);
        }
    }
    run_without_breakpoints(playhead, cycle);
    observers_connect(&playhead->observers);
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
    playhead->observers.all.count--;
}

/* The watches last only for the run, since a checkpoint would keep them. */
bool playhead_run(struct playhead *playhead, uint64_t until_cycle, struct observer observer)
{
    observers_add(&playhead->observers, observer);
    VECTOR_EACH (address, playhead->watched) {
        observers_watch(&playhead->observers, *address);
    }
    bool is_at_breakpoint = run_up_to_a_frame(playhead, until_cycle);
    VECTOR_EACH (address, playhead->watched) {
        observers_unwatch(&playhead->observers, *address);
    }
    playhead->observers.all.count--;
    if (is_at_breakpoint) {
        breakpoints_hit(&playhead->breakpoints);
    } else {
        add_checkpoint_if_due(playhead);
    }
    return is_at_breakpoint;
}

void playhead_forget_future(struct playhead *playhead)
{
    uint64_t cycle = playhead->machine->cycle;
    while (playhead->checkpoints.count > 1 &&
           cycle_of(playhead, playhead->checkpoints.count - 1) >= cycle) {
        free_checkpoint(playhead->checkpoints.items[--playhead->checkpoints.count]);
    }
    playhead_seek(playhead, cycle);
}

/* The profile will be shown that instruction when it runs, so it must not have seen it. */
struct call_state playhead_calls(struct playhead *playhead)
{
    struct call_state before = {0};
    struct call_state calls = {0};
    save_calls(&before, playhead->profile);
    profile_catch_up(playhead->profile);
    save_calls(&calls, playhead->profile);
    restore_calls(playhead->profile, &before);
    free(before.activations.items);
    return calls;
}

static const struct profile_site *last_site(const struct playhead *playhead)
{
    return (const struct profile_site *)playhead->profile->counters.current;
}

int32_t playhead_last_pc(const struct playhead *playhead)
{
    return last_site(playhead) ? last_site(playhead)->location.address : NO_ADDRESS;
}

bool playhead_is_mid_instruction(const struct playhead *playhead)
{
    return playhead_last_pc(playhead) == playhead->machine->pc &&
           last_site(playhead)->instruction.flow == FLOW_NEXT;
}

void playhead_free(struct playhead *playhead)
{
    VECTOR_EACH (checkpoint, playhead->checkpoints) {
        free_checkpoint(*checkpoint);
    }
    free(playhead->checkpoints.items);
    free(playhead->watched.items);
    profile_free(playhead->profile);
    breakpoints_free(&playhead->breakpoints);
    source_map_free(&playhead->map);
    observers_free(&playhead->observers);
    replay_close(&playhead->moment);
}
