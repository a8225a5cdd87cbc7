/*
 * The state of an NMOS Z80. Its instructions are in execute.h, which each user compiles with a bus
 * of its own. Not modelled: NMI; and interrupt mode 0 can only execute RST &38.
 *
 * Evidence: SingleStepTests/z80 checks registers, undocumented flags, WZ, Q and bus timing for
 * every opcode (tests/sim/cpu/z80_vectors.c). Those tests take no interrupts, whose timing follows
 * SimCoupe (tests/cases/sam-machine).
 */
#ifndef TWIN8_SIM_CPU_Z80_Z80_H
#define TWIN8_SIM_CPU_Z80_Z80_H

#include <stdbool.h>
#include <stdint.h>

/* Numbered as opcodes number them, but for F, which has the place of (HL). */
enum z80_register {
    Z80_B,
    Z80_C,
    Z80_D,
    Z80_E,
    Z80_H,
    Z80_L,
    Z80_F,
    Z80_A,
    Z80_IXH,
    Z80_IXL,
    Z80_IYH,
    Z80_IYL,
    Z80_SPH,
    Z80_SPL,
    Z80_REGISTER_COUNT
};

/* A pair has the number of its high half. */
enum z80_pair {
    Z80_BC = Z80_B,
    Z80_DE = Z80_D,
    Z80_HL = Z80_H,
    Z80_IX = Z80_IXH,
    Z80_IY = Z80_IYH,
    Z80_SP = Z80_SPH,
};

enum z80_flag {
    Z80_CARRY = 0x01,
    Z80_SUBTRACT = 0x02,
    Z80_PARITY = 0x04,
    Z80_OVERFLOW = Z80_PARITY,
    Z80_BITS_53 = 0x28, /* undocumented: mostly copied from the result */
    Z80_HALF = 0x10,
    Z80_ZERO = 0x40,
    Z80_SIGN = 0x80,
};

/* Hidden state that an instruction leaves, which lasts only until the next one. */
enum z80_residue {
    Z80_RESIDUE_Q = 0xFF,             /* Q: the flags if it set them, else 0. SCF and CCF use it */
    Z80_RESIDUE_NO_INTERRUPT = 0x100, /* it was EI or a lone prefix */
    Z80_RESIDUE_READ_IFF2 = 0x200,    /* it was LD A,I or LD A,R */
};

/* All zeros is the state after a reset. */
struct z80 {
    uint8_t registers[Z80_REGISTER_COUNT];
    uint8_t alternates[Z80_A + 1];
    uint16_t pc;
    uint16_t wz; /* the hidden address latch, also called MEMPTR */
    /* Every instruction stores to these two, and the host is quicker with whole words. */
    unsigned residue;
    unsigned refreshes; /* its low seven bits are R's */
    uint8_t i;
    uint8_t r_bit_7;
    uint8_t interrupt_mode;
    bool iff1;
    bool iff2;
    bool is_halted; /* PC is past the HALT */
};

/*
 * The core is fast only if all of it is inlined into one function. That is slow to compile, so the
 * build can turn it off with Z80_OUT_OF_LINE.
 */
#if defined(__OPTIMIZE__) && !defined(Z80_OUT_OF_LINE)
#define Z80_INLINE static inline __attribute__((always_inline))
#else
#define Z80_INLINE static inline
#endif

Z80_INLINE uint16_t z80_pair(const struct z80 *cpu, enum z80_pair pair)
{
    const uint8_t *halves = &cpu->registers[pair];
    if (pair >= Z80_IX) {
        return halves[0] << 8 | halves[1];
    }
    unsigned high = halves[0];
    /* Keeps the two loads apart. One wide load would stall after a store to either half, and
     * programs often change one half of these pairs. */
    __asm__("" : "+r"(high));
    return high << 8 | halves[1];
}

Z80_INLINE void z80_set_pair(struct z80 *cpu, enum z80_pair pair, uint16_t value)
{
    uint8_t *halves = &cpu->registers[pair];
    halves[0] = value >> 8;
    halves[1] = value;
}

Z80_INLINE uint8_t z80_r(const struct z80 *cpu)
{
    return cpu->r_bit_7 | (cpu->refreshes & 0x7F);
}

Z80_INLINE void z80_set_r(struct z80 *cpu, uint8_t value)
{
    cpu->refreshes = value;
    cpu->r_bit_7 = value & 0x80;
}

Z80_INLINE bool z80_accepts_interrupt(const struct z80 *cpu)
{
    return cpu->iff1 && !(cpu->residue & Z80_RESIDUE_NO_INTERRUPT);
}

#endif
