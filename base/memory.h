/* Heap allocation that cannot fail. Inputs are bounded by limits, so exhaustion is fatal. */
#ifndef TWIN8_BASE_MEMORY_H
#define TWIN8_BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Says that an allocation failed, ours or a library's, and exits. */
_Noreturn void memory_exhausted(void);

/* Returns zeroed memory, to be given to free(). */
void *memory_alloc(size_t size) __attribute__((returns_nonnull));

/* The same, for a block that will all be used: a fresh page that is first read faults twice. */
void *memory_alloc_touched(size_t size) __attribute__((returns_nonnull));

/* As realloc(); added bytes are not zeroed. */
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));

#endif
