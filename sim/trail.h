/*
 * The way that a program went before. While it keeps to that, a machine can count what each
 * instruction costs without calling its observer. Laying the trail is the observer's business.
 */
#ifndef TWIN8_SIM_TRAIL_H
#define TWIN8_SIM_TRAIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct cost {
    uint64_t cycles;
    uint64_t waits; /* those of the cycles that were lost to contention or stretching */
    uint64_t instructions;
};

enum { FOOTPRINT_ANY_SP = -1 };

/* One instruction. Those that it leads to are in the same stretch of RAM, or like it in ROM. */
struct footprint {
    struct footprint *next[2]; /* a branch has two ways on; NULL until they are known */
    uint32_t key;
    int32_t sp; /* with which alone it may be followed to, or FOOTPRINT_ANY_SP */
    struct cost cost;
};

struct trail {
    struct footprint *at; /* the instruction in progress, or NULL */
    unsigned sp;          /* before it */
    struct cost meter; /* the machine's clocks when a footprint was last charged, and the steps */
};

static inline uint32_t footprint_key(unsigned pc, uint8_t opcode)
{
    return pc << 8 | opcode;
}

/* NULL if the trail does not lead there. */
static inline struct footprint *trail_next(const struct trail *trail, uint32_t key, unsigned sp)
{
    struct footprint *next = trail->at ? trail->at->next[0] : NULL;
    if (__builtin_expect(next && next->key != key, 0)) {
        next = trail->at->next[1];
    }
    bool fits =
        next && next->key == key && (next->sp == FOOTPRINT_ANY_SP || next->sp == (int32_t)sp);
    return fits ? next : NULL;
}

/* Charges the instruction in progress, which there must be, with the cycles up to this one. */
static inline void trail_charge(struct trail *trail, uint64_t cycle)
{
    trail->at->cost.cycles += cycle - trail->meter.cycles;
    trail->meter.cycles = cycle;
}

static inline void trail_begin_instruction(struct trail *trail, struct footprint *next, unsigned sp)
{
    next->cost.instructions++;
    trail->meter.instructions++;
    trail->at = next;
    trail->sp = sp;
}

#endif
