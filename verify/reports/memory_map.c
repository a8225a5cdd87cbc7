#include "verify/reports/memory_map.h"

#include "base/extremes.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { BANK_START = 0x8000, BANK_END = 0xC000, ADDRESS_END = 0x10000, LONGEST_PAGE_TITLE = 16 };

/* What a section holds, or a part of that. */
struct stretch {
    uint32_t start; /* offsets */
    uint32_t end;
    uint32_t section;
    const struct program_file *bank;    /* the file, if it is a sideways bank */
    const struct program_file *overlay; /* on the SAM, the SAVE that took it */
};

struct memory_map {
    const struct program *program;
    VECTOR(struct stretch) stretches;
    const struct program_symbol **first_labels; /* by section */
    struct buffer *out;
};

/* A page, a bank or main memory. */
struct map_area {
    const char *title;
    uint32_t start;
    uint32_t end;
    uint32_t origin; /* the offset that is shown as 0 */
    const struct program_file *bank;
};

static void find_first_labels(struct memory_map *map)
{
    const struct program *program = map->program;
    map->first_labels = (const struct program_symbol **)memory_alloc((program->sections.count + 1) *
                                                                     sizeof *map->first_labels);
    VECTOR_EACH (symbol, program->symbols) {
        if (symbol->is_label && !map->first_labels[symbol->section]) {
            map->first_labels[symbol->section] = symbol;
        }
    }
}

static const struct program_file *file_holding(const struct program *program, const uint8_t *byte)
{
    VECTOR_EACH (file, program->files) {
        if ((uintptr_t)byte - (uintptr_t)file->bytes < file->length) {
            return file;
        }
    }
    return NULL;
}

static void add_stretch(struct memory_map *map, struct stretch stretch)
{
    if (stretch.end > stretch.start) {
        *VECTOR_ADD(map->stretches) = stretch;
    }
}

/* A section that was saved as a bank counts there, and not with the other banks' sections. */
static void gather_acorn(struct memory_map *map)
{
    const struct program *program = map->program;
    bool *is_in_bank = memory_alloc(program->sections.count + 1);
    VECTOR_EACH (extent, program->extents) {
        const struct program_file *file =
            file_holding(program, program->blocks.items[extent->block].bytes);
        if (file && extent->offset >= BANK_START && extent->offset < BANK_END) {
            is_in_bank[extent->section] = true;
            add_stretch(map, (struct stretch){extent->offset, extent->offset + extent->length,
                                              extent->section, file, NULL});
        }
    }
    for (uint32_t number = 1; number <= program->sections.count; number++) {
        struct program_section section = program->sections.items[number - 1];
        uint32_t end = section.offset + section.length;
        end = is_in_bank[number] && end > BANK_START ? BANK_START : end;
        if (!section.is_compressed) {
            add_stretch(map, (struct stretch){section.offset, end, number, NULL, NULL});
        }
    }
    free(is_in_bank);
}

/* Only what is loaded has a page. */
static void gather_sam(struct memory_map *map)
{
    VECTOR_EACH (extent, map->program->extents) {
        const struct program_block *block = &map->program->blocks.items[extent->block];
        if (block->load != NO_ADDRESS) {
            uint32_t start = block->load + extent->index;
            add_stretch(map, (struct stretch){start, start + extent->length, extent->section, NULL,
                                              file_holding(map->program, block->bytes)});
        }
    }
}

static int compare_stretches(const void *left, const void *right)
{
    const struct stretch *a = left;
    const struct stretch *b = right;
    return a->start != b->start ? (int)a->start - (int)b->start : (int)a->section - (int)b->section;
}

static void add_range(struct buffer *rows, const struct map_area *area, uint32_t start,
                      uint32_t end)
{
    buffer_printf(rows, "  &%04" PRIX32 "-&%04" PRIX32 " %6" PRIu32 "  ", start - area->origin,
                  end - 1 - area->origin, end - start);
}

static void add_gap(struct buffer *rows, const struct map_area *area, uint32_t start, uint32_t end)
{
    if (start < end) {
        add_range(rows, area, start, end);
        buffer_add_text(rows, "free\n");
    }
}

static void add_name(const struct memory_map *map, uint32_t section, struct buffer *rows)
{
    const struct program_symbol *label = map->first_labels[section];
    if (!label) {
        buffer_add_text(rows, "used\n");
        return;
    }
    buffer_printf(rows, "%s (", label->name);
    position_add_line(sources_position(&map->program->sources, label->place), rows);
    buffer_add_text(rows, ")\n");
}

