/* What the Z80's instructions do, machine cycle by machine cycle. execute.h decodes them. */
#ifndef TWIN8_SIM_CPU_Z80_OPERATIONS_H
#define TWIN8_SIM_CPU_Z80_OPERATIONS_H

#include "sim/cpu/z80/alu.h"
#include "sim/cpu/z80/bus.h"

/* A running Z80. Keep it in a local variable, so that PC can stay in a host register. */
struct z80_core {
    struct z80 *cpu;
    z80_bus_t *bus;
    /* The caller takes this from the CPU, and puts it back. Only its low 16 bits count. */
    intptr_t pc;
};

/* What HL stands for in this instruction. */
struct z80_prefix {
    bool is_indexed;
    enum z80_pair hl;
};

/* The operand number that means (HL), (IX+d) or (IY+d). */
enum { OPERAND_MEMORY = 6 };

Z80_INLINE void idle(struct z80_core *z, unsigned time)
{
    z80_bus_idle(z->bus, time);
}

Z80_INLINE uint8_t next_opcode(struct z80_core *z)
{
    z->cpu->refreshes++;
    return z80_bus_fetch(z->bus, z->pc++);
}

Z80_INLINE uint8_t next_byte(struct z80_core *z)
{
    return z80_bus_read_operand(z->bus, z->pc++);
}

Z80_INLINE uint16_t read_word(struct z80_core *z, uint16_t address)
{
    uint8_t low = z80_bus_read(z->bus, address);
    return z80_bus_read(z->bus, address + 1) << 8 | low;
}

Z80_INLINE uint16_t next_word(struct z80_core *z)
{
    uint8_t low = next_byte(z);
    return next_byte(z) << 8 | low;
}

/* Returns the pair's value, then adds to it. */
Z80_INLINE uint16_t advance_pair(struct z80_core *z, enum z80_pair pair, int step)
{
    uint16_t value = z80_pair(z->cpu, pair);
    z80_set_pair(z->cpu, pair, value + step);
    return value;
}

Z80_INLINE void write_stack(struct z80_core *z, uint16_t address, uint16_t value)
{
    z80_bus_write(z->bus, address + 1, value >> 8);
    z80_bus_write(z->bus, address, value);
}

Z80_INLINE void push(struct z80_core *z, uint16_t value)
{
    idle(z, 1);
    write_stack(z, advance_pair(z, Z80_SP, -2) - 2, value);
}

Z80_INLINE uint16_t pop(struct z80_core *z)
{
    return read_word(z, advance_pair(z, Z80_SP, 2));
}

/* Operands */

/* BC, DE, HL or SP, counted from 0. */
Z80_INLINE enum z80_pair numbered_pair(struct z80_prefix prefix, unsigned number)
{
    if (number == 2) {
        return prefix.hl;
    }
    return number == 3 ? Z80_SP : (enum z80_pair)(2 * number);
}

Z80_INLINE uint8_t *numbered_register(struct z80_core *z, struct z80_prefix prefix, unsigned number)
{
    bool is_half_of_hl = number == Z80_H || number == Z80_L;
    return &z->cpu->registers[is_half_of_hl ? prefix.hl + (number - Z80_H) : number];
}

/* Reads the displacement, if there is one, then idles while the CPU adds it. */
Z80_INLINE uint16_t operand_address(struct z80_core *z, struct z80_prefix prefix, unsigned time)
{
    uint16_t address = z80_pair(z->cpu, prefix.hl);
    if (prefix.is_indexed) {
        address += (int8_t)next_byte(z);
        z->cpu->wz = address;
        idle(z, time);
    }
    return address;
}

Z80_INLINE uint8_t read_memory_operand(struct z80_core *z, struct z80_prefix prefix)
{
    return z80_bus_read(z->bus, operand_address(z, prefix, 5));
}

Z80_INLINE void store_memory_operand(struct z80_core *z, struct z80_prefix prefix, uint8_t value)
{
    z80_bus_write(z->bus, operand_address(z, prefix, 5), value);
}

/* Loads and exchanges */

Z80_INLINE void store_immediate(struct z80_core *z, struct z80_prefix prefix)
{
    uint16_t address = operand_address(z, prefix, 0);
    uint8_t value = next_byte(z);
    idle(z, prefix.is_indexed ? 2 : 0);
    z80_bus_write(z->bus, address, value);
}

