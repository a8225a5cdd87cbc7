/* What both scanners read alike. Each literal_ function fills in a token and returns its kind. */
#ifndef TWIN8_LEXER_LITERALS_H
#define TWIN8_LEXER_LITERALS_H

#include "lexer/tokens.h"

static inline int literal_bad(struct scanner *scanner, const char *complaint)
{
    scanner->complaint = complaint;
    return TOKEN_BAD;
}

enum { NOT_A_DIGIT = 99 };

static inline unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9') {
        return c - '0';
    }
    c |= 0x20;
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : NOT_A_DIGIT;
}

/* The same without a branch, for what must be a digit: letters have bit 6 set, and start from 1. */
static inline int hex_digit_value(char c)
{
    return (c & 15) + 9 * (c >> 6);
}

/* A whole number is an integer in Zilog syntax and a real in Acorn syntax. */
static inline int literal_small(const struct scanner *scanner, struct token *token, int64_t value)
{
    if (scanner->syntax->family == SYNTAX_ZILOG) {
        token->code = OP_INTEGER;
        token->integer = value;
    } else {
        token->code = OP_REAL;
        token->real = value;
    }
    return TOKEN_LEAF;
}

/* Underscores are passed over. */
int literal_whole(struct scanner *scanner, struct token *token, const char *digits, size_t length,
                  unsigned base);

/* The same for a match that is known to hold only digits, and underscores between them. */
static inline int literal_digits(struct scanner *scanner, struct token *token, const char *digits,
                                 size_t length, unsigned base)
{
    enum { SAFE_LENGTH = 7 };
    int32_t value = 0;
    for (size_t i = 0; i < length; i++) {
        if (i == SAFE_LENGTH || digits[i] == '_') {
            return literal_whole(scanner, token, digits, length, base);
        }
        value = value * base + hex_digit_value(digits[i]);
    }
    return literal_small(scanner, token, value);
}

int literal_real(struct scanner *scanner, struct token *token, const char *text, size_t length);

/* A word that starts with a digit: the base is in a prefix or, in classic sources, a suffix. */
int literal_zilog_number(struct scanner *scanner, struct token *token, const char *text,
                         size_t length);

/* Just past the quote that closes the one at `text`; NULL if the line ends first. */
const char *literal_string_end(const struct syntax *syntax, const char *text);

/* The text includes its quotes. */
int literal_acorn_string(struct scanner *scanner, struct token *token, const char *text,
                         size_t length);
int literal_zilog_string(struct scanner *scanner, struct token *token, const char *text,
                         size_t length);

/*
 * The token's name has been followed by a bracket, and `*end` is just past that. REG and FLAG take
 * their whole argument with them, since it is not an expression.
 */
int literal_function(struct scanner *scanner, struct token *token, const char **end);

/* With room for `length` bytes, which are copied if `bytes` is not NULL. */
struct string *string_create(struct arena *arena, const char *bytes, size_t length);

#endif
