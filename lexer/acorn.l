/* BeebAsm's syntax. No word is reserved, so what a word is depends on what is due. */

%option reentrant prefix="acorn_" full 8bit never-interactive
%option noyywrap nodefault noinput nounput nounistd warn
%option noyyalloc noyyrealloc noyyfree

%{
#include "backends/m6502/forms.h"
#include "lexer/acorn_tokens.h"
#include "lexer/flex_support.h"

#define LOGICAL(kind, operation)                                                                   \
    if (!reads_logical_operators(scanner)) {                                                       \
        return TOKEN_STRAY;                                                                        \
    }                                                                                              \
    RETURN_THEN(coded(token, kind, operation), VALUE)
%}

/* INITIAL: a statement is due. LIST: a value, after nothing but EQUB or the like and numbers. */
%x VALUE LIST OPERAND OPERATOR MACRO_NAME CALL_NAME MNEMONIC

BLANKS   [ \t]*
NAME     [A-Za-z_][A-Za-z0-9_]*[%$]?
DIGITS   [0-9]+(_[0-9]+)*
HEX      [0-9A-Fa-f]+(_[0-9A-Fa-f]+)*
EXPONENT [eE][-+]?[0-9]+

%%

%{
    struct scanner *scanner = yyextra;
    struct token *token = value;
%}

<INITIAL>{
[ \t:]+                 ;
[;\\\n]                 RESUME_AT(next_statement(yytext, TEXT_LIMIT, '\\'));
"{"                     return coded(token, TOKEN_BRACE, STMT_OPEN_BRACE);
"}"                     return coded(token, TOKEN_BRACE, STMT_CLOSE_BRACE);

"."{NAME}               return acorn_label(scanner, token, yytext + 1, yyleng - 1, LABEL_HERE);
".^"{NAME}              return acorn_label(scanner, token, yytext + 2, yyleng - 2, LABEL_OUTER);
".*"{NAME}              return acorn_label(scanner, token, yytext + 2, yyleng - 2, LABEL_GLOBAL);
{NAME}                  {
    const char *end = yytext + yyleng;
    int kind = acorn_first_word(scanner, token, yytext, &end);
    if (kind == TOKEN_WHOLE_M6502) {
        RESUME_AT(*end == ':' ? end : next_statement(end, TEXT_LIMIT, '\\'));
        return kind;
    }
    RESUME_AT(end);
    RETURN_THEN(kind, state_after(kind, token));
}

"."                     RETURN_THEN(literal_bad(scanner, "expected a name after the dot"), VALUE);
.                       {
    RESUME_AT(yytext);
    RETURN_THEN(literal_bad(scanner, "expected an instruction, a directive or a label"), VALUE);
}
}

<MACRO_NAME,CALL_NAME>{NAME} {
    token->name = names_intern_padded(&scanner->lexicon->names, yytext, yyleng);
    int kind = YY_START == CALL_NAME ? TOKEN_CALL : TOKEN_SYMBOL;
    RETURN_THEN(coded(token, kind, OP_SYMBOL), VALUE);
}

<MNEMONIC>[A-Za-z]{3}   {
    enum m6502_mnemonic mnemonic = m6502_find_mnemonic(yytext, yyleng);
    BEGIN(OPERAND);
    return mnemonic ? coded(token, TOKEN_M6502, mnemonic)
                    : literal_bad(scanner, "expected an instruction");
}

<MACRO_NAME,CALL_NAME,MNEMONIC>.|\n {
    RESUME_AT(yytext);
    BEGIN(VALUE);
}

<LIST>{
[0-9]{1,7}","{BLANKS}   return list_item(scanner, token, yytext, 10);
[&$][0-9A-Fa-f]{1,7}","{BLANKS} return list_item(scanner, token, yytext + 1, 16);
}

<VALUE,LIST,OPERAND,OPERATOR>{
[ \t]+                  ;
":"{BLANKS}             RETURN_THEN(TOKEN_END, INITIAL);
[{}]                    {
    RESUME_AT(yytext);
    RETURN_THEN(TOKEN_END, INITIAL);
}
[;\\\n]                 {
    RESUME_AT(next_statement(yytext, TEXT_LIMIT, '\\'));
    RETURN_THEN(TOKEN_END, INITIAL);
}

","{BLANKS}             RETURN_THEN(TOKEN_COMMA, VALUE);
[\])]                   RETURN_THEN(TOKEN_CLOSE, OPERATOR);

    /* These are matched even where they are wrong, so that a colon in one never ends a statement. */
"'"."'"                 {
    token->real = yytext[1] == '\t' ? ' ' : (uint8_t)yytext[1];
    RETURN_THEN(coded(token, TOKEN_LEAF, OP_REAL), OPERATOR);
}

\"                      {
    const char *end = literal_string_end(scanner->syntax, yytext);
    RESUME_AT(end ? end : line_end(yytext, TEXT_LIMIT));
    BEGIN(OPERATOR);
    return end ? literal_acorn_string(scanner, token, yytext, yyleng)
               : literal_bad(scanner, "this string has no closing quote");
}
}

<OPERAND>"("            RETURN_THEN(TOKEN_OPEN_POINTER, VALUE);

