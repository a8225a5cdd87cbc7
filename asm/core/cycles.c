#include "asm/core/cycles.h"

#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/limits.h"
#include "asm/core/output.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/expr/evaluate.h"
#include "asm/symbols/symbols.h"

static const struct output *memory_of(const struct engine *engine, const struct cycle_range *range)
{
    if (!range->is_in_test && range->block) {
        return &engine->compression.blocks.items[range->block - 1].memory;
    }
    if (!range->is_in_test && engine->cursor.is_in_compress) {
        return &engine->compression.outer;
    }
    return range->is_in_test == (engine->cursor.test != NULL) ? &engine->output
                                                              : &engine->testing.other_output;
}

static bool is_passed(const struct engine *engine, const struct symbol *label)
{
    return !label || label->defined_pass == engine->passes.number;
}

/* The labels matter, since another overlay may lie there now. */
static bool is_assembled(const struct engine *engine, const struct cycle_range *range)
{
    const struct output *memory = memory_of(engine, range);
    return is_passed(engine, range->ends[0]) && is_passed(engine, range->ends[1]) &&
           (range->length == 0 || memory->marks[range->offset + range->length - 1] & MARK_USED);
}

static int64_t count_cycles(struct engine *engine, const struct cycle_range *range)
{
    struct cycle_sum sum =
        cycle_sums_of(&engine->cycle_queries.sums, memory_of(engine, range), range->offset,
                      range->address, range->length, &engine->limits);
    if (range->length > 0 && sum.byte_count == 0) {
        report_error(&engine->reporter, DIAG_OUT_OF_RANGE, range->place,
                     "there is no instruction from &%04X to &%04X", range->address,
                     range->address + range->length);
    }
    return range->wants_most ? sum.most : sum.least;
}

/* Where an address is, in the program's memory, a compressed block's or the test's. */
struct stored_at {
    uint32_t offset;
    bool is_in_test;
    uint16_t block;
};

/* False unless the expression is a label plus or minus something. */
static bool locate_by_label(struct engine *engine, const struct expr *expr, uint16_t address,
                            struct stored_at *at)
{
    while (expr->op == OP_ADD || expr->op == OP_SUBTRACT) {
        expr = expr->first;
    }
    const struct symbol *label = label_named_by(engine, expr);
    if (!label || !is_number(label->value)) {
        return false;
    }
    at->offset = label->offset + address - (uint32_t)as_real(label->value);
    at->is_in_test = label->is_in_test;
    at->block = label->is_in_compress ? label->compress_count : 0;
    return true;
}

/* An address that no label gives is taken to be in the present run of the test, or the program. */
static struct stored_at locate(struct engine *engine, const struct expr *expr, uint16_t address)
{
    struct stored_at at;
    if (locate_by_label(engine, expr, address, &at)) {
        return at;
    }
    const struct output *output = &engine->output;
    uint32_t offset = output->offset + address - output->pc;
    uint16_t block = engine->cursor.is_in_compress ? engine->cursor.compress_count : 0;
    if (engine->cursor.test && (offset < output->run_start || offset > output->offset)) {
        output = &engine->testing.other_output;
        return (struct stored_at){output->offset + address - output->pc, false, block};
    }
    return (struct stored_at){offset, engine->cursor.test != NULL, block};
}

static bool evaluate_range(struct engine *engine, const struct expr *expr,
                           struct cycle_range *range)
{
    int64_t address;
    int64_t end;
    if (!evaluate_in_range(&engine->evaluator, expr->first, "the start", 0, UINT16_MAX, &address) ||
        !evaluate_in_range(&engine->evaluator, expr->rest[0], "the end", address, UINT16_MAX + 1,
                           &end)) {
        return false;
    }
    struct stored_at start = locate(engine, expr->first, address);
    *range = (struct cycle_range){
        .address = address,
        .offset = start.offset,
        .length = end - address,
        .is_in_test = start.is_in_test,
        .block = start.block,
        .wants_most = expr->op == OP_MOST_CYCLES,
        .ends = {label_named_by(engine, expr->first), label_named_by(engine, expr->rest[0])},
        .place = expr->place,
    };
    return (uint64_t)range->offset + range->length <= memory_of(engine, range)->size ||
           report_error(&engine->reporter, DIAG_OUT_OF_RANGE, expr->place,
                        "this range is not in the program");
}

