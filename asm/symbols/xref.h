/*
 * Cross-references, for an editor: where each name is defined and used. They come from the last
 * pass, even one with errors. Text that was not run, such as a false IF or a macro that nothing
 * calls, has none. A place that was run many times has one entry. Ranges are in the program's
 * sources.
 */
#ifndef TWIN8_ASM_SYMBOLS_XREF_H
#define TWIN8_ASM_SYMBOLS_XREF_H

#include "base/names.h"
#include "base/source.h"

#include <stdbool.h>

enum { XREF_GLOBAL_SCOPE = 0, XREF_NONE = -1 };

struct xref_scope {
    const char *name;          /* of a SCOPE or a macro; else NULL */
    struct source_range range; /* empty for the global scope */
    int parent;                /* where it was first entered from; XREF_NONE for the global scope */
};

enum xref_kind {
    XREF_LABEL,
    XREF_CONSTANT,
    XREF_VARIABLE,
    XREF_PARAMETER, /* of a macro, or a loop's variable */
    XREF_BUILT_IN,
    XREF_MACRO,

    /* To the assembler these are only parts of other names. The language server adds them. */
    XREF_SCOPE,
    XREF_STRUCT,
};

/* A name in a SCOPE is defined once more, at the same range, as scope.name. */
struct xref_definition {
    const char *name;
    enum xref_kind kind;
    struct source_range range; /* of the name; empty if it is built in or from the options */
    int scope;

    /* The last value that it had. */
    enum { XREF_NO_VALUE, XREF_NUMBER, XREF_STRING } value_type;
    double number;
    const char *string;
    bool has_other_values;
};

/* A use, or a later assignment. One place may have several, as in a macro. */
struct xref_reference {
    const char *name;
    struct source_range range;
    int definition; /* XREF_NONE if the name is undefined */
};

/* All zeros is empty. An `int` above is an index here. Each list is in the order first met. */
struct xref {
    struct names texts; /* holds the names and strings */
    VECTOR(struct xref_scope) scopes;
    VECTOR(struct xref_definition) definitions;
    VECTOR(struct xref_reference) references;
};

void xref_free(struct xref *xref);

#endif
