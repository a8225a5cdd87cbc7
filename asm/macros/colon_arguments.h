/*
 * In `m a : b`, pyz80 passes the colon and the rest as text. That is kept unless the macro could
 * never assemble with it; only then does the colon end the call.
 */
#ifndef TWIN8_ASM_MACROS_COLON_ARGUMENTS_H
#define TWIN8_ASM_MACROS_COLON_ARGUMENTS_H

#include "parser/tree.h"

struct engine;

/* Whether running it must come to a statement that did not parse. */
bool is_sure_to_fail(struct engine *engine, struct unit unit);

/* `colon`, in the present statement's text, is being passed. */
void warn_of_statement_in_argument(struct engine *engine, const char *colon);

#endif
