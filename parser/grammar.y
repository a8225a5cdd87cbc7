/*
 * One grammar for both syntaxes. The scanners sort words into kinds of statement and operators
 * into levels of precedence, and each produces only some of these tokens.
 */

%require "3.6"
%expect 0
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {TOKEN_}
%define api.token.raw
%define api.header.include {"lexer/tokens.h"}
%define parse.error custom
%param {struct parse *parse}

%code requires {
#include "lexer/scanner.h"

struct parse;
}

%code {
#include "parser/actions.h"

#define grammar_lex(value, parse) read_token((parse), &(value)->token)

#define CALL(function, ...) expr_call(parse, function, (const struct expr *[]){__VA_ARGS__, NULL})

/* Each open bracket or pending operator takes a few entries. */
#define YYMAXDEPTH (4 * EXPRESSION_DEPTH_LIMIT)

/* bison calls this only when its stack is full; the caller reports that. */
#define grammar_error(parse, message) ((void)(parse))
}

/* bison copies a value at every step, and anything wider than a pointer doubles its time. */
%union {
    const struct token *token;
    struct expr *expr;
}

%token GOAL_STATEMENTS GOAL_EXPRESSION
%token <token> END BAD STRAY

/* What starts a statement. NAMING and TEXT_MACRO follow the label that they name. */
%token <token> LABEL BRACE ASSIGN LET DIRECTIVE NAMING MACRO TEXT_MACRO PRINT REPEAT
%token <token> MACRO_THEN_NAME M6502 Z80 CALL TEXT_CALL

/* For speed: a simple instruction with its operand and its END, and a number with its comma. */
%token <token> WHOLE_M6502 WHOLE_Z80 LIST_ITEM

/* FUNCTION and OPERAND include their opening bracket, and OPEN_INDEX its register. */
%token <token> LEAF SYMBOL DEFINED FUNCTION OPERAND ARGUMENT_NAME REGISTER
%token <token> OPEN OPEN_POINTER OPEN_INDEX CLOSE COMMA HASH TILDE

%precedence <token> LOOSEST_UNARY
%left <token> LOGICAL_OR
%left <token> LOGICAL_AND
%left <token> CHAIN
%left <token> OR
%left <token> XOR
%left <token> AND
%precedence <token> LOOSE_UNARY
%left <token> COMPARE
%precedence <token> UNARY_OF_SUM
%left <token> SHIFT
%left <token> SUM
%left <token> PRODUCT
%left <token> LEFT_POWER
%precedence <token> UNARY
%right <token> RIGHT_POWER

%type <expr> expr macro_value
%type <token> equals

%initial-action {
    yychar = parse->goal == SCAN_EXPRESSION ? TOKEN_GOAL_EXPRESSION : TOKEN_GOAL_STATEMENTS;
    $$.token = NULL;
}

%%

input
    : GOAL_STATEMENTS statements
    | GOAL_EXPRESSION expr END              { parse->expression = $2; }
    ;

statements
    : %empty
    | statements statement
    | statements WHOLE_M6502                { add_whole_m6502(parse, $2); }
    | statements WHOLE_Z80                  { add_whole_z80(parse, $2); }
    | statements faulty END                 { yyerrok; }
    ;

