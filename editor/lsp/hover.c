/* What a symbol is worth, and what a statement's bytes are and cost: in hovers and inlay hints. */
#include "backends/common/effects.h"
#include "base/extremes.h"
#include "base/text.h"
#include "editor/lsp/requests.h"
#include "editor/lsp/words.h"
#include "verify/reports/json.h"

#include <stdlib.h>

/* A statement of the document, over all the times that it was assembled. */
struct written_statement {
    struct source_range range;
    const struct emission *first;
    size_t count;
    int least_cycles;
    int most_cycles;
};

typedef VECTOR(struct written_statement) written_statements;

static struct instruction decode(const struct emission *emission)
{
    return instruction_decode(emission->set, emission->bytes, emission->address);
}

/* A statement of an expansion is found in its macro by its first word. */
static place_t written_place(const struct lsp_analysis *analysis, place_t place)
{
    if (sources_find(analysis_sources(analysis), place)->origin == NO_PLACE) {
        return place;
    }
    struct source_range word = {place, place};
    while (words_is_letter(*analysis_text(analysis, word.end))) {
        word.end++;
    }
    bool is_exact;
    word = analysis_written_range(analysis, word, &is_exact);
    const char *text = analysis_text(analysis, word.start);
    return word.start + (text_skip_blanks(text) - text);
}

static int compare_statements(const void *a, const void *b)
{
    const struct written_statement *one = a;
    const struct written_statement *other = b;
    if (one->range.start != other->range.start) {
        return one->range.start < other->range.start ? -1 : 1;
    }
    return (one->first > other->first) - (one->first < other->first);
}

static void merge_repeats(written_statements *list)
{
    if (list->count == 0) {
        return;
    }
    qsort(list->items, list->count, sizeof *list->items, compare_statements);
    struct written_statement *last = list->items;
    for (const struct written_statement *each = last + 1; each <= VECTOR_LAST(*list); each++) {
        if (each->range.start != last->range.start) {
            *++last = *each;
            continue;
        }
        last->count++;
        last->least_cycles = smaller(last->least_cycles, each->least_cycles);
        last->most_cycles = larger(last->most_cycles, each->most_cycles);
    }
    list->count = last + 1 - list->items;
}

/* Those that start in the range and have bytes, in order. */
static written_statements find_statements(const struct lsp_analysis *analysis,
                                          struct source_range range)
{
    written_statements list = {0};
    VECTOR_EACH (emission, analysis->emissions) {
        place_t place = emission->length ? written_place(analysis, emission->place) : NO_PLACE;
        if (place == NO_PLACE || place < range.start || place > range.end) {
            continue;
        }
        const char *text = analysis_text(analysis, place);
        struct instruction instruction = {0};
        if (emission->is_instruction) {
            instruction = decode(emission);
        }
        *VECTOR_ADD(list) = (struct written_statement){
            .range = {place, place + (words_statement_end(&analysis->syntax, text) - text)},
            .first = emission,
            .count = 1,
            .least_cycles = instruction.least_cycles,
            .most_cycles = instruction.most_cycles,
        };
    }
    merge_repeats(&list);
    return list;
}

static void add_cycles(struct buffer *text, const struct written_statement *statement)
{
    buffer_printf(text, "%d", statement->least_cycles);
    if (statement->most_cycles > statement->least_cycles) {
        buffer_printf(text, "-%d", statement->most_cycles);
    }
}

/* The Z80's bits 5 and 3 have no names. */
static void add_flags(struct buffer *text, const char *verb, enum instruction_set set, uint8_t mask)
{
    static const char *const m6502[] = {"N", "V", NULL, NULL, "D", "I", "Z", "C"};
    static const char *const z80[] = {"S", "Z", NULL, "H", NULL, "P/V", "N", "C"};
    const char *const *names = set == SET_Z80 ? z80 : m6502;
    buffer_add_text(text, verb);
    size_t length = text->length;
    for (int i = 0; i < 8; i++) {
        if (mask & 0x80 >> i && names[i]) {
            buffer_printf(text, " %s", names[i]);
        }
    }
    buffer_add_text(text, text->length == length ? " none" : "");
}

static void add_page(struct buffer *text, const struct lsp_analysis *analysis,
                     const struct emission *emission)
{
    if (analysis->project.target == TARGET_SAM && !emission->is_in_test) {
        buffer_printf(text, ", in page %u at offset &%04X",
                      (unsigned)emission->offset / SAM_PAGE_SIZE,
                      (unsigned)emission->offset % SAM_PAGE_SIZE);
    }
}

static void describe_statement(struct buffer *text, const struct lsp_analysis *analysis,
                               const struct written_statement *statement)
{
    const struct emission *emission = statement->first;
    for (uint32_t i = 0; i < emission->length && i < EMISSION_BYTES; i++) {
        buffer_printf(text, "%s%02X", i ? " " : "`", emission->bytes[i]);
    }
    if (emission->length > EMISSION_BYTES) {
        buffer_printf(text, " ...` (%u bytes)", (unsigned)emission->length);
    } else {
        buffer_add_byte(text, '`');
    }
    buffer_printf(text, " at &%04X", emission->address);
    add_page(text, analysis, emission);
    if (statement->count > 1) {
        buffer_printf(text, ", the first of %u times", (unsigned)statement->count);
    }
    if (emission->is_instruction) {
        struct instruction_effects effects = instruction_effects(emission->set, emission->bytes);
        buffer_add_text(text, "\n\n");
        add_cycles(text, statement);
        buffer_add_text(text, emission->set == SET_Z80 ? " T-states." : " cycles.");
        add_flags(text, " Flags read:", emission->set, effects.flags_read);
        add_flags(text, ". Flags changed:", emission->set, effects.flags_written);
        buffer_add_byte(text, '.');
    }
}