/* Overlays each have a row, but the bytes that they share count once. */
static void write_area(const struct memory_map *map, struct map_area area)
{
    struct buffer rows = {0};
    uint32_t reached = area.start;
    uint32_t used = 0;
    VECTOR_EACH (stretch, map->stretches) {
        uint32_t start = larger(stretch->start, area.start);
        uint32_t end = smaller(stretch->end, area.end);
        bool is_patch = end <= reached && !map->first_labels[stretch->section] && !stretch->overlay;
        if (stretch->bank != area.bank || start >= end || is_patch) {
            continue;
        }
        add_gap(&rows, &area, reached, start);
        add_range(&rows, &area, start, end);
        if (stretch->overlay) {
            buffer_printf(&rows, "in %s: ", stretch->overlay->name);
        }
        add_name(map, stretch->section, &rows);
        used += end > reached ? end - larger(start, reached) : 0;
        reached = larger(reached, end);
    }
    if (used > 0) {
        add_gap(&rows, &area, reached, area.end);
        buffer_printf(map->out, "%s: %" PRIu32 " bytes used, %" PRIu32 " free\n%s\n", area.title,
                      used, area.end - area.start - used, buffer_text(&rows));
    }
    buffer_free(&rows);
}

static const char *name_of(const struct program_file *file)
{
    return file->name ? file->name : "(no name)";
}

static void write_acorn_areas(const struct memory_map *map)
{
    write_area(map, (struct map_area){.title = "Main memory", .end = BANK_START});
    struct buffer title = {0};
    VECTOR_EACH (file, map->program->files) {
        title.length = 0;
        buffer_printf(&title, "Bank %s", name_of(file));
        write_area(map, (struct map_area){buffer_text(&title), BANK_START, BANK_END, 0, file});
    }
    buffer_free(&title);
    write_area(map, (struct map_area){"Sideways, in no file", BANK_START, BANK_END, 0, NULL});
    write_area(map, (struct map_area){"Above the banks", BANK_END, ADDRESS_END, 0, NULL});
}

static void write_sam_areas(const struct memory_map *map)
{
    uint32_t end = 0;
    VECTOR_EACH (stretch, map->stretches) {
        end = larger(end, stretch->end);
    }
    for (uint32_t start = 0; start < end; start += SAM_PAGE_SIZE) {
        char title[LONGEST_PAGE_TITLE];
        snprintf(title, sizeof title, "Page %" PRIu32, start / SAM_PAGE_SIZE);
        write_area(map, (struct map_area){title, start, start + SAM_PAGE_SIZE, start, NULL});
    }
}

static void write_file(const struct program *program, const char *name, size_t length,
                       uint32_t load, struct buffer *out)
{
    buffer_printf(out, "  %-11s %6zu  loads at ", name, length);
    if (program->has_pages) {
        buffer_printf(out, "&%04" PRIX32 " in page %" PRIu32 "\n", load % SAM_PAGE_SIZE,
                      load / SAM_PAGE_SIZE - 1);
    } else {
        buffer_printf(out, "&%04" PRIX32 "\n", load);
    }
}

static void write_files(const struct program *program, struct buffer *out)
{
    size_t total = 0;
    VECTOR_EACH (file, program->files) {
        total += file->length;
    }
    if (program->files.count == 0) {
        buffer_printf(out, "One file: %" PRIu32 " bytes\n", program->end - program->start);
        return;
    }
    uint32_t unsaved = program->has_pages ? program->end - program->start : 0;
    buffer_printf(out, "Files: %zu bytes\n", total + unsaved);
    if (unsaved > 0) {
        write_file(program, "(the rest)", unsaved, SAM_PAGE_SIZE + program->start, out);
    }
    VECTOR_EACH (file, program->files) {
        write_file(program, name_of(file), file->length, file->load, out);
    }
}

void memory_map_write(const struct program *program, struct buffer *out)
{
    struct memory_map map = {.program = program, .out = out};
    find_first_labels(&map);
    if (program->has_pages) {
        gather_sam(&map);
    } else {
        gather_acorn(&map);
    }
    if (map.stretches.count > 0) {
        qsort(map.stretches.items, map.stretches.count, sizeof *map.stretches.items,
              compare_stretches);
    }
    if (program->has_pages) {
        write_sam_areas(&map);
    } else {
        write_acorn_areas(&map);
    }
    write_files(program, out);
    free(map.stretches.items);
    free((void *)map.first_labels);
}
