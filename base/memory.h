/* Heap allocation that cannot fail. Inputs are bounded by limits, so exhaustion aborts. */
#ifndef TWIN8_BASE_MEMORY_H
#define TWIN8_BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns zeroed memory, to be given to free(). */
void *memory_alloc(size_t size) __attribute__((returns_nonnull));

/* As realloc(); added bytes are not zeroed. */
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));

#endif
