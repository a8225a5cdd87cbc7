/* A document's labels, constants, macros, named scopes, structs and tests, nested as their blocks
 * are. */
#include "asm/testing/checks.h"
#include "editor/lsp/requests.h"
#include "verify/reports/json.h"

#include <stdlib.h>

/* The protocol's SymbolKind. */
enum {
    KIND_NAMESPACE = 3,
    KIND_METHOD = 6,
    KIND_FUNCTION = 12,
    KIND_VARIABLE = 13,
    KIND_CONSTANT = 14,
    KIND_STRUCT = 23,
    KIND_EVENT = 24,
};

struct outline_item {
    const char *name;
    int kind;
    struct source_range selection;
    place_t end;
    const struct xref_definition *definition; /* or NULL */
};

struct document_outline {
    struct lsp_index *index;
    const struct source *source;
    VECTOR(struct outline_item) items;
    size_t next;
};

static void add_item(struct document_outline *outline, struct outline_item item)
{
    place_t start = item.selection.start;
    if (start >= outline->source->start &&
        start < outline->source->start + outline->source->length && item.name[0]) {
        item.end = item.selection.end;
        *VECTOR_ADD(outline->items) = item;
    }
}

static struct source_range rest_of_line(const struct document_outline *outline, place_t place)
{
    return (struct source_range){place, analysis_line(outline->index->analysis, place).end};
}

/* `play` and not sound.play, since it is shown within its scope. */
static const char *shortest_name(struct lsp_index *index, int first)
{
    const struct lsp_symbol *symbols = index->symbols.items;
    const char *name = symbols[first].definition->name;
    int number = index_find_stem(index, symbols[first].stem, strlen(symbols[first].stem));
    for (; number != XREF_NONE; number = symbols[number].next_of_stem) {
        const char *other = symbols[number].definition->name;
        name = symbols[number].first == first && strlen(other) < strlen(name) ? other : name;
    }
    return name;
}

static void find_items(struct document_outline *outline)
{
    static const int kinds[] = {
        [XREF_LABEL] = KIND_FUNCTION,    [XREF_CONSTANT] = KIND_CONSTANT,
        [XREF_VARIABLE] = KIND_VARIABLE, [XREF_MACRO] = KIND_METHOD,
        [XREF_SCOPE] = KIND_NAMESPACE,   [XREF_STRUCT] = KIND_STRUCT,
    };
    const struct lsp_index *index = outline->index;
    VECTOR_EACH (each, index->occurrences) {
        const struct xref_definition *definition = index->symbols.items[each->symbol].definition;
        if (each->is_definition && each->is_spelled && kinds[definition->kind]) {
            add_item(outline, (struct outline_item){shortest_name(outline->index, each->symbol),
                                                    kinds[definition->kind], each->range,
                                                    .definition = definition});
        }
    }
    const struct checks *checks = index->analysis->project.program.checks;
    for (size_t i = 0; checks && i < checks->tests.count; i++) {
        const struct test *test = &checks->tests.items[i];
        add_item(outline, (struct outline_item){test->name, KIND_EVENT,
                                                .selection = rest_of_line(outline, test->place)});
    }
}

static int compare_items(const void *a, const void *b)
{
    place_t one = ((const struct outline_item *)a)->selection.start;
    place_t other = ((const struct outline_item *)b)->selection.start;
    return (one > other) - (one < other);
}

/* An item takes in a block that opens on its line or the next, unless another item comes first. */
static void extend_over_block(const struct document_outline *outline, struct outline_item *item)
{
    const struct lsp_analysis *analysis = outline->index->analysis;
    struct source_range line = analysis_line(analysis, item->selection.start);
    place_t last = analysis_line(analysis, line.end + 1).end;
    if (item != VECTOR_LAST(outline->items) && item[1].selection.start < last) {
        last = item[1].selection.start;
    }
    bool has_own_block = item->kind != KIND_FUNCTION;
    VECTOR_EACH (scope, outline->index->scopes) {
        bool is_file = scope->start == outline->source->start &&
                       scope->end >= scope->start + outline->source->length;
        bool is_named = analysis->xref.scopes.items[scope - outline->index->scopes.items].name;
        place_t first = has_own_block ? line.start : item->selection.end;
        if (!is_file && scope->start >= first && scope->start <= last && scope->end > item->end &&
            (has_own_block || !is_named)) {
            /* A text macro's body ends with its last LF. */
            item->end = scope->end - (*analysis_text(analysis, scope->end - 1) == '\n');
            return;
        }
    }
}

/* Of the items from `next` on that start before `end`. */
static json_t *items_json(struct document_outline *outline, place_t end)
{
    const struct lsp_analysis *analysis = outline->index->analysis;
    json_t *list = json_array();
    while (outline->next < outline->items.count &&
           outline->items.items[outline->next].selection.start < end) {
        const struct outline_item *item = &outline->items.items[outline->next++];
        struct source_range whole = {item->selection.start, item->end};
        struct buffer value = {0};
        if (item->definition) {
            lsp_add_value(&value, item->definition);
        }
        json_array_append_new(
            list, json_pack("{sososisososo}", "name", json_from_text(item->name), "detail",
                            json_from_text(buffer_text(&value)), "kind", item->kind, "range",
                            lsp_range_json(analysis_location(analysis, whole)), "selectionRange",
                            lsp_range_json(analysis_location(analysis, item->selection)),
                            "children", items_json(outline, item->end)));
        buffer_free(&value);
    }
    return list;
}

json_t *lsp_outline(struct lsp_request *request)
{
    struct document_outline outline = {
        index_of(request->analysis),
        .source = analysis_source(request->analysis, request->document->file)};
    if (outline.source) {
        find_items(&outline);
    }
    if (outline.items.count) {
        qsort(outline.items.items, outline.items.count, sizeof *outline.items.items, compare_items);
    }
    VECTOR_EACH (item, outline.items) {
        if (item->kind != KIND_CONSTANT && item->kind != KIND_VARIABLE &&
            item->kind != KIND_STRUCT) {
            extend_over_block(&outline, item);
        }
    }
    json_t *result = items_json(&outline, UINT32_MAX);
    free(outline.items.items);
    return result;
}
