/* Parsed source: a flat list of statements, and expression trees. All of it lives in an arena. */
#ifndef TWIN8_PARSER_TREE_H
#define TWIN8_PARSER_TREE_H

#include "lexer/scanner.h"

enum { EXPRESSION_DEPTH_LIMIT = 1000, MOST_OPERANDS = 4 };

struct expr {
    uint8_t op;     /* enum operation */
    uint8_t detail; /* as in struct token, or an operand's shape */
    uint16_t depth : 11;
    uint16_t operand_count : 3;
    uint16_t is_bracketed : 1;
    uint16_t is_register_name : 1; /* a symbol only because no Z80 form takes that register */
    place_t place;
    union {
        int64_t integer;
        double real;
        const struct string *string;
        struct name *name;
        const char *complaint; /* of OP_BAD */
        const struct expr *first;
    };
    const struct expr *rest[];
};

static inline const struct expr *operand_of(const struct expr *expr, int index)
{
    return index == 0 ? expr->first : expr->rest[index - 1];
}

static inline void set_operand(struct expr *expr, int index, const struct expr *operand)
{
    if (index == 0) {
        expr->first = operand;
    } else {
        expr->rest[index - 1] = operand;
    }
}

static inline size_t expr_size(int operand_count)
{
    return sizeof(struct expr) + (operand_count > 1 ? operand_count - 1 : 0) * sizeof(void *);
}

/* The copy shares the operands. */
static inline struct expr *expr_copy(struct arena *arena, const struct expr *expr)
{
    struct expr *copy = arena_take(arena, expr_size(expr->operand_count));
    *copy = *expr;
    for (int i = 1; i < expr->operand_count; i++) {
        copy->rest[i - 1] = expr->rest[i - 1];
    }
    return copy;
}

static inline bool is_comparison(const struct expr *expr)
{
    return expr->op >= OP_EQUAL && expr->op <= OP_GREATER_OR_EQUAL;
}

static inline bool is_logical(const struct expr *expr)
{
    return expr->op >= OP_LOGICAL_AND && expr->op <= OP_LOGICAL_NOT;
}

/* A symbol or an @name, with no {expression} in it. */
static inline bool is_fixed_name(const struct expr *expr)
{
    return expr->op == OP_SYMBOL || expr->op == OP_LOCAL;
}

/* P%, $ or the like. */
static inline bool is_own_address(const struct expr *expr)
{
    return expr->op == OP_PC || expr->op == OP_LINE_ADDRESS;
}

/* What the spelling of a 6502 operand says beyond its shape. */
enum operand_hint {
    HINT_NONE,
    HINT_WIDE,      /* an absolute address, even for zero page */
    HINT_IMMEDIATE, /* a character or half an address, but with no # */
};

struct statement {
    uint8_t kind; /* enum statement_kind */
    union {
        uint8_t reach;   /* of a label */
        bool hides_else; /* of an IF's arm: it holds an ELSE that does not count; see colons.h */
        bool prefers_separators; /* of a text macro: as its file, for its expansions */
        struct {
            uint8_t mnemonic;
            uint8_t shape;
            uint8_t hint; /* enum operand_hint */
        } m6502;
        struct z80_encoding z80;
    };
    place_t place;
    union {
        /* Instructions, labels, text calls and bad statements. Either may be NULL. */
        const struct expr *operands[2];

        /* All others. One that defines or calls a name has that as its first argument. */
        struct {
            const struct expr *const *arguments;
            uint32_t argument_count;
            uint32_t distance; /* in statements, from IF, ELIF, ELSE or MACRO to its partner */
        };
    };
};

static inline bool is_instruction(const struct statement *statement)
{
    return statement->kind == STMT_M6502 || statement->kind == STMT_Z80;
}

/* Whether it is only the name that starts a line. */
static inline bool is_label_statement(const struct statement *statement)
{
    return statement->kind == STMT_LABEL || statement->kind == STMT_MAYBE_LABEL;
}

/* IF, MACRO, or a word that continues or ends such a block. */
static inline bool is_block_word(const struct statement *statement)
{
    return (statement->kind >= STMT_IF && statement->kind <= STMT_ENDIF) ||
           (statement->kind >= STMT_VALUE_MACRO && statement->kind <= STMT_END_MACRO);
}

/* `MACRO name`, where pyz80 has `name: MACRO`. */
static inline bool is_macro_then_name(const struct statement *statement)
{
    return statement->kind == STMT_TEXT_MACRO && statement->arguments[0]->place > statement->place;
}

/* Whether `arguments` and `argument_count` are the members in use. */
static inline bool has_arguments(const struct statement *statement)
{
    return statement->kind > STMT_Z80 && !is_label_statement(statement) &&
           statement->kind != STMT_TEXT_CALL;
}

/* A file, a macro's expansion or the like. */
struct unit {
    const struct statement *begin;
    const struct statement *end;
};

#endif
