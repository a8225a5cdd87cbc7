/* The statements that make the program's files. */
#include "asm/core/cycles.h"
#include "asm/core/engine.h"
#include "asm/core/files.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/output.h"
#include "asm/core/report.h"
#include "asm/expr/evaluate.h"
#include "asm/testing/points.h"
#include "asm/testing/tests.h"
#include "base/extremes.h"
#include "basic/listing/listing.h"
#include "disk/basic_file.h"

#include <string.h>

enum { LARGEST_FILE_ADDRESS = 0xFFFFFF };

/* Arguments, some of which may be left out: their types say which. */
struct reader {
    struct engine *engine;
    const struct statement *statement;
    size_t next;
    bool has_value; /* the next one has been evaluated */
    struct value value;
    bool has_failed;
};

static const struct expr *peek(struct reader *reader)
{
    if (reader->next == reader->statement->argument_count) {
        return NULL;
    }
    const struct expr *expr = reader->statement->arguments[reader->next];
    if (!reader->has_value) {
        reader->value = evaluate(&reader->engine->evaluator, expr);
        reader->has_value = true;
        reader->has_failed |= reader->value.type == VALUE_UNKNOWN;
    }
    return expr;
}

static void advance(struct reader *reader)
{
    reader->next++;
    reader->has_value = false;
}

static const struct string *optional_string(struct reader *reader)
{
    if (!peek(reader) || reader->value.type != VALUE_STRING) {
        return NULL;
    }
    advance(reader);
    return reader->value.string;
}

static uint32_t optional_number(struct reader *reader, const char *what, int64_t least,
                                int64_t most, uint32_t otherwise)
{
    const struct expr *expr = peek(reader);
    if (!expr) {
        return otherwise;
    }
    advance(reader);
    int64_t number;
    if (!reader->has_failed &&
        value_to_integer(&reader->engine->evaluator, reader->value, expr->place, true, &number) &&
        check_range(&reader->engine->evaluator, expr->place, what, number, least, most)) {
        return number;
    }
    reader->has_failed = true;
    return otherwise;
}

static void complain(struct reader *reader, const char *complaint)
{
    if (!reader->has_failed) {
        report_error(&reader->engine->reporter, DIAG_SYNTAX, reader->statement->place, "%s",
                     complaint);
    }
    reader->has_failed = true;
}

static uint32_t required_number(struct reader *reader, const char *what, int64_t least,
                                int64_t most)
{
    if (!peek(reader)) {
        complain(reader, arena_printf(&reader->engine->arena, "%s is missing", what));
    }
    return optional_number(reader, what, least, most, 0);
}

/* Files are made by the last pass, and the first is never the last. */
static bool is_worth_making(struct reader *reader)
{
    if (peek(reader)) {
        complain(reader, "there are too many arguments");
    }
    return !reader->has_failed && reader->engine->passes.number > 1 &&
           is_outside_test(reader->engine, reader->statement);
}

static void add_file(struct engine *engine, const struct string *name, struct program_file file)
{
    struct program *program = engine->program;
    if (!limits_charge_memory(&engine->limits,
                              file.length + (name ? name->length : 0) + 2 * sizeof file)) {
        return;
    }
    file.name =
        name && name->length ? arena_copy(&program->arena, name->bytes, name->length) : NULL;
    file.bytes = arena_copy(&program->arena, file.bytes, file.length);
    file.place = engine->cursor.statement->place;
    *VECTOR_ADD(program->files) = file;
}

static void add_saved_file(struct engine *engine, const struct string *name,
                           struct program_file file, uint32_t start)
{
    add_file(engine, name, file);
    struct layout *layout = points_layout(engine);
    if (layout && !engine->passes.is_stopped) {
        layout_save(layout, start, VECTOR_LAST(engine->program->files));
    }
}

/* NULL unless the expression is just a label, whose bytes are in the output as they stand. */
static const struct symbol *stored_label_in(struct engine *engine, const struct expr *expr)
{
    const struct symbol *symbol = expr ? symbol_named_by(engine, expr) : NULL;
    return symbol && symbol->kind == SYMBOL_LABEL && !symbol->is_in_compress ? symbol : NULL;
}

/* A label and $ know their pages. Any other address is counted on from the start's. */
static uint32_t read_offset(struct reader *reader, const char *what, const struct symbol *start,
                            uint32_t start_address)
{
    const struct expr *expr = peek(reader);
    if (!expr || is_own_address(expr)) {
        optional_number(reader, what, 0, ADDRESS_COUNT, 0);
        return reader->engine->output.offset;
    }
    const struct symbol *label = stored_label_in(reader->engine, expr);
    uint32_t address = optional_number(reader, what, label ? 0 : start_address, ADDRESS_COUNT, 0);
    return label ? label->offset : start->offset + address - start_address;
}

static bool has_bytes(const struct output *output, struct offset_span span)
{
    for (uint32_t offset = span.start; offset < span.end; offset++) {
        if (output->marks[offset]) {
            return true;
        }
    }
    return false;
}

static void check_sam_span(struct reader *reader, struct offset_span span)
{
    const struct output *output = &reader->engine->output;
    uint32_t entry = reader->engine->program->entry;
    limits_charge_bytes(&reader->engine->limits, smaller(span.end - span.start, output->size));
    if (span.end < span.start) {
        complain(reader, "the end is stored before the start");
    } else if (span.end > output->size) {
        complain(reader, "this is past the last page");
    } else if (!has_bytes(output, span)) {
        complain(reader,
                 "there are no bytes to save: SAVE comes after its code, and takes it away");
    } else if (output->has_entry && entry >= span.start && entry < span.end) {
        complain(reader, "this takes away the AUTOEXEC's code, which the disk must start with");
    }
}

