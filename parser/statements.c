#include "parser/actions.h"

#include "base/text.h"
#include "lexer/keywords.h"
#include "lexer/literals.h"

#include <string.h>

static size_t pushed_count(const struct parse *parse)
{
    return parse->parser->arguments.count - parse->first_argument;
}

static void drop_pushed(struct parse *parse)
{
    parse->parser->arguments.count = parse->first_argument;
    parse->z80_operand_count = 0;
}

void push_argument(struct parse *parse, const struct expr *argument)
{
    *VECTOR_ADD(parse->parser->arguments) = argument;
}

void push_setting(struct parse *parse, const struct token *name, const struct token *equals,
                  const struct expr *value)
{
    if (equals->code != OP_EQUAL) {
        value = expr_bad(parse, equals->place, "expected '='");
    }
    push_argument(parse, expr_named(parse, name, value));
}

/* `name`, unless it is NULL, goes before the arguments that were pushed. */
static void add_with_arguments(struct parse *parse, enum statement_kind kind, place_t place,
                               const struct expr *name)
{
    size_t pushed = pushed_count(parse);
    size_t count = pushed + (name != NULL);
    const struct expr **arguments = arena_alloc(parse->scanner.arena, count * sizeof *arguments);
    if (name) {
        arguments[0] = name;
    }
    for (size_t i = 0; i < pushed; i++) {
        arguments[count - pushed + i] = parse->parser->arguments.items[parse->first_argument + i];
    }
    drop_pushed(parse);
    struct statement *statement = add_statement(parse, kind, place);
    statement->arguments = arguments;
    statement->argument_count = count;
}

/* A label's or an assignment's token uses `code` and `detail` for other things. */
static const struct expr *defined_name(struct parse *parse, const struct token *token,
                                       enum operation op)
{
    struct token name = {.place = token->place, .code = op, .name = token->name};
    return expr_name(parse, &name);
}

void add_label(struct parse *parse, const struct token *label)
{
    const struct expr *name = defined_name(parse, label, label->code);
    enum statement_kind kind = label->detail == LABEL_IF_CALL ? STMT_MAYBE_LABEL : STMT_LABEL;
    struct statement *statement = add_statement(parse, kind, label->place);
    statement->reach = label->detail;
    statement->operands[0] = name;
}

const char *describe_arity(struct parse *parse, const struct keyword_row *keyword, size_t given)
{
    struct arena *arena = parse->scanner.arena;
    int least = keyword->least_arguments;
    int most = keyword->most_arguments;
    if (most == 0) {
        return arena_printf(arena, "%s takes no argument", keyword->text);
    }
    if (most == ANY_NUMBER) {
        return arena_printf(arena, "%s needs at least %d argument", keyword->text, least);
    }
    if (least == most) {
        return arena_printf(arena, "%s takes %d argument%s, not %zu", keyword->text, least,
                            least == 1 ? "" : "s", given);
    }
    return arena_printf(arena, "%s takes %d to %d arguments, not %zu", keyword->text, least, most,
                        given);
}

static bool check_arity(struct parse *parse, const struct token *directive)
{
    const struct keyword_row *keyword = directive->keyword;
    size_t count = pushed_count(parse);
    if (count >= keyword->least_arguments &&
        (count <= keyword->most_arguments || keyword->most_arguments == ANY_NUMBER)) {
        return true;
    }
    parse->fault = expr_bad(parse, directive->place, "%s", describe_arity(parse, keyword, count));
    return false;
}

void add_directive(struct parse *parse, const struct token *directive)
{
    enum statement_kind kind = directive->keyword->code;
    if (!check_arity(parse, directive)) {
        recover_directive(parse, directive);
        return;
    }
    if (kind == STMT_SPACE &&
        (pushed_count(parse) == 2 || parse->scanner.syntax->has_classic_meanings)) {
        kind = STMT_FILL;
    }
    add_with_arguments(parse, kind, directive->place, NULL);
}

/* `name DEFL e` is `LET name = e`, but a `.name` is a constant of its routine, as a label is. */
static void add_defl(struct parse *parse, const struct token *label, const struct token *directive)
{
    struct token name = {.place = label->place, .code = label->code, .name = label->name};
    add_label(parse, label);
    VECTOR_LAST(parse->statements)->kind = STMT_MAYBE_LABEL;
    if (label->name->text[0] == '.') {
        add_with_arguments(parse, STMT_EQU, directive->place, expr_name(parse, &name));
        return;
    }
    const struct expr **value = VECTOR_LAST(parse->parser->arguments);
    *value = expr_named(parse, &name, *value);
    add_with_arguments(parse, STMT_LET, directive->place, NULL);
}

static void add_named(struct parse *parse, const struct token *label, const struct token *directive)
{
    enum statement_kind kind = directive->keyword->code;
    if (kind == STMT_LET) {
        add_defl(parse, label, directive);
    } else {
        add_with_arguments(parse, kind, label->place, defined_name(parse, label, label->code));
    }
}

