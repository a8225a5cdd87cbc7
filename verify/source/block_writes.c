#include "verify/source/block_writes.h"

#include "base/extremes.h"

#include <stdlib.h>

static bool is_watched(const struct block_writes *writes, uint32_t index,
                       const struct observers *observers)
{
    return writes->physicals[index] == NO_ADDRESS &&
           observers_can_watch_cheaply(observers, writes->address + index);
}

static void await_write(struct block_writes *writes, uint32_t index, struct observers *observers)
{
    writes->physicals[index] = NO_ADDRESS;
    if (is_watched(writes, index, observers)) {
        observers_watch(observers, writes->address + index);
        writes->unwritten_count++;
    }
}

void block_writes_start(struct block_writes *writes, const struct program_block *block,
                        struct observers *observers)
{
    writes->address = block->address;
    writes->length = smaller(block->length, ADDRESS_COUNT - block->address);
    writes->physicals = memory_alloc((writes->length + 1) * sizeof *writes->physicals);
    for (uint32_t i = 0; i < writes->length; i++) {
        await_write(writes, i, observers);
    }
}

bool block_writes_note(struct block_writes *writes, uint16_t address, int32_t physical,
                       struct observers *observers)
{
    uint32_t index = address - writes->address;
    if (index >= writes->length || physical < 0 || !is_watched(writes, index, observers)) {
        return false;
    }
    observers_unwatch(observers, address);
    writes->physicals[index] = physical;
    *VECTOR_ADD(writes->written) = index;
    return --writes->unwritten_count == 0;
}

void block_writes_restart(struct block_writes *writes, struct observers *observers)
{
    VECTOR_EACH (index, writes->written) {
        await_write(writes, *index, observers);
    }
    writes->written.count = 0;
}

void block_writes_visit(struct block_writes *writes, struct state_visitor *visitor)
{
    if (writes->physicals) {
        state_visit(visitor, writes->physicals, writes->length * sizeof *writes->physicals);
        STATE_VISIT(visitor, writes->unwritten_count);
        STATE_VISIT_VECTOR(visitor, writes->written);
    }
}

void block_writes_stop(struct block_writes *writes, struct observers *observers)
{
    for (uint32_t i = 0; i < writes->length; i++) {
        if (is_watched(writes, i, observers)) {
            observers_unwatch(observers, writes->address + i);
        }
    }
    block_writes_free(writes);
}

void block_writes_free(struct block_writes *writes)
{
    free(writes->physicals);
    free(writes->written.items);
    *writes = (struct block_writes){0};
}
