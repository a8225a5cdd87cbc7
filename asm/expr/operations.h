/* The operators and functions. Only the evaluator's own files include this. */
#ifndef TWIN8_ASM_EXPR_OPERATIONS_H
#define TWIN8_ASM_EXPR_OPERATIONS_H

#include "asm/expr/evaluate.h"

/* arithmetic.c */
struct value checked_real(struct evaluator *evaluator, const struct expr *expr, double real);

/* functions.c */
struct value apply_number_function(struct evaluator *evaluator, const struct expr *expr,
                                   const struct value *operands);

/* strings.c */
struct value apply_string_function(struct evaluator *evaluator, const struct expr *expr,
                                   const struct value operands[]);
struct value join_strings(struct evaluator *evaluator, place_t place, const struct string *left,
                          const struct string *right);

/*
 * For `a + s + b`, where `own` is `a + s`: returns b, and sets `before` to a. If a is not a plain
 * string, it returns the whole sum, and `before` is unknown.
 */
struct value evaluate_addends(struct evaluator *evaluator, const struct expr *sum,
                              const struct expr *own, struct value *before);

#endif