/* The last time that the label was placed, as its value is the last. */
static const struct emission *find_label(const struct lsp_analysis *analysis,
                                         const struct xref_definition *definition)
{
    struct source_range line = analysis_line(analysis, definition->range.start);
    const struct emission *found = NULL;
    VECTOR_EACH (emission, analysis->emissions) {
        if (emission->length == 0 && emission->place >= line.start && emission->place <= line.end &&
            emission->address == definition->number) {
            found = emission;
        }
    }
    return found;
}

static void describe_symbol(struct buffer *text, const struct lsp_analysis *analysis,
                            const struct lsp_symbol *symbol)
{
    static const char *const kinds[] = {
        [XREF_LABEL] = "Label",         [XREF_CONSTANT] = "Constant", [XREF_VARIABLE] = "Variable",
        [XREF_PARAMETER] = "Parameter", [XREF_BUILT_IN] = "Built-in", [XREF_SCOPE] = "Scope",
        [XREF_STRUCT] = "Struct",
    };
    const struct xref_definition *definition = symbol->definition;
    if (definition->kind == XREF_MACRO) {
        const char *line =
            analysis_text(analysis, analysis_line(analysis, symbol->range.start).start);
        line = text_skip_blanks(line);
        buffer_printf(text, "`%.*s`", (int)(words_code_end(&analysis->syntax, line) - line), line);
        return;
    }
    buffer_printf(text, "%s `%s", kinds[definition->kind], definition->name);
    buffer_add_text(text, definition->value_type == XREF_NO_VALUE ? "" : " = ");
    lsp_add_value(text, definition);
    buffer_add_byte(text, '`');
    bool is_placed = definition->kind == XREF_LABEL && definition->range.start != NO_PLACE;
    const struct emission *label = is_placed ? find_label(analysis, definition) : NULL;
    if (label) {
        add_page(text, analysis, label);
    }
    buffer_add_text(text, definition->has_other_values ? ", the last of its values" : "");
}

static void start_section(struct buffer *text)
{
    buffer_add_text(text, text->length ? "\n\n---\n\n" : "");
}

json_t *lsp_hover(struct lsp_request *request)
{
    enum { MOST_MEANINGS = 5 };
    if (request->place == NO_PLACE) {
        return NULL;
    }
    const struct lsp_analysis *analysis = request->analysis;
    struct buffer text = {0};
    struct lsp_meaning meaning = lsp_meaning_at(request);
    for (size_t i = 0; i < meaning.symbols.count && i < MOST_MEANINGS; i++) {
        start_section(&text);
        describe_symbol(&text, meaning.index->analysis,
                        &meaning.index->symbols.items[meaning.symbols.items[i]]);
    }
    written_statements statements =
        find_statements(analysis, analysis_line(analysis, request->place));
    VECTOR_EACH (each, statements) {
        if (each->range.start <= request->place && request->place < each->range.end) {
            meaning.location =
                text.length ? meaning.location : analysis_location(analysis, each->range);
            start_section(&text);
            describe_statement(&text, analysis, each);
        }
    }
    json_t *result = NULL;
    if (text.length) {
        result = json_pack("{s{ssso}so}", "contents", "kind", "markdown", "value",
                           json_from_text(buffer_text(&text)), "range",
                           lsp_range_json(meaning.location));
    }
    free(statements.items);
    free(meaning.symbols.items);
    buffer_free(&text);
    return result;
}

static json_t *hint_json(const struct lsp_analysis *analysis,
                         const struct written_statement *statement)
{
    struct buffer label = {0};
    add_cycles(&label, statement);
    buffer_add_text(&label, statement->first->set == SET_Z80 ? "T" : "c");
    json_t *hint = json_pack("{sosssb}", "position",
                             lsp_position_json(analysis_location(analysis, statement->range).end),
                             "label", buffer_text(&label), "paddingLeft", true);
    buffer_free(&label);
    return hint;
}

json_t *lsp_inlay_hints(struct lsp_request *request)
{
    const struct lsp_analysis *analysis = request->analysis;
    const struct name *file = request->document->file;
    json_t *range = json_object_get(request->params, "range");
    struct lsp_position start = {0};
    struct lsp_position end = {INT32_MAX, 0};
    lsp_position_read(json_object_get(range, "start"), &start);
    lsp_position_read(json_object_get(range, "end"), &end);
    start.character = 0;
    written_statements statements =
        find_statements(analysis, (struct source_range){analysis_place(analysis, file, start),
                                                        analysis_place(analysis, file, end)});
    json_t *hints = json_array();
    VECTOR_EACH (statement, statements) {
        if (statement->most_cycles > 0) {
            json_array_append_new(hints, hint_json(analysis, statement));
        }
    }
    free(statements.items);
    return hints;
}
