/*
 * What each kind of 6502 instruction does, one bus access after another, from its second cycle on.
 * opcodes.def says which opcode is which.
 *
 * The file that includes this defines the functions that are declared first, and the type core_t,
 * with at least these members:
 *
 *   struct m6502 *cpu; struct m6502_registers *r; bool interrupt_is_due;
 *
 * Its can_ functions may decline an instruction, which then returns false and has changed nothing.
 *
 * Evidence: Thomas Harte's single-step tests check every bus access of the NMOS chip and the 65C02
 * (tests/sim/cpu/m6502_vectors.c). They have no interrupts and no 65C12. Those follow jsbeeb, and
 * random programs are compared with it in tests/jsbeeb.
 */
#ifndef TWIN8_SIM_CPU_M6502_INSTRUCTIONS_H
#define TWIN8_SIM_CPU_M6502_INSTRUCTIONS_H

#include "sim/cpu/m6502/arithmetic.h"

/* An address, which indexing may have taken past &FFFF. */
struct bus_address {
    uintptr_t address;
    bool is_low; /* known to be in the zero page or the stack */
};

INLINE unsigned core_pc(const core_t *core);
INLINE void core_jump(core_t *core, unsigned address);
INLINE void core_branch(core_t *core, intptr_t distance);

INLINE uint8_t bus_fetch(core_t *core);
INLINE unsigned bus_fetch_word(core_t *core);
INLINE uint8_t bus_read(core_t *core, struct bus_address operand);
INLINE unsigned bus_read_pointer(core_t *core, uint8_t pointer);
INLINE void bus_write(core_t *core, struct bus_address operand, uint8_t value);

/* Accesses that only a device could notice. The condition is 0 or 1. */
INLINE void bus_dummy_read_if(core_t *core, uintptr_t condition, unsigned address);
INLINE void bus_dummy_write(core_t *core, struct bus_address operand, uint8_t value);

INLINE bool can_read(core_t *core, struct bus_address operand);
INLINE bool can_write(core_t *core, struct bus_address operand);
INLINE bool can_cross_page(const core_t *core);
INLINE bool can_load_flags(const core_t *core, uint8_t flags);
INLINE bool can_do_arithmetic(const core_t *core);
INLINE bool can_break(void);

INLINE bool is_cmos(const core_t *core)
{
    return core->cpu->model != M6502_MODEL_NMOS;
}

INLINE void dummy_read(core_t *core, unsigned address)
{
    bus_dummy_read_if(core, true, address);
}

/* The second cycle of an instruction that has no operand. */
INLINE void idle(core_t *core)
{
    dummy_read(core, core_pc(core));
}

INLINE struct bus_address anywhere(uintptr_t address)
{
    return (struct bus_address){address, false};
}

INLINE struct bus_address in_zero_page(uint8_t address)
{
    return (struct bus_address){address, true};
}

INLINE struct bus_address in_stack(uint8_t offset)
{
    return (struct bus_address){M6502_STACK_PAGE + (uintptr_t)offset, true};
}

INLINE unsigned read_word(core_t *core, struct bus_address low, struct bus_address high)
{
    unsigned low_byte = bus_read(core, low);
    return low_byte | bus_read(core, high) << 8;
}

/* The address with the new low byte, before any carry has reached the high one. */
INLINE unsigned uncarried(unsigned base, unsigned address)
{
    return (base & 0xFF00) | (address & 0xFF);
}

/*
 * Addressing modes. An indexed mode takes an extra cycle if adding the index carries into the high
 * byte. An instruction that writes passes `always_waits`, and takes that cycle regardless.
 */

INLINE struct bus_address zero_page(core_t *core, bool always_waits)
{
    (void)always_waits;
    return in_zero_page(bus_fetch(core));
}

INLINE struct bus_address zero_page_indexed(core_t *core, uint8_t index)
{
    uint8_t base = bus_fetch(core);
    dummy_read(core, base);
    return in_zero_page(base + index);
}

INLINE struct bus_address zero_page_x(core_t *core, bool always_waits)
{
    (void)always_waits;
    return zero_page_indexed(core, core->r->x);
}

INLINE struct bus_address zero_page_y(core_t *core, bool always_waits)
{
    (void)always_waits;
    return zero_page_indexed(core, core->r->y);
}

INLINE struct bus_address absolute(core_t *core, bool always_waits)
{
    (void)always_waits;
    return anywhere(bus_fetch_word(core));
}

