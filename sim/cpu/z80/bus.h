/*
 * What a Z80 is wired to. A file that includes execute.h first names its bus z80_bus_t, and
 * then defines these functions, which the compiler folds into every instruction. All time passes in
 * here.
 */
#ifndef TWIN8_SIM_CPU_Z80_BUS_H
#define TWIN8_SIM_CPU_Z80_BUS_H

#include "sim/cpu/z80/z80.h"

/* The lengths of machine cycles in T-states, without waits. */
enum { Z80_FETCH_TIME = 4, Z80_MEMORY_TIME = 3, Z80_PORT_TIME = 4 };

/* One machine cycle each. The first two read the instruction itself, at z80_core's `pc`. */
Z80_INLINE uint8_t z80_bus_fetch(z80_bus_t *bus, intptr_t address);
Z80_INLINE uint8_t z80_bus_read_operand(z80_bus_t *bus, intptr_t address);
Z80_INLINE uint8_t z80_bus_read(z80_bus_t *bus, uint16_t address);
Z80_INLINE void z80_bus_write(z80_bus_t *bus, uint16_t address, uint8_t value);
Z80_INLINE uint8_t z80_bus_in(z80_bus_t *bus, uint16_t port);
Z80_INLINE void z80_bus_out(z80_bus_t *bus, uint16_t port, uint8_t value);

/* T-states in which the CPU leaves the bus alone. */
Z80_INLINE void z80_bus_idle(z80_bus_t *bus, unsigned time);

/* Looks at memory, in no time. */
Z80_INLINE uint8_t z80_bus_peek(z80_bus_t *bus, uint16_t address);

/* The CPU has halted, or may have enabled interrupts: a loop that assumed otherwise must end. */
Z80_INLINE void z80_bus_state_changed(z80_bus_t *bus);

/* A NOP has been executed. */
Z80_INLINE void z80_bus_no_operation(z80_bus_t *bus);

/* ED and this byte, which do nothing on a Z80, have been executed. */
Z80_INLINE void z80_bus_unused_opcode(z80_bus_t *bus, uint8_t opcode);

/* LDIR or LDDR, part-way through. */
struct z80_copy {
    uint16_t pc;
    uint16_t source;
    uint16_t destination;
    uint16_t iterations; /* still to come, but for the last */
    int step;            /* 1 or -1 */
};

/* Idle T-states in a block copy: after each write, and again if the instruction repeats. */
enum { Z80_COPY_IDLE_TIME = 2, Z80_REPEAT_TIME = 5 };

/*
 * Lets the bus do many iterations at once, moving their bytes and spending their time. Returns how
 * many it did, which may always be 0.
 */
Z80_INLINE unsigned z80_bus_copy_ahead(z80_bus_t *bus, struct z80_copy copy);

#endif
