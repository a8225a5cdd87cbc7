/*
 * What was packed lately. A front end that builds again and again keeps one, so that an edit costs
 * only the blocks that it has changed. It is not for several threads at once.
 */
#ifndef TWIN8_PACK_CACHE_H
#define TWIN8_PACK_CACHE_H

#include "pack/batch.h"

struct pack_cache *pack_cache_create(void);

/* As pack_batch(), but only for the jobs that the cache lacks. The cache may be NULL. */
void pack_cache_batch(struct pack_cache *cache, struct pack_job *jobs, size_t count);

void pack_cache_free(struct pack_cache *cache);

#endif
