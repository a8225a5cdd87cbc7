/* The actions that only look at the machine: EXPECT, its two pictures, CAPTURE and SHOW. */
#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/files.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/report.h"
#include "asm/expr/evaluate.h"
#include "asm/expr/excerpts.h"
#include "asm/symbols/scopes.h"
#include "asm/testing/actions.h"
#include "asm/testing/freeze.h"
#include "asm/testing/tests.h"
#include "base/file.h"

#include <string.h>

void run_expect(struct engine *engine, const struct statement *statement)
{
    struct action action = action_begin(engine, ACTION_EXPECT);
    action_add_values(engine, &action, 1)->expr = freeze_condition(engine, statement->arguments[0]);
    if (statement->argument_count > 1) {
        struct value why = evaluate(&engine->evaluator, statement->arguments[1]);
        if (value_is_string(&engine->evaluator, why, statement->arguments[1]->place)) {
            action.text = keep_text(engine, why.string);
        }
    }
    action_add(engine, action);
}

void run_expect_picture(struct engine *engine, const struct statement *statement)
{
    bool is_frame = statement->kind == STMT_EXPECT_FRAME;
    struct action action =
        action_begin(engine, is_frame ? ACTION_EXPECT_FRAME : ACTION_EXPECT_SCREEN);
    const struct expr *written = statement->arguments[0];
    struct value name = evaluate(&engine->evaluator, written);
    if (!value_is_string(&engine->evaluator, name, written->place)) {
        return;
    }
    /* --update must never replace a file of another kind. */
    if (!path_has_suffix(name.string->bytes, ".png")) {
        report_error(&engine->reporter, DIAG_FILE, written->place,
                     "the picture's name must end in .png");
        return;
    }
    action.text = file_locate(engine, name.string->bytes, written->place);
    action_add(engine, action);
}

static const char *keep_spelling(struct engine *engine, const char *text, size_t length)
{
    bool has_room = limits_charge_memory(&engine->limits, length + ALLOCATION_OVERHEAD);
    return has_room ? arena_copy(&engine->program->arena, text, length) : "";
}

/* As with LET, a name that is captured again is the same one. A test cannot change the program's.
 */
static const struct symbol *find_earlier_capture(struct engine *engine, struct reference reference)
{
    const struct symbol *old =
        reference.is_local ? NULL : symbol_peek(&engine->symbols, reference.name);
    bool is_same = old && old->kind == SYMBOL_CAPTURE &&
                   old->defined_pass == engine->passes.number &&
                   old->is_in_test == (engine->cursor.test != NULL);
    return is_same ? old : NULL;
}

void run_capture(struct engine *engine, const struct statement *statement)
{
    struct checks *checks = &engine->testing.checks;
    const struct expr *setting = statement->arguments[0];
    struct reference reference = evaluate_defined_name(engine, setting->first);
    if (!reference.name) {
        return;
    }
    struct action action = action_begin(engine, ACTION_CAPTURE);
    bool is_truth;
    action_add_values(engine, &action, 1)->expr = freeze_value(engine, setting->rest[0], &is_truth);
    const struct symbol *old = find_earlier_capture(engine, reference);
    action.capture = old ? capture_number_in(old->value) : checks->capture_names.count;
    if (!old) {
        engine->testing.has_captures = true;
        *VECTOR_ADD(checks->capture_names) =
            keep_spelling(engine, reference.name->text, reference.name->length);
        symbol_define(&engine->symbols, reference, scope_innermost(&engine->symbols)->name_depth,
                      SYMBOL_CAPTURE, capture_symbol_value(action.capture, is_truth),
                      DEPENDS_ON_MACHINE);
    }
    action_add(engine, action);
}

void run_show(struct engine *engine, const struct statement *statement)
{
    struct action action = action_begin(engine, ACTION_SHOW);
    struct action_value *values = action_add_values(engine, &action, statement->argument_count);
    for (size_t i = 0; i < statement->argument_count; i++) {
        const struct expr *written = statement->arguments[i];
        struct excerpt excerpt = excerpt_of(&engine->program->sources, &engine->syntax, written);
        values[i].expr = freeze_value(engine, written, NULL);
        if (values[i].expr->op != OP_STRING) {
            values[i].text = keep_spelling(engine, excerpt.start, excerpt.end - excerpt.start);
        }
    }
    action_add(engine, action);
}
