#include "asm/macros/macros.h"

#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/limits.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/core/suggest.h"
#include "asm/macros/macro_table.h"
#include "asm/symbols/symbols.h"
#include "asm/symbols/xref_recorder.h"

/* Each earlier macro of a name is compared with a new one. */
enum { STEPS_PER_OVERLOAD = 4 };

struct macro *macro_for_definition(struct engine *engine, const struct statement *definition,
                                   bool *is_new)
{
    engine->cursor.next = definition + definition->distance + 1;
    struct name *name = evaluate_defined_name(engine, definition->arguments[0]).name;
    if (!name) {
        symbols_suppress_all(&engine->symbols);
        return NULL;
    }
    struct macro *macro = macro_table_find(&engine->macros, name);
    while (macro && macro->definition != definition) {
        limits_charge_steps(&engine->limits, STEPS_PER_OVERLOAD);
        macro = macro->next;
    }
    *is_new = !macro;
    if (!macro) {
        macro = ARENA_NEW(&engine->arena, struct macro);
        *macro = (struct macro){.next = macro_table_find(&engine->macros, name),
                                .definition = definition,
                                .name = name};
        NAME_TABLE_SET(engine->macros.by_name, name, macro);
    }
    return macro;
}

static void note_for_xref(struct engine *engine, const struct name *name, place_t place,
                          const struct macro *macro)
{
    if (engine->symbols.recorder) {
        xref_note_macro(engine->symbols.recorder, name, place,
                        macro ? macro->definition->arguments[0]->place : NO_PLACE);
    }
}

void macro_publish(struct engine *engine, struct macro *macro)
{
    const struct word *word = word_of(engine, macro->name);
    if (engine->cursor.test && macro->defined_pass != engine->passes.number) {
        *VECTOR_ADD(engine->testing.macros) = macro;
    }
    macro->defined_pass = engine->passes.number;
    note_for_xref(engine, macro->name, macro->definition->arguments[0]->place, macro);
    if (word->directive || word->mnemonic >= 0) {
        engine->macros.hides_keywords = true;
        engine->takes_slow_path = true;
    }
}

void macro_report_repeat(struct engine *engine, const struct macro *macro,
                         const struct macro *earlier)
{
    report_error(&engine->reporter, DIAG_REDEFINITION, macro->definition->place,
                 "macro '%s' is already defined", macro->name->text);
    report_note(&engine->reporter, earlier->definition->place, "the first definition is here");
}

struct macro *macro_first_callable(const struct engine *engine, struct macro *macro)
{
    while (macro && macro->defined_pass != engine->passes.number) {
        macro = macro->next;
    }
    return macro;
}

static void report_unknown(struct engine *engine, const struct name *name, place_t place)
{
    passes_note_lost_bytes(&engine->passes);
    if (symbols_is_suppressed(&engine->symbols, name) ||
        !report_is_new(&engine->reporter, SEVERITY_ERROR, place)) {
        return;
    }
    const struct macro *macro = macro_table_find(&engine->macros, name);
    if (macro) {
        report_error(&engine->reporter, DIAG_FORWARD_REFERENCE, place,
                     macro->defined_pass ? "macro '%s' is used before it is defined"
                                         : "macro '%s' is known only inside its TEST",
                     name->text);
        report_note(&engine->reporter, macro->definition->place, "it is defined here");
    } else {
        report_error(&engine->reporter, DIAG_UNKNOWN_STATEMENT, place,
                     "'%s' is not an instruction, a directive or a macro%s", name->text,
                     suggest_statement(&engine->reporter, name));
    }
}

struct macro *macro_best_fit(struct engine *engine, const struct name *name, size_t argument_count)
{
    struct macro *best = macro_first_callable(engine, macro_table_find(&engine->macros, name));
    for (struct macro *macro = best; macro; macro = macro_first_callable(engine, macro->next)) {
        limits_charge_steps(&engine->limits, 1);
        if (macro->parameter_count >= argument_count &&
            (best->parameter_count < argument_count ||
             macro->parameter_count < best->parameter_count)) {
            best = macro;
        }
    }
    return best;
}

struct macro *macro_for_call(struct engine *engine, const struct name *name, place_t place,
                             size_t argument_count)
{
    struct macro *best = macro_best_fit(engine, name, argument_count);
    if (!best) {
        note_for_xref(engine, name, place, macro_table_find(&engine->macros, name));
        report_unknown(engine, name, place);
        return NULL;
    }
    note_for_xref(engine, name, place, best);
    if (best->is_invalid) {
        passes_note_lost_bytes(&engine->passes);
    }
    return best->is_invalid ? NULL : best;
}

static size_t find_parameter(const struct macro *macro, const struct name *name)
{
    size_t index = 0;
    while (index < macro->parameter_count &&
           !(macro->parameters[index].name && macro->parameters[index].name->key == name->key)) {
        index++;
    }
    return index;
}

static bool match_given(struct engine *engine, const struct macro *macro,
                        const struct name *const names[], size_t count, int chosen[])
{
    place_t place = engine->cursor.statement->place;
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = names[i] ? find_parameter(macro, names[i]) : next;
        if (index >= macro->parameter_count && names[i]) {
            return report_error(&engine->reporter, DIAG_MACRO_ARGUMENTS, place,
                                "macro '%s' has no parameter '%s'", macro->name->text,
                                names[i]->text);
        }
        if (index >= macro->parameter_count) {
            return report_error(&engine->reporter, DIAG_MACRO_ARGUMENTS, place,
                                "macro '%s' has no parameter for argument %zu", macro->name->text,
                                i + 1);
        }
        if (chosen[index] != USES_DEFAULT) {
            return report_error(&engine->reporter, DIAG_MACRO_ARGUMENTS, place,
                                "parameter %zu of macro '%s' is given twice", index + 1,
                                macro->name->text);
        }
        chosen[index] = i;
        next = index + 1;
    }
    return true;
}

static bool check_complete(struct engine *engine, const struct macro *macro, const int chosen[])
{
    for (size_t i = 0; i < macro->parameter_count; i++) {
        const struct parameter *parameter = &macro->parameters[i];
        if (chosen[i] == USES_DEFAULT && !parameter->has_default) {
            const char *name =
                parameter->name ? parameter->name->text : arena_printf(&engine->arena, "\\%zu", i);
            return report_error(&engine->reporter, DIAG_MACRO_ARGUMENTS,
                                engine->cursor.statement->place,
                                "macro '%s' needs an argument for '%s'", macro->name->text, name);
        }
    }
    return true;
}

bool macro_match(struct engine *engine, const struct macro *macro, const struct name *const names[],
                 size_t argument_count, int chosen[PARAMETER_LIMIT])
{
    for (size_t i = 0; i < macro->parameter_count; i++) {
        chosen[i] = USES_DEFAULT;
    }
    if (match_given(engine, macro, names, argument_count, chosen) &&
        check_complete(engine, macro, chosen)) {
        return true;
    }
    report_note(&engine->reporter, macro->definition->place, "it is defined here");
    passes_note_lost_bytes(&engine->passes);
    return false;
}
