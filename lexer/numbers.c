/* Numbers, in every base and spelling. */
#include "lexer/literals.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

int literal_whole(struct scanner *scanner, struct token *token, const char *digits, size_t length,
                  unsigned base)
{
    int64_t value = 0;
    bool is_huge = false;
    for (size_t i = 0; i < length; i++) {
        unsigned digit = digit_value(digits[i]);
        if (digit < base) {
            is_huge |= __builtin_mul_overflow(value, base, &value);
            is_huge |= __builtin_add_overflow(value, digit, &value);
        } else if (digits[i] != '_') {
            return literal_bad(scanner, "this is not a number");
        }
    }
    bool is_acorn = scanner->syntax->family == SYNTAX_ACORN;
    if (!is_huge && (!is_acorn || value <= UINT32_MAX)) {
        return literal_small(scanner, token, value);
    }
    if (is_acorn && base == 10) {
        return literal_real(scanner, token, digits, length);
    }
    return literal_bad(scanner, is_acorn ? "this number needs more than 32 bits"
                                         : "this number needs more than 64 bits");
}

int literal_real(struct scanner *scanner, struct token *token, const char *text, size_t length)
{
    char *digits = arena_alloc(scanner->arena, length + 1);
    for (size_t from = 0, to = 0; from < length; from++) {
        if (text[from] != '_') {
            digits[to++] = text[from];
        }
    }
    char *end;
    token->code = OP_REAL;
    token->real = strtod(digits, &end);
    if (*end) {
        return literal_bad(scanner, "this is not a number");
    }
    return isfinite(token->real) ? TOKEN_LEAF : literal_bad(scanner, "this number is too large");
}

int literal_zilog_number(struct scanner *scanner, struct token *token, const char *text,
                         size_t length)
{
    int suffix = scanner->syntax->has_classic_spellings ? toupper((uint8_t)text[length - 1]) : 0;
    if (suffix == 'H') {
        return literal_whole(scanner, token, text, length - 1, 16);
    }
    if (length > 2 && strncasecmp(text, "0x", 2) == 0) {
        return literal_whole(scanner, token, text + 2, length - 2, 16);
    }
    if (length > 2 && strncasecmp(text, "0b", 2) == 0) {
        return literal_whole(scanner, token, text + 2, length - 2, 2);
    }
    switch (suffix) {
    case 'B':
        return literal_whole(scanner, token, text, length - 1, 2);
    case 'O':
    case 'Q':
        return literal_whole(scanner, token, text, length - 1, 8);
    case 'D':
        return literal_whole(scanner, token, text, length - 1, 10);
    default:
        return literal_real(scanner, token, text, length);
    }
}
