/*
 * The symbol table. Each name has its innermost visible symbol, which points at the one that it
 * hides, so a look-up is one step. Symbols last from pass to pass.
 */
#ifndef TWIN8_ASM_SYMBOLS_SYMBOLS_H
#define TWIN8_ASM_SYMBOLS_SYMBOLS_H

#include "asm/expr/value.h"
#include "base/name_table.h"
#include "parser/tree.h"

enum symbol_kind {
    SYMBOL_LABEL,
    SYMBOL_CONSTANT,
    SYMBOL_COUNTER,   /* may be set again */
    SYMBOL_VARIABLE,  /* the same, but may not be used before it is set */
    SYMBOL_TEMPORARY, /* a macro's parameter or a loop's variable */
    SYMBOL_CAPTURE,   /* its value says which; see testing/freeze.h */
    SYMBOL_BUILT_IN,
    SYMBOL_LOCAL_LIST,
};

/* Why a value may be wrong. A value that is calculated from another inherits its flags. */
enum dependency {
    DEPENDS_ON_FORWARD = 1,  /* a forward reference: it comes from further down the source */
    DEPENDS_ON_ERROR = 2,    /* an address, after an error that left out some bytes */
    DEPENDS_ON_COUNT = 4,    /* of cycles or packed bytes, which the first pass may get wrong */
    DEPENDS_ON_ROUTINE = 8,  /* a `.name` that several routines define; see dot_labels.h */
    DEPENDS_ON_LIBRARY = 16, /* a name from the library, which the source may yet define itself */
    DEPENDS_ON_MACHINE = 32, /* a CAPTURE, which has no value until the program runs */
};

/* What the expressions evaluated since symbols_begin_tracking() depend on. */
struct dependencies {
    uint8_t flags;
    const struct expr *forward_use; /* with DEPENDS_ON_FORWARD: the first, and what it named */
    const struct symbol *forward_symbol;
};

/* How an expression treats symbols that are defined further down. */
enum forward_rule {
    FORWARD_ALLOWED,
    FORWARD_AS_FALLBACK, /* they do not hide those defined so far */
    FORWARD_FORBIDDEN,   /* it decides the layout, so they are an error */
};

struct symbol {
    struct name *name;    /* as spelled where it was defined */
    struct symbol *outer; /* the one that it hides */
    struct symbol *next;  /* in its scope */
    struct value value;
    place_t place;
    uint32_t offset; /* of the output, when it was defined */
    uint32_t reference_count;
    uint32_t first_reference; /* when, on the clock in struct symbols */
    uint32_t record;          /* of its scope */
    uint16_t depth;
    uint16_t defined_pass;
    uint16_t forward_use_pass;    /* the last in which it was used before its definition */
    uint16_t compress_count : 15; /* these two are the cursor's, when it was defined */
    uint16_t is_in_compress : 1;
    uint8_t kind : 4;
    uint8_t is_in_named_scope : 1;
    uint8_t is_in_test : 1;
    uint8_t is_from_option : 1;     /* -D or -S, and not an imported file */
    uint8_t is_from_first_pass : 1; /* its value has been kept since */
    uint8_t depends_on : 6;         /* enum dependency */
    uint8_t is_pure : 1;            /* its expression drew no RND and gave no message */
    uint8_t is_dot_label : 1;       /* under its full name, which yields to the source's own */
};

struct symbols {
    NAME_TABLE(struct symbol *) innermost;
    uint16_t pass;               /* the number in `passes`, copied since every look-up needs it */
    VECTOR(struct symbol *) all; /* that last, in order of definition */
    struct symbol *spare;
    const struct symbol *last_used; /* by symbol_use() */

    /* See scopes.h. */
    VECTOR(struct scope) open;
    VECTOR(struct scope_record) records; /* numbered from 1 */
    VECTOR(uint32_t) record_of_scope;    /* by the scope's number */
    size_t opened_count;                 /* in this pass */

    enum forward_rule forward_rule;
    struct dependencies dependencies;
    size_t pending_count; /* used ahead of their definitions, which this pass has yet to reach */

    /* Uses are counted as pyz80 counts them, since its map files show it. */
    uint32_t reference_clock;
    bool counts_references;

