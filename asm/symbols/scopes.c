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
    return holder->last_label ? holder->last_label : holder->owner;
}

static void bind_record(struct symbols *symbols, const struct scope *scope)
{
    struct scope_record *record = scope_record(symbols, scope->record);
    record->owner = scope->owner;
    for (struct symbol *symbol = record->symbols; symbol; symbol = symbol->next) {
        symbol->depth = symbols->open.count - 1;
        bind(symbols, symbol);
    }
}

static inline void unbind_record(struct symbols *symbols, const struct scope *scope)
{
    if (scope->record != NO_RECORD) {
        const struct scope_record *record = scope_record(symbols, scope->record);
        for (const struct symbol *symbol = record->symbols; symbol; symbol = symbol->next) {
            unbind(symbols, symbol);
        }
    }
}

/* The nth scope of a pass starts with the symbols of the nth scope of the pass before. */
static inline void take_next_number(struct symbols *symbols, struct scope *scope)
{
    scope->number = symbols->opened_count++;
    scope->last_label = NULL;
    if (scope->number == symbols->record_of_scope.count) {
        *VECTOR_ADD(symbols->record_of_scope) = NO_RECORD;
        limits_charge_memory(symbols->limits, 2 * sizeof(struct scope_record));
    }
    scope->record = symbols->record_of_scope.items[scope->number];
    if (scope->record != NO_RECORD) {
        bind_record(symbols, scope);
    }
}

static inline struct scope *push_scope(struct symbols *symbols, enum scope_kind kind,
                                       const struct statement *opener)
{
    size_t depth = symbols->open.count;
    struct scope *scope = VECTOR_ADD(symbols->open);
    scope->kind = kind;
    scope->opener = opener;
    scope->name_depth = kind >= SCOPE_FILE ? scope[-1].name_depth : depth;
    scope->parameters = NULL;
    scope->name = NULL;
    scope->owner = depth > 0 ? latest_label(symbols, scope - 1) : NULL;
    take_next_number(symbols, scope);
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
    unbind_record(symbols, scope);
    symbols->open.count--;
}

void scope_reopen(struct symbols *symbols)
{
    struct scope *scope = scope_innermost(symbols);
    unbind_record(symbols, scope);
    scope->owner = latest_label(symbols, scope - 1);
    take_next_number(symbols, scope);
}

static uint32_t record_of(struct symbols *symbols, struct scope *scope)
{
    if (scope->record == NO_RECORD) {
        *VECTOR_ADD(symbols->records) = (struct scope_record){.owner = scope->owner};
        scope->record = symbols->records.count;
        symbols->record_of_scope.items[scope->number] = scope->record;
    }
    return scope->record;
}

struct symbol *scope_add_symbol(struct symbols *symbols, struct name *name, size_t depth,
                                bool is_visible)
{
    struct symbol *symbol = ARENA_NEW(symbols->arena, struct symbol);
    symbol->name = name;
    symbol->depth = depth;
    symbol->record = record_of(symbols, &symbols->open.items[depth]);
    if (is_visible) {
        struct scope_record *record = scope_record(symbols, symbol->record);
        symbol->next = record->symbols;
        record->symbols = symbol;
        bind(symbols, symbol);
    }
    *VECTOR_ADD(symbols->all) = symbol;
    limits_charge_memory(symbols->limits, sizeof *symbol + 2 * sizeof(void *));
    return symbol;
}

/* Inlined, as a macro's call makes one for each argument. */
__attribute__((always_inline)) static inline struct symbol *
add_temporary(struct symbols *symbols, struct name *name, place_t place, const struct value *value)
{
    struct symbol *symbol = symbols->spare;
    if (symbol) {
        symbols->spare = symbol->next;
    } else {
        symbol = arena_take(symbols->arena, sizeof *symbol);
    }
    *symbol = (struct symbol){
        .name = name,
        .place = place,
        .depth = scope_innermost(symbols)->name_depth,
        .defined_pass = symbols->pass,
        .kind = SYMBOL_TEMPORARY,
    };
    symbol->value = *value;
    value_share(value);
    bind(symbols, symbol);
    return symbol;
}

static void note_temporary(struct symbols *symbols, const struct symbol *symbol)
{
    if (symbols->recorder) {
        xref_note_symbol(symbols->recorder,
                         (struct reference){.name = symbol->name, .place = symbol->place}, symbol);
    }
}

struct symbol *scope_add_temporary(struct symbols *symbols, struct name *name, place_t place,
                                   struct value value)
{
    struct symbol *symbol = add_temporary(symbols, name, place, &value);
    note_temporary(symbols, symbol);
    return symbol;
}

void scope_add_parameter(struct symbols *symbols, struct name *name, place_t place,
                         const struct argument *argument)
{
    struct symbol *symbol = add_temporary(symbols, name, place, &argument->value);
    struct scope *scope = scope_innermost(symbols);
    symbol->depends_on = argument->depends_on;
    if (argument->value.type == VALUE_UNKNOWN) {
        symbol->depends_on |= DEPENDS_ON_FORWARD;
    }
    symbol->next = scope->parameters;
    scope->parameters = symbol;
    note_temporary(symbols, symbol);
}

void scope_remove_temporary(struct symbols *symbols, struct symbol *symbol)
{
    unbind(symbols, symbol);
    symbol->next = symbols->spare;
    symbols->spare = symbol;
}
