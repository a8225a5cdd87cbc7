#include "asm/testing/tests.h"

#include "asm/core/cycles.h"
#include "asm/core/engine.h"
#include "asm/core/files.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/output.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/directives/blocks.h"
#include "asm/directives/m6502.h"
#include "asm/directives/structs.h"
#include "asm/expr/evaluate.h"
#include "asm/macros/macros.h"
#include "asm/symbols/scopes.h"
#include "asm/symbols/symbols.h"
#include "asm/testing/actions.h"
#include "asm/testing/checks.h"
#include "asm/testing/points.h"
#include "parser/colons.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Above the system's workspace. The lowest room is used, since buffers and screens lie high. */
    FIRST_ACORN_ADDRESS = 0x0900,
    END_OF_ACORN_RAM = 0x8000,
    FIRST_SAM_ADDRESS = 0x6000,
    LEAST_ROOM = 256,
    BUFFER_SIZE = 256, /* a guess: as far as an index register reaches */
};

void tests_note_taken(struct engine *engine, uint32_t address, uint32_t length)
{
    uint8_t *is_taken = engine->testing.is_taken;
    if (!is_taken || engine->cursor.test) {
        return;
    }
    for (uint32_t i = 0; i < length && i < ADDRESS_COUNT; i++) {
        is_taken[(address + i) % ADDRESS_COUNT] = true;
    }
    limits_charge_bytes(&engine->limits, length);
}

/* At entry, &4000 is page 0 and &8000 is page 1, or the entry's own page if that is 3 or more. */
static uint32_t sam_offset_at_entry(const struct program *program, uint32_t address)
{
    uint32_t entry_page = program->entry / SAM_PAGE_SIZE;
    bool is_moved = address >= 2 * SAM_PAGE_SIZE && entry_page >= 3;
    return address - SAM_PAGE_SIZE + (is_moved ? (entry_page - 1) * SAM_PAGE_SIZE : 0);
}

static bool is_in_sam_program(const struct program *program, uint32_t address)
{
    uint32_t offset = sam_offset_at_entry(program, address);
    return offset >= program->start && offset < program->end;
}

/* Returns 0 if there is no room. */
static uint32_t find_room(const struct engine *engine, uint32_t length)
{
    bool is_sam = engine->m6502.set == SET_Z80;
    uint32_t start = is_sam ? FIRST_SAM_ADDRESS : FIRST_ACORN_ADDRESS;
    for (uint32_t at = start; at < (is_sam ? ADDRESS_COUNT : END_OF_ACORN_RAM); at++) {
        if (engine->testing.is_taken[at] || (is_sam && is_in_sam_program(engine->program, at))) {
            start = at + 1;
        } else if (at + 1 - start >= length) {
            return start;
        }
    }
    return 0;
}

void tests_begin_pass(struct engine *engine)
{
    struct testing *testing = &engine->testing;
    arena_free(&testing->arena);
    testing->checks.tests.count = 0;
    testing->checks.actions.count = 0;
    testing->checks.capture_names.count = 0;
    testing->checks.uses.count = 0;
    testing->random_state = 0;
    if (engine->options->wants_tests && !testing->is_taken) {
        testing->is_taken = arena_alloc(&engine->arena, ADDRESS_COUNT);
        testing->default_address = find_room(engine, LEAST_ROOM);
        output_create_plain(&testing->other_output);
    } else if (testing->is_taken) {
        memset(testing->is_taken, 0, ADDRESS_COUNT);
    }
}

/* A constant or an operand that could be an address may name a buffer that nothing reserves. */
static void take_likely_buffers(struct engine *engine)
{
    VECTOR_EACH (each, engine->symbols.all) {
        const struct symbol *symbol = *each;
        bool is_constant = symbol->kind != SYMBOL_LABEL && symbol->kind != SYMBOL_BUILT_IN &&
                           symbol->kind != SYMBOL_CAPTURE && symbol->depth <= GLOBAL_DEPTH &&
                           is_number(symbol->value);
        double value = is_constant ? as_real(symbol->value) : 0;
        if (value >= FIRST_ACORN_ADDRESS && value < ADDRESS_COUNT) {
            tests_note_taken(engine, value, BUFFER_SIZE);
        }
    }
    VECTOR_EACH (line, engine->program->lines) {
        if (line->is_instruction && line->length >= 3) {
            const struct compressed_block *block = compressed_block_of(engine, line->section);
            const uint8_t *bytes = (block ? block->memory : engine->output).bytes + line->offset;
            tests_note_taken(engine, bytes[line->length - 2] | bytes[line->length - 1] << 8,
                             BUFFER_SIZE);
        }
    }
}