/*
 * In the extra cycle NMOS reads the address without its carry, and the 65C02 the instruction's last
 * byte. As in jsbeeb, the 65C12 reads the target of an absolute mode that did not carry.
 */
INLINE struct bus_address indexed(core_t *core, uintptr_t base, uintptr_t index, bool always_waits,
                                  bool is_absolute)
{
    uintptr_t address = base + index;
    uintptr_t carries = ((base & 0xFF) + index) >> 8;
    bool reads_target =
        !is_cmos(core) || (core->cpu->model == M6502_MODEL_65C12 && is_absolute && !carries);
    bus_dummy_read_if(core, always_waits ? 1 : carries,
                      reads_target ? uncarried(base, address) : core_pc(core) - 1);
    return anywhere(address);
}

INLINE struct bus_address absolute_x(core_t *core, bool always_waits)
{
    return indexed(core, bus_fetch_word(core), core->r->x, always_waits, true);
}

INLINE struct bus_address absolute_y(core_t *core, bool always_waits)
{
    return indexed(core, bus_fetch_word(core), core->r->y, always_waits, true);
}

INLINE struct bus_address indirect(core_t *core, bool always_waits)
{
    (void)always_waits;
    return anywhere(bus_read_pointer(core, bus_fetch(core)));
}

INLINE struct bus_address indirect_x(core_t *core, bool always_waits)
{
    return anywhere(bus_read_pointer(core, zero_page_x(core, always_waits).address));
}

INLINE struct bus_address indirect_y(core_t *core, bool always_waits)
{
    return indexed(core, bus_read_pointer(core, bus_fetch(core)), core->r->y, always_waits, false);
}

/*
 * CMOS takes an extra cycle in decimal mode, and sets N and Z from the result. As in jsbeeb, the
 * 65C12 reads the next opcode in that cycle, and does not poll for interrupts again.
 */
INLINE void finish_decimal(core_t *core, unsigned operand_address)
{
    if (!RARELY(is_decimal(core->r)) || !is_cmos(core)) {
        return;
    }
    tested(core->r, core->r->a);
    if (core->cpu->model == M6502_MODEL_65C02) {
        dummy_read(core, operand_address);
        return;
    }
    bool was_due = core->interrupt_is_due;
    idle(core);
    core->interrupt_is_due = was_due;
}

INLINE void do_adc(core_t *core, uint8_t value, unsigned address)
{
    add(core->r, value);
    finish_decimal(core, address);
}

INLINE void do_sbc(core_t *core, uint8_t value, unsigned address)
{
    subtract(core->r, value, is_cmos(core));
    finish_decimal(core, address);
}

INLINE bool store(core_t *core, struct bus_address operand, uint8_t value)
{
    if (!can_write(core, operand)) {
        return false;
    }
    bus_write(core, operand, value);
    return true;
}

/*
 * The undocumented stores AND their value with the base address's high byte plus one. After a carry
 * that value also becomes the high byte of the address.
 */
INLINE bool store_unstable(core_t *core, struct bus_address operand, uint8_t index, uint8_t value)
{
    unsigned base = operand.address - index;
    value &= (base >> 8) + 1;
    if (!can_read(core, operand)) {
        return false;
    }
    if (uncarried(base, operand.address) != operand.address) {
        operand.address = uncarried(value << 8, operand.address);
    }
    return store(core, operand, value);
}

INLINE bool store_and_load_s(core_t *core, struct bus_address operand)
{
    uint8_t value = core->r->a & core->r->x;
    if (!store_unstable(core, operand, core->r->y, value)) {
        return false;
    }
    core->r->s = value;
    return true;
}

/* The first two accesses of a read-modify-write. */
INLINE uint8_t read_to_modify(core_t *core, struct bus_address operand)
{
    uint8_t value = bus_read(core, operand);
    if (is_cmos(core)) {
        dummy_read(core, operand.address);
    } else {
        bus_dummy_write(core, operand, value);
    }
    return value;
}

INLINE void move_s(core_t *core, int distance)
{
    core->r->s = (uint8_t)(core->r->s + distance);
}

INLINE void push(core_t *core, uint8_t value)
{
    bus_write(core, in_stack(core->r->s), value);
    move_s(core, -1);
}

INLINE void push_pc(core_t *core)
{
    push(core, core_pc(core) >> 8);
    push(core, core_pc(core));
}

INLINE void start_pulling(core_t *core)
{
    idle(core);
    dummy_read(core, in_stack(core->r->s).address);
}

