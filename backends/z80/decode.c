#include "backends/z80/forms.h"

#include "base/text.h"

#include <stdlib.h>

struct decoder {
    const uint8_t *bytes;
    uint16_t pc;
    struct z80_opcode opcode;
    bool is_displaced;
    struct instruction instruction;
    char *to; /* in the instruction's text */
};

static uint8_t take_byte(struct decoder *decoder)
{
    return decoder->bytes[decoder->instruction.length++];
}

static struct z80_opcode read_opcode(const uint8_t *bytes)
{
    struct z80_opcode opcode = {0};
    if (bytes[0] == PREFIX_IX || bytes[0] == PREFIX_IY) {
        opcode.index = bytes[opcode.length++];
    }
    if (bytes[opcode.length] == PREFIX_CB || bytes[opcode.length] == PREFIX_ED) {
        opcode.page = bytes[opcode.length++];
    }
    if (opcode.index && opcode.page == PREFIX_CB) {
        opcode.length++; /* the displacement comes before the opcode */
    }
    opcode.byte = bytes[opcode.length++];
    return opcode;
}

static inline uint8_t field_bits(enum z80_operand_kind operand)
{
    return z80_fields[operand].mask << z80_fields[operand].shift;
}

static inline bool fits(const struct z80_form *form, struct z80_opcode opcode)
{
    if (form->page != opcode.page || (form->opcode & ~opcode.byte)) {
        return false;
    }
    uint8_t operand_bits = field_bits(form->operands[0]) | field_bits(form->operands[1]);
    if ((opcode.byte & ~operand_bits) != form->opcode) {
        return false;
    }
    bool uses_hl = false;
    for (int i = 0; i < 2; i++) {
        const struct z80_field *field = &z80_fields[form->operands[i]];
        enum z80_operand_kind kind = z80_chosen_operand(form->operands[i], opcode.byte);
        if (field->mask && kind == ARG_NONE) {
            return false;
        }
        uses_hl |= kind == ARG_H || kind == ARG_L || kind == ARG_HL || kind == ARG_AT_HL;
    }
    return opcode.index ? form->indexed_cycles && uses_hl : form->cycles;
}

/* NULL if twin8 assembles nothing to this opcode. */
static const struct z80_form *find_form(struct z80_opcode opcode)
{
    for (const struct z80_form *form = z80_forms; form->mnemonic[0]; form++) {
        if (fits(form, opcode)) {
            return form;
        }
    }
    return NULL;
}

/* The Z80 ignores some bits of NEG, RETN and IM, so each has copies after ED. */
static uint8_t original_of_copy(uint8_t byte)
{
    enum { GROUP = 0xC7, NEG = 0x44, RETN = 0x45, IM_0 = 0x46, IM_1_OR_2 = 0x10, IM_2 = 0x08 };
    uint8_t group = byte & GROUP;
    if (group == IM_0 && (byte & IM_1_OR_2)) {
        return group | (byte & (IM_1_OR_2 | IM_2));
    }
    return group == NEG || group == RETN || group == IM_0 ? group : byte;
}

const struct z80_form *z80_executed_form(const uint8_t bytes[LONGEST_INSTRUCTION],
                                         struct z80_opcode *opcode)
{
    enum { REGISTER_FIELD = 0x07, AT_HL = 0x06 };
    *opcode = read_opcode(bytes);
    if (opcode->index && opcode->page == PREFIX_CB) {
        /* Whichever register the opcode names, the operand is in memory. */
        struct z80_opcode plain = *opcode;
        plain.byte = (plain.byte & ~REGISTER_FIELD) | AT_HL;
        return find_form(plain);
    }
    if (opcode->index && (opcode->page || opcode->byte == PREFIX_IX || opcode->byte == PREFIX_IY)) {
        *opcode = (struct z80_opcode){.length = 1}; /* a prefix before another is a NOP */
    }
    const struct z80_form *form = find_form(*opcode);
    if (!form) {
        opcode->index = 0;
        opcode->byte = opcode->page ? original_of_copy(opcode->byte) : opcode->byte;
        form = find_form(*opcode);
    }
    return form ? form : find_form((struct z80_opcode){0}); /* the rest after ED are NOPs */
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
    int number = z80_coded_number(kind, decoder->opcode.byte);
    if (kind == ARG_WORD || kind == ARG_AT_WORD) {
        put_word(decoder);
    } else if (kind == ARG_BYTE || kind == ARG_AT_PORT) {
        put_byte(decoder, take_byte(decoder));
    } else if (kind == ARG_NEAR) {
        put_address(decoder, decoder->pc + 2 + (int8_t)take_byte(decoder));
    } else if (kind == ARG_RESTART) {
        decoder->instruction.address = number;
        put_byte(decoder, number);
    } else {
        *decoder->to++ = '0' + number;
    }
}

