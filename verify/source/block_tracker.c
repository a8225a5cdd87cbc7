#include "verify/source/block_tracker.h"

#include "base/extremes.h"

#include <stdlib.h>

/* Twins differ in no more than one byte in so many. */
enum { TWIN_RATIO = 4 };

/* A block with fewer bytes that are not zero could turn up in another page by chance. */
enum { LEAST_COPIED_BYTES = 4 };

static const struct program_block *block_of(const struct block_tracker *tracker,
                                            const struct slot *slot)
{
    return &tracker->program->blocks.items[slot->block];
}

static bool is_compared(const struct block_tracker *tracker, const struct slot *slot,
                        uint32_t index)
{
    const bool *is_known = block_of(tracker, slot)->is_known;
    return (!is_known || is_known[index]) &&
           observers_can_watch_cheaply(tracker->observers, slot->address + index);
}

/*
 * The index of a byte that differs from the block's, or NO_ADDRESS. `written` is about to be right.
 * The search starts far from that, so a copy in either direction needs few searches.
 */
static int32_t find_difference(const struct block_tracker *tracker, const struct slot *slot,
                               int32_t written)
{
    const uint8_t *bytes = block_of(tracker, slot)->bytes;
    const uint8_t *ram = tracker->machine->ops->ram(tracker->machine);
    uint32_t length = slot->end - slot->first;
    bool searches_down = written < (int32_t)(slot->first + length / 2);
    for (uint32_t i = 0; i < length; i++) {
        int32_t index = searches_down ? slot->end - 1 - i : slot->first + i;
        if (ram[slot->base + index] != bytes[index] && index != written &&
            is_compared(tracker, slot, index)) {
            return index;
        }
    }
    return NO_ADDRESS;
}

static bool is_filled_by_loader(const struct block_tracker *tracker, const struct slot *slot)
{
    return slot->address == NO_ADDRESS && !block_of(tracker, slot)->is_overlay;
}

/* A SAM file may be loaded into its page through any section. */
static void tell_observers(struct block_tracker *tracker, const struct slot *slot,
                           void (*tell)(struct observers *observers, uint16_t address))
{
    if (slot->watched == NO_ADDRESS) {
        return;
    }
    if (slot->address != NO_ADDRESS) {
        tell(tracker->observers, slot->address + slot->watched);
        return;
    }
    for (int section = 0; section < SAM_SECTIONS; section++) {
        tell(tracker->observers,
             section * SAM_PAGE_SIZE + (slot->base + slot->watched) % SAM_PAGE_SIZE);
    }
}

static void set_watch(struct block_tracker *tracker, struct slot *slot, int32_t index)
{
    tell_observers(tracker, slot, observers_unwatch);
    slot->watched = is_filled_by_loader(tracker, slot) ? NO_ADDRESS : index;
    tell_observers(tracker, slot, observers_watch);
}

/* If nothing differs, the block is there only once something has written it. */
static void await_filling(struct block_tracker *tracker, struct slot *slot)
{
    int32_t index = find_difference(tracker, slot, NO_ADDRESS);
    for (uint32_t i = slot->first; index == NO_ADDRESS && i < slot->end; i++) {
        index = is_compared(tracker, slot, i) ? (int32_t)i : NO_ADDRESS;
    }
    set_watch(tracker, slot, index);
    slot->is_whole = false;
}

static void set_filled(struct block_tracker *tracker, struct slot *slot, uint32_t time)
{
    if (!slot->filled_at) {
        *VECTOR_ADD(tracker->filled) = slot - tracker->slots.items;
    }
    slot->filled_at = time;
    set_watch(tracker, slot, NO_ADDRESS);
}

static bool overlap(const struct slot *a, const struct slot *b)
{
    return a->base + (int32_t)a->first < b->base + (int32_t)b->end &&
           b->base + (int32_t)b->first < a->base + (int32_t)a->end;
}

/* A few bytes may come to match inside a larger block that is still whole. They stay its own too.
 */
static uint32_t time_of_filling(const struct block_tracker *tracker, const struct slot *slot)
{
    VECTOR_EACH (number, tracker->filled) {
        const struct slot *other = &tracker->slots.items[*number];
        if (other->end - other->first > slot->end - slot->first && other->watched == NO_ADDRESS &&
            slot_covers(other, slot->base + (int32_t)slot->first) &&
            slot_covers(other, slot->base + (int32_t)slot->end - 1) &&
            find_difference(tracker, other, NO_ADDRESS) == NO_ADDRESS) {
            return other->filled_at;
        }
    }
    return tracker->clock;
}

/* The writes that filled a slot say nothing of the blocks that it covers, nor of its own next move.
 */
