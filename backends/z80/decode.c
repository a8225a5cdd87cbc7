#include "backends/z80/forms.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct decoder {
    const uint8_t *bytes;
    uint16_t pc;
    uint8_t index;
    uint8_t page;
    uint8_t opcode;
    bool is_displaced;
    struct instruction instruction;
    char *to; /* in the instruction's text */
};

static uint8_t take_byte(struct decoder *decoder)
{
    return decoder->bytes[decoder->instruction.length++];
}

static void take_opcode(struct decoder *decoder)
{
    decoder->opcode = take_byte(decoder);
    if (decoder->opcode == PREFIX_IX || decoder->opcode == PREFIX_IY) {
        decoder->index = decoder->opcode;
        decoder->opcode = take_byte(decoder);
    }
    if (decoder->opcode == PREFIX_CB || decoder->opcode == PREFIX_ED) {
        decoder->page = decoder->opcode;
        if (decoder->index && decoder->page == PREFIX_CB) {
            take_byte(decoder); /* the displacement comes before the opcode */
        }
        decoder->opcode = take_byte(decoder);
    }
}

static int field_value(enum z80_operand_kind kind, uint8_t opcode)
{
    return opcode >> z80_fields[kind].shift & z80_fields[kind].mask;
}

/* The operand that the opcode picks, where the row offers a choice. */
static enum z80_operand_kind chosen(enum z80_operand_kind kind, uint8_t opcode)
{
    return z80_fields[kind].mask ? z80_fields[kind].members[field_value(kind, opcode)] : kind;
}

static bool fits(const struct z80_form *form, const struct decoder *decoder)
{
    if (form->page != decoder->page || (form->opcode & ~decoder->opcode)) {
        return false;
    }
    uint8_t fixed_bits = decoder->opcode;
    bool uses_hl = false;
    for (int i = 0; i < 2; i++) {
        const struct z80_field *field = &z80_fields[form->operands[i]];
        enum z80_operand_kind kind = chosen(form->operands[i], decoder->opcode);
        if (field->mask && kind == ARG_NONE) {
            return false;
        }
        fixed_bits &= ~(field->mask << field->shift);
        uses_hl |= kind == ARG_H || kind == ARG_L || kind == ARG_HL || kind == ARG_AT_HL;
    }
    return fixed_bits == form->opcode &&
           (decoder->index ? form->indexed_cycles && uses_hl : form->cycles);
}

static void put(struct decoder *decoder, const char *text)
{
    decoder->to = text_put(decoder->to, text);
}

static void put_byte(struct decoder *decoder, uint8_t byte)
{
    put(decoder, "&");
    decoder->to = text_put_hex(decoder->to, byte, 2);
}

static void put_address(struct decoder *decoder, uint16_t address)
{
    decoder->to = instruction_put_address(&decoder->instruction, decoder->to, address, 4);
}

static void put_word(struct decoder *decoder)
{
    uint8_t low = take_byte(decoder);
    put_address(decoder, low | take_byte(decoder) << 8);
}

static void put_value(struct decoder *decoder, enum z80_operand_kind kind)
{
    int field = field_value(kind, decoder->opcode);
    if (kind == ARG_WORD || kind == ARG_AT_WORD) {
        put_word(decoder);
    } else if (kind == ARG_BYTE || kind == ARG_AT_PORT) {
        put_byte(decoder, take_byte(decoder));
    } else if (kind == ARG_NEAR) {
        put_address(decoder, decoder->pc + 2 + (int8_t)take_byte(decoder));
    } else if (kind == ARG_RESTART) {
        decoder->instruction.address = 8 * field;
        put_byte(decoder, 8 * field);
    } else {
        *decoder->to++ = '0' + (kind == ARG_MODE && field ? field - 1 : field);
    }
}

static void put_displacement(struct decoder *decoder)
{
    int8_t displacement = decoder->page ? decoder->bytes[2] : take_byte(decoder);
    put(decoder, displacement < 0 ? "-" : "+");
    put_byte(decoder, abs(displacement));
}

static void put_operand(struct decoder *decoder, enum z80_operand_kind kind)
{
    const char *index_name = decoder->index == PREFIX_IX ? "IX" : "IY";
    bool is_half = kind == ARG_H || kind == ARG_L;
    if (z80_has_value(kind)) {
        put(decoder, kind < ARG_WORD ? "(" : "");
        put_value(decoder, kind);
        put(decoder, kind < ARG_WORD ? ")" : "");
    } else if (decoder->index && kind == ARG_AT_HL) {
        put(decoder, "(");
        put(decoder, index_name);
        if (decoder->is_displaced) {
            put_displacement(decoder);
        }
        put(decoder, ")");
    } else if (decoder->index && !decoder->is_displaced && (is_half || kind == ARG_HL)) {
        put(decoder, index_name);
        put(decoder, is_half ? z80_operand_names[kind] : "");
    } else {
        put(decoder, z80_operand_names[kind]);
    }
}

static enum instruction_flow flow_of(const struct z80_form *form)
{
    const char *mnemonic = form->mnemonic;
    if (strcmp(mnemonic, "CALL") == 0 || strcmp(mnemonic, "RST") == 0) {
        return FLOW_CALL;
    }
    if (strcmp(mnemonic, "DJNZ") == 0 || (mnemonic[0] == 'J' && form->operands[1])) {
        return FLOW_BRANCH;
    }
    if (mnemonic[0] == 'J') {
        return form->operands[0] == ARG_AT_HL ? FLOW_END : FLOW_JUMP;
    }
    return strncmp(mnemonic, "RET", 3) == 0 && !form->operands[0] ? FLOW_END : FLOW_NEXT;
}

static void describe(struct decoder *decoder, const struct z80_form *form)
{
    struct instruction *instruction = &decoder->instruction;
    instruction->is_known = true;
    instruction->flow = flow_of(form);
    instruction->least_cycles = decoder->index ? form->indexed_cycles : form->cycles;
    instruction->most_cycles = form->taken_cycles ? form->taken_cycles : instruction->least_cycles;
    decoder->is_displaced = z80_is_displaced(form);
    decoder->to = instruction->text;
    put(decoder, form->mnemonic);
    for (int i = 0; i < 2 && form->operands[i]; i++) {
        put(decoder, i ? "," : " ");
        put_operand(decoder, chosen(form->operands[i], decoder->opcode));
    }
}

struct instruction z80_decode(const uint8_t bytes[LONGEST_INSTRUCTION], uint16_t pc)
{
    struct decoder decoder = {.bytes = bytes, .pc = pc};
    take_opcode(&decoder);
    for (const struct z80_form *form = z80_forms; form->mnemonic[0]; form++) {
        if (fits(form, &decoder)) {
            describe(&decoder, form);
            return decoder.instruction;
        }
    }
    /* An index prefix that changes nothing stands alone. */
    if (decoder.index && decoder.page != PREFIX_CB) {
        decoder.instruction.length = 1;
    }
    return decoder.instruction;
}
