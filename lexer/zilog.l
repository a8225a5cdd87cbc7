/* The syntax of pyz80 and COMET, with the classic spellings. No word is reserved. */

%option reentrant prefix="zilog_" full 8bit never-interactive
%option noyywrap nodefault noinput nounput nounistd warn
%option noyyalloc noyyrealloc noyyfree

%{
#include "lexer/flex_support.h"
#include "lexer/zilog_operators.h"
#include "lexer/zilog_text.h"
#include "lexer/zilog_tokens.h"

#define END_LINE()                                                                                 \
    RESUME_AT(next_statement(yytext, TEXT_LIMIT, '#'));                                            \
    RETURN_THEN(TOKEN_END, INITIAL)

#define BINARY(operation) RETURN_THEN(zilog_binary_operator(scanner, token, operation), VALUE)
#define UNARY(operation) RETURN_THEN(zilog_unary_operator(scanner, token, operation), VALUE)

#define NUMBER(prefix_length, base)                                                                \
    BEGIN(OPERATOR);                                                                               \
    return literal_digits(scanner, token, yytext + (prefix_length), yyleng - (prefix_length), base)

#define CLASSIC_BINARY(operation)                                                                  \
    if (!scanner->syntax->has_classic_meanings) {                                                  \
        return TOKEN_STRAY;                                                                        \
    }                                                                                              \
    BINARY(operation)
%}

/*
 * INITIAL: a label or a statement is due. STATEMENT: only a statement, after FOR's comma. LIST: a
 * value, after nothing but DEFB or the like and numbers.
 */
%x STATEMENT VALUE LIST OPERAND OPERATOR

BLANKS [ \t]*
WORD   [A-Za-z_.@\x80-\xff][A-Za-z0-9_.@\x80-\xff]*
NAME   {WORD}|"@"[-+][A-Za-z0-9_.@\x80-\xff]*
HEX    [0-9A-Fa-f]+
TAIL   [A-Za-z0-9_]*

%%

%{
    struct scanner *scanner = yyextra;
    struct token *token = value;
%}

<*>[ \t\f]+             ;