<VALUE,LIST,OPERAND>{
"#"                     RETURN_THEN(TOKEN_HASH, VALUE);
[\[(]                   RETURN_THEN(TOKEN_OPEN, VALUE);
"~"                     RETURN_THEN(TOKEN_TILDE, VALUE);
"+"                     RETURN_THEN(coded(token, TOKEN_UNARY, OP_PLUS), VALUE);
"-"                     RETURN_THEN(coded(token, TOKEN_UNARY, OP_NEGATE), VALUE);
"<"                     RETURN_THEN(coded(token, TOKEN_UNARY, OP_LOW), VALUE);
">"                     RETURN_THEN(coded(token, TOKEN_UNARY, OP_HIGH), VALUE);
"!"                     {
    if (!scanner->is_in_condition) {
        return TOKEN_STRAY;
    }
    RETURN_THEN(coded(token, TOKEN_UNARY, OP_LOGICAL_NOT), VALUE);
}

"*"|"P%"                RETURN_THEN(coded(token, TOKEN_LEAF, OP_PC), OPERATOR);
"FILELINE$"             RETURN_THEN(coded(token, TOKEN_LEAF, OP_FILE_LINE), VALUE);
"CALLSTACK$"            RETURN_THEN(coded(token, TOKEN_LEAF, OP_CALL_STACK), VALUE);

{DIGITS}                RETURN_THEN(literal_digits(scanner, token, yytext, yyleng, 10), OPERATOR);
[&$]{HEX}               RETURN_THEN(literal_digits(scanner, token, yytext + 1, yyleng - 1, 16), OPERATOR);
0[xX]{HEX}              RETURN_THEN(literal_digits(scanner, token, yytext + 2, yyleng - 2, 16), OPERATOR);
"%"[01]+(_[01]+)*       RETURN_THEN(literal_digits(scanner, token, yytext + 1, yyleng - 1, 2), OPERATOR);
({DIGITS}("."{DIGITS}?)?|"."{DIGITS}){EXPONENT}? {
    RETURN_THEN(literal_real(scanner, token, yytext, yyleng), OPERATOR);
}

{NAME}("."{NAME})*|(?i:"STR$~") { DECIDE(acorn_value_word(scanner, token, yytext, &end)); }

"."{NAME}{BLANKS}"="    {
    const char *name = yytext + 1;
    token->name = names_intern_padded(&scanner->lexicon->names, name, acorn_name_end(name) - name);
    RETURN_THEN(coded(token, TOKEN_ARGUMENT_NAME, OP_SYMBOL), VALUE);
}

"."{NAME}               return literal_bad(scanner, "a label is used without its dot");
.                       return TOKEN_STRAY;
}

<OPERATOR>{
"^"                     RETURN_THEN(coded(token, TOKEN_LEFT_POWER, OP_REAL_POWER), VALUE);
"*"                     RETURN_THEN(coded(token, TOKEN_PRODUCT, OP_MULTIPLY), VALUE);
"/"                     RETURN_THEN(coded(token, TOKEN_PRODUCT, OP_DIVIDE), VALUE);
(?i:DIV)                RETURN_THEN(coded(token, TOKEN_PRODUCT, OP_DIVIDE_32), VALUE);
(?i:MOD)|"%"            RETURN_THEN(coded(token, TOKEN_PRODUCT, OP_MODULO_32), VALUE);
"<<"                    RETURN_THEN(coded(token, TOKEN_PRODUCT, OP_SHIFT_LEFT_32), VALUE);
">>"                    RETURN_THEN(coded(token, TOKEN_PRODUCT, OP_SHIFT_RIGHT_32), VALUE);
"+"                     RETURN_THEN(coded(token, TOKEN_SUM, OP_ADD), VALUE);
"-"                     RETURN_THEN(coded(token, TOKEN_SUM, OP_SUBTRACT), VALUE);
"="|"=="                RETURN_THEN(coded(token, TOKEN_COMPARE, OP_EQUAL), VALUE);
"<>"|"!="               RETURN_THEN(coded(token, TOKEN_COMPARE, OP_NOT_EQUAL), VALUE);
"<"                     RETURN_THEN(coded(token, TOKEN_COMPARE, OP_LESS), VALUE);
"<="                    RETURN_THEN(coded(token, TOKEN_COMPARE, OP_LESS_OR_EQUAL), VALUE);
">"                     RETURN_THEN(coded(token, TOKEN_COMPARE, OP_GREATER), VALUE);
">="                    RETURN_THEN(coded(token, TOKEN_COMPARE, OP_GREATER_OR_EQUAL), VALUE);
(?i:AND)                RETURN_THEN(coded(token, TOKEN_AND, OP_AND_32), VALUE);
(?i:OR)                 RETURN_THEN(coded(token, TOKEN_OR, OP_OR_32), VALUE);
(?i:EOR)                RETURN_THEN(coded(token, TOKEN_OR, OP_XOR_32), VALUE);
"&&"                    LOGICAL(TOKEN_LOGICAL_AND, OP_LOGICAL_AND);
"||"                    LOGICAL(TOKEN_LOGICAL_OR, OP_LOGICAL_OR);
.                       return TOKEN_STRAY;
}

%%

static int state_after(int kind, const struct token *token)
{
    switch (kind) {
    case TOKEN_DIRECTIVE:
        return takes_data(token) ? LIST : VALUE;
    case TOKEN_M6502:
    case TOKEN_OPERAND:
        return OPERAND;
    case TOKEN_MACRO:
        return MACRO_NAME;
    case TOKEN_LEAF:
    case TOKEN_SYMBOL:
        return OPERATOR;
    default:
        return VALUE;
    }
}

void acorn_open(struct scanner *scanner, size_t length, enum scan_goal goal)
{
    static const int first_states[] = {
        [SCAN_STATEMENTS] = INITIAL,
        [SCAN_EXPRESSION] = VALUE,
        [SCAN_MACRO_CALL] = CALL_NAME,
        [SCAN_INSTRUCTION] = MNEMONIC,
    };
    struct yyguts_t *yyg = open_flex(scanner, length);
    BEGIN(first_states[goal]);
}
