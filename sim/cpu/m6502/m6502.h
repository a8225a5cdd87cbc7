/*
 * The 6502 and its CMOS versions. The CPU knows no machine: it has a map of plain memory, and a bus
 * for everything else.
 *
 * There are two ways to run it, both compiled from instructions.h. m6502_step() makes every bus
 * access and polls for interrupts, as the chip does. The fast path, m6502_run_fast(), does neither.
 * It gives the same results much faster, as long as no device or interrupt needs attention.
 * docs/internals/cpu-cores.md follows an instruction through both.
 *
 * Not modelled: RDY, SO, and the timing of a reset.
 */
#ifndef TWIN8_SIM_CPU_M6502_M6502_H
#define TWIN8_SIM_CPU_M6502_M6502_H

#include "base/extremes.h"

#include <stdbool.h>
#include <stdint.h>

struct profile_counters;

enum m6502_model {
    M6502_MODEL_NMOS,
    /* WDC's, as the public test vectors have it, less the bit instructions, WAI and STP. */
    M6502_MODEL_65C02,
    /* The BBC Master's. A few dummy reads and one NOP differ from the 65C02, following jsbeeb. */
    M6502_MODEL_65C12,
};

enum m6502_flag {
    M6502_FLAG_C = 0x01,
    M6502_FLAG_Z = 0x02,
    M6502_FLAG_I = 0x04,
    M6502_FLAG_D = 0x08,
    M6502_FLAG_B = 0x10,
    M6502_FLAG_ALWAYS = 0x20,
    M6502_FLAG_V = 0x40,
    M6502_FLAG_N = 0x80,
};

enum {
    M6502_STACK_PAGE = 0x100,
    M6502_NMI_VECTOR = 0xFFFA,
    M6502_RESET_VECTOR = 0xFFFC,
    M6502_IRQ_VECTOR = 0xFFFE,
    M6502_LONGEST_INSTRUCTION_CYCLES = 8,
};

/* In `result`, this bit sets N even when the low byte is 0. BIT and PLP can set both N and Z. */
enum { M6502_RESULT_IS_NEGATIVE = 0x100 };

/*
 * The status register, in the form that is cheapest to update. Most instructions just store their
 * result, and N and Z are worked out from it only when something tests them.
 */
struct m6502_status {
    unsigned result;  /* Z: the low byte is 0. N: bit 7 or bit 8 is set. No higher bit is */
    unsigned carry;   /* 0 or 1 */
    unsigned carries; /* into each bit of a sum. V: bits 7 and 8 differ */
    unsigned modes;   /* the I and D flags, in place */
};

static inline bool m6502_has_overflow(struct m6502_status status)
{
    return (status.carries + 0x80) & 0x100;
}

/* As PHP would push it. */
static inline uint8_t m6502_pack_status(struct m6502_status status)
{
    enum { UNUSED = M6502_FLAG_ALWAYS | M6502_FLAG_B };
    static const uint8_t flags_of_result[] = {
        [0x000] = UNUSED | M6502_FLAG_Z,           [0x001 ... 0x07F] = UNUSED,
        [0x080 ... 0x0FF] = UNUSED | M6502_FLAG_N, [0x100] = UNUSED | M6502_FLAG_N | M6502_FLAG_Z,
        [0x101 ... 0x1FF] = UNUSED | M6502_FLAG_N,
    };
    unsigned overflow = m6502_has_overflow(status) ? M6502_FLAG_V : 0;
    return flags_of_result[status.result] | overflow | status.modes | status.carry;
}

static inline struct m6502_status m6502_unpack_status(unsigned flags)
{
    return (struct m6502_status){
        .result = ((flags ^ M6502_FLAG_Z) & (M6502_FLAG_N | M6502_FLAG_Z)) << 1,
        .carry = flags & M6502_FLAG_C,
        .carries = (flags & M6502_FLAG_V) << 1,
        .modes = flags & (M6502_FLAG_I | M6502_FLAG_D),
    };
}

/* Each holds a byte. They are words because the host stores and reloads those much faster. */
struct m6502_registers {
    unsigned a, x, y, s;
    struct m6502_status status;
};

/* Private to the fast path. */
struct m6502_fast_state {
    const struct m6502_fast_run *run;
    const struct m6502_opcodes *opcodes;
    const struct m6502_exits *exits;
    const uint8_t *address_zero; /* where the code's address 0 would be */
    uintptr_t to_breakpoint;
    const uint8_t *code_start;
    const uint8_t *code_limit; /* from here on, a whole instruction might not fit */
    const uint8_t *safe_limit; /* a jump to below here needs no further check */
    unsigned required_flags;   /* I, if an IRQ is waiting */
    int64_t last_cycle;        /* at which an instruction may start */
    struct profile_counters *counters;
};

struct m6502 {
    enum m6502_model model;
    uint64_t cycle;
    uint16_t pc;
    struct m6502_registers registers;

    /*
     * Set by the bus: the IRQ line at the end of the latest cycle, before its access took effect.
     */
    bool irq;
    /* Set by the bus on an edge, and cleared when the NMI is taken. */
    bool nmi;
    /* The last instruction's poll found one: call m6502_interrupt() next. */
    bool interrupt_is_due;