/* Only now is it known what the program leaves free. */
void tests_end_pass(struct engine *engine)
{
    struct testing *testing = &engine->testing;
    if (testing->checks.tests.count == 0) {
        return;
    }
    VECTOR_EACH (file, engine->program->files) {
        tests_note_taken(engine, file->load, file->is_saved ? file->length : 0);
    }
    uint32_t length = testing->longest > LEAST_ROOM ? testing->longest : LEAST_ROOM;
    uint32_t unreserved = find_room(engine, length);
    take_likely_buffers(engine);
    uint32_t address = find_room(engine, length);
    address = address ? address : unreserved;
    if (address != testing->default_address) {
        passes_request_another(&engine->passes, NO_PLACE);
    }
    testing->default_address = address;
}

void tests_finish(struct engine *engine)
{
    struct testing *testing = &engine->testing;
    struct program *program = engine->program;
    testing->checks.has_32_bit_integers = engine->rules.has_32_bit_integers;
    program->checks = arena_copy(&program->arena, &testing->checks, sizeof testing->checks);
    arena_adopt(&program->arena, testing->checks.tests.items);
    arena_adopt(&program->arena, testing->checks.actions.items);
    arena_adopt(&program->arena, testing->checks.capture_names.items);
    arena_adopt(&program->arena, testing->checks.uses.items);
    arena_adopt(&program->arena, testing->checks.points.items);
    arena_adopt(&program->arena, testing->checks.jumps.items);
    arena_adopt(&program->arena, testing->checks.taken_points.items);
    arena_merge(&program->arena, &testing->arena);
    arena_free(&testing->rewritten);
    free(testing->pieces.items);
    free(testing->macros.items);
    free(testing->other_output.bytes);
}

static void swap_outputs(struct engine *engine)
{
    struct output output = engine->output;
    engine->output = engine->testing.other_output;
    engine->testing.other_output = output;
}

/* The next TEST or ENDTEST, or the unit's end. With `is_as_pyz80`, none that follows a colon. */
static const struct statement *next_test_word(struct engine *engine, const struct statement *test,
                                              bool is_as_pyz80)
{
    const struct frame *frame = engine->cursor.frame;
    const struct statement *at = test + 1;
    while (at < frame->unit.end &&
           ((at->kind != STMT_END_TEST && at->kind != STMT_TEST) ||
            (is_as_pyz80 && follows_colon(frame->source, frame->unit, at)))) {
        at++;
    }
    limits_charge_steps(&engine->limits, at - test);
    return at;
}

static bool is_end_test(const struct engine *engine, const struct statement *statement)
{
    return statement < engine->cursor.frame->unit.end && statement->kind == STMT_END_TEST;
}

static void skip_test(struct engine *engine, const struct statement *statement)
{
    const struct statement *end = next_test_word(engine, statement, engine->syntax.has_separators);
    if (!is_end_test(engine, end)) {
        end = next_test_word(engine, statement, false);
    }
    if (!is_end_test(engine, end)) {
        report_fatal(&engine->reporter, DIAG_UNMATCHED_BLOCK, statement->place,
                     "this TEST has no ENDTEST");
    }
    engine->cursor.next = end + 1;
}

static uint32_t start_of_test(struct engine *engine, const struct statement *statement)
{
    int64_t address = engine->testing.default_address;
    if (statement->argument_count > 1) {
        evaluate_in_range(&engine->evaluator, statement->arguments[1], "an address", 0, UINT16_MAX,
                          &address);
    } else if (address == 0) {
        report_error(&engine->reporter, DIAG_PLACEMENT, statement->place,
                     "the program leaves no room for this test; give an address after its name");
    }
    return (uint16_t)address;
}

/* A build leaves tests out, so nothing that one does may outlast it. */
static void save_program_state(struct engine *engine)
{
    struct testing *testing = &engine->testing;
    testing->set = engine->m6502.set;
    memcpy(testing->character_map, engine->character_map, sizeof testing->character_map);

    /* Tests in a row carry on one sequence, so that those from a loop differ. */
    if (testing->random_state == engine->evaluator.random_state) {
        engine->evaluator.random_state = testing->last_random_state;
    } else {
        testing->random_state = engine->evaluator.random_state;
    }
}

