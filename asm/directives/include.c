#include "asm/directives/include.h"

#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/files.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/core/run.h"
#include "asm/directives/basic_listing.h"
#include "asm/expr/evaluate.h"
#include "asm/symbols/scopes.h"
#include "asm/symbols/symbols.h"
#include "asm/testing/tests.h"
#include "base/text.h"
#include "parser/colons.h"

#include <string.h>

static struct unit parsed(struct engine *engine, struct file *file)
{
    if (!file->unit.begin) {
        file->unit = parse_file(&engine->parser, file->source);
    }
    return file->unit;
}

void run_file(struct engine *engine, struct file *file, const struct statement *caller)
{
    struct frame frame = {.caller = caller, .source = file->source, .unit = parsed(engine, file)};
    enter_frame(engine, &frame, SCOPE_FILE);
    run_frame(engine, &frame);
}

static bool holds_tests(struct engine *engine, const struct source *source, struct unit unit);

/* The file may never be reached, so nothing that is wrong with it is an error. */
static bool included_file_holds_tests(struct engine *engine, const struct expr *name)
{
    size_t message_count = engine->reporter.diagnostics->all.count;
    struct file *file =
        name->op == OP_STRING ? file_open_included(engine, name->string, name->place) : NULL;
    if (!engine->passes.is_aborted) {
        diag_truncate(engine->reporter.diagnostics, message_count);
    }
    if (!file || file->is_listing) {
        return false;
    }
    if (!file->is_searched_for_tests) {
        file->is_searched_for_tests = true;
        file->holds_tests = holds_tests(engine, file->source, parsed(engine, file));
    }
    return file->holds_tests;
}

/*
 * Whether there is a test in the unit, in a macro that it defines, or in a file that it includes.
 * One that follows a colon does not count, as pyz80 would not see it.
 */
static bool holds_tests(struct engine *engine, const struct source *source, struct unit unit)
{
    limits_charge_steps(&engine->limits, unit.end - unit.begin);
    for (const struct statement *each = unit.begin; each < unit.end; each++) {
        bool leads_to_test =
            each->kind == STMT_TEST ||
            (each->kind == STMT_INCLUDE && included_file_holds_tests(engine, each->arguments[0]));
        if (leads_to_test &&
            !(engine->syntax.has_separators && follows_colon(source, unit, each))) {
            return true;
        }
    }
    return false;
}

/* An included END stops the whole source, as in pyz80, unless that could drop a test. */
static void resume_after_end(struct engine *engine)
{
    if (engine->passes.is_stopped && engine->rules.is_strict &&
        holds_tests(engine, engine->cursor.frame->source, engine->cursor.frame->unit)) {
        passes_resume(&engine->passes);
    }
}

/* Options are settled before assembly, from the names that can be read off the text. */
static void check_first_line(struct engine *engine, const struct expr *name,
                             const struct file *file)
{
    bool is_plain =
        name->op == OP_STRING && !(engine->cursor.frame->macro && engine->cursor.frame->source);
    if (is_plain || !engine->options->wants_tests) {
        return;
    }
    const char *mark = strstr(file->source->text, "twin8:");
    if (mark && mark < file->source->text + text_line_length(file->source->text)) {
        report_warning(&engine->reporter, DIAG_OPTIONS_IGNORED, name->place,
                       "the options in the first line of '%s' count only if it is named by a "
                       "plain string",
                       file->path);
    }
}

void run_include(struct engine *engine, const struct statement *statement)
{
    const struct expr *written = statement->arguments[0];
    struct value name = evaluate_layout(engine, written);
    struct file *file = value_is_string(&engine->evaluator, name, written->place)
                            ? file_open_included(engine, name.string, written->place)
                            : NULL;
    if (file && file->is_listing && is_outside_test(engine, statement) &&
        is_outside_compress(engine, statement)) {
        basic_listing_include(engine, file, written->place);
    } else if (file && !file->is_listing) {
        check_first_line(engine, written, file);
        run_file(engine, file, statement);
        resume_after_end(engine);
    } else {
        symbols_suppress_all(&engine->symbols);
        passes_note_lost_bytes(&engine->passes);
    }
}

void run_sourceline(struct engine *engine, const struct statement *statement)
{
    struct sources *sources = &engine->program->sources;
    struct position here = sources_position(sources, statement->place);
    const char *path = here.path;
    int64_t line;
    if (!evaluate_in_range(&engine->evaluator, statement->arguments[0], "a line number", 0,
                           INT32_MAX, &line)) {
        return;
    }
    if (statement->argument_count > 1) {
        struct value name = evaluate(&engine->evaluator, statement->arguments[1]);
        if (!value_is_string(&engine->evaluator, name, statement->arguments[1]->place) ||
            !limits_charge_memory(&engine->limits, name.string->length + 1)) {
            return;
        }
        path = arena_copy(&sources->arena, name.string->bytes, name.string->length);
    }
    sources_alias_after(sources, statement->place, path, line);
}
