/* BeebAsm's kind of macro. */
#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/core/run.h"
#include "asm/expr/evaluate.h"
#include "asm/macros/macro_table.h"
#include "asm/macros/macros.h"
#include "asm/symbols/scopes.h"
#include "asm/symbols/symbols.h"
#include "asm/testing/points.h"
#include "base/extremes.h"

#include <string.h>

static void read_parameters(struct engine *engine, struct macro *macro)
{
    const struct statement *definition = macro->definition;
    macro->parameter_count = definition->argument_count - 1;
    macro->parameters =
        arena_alloc(&engine->arena, macro->parameter_count * sizeof(struct parameter));
    for (size_t i = 0; i < macro->parameter_count; i++) {
        const struct expr *written = definition->arguments[i + 1];
        bool has_default = written->op == OP_NAMED;
        const struct expr *name = has_default ? written->first : written;
        macro->parameters[i] = (struct parameter){
            .name = name->op == OP_SYMBOL ? name->name : NULL,
            .place = name->place,
            .has_default = has_default,
            .default_value = has_default ? written->rest[0] : NULL,
        };
    }
}

static bool check_parameters(struct engine *engine, const struct macro *macro)
{
    if (macro->parameter_count > PARAMETER_LIMIT) {
        return report_error(&engine->reporter, DIAG_LIMIT, macro->definition->place,
                            "this macro is over the limit of %d parameters", PARAMETER_LIMIT);
    }
    for (size_t i = 0; i < macro->parameter_count; i++) {
        if (!macro->parameters[i].name) {
            evaluate_name(engine, macro->definition->arguments[i + 1]);
            return false;
        }
    }
    return true;
}

static bool check_name(struct engine *engine, const struct macro *macro)
{
    const struct word *word = word_of(engine, macro->name);
    place_t place = macro->definition->arguments[0]->place;
    if (word->directive && word->directive->flags & KEYWORD_IS_PREFIX) {
        report_warning(&engine->reporter, DIAG_UNCALLABLE_MACRO, place,
                       "this macro can never be called: '%s' is read as %s", macro->name->text,
                       word->directive->text);
    } else if (!word->directive && word->mnemonic >= 0 && !engine->syntax.wants_whole_mnemonics &&
               word->mnemonic < FIRST_UNDOCUMENTED_MNEMONIC) {
        return report_error(
            &engine->reporter, DIAG_SYNTAX, place,
            "a macro's name cannot start with the mnemonic %s; rename it, or use -w",
            m6502_mnemonic_names[word->mnemonic]);
    }
    return true;
}

void run_value_macro(struct engine *engine, const struct statement *statement)
{
    bool is_new;
    struct macro *macro = macro_for_definition(engine, statement, &is_new);
    if (!macro) {
        return;
    }
    if (is_new) {
        read_parameters(engine, macro);
    }
    for (const struct macro *other = macro_table_find(&engine->macros, macro->name); other;
         other = other->next) {
        if (other->defined_pass == engine->passes.number) {
            macro_report_repeat(engine, macro, other);
            return;
        }
    }
    macro->is_invalid = !check_name(engine, macro) || !check_parameters(engine, macro);
    macro_publish(engine, macro);
}

/* Inlined, as it is most of the cost of a call. */
__attribute__((always_inline)) static inline void
evaluate_argument(struct engine *engine, const struct expr *expr, struct argument *argument)
{
    symbols_begin_tracking(&engine->symbols, FORWARD_ALLOWED);
    const struct expr *given = expr->op == OP_NAMED ? expr->rest[0] : expr;
    argument->value = evaluate(&engine->evaluator, given);
    argument->depends_on = symbols_end_tracking(&engine->symbols);
    argument->value.point = point_of_alias(engine, given);
}

static bool is_index_register(const struct expr *expr)
{
    return expr->op == OP_SYMBOL && expr->name->length == 1 && strchr("XYxy", expr->name->text[0]);
}

/* Sets, for each parameter, which argument it gets. */
static bool match_arguments(struct engine *engine, const struct macro *macro,
                            const struct expr *const *written, size_t count, int chosen[])
{
    size_t positional_count = 0;
    while (count == macro->parameter_count && positional_count < count &&
           written[positional_count]->op != OP_NAMED) {
        chosen[positional_count] = (int)positional_count;
        positional_count++;
    }
    if (positional_count == count && count == macro->parameter_count) {
        return true;
    }
    const struct name *names[PARAMETER_LIMIT + 1] = {NULL};
    for (size_t i = 0; i < count; i++) {
        names[i] = written[i]->op == OP_NAMED ? written[i]->first->name : NULL;
    }
    if (macro_match(engine, macro, names, count, chosen)) {
        return true;
    }
    if (count > 1 && is_index_register(written[count - 1])) {
        report_note(&engine->reporter, written[count - 1]->place,
                    "to pass an indexed operand, write OPERAND( ) around it");
    }
    return false;
}

/* Not inlined, so that its arrays are off the stack while the macro runs. */
__attribute__((noinline)) static bool enter_macro(struct engine *engine, const struct macro *macro,
                                                  struct frame *frame)
{
    const struct expr *const *written = frame->caller->arguments + 1;
    size_t count = smaller(frame->caller->argument_count - 1, PARAMETER_LIMIT + 1);
    struct argument arguments[PARAMETER_LIMIT + 1]; /* then, each default in turn */
    int chosen[PARAMETER_LIMIT];
    if (!match_arguments(engine, macro, written, count, chosen)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        evaluate_argument(engine, written[i], &arguments[i]);
    }
    enter_frame(engine, frame, SCOPE_VALUE_MACRO);
    for (size_t i = 0; i < macro->parameter_count; i++) {
        const struct parameter *parameter = &macro->parameters[i];
        struct argument *argument =
            &arguments[chosen[i] == USES_DEFAULT ? count : (size_t)chosen[i]];
        if (chosen[i] == USES_DEFAULT) {
            evaluate_argument(engine, parameter->default_value, argument);
        }
        scope_add_parameter(&engine->symbols, parameter->name, parameter->place, argument);
    }
    return true;
}

void run_value_call(struct engine *engine, const struct statement *statement)
{
    const struct macro *macro = macro_for_call(engine, statement->arguments[0]->name,
                                               statement->place, statement->argument_count - 1);
    if (!macro) {
        return;
    }
    const struct expr *last = statement->arguments[statement->argument_count - 1];
    if (last->op == OP_BAD) {
        evaluate(&engine->evaluator, last);
        passes_note_lost_bytes(&engine->passes);
        return;
    }
    const struct statement *definition = macro->definition;
    struct frame frame = {
        .caller = statement,
        .macro = macro->name,
        .unit = {definition + 1, definition + definition->distance},
    };
    if (enter_macro(engine, macro, &frame)) {
        run_frame(engine, &frame);
    }
}
