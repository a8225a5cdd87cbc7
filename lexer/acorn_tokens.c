#include "lexer/acorn_tokens.h"

#include "base/text.h"
#include "lexer/keywords.h"
#include "lexer/literals.h"
#include "lexer/tokens.h"

#include <ctype.h>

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

int acorn_first_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end)
{
    const char *next = text_skip_blanks(*end);
    token->name = names_intern(scanner->names, text, *end - text);
    if (*next == '=') {
        return assignment(token, next, end);
    }
    const struct word *word = keywords_look_up(scanner->syntax, scanner->arena, token->name);
    if (word->directive) {
        token->keyword = word->directive;
        *end = text_skip_blanks(text + word->length);
        return word->directive->token;
    }
    if (word->mnemonic >= 0) {
        return instruction(token, word->mnemonic, text + word->length, end);
    }
    *end = next;
    return TOKEN_CALL;
}

int acorn_value_word(struct scanner *scanner, struct token *token, const char *text,
                     const char **end)
{
    token->name = names_intern(scanner->names, text, *end - text);
    token->code = OP_SYMBOL;
    if (**end != '(') {
        return TOKEN_SYMBOL;
    }
    *end = text_skip_blanks(*end + 1);
    return literal_function(scanner, token, end);
}
