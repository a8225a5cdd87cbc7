/* The Acorn scanner, and those of its decisions that take more than a pattern. */
#ifndef TWIN8_LEXER_ACORN_TOKENS_H
#define TWIN8_LEXER_ACORN_TOKENS_H

#include "lexer/scanner.h"

void acorn_open(struct scanner *scanner, size_t length, enum scan_goal goal);

const char *acorn_name_end(const char *text);

int acorn_label(struct scanner *scanner, struct token *token, const char *name, size_t length,
                enum label_reach reach);

/*
 * Each is given a name that ends at `*end`, fills in the token and returns its kind. It moves
 * `*end` to where scanning goes on.
 */
int acorn_first_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end);
int acorn_value_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end);

#endif
