/*
 * Programs spend much of their time in a loop that waits for a key, an interrupt or a flag. If one
 * turn of a loop leaves the registers, memory and devices as it found them, so will every turn
 * until a device next does something. We add the time of those turns, and do not run them.
 *
 * Watching a turn is slow, so it is done only now and then, and at addresses where it has paid
 * before. Those choices affect only the speed. The Electron has no part in this, as the length of
 * its turns depends on the beam.
 */
#ifndef TWIN8_SIM_ACORN_IDLE_H
#define TWIN8_SIM_ACORN_IDLE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    IDLE_ADDRESS_COUNT = 128,
    /* The zero page and the stack are compared whole. Other writes are noted one by one. */
    IDLE_COPIED_BYTES = 0x200,
};

/* An instruction of a loop that has been skipped. */
struct idle_address {
    uint16_t pc;
    uint16_t period; /* of the loop, in cycles; 0 in an empty entry */
    uint16_t misses; /* in a row: it was watched from here, and did not come round */
};

/* All zeros is a machine that has found no such loop yet. */
struct acorn_idle {
    uint64_t next_search; /* the cycle from which to watch whatever is running */
    uint32_t search_gap;
    uint64_t next_watch;     /* sooner than this, the last skip has left nothing to gain */
    uint64_t expected_until; /* a loop was skipped lately, and is likely to be met again */
    struct idle_address addresses[IDLE_ADDRESS_COUNT];
};

struct acorn;

static inline bool idle_knows(const struct acorn_idle *idle, uint16_t pc)
{
    return idle->addresses[pc % IDLE_ADDRESS_COUNT].pc == pc;
}

static inline bool idle_is_suspected(const struct acorn_idle *idle, uint16_t pc, uint64_t cycle)
{
    return idle_knows(idle, pc) || cycle >= idle->next_search;
}

/* The fast path does not look for loops, so it must stop often enough for us to notice one. */
static inline uint64_t idle_longest_run(const struct acorn_idle *idle, uint64_t cycle)
{
    enum { SHORT_RUN_CYCLES = 1024 };
    return cycle < idle->expected_until ? SHORT_RUN_CYCLES : UINT64_MAX;
}

/* For an address that it knows: whether there is time for a skip to repay the watching. */
bool idle_would_pay(const struct acorn *acorn, uint16_t pc);

/* Watches the code at pc, and skips what it can. Returns false if it ran nothing. */
bool idle_skip(struct acorn *acorn);

/* While a turn is watched: call just before each write, and each read of unmapped memory. */
void idle_note_access(struct acorn *acorn, uint16_t address, bool is_write);

/* Something has happened that must happen in every turn, so the one being watched is of no use. */
void idle_end_turn(struct acorn *acorn);

#endif
