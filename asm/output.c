#include "asm/emit.h"
#include "asm/evaluate.h"
#include "asm/handlers.h"
#include "asm/report.h"

#include <stdlib.h>
#include <string.h>

enum {
    ADDRESS_COUNT = 0x10000,
    PAGE_SIZE = 0x4000,
    PAGE_COUNT = 32,
    DEFAULT_OFFSET = 1 * PAGE_SIZE,
};

void span_include(struct span *span, uint32_t start, uint32_t end)
{
    if (span->end == 0 || start < span->start) {
        span->start = start;
    }
    if (end > span->end) {
        span->end = end;
    }
}

/* The slack lets an instruction be read or written whole, whatever its length. */
static void allocate(struct output *output, uint32_t size, uint32_t address_mask)
{
    output->size = size;
    output->address_mask = address_mask;
    output->bytes = memory_alloc(size + LONGEST_INSTRUCTION);
    output->marks = memory_alloc(size + LONGEST_INSTRUCTION);
}

void output_create_plain(struct output *output)
{
    allocate(output, ADDRESS_COUNT, UINT32_MAX);
}

void output_create(struct engine *engine)
{
    if (engine->rules.origin_rule == ORIGIN_IS_OFFSET) {
        output_create_plain(&engine->output);
    } else {
        allocate(&engine->output, PAGE_COUNT * PAGE_SIZE, ADDRESS_COUNT - 1);
    }
    engine->program->memory = engine->output.bytes;
}

void output_free(struct output *output)
{
    free(output->marks);
}

/* BASIC's address 16384 is the start of page 0. A program that goes lower is stored from page 1. */
static uint32_t offset_of(const struct engine *engine, uint32_t address)
{
    if (engine->rules.origin_rule == ORIGIN_IS_OFFSET) {
        return address;
    }
    bool is_low = engine->output.source_goes_below_pages || address < PAGE_SIZE;
    return is_low ? DEFAULT_OFFSET + address : address - PAGE_SIZE;
}

static void begin_run(struct output *output, uint32_t offset)
{
    output->offset = offset;
    output->filled = offset;
    output->run_start = offset;
    output->reserved_count = output->emitted_count;
    output->is_run_spoiled = false;
}

void output_end_run(struct engine *engine)
{
    struct output *output = &engine->output;
    if (output->filled > output->run_start) {
        span_include(&output->dirty, output->run_start, output->filled);
    }
    if (output->emitted_count > output->reserved_count) {
        span_include(&output->contents, output->run_start, output->filled);
        uint32_t first_address = output->pc - (output->offset - output->run_start);
        if (engine->rules.origin_rule == ORIGIN_IS_IN_PAGES && !engine->testing.opener &&
            !output->source_goes_below_pages &&
            (first_address & output->address_mask) < PAGE_SIZE) {
            output->source_goes_below_pages = true;
            engine->must_repeat = true;
        }
    }
    if (output->has_dump && output->filled > 0) {
        span_include(&output->dumped, output->run_start, output->filled);
    }
}

void output_restart_plain(struct output *output, uint32_t address)
{
    memset(output->marks + output->dirty.start, 0, output->dirty.end - output->dirty.start);
    output->dirty = (struct span){0};
    output->pc = address;
    begin_run(output, address);
}

/* The addresses since the last ORG are the program's, whether or not they hold bytes. */
static void leave_origin(struct engine *engine, uint32_t next_origin)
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
    if (engine->pass > 2 || !engine->rules.keeps_first_pass) {
        memset(output->bytes + output->dirty.start, 0, length);
    }
    engine->steps_left -= length / BYTES_PER_STEP;
    output->pc = engine->rules.first_address;
    output->line_address = output->pc;
    output->origin = output->pc;
    output->last_emitted_count = output->emitted_count;
    output->emitted_count = 0;
    output->contents = (struct span){0};
    output->dumped = (struct span){0};
    output->has_origin = false;
    output->has_lost_its_way = false;
    output->has_dump = false;
    output->has_entry = false;
    begin_run(output, offset_of(engine, output->pc));
}

