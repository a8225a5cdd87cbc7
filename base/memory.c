#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void memory_exhausted(void)
{
    fputs("twin8: error: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

static void *checked(void *block)
{
    if (!block) {
        memory_exhausted();
    }
    return block;
}

void *memory_alloc(size_t size)
{
    return checked(calloc(1, size ? size : 1));
}

/* Not inlined, or the compiler would make calloc() of the function below. */
__attribute__((noinline)) void *memory_resize(void *block, size_t size)
{
    return checked(realloc(block, size ? size : 1));
}

void *memory_alloc_touched(size_t size)
{
    return memset(memory_resize(NULL, size), 0, size);
}
