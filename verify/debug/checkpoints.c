#include "verify/debug/checkpoints.h"

#include "base/extremes.h"

#include <math.h>
#include <stdlib.h>

enum {
    FRAMES_PER_CHECKPOINT = 8,
    CALL_STATES_PER_FRAME = 16,
    DEEPEST_FREQUENT_STATE = 32, /* deeper stacks would take too much memory */
};

void call_state_save(struct call_state *calls, const struct profile *profile)
{
    const struct call_stack *stack = &profile->stack;
    calls->cycle = profile->machine->cycle;
    calls->activations.items =
        vector_copy(calls->activations.items, &calls->activations.capacity, stack->activations,
                    stack->depth, sizeof *stack->activations);
    calls->activations.count = stack->depth;
    calls->running = stack->running;
    calls->current = profile->counters.current;
    calls->charged_cycle = profile->counters.totals.cycles;
    calls->sp = profile->counters.sp;
    calls->interrupted = profile->interrupted;
}

void call_state_restore(const struct call_state *calls, struct profile *profile)
{
    profile->stack.depth = 0;
    VECTOR_EACH (activation, calls->activations) {
        profile->stack.activations[profile->stack.depth++] = *activation;
    }
    profile->stack.running = calls->running;
    profile->counters.current = calls->current;
    profile->counters.totals.cycles = calls->charged_cycle;
    profile->counters.sp = calls->sp;
    profile->interrupted = calls->interrupted;
}

static uint64_t cycle_now(const struct checkpoints *checkpoints)
{
    return checkpoints->moment->machine->cycle;
}

static uint64_t frames_as_cycles(const struct checkpoints *checkpoints, uint64_t frames)
{
    return frames * checkpoints->moment->machine->cycles_per_frame;
}

/* With all its RAM in use and its disk written to, a SAM takes 2.5 MB, and an Acorn machine 1. */
static size_t limit_of(const struct checkpoints *checkpoints)
{
    return checkpoints->moment->machine->target == TARGET_SAM ? 96 : 256;
}

static uint64_t cycle_of(const struct checkpoints *checkpoints, size_t index)
{
    return checkpoints->all.items[index]->calls.cycle;
}

static struct checkpoint *find_before(const struct checkpoints *checkpoints, uint64_t cycle)
{
    size_t index = checkpoints->all.count - 1;
    while (index > 0 && cycle_of(checkpoints, index) > cycle) {
        index--;
    }
    return checkpoints->all.items[index];
}

const struct checkpoint *checkpoints_before(const struct checkpoints *checkpoints, uint64_t cycle)
{
    return find_before(checkpoints, cycle);
}

const struct call_state *checkpoints_calls_before(const struct checkpoints *checkpoints,
                                                  uint64_t cycle)
{
    const struct checkpoint *checkpoint = find_before(checkpoints, cycle);
    size_t count = checkpoint->later_calls.count;
    while (count > 0 && checkpoint->later_calls.items[count - 1].cycle > cycle) {
        count--;
    }
    return count ? &checkpoint->later_calls.items[count - 1] : &checkpoint->calls;
}

uint64_t checkpoints_clear_since(const struct checkpoints *checkpoints,
                                 const struct coverage_query *wanted, uint64_t cycle)
{
    size_t index = checkpoints->all.count - 1;
    if (cycle_of(checkpoints, index) < cycle) {
        return cycle;
    }
    while (index-- > 0) {
        if (cycle_of(checkpoints, index) < cycle) {
            if (coverage_may_hold(&checkpoints->all.items[index]->coverage, wanted)) {
                break;
            }
            cycle = cycle_of(checkpoints, index);
        }
    }
    return cycle;
}

static void forget_calls_from(struct checkpoint *checkpoint, uint64_t cycle)
{
    while (checkpoint->later_calls.count && VECTOR_LAST(checkpoint->later_calls)->cycle >= cycle) {
        free(VECTOR_LAST(checkpoint->later_calls)->activations.items);
        checkpoint->later_calls.count--;
    }
}

