#include "asm/core/packings.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS_PER_PACKED_BYTE = 16 };

const struct packed *packings_find(struct packings *packings, struct pack_job wanted,
                                   struct limits *limits)
{
    limits_charge_steps(limits, packings->jobs.count);
    for (size_t i = 0; i < packings->jobs.count; i++) {
        const struct pack_job *job = &packings->jobs.items[i];
        if (job->format == wanted.format && job->length == wanted.length &&
            memcmp(job->bytes, wanted.bytes, wanted.length) == 0) {
            return i < packings->packed_count ? &job->packed : NULL;
        }
    }
    *VECTOR_ADD(packings->jobs) = wanted;
    return NULL;
}

bool packings_pack_wanted(struct packings *packings, struct pack_cache *cache,
                          struct limits *limits)
{
    if (packings->packed_count == packings->jobs.count) {
        return true;
    }
    for (size_t i = packings->packed_count; i < packings->jobs.count; i++) {
        struct pack_job *job = &packings->jobs.items[i];
        limits_charge_steps(limits, STEPS_PER_PACKED_BYTE * (int64_t)job->length);
        if (limits_are_steps_exceeded(limits)) {
            packings_forget_wanted(packings);
            return false;
        }
        job->bytes = arena_copy(&packings->arena, job->bytes, job->length);
    }
    pack_cache_batch(cache, packings->jobs.items + packings->packed_count,
                     packings->jobs.count - packings->packed_count);
    packings->packed_count = packings->jobs.count;
    return true;
}

void packings_forget_wanted(struct packings *packings)
{
    packings->jobs.count = packings->packed_count;
}

void packings_free(struct packings *packings)
{
    VECTOR_EACH (job, packings->jobs) {
        buffer_free(&job->packed.data);
    }
    free(packings->jobs.items);
    arena_free(&packings->arena);
}
