#include "verify/profile/waiting.h"

#include "base/extremes.h"
#include "sim/stand_in.h"
#include "verify/profile/profile.h"

#include <stdlib.h>
#include <string.h>

/* A loop's patience, and what each way of not looking like a polling loop takes from it. */
enum { PATIENCE = 32, WAS_LEFT = 1, CHANGED_REGISTERS = 8, CHANGED_MEMORY = 16 };

/* A loop that is given up is examined again when it has run this many times as many rounds. */
enum { BUSIER = 4 };

/* A polling loop comes round at least this often. */
enum { LEAST_ROUNDS_A_FRAME = 16 };

/* What is done after that many rounds in a row have left the registers alike. */
enum { COPY_MEMORY = 1, COMPARE_MEMORY, FIND_PARTS };

/* No machine pages its memory in smaller pieces. */
enum { PAGING_UNIT = 0x1000 };

#define ALL_CYCLES UINT64_MAX

static bool waits_by_itself(const struct machine *machine, uint16_t address)
{
    return stand_in_trap_at(machine, address) == STAND_IN_WAITS ||
           (machine->instruction_set == SET_Z80 && code_effects(machine, address).halts);
}

static bool goes_back(const struct profile_site *site)
{
    const struct instruction *instruction = &site->instruction;
    return (instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_JUMP) &&
           instruction->address <= site->location.address;
}

void waiting_add_site(struct profile *profile, struct profile_site *site)
{
    bool waits = waits_by_itself(profile->machine, site->location.address);
    if (!waits && !goes_back(site)) {
        return;
    }
    site->loop = ARENA_NEW(&profile->arena, struct profile_loop);
    *site->loop = (struct profile_loop){.site = site, .patience = waits ? 0 : PATIENCE};
    *VECTOR_ADD(profile->waiting.loops) = site->loop;
    if (waits) {
        *VECTOR_ADD(site->loop->parts) = (struct loop_part){site, ALL_CYCLES};
    }
}

/* Whether it is going round again, soon after the last time and with nothing in between. */
static bool note_round(struct profile *profile, struct profile_loop *loop)
{
    struct machine *machine = profile->machine;
    uint64_t cycle = profile->counters.totals.cycles;
    uint64_t call_count = loop->site->routine->account.calls;
    bool is_round = cycle - loop->cycle <= machine->cycles_per_frame / LEAST_ROUNDS_A_FRAME &&
                    loop->interrupt_count == profile->stack.interrupt_count &&
                    loop->call_count == call_count &&
                    (machine->ops->outcome(machine) & OUTCOME_TAKEN);
    loop->cycle = cycle;
    loop->interrupt_count = profile->stack.interrupt_count;
    loop->call_count = call_count;
    return is_round;
}

/* Whether they are as they were. The Z80's R counts fetches, so it never is. */
static bool note_registers(const struct machine *machine, struct profile_loop *loop)
{
    struct machine_register registers[MACHINE_REGISTER_LIMIT];
    size_t count = machine->ops->registers(machine, registers);
    bool are_alike = true;
    for (size_t i = 0; i < count; i++) {
        if (loop->registers[i] != registers[i].value) {
            loop->registers[i] = registers[i].value;
            are_alike = are_alike && strcmp(registers[i].name, "R") == 0;
        }
    }
    return are_alike;
}

/* NULL unless the CPU sees RAM there. */
static const uint8_t *ram_at(const struct machine *machine, uint16_t address)
{
    int32_t physical = machine->ops->physical(machine, address);
    return physical < 0 ? NULL : machine->ops->ram(machine) + physical;
}

static void copy_memory(const struct machine *machine, struct waiting *waiting)
{
    if (!waiting->memory) {
        waiting->memory = memory_alloc(ADDRESS_COUNT);
    }
    for (uint32_t address = 0; address < ADDRESS_COUNT; address += PAGING_UNIT) {
        const uint8_t *ram = ram_at(machine, address);
        if (ram) {
            memcpy(waiting->memory + address, ram, PAGING_UNIT);
        }
    }
}

static bool is_memory_alike(const struct machine *machine, const struct waiting *waiting)
{
    for (uint32_t address = 0; address < ADDRESS_COUNT; address += PAGING_UNIT) {
        const uint8_t *ram = ram_at(machine, address);
        if (ram && memcmp(waiting->memory + address, ram, PAGING_UNIT) != 0) {
            return false;
        }
    }
    return true;
}

static struct cost cost_so_far(const struct profile *profile, struct profile_site *site)
{
    counters_settle(&profile->counters, &site->counter);
    return site->counter.cost;
}

