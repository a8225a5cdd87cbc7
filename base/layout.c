#include "base/layout.h"

#include "base/extremes.h"

#include <stdlib.h>
#include <string.h>

struct stored_byte {
    uint32_t section;
    uint16_t offset; /* at which it was assembled */
};

static struct stored_byte stored_at(const struct layout *layout, uint32_t offset)
{
    uint16_t distance = layout->distances ? layout->distances[offset] : 0;
    return (struct stored_byte){layout->stored[offset], offset - distance};
}

void layout_restart(struct layout *layout, size_t section_count)
{
    struct program *program = layout->program;
    program->sections.count = 0;
    program->blocks.count = 0;
    program->extents.count = 0;
    layout->addresses.count = 0;
    layout->unpacked.count = 0;
    layout->saved.count = 0;
    if (program->sections.capacity < section_count) {
        VECTOR_RESERVE(program->sections, section_count);
        VECTOR_RESERVE(layout->addresses, section_count);
    }
    if (layout->stored) {
        layout_clear(layout, layout->stored_start, layout->stored_end - layout->stored_start);
    }
}

void layout_begin_section(struct layout *layout, uint32_t offset, int32_t address)
{
    *VECTOR_ADD(layout->program->sections) = (struct program_section){offset, 0, false};
    *VECTOR_ADD(layout->addresses) = address;
    layout->section = layout->program->sections.count;
}

void layout_begin_unpacked(struct layout *layout, uint32_t address)
{
    layout->outer_section = layout->section;
    layout_begin_section(layout, address, (int32_t)address);
    VECTOR_LAST(layout->program->sections)->is_compressed = true;
}

void layout_end_unpacked(struct layout *layout, const uint8_t *bytes, uint32_t length)
{
    *VECTOR_ADD(layout->unpacked) = (struct unpacked_section){layout->section, bytes, length};
    layout->section = layout->outer_section;
    layout->outer_section = NO_SECTION;
}

static void note_stored(struct layout *layout, uint32_t start, uint32_t end)
{
    if (start < end) {
        layout->stored_start = layout->stored_end ? smaller(layout->stored_start, start) : start;
        layout->stored_end = larger(layout->stored_end, end);
    }
}

void layout_extend(struct layout *layout, uint32_t end)
{
    struct program *program = layout->program;
    struct program_section *section = &program->sections.items[layout->section - 1];
    uint32_t old_end = section->offset + section->length;
    section->length = end - section->offset;
    if (program->has_pages || layout->outer_section != NO_SECTION) {
        return;
    }
    if (!layout->stored) {
        /* Once it has freed a block this large, glibc stops giving out untouched pages. */
        layout->stored =
            arena_adopt(&program->arena, memory_alloc(ADDRESS_COUNT * sizeof *layout->stored));
    }
    note_stored(layout, old_end, end);
    for (uint32_t offset = old_end; offset < end; offset++) {
        layout->stored[offset] = layout->section;
    }
    for (uint32_t offset = old_end; layout->distances && offset < end; offset++) {
        layout->distances[offset] = 0;
    }
}

void layout_clear(struct layout *layout, uint32_t start, uint32_t length)
{
    memset(layout->stored + start, 0, length * sizeof *layout->stored);
}

/* The bytes stay at `from` too, where a SAVE can still find them. */
void layout_move(struct layout *layout, uint32_t from, uint32_t to, uint32_t length)
{
    note_stored(layout, to, to + length);
    memmove(layout->stored + to, layout->stored + from, length * sizeof *layout->stored);
    if (!layout->distances) {
        layout->distances = memory_alloc(ADDRESS_COUNT * sizeof *layout->distances);
    }
    memmove(layout->distances + to, layout->distances + from, length * sizeof *layout->distances);
    for (uint32_t offset = to; offset < to + length; offset++) {
        layout->distances[offset] += to - from;
    }
}

/* Adds a byte to the last block. */
static void add_to_extents(struct program *program, struct stored_byte byte, uint32_t index)
{
    uint32_t block = program->blocks.count - 1;
    struct program_extent *last = program->extents.count ? VECTOR_LAST(program->extents) : NULL;
    if (last && last->block == block && last->section == byte.section &&
        last->offset + last->length == byte.offset) {
        last->length++;
    } else {
        *VECTOR_ADD(program->extents) =
            (struct program_extent){byte.section, byte.offset, 1, block, index};
    }
    VECTOR_LAST(program->blocks)->length = index + 1;
}

