#include "asm/symbols/xref_recorder.h"

#include "asm/core/cursor.h"
#include "asm/core/limits.h"
#include "asm/expr/excerpts.h"
#include "asm/symbols/scopes.h"
#include "asm/symbols/symbols.h"
#include "asm/symbols/xref.h"

#include <string.h>
#include <strings.h>

/* An entry, its key and their share of the tables take about this much. */
enum { ENTRY_SIZE = 256 };

/* A bucket holds the first few entries whose places lie in so many bytes of source. */
enum { BUCKET_PLACES = 32, BUCKET_LIMIT = 8 };

enum entry_list { LIST_SCOPES, LIST_DEFINITIONS, LIST_MACROS, LIST_REFERENCES };

/* Its bytes are the key, so it has no padding. */
struct entry_key {
    uint32_t list;
    place_t place;
    uint32_t name_index;
    int32_t definition;
};

struct entry {
    struct entry_key key;
    int index;     /* in its list */
    uint32_t next; /* in its bucket, or 0 */
};

/*
 * Until xref_finish(), the names and strings in `found` are the assembly's own, and a name's range
 * has only its start. Entries are numbered from 1. A pass meets places mostly in order, so buckets
 * miss the cache far less than a hash table.
 */
struct xref_recorder {
    const struct sources *sources;
    const struct syntax *syntax;
    struct limits *limits;
    struct xref found;
    VECTOR(struct entry) entries;
    size_t most_entries; /* that any pass has had */
    VECTOR(uint32_t) buckets;
    NAME_MAP(uint32_t) overflow; /* by key, the entries that found their bucket full */
    VECTOR(int) open_scopes;     /* by depth */
};

/* Where the number of the entry with that key is kept. It is 0 if there is none. */
static uint32_t *find_entry(struct xref_recorder *recorder, const struct entry_key *key)
{
    while (recorder->buckets.count <= key->place / BUCKET_PLACES) {
        *VECTOR_ADD(recorder->buckets) = 0;
    }
    uint32_t *number = &recorder->buckets.items[key->place / BUCKET_PLACES];
    for (int i = 0; i < BUCKET_LIMIT; i++) {
        struct entry *entry = *number ? &recorder->entries.items[*number - 1] : NULL;
        if (!entry || memcmp(&entry->key, key, sizeof *key) == 0) {
            return number;
        }
        number = &entry->next;
    }
    const struct name *interned =
        names_intern(&recorder->overflow.keys, (const char *)key, sizeof *key);
    return NAME_TABLE_AT(recorder->overflow.values, interned);
}

/* The index of the entry with that key. If there is none, it is to be `next`. */
static int index_of(struct xref_recorder *recorder, struct entry_key key, size_t next)
{
    uint32_t *number = find_entry(recorder, &key);
    if (*number) {
        return recorder->entries.items[*number - 1].index;
    }
    *number = recorder->entries.count + 1;
    *VECTOR_ADD(recorder->entries) = (struct entry){key, .index = next};
    if (recorder->entries.count > recorder->most_entries) {
        recorder->most_entries++;
        limits_charge_memory(recorder->limits, ENTRY_SIZE);
    }
    return next;
}

struct xref_recorder *xref_create(const struct sources *sources, const struct syntax *syntax,
                                  struct limits *limits)
{
    struct xref_recorder *recorder = memory_alloc(sizeof *recorder);
    recorder->sources = sources;
    recorder->syntax = syntax;
    recorder->limits = limits;
    return recorder;
}

static void set_open_scope(struct xref_recorder *recorder, size_t depth, int index)
{
    recorder->open_scopes.count = depth;
    *VECTOR_ADD(recorder->open_scopes) = index;
}