static uint64_t without_waits(struct cost cost)
{
    return cost.cycles - cost.waits;
}

static void copy_site_cycles(struct profile *profile)
{
    profile->waiting.site_cycles.count = 0;
    VECTOR_EACH (site, profile->sites) {
        *VECTOR_ADD(profile->waiting.site_cycles) = without_waits(cost_so_far(profile, *site));
    }
}

static void find_parts(struct profile *profile, struct profile_loop *loop)
{
    const struct waiting *waiting = &profile->waiting;
    for (size_t i = 0; i < waiting->site_cycles.count; i++) {
        struct profile_site *site = profile->sites.items[i];
        uint64_t cycles = without_waits(cost_so_far(profile, site)) - waiting->site_cycles.items[i];
        if (cycles) {
            *VECTOR_ADD(loop->parts) = (struct loop_part){site, cycles};
        }
    }
}

static void lose_patience(struct profile_loop *loop, int amount)
{
    loop->patience = (int)larger(0, loop->patience - amount);
    loop->alike_rounds = 0;
    loop->next_examination = BUSIER * (loop->site->counter.cost.instructions + PATIENCE);
}

void waiting_examine(struct profile *profile, struct profile_loop *loop)
{
    struct waiting *waiting = &profile->waiting;
    bool is_displaced = loop->alike_rounds >= COPY_MEMORY && waiting->suspect != loop;
    if (!note_round(profile, loop) || is_displaced) {
        lose_patience(loop, WAS_LEFT);
    } else if (!note_registers(profile->machine, loop)) {
        lose_patience(loop, CHANGED_REGISTERS);
    } else if (++loop->alike_rounds == COPY_MEMORY) {
        waiting->suspect = loop;
        copy_memory(profile->machine, waiting);
    } else if (loop->alike_rounds == FIND_PARTS) {
        find_parts(profile, loop);
        loop->patience = 0;
    } else if (is_memory_alike(profile->machine, waiting)) {
        copy_site_cycles(profile);
    } else {
        lose_patience(loop, CHANGED_MEMORY);
    }
}

void waiting_end_frame(struct waiting *waiting)
{
    VECTOR_EACH (each, waiting->loops) {
        struct profile_loop *loop = *each;
        struct instruction_counter *counter = &loop->site->counter;
        if (counter->cost.instructions >= loop->next_examination && !loop->parts.count) {
            loop->patience = PATIENCE;
            counter->sp = COUNTER_NEVER;
        }
    }
}

/*
 * A part may be in a routine that also does work, so only what those rounds needed is taken. Its
 * waits are shared in proportion.
 */
static uint64_t take_waiting(const struct profile *profile, struct loop_part part, uint64_t rounds)
{
    struct cost *settled = &part.site->settled;
    struct cost taken = cost_between(*settled, cost_so_far(profile, part.site));
    uint64_t available = without_waits(taken);
    if (part.cycles != ALL_CYCLES && rounds * part.cycles < available) {
        double share = (double)(rounds * part.cycles) / (double)available;
        taken.waits = (uint64_t)(share * (double)taken.waits);
        taken.cycles = rounds * part.cycles + taken.waits;
    }
    cost_add(settled, taken);
    return taken.cycles;
}

void waiting_settle(struct profile *profile)
{
    struct waiting *waiting = &profile->waiting;
    VECTOR_EACH (each, waiting->loops) {
        struct profile_loop *loop = *each;
        uint64_t rounds = loop->site->counter.cost.instructions - loop->settled_rounds;
        loop->settled_rounds += rounds;
        VECTOR_EACH (part, loop->parts) {
            uint64_t cycles = take_waiting(profile, *part, rounds);
            part->site->routine->account.waiting_cycles += cycles;
            loop->waiting_cycles += cycles;
            waiting->cycles += cycles;
        }
    }
    /* What no loop has taken was work. */
    VECTOR_EACH (loop, waiting->loops) {
        VECTOR_EACH (part, (*loop)->parts) {
            part->site->settled = part->site->counter.cost;
        }
    }
}

void waiting_restart(struct waiting *waiting)
{
    waiting->suspect = NULL;
    VECTOR_EACH (loop, waiting->loops) {
        (*loop)->next_examination = PATIENCE;
    }
}

void waiting_free(struct waiting *waiting)
{
    VECTOR_EACH (loop, waiting->loops) {
        free((*loop)->parts.items);
    }
    free(waiting->loops.items);
    free(waiting->memory);
    free(waiting->site_cycles.items);
}
