#include "asm/directives/blocks.h"

#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/handlers.h"
#include "asm/core/report.h"
#include "asm/symbols/scopes.h"
#include "asm/symbols/symbols.h"
#include "asm/symbols/xref_recorder.h"
#include "asm/testing/tests.h"

struct block_words {
    const char *opener;
    const char *closer;
};

static const struct block_words words[] = {
    [SCOPE_BRACES] = {"'{'", "'}'"},           [SCOPE_NAMED] = {"SCOPE", "ENDSCOPE"},
    [SCOPE_TEST] = {"TEST", "ENDTEST"},        [SCOPE_RANGE_ITERATION] = {"FOR", "NEXT"},
    [SCOPE_COUNT_ITERATION] = {"FOR", "NEXT"},
};

static bool is_iteration(enum scope_kind kind)
{
    return kind == SCOPE_RANGE_ITERATION || kind == SCOPE_COUNT_ITERATION;
}

/* A turn of REPT has the same kind of scope as a turn of its syntax's FOR. */
static bool is_of_rept(const struct statement *statement)
{
    return statement->kind == STMT_REPT || statement->kind == STMT_END_REPT ||
           statement->kind == STMT_LABEL;
}

static struct block_words words_for(enum scope_kind kind, const struct statement *statement)
{
    return is_of_rept(statement) ? (struct block_words){"REPT", "ENDR"} : words[kind];
}

static inline void announce_block(struct engine *engine)
{
    struct symbols *symbols = &engine->symbols;
    if (symbols->recorder) {
        xref_open_block(symbols->recorder, symbols->open.count - 1, scope_innermost(symbols));
    }
    notify(engine, (struct event){.kind = EVENT_OPEN_SCOPE});
}

static void block_open(struct engine *engine, enum scope_kind kind,
                       const struct statement *statement, const struct name *name)
{
    struct scope *scope = scope_open(&engine->symbols, kind, statement);
    scope->name = name;
    announce_block(engine);
}

void block_open_iteration(struct engine *engine, enum scope_kind kind,
                          const struct statement *statement, struct loop loop)
{
    scope_open(&engine->symbols, kind, statement)->loop = loop;
    announce_block(engine);
}

static inline void announce_end(struct engine *engine)
{
    struct symbols *symbols = &engine->symbols;
    if (symbols->recorder && engine->cursor.statement) {
        xref_close_block(symbols->recorder, symbols->open.count - 1,
                         engine->cursor.statement->place);
    }
    notify(engine, (struct event){.kind = EVENT_CLOSE_SCOPE});
}

static void block_close(struct engine *engine)
{
    announce_end(engine);
    scope_close(&engine->symbols);
}

void block_next_iteration(struct engine *engine)
{
    announce_end(engine);
    scope_reopen(&engine->symbols);
    announce_block(engine);
    engine->cursor.next = scope_innermost(&engine->symbols)->opener + 1;
}

void block_finish(struct engine *engine)
{
    struct scope scope = *scope_innermost(&engine->symbols);
    block_close(engine);
    if (is_iteration(scope.kind) && scope.loop.variable) {
        scope_remove_temporary(&engine->symbols, scope.loop.variable);
    } else if (scope.kind == SCOPE_TEST) {
        leave_test(engine);
    }
}

void blocks_close_above(struct engine *engine, size_t depth)
{
    while (engine->symbols.open.count > depth + 1) {
        const struct scope *scope = scope_innermost(&engine->symbols);
        if (!engine->cursor.frame->is_abandoned) {
            struct block_words pair = words_for(scope->kind, scope->opener);
            report_error(&engine->reporter, DIAG_UNMATCHED_BLOCK, scope->opener->place,
                         "this %s has no %s", pair.opener, pair.closer);
        }
        block_finish(engine);
    }
}

struct scope *block_ended_by(struct engine *engine, const struct statement *statement,
                             enum scope_kind wanted)
{
    for (size_t depth = engine->symbols.open.count - 1; depth > engine->cursor.frame->scope_depth;
         depth--) {
        const struct scope *scope = &engine->symbols.open.items[depth];
        bool is_alike =
            scope->kind == wanted || (is_iteration(scope->kind) && is_iteration(wanted));
        if (is_alike && is_of_rept(scope->opener) == is_of_rept(statement)) {
            blocks_close_above(engine, depth);
            return scope_innermost(&engine->symbols);
        }
    }
    struct block_words pair = words_for(wanted, statement);
    report_error(&engine->reporter, DIAG_UNMATCHED_BLOCK, statement->place, "this %s has no %s",
                 pair.closer, pair.opener);
    return NULL;
}

void run_open_brace(struct engine *engine, const struct statement *statement)
{
    block_open(engine, SCOPE_BRACES, statement, NULL);
}

void run_close_brace(struct engine *engine, const struct statement *statement)
{
    if (block_ended_by(engine, statement, SCOPE_BRACES)) {
        block_close(engine);
    }
}

void run_scope(struct engine *engine, const struct statement *statement)
{
    struct reference reference = evaluate_defined_name(engine, statement->arguments[0]);
    block_open(engine, SCOPE_NAMED, statement, reference.name);
    if (!reference.name) {
        symbols_suppress_all(&engine->symbols);
    }
}

void run_end_scope(struct engine *engine, const struct statement *statement)
{
    if (block_ended_by(engine, statement, SCOPE_NAMED)) {
        block_close(engine);
    }
}

void open_test_scope(struct engine *engine, const struct statement *statement)
{
    block_open(engine, SCOPE_TEST, statement, NULL);
}

void run_end_test(struct engine *engine, const struct statement *statement)
{
    if (block_ended_by(engine, statement, SCOPE_TEST)) {
        block_finish(engine);
    }
}
