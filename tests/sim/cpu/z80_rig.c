#include "tests/sim/cpu/z80_rig.h"

#include "sim/cpu/z80/execute.h"
#include "sim/cpu/z80/outcome.h"

/* The core only passes its bus along, so here that is a pointer to the rig. */
static struct z80_rig *rig_of(struct z80_bus *bus)
{
    return (struct z80_rig *)bus;
}

static uint8_t record(struct z80_rig *rig, struct z80_access access, unsigned length)
{
    access.time = rig->time;
    rig->accesses[rig->access_count++] = access;
    rig->time += length;
    return access.value;
}

static uint8_t read_memory(struct z80_rig *rig, uint16_t address, unsigned length)
{
    return record(rig, (struct z80_access){.address = address, .value = rig->memory[address]},
                  length);
}

Z80_INLINE uint8_t z80_bus_fetch(struct z80_bus *bus, intptr_t address)
{
    return read_memory(rig_of(bus), address, Z80_FETCH_TIME);
}

Z80_INLINE uint8_t z80_bus_read(struct z80_bus *bus, uint16_t address)
{
    return read_memory(rig_of(bus), address, Z80_MEMORY_TIME);
}

Z80_INLINE uint8_t z80_bus_read_operand(struct z80_bus *bus, intptr_t address)
{
    return z80_bus_read(bus, address);
}

Z80_INLINE void z80_bus_write(struct z80_bus *bus, uint16_t address, uint8_t value)
{
    struct z80_access access = {.address = address, .value = value, .is_write = true};
    rig_of(bus)->memory[address] = record(rig_of(bus), access, Z80_MEMORY_TIME);
}

Z80_INLINE uint8_t z80_bus_in(struct z80_bus *bus, uint16_t port)
{
    struct z80_access access = {.address = port, .value = rig_of(bus)->port_value, .is_port = true};
    return record(rig_of(bus), access, Z80_PORT_TIME);
}

Z80_INLINE void z80_bus_out(struct z80_bus *bus, uint16_t port, uint8_t value)
{
    struct z80_access access = {.address = port, .value = value, .is_write = true, .is_port = true};
    record(rig_of(bus), access, Z80_PORT_TIME);
}

Z80_INLINE void z80_bus_idle(struct z80_bus *bus, unsigned time)
{
    rig_of(bus)->time += time;
}

Z80_INLINE uint8_t z80_bus_peek(struct z80_bus *bus, uint16_t address)
{
    return rig_of(bus)->memory[address];
}

Z80_INLINE void z80_bus_state_changed(struct z80_bus *bus)
{
    (void)bus;
}

Z80_INLINE void z80_bus_no_operation(struct z80_bus *bus)
{
    (void)bus;
}

Z80_INLINE void z80_bus_unused_opcode(struct z80_bus *bus, uint8_t opcode)
{
    (void)bus;
    (void)opcode;
}

Z80_INLINE unsigned z80_bus_copy_ahead(struct z80_bus *bus, struct z80_copy copy)
{
    (void)bus;
    (void)copy;
    return 0;
}

static void run(struct z80_rig *rig, bool is_interrupt)
{
    struct z80_core core = {.cpu = &rig->cpu, .bus = (struct z80_bus *)rig, .pc = rig->cpu.pc};
    rig->time = 0;
    rig->access_count = 0;
    if (is_interrupt) {
        z80_interrupt(&core);
    } else {
        z80_step(&core);
    }
    rig->cpu.pc = core.pc;
}

void z80_rig_step(struct z80_rig *rig)
{
    run(rig, false);
}

unsigned z80_rig_outcome(struct z80_rig *rig)
{
    return z80_outcome(&rig->cpu, (struct z80_bus *)rig, rig->cpu.pc);
}

void z80_rig_interrupt(struct z80_rig *rig)
{
    run(rig, true);
}
