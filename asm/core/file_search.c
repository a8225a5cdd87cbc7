#include "asm/core/file_search.h"

#include "asm/core/assemble.h"
#include "asm/core/limits.h"
#include "base/file.h"
#include "base/host.h"

#include <stdlib.h>
#include <string.h>

struct path_search {
    struct file_finder *finder;
    struct file_query query;
    bool is_loose;
    struct buffer *path;
    struct buffer *problem; /* once it is not empty, the search has failed */
};

struct file *file_finder_opened(struct file_finder *finder, const char *path)
{
    if (finder->opened.keys.count == 0) {
        return NULL;
    }
    const struct name *key = names_intern_text(&finder->opened.keys, path);
    return NAME_TABLE_GET(finder->opened.values, key);
}

static bool exists(struct path_search *search)
{
    const char *path = buffer_text(search->path);
    return file_finder_opened(search->finder, path) ||
           provider_exists(search->finder->options->files, path);
}

/* Of the entries in one folder that differ only in case. */
struct spellings {
    const char *first;
    const char *second; /* or NULL */
};

/* The same for every spelling of the entry. */
static const struct name *entry_key(struct file_finder *finder, const struct name *folder,
                                    const char *entry)
{
    struct buffer text = {0};
    buffer_printf(&text, "%u/%s", folder->index, entry);
    finder->entries.keys.ignores_case = true;
    const struct name *key = names_intern_text(&finder->entries.keys, buffer_text(&text));
    buffer_free(&text);
    return key;
}

struct folder_reading {
    struct file_finder *finder;
    const struct name *folder;
};

static void add_entry(void *context, const char *entry)
{
    const struct folder_reading *reading = context;
    struct file_finder *finder = reading->finder;
    const struct name *key = entry_key(finder, reading->folder, entry);
    const char *copy = arena_copy(&finder->arena, entry, strlen(entry));
    struct spellings **spellings = NAME_TABLE_AT(finder->entries.values, key);
    if (*spellings) {
        (*spellings)->second = copy;
    } else {
        *spellings = ARENA_NEW(&finder->arena, struct spellings);
        (*spellings)->first = copy;
    }
    limits_charge_memory(finder->limits, 2 * (key->length + NAME_OVERHEAD));
}

/* Each folder is read once, however many files are sought in it. */
static const struct name *read_folder(struct file_finder *finder, const char *path, size_t length)
{
    const struct name *folder = names_intern(&finder->is_listed.keys, path, length);
    if (!NAME_TABLE_GET(finder->is_listed.values, folder)) {
        NAME_TABLE_SET(finder->is_listed.values, folder, true);
        struct folder_reading reading = {finder, folder};
        provider_list(finder->options->files, arena_printf(&finder->arena, "%s.", folder->text),
                      (struct folder_visitor){add_entry, &reading});
    }
    return folder;
}

/* Respells the path's last part, which starts at `part`, as the one entry that it matches. */
static bool respell(struct path_search *search, size_t part)
{
    struct file_finder *finder = search->finder;
    const char *path = buffer_text(search->path);
    const struct name *folder = read_folder(finder, path, part);
    const struct name *key = entry_key(finder, folder, path + part);
    const struct spellings *spellings = NAME_TABLE_GET(finder->entries.values, key);
    if (!spellings) {
        return false;
    }
    if (spellings->second) {
        buffer_printf(search->problem, "'%s' could be either '%.*s%s' or '%.*s%s'",
                      search->query.name, (int)part, path, spellings->first, (int)part, path,
                      spellings->second);
        return false;
    }
    search->path->length = part;
    buffer_add_text(search->path, spellings->first);
    return true;
}

static bool add_loosely(struct path_search *search)
{
    for (const char *rest = search->query.name;; rest++) {
        size_t part = search->path->length;
        size_t length = strcspn(rest, "/\\");
        buffer_add(search->path, rest, length);
        rest += length;
        if (length > 0 && !exists(search) && !respell(search, part)) {
            return false;
        }
        if (!*rest) {
            return true;
        }
        buffer_add_byte(search->path, '/');
    }
}

static bool try_folder(struct path_search *search, const char *folder, size_t length)
{
    search->path->length = 0;
    if (search->problem->length) {
        return false;
    }
    if (!host_is_absolute(search->query.name) && length > 0) {
        buffer_add(search->path, folder, length);
        buffer_add_text(search->path, host_is_separator(folder[length - 1]) ? "" : "/");
    }
    if (search->is_loose) {
        return add_loosely(search);
    }
    buffer_add_text(search->path, search->query.name);
    return exists(search);
}

static bool try_beside(struct path_search *search, const char *path)
{
    return try_folder(search, path, path_base_name(path) - path);
}

static bool try_everywhere(struct path_search *search)
{
    const struct file_query *query = &search->query;
    if ((query->prefers_working_folder && try_folder(search, "", 0)) ||
        try_beside(search, query->running_path) ||
        (query->macro_path && try_beside(search, query->macro_path)) || try_folder(search, "", 0)) {
        return true;
    }
    VECTOR_EACH (folder, search->finder->options->include_folders) {
        if (try_folder(search, *folder, strlen(*folder))) {
            return true;
        }
    }
    return false;
}

bool file_finder_search(struct file_finder *finder, struct file_query query, struct buffer *path,
                        struct buffer *problem)
{
    struct path_search search = {
        .finder = finder, .query = query, .path = path, .problem = problem};
    limits_charge_steps(finder->limits, STEPS_PER_SEARCH);
    if (*query.name && try_everywhere(&search)) {
        return true;
    }
    search.is_loose = true;
    if (*query.name && try_everywhere(&search)) {
        return true;
    }
    if (!problem->length) {
        buffer_printf(problem, "cannot find '%s'", query.name);
    }
    return false;
}

void file_finder_locate(struct file_finder *finder, struct file_query query, struct buffer *path)
{
    struct buffer unused = {0}; /* only a loose search has problems */
    struct path_search search = {
        .finder = finder, .query = query, .path = path, .problem = &unused};
    limits_charge_steps(finder->limits, STEPS_PER_SEARCH);
    if (!try_everywhere(&search)) {
        try_beside(&search, query.running_path);
    }
}

void file_finder_free(struct file_finder *finder)
{
    NAME_MAP_FREE(finder->opened);
    NAME_MAP_FREE(finder->library);
    NAME_MAP_FREE(finder->is_listed);
    NAME_MAP_FREE(finder->entries);
    arena_free(&finder->arena);
}

const char *file_finder_find(struct file_finder *finder, struct arena *arena, const char *name,
                             const char *source_path)
{
    struct file_query query = {.name = name, .running_path = source_path};
    struct buffer path = {0};
    struct buffer problem = {0};
    bool is_found = file_finder_search(finder, query, &path, &problem);
    const char *kept = is_found ? arena_copy(arena, path.bytes, path.length) : NULL;
    buffer_free(&path);
    buffer_free(&problem);
    return kept;
}

const char *asm_find_file(struct arena *arena, const struct asm_options *options, const char *name,
                          const char *source_path)
{
    struct limits limits = {0};
    struct file_finder finder = {.options = options, .limits = &limits};
    const char *path = file_finder_find(&finder, arena, name, source_path);
    file_finder_free(&finder);
    return path;
}
