#include "verify/checks/fill_clues.h"

#include "base/memory.h"
#include "verify/source/code.h"

#include <stdlib.h>

enum { LONGEST_LOOP_BYTES = 128, LONGEST_GAP = 256, LONGEST_STRIDE = 8, SHORTEST_FILL = 2 };

struct fill_clues {
    struct sanitizer *sanitizer;
    int32_t ram_end;
    VECTOR(struct fill) fills;
    uint32_t *first_writers;        /* by physical address: 0, or 1 more than an index of those */
    uint32_t latest[ADDRESS_COUNT]; /* the same, by the instruction's address */
    size_t closed_count;            /* of the fills, from the first, that need no branch */
};

struct fill_clues *fill_clues_create(struct sanitizer *sanitizer)
{
    struct fill_clues *clues = memory_alloc(sizeof *clues);
    clues->sanitizer = sanitizer;
    clues->ram_end = (int32_t)machine_ram_end(sanitizer->machine);
    clues->first_writers = memory_alloc(clues->ram_end * sizeof *clues->first_writers);
    return clues;
}

static void note_write(struct fill_clues *clues, const struct replayed_step *done, uint16_t address)
{
    int32_t physical = physical_at(clues->sanitizer, address);
    if (physical < 0 || clues->first_writers[physical]) {
        return;
    }
    uint32_t *number = &clues->latest[done->location.address];
    const struct replayed_step *last = *number ? &clues->fills.items[*number - 1].store : NULL;
    if (!last || last->location.physical != done->location.physical ||
        (done->operand.step && last->mark.cycle != done->mark.cycle) ||
        done->mark.frame > last->mark.frame + 1) {
        *VECTOR_ADD(clues->fills) = (struct fill){.store = *done};
        *number = clues->fills.count;
    }
    clues->first_writers[physical] = *number;
}

/* The first branch back over a store closes its loop. */
static void note_branch(struct fill_clues *clues, const struct replayed_step *done)
{
    uint16_t from = done->location.address;
    uint16_t target = code_decode(clues->sanitizer->machine, from).address;
    if (target > from) {
        return;
    }
    for (; clues->closed_count < clues->fills.count; clues->closed_count++) {
        struct fill *fill = &clues->fills.items[clues->closed_count];
        uint16_t store = fill->store.location.address;
        if (target <= store && store < from && from - store < LONGEST_LOOP_BYTES &&
            !fill->store.operand.step) {
            fill->branch = *done;
        }
    }
}

void fill_clues_follow(struct fill_clues *clues, const struct replayed_step *done, uint16_t sp)
{
    const struct sanitizer *sanitizer = clues->sanitizer;
    if (!done->has_happened || done->is_in_firmware || done->is_interrupt) {
        return;
    }
    if (done->is_branch && clues->closed_count < clues->fills.count) {
        note_branch(clues, done);
    }
    if (done->stack == STACK_PUSH && !sanitizer->state.stack.has_calls) {
        for (int i = 0; i < step_pushed(sanitizer, done, sp); i++) {
            note_write(clues, done, stack_address(sanitizer, sp, i));
        }
    }
    for (int i = 0; i < step_written(sanitizer, done); i++) {
        note_write(clues, done, step_written_address(done, i));
    }
}

static bool is_in_ram(const struct fill_clues *clues, int32_t physical)
{
    return physical >= 0 && physical < clues->ram_end;
}

static const struct fill *first_writer(const struct fill_clues *clues, int32_t physical)
{
    uint32_t number = is_in_ram(clues, physical) ? clues->first_writers[physical] : 0;
    return number ? &clues->fills.items[number - 1] : NULL;
}

static bool is_unwritten(const struct fill_clues *clues, int32_t physical)
{
    return is_in_ram(clues, physical) &&
           !(clues->sanitizer->memory.cells[physical] & SHADOW_WRITTEN);
}

/* A loop may set one field of each record, so a run may have short gaps. */
static struct fill find_fill(const struct fill_clues *clues, int32_t physical, int direction)
{
    int nearest = 1;
    while (nearest < LONGEST_GAP && is_unwritten(clues, physical + direction * nearest)) {
        nearest++;
    }
    const struct fill *found = first_writer(clues, physical + direction * nearest);
    if (!found) {
        return (struct fill){0};
    }
    struct fill fill = {found->store, found->branch, nearest, nearest};
    int count = 1;
    for (int distance = nearest + 1; distance <= fill.farthest + LONGEST_STRIDE; distance++) {
        const struct fill *other = first_writer(clues, physical + direction * distance);
        if (other && other->store.location.physical == found->store.location.physical &&
            (other == found || !found->store.operand.step)) {
            fill.farthest = distance;
            count++;
        }
    }

    /* One store of a word is no fill. */
    fill.store.has_happened = count >= SHORTEST_FILL + (found->store.operand.length > 1);
    return fill;
}

struct nearby_fills fill_clues_find(const struct fill_clues *clues, int32_t physical)
{
    if (physical < 0) {
        return (struct nearby_fills){0};
    }
    return (struct nearby_fills){find_fill(clues, physical, -1), find_fill(clues, physical, 1)};
}

void fill_clues_free(struct fill_clues *clues)
{
    free(clues->fills.items);
    free(clues->first_writers);
    free(clues);
}