    /* Which undefined names are errors. */
    bool only_warns_of_undefined;
    NAME_TABLE(bool) is_suppressed; /* an earlier error is why it is undefined */
    bool suppresses_all;            /* an error kept unknown names from being defined */
    VECTOR(const struct name *) reported;
    const struct expr *unresolved_use; /* the first that gave no value and no error */

    /* Borrowed. */
    struct names *names;
    struct arena *arena;
    const struct sources *sources;
    const struct rules *rules;
    const struct pass_cursor *cursor;
    const struct output *output;
    struct passes *passes;
    struct limits *limits;
    struct reporter *reporter;
    struct xref_recorder *recorder; /* NULL unless cross-references are wanted */
};

/* A name in the source, with any {expressions} in it worked out. */
struct reference {
    struct name *name; /* NULL if that could not be done */
    bool is_local;
    uint8_t direction;
    place_t place;
};

void symbols_begin_pass(struct symbols *symbols);

/* Asks for another pass if a forward reference named something that this pass did not define. */
void symbols_end_pass(struct symbols *symbols);

/* After a pass's other errors: a value that is still unknown must depend on itself. */
void symbols_report_unresolved(struct symbols *symbols);

void symbols_free(struct symbols *symbols);

/* Whichever pass defined it. NULL if none. */
static inline struct symbol *symbol_innermost(const struct symbols *symbols,
                                              const struct name *name)
{
    return NAME_TABLE_GET(symbols->innermost, name);
}

/* The quick look-up, for a name that this pass has defined from nothing in doubt. Otherwise NULL.
 */
static inline struct symbol *symbol_if_settled(const struct symbols *symbols,
                                               const struct name *name)
{
    struct symbol *symbol = symbol_innermost(symbols, name);
    return symbol && symbol->defined_pass == symbols->pass && !symbol->depends_on ? symbol : NULL;
}

/* The library's constants are built in, but give way to any definition in the source. */
static inline bool symbol_is_from_library(const struct symbol *symbol)
{
    return symbol->kind == SYMBOL_BUILT_IN && symbol->depends_on & DEPENDS_ON_LIBRARY;
}

static inline void symbol_count_reference(struct symbols *symbols, struct symbol *symbol)
{
    if (symbols->counts_references && symbol->reference_count++ == 0) {
        symbol->first_reference = symbols->reference_clock++;
    }
}

/* These bracket an evaluation whose dependencies matter. The second returns their flags. */
static inline void symbols_begin_tracking(struct symbols *symbols, enum forward_rule rule)
{
    symbols->forward_rule = rule;
    symbols->counts_references = true;
    symbols->dependencies.flags = 0;
}

static inline uint8_t symbols_end_tracking(struct symbols *symbols)
{
    symbols->forward_rule = FORWARD_ALLOWED;
    symbols->counts_references = symbols->pass > 1;
    return symbols->dependencies.flags;
}

/* Looks the name up for an expression, and notes what that now depends on. NULL if undefined. */
struct symbol *symbol_use(struct symbols *symbols, const struct expr *use,
                          struct reference reference);

/* For DEFINED(). */
bool symbol_is_defined(struct symbols *symbols, struct reference reference);

/* The visible symbol, without counting it as used. NULL if none. */
struct symbol *symbol_peek(const struct symbols *symbols, const struct name *name);

/* Returns NULL if the name could not be defined. */
struct symbol *symbol_define(struct symbols *symbols, struct reference reference, size_t depth,
                             enum symbol_kind kind, struct value value, uint8_t depends_on);

/* The same, for the name that is made for a dot label: see dot_labels.h. */
struct symbol *symbol_define_full_name(struct symbols *symbols, struct reference reference,
                                       size_t depth, enum symbol_kind kind, struct value value,
                                       uint8_t depends_on);

void symbol_report_repeat(struct symbols *symbols, struct reference reference,
                          const struct symbol *first);

/* Says nothing if the name has had its error, or is suppressed. */
void symbol_report_undefined(struct symbols *symbols, struct reference reference);

/* An error will keep these statements from running, so uses of their names give no more errors. */
void symbols_suppress(struct symbols *symbols, const struct statement *from,
                      const struct statement *to);

/* The same, where there is no telling which names would have been defined. */
void symbols_suppress_all(struct symbols *symbols);
bool symbols_is_suppressed(const struct symbols *symbols, const struct name *name);

#endif
