#include "lexer/zilog_names.h"

#include <ctype.h>
#include <string.h>

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool is_name_character(const struct syntax *syntax, char c)
{
    if (syntax->has_comet_names) {
        return (uint8_t)c > ' ' && !is_one_of(c, "+-*/\\,():;\"");
    }
    return isalnum((uint8_t)c) || c == '_' || c == '.' || c == '@' || (uint8_t)c >= 0x80;
}

/* Past the brace that closes the one at `text`, or at the line's end. */
static const char *braces_end(const char *text)
{
    int depth = 0;
    do {
        depth += (*text == '{') - (*text == '}');
        text++;
    } while (depth > 0 && *text != '\n');
    return text;
}

const char *zilog_rest_of_name(const struct syntax *syntax, const char *text)
{
    for (;;) {
        if (is_name_character(syntax, *text)) {
            text++;
        } else if (*text == '{') {
            text = braces_end(text);
        } else {
            return text;
        }
    }
}

const char *zilog_name_end(const struct syntax *syntax, const char *text)
{
    return isdigit((uint8_t)*text) ? text : zilog_rest_of_name(syntax, text);
}

const char *zilog_label_end(const struct syntax *syntax, const char *text)
{
    for (;;) {
        text = zilog_rest_of_name(syntax, text);
        if ((uint8_t)*text <= ' ' || is_one_of(*text, ":;#\"'")) {
            return text;
        }
        text++;
    }
}

void zilog_name_token(struct names *names, struct token *token, const char *text, size_t length)
{
    token->code = text[0] == '@' ? OP_LOCAL : OP_SYMBOL;
    token->detail = LOCAL_NEAREST;
    if (memchr(text, '{', length)) {
        token->code = OP_COMPUTED_NAME;
    }
    bool has_direction = token->code == OP_LOCAL && length > 1 && is_one_of(text[1], "-+");
    if (has_direction) {
        char *plain = arena_copy(&names->arena, text + 1, length - 1);
        plain[0] = '@';
        token->detail = text[1] == '-' ? LOCAL_BACK : LOCAL_AHEAD;
        token->name = names_intern(names, plain, length - 1);
    } else {
        token->name = names_intern(names, text, length);
    }
}
