#include "lexer/zilog_labels.h"

#include "lexer/zilog_names.h"
#include "lexer/zilog_text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool lays_down_bytes(const struct word *word)
{
    enum statement_kind kind = word->directive ? word->directive->code : STMT_BAD;
    return word->mnemonic >= 0 || kind == STMT_BYTES || kind == STMT_WORDS || kind == STMT_SPACE;
}

/* No label is followed by a string, so that can only be COMPRESS's format or SAVE's name. */
static bool must_be_directive(const struct scanner *scanner, const struct keyword_row *directive,
                              const char *next)
{
    return ((directive->code == STMT_COMPRESS || directive->code == STMT_SAVE) && *next == '"') ||
           (directive->code == STMT_END_COMPRESS && scanner->is_in_compress &&
            zilog_ends_statement(*next));
}

/* The directives that pyz80 lacks give way to labels, so that its sources keep their meaning. */
static bool is_label_first(const struct keyword_row *directive)
{
    return directive && (directive->flags & KEYWORD_IS_LABEL_FIRST);
}

static bool ends_word(const char *text)
{
    return text_is_blank(*text) || (zilog_ends_statement(*text) && *text != ':');
}

/* Whether a DEFL that ends there is a symbol, as in `print defl` or `align defl * 2`. */
static bool is_operand(struct scanner *scanner, const char *end)
{
    const char *next = text_skip_blanks(end);
    const char *next_end = zilog_name_end(scanner->syntax, next);
    return (!isalnum((uint8_t)*next) && *next != '_' && *next != '(') ||
           takes_a_name(keywords_look_up_text(scanner, next, next_end)->directive);
}

/* Whether the text starts with EQU or the like; or, if `may_be_code`, with code or data. */
static bool follows_label(struct scanner *scanner, const struct keyword_row *directive,
                          const char *text, bool may_be_code)
{
    const char *end = zilog_name_end(scanner->syntax, text);
    const struct word *word = keywords_look_up_text(scanner, text, end);
    if (takes_a_name(word->directive) && word->directive->code == STMT_LET) {
        return ends_word(end) && *text_skip_blanks(end) != ':' &&
               !(directive && is_operand(scanner, end));
    }
    if (takes_a_name(word->directive)) {
        return ends_word(end) || (is_label_first(directive) && *end != ':');
    }
    return may_be_code && ends_word(end) && lays_down_bytes(word);
}

/* In `POKE print + 1, 0` the sign is an operator; `DUP print +1` is a label and a PRINT. */
static bool starts_operand(const struct keyword_row *directive, const char *text)
{
    if (*text == '+' || *text == '-') {
        return !(directive->flags & KEYWORD_TAKES_CONDITION);
    }
    if (*text == '&' || *text == '%' || *text == '#') {
        return isxdigit((uint8_t)text[1]);
    }
    return !zilog_ends_statement(*text) && !strchr(",*/\\<>=!|^)", *text);
}

static bool is_whole_statement(const struct word *word)
{
    return word->mnemonic >= 0 || (word->directive && word->directive->most_arguments == 0);
}

/* In `ld a,"c" #1 : nop` the colon is in a comment, though it would not be in a macro's call. */
static bool ends_at_colon(const struct syntax *syntax, const char *operands)
{
    const char *end = zilog_statement_end(syntax, operands);
    for (const char *text = operands; text < end; text++) {
        if (strchr("'\"$_.}", *text) && *text_skip_blanks(text + 1) == '#') {
            return false;
        }
    }
    return *end == ':';
}

/* Whether any more words with colons lead to ENDR, or to code or data that ends at a colon. */
static bool precedes_separator(struct scanner *scanner, const char *colon)
{
    const struct syntax *syntax = scanner->syntax;
    const char *text;
    do {
        text = text_skip_blanks(colon + 1);
        colon = text_skip_blanks(zilog_label_end(syntax, text));
    } while (*colon == ':' && colon > text);
    const char *name_end = zilog_name_end(syntax, text);
    const struct word *word = keywords_look_up_text(scanner, text, name_end);
    if (word->directive && word->directive->code == STMT_END_REPT) {
        return zilog_ends_statement(*text_skip_blanks(name_end));
    }
    if (word->mnemonic >= 0 && starts_comment(word->mnemonic, text_skip_blanks(name_end))) {
        return false;
    }
    return lays_down_bytes(word) && ends_at_colon(syntax, name_end);
}

