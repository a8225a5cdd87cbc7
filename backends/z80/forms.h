/*
 * The Z80's instructions: one table serves to encode, decode, time and describe them. IX and IY
 * have no rows of their own: a prefix turns a row's HL, H, L or (HL) into them.
 */
#ifndef TWIN8_BACKENDS_Z80_FORMS_H
#define TWIN8_BACKENDS_Z80_FORMS_H

#include "backends/common/instruction.h"
#include "base/buffer.h"

enum z80_operand_kind {
    ARG_NONE,

    /* Written as a word. */
    ARG_A,
    ARG_B,
    ARG_C,
    ARG_D,
    ARG_E,
    ARG_H,
    ARG_L,
    ARG_I,
    ARG_R,
    ARG_F,
    ARG_BC,
    ARG_DE,
    ARG_HL,
    ARG_SP,
    ARG_AF,
    ARG_OTHER_AF,
    ARG_NZ,
    ARG_Z,
    ARG_NC,
    ARG_PO,
    ARG_PE,
    ARG_P,
    ARG_M,

    /* A word in brackets. */
    ARG_AT_BC,
    ARG_AT_DE,
    ARG_AT_HL,
    ARG_AT_SP,
    ARG_AT_C,

    /* An expression in brackets. The source's is ARG_AT_WORD, which fits both. */
    ARG_AT_WORD,
    ARG_AT_PORT,

    /* An expression. The source's is ARG_WORD, which fits all of these. */
    ARG_WORD,
    ARG_BYTE,
    ARG_NEAR,
    ARG_BIT,
    ARG_RESTART,
    ARG_MODE,
    ARG_ZERO,

    /* In rows only: a choice of words, coded in a field of the opcode. */
    ARG_SOURCE,
    ARG_TARGET,
    ARG_PAIR,
    ARG_STACK_PAIR,
    ARG_CONDITION,
    ARG_NEAR_CONDITION,

    ARG_KIND_COUNT,
};

enum { PREFIX_CB = 0xCB, PREFIX_IX = 0xDD, PREFIX_ED = 0xED, PREFIX_IY = 0xFD };

/* What a row does, as spelt out in effects.c. Rows that do the same share one: OUT is an LD. */
enum z80_operation {
    Z80_OP_NOP,
    Z80_OP_LD,
    Z80_OP_LD_WORD,
    Z80_OP_LD_A_I,
    Z80_OP_LD_A_R,
    Z80_OP_PUSH,
    Z80_OP_POP,
    Z80_OP_EX,
    Z80_OP_ADD,
    Z80_OP_ADD_WORD,
    Z80_OP_ADC,
    Z80_OP_ADC_WORD,
    Z80_OP_SUB,
    Z80_OP_SBC,
    Z80_OP_SBC_WORD,
    Z80_OP_AND,
    Z80_OP_XOR,
    Z80_OP_OR,
    Z80_OP_CP,
    Z80_OP_INC,
    Z80_OP_INC_WORD,
    Z80_OP_DEC,
    Z80_OP_DEC_WORD,
    Z80_OP_JP,
    Z80_OP_JR,
    Z80_OP_DJNZ,
    Z80_OP_CALL,
    Z80_OP_RET,
    Z80_OP_IN,
    Z80_OP_IM,
    Z80_OP_RLC,
    Z80_OP_RRC,
    Z80_OP_RL,
    Z80_OP_RR,
    Z80_OP_SLA,
    Z80_OP_SRA,
    Z80_OP_SLL,
    Z80_OP_SRL,
    Z80_OP_BIT,
    Z80_OP_RES,
    Z80_OP_SET,
    Z80_OP_RLCA,
    Z80_OP_RRCA,
    Z80_OP_RLA,
    Z80_OP_RRA,
    Z80_OP_DAA,
    Z80_OP_CPL,
    Z80_OP_SCF,
    Z80_OP_CCF,
    Z80_OP_HALT,
    Z80_OP_EXX,
    Z80_OP_DI,
    Z80_OP_EI,
    Z80_OP_NEG,
    Z80_OP_RETN,
    Z80_OP_RRD,
    Z80_OP_RLD,
    Z80_OP_LDI,
    Z80_OP_CPI,
    Z80_OP_INI,
    Z80_OP_OUTI,
    Z80_OPERATION_COUNT,
    FIRST_Z80_BLOCK_OPERATION = Z80_OP_LDI,
};

