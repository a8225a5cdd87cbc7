/* Seeded random numbers, which are the same on every host. */
#ifndef TWIN8_TESTS_SUPPORT_RANDOM_H
#define TWIN8_TESTS_SUPPORT_RANDOM_H

#include <stdint.h>

/* `limit` is at most 2 to the 24th. */
static inline unsigned random_below(uint32_t *seed, unsigned limit)
{
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 8) % limit;
}

#endif
