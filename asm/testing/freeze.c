#include "asm/testing/freeze.h"

#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/limits.h"
#include "asm/core/report.h"
#include "asm/expr/evaluate.h"
#include "asm/testing/addresses.h"
#include "asm/testing/conditions.h"
#include "asm/testing/points.h"
#include "lexer/literals.h"

#include <string.h>
#include <strings.h>

static struct expr *copy_node(struct engine *engine, const struct expr *expr)
{
    size_t size = expr_size(expr->operand_count);
    limits_charge_memory(&engine->limits, size + ALLOCATION_OVERHEAD);
    return expr_copy(&engine->testing.arena, expr);
}

static const struct string *keep_string(struct engine *engine, const struct string *string)
{
    size_t length = limits_charge_memory(&engine->limits, string->length + ALLOCATION_OVERHEAD)
                        ? string->length
                        : 0;
    return string_create(&engine->testing.arena, string->bytes, length);
}

static const struct expr *as_constant(struct engine *engine, const struct expr *expr)
{
    struct value value = evaluate(&engine->evaluator, expr);
    struct expr *leaf = copy_node(engine, &(struct expr){.place = expr->place});
    if (value.type == VALUE_STRING) {
        leaf->op = OP_STRING;
        leaf->string = keep_string(engine, value.string);
    } else if (value.type == VALUE_REAL) {
        leaf->op = OP_REAL;
        leaf->real = value.real;
    } else {
        leaf->op = OP_INTEGER;
        leaf->integer = value.integer;
    }
    return leaf;
}

const struct expr *freeze_integer(struct engine *engine, place_t place, int64_t integer)
{
    return copy_node(engine, &(struct expr){.op = OP_INTEGER, .place = place, .integer = integer});
}

/* In the expression, or in a copy of it, each name of a CAPTURE becomes an OP_CAPTURED. */
static const struct expr *bind_captures(struct engine *engine, const struct expr *expr)
{
    if (!engine->testing.has_captures) {
        return expr;
    }
    const struct symbol *symbol = symbol_named_by(engine, expr);
    if (symbol && symbol->kind == SYMBOL_CAPTURE) {
        symbol_use(&engine->symbols, expr, evaluate_name(engine, expr));
        return copy_node(engine, &(struct expr){.op = OP_CAPTURED,
                                                .detail = capture_is_truth_in(symbol->value),
                                                .is_bracketed = expr->is_bracketed,
                                                .place = expr->place,
                                                .integer = capture_number_in(symbol->value)});
    }
    struct expr *copy = NULL;
    for (int i = 0; i < expr->operand_count && expr->op >= OP_LOGICAL_AND; i++) {
        const struct expr *operand = bind_captures(engine, operand_of(expr, i));
        if (operand != operand_of(expr, i)) {
            copy = copy ? copy : copy_node(engine, expr);
            set_operand(copy, i, operand);
        }
    }
    return copy ? copy : expr;
}

/* A label itself is passed as an EXPECT is. Any other address counts each arrival. */
static uint32_t point_to_watch(struct engine *engine, const struct expr *operand, uint32_t point,
                               enum use_kind kind)
{
    int64_t address = 0;
    if (reads_state(bind_captures(engine, operand))) {
        report_error(&engine->reporter, DIAG_CONDITION, operand->place,
                     "%s needs a label or a fixed address",
                     kind == USE_TIMED ? "ELAPSED" : "RUNTO");
    } else {
        evaluate_in_range(&engine->evaluator, operand, "an address", 0, UINT16_MAX, &address);
    }
    struct anchor anchor = {.address = address};
    if (point != NO_POINT) {
        anchor = checks_point(&engine->testing.checks, point)->anchor;
    }
    int32_t distance = (int32_t)address - anchor_address(anchor);
    uint32_t apart = point_add_apart(engine, anchor_plus(anchor, distance));
    return point != NO_POINT && distance == 0 ? point : apart;
}

void add_label_use(struct engine *engine, const struct expr *address, enum use_kind kind)
{
    const struct name *name = NULL;
    struct label_use use = {.point = point_made_of(engine, address, &name), .kind = kind};
    if (use.point != NO_POINT) {
        use.name = name ? arena_copy(&engine->testing.arena, name->text, name->length) : "here";
    }
    if (kind != USE_READ) {
        use.point = point_to_watch(engine, address, use.point, kind);
    }
    limits_charge_memory(&engine->limits, 2 * sizeof use + (name ? name->length : 0));
    *VECTOR_ADD(engine->testing.checks.uses) = use;
}

