#include "asm/core/output.h"

#include "asm/core/engine.h"
#include "asm/core/limits.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/testing/tests.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_OFFSET = 1 * SAM_PAGE_SIZE };

void span_include(struct offset_span *span, uint32_t start, uint32_t end)
{
    if (span->end == 0 || start < span->start) {
        span->start = start;
    }
    if (end > span->end) {
        span->end = end;
    }
}

/*
 * The slack lets an instruction be read or written whole, whatever its length. As one block the two
 * are large enough to come as fresh pages, which cost nothing until they are touched.
 */
void output_allocate(struct output *output, uint32_t size, uint32_t address_mask)
{
    size_t padded_size = size + LONGEST_INSTRUCTION;
    output->size = size;
    output->address_mask = address_mask;
    output->bytes = memory_alloc(2 * padded_size);
    output->marks = output->bytes + padded_size;
}

void output_create_plain(struct output *output)
{
    output_allocate(output, ADDRESS_COUNT, UINT32_MAX);
}

void output_create(struct engine *engine)
{
    if (engine->rules.origin_rule == ORIGIN_IS_OFFSET) {
        output_create_plain(&engine->output);
    } else {
        output_allocate(&engine->output, SAM_PAGES * SAM_PAGE_SIZE, ADDRESS_COUNT - 1);
    }
    engine->program->memory = engine->output.bytes;
}

uint32_t output_offset_of(const struct engine *engine, uint32_t address)
{
    if (engine->rules.origin_rule == ORIGIN_IS_OFFSET) {
        return address;
    }
    bool is_low = engine->output.source_goes_below_pages || address < SAM_PAGE_SIZE;
    return is_low ? DEFAULT_OFFSET + address : address - SAM_PAGE_SIZE;
}

void output_set_address(struct output *output, uint32_t address)
{
    output->pc = address;
    output->top_offset = (int64_t)output->offset + ADDRESS_COUNT - address;
}

static void begin_run(struct output *output, uint32_t offset)
{
    output->top_offset += (int64_t)offset - output->offset;
    output->offset = offset;
    output->filled = offset;
    output->run_start = offset;
    output->version++;
    output->reserved_count = output->emitted_count;
    output->run_has_error = false;
    output->guard_error = 0;
}

/* How far a guard was passed is known only when the run ends. */
static void finish_guard_error(struct engine *engine)
{
    struct output *output = &engine->output;
    struct diagnostics *diagnostics = engine->reporter.diagnostics;
    if (output->guard_error > 0 && output->guard_error <= diagnostics->all.count) {
        struct diagnostic *error = &diagnostics->all.items[output->guard_error - 1];
        uint32_t excess = output->filled - output->guard_offset;
        error->message = arena_printf(&diagnostics->arena, "%s, and the code is %u byte%s too long",
                                      error->message, (unsigned)excess, excess == 1 ? "" : "s");
    }
    output->guard_error = 0;
}

void output_end_run(struct engine *engine)
{
    struct output *output = &engine->output;
    finish_guard_error(engine);
    if (output->filled > output->run_start) {
        span_include(&output->dirty, output->run_start, output->filled);
    }
    if (output->emitted_count > output->reserved_count) {
        span_include(&output->contents, output->run_start, output->filled);
        uint32_t first_address = output->pc - (output->offset - output->run_start);
        if (engine->rules.origin_rule == ORIGIN_IS_IN_PAGES && !engine->cursor.test &&
            !output->source_goes_below_pages &&
            (first_address & output->address_mask) < SAM_PAGE_SIZE) {
            output->source_goes_below_pages = true;
            passes_request_another(&engine->passes, NO_PLACE);
        }
    }
    if (output->has_dump && output->filled > 0) {
        span_include(&output->dumped, output->run_start, output->filled);
    }
}

void output_restart_plain(struct output *output, uint32_t address)
{
    memset(output->marks + output->dirty.start, 0, output->dirty.end - output->dirty.start);
    output->dirty = (struct offset_span){0};
    output_set_address(output, address);
    begin_run(output, address);
}

void output_leave_origin(struct engine *engine, uint32_t next_origin)
{
    struct output *output = &engine->output;
    tests_note_taken(engine, output->origin, (output->pc - output->origin) & output->address_mask);
    output->origin = next_origin;
}

void output_begin_pass(struct engine *engine)
{
    struct output *output = &engine->output;
    size_t length = output->dirty.end - output->dirty.start;
    memset(output->marks + output->dirty.start, 0, length);
    if (engine->passes.number > 2 || !engine->rules.keeps_first_pass) {
        memset(output->bytes + output->dirty.start, 0, length);
    }
    limits_charge_bytes(&engine->limits, length);
    output_set_address(output, engine->rules.first_address);
    output->line_address = output->pc;
    output->origin = output->pc;
    output->last_emitted_count = output->emitted_count;
    output->emitted_count = 0;
    output->contents = (struct offset_span){0};
    output->dumped = (struct offset_span){0};
    output->has_origin = false;
    output->skips_address_checks = false;
    output->has_dump = false;
    output->has_cut = false;
    output->has_entry = false;
    begin_run(output, output_offset_of(engine, output->pc));
}

