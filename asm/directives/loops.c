/* FOR and NEXT, in both forms, and the FOR that repeats one statement. */
#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/report.h"
#include "asm/core/run.h"
#include "asm/directives/blocks.h"
#include "asm/directives/conditionals.h"
#include "asm/expr/evaluate.h"
#include "asm/macros/hidden_calls.h"
#include "asm/symbols/scopes.h"
#include "asm/symbols/symbols.h"
#include "parser/colons.h"

static void abandon_loop(struct engine *engine, const struct statement *loop)
{
    const struct statement *end = loop;
    int depth = 0;
    do {
        limits_charge_steps(&engine->limits, 1);
        depth += end->kind == STMT_FOR_RANGE || end->kind == STMT_FOR_COUNT;
        depth -= end->kind == STMT_NEXT;
        end++;
    } while (depth > 0 && end < engine->cursor.frame->unit.end);
    skip_after_error(engine, loop, depth > 0 ? loop + 1 : end);
}

static bool evaluate_bound(struct engine *engine, const struct expr *expr, double *bound)
{
    struct value value = evaluate_layout(engine, expr);
    if (!value_is_number(&engine->evaluator, value, expr->place)) {
        return false;
    }
    *bound = as_real(value);
    return true;
}

static bool evaluate_range(struct engine *engine, const struct statement *statement,
                           struct loop *loop)
{
    const struct expr *const *arguments = statement->arguments;
    bool is_good = evaluate_bound(engine, arguments[1], &loop->value);
    is_good &= evaluate_bound(engine, arguments[2], &loop->last);
    if (statement->argument_count > 3) {
        is_good &= evaluate_bound(engine, arguments[3], &loop->step);
    }
    if (loop->step == 0) {
        return report_error(&engine->reporter, DIAG_OUT_OF_RANGE, arguments[3]->place,
                            "the step cannot be 0");
    }
    return is_good;
}

void run_for_range(struct engine *engine, const struct statement *statement)
{
    struct reference reference = evaluate_name(engine, statement->arguments[0]);
    struct loop loop = {.step = 1};
    if (!reference.name || !evaluate_range(engine, statement, &loop)) {
        abandon_loop(engine, statement);
        return;
    }
    const struct symbol *old = scope_find_symbol(&engine->symbols, reference.name,
                                                 scope_innermost(&engine->symbols)->name_depth);
    if (old && old->defined_pass == engine->passes.number) {
        symbol_report_repeat(&engine->symbols, reference, old);
    }
    loop.variable = scope_add_temporary(&engine->symbols, reference.name, reference.place,
                                        real_value(loop.value));
    block_open_iteration(engine, SCOPE_RANGE_ITERATION, statement, loop);
}

static struct symbol *set_counter(struct engine *engine, const struct statement *loop, double value)
{
    return symbol_define(&engine->symbols, evaluate_defined_name(engine, loop->arguments[0]),
                         scope_innermost(&engine->symbols)->name_depth, SYMBOL_COUNTER,
                         integer_value(value), 0);
}

void run_for_count(struct engine *engine, const struct statement *statement)
{
    int64_t count;
    if (evaluate_layout_in_range(engine, statement->arguments[1], "a loop's count", 1, INT64_MAX,
                                 &count) &&
        set_counter(engine, statement, 0)) {
        block_open_iteration(engine, SCOPE_COUNT_ITERATION, statement,
                             (struct loop){.last = count - 1, .step = 1});
    } else {
        abandon_loop(engine, statement);
    }
}

static void check_counter_name(struct engine *engine, const struct statement *next,
                               const struct statement *loop)
{
    const struct expr *named = next->argument_count ? next->arguments[0] : NULL;
    const struct expr *counter = loop->arguments[0];
    if (named && counter->op != OP_COMPUTED_NAME &&
        (named->op != counter->op || named->name->key != counter->name->key)) {
        report_error(&engine->reporter, DIAG_UNMATCHED_BLOCK, named->place, "expected NEXT %s",
                     counter->name->text);
        report_note(&engine->reporter, loop->place, "the innermost loop is this one");
    }
}