/* Within a file, a block ends where the bytes are no longer for the addresses that follow on. */
static void add_blocks(struct layout *layout, uint32_t start, struct program_block file)
{
    struct program *program = layout->program;
    size_t first_block = program->blocks.count;
    uint32_t block_start = 0;
    if (program->extents.capacity < program->sections.count) {
        VECTOR_RESERVE(program->extents, program->sections.count);
    }
    for (uint32_t i = 0; i < file.length; i++) {
        struct stored_byte byte = stored_at(layout, start + i);
        if (byte.section == NO_SECTION) {
            continue;
        }
        bool follows_on = program->blocks.count > first_block &&
                          VECTOR_LAST(program->blocks)->address + i - block_start == byte.offset;
        if (!follows_on) {
            block_start = i;
            *VECTOR_ADD(program->blocks) = (struct program_block){
                .bytes = file.bytes + i,
                .address = byte.offset,
                .load = file.is_saved ? file.load + (int32_t)i : NO_ADDRESS,
                .is_saved = file.is_saved,
            };
        }
        add_to_extents(program, byte, i - block_start);
    }
}

void layout_save(struct layout *layout, uint32_t start, const struct program_file *file)
{
    if (layout->program->has_pages) {
        struct program_section last = layout->program->sections.items[layout->section - 1];
        *VECTOR_ADD(layout->saved) = (struct saved_span){
            start, start + file->length, file->bytes, layout->section, last.offset + last.length};
        return;
    }
    add_blocks(layout, start,
               (struct program_block){.bytes = file->bytes,
                                      .length = file->length,
                                      .load = (uint16_t)file->load,
                                      .is_saved = true});
}

/* Code that no file holds may still reach the machine, inside a file that another tool made. */
static void add_unsaved_code(struct layout *layout)
{
    struct program *program = layout->program;
    bool *is_wanted = memory_alloc(program->sections.count + 1);
    VECTOR_EACH (line, program->lines) {
        is_wanted[line->section] |= line->is_instruction;
    }
    VECTOR_EACH (extent, program->extents) {
        is_wanted[extent->section] = false;
    }
    VECTOR_EACH (unpacked, layout->unpacked) {
        is_wanted[unpacked->section] = false;
    }
    for (size_t i = 0; i < program->sections.count; i++) {
        const struct program_section *section = &program->sections.items[i];
        if (is_wanted[i + 1] && layout->stored[section->offset] == i + 1) {
            add_blocks(layout, section->offset,
                       (struct program_block){.bytes = program->memory + section->offset,
                                              .length = section->length});
        }
    }
    free(is_wanted);
}

/* A file that was not assembled has no labels, but it can be loaded over some. */
static void add_other_files(struct program *program)
{
    VECTOR_EACH (file, program->files) {
        if (!file->is_saved && file->length > 0) {
            *VECTOR_ADD(program->blocks) = (struct program_block){.bytes = file->bytes,
                                                                  .length = file->length,
                                                                  .address = NO_ADDRESS,
                                                                  .load = (uint16_t)file->load};
        }
    }
}

static void finish_files(struct layout *layout)
{
    struct program *program = layout->program;
    if (program->blocks.count == 0) {
        const struct program_file span = {.bytes = program->memory + program->start,
                                          .length = program->end - program->start,
                                          .load = program->start};
        layout_save(layout, program->start, &span);
    }
    add_unsaved_code(layout);
    add_other_files(program);
}

static void add_whole_section(struct program *program, uint32_t number, struct program_block block)
{
    uint32_t offset = program->sections.items[number - 1].offset;
    *VECTOR_ADD(program->extents) =
        (struct program_extent){number, offset, block.length, program->blocks.count, 0};
    *VECTOR_ADD(program->blocks) = block;
}

/* Lines that follow each other. */
struct line_run {
    const struct program_line *first;
    const struct program_line *last;
};

/* A part of a SAM section. */
struct section_part {
    uint32_t section;
    struct line_run lines; /* from the section's first to its last */
    uint32_t start;        /* offsets */
    uint32_t end;
};