struct z80_form {
    char mnemonic[5];
    uint8_t operands[2];
    uint8_t page; /* 0, PREFIX_CB or PREFIX_ED */
    uint8_t opcode;
    uint8_t cycles;         /* 0 if it needs an index prefix */
    uint8_t taken_cycles;   /* when it jumps or repeats, if that differs */
    uint8_t indexed_cycles; /* 0 if it takes no index prefix */
    uint8_t operation;
};

/* What each value of an opcode's field means. */
struct z80_field {
    uint8_t shift;
    uint8_t mask;
    uint8_t members[8];
};

/* Rows with one mnemonic are adjacent; an empty mnemonic ends the table. */
extern const struct z80_form z80_forms[];
extern const size_t z80_form_count;
extern const struct z80_field z80_fields[ARG_KIND_COUNT];
extern const char z80_operand_names[ARG_KIND_COUNT][7];

static inline bool z80_has_value(enum z80_operand_kind kind)
{
    return kind >= ARG_AT_WORD && kind <= ARG_ZERO;
}

static inline int z80_field_value(enum z80_operand_kind kind, uint8_t opcode)
{
    return opcode >> z80_fields[kind].shift & z80_fields[kind].mask;
}

/* The operand that the opcode picks, where the row offers a choice. */
static inline enum z80_operand_kind z80_chosen_operand(enum z80_operand_kind kind, uint8_t opcode)
{
    return z80_fields[kind].mask ? z80_fields[kind].members[z80_field_value(kind, opcode)] : kind;
}

/* The number that the opcode holds: a bit, a restart's address or an interrupt mode. */
static inline int z80_coded_number(enum z80_operand_kind kind, uint8_t opcode)
{
    int field = z80_field_value(kind, opcode);
    if (kind == ARG_RESTART) {
        return 8 * field;
    }
    return kind == ARG_MODE && field ? field - 1 : field;
}

/* Whether the row's (HL) gains a displacement under an index prefix. */
bool z80_is_displaced(const struct z80_form *form);

struct z80_operand {
    uint8_t kind;
    uint8_t index; /* 0, PREFIX_IX or PREFIX_IY */
    bool has_displacement;
};

/* An instruction less its values. */
struct z80_encoding {
    uint8_t row;
    uint8_t index;
    uint8_t opcode;
};

/* The mnemonic's first row, or -1. Any case. */
int z80_find_mnemonic(const char *text);

/* The register or condition with that name, in any case; ARG_NONE if there is none. */
struct z80_operand z80_find_register(const char *text);

/* The same register in brackets; ARG_NONE if it cannot stand in them. */
struct z80_operand z80_in_brackets(struct z80_operand operand);

/* Adds or removes the "A," of an arithmetic instruction, to suit its rows. Returns whether the
 * other operand moved. */
bool z80_settle_accumulator(int first_row, struct z80_operand operands[2]);

bool z80_can_start_with_value(int first_row);

bool z80_match(int first_row, const struct z80_operand operands[2], struct z80_encoding *encoding);

enum { Z80_ENCODING_ROOM = LONGEST_INSTRUCTION + 2 };

/* Returns the length. A near jump's value is its distance. Values are cut to fit. */
size_t z80_encode(struct z80_encoding encoding, const int64_t values[2],
                  uint8_t bytes[Z80_ENCODING_ROOM]);

/* Lists the operands that the mnemonic takes, for a message. */
void z80_describe_forms(int first_row, struct buffer *text);

/* An instruction's prefixes and opcode. */
struct z80_opcode {
    uint8_t index; /* 0, PREFIX_IX or PREFIX_IY */
    uint8_t page;
    uint8_t byte;
    uint8_t length; /* up to and including that byte */
};

/*
 * The row that says what the CPU does with the bytes, even if twin8 never assembles them that way.
 * An index prefix that changes nothing counts in the opcode's length, but is not its `index`.
 */
const struct z80_form *z80_executed_form(const uint8_t bytes[LONGEST_INSTRUCTION],
                                         struct z80_opcode *opcode);

struct instruction z80_decode(const uint8_t bytes[LONGEST_INSTRUCTION], uint16_t pc);

#endif
