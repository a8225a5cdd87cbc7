/* Parsed source: a flat list of statements, and expression trees. All of it lives in an arena. */
#ifndef TWIN8_PARSER_TREE_H
#define TWIN8_PARSER_TREE_H

#include "lexer/scanner.h"

enum { EXPRESSION_DEPTH_LIMIT = 1000 };

struct expr {
    uint8_t op;     /* enum operation */
    uint8_t detail; /* as in struct token, or an operand's shape */
    uint16_t depth : 11;
    uint16_t operand_count : 2;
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

struct statement {
    uint8_t kind; /* enum statement_kind */
    union {
        uint8_t reach; /* of a label */
        struct {
            uint8_t mnemonic;
            uint8_t shape;
            bool is_wide; /* an absolute address, even for zero page */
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

/* A file, a macro's expansion or the like. */
struct unit {
    const struct statement *begin;
    const struct statement *end;
};

#endif
