#include "tests/sim/cpu/m6502_rig.h"

#include "base/memory.h"

#include <stdlib.h>

static void note_access(struct m6502_rig *rig, uint16_t address, bool is_write)
{
    if (rig->log_length < RIG_LOG_LIMIT) {
        rig->log[rig->log_length++] = (struct rig_access){address, rig->ram[address], is_write};
    }
    rig->cpu.cycle++;
    rig->cpu.irq = rig->cpu.cycle >= rig->irq_cycle;
    rig->cpu.nmi |= rig->cpu.cycle == rig->nmi_cycle;
}

static uint8_t read_ram(void *context, uint16_t address)
{
    struct m6502_rig *rig = context;
    note_access(rig, address, false);
    return rig->ram[address];
}

static void write_ram(void *context, uint16_t address, uint8_t value)
{
    struct m6502_rig *rig = context;
    rig->ram[address] = value;
    note_access(rig, address, true);
}

struct m6502_rig *m6502_rig_create(enum m6502_model model)
{
    struct m6502_memory *memory = memory_alloc(sizeof *memory + RIG_RAM_SIZE);
    memory->reads.pages[M6502_PAGE_COUNT] = M6502_UNMAPPED;
    memory->writes.pages[M6502_PAGE_COUNT] = M6502_UNMAPPED;
    /* Half of the addresses take each way to memory. */
    memory->reads.flat_end = RIG_RAM_SIZE / 2;
    memory->writes.flat_end = RIG_RAM_SIZE / 2;

    struct m6502_rig *rig = memory_alloc(sizeof *rig);
    rig->cpu.model = model;
    rig->bus =
        (struct m6502_bus){.memory = memory, .read = read_ram, .write = write_ram, .context = rig};
    rig->ram = memory->bytes;
    rig->irq_cycle = UINT64_MAX;
    rig->nmi_cycle = UINT64_MAX;
    return rig;
}

void m6502_rig_destroy(struct m6502_rig *rig)
{
    free(rig->bus.memory);
    free(rig);
}

bool m6502_rig_step(struct m6502_rig *rig)
{
    rig->log_length = 0;
    if (rig->cpu.interrupt_is_due) {
        m6502_interrupt(&rig->cpu, &rig->bus);
        return true;
    }
    return m6502_step(&rig->cpu, &rig->bus);
}

bool m6502_rig_run_fast(struct m6502_rig *rig, uint64_t cycles)
{
    struct m6502_fast_run run = {.memory = rig->bus.memory,
                                 .ignores_breakpoints = rig->ignores_breakpoints};
    struct m6502_code code = {.end = RIG_RAM_SIZE, .address_zero = rig->ram};
    m6502_prepare_fast_path(&rig->cpu, &run);
    return m6502_run_fast(&rig->cpu, &code, rig->breakpoints, cycles);
}
