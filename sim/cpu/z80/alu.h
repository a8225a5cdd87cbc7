/* The Z80's arithmetic and what it does to the flags. Nothing here touches the bus. */
#ifndef TWIN8_SIM_CPU_Z80_ALU_H
#define TWIN8_SIM_CPU_Z80_ALU_H

#include "sim/cpu/z80/z80.h"

/* Both in the order of their opcodes. */
enum z80_arithmetic { ALU_ADD, ALU_ADC, ALU_SUB, ALU_SBC, ALU_AND, ALU_XOR, ALU_OR, ALU_CP };
enum z80_shift { ALU_RLC, ALU_RRC, ALU_RL, ALU_RR, ALU_SLA, ALU_SRA, ALU_SLL, ALU_SRL };

enum { SIGN_ZERO_PARITY = Z80_SIGN | Z80_ZERO | Z80_PARITY };

Z80_INLINE uint8_t flags(const struct z80 *cpu, uint8_t wanted)
{
    return cpu->registers[Z80_F] & wanted;
}

Z80_INLINE void set_flags(struct z80 *cpu, uint8_t value)
{
    cpu->registers[Z80_F] = value;
    cpu->residue = value;
}

/* The flags that a byte sets as a result. &9669 has a bit for each digit of even parity. */
#define RESULT_FLAGS(n) (((n) & (Z80_SIGN | Z80_BITS_53)) | ((n) == 0) * Z80_ZERO)
#define PARITY_FLAG(n) ((0x9669 >> (((n) ^ (n) >> 4) & 0x0F) & 1) * Z80_PARITY)
#define LOGIC_FLAGS(n) (RESULT_FLAGS(n) | PARITY_FLAG(n))
#define COUNT_FLAGS(n, overflowed, last_digit)                                                     \
    (RESULT_FLAGS(n) | ((n) == (overflowed)) * Z80_OVERFLOW | ((n) % 16 == (last_digit)) * Z80_HALF)
#define INCREMENT_FLAGS(n) COUNT_FLAGS(n, 0x80, 0x0)
#define DECREMENT_FLAGS(n) (COUNT_FLAGS(n, 0x7F, 0xF) | Z80_SUBTRACT)

#define EACH_OF_4(f, n) f(n), f((n) + 1), f((n) + 2), f((n) + 3)
#define EACH_OF_16(f, n)                                                                           \
    EACH_OF_4(f, n), EACH_OF_4(f, (n) + 4), EACH_OF_4(f, (n) + 8), EACH_OF_4(f, (n) + 12)
#define EACH_OF_64(f, n)                                                                           \
    EACH_OF_16(f, n), EACH_OF_16(f, (n) + 16), EACH_OF_16(f, (n) + 32), EACH_OF_16(f, (n) + 48)
#define EACH_BYTE(f) EACH_OF_64(f, 0), EACH_OF_64(f, 64), EACH_OF_64(f, 128), EACH_OF_64(f, 192)

Z80_INLINE uint8_t zero_flag(unsigned result)
{
    return result ? 0 : Z80_ZERO;
}

Z80_INLINE uint8_t result_flags(uint8_t result)
{
    static const uint8_t table[] = {EACH_BYTE(RESULT_FLAGS)};
    return table[result];
}

Z80_INLINE uint8_t logic_flags(uint8_t result)
{
    static const uint8_t table[] = {EACH_BYTE(LOGIC_FLAGS)};
    return table[result];
}

Z80_INLINE uint8_t parity_flag(uint8_t value)
{
    return logic_flags(value) & Z80_PARITY;
}

/* Half carry, overflow and carry, from a sum or difference of bytes that has its ninth bit. */
Z80_INLINE uint8_t carry_flags(uint8_t left, uint8_t right, unsigned result)
{
    unsigned carries_in = left ^ right ^ result;
    unsigned overflow = (carries_in >> 5 ^ carries_in >> 6) & Z80_OVERFLOW;
    return (carries_in & Z80_HALF) | overflow | (carries_in >> 8 & Z80_CARRY);
}

Z80_INLINE uint8_t alu_add(struct z80 *cpu, uint8_t left, uint8_t right, unsigned carry)
{
    unsigned sum = left + right + carry;
    set_flags(cpu, result_flags(sum) | carry_flags(left, right, sum));
    return sum;
}

Z80_INLINE uint8_t alu_subtract(struct z80 *cpu, uint8_t left, uint8_t right, unsigned carry)
{
    unsigned difference = left - right - carry;
    set_flags(cpu, result_flags(difference) | carry_flags(left, right, difference) | Z80_SUBTRACT);
    return difference;
}

Z80_INLINE void alu_negate(struct z80 *cpu)
{
    cpu->registers[Z80_A] = alu_subtract(cpu, 0, cpu->registers[Z80_A], 0);
}

Z80_INLINE void alu_accumulate(struct z80 *cpu, enum z80_arithmetic operation, uint8_t operand)
{
    uint8_t *a = &cpu->registers[Z80_A];
    switch (operation) {
    case ALU_ADD:
    case ALU_ADC:
        *a = alu_add(cpu, *a, operand, operation == ALU_ADC && flags(cpu, Z80_CARRY));
        break;
    case ALU_SUB:
    case ALU_SBC:
        *a = alu_subtract(cpu, *a, operand, operation == ALU_SBC && flags(cpu, Z80_CARRY));
        break;
    case ALU_AND:
        *a &= operand;
        set_flags(cpu, logic_flags(*a) | Z80_HALF);
        break;
    case ALU_XOR:
        *a ^= operand;
        set_flags(cpu, logic_flags(*a));
        break;
    case ALU_OR:
        *a |= operand;
        set_flags(cpu, logic_flags(*a));
        break;
    case ALU_CP:
        alu_subtract(cpu, *a, operand, 0);
        set_flags(cpu, flags(cpu, ~Z80_BITS_53) | (operand & Z80_BITS_53));
        break;
    }
}

