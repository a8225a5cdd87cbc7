#include "asm/core/run.h"

#include "asm/core/engine.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/output.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/directives/blocks.h"
#include "asm/macros/hidden_calls.h"
#include "asm/symbols/scopes.h"
#include "asm/symbols/xref_recorder.h"
#include "asm/testing/points.h"

static void run_nothing(struct engine *engine, const struct statement *statement)
{
    (void)engine;
    (void)statement;
}

static void run_bad(struct engine *engine, const struct statement *statement)
{
    const struct expr *fault = statement->operands[0];
    report_error(&engine->reporter, DIAG_SYNTAX, fault->place, "%s", fault->complaint);
    passes_note_lost_bytes(&engine->passes);
}

static statement_handler *const handlers[STMT_KIND_COUNT] = {
    [STMT_BAD] = run_bad,
    [STMT_BAD_Z80] = run_bad_z80,
    [STMT_UNCLOSED] = run_unclosed,
    [STMT_NOTHING] = run_nothing,
    [STMT_M6502] = run_m6502,
    [STMT_Z80] = run_z80,
    [STMT_CPU] = run_cpu,
    [STMT_ASM] = run_asm,
    [STMT_LABEL] = run_label,
    [STMT_MAYBE_LABEL] = run_maybe_label,
    [STMT_ASSIGN] = run_assign,
    [STMT_ASSIGN_IF_NEW] = run_assign,
    [STMT_EQU] = run_equ,
    [STMT_LET] = run_let,
    [STMT_IF] = run_if,
    [STMT_ELIF] = run_later_arm,
    [STMT_ELSE] = run_later_arm,
    [STMT_ENDIF] = run_nothing,
    [STMT_FOR_RANGE] = run_for_range,
    [STMT_FOR_COUNT] = run_for_count,
    [STMT_NEXT] = run_next,
    [STMT_REPT] = run_rept,
    [STMT_END_REPT] = run_end_rept,
    [STMT_REPEAT] = run_repeat,
    [STMT_OPEN_BRACE] = run_open_brace,
    [STMT_CLOSE_BRACE] = run_close_brace,
    [STMT_SCOPE] = run_scope,
    [STMT_END_SCOPE] = run_end_scope,
    [STMT_TEST] = run_test,
    [STMT_END_TEST] = run_end_test,
    [STMT_COMPRESS] = run_compress,
    [STMT_END_COMPRESS] = run_end_compress,
    [STMT_STRUCT] = run_struct,
    [STMT_FIELD] = run_field,
    [STMT_END_STRUCT] = run_end_struct,
    [STMT_VALUE_MACRO] = run_value_macro,
    [STMT_TEXT_MACRO] = run_text_macro,
    [STMT_END_MACRO] = run_nothing,
    [STMT_VALUE_CALL] = run_value_call,
    [STMT_TEXT_CALL] = run_text_call,
    [STMT_INCLUDE] = run_include,
    [STMT_END] = run_end,
    [STMT_BYTES] = run_bytes,
    [STMT_WORDS] = run_words,
    [STMT_DOUBLE_WORDS] = run_words,
    [STMT_INCBIN] = run_incbin,
    [STMT_INCIMAGE] = run_picture,
    [STMT_INCMASK] = run_picture,
    [STMT_INCPALETTE] = run_picture,
    [STMT_MAPCHAR] = run_mapchar,
    [STMT_SKIP] = run_skip,
    [STMT_SKIP_TO] = run_skip,
    [STMT_SKIP_ALIGN] = run_skip,
    [STMT_FILL] = run_fill,
    [STMT_SPACE] = run_space,
    [STMT_SPACE_ALIGN] = run_space,
    [STMT_ORG] = run_org,
    [STMT_DUMP] = run_dump,
    [STMT_AUTOEXEC] = run_autoexec,
    [STMT_GUARD] = run_guard,
    [STMT_CLEAR] = run_clear,
    [STMT_COPYBLOCK] = run_copyblock,
    [STMT_SAVE] = run_save,
    [STMT_PUTFILE] = run_put,
    [STMT_PUTTEXT] = run_put,
    [STMT_PUTBASIC] = run_put,
    [STMT_EXPECT] = run_expect,
    [STMT_EXPECT_SCREEN] = run_expect_picture,
    [STMT_EXPECT_FRAME] = run_expect_picture,
    [STMT_CAPTURE] = run_capture,
    [STMT_SHOW] = run_show,
    [STMT_BOOT] = run_boot,
    [STMT_RUN_TO] = run_run_to,
    [STMT_RUN_FRAMES] = run_run_frames,
    [STMT_TYPE] = run_type,
    [STMT_PRESS] = run_key,
    [STMT_RELEASE] = run_key,
    [STMT_MOUSE] = run_mouse,
    [STMT_POKE] = run_poke,
    [STMT_PAGE_IN] = run_page_in,
    [STMT_ASSERT] = run_assert,
    [STMT_ERROR] = run_error,
    [STMT_PRINT] = run_print,
    [STMT_PRINT_LIST] = run_print_list,
    [STMT_RANDOMIZE] = run_randomize,
    [STMT_SOURCELINE] = run_sourceline,
};