void xref_begin_pass(struct xref_recorder *recorder)
{
    NAME_MAP_FREE(recorder->overflow);
    memset(&recorder->overflow, 0, sizeof recorder->overflow);
    recorder->entries.count = 0;
    recorder->buckets.count = 0;
    recorder->found.scopes.count = 0;
    recorder->found.definitions.count = 0;
    recorder->found.references.count = 0;
    *VECTOR_ADD(recorder->found.scopes) = (struct xref_scope){.parent = XREF_NONE};
    set_open_scope(recorder, OUTSIDE_DEPTH, XREF_GLOBAL_SCOPE);
    set_open_scope(recorder, GLOBAL_DEPTH, XREF_GLOBAL_SCOPE);
}

/* Without a label's dot. A name that is not spelled there, such as row{i}, gets the whole token. */
static struct source_range range_of_name(const struct xref_recorder *recorder,
                                         const struct name *name, place_t place)
{
    if (place == NO_PLACE) {
        return (struct source_range){0};
    }
    const char *text = sources_text(recorder->sources, place);
    size_t prefix = recorder->syntax->family == SYNTAX_ACORN ? strspn(text, ".^*") : 0;
    place += prefix;
    if (strncasecmp(text + prefix, name->text, name->length) == 0) {
        return (struct source_range){place, place + name->length};
    }
    return range_of_token(recorder->sources, recorder->syntax, place);
}

static int find_definition(struct xref_recorder *recorder, const struct name *name, place_t place,
                           enum xref_kind kind, int scope)
{
    struct xref *found = &recorder->found;
    struct entry_key key = {kind == XREF_MACRO ? LIST_MACROS : LIST_DEFINITIONS, place, name->index,
                            0};
    size_t index = index_of(recorder, key, found->definitions.count);
    if (index == found->definitions.count) {
        *VECTOR_ADD(found->definitions) = (struct xref_definition){
            .name = name->text,
            .kind = kind,
            .range.start = place,
            .scope = scope,
        };
    }
    return index;
}

static void add_reference(struct xref_recorder *recorder, const struct name *name, place_t place,
                          int definition)
{
    struct xref *found = &recorder->found;
    struct entry_key key = {LIST_REFERENCES, place, name->index, definition};
    size_t index = index_of(recorder, key, found->references.count);
    if (index == found->references.count) {
        *VECTOR_ADD(found->references) =
            (struct xref_reference){name->text, {.start = place}, definition};
    }
}

static bool has_value(const struct xref_definition *definition, struct value value)
{
    if (value.type == VALUE_STRING) {
        return definition->value_type == XREF_STRING &&
               (definition->string == value.string->bytes ||
                strcmp(definition->string, value.string->bytes) == 0);
    }
    return definition->value_type == XREF_NUMBER && definition->number == as_real(value);
}

static void set_value(struct xref_definition *definition, struct value value)
{
    if (value.type == VALUE_UNKNOWN) {
        return;
    }
    if (definition->value_type != XREF_NO_VALUE && !definition->has_other_values) {
        definition->has_other_values = !has_value(definition, value);
    }
    bool is_string = value.type == VALUE_STRING;
    definition->value_type = is_string ? XREF_STRING : XREF_NUMBER;
    definition->number = is_string ? 0 : as_real(value);
    definition->string = is_string ? value.string->bytes : NULL;
}

void xref_note_symbol(struct xref_recorder *recorder, struct reference reference,
                      const struct symbol *symbol)
{
    static const enum xref_kind kinds[] = {
        [SYMBOL_LABEL] = XREF_LABEL,         [SYMBOL_CONSTANT] = XREF_CONSTANT,
        [SYMBOL_COUNTER] = XREF_VARIABLE,    [SYMBOL_VARIABLE] = XREF_VARIABLE,
        [SYMBOL_TEMPORARY] = XREF_PARAMETER, [SYMBOL_BUILT_IN] = XREF_BUILT_IN,
        [SYMBOL_CAPTURE] = XREF_VARIABLE,
    };
    int definition = XREF_NONE;
    if (symbol) {
        definition = find_definition(recorder, symbol->name, symbol->place, kinds[symbol->kind],
                                     recorder->open_scopes.items[symbol->depth]);
        set_value(&recorder->found.definitions.items[definition],
                  symbol->kind == SYMBOL_CAPTURE ? UNKNOWN_VALUE : symbol->value);
    }
    if (reference.place != NO_PLACE && (!symbol || reference.place != symbol->place)) {
        add_reference(recorder, reference.name, reference.place, definition);
    }
}

