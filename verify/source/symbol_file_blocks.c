#include "verify/source/symbol_file_blocks.h"

#include "base/extremes.h"
#include "base/layout.h"
#include "verify/reports/columns.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

static const char unknown_byte[] = "--";

static void write_block(const struct program_block *block, struct buffer *out)
{
    buffer_printf(out, "{\"address\": %d, \"load\": %d, \"saved\": %s, %s\"bytes\": \"",
                  block->address, block->load, block->is_saved ? "true" : "false",
                  block->is_overlay ? "\"overlay\": true, " : "");
    for (uint32_t i = 0; i < block->length; i++) {
        if (block->is_known && !block->is_known[i]) {
            buffer_add_text(out, unknown_byte);
        } else {
            column_hex(out, block->bytes[i], 2);
        }
    }
    buffer_add_text(out, "\"}");
}

static void start_item(size_t index, struct buffer *out)
{
    buffer_add_text(out, index ? ",\n    " : "\n    ");
}

void symbol_file_write_blocks(const struct program *program, struct buffer *out)
{
    buffer_add_text(out, "  \"sections\": [");
    VECTOR_EACH (section, program->sections) {
        start_item(section - program->sections.items, out);
        buffer_printf(out, "[%" PRIu32 ", %" PRIu32 "]", section->offset, section->length);
    }
    buffer_add_text(out, "\n  ],\n  \"blocks\": [");
    VECTOR_EACH (block, program->blocks) {
        start_item(block - program->blocks.items, out);
        write_block(block, out);
    }
    buffer_add_text(out, "\n  ],\n  \"extents\": [");
    VECTOR_EACH (extent, program->extents) {
        start_item(extent - program->extents.items, out);
        buffer_printf(out, "[%" PRIu32 ", %" PRIu32 ", %" PRIu32 ", %" PRIu32 ", %" PRIu32 "]",
                      extent->section, extent->offset, extent->length, extent->block,
                      extent->index);
    }
    buffer_add_text(out, "\n  ],\n");
}

static bool is_stored(json_int_t offset, json_int_t length)
{
    return offset >= 0 && length >= 0 && offset <= STORAGE_LIMIT && length <= STORAGE_LIMIT;
}

static bool read_section(struct program *program, json_t *row)
{
    json_int_t offset;
    json_int_t length;
    if (json_unpack(row, "[II]", &offset, &length) != 0 || !is_stored(offset, length)) {
        return false;
    }
    *VECTOR_ADD(program->sections) = (struct program_section){offset, length, false};
    return true;
}

static bool read_bytes(struct arena *arena, const char *hex, struct program_block *block)
{
    uint8_t *bytes = arena_alloc(arena, block->length + 1);
    bool *is_known = arena_alloc(arena, block->length + 1);
    block->bytes = bytes;
    for (uint32_t i = 0; i < block->length; i++, hex += 2) {
        is_known[i] = isxdigit((uint8_t)hex[0]) && isxdigit((uint8_t)hex[1]);
        if (is_known[i]) {
            bytes[i] = strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);
        } else if (strncmp(hex, unknown_byte, 2) == 0) {
            block->is_known = is_known;
        } else {
            return false;
        }
    }
    return true;
}

static bool read_block(struct program *program, json_t *entry)
{
    json_int_t address;
    json_int_t load;
    int is_saved;
    int is_overlay = false;
    const char *hex;
    size_t digit_count;
    if (json_unpack(entry, "{s:I, s:I, s:b, s?b, s:s%}", "address", &address, "load", &load,
                    "saved", &is_saved, "overlay", &is_overlay, "bytes", &hex, &digit_count) != 0 ||
        address < NO_ADDRESS || address > ADDRESS_COUNT || digit_count % 2 != 0 ||
        !is_stored(load == NO_ADDRESS ? 0 : load, (json_int_t)digit_count / 2)) {
        return false;
    }
    struct program_block *block = VECTOR_ADD(program->blocks);
    *block = (struct program_block){.length = digit_count / 2,
                                    .address = (int32_t)address,
                                    .load = (int32_t)load,
                                    .is_saved = is_saved,
                                    .is_overlay = is_overlay};
    return read_bytes(&program->arena, hex, block);
}

static bool read_extent(struct program *program, json_t *row)
{
    json_int_t section;
    json_int_t offset;
    json_int_t length;
    json_int_t block;
    json_int_t index;
    if (json_unpack(row, "[IIIII]", &section, &offset, &length, &block, &index) != 0 ||
        (size_t)section - 1 >= program->sections.count || (size_t)block >= program->blocks.count ||
        !is_stored(offset, length) || !is_stored(index, length) ||
        index + length > program->blocks.items[block].length) {
        return false;
    }
    *VECTOR_ADD(program->extents) = (struct program_extent){section, offset, length, block, index};
    return true;
}

static bool read_list(struct program *program, const json_t *list,
                      bool (*read_item)(struct program *program, json_t *item))
{
    bool is_sound = !list || json_is_array(list);
    for (size_t i = 0; is_sound && i < json_array_size(list); i++) {
        is_sound = read_item(program, json_array_get(list, i));
    }
    return is_sound;
}

/* A SAM program's main file runs from the first of its blocks to the last. */
static void find_span(struct program *program)
{
    VECTOR_EACH (block, program->blocks) {
        if (block->load != NO_ADDRESS && block->length && !block->is_overlay) {
            program->start = program->end ? smaller(program->start, (uint32_t)block->load)
                                          : (uint32_t)block->load;
            program->end = larger(program->end, block->load + block->length);
        }
    }
}

bool symbol_file_read_blocks(struct program *program, const json_t *document)
{
    bool is_sound = read_list(program, json_object_get(document, "sections"), read_section) &&
                    read_list(program, json_object_get(document, "blocks"), read_block) &&
                    read_list(program, json_object_get(document, "extents"), read_extent);
    layout_sort_extents(program);
    find_span(program);
    return is_sound;
}
