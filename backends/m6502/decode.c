#include "backends/m6502/forms.h"

#include "base/text.h"

static enum instruction_flow flow_of(const struct m6502_form *form)
{
    switch (form->mnemonic) {
    case MNEMONIC_JSR:
        return FLOW_CALL;
    case MNEMONIC_JMP:
        return form->mode == MODE_ABS ? FLOW_JUMP : FLOW_END;
    case MNEMONIC_BRA:
        return FLOW_JUMP;
    case MNEMONIC_BRK:
    case MNEMONIC_RTI:
    case MNEMONIC_RTS:
        return FLOW_END;
    default:
        return form->mode == MODE_RELATIVE ? FLOW_BRANCH : FLOW_NEXT;
    }
}

static void set_times(struct instruction *instruction, const struct m6502_form *form,
                      uint16_t next_pc)
{
    int penalty = 0;
    if (form->penalty == PENALTY_BRANCH) {
        penalty = instruction->address >> 8 == next_pc >> 8 ? 1 : 2;
    } else if (form->penalty == PENALTY_PAGE_CROSS) {
        penalty = form->mode == MODE_ZP_POINTER_Y || (instruction->address & 0xFF) != 0;
    }
    instruction->most_cycles = form->cycles + penalty;
    instruction->least_cycles =
        form->mnemonic == MNEMONIC_BRA ? instruction->most_cycles : form->cycles;
}

struct instruction m6502_decode(enum instruction_set set, const uint8_t bytes[LONGEST_INSTRUCTION],
                                uint16_t pc)
{
    const struct m6502_form *form = m6502_form(set, bytes[0]);
    const struct m6502_spelling *spelling = &m6502_spellings[form->mode];
    struct instruction instruction = {
        .length = spelling->length,
        .is_known = form->mnemonic != MNEMONIC_NONE,
        .flow = flow_of(form),
    };
    uint16_t next_pc = pc + spelling->length;
    char *to = text_put(instruction.text, m6502_mnemonic_names[form->mnemonic]);
    to = text_put(to, spelling->before);
    if (form->mode == MODE_IMMEDIATE) {
        to = text_put_hex(text_put(to, "&"), bytes[1], 2);
    } else if (form->mode == MODE_RELATIVE) {
        to = instruction_put_address(&instruction, to, next_pc + (int8_t)bytes[1], 4);
    } else if (spelling->length == 2) {
        to = instruction_put_address(&instruction, to, bytes[1], 2);
    } else if (spelling->length == 3) {
        to = instruction_put_address(&instruction, to, bytes[1] | bytes[2] << 8, 4);
    }
    text_put(to, spelling->after);
    set_times(&instruction, form, next_pc);
    return instruction;
}
