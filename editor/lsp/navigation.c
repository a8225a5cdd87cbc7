/* Finding what a word means, where that is defined, and where it is used. */
#include "asm/core/library.h"
#include "base/text.h"
#include "editor/lsp/relatives.h"
#include "editor/lsp/requests.h"
#include "editor/lsp/words.h"
#include "project/outline.h"
#include "verify/reports/json.h"

#include <math.h>
#include <stdlib.h>

static bool has_symbol(const struct lsp_meaning *meaning, int symbol)
{
    VECTOR_EACH (each, meaning->symbols) {
        if (*each == symbol) {
            return true;
        }
    }
    return false;
}

/* The word was not run, or an error has hidden its definition. */
static void guess(const struct lsp_request *request, struct lsp_meaning *meaning)
{
    struct source_range word = index_word_at(meaning->index, request->place);
    if (word.start == NO_PLACE || index_is_keyword(meaning->index, word)) {
        return;
    }
    meaning->location = analysis_location(request->analysis, word);
    int symbol = index_guess(meaning->index, word);
    struct lsp_analysis *last_good = request->document->program->last_good;
    if (symbol == XREF_NONE && last_good) {
        meaning->index = index_of(last_good);
        symbol = index_find_stem(meaning->index, analysis_text(request->analysis, word.start),
                                 word.end - word.start);
    }
    if (symbol != XREF_NONE) {
        *VECTOR_ADD(meaning->symbols) = meaning->index->symbols.items[symbol].first;
    }
}

struct lsp_meaning lsp_meaning_at(const struct lsp_request *request)
{
    struct lsp_meaning meaning = {.index = index_of(request->analysis)};
    if (request->place == NO_PLACE) {
        return meaning;
    }
    for (const struct lsp_occurrence *found = NULL;
         (found = index_next_at(meaning.index, request->place, found));) {
        meaning.location = analysis_location(request->analysis, found->range);
        if (!has_symbol(&meaning, found->symbol)) {
            *VECTOR_ADD(meaning.symbols) = found->symbol;
        }
    }
    if (meaning.symbols.count == 0) {
        guess(request, &meaning);
    }
    return meaning;
}

void lsp_add_value(struct buffer *text, const struct xref_definition *definition)
{
    enum { LONGEST_STRING = 200 };
    double number = definition->number;
    if (definition->value_type == XREF_STRING) {
        buffer_printf(text, "\"%.*s\"", LONGEST_STRING, definition->string);
    } else if (definition->value_type != XREF_NUMBER) {
        return;
    } else if (!(number >= 0 && number <= UINT32_MAX && number == floor(number))) {
        buffer_printf(text, "%.10g", number);
    } else {
        int digits = number > UINT8_MAX ? 4 : 2;
        buffer_printf(text, "&%0*X (%u)", digits, (unsigned)number, (unsigned)number);
    }
}

/* Edits may have moved a line since the last good analysis, so this finds the nearest like it. */
static void follow_edits(const struct lsp_request *request, const struct lsp_analysis *old,
                         place_t place, struct lsp_location *location)
{
    const struct source *source = analysis_source(request->analysis, location->file);
    struct source_range line = analysis_line(old, place);
    size_t length = line.end - line.start;
    int64_t was = location->start.line;
    int64_t best = -1;
    int64_t number = 0;
    for (size_t at = 0; source && at < source->length; number++) {
        size_t own_length = text_line_length(source->text + at);
        if (own_length == length &&
            memcmp(source->text + at, analysis_text(old, line.start), length) == 0 &&
            (best < 0 || llabs(number - was) < llabs(best - was))) {
            best = number;
        }
        at += own_length + 1;
    }
    if (best >= 0) {
        location->start.line = location->end.line = best;
    }
}

static void add_location(const struct lsp_request *request, const struct lsp_index *index,
                         struct source_range range, lsp_locations *locations)
{
    struct lsp_location location = analysis_location(index->analysis, range);
    if (location.file && index->analysis != request->analysis) {
        follow_edits(request, index->analysis, range.start, &location);
    }
    if (location.file) {
        *VECTOR_ADD(*locations) = location;
    }
}

static lsp_locations definitions_of(const struct lsp_request *request,
                                    const struct lsp_meaning *meaning)
{
    lsp_locations locations = {0};
    VECTOR_EACH (symbol, meaning->symbols) {
        add_location(request, meaning->index, meaning->index->symbols.items[*symbol].range,
                     &locations);
    }
    lsp_locations_sort(&locations);
    return locations;
}

