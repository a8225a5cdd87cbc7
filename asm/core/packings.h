/* What each COMPRESS block's bytes pack to. The same bytes are never packed twice. */
#ifndef TWIN8_ASM_CORE_PACKINGS_H
#define TWIN8_ASM_CORE_PACKINGS_H

#include "asm/core/limits.h"
#include "base/arena.h"
#include "base/vector.h"
#include "pack/cache.h"

/* All zeros is empty. */
struct packings {
    VECTOR(struct pack_job) jobs;
    size_t packed_count; /* the rest are wanted by this pass */
    struct arena arena;
};

/* NULL if those bytes have yet to be packed. They are then wanted, and must last until the pass
 * ends. */
const struct packed *packings_find(struct packings *packings, struct pack_job wanted,
                                   struct limits *limits);

/* One of these ends each pass. The first packs nothing, and is false, past the limit on steps. */
bool packings_pack_wanted(struct packings *packings, struct pack_cache *cache,
                          struct limits *limits);
void packings_forget_wanted(struct packings *packings);

void packings_free(struct packings *packings);

#endif
