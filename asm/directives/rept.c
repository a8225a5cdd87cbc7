#include "asm/directives/rept.h"

#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/report.h"
#include "asm/directives/blocks.h"
#include "asm/directives/conditionals.h"
#include "lexer/keywords.h"

static bool is_endr(struct engine *engine, const struct statement *statement)
{
    if (statement->kind != STMT_LABEL) {
        return statement->kind == STMT_END_REPT;
    }
    const struct expr *name = statement->operands[0];
    const struct keyword_row *directive =
        statement->reach >= LABEL_BARE && name->op == OP_SYMBOL
            ? keywords_look_up(&engine->syntax, &engine->lexicon, name->name)->directive
            : NULL;
    return directive && directive->code == STMT_END_REPT;
}

/* Only one arm of each IF counts, as only one would be run. */
static const struct statement *find_endr(struct engine *engine, const struct statement *rept)
{
    int depth = 0;
    for (const struct statement *at = rept; at < engine->cursor.frame->unit.end; at++) {
        limits_charge_steps(&engine->limits, 1);
        while (at->kind == STMT_ELIF || at->kind == STMT_ELSE || at->kind == STMT_VALUE_MACRO ||
               at->kind == STMT_TEXT_MACRO) {
            at += at->distance;
        }
        depth += (at->kind == STMT_REPT) - is_endr(engine, at);
        if (depth == 0) {
            return at;
        }
    }
    report_error(&engine->reporter, DIAG_UNMATCHED_BLOCK, rept->place, "this REPT has no ENDR");
    return rept;
}

/* Each turn would enter or leave an IF without passing its other end. */
static void check_nesting(struct engine *engine, const struct statement *rept,
                          const struct statement *endr)
{
    const struct statement *at = rept;
    while (at < endr && !(at->kind >= STMT_ELIF && at->kind <= STMT_ENDIF)) {
        limits_charge_steps(&engine->limits, 1);
        at = at->kind == STMT_IF ? find_endif(engine, at) + 1 : at + 1;
    }
    if (at != endr) {
        report_error(&engine->reporter, DIAG_UNMATCHED_BLOCK, endr->place,
                     "this ENDR is not in the same arm of an IF as its REPT");
        report_note(&engine->reporter, rept->place, "the REPT is here");
    }
}

static void begin_first_turn(struct engine *engine, const struct statement *rept, struct loop loop)
{
    bool is_acorn = engine->syntax.family == SYNTAX_ACORN;
    block_open_iteration(engine, is_acorn ? SCOPE_RANGE_ITERATION : SCOPE_COUNT_ITERATION, rept,
                         loop);
}

static bool add_counter(struct engine *engine, const struct expr *name, struct loop *loop)
{
    struct reference reference = evaluate_name(engine, name);
    if (reference.is_local) {
        return report_error(&engine->reporter, DIAG_SYNTAX, name->place,
                            "a counter's name cannot start with @");
    }
    if (reference.name) {
        loop->variable =
            scope_add_temporary(&engine->symbols, reference.name, name->place, integer_value(0));
    }
    return reference.name != NULL;
}

void run_rept(struct engine *engine, const struct statement *statement)
{
    if (engine->options->is_pyz80_trial) {
        report_error(&engine->reporter, DIAG_SYNTAX, statement->place, "pyz80 has no REPT");
        return;
    }
    int64_t count;
    bool is_good =
        evaluate_layout_in_range(engine, statement->arguments[0], "a count", 0, INT32_MAX, &count);
    if (is_good && count == 0) {
        const struct statement *endr = find_endr(engine, statement);
        check_nesting(engine, statement, endr);
        engine->cursor.next = endr + 1;
        return;
    }
    struct loop loop = {.last = is_good ? count - 1 : 0, .step = 1};
    if (is_good &&
        (statement->argument_count == 1 || add_counter(engine, statement->arguments[1], &loop))) {
        begin_first_turn(engine, statement, loop);
    } else {
        skip_after_error(engine, statement, find_endr(engine, statement) + 1);
    }
}

void run_end_rept(struct engine *engine, const struct statement *statement)
{
    struct scope *turn = block_ended_by(engine, statement, SCOPE_RANGE_ITERATION);
    if (!turn) {
        return;
    }
    if (turn->loop.value == turn->loop.last) {
        check_nesting(engine, turn->opener, statement);
        block_finish(engine);
        return;
    }
    turn->loop.value++;
    if (turn->loop.variable) {
        turn->loop.variable->value.integer++;
    }
    block_next_iteration(engine);
}

static bool is_in_rept(const struct engine *engine)
{
    for (size_t depth = engine->symbols.open.count - 1; depth > engine->cursor.frame->scope_depth;
         depth--) {
        if (engine->symbols.open.items[depth].opener->kind == STMT_REPT) {
            return true;
        }
    }
    return false;
}

bool run_if_bare_endr(struct engine *engine, const struct statement *label)
{
    if (!is_in_rept(engine) || !is_endr(engine, label)) {
        return false;
    }
    run_end_rept(engine, label);
    return true;
}
