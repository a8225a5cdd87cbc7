/* The 6502 one instruction at a time, with every bus access and interrupt poll. */
#include "sim/cpu/m6502/m6502.h"

typedef struct step_core {
    struct m6502 *cpu;
    struct m6502_registers *r;
    bool interrupt_is_due;
    const struct m6502_bus *bus;
} core_t;

#include "sim/cpu/m6502/instructions.h"

enum { CMOS_OPCODES = 0x100 };

/*
 * The chip samples its interrupt inputs in an instruction's last cycle but one. We sample at the
 * start of every access, so the last sample taken is that one.
 * tests/cases/bbc-machine/irq-poll-point holds this to jsbeeb and beebjit.
 */
static void poll_interrupts(core_t *core)
{
    const struct m6502 *cpu = core->cpu;
    core->interrupt_is_due = cpu->nmi || (cpu->irq && !(core->r->status.modes & M6502_FLAG_I));
}

/* Spends the cycle and returns the byte's index, or returns -1 if the bus must make the access. */
INLINE intptr_t start_access(core_t *core, const struct m6502_map *map, uint16_t address,
                             bool needs_bus)
{
    poll_interrupts(core);
    intptr_t index = m6502_locate(map, address);
    if (needs_bus || index < 0 || core->cpu->cycle + 1 >= core->bus->direct_until) {
        return -1;
    }
    core->cpu->cycle++;
    return index;
}

static uint8_t read_byte(core_t *core, uint16_t address)
{
    const struct m6502_bus *bus = core->bus;
    intptr_t index = start_access(core, &bus->memory->reads, address, false);
    return index >= 0 ? bus->memory->bytes[index] : bus->read(bus->context, address);
}

static void write_byte(core_t *core, uint16_t address, uint8_t value)
{
    const struct m6502_bus *bus = core->bus;
    intptr_t index = start_access(core, &bus->memory->writes, address, bus->sees_every_write);
    if (index >= 0) {
        bus->memory->bytes[index] = value;
    } else {
        bus->write(bus->context, address, value);
    }
}

INLINE unsigned core_pc(const core_t *core)
{
    return core->cpu->pc;
}

INLINE void core_jump(core_t *core, unsigned address)
{
    core->cpu->pc = address;
}

INLINE void core_branch(core_t *core, intptr_t distance)
{
    core->cpu->pc += distance;
}

INLINE uint8_t bus_fetch(core_t *core)
{
    return read_byte(core, core->cpu->pc++);
}

INLINE unsigned bus_fetch_word(core_t *core)
{
    unsigned low = bus_fetch(core);
    return low | bus_fetch(core) << 8;
}

INLINE uint8_t bus_read(core_t *core, struct bus_address operand)
{
    return read_byte(core, operand.address);
}

INLINE unsigned bus_read_pointer(core_t *core, uint8_t pointer)
{
    return read_word(core, in_zero_page(pointer), in_zero_page(pointer + 1));
}

INLINE void bus_write(core_t *core, struct bus_address operand, uint8_t value)
{
    write_byte(core, operand.address, value);
}

INLINE void bus_dummy_read_if(core_t *core, uintptr_t condition, unsigned address)
{
    if (condition) {
        read_byte(core, address);
    }
}

INLINE void bus_dummy_write(core_t *core, struct bus_address operand, uint8_t value)
{
    bus_write(core, operand, value);
}

INLINE bool can_read(core_t *core, struct bus_address operand)
{
    (void)core;
    (void)operand;
    return true;
}

INLINE bool can_write(core_t *core, struct bus_address operand)
{
    return can_read(core, operand);
}

INLINE bool can_cross_page(const core_t *core)
{
    (void)core;
    return true;
}

INLINE bool can_load_flags(const core_t *core, uint8_t flags)
{
    (void)core;
    (void)flags;
    return true;
}

INLINE bool can_do_arithmetic(const core_t *core)
{
    (void)core;
    return true;
}

INLINE bool can_break(void)
{
    return true;
}

/* Returns false if the opcode halts. */
/* NOLINTNEXTLINE(readability-function-size): one line for each opcode */
INLINE bool execute(core_t *core, uint8_t opcode)
{
    /* NOLINTBEGIN(bugprone-branch-clone): many opcodes mean the same */
    switch (is_cmos(core) ? CMOS_OPCODES + opcode : opcode) {
#define NMOS(code, meaning)                                                                        \
    case code:                                                                                     \
        return meaning;
#define CMOS(code, meaning) NMOS(CMOS_OPCODES + code, meaning)
#define BOTH(code, meaning)                                                                        \
    case code:                                                                                     \
        CMOS(code, meaning)
#include "sim/cpu/m6502/opcodes.def"
    default:
        core->interrupt_is_due = false;
        return is_cmos(core);
    }
    /* NOLINTEND(bugprone-branch-clone) */
}

bool m6502_step(struct m6502 *cpu, const struct m6502_bus *bus)
{
    core_t core = {.cpu = cpu, .r = &cpu->registers, .bus = bus};
    if (!execute(&core, bus_fetch(&core))) {
        cpu->pc--;
        return false;
    }
    cpu->interrupt_is_due = core.interrupt_is_due;
    return true;
}

__attribute__((flatten)) void m6502_interrupt(struct m6502 *cpu, const struct m6502_bus *bus)
{
    core_t core = {.cpu = cpu, .r = &cpu->registers, .bus = bus};
    idle(&core);
    idle(&core);
    enter_handler(&core, false);
    cpu->interrupt_is_due = core.interrupt_is_due;
}
