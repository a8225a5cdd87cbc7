/*
 * Files are parsed before their macros are known, so what was taken for a keyword or for a label
 * with no colon may turn out to be a call.
 */
#ifndef TWIN8_ASM_MACROS_HIDDEN_CALLS_H
#define TWIN8_ASM_MACROS_HIDDEN_CALLS_H

#include "parser/tree.h"

struct engine;
struct macro;

/* The macro that a keyword's statement really calls, or NULL. */
const struct macro *hiding_macro(struct engine *engine, const struct statement *statement);

/* Each makes the call, and returns true, if the statement's first word is a macro's name. */
bool run_if_hidden(struct engine *engine, const struct statement *statement);
bool run_if_bare_call(struct engine *engine, const struct statement *label);

/* Whether it names an instruction, a directive or a macro. */
bool is_statement_name(struct engine *engine, struct name *name);

#endif
