#include "verify/tests/test_memory.h"

#include "disk/mgt.h"

#include <stdlib.h>
#include <string.h>

/* Below this lie an Acorn machine's stack and vectors, and so data that was assembled from 0. */
enum { FIRST_LOADABLE_ADDRESS = 0x400 };

static bool holds_block(const struct program_file *file, const struct program_block *block)
{
    return (uintptr_t)block->bytes - (uintptr_t)file->bytes < file->length;
}

static void load_file(const struct program_file *file, struct run *boot)
{
    const struct program *program = boot->map.program;
    uint16_t load = file->load;
    for (size_t i = 0; i < file->length; i++) {
        if (program->has_pages) {
            int32_t physical = (int32_t)(file->load - MGT_FIRST_ADDRESS + i);
            boot->machine->ops->poke_ram(boot->machine, physical, file->bytes[i]);
        } else if (load + i <= UINT16_MAX) {
            machine_poke(boot->machine, load + i, file->bytes[i]);
        }
    }
    for (size_t i = 0; i < program->blocks.count; i++) {
        if (holds_block(file, &program->blocks.items[i])) {
            block_tracker_note_load(&boot->map.blocks, i);
        }
    }
}

/* The program may have reserved the space, but its code and data stay. */
static bool would_replace_sam_program(const struct program *program,
                                      const struct program_file *file)
{
    const uint8_t *own = program->memory + file->load - MGT_FIRST_ADDRESS;
    return own[0] != 0 || memcmp(own, own + 1, file->length - 1) != 0;
}

static void load_sam_files(struct run *boot)
{
    VECTOR_EACH (file, boot->map.program->files) {
        if (!would_replace_sam_program(boot->map.program, file)) {
            load_file(file, boot);
        }
    }
}

/* The file that booted goes in last, so that no other replaces it. */
void test_memory_load_files(struct run *boot)
{
    const struct program *program = boot->map.program;
    if (program->has_pages) {
        load_sam_files(boot);
        return;
    }
    const struct program_file *booted = NULL;
    VECTOR_EACH (file, program->files) {
        if (file->is_saved && (uint16_t)file->exec == boot->machine->pc) {
            booted = file;
        }
        if (file->is_saved && (uint16_t)file->load >= FIRST_LOADABLE_ADDRESS) {
            load_file(file, boot);
        }
    }
    if (booted && (uint16_t)booted->load >= FIRST_LOADABLE_ADDRESS) {
        load_file(booted, boot);
    }
    VECTOR_EACH (poke, program->pokes) {
        for (size_t i = 0; i < poke->length; i++) {
            machine_poke(boot->machine, poke->address + i, poke->bytes[i]);
        }
    }
    for (size_t i = 0; i < program->blocks.count && program->pokes.count; i++) {
        if (program->blocks.items[i].is_known) {
            block_tracker_note_load(&boot->map.blocks, i);
        }
    }
}

static const uint8_t *original_bytes(const struct test_memory *memory, uint32_t block)
{
    VECTOR_EACH (original, memory->originals) {
        if (original->number == block) {
            return original->bytes;
        }
    }
    return NULL;
}

/* So that the block is still known when it is loaded or copied with the patch in it. */
static void patch_block(struct test_memory *memory, struct block_byte byte, uint8_t value)
{
    struct program_block *block = &memory->program->blocks.items[byte.block];
    if (!original_bytes(memory, byte.block)) {
        *VECTOR_ADD(memory->originals) = (struct original_block){byte.block, block->bytes};
        block->bytes = arena_copy(&memory->arena, block->bytes, block->length);
    }
    ((uint8_t *)block->bytes)[byte.index] = value;
}

static void patch_sam_disk(const struct test_memory *memory, const struct original_block *original,
                           struct timeline *timeline)
{
    const struct disk_image *disk = timeline->config->disk;
    const struct program_block *block = &memory->program->blocks.items[original->number];
    VECTOR_EACH (file, memory->program->files) {
        size_t index = (uintptr_t)original->bytes - (uintptr_t)file->bytes;
        struct mgt_file entry;
        if (index >= file->length || !mgt_find(disk, file->name, &entry)) {
            continue;
        }
        for (uint32_t i = 0; i < block->length; i++) {
            const uint8_t *stored = block->bytes[i] != original->bytes[i]
                                        ? mgt_stored_byte(disk, &entry, index + i)
                                        : NULL;
            if (stored) {
                struct edit edit = {.kind = EDIT_DISK, .at = (int32_t)(stored - disk->bytes)};
                timeline_store(timeline, edit, &block->bytes[i], 1);
            }
        }
    }
}

/* A DFS file lies in a row from the start of a sector. */
static void patch_dfs_disk(const struct test_memory *memory, const struct original_block *original,
                           struct timeline *timeline)
{
    const struct disk_image *disk = timeline->config->disk;
    const struct program_block *block = &memory->program->blocks.items[original->number];
    VECTOR_EACH (file, memory->program->files) {
        size_t index = (uintptr_t)original->bytes - (uintptr_t)file->bytes;
        for (size_t at = 0; index < file->length && at + file->length <= disk->used;
             at += disk->sector_size) {
            if (memcmp(disk->bytes + at, file->bytes, file->length) == 0) {
                timeline_store(timeline,
                               (struct edit){.kind = EDIT_DISK, .at = (int32_t)(at + index)},
                               block->bytes, block->length);
            }
        }
    }
}