/*
 * A word before a colon is a label, as in pyz80. The colon can end a statement only in a line or a
 * file that has a colon which pyz80 would refuse.
 */
static bool is_separator(struct scanner *scanner, const char *colon)
{
    bool is_plain = precedes_separator(scanner, colon);
    if (!(is_plain || scanner->syntax->prefers_separators) ||
        lexicon_is_pyz80_source(scanner->lexicon)) {
        return false;
    }
    scanner->has_doubtful_word |= !is_plain;
    return true;
}

/* Whether the text after DUP or the like could be a statement, with that word as its label. */
static bool could_be_statement(struct scanner *scanner, const struct keyword_row *directive,
                               const char *text)
{
    const struct syntax *syntax = scanner->syntax;
    const char *colon = text_skip_blanks(zilog_label_end(syntax, text));
    if (*colon == ':') {
        return !is_separator(scanner, colon);
    }
    const char *end = zilog_name_end(syntax, text);
    const char *next = text_skip_blanks(end);
    if (end == text) {
        return false;
    }
    if (follows_label(scanner, directive, text_skip_blanks(zilog_whole_name(syntax, end)), false)) {
        return true;
    }
    const struct word *word = keywords_look_up_text(scanner, text, end);
    if (is_label_first(word->directive)) {
        return isdigit((uint8_t)*next) || *next == '"';
    }
    if (!word->directive && word->mnemonic < 0) {
        return false;
    }
    bool needs_operand = word->directive && word->directive->least_arguments > 0;
    return starts_operand(directive, next) || (zilog_ends_statement(*next) && !needs_operand);
}

/* Whether a label needs no colon there. */
static bool is_label_place(const struct scanner *scanner, const char *text)
{
    return is_in_first_column(scanner, text) ||
           (scanner->syntax->has_classic_meanings && starts_line(scanner, text));
}

bool zilog_is_bare_label(struct scanner *scanner, const struct word *word, const char *text,
                         const char *next)
{
    const struct keyword_row *directive = word->directive;
    bool is_in_place = is_label_place(scanner, text);
    if (!directive) {
        /* A macro's name may start with @, but a variable's may not. */
        bool is_call = *text == '@' && strncasecmp(next, "DEFL", strlen("DEFL")) == 0;
        return is_in_place || (!is_call && follows_label(scanner, NULL, next, false));
    }
    if (!is_in_place || !(directive->flags & KEYWORD_MAY_BE_LABEL)) {
        return is_label_first(directive) && follows_label(scanner, directive, next, false);
    }

    /* No line starts with DEFL, and a label named ENDR still closes a REPT that is open. */
    if (is_label_first(directive) &&
        (is_in_first_column(scanner, text) || takes_a_name(directive) ||
         directive->code == STMT_END_REPT || directive->code == STMT_END_COMPRESS)) {
        return !must_be_directive(scanner, directive, next);
    }
    if (zilog_ends_statement(*next)) {
        return directive->least_arguments > 0;
    }
    return follows_label(scanner, directive, next, true) ||
           (is_label_first(directive) && could_be_statement(scanner, directive, next));
}

bool zilog_is_label_if_call(const struct scanner *scanner, const struct word *word,
                            const char *text)
{
    return is_label_first(word->directive) && is_label_place(scanner, text);
}

static bool follows_separator(const struct scanner *scanner, const char *text)
{
    const char *separator = scanner->separator_end;
    return separator && !memchr(separator, '\n', text - separator);
}

bool zilog_is_statement_before_colon(struct scanner *scanner, const char *text,
                                     const char *word_end, const char *colon)
{
    const struct word *word = keywords_look_up_text(scanner, text, word_end);
    bool is_spaced = colon > word_end;
    if (follows_separator(scanner, text)) {
        return is_spaced || (text == scanner->separator_end && is_whole_statement(word));
    }
    return is_spaced && word->mnemonic >= 0 && is_separator(scanner, colon);
}