/* Does not move S, since the caller may still decline the instruction. */
INLINE uint8_t read_stack(core_t *core, int depth)
{
    return bus_read(core, in_stack(core->r->s + depth));
}

INLINE unsigned read_stack_word(core_t *core, int depth)
{
    return read_word(core, in_stack(core->r->s + depth), in_stack(core->r->s + depth + 1));
}

INLINE uint8_t pull_register(core_t *core)
{
    start_pulling(core);
    uint8_t value = read_stack(core, 1);
    move_s(core, 1);
    return tested(core->r, value);
}

INLINE bool do_plp(core_t *core)
{
    start_pulling(core);
    uint8_t flags = read_stack(core, 1);
    if (!can_load_flags(core, flags)) {
        return false;
    }
    move_s(core, 1);
    core->r->status = m6502_unpack_status(flags);
    return true;
}

INLINE bool do_cli(core_t *core)
{
    if (!can_load_flags(core, 0)) {
        return false;
    }
    idle(core);
    core->r->status.modes &= ~M6502_FLAG_I;
    return true;
}

/*
 * NMOS polls for interrupts in a taken branch's first cycle, and again only if it crosses a page.
 * Not verified on a real chip.
 */
INLINE bool branch_if(core_t *core, bool is_taken)
{
    intptr_t distance = (int8_t)bus_fetch(core);
    if (!is_taken) {
        return true;
    }
    unsigned next = core_pc(core);
    bool crosses = (uintptr_t)((next & 0xFF) + distance) > 0xFF;
    if (RARELY(crosses) && !can_cross_page(core)) {
        return false;
    }
    bool was_due = core->interrupt_is_due;
    dummy_read(core, next);
    bus_dummy_read_if(core, crosses, uncarried(next, next + distance));
    if (!is_cmos(core)) {
        core->interrupt_is_due = was_due || (crosses && core->interrupt_is_due);
    }
    core_branch(core, distance);
    return true;
}

INLINE bool jump_through(core_t *core, unsigned low, unsigned high)
{
    if (!can_read(core, anywhere(low)) || !can_read(core, anywhere(high))) {
        return false;
    }
    core_jump(core, read_word(core, anywhere(low), anywhere(high)));
    return true;
}

/* The NMOS bug: JMP (&xxFF) takes its high byte from &xx00 (single-step tests). */
INLINE bool do_jmp_indirect_nmos(core_t *core)
{
    unsigned pointer = bus_fetch_word(core);
    return jump_through(core, pointer, uncarried(pointer, pointer + 1));
}

/*
 * The 65C02 makes the NMOS reads, then corrects the high byte (single-step tests). The 65C12 spends
 * its extra cycle before the reads instead (jsbeeb).
 */
INLINE bool do_jmp_indirect_cmos(core_t *core)
{
    unsigned pointer = bus_fetch_word(core);
    if (core->cpu->model == M6502_MODEL_65C12) {
        dummy_read(core, core_pc(core) - 1);
        return jump_through(core, pointer, pointer + 1);
    }
    if (!can_read(core, anywhere(pointer)) || !can_read(core, anywhere(pointer + 1))) {
        return false;
    }
    unsigned low = bus_read(core, anywhere(pointer));
    dummy_read(core, uncarried(pointer, pointer + 1));
    core_jump(core, low | bus_read(core, anywhere(pointer + 1)) << 8);
    return true;
}

INLINE bool do_jmp_indirect_x(core_t *core)
{
    unsigned pointer = bus_fetch_word(core) + core->r->x;
    dummy_read(core, core_pc(core) - 2);
    return jump_through(core, pointer, pointer + 1);
}

INLINE void do_jsr(core_t *core)
{
    unsigned low = bus_fetch(core);
    dummy_read(core, in_stack(core->r->s).address);
    push_pc(core);
    core_jump(core, low | bus_fetch(core) << 8);
}

INLINE bool do_rts(core_t *core)
{
    start_pulling(core);
    unsigned address = read_stack_word(core, 1);
    if (!can_read(core, anywhere(address))) {
        return false;
    }
    move_s(core, 2);
    dummy_read(core, address);
    core_jump(core, address + 1);
    return true;
}

INLINE bool do_rti(core_t *core)
{
    start_pulling(core);
    uint8_t flags = read_stack(core, 1);
    if (!can_load_flags(core, flags)) {
        return false;
    }
    core->r->status = m6502_unpack_status(flags);
    core_jump(core, read_stack_word(core, 2));
    move_s(core, 3);
    return true;
}

