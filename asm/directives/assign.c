/* The statements that name a value: labels, assignments, EQU and LET. */
#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/handlers.h"
#include "asm/core/report.h"
#include "asm/directives/rept.h"
#include "asm/directives/structs.h"
#include "asm/expr/evaluate.h"
#include "asm/macros/hidden_calls.h"
#include "asm/macros/unused_labels.h"
#include "asm/symbols/dot_labels.h"
#include "asm/symbols/scopes.h"
#include "asm/symbols/symbols.h"
#include "asm/testing/checks.h"
#include "asm/testing/points.h"

#include <math.h>
#include <string.h>

/* The scopes that .* and .^ cannot reach out of, as a message names them. */
static const char *const confining_scopes[SCOPE_KIND_COUNT] = {
    [SCOPE_TEST] = "test",
    [SCOPE_RANGE_ITERATION] = "loop",
    [SCOPE_VALUE_MACRO] = "macro",
};

static size_t depth_reached(struct engine *engine, const struct statement *label)
{
    const struct scope *scopes = engine->symbols.open.items;
    size_t depth = scope_innermost(&engine->symbols)->name_depth;
    bool goes_out = label->reach == LABEL_OUTER || label->reach == LABEL_GLOBAL;
    while (goes_out && depth > GLOBAL_DEPTH) {
        enum scope_kind kind = scopes[depth].kind;
        if (confining_scopes[kind]) {
            report_error(&engine->reporter, DIAG_MISPLACED_STATEMENT, label->place,
                         "a label cannot be defined outside its %s", confining_scopes[kind]);
            symbols_suppress(&engine->symbols, label, label + 1);
            break;
        }
        depth = scopes[depth - 1].name_depth;
        goes_out = label->reach == LABEL_GLOBAL;
    }
    return depth;
}

static void report_if_option_differs(struct engine *engine, const struct symbol *symbol)
{
    struct value given = symbol->outer->value;
    if (engine->rules.is_strict && symbol->depth == GLOBAL_DEPTH && is_number(symbol->value) &&
        !(is_number(given) && trunc(as_real(given)) == as_real(symbol->value))) {
        report_error(&engine->reporter, DIAG_REDEFINITION, symbol->place,
                     "'%s' is %.15g here, but an option gives it another value; for a default, "
                     "put this under IF defined(%s) == 0",
                     symbol->name->text, as_real(symbol->value), symbol->name->text);
    }
}

/* In Zilog syntax the source's value would win, and the option would do nothing. */
static inline void check_against_option(struct engine *engine, const struct symbol *symbol)
{
    if (symbol->outer && symbol->outer->is_from_option) {
        report_if_option_differs(engine, symbol);
    }
}

static inline bool is_dot_name(const struct engine *engine, struct reference reference)
{
    return engine->syntax.has_classic_spellings && reference.name && reference.name->text[0] == '.';
}

void run_label(struct engine *engine, const struct statement *statement)
{
    if ((statement->reach == LABEL_BARE && run_if_bare_call(engine, statement)) ||
        (statement->reach >= LABEL_BARE && run_if_bare_endr(engine, statement))) {
        return;
    }
    struct reference reference = evaluate_defined_name(engine, statement->operands[0]);
    if (engine->structs.count) {
        define_field(engine, reference);
        return;
    }
    size_t depth = depth_reached(engine, statement);
    struct value address = integer_value(engine->output.pc);
    address.point = engine->options->wants_lines ? point_add_here(engine, true) : NO_POINT;
    uint8_t depends_on = engine->passes.has_lost_bytes ? DEPENDS_ON_ERROR : 0;
    bool has_dot = is_dot_name(engine, reference);
    struct symbol *symbol =
        has_dot
            ? dot_label_define(&engine->symbols, reference, SYMBOL_LABEL, address, depends_on)
            : symbol_define(&engine->symbols, reference, depth, SYMBOL_LABEL, address, depends_on);
    if (!symbol) {
        return;
    }
    if (!reference.is_local) {
        check_against_option(engine, symbol);
        if (!has_dot) {
            engine->symbols.open.items[depth].last_label = symbol;
        }
        symbol_count_reference(&engine->symbols, symbol);
        notify(engine, (struct event){.kind = EVENT_LABEL, .text = reference.name->text});
    }
    if (statement->reach >= LABEL_IF_CALL) {
        unused_labels_note(engine, statement, symbol);
    }
}

/*
 * BeebAsm's assignments happen in its first pass only, which RND and later labels can tell. The
 * passes that it takes to place tests must not change that.
 */
static bool keeps_its_value(const struct engine *engine, const struct symbol *symbol)
{
    if (!engine->rules.keeps_first_pass || symbol->defined_pass + 1 != engine->passes.number) {
        return false;
    }
    bool has_moved =
        engine->passes.has_program_moved || (engine->cursor.test && engine->passes.has_moved);
    return !has_moved && (engine->passes.number == 2 || symbol->is_from_first_pass) &&
           !symbol->depends_on && symbol->offset == engine->output.offset;
}

