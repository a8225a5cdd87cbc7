/* Expressions during an assembly: what the evaluator is told of names, addresses and files. */
#ifndef TWIN8_ASM_CORE_EVALUATION_H
#define TWIN8_ASM_CORE_EVALUATION_H

#include "asm/symbols/symbols.h"

struct engine;

/* Sets up engine->evaluator for a pass. */
void evaluation_begin_pass(struct engine *engine);

struct reference evaluate_name_slowly(struct engine *engine, const struct expr *name);

/* Works out any {expressions} in the name. */
static inline struct reference evaluate_name(struct engine *engine, const struct expr *name)
{
    if (is_fixed_name(name)) {
        return (struct reference){name->name, name->op == OP_LOCAL, name->detail, name->place};
    }
    return evaluate_name_slowly(engine, name);
}

/* The same for a name that is being defined, which may hold no forward reference. */
struct reference evaluate_defined_name(struct engine *engine, const struct expr *name);

/* NULL unless the expression is just the name of a label. */
const struct symbol *label_named_by(struct engine *engine, const struct expr *expr);

/* For what decides the layout, and so must be known at its line. */
struct value evaluate_layout(struct engine *engine, const struct expr *expr);
bool evaluate_layout_in_range(struct engine *engine, const struct expr *expr, const char *what,
                              int64_t least, int64_t most, int64_t *integer);

/* Text from outside any file. Its errors are shown at `origin`'s line, or else under `label`. */
struct value evaluate_text(struct engine *engine, const char *text, size_t length,
                           const char *label, place_t origin);

/* The time of the assembly, in strftime()'s format. */
struct value time_text(struct engine *engine, const char *format);

#endif