static bool step_loop(struct loop *loop)
{
    loop->value += loop->step;
    return loop->step > 0 ? loop->value <= loop->last : loop->value >= loop->last;
}

/* The counter is set outside the turn, whose @names end with it. */
static void end_counted_turn(struct engine *engine, const struct statement *next,
                             const struct scope *iteration)
{
    const struct statement *opener = iteration->opener;
    struct loop loop = iteration->loop;
    bool goes_on = step_loop(&loop);
    block_finish(engine);
    check_counter_name(engine, next, opener);
    set_counter(engine, opener, loop.value);
    if (goes_on) {
        block_open_iteration(engine, SCOPE_COUNT_ITERATION, opener, loop);
        engine->cursor.next = opener + 1;
    }
}

void run_next(struct engine *engine, const struct statement *statement)
{
    /* The loop is nearly always innermost, and a search would add a tenth to a short turn. */
    struct scope *iteration = scope_innermost(&engine->symbols);
    if (iteration->kind != SCOPE_RANGE_ITERATION || iteration->opener->kind != STMT_FOR_RANGE) {
        iteration = block_ended_by(engine, statement, SCOPE_RANGE_ITERATION);
    }
    if (!iteration) {
        return;
    }
    if (iteration->kind == SCOPE_COUNT_ITERATION) {
        end_counted_turn(engine, statement, iteration);
    } else if (step_loop(&iteration->loop)) {
        iteration->loop.variable->value.real = iteration->loop.value;
        block_next_iteration(engine);
    } else {
        block_finish(engine);
    }
}

static bool can_be_repeated(const struct statement *statement)
{
    return statement->kind < STMT_LABEL || statement->kind == STMT_LET ||
           statement->kind == STMT_REPEAT || statement->kind == STMT_FIELD ||
           statement->kind > STMT_END_MACRO;
}

static void repeat(struct engine *engine, const struct statement *statement, int64_t count)
{
    struct symbol *counters[2];
    for (int i = 0; i < 2; i++) {
        struct name *name = names_intern_text(&engine->lexicon.names, i ? "for" : "FOR");
        counters[i] =
            scope_add_temporary(&engine->symbols, name, statement->place, integer_value(0));
    }
    for (int64_t iteration = 0; iteration < count && !engine->passes.is_stopped; iteration++) {
        counters[0]->value.integer = iteration;
        counters[1]->value.integer = iteration;
        run_statement(engine, statement + 1);
    }
    scope_remove_temporary(&engine->symbols, counters[1]);
    scope_remove_temporary(&engine->symbols, counters[0]);
}

/* pyz80 takes all the rest of the line for the statement, and does not read it. */
static void skip_rest_of_line(struct engine *engine, const struct statement *body)
{
    const struct frame *frame = engine->cursor.frame;
    while (engine->cursor.next < frame->unit.end &&
           is_in_one_line(frame->source, body, engine->cursor.next)) {
        report_warning(&engine->reporter, DIAG_COLON_NOT_SEPARATOR, body[1].place,
                       "a FOR of no turns skips this too; start a new line with it");
        engine->cursor.next++;
    }
}

void run_repeat(struct engine *engine, const struct statement *statement)
{
    const struct statement *body = statement + 1;
    while (body->kind == STMT_REPEAT) {
        body++;
    }
    int64_t count = 1;
    if (body - statement > NESTING_LIMIT ||
        (!can_be_repeated(body) && !hiding_macro(engine, body))) {
        report_fatal(&engine->reporter, DIAG_MISPLACED_STATEMENT, body->place,
                     "FOR cannot repeat this");
    } else if (evaluate_layout_in_range(engine, statement->arguments[0], "a loop's count",
                                        INT64_MIN, INT64_MAX, &count)) {
        repeat(engine, statement, count);
    }
    if (engine->cursor.next <= body) {
        engine->cursor.next = body + 1;
    }
    if (count <= 0) {
        skip_rest_of_line(engine, body);
    }
}