static void forget_writes(struct block_tracker *tracker, const struct slot *slot)
{
    for (size_t i = 0; i < tracker->block_count; i++) {
        struct block_writes *writes = &tracker->blocks[i].writes;
        bool is_covered = writes->address >= slot->address + (int32_t)slot->first &&
                          writes->address + writes->length <= slot->address + slot->end;
        if (is_covered || i == slot->block) {
            block_writes_restart(writes, tracker->observers);
        }
    }
}

/* Those that it has displaced may come back. */
static void fill(struct block_tracker *tracker, struct slot *slot, uint32_t time)
{
    set_filled(tracker, slot, time);
    slot->is_whole = false;
    forget_writes(tracker, slot);
    VECTOR_EACH (number, tracker->filled) {
        struct slot *other = &tracker->slots.items[*number];
        if (other->filled_at < time && other->watched == NO_ADDRESS && overlap(slot, other)) {
            await_filling(tracker, other);
        }
    }
}

static bool is_completed_by(struct block_tracker *tracker, struct slot *slot, int32_t physical,
                            uint8_t value)
{
    const struct tracked_block *block = &tracker->blocks[slot->block];
    bool may_fill = !slot->is_own || !block->has_twin || block_writes_are_complete(&block->writes);
    int32_t index = physical - slot->base;
    bool is_due = slot->is_whole ? may_fill && slot_covers(slot, physical)
                                 : slot->watched != NO_ADDRESS && index == slot->watched;
    if (!is_due || (!slot->is_whole && block_of(tracker, slot)->bytes[index] != value)) {
        return false;
    }
    bool is_right = block_of(tracker, slot)->bytes[index] == value;
    int32_t difference = is_right ? find_difference(tracker, slot, index) : index;
    set_watch(tracker, slot, difference);
    slot->is_whole = difference == NO_ADDRESS;
    return slot->is_whole && may_fill;
}

/* Whether the write leaves the slot's block with a wrong byte. */
static bool is_spoiled_by(const struct block_tracker *tracker, const struct slot *slot,
                          int32_t physical, uint8_t value)
{
    return slot_covers(slot, physical) &&
           block_of(tracker, slot)->bytes[physical - slot->base] != value;
}

static bool spoils_any(const struct block_tracker *tracker, int32_t physical, uint8_t value)
{
    VECTOR_EACH (number, tracker->filled) {
        const struct slot *slot = &tracker->slots.items[*number];
        if (slot->watched == NO_ADDRESS && is_spoiled_by(tracker, slot, physical, value)) {
            return true;
        }
    }
    return false;
}

/* Blocks that one write completes are filled at one time, and so share the bytes. */
static void note_write(void *context, const struct machine_write *write)
{
    struct block_tracker *tracker = context;
    if (write->video_register) {
        return;
    }
    int32_t physical = tracker->machine->ops->physical(tracker->machine, write->address);
    for (size_t i = 0; i < tracker->block_count; i++) {
        tracker->clock += block_writes_note(&tracker->blocks[i].writes, write->address, physical,
                                            tracker->observers);
    }
    VECTOR(struct slot *) completed = {0};
    VECTOR_EACH (slot, tracker->slots) {
        if (is_completed_by(tracker, slot, physical, write->value)) {
            *VECTOR_ADD(completed) = slot;
        }
    }
    tracker->clock += completed.count > 0;
    VECTOR_EACH (slot, completed) {
        bool spoils = spoils_any(tracker, physical, write->value);
        fill(tracker, *slot, spoils ? tracker->clock : time_of_filling(tracker, *slot));
    }
    free(completed.items);
}

static void add_slot(struct block_tracker *tracker, struct slot slot, const struct ram_area *area)
{
    int64_t length = tracker->program->blocks.items[slot.block].length;
    int64_t first = larger(0, (int64_t)area->physical - slot.base);
    int64_t end = smaller(length, (int64_t)area->physical + area->size - slot.base);
    if (slot.address != NO_ADDRESS) {
        end = smaller(end, ADDRESS_COUNT - slot.address);
    }
    if (first < end) {
        slot.first = first;
        slot.end = end;
        slot.watched = NO_ADDRESS;
        *VECTOR_ADD(tracker->slots) = slot;
    }
}

static void add_slots_in_banks(struct block_tracker *tracker, uint32_t block, int32_t address,
                               bool is_own)
{
    const struct machine *machine = tracker->machine;
    for (size_t i = 0; i < machine->area_count && address != NO_ADDRESS; i++) {
        const struct ram_area *area = &machine->areas[i];
        struct slot slot = {.block = block,
                            .base = area->physical + address - area->address,
                            .address = address,
                            .is_own = is_own};
        add_slot(tracker, slot, area);
    }
}

