/* The scopes that statements open and close. They are paired as they run. */
#ifndef TWIN8_ASM_DIRECTIVES_BLOCKS_H
#define TWIN8_ASM_DIRECTIVES_BLOCKS_H

#include "asm/symbols/scopes.h"

struct engine;

void open_test_scope(struct engine *engine, const struct statement *statement);
void block_open_iteration(struct engine *engine, enum scope_kind kind,
                          const struct statement *statement, struct loop loop);

/* The scope that the statement closes, or NULL. Any that are still open within it are errors. */
struct scope *block_ended_by(struct engine *engine, const struct statement *statement,
                             enum scope_kind wanted);

/* Ends the turn of the innermost loop, and goes back for another. */
void block_next_iteration(struct engine *engine);

/* Closes the innermost scope, and ends its loop or test. */
void block_finish(struct engine *engine);

/* Each of them is an error. */
void blocks_close_above(struct engine *engine, size_t depth);

#endif
