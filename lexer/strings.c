/* Strings: where they end, and what their quotes, escapes and characters stand for. */
#include "base/text.h"
#include "lexer/literals.h"

#include <string.h>

struct string *string_create(struct arena *arena, const char *bytes, size_t length)
{
    struct string *string = arena_alloc(arena, sizeof *string + length + 1);
    string->length = length;
    string->bytes = string->storage;
    if (bytes) {
        memcpy(string->bytes, bytes, length);
    }
    return string;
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
        value = value * base + digit_value(**text);
        (*text)++;
    }
    return value;
}

static unsigned take_escape(const char **text)
{
    if (digit_value(**text) < 8) {
        return take_digits(text, 8, 3);
    }
    uint8_t letter = **text;
    (*text)++;
    switch (letter) {
    case 'x':
    case 'X':
        return take_digits(text, 16, 2);
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    case 'a':
        return '\a';
    default:
        return letter;
    }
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
        unsigned code = text_take_character(&at);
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
