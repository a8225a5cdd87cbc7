#include "backends/m6502/forms.h"

#include <ctype.h>
#include <string.h>

static const uint8_t shapes_of_modes[MODE_COUNT] = {
    [MODE_IMPLIED] = SHAPE_EMPTY,
    [MODE_ACCUMULATOR] = SHAPE_ACCUMULATOR,
    [MODE_IMMEDIATE] = SHAPE_IMMEDIATE,
    [MODE_ZP] = SHAPE_PLAIN,
    [MODE_ZP_X] = SHAPE_PLAIN_X,
    [MODE_ZP_Y] = SHAPE_PLAIN_Y,
    [MODE_ABS] = SHAPE_PLAIN,
    [MODE_ABS_X] = SHAPE_PLAIN_X,
    [MODE_ABS_Y] = SHAPE_PLAIN_Y,
    [MODE_ZP_POINTER] = SHAPE_POINTER,
    [MODE_ZP_POINTER_X] = SHAPE_POINTER_X,
    [MODE_ZP_POINTER_Y] = SHAPE_POINTER_Y,
    [MODE_ABS_POINTER] = SHAPE_POINTER,
    [MODE_ABS_POINTER_X] = SHAPE_POINTER_X,
    [MODE_RELATIVE] = SHAPE_PLAIN,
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

    /* It is the choice for its own size, and for the other unless that has a mode too. */
    uint8_t *choices = encoder->choices[mnemonic][shapes_of_modes[mode]];
    bool is_short = m6502_spellings[mode].length < 3;
    choices[is_short] = mode;
    if (choices[!is_short] == MODE_NONE) {
        choices[!is_short] = mode;
    }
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
