#include "verify/checks/shadow.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void shadow_memory_start(struct shadow_memory *memory, size_t size)
{
    size_t chunk_count = (size + SHADOW_CHUNK_SIZE - 1) / SHADOW_CHUNK_SIZE;
    *memory = (struct shadow_memory){
        .cells = memory_alloc(chunk_count * SHADOW_CHUNK_SIZE * sizeof(shadow_t)),
        .chunk_count = chunk_count,
        .is_changed = memory_alloc(chunk_count),
        .is_used = memory_alloc(chunk_count),
    };
}

static void copy_chunk(struct shadow_memory *to, const struct shadow_memory *from, size_t chunk)
{
    size_t first = chunk * SHADOW_CHUNK_SIZE;
    memcpy(&to->cells[first], &from->cells[first], SHADOW_CHUNK_SIZE * sizeof(shadow_t));
    to->is_changed[chunk] = false;
}

void shadow_memory_copy(struct shadow_memory *to, const struct shadow_memory *from)
{
    for (size_t chunk = 0; chunk < to->chunk_count; chunk++) {
        bool is_used = from->is_used[chunk] || from->is_changed[chunk];
        if (is_used || to->is_used[chunk] || to->is_changed[chunk]) {
            copy_chunk(to, from, chunk);
            to->is_used[chunk] = is_used;
        }
    }
}

void shadow_memory_revert(struct shadow_memory *to, const struct shadow_memory *from)
{
    const uint8_t *end = to->is_changed + to->chunk_count;
    for (const uint8_t *at = to->is_changed; (at = memchr(at, true, end - at)); at++) {
        copy_chunk(to, from, at - to->is_changed);
    }
}

void shadow_memory_free(struct shadow_memory *memory)
{
    free(memory->cells);
    free(memory->is_changed);
    free(memory->is_used);
}
