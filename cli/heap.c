#include "cli/heap.h"

#include <stdint.h>
#include <stdlib.h>

/* A sanitizer has its own heap. gcc tells of it by a macro, and clang as a feature. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HAS_SANITIZER
#endif
#endif

#if defined(__GLIBC__) && defined(__linux__) && !defined(__SANITIZE_ADDRESS__) &&                  \
    !defined(HAS_SANITIZER)
#include <malloc.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_SIZE = 2 * 1024 * 1024,
    HEAP_SIZE = 16 * HUGE_PAGE_SIZE,
    FILLER_SIZE = 160 * 1024
};

/*
 * Touching 2 MB takes 1 ms in ordinary pages and 0.1 ms in a huge one, and a large source needs
 * only 5 ms in all. So the heap is grown once, and everything is kept in it.
 */
void heap_prepare(void)
{
    mallopt(M_MMAP_THRESHOLD, HEAP_SIZE / 2);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_SIZE);
    mallopt(M_TOP_PAD, HEAP_SIZE);

    /* The filler grows the heap, then stretches to an untouched huge page. It is never freed. */
    char *filler = malloc(FILLER_SIZE);
    if (filler) {
        size_t gap =
            FILLER_SIZE + HUGE_PAGE_SIZE - ((uintptr_t)filler + FILLER_SIZE) % HUGE_PAGE_SIZE;
        madvise(filler + gap, HEAP_SIZE - HUGE_PAGE_SIZE, MADV_HUGEPAGE);
        *(char *volatile *)&filler = realloc(filler, gap);
    }
} /* NOLINT(clang-analyzer-unix.Malloc) */
#else
void heap_prepare(void)
{
}
#endif