/*
 * An NMI that has arrived by the time pc is pushed takes over an IRQ's entry, or an NMOS BRK. With
 * any later cut-off, disk loads under the real ROMs drifted from jsbeeb.
 */
INLINE unsigned take_vector(core_t *core, bool is_break)
{
    if (!core->cpu->nmi || (is_break && is_cmos(core))) {
        return M6502_IRQ_VECTOR;
    }
    core->cpu->nmi = false;
    return M6502_NMI_VECTOR;
}

/* The last five cycles of a BRK or an interrupt's entry. */
INLINE void enter_handler(core_t *core, bool is_break)
{
    uint8_t flags = m6502_pack_status(core->r->status);
    push_pc(core);
    unsigned vector = take_vector(core, is_break);
    push(core, is_break ? flags : flags & ~M6502_FLAG_B);
    core->r->status.modes |= M6502_FLAG_I;
    if (is_cmos(core)) {
        core->r->status.modes &= ~M6502_FLAG_D;
    }
    jump_through(core, vector, vector + 1);
    core->interrupt_is_due = false;
}

INLINE bool do_brk(core_t *core)
{
    if (!can_break()) {
        return false;
    }
    bus_fetch(core);
    enter_handler(core, true);
    return true;
}

/* CMOS &DC and &FC. The 65C12 reads the target (jsbeeb). */
INLINE bool do_nop_absolute(core_t *core)
{
    struct bus_address operand = absolute(core, false);
    dummy_read(core, core->cpu->model == M6502_MODEL_65C12 ? operand.address : core_pc(core) - 1);
    return can_read(core, operand);
}

/* CMOS &5C: 4 cycles on the 65C02 (single-step tests), and 8 on the 65C12 (jsbeeb). */
INLINE void do_nop_long(core_t *core)
{
    bus_fetch_word(core);
    int dummy_cycles = core->cpu->model == M6502_MODEL_65C12 ? 5 : 1;
    for (int i = 0; i < dummy_cycles; i++) {
        dummy_read(core, core_pc(core) - 1);
    }
}

/* The 65C02's decimal cycle after an immediate operand reads these addresses. */
enum { ADC_IMMEDIATE_DUMMY = 0x7F, SBC_IMMEDIATE_DUMMY = 0x00 };

/*
 * The macros that opcodes.def uses. Each is an expression in `core` that is false if the
 * instruction was declined. They are macros because they take operations by name.
 */
#define DO(action) ((action), true)
#define IMPLIED(action) (idle(core), DO(action))
#define IMMEDIATE(operation) DO(op_##operation(core->r, bus_fetch(core)))
#define PUSH(value) IMPLIED(push(core, value))
#define PULL(name) DO(core->r->name = pull_register(core))
#define TRANSFER(operation, name) IMPLIED(op_##operation(core->r, core->r->name))
#define BRANCH(condition) branch_if(core, condition)
#define STORE(value, mode) store(core, mode(core, true), value)
#define STORE_UNSTABLE(value, mode, index)                                                         \
    store_unstable(core, mode(core, true), core->r->index, value)

#define READ(operation, mode)                                                                      \
    ({                                                                                             \
        struct bus_address from = mode(core, false);                                               \
        can_read(core, from) && DO(op_##operation(core->r, bus_read(core, from)));                 \
    })

#define ARITHMETIC(operation, mode)                                                                \
    ({                                                                                             \
        struct bus_address from = mode(core, false);                                               \
        can_read(core, from) && can_do_arithmetic(core) &&                                         \
            DO(do_##operation(core, bus_read(core, from), from.address));                          \
    })

#define ARITHMETIC_IMMEDIATE(operation, dummy_address)                                             \
    (can_do_arithmetic(core) && DO(do_##operation(core, bus_fetch(core), dummy_address)))

#define MODIFY_AT(operation, target)                                                               \
    ({                                                                                             \
        struct bus_address at = target;                                                            \
        can_read(core, at) && can_write(core, at) &&                                               \
            DO(bus_write(core, at, op_##operation(core->r, read_to_modify(core, at))));            \
    })

#define MODIFY(operation, mode) MODIFY_AT(operation, mode(core, true))
#define MODIFY_PROMPTLY(operation, mode) MODIFY_AT(operation, mode(core, false))
#define MODIFY_REGISTER(operation, name)                                                           \
    IMPLIED(core->r->name = op_##operation(core->r, core->r->name))

#endif
