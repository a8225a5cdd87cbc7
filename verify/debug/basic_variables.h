/* BBC BASIC's variables and arrays, as they lie in the machine's RAM. */
#ifndef TWIN8_VERIFY_DEBUG_BASIC_VARIABLES_H
#define TWIN8_VERIFY_DEBUG_BASIC_VARIABLES_H

#include "verify/debug/variables.h"

/* Those of A% to Z% that are not 0, and all that are on the heap. */
void basic_variables_list(const struct machine *machine, struct arena *arena, variable_list *list);

void basic_variables_list_elements(const struct machine *machine, const struct variable *array,
                                   struct arena *arena, variable_list *list);

/* By a name such as `A%`, `name$`, `grid()` or `grid(1,2)`. */
bool basic_variables_find(const struct machine *machine, const char *name, struct arena *arena,
                          struct variable *variable);

void basic_variable_add_value(const struct machine *machine, const struct variable *variable,
                              struct buffer *out);

/*
 * Copies an expression, with the value of each numeric variable in place of its name. In machine
 * code only names that end in % are BASIC's.
 */
void basic_variables_substitute(const struct machine *machine, const char *text,
                                struct buffer *out);

enum { BASIC_NUMBER_SIZE = 5 };

/* The variable's bytes for that value. False, with an error, if it cannot hold that. */
bool basic_variable_encode(const struct variable *variable, double number,
                           uint8_t bytes[BASIC_NUMBER_SIZE], struct diagnostics *diagnostics);

#endif
