/* The word that starts a statement: a label, a directive, a mnemonic or a macro's name. */
#include "base/text.h"
#include "lexer/keywords.h"
#include "lexer/literals.h"
#include "lexer/zilog_names.h"
#include "lexer/zilog_text.h"
#include "lexer/zilog_tokens.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static int label(struct scanner *scanner, struct token *token, const char *text, const char *end,
                 enum label_reach reach)
{
    zilog_name_token(&scanner->lexicon->names, token, text, end - text);
    token->detail = reach;
    return TOKEN_LABEL;
}

static bool lays_down_bytes(const struct word *word)
{
    enum statement_kind kind = word->directive ? word->directive->code : STMT_BAD;
    return word->mnemonic >= 0 || kind == STMT_BYTES || kind == STMT_WORDS || kind == STMT_SPACE;
}

static bool takes_a_name(const struct keyword_row *directive)
{
    return directive && (directive->token == TOKEN_NAMING || directive->token == TOKEN_TEXT_MACRO);
}

static bool starts_line(const struct scanner *scanner, const char *text)
{
    const char *before = text_trim_end(scanner->text, text);
    return before == scanner->text || before[-1] == '\n';
}

/* No label is followed by a string, so that can only be COMPRESS's format or SAVE's name. */
static bool must_be_directive(const struct scanner *scanner, const struct keyword_row *directive,
                              const char *next)
{
    return ((directive->code == STMT_COMPRESS || directive->code == STMT_SAVE) && *next == '"') ||
           (directive->code == STMT_END_COMPRESS && scanner->is_in_compress &&
            zilog_ends_statement(*next));
}

static bool is_new_word(const struct keyword_row *directive)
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
        return ends_word(end) || (is_new_word(directive) && *end != ':');
    }
    return may_be_code && ends_word(end) && lays_down_bytes(word);
}

/* In `POKE print + 1, 0` the sign is an operator; after DUP, the line's old meaning wins. */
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

/* In `nop #1`, the # cannot start a number. */
static bool starts_comment(int mnemonic, const char *operands)
{
    return *operands == '#' && !z80_can_start_with_value(mnemonic);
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
 * file that has a colon which could be nothing but a separator.
 */
static bool is_separator(struct scanner *scanner, const char *colon)
{
    if (scanner->syntax->prefers_separators || precedes_separator(scanner, colon)) {
        return true;
    }
    scanner->has_doubtful_label = true;
    return false;
}

/* Whether what follows a new directive's name could be the rest of a line after a label. */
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
    const struct word *word = keywords_look_up_text(scanner, text, end);
    if (is_new_word(word->directive)) {
        return isdigit((uint8_t)*next) || *next == '"';
    }
    if (!word->directive && word->mnemonic < 0) {
        return false;
    }
    bool needs_operand = word->directive && word->directive->least_arguments > 0;
    return starts_operand(directive, next) || (zilog_ends_statement(*next) && !needs_operand);
}

static bool is_in_first_column(const struct scanner *scanner, const char *text)
{
    return text == scanner->text || text[-1] == '\n';
}

/* Whether a label needs no colon there. */
static bool is_label_place(const struct scanner *scanner, const char *text)
{
    return is_in_first_column(scanner, text) ||
           (scanner->syntax->has_classic_meanings && starts_line(scanner, text));
}

static bool is_bare_label(struct scanner *scanner, const struct word *word, const char *text,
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
        return is_new_word(directive) && follows_label(scanner, directive, next, false);
    }

    /* No line starts with DEFL, and a label named ENDR still closes a REPT that is open. */
    if (is_new_word(directive) &&
        (is_in_first_column(scanner, text) || takes_a_name(directive) ||
         directive->code == STMT_END_REPT || directive->code == STMT_END_COMPRESS)) {
        return !must_be_directive(scanner, directive, next);
    }
    if (zilog_ends_statement(*next)) {
        return directive->least_arguments > 0;
    }
    return follows_label(scanner, directive, next, true) ||
           (is_new_word(directive) && could_be_statement(scanner, directive, next));
}

