/* IF and its arms, and skipping statements after an error. */
#ifndef TWIN8_ASM_DIRECTIVES_CONDITIONALS_H
#define TWIN8_ASM_DIRECTIVES_CONDITIONALS_H

#include "parser/tree.h"

struct engine;

/* Goes on at `to`, and keeps what the skipped statements would have done from causing errors. */
void skip_after_error(struct engine *engine, const struct statement *from,
                      const struct statement *to);

/* The ENDIF that this arm leads to, or the statement that says that there is none. */
const struct statement *find_endif(struct engine *engine, const struct statement *arm);

#endif
