/* The Zilog scanner, and those of its decisions that take more than a pattern. */
#ifndef TWIN8_LEXER_ZILOG_TOKENS_H
#define TWIN8_LEXER_ZILOG_TOKENS_H

#include "lexer/scanner.h"

enum zilog_expectation { EXPECT_VALUE, EXPECT_OPERAND, EXPECT_STATEMENT };

void zilog_open(struct scanner *scanner, size_t length, enum scan_goal goal);

/*
 * Each is given a match that ends at `*end`, fills in the token and returns its kind. It moves
 * `*end` to where scanning goes on.
 */
int zilog_first_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end);
int zilog_statement_word(struct scanner *scanner, struct token *token, const char *text,
                         const char **end);
int zilog_operand_word(struct scanner *scanner, struct token *token, const char *text,
                       const char **end);
int zilog_value_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end);
int zilog_operand_bracket(struct scanner *scanner, struct token *token, const char **end);

/*
 * Most instructions have only registers, and become one token, as in acorn_operands.h. `text` is
 * the mnemonic, and `*end` its operands. If they are such, `*end` moves to the comment or LF.
 */
bool zilog_take_registers(struct scanner *scanner, struct token *token, const char *text,
                          const char **end);

#endif
