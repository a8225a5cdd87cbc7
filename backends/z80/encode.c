#include "backends/z80/forms.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

static const struct {
    char name[4];
    struct z80_operand operand;
} index_registers[] = {
    {"IX", {ARG_HL, PREFIX_IX, false}}, {"IXH", {ARG_H, PREFIX_IX, false}},
    {"IXL", {ARG_L, PREFIX_IX, false}}, {"IY", {ARG_HL, PREFIX_IY, false}},
    {"IYH", {ARG_H, PREFIX_IY, false}}, {"IYL", {ARG_L, PREFIX_IY, false}},
};

int z80_find_mnemonic(const char *text)
{
    for (int row = 0; z80_forms[row].mnemonic[0]; row++) {
        const char *mnemonic = z80_forms[row].mnemonic;
        if (mnemonic[0] == (text[0] & ~0x20) && strcasecmp(mnemonic, text) == 0) {
            return row;
        }
    }
    return -1;
}

struct z80_operand z80_find_register(const char *text)
{
    for (int kind = ARG_A; kind <= ARG_M; kind++) {
        if (strcasecmp(z80_operand_names[kind], text) == 0) {
            return (struct z80_operand){.kind = kind};
        }
    }
    for (size_t i = 0; i < COUNT_OF(index_registers); i++) {
        if (strcasecmp(index_registers[i].name, text) == 0) {
            return index_registers[i].operand;
        }
    }
    return (struct z80_operand){.kind = ARG_NONE};
}

struct z80_operand z80_in_brackets(struct z80_operand operand)
{
    static const uint8_t bracketed[ARG_KIND_COUNT] = {
        [ARG_BC] = ARG_AT_BC, [ARG_DE] = ARG_AT_DE, [ARG_HL] = ARG_AT_HL,
        [ARG_SP] = ARG_AT_SP, [ARG_C] = ARG_AT_C,
    };
    operand.kind = bracketed[operand.kind];
    return operand;
}

static bool has_mnemonic_of(int row, int first_row)
{
    return memcmp(z80_forms[row].mnemonic, z80_forms[first_row].mnemonic, 4) == 0;
}

bool z80_settle_accumulator(int first_row, struct z80_operand operands[2])
{
    const struct z80_form *form = &z80_forms[first_row];
    bool is_arithmetic = form->page == 0 && (form->opcode & 0xC0) == 0x80;
    if (is_arithmetic && form->operands[0] == ARG_A && operands[1].kind == ARG_NONE) {
        operands[1] = operands[0];
        operands[0] = (struct z80_operand){.kind = ARG_A};
        return true;
    }
    if (is_arithmetic && form->operands[0] != ARG_A && operands[0].kind == ARG_A &&
        operands[1].kind != ARG_NONE) {
        operands[0] = operands[1];
        operands[1] = (struct z80_operand){.kind = ARG_NONE};
        return true;
    }
    return false;
}

bool z80_can_start_with_value(int first_row)
{
    for (int row = first_row; has_mnemonic_of(row, first_row); row++) {
        const uint8_t *operands = z80_forms[row].operands;
        if (z80_has_value(operands[0]) || (operands[0] == ARG_A && operands[1] == ARG_BYTE)) {
            return true;
        }
    }
    return false;
}

/* Returns the bits that the operand adds to the opcode, or -1 if it does not fit. */
static int fit(enum z80_operand_kind wanted, enum z80_operand_kind given)
{
    if (wanted == given) {
        return 0;
    }
    if (wanted >= ARG_SOURCE) {
        const struct z80_field *field = &z80_fields[wanted];
        for (int i = 0; given != ARG_NONE && i <= field->mask; i++) {
            if (field->members[i] == given) {
                return i << field->shift;
            }
        }
        return -1;
    }
    /* Where no form reads memory, as after JR or BIT, brackets only group. */
    bool takes_brackets = wanted == ARG_AT_PORT || wanted >= ARG_NEAR;
    return (given == ARG_AT_WORD && takes_brackets) || (given == ARG_WORD && wanted > ARG_WORD)
               ? 0
               : -1;
}

static bool is_part_of_hl(struct z80_operand operand)
{
    return operand.kind == ARG_H || operand.kind == ARG_L || operand.kind == ARG_HL;
}

