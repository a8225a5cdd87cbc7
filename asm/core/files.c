#include "asm/core/files.h"

#include "asm/core/engine.h"
#include "asm/core/file_search.h"
#include "asm/core/library.h"
#include "asm/core/limits.h"
#include "asm/core/report.h"
#include "base/text.h"
#include "basic/listing/listing.h"
#include "lexer/comet.h"
#include "lexer/typeset.h"

#include <string.h>

static struct file *file_for_path(struct engine *engine, const char *path)
{
    struct name *key = names_intern_text(&engine->files.opened.keys, path);
    struct file **file = NAME_TABLE_AT(engine->files.opened.values, key);
    if (!*file) {
        struct program *program = engine->program;
        *file = ARENA_NEW(&engine->arena, struct file);
        (*file)->path = arena_copy(&program->sources.arena, path, key->length);
        *VECTOR_ADD(program->inputs) = (*file)->path;
    }
    return *file;
}

/* Within a macro, the name may come from the file that called it or the one that defined it. */
static struct file_query query_for(const struct engine *engine, const char *name, place_t place)
{
    struct file_query query = {.name = name};
    const struct frame *frame = engine->cursor.frame;
    if (frame && frame->macro) {
        query.macro_path = sources_find(&engine->program->sources, place)->path;
    }
    while (frame && frame->macro) {
        frame = frame->parent;
    }
    query.running_path = frame ? frame->source->path : "";
    return query;
}

static struct file *find(struct engine *engine, const struct string *name, place_t place,
                         bool prefers_working_folder)
{
    struct file_query query = query_for(engine, name->bytes, place);
    query.prefers_working_folder =
        prefers_working_folder || engine->rules.looks_in_working_folder_first;
    struct buffer path = {0};
    struct buffer problem = {0};
    struct file *file = NULL;
    if (file_finder_search(&engine->files, query, &path, &problem)) {
        file = file_for_path(engine, buffer_text(&path));
    } else {
        report_error(&engine->reporter, DIAG_FILE, place, "%s", buffer_text(&problem));
    }
    buffer_free(&path);
    buffer_free(&problem);
    return file;
}

const char *file_locate(struct engine *engine, const char *name, place_t place)
{
    struct buffer path = {0};
    file_finder_locate(&engine->files, query_for(engine, name, place), &path);
    const char *kept = arena_copy(&engine->program->arena, path.bytes, path.length);
    limits_charge_memory(&engine->limits, path.length + ALLOCATION_OVERHEAD);
    buffer_free(&path);
    return kept;
}

static bool read_contents(struct engine *engine, const struct file *file, place_t place,
                          struct buffer *contents)
{
    size_t message_count = engine->reporter.diagnostics->all.count;
    bool is_read = provider_read(engine->options->files, file->path, contents,
                                 engine->reporter.diagnostics, place) &&
                   limits_charge_memory(&engine->limits, contents->length);
    if (!is_read) {
        report_adopt(&engine->reporter, message_count);
        buffer_free(contents);
    }
    return is_read;
}

const struct file *file_open(struct engine *engine, const struct string *name, place_t place,
                             bool prefers_working_folder)
{
    struct file *file = find(engine, name, place, prefers_working_folder);
    if (file && !file->bytes) {
        struct buffer contents = {0};
        if (!read_contents(engine, file, place, &contents)) {
            return NULL;
        }
        file->bytes = arena_adopt(&engine->program->arena, contents.bytes);
        file->length = contents.length;
    }
    return file;
}

void file_replace(struct engine *engine, const char *path, const struct program_file *saved)
{
    struct file *file = file_finder_opened(&engine->files, path);
    if (file) {
        file->bytes = saved->bytes;
        file->length = saved->length;
    }
}

