/*
 * What the two kinds of macro share. A value macro's arguments are evaluated, and its body is
 * parsed once. A text macro's are pasted into its body, which is parsed for each set of them.
 */
#ifndef TWIN8_ASM_MACROS_MACROS_H
#define TWIN8_ASM_MACROS_MACROS_H

#include "asm/core/limits.h"
#include "parser/tree.h"

struct engine;

struct text_slice {
    const char *start;
    size_t length;
};

struct parameter {
    struct name *name; /* NULL for one known only as \0, \1... */
    place_t place;
    bool has_default;
    const struct expr *default_value;
    struct text_slice default_text;
};

enum { NO_PARAMETER = -1 };

/* A stretch of a text macro's body, then perhaps an argument. */
struct piece {
    struct text_slice text;
    int parameter;
};

struct macro {
    struct macro *next; /* of the same name */
    const struct statement *definition;
    struct name *name;
    uint16_t defined_pass;
    bool is_invalid; /* its name or parameters had an error, so calls do nothing */
    size_t parameter_count;
    struct parameter *parameters;
    struct text_slice body;
    place_t body_place;
    const struct piece *pieces; /* of a text macro's body */
    size_t piece_count;
    const struct expansion *first_expansion;
};

/* The record of this definition, which lasts from pass to pass. NULL after an error. */
struct macro *macro_for_definition(struct engine *engine, const struct statement *definition,
                                   bool *is_new);

/* Makes it callable for the rest of the pass, or of the test that defines it. */
void macro_publish(struct engine *engine, struct macro *macro);

void macro_report_repeat(struct engine *engine, const struct macro *macro,
                         const struct macro *earlier);

/* The first, from this one down its list, that this pass has defined; or NULL. */
struct macro *macro_first_callable(const struct engine *engine, struct macro *macro);

/* Of those that can be called, the one that best suits that many arguments; or NULL. */
struct macro *macro_best_fit(struct engine *engine, const struct name *name, size_t argument_count);

/* The same, for a call. NULL after an error. */
struct macro *macro_for_call(struct engine *engine, const struct name *name, place_t place,
                             size_t argument_count);

enum { USES_DEFAULT = -1 };

/*
 * `names` says which parameter each argument named, or holds NULL. Sets, for each parameter, which
 * argument it gets.
 */
bool macro_match(struct engine *engine, const struct macro *macro, const struct name *const names[],
                 size_t argument_count, int chosen[PARAMETER_LIMIT]);

/* Sets the pieces, and raises the count of parameters to cover any \N among them. */
void macro_cut_body(struct engine *engine, struct macro *macro,
                    const struct parameter parameters[]);

/* Calls the macro that is named at `name_place` in the statement, with the rest of the line. */
void call_text_macro(struct engine *engine, const struct statement *statement, place_t name_place,
                     const struct name *name);

#endif
