#include "asm/files.h"

#include "asm/report.h"
#include "base/file.h"
#include "base/host.h"
#include "base/text.h"
#include "basic/basic.h"
#include "lexer/comet.h"

#include <dirent.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

struct search {
    struct engine *engine;
    const char *name;
    place_t place;
    bool is_loose;
    bool has_failed;
    struct buffer path;
};

static bool exists(struct search *search)
{
    const char *path = buffer_text(&search->path);
    return names_intern(&search->engine->files, path, search->path.length)->memo ||
           access(path, F_OK) == 0;
}

/* Respells the path's last part, which starts at `part`, as the one entry that it matches. */
static bool respell(struct search *search, size_t part)
{
    char *wanted = (char *)buffer_text(&search->path) + part;
    const char *folder = arena_printf(&search->engine->arena, "%.*s.", (int)part, wanted - part);
    DIR *entries = opendir(folder);
    int match_count = 0;
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        if (strcasecmp(entry->d_name, wanted) != 0) {
            continue;
        }
        if (match_count++ > 0) {
            search->has_failed = true;
            report_error(search->engine, search->place, "'%s' could be either '%s' or '%.*s%s'",
                         search->name, wanted - part, (int)part, wanted - part, entry->d_name);
            break;
        }
        memcpy(wanted, entry->d_name, strlen(wanted));
    }
    if (entries) {
        closedir(entries);
    }
    return match_count == 1;
}

static bool add_loosely(struct search *search)
{
    for (const char *rest = search->name;; rest++) {
        size_t part = search->path.length;
        size_t length = strcspn(rest, "/\\");
        buffer_add(&search->path, rest, length);
        rest += length;
        if (length > 0 && !exists(search) && !respell(search, part)) {
            return false;
        }
        if (!*rest) {
            return true;
        }
        buffer_add_byte(&search->path, '/');
    }
}

static bool try_folder(struct search *search, const char *folder, size_t length)
{
    search->path.length = 0;
    if (search->has_failed) {
        return false;
    }
    if (!host_is_absolute(search->name) && length > 0) {
        buffer_add(&search->path, folder, length);
        buffer_add_text(&search->path, host_is_separator(folder[length - 1]) ? "" : "/");
    }
    if (search->is_loose) {
        return add_loosely(search);
    }
    buffer_add_text(&search->path, search->name);
    return exists(search);
}

static bool try_beside(struct search *search, const char *path)
{
    return try_folder(search, path, path_base_name(path) - path);
}

/* Its path; empty while the command line's definitions are evaluated. */
static const char *running_file(const struct engine *engine)
{
    const struct frame *frame = engine->frame;
    while (frame && frame->macro) {
        frame = frame->parent;
    }
    return frame ? frame->source->path : "";
}

/* Within a macro, the name may come from the file that called it or the one that defined it. */
static bool try_beside_sources(struct search *search)
{
    const struct engine *engine = search->engine;
    return try_beside(search, running_file(engine)) ||
           (engine->frame && engine->frame->macro &&
            try_beside(search, sources_find(&engine->program->sources, search->place)->path));
}

static bool try_everywhere(struct search *search, bool prefers_working_folder)
{
    if ((prefers_working_folder && try_folder(search, "", 0)) || try_beside_sources(search) ||
        try_folder(search, "", 0)) {
        return true;
    }
    VECTOR_EACH (folder, search->engine->options->include_folders) {
        if (try_folder(search, *folder, strlen(*folder))) {
            return true;
        }
    }
    return false;
}

static struct file *file_for_path(struct engine *engine, const char *path)
{
    struct name *key = names_intern_text(&engine->files, path);
    if (!key->memo) {
        struct program *program = engine->program;
        struct file *file = ARENA_NEW(&engine->arena, struct file);
        file->path = arena_copy(&program->sources.arena, path, key->length);
        *VECTOR_ADD(program->inputs) = file->path;
        key->memo = file;
    }
    return key->memo;
}

static struct file *find(struct engine *engine, const struct string *name, place_t place,
                         bool prefers_working_folder)
{
    struct search search = {.engine = engine, .name = name->bytes, .place = place};
    bool is_found = name->length > 0 && try_everywhere(&search, prefers_working_folder);
    search.is_loose = true;
    is_found = is_found || (name->length > 0 && try_everywhere(&search, prefers_working_folder));
    if (!is_found && !search.has_failed) {
        report_error(engine, place, "cannot find '%s'", name->bytes);
    }
    struct file *file = is_found ? file_for_path(engine, buffer_text(&search.path)) : NULL;
    buffer_free(&search.path);
    engine->steps_left -= STEPS_PER_SEARCH;
    return file;
}