/* Takes over the text's memory. */
static bool make_source(struct engine *engine, struct file *file, place_t place, struct buffer text)
{
    struct buffer detokenised = {0};
    file->is_comet = engine->syntax.family == SYNTAX_ZILOG &&
                     comet_to_text(text.bytes, text.length, &detokenised);
    if (file->is_comet) {
        buffer_free(&text);
        text = detokenised;
    } else {
        buffer_free(&detokenised);
    }
    text_clean_lines(&text);
    if (engine->rules.is_strict && !file->is_comet) {
        typeset_replace_spaces(&engine->syntax, &text);
    }
    size_t length = text.length;
    const char *fault = text_fault((const char *)text.bytes, length);
    buffer_add_repeated(&text, 0, SCANNER_PADDING);
    struct sources *sources = &engine->program->sources;
    arena_adopt(&sources->arena, text.bytes);
    if (fault) {
        return report_error(&engine->reporter, DIAG_FILE, place, "'%s' %s", file->path, fault);
    }
    file->source = sources_add(sources, file->path, (char *)text.bytes, length);
    return true;
}

static bool load_text(struct engine *engine, struct file *file, place_t place)
{
    struct buffer text = {0};
    return read_contents(engine, file, place, &text) && make_source(engine, file, place, text);
}

struct file *file_open_text(struct engine *engine, const struct string *name, place_t place)
{
    struct file *file = find(engine, name, place, false);
    if (!file || !(file->source || load_text(engine, file, place))) {
        return NULL;
    }
    size_t message_count = engine->reporter.diagnostics->all.count;
    if (engine->rules.is_strict &&
        !basic_check_typing(file->source, engine->reporter.diagnostics)) {
        report_adopt(&engine->reporter, message_count);
        return NULL;
    }
    return file;
}

static bool is_on_host(struct engine *engine, const char *name, place_t place)
{
    struct buffer path = {0};
    struct buffer problem = {0};
    bool is_found =
        file_finder_search(&engine->files, query_for(engine, name, place), &path, &problem);
    buffer_free(&path);
    buffer_free(&problem);
    return is_found;
}

static struct file *open_library_source(struct engine *engine, const char *name, place_t place)
{
    const struct library_source *source = library_find(&engine->syntax, name);
    struct buffer text = {0};
    if (!source) {
        library_list(&engine->syntax, &text);
        report_error(&engine->reporter, DIAG_FILE, place,
                     "cannot find '%s'; for this CPU, the library has %s", name,
                     buffer_text(&text));
        buffer_free(&text);
        return NULL;
    }
    struct name *key = names_intern_text(&engine->files.library.keys, source->path);
    struct file **file = NAME_TABLE_AT(engine->files.library.values, key);
    if (!*file) {
        *file = ARENA_NEW(&engine->arena, struct file);
        (*file)->path = source->path;
        buffer_add_text(&text, source->text);
        make_source(engine, *file, place, text);
        (*VECTOR_LAST(engine->program->sources.all))->is_library = true;
    }
    return *file;
}

/* A file of the user's comes before the library, and the library sees only its own. */
struct file *file_open_included(struct engine *engine, const struct string *name, place_t place)
{
    if (library_may_hold(name->bytes) &&
        (cursor_is_in_library(&engine->cursor) || !is_on_host(engine, name->bytes, place))) {
        return open_library_source(engine, name->bytes, place);
    }
    struct file *file = find(engine, name, place, false);
    if (!file || file->unit.begin || file->is_listing) {
        return file;
    }
    struct buffer text = {0};
    if (!read_contents(engine, file, place, &text)) {
        return NULL;
    }
    if (engine->rules.includes_listings && basic_is_listing(file->path, text.bytes, text.length)) {
        file->is_listing = true;
        file->bytes = arena_adopt(&engine->program->arena, text.bytes);
        file->length = text.length;
        return file;
    }
    return make_source(engine, file, place, text) ? file : NULL;
}

struct file *file_open_main(struct engine *engine, const char *path)
{
    struct file *file = file_for_path(engine, path);
    struct buffer text = {0};
    if (!read_contents(engine, file, NO_PLACE, &text)) {
        return NULL;
    }
    size_t wanted = engine->options->main_length;
    const uint8_t *end = wanted && wanted < text.length
                             ? memchr(text.bytes + wanted, '\n', text.length - wanted)
                             : NULL;
    if (end) {
        text.length = end + 1 - text.bytes;
    }
    return make_source(engine, file, NO_PLACE, text) ? file : NULL;
}
