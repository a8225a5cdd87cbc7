#include "verify/source/expression.h"

#include "asm/core/dialect.h"
#include "asm/expr/evaluate.h"
#include "asm/testing/conditions.h"
#include "parser/parser.h"
#include "verify/source/symbol_lookup.h"
#include "verify/tests/expect_cpu.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

struct expression_host {
    const struct expression_context *context;
    const char *text;
    bool is_condition;
    struct evaluator evaluator;
};

static void report(void *context, enum diagnostic_id id, place_t place, const char *format,
                   va_list arguments)
{
    (void)id;
    (void)place;
    const struct expression_host *host = context;
    struct diagnostics *diagnostics = host->context->diagnostics;
    diag_add(diagnostics, SEVERITY_ERROR, NO_PLACE, format, arguments);
    struct diagnostic *error = VECTOR_LAST(diagnostics->all);
    error->message = arena_printf(&diagnostics->arena, "%s: in '%s': %s", host->context->subject,
                                  host->text, error->message);
}

/* The value of the register that a name means, or -1. A symbol hides a register. */
static int32_t find_register(const struct expression_host *host, const struct expr *name)
{
    const struct expression_context *context = host->context;
    char upper[sizeof "ROMSEL"] = {0};
    if (!host->is_condition || name->name->length >= sizeof upper) {
        return -1;
    }
    for (size_t i = 0; i < name->name->length; i++) {
        upper[i] = (char)toupper((uint8_t)name->name->text[i]);
    }
    int32_t value = cpu_register(context->blocks->machine, upper);
    return value < 0 || symbol_lookup_has(context->program, name->name->text) ? -1 : value;
}

static const struct program_symbol *find_symbol(const struct expression_host *host,
                                                const struct expr *name)
{
    const struct expression_context *context = host->context;
    return symbol_lookup(context->program, context->subject, name->name->text,
                         context->diagnostics);
}

static struct value evaluate_name(void *context, const struct expr *name)
{
    struct expression_host *host = context;
    if (!is_fixed_name(name)) {
        evaluator_error(&host->evaluator, DIAG_SYNTAX, name->place, "a name cannot be computed");
        return UNKNOWN_VALUE;
    }
    int32_t register_value = find_register(host, name);
    if (register_value >= 0) {
        return integer_value(register_value);
    }
    const struct program_symbol *symbol = find_symbol(host, name);
    if (!symbol) {
        return UNKNOWN_VALUE;
    }
    bool is_whole = symbol->value == trunc(symbol->value) && fabs(symbol->value) <= UINT32_MAX;
    return is_whole ? integer_value((int64_t)symbol->value) : real_value(symbol->value);
}

/* The labels that are added, less those that are taken away. In `a - b + c` the base is `c`. */
static int count_labels(const struct expression_host *host, const struct expr *expr,
                        const struct program_symbol **base)
{
    if (is_fixed_name(expr)) {
        *base = find_register(host, expr) < 0 ? find_symbol(host, expr) : NULL;
        return *base && (*base)->section != NO_SECTION;
    }
    if (expr->op != OP_ADD && expr->op != OP_SUBTRACT) {
        return 0;
    }
    const struct program_symbol *right_base = NULL;
    int left = count_labels(host, expr->first, base);
    int right = count_labels(host, expr->rest[0], &right_base);
    if (expr->op == OP_ADD && right > 0) {
        *base = right_base;
    }
    return expr->op == OP_ADD ? left + right : left - right;
}

/* The expression must have evaluated to that number without error. */
static struct anchor anchor_of(const struct expression_host *host, const struct expr *expr,
                               double number)
{
    const struct program_symbol *base = NULL;
    bool has_label = count_labels(host, expr, &base) == 1 && base && base->section != NO_SECTION;
    return expression_anchor(has_label ? base : NULL, number);
}

struct anchor expression_anchor(const struct program_symbol *base, double number)
{
    if (!(number >= 0 && number <= UINT16_MAX)) {
        return (struct anchor){0};
    }
    if (!base || base->section == NO_SECTION || base->value < 0 || base->value > UINT16_MAX) {
        return (struct anchor){.address = (uint16_t)number};
    }
    return anchor_plus(program_symbol_anchor(base), (int32_t)number - (int32_t)base->value);
}

static struct value peek(struct expression_host *host, const struct expr *expr)
{
    int64_t address;
    if (!evaluate_in_range(&host->evaluator, expr->first, "an address", 0, UINT16_MAX, &address)) {
        return UNKNOWN_VALUE;
    }
    uint8_t bytes[2] = {0};
    if (!places_read(host->context->blocks, anchor_of(host, expr->first, (double)address),
                     expr->op == OP_PEEK_WORD ? 2 : 1, bytes)) {
        evaluator_error(&host->evaluator, DIAG_CONDITION, expr->place,
                        "the label " PLACE_IS_NOWHERE);
        return UNKNOWN_VALUE;
    }
    return integer_value(bytes[0] | bytes[1] << 8);
}

