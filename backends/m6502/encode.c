#include "backends/m6502/forms.h"

#include <ctype.h>
#include <string.h>

static const struct {
    uint8_t shorter;
    uint8_t longer;
} modes_of_shapes[] = {
    [SHAPE_PLAIN] = {MODE_ZP, MODE_ABS},
    [SHAPE_PLAIN_X] = {MODE_ZP_X, MODE_ABS_X},
    [SHAPE_PLAIN_Y] = {MODE_ZP_Y, MODE_ABS_Y},
    [SHAPE_EMPTY] = {MODE_IMPLIED, MODE_NONE},
    [SHAPE_ACCUMULATOR] = {MODE_ACCUMULATOR, MODE_NONE},
    [SHAPE_IMMEDIATE] = {MODE_IMMEDIATE, MODE_NONE},
    [SHAPE_POINTER] = {MODE_ZP_POINTER, MODE_ABS_POINTER},
    [SHAPE_POINTER_X] = {MODE_ZP_POINTER_X, MODE_ABS_POINTER_X},
    [SHAPE_POINTER_Y] = {MODE_ZP_POINTER_Y, MODE_NONE},
};

enum m6502_mnemonic m6502_find_mnemonic(const char *text, size_t length)
{
    if (length < 3) {
        return MNEMONIC_NONE;
    }
    char upper[4] = {0};
    for (int i = 0; i < 3; i++) {
        upper[i] = toupper((uint8_t)text[i]);
    }
    for (int mnemonic = 1; mnemonic < MNEMONIC_COUNT; mnemonic++) {
        if (memcmp(upper, m6502_mnemonic_names[mnemonic], sizeof upper) == 0) {
            return mnemonic;
        }
    }
    return MNEMONIC_NONE;
}

static void add_form(struct m6502_encoder *encoder, enum m6502_mnemonic mnemonic,
                     enum m6502_mode mode, uint8_t opcode)
{
    encoder->modes[mnemonic] |= 1 << mode;
    encoder->opcodes[mnemonic][mode] = opcode;
}

/* Acorn's assembler for the Master has second names for three instructions. */
static void add_alias(struct m6502_encoder *encoder, const struct m6502_form *form, uint8_t opcode)
{
    if (form->mnemonic == MNEMONIC_STZ) {
        add_form(encoder, MNEMONIC_CLR, form->mode, opcode);
    } else if (form->mnemonic == MNEMONIC_INC && form->mode == MODE_ACCUMULATOR) {
        add_form(encoder, MNEMONIC_INA, MODE_IMPLIED, opcode);
    } else if (form->mnemonic == MNEMONIC_DEC && form->mode == MODE_ACCUMULATOR) {
        add_form(encoder, MNEMONIC_DEA, MODE_IMPLIED, opcode);
    }
}

void m6502_encoder_init(struct m6502_encoder *encoder, enum instruction_set set)
{
    *encoder = (struct m6502_encoder){.set = set};
    for (int opcode = 0; opcode < 256; opcode++) {
        const struct m6502_form *form = m6502_form(set, opcode);
        if (form->mnemonic) {
            add_form(encoder, form->mnemonic, form->mode, opcode);
            add_alias(encoder, form, opcode);
        }
    }
}

enum m6502_mode m6502_choose_mode(const struct m6502_encoder *encoder, enum m6502_mnemonic mnemonic,
                                  enum m6502_shape shape, bool prefers_zero_page)
{
    enum m6502_mode shorter = modes_of_shapes[shape].shorter;
    enum m6502_mode longer = modes_of_shapes[shape].longer;
    bool has_longer = m6502_has_mode(encoder, mnemonic, longer);
    if (m6502_has_mode(encoder, mnemonic, shorter) && (prefers_zero_page || !has_longer)) {
        return shorter;
    }
    if (has_longer) {
        return longer;
    }
    bool is_branch = shape == SHAPE_PLAIN && m6502_has_mode(encoder, mnemonic, MODE_RELATIVE);
    return is_branch ? MODE_RELATIVE : MODE_NONE;
}

size_t m6502_encode(const struct m6502_encoder *encoder, enum m6502_mnemonic mnemonic,
                    enum m6502_mode mode, int64_t operand, uint32_t pc,
                    uint8_t bytes[LONGEST_INSTRUCTION])
{
    if (mode == MODE_RELATIVE) {
        operand -= pc + 2;
    }
    bytes[0] = encoder->opcodes[mnemonic][mode];
    bytes[1] = operand;
    bytes[2] = operand >> 8;
    return m6502_spellings[mode].length;
}
