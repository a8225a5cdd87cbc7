#include "parser/parser.h"

#include "lexer/tokens.h"
#include "parser/actions.h"
#include "parser/colons.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_NESTING_LIMIT = 16, STACK_EXHAUSTED = 2 };

/* In bytes of source, and on the low side: room that is never touched costs nothing. */
enum { USUAL_STATEMENT_LENGTH = 16 };

static struct parse begin(struct parser *parser, enum scan_goal goal, char *text, place_t start)
{
    return (struct parse){
        .parser = parser,
        .scanner = {.syntax = parser->syntax,
                    .lexicon = parser->lexicon,
                    .arena = parser->arena,
                    .text = text,
                    .start = start},
        .goal = goal,
        .first_argument = parser->arguments.count,
    };
}

static void run_grammar(struct parse *parse, size_t length)
{
    struct token pool[TOKEN_POOL_SIZE];
    parse->token_pool = pool;
    parse->pooled_count = 0;
    parse->scanner.place = parse->scanner.start;
    scanner_open(&parse->scanner, length, parse->goal);
    int status = grammar_parse(parse);
    parse->token_pool = NULL;
    parse->parser->arguments.count = parse->first_argument;
    if (parse->parser->token_count > TOKEN_LIMIT) {
        parse->fault = expr_bad(parse, parse->scanner.place,
                                "the sources are over the limit of %d million words and signs",
                                TOKEN_LIMIT / 1000000);
    } else if (parse->parser->lexicon->names.count > NAME_LIMIT) {
        parse->fault = expr_bad(parse, parse->scanner.place,
                                "the sources are over the limit of %d million different names",
                                NAME_LIMIT / 1000000);
    } else if (status == STACK_EXHAUSTED) {
        parse->fault = expr_bad(parse, parse->scanner.place,
                                "this expression is over the limit of %d brackets deep",
                                EXPRESSION_DEPTH_LIMIT);
    }
}

static struct unit finish_statements(struct parse *parse, const struct source *source)
{
    if (parse->fault) {
        parse->statements.count = 0;
        add_statement(parse, STMT_UNCLOSED, parse->fault->place)->operands[0] = parse->fault;
    }
    pair_blocks(parse, source);
    size_t count = parse->statements.count;
    struct statement *list = memory_resize(parse->statements.items, count * sizeof *list);
    arena_adopt(parse->parser->arena, list);
    return (struct unit){list, list + count};
}

static void read_statements(struct parse *parse, size_t length)
{
    VECTOR_RESERVE(parse->statements, 1 + length / USUAL_STATEMENT_LENGTH);
    run_grammar(parse, length);
}

static struct unit parse_statements(struct parse *parse, size_t length)
{
    read_statements(parse, length);
    struct source scanned = {.text = parse->scanner.text, .start = parse->scanner.start};
    return finish_statements(parse, &scanned);
}

struct unit parse_source(struct parser *parser, const struct source *source)
{
    struct parse parse = begin(parser, SCAN_STATEMENTS, source->text, source->start);
    return parse_statements(&parse, source->length);
}

struct unit parse_file(struct parser *parser, const struct source *source)
{
    struct syntax syntax = *parser->syntax;
    syntax.prefers_separators = syntax.has_separators;
    struct parse parse = begin(parser, SCAN_STATEMENTS, source->text, source->start);
    parse.scanner.syntax = &syntax;
    read_statements(&parse, source->length);
    syntax.prefers_separators = parse.scanner.has_doubtful_word; /* for its macros to inherit */
    struct unit unit = finish_statements(&parse, source);
    return !syntax.prefers_separators || needs_separators(source, unit)
               ? unit
               : parse_source(parser, source);
}

/* One line of a source, with its LF. */
struct source_line {
    const char *text;
    size_t length;
    place_t place;
};

static struct source_line line_at(const struct source *source, size_t offset)
{
    const char *text = source->text + offset;
    const char *end = memchr(text, '\n', source->length - offset);
    return (struct source_line){text, end ? end + 1 - text : 0, source->start + offset};
}

