#include "verify/source/symbol_file.h"

#include "base/file.h"
#include "base/layout.h"
#include "base/text.h"
#include "verify/checks/check_names.h"
#include "verify/reports/json.h"
#include "verify/source/symbol_file_blocks.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char format_name[] = "twin8-symbols";

enum {
    FORMAT_VERSION = 1,
    EMULATOR_NAME_LIMIT = 63,      /* BeebEm's buffer is the smallest */
    LINE_LIMIT = 16 * 1024 * 1024, /* in all files together */
    INFERRED_LIMIT = 64 * 1024 * 1024,
    VALUE_LIMIT = 4 * 1000 * 1000, /* Jansson takes some hundred bytes for each */
};

/* The columns of a row of "lines". */
enum { ROW_ADDRESS, ROW_OFFSET, ROW_LENGTH, ROW_OPCODE, ROW_FILE, ROW_LINE, ROW_SECTION, ROW_SIZE };
enum { NO_OPCODE = -1, NO_FILE = -1 };

/* A constant such as 3 would name every 3 in a debugger's listing, so only labels go. */
static bool suits_emulators(const struct program_symbol *symbol)
{
    return symbol->is_label && symbol->value >= 0 && symbol->value <= UINT16_MAX &&
           strlen(symbol->name) <= EMULATOR_NAME_LIMIT && !strpbrk(symbol->name, " '=");
}

/* Of two labels at an address SimCoupe and b2 show the later, so the global ones go last. */
static void write_label_lines(const struct program *program, const char *format, struct buffer *out)
{
    for (int is_global = 0; is_global <= 1; is_global++) {
        VECTOR_EACH (symbol, program->symbols) {
            if (symbol->is_global == is_global && suits_emulators(symbol)) {
                buffer_printf(out, format, (unsigned)symbol->value, symbol->name);
            }
        }
    }
}

static void write_swift(const struct program *program, struct buffer *out)
{
    const char *separator = "";
    buffer_add_text(out, "[{");
    VECTOR_EACH (symbol, program->symbols) {
        if (suits_emulators(symbol)) {
            buffer_printf(out, "%s'%s':%uL", separator, symbol->name, (unsigned)symbol->value);
            separator = ",";
        }
    }
    buffer_add_text(out, "}]\n");
}

struct symbol_writer {
    const struct program *program;
    struct buffer *out;
    json_t *files;        /* their paths */
    json_t *file_numbers; /* by path */
};

struct file_line {
    int file;
    uint32_t line;
};

static struct file_line find_file_line(struct symbol_writer *writer, place_t place)
{
    if (place == NO_PLACE) {
        return (struct file_line){NO_FILE, 0};
    }
    struct position position = sources_position(&writer->program->sources, place);
    json_t *number = json_object_get(writer->file_numbers, position.path);
    if (!number) {
        number = json_integer(json_array_size(writer->files));
        json_object_set_new_nocheck(writer->file_numbers, position.path, number);
        json_array_append_new(writer->files, json_from_text(position.path));
    }
    return (struct file_line){json_integer_value(number), position.line};
}

static void write_number(double value, struct buffer *out)
{
    if (value == trunc(value) && fabs(value) < 0x1p63) {
        buffer_printf(out, "%" PRId64, (int64_t)value);
    } else {
        json_write(out, isfinite(value) ? json_real(value) : json_null(), 0);
    }
}

static void write_symbol(struct symbol_writer *writer, const struct program_symbol *symbol)
{
    struct buffer *out = writer->out;
    buffer_add_text(out, "{\"name\": ");
    json_write(out, json_from_text(symbol->name), 0);
    buffer_add_text(out, ", \"value\": ");
    write_number(symbol->value, out);
    buffer_printf(out, ", \"kind\": \"%s\", \"global\": %s",
                  symbol->is_label ? "label" : "constant", symbol->is_global ? "true" : "false");
    if (symbol->is_label || symbol->section) {
        buffer_printf(out, ", \"offset\": %" PRIu32, symbol->offset);
    }
    if (symbol->section) {
        buffer_printf(out, ", \"section\": %" PRIu32, symbol->section);
    }
    if (symbol->distance) {
        buffer_printf(out, ", \"distance\": %" PRId32, symbol->distance);
    }
    struct file_line where = find_file_line(writer, symbol->place);
    if (where.file != NO_FILE) {
        buffer_printf(out, ", \"file\": %d, \"line\": %" PRIu32, where.file, where.line);
    }
    buffer_add_byte(out, '}');
}

static void write_line(struct symbol_writer *writer, const struct program_line *line)
{
    struct file_line where = find_file_line(writer, line->place);
    buffer_printf(writer->out, "[%u, %" PRIu32 ", %" PRIu32 ", %d, %d, %" PRIu32 ", %" PRIu32 "]",
                  line->address, line->offset, line->length,
                  line->is_instruction ? line->first_byte : NO_OPCODE, where.file, where.line,
                  line->section);
}