static void put_displacement(struct decoder *decoder)
{
    int8_t displacement = decoder->opcode.page ? decoder->bytes[2] : take_byte(decoder);
    put(decoder, displacement < 0 ? "-" : "+");
    put_byte(decoder, abs(displacement));
}

static void put_operand(struct decoder *decoder, enum z80_operand_kind kind)
{
    const char *index_name = decoder->opcode.index == PREFIX_IX ? "IX" : "IY";
    bool is_half = kind == ARG_H || kind == ARG_L;
    if (z80_has_value(kind)) {
        put(decoder, kind < ARG_WORD ? "(" : "");
        put_value(decoder, kind);
        put(decoder, kind < ARG_WORD ? ")" : "");
    } else if (decoder->opcode.index && kind == ARG_AT_HL) {
        put(decoder, "(");
        put(decoder, index_name);
        if (decoder->is_displaced) {
            put_displacement(decoder);
        }
        put(decoder, ")");
    } else if (decoder->opcode.index && !decoder->is_displaced && (is_half || kind == ARG_HL)) {
        put(decoder, index_name);
        put(decoder, is_half ? z80_operand_names[kind] : "");
    } else {
        put(decoder, z80_operand_names[kind]);
    }
}

static enum instruction_flow flow_of(const struct z80_form *form)
{
    switch (form->operation) {
    case Z80_OP_CALL:
        return FLOW_CALL;
    case Z80_OP_DJNZ:
        return FLOW_BRANCH;
    case Z80_OP_JP:
    case Z80_OP_JR:
        if (form->operands[1]) {
            return FLOW_BRANCH;
        }
        return form->operands[0] == ARG_AT_HL ? FLOW_END : FLOW_JUMP;
    case Z80_OP_RET:
    case Z80_OP_RETN:
        return form->operands[0] ? FLOW_NEXT : FLOW_END;
    default:
        return FLOW_NEXT;
    }
}

static void describe(struct decoder *decoder, const struct z80_form *form)
{
    struct instruction *instruction = &decoder->instruction;
    instruction->is_known = true;
    instruction->flow = flow_of(form);
    instruction->least_cycles = decoder->opcode.index ? form->indexed_cycles : form->cycles;
    instruction->most_cycles = form->taken_cycles ? form->taken_cycles : instruction->least_cycles;
    decoder->is_displaced = z80_is_displaced(form);
    decoder->to = instruction->text;
    put(decoder, form->mnemonic);
    for (int i = 0; i < 2 && form->operands[i]; i++) {
        put(decoder, i ? "," : " ");
        put_operand(decoder, z80_chosen_operand(form->operands[i], decoder->opcode.byte));
    }
}

struct instruction z80_decode(const uint8_t bytes[LONGEST_INSTRUCTION], uint16_t pc)
{
    struct decoder decoder = {.bytes = bytes, .pc = pc, .opcode = read_opcode(bytes)};
    decoder.instruction.length = decoder.opcode.length;
    const struct z80_form *form = find_form(decoder.opcode);
    if (form) {
        describe(&decoder, form);
    } else if (decoder.opcode.index && decoder.opcode.page != PREFIX_CB) {
        decoder.instruction.length = 1; /* an index prefix that changes nothing stands alone */
    }
    return decoder.instruction;
}
