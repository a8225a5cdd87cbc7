#include "editor/lsp/index.h"

#include "base/text.h"
#include "editor/lsp/basic_names.h"
#include "editor/lsp/macro_names.h"
#include "editor/lsp/qualifiers.h"
#include "editor/lsp/words.h"
#include "lexer/keywords.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

/* Narrows the written range to the stem, if it ends with that. */
static struct lsp_occurrence locate(const struct lsp_index *index, struct source_range range,
                                    const char *stem)
{
    const struct lsp_analysis *analysis = index->analysis;
    size_t length = strlen(stem);
    bool ends_with_stem = range.end - range.start >= length && range.start != NO_PLACE &&
                          words_are_same(&analysis->syntax,
                                         analysis_text(analysis, range.end - length), length, stem);
    if (ends_with_stem) {
        range.start = range.end - length;
    }
    bool is_exact;
    range = analysis_written_range(analysis, range, &is_exact);
    return (struct lsp_occurrence){.range = range, .is_spelled = is_exact && ends_with_stem};
}

static int *last_of_stem(struct lsp_index *index, const char *text, size_t length)
{
    const struct name *key = names_intern(&index->stems.keys, text, length);
    return NAME_TABLE_AT(index->stems.values, key);
}

int index_find_stem(struct lsp_index *index, const char *text, size_t length)
{
    return *last_of_stem(index, text, length) - 1;
}

/* By place and stem. */
typedef NAME_MAP(int) first_symbols;

static int find_first(first_symbols *firsts, const struct lsp_symbol *symbol, int number)
{
    struct buffer text = {0};
    buffer_printf(&text, "%u %s", symbol->range.start, symbol->stem);
    const struct name *key = names_intern_text(&firsts->keys, buffer_text(&text));
    buffer_free(&text);
    int *first = NAME_TABLE_AT(firsts->values, key);
    if (!*first) {
        *first = number + 1;
    }
    return *first - 1;
}

static void add_symbol(struct lsp_index *index, first_symbols *firsts,
                       const struct xref_definition *definition)
{
    int number = index->symbols.count;
    const char *stem = words_stem(definition->name);
    struct lsp_occurrence occurrence = locate(index, definition->range, stem);
    int *last = last_of_stem(index, stem, strlen(stem));
    struct lsp_symbol *symbol = VECTOR_ADD(index->symbols);
    *symbol = (struct lsp_symbol){
        .definition = definition,
        .stem = stem,
        .range = occurrence.range,
        .is_spelled = occurrence.is_spelled,
        .next_of_stem = *last - 1,
    };
    *last = number + 1;
    symbol->first = find_first(firsts, symbol, number);
    if (symbol->first == number && symbol->range.start != NO_PLACE) {
        occurrence.symbol = number;
        occurrence.is_definition = true;
        *VECTOR_ADD(index->occurrences) = occurrence;
    }
}

static void add_reference(struct lsp_index *index, const struct xref_reference *reference)
{
    if (reference->definition != XREF_NONE) {
        const struct lsp_symbol *symbol = &index->symbols.items[reference->definition];
        struct lsp_occurrence occurrence = locate(index, reference->range, symbol->stem);
        occurrence.symbol = symbol->first;
        *VECTOR_ADD(index->occurrences) = occurrence;
    }
}

/* A block that was never closed runs to the end of its text. */
static struct source_range written_scope(const struct lsp_analysis *analysis,
                                         struct source_range range)
{
    if (range.start == NO_PLACE) {
        return range;
    }
    const struct source *source = sources_find(analysis_sources(analysis), range.start);
    if (range.end == range.start) {
        range.end = source->start + source->length;
    }
    bool is_exact;
    return analysis_written_range(analysis, range, &is_exact);
}

struct lsp_index *index_of(struct lsp_analysis *analysis)
{
    if (analysis->index) {
        return analysis->index;
    }
    struct lsp_index *index = memory_alloc(sizeof *index);
    analysis->index = index;
    index->analysis = analysis;
    index->stems.keys.ignores_case = analysis->syntax.ignores_case;
    basic_names_add(analysis);
    VECTOR_EACH (scope, analysis->xref.scopes) {
        *VECTOR_ADD(index->scopes) = written_scope(analysis, scope->range);
    }
    qualifiers_add(analysis);
    macro_names_add_parameters(analysis);
    first_symbols firsts = {0};
    VECTOR_EACH (definition, analysis->xref.definitions) {
        add_symbol(index, &firsts, definition);
    }
    NAME_MAP_FREE(firsts);
    VECTOR_EACH (reference, analysis->xref.references) {
        add_reference(index, reference);
    }
    macro_names_add_arguments(index);
    return index;
}

void index_free(struct lsp_index *index)
{
    if (index) {
        free(index->symbols.items);
        free(index->occurrences.items);
        free(index->scopes.items);
        NAME_MAP_FREE(index->stems);
        free(index);
    }
}

