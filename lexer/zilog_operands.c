/* A word or a bracket where a value is due: a register, a symbol, a function or an operator. */
#include "base/text.h"
#include "lexer/keywords.h"
#include "lexer/literals.h"
#include "lexer/zilog_names.h"
#include "lexer/zilog_operators.h"
#include "lexer/zilog_text.h"
#include "lexer/zilog_tokens.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_REGISTER = 3 };

/* DEFINED takes raw text, since a name given to -D may hold anything. */
static int defined_token(struct scanner *scanner, struct token *token, const char **end)
{
    const char *name = text_skip_blanks(*end);
    const char *close = name + strcspn(name, ")\n");
    *end = close + (*close == ')');
    if (*close != ')' || close == name) {
        return literal_bad(scanner, "expected a name and ')' after DEFINED(");
    }
    zilog_name_token(&scanner->lexicon->names, token, name, text_trim_end(name, close) - name);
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

/* Before any other character, such as a minus sign, HIGH and LOW may be symbols. */
static inline bool starts_only_values(char c)
{
    return isalnum((uint8_t)c) || c == '_' || c == '.' || c == '@' || c == '$' || c == '(';
}

int zilog_value_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end)
{
    const char *matched_end = *end;
    *end = zilog_whole_name(scanner->syntax, *end);
    if (*end == matched_end && *text != '@') {
        token->code = OP_SYMBOL;
        token->name = names_intern_padded(&scanner->lexicon->names, text, *end - text);
    } else {
        zilog_name_token(&scanner->lexicon->names, token, text, *end - text);
    }
    if (scanner->syntax->has_classic_meanings && classic_unary_word(token->name) != OP_BAD) {
        return zilog_unary_operator(scanner, token, classic_unary_word(token->name));
    }
    *end = text_skip_blanks(*end);
    if (starts_only_values(**end) && scanner->syntax->has_classic_spellings) {
        enum operation operation = classic_unary_word(token->name);
        if (operation == OP_HIGH || operation == OP_LOW) {
            return zilog_unary_operator(scanner, token, operation);
        }
    }
    if (**end != '(') {
        return TOKEN_SYMBOL;
    }
    (*end)++;
    return function_token(scanner, token, end);
}

static bool ends_operand(char c)
{
    return c == ',' || zilog_ends_statement(c);
}

static inline struct z80_operand find_register(struct scanner *scanner, const char *text,
                                               const char *end)
{
    bool is_short = end > text && end - text <= LONGEST_REGISTER;
    return is_short ? keywords_look_up_text(scanner, text, end)->z80_register
                    : (struct z80_operand){0};
}

int zilog_operand_word(struct scanner *scanner, struct token *token, const char *text,
                       const char **end)
{
    const char *name_end = zilog_whole_name(scanner->syntax, *end);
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

/* Just past one to three letters, which may be in brackets; or NULL. */
static inline const char *short_word_end(const char *text)
{
    const char *word = text + (*text == '(');
    const char *end = word;
    while (end - word < LONGEST_REGISTER && (uint8_t)((*end | 0x20) - 'a') <= 'z' - 'a') {
        end++;
    }
    return end > word && (word == text || *end++ == ')') ? end : NULL;
}

static inline bool take_register(struct scanner *scanner, struct whole_z80_operand *operand,
                                 const char *text, const char *end)
{
    operand->form = *text == '(' ? z80_in_brackets(find_register(scanner, text + 1, end - 1))
                                 : find_register(scanner, text, end);
    return operand->form.kind != ARG_NONE;
}

static inline bool ends_line(char c)
{
    return c == '\n' || c == ';';
}

bool zilog_take_registers(struct scanner *scanner, struct token *token, const char *text,
                          const char **end)
{
    struct whole_z80_operand *operands = token->z80_operands;
    memset(token->z80_operands, 0, sizeof token->z80_operands);
    const char *first = *end;
    if (ends_line(*first)) {
        return true;
    }
    const char *first_end = short_word_end(first);
    const char *second = first_end && *first_end == ',' ? text_skip_blanks(first_end + 1) : NULL;
    const char *last_end = second ? short_word_end(second) : first_end;
    const char *after = last_end ? text_skip_blanks(last_end) : NULL;
    if (!after || !ends_line(*after) || last_end - text > UINT8_MAX ||
        !take_register(scanner, &operands[0], first, first_end) ||
        (second && !take_register(scanner, &operands[1], second, last_end))) {
        return false;
    }
    operands[0].offset = first - text;
    operands[1].offset = second ? second - text : 0;
    *end = after;
    return true;
}