static void store(struct timeline *timeline, int32_t physical, const uint8_t *value)
{
    timeline_store(timeline, (struct edit){.kind = EDIT_RAM, .at = physical}, value, 1);
}

/* A patch goes into the block wherever that now lies. False if it is to go at its bare address. */
static bool store_patch(struct test_memory *memory, struct anchor anchor, const uint8_t *value,
                        const struct run *boot, struct timeline *timeline)
{
    const struct block_tracker *blocks = &boot->map.blocks;
    struct block_byte bytes[PLACE_BLOCK_LIMIT];
    size_t count = places_find_blocks(memory->program, anchor, bytes);
    bool is_saved = false;
    for (const struct block_byte *byte = bytes; byte < bytes + count; byte++) {
        const struct program_block *block = &memory->program->blocks.items[byte->block];
        if ((uint32_t)byte->index >= block->length) {
            continue;
        }
        is_saved |= block->is_saved;
        patch_block(memory, *byte, *value);
        for (uint32_t i = blocks->first_slots[byte->block];
             i < blocks->first_slots[byte->block + 1]; i++) {
            const struct slot *slot = &blocks->slots.items[i];
            int32_t physical = slot->base + byte->index;
            bool is_loaded = slot->filled_at > FILLED_AT_POWER_ON && slot_covers(slot, physical);
            if (is_loaded && block_owns(blocks, *byte, physical)) {
                store(timeline, physical, value);
            }
        }
    }
    return is_saved;
}

void test_memory_unpatch(struct test_memory *memory)
{
    VECTOR_EACH (original, memory->originals) {
        memory->program->blocks.items[original->number].bytes = original->bytes;
    }
    memory->originals.count = 0;
    arena_free(&memory->arena);
}

int32_t test_memory_patch(struct test_memory *memory, const struct test *test,
                          const struct run *boot, struct timeline *timeline)
{
    for (size_t n = 0; n < test->piece_count; n++) {
        const struct test_bytes *piece = &test->pieces[n];
        for (uint32_t i = 0; i < piece->length && piece->anchor.section != TEST_SECTION; i++) {
            struct anchor anchor = anchor_plus(piece->anchor, (int32_t)i);
            if (store_patch(memory, anchor, &piece->bytes[i], boot, timeline)) {
                continue;
            }
            int32_t physical;
            if (!places_find(&boot->map.blocks, anchor, &physical) || physical < 0) {
                return anchor_address(anchor);
            }
            store(timeline, physical, &piece->bytes[i]);
        }
    }
    VECTOR_EACH (original, memory->originals) {
        if (memory->program->has_pages) {
            patch_sam_disk(memory, original, timeline);
        } else {
            patch_dfs_disk(memory, original, timeline);
        }
    }
    return NO_ADDRESS;
}

#define DUPLICATE(to, from)                                                                        \
    do {                                                                                           \
        (to) = (__typeof__(to)){0};                                                                \
        VECTOR_COPY(to, from);                                                                     \
    } while (0)

/* The test's own code becomes one more section, with a block for each piece. */
struct program test_memory_join(const struct program *program, const struct test *test,
                                const struct paging *paging)
{
    struct program joined = *program;
    DUPLICATE(joined.lines, program->lines);
    DUPLICATE(joined.symbols, program->symbols);
    DUPLICATE(joined.sections, program->sections);
    DUPLICATE(joined.blocks, program->blocks);
    DUPLICATE(joined.extents, program->extents);
    *VECTOR_ADD(joined.sections) = (struct program_section){0, ADDRESS_COUNT, false};
    uint32_t section = joined.sections.count;
    for (size_t i = 0; i < test->line_count; i++) {
        struct program_line *line = VECTOR_ADD(joined.lines);
        *line = test->lines[i];
        line->section = line->section == TEST_SECTION ? section : line->section;
    }
    for (size_t n = 0; n < test->piece_count; n++) {
        const struct test_bytes *piece = &test->pieces[n];
        if (piece->anchor.section == TEST_SECTION) {
            *VECTOR_ADD(joined.extents) = (struct program_extent){
                section, piece->anchor.offset, piece->length, joined.blocks.count, 0};
            *VECTOR_ADD(joined.blocks) = (struct program_block){
                .bytes = piece->bytes,
                .length = piece->length,
                .address = (int32_t)piece->anchor.offset,
                .load = paging_physical(paging, piece->anchor.offset),
            };
        }
    }
    *VECTOR_ADD(joined.symbols) = (struct program_symbol){
        .name = "TEST",
        .value = test->start,
        .is_label = true,
        .is_global = true,
        .section = section,
        .offset = test->start,
    };
    return joined;
}

void test_memory_free_joined(struct program *joined)
{
    free(joined->lines.items);
    free(joined->symbols.items);
    free(joined->sections.items);
    free(joined->blocks.items);
    free(joined->extents.items);
}

void test_memory_free(struct test_memory *memory)
{
    test_memory_unpatch(memory);
    free(memory->originals.items);
}
