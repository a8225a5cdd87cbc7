#include "lexer/zilog_tokens.h"

#include "base/memory.h"
#include "base/text.h"
#include "lexer/keywords.h"
#include "lexer/literals.h"
#include "lexer/tokens.h"
#include "lexer/zilog_operators.h"
#include "lexer/zilog_text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_REGISTER = 3 };

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool ends_statement(char c)
{
    return c == '\n' || c == ';' || c == '#';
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

static const char *rest_of_name(const struct syntax *syntax, const char *text)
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
    return isdigit((uint8_t)*text) ? text : rest_of_name(syntax, text);
}

/* The pattern has matched the usual characters of a name; few names go on from there. */
static const char *whole_name(const struct syntax *syntax, const char *end)
{
    return *end == '{' || syntax->has_comet_names ? rest_of_name(syntax, end) : end;
}

void zilog_name_token(struct names *names, struct token *token, const char *text, size_t length)
{
    bool is_local = text[0] == '@';
    token->code = memchr(text, '{', length) ? OP_COMPUTED_NAME : is_local ? OP_LOCAL : OP_SYMBOL;
    token->detail = LOCAL_NEAREST;
    if (token->code == OP_LOCAL && length > 1 && (text[1] == '-' || text[1] == '+')) {
        char *plain = arena_copy(&names->arena, text + 1, length - 1);
        plain[0] = '@';
        token->detail = text[1] == '-' ? LOCAL_BACK : LOCAL_AHEAD;
        token->name = names_intern(names, plain, length - 1);
    } else {
        token->name = names_intern(names, text, length);
    }
}

static const struct word *look_up(struct scanner *scanner, const char *text, const char *end)
{
    return keywords_look_up(scanner->syntax, scanner->arena,
                            names_intern_padded(scanner->names, text, end - text));
}

static int label(struct scanner *scanner, struct token *token, const char *text, const char *end,
                 enum label_reach reach)
{
    zilog_name_token(scanner->names, token, text, end - text);
    token->detail = reach;
    return TOKEN_LABEL;
}

/* Before a colon, anything without a blank is a label, as in pyz80. */
static const char *label_end(const struct syntax *syntax, const char *text)
{
    for (;;) {
        text = rest_of_name(syntax, text);
        if ((uint8_t)*text <= ' ' || is_one_of(*text, ":;#\"'")) {
            return text;
        }
        text++;
    }
}

static bool lays_down_bytes(const struct word *word)
{
    enum statement_kind kind = word->directive ? word->directive->code : STMT_BAD;
    return word->mnemonic >= 0 || kind == STMT_BYTES || kind == STMT_WORDS || kind == STMT_SPACE;
}

static bool takes_a_name(const struct word *word)
{
    int kind = word->directive ? word->directive->token : TOKEN_BAD;
    return kind == TOKEN_NAMING || kind == TOKEN_TEXT_MACRO;
}

static bool starts_line(const struct scanner *scanner, const char *text)
{
    const char *before = text_trim_end(scanner->text, text);
    return before == scanner->text || before[-1] == '\n';
}

static bool is_bare_label(struct scanner *scanner, const struct word *word, const char *text,
                          const char *next)
{
    bool is_in_first_column = text == scanner->text || text[-1] == '\n';
    const struct keyword *directive = word->directive;
    bool is_in_place =
        is_in_first_column || (scanner->syntax->has_classic_meanings && starts_line(scanner, text));
    if (directive && !(is_in_place && directive->flags & KEYWORD_MAY_BE_LABEL)) {
        return false;
    }
    if (!directive && is_in_place) {
        return true;
    }
    if (ends_statement(*next)) {
        return directive && directive->least_arguments > 0;
    }
    const char *next_end = zilog_name_end(scanner->syntax, next);
    const struct word *second = look_up(scanner, next, next_end);
    bool stands_alone = text_is_blank(*next_end) || ends_statement(*next_end);
    return stands_alone && (takes_a_name(second) || (directive && lays_down_bytes(second)));
}

