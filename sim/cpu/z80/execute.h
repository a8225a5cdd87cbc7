/*
 * Decodes and executes Z80 instructions, on the bus that the including file defines (bus.h).
 * Opcodes are in octal, where their fields line up with the digits.
 */
#ifndef TWIN8_SIM_CPU_Z80_EXECUTE_H
#define TWIN8_SIM_CPU_Z80_EXECUTE_H

#include "sim/cpu/z80/operations.h"

enum { PREFIX_BITS = 0xCB, PREFIX_IX = 0xDD, PREFIX_EXTENDED = 0xED, PREFIX_IY = 0xFD };

enum { BITS_GROUP_MASK = 0300, BITS_TEST = 0100, BITS_SET = 0300 }; /* after CB */

/*
 * Rows of an opcode table. ON is one opcode. The others expand to several, `stride` apart. In each
 * the constant `n` counts from 0, so the compiler makes separate code for each operand.
 */
#define ON(opcode, action) ON_MEMBER(0, opcode, 0, action)
#define ON_MEMBER(number, first, stride, action)                                                   \
    case (first) + (number) * (stride): {                                                          \
        __attribute__((unused)) const unsigned n = (number);                                       \
        action;                                                                                    \
        break;                                                                                     \
    }
#define ON_3(...) ON_MEMBER(0, __VA_ARGS__) ON_MEMBER(1, __VA_ARGS__) ON_MEMBER(2, __VA_ARGS__)
#define ON_4(...) ON_3(__VA_ARGS__) ON_MEMBER(3, __VA_ARGS__)
#define ON_REGISTERS(...)                                                                          \
    ON_4(__VA_ARGS__) ON_MEMBER(4, __VA_ARGS__) ON_MEMBER(5, __VA_ARGS__) ON_MEMBER(7, __VA_ARGS__)
#define ON_8(...) ON_REGISTERS(__VA_ARGS__) ON_MEMBER(6, __VA_ARGS__)

/* Operands, for the tables. */
#define REGISTER(number) (*numbered_register(z, prefix, (number)))
#define PAIR(number) numbered_pair(prefix, (number))

/* The tables are laid out by hand. */
/* clang-format off */

/* The shifts, RES and SET. */
Z80_INLINE uint8_t change_bits(struct z80 *cpu, uint8_t opcode, uint8_t value)
{
    uint8_t bit = 1U << (opcode >> 3 & 7);
    switch (opcode >> 3) {
    ON_8(0, 1, value = alu_shift(cpu, n, value))
    default:
        value = (opcode & BITS_GROUP_MASK) == BITS_SET ? value | bit : value & ~bit;
    }
    return value;
}

/* An opcode that follows CB. With an index, a result goes to a register as well as to memory. */
Z80_INLINE void operate_on_bits(struct z80_core *z, struct z80_prefix prefix, uint8_t opcode,
                                uint16_t address)
{
    struct z80 *cpu = z->cpu;
    unsigned number = opcode & 7;
    bool is_in_memory = prefix.is_indexed || number == OPERAND_MEMORY;
    uint8_t value = cpu->registers[number];
    if (is_in_memory) {
        idle(z, prefix.is_indexed ? 2 : 0);
        value = z80_bus_read(z->bus, address);
        idle(z, 1);
    }
    if ((opcode & BITS_GROUP_MASK) == BITS_TEST) {
        alu_test_bit(cpu, opcode >> 3 & 7, value, is_in_memory ? cpu->wz >> 8 : value);
        return;
    }
    value = change_bits(cpu, opcode, value);
    if (is_in_memory) {
        z80_bus_write(z->bus, address, value);
    }
    if (number != OPERAND_MEMORY) {
        cpu->registers[number] = value;
    }
}

/* After CB. With an index, the displacement comes first. */
Z80_INLINE void execute_bits(struct z80_core *z, struct z80_prefix prefix)
{
    uint16_t address = operand_address(z, prefix, 0);
    operate_on_bits(z, prefix, prefix.is_indexed ? next_byte(z) : next_opcode(z), address);
}

Z80_INLINE void return_from_interrupt(struct z80_core *z)
{
    z->cpu->iff1 = z->cpu->iff2;
    go_to(z, pop(z));
    z80_bus_state_changed(z->bus);
}

