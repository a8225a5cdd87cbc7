/*
 * The fast path's handlers and their tables, made from the Z80's rows of opcodes. Each list of rows
 * is read once to define the handlers, and again to enter them in a table. Private to fast_path.c.
 */

/* A later entry of a table replaces an earlier one. */
#pragma GCC diagnostic ignored "-Woverride-init"

/* clang-format off */

#define SHIFT_ROWS                                                                                 \
    ON_8(0000, 1, ) ON_8(0010, 1, ) ON_8(0020, 1, ) ON_8(0030, 1, )                                \
    ON_8(0040, 1, ) ON_8(0050, 1, ) ON_8(0060, 1, ) ON_8(0070, 1, )

/*
 * INC r and DEC r share a handler. Compiled sprites mix the two with no pattern, and the host would
 * mispredict the jump to one or the other.
 */
#define COUNT_ROW ON_REGISTERS(0004, 010, count_register(z, &r[n], 1 - 2 * (int)(opcode & 1)))

/* The handlers */

#define ON_MEMBER(number, first, stride, action)                                                   \
    DEFINE_HANDLER(main_##first##_##number, true, Z80_HL, number, action)                          \
    DEFINE_HANDLER(ix_##first##_##number, false, Z80_IX, number, action)                           \
    DEFINE_HANDLER(iy_##first##_##number, false, Z80_IY, number, action)
#include "sim/cpu/z80/opcodes.def"
#undef ON_MEMBER

#define ON_MEMBER(number, first, stride, action)                                                   \
    DEFINE_HANDLER(count_##number, true, Z80_HL, number, action)
COUNT_ROW
#undef ON_MEMBER

#define ON_MEMBER(number, first, stride, action)                                                   \
    DEFINE_HANDLER(extended_##first##_##number, false, Z80_HL, number, action)
#include "sim/cpu/z80/extended_opcodes.def"
#undef ON_MEMBER

#define ON_MEMBER(number, first, stride, action)                                                   \
    DEFINE_HANDLER(shift_##first##_##number, false, Z80_HL, number,                                \
                   operate_on_bits(z, prefix, (first) + n, z80_pair(cpu, Z80_HL)))
SHIFT_ROWS
#undef ON_MEMBER

DEFINE_HANDLER(one_bit, false, Z80_HL, 0, operate_on_bits(z, prefix, opcode, z80_pair(cpu, Z80_HL)))
DEFINE_HANDLER(ix_bits, false, Z80_IX, 0, execute_bits(z, prefix))
DEFINE_HANDLER(iy_bits, false, Z80_IY, 0, execute_bits(z, prefix))
DEFINE_HANDLER(extended_unused, false, Z80_HL, 0, z80_bus_unused_opcode(z->bus, opcode))

/* The tables */

#define AT(number, first, stride) [(first) + (number) * (stride)]

static handler_table bits_handlers = {
    [0 ... UINT8_MAX] = one_bit,
#define ON_MEMBER(number, first, stride, action) AT(number, first, stride) = shift_##first##_##number,
    SHIFT_ROWS
#undef ON_MEMBER
};

static handler_table extended_handlers = {
    [0 ... UINT8_MAX] = extended_unused,
#define ON_MEMBER(number, first, stride, action) AT(number, first, stride) = extended_##first##_##number,
#include "sim/cpu/z80/extended_opcodes.def"
#undef ON_MEMBER
};

static handler_table ix_handlers = {
    [0 ... UINT8_MAX] = second_prefix,
    [PREFIX_BITS] = ix_bits,
#define ON_MEMBER(number, first, stride, action) AT(number, first, stride) = ix_##first##_##number,
#include "sim/cpu/z80/opcodes.def"
#undef ON_MEMBER
};

static handler_table iy_handlers = {
    [0 ... UINT8_MAX] = second_prefix,
    [PREFIX_BITS] = iy_bits,
#define ON_MEMBER(number, first, stride, action) AT(number, first, stride) = iy_##first##_##number,
#include "sim/cpu/z80/opcodes.def"
#undef ON_MEMBER
};

DEFINE_PREFIX_HANDLER(bits_prefix, bits_handlers)
DEFINE_PREFIX_HANDLER(extended_prefix, extended_handlers)
DEFINE_PREFIX_HANDLER(ix_prefix, ix_handlers)
DEFINE_PREFIX_HANDLER(iy_prefix, iy_handlers)

static handler_table main_handlers = {
    [PREFIX_BITS] = bits_prefix,
    [PREFIX_EXTENDED] = extended_prefix,
    [PREFIX_IX] = ix_prefix,
    [PREFIX_IY] = iy_prefix,
#define ON_MEMBER(number, first, stride, action) AT(number, first, stride) = main_##first##_##number,
#include "sim/cpu/z80/opcodes.def"
#undef ON_MEMBER
#define ON_MEMBER(number, first, stride, action)                                                   \
    AT(number, first, stride) = count_##number, AT(number, (first) + 1, stride) = count_##number,
    COUNT_ROW
#undef ON_MEMBER
};

/* clang-format on */