/* The function is given one more operand: the index of the label in its address. */
static struct expr *copy_with_label(struct engine *engine, const struct expr *expr)
{
    size_t size = expr_size(expr->operand_count + 1);
    limits_charge_memory(&engine->limits, size);
    struct expr *copy = arena_alloc(&engine->testing.arena, size);
    memcpy(copy, expr, expr_size(expr->operand_count));
    set_operand(copy, copy->operand_count++,
                freeze_integer(engine, expr->place, (int64_t)engine->testing.checks.uses.count));
    add_label_use(engine, expr->first, expr->op == OP_ELAPSED ? USE_TIMED : USE_READ);
    return copy;
}

static bool takes_address(const struct expr *expr)
{
    return expr->op >= OP_FIRST_STATE && expr->op <= OP_LAST_STATE && expr->operand_count > 0 &&
           expr->op != OP_CHANNEL;
}

/* NO_ADDRESS unless the frozen expression is a block or a string of a fixed length. */
static int64_t fixed_length(const struct expr *expr)
{
    if (expr->op == OP_STRING) {
        return expr->string->length;
    }
    const struct expr *length = expr->op == OP_BLOCK ? expr->rest[0] : NULL;
    if (length && length->op == OP_REAL) {
        return (int64_t)length->real;
    }
    return length && length->op == OP_INTEGER ? length->integer : NO_ADDRESS;
}

static void check_lengths(struct engine *engine, const struct expr *comparison)
{
    int64_t left = fixed_length(comparison->first);
    int64_t right = fixed_length(comparison->rest[0]);
    if (left >= 0 && right >= 0 && left != right && reads_state(comparison) &&
        engine->passes.number > 1) {
        report_error(&engine->reporter, DIAG_CONDITION, comparison->place,
                     "this cannot fail: one side has %d bytes and the other %d", (int)left,
                     (int)right);
    }
}

/* CHANNEL's second operand becomes an enum channel_reading. */
static void choose_reading(struct engine *engine, struct expr *channel)
{
    const struct expr *name = channel->rest[0];
    for (int reading = 0; reading < CHANNEL_READING_COUNT && name->op == OP_STRING; reading++) {
        if (strcasecmp(name->string->bytes, channel_reading_name(reading)) == 0) {
            set_operand(channel, 1, freeze_integer(engine, name->place, reading));
            return;
        }
    }
    report_error(&engine->reporter, DIAG_CONDITION, name->place,
                 "CHANNEL reads \"hz\" or \"level\"");
}

static const struct expr *freeze(struct engine *engine, const struct expr *expr);

/* Keeps the operation, and freezes its operands. */
static const struct expr *freeze_operands(struct engine *engine, const struct expr *expr)
{
    struct expr *copy =
        takes_address(expr) ? copy_with_label(engine, expr) : copy_node(engine, expr);
    for (int i = 0; i < expr->operand_count; i++) {
        set_operand(copy, i, freeze(engine, operand_of(expr, i)));
    }
    if (expr->op == OP_NOT_EQUAL) {
        check_lengths(engine, copy);
    } else if (expr->op == OP_CHANNEL) {
        choose_reading(engine, copy);
    } else if (expr->op == OP_REGISTER || expr->op == OP_FLAG) {
        copy->string = keep_string(engine, expr->string);
    } else if (expr->op < OP_LOGICAL_AND || expr->op > OP_LAST_PLAIN_FUNCTION) {
        report_error(&engine->reporter, DIAG_CONDITION, expr->place,
                     "this cannot depend on the machine's state");
    }
    return copy;
}

/* Comparisons keep their sides even if both are constant, so that a failure can show them. */
static const struct expr *freeze(struct engine *engine, const struct expr *expr)
{
    bool is_kept = is_comparison(expr) || is_logical(expr) || reads_state(expr);
    return is_kept ? freeze_operands(engine, expr) : as_constant(engine, expr);
}

static bool is_defined(void *context, const struct name *name)
{
    struct engine *engine = context;
    return symbol_peek(&engine->symbols, name) != NULL;
}

/* What is rewritten lasts until its action has been added. */
static struct condition_host host_of(struct engine *engine)
{
    return (struct condition_host){
        .sources = &engine->program->sources,
        .syntax = &engine->syntax,
        .evaluator = &engine->evaluator,
        .arena = &engine->testing.rewritten,
        .is_defined = is_defined,
        .is_address = name_is_address,
        .context = engine,
    };
}

const struct expr *freeze_condition(struct engine *engine, const struct expr *condition)
{
    struct condition_host host = host_of(engine);
    return freeze(engine, condition_rewrite(&host, bind_captures(engine, condition)));
}

const struct expr *freeze_value(struct engine *engine, const struct expr *expr, bool *is_truth)
{
    const struct expr *bound = bind_captures(engine, expr);
    if (is_truth) {
        *is_truth = condition_is_truth(bound);
    }
    struct condition_host host = host_of(engine);
    return freeze(engine, condition_rewrite_value(&host, bound));
}