static int directive_token(struct scanner *scanner, struct token *token,
                           const struct keyword *keyword, const char **end)
{
    if (keyword->code == STMT_EQU || keyword->code == STMT_SPACE || keyword->code == STMT_ELSE) {
        const char *after = zilog_name_end(scanner->syntax, *end);
        bool has_operand = text_is_blank(*after) || *after == '(';
        const struct keyword *pair = keywords_find_pair(keyword, *end, after - *end);
        if (pair && has_operand && !ends_statement(*text_skip_blanks(after))) {
            keyword = pair;
            *end = after;
        }
    }
    bool needs_name = keyword->token == TOKEN_NAMING || keyword->token == TOKEN_TEXT_MACRO;
    if (needs_name && starts_line(scanner, scanner->text + (token->place - scanner->start))) {
        return literal_bad(
            scanner, arena_printf(scanner->arena, "%s needs a label before it", keyword->text));
    }
    token->keyword = keyword;
    scanner->wants_text = keyword->flags & KEYWORD_TAKES_TEXT;
    scanner->after_comma = keyword->token == TOKEN_REPEAT ? EXPECT_STATEMENT : EXPECT_VALUE;
    if (**end == '#' && keyword->most_arguments == 0) {
        *end += text_line_length(*end);
    }
    if (keyword->token == TOKEN_TEXT_MACRO) {
        const char *heading = *end;
        *end = zilog_statement_end(scanner->syntax, heading);
        struct string *parameters = string_create(scanner->arena, heading, *end - heading + 1);
        parameters->bytes[*end - heading] = '\n';
        token->code = OP_STRING;
        token->string = parameters;
    }
    return keyword->token;
}

/* `*end` is past the word and the blanks after it. */
static int statement_token(struct scanner *scanner, struct token *token, struct name *name,
                           const char *text, const char **end)
{
    const struct word *word = keywords_look_up(scanner->syntax, scanner->arena, name);
    const char *local = word->mnemonic < 0 ? memchr(text, '@', name->length) : NULL;
    if (local && local > text) {
        /* As in djnz@loop. */
        name = names_intern_padded(scanner->names, text, local - text);
        word = keywords_look_up(scanner->syntax, scanner->arena, name);
        *end = local;
    }
    scanner->bracket_depth = 0;
    if (**end == '"' && strcasecmp(name->text, "INC") == 0) {
        word = keywords_look_up(scanner->syntax, scanner->arena,
                                names_intern_text(scanner->names, "INCLUDE"));
    }
    if (word->directive) {
        return directive_token(scanner, token, word->directive, end);
    }
    if (word->mnemonic >= 0) {
        token->code = word->mnemonic;
        scanner->wants_text = false;
        scanner->after_comma = EXPECT_OPERAND;
        if (**end == '#' && !z80_can_start_with_value(word->mnemonic)) {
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
    struct name *name = names_intern_padded(scanner->names, text, *end - text);
    *end = text_skip_blanks(*end);
    return statement_token(scanner, token, name, text, end);
}

int zilog_first_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end)
{
    const struct syntax *syntax = scanner->syntax;
    const char *longest = (uint8_t) * *end <= ' ' ? *end : label_end(syntax, *end);
    const char *next = text_skip_blanks(longest);
    if (*next == ':' && longest > text) {
        *end = text_skip_blanks(next + 1);
        return label(scanner, token, text, longest, LABEL_HERE);
    }
    if (*end == text && *text != '{') {
        *end = text + 1;
        return literal_bad(scanner, "expected an instruction, a directive or a label");
    }
    const char *name_end = whole_name(syntax, *end);
    struct name *name = names_intern_padded(scanner->names, text, name_end - text);
    *end = name_end == longest ? next : text_skip_blanks(name_end);
    if (syntax->has_classic_spellings) {
        const struct word *word = keywords_look_up(syntax, scanner->arena, name);
        if (word->mnemonic < 0 && is_bare_label(scanner, word, text, *end)) {
            return label(scanner, token, text, name_end, LABEL_BARE);
        }
    }
    return statement_token(scanner, token, name, text, end);
}

/* DEFINED takes raw text, since a name given to -D may hold anything. */
static int defined_token(struct scanner *scanner, struct token *token, const char **end)
{
    const char *name = text_skip_blanks(*end);
    const char *close = name + strcspn(name, ")\n");
    *end = close + (*close == ')');
    if (*close != ')' || close == name) {
        return literal_bad(scanner, "expected a name and ')' after DEFINED(");
    }
    zilog_name_token(scanner->names, token, name, text_trim_end(name, close) - name);
    return TOKEN_DEFINED;
}

static int function_token(struct scanner *scanner, struct token *token, const char **end)
{
    int kind = literal_function(scanner, token, end);
    if (kind == TOKEN_FUNCTION) {
        scanner->wants_text |= token->keyword->flags & KEYWORD_TAKES_TEXT;
        scanner->bracket_depth++;
    }
    return kind == TOKEN_DEFINED ? defined_token(scanner, token, end) : kind;
}

static enum operation classic_unary_word(const struct name *name)
{
    static const struct {
        const char *text;
        enum operation operation;
    } words[] = {{"NOT", OP_COMPLEMENT}, {"HIGH", OP_HIGH}, {"LOW", OP_LOW}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(name->text, words[i].text) == 0) {
            return words[i].operation;
        }
    }
    return OP_BAD;
}

