/*
 * A file provider that reads each of the host's files once, and can be given an editor's unsaved
 * text to use in place of one.
 */
#ifndef TWIN8_BASE_FILE_CACHE_H
#define TWIN8_BASE_FILE_CACHE_H

#include "base/file_provider.h"

struct file_cache;
struct file_identity;
struct name;

struct file_cache *file_cache_create(void);

/* This one refuses a pipe or a device, which could block. */
struct file_cache *file_cache_create_for_editor(void);

void file_cache_free(struct file_cache *cache);

/*
 * For the assembler's options. It lasts as long as the cache. Unless that is an editor's, a read
 * may take a large file out of it.
 */
struct file_provider *file_cache_provider(struct file_cache *cache);

/*
 * Reads as provider_read() does, but makes no copy: the bytes, which a zero follows, are the
 * cache's until its next change. A failure gives NULL, and is reported unless `diagnostics` is
 * NULL.
 */
const struct buffer *file_cache_read(struct file_cache *cache, const char *path,
                                     struct diagnostics *diagnostics);

/* As path_is_stream(), but the host is asked only once. */
bool file_cache_is_stream(struct file_cache *cache, const char *path);

/* As host_identify(), of the file that was at the path when the cache first looked. */
bool file_cache_identify(struct file_cache *cache, const char *path,
                         struct file_identity *identity);

/* Copies the text. It stands for the file by whatever path that is reached, even if it is new. */
void file_cache_set_unsaved(struct file_cache *cache, const char *path, const void *text,
                            size_t length);
void file_cache_drop_unsaved(struct file_cache *cache, const char *path);

/* Forgets what was read from the host, so that changes are seen. Unsaved text stays. */
void file_cache_refresh(struct file_cache *cache);

/* Whether a file that it has read, or looked for, has changed since. */
bool file_cache_is_outdated(const struct file_cache *cache);

/* One name for all the paths to a file, even a new one. It lasts as long as the cache. */
const struct name *file_cache_real_path(struct file_cache *cache, const char *path);

#endif
