/*
 * How to follow one opcode quickly while everything that it reads has been set. A plan is worked
 * out from the opcode's description (backends/common/effects.h), and knows no CPU.
 */
#ifndef TWIN8_VERIFY_CHECKS_PLAN_H
#define TWIN8_VERIFY_CHECKS_PLAN_H

#include "backends/common/effects.h"

/* Where the operand is. */
enum plan_form {
    FORM_REGISTER,
    FORM_IMMEDIATE,
    FORM_ZERO_PAGE,
    FORM_ZERO_PAGE_INDEXED,
    FORM_ABSOLUTE,
    FORM_ABSOLUTE_INDEXED,
    FORM_POINTER, /* in the zero page, and perhaps indexed afterwards */
    FORM_PAIR,
    FORM_PAIR_DISPLACED,
    FORM_COUNT,
};

enum plan_kind {
    PLAN_GENERAL, /* no short cut: interpret the description */

    /* These have an operand of any form. */
    PLAN_LOAD,        /* to = operand */
    PLAN_COMPUTE,     /* to = a function of `left` and the operand */
    PLAN_ADD,         /* the same, but the result has an origin */
    PLAN_STEP,        /* the same, and the origin is that of `left` */
    PLAN_STORE,       /* operand = `left` */
    PLAN_MODIFY,      /* operand = a function of itself and `left` */
    PLAN_STEP_MEMORY, /* operand = itself, stepped */
    PLAN_LOAD_WORD,
    PLAN_STORE_WORD,

    PLAN_NOTHING, /* it reads and writes only flags and the program counter */
    PLAN_REGISTERS,
    PLAN_STEP_WORD,
    PLAN_ADD_WORDS,
    PLAN_EXCHANGE,
    PLAN_COPY_BYTE,  /* LDI and LDD */
    PLAN_INPUT_BYTE, /* INI and IND */
    PLAN_PUSH,
    PLAN_PULL,
    PLAN_CALL,
    PLAN_RETURN,
    PLAN_KIND_COUNT,
};

struct opcode_plan {
    uint8_t kind; /* enum plan_kind */
    uint8_t form; /* enum plan_form */
    uint8_t to;   /* this and the next three are each an enum cpu_byte */
    uint8_t left;
    uint8_t operand; /* the register, or the low byte of the address. In the code, an offset */
    uint8_t index;   /* for FORM_PAIR_DISPLACED, an offset in the code */
    uint8_t flags_read;
    uint8_t flags_kept;
    uint8_t length;
    uint8_t later_bytes[LONGEST_INSTRUCTION - 1]; /* the offset of each, or 0 past the last */
};

struct opcode_plan plan_opcode(const struct instruction_effects *effects);

/* NULL if the instruction does not use that byte of memory, or port. */
const struct effect_access *plan_find_access(const struct instruction_effects *effects,
                                             enum cpu_byte byte);

/* Whether it is a Z80 block instruction that goes round again. */
bool plan_repeats(const struct instruction_effects *effects);

/* Whether it goes, with no condition, to an address that it holds. */
static inline bool plan_is_jump(const struct opcode_plan *plan,
                                const struct instruction_effects *effects)
{
    return plan->kind == PLAN_NOTHING && !effects->condition.mask &&
           effects_write(effects, BYTE_PC);
}

static inline bool is_register_byte(enum cpu_byte byte)
{
    return byte >= BYTE_FLAGS && byte < BYTE_PC;
}

static inline bool is_code_byte(enum cpu_byte byte)
{
    return byte >= BYTE_CODE && byte < BYTE_POINTER;
}

/* As in `ADD A,L`. C and B more often hold a count. */
static inline bool is_half_of_pointer(enum cpu_byte byte)
{
    return byte >= BYTE_E && byte <= BYTE_IYH;
}

/* Masks for a description's `reads` and `writes`. The flags are kept apart. */
#define BYTE_BIT(byte) (UINT64_C(1) << (byte))
#define REGISTER_BYTES (BYTE_BIT(BYTE_PC) - BYTE_BIT(BYTE_A))

#endif
