/* Puts the engine together, and runs its passes. */
#include "asm/core/assemble.h"

#include "asm/core/cache.h"
#include "asm/core/cycles.h"
#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/file_search.h"
#include "asm/core/files.h"
#include "asm/core/limits.h"
#include "asm/core/output.h"
#include "asm/core/passes.h"
#include "asm/core/predefined.h"
#include "asm/core/report.h"
#include "asm/directives/basic_listing.h"
#include "asm/directives/compress.h"
#include "asm/directives/include.h"
#include "asm/directives/m6502.h"
#include "asm/directives/structs.h"
#include "asm/macros/macro_table.h"
#include "asm/macros/unused_labels.h"
#include "asm/symbols/export.h"
#include "asm/symbols/symbols.h"
#include "asm/symbols/xref_recorder.h"
#include "asm/testing/points.h"
#include "asm/testing/tests.h"
#include "base/extremes.h"

#include <stdlib.h>

static void choose_listeners(struct engine *engine)
{
    size_t count = 0;
    for (size_t i = 0; engine->passes.number > 1 && i < LISTENER_LIMIT; i++) {
        struct listener *listener = engine->options->listeners[i];
        if (listener && (!listener->has_work || listener->has_work(listener, engine))) {
            listener->text.length = 0;
            engine->listeners[count++] = listener;
        }
    }
    engine->listeners[count] = NULL;
    engine->records_lines =
        engine->needs_lines || (engine->options->wants_lines && engine->passes.number > 1);
    engine->takes_slow_path = engine->records_lines || count > 0;
}

/* A line has at least one byte. Room that is never touched costs nothing, and growing would. */
static void reserve_lines(struct engine *engine)
{
    size_t byte_count = smaller(engine->output.last_emitted_count, ADDRESS_COUNT);
    if (engine->records_lines && engine->program->lines.capacity < byte_count) {
        VECTOR_RESERVE(engine->program->lines, byte_count);
    }
}

static void begin_pass(struct engine *engine)
{
    struct program *program = engine->program;
    passes_begin(&engine->passes);
    engine->printed.length = 0;
    engine->cursor.statement = NULL;
    program->files.count = 0;
    program->lines.count = 0;
    program->expansions.count = 0;
    program->pokes.count = 0;
    program->basic_lines.count = 0;
    program->needs_65c02 = false;
    for (int code = 0; code < 256; code++) {
        engine->character_map[code] = code;
    }
    report_discard_all(&engine->reporter);
    evaluation_begin_pass(engine);
    macro_table_begin_pass(&engine->macros);
    output_begin_pass(engine);
    symbols_begin_pass(&engine->symbols);
    select_instruction_set(engine, engine->options->instruction_set);
    points_begin_pass(engine);
    tests_begin_pass(engine);
    compress_begin_pass(engine);
    predefine_symbols(engine);
    choose_listeners(engine);
    reserve_lines(engine);
    notify(engine, (struct event){.kind = EVENT_PASS});
}

static void end_pass(struct engine *engine)
{
    structs_end_all(engine);
    compress_close_all(engine);
    cycles_settle(engine, SETTLE_ALL);
    points_leave_section(engine);
    output_end_pass(engine);
    tests_end_pass(engine);
    symbols_end_pass(&engine->symbols);
    compress_end_pass(engine);
    unused_labels_warn(engine);
    symbols_report_unresolved(&engine->symbols);
}

static void run_passes(struct engine *engine, struct file *file)
{
    struct passes *passes = &engine->passes;
    do {
        begin_pass(engine);
        run_file(engine, file, NULL);
        end_pass(engine);
        if (!passes_end(passes)) {
            report_discard_all(&engine->reporter);
            report_fatal(&engine->reporter, DIAG_CIRCULAR_DEFINITION, passes->repeat_place,
                         "addresses still change after %d passes: some size depends on itself",
                         passes->number);
        }
    } while (passes->must_repeat && !passes->is_aborted);
}

/* A tokenised file can only have been written for COMET, whatever was asked for. */
static void adopt_comet(struct engine *engine)
{
    dialect_select(DIALECT_COMET, engine->rules.origin_rule == ORIGIN_LEAVES_IT, &engine->syntax,
                   &engine->rules);
}

static void report_memory_exceeded(void *context)
{
    struct engine *engine = context;
    const struct statement *statement = engine->cursor.statement;
    report_fatal(&engine->reporter, DIAG_LIMIT, statement ? statement->place : NO_PLACE,
                 "the assembly is over the limit of %d MB of symbols, scopes, strings and files",
                 MEMORY_LIMIT >> 20);
}