/* INC or DEC: `step` is 1 or -1. */
Z80_INLINE uint8_t alu_count(struct z80 *cpu, uint8_t value, int step)
{
    static const uint8_t table[][UINT8_MAX + 1] = {{EACH_BYTE(INCREMENT_FLAGS)},
                                                   {EACH_BYTE(DECREMENT_FLAGS)}};
    uint8_t result = value + step;
    set_flags(cpu, flags(cpu, Z80_CARRY) | table[step < 0][result]);
    return result;
}

Z80_INLINE uint16_t alu_add_words(struct z80 *cpu, uint16_t left, uint16_t right)
{
    unsigned sum = left + right;
    uint8_t carries = carry_flags(left >> 8, right >> 8, sum >> 8) & ~Z80_OVERFLOW;
    set_flags(cpu, flags(cpu, SIGN_ZERO_PARITY) | (sum >> 8 & Z80_BITS_53) | carries);
    cpu->wz = left + 1;
    return sum;
}

/* ADC or SBC of words: `sign` is 1 or -1. */
Z80_INLINE uint16_t alu_carry_words(struct z80 *cpu, uint16_t left, uint16_t right, int sign)
{
    unsigned result = left + sign * (right + flags(cpu, Z80_CARRY));
    set_flags(cpu, (result >> 8 & (Z80_SIGN | Z80_BITS_53)) | zero_flag(result & 0xFFFF) |
                       carry_flags(left >> 8, right >> 8, result >> 8) |
                       (sign > 0 ? 0 : Z80_SUBTRACT));
    cpu->wz = left + 1;
    return result;
}

/* The bit that a shift brings in. */
Z80_INLINE unsigned shifted_in(const struct z80 *cpu, enum z80_shift shift, uint8_t value)
{
    switch (shift) {
    case ALU_RLC:
    case ALU_SRA:
        return value >> 7;
    case ALU_RRC:
        return value & 1;
    case ALU_RL:
    case ALU_RR:
        return flags(cpu, Z80_CARRY);
    default:
        return shift == ALU_SLL;
    }
}

Z80_INLINE uint8_t alu_shift(struct z80 *cpu, enum z80_shift shift, uint8_t value)
{
    bool is_right = shift & 1;
    unsigned in = shifted_in(cpu, shift, value);
    uint8_t result = is_right ? value >> 1 | in << 7 : value << 1 | in;
    set_flags(cpu, logic_flags(result) | (is_right ? value & 1 : value >> 7));
    return result;
}

/* RLCA, RRCA, RLA and RRA. */
Z80_INLINE void alu_rotate_a(struct z80 *cpu, enum z80_shift shift)
{
    uint8_t kept = flags(cpu, SIGN_ZERO_PARITY);
    cpu->registers[Z80_A] = alu_shift(cpu, shift, cpu->registers[Z80_A]);
    set_flags(cpu, kept | flags(cpu, Z80_BITS_53 | Z80_CARRY));
}

/* BIT. The undocumented flags come from `leaked`. */
Z80_INLINE void alu_test_bit(struct z80 *cpu, unsigned bit, uint8_t value, uint8_t leaked)
{
    uint8_t tested = value & 1U << bit;
    set_flags(cpu, flags(cpu, Z80_CARRY) | Z80_HALF | (leaked & Z80_BITS_53) |
                       (tested ? tested & Z80_SIGN : Z80_ZERO | Z80_PARITY));
}

Z80_INLINE void alu_decimal_adjust(struct z80 *cpu)
{
    uint8_t a = cpu->registers[Z80_A];
    bool carry = flags(cpu, Z80_CARRY) || a > 0x99;
    bool half = flags(cpu, Z80_HALF) || (a & 0x0F) > 9;
    uint8_t correction = (carry ? 0x60 : 0) | (half ? 0x06 : 0);
    uint8_t result = flags(cpu, Z80_SUBTRACT) ? a - correction : a + correction;
    cpu->registers[Z80_A] = result;
    set_flags(cpu,
              flags(cpu, Z80_SUBTRACT) | logic_flags(result) | ((a ^ result) & Z80_HALF) | carry);
}

Z80_INLINE void alu_complement(struct z80 *cpu)
{
    cpu->registers[Z80_A] ^= 0xFF;
    set_flags(cpu, flags(cpu, SIGN_ZERO_PARITY | Z80_CARRY) | Z80_HALF | Z80_SUBTRACT |
                       (cpu->registers[Z80_A] & Z80_BITS_53));
}

/*
 * SCF and CCF. Flags 5 and 3 depend on whether the previous instruction set the flags, which `q`
 * records. This follows SingleStepTests/z80; SimCoupe leaves it out.
 */
Z80_INLINE void alu_set_carry(struct z80 *cpu, bool carry, uint8_t q)
{
    uint8_t leaked = (q ^ cpu->registers[Z80_F]) | cpu->registers[Z80_A];
    set_flags(cpu, flags(cpu, SIGN_ZERO_PARITY) | (leaked & Z80_BITS_53) |
                       (carry ? Z80_CARRY : Z80_HALF));
}

/* `condition` is NZ, Z, NC, C, PO, PE, P or M, counted from 0. */
Z80_INLINE bool condition_holds(const struct z80 *cpu, unsigned condition)
{
    static const uint8_t tested[] = {Z80_ZERO, Z80_CARRY, Z80_PARITY, Z80_SIGN};
    return (flags(cpu, tested[condition / 2]) != 0) == condition % 2;
}

#endif