static void restore_program_state(struct engine *engine)
{
    struct testing *testing = &engine->testing;
    if (engine->m6502.set != testing->set) {
        select_instruction_set(engine, testing->set);
    }
    memcpy(engine->character_map, testing->character_map, sizeof testing->character_map);
    testing->last_random_state = engine->evaluator.random_state;
    engine->evaluator.random_state = testing->random_state;
    VECTOR_EACH (macro, testing->macros) {
        (*macro)->defined_pass = 0;
    }
    testing->macros.count = 0;
}

void run_test(struct engine *engine, const struct statement *statement)
{
    struct testing *testing = &engine->testing;
    if (!engine->options->wants_tests) {
        skip_test(engine, statement);
        return;
    }
    if (engine->cursor.test) {
        report_fatal(&engine->reporter, DIAG_UNMATCHED_BLOCK, engine->cursor.test->place,
                     "this TEST has no ENDTEST");
        return;
    }
    if (engine->structs.count) {
        report_fatal(&engine->reporter, DIAG_MISPLACED_STATEMENT, statement->place,
                     "a TEST cannot stand inside a STRUCT");
        return;
    }
    save_program_state(engine);
    struct value name = evaluate(&engine->evaluator, statement->arguments[0]);
    bool is_named = value_is_string(&engine->evaluator, name, statement->arguments[0]->place);
    struct test test = {
        .name = is_named ? keep_text(engine, name.string) : "",
        .place = statement->place,
        .start = start_of_test(engine, statement),
        .first_point = testing->checks.points.count + 1,
        .first_action = testing->checks.actions.count,
        .first_jump = testing->checks.jumps.count,
    };
    limits_charge_memory(&engine->limits, 2 * sizeof test);
    *VECTOR_ADD(testing->checks.tests) = test;
    engine->cursor.test = statement;
    testing->latest_point = NO_POINT;
    testing->patch = (struct anchor){0};
    testing->piece_start = test.start;
    testing->pieces.count = 0;
    testing->first_line = engine->program->lines.count;
    testing->depth = engine->symbols.open.count;
    swap_outputs(engine);
    output_restart_plain(&engine->output, test.start);
    engine->output.skips_address_checks = false;
    open_test_scope(engine, statement);
}

/* Keeps the bytes since the last ORG, but for any gaps. */
static void add_pieces(struct engine *engine)
{
    struct testing *testing = &engine->testing;
    const struct output *output = &engine->output;
    for (uint32_t start = testing->piece_start; start < output->filled; start++) {
        uint32_t end = start;
        while (end < output->filled && output->marks[end] & MARK_USED) {
            end++;
        }
        struct anchor anchor = {TEST_SECTION, start, start, 0};
        if (testing->patch.section != NO_SECTION) {
            anchor = anchor_plus(testing->patch, (int32_t)(start - testing->piece_start));
        }
        size_t length = end - start;
        if (length && compressed_block_of(engine, anchor.section)) {
            report_error(&engine->reporter, DIAG_MISPLACED_STATEMENT, engine->cursor.test->place,
                         "this test patches compressed bytes; change them once they are unpacked");
        }
        if (length &&
            limits_charge_memory(&engine->limits, length + 2 * sizeof(struct test_bytes))) {
            const uint8_t *bytes = arena_copy(&testing->arena, output->bytes + start, length);
            *VECTOR_ADD(testing->pieces) = (struct test_bytes){anchor, length, bytes};
        }
        start = end;
    }
    limits_charge_bytes(&engine->limits, output->offset - testing->piece_start);
}

static void move_to(struct engine *engine, struct anchor to)
{
    struct testing *testing = &engine->testing;
    struct output *output = &engine->output;
    add_pieces(engine);
    bool is_patch = to.section != TEST_SECTION;
    uint32_t offset = is_patch ? anchor_address(to) : anchor_offset(to) % ADDRESS_COUNT;
    if (offset != output->offset) {
        output_move(engine, offset);
    }
    /* Patches to two banks may be for one address. */
    output->skips_address_checks |= is_patch;
    testing->patch = is_patch ? to : (struct anchor){0};
    testing->piece_start = offset;
}

