/* Many small allocations that are freed together. All zeros is an empty arena. */
#ifndef TWIN8_BASE_ARENA_H
#define TWIN8_BASE_ARENA_H

#include "base/printf_format.h"

#include <stdarg.h>
#include <stddef.h>
#include <string.h>

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room;
    struct arena_guest *guests;
};

void arena_grow(struct arena *arena, size_t size);

/* Returns memory for the caller to fill, aligned for a pointer, an int64_t or a double. */
static inline void *arena_take(struct arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size >= arena->room) {
        arena_grow(arena, size);
    }
    char *bytes = arena->next;
    arena->next += size;
    arena->room -= size;
    return bytes;
}

/* The same, zeroed. */
static inline void *arena_alloc(struct arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    return memset(arena_take(arena, size), 0, size);
}

#define ARENA_NEW(arena, type) ((type *)arena_alloc((arena), sizeof(type)))

/* The copy is followed by a zero byte. */
void *arena_copy(struct arena *arena, const void *bytes, size_t length);

char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_FORMAT(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments);

/* Takes over a block from malloc(), to free it with the rest. */
void *arena_adopt(struct arena *arena, void *block);

/* Takes over all that another arena holds, and leaves that one empty. */
void arena_merge(struct arena *arena, struct arena *other);

/* Frees what it holds, but keeps a block for what comes next. */
void arena_clear(struct arena *arena);

void arena_free(struct arena *arena);

#endif