/* The lines whose comments turn checks off. */
static void write_excuses(struct symbol_writer *writer)
{
    const struct program *program = writer->program;
    if (!checks_may_be_excused(&program->sources)) {
        return;
    }
    json_t *excuses = json_array();
    struct buffer names = {0};
    VECTOR_EACH (line, program->lines) {
        names.length = 0;
        checks_add_names(checks_excused_at(&program->sources, line->place), &names);
        if (names.length) {
            struct file_line where = find_file_line(writer, line->place);
            json_array_append_new(
                excuses, json_pack("[iis]", where.file, (int)where.line, buffer_text(&names)));
        }
    }
    buffer_add_text(writer->out, "  \"no_check\": ");
    json_write(writer->out, excuses, 0);
    buffer_add_text(writer->out, ",\n");
    buffer_free(&names);
}

/* An entry to a line, which suits diff and grep, and needs no tree of the whole in memory. */
static void write_json(const struct program *program, struct buffer *out)
{
    struct symbol_writer writer = {program, out, json_array(), json_object()};
    buffer_printf(out, "{\n  \"format\": \"%s\",\n  \"version\": %d,\n", format_name,
                  FORMAT_VERSION);
    buffer_printf(out, "  \"ignores_case\": %s,\n", program->ignores_case ? "true" : "false");
    buffer_printf(out, "  \"needs_65c02\": %s,\n", program->needs_65c02 ? "true" : "false");
    buffer_add_text(out, "  \"symbols\": [");
    for (size_t i = 0; i < program->symbols.count; i++) {
        buffer_add_text(out, i ? ",\n    " : "\n    ");
        write_symbol(&writer, &program->symbols.items[i]);
    }
    buffer_add_text(out, "\n  ],\n  \"lines\": [");
    for (size_t i = 0; i < program->lines.count; i++) {
        buffer_add_text(out, i ? ",\n    " : "\n    ");
        write_line(&writer, &program->lines.items[i]);
    }
    buffer_add_text(out, "\n  ],\n");
    symbol_file_write_blocks(program, out);
    write_excuses(&writer);
    buffer_add_text(out, "  \"files\": ");
    json_write(out, writer.files, 0);
    buffer_add_text(out, "\n}\n");
    json_decref(writer.file_numbers);
}

void symbol_file_write(const struct program *program, const char *path, struct buffer *out)
{
    if (path_has_suffix(path, ".map")) {
        write_label_lines(program, "%04X=%s\n", out);
    } else if (path_has_suffix(path, ".lbl")) {
        write_label_lines(program, "al %04X .%s\n", out);
    } else if (path_has_suffix(path, ".swift")) {
        write_swift(program, out);
    } else {
        write_json(program, out);
    }
}

static const char *copy_string(struct arena *arena, const json_t *string)
{
    return arena_copy(arena, json_string_value(string), json_string_length(string));
}

static bool is_word(const json_t *value, const char *word)
{
    return json_is_string(value) && strcmp(json_string_value(value), word) == 0;
}

/* NO_PLACE unless the file has such a line. */
static place_t place_of(const struct sources *sources, json_int_t file, json_int_t line)
{
    struct source *source = (size_t)file < sources->all.count ? sources->all.items[file] : NULL;
    return source && line > 0 && line <= source->length ? source_line_start(source, line - 1)
                                                        : NO_PLACE;
}

/* Returns NULL, or the key whose value is missing or wrong. */
static const char *read_symbol(struct program *program, const json_t *entry)
{
    const json_t *name = json_object_get(entry, "name");
    const json_t *value = json_object_get(entry, "value");
    const json_t *kind = json_object_get(entry, "kind");
    if (!json_is_string(name)) {
        return "name";
    }
    if (!json_is_number(value) && !json_is_null(value)) {
        return "value";
    }
    if (!is_word(kind, "label") && !is_word(kind, "constant")) {
        return "kind";
    }
    json_int_t section = json_integer_value(json_object_get(entry, "section"));
    json_int_t offset = json_integer_value(json_object_get(entry, "offset"));
    json_int_t distance = json_integer_value(json_object_get(entry, "distance"));
    bool is_address = json_number_value(value) >= 0 && json_number_value(value) <= UINT16_MAX;
    if (section < 0 || (size_t)section > program->sections.count ||
        (section && (!is_address || json_is_null(value)))) {
        return "section";
    }
    if (offset < 0 || offset > STORAGE_LIMIT) {
        return "offset";
    }
    if (distance < -UINT16_MAX || distance > UINT16_MAX) {
        return "distance";
    }
    *VECTOR_ADD(program->symbols) = (struct program_symbol){
        .name = copy_string(&program->arena, name),
        .value = json_is_null(value) ? NAN : json_number_value(value),
        .is_label = is_word(kind, "label"),
        .is_global = json_is_true(json_object_get(entry, "global")),
        .section = section,
        .offset = offset,
        .distance = (int32_t)distance,
        .place = place_of(&program->sources, json_integer_value(json_object_get(entry, "file")),
                          json_integer_value(json_object_get(entry, "line"))),
    };
    return NULL;
}