/* On the SAM, only a label moves the bytes: a test may move itself by paging. */
void tests_set_origin(struct engine *engine, const struct expr *expr, uint16_t address)
{
    struct testing *testing = &engine->testing;
    struct test *test = VECTOR_LAST(testing->checks.tests);
    bool has_pages = engine->program->has_pages;
    uint32_t point =
        has_pages ? point_named_in(engine, expr, NULL) : point_made_of(engine, expr, NULL);
    struct anchor to = {TEST_SECTION, address, address, 0};
    if (point != NO_POINT) {
        to = checks_point(&testing->checks, point)->anchor;
        to = anchor_plus(to, address - anchor_address(to));
    } else if (has_pages) {
        to = anchor_here(engine);
        to = (struct anchor){to.section, anchor_offset(to), address, 0};
    }
    if (test->is_booted && point == NO_POINT && !has_pages) {
        report_error(
            &engine->reporter, DIAG_PLACEMENT, expr->place,
            "after BOOT, ORG needs a label of the program to patch; POKE takes any address");
    }
    if (testing->patch.section == NO_SECTION) {
        testing->before_patch = anchor_here(engine);
    }
    testing->first_action_in_patch = testing->checks.actions.count;
    test->has_patches |= to.section != TEST_SECTION;
    move_to(engine, to);
}

void tests_end_patch(struct engine *engine)
{
    struct testing *testing = &engine->testing;
    if (testing->patch.section != NO_SECTION) {
        move_to(engine, testing->before_patch);
        output_set_address(&engine->output, testing->before_patch.address);
    }
}

/* If it has an EXPECT, the test goes on until the program gets to the ENDTEST in it. */
static void end_last_patch(struct engine *engine)
{
    const struct testing *testing = &engine->testing;
    struct anchor end = anchor_here(engine);
    bool has_check = false;
    for (size_t i = testing->first_action_in_patch;
         i < testing->checks.actions.count && testing->patch.section != NO_SECTION; i++) {
        has_check |= action_is_check(&testing->checks.actions.items[i]);
    }
    tests_end_patch(engine);
    if (has_check) {
        action_add_run_to(engine, end);
    }
}

static void keep_pieces(struct engine *engine, struct test *test)
{
    add_pieces(engine);
    const struct testing *testing = &engine->testing;
    test->piece_count = testing->pieces.count;
    if (test->piece_count) {
        test->pieces = arena_copy(&engine->testing.arena, testing->pieces.items,
                                  test->piece_count * sizeof *test->pieces);
    }
}

static void keep_lines(struct engine *engine, struct test *test)
{
    struct program *program = engine->program;
    test->line_count = program->lines.count - engine->testing.first_line;
    program->lines.count = engine->testing.first_line;
    size_t size = test->line_count * sizeof *test->lines;
    if (size > 0 && limits_charge_memory(&engine->limits, size)) {
        test->lines =
            arena_copy(&engine->testing.arena, program->lines.items + program->lines.count, size);
    }
}

void leave_test(struct engine *engine)
{
    struct testing *testing = &engine->testing;
    struct test *test = VECTOR_LAST(testing->checks.tests);
    if (test->is_booted) {
        end_last_patch(engine);
    }
    test->end = anchor_here(engine);
    test->end_point = testing->checks.points.count + 1;
    test->action_count = testing->checks.actions.count - test->first_action;
    test->jump_count = testing->checks.jumps.count - test->first_jump;

    /* One byte more, so that ENDTEST itself stands in free RAM. */
    uint32_t length = engine->output.offset + 1 - test->start;
    if (engine->cursor.test->argument_count == 1 &&
        (test->is_booted || engine->output.run_start == test->start) && length > testing->longest) {
        testing->longest = length;
    }
    cycles_settle(engine, SETTLE_TEST);
    output_end_run(engine);
    keep_pieces(engine, test);
    keep_lines(engine, test);
    swap_outputs(engine);
    structs_end_all(engine);
    restore_program_state(engine);
    engine->cursor.test = NULL;
}

bool is_outside_test(struct engine *engine, const struct statement *statement)
{
    return !engine->cursor.test ||
           report_error(&engine->reporter, DIAG_MISPLACED_STATEMENT, statement->place,
                        "this cannot stand inside a TEST");
}

const char *keep_text(struct engine *engine, const struct string *string)
{
    bool has_room = limits_charge_memory(&engine->limits, string->length + ALLOCATION_OVERHEAD);
    return has_room ? arena_copy(&engine->program->arena, string->bytes, string->length) : "";
}
