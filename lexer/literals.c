#include "lexer/literals.h"

#include "base/text.h"
#include "lexer/keywords.h"
#include "lexer/tokens.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NOT_A_DIGIT = 99 };

struct string *string_create(struct arena *arena, const char *bytes, size_t length)
{
    struct string *string = arena_alloc(arena, sizeof *string + length + 1);
    string->length = length;
    if (bytes) {
        memcpy(string->bytes, bytes, length);
    }
    return string;
}

int literal_bad(struct scanner *scanner, const char *complaint)
{
    scanner->complaint = complaint;
    return TOKEN_BAD;
}

static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9') {
        return c - '0';
    }
    c |= 0x20;
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : NOT_A_DIGIT;
}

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
    if (suffix == 'B' || suffix == 'O' || suffix == 'Q' || suffix == 'D') {
        unsigned base = suffix == 'B' ? 2 : suffix == 'D' ? 10 : 8;
        return literal_whole(scanner, token, text, length - 1, base);
    }
    return literal_real(scanner, token, text, length);
}

static bool has_escapes(const struct syntax *syntax, char quote)
{
    return syntax->has_classic_meanings && quote == '"';
}

const char *literal_string_end(const struct syntax *syntax, const char *text)
{
    char quote = *text++;
    for (; *text != '\n'; text++) {
        bool is_escape = *text == '\\' && has_escapes(syntax, quote) && text[1] != '\n';
        if (is_escape || (*text == quote && text[1] == quote)) {
            text++;
        } else if (*text == quote) {
            return text + 1;
        }
    }
    return NULL;
}

static int string_token(struct token *token, struct string *string, size_t length)
{
    string->length = length;
    token->code = OP_STRING;
    token->string = string;
    return TOKEN_LEAF;
}

int literal_acorn_string(struct scanner *scanner, struct token *token, const char *text,
                         size_t length)
{
    struct string *string = string_create(scanner->arena, NULL, length);
    size_t count = 0;
    for (size_t i = 1; i + 1 < length; i++) {
        string->bytes[count++] = text[i] == '\t' ? ' ' : text[i];
        i += text[i] == '"';
    }
    return string_token(token, string, count);
}

static unsigned take_digits(const char **text, unsigned base, int most)
{
    unsigned value = 0;
    for (; most > 0 && digit_value(**text) < base; most--) {
        value = value * base + digit_value(*(*text)++);
    }
    return value;
}

static unsigned take_escape(const char **text)
{
    static const char letters[] = "nrta";
    const char *letter = memchr(letters, **text, sizeof letters - 1);
    if (digit_value(**text) < 8) {
        return take_digits(text, 8, 3);
    }
    uint8_t c = *(*text)++;
    if (c == 'x' || c == 'X') {
        return take_digits(text, 16, 2);
    }
    return letter ? (uint8_t) "\n\r\t\a"[letter - letters] : c;
}

/* A character is its code point, whether the file is in UTF-8 or Latin-1. */
static unsigned take_character(const char **text)
{
    const uint8_t *bytes = (const uint8_t *)*text;
    int followers = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : bytes[0] >= 0xC2;
    unsigned code = bytes[0] & (0x3F >> followers);
    for (int i = 1; i <= followers; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            followers = 0;
        }
        code = code << 6 | (bytes[i] & 0x3F);
    }
    *text += 1 + followers;
    return followers ? code : bytes[0];
}

int literal_zilog_string(struct scanner *scanner, struct token *token, const char *text,
                         size_t length)
{
    struct string *string = string_create(scanner->arena, NULL, length);
    char quote = text[0];
    size_t count = 0;
    for (const char *at = text + 1; at < text + length - 1;) {
        bool is_escape = *at == '\\' && has_escapes(scanner->syntax, quote);
        at += is_escape || *at == quote;
        if (scanner->wants_text || scanner->syntax->has_classic_meanings) {
            string->bytes[count++] = is_escape ? (char)take_escape(&at) : *at++;
            continue;
        }
        unsigned code = take_character(&at);
        if (code > 255) {
            return literal_bad(scanner, "this string has a character that does not fit a byte");
        }
        string->bytes[count++] = code;
    }
    /* COMET writes a quote as "", and pyz80 follows it. */
    if (count == 0 && quote == '"' && !scanner->syntax->has_classic_meanings) {
        string->bytes[count++] = '"';
    }
    if (count == 1 && !scanner->wants_text) {
        token->code = OP_INTEGER;
        token->integer = (uint8_t)string->bytes[0];
        return TOKEN_LEAF;
    }
    return string_token(token, string, count);
}

static int named_part(struct scanner *scanner, struct token *token, const char **end)
{
    const char *name = text_skip_blanks(*end);
    const char *name_end = name;
    while (isalnum((uint8_t)*name_end) || (*name_end == '\'' && name_end > name)) {
        name_end++;
    }
    *end = text_skip_blanks(name_end);
    if (name_end == name || **end != ')') {
        return literal_bad(scanner, "expected the name of a register or a flag, and ')'");
    }
    (*end)++;
    struct string *upper = string_create(scanner->arena, name, name_end - name);
    for (size_t i = 0; i < upper->length; i++) {
        upper->bytes[i] = toupper((uint8_t)upper->bytes[i]);
    }
    token->code = token->keyword->code;
    token->string = upper;
    return TOKEN_LEAF;
}

int literal_function(struct scanner *scanner, struct token *token, const char **end)
{
    struct name *name = token->name;
    token->keyword = keywords_look_up(scanner->syntax, scanner->arena, name)->function;
    if (!token->keyword) {
        return literal_bad(
            scanner, arena_printf(scanner->arena, "there is no function named '%s'", name->text));
    }
    return token->keyword->token == TOKEN_LEAF ? named_part(scanner, token, end)
                                               : token->keyword->token;
}