static lsp_locations occurrences_of(const struct lsp_request *request,
                                    const struct lsp_meaning *meaning)
{
    lsp_locations locations = {0};
    VECTOR_EACH (occurrence, meaning->index->occurrences) {
        if (has_symbol(meaning, occurrence->symbol)) {
            add_location(request, meaning->index, occurrence->range, &locations);
        }
    }
    lsp_locations_sort(&locations);
    return locations;
}

/* The file that the cursor's line includes, or NULL. */
static const struct name *included_file(const struct lsp_request *request)
{
    const struct lsp_analysis *analysis = request->analysis;
    struct source_range range = analysis_line(analysis, request->place);
    struct buffer line = {0};
    struct arena arena = {0};
    buffer_add(&line, analysis_text(analysis, range.start), range.end - range.start);
    buffer_text(&line);
    const char *name = outline_next_include(&arena, &line, &(size_t){0});
    const struct name *file =
        name ? analysis_find_file(analysis, name, request->document->file) : NULL;
    arena_free(&arena);
    buffer_free(&line);
    return file;
}

#define LIBRARY_SCHEME "twin8-library:/"

static void add_library_definitions(const struct lsp_meaning *meaning, json_t *result)
{
    const struct lsp_analysis *analysis = meaning->index->analysis;
    VECTOR_EACH (symbol, meaning->symbols) {
        struct source_range range = meaning->index->symbols.items[*symbol].range;
        const char *path = range.start == NO_PLACE
                               ? ""
                               : sources_find(analysis_sources(analysis), range.start)->path;
        if (library_at_path(path)) {
            json_array_append_new(result,
                                  json_pack("{ss+so}", "uri", LIBRARY_SCHEME, path, "range",
                                            lsp_range_json(analysis_location(analysis, range))));
        }
    }
}

json_t *lsp_library_text(struct lsp_request *request)
{
    const char *uri = json_string_value(json_object_get(request->params, "uri"));
    size_t length = strlen(LIBRARY_SCHEME);
    const struct library_source *source =
        uri && strncmp(uri, LIBRARY_SCHEME, length) == 0 ? library_at_path(uri + length) : NULL;
    if (!source) {
        lsp_refuse(request, "that is not a source of twin8's library");
        return NULL;
    }
    return json_pack("{so}", "text", json_from_text(source->text));
}

json_t *lsp_definition(struct lsp_request *request)
{
    struct lsp_meaning meaning = lsp_meaning_at(request);
    lsp_locations locations = definitions_of(request, &meaning);
    const struct name *file =
        locations.count == 0 && request->place != NO_PLACE ? included_file(request) : NULL;
    if (file) {
        *VECTOR_ADD(locations) = (struct lsp_location){.file = file};
    }
    json_t *result = json_array();
    VECTOR_EACH (location, locations) {
        json_array_append_new(result, workspace_location_json(request->workspace, *location));
    }
    if (locations.count == 0 && request->workspace->can_show_library) {
        add_library_definitions(&meaning, result);
    }
    free(locations.items);
    free(meaning.symbols.items);
    return result;
}

json_t *lsp_references(struct lsp_request *request)
{
    json_t *context = json_object_get(request->params, "context");
    bool wants_definitions = json_is_true(json_object_get(context, "includeDeclaration"));
    struct lsp_meaning meaning = lsp_meaning_at(request);
    lsp_locations definitions = definitions_of(request, &meaning);
    struct lsp_relatives relatives = {request->workspace,
                                      .locations = occurrences_of(request, &meaning)};
    if (meaning.symbols.count) {
        relatives_find(&relatives, meaning.index->symbols.items[meaning.symbols.items[0]].stem);
    }
    json_t *result = json_array();
    VECTOR_EACH (location, relatives.locations) {
        if (wants_definitions || !lsp_locations_have(&definitions, *location)) {
            json_array_append_new(result, workspace_location_json(request->workspace, *location));
        }
    }
    relatives_free(&relatives);
    free(definitions.items);
    free(meaning.symbols.items);
    return result;
}

json_t *lsp_highlights(struct lsp_request *request)
{
    struct lsp_meaning meaning = lsp_meaning_at(request);
    lsp_locations locations = occurrences_of(request, &meaning);
    json_t *result = json_array();
    VECTOR_EACH (location, locations) {
        if (location->file == request->document->file) {
            json_array_append_new(result, json_pack("{so}", "range", lsp_range_json(*location)));
        }
    }
    free(locations.items);
    free(meaning.symbols.items);
    return result;
}
