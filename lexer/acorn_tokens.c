#include "lexer/acorn_tokens.h"

#include "base/text.h"
#include "lexer/acorn_operands.h"
#include "lexer/keywords.h"
#include "lexer/literals.h"
#include "lexer/tokens.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MNEMONIC_LENGTH = 3 };

const char *acorn_name_end(const char *text)
{
    if (!isalpha((uint8_t)*text) && *text != '_') {
        return text;
    }
    while (isalnum((uint8_t)*text) || *text == '_') {
        text++;
    }
    return text + (*text == '%' || *text == '$');
}

int acorn_label(struct scanner *scanner, struct token *token, const char *name, size_t length,
                enum label_reach reach)
{
    token->name = names_intern_padded(&scanner->lexicon->names, name, length);
    token->code = OP_SYMBOL;
    token->detail = reach;
    return TOKEN_LABEL;
}

static int assignment(struct token *token, const char *equals, const char **end)
{
    bool is_conditional = equals[1] == '?';
    token->code = is_conditional ? STMT_ASSIGN_IF_NEW : STMT_ASSIGN;
    *end = text_skip_blanks(equals + 1 + is_conditional);
    return TOKEN_ASSIGN;
}

static int instruction(struct token *token, int mnemonic, const char *after, const char **end)
{
    bool is_wide = after[0] == '.' && (after[1] | 0x20) == 'w';
    token->code = mnemonic;
    token->detail = is_wide;
    *end = text_skip_blanks(after + 2 * is_wide);
    return TOKEN_M6502;
}

/* A name such as ORIGINAL could also be OR IGINAL, but then only ",X" could follow it. */
static bool has_mode_after(const char *text)
{
    text = text_skip_blanks(text);
    if (*text != ',') {
        return false;
    }
    text = text_skip_blanks(text + 1);
    return toupper((uint8_t)*text) != 'X' || acorn_name_end(text) > text + 1;
}

/* A string, or a name that cannot be taken for an operator, as it would be after an operand. */
static bool starts_file_name(const char *text)
{
    static const char *const operators[] = {"AND", "DIV", "EOR", "MOD", "OR"};
    const char *end = acorn_name_end(text);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        size_t length = strlen(operators[i]);
        if (strncasecmp(text, operators[i], length) == 0) {
            return text + length < end && has_mode_after(end);
        }
    }
    return *text == '"' || end > text;
}

int acorn_first_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end)
{
    const char *next = text_skip_blanks(*end);
    token->name = names_intern_padded(&scanner->lexicon->names, text, *end - text);
    scanner->is_in_condition = false;
    if (*next == '=') {
        return assignment(token, next, end);
    }
    const struct word *word = keywords_look_up(scanner->syntax, scanner->lexicon, token->name);
    if (word->directive && word->directive->flags & KEYWORD_MAY_BE_CRUNCHED &&
        !scanner->syntax->wants_whole_mnemonics && !starts_file_name(next)) {
        return instruction(token, word->mnemonic, text + MNEMONIC_LENGTH, end);
    }
    if (word->directive) {
        token->keyword = word->directive;
        scanner->is_in_condition = word->directive->flags & KEYWORD_TAKES_CONDITION;
        *end = text_skip_blanks(text + word->length);
        return word->directive->token;
    }
    if (word->mnemonic >= 0) {
        if (*end == text + MNEMONIC_LENGTH &&
            acorn_take_simple_operand(scanner, token, text, &next)) {
            token->code = word->mnemonic;
            *end = next;
            return TOKEN_WHOLE_M6502;
        }
        return instruction(token, word->mnemonic, text + word->length, end);
    }
    *end = next;
    return TOKEN_CALL;
}

int acorn_value_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end)
{
    token->name = names_intern_padded(&scanner->lexicon->names, text, *end - text);
    token->code = OP_SYMBOL;
    if (**end != '(') {
        return TOKEN_SYMBOL;
    }
    *end = text_skip_blanks(*end + 1);
    return literal_function(scanner, token, end);
}
