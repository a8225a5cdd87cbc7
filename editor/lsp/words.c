#include "editor/lsp/words.h"

#include "base/text.h"
#include "lexer/zilog_text.h"

#include <ctype.h>
#include <strings.h>

struct word words_look_up(const struct syntax *syntax, const char *text, size_t length)
{
    struct lexicon lexicon = {0};
    struct word word =
        *keywords_look_up(syntax, &lexicon, names_intern(&lexicon.names, text, length));
    lexicon_free(&lexicon);
    return word;
}

bool words_is_letter(char character)
{
    return isalnum((uint8_t)character) || character == '_' || !isascii((uint8_t)character);
}

/* Past the string that starts there, or else past one character. */
static const char *step(const struct syntax *syntax, const char *start, const char *at)
{
    if (syntax->family == SYNTAX_ACORN && at[0] == '\'' && at[1] != '\n' && at[2] == '\'') {
        return at + 3;
    }
    const char *after = zilog_string_end(syntax, start, at);
    return after ? after : at + 1;
}

static const char *acorn_end(const struct syntax *syntax, const char *text, const char *enders)
{
    const char *at = text;
    while (*at == '\0' || !strchr(enders, *at)) {
        at = step(syntax, text, at);
    }
    return at;
}

const char *words_code_end(const struct syntax *syntax, const char *text)
{
    return syntax->family == SYNTAX_ACORN ? acorn_end(syntax, text, "\n;\\")
                                          : zilog_code_end(syntax, text);
}

const char *words_statement_end(const struct syntax *syntax, const char *text)
{
    const char *end = syntax->family == SYNTAX_ACORN ? acorn_end(syntax, text, "\n;\\:{}")
                                                     : zilog_statement_end(syntax, text);
    return text_trim_end(text, end);
}

static const char *word_end(const struct syntax *syntax, const char *text)
{
    while (words_is_letter(*text)) {
        text++;
    }
    return text + (syntax->family == SYNTAX_ACORN && (*text == '%' || *text == '$'));
}

/* False if what it passes is not a word. */
static bool take_item(struct word_reader *reader)
{
    const char *start = reader->at;
    bool is_hex = (*start == '&' || *start == '$') && zilog_is_hex_word(start + 1);
    if (!is_hex && !words_is_letter(*start)) {
        reader->at = step(reader->syntax, reader->word, start);
        return false;
    }
    reader->word = start;
    reader->at = word_end(reader->syntax, start + is_hex);
    return !is_hex && !isdigit((uint8_t)*start);
}

bool words_next(struct word_reader *reader)
{
    while (reader->at < reader->end) {
        if (!reader->code_end) {
            reader->code_end = words_code_end(reader->syntax, reader->at);
            reader->word = reader->at;
        }
        if (reader->at >= reader->code_end) {
            reader->at = reader->code_end + text_line_length(reader->code_end) + 1;
            reader->code_end = NULL;
        } else if (take_item(reader)) {
            return true;
        }
    }
    return false;
}

bool words_are_same(const struct syntax *syntax, const char *text, size_t length, const char *word)
{
    return strlen(word) == length &&
           (syntax->ignores_case ? strncasecmp : strncmp)(text, word, length) == 0;
}

bool words_match(const struct word_reader *reader, const char *word)
{
    return words_are_same(reader->syntax, reader->word, reader->at - reader->word, word);
}

const char *words_stem(const char *name)
{
    const char *stem = name;
    for (; *name; name++) {
        stem = (*name == '.' || *name == '@') && name[1] ? name + 1 : stem;
    }
    return stem;
}
