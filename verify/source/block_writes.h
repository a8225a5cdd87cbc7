/*
 * Which bytes have been written at the address that a block was assembled for. The bytes alone
 * cannot tell a load from an overlay that has changed itself into its twin, or say that a variable
 * which has not been moved there is in use. Each address is watched only until its first write.
 */
#ifndef TWIN8_VERIFY_SOURCE_BLOCK_WRITES_H
#define TWIN8_VERIFY_SOURCE_BLOCK_WRITES_H

#include "base/program.h"
#include "verify/run/observers.h"

/* All zeros follows nothing. */
struct block_writes {
    uint16_t address;
    uint32_t length;
    int32_t *physicals; /* for each byte, what its write reached; or NO_ADDRESS */
    uint32_t unwritten_count;
    VECTOR(uint32_t) written; /* indexes */
};

void block_writes_start(struct block_writes *writes, const struct program_block *block,
                        struct observers *observers);

/* Returns true if that was the last byte to be written. */
bool block_writes_note(struct block_writes *writes, uint16_t address, int32_t physical,
                       struct observers *observers);

static inline bool block_writes_are_complete(const struct block_writes *writes)
{
    return writes->physicals && writes->unwritten_count == 0;
}

/* NO_ADDRESS unless the byte has been written. */
static inline int32_t block_writes_find(const struct block_writes *writes, int32_t index)
{
    return (uint32_t)index < writes->length ? writes->physicals[index] : NO_ADDRESS;
}

/* Forgets the writes so far. */
void block_writes_restart(struct block_writes *writes, struct observers *observers);

/* Load it only if it follows the same block. The watches are left to the caller. */
void block_writes_visit(struct block_writes *writes, struct state_visitor *visitor);

/* Stops watching, and follows nothing from now on. */
void block_writes_stop(struct block_writes *writes, struct observers *observers);

void block_writes_free(struct block_writes *writes);

#endif
