/* ORG, DUMP, AUTOEXEC and END: where the program runs, where it is stored and where it starts. */
#include "asm/core/emit.h"
#include "asm/core/engine.h"
#include "asm/core/evaluation.h"
#include "asm/core/handlers.h"
#include "asm/core/output.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/expr/evaluate.h"
#include "asm/symbols/symbols.h"
#include "asm/testing/points.h"
#include "asm/testing/tests.h"

/* With no DUMP in the source, pyz80 would store everything from one place, whatever ORG says. */
static void load_at_origin(struct engine *engine, const struct statement *statement,
                           uint32_t address)
{
    struct output *output = &engine->output;
    if (!output->has_origin && output->offset == output->run_start) {
        if (address >= SAM_PAGE_SIZE) {
            output_move(engine, output_offset_of(engine, address));
        }
    } else if (address != output->pc && engine->passes.number > 1) {
        report_error(
            &engine->reporter, DIAG_PLACEMENT, statement->place,
            "this ORG moves the address from &%04X to &%04X but not the bytes, which would "
            "follow on; say where they go with DUMP, or use --syntax classic",
            output->pc, address);
    }
}

static void place_bytes(struct engine *engine, const struct statement *statement, uint32_t address)
{
    const struct output *output = &engine->output;
    enum origin_rule rule = engine->rules.origin_rule;
    if (engine->cursor.test) {
        tests_set_origin(engine, statement->arguments[0], address);
    } else if (rule == ORIGIN_IS_OFFSET || (rule == ORIGIN_IS_IN_PAGES && !output->has_dump)) {
        output_move(engine, output_offset_of(engine, address));
        passes_forget_lost_bytes(&engine->passes);
    } else if (rule == ORIGIN_FIRST_LOADS && !output->source_has_dump) {
        load_at_origin(engine, statement, address);
    }
}

void run_org(struct engine *engine, const struct statement *statement)
{
    struct output *output = &engine->output;
    const struct expr *written = statement->arguments[0];
    int64_t least = engine->rules.wraps_values ? INT64_MIN : 0;
    int64_t most = engine->rules.wraps_values ? INT64_MAX : UINT16_MAX;
    int64_t address;
    if (!is_outside_compress(engine, statement) ||
        !evaluate_layout_in_range(engine, written, "an address", least, most, &address)) {
        output->skips_address_checks = true;
        return;
    }
    address = fit_value(engine, written->place, address, 2);
    output_leave_origin(engine, address);
    points_leave_section(engine);
    place_bytes(engine, statement, address);
    output->has_origin = true;
    output_set_address(output, address);
    points_enter_section(engine, true);
}

/* DUMP page, offset. */
static bool evaluate_paged(struct engine *engine, const struct expr *const arguments[2],
                           int64_t *offset)
{
    int64_t page;
    if (!evaluate_layout_in_range(engine, arguments[0], "a page", 0, SAM_PAGES - 1, &page) ||
        !evaluate_layout_in_range(engine, arguments[1], "an offset", 0, UINT16_MAX, offset)) {
        return false;
    }
    *offset += page * SAM_PAGE_SIZE;
    return *offset < engine->output.size ||
           report_error(&engine->reporter, DIAG_PLACEMENT, engine->cursor.statement->place,
                        "this is past the last page");
}

/* A lone address is BASIC's, in which page 0 starts at 16384. */
static bool evaluate_dump(struct engine *engine, const struct statement *statement, int64_t *offset)
{
    if (!is_outside_test(engine, statement) || !is_outside_compress(engine, statement)) {
        return false;
    }
    if (statement->argument_count == 2) {
        return evaluate_paged(engine, statement->arguments, offset);
    }
    int64_t last = (SAM_PAGES + 1) * SAM_PAGE_SIZE - 1;
    bool is_known = evaluate_layout_in_range(engine, statement->arguments[0], "DUMP's address",
                                             SAM_PAGE_SIZE, last, offset);
    *offset -= is_known ? SAM_PAGE_SIZE : 0;
    return is_known;
}

void run_dump(struct engine *engine, const struct statement *statement)
{
    struct output *output = &engine->output;
    int64_t offset;
    bool is_known = evaluate_dump(engine, statement, &offset);
    if (is_known) {
        points_leave_section(engine);
        output_move(engine, offset);
        points_enter_section(engine, false);
    }
    if (!output->has_dump) {
        output->first_dump_place = statement->place;
    }
    output->skips_address_checks |= !is_known;
    output->has_dump = true;
    output->source_has_dump = true;
}

static void set_entry(struct engine *engine, const struct statement *statement, uint32_t offset)
{
    engine->output.has_entry = true;
    engine->output.entry_place = statement->place;
    engine->program->entry = offset;
}

void run_autoexec(struct engine *engine, const struct statement *statement)
{
    if (!is_outside_test(engine, statement) || !is_outside_compress(engine, statement)) {
        return;
    }
    if (engine->output.has_entry) {
        report_error(&engine->reporter, DIAG_REDEFINITION, statement->place,
                     "AUTOEXEC may be used only once");
        report_note(&engine->reporter, engine->output.entry_place, "the first is here");
    }
    set_entry(engine, statement, engine->output.offset);
}

static void check_no_test_follows(struct engine *engine, const struct statement *end)
{
    for (const struct statement *each = end; each < engine->cursor.frame->unit.end; each++) {
        if (each->kind == STMT_TEST) {
            report_error(&engine->reporter, DIAG_MISPLACED_STATEMENT, each->place,
                         "this TEST would never run, as it comes after END");
            report_note(&engine->reporter, end->place, "the file ends here");
            return;
        }
    }
}

/* A label knows its own offset. Any other address is taken to be in the last run. */
void run_end(struct engine *engine, const struct statement *statement)
{
    const struct output *output = &engine->output;
    const struct expr *entry = statement->argument_count ? statement->arguments[0] : NULL;
    int64_t address;
    passes_stop(&engine->passes);
    if (engine->options->wants_tests) {
        check_no_test_follows(engine, statement);
    }
    if (!entry ||
        !evaluate_in_range(&engine->evaluator, entry, "an address", 0, UINT16_MAX, &address) ||
        output->has_entry) {
        return;
    }
    const struct symbol *symbol =
        entry->op == OP_SYMBOL ? symbol_peek(&engine->symbols, entry->name) : NULL;
    if (symbol && symbol->kind == SYMBOL_LABEL && symbol->is_in_compress) {
        report_error(&engine->reporter, DIAG_PLACEMENT, entry->place,
                     "the program cannot start in a compressed block");
        return;
    }
    uint32_t offset = (output->offset + (uint32_t)address - output->pc) % output->size;
    set_entry(engine, statement, symbol && symbol->kind == SYMBOL_LABEL ? symbol->offset : offset);
}
