/*
 * Whether the word that starts a Zilog statement is a label. No word is reserved, a label may lack
 * its colon and a colon may separate statements, so the rest of the line decides.
 */
#ifndef TWIN8_LEXER_ZILOG_LABELS_H
#define TWIN8_LEXER_ZILOG_LABELS_H

#include "base/text.h"
#include "lexer/keywords.h"
#include "lexer/tokens.h"

/* For a word at `text` that is no mnemonic and has no colon. `next` is what follows it. */
bool zilog_is_bare_label(struct scanner *scanner, const struct word *word, const char *text,
                         const char *next);

/* For a word that is not such a label: whether it would be one before a macro's name. */
bool zilog_is_label_if_call(const struct scanner *scanner, const struct word *word,
                            const char *text);

/* For an indented word that has a colon. */
bool zilog_is_statement_before_colon(struct scanner *scanner, const char *text,
                                     const char *word_end, const char *colon);

static inline bool takes_a_name(const struct keyword_row *directive)
{
    return directive && (directive->token == TOKEN_NAMING || directive->token == TOKEN_TEXT_MACRO);
}

static inline bool starts_line(const struct scanner *scanner, const char *text)
{
    const char *before = text_trim_end(scanner->text, text);
    return before == scanner->text || before[-1] == '\n';
}

static inline bool is_in_first_column(const struct scanner *scanner, const char *text)
{
    return text == scanner->text || text[-1] == '\n';
}

/* In `nop #1`, the # cannot start a number. */
static inline bool starts_comment(int mnemonic, const char *operands)
{
    return *operands == '#' && !z80_can_start_with_value(mnemonic);
}

#endif
