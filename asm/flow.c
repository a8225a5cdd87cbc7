/* Conditionals, loops and the statements that open and close scopes. */
#include "asm/evaluate.h"
#include "asm/handlers.h"
#include "asm/report.h"

static const struct statement *find_endif(struct engine *engine, const struct statement *arm)
{
    for (; arm->kind != STMT_ENDIF && arm->kind != STMT_UNCLOSED; arm += arm->distance) {
        engine->steps_left--;
    }
    return arm;
}

static void abandon(struct engine *engine, const struct statement *from, const struct statement *to)
{
    symbols_excuse(engine, from, to);
    engine->has_lost_bytes = true;
    engine->next = to;
}

void run_if(struct engine *engine, const struct statement *statement)
{
    const struct statement *arm = statement;
    for (; arm->kind == STMT_IF || arm->kind == STMT_ELIF; arm += arm->distance) {
        const struct expr *condition = arm->arguments[0];
        engine->steps_left--;
        int64_t truth;
        if (!value_to_integer(engine, evaluate_layout(engine, condition), condition->place,
                              engine->rules.has_32_bit_integers, &truth)) {
            abandon(engine, arm, find_endif(engine, arm) + 1);
            return;
        }
        if (engine->rules.has_16_bit_results ? (uint16_t)truth : truth) {
            break;
        }
    }
    engine->next = arm + 1;
}

/* Only the end of the arm that was taken leads to an ELIF or an ELSE. */
void run_later_arm(struct engine *engine, const struct statement *statement)
{
    const struct statement *end = find_endif(engine, statement);
    engine->next = end->kind == STMT_ENDIF ? end + 1 : end;
}

void run_unclosed(struct engine *engine, const struct statement *statement)
{
    const struct expr *fault = statement->operands[0];
    const struct unit *unit = &engine->frame->unit;
    report_error(engine, fault->place, "%s", fault->complaint);
    abandon(engine, statement, unit->end);
    engine->frame->is_abandoned = true;

    /* Text that is past a limit leaves only this statement. */
    engine->symbols.excuses_all |= unit->end - unit->begin == 1;
}

static const struct {
    const char *opener;
    const char *closer;
} words[] = {
    [SCOPE_BRACES] = {"'{'", "'}'"},      [SCOPE_NAMED] = {"SCOPE", "ENDSCOPE"},
    [SCOPE_TEST] = {"TEST", "ENDTEST"},   [SCOPE_RANGE_TURN] = {"FOR", "NEXT"},
    [SCOPE_COUNT_TURN] = {"FOR", "NEXT"},
};

static struct scope *open_block(struct engine *engine, enum scope_kind kind,
                                const struct statement *statement, struct loop loop)
{
    struct scope *scope = scope_open(engine, kind, statement);
    scope->loop = loop;
    notify(engine, (struct event){.kind = EVENT_OPEN_SCOPE});
    return scope;
}

static void close_block(struct engine *engine)
{
    scope_close(engine);
    notify(engine, (struct event){.kind = EVENT_CLOSE_SCOPE});
}

static void close_for_good(struct engine *engine)
{
    struct scope scope = *scope_innermost(engine);
    close_block(engine);
    if (scope.kind == SCOPE_RANGE_TURN) {
        scope_remove_temporary(engine, scope.loop.variable);
    } else if (scope.kind == SCOPE_TEST) {
        leave_test(engine);
    }
}

void close_scopes_above(struct engine *engine, size_t depth)
{
    while (engine->symbols.open.count > depth + 1) {
        const struct scope *scope = scope_innermost(engine);
        if (!engine->frame->is_abandoned) {
            report_error(engine, scope->opener->place, "this %s has no %s",
                         words[scope->kind].opener, words[scope->kind].closer);
        }
        close_for_good(engine);
    }
}

static bool is_turn(enum scope_kind kind)
{
    return kind == SCOPE_RANGE_TURN || kind == SCOPE_COUNT_TURN;
}

/* Finds the scope that the statement closes. Any that are still open within it are errors. */
static struct scope *scope_to_close(struct engine *engine, const struct statement *statement,
                                    enum scope_kind wanted)
{
    for (size_t depth = engine->symbols.open.count - 1; depth > engine->frame->scope_depth;
         depth--) {
        enum scope_kind kind = engine->symbols.open.items[depth].kind;
        if (kind == wanted || (is_turn(kind) && is_turn(wanted))) {
            close_scopes_above(engine, depth);
            return scope_innermost(engine);
        }
    }
    report_error(engine, statement->place, "this %s has no %s", words[wanted].closer,
                 words[wanted].opener);
    return NULL;
}

void run_open_brace(struct engine *engine, const struct statement *statement)
{
    open_block(engine, SCOPE_BRACES, statement, (struct loop){0});
}

void run_close_brace(struct engine *engine, const struct statement *statement)
{
    if (scope_to_close(engine, statement, SCOPE_BRACES)) {
        close_block(engine);
    }
}