static bool holds_a_line(struct section_part part)
{
    for (const struct program_line *line = part.lines.first; line && line <= part.lines.last;
         line++) {
        if (line->section == part.section && line->offset < part.end &&
            line->offset + line->length > part.start) {
            return true;
        }
    }
    return false;
}

/*
 * Ends the part where it goes into or out of a file, and returns that file, or NULL. Space that a
 * section only reserves stays its own when a file is assembled there.
 */
static const struct saved_span *cut_part(const struct layout *layout, struct section_part *part)
{
    VECTOR_EACH (saved, layout->saved) {
        struct section_part shared = {part->section, part->lines, larger(part->start, saved->start),
                                      smaller(part->end, saved->end)};
        if (part->section == saved->last_section) {
            shared.end = smaller(shared.end, saved->last_section_end);
        }
        if (part->section > saved->last_section || shared.start >= shared.end ||
            !holds_a_line(shared)) {
            continue;
        }
        if (shared.start == part->start) {
            part->end = shared.end;
            return saved;
        }
        part->end = shared.start;
    }
    return NULL;
}

/* Space that a SAVE leaves out gets no block, so its labels go with the bytes beside it. */
static void add_section_in_parts(struct layout *layout, uint32_t number, struct line_run lines,
                                 struct program_block whole)
{
    struct program *program = layout->program;
    uint32_t start = whole.load;
    uint32_t end = start + whole.length;
    struct section_part part = {number, lines, start, start};
    do {
        part = (struct section_part){number, lines, part.end, end};
        const struct saved_span *saved = cut_part(layout, &part);
        struct program_block block = whole;
        block.bytes =
            saved ? saved->bytes + (part.start - saved->start) : program->memory + part.start;
        block.length = part.end - part.start;
        block.load = (int32_t)part.start;
        block.is_overlay = saved != NULL;
        if (whole.address != NO_ADDRESS) {
            block.address = (uint16_t)(whole.address + part.start - start);
        }
        if (saved || block.length == whole.length || holds_a_line(part)) {
            *VECTOR_ADD(program->extents) =
                (struct program_extent){number, part.start, block.length, program->blocks.count, 0};
            *VECTOR_ADD(program->blocks) = block;
        }
    } while (part.end < end);
}

/* An ORG that only reserves space, with no DUMP to match, just gives names to addresses. */
static void finish_pages(struct layout *layout)
{
    struct program *program = layout->program;
    struct line_run *lines = memory_alloc((program->sections.count + 1) * sizeof *lines);
    VECTOR_EACH (line, program->lines) {
        struct line_run *run = &lines[line->section];
        *run = (struct line_run){run->first ? run->first : line, line};
    }
    size_t unpacked_count = 0;
    for (size_t i = 0; i < program->sections.count; i++) {
        if (unpacked_count < layout->unpacked.count &&
            layout->unpacked.items[unpacked_count].section == i + 1) {
            unpacked_count++;
            continue;
        }
        struct program_section section = program->sections.items[i];
        struct program_block block = {.bytes = program->memory + section.offset,
                                      .length = section.length,
                                      .address = layout->addresses.items[i],
                                      .load = (int32_t)section.offset,
                                      .is_saved = true};
        if (lines[i + 1].first || block_runs_in_its_page(&block)) {
            add_section_in_parts(layout, i + 1, lines[i + 1], block);
        }
    }
    free(lines);
}

static void add_unpacked_blocks(struct layout *layout)
{
    struct program *program = layout->program;
    VECTOR_EACH (unpacked, layout->unpacked) {
        if (unpacked->length > 0) {
            struct program_block block = {
                .bytes = arena_copy(&program->arena, unpacked->bytes, unpacked->length),
                .length = unpacked->length,
                .address = layout->addresses.items[unpacked->section - 1],
                .load = NO_ADDRESS,
                .is_saved = true,
            };
            add_whole_section(program, unpacked->section, block);
        }
    }
}

/* Of one section. */
static int compare_extents(const void *left, const void *right)
{
    const struct program_extent *a = left;
    const struct program_extent *b = right;
    if (a->offset != b->offset) {
        return a->offset < b->offset ? -1 : 1;
    }
    return (a->block > b->block) - (a->block < b->block);
}