/* A constant at the top of a library source goes outside the source's own scopes. */
static bool is_library_constant(const struct engine *engine)
{
    return cursor_is_in_library(&engine->cursor) &&
           engine->symbols.open.count == engine->cursor.frame->scope_depth + 1;
}

static void define_library_constant(struct engine *engine, const struct statement *statement)
{
    struct reference reference = evaluate_name(engine, statement->arguments[0]);
    const struct symbol *given = scope_find_symbol(&engine->symbols, reference.name, OUTSIDE_DEPTH);
    if (!given || symbol_is_from_library(given)) {
        symbol_define(&engine->symbols, reference, OUTSIDE_DEPTH, SYMBOL_BUILT_IN,
                      evaluate(&engine->evaluator, statement->arguments[1]), DEPENDS_ON_LIBRARY);
    }
}

static bool names_built_in(const struct engine *engine, const struct name *name)
{
    const struct symbol *outside = scope_find_symbol(&engine->symbols, name, OUTSIDE_DEPTH);
    return outside && !symbol_is_from_library(outside);
}

/* What an assignment's value rests on. */
struct provenance {
    uint8_t depends_on;
    bool is_pure;
};

static inline struct value evaluate_assigned(struct engine *engine, const struct expr *expr,
                                             struct provenance *provenance)
{
    uint32_t random_state = engine->evaluator.random_state;
    size_t message_count = engine->reporter.diagnostics->all.count;
    symbols_begin_tracking(&engine->symbols, FORWARD_AS_FALLBACK);
    struct value value = evaluate(&engine->evaluator, expr);
    provenance->depends_on = symbols_end_tracking(&engine->symbols);
    provenance->is_pure = engine->evaluator.random_state == random_state &&
                          engine->reporter.diagnostics->all.count == message_count;
    return value;
}

static bool may_assign(struct engine *engine, const struct statement *statement,
                       const struct name *name, const struct symbol *old, size_t depth)
{
    bool is_built_in = depth == GLOBAL_DEPTH && !old && names_built_in(engine, name);
    if (statement->kind == STMT_ASSIGN_IF_NEW &&
        (is_built_in || (old && old->defined_pass == engine->passes.number))) {
        return false;
    }
    if (is_built_in) {
        return report_error(&engine->reporter, DIAG_REDEFINITION, statement->place,
                            "'%s' is built in, and cannot be assigned", name->text);
    }
    if (name->length == 2 && strcmp(name->text, "P%") == 0) {
        return report_error(&engine->reporter, DIAG_REDEFINITION, statement->place,
                            "P%% cannot be assigned; use ORG");
    }
    return true;
}

void run_assign(struct engine *engine, const struct statement *statement)
{
    if (is_library_constant(engine)) {
        define_library_constant(engine, statement);
        return;
    }
    struct reference reference = evaluate_name(engine, statement->arguments[0]);
    size_t depth = scope_innermost(&engine->symbols)->name_depth;
    struct symbol *old = scope_find_symbol(&engine->symbols, reference.name, depth);
    bool is_kept = old && keeps_its_value(engine, old);

    /* A value that is kept is evaluated again only for its side effects, or for an editor. */
    bool is_needless =
        is_kept && old->is_pure && old->place == reference.place && !engine->symbols.recorder;
    struct provenance provenance = {.is_pure = true};
    struct value value =
        is_needless ? old->value : evaluate_assigned(engine, statement->arguments[1], &provenance);
    uint32_t point = point_of_alias(engine, statement->arguments[1]);
    if (!may_assign(engine, statement, reference.name, old, depth)) {
        return;
    }
    if (is_kept && value.type != VALUE_UNKNOWN) {
        value = old->value;
        provenance.depends_on = 0;
        old->is_from_first_pass = !engine->cursor.test;
    }
    value.point = point;
    struct symbol *symbol = symbol_define(&engine->symbols, reference, depth, SYMBOL_CONSTANT,
                                          value, provenance.depends_on);
    if (symbol) {
        symbol->is_pure = provenance.is_pure;
    }
}

void run_equ(struct engine *engine, const struct statement *statement)
{
    if (is_library_constant(engine)) {
        define_library_constant(engine, statement);
        return;
    }
    struct reference reference = evaluate_defined_name(engine, statement->arguments[0]);
    int64_t number;
    symbols_begin_tracking(&engine->symbols, FORWARD_ALLOWED);
    bool is_known = evaluate_integer(&engine->evaluator, statement->arguments[1], &number);
    struct value value = is_known ? integer_value(number) : UNKNOWN_VALUE;
    uint8_t depends_on = symbols_end_tracking(&engine->symbols);
    value.point = point_of_alias(engine, statement->arguments[1]);
    size_t depth = scope_innermost(&engine->symbols)->name_depth;
    struct symbol *symbol =
        is_dot_name(engine, reference)
            ? dot_label_define(&engine->symbols, reference, SYMBOL_CONSTANT, value, depends_on)
            : symbol_define(&engine->symbols, reference, depth, SYMBOL_CONSTANT, value, depends_on);
    if (symbol && !reference.is_local) {
        check_against_option(engine, symbol);
        symbol_count_reference(&engine->symbols, symbol);
    }
}