void run_scope(struct engine *engine, const struct statement *statement)
{
    struct reference reference = defined_reference(engine, statement->arguments[0]);
    open_block(engine, SCOPE_NAMED, statement, (struct loop){0})->name = reference.name;
    engine->symbols.excuses_all |= !reference.name;
}

void run_end_scope(struct engine *engine, const struct statement *statement)
{
    if (scope_to_close(engine, statement, SCOPE_NAMED)) {
        close_block(engine);
    }
}

void open_test_scope(struct engine *engine, const struct statement *statement)
{
    open_block(engine, SCOPE_TEST, statement, (struct loop){0});
}

void run_end_test(struct engine *engine, const struct statement *statement)
{
    if (scope_to_close(engine, statement, SCOPE_TEST)) {
        close_for_good(engine);
    }
}

static void abandon_loop(struct engine *engine, const struct statement *loop)
{
    const struct statement *end = loop;
    int depth = 0;
    do {
        engine->steps_left--;
        depth += end->kind == STMT_FOR_RANGE || end->kind == STMT_FOR_COUNT;
        depth -= end->kind == STMT_NEXT;
        end++;
    } while (depth > 0 && end < engine->frame->unit.end);
    abandon(engine, loop, depth > 0 ? loop + 1 : end);
}

static bool evaluate_bound(struct engine *engine, const struct expr *expr, double *bound)
{
    struct value value = evaluate_layout(engine, expr);
    if (!value_is_number(engine, value, expr->place)) {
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
        is_good &=
            evaluate_bound(engine, arguments[3], &loop->step) &&
            (loop->step != 0 || report_error(engine, arguments[3]->place, "the step cannot be 0"));
    }
    return is_good;
}

void run_for_range(struct engine *engine, const struct statement *statement)
{
    struct reference reference = symbol_reference(engine, statement->arguments[0]);
    struct loop loop = {.step = 1};
    if (!reference.name || !evaluate_range(engine, statement, &loop)) {
        abandon_loop(engine, statement);
        return;
    }
    const struct symbol *old = scope_find_symbol(reference.name, scope_innermost(engine)->home);
    if (old && old->defined_pass == engine->pass) {
        report_error(engine, reference.place, "'%s' is already defined", reference.name->text);
        report_note(engine, old->place, "the first definition is here");
    }
    loop.variable =
        scope_add_temporary(engine, reference.name, reference.place, real_value(loop.value));
    open_block(engine, SCOPE_RANGE_TURN, statement, loop);
}

static struct symbol *set_counter(struct engine *engine, const struct statement *loop, double value)
{
    return symbol_define(engine, defined_reference(engine, loop->arguments[0]),
                         scope_innermost(engine)->home, SYMBOL_COUNTER, integer_value(value), 0);
}

void run_for_count(struct engine *engine, const struct statement *statement)
{
    int64_t count;
    if (evaluate_layout_in_range(engine, statement->arguments[1], "a loop's count", 1, INT64_MAX,
                                 &count) &&
        set_counter(engine, statement, 0)) {
        open_block(engine, SCOPE_COUNT_TURN, statement,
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
        report_error(engine, named->place, "expected NEXT %s", counter->name->text);
        report_note(engine, loop->place, "the innermost loop is this one");
    }
}

void run_next(struct engine *engine, const struct statement *statement)
{
    struct scope *turn = scope_to_close(engine, statement, SCOPE_RANGE_TURN);
    if (!turn) {
        return;
    }
    enum scope_kind kind = turn->kind;
    const struct statement *opener = turn->opener;
    struct loop loop = turn->loop;
    double value = loop.value + loop.step;
    bool is_over = loop.step > 0 ? value > loop.last : value < loop.last;
    if (is_over) {
        close_for_good(engine);
    } else {
        close_block(engine);
    }
    if (kind == SCOPE_COUNT_TURN) {
        check_counter_name(engine, statement, opener);
        set_counter(engine, opener, value);
    } else if (!is_over) {
        loop.variable->value.real = value;
    }
    if (!is_over) {
        open_block(engine, kind, opener, (struct loop){loop.variable, value, loop.last, loop.step});
        engine->next = opener + 1;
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
        struct name *name = names_intern_text(&engine->names, i ? "for" : "FOR");
        counters[i] = scope_add_temporary(engine, name, statement->place, integer_value(0));
    }
    for (int64_t turn = 0; turn < count && !engine->is_stopped; turn++) {
        counters[0]->value.integer = turn;
        counters[1]->value.integer = turn;
        run_statement(engine, statement + 1);
    }
    scope_remove_temporary(engine, counters[1]);
    scope_remove_temporary(engine, counters[0]);
}

void run_repeat(struct engine *engine, const struct statement *statement)
{
    const struct statement *body = statement + 1;
    while (body->kind == STMT_REPEAT) {
        body++;
    }
    int64_t count;
    if (body - statement > NESTING_LIMIT || !can_be_repeated(body)) {
        report_fatal(engine, body->place, "FOR cannot repeat this");
    } else if (evaluate_layout_in_range(engine, statement->arguments[0], "a loop's count",
                                        INT64_MIN, INT64_MAX, &count)) {
        repeat(engine, statement, count);
    }
    engine->next = body + 1;
}