statement
    : LABEL                                 { add_label(parse, $1); }
    | BRACE                                 { add_statement(parse, $1->code, $1->place); }
    | M6502 m6502_operand END               { add_m6502(parse, $1); }
    | Z80 END                               { add_z80(parse, $1); }
    | Z80 z80_operand END                   { add_z80(parse, $1); }
    | Z80 z80_operand COMMA z80_operand END { add_z80(parse, $1); }
    | DIRECTIVE END                         { add_directive(parse, $1); }
    | DIRECTIVE arguments END               { add_directive(parse, $1); }
    | DIRECTIVE list_items arguments END    { add_directive(parse, $1); }
    | PRINT print_items END                 { add_directive(parse, $1); }
    | REPEAT repeat_count COMMA             { add_directive(parse, $1); }
    | LET setting END                       { add_directive(parse, $1); }
    | MACRO macro_name END                  { add_directive(parse, $1); }
    | MACRO macro_name parameters END       { add_directive(parse, $1); }
    | ASSIGN expr END                       { add_assignment(parse, $1, $2); }
    | LABEL NAMING END                      { add_naming(parse, $1, $2); }
    | LABEL NAMING arguments END            { add_naming(parse, $1, $2); }
    | LABEL TEXT_MACRO END                  { add_text_macro(parse, $1, $2); }
    | MACRO_THEN_NAME END                   { add_macro_then_name(parse, $1); }
    | CALL END                              { add_value_call(parse, $1); }
    | CALL macro_arguments END              { add_value_call(parse, $1); }
    | TEXT_CALL END                         { add_text_call(parse, $1); }
    ;

/* bison drops the rest of the statement, so a bad one costs one error. */
faulty
    : error                                 { recover(parse, NULL); }
    | M6502 error                           { recover(parse, $1); }
    | Z80 error                             { recover(parse, $1); }
    | CALL error                            { recover_call(parse, $1); }
    | PRINT error                           { recover(parse, $1); }
    | REPEAT error                          { recover(parse, $1); }
    | LET error                             { recover(parse, $1); }
    | DIRECTIVE error                       { recover_directive(parse, $1); }
    | MACRO error                           { recover_directive(parse, $1); }
    | ASSIGN error                          { recover_assignment(parse, $1); }
    | LABEL NAMING error                    { recover_naming(parse, $1, $2); }
    ;

arguments
    : expr                                  { push_argument(parse, $1); }
    | arguments COMMA expr                  { push_argument(parse, $3); }
    ;

list_items
    : LIST_ITEM                             { push_argument(parse, expr_leaf(parse, $1)); }
    | list_items LIST_ITEM                  { push_argument(parse, expr_leaf(parse, $2)); }
    ;

repeat_count
    : expr                                  { push_argument(parse, $1); }
    ;

print_items
    : %empty
    | print_items COMMA
    | print_items expr                      { push_argument(parse, $2); }
    | print_items TILDE expr                { push_argument(parse, expr_apply(parse, OP_PRINT_HEX, $2->place, $3)); }
    ;

equals
    : COMPARE
    | CHAIN
    | PRODUCT
    ;

setting
    : SYMBOL equals expr                    { push_setting(parse, $1, $2, $3); }
    ;

macro_name
    : SYMBOL                                { push_argument(parse, expr_name(parse, $1)); }
    ;

parameters
    : parameter
    | parameters COMMA parameter
    ;

parameter
    : SYMBOL                                { push_argument(parse, expr_name(parse, $1)); }
    | SYMBOL equals macro_value             { push_setting(parse, $1, $2, $3); }
    ;

macro_arguments
    : macro_argument
    | macro_arguments COMMA macro_argument
    ;

macro_argument
    : macro_value                           { push_argument(parse, $1); }
    | ARGUMENT_NAME macro_value             { push_argument(parse, expr_named(parse, $1, $2)); }
    ;

macro_value
    : expr
    | HASH expr                             { $$ = expr_shaped(parse, $1->place, SHAPE_IMMEDIATE, $2); }
    ;

m6502_operand
    : %empty                                { set_m6502_operand(parse, SHAPE_EMPTY, NULL); }
    | HASH expr                             { set_m6502_operand(parse, SHAPE_IMMEDIATE, $2); }
    | expr                                  { set_m6502_operand(parse, SHAPE_PLAIN, $1); }
    | expr COMMA SYMBOL                     { set_m6502_indexed(parse, SHAPE_PLAIN, $1, $3); }
    | OPEN_POINTER expr CLOSE               { set_m6502_operand(parse, SHAPE_POINTER, $2); }
    | OPEN_POINTER expr COMMA SYMBOL CLOSE  { set_m6502_indexed(parse, SHAPE_POINTER_X, $2, $4); }
    | OPEN_POINTER expr CLOSE COMMA SYMBOL  { set_m6502_indexed(parse, SHAPE_POINTER_Y, $2, $5); }
    ;

