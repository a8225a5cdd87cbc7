#include "verify/debug/checkpoints.h"

#include "base/extremes.h"

#include <stdlib.h>

enum {
    FRAMES_PER_CHECKPOINT = 4,
    UNTHINNED_COUNT = 64, /* of the latest */
    SIZE_LIMIT = 128 << 20,
};

static uint64_t cycle_now(const struct checkpoints *checkpoints)
{
    return checkpoints->moment->machine->cycle;
}

static uint64_t frames_as_cycles(const struct checkpoints *checkpoints, uint64_t frames)
{
    return frames * checkpoints->moment->machine->cycles_per_frame;
}

const struct checkpoint *checkpoints_before(const struct checkpoints *checkpoints, uint64_t cycle)
{
    size_t first = 0;
    for (size_t end = checkpoints->all.count; end - first > 1;) {
        size_t middle = first + (end - first) / 2;
        if (checkpoints->all.items[middle].cycle <= cycle) {
            first = middle;
        } else {
            end = middle;
        }
    }
    return &checkpoints->all.items[first];
}

/* The moment comes first, for checkpoint_load_moment(). */
static void visit_playhead(void *object, struct state_visitor *visitor)
{
    struct checkpoints *checkpoints = object;
    moment_visit(checkpoints->moment, visitor);
    block_tracker_visit(&checkpoints->profile->map->blocks, visitor);
    profile_visit_calls(checkpoints->profile, visitor);
}

void checkpoint_load_moment(const struct checkpoint *checkpoint, struct moment *moment)
{
    save_state_load(checkpoint->state, moment_visit, moment);
}

/* What a checkpoint with the present map would have for its `clock`. */
static uint32_t clock_of_map(const struct checkpoints *checkpoints)
{
    uint32_t clock = checkpoints->profile->map->blocks.clock;
    return clock == checkpoints->moved_clock ? checkpoints->restored_clock : clock;
}

static struct checkpoint save(struct checkpoints *checkpoints)
{
    uint64_t cycle = cycle_now(checkpoints);
    const struct save_state *similar =
        checkpoints->all.count ? checkpoints_before(checkpoints, cycle)->state : NULL;
    return (struct checkpoint){
        cycle, clock_of_map(checkpoints),
        save_state_create(&checkpoints->pool, similar, visit_playhead, checkpoints)};
}

static void drop(struct checkpoints *checkpoints, struct checkpoint *checkpoint)
{
    save_state_free(&checkpoints->pool, checkpoint->state);
    *checkpoint = (struct checkpoint){0};
}

void checkpoints_save_recent(struct checkpoints *checkpoints, size_t index)
{
    drop(checkpoints, &checkpoints->recent[index]);
    checkpoints->recent[index] = save(checkpoints);
}

void checkpoints_start(struct checkpoints *checkpoints)
{
    struct checkpoint first = save(checkpoints);
    *VECTOR_ADD(checkpoints->all) = first;
    checkpoints->size_limit = SIZE_LIMIT;
    coverage_start(&checkpoints->coverage, checkpoints->moment->machine);
}

/* Drops the oldest that would leave no longer a gap, until the pool is down to that size. */
static void widen_gaps(struct checkpoints *checkpoints, uint64_t longest_gap, size_t size)
{
    struct checkpoint *kept = checkpoints->all.items;
    struct checkpoint *last = VECTOR_LAST(checkpoints->all);
    for (struct checkpoint *each = kept + 1; each <= last; each++) {
        if (checkpoints->pool.size > size && last - each >= UNTHINNED_COUNT &&
            each[1].cycle - kept->cycle <= longest_gap) {
            drop(checkpoints, each);
        } else {
            *++kept = *each;
        }
    }
    checkpoints->all.count = kept + 1 - checkpoints->all.items;
}

/*
 * Frees an eighth of the pool, since each pass goes through every checkpoint. A gap is allowed one
 * frame more, as each checkpoint was saved a little after it was due.
 */
static void thin_out(struct checkpoints *checkpoints)
{
    size_t size = checkpoints->size_limit / 8 * 7;
    uint64_t length = VECTOR_LAST(checkpoints->all)->cycle;
    for (uint64_t frames = FRAMES_PER_CHECKPOINT;
         checkpoints->pool.size > size && frames_as_cycles(checkpoints, frames) < length;
         frames *= 2) {
        widen_gaps(checkpoints, frames_as_cycles(checkpoints, 2 * frames + 1), size);
    }
}

uint64_t checkpoints_next_due(const struct checkpoints *checkpoints)
{
    return VECTOR_LAST(checkpoints->all)->cycle +
           frames_as_cycles(checkpoints, FRAMES_PER_CHECKPOINT);
}

void checkpoints_update(struct checkpoints *checkpoints)
{
    if (cycle_now(checkpoints) < checkpoints_next_due(checkpoints)) {
        return;
    }
    coverage_extend(&checkpoints->coverage, checkpoints->profile);
    struct checkpoint checkpoint = save(checkpoints);
    *VECTOR_ADD(checkpoints->all) = checkpoint;
    if (checkpoints->pool.size > checkpoints->size_limit) {
        thin_out(checkpoints);
    }
}

static const struct checkpoint *find_nearest(const struct checkpoints *checkpoints, uint64_t cycle)
{
    const struct checkpoint *nearest = checkpoints_before(checkpoints, cycle);
    for (size_t i = 0; i < RECENT_CHECKPOINTS; i++) {
        const struct checkpoint *recent = &checkpoints->recent[i];
        if (recent->cycle > nearest->cycle && recent->cycle <= cycle) {
            nearest = recent;
        }
    }
    return nearest;
}

/* Moving the tracker's clock on empties the map's and the profile's caches, so avoid it. */
void checkpoints_restore(struct checkpoints *checkpoints, uint64_t cycle)
{
    const struct checkpoint *checkpoint = find_nearest(checkpoints, cycle);
    struct block_tracker *blocks = &checkpoints->profile->map->blocks;
    uint32_t old_clock = blocks->clock;
    bool has_same_map = checkpoint->clock == clock_of_map(checkpoints);
    save_state_load(checkpoint->state, visit_playhead, checkpoints);
    if (has_same_map) {
        blocks->clock = old_clock;
    } else {
        checkpoints->restored_clock = checkpoint->clock;
        checkpoints->moved_clock = blocks->clock;
    }
}

void checkpoints_forget_future(struct checkpoints *checkpoints)
{
    uint64_t cycle = cycle_now(checkpoints);
    while (checkpoints->all.count > 1 && VECTOR_LAST(checkpoints->all)->cycle >= cycle) {
        drop(checkpoints, &checkpoints->all.items[--checkpoints->all.count]);
    }
    for (size_t i = 0; i < RECENT_CHECKPOINTS; i++) {
        if (checkpoints->recent[i].cycle >= cycle) {
            drop(checkpoints, &checkpoints->recent[i]);
        }
    }
    coverage_truncate(&checkpoints->coverage, checkpoints->moment->machine);
}

void checkpoints_free(struct checkpoints *checkpoints)
{
    VECTOR_EACH (checkpoint, checkpoints->all) {
        drop(checkpoints, checkpoint);
    }
    for (size_t i = 0; i < RECENT_CHECKPOINTS; i++) {
        drop(checkpoints, &checkpoints->recent[i]);
    }
    free(checkpoints->all.items);
    save_state_pool_free(&checkpoints->pool);
    coverage_free(&checkpoints->coverage);
}