/* A prefix changes the (HL) if there is one, and otherwise every H, L and HL. */
static bool suits_index(const struct z80_form *form, const struct z80_operand operands[2])
{
    if (!operands[0].index && !operands[1].index) {
        return form->cycles != 0;
    }
    uint8_t index = operands[0].index ? operands[0].index : operands[1].index;
    bool has_memory = operands[0].kind == ARG_AT_HL || operands[1].kind == ARG_AT_HL;
    for (int i = 0; i < 2; i++) {
        bool is_changed = has_memory ? operands[i].kind == ARG_AT_HL : is_part_of_hl(operands[i]);
        if (operands[i].index != (is_changed ? index : 0)) {
            return false;
        }
        if (operands[i].has_displacement && !z80_is_displaced(form)) {
            return false;
        }
    }
    return form->indexed_cycles != 0;
}

bool z80_match(int first_row, const struct z80_operand operands[2], struct z80_encoding *encoding)
{
    for (int row = first_row; has_mnemonic_of(row, first_row); row++) {
        const struct z80_form *form = &z80_forms[row];
        int first = fit(form->operands[0], operands[0].kind);
        int second = first < 0 ? -1 : fit(form->operands[1], operands[1].kind);
        if (second >= 0 && suits_index(form, operands)) {
            encoding->row = row;
            encoding->index = operands[0].index | operands[1].index;
            encoding->opcode = form->opcode | first | second;
            return true;
        }
    }
    return false;
}

static uint8_t opcode_bits(enum z80_operand_kind kind, int64_t value)
{
    switch (kind) {
    case ARG_BIT:
        return (value & 7) << 3;
    case ARG_RESTART:
        return value & 0x38;
    case ARG_MODE:
        return value > 0 ? ((value + 1) & 3) << 3 : 0;
    default:
        return 0;
    }
}

/* Forms vary unpredictably, so each byte is stored, and then kept or not. */
static uint8_t *put_if(uint8_t *to, uint8_t byte, bool is_kept)
{
    *to = byte;
    return to + is_kept;
}

size_t z80_encode(struct z80_encoding encoding, const int64_t values[2],
                  uint8_t bytes[Z80_ENCODING_ROOM])
{
    static const uint8_t value_sizes[ARG_KIND_COUNT] = {
        [ARG_AT_WORD] = 2, [ARG_AT_PORT] = 1, [ARG_WORD] = 2, [ARG_BYTE] = 1, [ARG_NEAR] = 1,
    };
    const struct z80_form *form = &z80_forms[encoding.row];
    uint8_t opcode = encoding.opcode | opcode_bits(form->operands[0], values[0]);
    uint8_t *to = bytes;
    if (encoding.index) {
        bool is_displaced = z80_is_displaced(form);
        uint8_t displacement = values[form->operands[1] == ARG_AT_HL];
        *to++ = encoding.index;
        to = put_if(to, form->page, form->page);
        to = put_if(to, displacement, is_displaced && form->page);
        *to++ = opcode;
        to = put_if(to, displacement, is_displaced && !form->page);
    } else {
        to = put_if(to, form->page, form->page);
        *to++ = opcode;
    }
    int valued = value_sizes[form->operands[1]] != 0;
    to[0] = values[valued];
    to[1] = values[valued] >> 8;
    return to - bytes + value_sizes[form->operands[valued]];
}

static void describe_operand(const struct z80_form *form, int position, struct buffer *text)
{
    enum z80_operand_kind kind = form->operands[position];
    if (kind == ARG_NEAR_CONDITION) {
        buffer_add_text(text, "NZ/Z/NC/C");
    } else if (kind == ARG_STACK_PAIR) {
        buffer_add_text(text, "AF/BC/DE/HL/IX/IY");
    } else if (kind == ARG_AT_HL && form->indexed_cycles) {
        buffer_add_text(text, form->cycles ? "(HL)/" : "");
        buffer_add_text(text, z80_is_displaced(form) ? "(IX+d)" : "(IX)");
    } else {
        buffer_add_text(text, z80_operand_names[kind]);
    }
}

void z80_describe_forms(int first_row, struct buffer *text)
{
    for (int row = first_row; has_mnemonic_of(row, first_row); row++) {
        const struct z80_form *form = &z80_forms[row];
        buffer_add_text(text, row == first_row ? "" : "; ");
        buffer_add_text(text, form->operands[0] ? "" : "no operand");
        describe_operand(form, 0, text);
        buffer_add_text(text, form->operands[1] ? "," : "");
        describe_operand(form, 1, text);
    }
}