static bool holds(struct source_range range, place_t place)
{
    return range.start <= place && place <= range.end;
}

bool *index_scopes_at(const struct lsp_index *index, place_t place)
{
    const struct xref_scope *scopes = index->analysis->xref.scopes.items;
    bool *is_open = memory_alloc(index->scopes.count + 1);
    is_open[XREF_GLOBAL_SCOPE] = true;
    for (size_t i = 0; i < index->scopes.count; i++) {
        for (int scope = i; holds(index->scopes.items[i], place) && !is_open[scope];
             scope = scopes[scope].parent) {
            is_open[scope] = true;
        }
    }
    return is_open;
}

/* Less is nearer. A symbol that is out of scope comes last. */
static uint64_t remoteness(const struct lsp_symbol *symbol, const bool *is_open, place_t place)
{
    int scope = symbol->definition->scope;
    uint64_t rank = scope == XREF_GLOBAL_SCOPE ? 1 : 0;
    rank = is_open[scope] ? rank : 2;
    return rank << 32 | llabs((int64_t)symbol->range.start - place);
}

int index_guess(struct lsp_index *index, struct source_range word)
{
    const struct lsp_symbol *symbols = index->symbols.items;
    int best =
        index_find_stem(index, analysis_text(index->analysis, word.start), word.end - word.start);
    if (best == XREF_NONE) {
        return best;
    }
    bool *is_open = index_scopes_at(index, word.start);
    for (int other = best; other != XREF_NONE; other = symbols[other].next_of_stem) {
        if (remoteness(&symbols[other], is_open, word.start) <
            remoteness(&symbols[best], is_open, word.start)) {
            best = other;
        }
    }
    free(is_open);
    return symbols[best].first;
}

struct source_range index_word_at(const struct lsp_index *index, place_t place)
{
    struct source_range line = analysis_line(index->analysis, place);
    const char *text = analysis_text(index->analysis, line.start);
    struct word_reader reader = {&index->analysis->syntax, text,
                                 .end = text + (line.end - line.start)};
    while (words_next(&reader)) {
        struct source_range word = {line.start + (reader.word - text),
                                    line.start + (reader.at - text)};
        if (holds(word, place)) {
            return word;
        }
    }
    return (struct source_range){0};
}

/* X and Y follow a comma, and A a shift. Elsewhere, as in Elite's LDA X, they are names. */
static bool is_m6502_register(const char *line, const char *word, size_t length)
{
    const char *before = text_trim_end(line, word);
    int letter = length == 1 ? toupper((uint8_t)*word) : 0;
    if (letter == 'X' || letter == 'Y') {
        return before > line && before[-1] == ',';
    }
    static const char *const shifts[] = {"ASL", "LSR", "ROL", "ROR", "INC", "DEC"};
    for (size_t i = 0; letter == 'A' && i < COUNT_OF(shifts); i++) {
        if (before - line >= 3 && strncasecmp(before - 3, shifts[i], 3) == 0) {
            return true;
        }
    }
    return false;
}

bool index_is_keyword(const struct lsp_index *index, struct source_range word)
{
    const struct lsp_analysis *analysis = index->analysis;
    const char *line = analysis_text(analysis, analysis_line(analysis, word.start).start);
    const char *text = analysis_text(analysis, word.start);
    size_t length = word.end - word.start;
    struct word meaning = words_look_up(&analysis->syntax, text, length);
    bool is_statement = (meaning.directive || meaning.mnemonic >= 0) && meaning.length == length;
    bool is_function = meaning.function && text[length] == '(';

    const char *before = text_trim_end(line, text);
    bool is_first = before == line || strchr(":{}", before[-1]);
    bool is_acorn = analysis->syntax.family == SYNTAX_ACORN;
    bool is_defined = *text_skip_blanks(text + length) == '=' || (!is_acorn && text[length] == ':');
    return is_function || (is_statement && is_first && !is_defined) ||
           (is_acorn && is_m6502_register(line, text, length));
}

/* The dot or the @ before a stem counts as part of it. */
static bool is_at(const struct lsp_index *index, const struct lsp_occurrence *occurrence,
                  place_t place)
{
    if (place + 1 == occurrence->range.start) {
        char sign = *analysis_text(index->analysis, place);
        return sign == '.' || sign == '@';
    }
    return holds(occurrence->range, place);
}

const struct lsp_occurrence *index_next_at(const struct lsp_index *index, place_t place,
                                           const struct lsp_occurrence *last)
{
    for (size_t i = last ? last - index->occurrences.items + 1 : 0; i < index->occurrences.count;
         i++) {
        const struct lsp_occurrence *occurrence = &index->occurrences.items[i];
        if (occurrence->is_spelled && is_at(index, occurrence, place)) {
            return occurrence;
        }
    }
    return NULL;
}
