#include "lexer/zilog_text.h"

#include "base/text.h"
#include "lexer/literals.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool zilog_is_hex_word(const char *text)
{
    size_t length = strspn(text, "0123456789ABCDEFabcdef");
    return length > 0 && !isalnum((uint8_t)text[length]) && text[length] != '_';
}

/* Whether the # at `text` starts a comment, and not a number or a part of a name. */
static bool is_hash_comment(const struct syntax *syntax, const char *start, const char *text)
{
    const char *before = text_trim_end(start, text);
    bool follows_value = before > start && (isalnum((uint8_t)before[-1]) || before[-1] == ')');
    return !syntax->has_comet_names &&
           (!syntax->has_classic_spellings || follows_value || !zilog_is_hex_word(text + 1));
}

const char *zilog_string_end(const struct syntax *syntax, const char *start, const char *text)
{
    bool is_apostrophe = *text == '\'' && syntax->has_classic_spellings &&
                         !(text - start >= 2 && strncasecmp(text - 2, "AF", 2) == 0);
    return *text == '"' || is_apostrophe ? literal_string_end(syntax, text) : NULL;
}

static inline const char *skip_plain_text(const char *text)
{
    static const bool is_special[256] = {
        ['\n'] = true, [';'] = true, [','] = true, ['#'] = true,  [':'] = true,
        ['('] = true,  [')'] = true, ['"'] = true, ['\''] = true,
    };
    while (!is_special[(uint8_t)*text]) {
        text++;
    }
    return text;
}

static inline const char *item_end(const struct syntax *syntax, const char *text,
                                   bool stops_at_colon)
{
    const char *start = text;
    int depth = 0;
    text = skip_plain_text(text);
    while (*text != '\n' && *text != ';' && (*text != ',' || depth > 0)) {
        if (*text == '#' && is_hash_comment(syntax, start, text)) {
            break;
        }
        if (*text == ':' && stops_at_colon && syntax->has_separators) {
            break;
        }
        depth += (*text == '(') - (*text == ')');
        const char *after = zilog_string_end(syntax, start, text);
        text = skip_plain_text(after ? after : text + 1);
    }
    return text;
}

static const char *list_end(const struct syntax *syntax, const char *text, bool stops_at_colon)
{
    text = item_end(syntax, text, stops_at_colon);
    while (*text == ',') {
        text = item_end(syntax, text + 1, stops_at_colon);
    }
    return text;
}

const char *zilog_argument_end(const struct syntax *syntax, const char *text)
{
    return item_end(syntax, text, true);
}

const char *zilog_statement_end(const struct syntax *syntax, const char *text)
{
    return list_end(syntax, text, true);
}

const char *zilog_code_end(const struct syntax *syntax, const char *line)
{
    return list_end(syntax, line, false);
}