static bool read_contents(struct engine *engine, const struct file *file, place_t place,
                          struct buffer *contents)
{
    size_t message_count = engine->diagnostics->all.count;
    bool is_read = file_read(file->path, contents, engine->diagnostics, place) &&
                   report_memory_use(engine, contents->length);
    if (!is_read) {
        report_adopt(engine, message_count);
        buffer_free(contents);
    }
    return is_read;
}

const struct file *file_open(struct engine *engine, const struct string *name, place_t place,
                             bool prefers_working_folder)
{
    struct file *file = find(engine, name, place,
                             prefers_working_folder || engine->rules.looks_in_working_folder_first);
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

const char *file_locate(struct engine *engine, const struct string *name, place_t place)
{
    struct search search = {.engine = engine, .name = name->bytes, .place = place};
    if (!try_everywhere(&search, false)) {
        try_beside(&search, running_file(engine));
    }
    const char *path = arena_copy(&engine->program->arena, search.path.bytes, search.path.length);
    report_memory_use(engine, search.path.length + 8);
    buffer_free(&search.path);
    engine->steps_left -= STEPS_PER_SEARCH;
    return path;
}

void file_replace(struct engine *engine, const char *path, const struct program_file *saved)
{
    struct file *file = names_intern_text(&engine->files, path)->memo;
    if (file) {
        file->bytes = saved->bytes;
        file->length = saved->length;
    }
}

/* Takes over the text's memory. */
static bool make_source(struct engine *engine, struct file *file, place_t place, struct buffer text,
                        bool *is_comet)
{
    struct buffer detokenised = {0};
    *is_comet = engine->syntax.family == SYNTAX_ZILOG &&
                comet_to_text(text.bytes, text.length, &detokenised);
    buffer_free(*is_comet ? &text : &detokenised);
    if (*is_comet) {
        text = detokenised;
    }
    text_clean_lines(&text);
    size_t length = text.length;
    const char *fault = text_fault((const char *)text.bytes, length);
    buffer_add_repeated(&text, 0, SCANNER_PADDING);
    struct sources *sources = &engine->program->sources;
    arena_adopt(&sources->arena, text.bytes);
    if (fault) {
        return report_error(engine, place, "'%s' %s", file->path, fault);
    }
    file->source = sources_add(sources, file->path, (char *)text.bytes, length);
    return true;
}

static bool load_text(struct engine *engine, struct file *file, place_t place, bool *is_comet)
{
    struct buffer text = {0};
    return read_contents(engine, file, place, &text) &&
           make_source(engine, file, place, text, is_comet);
}

struct file *file_open_text(struct engine *engine, const struct string *name, place_t place)
{
    struct file *file = find(engine, name, place, engine->rules.looks_in_working_folder_first);
    bool is_comet;
    return file && (file->source || load_text(engine, file, place, &is_comet)) ? file : NULL;
}

struct file *file_open_included(struct engine *engine, const struct string *name, place_t place)
{
    struct file *file = find(engine, name, place, engine->rules.looks_in_working_folder_first);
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
    bool is_comet;
    return make_source(engine, file, place, text, &is_comet) ? file : NULL;
}

struct file *file_open_main(struct engine *engine, const char *path, bool *is_comet)
{
    struct file *file = file_for_path(engine, path);
    return load_text(engine, file, NO_PLACE, is_comet) ? file : NULL;
}

struct name *fragment_key(struct engine *engine, char kind, place_t place, const char *text,
                          size_t length)
{
    struct buffer *key = &engine->scratch;
    engine->steps_left -= length / BYTES_PER_STEP;
    key->length = 0;
    buffer_add_byte(key, kind);
    buffer_add(key, &place, sizeof place);
    buffer_add(key, text, length);
    return names_intern(&engine->fragments, (const char *)key->bytes, key->length);
}

const struct source *fragment_source(struct engine *engine, const char *text, size_t length,
                                     const char *label, place_t origin)
{
    struct sources *sources = &engine->program->sources;
    char *copy = arena_alloc(&sources->arena, length + 1 + SCANNER_PADDING);
    memcpy(copy, text, length);
    copy[length] = '\n';
    report_memory_use(engine, 3 * length + 256);
    const char *path = origin == NO_PLACE ? label : sources_find(sources, origin)->path;
    struct source *source = sources_add(sources, path, copy, length + 1);
    source->origin = origin;
    return source;
}