Z80_INLINE void load_a(struct z80_core *z, uint16_t address)
{
    z->cpu->registers[Z80_A] = z80_bus_read(z->bus, address);
    z->cpu->wz = address + 1;
}

Z80_INLINE void store_a(struct z80_core *z, uint16_t address)
{
    uint8_t a = z->cpu->registers[Z80_A];
    z->cpu->wz = a << 8 | ((address + 1) & 0xFF);
    z80_bus_write(z->bus, address, a);
}

Z80_INLINE void load_pair(struct z80_core *z, enum z80_pair pair)
{
    uint16_t address = next_word(z);
    z80_set_pair(z->cpu, pair, read_word(z, address));
    z->cpu->wz = address + 1;
}

Z80_INLINE void store_pair(struct z80_core *z, enum z80_pair pair)
{
    uint16_t address = next_word(z);
    uint16_t value = z80_pair(z->cpu, pair);
    z->cpu->wz = address + 1;
    z80_bus_write(z->bus, address, value);
    z80_bus_write(z->bus, address + 1, value >> 8);
}

Z80_INLINE void load_sp(struct z80_core *z, enum z80_pair from)
{
    idle(z, 2);
    z80_set_pair(z->cpu, Z80_SP, z80_pair(z->cpu, from));
}

/* LD A,I and LD A,R. */
Z80_INLINE void load_a_special(struct z80_core *z, uint8_t value)
{
    struct z80 *cpu = z->cpu;
    idle(z, 1);
    cpu->registers[Z80_A] = value;
    set_flags(cpu, flags(cpu, Z80_CARRY) | result_flags(value) | (cpu->iff2 ? Z80_PARITY : 0));
    cpu->residue |= Z80_RESIDUE_READ_IFF2;
}

Z80_INLINE void pop_af(struct z80_core *z)
{
    uint16_t value = pop(z);
    z->cpu->registers[Z80_A] = value >> 8;
    z->cpu->registers[Z80_F] = value;
}

Z80_INLINE void exchange(uint8_t *left, uint8_t *right, int count)
{
    for (int i = 0; i < count; i++) {
        uint8_t held = left[i];
        left[i] = right[i];
        right[i] = held;
    }
}

Z80_INLINE void exchange_with_stack(struct z80_core *z, enum z80_pair pair)
{
    uint16_t sp = z80_pair(z->cpu, Z80_SP);
    z->cpu->wz = read_word(z, sp);
    idle(z, 1);
    write_stack(z, sp, z80_pair(z->cpu, pair));
    idle(z, 2);
    z80_set_pair(z->cpu, pair, z->cpu->wz);
}

/* Arithmetic */

Z80_INLINE void count_register(struct z80_core *z, uint8_t *operand, int step)
{
    *operand = alu_count(z->cpu, *operand, step);
}

Z80_INLINE void count_memory(struct z80_core *z, struct z80_prefix prefix, int step)
{
    uint16_t address = operand_address(z, prefix, 5);
    uint8_t value = z80_bus_read(z->bus, address);
    idle(z, 1);
    z80_bus_write(z->bus, address, alu_count(z->cpu, value, step));
}

Z80_INLINE void count_pair(struct z80_core *z, enum z80_pair pair, int step)
{
    idle(z, 2);
    advance_pair(z, pair, step);
}

Z80_INLINE void add_pair(struct z80_core *z, enum z80_pair to, enum z80_pair from)
{
    idle(z, 7);
    z80_set_pair(z->cpu, to, alu_add_words(z->cpu, z80_pair(z->cpu, to), z80_pair(z->cpu, from)));
}

/* ADC HL or SBC HL: `sign` is 1 or -1. */
Z80_INLINE void carry_pair(struct z80_core *z, enum z80_pair from, int sign)
{
    struct z80 *cpu = z->cpu;
    idle(z, 7);
    z80_set_pair(cpu, Z80_HL,
                 alu_carry_words(cpu, z80_pair(cpu, Z80_HL), z80_pair(cpu, from), sign));
}