static bool is_pyz80_source(void *engine)
{
    return pyz80_trial_passes(engine);
}

/* Points each part at those that it needs. */
static void connect_parts(struct engine *engine, struct diagnostics *diagnostics)
{
    const struct asm_options *options = engine->options;
    engine->limits = (struct limits){
        .steps_left = options->step_limit ? options->step_limit : STEP_LIMIT,
        .on_memory_exceeded = report_memory_exceeded,
        .context = engine,
    };
    engine->lexicon.is_pyz80_source = is_pyz80_source;
    engine->lexicon.context = engine;
    engine->parser.syntax = &engine->syntax;
    engine->parser.lexicon = &engine->lexicon;
    engine->parser.arena = &engine->arena;
    engine->files = (struct file_finder){.options = options, .limits = &engine->limits};
    engine->reporter = (struct reporter){
        .diagnostics = diagnostics,
        .first_message = diagnostics->all.count,
        .stops_at_syntax_error = options->is_pyz80_trial,
        .sources = &engine->program->sources,
        .parser = &engine->parser,
        .macros = &engine->macros,
        .cursor = &engine->cursor,
        .passes = &engine->passes,
        .limits = &engine->limits,
    };
    engine->symbols = (struct symbols){
        .names = &engine->lexicon.names,
        .arena = &engine->arena,
        .sources = &engine->program->sources,
        .rules = &engine->rules,
        .cursor = &engine->cursor,
        .output = &engine->output,
        .passes = &engine->passes,
        .limits = &engine->limits,
        .reporter = &engine->reporter,
    };
    if (options->xref) {
        engine->symbols.recorder =
            xref_create(&engine->program->sources, &engine->syntax, &engine->limits);
    }
}

/* Hands over the last pass's results. */
static void finish(struct engine *engine)
{
    const struct asm_options *options = engine->options;
    struct diagnostics *diagnostics = engine->reporter.diagnostics;
    if (diagnostics->error_count >= MESSAGE_LIMIT) {
        diag_note(diagnostics, NO_PLACE, "only the first %d errors are shown", MESSAGE_LIMIT);
    }
    if (engine->passes.number > 1) {
        sink_write(&options->printed, buffer_text(&engine->printed), engine->printed.length);
    }
    if (diagnostics->error_count == 0 && options->wants_symbols) {
        symbols_export(&engine->symbols, &engine->testing.checks, engine->program);
    }
    if (options->xref) {
        xref_finish(engine->symbols.recorder, options->xref);
    }
    points_finish(engine);
    tests_finish(engine);
}

static void engine_free(struct engine *engine)
{
    free(engine->cycle_queries.all.items);
    free(engine->cycle_queries.sums.before.items);
    free(engine->structs.items);
    buffer_free(&engine->printed);
    buffer_free(&engine->scratch);
    compress_free(&engine->compression);
    symbols_free(&engine->symbols);
    macro_table_free(&engine->macros);
    file_finder_free(&engine->files);
    caches_free(&engine->caches);
    parser_free(&engine->parser);
    lexicon_free(&engine->lexicon);
    arena_free(&engine->arena);
}

bool asm_assemble(const char *path, const struct asm_options *options, struct program *program,
                  struct diagnostics *diagnostics)
{
    if (options->rules.is_listing) {
        return basic_listing_assemble(path, options, program, diagnostics);
    }
    struct engine engine = {
        .options = options,
        .syntax = options->syntax,
        .rules = options->rules,
        .program = program,
    };
    connect_parts(&engine, diagnostics);
    struct file *file = file_open_main(&engine, path);
    if (file && file->is_comet) {
        adopt_comet(&engine);
    }
    if (file) {
        engine.lexicon.names.ignores_case = engine.syntax.ignores_case;
        engine.trial.main = file->source;
        output_create(&engine);
        run_passes(&engine, file);
    }
    finish(&engine);
    engine_free(&engine);
    return diagnostics->error_count == 0;
}

void listener_free(struct listener *listener)
{
    if (listener) {
        buffer_free(&listener->text);
        free(listener);
    }
}

void asm_options_free(struct asm_options *options)
{
    free(options->definitions.items);
    free(options->include_folders.items);
    free(options->basic_machine.keys.items);
    for (size_t i = 0; i < LISTENER_LIMIT; i++) {
        listener_free(options->listeners[i]);
    }
}