static bool is_same_range(const struct cycle_range *a, const struct cycle_range *b)
{
    return a->place == b->place && a->offset == b->offset && a->length == b->length &&
           a->ends[0] == b->ends[0] && a->ends[1] == b->ends[1];
}

static struct cycle_query *add_query(struct engine *engine, const struct cycle_range *range)
{
    struct cycle_queries *queries = &engine->cycle_queries;
    if (queries->asked_count == queries->all.count) {
        *VECTOR_ADD(queries->all) = (struct cycle_query){0};
        limits_charge_memory(&engine->limits, 2 * sizeof(struct cycle_query));
    }
    struct cycle_query *query = &queries->all.items[queries->asked_count++];
    if (!is_same_range(&query->range, range)) {
        if (queries->has_cleared) {
            passes_request_another(&engine->passes, NO_PLACE);
        }
        query->kept_pass = 0;
    }
    query->range = *range;
    query->is_open = false;
    return query;
}

struct value evaluate_cycles(struct engine *engine, const struct expr *expr)
{
    struct cycle_range range;
    if (!evaluate_range(engine, expr, &range)) {
        return UNKNOWN_VALUE;
    }
    engine->symbols.dependencies.flags |=
        DEPENDS_ON_COUNT | (engine->passes.has_lost_bytes ? DEPENDS_ON_ERROR : 0);
    struct cycle_query *query = add_query(engine, &range);
    if (query->kept_pass == engine->passes.number) {
        return query->answer;
    }
    if (is_assembled(engine, &range)) {
        return integer_value(count_cycles(engine, &range));
    }
    /* It gets the last pass's total, which is checked when it can be. */
    query->is_open = true;
    if (!(engine->symbols.dependencies.flags & DEPENDS_ON_FORWARD)) {
        engine->symbols.dependencies = (struct dependencies){DEPENDS_ON_FORWARD, expr, NULL};
    }
    return query->answer;
}

/* The last pass shows what this one will ask about code that is about to be cleared or moved. */
static void keep_answers(struct engine *engine)
{
    struct cycle_queries *queries = &engine->cycle_queries;
    queries->has_cleared = true;
    limits_charge_steps(&engine->limits, queries->all.count);
    for (size_t i = queries->asked_count; i < queries->all.count; i++) {
        struct cycle_query *query = &queries->all.items[i];
        const struct cycle_range *range = &query->range;
        if (query->kept_pass != engine->passes.number && !range->is_in_test && range->ends[0] &&
            range->ends[1] && is_assembled(engine, range)) {
            query->answer = integer_value(count_cycles(engine, range));
            query->kept_pass = engine->passes.number;
        }
    }
}

void cycles_settle(struct engine *engine, enum settling settling)
{
    struct cycle_queries *queries = &engine->cycle_queries;
    limits_charge_steps(&engine->limits, queries->asked_count - queries->closed_count);
    for (size_t i = queries->closed_count; i < queries->asked_count; i++) {
        struct cycle_query *query = &queries->all.items[i];
        const struct cycle_range *range = &query->range;
        bool is_due = settling == SETTLE_ALL || (settling == SETTLE_TEST && range->is_in_test);
        if (query->is_open && (is_due || is_assembled(engine, range))) {
            int64_t total = count_cycles(engine, range);
            if (query->answer.type == VALUE_UNKNOWN || query->answer.integer != total) {
                passes_request_another(&engine->passes, NO_PLACE);
            }
            query->answer = integer_value(total);
            query->is_open = false;
        }
        if (i == queries->closed_count && !query->is_open) {
            queries->closed_count++;
        }
    }
    if (settling == SETTLE_ASSEMBLED) {
        keep_answers(engine);
    } else if (settling == SETTLE_ALL) {
        queries->asked_count = 0;
        queries->closed_count = 0;
        queries->has_cleared = false;
    }
}