/* RLD and RRD. */
Z80_INLINE void rotate_digits(struct z80_core *z, bool is_left)
{
    struct z80 *cpu = z->cpu;
    uint8_t *a = &cpu->registers[Z80_A];
    uint16_t address = z80_pair(cpu, Z80_HL);
    uint8_t value = z80_bus_read(z->bus, address);
    idle(z, 4);
    z80_bus_write(z->bus, address, is_left ? value << 4 | (*a & 0x0F) : *a << 4 | value >> 4);
    *a = (*a & 0xF0) | (is_left ? value >> 4 : value & 0x0F);
    set_flags(cpu, flags(cpu, Z80_CARRY) | logic_flags(*a));
    cpu->wz = address + 1;
}

/* Jumps */

Z80_INLINE void go_to(struct z80_core *z, uint16_t address)
{
    z->pc = address;
    z->cpu->wz = address;
}

Z80_INLINE void jump_if(struct z80_core *z, bool is_taken)
{
    uint16_t address = next_word(z);
    z->cpu->wz = address;
    if (is_taken) {
        z->pc = address;
    }
}

Z80_INLINE void jump_relative_if(struct z80_core *z, bool is_taken)
{
    int8_t distance = (int8_t)next_byte(z);
    if (is_taken) {
        idle(z, 5);
        go_to(z, z->pc + distance);
    }
}

Z80_INLINE void call(struct z80_core *z, uint16_t address)
{
    push(z, z->pc);
    go_to(z, address);
}

Z80_INLINE void call_if(struct z80_core *z, bool is_taken)
{
    uint16_t address = next_word(z);
    z->cpu->wz = address;
    if (is_taken) {
        call(z, address);
    }
}

Z80_INLINE void return_if(struct z80_core *z, bool is_taken)
{
    idle(z, 1);
    if (is_taken) {
        go_to(z, pop(z));
    }
}

/* Ports */

Z80_INLINE void in_a(struct z80_core *z)
{
    uint16_t port = z->cpu->registers[Z80_A] << 8 | next_byte(z);
    z->cpu->wz = port + 1;
    z->cpu->registers[Z80_A] = z80_bus_in(z->bus, port);
}

Z80_INLINE void out_a(struct z80_core *z)
{
    uint8_t a = z->cpu->registers[Z80_A];
    uint8_t port = next_byte(z);
    z->cpu->wz = a << 8 | ((port + 1) & 0xFF);
    z80_bus_out(z->bus, a << 8 | port, a);
}

/* With the operand number of (HL), IN sets only the flags and OUT writes 0. */
Z80_INLINE void in_register(struct z80_core *z, unsigned number)
{
    uint16_t port = z80_pair(z->cpu, Z80_BC);
    uint8_t value = z80_bus_in(z->bus, port);
    z->cpu->wz = port + 1;
    if (number != OPERAND_MEMORY) {
        z->cpu->registers[number] = value;
    }
    set_flags(z->cpu, flags(z->cpu, Z80_CARRY) | logic_flags(value));
}

Z80_INLINE void out_register(struct z80_core *z, unsigned number)
{
    uint16_t port = z80_pair(z->cpu, Z80_BC);
    z->cpu->wz = port + 1;
    z80_bus_out(z->bus, port, number == OPERAND_MEMORY ? 0 : z->cpu->registers[number]);
}

/* Block instructions: one iteration of each. `step` is 1 or -1. */

Z80_INLINE void repeat(struct z80_core *z)
{
    idle(z, Z80_REPEAT_TIME);
    z->pc -= 2;
    z->cpu->wz = z->pc + 1;
    set_flags(z->cpu, flags(z->cpu, ~Z80_BITS_53) | (z->pc >> 8 & Z80_BITS_53));
}

/* Counts BC down, and returns the flags that a block copy and a block search have in common. */
Z80_INLINE uint8_t count_block(struct z80_core *z, uint8_t leaked)
{
    bool has_more = advance_pair(z, Z80_BC, -1) != 1;
    /* The undocumented flags 5 and 3 copy bits 1 and 3 of `leaked`, an internal result. */
    return ((leaked << 4 & 0x20) | (leaked & 0x08)) | (has_more ? Z80_PARITY : 0);
}

