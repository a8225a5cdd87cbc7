/*
 * The bus operations of instructions.h, as the fast path does them: dummy accesses only take time,
 * and nothing polls for interrupts. Private to fast_path.c.
 */
#ifndef TWIN8_SIM_CPU_M6502_FAST_PATH_CORE_H
#define TWIN8_SIM_CPU_M6502_FAST_PATH_CORE_H

#include "sim/cpu/m6502/m6502.h"

#include <string.h>

enum reach {
    REACH_FLAT,   /* only memory below the map's `flat_end` */
    REACH_MAPPED, /* all of the map, but it may not write to a watched address */
    REACH_DEVICE, /* only the bus, and only for one access that follows the instruction's fetch */
};

/*
 * The instruction being run. It has its own pc and cycle count, so that declining undoes nothing.
 */
typedef struct fast_core {
    struct m6502 *cpu;
    struct m6502_registers *r;
    bool interrupt_is_due; /* always false here */
    struct m6502_memory *memory;
    enum reach reach;
    const uint8_t *pc;
    uintptr_t length; /* of what has been fetched from there */
    uintptr_t cycles;
    bool has_jumped;
    bool is_in_same_page; /* as before the jump */
    bool has_claimed_bus;
} core_t;

#include "sim/cpu/m6502/instructions.h"

/* For the opcode at `pc`, whose fetch is counted. */
INLINE core_t begin_instruction(struct m6502_memory *memory, struct m6502 *cpu, const uint8_t *pc,
                                enum reach reach)
{
    return (core_t){.cpu = cpu,
                    .r = &cpu->registers,
                    .memory = memory,
                    .reach = reach,
                    .pc = pc,
                    .length = 1,
                    .cycles = 1};
}

INLINE unsigned core_pc(const core_t *core)
{
    return core->pc + core->length - core->cpu->fast.address_zero;
}

INLINE void core_jump(core_t *core, unsigned address)
{
    core->pc = core->cpu->fast.address_zero + address;
    core->length = 0;
    core->has_jumped = true;
}

INLINE void core_branch(core_t *core, intptr_t distance)
{
    core->pc += distance;
    core->has_jumped = true;
    core->is_in_same_page = !can_cross_page(core);
}

INLINE uint8_t bus_fetch(core_t *core)
{
    core->cycles++;
    return core->pc[core->length++];
}

INLINE unsigned word_at(const uint8_t *bytes)
{
    uint16_t word;
    memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap16(word) : word;
}

INLINE unsigned bus_fetch_word(core_t *core)
{
    core->cycles += 2;
    core->length += 2;
    return word_at(&core->pc[core->length - 2]);
}

INLINE intptr_t locate(const core_t *core, const struct m6502_map *map, struct bus_address operand)
{
    bool needs_map = !operand.is_low && core->reach != REACH_FLAT;
    return needs_map ? m6502_locate(map, operand.address) : (intptr_t)operand.address;
}

INLINE bool can_reach(const core_t *core, const struct m6502_map *map, struct bus_address operand)
{
    if (operand.is_low) {
        return true;
    }
    if (core->reach == REACH_FLAT) {
        return !RARELY(operand.address >= map->flat_end);
    }
    return !RARELY(locate(core, map, operand) < 0);
}

/* An instruction may read a pointer or the stack before it is declined. */
INLINE bool is_for_device(const core_t *core, struct bus_address operand)
{
    return core->reach == REACH_DEVICE && !operand.is_low;
}

/*
 * The fast path accesses a device only if that is the instruction's one access after its fetch.
 * Then the device misses no dummy access, and any interrupt that it raises comes after the poll.
 */
INLINE bool claim_bus(core_t *core, struct bus_address operand)
{
    bool is_first = !core->has_claimed_bus;
    core->has_claimed_bus = true;
    return is_first && is_for_device(core, operand) && core->cycles == core->length &&
           core->cpu->fast.run->devices;
}

/* Moves the CPU's time from the start of the instruction to the start of this access. */
INLINE const struct m6502_fast_run *turn_to_bus(const core_t *core)
{
    core->cpu->cycle += core->cycles;
    return core->cpu->fast.run;
}

INLINE uint8_t bus_read(core_t *core, struct bus_address operand)
{
    if (is_for_device(core, operand)) {
        const struct m6502_fast_run *run = turn_to_bus(core);
        return run->devices->read(run->context, operand.address);
    }
    core->cycles++;
    return core->memory->bytes[locate(core, &core->memory->reads, operand)];
}

INLINE unsigned bus_read_pointer(core_t *core, uint8_t pointer)
{
    if (RARELY(pointer == UINT8_MAX)) {
        return read_word(core, in_zero_page(pointer), in_zero_page(0));
    }
    core->cycles += 2;
    return word_at(&core->memory->bytes[pointer]);
}

INLINE void bus_write(core_t *core, struct bus_address operand, uint8_t value)
{
    if (is_for_device(core, operand)) {
        const struct m6502_fast_run *run = turn_to_bus(core);
        run->devices->write(run->context, operand.address, value);
        return;
    }
    core->cycles++;
    core->memory->bytes[locate(core, &core->memory->writes, operand)] = value;
}

/*
 * A dummy access is never checked against the map. It is to the code, to low memory, to an operand
 * that has been checked, or to the 256 bytes before an indexed operand.
 */
INLINE void bus_dummy_read_if(core_t *core, uintptr_t condition, unsigned address)
{
    (void)address;
    core->cycles += condition;
}

INLINE void bus_dummy_write(core_t *core, struct bus_address operand, uint8_t value)
{
    (void)value;
    dummy_read(core, operand.address);
}

INLINE bool can_read(core_t *core, struct bus_address operand)
{
    if (core->reach == REACH_DEVICE) {
        return claim_bus(core, operand);
    }
    return can_reach(core, &core->memory->reads, operand);
}

INLINE bool can_write(core_t *core, struct bus_address operand)
{
    if (core->reach == REACH_DEVICE) {
        return claim_bus(core, operand);
    }
    if (!can_reach(core, &core->memory->writes, operand)) {
        return false;
    }
    const uint8_t *watched = core->reach == REACH_MAPPED ? core->cpu->fast.run->watched : NULL;
    return !watched || !watched[operand.address];
}

/* Few branches do, and one that does not is quicker to time and cannot fall below the code. */
INLINE bool can_cross_page(const core_t *core)
{
    return core->reach != REACH_FLAT;
}

INLINE bool can_load_flags(const core_t *core, uint8_t flags)
{
    return !RARELY(core->cpu->fast.required_flags & ~flags);
}

/* Decimal mode is left to the stepper. It is rare, and its code would slow binary arithmetic. */
INLINE bool can_do_arithmetic(const core_t *core)
{
    return !RARELY(is_decimal(core->r));
}

INLINE bool can_break(void)
{
    return false;
}

#endif