Z80_INLINE void set_interrupt_mode(struct z80 *cpu, unsigned number)
{
    static const uint8_t modes[] = {0, 0, 1, 2};
    cpu->interrupt_mode = modes[number % 4];
}

/* After ED. */
Z80_INLINE void execute_extended(struct z80_core *z)
{
    const struct z80_prefix prefix = {.hl = Z80_HL};
    struct z80 *cpu = z->cpu;
    uint8_t *r = cpu->registers;
    uint8_t opcode = next_opcode(z);
    switch (opcode) {
#include "sim/cpu/z80/extended_opcodes.def"
    default:
        z80_bus_unused_opcode(z->bus, opcode);
    }
}

Z80_INLINE void enable_interrupts(struct z80_core *z)
{
    z->cpu->iff1 = true;
    z->cpu->iff2 = true;
    z->cpu->residue = Z80_RESIDUE_NO_INTERRUPT;
    z80_bus_state_changed(z->bus);
}

/* Executes any opcode but the prefixes DD, ED and FD, for which it returns false. */
Z80_INLINE bool execute_main(struct z80_core *z, struct z80_prefix prefix, uint8_t opcode, uint8_t q)
{
    struct z80 *cpu = z->cpu;
    uint8_t *r = cpu->registers; /* beside (IX+d), H and L are themselves */
    switch (opcode) {
#include "sim/cpu/z80/opcodes.def"
    ON(PREFIX_BITS, execute_bits(z, prefix))
    default:
        return false;
    }
    return true;
}

/* clang-format on */

#undef ON_MEMBER

Z80_INLINE void end_lone_prefix(struct z80_core *z)
{
    z->cpu->residue = Z80_RESIDUE_NO_INTERRUPT;
}

/*
 * A prefix before another prefix is a step of its own, so that a long run of them can be stopped.
 */
Z80_INLINE void execute_indexed(struct z80_core *z, enum z80_pair index, uint8_t q)
{
    uint8_t next = z80_bus_peek(z->bus, z->pc);
    if (next == PREFIX_IX || next == PREFIX_IY || next == PREFIX_EXTENDED) {
        end_lone_prefix(z);
        return;
    }
    execute_main(z, (struct z80_prefix){.is_indexed = true, .hl = index}, next_opcode(z), q);
}

/* Begins an instruction, by clearing what the last one left. */
Z80_INLINE uint8_t take_q(struct z80 *cpu)
{
    uint8_t q = cpu->residue & Z80_RESIDUE_Q;
    cpu->residue = 0;
    return q;
}

/* One instruction, or one iteration of a repeating one. The CPU must not be halted. */
Z80_INLINE void z80_step(struct z80_core *z)
{
    uint8_t q = take_q(z->cpu);
    uint8_t opcode = next_opcode(z);
    if (execute_main(z, (struct z80_prefix){.hl = Z80_HL}, opcode, q)) {
        return;
    }
    if (opcode == PREFIX_EXTENDED) {
        execute_extended(z);
    } else {
        execute_indexed(z, opcode == PREFIX_IX ? Z80_IX : Z80_IY, q);
    }
}

/* Takes an interrupt, with &FF on the data bus. The CPU must accept one. */
Z80_INLINE void z80_interrupt(struct z80_core *z)
{
    enum { ACKNOWLEDGE_TIME = 6, RESTART_ADDRESS = 0x38, BUS_VALUE = 0xFF };
    struct z80 *cpu = z->cpu;
    if (cpu->residue & Z80_RESIDUE_READ_IFF2) {
        cpu->registers[Z80_F] &= ~Z80_PARITY; /* NMOS: IFF2 is cleared too soon (not verified) */
    }
    cpu->residue = 0;
    cpu->iff1 = false;
    cpu->iff2 = false;
    cpu->is_halted = false;
    cpu->refreshes++;
    idle(z, ACKNOWLEDGE_TIME);
    call(z, RESTART_ADDRESS);
    if (cpu->interrupt_mode == 2) {
        go_to(z, read_word(z, cpu->i << 8 | BUS_VALUE));
    }
}

#endif
