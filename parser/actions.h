/* What the grammar's rules do. Only the parser includes this. */
#ifndef TWIN8_PARSER_ACTIONS_H
#define TWIN8_PARSER_ACTIONS_H

#include "backends/m6502/forms.h"
#include "base/printf_format.h"
#include "lexer/tokens.h"
#include "parser/parser.h"

/* Few statements have more tokens than this. The rest of theirs go in the arena. */
enum { TOKEN_POOL_SIZE = 256 };

struct m6502_operand {
    const struct expr *value;
    enum m6502_shape shape;
};

struct written_operand {
    struct z80_operand form;
    place_t place;
    const struct expr *value; /* NULL for a register */
};

/* One run of the grammar. */
struct parse {
    struct parser *parser;
    struct scanner scanner;
    enum scan_goal goal;
    int nesting; /* of names in braces, which are parsed on their own */

    VECTOR(struct statement) statements;
    const struct expr *expression;
    size_t first_argument; /* this parse's, in parser->arguments */

    struct token *token_pool; /* holds the current statement's */
    size_t pooled_count;

    struct m6502_operand m6502_operand;
    struct written_operand z80_operands[2];
    int z80_operand_count;

    const struct expr *fault; /* the current statement's first syntax error */
};

/* The token lasts until the next statement's first is read. */
static inline int read_token(struct parse *parse, const struct token **value)
{
    struct parser *parser = parse->parser;
    parser->token_count++;
    if (parser->token_count > TOKEN_LIMIT || parser->lexicon->names.count > NAME_LIMIT) {
        return TOKEN_YYEOF;
    }
    struct token *token = parse->pooled_count < TOKEN_POOL_SIZE
                              ? &parse->token_pool[parse->pooled_count]
                              : ARENA_NEW(parse->scanner.arena, struct token);
    int kind = parse->scanner.next(token, parse->scanner.flex);
    bool ends_statement =
        (kind == TOKEN_END) | (kind == TOKEN_WHOLE_M6502) | (kind == TOKEN_WHOLE_Z80);
    parse->pooled_count = ends_statement ? 0 : parse->pooled_count + 1;
    *value = token;
    return kind;
}

static inline struct statement *add_statement(struct parse *parse, enum statement_kind kind,
                                              place_t place)
{
    struct statement *statement = VECTOR_ADD(parse->statements);
    *statement = (struct statement){.kind = kind, .place = place};
    return statement;
}

/* expressions.c */
struct expr *expr_leaf(struct parse *parse, const struct token *token);
struct expr *expr_name(struct parse *parse, const struct token *token);
struct expr *expr_bad(struct parse *parse, place_t place, const char *format, ...)
    PRINTF_FORMAT(3, 4);
struct expr *expr_apply(struct parse *parse, enum operation op, place_t place,
                        const struct expr *operand);
struct expr *expr_binary(struct parse *parse, const struct expr *left, const struct token *sign,
                         const struct expr *right);
struct expr *expr_chain(struct parse *parse, const struct expr *left, const struct token *sign,
                        const struct expr *right);
struct expr *expr_compare(struct parse *parse, const struct expr *left, const struct token *sign,
                          const struct expr *right);
/* The operands end with NULL. */
struct expr *expr_call(struct parse *parse, const struct token *function,
                       const struct expr *const operands[]);
struct expr *expr_named(struct parse *parse, const struct token *name, const struct expr *value);
struct expr *expr_bracket(struct expr *inside);

/* statements.c. A statement takes the arguments that have been pushed since the last one. */
void push_argument(struct parse *parse, const struct expr *argument);
void push_setting(struct parse *parse, const struct token *name, const struct token *equals,
                  const struct expr *value);
void add_label(struct parse *parse, const struct token *label);
void add_directive(struct parse *parse, const struct token *directive);
void add_naming(struct parse *parse, const struct token *label, const struct token *directive);
void add_assignment(struct parse *parse, const struct token *name, const struct expr *value);
void add_text_macro(struct parse *parse, const struct token *label, const struct token *parameters);
void add_macro_then_name(struct parse *parse, const struct token *heading);
void add_value_call(struct parse *parse, const struct token *name);
void add_text_call(struct parse *parse, const struct token *name);
const char *describe_arity(struct parse *parse, const struct keyword_row *keyword, size_t given);
void add_bad(struct parse *parse, place_t place, const struct expr *fault);

/* After a syntax error. Each keeps what later statements depend on: a name, or a block's shape. */
void recover(struct parse *parse, const struct token *first);
void recover_directive(struct parse *parse, const struct token *directive);
void recover_call(struct parse *parse, const struct token *name);
void recover_assignment(struct parse *parse, const struct token *name);
void recover_naming(struct parse *parse, const struct token *label, const struct token *directive);

/* operands.c */
void set_m6502_operand(struct parse *parse, enum m6502_shape shape, const struct expr *value);
void set_m6502_indexed(struct parse *parse, enum m6502_shape shape, const struct expr *value,
                       const struct token *index);
struct expr *expr_shaped(struct parse *parse, place_t place, enum m6502_shape shape,
                         const struct expr *value);
struct expr *expr_operand(struct parse *parse, place_t place);
void add_m6502(struct parse *parse, const struct token *mnemonic);
void add_whole_m6502(struct parse *parse, const struct token *instruction);
void push_z80_operand(struct parse *parse, const struct token *register_name,
                      const struct expr *value);
void add_z80(struct parse *parse, const struct token *mnemonic);
void add_whole_z80(struct parse *parse, const struct token *instruction);

/* blocks.c */
void pair_blocks(struct parse *parse, const struct source *source);

/* syntax_errors.c */
enum expected_token {
    EXPECTED_VALUE,
    EXPECTED_NAME,
    EXPECTED_CLOSE,
    EXPECTED_COMMA,
    EXPECTED_EQUALS,
    EXPECTED_END,
};
void note_syntax_error(struct parse *parse, enum expected_token expected, int found);

/* parser.c */
const struct expr *parse_nested(struct parse *outer, const char *text, size_t length,
                                place_t place);

#endif
