/*
 * Notices when a block of the program comes to lie whole in a machine's RAM, however it gets there:
 * loaded, copied or unpacked. From then on those bytes are the block's, whatever is written to
 * them, until another block comes to lie whole over them.
 *
 * A block may lie where its file is loaded and at the address that it was assembled for, in any
 * bank or page that can be seen there. In each such slot, one byte that differs from the block's is
 * watched: the block cannot be there until that byte is written. Then another is looked for.
 */
#ifndef TWIN8_VERIFY_SOURCE_BLOCK_TRACKER_H
#define TWIN8_VERIFY_SOURCE_BLOCK_TRACKER_H

#include "verify/source/block_writes.h"

/* RAM starts as zeros, so a block of zeros is there before anything is loaded. */
enum { FILLED_AT_POWER_ON = 1, FILLED_BY_LOADER = 2 };

/* Where a block may lie, or the part of it that one area of RAM would hold. */
struct slot {
    uint32_t block;
    uint32_t first; /* the part, as indexes in the block */
    uint32_t end;
    int32_t base;    /* the physical address of index 0 */
    int32_t address; /* through which index 0 is written; NO_ADDRESS for a page that is loaded */
    bool is_own;     /* it is where the block was assembled to run */

    uint32_t filled_at; /* on the tracker's clock; 0 if it never has been */
    int32_t watched;    /* an index, or NO_ADDRESS */
    bool is_whole; /* but it is a twin, so it is filled only once every byte has been written */
};

static inline bool slot_covers(const struct slot *slot, int32_t physical)
{
    return (uint32_t)(physical - slot->base) - slot->first < slot->end - slot->first;
}

struct tracked_block {
    bool is_moved;              /* it is loaded away from its own address */
    bool has_twin;              /* another block for the same addresses has nearly the same bytes */
    struct block_writes writes; /* followed if it is moved, or shares its addresses */
};

struct block_tracker {
    const struct program *program;
    struct machine *machine;
    struct observers *observers;

    struct tracked_block *blocks;
    size_t block_count;
    VECTOR(struct slot) slots; /* by block */
    uint32_t *first_slots;     /* for each block, and one more */
    VECTOR(uint32_t) filled;   /* the slots that ever have been */
    uint32_t clock;            /* it moves on whenever a byte may have changed hands */
};

/* For a machine that has just been switched on. The tracker must not move. */
void block_tracker_start(struct block_tracker *tracker, const struct program *program,
                         struct observers *observers);

/*
 * For a machine that has been made a copy of `from`'s, and then perhaps poked. The program may have
 * other bytes in its blocks than that one's, and more blocks, which have been poked in.
 */
void block_tracker_copy(struct block_tracker *tracker, const struct block_tracker *from);

/* With the observers' watches. Load it along with its machine's state, for the same program. */
void block_tracker_visit(void *object, struct state_visitor *visitor);

/* The program is about to start, so what has been written so far was not its doing. */
void block_tracker_enter(struct block_tracker *tracker);

/* The block has been poked in at its load address, through the paging in force. */
void block_tracker_note_load(struct block_tracker *tracker, uint32_t block);

/* Stops watching, which leaves the machine at full speed and later loads unnoticed. */
void block_tracker_stop(struct block_tracker *tracker);

/* After that: fills the slots whose blocks are whole now. */
void block_tracker_look(struct block_tracker *tracker);

void block_tracker_free(struct block_tracker *tracker);

#endif
