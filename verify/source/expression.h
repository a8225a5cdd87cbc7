/*
 * Evaluates an expression that is given from outside the source, as on a command line. It is read
 * by the assembler's parser and evaluator, in the usual syntax of the program's machine, and its
 * names are the program's symbols.
 */
#ifndef TWIN8_VERIFY_SOURCE_EXPRESSION_H
#define TWIN8_VERIFY_SOURCE_EXPRESSION_H

#include "verify/source/places.h"

struct expression_context {
    const struct program *program;
    const struct block_tracker *blocks; /* for functions that read the machine; or NULL */
    const char *subject;                /* each error starts with it */
    struct diagnostics *diagnostics;
    uint64_t entry_frame; /* from which FRAME counts */
};

struct expression_result {
    double number;
    struct anchor anchor; /* the same as an address. A label plus a distance keeps its place */
};

/* False, with an error, unless it is a number. */
bool expression_evaluate(const struct expression_context *context, const char *text,
                         struct expression_result *result);

/* The same for a debugger, with a machine. The rules are those of docs/conditions.md, and a
 * register may be named by itself. */
bool expression_evaluate_condition(const struct expression_context *context, const char *text,
                                   struct expression_result *result);

/* The number as an address, in the symbol's place if there is a symbol and it has one. */
struct anchor expression_anchor(const struct program_symbol *base, double number);

#endif