void add_naming(struct parse *parse, const struct token *label, const struct token *directive)
{
    if (check_arity(parse, directive)) {
        add_named(parse, label, directive);
    } else {
        recover_naming(parse, label, directive);
    }
}

void add_assignment(struct parse *parse, const struct token *name, const struct expr *value)
{
    push_argument(parse, value);
    add_with_arguments(parse, name->code, name->place, defined_name(parse, name, OP_SYMBOL));
}

void add_text_macro(struct parse *parse, const struct token *label, const struct token *parameters)
{
    push_argument(parse, expr_leaf(parse, parameters));
    add_with_arguments(parse, STMT_TEXT_MACRO, label->place,
                       defined_name(parse, label, label->code));
}

/* `MACRO name a, b`. The token's text starts with the name. */
void add_macro_then_name(struct parse *parse, const struct token *heading)
{
    const struct scanner *scanner = &parse->scanner;
    const struct string *text = heading->string;
    const char *keyword = scanner->text + (heading->place - scanner->start);
    size_t length = syntax_name_length(scanner->syntax, text->bytes);
    struct token name = {
        .place = heading->place + (text_skip_blanks(keyword + strlen("MACRO")) - keyword),
        .code = OP_SYMBOL,
        .name = names_intern(&scanner->lexicon->names, text->bytes, length),
    };
    struct token parameters = *heading;
    parameters.string = string_create(scanner->arena, text->bytes + length, text->length - length);
    push_argument(parse, expr_leaf(parse, &parameters));
    add_with_arguments(parse, STMT_TEXT_MACRO, heading->place, expr_name(parse, &name));
}

void add_value_call(struct parse *parse, const struct token *name)
{
    add_with_arguments(parse, STMT_VALUE_CALL, name->place, defined_name(parse, name, OP_SYMBOL));
}

void add_text_call(struct parse *parse, const struct token *name)
{
    const struct expr *macro = defined_name(parse, name, OP_SYMBOL);
    add_statement(parse, STMT_TEXT_CALL, name->place)->operands[0] = macro;
}

void add_bad(struct parse *parse, place_t place, const struct expr *fault)
{
    drop_pushed(parse);
    add_statement(parse, STMT_BAD, place)->operands[0] = fault;
}

static const struct expr *take_fault(struct parse *parse)
{
    const struct expr *fault = parse->fault;
    parse->fault = NULL;
    drop_pushed(parse);
    return fault;
}

/*
 * bison drops a stray token by recovering afresh, so these run once for each. Only the first run
 * finds a fault waiting.
 */
void recover(struct parse *parse, const struct token *first)
{
    const struct expr *fault = take_fault(parse);
    if (fault) {
        add_bad(parse, first ? first->place : fault->place, fault);
    }
}

void recover_call(struct parse *parse, const struct token *name)
{
    const struct expr *fault = take_fault(parse);
    if (fault) {
        push_argument(parse, fault);
        add_value_call(parse, name);
    }
}

void recover_assignment(struct parse *parse, const struct token *name)
{
    const struct expr *fault = take_fault(parse);
    if (fault) {
        add_assignment(parse, name, fault);
    }
}

void recover_naming(struct parse *parse, const struct token *label, const struct token *directive)
{
    const struct expr *fault = take_fault(parse);
    if (fault) {
        push_argument(parse, fault);
        add_named(parse, label, directive);
    }
}

void recover_directive(struct parse *parse, const struct token *directive)
{
    enum statement_kind kind = directive->keyword->code;
    bool has_name = kind == STMT_VALUE_MACRO && pushed_count(parse) > 0;
    const struct expr *name =
        has_name ? parse->parser->arguments.items[parse->first_argument] : NULL;
    const struct expr *fault = take_fault(parse);
    if (!fault) {
        return;
    }
    switch (kind) {
    case STMT_IF:
    case STMT_ELIF:
    case STMT_FOR_RANGE:
    case STMT_REPT:
    case STMT_VALUE_MACRO:
    case STMT_SCOPE:
    case STMT_TEST:
    case STMT_COMPRESS:
    case STMT_STRUCT:
    case STMT_ORG:
    case STMT_DUMP:
    case STMT_INCLUDE:
        push_argument(parse, fault);
        add_with_arguments(parse, kind, directive->place, name);
        break;
    case STMT_ELSE:
    case STMT_ENDIF:
    case STMT_NEXT:
    case STMT_END_MACRO:
    case STMT_END_SCOPE:
    case STMT_END_TEST:
    case STMT_END_COMPRESS:
    case STMT_END_STRUCT:
        add_statement(parse, kind, directive->place);
        add_bad(parse, directive->place, fault);
        break;
    default:
        add_bad(parse, directive->place, fault);
        break;
    }
}
