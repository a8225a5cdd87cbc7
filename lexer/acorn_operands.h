/*
 * Most 6502 instructions have no operand, or just a name or a number. Such an instruction becomes
 * one token, which saves flex and bison most of their work. The grammar would make the same of it.
 */
#ifndef TWIN8_LEXER_ACORN_OPERANDS_H
#define TWIN8_LEXER_ACORN_OPERANDS_H

#include "lexer/scanner.h"

/*
 * `text` is the mnemonic, and `*end` its operand. If that is simple, this sets the token's shape
 * and operand, and moves `*end` to the colon, comment or LF after it.
 */
bool acorn_take_simple_operand(struct scanner *scanner, struct token *token, const char *text,
                               const char **end);

#endif
