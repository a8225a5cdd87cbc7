/*
 * What the 6502's operations do to registers and values. Operands, timing and the bus are left to
 * instructions.h. Everything here is inlined into the stepper and the fast path.
 *
 * The decimal flags and the undocumented operations are as in Thomas Harte's single-step tests.
 */
#ifndef TWIN8_SIM_CPU_M6502_ARITHMETIC_H
#define TWIN8_SIM_CPU_M6502_ARITHMETIC_H

#include "sim/cpu/m6502/m6502.h"

#define INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

enum {
    SIGN_BIT = 0x80,
    /* ANE and LXA mix A with a constant that varies between chips. This one passes the tests. */
    UNSTABLE_BITS = 0xEE,
};

/* Sets N and Z. */
INLINE uint8_t tested(struct m6502_registers *r, uint8_t value)
{
    r->status.result = value;
    return value;
}

INLINE bool is_negative(const struct m6502_registers *r)
{
    return r->status.result & (M6502_RESULT_IS_NEGATIVE | SIGN_BIT);
}

INLINE bool is_zero(const struct m6502_registers *r)
{
    return (uint8_t)r->status.result == 0;
}

INLINE bool is_decimal(const struct m6502_registers *r)
{
    return r->status.modes & M6502_FLAG_D;
}

/* Sets N from bit 7 of one value, and Z from another. */
INLINE void set_n_and_z_apart(struct m6502_registers *r, uint8_t n_source, uint8_t z_source)
{
    r->status.result = (n_source << 1 & M6502_RESULT_IS_NEGATIVE) | (z_source != 0);
}

INLINE void set_z_alone(struct m6502_registers *r, uint8_t value)
{
    set_n_and_z_apart(r, is_negative(r) ? SIGN_BIT : 0, value);
}

INLINE uint8_t compare(struct m6502_registers *r, uint8_t left, uint8_t right)
{
    r->status.carry = left >= right;
    return tested(r, left - right);
}

INLINE void add_binary(struct m6502_registers *r, uint8_t value)
{
    unsigned sum = r->a + value + r->status.carry;
    r->status.carries = r->a ^ value ^ sum;
    r->status.carry = sum >> 8;
    r->a = tested(r, sum);
}

/* With the NMOS flags: Z is the binary sum's, and N and V are taken between the two corrections. */
INLINE void add_decimal(struct m6502_registers *r, uint8_t value)
{
    uint8_t binary_sum = r->a + value + r->status.carry;
    unsigned low = (r->a & 0x0F) + (value & 0x0F) + r->status.carry;
    if (low > 9) {
        low = ((low + 6) & 0x0F) + 0x10;
    }
    unsigned sum = (r->a & 0xF0) + (value & 0xF0) + low;
    set_n_and_z_apart(r, sum, binary_sum);
    r->status.carries = (r->a ^ sum) & (value ^ sum) & SIGN_BIT;
    r->status.carry = sum >= 0xA0;
    r->a = (uint8_t)(r->status.carry ? sum + 0x60 : sum);
}

/* The flags are the binary difference's. Only CMOS lets the low correction borrow from the high. */
INLINE void subtract_decimal(struct m6502_registers *r, uint8_t value, bool is_cmos)
{
    bool low_borrows = (r->a & 0x0F) + r->status.carry <= (value & 0x0F);
    add_binary(r, ~value);
    if (low_borrows) {
        r->a = is_cmos ? (uint8_t)(r->a - 6) : (r->a & 0xF0) | ((r->a - 6) & 0x0F);
    }
    if (!r->status.carry) {
        r->a = (uint8_t)(r->a - 0x60);
    }
}

INLINE void add(struct m6502_registers *r, uint8_t value)
{
    if (RARELY(is_decimal(r))) {
        add_decimal(r, value);
    } else {
        add_binary(r, value);
    }
}

INLINE void subtract(struct m6502_registers *r, uint8_t value, bool is_cmos)
{
    if (RARELY(is_decimal(r))) {
        subtract_decimal(r, value, is_cmos);
    } else {
        add_binary(r, ~value);
    }
}

/* Operations that take an operand. */

INLINE void op_lda(struct m6502_registers *r, uint8_t value)
{
    r->a = tested(r, value);
}

INLINE void op_ldx(struct m6502_registers *r, uint8_t value)
{
    r->x = tested(r, value);
}

INLINE void op_ldy(struct m6502_registers *r, uint8_t value)
{
    r->y = tested(r, value);
}

INLINE void op_ora(struct m6502_registers *r, uint8_t value)
{
    op_lda(r, r->a | value);
}

INLINE void op_and(struct m6502_registers *r, uint8_t value)
{
    op_lda(r, r->a & value);
}

INLINE void op_eor(struct m6502_registers *r, uint8_t value)
{
    op_lda(r, r->a ^ value);
}

INLINE void op_cmp(struct m6502_registers *r, uint8_t value)
{
    compare(r, r->a, value);
}