/* A bucket sort, in place. Each section's bucket is filled from its end. */
static void sort_by_section(struct program *program)
{
    struct program_extent *extents = program->extents.items;
    size_t section_count = program->sections.count + 1;
    uint32_t *ends = memory_alloc_touched(section_count * sizeof *ends);
    VECTOR_EACH (extent, program->extents) {
        ends[extent->section]++;
    }
    for (size_t section = 1; section < section_count; section++) {
        ends[section] += ends[section - 1];
    }
    for (size_t i = 0; i < program->extents.count; i++) {
        while (ends[extents[i].section] > i) {
            struct program_extent extent = extents[i];
            uint32_t home = --ends[extent.section];
            extents[i] = extents[home];
            extents[home] = extent;
        }
    }
    free(ends);
}

/* There may be thousands of sections, but few have more than one extent. */
void layout_sort_extents(struct program *program)
{
    struct program_extent *extents = program->extents.items;
    sort_by_section(program);
    for (size_t start = 0, end = 0; start < program->extents.count; start = end) {
        while (end < program->extents.count && extents[end].section == extents[start].section) {
            end++;
        }
        if (end - start > 1) {
            qsort(extents + start, end - start, sizeof *extents, compare_extents);
        }
    }
}

void layout_finish(struct layout *layout)
{
    if (layout->program->has_pages) {
        finish_pages(layout);
    } else if (layout->stored) {
        finish_files(layout);
    }
    add_unpacked_blocks(layout);
    layout_sort_extents(layout->program);
    free(layout->unpacked.items);
    free(layout->saved.items);
    free(layout->addresses.items);
    free(layout->distances);
}

static bool continues(const struct program_line *line, const struct program_line *next)
{
    return next->section == NO_SECTION && next->offset == line->offset + line->length &&
           next->address == line->address + line->length;
}

/* Gives a new section to the run that starts there. */
static struct line_run infer_section(struct program *program, struct program_line *first)
{
    struct program_line *last = first;
    while (last < VECTOR_LAST(program->lines) && continues(last, last + 1)) {
        last++;
    }
    uint32_t length = last->offset + last->length - first->offset;
    *VECTOR_ADD(program->sections) = (struct program_section){first->offset, length, false};
    uint8_t *bytes = arena_alloc(&program->arena, length + 1);
    bool *is_known = arena_alloc(&program->arena, length + 1);
    for (struct program_line *line = first; line <= last; line++) {
        line->section = program->sections.count;
        bytes[line->offset - first->offset] = line->first_byte;
        is_known[line->offset - first->offset] = line->is_instruction;
    }
    add_whole_section(program, program->sections.count,
                      (struct program_block){bytes, is_known, length, first->address,
                                             (int32_t)first->offset, false, false});
    return (struct line_run){first, last};
}

/* The line that holds the label's byte, or NULL. */
static const struct program_line *find_line(struct line_run run, const struct program_symbol *label)
{
    uint32_t index = label->offset - run.first->offset;
    if (index >= run.last->offset + run.last->length - run.first->offset ||
        run.first->address + index != label->value) {
        return NULL;
    }
    while (run.first < run.last) {
        const struct program_line *middle = run.first + (run.last - run.first + 1) / 2;
        if (middle->offset <= label->offset) {
            run.first = middle;
        } else {
            run.last = middle - 1;
        }
    }
    return run.first;
}

/* Of overlays, a label is in the one whose line comes soonest after it in the source. */
static void infer_label(struct program_symbol *label, const struct line_run *runs, size_t count)
{
    uint32_t least_gap = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        const struct program_line *line = find_line(runs[i], label);
        if (line && line->place - label->place <= least_gap) {
            least_gap = line->place - label->place;
            label->section = line->section;
        }
    }
}

void layout_infer(struct program *program)
{
    VECTOR(struct line_run) runs = {0};
    VECTOR_EACH (line, program->lines) {
        if (line->section == NO_SECTION) {
            *VECTOR_ADD(runs) = infer_section(program, line);
        }
    }
    VECTOR_EACH (symbol, program->symbols) {
        if (symbol->is_label && symbol->section == NO_SECTION) {
            infer_label(symbol, runs.items, runs.count);
        }
    }
    free(runs.items);
}
