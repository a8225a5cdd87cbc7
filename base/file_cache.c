#include "base/file_cache.h"

#include "base/file.h"
#include "base/host.h"
#include "base/name_table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* It changes when the file does. All zeros if there is no file. */
struct file_stamp {
    int64_t type; /* as in st_mode */
    int64_t size;
    int64_t time;
    struct file_identity identity; /* its number is 0 where stat() does not give one */
};

struct cached_file {
    struct buffer contents;
    struct file_stamp stamp;
    bool is_read; /* and not only looked for */
    int fault;    /* the errno value of a read that failed */
    const char *path;
};

typedef NAME_MAP(struct cached_file *) cached_files;

struct file_cache {
    struct file_provider provider; /* first, so that its address is the cache's */
    cached_files read;             /* by the path that was asked for */
    cached_files unsaved;          /* by real path */
    bool is_for_editor;

    /* Following a path's links takes a system call for each folder, so the results are kept. */
    NAME_MAP(const struct name *) real_paths;
    struct names real_names;
};

/* It holds NULL if there is no such file yet. */
static struct cached_file **slot_of(cached_files *files, const char *path)
{
    const struct name *key = names_intern_text(&files->keys, path);
    return NAME_TABLE_AT(files->values, key);
}

static struct cached_file *add(cached_files *files, const char *path)
{
    const struct name *key = names_intern_text(&files->keys, path);
    struct cached_file *file = memory_alloc(sizeof *file);
    file->path = key->text;
    NAME_TABLE_SET(files->values, key, file);
    return file;
}

static void remove_file(struct cached_file **slot)
{
    if (*slot) {
        buffer_free(&(*slot)->contents);
        free(*slot);
        *slot = NULL;
    }
}

static void remove_all(cached_files *files)
{
    VECTOR_EACH (file, files->values) {
        remove_file(file);
    }
    NAME_MAP_FREE(*files);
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
    if (cache->unsaved.keys.count == 0) {
        return NULL;
    }
    return *slot_of(&cache->unsaved, file_cache_real_path(cache, path)->text);
}

static struct file_stamp stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return (struct file_stamp){0};
    }
    if (!S_ISREG(status.st_mode)) {
        return (struct file_stamp){.type = status.st_mode & S_IFMT};
    }
    struct file_identity identity = {status.st_dev, status.st_ino};
    return (struct file_stamp){S_IFREG, status.st_size, host_write_time(&status), identity};
}

/* The host is asked about each path once. */
static struct cached_file *look_for(struct file_cache *cache, const char *path)
{
    struct cached_file *file = find_unsaved(cache, path);
    if (!file) {
        file = *slot_of(&cache->read, path);
    }
    if (!file) {
        file = add(&cache->read, path);
        file->stamp = stamp_of(path);
    }
    return file;
}

static bool is_stream(const struct cached_file *file)
{
    return file->stamp.type && file->stamp.type != S_IFREG && file->stamp.type != S_IFDIR;
}

bool file_cache_is_stream(struct file_cache *cache, const char *path)
{
    return is_stream(look_for(cache, path));
}

bool file_cache_identify(struct file_cache *cache, const char *path, struct file_identity *identity)
{
    *identity = look_for(cache, path)->stamp.identity;
    return identity->number != 0 || host_identify(path, identity);
}

static struct cached_file *fetch(struct file_cache *cache, const char *path)
{
    struct cached_file *file = look_for(cache, path);
    if (!file->is_read) {
        bool is_refused = cache->is_for_editor && is_stream(file);
        file->is_read = true;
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
    return !cache->is_for_editor && cache->unsaved.keys.count == 0 &&
           file->contents.length >= LARGE_LENGTH && !is_stream(file);
}

static int read_copy(struct file_provider *provider, const char *path, struct buffer *contents)
{
    struct file_cache *cache = (struct file_cache *)provider;
    struct cached_file *file = fetch(cache, path);
    if (can_give_away(cache, file) && contents->length == 0) {
        buffer_free(contents);
        *contents = file->contents;
        file->contents = (struct buffer){0};
        file->is_read = false;
        return 0;
    }
    buffer_reserve(contents, file->contents.length);
    buffer_add(contents, file->contents.bytes, file->contents.length);
    return file->fault;
}

static bool exists(struct file_provider *provider, const char *path)
{
    return look_for((struct file_cache *)provider, path)->stamp.type != 0;
}

static void list(struct file_provider *provider, const char *folder, struct folder_visitor visitor)
{
    struct file_cache *cache = (struct file_cache *)provider;
    struct arena arena = {0};
    provider_list(NULL, folder, visitor);
    for (uint32_t i = 0; i < cache->unsaved.keys.count; i++) {
        const char *real = cache->unsaved.keys.all[i]->text;
        const char *name = path_base_name(real);
        const char *path = arena_printf(&arena, "%s/%s", folder, name);
        const struct cached_file *file = find_unsaved(cache, path);
        if (file && file->path == real && !provider_exists(NULL, path)) {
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
    file->stamp.type = S_IFREG;
    file->is_read = true;
    buffer_add(&file->contents, text, length);
    buffer_text(&file->contents);
}

void file_cache_drop_unsaved(struct file_cache *cache, const char *path)
{
    remove_file(slot_of(&cache->unsaved, file_cache_real_path(cache, path)->text));
}

void file_cache_refresh(struct file_cache *cache)
{
    remove_all(&cache->read);
    NAME_MAP_FREE(cache->real_paths);
    memset(&cache->real_paths, 0, sizeof cache->real_paths);
}

bool file_cache_is_outdated(const struct file_cache *cache)
{
    for (uint32_t i = 0; i < cache->read.keys.count; i++) {
        const struct cached_file *file = cache->read.values.items[i];
        struct file_stamp stamp = stamp_of(file->path);
        if (memcmp(&stamp, &file->stamp, sizeof stamp) != 0) {
            return true;
        }
    }
    return false;
}