z80_operand
    : REGISTER                              { push_z80_operand(parse, $1, NULL); }
    | OPEN_INDEX expr CLOSE                 { push_z80_operand(parse, $1, $2); }
    | expr                                  { push_z80_operand(parse, NULL, $1); }
    ;

expr
    : LEAF                                  { $$ = expr_leaf(parse, $1); }
    | SYMBOL                                { $$ = expr_name(parse, $1); }
    | DEFINED                               { $$ = expr_apply(parse, OP_DEFINED, $1->place, expr_name(parse, $1)); }
    | OPEN expr CLOSE                       { $$ = expr_bracket($2); }
    | OPERAND m6502_operand CLOSE           { $$ = expr_operand(parse, $1->place); }
    | FUNCTION CLOSE                        { $$ = CALL($1, NULL); }
    | FUNCTION expr CLOSE                   { $$ = CALL($1, $2); }
    | FUNCTION expr COMMA expr CLOSE        { $$ = CALL($1, $2, $4); }
    | FUNCTION expr COMMA expr COMMA expr CLOSE { $$ = CALL($1, $2, $4, $6); }
    | FUNCTION expr COMMA expr COMMA expr COMMA expr CLOSE { $$ = CALL($1, $2, $4, $6, $8); }
    | LOOSEST_UNARY expr                    { $$ = expr_apply(parse, $1->code, $1->place, $2); }
    | LOOSE_UNARY expr                      { $$ = expr_apply(parse, $1->code, $1->place, $2); }
    | UNARY_OF_SUM expr                     { $$ = expr_apply(parse, $1->code, $1->place, $2); }
    | UNARY expr                            { $$ = expr_apply(parse, $1->code, $1->place, $2); }
    | expr LOGICAL_OR expr                  { $$ = expr_binary(parse, $1, $2, $3); }
    | expr LOGICAL_AND expr                 { $$ = expr_binary(parse, $1, $2, $3); }
    | expr CHAIN expr                       { $$ = expr_chain(parse, $1, $2, $3); }
    | expr OR expr                          { $$ = expr_binary(parse, $1, $2, $3); }
    | expr XOR expr                         { $$ = expr_binary(parse, $1, $2, $3); }
    | expr AND expr                         { $$ = expr_binary(parse, $1, $2, $3); }
    | expr COMPARE expr                     { $$ = expr_compare(parse, $1, $2, $3); }
    | expr SHIFT expr                       { $$ = expr_binary(parse, $1, $2, $3); }
    | expr SUM expr                         { $$ = expr_binary(parse, $1, $2, $3); }
    | expr PRODUCT expr                     { $$ = expr_binary(parse, $1, $2, $3); }
    | expr LEFT_POWER expr                  { $$ = expr_binary(parse, $1, $2, $3); }
    | expr RIGHT_POWER expr                 { $$ = expr_binary(parse, $1, $2, $3); }
    ;

%%

/* Of the tokens that would have done, the most telling. */
static enum expected_token most_telling(const yypcontext_t *context)
{
    static const struct {
        int token;
        enum expected_token expectation;
    } order[] = {
        {TOKEN_LEAF, EXPECTED_VALUE},  {TOKEN_SYMBOL, EXPECTED_NAME},
        {TOKEN_END, EXPECTED_END},     {TOKEN_CLOSE, EXPECTED_CLOSE},
        {TOKEN_COMMA, EXPECTED_COMMA},
    };
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        for (int j = 0; j < count; j++) {
            if ((int)expected[j] == order[i].token) {
                return order[i].expectation;
            }
        }
    }
    return EXPECTED_EQUALS;
}

static int yyreport_syntax_error(const yypcontext_t *context, struct parse *parse)
{
    note_syntax_error(parse, most_telling(context), yypcontext_token(context));
    return 0;
}