static struct value read_cpu(struct expression_host *host, const struct expr *expr)
{
    const struct machine *machine = host->context->blocks->machine;
    const char *name = expr->string->bytes;
    bool is_flag = expr->op == OP_FLAG;
    int32_t value = is_flag ? cpu_flag(machine, name) : cpu_register(machine, name);
    if (value < 0) {
        evaluator_error(&host->evaluator, DIAG_CONDITION, expr->place, "there is no %s %s",
                        is_flag ? "flag" : "register", name);
        return UNKNOWN_VALUE;
    }
    return integer_value(value);
}

static struct value evaluate_state(void *context, const struct expr *expr)
{
    struct expression_host *host = context;
    const struct block_tracker *blocks = host->context->blocks;
    if (blocks && (expr->op == OP_PEEK || expr->op == OP_PEEK_WORD)) {
        return peek(host, expr);
    }
    if (blocks && (expr->op == OP_REGISTER || expr->op == OP_FLAG)) {
        return read_cpu(host, expr);
    }
    if (blocks && expr->op == OP_BEAM_LINE) {
        return integer_value(blocks->machine->ops->beam(blocks->machine).line);
    }
    if (blocks && expr->op == OP_FRAME) {
        return integer_value((int64_t)(blocks->machine->frame - host->context->entry_frame));
    }
    bool is_state = expr->op >= OP_FIRST_STATE && expr->op <= OP_LAST_STATE;
    evaluator_error(&host->evaluator, DIAG_CONDITION, expr->place, "%s",
                    is_state && !blocks ? "the machine cannot be read before it has run"
                                        : "part of this has a value only in a source");
    return UNKNOWN_VALUE;
}

static bool is_defined(void *context, const struct name *name)
{
    const struct expression_host *host = context;
    return symbol_lookup_has(host->context->program, name->text);
}

static bool is_label(void *context, const struct expr *name)
{
    const struct program_symbol *symbol =
        is_defined(context, name->name) ? find_symbol(context, name) : NULL;
    return symbol && symbol->is_label;
}

static const struct expr *read_condition(struct expression_host *host, struct parser *parser)
{
    struct sources sources = {0};
    size_t length = strlen(host->text);
    char *copy = scanner_copy_text(parser->arena, host->text, length);
    const struct expr *expr = parse_condition(parser, sources_add(&sources, "", copy, length + 1));
    struct condition_host rules = {
        &sources, parser->syntax, &host->evaluator, parser->arena, is_defined, is_label, host};
    expr = condition_rewrite_value(&rules, expr);
    sources_free(&sources);
    return expr;
}

static bool evaluate_text(const struct expression_context *context, const char *text,
                          bool is_condition, struct expression_result *result)
{
    struct syntax syntax;
    struct rules rules;
    dialect_select(context->program->has_pages ? DIALECT_PYZ80 : DIALECT_BEEBASM, false, &syntax,
                   &rules);
    syntax.ignores_case = false; /* that is for the lookup to decide */

    struct arena arena = {0};
    struct lexicon lexicon = {0};
    struct limits limits = {0};
    struct parser parser = {.syntax = &syntax, .lexicon = &lexicon, .arena = &arena};
    struct expression_host host = {.context = context, .text = text, .is_condition = is_condition};
    host.evaluator = (struct evaluator){
        .host = {evaluate_name, evaluate_state, report, &host},
        .limits = &limits,
        .arena = &arena,
        .has_32_bit_integers = rules.has_32_bit_integers,
        .stops_at_unknown = true,
    };
    random_seed(&host.evaluator, 1);

    size_t error_count = context->diagnostics->error_count;
    const struct expr *expr = is_condition
                                  ? read_condition(&host, &parser)
                                  : parse_expression(&parser, text, strlen(text), NO_PLACE + 1);
    struct value value = evaluate(&host.evaluator, expr);
    bool is_known = value_is_number(&host.evaluator, value, expr->place) &&
                    context->diagnostics->error_count == error_count;
    *result = (struct expression_result){0};
    if (is_known) {
        *result =
            (struct expression_result){as_real(value), anchor_of(&host, expr, as_real(value))};
    }
    parser_free(&parser);
    lexicon_free(&lexicon);
    arena_free(&arena);
    return is_known;
}

bool expression_evaluate(const struct expression_context *context, const char *text,
                         struct expression_result *result)
{
    return evaluate_text(context, text, false, result);
}

bool expression_evaluate_condition(const struct expression_context *context, const char *text,
                                   struct expression_result *result)
{
    return evaluate_text(context, text, true, result);
}
