/* The word that starts a statement: a label, a directive, a mnemonic or a macro's name. */
#include "base/text.h"
#include "lexer/keywords.h"
#include "lexer/literals.h"
#include "lexer/zilog_labels.h"
#include "lexer/zilog_names.h"
#include "lexer/zilog_text.h"
#include "lexer/zilog_tokens.h"

#include <string.h>
#include <strings.h>

static int label(struct scanner *scanner, struct token *token, const char *text, const char *end,
                 enum label_reach reach)
{
    zilog_name_token(&scanner->lexicon->names, token, text, end - text);
    token->detail = reach;
    return TOKEN_LABEL;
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

static int word_before_colon(struct scanner *scanner, struct token *token, const char *text,
                             const char *word_end, const char **end)
{
    const char *colon = text_skip_blanks(word_end);
    bool is_indented = !is_in_first_column(scanner, text);
    enum label_reach reach = LABEL_HERE;
    if ((is_indented || colon > word_end) && scanner->syntax->has_separators) {
        if (is_indented && zilog_is_statement_before_colon(scanner, text, word_end, colon)) {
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
        if (word->mnemonic < 0 && zilog_is_bare_label(scanner, word, text, *end)) {
            return label(scanner, token, text, name_end, LABEL_BARE);
        }
        if (zilog_is_label_if_call(scanner, word, text)) {
            *end = text; /* to be scanned again, as the directive */
            return label(scanner, token, text, name_end, LABEL_IF_CALL);
        }
    }
    return statement_token(scanner, token, name, text, end);
}
