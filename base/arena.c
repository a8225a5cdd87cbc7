#include "base/arena.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
/* A block for each allocation, so that the sanitizer sees where each ends. */
enum { FIRST_BLOCK_SIZE = 0, LATER_BLOCK_SIZE = 0 };
#else
/* Most arenas never outgrow the first. */
enum { FIRST_BLOCK_SIZE = 1024, LATER_BLOCK_SIZE = 64 * 1024 };
#endif

struct arena_block {
    struct arena_block *previous;
    char bytes[];
};

struct arena_guest {
    struct arena_guest *previous;
    void *block;
};

void arena_grow(struct arena *arena, size_t size)
{
    size_t room = size + (arena->blocks ? LATER_BLOCK_SIZE : FIRST_BLOCK_SIZE);
    struct arena_block *block = memory_resize(NULL, sizeof *block + room);
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->next = block->bytes;
    arena->room = room;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t length)
{
    void *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_adopt(struct arena *arena, void *block)
{
    struct arena_guest *guest = ARENA_NEW(arena, struct arena_guest);
    *guest = (struct arena_guest){arena->guests, block};
    arena->guests = guest;
    return block;
}

void arena_merge(struct arena *arena, struct arena *other)
{
    for (const struct arena_guest *guest = other->guests; guest; guest = guest->previous) {
        arena_adopt(arena, guest->block);
    }
    for (struct arena_block *block = other->blocks; block; block = block->previous) {
        arena_adopt(arena, block);
    }
    *other = (struct arena){0};
}

void arena_clear(struct arena *arena)
{
    if (arena->guests || !arena->blocks || arena->blocks->previous) {
        arena_free(arena);
        return;
    }
    arena->room += arena->next - arena->blocks->bytes;
    arena->next = arena->blocks->bytes;
}

void arena_free(struct arena *arena)
{
    for (const struct arena_guest *guest = arena->guests; guest; guest = guest->previous) {
        free(guest->block);
    }
    while (arena->blocks) {
        struct arena_block *previous = arena->blocks->previous;
        free(arena->blocks);
        arena->blocks = previous;
    }
    *arena = (struct arena){0};
}
