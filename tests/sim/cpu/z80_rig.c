#include "tests/sim/cpu/z80_rig.h"

typedef struct z80_rig z80_bus_t;
#include "sim/cpu/z80/execute.h"
#include "sim/cpu/z80/outcome.h"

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

Z80_INLINE uint8_t z80_bus_fetch(z80_bus_t *bus, intptr_t address)
{
    return read_memory(bus, address, Z80_FETCH_TIME);
}

Z80_INLINE uint8_t z80_bus_read(z80_bus_t *bus, uint16_t address)
{
    return read_memory(bus, address, Z80_MEMORY_TIME);
}

Z80_INLINE uint8_t z80_bus_read_operand(z80_bus_t *bus, intptr_t address)
{
    return z80_bus_read(bus, address);
}

Z80_INLINE void z80_bus_write(z80_bus_t *bus, uint16_t address, uint8_t value)
{
    struct z80_access access = {.address = address, .value = value, .is_write = true};
    bus->memory[address] = record(bus, access, Z80_MEMORY_TIME);
}

Z80_INLINE uint8_t z80_bus_in(z80_bus_t *bus, uint16_t port)
{
    struct z80_access access = {.address = port, .value = bus->port_value, .is_port = true};
    return record(bus, access, Z80_PORT_TIME);
}

Z80_INLINE void z80_bus_out(z80_bus_t *bus, uint16_t port, uint8_t value)
{
    struct z80_access access = {.address = port, .value = value, .is_write = true, .is_port = true};
    record(bus, access, Z80_PORT_TIME);
}

Z80_INLINE void z80_bus_idle(z80_bus_t *bus, unsigned time)
{
    bus->time += time;
}

Z80_INLINE uint8_t z80_bus_peek(z80_bus_t *bus, uint16_t address)
{
    return bus->memory[address];
}

Z80_INLINE void z80_bus_state_changed(z80_bus_t *bus)
{
    (void)bus;
}

Z80_INLINE void z80_bus_no_operation(z80_bus_t *bus)
{
    (void)bus;
}

Z80_INLINE void z80_bus_unused_opcode(z80_bus_t *bus, uint8_t opcode)
{
    (void)bus;
    (void)opcode;
}

Z80_INLINE unsigned z80_bus_copy_ahead(z80_bus_t *bus, struct z80_copy copy)
{
    (void)bus;
    (void)copy;
    return 0;
}

static void run(struct z80_rig *rig, bool is_interrupt)
{
    struct z80_core core = {.cpu = &rig->cpu, .bus = rig, .pc = rig->cpu.pc};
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
    return z80_outcome(&rig->cpu, rig, rig->cpu.pc);
}

void z80_rig_interrupt(struct z80_rig *rig)
{
    run(rig, true);
}