static bool read_row(const json_t *row, size_t file_count, json_int_t columns[ROW_SIZE])
{
    const json_int_t lowest[ROW_SIZE] = {[ROW_OPCODE] = NO_OPCODE, [ROW_FILE] = NO_FILE};
    const json_int_t highest[ROW_SIZE] = {
        [ROW_ADDRESS] = UINT16_MAX,
        [ROW_OFFSET] = STORAGE_LIMIT,
        [ROW_SECTION] = INT32_MAX,
        [ROW_LENGTH] = STORAGE_LIMIT,
        [ROW_OPCODE] = UINT8_MAX,
        [ROW_LINE] = LINE_LIMIT,
        [ROW_FILE] = (json_int_t)file_count - 1,
    };
    for (size_t i = 0; i < ROW_SIZE; i++) {
        json_t *column = json_array_get(row, i);
        columns[i] = json_integer_value(column);
        bool may_be_absent = i == ROW_SECTION && !column;
        if ((!json_is_integer(column) && !may_be_absent) || columns[i] < lowest[i] ||
            columns[i] > highest[i]) {
            return false;
        }
    }
    return true;
}

/* The checks that each line of one file turns off. */
struct file_excuses {
    json_int_t line_count;
    uint8_t *checks;
};

static bool count_lines(const json_t *rows, size_t file_count, struct file_excuses *files)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_int_t row[ROW_SIZE];
        if (!read_row(json_array_get(rows, i), file_count, row)) {
            return false;
        }
        if (row[ROW_FILE] != NO_FILE && row[ROW_LINE] > files[row[ROW_FILE]].line_count) {
            files[row[ROW_FILE]].line_count = row[ROW_LINE];
        }
    }
    return true;
}

static bool read_excuses(json_t *rows, size_t file_count, struct file_excuses *files)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_int_t file;
        json_int_t line;
        const char *names;
        if (json_unpack(json_array_get(rows, i), "[IIs]", &file, &line, &names) != 0 ||
            (size_t)file >= file_count || line < 1 || line > files[file].line_count) {
            return false;
        }
        files[file].checks[line - 1] |= checks_named(names, strlen(names));
    }
    return true;
}

/* Its lines are empty, but for `no-check`, so that a place in it still means a file and a line. */
static void add_file(struct sources *sources, const json_t *path, struct file_excuses excuses)
{
    struct buffer text = {0};
    for (json_int_t line = 0; line < excuses.line_count; line++) {
        if (excuses.checks[line]) {
            buffer_add_text(&text, "; no-check=");
            checks_add_names(excuses.checks[line], &text);
        }
        buffer_add_byte(&text, '\n');
    }
    sources_add(sources, copy_string(&sources->arena, path),
                arena_copy(&sources->arena, buffer_text(&text), text.length), text.length);
    buffer_free(&text);
}

static bool read_files(struct sources *sources, const json_t *files, const json_t *rows,
                       json_t *excuse_rows)
{
    size_t count = json_array_size(files);
    struct file_excuses *excuses = arena_alloc(&sources->arena, count * sizeof *excuses);
    if (!count_lines(rows, count, excuses)) {
        return false;
    }
    json_int_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += excuses[i].line_count;
        if (!json_is_string(json_array_get(files, i)) || total > LINE_LIMIT) {
            return false;
        }
        excuses[i].checks = arena_alloc(&sources->arena, excuses[i].line_count);
    }
    if (!read_excuses(excuse_rows, count, excuses)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        add_file(sources, json_array_get(files, i), excuses[i]);
    }
    return true;
}

static bool read_line(struct program *program, const json_t *entry)
{
    json_int_t row[ROW_SIZE];
    if (!read_row(entry, program->sources.all.count, row) ||
        (size_t)row[ROW_SECTION] > program->sections.count) {
        return false;
    }
    *VECTOR_ADD(program->lines) = (struct program_line){
        .place = place_of(&program->sources, row[ROW_FILE], row[ROW_LINE]),
        .section = row[ROW_SECTION],
        .offset = row[ROW_OFFSET],
        .length = row[ROW_LENGTH],
        .address = row[ROW_ADDRESS],
        .is_instruction = row[ROW_OPCODE] != NO_OPCODE,
        .first_byte = row[ROW_OPCODE],
    };
    return true;
}