/* The two-word directive, such as ELSE IF, that this one begins; or else this one. */
static const struct keyword_row *with_second_word(const struct scanner *scanner,
                                                  const struct keyword_row *first, const char **end)
{
    if (first->code != STMT_EQU && first->code != STMT_SPACE && first->code != STMT_ELSE) {
        return first;
    }
    const char *after = zilog_name_end(scanner->syntax, *end);
    char next = *text_skip_blanks(after);
    bool has_operand = (text_is_blank(*after) || *after == '(') &&
                       (!zilog_ends_statement(next) || (next == ':' && first->code == STMT_ELSE));
    const struct keyword_row *pair =
        has_operand ? keywords_find_pair(first, *end, after - *end) : NULL;
    if (!pair) {
        return first;
    }
    *end = after;
    return pair;
}

/* The rest of a text macro's first line is kept as text, which ends in LF. */
static void take_macro_heading(struct scanner *scanner, struct token *token, const char **end)
{
    const char *start = *end;
    *end = zilog_code_end(scanner->syntax, start);
    size_t length = *end - start;
    struct string *parameters = string_create(scanner->arena, start, length + 1);
    parameters->bytes[length] = '\n';
    token->code = OP_STRING;
    token->string = parameters;
}

static int directive_token(struct scanner *scanner, struct token *token,
                           const struct keyword_row *keyword, const char **end)
{
    keyword = with_second_word(scanner, keyword, end);
    if (takes_a_name(keyword) &&
        starts_line(scanner, scanner->text + (token->place - scanner->start))) {
        if (keyword->token == TOKEN_TEXT_MACRO && scanner->syntax->has_classic_spellings &&
            zilog_name_end(scanner->syntax, *end) > *end) {
            take_macro_heading(scanner, token, end);
            return TOKEN_MACRO_THEN_NAME;
        }
        return literal_bad(
            scanner, arena_printf(scanner->arena, "%s needs a label before it", keyword->text));
    }
    if (keyword->code == STMT_COMPRESS || keyword->code == STMT_END_COMPRESS) {
        scanner->is_in_compress = keyword->code == STMT_COMPRESS;
    }
    token->keyword = keyword;
    scanner->is_in_condition = keyword->flags & KEYWORD_TAKES_CONDITION;
    scanner->wants_text = keyword->flags & KEYWORD_TAKES_TEXT;
    scanner->after_comma = keyword->token == TOKEN_REPEAT ? EXPECT_STATEMENT : EXPECT_VALUE;
    if (**end == '#' && keyword->most_arguments == 0) {
        *end += text_line_length(*end);
    }
    if (keyword->token == TOKEN_TEXT_MACRO) {
        take_macro_heading(scanner, token, end);
    }
    return keyword->token;
}

/* `*end` is past the word and the blanks after it. */
static int statement_token(struct scanner *scanner, struct token *token, struct name *name,
                           const char *text, const char **end)
{
    const struct word *word = keywords_look_up(scanner->syntax, scanner->lexicon, name);
    const char *local = word->mnemonic < 0 ? memchr(text, '@', name->length) : NULL;
    if (local && local > text) {
        /* As in djnz@loop. */
        name = names_intern_padded(&scanner->lexicon->names, text, local - text);
        word = keywords_look_up(scanner->syntax, scanner->lexicon, name);
        *end = local;
    }
    scanner->bracket_depth = 0;
    if (**end == '"' && strcasecmp(name->text, "INC") == 0) {
        word = keywords_look_up(scanner->syntax, scanner->lexicon,
                                names_intern_text(&scanner->lexicon->names, "INCLUDE"));
    }
    if (word->directive) {
        return directive_token(scanner, token, word->directive, end);
    }
    if (word->mnemonic >= 0) {
        token->code = word->mnemonic;
        scanner->is_in_condition = false;
        scanner->wants_text = false;
        scanner->after_comma = EXPECT_OPERAND;
        if (starts_comment(word->mnemonic, *end)) {
            *end += text_line_length(*end);
        }
        return TOKEN_Z80;
    }
    token->name = name;
    *end = zilog_statement_end(scanner->syntax, *end);
    return TOKEN_TEXT_CALL;
}

