/*
 * The stack of open scopes, and which symbols it makes visible. The nth scope that a pass opens is
 * the nth of the pass before, and starts with that one's symbols: that is how a label is seen
 * before its definition.
 */
#ifndef TWIN8_ASM_SYMBOLS_SCOPES_H
#define TWIN8_ASM_SYMBOLS_SCOPES_H

#include "asm/symbols/symbols.h"

enum scope_kind {
    SCOPE_OUTSIDE, /* built-in symbols, and definitions that the source may override */
    SCOPE_GLOBAL,
    SCOPE_BRACES,
    SCOPE_NAMED,
    SCOPE_TEST,
    SCOPE_RANGE_ITERATION,
    SCOPE_VALUE_MACRO,

    /* These hold only @names. */
    SCOPE_FILE,
    SCOPE_TEXT_MACRO,
    SCOPE_COUNT_ITERATION,

    SCOPE_KIND_COUNT,
};

enum { OUTSIDE_DEPTH, GLOBAL_DEPTH };

/* What lasts of a scope from pass to pass. Most scopes define nothing, and have none. */
struct scope_record {
    struct symbol *symbols;
    const struct symbol *owner; /* the label before it, which names its labels in symbol files */
};

enum { NO_RECORD = 0 };

struct loop {
    struct symbol *variable;
    double value;
    double last;
    double step;
};

struct scope {
    enum scope_kind kind;
    const struct statement *opener;
    uint32_t number; /* how many scopes the pass opened before it */
    uint32_t record;
    uint16_t name_depth; /* of the scope that takes ordinary names: often its own */
    struct symbol *parameters;
    const struct symbol *owner; /* as in its record */
    const struct symbol *last_label;
    const struct name *name; /* of SCOPE_NAMED */
    struct loop loop;        /* of an iteration */
};

/* The outermost two stay open from pass to pass, which saves binding every global again. */
void scopes_begin_pass(struct symbols *symbols);

struct scope *scope_open(struct symbols *symbols, enum scope_kind kind,
                         const struct statement *opener);
void scope_close(struct symbols *symbols);

/* For a loop's next turn: as closing the innermost scope and opening another like it. */
void scope_reopen(struct symbols *symbols);

static inline struct scope *scope_innermost(struct symbols *symbols)
{
    return VECTOR_LAST(symbols->open);
}

static inline struct scope_record *scope_record(const struct symbols *symbols, uint32_t number)
{
    return &symbols->records.items[number - 1];
}

/* Creates a symbol that lasts, and makes it visible if `is_visible`. */
struct symbol *scope_add_symbol(struct symbols *symbols, struct name *name, size_t depth,
                                bool is_visible);

/* The symbol of that name in the scope at that depth, or NULL. */
static inline struct symbol *scope_find_symbol(const struct symbols *symbols,
                                               const struct name *name, size_t depth)
{
    struct symbol *symbol = symbol_innermost(symbols, name);
    while (symbol && symbol->depth > depth) {
        symbol = symbol->outer;
    }
    return symbol && symbol->depth == depth ? symbol : NULL;
}

struct argument {
    struct value value;
    uint8_t depends_on;
};

/* Visible until it is removed or, if it is a parameter, until the innermost scope closes. */
struct symbol *scope_add_temporary(struct symbols *symbols, struct name *name, place_t place,
                                   struct value value);
void scope_add_parameter(struct symbols *symbols, struct name *name, place_t place,
                         const struct argument *argument);
void scope_remove_temporary(struct symbols *symbols, struct symbol *symbol);

#endif