void output_end_pass(struct engine *engine)
{
    struct output *output = &engine->output;
    struct program *program = engine->program;
    output_end_run(engine);
    leave_origin(engine, 0);
    engine->must_repeat |= output->emitted_count != output->last_emitted_count;
    struct span span = output->has_dump ? output->dumped : output->contents;
    program->start = span.start;
    program->end = span.end;
    program->has_own_entry = output->has_entry;
    if (!output->has_entry) {
        program->entry = span.start;
    }
    if (output->contents.end &&
        (output->contents.start < span.start || output->contents.end > span.end)) {
        report_warning(
            engine, output->first_dump_place,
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
    place_t place = engine->statement->place;
    output->is_run_spoiled = true;
    if (output->marks[offset] & MARK_GUARDED) {
        report_error(engine, place, "this reaches the guard at &%04X", address);
        return;
    }
    report_error(engine, place, "this overwrites the byte already assembled at &%04X", address);
    const struct program_line *line = line_at(engine->program, offset);
    if (line) {
        report_note(engine, line->place, "that byte is from here");
    }

    /* The first writer is known only to a pass that records lines. */
    engine->must_repeat |= !engine->records_lines;
    engine->needs_lines = true;
}

static void check_marks(struct engine *engine, size_t length)
{
    const struct output *output = &engine->output;
    for (size_t i = 0; i < length && !output->is_run_spoiled; i++) {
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
        if (!output->is_run_spoiled) {
            report_error(engine, engine->statement->place, "this runs past the end of memory");
        }
        output->is_run_spoiled = true;
        engine->has_lost_bytes = true;
        return;
    }
    if (!engine->rules.allows_overwriting && !output->has_lost_its_way) {
        check_marks(engine, length);
    }
    memset(output->marks + output->offset, MARK_USED, length);
    if (bytes) {
        memcpy(output->bytes + output->offset, bytes, length);
    } else {
        memset(output->bytes + output->offset, fill, length);
    }
    engine->steps_left -= length / BYTES_PER_STEP;
    output_advance(output, length);
}

static void move_to(struct engine *engine, uint32_t offset)
{
    output_end_run(engine);
    begin_run(&engine->output, offset);
}

/* With no DUMP in the source, pyz80 would store everything from one place, whatever ORG says. */
static void load_at_origin(struct engine *engine, const struct statement *statement,
                           uint32_t address)
{
    struct output *output = &engine->output;
    if (!output->has_origin && output->offset == output->run_start) {
        if (address >= PAGE_SIZE) {
            move_to(engine, offset_of(engine, address));
        }
    } else if (address != output->pc && engine->pass > 1) {
        report_error(
            engine, statement->place,
            "this ORG moves the address from &%04X to &%04X but not the bytes, which would "
            "follow on; say where they go with DUMP, or use --syntax classic",
            output->pc, address);
    }
}

void run_org(struct engine *engine, const struct statement *statement)
{
    struct output *output = &engine->output;
    enum origin_rule rule = engine->rules.origin_rule;
    int64_t address;
    bool wraps = engine->rules.wraps_values;
    if (!evaluate_layout_in_range(engine, statement->arguments[0], "an address",
                                  wraps ? INT64_MIN : 0, wraps ? INT64_MAX : UINT16_MAX,
                                  &address)) {
        output->has_lost_its_way = true;
        return;
    }
    address = fit_value(engine, statement->arguments[0]->place, address, 2);
    bool is_in_sam_test = engine->testing.opener && rule != ORIGIN_IS_OFFSET;
    rule = is_in_sam_test ? ORIGIN_LEAVES_IT : rule;
    leave_origin(engine, address);
    uint32_t offset;
    if (is_in_sam_test && tests_find_origin(engine, statement->arguments[0], address, &offset)) {
        move_to(engine, offset);
    } else if (rule == ORIGIN_IS_OFFSET || (rule == ORIGIN_IS_IN_PAGES && !output->has_dump)) {
        move_to(engine, offset_of(engine, address));
        engine->has_lost_bytes = false;
    } else if (rule == ORIGIN_FIRST_LOADS && !output->source_has_dump) {
        load_at_origin(engine, statement, address);
    }
    output->has_origin = true;
    output->pc = address;
}

static bool evaluate_dump(struct engine *engine, const struct statement *statement, int64_t *offset)
{
    const struct expr *const *arguments = statement->arguments;
    int64_t page = -1;
    if (!is_outside_test(engine, statement)) {
        return false;
    }
    if (statement->argument_count == 1) {
        if (!evaluate_layout_in_range(engine, arguments[0], "DUMP's address", PAGE_SIZE,
                                      (PAGE_COUNT + 1) * PAGE_SIZE - 1, offset)) {
            return false;
        }
    } else if (!evaluate_layout_in_range(engine, arguments[0], "a page", 0, PAGE_COUNT - 1,
                                         &page) ||
               !evaluate_layout_in_range(engine, arguments[1], "an offset", 0, UINT16_MAX,
                                         offset)) {
        return false;
    }
    *offset += page * PAGE_SIZE;
    return *offset < engine->output.size ||
           report_error(engine, statement->place, "this is past the last page");
}

void run_dump(struct engine *engine, const struct statement *statement)
{
    struct output *output = &engine->output;
    int64_t offset;
    bool is_known = evaluate_dump(engine, statement, &offset);
    if (is_known) {
        move_to(engine, offset);
    }
    if (!output->has_dump) {
        output->first_dump_place = statement->place;
    }
    output->has_lost_its_way |= !is_known;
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
    if (!is_outside_test(engine, statement)) {
        return;
    }
    if (engine->output.has_entry) {
        report_error(engine, statement->place, "AUTOEXEC may be used only once");
        report_note(engine, engine->output.entry_place, "the first is here");
    }
    set_entry(engine, statement, engine->output.offset);
}

/* A label knows its own offset. Any other address is taken to be in the last run. */
void run_end(struct engine *engine, const struct statement *statement)
{
    const struct output *output = &engine->output;
    const struct expr *entry = statement->argument_count ? statement->arguments[0] : NULL;
    int64_t address;
    engine->is_stopped = true;
    if (!entry || !evaluate_in_range(engine, entry, "an address", 0, UINT16_MAX, &address) ||
        output->has_entry) {
        return;
    }
    const struct symbol *symbol = entry->op == OP_SYMBOL ? symbol_peek(engine, entry->name) : NULL;
    uint32_t offset = (output->offset + (uint32_t)address - output->pc) % output->size;
    set_entry(engine, statement, symbol && symbol->kind == SYMBOL_LABEL ? symbol->offset : offset);
}
