/* Seeded random numbers, which are the same on every host. */
#ifndef TWIN8_TESTS_SUPPORT_RANDOM_H
#define TWIN8_TESTS_SUPPORT_RANDOM_H

#include <stdint.h>

/* It takes the seed's high bits, as the low ones soon repeat. */
static inline unsigned random_below(uint32_t *seed, unsigned limit)
{
    *seed = *seed * 1664525 + 1013904223;
    return (uint64_t)*seed * limit >> 32;
}

#endif
