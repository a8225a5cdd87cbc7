#include "base/file_cache.h"

#include "base/file.h"
#include "base/host.h"
#include "base/name_table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* It changes when the file does. All zeros if there is no file. */
struct file_stamp {
    int64_t size;
    int64_t time;
    int64_t number;
};

struct cached_file {
    struct buffer contents;
    struct file_stamp stamp; /* only in an editor's cache */
    int fault;               /* the errno value of a read that failed */
    char path[];
};

/* Sorted by path. */
typedef VECTOR(struct cached_file *) cached_files;

struct file_cache {
    struct file_provider provider; /* first, so that its address is the cache's */
    cached_files read;             /* by the path that was asked for */
    cached_files unsaved;          /* by real path */
    bool is_for_editor;

    /* Following a path's links takes a system call for each folder, so the results are kept. */
    NAME_MAP(const struct name *) real_paths;
    struct names real_names;
};

/* Where the path is in the list, or where it would go. */
static size_t position_of(const cached_files *files, const char *path)
{
    size_t low = 0;
    size_t high = files->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(files->items[middle]->path, path) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static struct cached_file *find(const cached_files *files, const char *path)
{
    size_t at = position_of(files, path);
    return at < files->count && strcmp(files->items[at]->path, path) == 0 ? files->items[at] : NULL;
}

static struct cached_file *add(cached_files *files, const char *path)
{
    size_t path_size = strlen(path) + 1;
    struct cached_file *file = memory_alloc(sizeof *file + path_size);
    memcpy(file->path, path, path_size);

    size_t at = position_of(files, path);
    *VECTOR_ADD(*files) = NULL;
    for (size_t i = files->count - 1; i > at; i--) {
        files->items[i] = files->items[i - 1];
    }
    files->items[at] = file;
    return file;
}

static void remove_at(cached_files *files, size_t at)
{
    buffer_free(&files->items[at]->contents);
    free(files->items[at]);
    files->count--;
    for (size_t i = at; i < files->count; i++) {
        files->items[i] = files->items[i + 1];
    }
}

static void remove_all(cached_files *files)
{
    while (files->count) {
        remove_at(files, files->count - 1);
    }
    free(files->items);
    *files = (cached_files){0};
}

/* One spelling for all the paths to a file, which is the same before it is saved and after. */
static const char *real_path(struct arena *arena, const char *path)
{
    char *real = host_real_path(path);
    if (real) {
        path = arena_adopt(arena, real);
    }
    const char *name = path_base_name(path);
    char *folder = host_real_path(arena_printf(arena, "%.*s.", (int)(name - path), path));
    return folder ? arena_printf(arena, "%s/%s", (char *)arena_adopt(arena, folder), name) : path;
}

const struct name *file_cache_real_path(struct file_cache *cache, const char *path)
{
    const struct name *key = names_intern_text(&cache->real_paths.keys, path);
    const struct name **real = NAME_TABLE_AT(cache->real_paths.values, key);
    if (!*real) {
        struct arena arena = {0};
        *real = names_intern_text(&cache->real_names, real_path(&arena, path));
        arena_free(&arena);
    }
    return *real;
}

static struct cached_file *find_unsaved(struct file_cache *cache, const char *path)
{
    if (cache->unsaved.count == 0) {
        return NULL;
    }
    return find(&cache->unsaved, file_cache_real_path(cache, path)->text);
}

static struct file_stamp stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return (struct file_stamp){0};
    }
    return (struct file_stamp){status.st_size, host_write_time(&status), status.st_ino};
}

static struct cached_file *fetch(struct file_cache *cache, const char *path)
{
    struct cached_file *file = find_unsaved(cache, path);
    if (!file) {
        file = find(&cache->read, path);
    }
    if (!file) {
        file = add(&cache->read, path);
        if (cache->is_for_editor) {
            file->stamp = stamp_of(path);
        }
        bool is_refused = cache->is_for_editor && path_is_stream(path);
        file->fault = is_refused ? EINVAL : file_load(path, &file->contents);
        if (file->fault) {
            buffer_free(&file->contents);
        }
        buffer_text(&file->contents);
    }
    return file;
}

