#include "verify/debug/data_labels.h"

#include "base/extremes.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

static const char size_suffix[] = ".SizeOf";

/* Where a label or a statement starts. */
struct data_mark {
    uint32_t section;
    uint32_t offset;
    const struct program_line *line; /* NULL for a label */
};

typedef VECTOR(struct data_mark) mark_list;

/* At one offset the statements come first. */
static int compare_marks(const void *left, const void *right)
{
    const struct data_mark *a = left;
    const struct data_mark *b = right;
    if (a->section != b->section) {
        return a->section < b->section ? -1 : 1;
    }
    if (a->offset != b->offset) {
        return a->offset < b->offset ? -1 : 1;
    }
    return !a->line - !b->line;
}

static bool is_placed_label(const struct program *program, const struct program_symbol *symbol)
{
    return symbol->is_label && symbol->value >= 0 && symbol->value <= UINT16_MAX &&
           symbol->section != NO_SECTION && symbol->section <= program->sections.count;
}

static mark_list find_marks(const struct program *program)
{
    mark_list marks = {0};
    VECTOR_EACH (line, program->lines) {
        *VECTOR_ADD(marks) = (struct data_mark){line->section, line->offset, line};
    }
    VECTOR_EACH (symbol, program->symbols) {
        if (is_placed_label(program, symbol)) {
            *VECTOR_ADD(marks) = (struct data_mark){symbol->section, symbol->offset, NULL};
        }
    }
    if (marks.count) {
        qsort(marks.items, marks.count, sizeof *marks.items, compare_marks);
    }
    return marks;
}

static const struct program_symbol *find_size(const struct program *program, const char *name,
                                              size_t length)
{
    int (*compare)(const char *, const char *, size_t) =
        program->ignores_case ? strncasecmp : strncmp;
    VECTOR_EACH (symbol, program->symbols) {
        if (compare(symbol->name, name, length) == 0 &&
            strcasecmp(symbol->name + length, size_suffix) == 0) {
            return symbol->value >= 1 && symbol->value <= ADDRESS_COUNT ? symbol : NULL;
        }
    }
    return NULL;
}

uint32_t data_labels_struct_size(const struct program *program, const char *name)
{
    const struct program_symbol *size = find_size(program, name, strlen(name));
    return size ? (uint32_t)size->value : 0;
}

/* The struct whose SizeOf is named from that place to the end of its line, or NULL. */
static const char *find_type(const struct program *program, place_t place, struct arena *arena)
{
    const char *text = sources_text(&program->sources, place);
    for (const char *end = text; *end != '\n'; end++) {
        if (strncasecmp(end, size_suffix, strlen(size_suffix)) != 0) {
            continue;
        }
        const char *start = end;
        while (start > text && (isalnum((uint8_t)start[-1]) || start[-1] == '_')) {
            start--;
        }
        return find_size(program, start, end - start) ? arena_copy(arena, start, end - start)
                                                      : NULL;
    }
    return NULL;
}

/*
 * Its data runs to the next label or instruction, but structs end with their own statement. The
 * length is 0 if it has none.
 */
static struct variable describe_label(const struct program *program, const mark_list *marks,
                                      const struct program_symbol *label, struct arena *arena)
{
    struct data_mark key = {label->section, label->offset, NULL};
    const struct data_mark *mark =
        bsearch(&key, marks->items, marks->count, sizeof key, compare_marks);
    while (mark > marks->items && mark[-1].section == key.section &&
           mark[-1].offset == key.offset) {
        mark--;
    }
    place_t place = mark->line ? mark->line->place : label->place;
    const char *type = place != NO_PLACE ? find_type(program, place, arena) : NULL;
    const struct program_section *section = &program->sections.items[key.section - 1];
    uint32_t end = later(section->offset + section->length, key.offset);
    for (; mark < marks->items + marks->count && mark->section == key.section; mark++) {
        bool is_later = mark->offset > key.offset;
        if (mark->line ? mark->line->is_instruction || (type && is_later) : is_later) {
            end = mark->offset;
            break;
        }
    }
    return (struct variable){
        .kind = VARIABLE_MEMORY,
        .anchor = program_symbol_anchor(label),
        .length = earlier(end - key.offset, ADDRESS_COUNT - (uint32_t)label->value),
        .type = end > key.offset ? type : NULL,
    };
}

void data_labels_list(const struct program *program, struct arena *arena, variable_list *list)
{
    mark_list marks = find_marks(program);
    struct buffer name = {0};
    VECTOR_EACH (symbol, program->symbols) {
        struct variable variable = {0};
        if (marks.items && is_placed_label(program, symbol)) {
            variable = describe_label(program, &marks, symbol, arena);
        }
        if (variable.length) {
            name.length = 0;
            program_add_symbol_name(symbol, &name);
            variable.name = arena_copy(arena, name.bytes, name.length);
            *VECTOR_ADD(*list) = variable;
        }
    }
    buffer_free(&name);
    free(marks.items);
}

static struct variable part_of(const struct variable *whole, const char *name, uint32_t offset,
                               uint32_t length)
{
    return (struct variable){VARIABLE_MEMORY, name,
                             .anchor = anchor_plus(whole->anchor, (int32_t)offset),
                             .length = length};
}

/* A field runs to the next. Those of a nested struct are listed by their whole names. */
static void list_fields(const struct program *program, const struct variable *whole,
                        const struct program_symbol *size_symbol, variable_list *list)
{
    const char *prefix = size_symbol->name;
    uint32_t size = whole->length;
    size_t prefix_length = strrchr(prefix, '.') + 1 - prefix;
    size_t first = list->count;
    VECTOR_EACH (symbol, program->symbols) {
        if (strncmp(symbol->name, prefix, prefix_length) != 0 ||
            strcasecmp(strrchr(symbol->name, '.'), size_suffix) == 0 ||
            !(symbol->value >= 0 && symbol->value < size)) {
            continue;
        }
        uint32_t offset = (uint32_t)symbol->value;
        *VECTOR_ADD(*list) = part_of(whole, symbol->name + prefix_length, offset, size - offset);
    }
    for (size_t i = first; i < list->count; i++) {
        struct variable *field = &list->items[i];
        for (size_t other = first; other < list->count; other++) {
            int32_t gap = list->items[other].anchor.distance - field->anchor.distance;
            field->length = gap > 0 ? earlier(field->length, gap) : field->length;
        }
    }
}

void data_labels_list_parts(const struct program *program, const struct variable *whole,
                            struct arena *arena, variable_list *list)
{
    enum { ROW_LENGTH = 256 };
    const struct program_symbol *size_symbol =
        whole->type ? find_size(program, whole->type, strlen(whole->type)) : NULL;
    uint32_t size = size_symbol ? (uint32_t)size_symbol->value : 0;
    if (size_symbol && size == whole->length) {
        list_fields(program, whole, size_symbol, list);
        return;
    }
    if (size && whole->length % size == 0) {
        for (uint32_t i = 0; i < whole->length / size; i++) {
            *VECTOR_ADD(*list) =
                part_of(whole, arena_printf(arena, "[%" PRIu32 "]", i), i * size, size);
            VECTOR_LAST(*list)->type = whole->type;
        }
        return;
    }
    uint32_t step = whole->length > ROW_LENGTH ? ROW_LENGTH : 1;
    for (uint32_t offset = 0; offset < whole->length; offset += step) {
        *VECTOR_ADD(*list) = part_of(whole, arena_printf(arena, "+%" PRIu32, offset), offset,
                                     earlier(step, whole->length - offset));
    }
}