INLINE void op_cpx(struct m6502_registers *r, uint8_t value)
{
    compare(r, r->x, value);
}

INLINE void op_cpy(struct m6502_registers *r, uint8_t value)
{
    compare(r, r->y, value);
}

/* Bit 7 of the AND would also set N, but it can be 1 only if the value's bit 7 is. */
INLINE void op_bit(struct m6502_registers *r, uint8_t value)
{
    r->status.result = (value << 1 & M6502_RESULT_IS_NEGATIVE) | (r->a & value);
    r->status.carries = value << 1 & SIGN_BIT;
}

INLINE void op_bit_immediate(struct m6502_registers *r, uint8_t value)
{
    set_z_alone(r, r->a & value);
}

INLINE void op_nop(struct m6502_registers *r, uint8_t value)
{
    (void)r;
    (void)value;
}

/* Operations that return their operand changed. */

INLINE uint8_t op_asl(struct m6502_registers *r, uint8_t value)
{
    r->status.carry = value >> 7;
    return tested(r, value << 1);
}

INLINE uint8_t op_lsr(struct m6502_registers *r, uint8_t value)
{
    r->status.carry = value & 1;
    return tested(r, value >> 1);
}

INLINE uint8_t op_rol(struct m6502_registers *r, uint8_t value)
{
    uint8_t rotated = value << 1 | r->status.carry;
    r->status.carry = value >> 7;
    return tested(r, rotated);
}

INLINE uint8_t op_ror(struct m6502_registers *r, uint8_t value)
{
    uint8_t rotated = value >> 1 | r->status.carry << 7;
    r->status.carry = value & 1;
    return tested(r, rotated);
}

INLINE uint8_t op_inc(struct m6502_registers *r, uint8_t value)
{
    return tested(r, value + 1);
}

INLINE uint8_t op_dec(struct m6502_registers *r, uint8_t value)
{
    return tested(r, value - 1);
}

INLINE uint8_t op_tsb(struct m6502_registers *r, uint8_t value)
{
    set_z_alone(r, r->a & value);
    return value | r->a;
}

INLINE uint8_t op_trb(struct m6502_registers *r, uint8_t value)
{
    set_z_alone(r, r->a & value);
    return value & ~r->a;
}

/* The undocumented NMOS operations: two documented ones that run at once. */

INLINE uint8_t op_slo(struct m6502_registers *r, uint8_t value)
{
    value = op_asl(r, value);
    op_ora(r, value);
    return value;
}

INLINE uint8_t op_rla(struct m6502_registers *r, uint8_t value)
{
    value = op_rol(r, value);
    op_and(r, value);
    return value;
}

INLINE uint8_t op_sre(struct m6502_registers *r, uint8_t value)
{
    value = op_lsr(r, value);
    op_eor(r, value);
    return value;
}

INLINE uint8_t op_rra(struct m6502_registers *r, uint8_t value)
{
    value = op_ror(r, value);
    add(r, value);
    return value;
}

INLINE uint8_t op_dcp(struct m6502_registers *r, uint8_t value)
{
    value--;
    op_cmp(r, value);
    return value;
}

INLINE uint8_t op_isc(struct m6502_registers *r, uint8_t value)
{
    value++;
    subtract(r, value, false);
    return value;
}

INLINE void op_lax(struct m6502_registers *r, uint8_t value)
{
    op_lda(r, value);
    r->x = value;
}

INLINE void op_las(struct m6502_registers *r, uint8_t value)
{
    r->s &= value;
    op_lax(r, r->s);
}

INLINE void op_anc(struct m6502_registers *r, uint8_t value)
{
    op_and(r, value);
    r->status.carry = r->a >> 7;
}

INLINE void op_alr(struct m6502_registers *r, uint8_t value)
{
    r->a = op_lsr(r, r->a & value);
}

/* AND and ROR, with flags and decimal corrections from the adder. */
INLINE void op_arr(struct m6502_registers *r, uint8_t value)
{
    value &= r->a;
    r->a = op_ror(r, value);
    r->status.carries = (value ^ value << 1) & SIGN_BIT;
    r->status.carry = value >> 7;
    if (!is_decimal(r)) {
        return;
    }
    if ((value & 0x0F) >= 5) {
        r->a = (r->a & 0xF0) | ((r->a + 6) & 0x0F);
    }
    r->status.carry = value >= 0x50;
    if (r->status.carry) {
        r->a = (uint8_t)(r->a + 0x60);
    }
}

INLINE void op_ane(struct m6502_registers *r, uint8_t value)
{
    op_lda(r, (r->a | UNSTABLE_BITS) & r->x & value);
}

INLINE void op_lxa(struct m6502_registers *r, uint8_t value)
{
    op_lax(r, (r->a | UNSTABLE_BITS) & value);
}

INLINE void op_sbx(struct m6502_registers *r, uint8_t value)
{
    r->x = compare(r, r->a & r->x, value);
}

#endif