int zilog_statement_word(struct scanner *scanner, struct token *token, const char *text,
                         const char **end)
{
    struct name *name = names_intern_padded(&scanner->lexicon->names, text, *end - text);
    *end = text_skip_blanks(*end);
    return statement_token(scanner, token, name, text, end);
}

static bool follows_separator(const struct scanner *scanner, const char *text)
{
    const char *separator = scanner->separator_end;
    return separator && !memchr(separator, '\n', text - separator);
}

static bool is_statement_before_colon(struct scanner *scanner, const char *text,
                                      const char *word_end, const char *colon)
{
    const struct word *word = keywords_look_up_text(scanner, text, word_end);
    bool is_spaced = colon > word_end;
    if (follows_separator(scanner, text)) {
        return is_spaced || (text == scanner->separator_end && is_whole_statement(word));
    }
    return is_spaced && word->mnemonic >= 0 && is_separator(scanner, colon);
}

static int word_before_colon(struct scanner *scanner, struct token *token, const char *text,
                             const char *word_end, const char **end)
{
    const char *colon = text_skip_blanks(word_end);
    bool is_indented = !is_in_first_column(scanner, text);
    enum label_reach reach = LABEL_HERE;
    if ((is_indented || colon > word_end) && scanner->syntax->has_separators) {
        if (is_indented && is_statement_before_colon(scanner, text, word_end, colon)) {
            *end = word_end;
            return zilog_statement_word(scanner, token, text, end);
        }
        if (colon > word_end || keywords_look_up_text(scanner, text, word_end)->mnemonic >= 0) {
            reach = LABEL_LIKE_STATEMENT;
        }
    }
    *end = text_skip_blanks(colon + 1);
    return label(scanner, token, text, word_end, reach);
}

/* `name = e` is `name DEFL e`. */
static int equals_token(struct scanner *scanner, struct token *token, const char **end)
{
    struct name *name = names_intern_text(&scanner->lexicon->names, "DEFL");
    scanner->bracket_depth = 0;
    return directive_token(
        scanner, token, keywords_look_up(scanner->syntax, scanner->lexicon, name)->directive, end);
}

int zilog_first_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end)
{
    const struct syntax *syntax = scanner->syntax;
    uint8_t following = **end;
    const char *longest = following <= ' ' ? *end : zilog_label_end(syntax, *end);
    const char *next = text_skip_blanks(longest);
    if (*next == ':' && longest > text) {
        return word_before_colon(scanner, token, text, longest, end);
    }
    if (*end == text && *text != '{') {
        *end = text + 1;
        if (*text == '=' && syntax->has_classic_spellings) {
            return equals_token(scanner, token, end);
        }
        return literal_bad(scanner, "expected an instruction, a directive or a label");
    }
    const char *name_end = zilog_whole_name(syntax, *end);
    struct name *name = names_intern_padded(&scanner->lexicon->names, text, name_end - text);
    *end = name_end == longest ? next : text_skip_blanks(name_end);
    if (syntax->has_classic_spellings) {
        const struct word *word = keywords_look_up(syntax, scanner->lexicon, name);
        if (word->mnemonic < 0 && is_bare_label(scanner, word, text, *end)) {
            return label(scanner, token, text, name_end, LABEL_BARE);
        }
        if (is_new_word(word->directive) && is_label_place(scanner, text)) {
            *end = text; /* to be scanned again, as the directive */
            return label(scanner, token, text, name_end, LABEL_IF_CALL);
        }
    }
    return statement_token(scanner, token, name, text, end);
}