/* SAVE name, label[, end[, entry]]. The bytes leave the output, so an overlay may follow them. */
static void save_from_pages(struct engine *engine, const struct statement *statement)
{
    struct reader reader = {.engine = engine, .statement = statement};
    if (!is_outside_test(engine, statement) || !is_outside_compress(engine, statement)) {
        return;
    }
    const struct string *name = optional_string(&reader);
    const struct symbol *start = stored_label_in(engine, peek(&reader));
    if (!name || name->length == 0 || !start) {
        complain(&reader, "SAVE takes a file's name, and then the label that the file starts at");
        engine->output.skips_address_checks = true;
        return;
    }
    uint32_t address = required_number(&reader, "the start", 0, UINT16_MAX);
    struct offset_span span = {start->offset, read_offset(&reader, "the end", start, address)};
    struct program_file file = {.load = SAM_PAGE_SIZE + span.start, .is_saved = true};
    if (peek(&reader)) {
        uint32_t entry = read_offset(&reader, "the entry point", start, address);
        file.exec = SAM_PAGE_SIZE + entry;
        if (entry < span.start || entry >= span.end) {
            complain(&reader, "the entry point is outside the file");
        }
    }
    check_sam_span(&reader, span);
    if (reader.has_failed) {
        engine->output.skips_address_checks = true;
        return;
    }
    file.bytes = engine->output.bytes + span.start;
    file.length = span.end - span.start;
    cycles_settle(engine, SETTLE_ASSEMBLED);
    if (is_worth_making(&reader)) {
        add_saved_file(engine, name, file, span.start);
    }
    output_cut(&engine->output, span);
}

void run_save(struct engine *engine, const struct statement *statement)
{
    if (engine->rules.origin_rule != ORIGIN_IS_OFFSET) {
        save_from_pages(engine, statement);
        return;
    }
    struct reader reader = {.engine = engine, .statement = statement};
    const struct string *name = optional_string(&reader);
    uint32_t start = required_number(&reader, "the start", 0, UINT16_MAX);
    uint32_t end = required_number(&reader, "the end", start, UINT16_MAX + 1);
    struct program_file file = {
        .bytes = engine->output.bytes + start, .length = end - start, .is_saved = true};
    file.exec = optional_number(&reader, "the execution address", 0, LARGEST_FILE_ADDRESS, start);
    file.load = optional_number(&reader, "the load address", 0, LARGEST_FILE_ADDRESS, start);
    if (is_worth_making(&reader) && is_outside_compress(engine, statement)) {
        add_saved_file(engine, name, file, start);
        if (name && engine->options->saves_to_host && !engine->passes.is_stopped) {
            file_replace(engine, name->bytes, VECTOR_LAST(engine->program->files));
        }
        notify(engine, (struct event){.kind = EVENT_SAVE,
                                      .text = name && name->length ? name->bytes : NULL});
    }
}

/* CRLF, LFCR and LF each become CR. */
static void add_as_acorn_text(const struct file *file, struct buffer *text)
{
    for (size_t i = 0; i < file->length; i++) {
        uint8_t byte = file->bytes[i];
        bool ends_line = byte == '\n' || byte == '\r';
        buffer_add_byte(text, ends_line ? '\r' : byte);
        uint8_t partner = byte == '\n' ? '\r' : '\n';
        if (ends_line && i + 1 < file->length && file->bytes[i + 1] == partner) {
            i++;
        }
    }
}

static bool tokenise(struct engine *engine, const struct string *path, struct buffer *program)
{
    place_t place = engine->cursor.statement->arguments[0]->place;
    const struct file *file = file_open_text(engine, path, place);
    size_t message_count = engine->reporter.diagnostics->all.count;
    if (!file || basic_tokenise(file->source, program, engine->reporter.diagnostics)) {
        if (file && engine->options->wants_lines) {
            basic_note_lines(engine->program, file->source, program->bytes);
        }
        return file != NULL;
    }
    diag_note(engine->reporter.diagnostics, place, "in the BASIC program named here");
    report_adopt(&engine->reporter, message_count);
    return false;
}

static bool read_contents(struct engine *engine, const struct string *path, struct buffer *contents)
{
    enum statement_kind kind = engine->cursor.statement->kind;
    const struct file *file =
        file_open(engine, path, engine->cursor.statement->arguments[0]->place, false);
    if (!file) {
        return false;
    }
    if (kind == STMT_PUTBASIC && !basic_is_tokenised(file->bytes, file->length)) {
        return tokenise(engine, path, contents);
    }
    if (kind == STMT_PUTTEXT) {
        add_as_acorn_text(file, contents);
    } else {
        buffer_add(contents, file->bytes, file->length);
    }
    return true;
}

void run_put(struct engine *engine, const struct statement *statement)
{
    struct reader reader = {.engine = engine, .statement = statement};
    struct program_file file = {.load = BASIC_FILE_LOAD, .exec = BASIC_FILE_EXEC};
    const struct string *path = optional_string(&reader);
    const struct string *name = optional_string(&reader);
    if (!path) {
        complain(&reader, "expected a file's name first");
        return;
    }
    if (statement->kind != STMT_PUTBASIC) {
        file.load = required_number(&reader, "the load address", 0, LARGEST_FILE_ADDRESS);
        file.exec =
            optional_number(&reader, "the execution address", 0, LARGEST_FILE_ADDRESS, file.load);
    }
    struct buffer contents = {0};
    if (is_worth_making(&reader) && !engine->options->saves_to_host &&
        read_contents(engine, path, &contents)) {
        file.bytes = contents.bytes;
        file.length = contents.length;
        add_file(engine, name ? name : path, file);
    }
    buffer_free(&contents);
}