static bool is_distinctive(const struct program_block *block)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->length && count < LEAST_COPIED_BYTES; i++) {
        count += block->bytes[i] != 0;
    }
    return count == LEAST_COPIED_BYTES;
}

/* Unless it is compressed, a block is loaded into its page. It may come to its own address in any
 * other.
 */
static void add_slots_in_pages(struct block_tracker *tracker, uint32_t number)
{
    const struct program_block *block = &tracker->program->blocks.items[number];
    const struct ram_area *area = &tracker->machine->areas[0];
    bool is_moved = !block_runs_in_its_page(block);
    struct slot slot = {
        .block = number, .base = block->load, .address = NO_ADDRESS, .is_own = !is_moved};
    if (block->load != NO_ADDRESS) {
        add_slot(tracker, slot, area);
    }
    tracker->blocks[number].is_moved = is_moved;
    bool may_be_copied = is_moved || (block->address != NO_ADDRESS && is_distinctive(block));
    for (uint32_t page = 0; may_be_copied && page < area->size; page += SAM_PAGE_SIZE) {
        slot.base = (int32_t)page + block->address % SAM_PAGE_SIZE;
        slot.address = block->address;
        slot.is_own = true;
        if (slot.base != block->load) {
            add_slot(tracker, slot, area);
        }
    }
}

/* A file with no labels matters only if it can be loaded over a block that has some. */
static bool overlaps_assembled(const struct block_tracker *tracker, const struct slot *slot)
{
    for (const struct slot *other = tracker->slots.items; other < slot; other++) {
        if (block_of(tracker, other)->address != NO_ADDRESS && overlap(slot, other)) {
            return true;
        }
    }
    return false;
}

static void add_slots(struct block_tracker *tracker, uint32_t number)
{
    const struct program_block *block = &tracker->program->blocks.items[number];
    if (tracker->machine->areas[0].has_pages) {
        add_slots_in_pages(tracker, number);
        return;
    }
    size_t first = tracker->slots.count;
    add_slots_in_banks(tracker, number, block->address, true);
    if (block->load != block->address) {
        add_slots_in_banks(tracker, number, block->load, false);
    }
    bool matters = block->address != NO_ADDRESS;
    tracker->blocks[number].is_moved =
        matters && block->load != NO_ADDRESS && block->load != block->address;
    for (size_t i = first; i < tracker->slots.count && !matters; i++) {
        matters = overlaps_assembled(tracker, &tracker->slots.items[i]);
    }
    tracker->slots.count = matters ? tracker->slots.count : first;
}

static bool is_all_zeros(const struct block_tracker *tracker, const struct slot *slot)
{
    for (uint32_t i = slot->first; i < slot->end; i++) {
        if (block_of(tracker, slot)->bytes[i] != 0 && is_compared(tracker, slot, i)) {
            return false;
        }
    }
    return true;
}

static void start_slot(struct block_tracker *tracker, struct slot *slot)
{
    if (is_filled_by_loader(tracker, slot)) {
        set_filled(tracker, slot, FILLED_BY_LOADER);
        return;
    }
    if (slot->address == NO_ADDRESS) {
        observers_reserve(tracker->observers, 0, ADDRESS_COUNT);
        await_filling(tracker, slot);
        return;
    }
    observers_reserve(tracker->observers, slot->address + slot->first, slot->end - slot->first);
    bool is_bank = machine_area(tracker->machine, slot->base + (int32_t)slot->first)->name != NULL;
    if (!is_bank && is_all_zeros(tracker, slot)) {
        set_filled(tracker, slot, FILLED_AT_POWER_ON);
    } else {
        await_filling(tracker, slot);
    }
}

static bool are_twins(const struct program_block *a, const struct program_block *b)
{
    if (a->address != b->address || a->length != b->length || a->is_known || b->is_known) {
        return false;
    }
    uint32_t difference_count = 0;
    for (uint32_t i = 0; i < a->length && difference_count <= a->length / TWIN_RATIO; i++) {
        difference_count += a->bytes[i] != b->bytes[i];
    }
    return difference_count <= a->length / TWIN_RATIO;
}

/* The SAM's pages keep apart the blocks that run where they are loaded. */
static void start_block(struct block_tracker *tracker, size_t number)
{
    const struct program *program = tracker->program;
    const struct program_block *block = &program->blocks.items[number];
    struct tracked_block *tracked = &tracker->blocks[number];
    bool is_followed = tracked->is_moved;
    for (size_t i = 0; i < program->blocks.count && (tracked->is_moved || !program->has_pages);
         i++) {
        const struct program_block *other = &program->blocks.items[i];
        if (i != number && block->address != NO_ADDRESS && other->address != NO_ADDRESS &&
            other->address < block->address + (int32_t)block->length &&
            block->address < other->address + (int32_t)other->length) {
            is_followed = true;
            tracked->has_twin |= are_twins(block, other);
        }
    }
    if (is_followed) {
        block_writes_start(&tracked->writes, block, tracker->observers);
    }
}