/* LET changes the nearest variable of that name, or makes one. A test changes a copy of its own. */
static size_t depth_of_variable(struct engine *engine, const struct symbol *old)
{
    const struct testing *testing = &engine->testing;
    if (!old || old->kind != SYMBOL_VARIABLE) {
        return scope_innermost(&engine->symbols)->name_depth;
    }
    return engine->cursor.test && old->depth < testing->depth ? testing->depth : old->depth;
}

static bool mentions(const struct expr *expr, const struct name *name)
{
    bool does = expr->op == OP_SYMBOL && expr->name->key == name->key;
    for (int i = 0; i < expr->operand_count && !does; i++) {
        does = mentions(operand_of(expr, i), name);
    }
    return does;
}

/* A macro's parameter is the same on each iteration of a loop within it. */
static bool is_constant_here(struct engine *engine, const struct symbol *symbol)
{
    const struct scope *scopes = engine->symbols.open.items;
    if (scopes[scope_innermost(&engine->symbols)->name_depth].kind == SCOPE_RANGE_ITERATION) {
        for (const struct symbol *each = scopes[symbol->depth].parameters; each;
             each = each->next) {
            if (each == symbol) {
                return true;
            }
        }
    }
    return symbol->kind == SYMBOL_CONSTANT || symbol->kind == SYMBOL_LABEL;
}

/* It would make a new variable, which its scope would then throw away. */
static void check_not_updating_constant(struct engine *engine, const struct expr *setting,
                                        const struct symbol *old)
{
    if (old && old->kind != SYMBOL_VARIABLE &&
        old->depth < scope_innermost(&engine->symbols)->name_depth &&
        is_constant_here(engine, old) && mentions(setting->rest[0], old->name)) {
        report_error(&engine->reporter, DIAG_REDEFINITION, setting->first->place,
                     "LET cannot change '%s', which is not a variable", old->name->text);
        report_note(&engine->reporter, old->place,
                    "it is defined here; a variable is made with LET");
    }
}

/* Of `LET s = a + s + b`, the part up to the string; otherwise NULL. An editor keeps old values. */
static const struct expr *sum_up_to_string(struct engine *engine, const struct expr *setting,
                                           const struct symbol *old)
{
    if (!old || old->kind != SYMBOL_VARIABLE || old->value.type != VALUE_STRING ||
        old->value.shape != SHAPE_PLAIN || depth_of_variable(engine, old) != old->depth ||
        engine->symbols.recorder) {
        return NULL;
    }
    for (const struct expr *sum = setting->rest[0];; sum = sum->first) {
        const struct expr *last = sum->op == OP_ADD ? sum->rest[0] : sum;
        if (last->op == OP_SYMBOL && last->name->key == old->name->key) {
            return sum;
        }
        if (sum->op != OP_ADD) {
            return NULL;
        }
    }
}

void run_let(struct engine *engine, const struct statement *statement)
{
    const struct expr *setting = statement->arguments[0];
    struct reference reference = evaluate_defined_name(engine, setting->first);
    const struct symbol *old =
        reference.name ? symbol_peek(&engine->symbols, reference.name) : NULL;
    const struct expr *own = sum_up_to_string(engine, setting, old);
    uint32_t room = 0;
    symbols_begin_tracking(&engine->symbols, FORWARD_AS_FALLBACK);
    struct value value =
        own ? evaluate_growing(&engine->evaluator, setting->rest[0], own, old->value.string, &room)
            : evaluate(&engine->evaluator, setting->rest[0]);
    uint8_t depends_on = symbols_end_tracking(&engine->symbols);
    if (value.type == VALUE_REAL && engine->syntax.family == SYNTAX_ZILOG) {
        int64_t whole;
        value_to_integer(&engine->evaluator, value, setting->rest[0]->place, false, &whole);
        value = integer_value(whole);
    }
    value.point = point_of_alias(engine, setting->rest[0]);
    if (reference.is_local) {
        report_error(&engine->reporter, DIAG_SYNTAX, reference.place,
                     "a variable's name cannot start with @");
        return;
    }
    check_not_updating_constant(engine, setting, old);
    const struct symbol *symbol =
        symbol_define(&engine->symbols, reference, depth_of_variable(engine, old), SYMBOL_VARIABLE,
                      value, depends_on);
    if (symbol && room && !symbol->is_in_named_scope) {
        ((struct string *)value.string)->room = room;
    }
    if (symbol && old && old->is_from_option && !mentions(setting->rest[0], old->name)) {
        check_against_option(engine, symbol);
    }
}
