#include "asm/symbols/scopes.h"

#include "asm/core/limits.h"
#include "asm/core/report.h"
#include "asm/symbols/symbols.h"
#include "asm/symbols/xref_recorder.h"

#include <stdlib.h>

static inline void bind(struct symbols *symbols, struct symbol *symbol)
{
    struct symbol **link = NAME_TABLE_AT(symbols->innermost, symbol->name);
    while (*link && (*link)->depth > symbol->depth) {
        link = &(*link)->outer;
    }
    symbol->outer = *link;
    *link = symbol;
}

static void unbind(struct symbols *symbols, const struct symbol *symbol)
{
    struct symbol **link = &symbols->innermost.items[symbol->name->index];
    while (*link != symbol) {
        link = &(*link)->outer;
    }
    *link = symbol->outer;
}

static const struct symbol *latest_label(const struct symbols *symbols, const struct scope *scope)
{
    const struct scope *holder = &symbols->open.items[scope->name_depth];
    return holder->last_label ? holder->last_label : symbols->records.items[holder->record].owner;
}

static struct scope *push_scope(struct symbols *symbols, enum scope_kind kind,
                                const struct statement *opener)
{
    size_t depth = symbols->open.count;
    size_t index = symbols->opened_count++;
    if (index == symbols->records.count) {
        *VECTOR_ADD(symbols->records) = (struct scope_record){0};
        limits_charge_memory(symbols->limits, 2 * sizeof(struct scope_record));
    }
    struct scope *scope = VECTOR_ADD(symbols->open);
    scope->kind = kind;
    scope->opener = opener;
    scope->record = index;
    scope->name_depth = kind >= SCOPE_FILE ? scope[-1].name_depth : depth;
    scope->parameters = NULL;
    scope->last_label = NULL;
    scope->name = NULL;

    struct scope_record *record = &symbols->records.items[index];
    record->owner = depth > 0 ? latest_label(symbols, scope - 1) : NULL;
    for (struct symbol *symbol = record->symbols; symbol; symbol = symbol->next) {
        symbol->depth = depth;
        bind(symbols, symbol);
    }
    return scope;
}

void scopes_begin_pass(struct symbols *symbols)
{
    if (symbols->open.count == 0) {
        push_scope(symbols, SCOPE_OUTSIDE, NULL);
        push_scope(symbols, SCOPE_GLOBAL, NULL);
    }
    symbols->open.items[GLOBAL_DEPTH].last_label = NULL;
    symbols->opened_count = symbols->open.count;
}

struct scope *scope_open(struct symbols *symbols, enum scope_kind kind,
                         const struct statement *opener)
{
    if (symbols->open.count > NESTING_LIMIT) {
        report_fatal(symbols->reporter, DIAG_LIMIT, opener->place,
                     "macros, includes, loops and scopes are over the limit of %d deep",
                     NESTING_LIMIT);
    }
    return push_scope(symbols, kind, opener);
}

void scope_close(struct symbols *symbols)
{
    struct scope *scope = scope_innermost(symbols);
    while (scope->parameters) {
        struct symbol *parameter = scope->parameters;
        scope->parameters = parameter->next;
        scope_remove_temporary(symbols, parameter);
    }
    const struct scope_record *record = &symbols->records.items[scope->record];
    for (const struct symbol *symbol = record->symbols; symbol; symbol = symbol->next) {
        unbind(symbols, symbol);
    }
    symbols->open.count--;
}

struct symbol *scope_add_symbol(struct symbols *symbols, struct name *name, size_t depth,
                                bool is_visible)
{
    struct symbol *symbol = ARENA_NEW(symbols->arena, struct symbol);
    symbol->name = name;
    symbol->depth = depth;
    symbol->record = symbols->open.items[depth].record;
    if (is_visible) {
        struct scope_record *record = &symbols->records.items[symbol->record];
        symbol->next = record->symbols;
        record->symbols = symbol;
        bind(symbols, symbol);
    }
    *VECTOR_ADD(symbols->all) = symbol;
    limits_charge_memory(symbols->limits, sizeof *symbol + 2 * sizeof(void *));
    return symbol;
}

struct symbol *scope_add_temporary(struct symbols *symbols, struct name *name, place_t place,
                                   struct value value)
{
    struct symbol *symbol = symbols->spare;
    if (symbol) {
        symbols->spare = symbol->next;
    } else {
        symbol = ARENA_NEW(symbols->arena, struct symbol);
    }
    *symbol = (struct symbol){
        .name = name,
        .value = value_shared(value),
        .place = place,
        .depth = scope_innermost(symbols)->name_depth,
        .defined_pass = symbols->pass,
        .kind = SYMBOL_TEMPORARY,
    };
    bind(symbols, symbol);
    if (symbols->recorder) {
        xref_note_symbol(symbols->recorder, (struct reference){.name = name, .place = place},
                         symbol);
    }
    return symbol;
}

void scope_add_parameter(struct symbols *symbols, struct name *name, place_t place,
                         struct value value, uint8_t depends_on)
{
    struct scope *scope = scope_innermost(symbols);
    struct symbol *symbol = scope_add_temporary(symbols, name, place, value);
    symbol->depends_on = depends_on;
    symbol->next = scope->parameters;
    scope->parameters = symbol;
}

void scope_remove_temporary(struct symbols *symbols, struct symbol *symbol)
{
    unbind(symbols, symbol);
    symbol->next = symbols->spare;
    symbols->spare = symbol;
}
