/* A 6502 on 64K of RAM, with a log of its bus accesses. */
#ifndef TWIN8_TESTS_SIM_CPU_M6502_RIG_H
#define TWIN8_TESTS_SIM_CPU_M6502_RIG_H

#include "sim/cpu/m6502/m6502.h"

#include <stddef.h>

enum { RIG_RAM_SIZE = 0x10000, RIG_LOG_LIMIT = 16 };

struct rig_access {
    uint16_t address;
    uint8_t value;
    bool is_write;
};

struct m6502_rig {
    struct m6502 cpu;
    struct m6502_bus bus;
    uint8_t *ram;

    /* The IRQ line is active, and an NMI arrives, at the end of these cycles. */
    uint64_t irq_cycle;
    uint64_t nmi_cycle;

    /* Of the last call to m6502_rig_step(). */
    struct rig_access log[RIG_LOG_LIMIT];
    size_t log_length;

    uint8_t breakpoints[RIG_RAM_SIZE];
    bool ignores_breakpoints;
};

struct m6502_rig *m6502_rig_create(enum m6502_model model);
void m6502_rig_destroy(struct m6502_rig *rig);

/* One instruction, or the entry of an interrupt that is due. Returns false on a halt. */
bool m6502_rig_step(struct m6502_rig *rig);

/* As m6502_run_fast(), with all of RAM for its code. */
bool m6502_rig_run_fast(struct m6502_rig *rig, uint64_t cycles);

#endif