int zilog_value_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end)
{
    const char *matched_end = *end;
    *end = whole_name(scanner->syntax, *end);
    if (*end == matched_end && *text != '@') {
        token->code = OP_SYMBOL;
        token->name = names_intern_padded(scanner->names, text, *end - text);
    } else {
        zilog_name_token(scanner->names, token, text, *end - text);
    }
    if (scanner->syntax->has_classic_meanings && classic_unary_word(token->name) != OP_BAD) {
        return zilog_unary_operator(scanner->syntax, token, classic_unary_word(token->name));
    }
    *end = text_skip_blanks(*end);
    if (**end != '(') {
        return TOKEN_SYMBOL;
    }
    (*end)++;
    return function_token(scanner, token, end);
}

static bool ends_operand(char c)
{
    return c == ',' || ends_statement(c);
}

static struct z80_operand find_register(struct scanner *scanner, const char *text, const char *end)
{
    bool is_short = end > text && end - text <= LONGEST_REGISTER;
    return is_short ? look_up(scanner, text, end)->z80_register : (struct z80_operand){0};
}

int zilog_operand_word(struct scanner *scanner, struct token *token, const char *text,
                       const char **end)
{
    const char *name_end = whole_name(scanner->syntax, *end);
    const char *next = text_skip_blanks(name_end);
    if (ends_operand(*next)) {
        token->z80_operand = find_register(scanner, text, name_end);
        if (token->z80_operand.kind != ARG_NONE) {
            *end = next;
            return TOKEN_REGISTER;
        }
    }
    return zilog_value_word(scanner, token, text, end);
}

int zilog_operand_bracket(struct scanner *scanner, struct token *token, const char **end)
{
    const char *name = text_skip_blanks(*end);
    const char *name_end = zilog_name_end(scanner->syntax, name);
    const char *next = text_skip_blanks(name_end);
    token->z80_operand = z80_in_brackets(find_register(scanner, name, name_end));
    if (token->z80_operand.kind != ARG_NONE && *next == ')') {
        const char *after = text_skip_blanks(next + 1);
        if (ends_operand(*after)) {
            *end = after;
            return TOKEN_REGISTER;
        }
    }
    scanner->bracket_depth++;
    if (token->z80_operand.index && token->z80_operand.kind && (*next == '+' || *next == '-')) {
        token->z80_operand.has_displacement = true;
        *end = next;
        return TOKEN_OPEN_INDEX;
    }
    return TOKEN_OPEN;
}
