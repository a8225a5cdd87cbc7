#include "lexer/zilog_operators.h"

#include "lexer/tokens.h"

/* Each operator's level of precedence and its meaning, in pyz80 and in classic assemblers. */
static const struct {
    uint8_t kind;
    uint8_t classic_kind;
    uint8_t classic_operation;
} operators[OP_COUNT] = {
    [OP_POWER] = {TOKEN_RIGHT_POWER, TOKEN_RIGHT_POWER, OP_POWER},
    [OP_MULTIPLY] = {TOKEN_PRODUCT, TOKEN_PRODUCT, OP_MULTIPLY},
    [OP_DIVIDE] = {TOKEN_PRODUCT, TOKEN_PRODUCT, OP_DIVIDE_16},
    [OP_FLOOR_DIVIDE] = {TOKEN_PRODUCT, TOKEN_PRODUCT, OP_DIVIDE_16},
    [OP_FLOOR_MODULO] = {TOKEN_PRODUCT, TOKEN_PRODUCT, OP_MODULO_16},
    [OP_ADD] = {TOKEN_SUM, TOKEN_SUM, OP_ADD},
    [OP_SUBTRACT] = {TOKEN_SUM, TOKEN_SUM, OP_SUBTRACT},
    [OP_SHIFT_LEFT] = {TOKEN_SHIFT, TOKEN_PRODUCT, OP_SHIFT_LEFT},
    [OP_SHIFT_RIGHT] = {TOKEN_SHIFT, TOKEN_PRODUCT, OP_SHIFT_RIGHT_16},
    [OP_AND] = {TOKEN_AND, TOKEN_AND, OP_AND},
    [OP_XOR] = {TOKEN_XOR, TOKEN_OR, OP_XOR},
    [OP_OR] = {TOKEN_OR, TOKEN_OR, OP_OR},
    [OP_EQUAL] = {TOKEN_CHAIN, TOKEN_COMPARE, OP_EQUAL},
    [OP_NOT_EQUAL] = {TOKEN_CHAIN, TOKEN_COMPARE, OP_NOT_EQUAL},
    [OP_LESS] = {TOKEN_CHAIN, TOKEN_COMPARE, OP_LESS},
    [OP_LESS_OR_EQUAL] = {TOKEN_CHAIN, TOKEN_COMPARE, OP_LESS_OR_EQUAL},
    [OP_GREATER] = {TOKEN_CHAIN, TOKEN_COMPARE, OP_GREATER},
    [OP_GREATER_OR_EQUAL] = {TOKEN_CHAIN, TOKEN_COMPARE, OP_GREATER_OR_EQUAL},
    [OP_PLUS] = {TOKEN_UNARY, TOKEN_LOOSE_UNARY, OP_PLUS},
    [OP_NEGATE] = {TOKEN_UNARY, TOKEN_LOOSE_UNARY, OP_NEGATE},
    [OP_COMPLEMENT] = {TOKEN_UNARY, TOKEN_LOOSE_UNARY, OP_COMPLEMENT},
    [OP_LOW] = {TOKEN_UNARY, TOKEN_LOOSEST_UNARY, OP_LOW},
    [OP_HIGH] = {TOKEN_UNARY, TOKEN_LOOSEST_UNARY, OP_HIGH},
};

int zilog_unary_operator(const struct syntax *syntax, struct token *token, enum operation operation)
{
    token->code = operation;
    token->detail = 0;
    return syntax->has_classic_meanings ? operators[operation].classic_kind
                                        : operators[operation].kind;
}

int zilog_binary_operator(const struct syntax *syntax, struct token *token,
                          enum operation operation)
{
    bool is_classic = syntax->has_classic_meanings;
    if (operation == OP_DIVIDE && syntax->divides_integers) {
        operation = OP_FLOOR_DIVIDE;
    }
    token->code = is_classic ? operators[operation].classic_operation : operation;
    token->detail = is_classic ? COMPARES_WORDS : TRUE_IS_ONE;
    if (syntax->has_no_precedence) {
        return TOKEN_PRODUCT;
    }
    return is_classic ? operators[operation].classic_kind : operators[operation].kind;
}