/* Every iteration that repeats leaves the same flags, so after one the bus may do more at once. */
Z80_INLINE void copy_ahead(struct z80_core *z, int step)
{
    struct z80_copy copy = {
        .pc = z->pc,
        .source = z80_pair(z->cpu, Z80_HL),
        .destination = z80_pair(z->cpu, Z80_DE),
        .iterations = z80_pair(z->cpu, Z80_BC) - 1,
        .step = step,
    };
    int iterations = (int)z80_bus_copy_ahead(z->bus, copy);
    advance_pair(z, Z80_HL, iterations * step);
    advance_pair(z, Z80_DE, iterations * step);
    advance_pair(z, Z80_BC, -iterations);
    z->cpu->refreshes += 2 * iterations;
}

Z80_INLINE void block_copy(struct z80_core *z, int step, bool repeats)
{
    struct z80 *cpu = z->cpu;
    uint8_t value = z80_bus_read(z->bus, advance_pair(z, Z80_HL, step));
    z80_bus_write(z->bus, advance_pair(z, Z80_DE, step), value);
    idle(z, Z80_COPY_IDLE_TIME);
    uint8_t counted = count_block(z, value + cpu->registers[Z80_A]);
    set_flags(cpu, flags(cpu, Z80_SIGN | Z80_ZERO | Z80_CARRY) | counted);
    if (repeats && (counted & Z80_PARITY)) {
        repeat(z);
        copy_ahead(z, step);
    }
}

Z80_INLINE void block_search(struct z80_core *z, int step, bool repeats)
{
    struct z80 *cpu = z->cpu;
    uint8_t value = z80_bus_read(z->bus, advance_pair(z, Z80_HL, step));
    uint8_t carry = flags(cpu, Z80_CARRY);
    uint8_t difference = alu_subtract(cpu, cpu->registers[Z80_A], value, 0);
    idle(z, 5);
    uint8_t counted = count_block(z, difference - (flags(cpu, Z80_HALF) != 0));
    set_flags(cpu, flags(cpu, Z80_SIGN | Z80_ZERO | Z80_HALF | Z80_SUBTRACT) | carry | counted);
    cpu->wz += step;
    if (repeats && (counted & Z80_PARITY) && difference) {
        repeat(z);
    }
}

/*
 * When a block IN or OUT repeats, the ALU counts B once more, which changes H and P/V. This follows
 * SingleStepTests/z80; SimCoupe leaves it out.
 */
Z80_INLINE void repeat_transfer(struct z80_core *z)
{
    struct z80 *cpu = z->cpu;
    uint8_t b = cpu->registers[Z80_B];
    uint8_t recounted = b;
    if (flags(cpu, Z80_CARRY)) {
        recounted += flags(cpu, Z80_SUBTRACT) ? -1 : 1;
    }
    uint8_t toggled = parity_flag(recounted & 7) ^ Z80_PARITY;
    set_flags(cpu, (flags(cpu, ~Z80_HALF) ^ toggled) | ((b ^ recounted) & Z80_HALF));
    repeat(z);
}

Z80_INLINE void end_transfer(struct z80_core *z, uint8_t value, uint8_t addend, bool repeats)
{
    uint8_t b = z->cpu->registers[Z80_B];
    unsigned sum = value + addend;
    set_flags(z->cpu, result_flags(b) | (value & 0x80 ? Z80_SUBTRACT : 0) |
                          (sum > 0xFF ? Z80_HALF | Z80_CARRY : 0) | parity_flag((sum & 7) ^ b));
    if (repeats && b) {
        repeat_transfer(z);
    }
}

Z80_INLINE void block_in(struct z80_core *z, int step, bool repeats)
{
    uint16_t port = z80_pair(z->cpu, Z80_BC);
    idle(z, 1);
    uint8_t value = z80_bus_in(z->bus, port);
    z->cpu->wz = port + step;
    z->cpu->registers[Z80_B]--;
    z80_bus_write(z->bus, advance_pair(z, Z80_HL, step), value);
    end_transfer(z, value, port + step, repeats);
}

Z80_INLINE void block_out(struct z80_core *z, int step, bool repeats)
{
    idle(z, 1);
    uint8_t value = z80_bus_read(z->bus, advance_pair(z, Z80_HL, step));
    z->cpu->registers[Z80_B]--;
    uint16_t port = z80_pair(z->cpu, Z80_BC);
    z->cpu->wz = port + step;
    z80_bus_out(z->bus, port, value);
    end_transfer(z, value, z->cpu->registers[Z80_L], repeats);
}

#endif