void block_tracker_start(struct block_tracker *tracker, const struct program *program,
                         struct observers *observers)
{
    *tracker = (struct block_tracker){
        .program = program,
        .machine = observers->machine,
        .observers = observers,
        .first_slots = memory_alloc((program->blocks.count + 1) * sizeof *tracker->first_slots),
        .blocks = memory_alloc((program->blocks.count + 1) * sizeof *tracker->blocks),
        .block_count = program->blocks.count,
        .clock = FILLED_BY_LOADER,
    };
    observers_add(observers, (struct observer){.context = tracker, .write = note_write});
    for (size_t i = 0; i < program->blocks.count; i++) {
        add_slots(tracker, i);
        tracker->first_slots[i + 1] = tracker->slots.count;
        start_block(tracker, i);
    }
    VECTOR_EACH (slot, tracker->slots) {
        start_slot(tracker, slot);
    }
}

void block_tracker_copy(struct block_tracker *tracker, const struct block_tracker *from)
{
    tracker->filled.count = 0;
    tracker->clock = 1 + (uint32_t)larger(tracker->clock, from->clock);
    VECTOR_EACH (slot, tracker->slots) {
        size_t number = slot - tracker->slots.items;
        const struct slot *original =
            number < from->slots.count ? &from->slots.items[number] : NULL;
        slot->filled_at = 0;
        slot->is_whole = false;
        if (original && original->filled_at) {
            set_filled(tracker, slot, original->filled_at);
        }
        if (!original || original->watched != NO_ADDRESS || original->is_whole) {
            await_filling(tracker, slot);
        }
    }
    for (size_t i = from->program->blocks.count; i < tracker->block_count; i++) {
        block_tracker_note_load(tracker, i);
    }
}

void block_tracker_visit(void *object, struct state_visitor *visitor)
{
    struct block_tracker *tracker = object;
    uint32_t old_clock = tracker->clock;
    STATE_VISIT(visitor, tracker->clock);
    STATE_VISIT_VECTOR(visitor, tracker->slots);
    STATE_VISIT_VECTOR(visitor, tracker->filled);
    for (size_t i = 0; i < tracker->block_count; i++) {
        block_writes_visit(&tracker->blocks[i].writes, visitor);
    }
    observers_visit_watches(tracker->observers, visitor);
    if (visitor->is_loading) {
        tracker->clock = 1 + (uint32_t)larger(tracker->clock, old_clock);
    }
}

void block_tracker_enter(struct block_tracker *tracker)
{
    tracker->clock++;
    for (size_t i = 0; i < tracker->block_count; i++) {
        block_writes_restart(&tracker->blocks[i].writes, tracker->observers);
    }
}

void block_tracker_note_load(struct block_tracker *tracker, uint32_t block)
{
    const struct machine *machine = tracker->machine;
    int32_t load = tracker->program->blocks.items[block].load;
    tracker->clock++;
    for (uint32_t i = tracker->first_slots[block]; i < tracker->first_slots[block + 1]; i++) {
        struct slot *slot = &tracker->slots.items[i];
        int32_t start = slot->base + (int32_t)slot->first;
        if (slot->address == NO_ADDRESS ||
            (slot->address == load &&
             machine->ops->physical(machine, load + slot->first) == start)) {
            fill(tracker, slot, tracker->clock);
        }
    }
}

void block_tracker_stop(struct block_tracker *tracker)
{
    VECTOR_EACH (slot, tracker->slots) {
        set_watch(tracker, slot, NO_ADDRESS);
        slot->is_whole = false;
    }
    for (size_t i = 0; i < tracker->block_count; i++) {
        block_writes_stop(&tracker->blocks[i].writes, tracker->observers);
    }
}

void block_tracker_look(struct block_tracker *tracker)
{
    tracker->clock++;
    VECTOR_EACH (slot, tracker->slots) {
        if (!is_filled_by_loader(tracker, slot) && !is_all_zeros(tracker, slot) &&
            find_difference(tracker, slot, NO_ADDRESS) == NO_ADDRESS) {
            set_filled(tracker, slot, tracker->clock);
        }
    }
}

void block_tracker_free(struct block_tracker *tracker)
{
    for (size_t i = 0; i < tracker->block_count; i++) {
        block_writes_free(&tracker->blocks[i].writes);
    }
    free(tracker->blocks);
    free(tracker->slots.items);
    free(tracker->first_slots);
    free(tracker->filled.items);
}