/* What a SAVE took is no longer the program's own file's. */
static struct offset_span without_saved_ends(const struct output *output, struct offset_span span)
{
    while (span.start < span.end && !output->marks[span.start]) {
        span.start++;
    }
    while (span.start < span.end && !output->marks[span.end - 1]) {
        span.end--;
    }
    return span;
}

void output_end_pass(struct engine *engine)
{
    struct output *output = &engine->output;
    struct program *program = engine->program;
    output_end_run(engine);
    output_leave_origin(engine, 0);
    if (output->emitted_count != output->last_emitted_count) {
        passes_request_another(&engine->passes, NO_PLACE);
    }
    struct offset_span span = output->has_dump ? output->dumped : output->contents;
    struct offset_span kept = output->has_cut ? without_saved_ends(output, span) : span;
    program->start = kept.start;
    program->end = kept.end;
    program->has_own_entry = output->has_entry;
    if (!output->has_entry) {
        program->entry = kept.start;
    }
    if (output->contents.end &&
        (output->contents.start < span.start || output->contents.end > span.end)) {
        report_warning(
            &engine->reporter, DIAG_UNSAVED_BYTES, output->first_dump_place,
            "the bytes before this first DUMP lie outside the output, and are not saved");
    }
}

static const struct program_line *line_at(const struct program *program, uint32_t offset)
{
    for (size_t i = program->lines.count; i > 0; i--) {
        const struct program_line *line = &program->lines.items[i - 1];
        if (offset - line->offset < line->length) {
            return line;
        }
    }
    return NULL;
}

static void report_clash(struct engine *engine, uint32_t offset)
{
    struct output *output = &engine->output;
    uint32_t address = (output->pc + offset - output->offset) & output->address_mask;
    place_t place = engine->cursor.statement->place;
    output->run_has_error = true;
    if (output->marks[offset] & MARK_GUARDED) {
        const struct diagnostics *diagnostics = engine->reporter.diagnostics;
        size_t index = diagnostics->all.count;
        report_error(&engine->reporter, DIAG_MEMORY_OVERLAP, place,
                     "this reaches the guard at &%04X", address);
        bool is_shown = index < diagnostics->all.count &&
                        diagnostics->all.items[index].id == DIAG_MEMORY_OVERLAP;
        output->guard_error = is_shown ? index + 1 : 0;
        output->guard_offset = offset;
        return;
    }
    report_error(&engine->reporter, DIAG_MEMORY_OVERLAP, place,
                 "this overwrites the byte already assembled at &%04X", address);
    const struct program_line *line = line_at(engine->program, offset);
    if (line) {
        report_note(&engine->reporter, line->place, "that byte is from here");
    }

    /* The first writer is known only to a pass that records lines. */
    if (!engine->records_lines) {
        passes_request_another(&engine->passes, NO_PLACE);
    }
    engine->needs_lines = true;
}

static void check_marks(struct engine *engine, size_t length)
{
    const struct output *output = &engine->output;
    for (size_t i = 0; i < length && !output->run_has_error; i++) {
        if (output->marks[output->offset + i]) {
            report_clash(engine, output->offset + i);
        }
    }
}

void output_emit_slowly(struct engine *engine, const uint8_t *bytes, uint8_t fill, size_t length)
{
    struct output *output = &engine->output;
    if (length == 0) {
        return;
    }
    if (output->offset + length > output->size) {
        if (!output->run_has_error) {
            report_error(&engine->reporter, DIAG_PLACEMENT, engine->cursor.statement->place,
                         "this runs past the end of memory");
        }
        output->run_has_error = true;
        passes_note_lost_bytes(&engine->passes);
        return;
    }
    if (!engine->rules.allows_overwriting && !output->skips_address_checks) {
        check_marks(engine, length);
    }
    memset(output->marks + output->offset, MARK_USED, length);
    if (bytes) {
        memcpy(output->bytes + output->offset, bytes, length);
    } else {
        memset(output->bytes + output->offset, fill, length);
    }
    limits_charge_bytes(&engine->limits, length);
    output_advance(output, length);
}

void output_clear(struct output *output, struct offset_span span)
{
    memset(output->bytes + span.start, 0, span.end - span.start);
    memset(output->marks + span.start, 0, span.end - span.start);
    output->version++;
}

void output_cut(struct output *output, struct offset_span span)
{
    output_clear(output, span);
    output->has_cut = true;
}

void output_move(struct engine *engine, uint32_t offset)
{
    output_end_run(engine);
    begin_run(&engine->output, offset);
}
