#include "base/memory.h"

#include <stdatomic.h>
#include <stdint.h>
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

/*
 * calloc() either writes to every page of a block or maps it by system calls, and a short run would
 * spend a third of its time on that. So the first few come from a pool, whose pages cost nothing
 * until they are used. They are not reused, and the limit bounds what a long run wastes.
 */
#ifdef MEMORY_WITHOUT_POOL
enum { POOLED_BLOCK_LIMIT = 0 };
#else
enum { POOLED_BLOCK_LIMIT = 32 };
#endif
enum { POOL_SIZE = 12 << 20, CACHE_LINE_SIZE = 64 };

static _Alignas(CACHE_LINE_SIZE) char pool[POOL_SIZE];
static atomic_size_t pool_used;
static atomic_int pooled_count;

void *memory_alloc_sparse(size_t size)
{
    if (size < POOL_SIZE / 4 && pooled_count < POOLED_BLOCK_LIMIT) {
        pooled_count++;
        size_t room = (size / CACHE_LINE_SIZE + 1) * CACHE_LINE_SIZE;
        size_t start = atomic_fetch_add(&pool_used, room);
        if (start + room <= POOL_SIZE) {
            return pool + start;
        }
    }
    return memory_alloc(size);
}

void memory_free_sparse(void *block)
{
    if ((uintptr_t)block - (uintptr_t)pool >= POOL_SIZE) {
        free(block);
    }
}
