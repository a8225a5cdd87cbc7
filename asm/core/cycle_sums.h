/*
 * Running totals of the cycles in a stretch of the output, so that ranges which overlap are decoded
 * only once. They are kept until the output changes.
 */
#ifndef TWIN8_ASM_CORE_CYCLE_SUMS_H
#define TWIN8_ASM_CORE_CYCLE_SUMS_H

#include "base/vector.h"

#include <stdint.h>

struct limits;
struct output;

struct cycle_sum {
    uint32_t least;
    uint32_t most;
    uint32_t byte_count; /* of those that were assembled */
};

/* All zeros is empty. free(before.items) releases it. */
struct cycle_sums {
    VECTOR(struct cycle_sum) before; /* for each offset from `start` on */
    uint32_t start;
    uint32_t address_shift; /* an address less its offset */

    /* The output, as it was when they were last used. */
    const uint8_t *bytes;
    uint32_t version;
    uint32_t offset;
};

struct cycle_sum cycle_sums_of(struct cycle_sums *sums, const struct output *output,
                               uint32_t offset, uint32_t address, uint32_t length,
                               struct limits *limits);

#endif