static struct checkpoint *create_checkpoint(const struct checkpoints *checkpoints)
{
    struct checkpoint *checkpoint = memory_alloc(sizeof *checkpoint);
    checkpoint->moment = replay_open_now(checkpoints->timeline);
    checkpoint->observers.machine = checkpoint->moment.machine;
    block_tracker_start(&checkpoint->blocks, checkpoints->profile->map->program,
                        &checkpoint->observers);
    return checkpoint;
}

static void free_checkpoint(struct checkpoint *checkpoint)
{
    block_tracker_free(&checkpoint->blocks);
    observers_free(&checkpoint->observers);
    replay_close(&checkpoint->moment);
    forget_calls_from(checkpoint, 0);
    free(checkpoint->later_calls.items);
    free(checkpoint->calls.activations.items);
    free(checkpoint);
}

static void save(const struct checkpoints *checkpoints, struct checkpoint *checkpoint)
{
    const struct block_tracker *blocks = &checkpoints->profile->map->blocks;
    moment_copy(&checkpoint->moment, checkpoints->moment);
    block_tracker_clone(&checkpoint->blocks, blocks);
    checkpoint->clock = blocks->clock;
    call_state_save(&checkpoint->calls, checkpoints->profile);
    forget_calls_from(checkpoint, 0);
    checkpoint->longest_call = 0;
}

void checkpoints_save_recent(struct checkpoints *checkpoints)
{
    save(checkpoints, checkpoints->recent);
}

/* Brings each checkpoint's `longest_call` up to date. */
static void note_running_calls(struct checkpoints *checkpoints)
{
    const struct call_stack *stack = &checkpoints->profile->stack;
    size_t level = 0;
    VECTOR_EACH (each, checkpoints->all) {
        while (level < stack->depth && stack->activations[level].cycle < (*each)->calls.cycle) {
            level++;
        }
        if (level < stack->depth) {
            uint64_t length = cycle_now(checkpoints) - stack->activations[level].cycle;
            (*each)->longest_call = later((*each)->longest_call, length);
        }
    }
}

/* BASIC's calls have no start cycle. Each began in the last stretch that it did not span. */
static void note_running_basic_calls(struct checkpoints *checkpoints)
{
    size_t depth = coverage_basic_calls(checkpoints->moment->machine, UINT32_MAX).depth;
    uint64_t length = 0;
    for (size_t i = checkpoints->all.count; i-- > 0;) {
        struct checkpoint *each = checkpoints->all.items[i];
        if (each->calls.cycle < cycle_now(checkpoints) && each->coverage.basic_depth < depth) {
            depth = each->coverage.basic_depth;
            length = cycle_now(checkpoints) - each->calls.cycle;
        }
        each->longest_call = later(each->longest_call, length);
    }
}

/*
 * The cost of dropping a checkpoint: the gap that it would leave, divided by its distance from the
 * playhead. One step back passes over a whole call, so the distance may be measured from the start
 * of a long one instead. Those just behind the playhead, up to half the limit, are never dropped.
 */
static double loss_of(const struct checkpoints *checkpoints, size_t index)
{
    double age = (double)cycle_now(checkpoints) - (double)cycle_of(checkpoints, index);
    uint64_t dense_frames = limit_of(checkpoints) / 2 * FRAMES_PER_CHECKPOINT;
    if (age >= 0 && age < (double)frames_as_cycles(checkpoints, dense_frames)) {
        return INFINITY;
    }
    double longest_call = (double)checkpoints->all.items[index - 1]->longest_call;
    double distance = fmin(fabs(age), fabs(age - longest_call));
    uint64_t gap = cycle_of(checkpoints, index + 1) - cycle_of(checkpoints, index - 1);
    return (double)gap / (distance + (double)frames_as_cycles(checkpoints, 1));
}