/* The first release wrote no sections, so they are worked out from the lines. */
static const char *complete(struct program *program)
{
    uint64_t length = 0;
    VECTOR_EACH (line, program->lines) {
        length += line->section == NO_SECTION ? line->length + 1 : 0;
    }
    if (length > INFERRED_LIMIT) {
        return "its lines hold too many bytes";
    }
    layout_infer(program);
    program_find_routines(program);
    return NULL;
}

/* One that is left out is empty. */
static bool is_list(const json_t *member)
{
    return !member || json_is_array(member);
}

/* Returns NULL, or what is wrong. */
static const char *read_document(struct program *program, const json_t *document)
{
    if (!is_word(json_object_get(document, "format"), format_name)) {
        return "it does not name that format";
    }
    if (json_integer_value(json_object_get(document, "version")) != FORMAT_VERSION) {
        return arena_printf(&program->arena, "its version is not the integer %d", FORMAT_VERSION);
    }
    program->ignores_case = json_is_true(json_object_get(document, "ignores_case"));
    program->needs_65c02 = json_is_true(json_object_get(document, "needs_65c02"));

    json_t *symbols = json_object_get(document, "symbols");
    json_t *files = json_object_get(document, "files");
    json_t *rows = json_object_get(document, "lines");
    if (!is_list(symbols) || !is_list(files) || !is_list(rows)) {
        return "its symbols, files and lines must be arrays";
    }
    if (!symbol_file_read_blocks(program, document)) {
        return "its sections, blocks or extents are damaged";
    }
    bool is_sound =
        read_files(&program->sources, files, rows, json_object_get(document, "no_check"));
    for (size_t i = 0; i < json_array_size(symbols); i++) {
        const char *key = read_symbol(program, json_array_get(symbols, i));
        if (key) {
            return arena_printf(&program->arena, "symbol %zu has no proper \"%s\"", i + 1, key);
        }
    }
    for (size_t i = 0; is_sound && i < json_array_size(rows); i++) {
        is_sound = read_line(program, json_array_get(rows, i));
    }
    return is_sound ? complete(program) : "its line map is damaged";
}

/* Each key or value in an array or an object follows one of these marks. */
static bool check_size(const struct buffer *text, const char *path, struct diagnostics *diagnostics)
{
    size_t count = 0;
    for (size_t i = 0; i < text->length; i++) {
        uint8_t byte = text->bytes[i];
        count += byte == ',' || byte == ':' || byte == '[' || byte == '{';
    }
    return count <= VALUE_LIMIT ||
           diag_error(diagnostics, NO_PLACE, "'%s' is over the limit of %d keys and values", path,
                      VALUE_LIMIT);
}

static bool refuse(const char *path, const char *cause, struct diagnostics *diagnostics)
{
    return diag_error(diagnostics, NO_PLACE,
                      "'%s' is not the JSON that 'twin8 build --symbols' writes: %s", path, cause);
}

/* Without sections, overlays with the same opcodes cannot be told apart. */
static bool has_inferred_overlays(const struct program *program)
{
    bool *is_taken = memory_alloc(2 * STORAGE_LIMIT);
    bool overlaps = false;
    VECTOR_EACH (block, program->blocks) {
        for (uint32_t i = 0;
             block->is_known && block->load >= 0 && i < block->length && i < STORAGE_LIMIT; i++) {
            overlaps |= block->is_known[i] && is_taken[block->load + i];
            is_taken[block->load + i] |= block->is_known[i];
        }
    }
    free(is_taken);
    return overlaps;
}

static bool parse(struct program *program, struct buffer *text, const char *path,
                  struct diagnostics *diagnostics)
{
    if (text->length == 0) {
        return refuse(path, "it is empty", diagnostics);
    }
    text_clean_lines(text);
    const char *fault = text_fault(buffer_text(text), text->length);
    if (fault) {
        return diag_error(diagnostics, NO_PLACE, "'%s' %s", path, fault);
    }
    json_error_t error;
    json_t *document = json_loadb(buffer_text(text), text->length, 0, &error);
    fault = document ? read_document(program, document)
                     : arena_printf(&program->arena, "in line %d, %s", error.line, error.text);
    if (!fault && !json_object_get(document, "sections") && has_inferred_overlays(program)) {
        diag_warn(diagnostics, DIAG_OLD_SYMBOLS, NO_PLACE,
                  "'%s' has only their opcodes to tell overlays apart; write it again with "
                  "'twin8 build --symbols'",
                  path);
    }
    json_decref(document);
    return !fault || refuse(path, fault, diagnostics);
}

bool symbol_file_read(struct program *program, const char *path, struct diagnostics *diagnostics)
{
    struct buffer text = {0};
    bool ok = file_read(path, &text, diagnostics, NO_PLACE) &&
              check_size(&text, path, diagnostics) && parse(program, &text, path, diagnostics);
    buffer_free(&text);
    return ok;
}
