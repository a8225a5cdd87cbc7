#include "lexer/acorn_operands.h"

#include "backends/m6502/forms.h"
#include "base/text.h"
#include "lexer/literals.h"

enum { MOST_DIGITS = 7 };

enum { IS_DECIMAL = 1, IS_HEX = 2, IS_IN_NAME = 4, IS_END = 8 };

static const uint8_t classes[256] = {
    ['0' ... '9'] = IS_DECIMAL | IS_HEX | IS_IN_NAME,
    ['A' ... 'F'] = IS_HEX | IS_IN_NAME,
    ['a' ... 'f'] = IS_HEX | IS_IN_NAME,
    ['G' ... 'Z'] = IS_IN_NAME,
    ['g' ... 'z'] = IS_IN_NAME,
    ['_'] = IS_IN_NAME,
    ['\n'] = IS_END,
    [':'] = IS_END,
    [';'] = IS_END,
    ['\\'] = IS_END,
};

static inline bool is_a(char c, int class)
{
    return classes[(uint8_t)c] & class;
}

/* Each of these returns where its part ends, or NULL if that is not simple. */

static inline const char *take_number(struct token *token, const char *digits, unsigned base)
{
    uint32_t value = 0;
    const char *end = digits;
    for (; is_a(*end, base == 10 ? IS_DECIMAL : IS_HEX); end++) {
        value = value * base + hex_digit_value(*end);
    }
    token->operand_op = OP_REAL;
    token->real = value;
    return end > digits && end - digits <= MOST_DIGITS ? end : NULL;
}

static inline const char *take_value(struct scanner *scanner, struct token *token, const char *text)
{
    if (is_a(*text, IS_DECIMAL)) {
        return take_number(token, text, 10);
    }
    if (!is_a(*text, IS_IN_NAME)) {
        return *text == '&' || *text == '$' ? take_number(token, text + 1, 16) : NULL;
    }
    const char *end = text + 1;
    while (is_a(*end, IS_IN_NAME)) {
        end++;
    }
    token->operand_op = OP_SYMBOL;
    token->name = names_intern_padded(&scanner->lexicon->names, text, end - text);
    return end;
}

/* `token->detail` is the shape so far. */
static inline const char *take_index(struct token *token, const char *text)
{
    bool is_pointer = token->detail == SHAPE_POINTER_Y;
    if (is_pointer && *text++ != ')') {
        return NULL;
    }
    if (*text != ',' || token->detail == SHAPE_IMMEDIATE) {
        return is_pointer ? NULL : text;
    }
    text = text_skip_blanks(text + 1);
    char letter = (char)(*text | 0x20);
    if (!is_pointer) {
        token->detail = letter == 'x' ? SHAPE_PLAIN_X : SHAPE_PLAIN_Y;
    }
    return letter == 'y' || (letter == 'x' && !is_pointer) ? text + 1 : NULL;
}

bool acorn_take_simple_operand(struct scanner *scanner, struct token *token, const char *text,
                               const char **end)
{
    const char *at = *end;
    if (is_a(*at, IS_END)) {
        token->detail = SHAPE_EMPTY;
        return true;
    }
    token->detail = *at == '#' ? SHAPE_IMMEDIATE : *at == '(' ? SHAPE_POINTER_Y : SHAPE_PLAIN;
    at += token->detail != SHAPE_PLAIN;
    if (at - text > UINT8_MAX) {
        return false;
    }
    token->operand_offset = at - text;
    at = take_value(scanner, token, at);
    at = at ? take_index(token, at) : NULL;
    at = at ? text_skip_blanks(at) : NULL;
    if (!at || !is_a(*at, IS_END)) {
        return false;
    }
    *end = at;
    return true;
}