static struct checkpoint *take_spare(struct checkpoints *checkpoints)
{
    size_t spare = 1;
    double least_loss = INFINITY;
    note_running_calls(checkpoints);
    note_running_basic_calls(checkpoints);
    for (size_t i = 1; i + 1 < checkpoints->all.count; i++) {
        double loss = loss_of(checkpoints, i);
        if (loss < least_loss) {
            spare = i;
            least_loss = loss;
        }
    }
    struct checkpoint **all = checkpoints->all.items;
    struct checkpoint *checkpoint = all[spare];
    coverage_add(&all[spare - 1]->coverage, &checkpoint->coverage);
    checkpoints->all.count--;
    for (size_t i = spare; i < checkpoints->all.count; i++) {
        all[i] = all[i + 1];
    }
    return checkpoint;
}

static struct checkpoint *obtain_checkpoint(struct checkpoints *checkpoints)
{
    if (checkpoints->forgotten.count) {
        return checkpoints->forgotten.items[--checkpoints->forgotten.count];
    }
    return checkpoints->all.count < limit_of(checkpoints) ? create_checkpoint(checkpoints)
                                                          : take_spare(checkpoints);
}

static void add_checkpoint(struct checkpoints *checkpoints)
{
    const struct profile *profile = checkpoints->profile;
    struct checkpoint *last = checkpoints->all.count ? *VECTOR_LAST(checkpoints->all) : NULL;
    bool is_last = !last || cycle_now(checkpoints) > last->calls.cycle;
    if (last && is_last) {
        coverage_note(&last->coverage, &checkpoints->counts, profile, last->basic_serial);
    }
    struct checkpoint *checkpoint = obtain_checkpoint(checkpoints);
    save(checkpoints, checkpoint);
    size_t index = checkpoints->all.count;
    *VECTOR_ADD(checkpoints->all) = checkpoint;
    struct checkpoint **all = checkpoints->all.items;
    for (; index > 0 && cycle_of(checkpoints, index - 1) > cycle_now(checkpoints); index--) {
        all[index] = all[index - 1];
    }
    all[index] = checkpoint;
    checkpoint->coverage = is_last ? NO_COVERAGE : all[index - 1]->coverage;
    checkpoint->basic_serial = coverage_basic_calls(profile->machine, UINT32_MAX).serial;
}

void checkpoints_start(struct checkpoints *checkpoints)
{
    add_checkpoint(checkpoints);
    checkpoints->recent = create_checkpoint(checkpoints);
    checkpoints->aside = create_checkpoint(checkpoints);
    checkpoints->swap_space = create_checkpoint(checkpoints);
    checkpoints_save_recent(checkpoints);
}

static uint64_t checkpoint_due(const struct checkpoints *checkpoints,
                               const struct checkpoint *latest)
{
    return latest->calls.cycle + frames_as_cycles(checkpoints, FRAMES_PER_CHECKPOINT);
}

static uint64_t calls_due(const struct checkpoints *checkpoints, const struct checkpoint *latest)
{
    if (checkpoints->profile->stack.depth > DEEPEST_FREQUENT_STATE) {
        return NEVER;
    }
    const struct call_state *calls =
        latest->later_calls.count ? VECTOR_LAST(latest->later_calls) : &latest->calls;
    return calls->cycle + frames_as_cycles(checkpoints, 1) / CALL_STATES_PER_FRAME;
}

uint64_t checkpoints_next_due(const struct checkpoints *checkpoints)
{
    const struct checkpoint *latest = find_before(checkpoints, cycle_now(checkpoints));
    return earlier(checkpoint_due(checkpoints, latest), calls_due(checkpoints, latest));
}

