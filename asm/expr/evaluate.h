/*
 * Expressions become values. The evaluator knows operators and pure functions, and asks its host
 * for all else: so the same one serves an assembly (core/evaluation.c) and a running machine
 * (testing/machine_state.c). Each function reports its own errors.
 */
#ifndef TWIN8_ASM_EXPR_EVALUATE_H
#define TWIN8_ASM_EXPR_EVALUATE_H

#include "asm/core/limits.h"
#include "asm/expr/value.h"
#include "asm/symbols/symbols.h"
#include "base/buffer.h"
#include "base/diagnostic_ids.h"

struct evaluator_host {
    /* NULL if the expressions are frozen, and so hold no names. */
    struct value (*evaluate_symbol)(void *context, const struct expr *name);

    /* For an address, the machine's state, or a function that needs files, symbols or the clock. */
    struct value (*evaluate)(void *context, const struct expr *expr);
    void (*report)(void *context, enum diagnostic_id id, place_t place, const char *format,
                   va_list arguments);
    void *context;
};

struct evaluator {
    struct evaluator_host host;
    struct symbols *symbols; /* a fast path for names; if NULL, the host is asked for each */
    struct limits *limits;
    struct arena *arena; /* for the strings that it makes */
    bool has_32_bit_integers;
    bool stops_at_unknown; /* an operator with an unknown left side leaves its right unevaluated */
    uint32_t random_state; /* see random_seed() */
};

/* Returns false. */
bool evaluator_error(struct evaluator *evaluator, enum diagnostic_id id, place_t place,
                     const char *format, ...) PRINTF_FORMAT(4, 5) __attribute__((cold));

struct value evaluate_binary(struct evaluator *evaluator, const struct expr *expr);
struct value evaluate_slowly(struct evaluator *evaluator, const struct expr *expr);

/* Inlined, as most expressions are leaves, and each caller's are of much the same kind. */
__attribute__((always_inline)) static inline struct value evaluate(struct evaluator *evaluator,
                                                                   const struct expr *expr)
{
    if (expr->op <= OP_REAL) {
        return expr->op == OP_INTEGER ? integer_value(expr->integer) : real_value(expr->real);
    }
    if (expr->op == OP_SYMBOL) {
        struct symbols *symbols = evaluator->symbols;
        struct symbol *symbol = symbols ? symbol_if_settled(symbols, expr->name) : NULL;
        if (symbol) {
            symbol_count_reference(symbols, symbol);
            return symbol->value;
        }
    }
    bool is_binary = expr->op >= OP_FIRST_BINARY && expr->op < OP_FIRST_NUMBER_FUNCTION;
    return is_binary ? evaluate_binary(evaluator, expr) : evaluate_slowly(evaluator, expr);
}

/* The functions that return bool give false for an unknown value, as well as after an error. */

bool value_to_integer_slowly(struct evaluator *evaluator, struct value value, place_t place,
                             bool has_32_bits, int64_t *integer);

/* Cuts towards zero. With 32 bits, 2^31 and above wrap to negative numbers. */
static inline bool value_to_integer(struct evaluator *evaluator, struct value value, place_t place,
                                    bool has_32_bits, int64_t *integer)
{
    if (value.type == VALUE_INTEGER && value.integer == (int32_t)value.integer) {
        *integer = value.integer;
        return true;
    }
    if (value.type == VALUE_REAL && value.real >= INT32_MIN && value.real <= INT32_MAX) {
        *integer = (int32_t)value.real;
        return true;
    }
    return value_to_integer_slowly(evaluator, value, place, has_32_bits, integer);
}

static inline bool evaluate_integer(struct evaluator *evaluator, const struct expr *expr,
                                    int64_t *integer)
{
    return value_to_integer(evaluator, evaluate(evaluator, expr), expr->place,
                            evaluator->has_32_bit_integers, integer);
}

bool value_is_number(struct evaluator *evaluator, struct value value, place_t place);
bool value_is_string(struct evaluator *evaluator, struct value value, place_t place);

/* `what` names the thing in the error: "an address". */
bool check_range(struct evaluator *evaluator, place_t place, const char *what, int64_t integer,
                 int64_t least, int64_t most);
bool evaluate_in_range(struct evaluator *evaluator, const struct expr *expr, const char *what,
                       int64_t least, int64_t most, int64_t *integer);

/* A copy of the bytes; unknown, after an error, if it is over a limit. */
struct value make_string(struct evaluator *evaluator, place_t place, const void *bytes,
                         size_t length);

/*
 * For `LET s = a + s + b`, where s is that string and `own` the part of the sum that ends with it.
 * If it has room it is grown in place. Sets `room` to what the result has to spare, since
 * symbol_define() takes that away.
 */
struct value evaluate_growing(struct evaluator *evaluator, const struct expr *sum,
                              const struct expr *own, const struct string *string, uint32_t *room);

/* As STR$ writes it. */
void add_number_text(struct buffer *text, struct value number);

void random_seed(struct evaluator *evaluator, uint32_t seed);

#endif