/* A large file is seldom wanted twice, and a copy would cost as much as reading it again. */
static bool can_give_away(const struct file_cache *cache, const struct cached_file *file)
{
    enum { LARGE_LENGTH = 16 * 1024 };
    return !cache->is_for_editor && cache->unsaved.count == 0 &&
           file->contents.length >= LARGE_LENGTH && !path_is_stream(file->path);
}

static int read_copy(struct file_provider *provider, const char *path, struct buffer *contents)
{
    struct file_cache *cache = (struct file_cache *)provider;
    struct cached_file *file = fetch(cache, path);
    if (can_give_away(cache, file) && contents->length == 0) {
        buffer_free(contents);
        *contents = file->contents;
        file->contents = (struct buffer){0};
        remove_at(&cache->read, position_of(&cache->read, path));
        return 0;
    }
    buffer_reserve(contents, file->contents.length);
    buffer_add(contents, file->contents.bytes, file->contents.length);
    return file->fault;
}

static bool exists(struct file_provider *provider, const char *path)
{
    struct file_cache *cache = (struct file_cache *)provider;
    const struct cached_file *file = find(&cache->read, path);
    bool is_there =
        (file && !file->fault) || find_unsaved(cache, path) || provider_exists(NULL, path);
    if (!is_there && !file && cache->is_for_editor) {
        add(&cache->read, path)->fault = ENOENT;
    }
    return is_there;
}

static void list(struct file_provider *provider, const char *folder, struct folder_visitor visitor)
{
    struct file_cache *cache = (struct file_cache *)provider;
    struct arena arena = {0};
    provider_list(NULL, folder, visitor);
    VECTOR_EACH (file, cache->unsaved) {
        const char *name = path_base_name((*file)->path);
        const char *path = arena_printf(&arena, "%s/%s", folder, name);
        if (find_unsaved(cache, path) == *file && !provider_exists(NULL, path)) {
            visitor.visit(visitor.context, name);
        }
    }
    arena_free(&arena);
}

struct file_cache *file_cache_create(void)
{
    struct file_cache *cache = memory_alloc(sizeof *cache);
    cache->provider = (struct file_provider){.read = read_copy, .exists = exists, .list = list};
    return cache;
}

struct file_cache *file_cache_create_for_editor(void)
{
    struct file_cache *cache = file_cache_create();
    cache->is_for_editor = true;
    return cache;
}

void file_cache_free(struct file_cache *cache)
{
    if (cache) {
        file_cache_refresh(cache);
        remove_all(&cache->unsaved);
        names_free(&cache->real_names);
        free(cache);
    }
}

struct file_provider *file_cache_provider(struct file_cache *cache)
{
    return &cache->provider;
}

const struct buffer *file_cache_read(struct file_cache *cache, const char *path,
                                     struct diagnostics *diagnostics)
{
    const struct cached_file *file = fetch(cache, path);
    if (file->fault && diagnostics) {
        file_report_fault(path, file->fault, diagnostics, NO_PLACE);
    }
    return file->fault ? NULL : &file->contents;
}

void file_cache_set_unsaved(struct file_cache *cache, const char *path, const void *text,
                            size_t length)
{
    file_cache_drop_unsaved(cache, path);
    struct cached_file *file = add(&cache->unsaved, file_cache_real_path(cache, path)->text);
    buffer_add(&file->contents, text, length);
    buffer_text(&file->contents);
}

void file_cache_drop_unsaved(struct file_cache *cache, const char *path)
{
    const struct cached_file *file = find_unsaved(cache, path);
    if (file) {
        remove_at(&cache->unsaved, position_of(&cache->unsaved, file->path));
    }
}

void file_cache_refresh(struct file_cache *cache)
{
    remove_all(&cache->read);
    NAME_MAP_FREE(cache->real_paths);
    memset(&cache->real_paths, 0, sizeof cache->real_paths);
}

bool file_cache_is_outdated(const struct file_cache *cache)
{
    VECTOR_EACH (file, cache->read) {
        struct file_stamp stamp = stamp_of((*file)->path);
        if (memcmp(&stamp, &(*file)->stamp, sizeof stamp) != 0) {
            return true;
        }
    }
    return false;
}