void checkpoints_update(struct checkpoints *checkpoints)
{
    uint64_t cycle = cycle_now(checkpoints);
    struct checkpoint *latest = find_before(checkpoints, cycle);
    if (cycle >= checkpoint_due(checkpoints, latest)) {
        add_checkpoint(checkpoints);
    } else if (cycle >= calls_due(checkpoints, latest)) {
        *VECTOR_ADD(latest->later_calls) = (struct call_state){0};
        call_state_save(VECTOR_LAST(latest->later_calls), checkpoints->profile);
    }
}

static void follow_clock(struct checkpoint *checkpoint, uint32_t old_clock, uint32_t new_clock)
{
    checkpoint->clock = checkpoint->clock == old_clock ? new_clock : checkpoint->clock;
}

/* Advancing the tracker's clock empties the map's and the profile's caches, so avoid it. */
static void restore_blocks(struct checkpoints *checkpoints, const struct checkpoint *checkpoint)
{
    struct block_tracker *blocks = &checkpoints->profile->map->blocks;
    uint32_t saved = checkpoint->clock;
    bool is_unchanged = saved == blocks->clock;
    block_tracker_clone(blocks, &checkpoint->blocks);
    if (is_unchanged) {
        blocks->clock = saved;
        return;
    }
    follow_clock(checkpoints->recent, saved, blocks->clock);
    follow_clock(checkpoints->aside, saved, blocks->clock);
    VECTOR_EACH (other, checkpoints->all) {
        follow_clock(*other, saved, blocks->clock);
    }
}

static void restore(struct checkpoints *checkpoints, const struct checkpoint *checkpoint)
{
    moment_copy(checkpoints->moment, &checkpoint->moment);
    restore_blocks(checkpoints, checkpoint);
    call_state_restore(&checkpoint->calls, checkpoints->profile);
}

void checkpoints_restore(struct checkpoints *checkpoints, uint64_t cycle)
{
    const struct checkpoint *checkpoint = find_before(checkpoints, cycle);
    uint64_t recent_cycle = checkpoints->recent->calls.cycle;
    if (recent_cycle > checkpoint->calls.cycle && recent_cycle <= cycle) {
        checkpoint = checkpoints->recent;
    }
    restore(checkpoints, checkpoint);
}

void checkpoints_set_aside(struct checkpoints *checkpoints)
{
    save(checkpoints, checkpoints->aside);
}

void checkpoints_restore_aside(struct checkpoints *checkpoints)
{
    restore(checkpoints, checkpoints->aside);
}

void checkpoints_swap_aside(struct checkpoints *checkpoints)
{
    struct checkpoint *goal = checkpoints->aside;
    checkpoints->aside = checkpoints->swap_space;
    checkpoints->swap_space = goal;
    checkpoints_set_aside(checkpoints);
    restore(checkpoints, goal);
}

void checkpoints_forget_from(struct checkpoints *checkpoints, uint64_t cycle)
{
    while (checkpoints->all.count > 1 && (*VECTOR_LAST(checkpoints->all))->calls.cycle >= cycle) {
        *VECTOR_ADD(checkpoints->forgotten) = checkpoints->all.items[--checkpoints->all.count];
    }
    forget_calls_from(*VECTOR_LAST(checkpoints->all), cycle);
    if (checkpoints->recent->calls.cycle >= cycle) {
        checkpoints->recent->calls.cycle = NEVER;
    }
}

void checkpoints_free(struct checkpoints *checkpoints)
{
    VECTOR_EACH (checkpoint, checkpoints->all) {
        free_checkpoint(*checkpoint);
    }
    VECTOR_EACH (checkpoint, checkpoints->forgotten) {
        free_checkpoint(*checkpoint);
    }
    if (checkpoints->recent) {
        free_checkpoint(checkpoints->recent);
        free_checkpoint(checkpoints->aside);
        free_checkpoint(checkpoints->swap_space);
    }
    free(checkpoints->all.items);
    free(checkpoints->forgotten.items);
    free(checkpoints->counts.by_site.items);
}
