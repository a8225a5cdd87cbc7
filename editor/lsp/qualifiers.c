#include "editor/lsp/qualifiers.h"

#include "editor/lsp/words.h"

#include <strings.h>

static bool is_word_at(const struct lsp_analysis *analysis, place_t place, const char *word)
{
    const char *text = analysis_text(analysis, place);
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && !words_is_letter(text[length]);
}

/* Empty if the range has no such word. */
static struct source_range find_word(const struct lsp_analysis *analysis, struct source_range range,
                                     const char *word)
{
    const char *text = analysis_text(analysis, range.start);
    struct word_reader reader = {&analysis->syntax, text, .end = text + (range.end - range.start)};
    while (words_next(&reader) && reader.word < reader.end) {
        if (words_match(&reader, word)) {
            return (struct source_range){range.start + (reader.word - text),
                                         range.start + (reader.at - text)};
        }
    }
    return (struct source_range){0};
}

static void add_definition(struct lsp_analysis *analysis, struct xref_definition definition,
                           place_t statement)
{
    struct source_range rest = {statement, analysis_line(analysis, statement).end};
    definition.range = find_word(analysis, rest, definition.name);
    if (definition.range.start != NO_PLACE) {
        *VECTOR_ADD(analysis->xref.definitions) = definition;
    }
}

/* A struct shows as its `name.SizeOf`, which its first statement defines without spelling it. */
static void add_definitions(struct lsp_analysis *analysis)
{
    struct xref *xref = &analysis->xref;
    for (size_t i = 0, count = xref->definitions.count; i < count; i++) {
        struct xref_definition size = xref->definitions.items[i];
        const char *dot = strchr(size.name, '.');
        if (dot && strcasecmp(dot, ".SizeOf") == 0 && size.range.start != NO_PLACE &&
            !is_word_at(analysis, size.range.start, size.name)) {
            const char *name = names_intern(&xref->texts, size.name, dot - size.name)->text;
            add_definition(analysis,
                           (struct xref_definition){name, XREF_STRUCT, .scope = size.scope},
                           size.range.start);
        }
    }
    VECTOR_EACH (scope, xref->scopes) {
        if (scope->name && is_word_at(analysis, scope->range.start, "SCOPE")) {
            add_definition(
                analysis, (struct xref_definition){scope->name, XREF_SCOPE, .scope = scope->parent},
                scope->range.start);
        }
    }
}

/* Of two with one name, a member belongs to the nearer that comes before it. Less is nearer. */
static uint64_t remoteness(const struct lsp_analysis *analysis,
                           const struct xref_definition *qualifier, place_t member)
{
    place_t start = analysis_line(analysis, qualifier->range.start).start;
    return start <= member ? member - start : UINT32_MAX;
}

/* The qualifiers are the definitions from `first` on. XREF_NONE if the word is none of them. */
static int find_qualifier(const struct lsp_analysis *analysis, size_t first,
                          struct source_range word, place_t member)
{
    const struct xref_definition *definitions = analysis->xref.definitions.items;
    const char *text = analysis_text(analysis, word.start);
    int best = XREF_NONE;
    for (size_t i = first; i < analysis->xref.definitions.count; i++) {
        if (words_are_same(&analysis->syntax, text, word.end - word.start, definitions[i].name) &&
            (best == XREF_NONE || remoteness(analysis, &definitions[i], member) <
                                      remoteness(analysis, &definitions[best], member))) {
            best = (int)i;
        }
    }
    return best;
}

static void add_uses(struct lsp_analysis *analysis, size_t first, struct xref_reference use)
{
    struct xref *xref = &analysis->xref;
    place_t member = xref->definitions.items[use.definition].range.start;
    struct source_range word = {use.range.start, use.range.start};
    for (; word.end < use.range.end; word.end++) {
        if (*analysis_text(analysis, word.end) != '.') {
            continue;
        }
        int number = find_qualifier(analysis, first, word, member);
        if (number != XREF_NONE) {
            *VECTOR_ADD(xref->references) =
                (struct xref_reference){xref->definitions.items[number].name, word, number};
        }
        word.start = word.end + 1;
    }
}

void qualifiers_add(struct lsp_analysis *analysis)
{
    struct xref *xref = &analysis->xref;
    size_t first = xref->definitions.count;
    add_definitions(analysis);
    size_t use_count = first < xref->definitions.count ? xref->references.count : 0;
    for (size_t i = 0; i < use_count; i++) {
        if (xref->references.items[i].definition != XREF_NONE) {
            add_uses(analysis, first, xref->references.items[i]);
        }
    }
}