    struct m6502_fast_state fast;

    /* Also private: a copy of the table of handlers, which saves a load for each opcode. */
    const void *dispatch_original;
    void (*dispatch[256])(void);
};

enum {
    M6502_PAGE_BITS = 10,
    M6502_PAGE_SIZE = 1 << M6502_PAGE_BITS,
    M6502_PAGE_COUNT = 0x10000 >> M6502_PAGE_BITS,
    M6502_UNMAPPED = -0x20000,
};

/*
 * Turns an address into an index into the memory's bytes: add the entry for its page. An entry is 0
 * or more, or M6502_UNMAPPED if only the bus can make the access. The extra last entry catches
 * indexed addresses that pass &FFFF, and must be M6502_UNMAPPED.
 */
struct m6502_map {
    uintptr_t flat_end; /* addresses below this need no lookup, as their entries are 0 */
    intptr_t pages[M6502_PAGE_COUNT + 1];
};

/* Plain memory, where an access takes one cycle and has no other effect. */
struct m6502_memory {
    struct m6502_map reads;
    struct m6502_map writes;
    uint8_t bytes[];
};

/* Negative if unmapped. */
static inline intptr_t m6502_locate(const struct m6502_map *map, uintptr_t address)
{
    return map->pages[address >> M6502_PAGE_BITS] + (intptr_t)address;
}

struct m6502_bus {
    struct m6502_memory *memory;

    /* An access that would end at or after this cycle goes to the bus even if it is mapped. */
    uint64_t direct_until;
    bool sees_every_write;

    /* Each adds the access's time to the CPU's `cycle`, and updates its interrupt inputs. */
    uint8_t (*read)(void *context, uint16_t address);
    void (*write)(void *context, uint16_t address, uint8_t value);
    void *context;
};

/* Runs one instruction. Returns false, with pc left on it, if the opcode halts the CPU. */
bool m6502_step(struct m6502 *cpu, const struct m6502_bus *bus);

/* Enters the NMI or IRQ handler. */
void m6502_interrupt(struct m6502 *cpu, const struct m6502_bus *bus);

/*
 * How the fast path reaches unmapped memory: as the bus does, but each is given the run's context.
 * The CPU's pc is that of the instruction, and no event is due before it ends. Each must
 * finish with m6502_limit_fast_run().
 */
struct m6502_devices {
    uint8_t (*read)(void *context, uint16_t address);
    void (*write)(void *context, uint16_t address, uint8_t value);
};

/* How m6502_run_fast() is to run. */
struct m6502_fast_run {
    /* The zero page and the stack must be its first 512 bytes, for reading and for writing. */
    struct m6502_memory *memory;

    /* The caller knows that there are none, so it may save looking. */
    bool ignores_breakpoints;

    /* If not NULL, a flag for each address that it must not write. None may be in the stack. */
    const uint8_t *watched;

    /* If not NULL, used for an instruction whose only access, apart from its fetch, is unmapped. */
    const struct m6502_devices *devices;

    /* If not NULL, called before every instruction but the first. It must not change the CPU. */
    void (*announce)(void *context);
    void *context;

    /*
     * If not NULL, an instruction that has a valid counter is counted there, and is not announced.
     * `current` must be the first instruction's counter, and `announce` must keep it up to date.
     */
    struct profile_counters *counters;
};

/* Applies to every later call of m6502_run_fast(). `run` must last, unchanged, as long as those. */
void m6502_prepare_fast_path(struct m6502 *cpu, const struct m6502_fast_run *run);

/* Addresses that are consecutive bytes of plain memory. */
struct m6502_code {
    unsigned start;              /* a multiple of 256 */
    unsigned end;                /* exclusive */
    const uint8_t *address_zero; /* add an address to reach its byte */
};

/*
 * Runs instructions on the fast path, while pc stays in `code`. No instruction starts once `cycles`
 * have passed, and it may stop sooner. The caller must know that no interrupt can be due meanwhile.
 * `breakpoints` has the outcomes at which to stop, for each address. The first instruction is
 * exempt.
 *
 * Returns true if it declined the next instruction, which the caller must then give to
 * m6502_step(). That instruction has been announced and has no breakpoint. It declines: an access
 * to unmapped memory that `devices` cannot serve, a write to a watched address, clearing I while an
 * IRQ is waiting, decimal arithmetic, BRK, and opcode &02.
 */
bool m6502_run_fast(struct m6502 *cpu, const struct m6502_code *code, const uint8_t *breakpoints,
                    uint64_t cycles);

/* For the run's devices: no instruction starts at or after that cycle. Takes note of `irq`. */
static inline void m6502_limit_fast_run(struct m6502 *cpu, int64_t cycle)
{
    cpu->fast.last_cycle = smaller(cpu->fast.last_cycle, cycle - 1);
    cpu->fast.required_flags = cpu->irq ? M6502_FLAG_I : 0;
}

/* For the run's `announce`: it ends after that instruction, and must be prepared again. */
void m6502_end_fast_run(struct m6502 *cpu);

#endif
