/*
 * Counters that let a machine profile most instructions by itself, since calling the profiler for
 * each would be several times slower. The profiler makes a counter the first time that it sees an
 * instruction. docs/internals/profiler.md has a worked example.
 */
#ifndef TWIN8_SIM_CPU_PROFILE_COUNTERS_H
#define TWIN8_SIM_CPU_PROFILE_COUNTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct cost {
    uint64_t cycles;
    uint64_t waits; /* those of the cycles that were lost to contention or stretching */
    uint64_t instructions;
};

enum { COUNTER_ANY = -1, COUNTER_NEVER = -2 };

/* Ids are this far apart, so that one comparison checks both the routine and the opcode. */
enum { NO_ROUTINE_ID = 0, ROUTINE_ID_STEP = 256 };

/*
 * The cost of one instruction. Instructions of one routine share an id. While the id stays the
 * same, the CPU counts without calling the profiler.
 */
struct instruction_counter {
    uint32_t tag;             /* its routine's id plus its opcode */
    uint32_t next_routine_id; /* that id, or NO_ROUTINE_ID for a jump, call or return */
    int32_t sp;               /* count only with this SP; or COUNTER_ANY or COUNTER_NEVER */
    int32_t next_pc;          /* COUNTER_ANY for a branch; COUNTER_NEVER with NO_ROUTINE_ID */
    int32_t physical;
    struct cost cost;
    uint64_t accesses; /* on the 6502's fast path; counters_settle() adds them to `cost` */
};

struct profile_counters {
    struct instruction_counter *current; /* the instruction in progress, or NULL */
    unsigned sp;                         /* the stack pointer before it, if it may jump */
    struct cost totals;    /* the machine's clocks as last charged, and the instructions counted */
    unsigned access_waits; /* the wait of each of a counter's `accesses`; set by the machine */
    struct instruction_counter *by_address[UINT16_MAX + 1]; /* the latest at each, or NULL */
};

/*
 * Whether the next instruction can be counted in `next`, which is `by_address[pc]`. The caller must
 * know that there is an instruction in progress, that it went where its opcode says, and that there
 * has been no paging or interrupt since. Otherwise use machine_count_step().
 */
static inline bool counters_can_count(const struct profile_counters *counters,
                                      const struct instruction_counter *next, uint8_t opcode,
                                      unsigned sp)
{
    if (__builtin_expect(!next || next->tag != counters->current->next_routine_id + opcode,
                         false)) {
        return false;
    }
    return __builtin_expect(next->sp == COUNTER_ANY, true) || next->sp == (int32_t)sp;
}

/* False after a jump, a call, or a return that was taken. */
static inline bool counter_goes_on_to(const struct instruction_counter *counter, unsigned pc)
{
    return counter->next_pc == (int32_t)pc || counter->next_pc == COUNTER_ANY;
}

/* These two charge the time since the last charge to `current`, which must not be NULL. */

static inline void counters_charge_cycles(struct profile_counters *counters, uint64_t cycle)
{
    counters->current->cost.cycles += cycle - counters->totals.cycles;
    counters->totals.cycles = cycle;
}

static inline void counters_charge_waits(struct profile_counters *counters, uint64_t wait_cycles)
{
    counters->current->cost.waits += wait_cycles - counters->totals.waits;
    counters->totals.waits = wait_cycles;
}

/* Turns its accesses into cycles and waits. */
static inline void counters_settle(const struct profile_counters *counters,
                                   struct instruction_counter *counter)
{
    counter->cost.cycles += counter->accesses * (1 + counters->access_waits);
    counter->cost.waits += counter->accesses * counters->access_waits;
    counter->accesses = 0;
}

static inline void counters_move_to(struct profile_counters *counters,
                                    struct instruction_counter *next)
{
    next->cost.instructions++;
    counters->totals.instructions++;
    counters->current = next;
}

#endif