void xref_note_macro(struct xref_recorder *recorder, const struct name *name, place_t place,
                     place_t defined_at)
{
    int definition = XREF_NONE;
    if (defined_at != NO_PLACE) {
        definition = find_definition(recorder, name, defined_at, XREF_MACRO, XREF_GLOBAL_SCOPE);
    }
    if (place != defined_at) {
        add_reference(recorder, name, place, definition);
    }
}

static void open_scope(struct xref_recorder *recorder, size_t depth, const struct name *name,
                       struct source_range range, bool is_block)
{
    struct xref *found = &recorder->found;
    struct entry_key key = {LIST_SCOPES, range.start, name ? name->index : 0, is_block};
    size_t index = index_of(recorder, key, found->scopes.count);
    if (index == found->scopes.count) {
        *VECTOR_ADD(found->scopes) = (struct xref_scope){name ? name->text : NULL, range,
                                                         recorder->open_scopes.items[depth - 1]};
    }
    set_open_scope(recorder, depth, index);
}

void xref_enter_frame(struct xref_recorder *recorder, const struct frame *frame)
{
    struct source_range range;
    if (frame->source) {
        range = (struct source_range){frame->source->start,
                                      frame->source->start + frame->source->length};
    } else {
        /* A value macro's statements lie between its MACRO and its ENDMACRO. */
        range = range_of_token(recorder->sources, recorder->syntax, frame->unit.end->place);
        range.start = frame->unit.begin[-1].place;
    }
    open_scope(recorder, frame->scope_depth, frame->macro, range, false);
}

void xref_open_block(struct xref_recorder *recorder, size_t depth, const struct scope *scope)
{
    place_t start = scope->opener->place;
    open_scope(recorder, depth, scope->name, (struct source_range){start, start}, true);
}

void xref_close_block(struct xref_recorder *recorder, size_t depth, place_t closer)
{
    struct xref_scope *scope = &recorder->found.scopes.items[recorder->open_scopes.items[depth]];
    if (closer >= scope->range.end && sources_find(recorder->sources, closer) ==
                                          sources_find(recorder->sources, scope->range.start)) {
        scope->range.end = range_of_token(recorder->sources, recorder->syntax, closer).end;
    }
}

/* Many entries may share one long name or string, so each is copied once. */
static const char *keep(struct names *texts, const char *text)
{
    return text ? names_intern_text(texts, text)->text : NULL;
}

void xref_finish(struct xref_recorder *recorder, struct xref *xref)
{
    *xref = recorder->found;
    VECTOR_EACH (scope, xref->scopes) {
        scope->name = keep(&xref->texts, scope->name);
    }
    VECTOR_EACH (definition, xref->definitions) {
        const struct name *name = names_intern_text(&xref->texts, definition->name);
        definition->name = name->text;
        definition->range = range_of_name(recorder, name, definition->range.start);
        definition->string = keep(&xref->texts, definition->string);
    }
    VECTOR_EACH (reference, xref->references) {
        const struct name *name = names_intern_text(&xref->texts, reference->name);
        reference->name = name->text;
        reference->range = range_of_name(recorder, name, reference->range.start);
    }
    NAME_MAP_FREE(recorder->overflow);
    free(recorder->entries.items);
    free(recorder->buckets.items);
    free(recorder->open_scopes.items);
    free(recorder);
}

void xref_free(struct xref *xref)
{
    free(xref->scopes.items);
    free(xref->definitions.items);
    free(xref->references.items);
    names_free(&xref->texts);
    *xref = (struct xref){0};
}