/* The engine's names do not last as long as the program. */
static const char *name_in_program(struct engine *engine, const struct name *macro)
{
    const char **text = NAME_TABLE_AT(engine->macros.names_in_program, macro);
    if (!*text) {
        *text = arena_copy(&engine->program->arena, macro->text, macro->length);
    }
    return *text;
}

/* The innermost macro call that holds the frame, or 0. */
static inline uint32_t record_expansion(struct engine *engine, struct frame *frame)
{
    while (frame && !frame->macro) {
        frame = frame->parent;
    }
    if (frame && !frame->expansion) {
        struct program_expansion expansion = {
            .macro = name_in_program(engine, frame->macro),
            .call = frame->caller->place,
            .outer = record_expansion(engine, frame->parent),
        };
        *VECTOR_ADD(engine->program->expansions) = expansion;
        frame->expansion = engine->program->expansions.count;
    }
    return frame ? frame->expansion : 0;
}

static void record_line(struct engine *engine, const struct statement *statement,
                        struct anchor anchor, const struct event *after)
{
    points_note_statement(engine, statement, anchor, after->bytes);
    *VECTOR_ADD(engine->program->lines) = (struct program_line){
        .place = statement->place,
        .section = anchor.section,
        .offset = anchor_offset(anchor),
        .length = after->length,
        .expansion = record_expansion(engine, engine->cursor.frame),
        .address = after->address,
        .is_instruction = is_instruction(statement),
        .first_byte = after->bytes[0],
    };
    if (engine->program->lines.count > engine->most_lines) {
        engine->most_lines++;
        limits_charge_memory(&engine->limits, 2 * sizeof(struct program_line));
    }
}

/* Not inlined, so that the fast path stays small. */
__attribute__((noinline)) static void run_slowly(struct engine *engine,
                                                 const struct statement *statement)
{
    bool leaves_block = statement->kind == STMT_END_COMPRESS && engine->cursor.is_in_compress;
    const struct output *output = leaves_block ? &engine->compression.outer : &engine->output;
    struct anchor anchor = leaves_block ? engine->compression.outer_anchor : anchor_here(engine);
    struct event after = {.kind = EVENT_AFTER, .address = output->pc};
    const uint8_t *memory_before = output->bytes;
    uint64_t emitted_before = output->emitted_count;
    notify(engine, (struct event){.kind = EVENT_BEFORE});
    if (!engine->macros.hides_keywords || !run_if_hidden(engine, statement)) {
        handlers[statement->kind](engine, statement);
    }

    /* If it ran other statements, the bytes are theirs. A test has a memory of its own. */
    if (engine->cursor.statement == statement && engine->output.bytes == memory_before) {
        after.length = engine->output.emitted_count - emitted_before;
        after.bytes = output_last(&engine->output, after.length);
    }
    engine->cursor.statement = statement;
    if (after.length && engine->records_lines) {
        record_line(engine, statement, anchor, &after);
    }
    if (engine->listeners[0]) {
        notify(engine, after);
    }
}

/* The slow path has nothing to do for these if it is taken only to record lines. */
static inline bool has_no_line(const struct engine *engine, const struct statement *statement)
{
    bool emits_nothing = (statement->kind >= STMT_ASSIGN && statement->kind <= STMT_NEXT) ||
                         statement->kind == STMT_ORG || statement->kind == STMT_EXPECT;
    return emits_nothing && !engine->listeners[0] && !engine->macros.hides_keywords;
}

inline void run_statement(struct engine *engine, const struct statement *statement)
{
    engine->cursor.statement = statement;
    limits_charge_steps(&engine->limits, 1);
    if (limits_are_steps_exceeded(&engine->limits)) {
        report_fatal(&engine->reporter, DIAG_LIMIT, statement->place,
                     "the assembly is over the limit of %d million steps; is this loop endless?",
                     STEP_LIMIT / 1000000);
    } else if (engine->takes_slow_path && !has_no_line(engine, statement)) {
        run_slowly(engine, statement);
    } else {
        handlers[statement->kind](engine, statement);
    }
}

void enter_frame(struct engine *engine, struct frame *frame, enum scope_kind kind)
{
    notify(engine, (struct event){.kind = EVENT_CALL});
    frame->parent = engine->cursor.frame;
    frame->scope_depth = engine->symbols.open.count;
    scope_open(&engine->symbols, kind, frame->caller);
    if (engine->symbols.recorder) {
        xref_enter_frame(engine->symbols.recorder, frame);
    }
    engine->cursor.frame = frame;
    notify(engine, (struct event){.kind = EVENT_ENTER});
}

void run_frame(struct engine *engine, struct frame *frame)
{
    const struct statement *resume = engine->cursor.next;
    const struct statement *end = frame->unit.end;
    for (const struct statement *statement = frame->unit.begin;
         statement < end && !engine->passes.is_stopped; statement = engine->cursor.next) {
        engine->cursor.next = statement + 1;
        engine->output.line_address = engine->output.pc;
        run_statement(engine, statement);
    }
    blocks_close_above(engine, frame->scope_depth);
    scope_close(&engine->symbols);
    notify(engine, (struct event){.kind = EVENT_LEAVE});
    engine->cursor.frame = frame->parent;
    engine->cursor.next = resume;
}
