#include "pack/cache.h"

#include "base/memory.h"
#include "base/vector.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { ENTRY_COUNT = 256 };

struct cached_packing {
    enum pack_format format;
    struct buffer bytes;
    struct packed packed;
    uint64_t last_use; /* 0 if it is empty */
};

struct pack_cache {
    struct cached_packing entries[ENTRY_COUNT];
    uint64_t use_count;
};

struct pack_cache *pack_cache_create(void)
{
    return memory_alloc(sizeof(struct pack_cache));
}

static void copy_packed(struct packed *to, const struct packed *from)
{
    to->data.length = 0;
    buffer_add(&to->data, from->data.bytes, from->data.length);
    to->gap = from->gap;
}

static bool recall(struct pack_cache *cache, struct pack_job *job)
{
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        struct cached_packing *entry = &cache->entries[i];
        if (entry->last_use && entry->format == job->format && entry->bytes.length == job->length &&
            memcmp(entry->bytes.bytes, job->bytes, job->length) == 0) {
            entry->last_use = ++cache->use_count;
            job->packed = (struct packed){0};
            copy_packed(&job->packed, &entry->packed);
            return true;
        }
    }
    return false;
}

/* It takes the place of whatever has gone longest unused. */
static void remember(struct pack_cache *cache, const struct pack_job *job)
{
    struct cached_packing *entry = &cache->entries[0];
    for (size_t i = 1; i < ENTRY_COUNT; i++) {
        entry = cache->entries[i].last_use < entry->last_use ? &cache->entries[i] : entry;
    }
    entry->format = job->format;
    entry->bytes.length = 0;
    buffer_add(&entry->bytes, job->bytes, job->length);
    copy_packed(&entry->packed, &job->packed);
    entry->last_use = ++cache->use_count;
}

void pack_cache_batch(struct pack_cache *cache, struct pack_job *jobs, size_t count)
{
    VECTOR(struct pack_job) missing = {0};
    VECTOR(size_t) indexes = {0};
    for (size_t i = 0; i < count; i++) {
        if (!cache || !recall(cache, &jobs[i])) {
            *VECTOR_ADD(missing) = jobs[i];
            *VECTOR_ADD(indexes) = i;
        }
    }
    pack_batch(missing.items, missing.count);
    for (size_t i = 0; i < missing.count; i++) {
        jobs[indexes.items[i]] = missing.items[i];
        if (cache) {
            remember(cache, &missing.items[i]);
        }
    }
    free(missing.items);
    free(indexes.items);
}

void pack_cache_free(struct pack_cache *cache)
{
    for (size_t i = 0; cache && i < ENTRY_COUNT; i++) {
        buffer_free(&cache->entries[i].bytes);
        buffer_free(&cache->entries[i].packed.data);
    }
    free(cache);
}