<INITIAL>{
[;#\n]                  RESUME_AT(next_statement(yytext, TEXT_LIMIT, '#'));
{WORD}                  {
    const char *end = yytext + yyleng;
    int kind = zilog_first_word(scanner, token, yytext, &end);
    if (kind == TOKEN_Z80 && zilog_take_registers(scanner, token, yytext, &end)) {
        RESUME_AT(next_statement(end, TEXT_LIMIT, '#'));
        return TOKEN_WHOLE_Z80;
    }
    RESUME_AT(end);
    RETURN_THEN(kind, state_after(kind, token));
}
.                       {
    RESUME_AT(yytext);
    DECIDE(zilog_first_word(scanner, token, yytext, &end));
}
}

<STATEMENT>{
{WORD}                  { DECIDE(zilog_statement_word(scanner, token, yytext, &end)); }
.|\n                    {
    RESUME_AT(yytext);
    RETURN_THEN(literal_bad(scanner, "expected a statement to repeat"), VALUE);
}
}

<LIST>{
[0-9]{1,7}","{BLANKS}   return list_item(scanner, token, yytext, 10);
"&"[0-9A-Fa-f]{1,7}","{BLANKS} return list_item(scanner, token, yytext + 1, 16);
}

<VALUE,LIST,OPERAND,OPERATOR>{
[;#\n]                  END_LINE();

":"{BLANKS}             {
    if (!scanner->syntax->has_separators) {
        return TOKEN_STRAY;
    }
    scanner->separator_end = yytext + yyleng;
    RETURN_THEN(TOKEN_END, INITIAL);
}

","{BLANKS}             {
    static const int states[] = {
        [EXPECT_VALUE] = VALUE,
        [EXPECT_OPERAND] = OPERAND,
        [EXPECT_STATEMENT] = STATEMENT,
    };
    RETURN_THEN(TOKEN_COMMA, scanner->bracket_depth > 0 ? VALUE : states[scanner->after_comma]);
}

")"                     {
    scanner->bracket_depth--;
    RETURN_THEN(TOKEN_CLOSE, OPERATOR);
}
}

<OPERAND>{
{NAME}|(?i:"AF'")       { DECIDE(zilog_operand_word(scanner, token, yytext, &end)); }
"("                     { DECIDE(zilog_operand_bracket(scanner, token, &end)); }
}

<VALUE,LIST>{
{NAME}                  { DECIDE(zilog_value_word(scanner, token, yytext, &end)); }
"("                     {
    scanner->bracket_depth++;
    RETURN_THEN(TOKEN_OPEN, VALUE);
}
}

<VALUE,LIST,OPERAND>{
"{"                     {
    RESUME_AT(yytext);
    DECIDE(zilog_value_word(scanner, token, yytext, &end));
}
"+"                     UNARY(OP_PLUS);
"-"                     UNARY(OP_NEGATE);
"~"                     UNARY(OP_COMPLEMENT);
"!"                     {
    if (!scanner->is_in_condition) {
        return TOKEN_STRAY;
    }
    UNARY(OP_LOGICAL_NOT);
}
"$"                     RETURN_THEN(coded(token, TOKEN_LEAF, OP_LINE_ADDRESS), OPERATOR);

[0-9][0-9_]*            NUMBER(0, 10);
"&"{HEX}                NUMBER(1, 16);
"%"[01][01_]*           NUMBER(1, 2);

"$"{HEX}                {
    if (!scanner->syntax->has_classic_spellings) {
        return literal_bad(scanner, "pyz80 writes hex as &FF or 0xFF");
    }
    NUMBER(1, 16);
}

"#"{HEX}                {
    if (scanner->syntax->has_classic_spellings) {
        NUMBER(1, 16);
    }
    END_LINE();
}

"#"{HEX}{TAIL}          END_LINE();
[&$%]{HEX}{TAIL}        return literal_bad(scanner, "this is not a number");

[0-9]{TAIL}("."{TAIL})?|[0-9][0-9_]*("."[0-9_]*)?[eE][-+][0-9]+ {
    RETURN_THEN(literal_zilog_number(scanner, token, yytext, yyleng), OPERATOR);
}

["']                    {
    if (*yytext == '\'' && !scanner->syntax->has_classic_spellings) {
        return literal_bad(scanner, "pyz80 writes characters and strings in double quotes");
    }
    const char *end = literal_string_end(scanner->syntax, yytext);
    RESUME_AT(end ? end : line_end(yytext, TEXT_LIMIT));
    BEGIN(OPERATOR);
    return end ? literal_zilog_string(scanner, token, yytext, yyleng)
               : literal_bad(scanner, "this string has no closing quote");
}

.                       return TOKEN_STRAY;
}

<OPERATOR>{
"**"                    BINARY(OP_POWER);
"*"                     BINARY(OP_MULTIPLY);
"/"                     BINARY(OP_DIVIDE);
"//"                    BINARY(OP_FLOOR_DIVIDE);
"\\"                    BINARY(OP_FLOOR_MODULO);
"+"                     BINARY(OP_ADD);
"-"                     BINARY(OP_SUBTRACT);
"<<"                    BINARY(OP_SHIFT_LEFT);
">>"                    BINARY(OP_SHIFT_RIGHT);
"&"                     BINARY(OP_AND);
"^"                     BINARY(OP_XOR);
"|"                     BINARY(OP_OR);
"="|"=="                BINARY(OP_EQUAL);
"<>"|"!="               BINARY(OP_NOT_EQUAL);
"<"                     BINARY(OP_LESS);
"<="                    BINARY(OP_LESS_OR_EQUAL);
">"                     BINARY(OP_GREATER);
">="                    BINARY(OP_GREATER_OR_EQUAL);

"&&"                    {
    /* pyz80 reads 255&&0F as 255 & &0F. */
    bool is_mask = zilog_is_hex_word(yytext + 2) && !scanner->is_in_condition;
    if (is_mask || !reads_logical_operators(scanner)) {
        RESUME_AT(yytext + 1);
        BINARY(OP_AND);
    }
    BINARY(OP_LOGICAL_AND);
}

"||"                    {
    if (!reads_logical_operators(scanner)) {
        RESUME_AT(yytext + 1);
        BINARY(OP_OR);
    }
    BINARY(OP_LOGICAL_OR);
}

(?i:MOD)|"%"            CLASSIC_BINARY(OP_FLOOR_MODULO);
(?i:SHL)                CLASSIC_BINARY(OP_SHIFT_LEFT);
(?i:SHR)                CLASSIC_BINARY(OP_SHIFT_RIGHT);
(?i:AND)                CLASSIC_BINARY(OP_AND);
(?i:OR)                 CLASSIC_BINARY(OP_OR);
(?i:XOR)                CLASSIC_BINARY(OP_XOR);
(?i:EQ)                 CLASSIC_BINARY(OP_EQUAL);
(?i:NE)                 CLASSIC_BINARY(OP_NOT_EQUAL);
(?i:LT)                 CLASSIC_BINARY(OP_LESS);
(?i:LE)                 CLASSIC_BINARY(OP_LESS_OR_EQUAL);
(?i:GT)                 CLASSIC_BINARY(OP_GREATER);
(?i:GE)                 CLASSIC_BINARY(OP_GREATER_OR_EQUAL);

{WORD}|.                return TOKEN_STRAY;
}

%%

static inline int state_after(int kind, const struct token *token)
{
    switch (kind) {
    case TOKEN_DIRECTIVE:
        return takes_data(token) ? LIST : VALUE;
    case TOKEN_LABEL:
        return token->detail == LABEL_IF_CALL ? STATEMENT : INITIAL;
    case TOKEN_Z80:
        return OPERAND;
    case TOKEN_LEAF:
    case TOKEN_SYMBOL:
    case TOKEN_DEFINED:
    case TOKEN_REGISTER:
    case TOKEN_TEXT_CALL:
    case TOKEN_TEXT_MACRO:
    case TOKEN_MACRO_THEN_NAME:
        return OPERATOR;
    default:
        return VALUE;
    }
}

void zilog_open(struct scanner *scanner, size_t length, enum scan_goal goal)
{
    struct yyguts_t *yyg = open_flex(scanner, length);
    BEGIN(goal == SCAN_EXPRESSION ? VALUE : INITIAL);
}