/* The pairing of blocks may have marked as bad a statement that is good in the new text. */
static bool copy_statements(struct parse *parse, struct unit statements, place_t shift)
{
    for (const struct statement *each = statements.begin; each < statements.end; each++) {
        if (each->kind == STMT_BAD || each->kind == STMT_UNCLOSED) {
            return false;
        }
    }
    for (const struct statement *each = statements.begin; each < statements.end; each++) {
        struct statement *copy = VECTOR_ADD(parse->statements);
        *copy = *each;
        copy->place += shift;
        parse->parser->token_count++;
    }
    return true;
}

struct unit parse_variant(struct parser *parser, const struct source *source,
                          const struct source *model, struct unit model_unit)
{
    struct parse parse = begin(parser, SCAN_STATEMENTS, NULL, NO_PLACE);
    VECTOR_RESERVE(parse.statements, model_unit.end - model_unit.begin);
    struct source_line line = line_at(source, 0);
    struct source_line old = line_at(model, 0);
    struct unit old_statements = {model_unit.begin, model_unit.begin};
    while (line.length > 0 && !parse.fault) {
        old_statements.begin = old_statements.end;
        while (old_statements.end < model_unit.end &&
               old_statements.end->place < old.place + old.length) {
            old_statements.end++;
        }
        bool is_same = line.length == old.length && memcmp(line.text, old.text, line.length) == 0;
        if (!is_same || !copy_statements(&parse, old_statements, line.place - old.place)) {
            parse.scanner.text = scanner_copy_text(parser->arena, line.text, line.length - 1);
            parse.scanner.start = line.place;
            run_grammar(&parse, line.length);
        }
        line = line_at(source, line.place + line.length - source->start);
        old = line_at(model, old.place + old.length - model->start);
    }
    return finish_statements(&parse, source);
}

static const struct expr *finish_expression(struct parse *parse, size_t length)
{
    run_grammar(parse, length + 1);
    return parse->fault ? parse->fault : parse->expression;
}

static const struct expr *parse_at_depth(struct parser *parser, const char *text, size_t length,
                                         place_t place, int nesting)
{
    struct parse parse =
        begin(parser, SCAN_EXPRESSION, scanner_copy_text(parser->arena, text, length), place);
    parse.nesting = nesting;
    if (nesting > NAME_NESTING_LIMIT) {
        return expr_bad(&parse, place, "this name is over the limit of %d braces deep",
                        NAME_NESTING_LIMIT);
    }
    return finish_expression(&parse, length);
}

const struct expr *parse_condition(struct parser *parser, const struct source *source)
{
    struct parse parse = begin(parser, SCAN_EXPRESSION, source->text, source->start);
    parse.scanner.is_in_condition = true;
    return finish_expression(&parse, source->length - 1);
}

const struct expr *parse_expression(struct parser *parser, const char *text, size_t length,
                                    place_t place)
{
    return parse_at_depth(parser, text, length, place, 0);
}

const struct expr *parse_nested(struct parse *outer, const char *text, size_t length, place_t place)
{
    return parse_at_depth(outer->parser, text, length, place, outer->nesting + 1);
}

const struct statement *parse_macro_call(struct parser *parser, const char *text, size_t length,
                                         place_t place)
{
    struct parse parse =
        begin(parser, SCAN_MACRO_CALL, scanner_copy_text(parser->arena, text, length), place);
    return parse_statements(&parse, length + 1).begin;
}

const struct statement *parse_instruction(struct parser *parser, const struct source *source)
{
    struct parse parse = begin(parser, SCAN_INSTRUCTION, source->text, source->start);
    struct unit unit = parse_statements(&parse, source->length);
    if (unit.end - unit.begin == 1 && unit.begin->kind <= STMT_M6502) {
        return unit.begin;
    }
    struct statement *bad = ARENA_NEW(parser->arena, struct statement);
    *bad = (struct statement){.kind = STMT_BAD, .place = source->start};
    bad->operands[0] = expr_bad(&parse, source->start, "expected one instruction");
    return bad;
}

void parser_free(struct parser *parser)
{
    free(parser->arguments.items);
}
