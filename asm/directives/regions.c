/* GUARD, CLEAR and COPYBLOCK, which work on memory that may already be assembled. */
#include "asm/core/cycles.h"
#include "asm/core/engine.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/output.h"
#include "asm/core/report.h"
#include "asm/expr/evaluate.h"
#include "asm/testing/points.h"
#include "asm/testing/tests.h"

#include <string.h>

void run_guard(struct engine *engine, const struct statement *statement)
{
    struct output *output = &engine->output;
    int64_t address;
    if (evaluate_in_range(&engine->evaluator, statement->arguments[0], "an address", 0, UINT16_MAX,
                          &address)) {
        output->marks[address] |= MARK_GUARDED;
        span_include(&output->dirty, address, address + 1);
    }
}

static bool evaluate_span(struct engine *engine, const struct expr *const ends[2],
                          struct offset_span *span)
{
    int64_t start;
    int64_t end;
    bool is_good =
        evaluate_in_range(&engine->evaluator, ends[0], "the start", 0, UINT16_MAX, &start);
    is_good &= evaluate_in_range(&engine->evaluator, ends[1], "the end", is_good ? start : 0,
                                 ADDRESS_COUNT, &end);
    *span = is_good ? (struct offset_span){start, end} : (struct offset_span){0};
    limits_charge_bytes(&engine->limits, span->end - span->start);
    return is_good;
}

void run_clear(struct engine *engine, const struct statement *statement)
{
    struct output *output = &engine->output;
    struct offset_span span;
    if (!is_outside_compress(engine, statement)) {
        return;
    }
    cycles_settle(engine, SETTLE_ASSEMBLED);
    output->skips_address_checks |=
        !evaluate_span(engine, statement->arguments, &span) && engine->passes.number > 1;
    output->run_has_error = false;
    output_clear(output, span);
    struct layout *layout = points_layout(engine);
    if (layout) {
        layout_clear(layout, span.start, span.end - span.start);
    }
}

static bool check_guards(struct engine *engine, const struct statement *statement, uint32_t to,
                         uint32_t length)
{
    for (uint32_t address = to; address < to + length; address++) {
        if (engine->output.marks[address] & MARK_GUARDED) {
            return report_error(&engine->reporter, DIAG_MEMORY_OVERLAP, statement->place,
                                "this reaches the guard at &%04X", address);
        }
    }
    return true;
}

/* The marks move with the bytes, so the place that they leave can be assembled into again. */
static void move_block(struct output *output, uint32_t from, uint32_t to, uint32_t length)
{
    output->version++;
    memmove(output->bytes + to, output->bytes + from, length);
    memmove(output->marks + to, output->marks + from, length);
    for (uint32_t address = from; address < from + length; address++) {
        if (address - to >= length) {
            output->marks[address] = 0;
        }
    }
}

void run_copyblock(struct engine *engine, const struct statement *statement)
{
    struct output *output = &engine->output;
    struct offset_span span;
    int64_t to;
    if (!is_outside_compress(engine, statement)) {
        return;
    }
    bool is_good = evaluate_span(engine, statement->arguments, &span);
    uint32_t length = span.end - span.start;
    is_good &= evaluate_in_range(&engine->evaluator, statement->arguments[2], "the destination", 0,
                                 ADDRESS_COUNT - length, &to);
    if (!is_good || length == 0 || !check_guards(engine, statement, to, length)) {
        return;
    }
    limits_charge_steps(&engine->limits, length);
    cycles_settle(engine, SETTLE_ASSEMBLED);
    tests_note_taken(engine, to, length);
    span_include(&output->dirty, to, to + length);
    span_include(&output->contents, to, to + length);

    /* BeebAsm's first pass copies no bytes, and a later SAVE can tell. */
    if (engine->passes.number > 1) {
        move_block(output, span.start, to, length);
    }
    struct layout *layout = points_layout(engine);
    if (layout) {
        layout_move(layout, span.start, to, length);
    }
}
