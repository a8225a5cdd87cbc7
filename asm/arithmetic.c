/* The binary operators. Two integers give an integer, where the operator can. */
#include "asm/evaluate.h"
#include "asm/report.h"

#include <math.h>
#include <string.h>

static struct value fail(struct engine *engine, const struct expr *expr, const char *complaint)
{
    report_error(engine, expr->place, "%s", complaint);
    return UNKNOWN_VALUE;
}

static struct value divided_by_zero(struct engine *engine, const struct expr *expr)
{
    return fail(engine, expr, "division by zero");
}

struct value checked_real(struct engine *engine, const struct expr *expr, double real)
{
    if (isfinite(real)) {
        return real_value(real);
    }
    return fail(engine, expr,
                isnan(real) ? "this has no real result" : "the result of this is out of range");
}

static struct value checked_integer(struct engine *engine, const struct expr *expr,
                                    bool has_overflowed, int64_t integer)
{
    return has_overflowed ? fail(engine, expr, "the result of this needs more than 64 bits")
                          : integer_value(integer);
}

/* `order` is -1, 0 or 1. */
static inline struct value compare(const struct expr *expr, int order)
{
    enum { LESS = 1, SAME = 2, MORE = 4 };
    static const uint8_t holds_if[OP_COUNT] = {
        [OP_EQUAL] = SAME,   [OP_NOT_EQUAL] = LESS | MORE,
        [OP_LESS] = LESS,    [OP_LESS_OR_EQUAL] = LESS | SAME,
        [OP_GREATER] = MORE, [OP_GREATER_OR_EQUAL] = MORE | SAME,
    };
    int truth = holds_if[expr->op] >> (order + 1) & 1;
    return integer_value(expr->detail == TRUE_IS_ONE ? truth : -truth);
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static struct value apply_to_strings(struct engine *engine, const struct expr *expr,
                                     struct value left, struct value right)
{
    if (left.type != right.type) {
        return fail(engine, expr, "this mixes a string and a number");
    }
    const struct string *a = left.string;
    const struct string *b = right.string;
    if (expr->op == OP_ADD) {
        return join_strings(engine, expr->place, a, b);
    }
    if (expr->op < OP_EQUAL) {
        return fail(engine, expr, "this operator takes numbers, not strings");
    }
    engine->steps_left -= a->length / BYTES_PER_STEP;
    int order = memcmp(a->bytes, b->bytes, a->length < b->length ? a->length : b->length);
    return compare(expr, order ? ORDER(order, 0) : ORDER(a->length, b->length));
}

static int32_t shift_left_32(int32_t value, int64_t count)
{
    if (count > 31 || count < -31) {
        return 0;
    }
    return count >= 0 ? (int32_t)((uint32_t)value << count) : value >> -count;
}

/* These give reals, so that arithmetic on their results rounds as BeebAsm's does. */
static struct value apply_32(struct engine *engine, const struct expr *expr, int64_t a, int64_t b)
{
    switch (expr->op) {
    case OP_DIVIDE_32:
        return b ? real_value((int32_t)(a / b)) : divided_by_zero(engine, expr);
    case OP_MODULO_32:
        return b ? real_value(a % b) : divided_by_zero(engine, expr);
    case OP_SHIFT_LEFT_32:
        return real_value(shift_left_32(a, b));
    case OP_SHIFT_RIGHT_32:
        return real_value(shift_left_32(a, -b));
    case OP_AND_32:
        return real_value(a & b);
    case OP_OR_32:
        return real_value(a | b);
    default:
        return real_value(a ^ b);
    }
}

static struct value apply_16(struct engine *engine, const struct expr *expr, uint16_t a, uint16_t b)
{
    switch (expr->op) {
    case OP_DIVIDE_16:
        return b ? integer_value(a / b) : divided_by_zero(engine, expr);
    case OP_MODULO_16:
        return b ? integer_value(a % b) : divided_by_zero(engine, expr);
    case OP_SHIFT_RIGHT_16:
        return integer_value(b < 16 ? a >> b : 0);
    default:
        return compare(expr, ORDER(a, b));
    }
}

static struct value integer_power(struct engine *engine, const struct expr *expr, int64_t base,
                                  int64_t exponent)
{
    int64_t result = 1;
    bool has_overflowed = false;
    for (; exponent > 0; exponent >>= 1) {
        if (exponent & 1) {
            has_overflowed |= __builtin_mul_overflow(result, base, &result);
        }
        if (exponent > 1) {
            has_overflowed |= __builtin_mul_overflow(base, base, &base);
        }
    }
    return checked_integer(engine, expr, has_overflowed, result);
}

static struct value integer_shift(struct engine *engine, const struct expr *expr, int64_t a,
                                  int64_t b)
{
    if (b < 0) {
        return fail(engine, expr, "a shift cannot be by a negative count");
    }
    int count = b < 63 ? b : 63;
    if (expr->op == OP_SHIFT_RIGHT) {
        return integer_value(a >> count);
    }
    int64_t shifted = (int64_t)((uint64_t)a << count);
    return checked_integer(engine, expr, shifted >> count != a || (a && b > count), shifted);
}

/* Rounds down, so the remainder has the sign of the divisor. */
static struct value integer_floor_divide(struct engine *engine, const struct expr *expr, int64_t a,
                                         int64_t b)
{
    if (b == 0) {
        return divided_by_zero(engine, expr);
    }
    if (b == -1 && a == INT64_MIN) {
        return checked_integer(engine, expr, true, 0);
    }
    bool rounds_up = a % b != 0 && (a < 0) != (b < 0);
    return integer_value(expr->op == OP_FLOOR_DIVIDE ? a / b - rounds_up : a % b + rounds_up * b);
}

static struct value real_floor_divide(struct engine *engine, const struct expr *expr, double a,
                                      double b)
{
    if (b == 0) {
        return divided_by_zero(engine, expr);
    }
    double remainder = fmod(a, b);
    if (remainder != 0 && (remainder < 0) != (b < 0)) {
        remainder += b;
    }
    return checked_real(engine, expr,
                        expr->op == OP_FLOOR_DIVIDE ? round((a - remainder) / b) : remainder);
}

static inline struct value apply_to_reals(struct engine *engine, const struct expr *expr, double a,
                                          double b)
{
    switch (expr->op) {
    case OP_ADD:
        return checked_real(engine, expr, a + b);
    case OP_SUBTRACT:
        return checked_real(engine, expr, a - b);
    case OP_MULTIPLY:
        return checked_real(engine, expr, a * b);
    case OP_DIVIDE:
        return b != 0 ? checked_real(engine, expr, a / b) : divided_by_zero(engine, expr);
    case OP_FLOOR_DIVIDE:
    case OP_FLOOR_MODULO:
        return real_floor_divide(engine, expr, a, b);
    case OP_POWER:
    case OP_REAL_POWER:
        return checked_real(engine, expr, pow(a, b));
    default:
        if (expr->op >= OP_EQUAL) {
            return compare(expr, ORDER(a, b));
        }
        return fail(engine, expr, "this operator takes integers, but / gives a real; use //");
    }
}

static struct value apply_to_integers(struct engine *engine, const struct expr *expr, int64_t a,
                                      int64_t b)
{
    int64_t result = 0;
    bool has_overflowed = false;
    switch (expr->op) {
    case OP_ADD:
        has_overflowed = __builtin_add_overflow(a, b, &result);
        return checked_integer(engine, expr, has_overflowed, result);
    case OP_SUBTRACT:
        has_overflowed = __builtin_sub_overflow(a, b, &result);
        return checked_integer(engine, expr, has_overflowed, result);
    case OP_MULTIPLY:
        has_overflowed = __builtin_mul_overflow(a, b, &result);
        return checked_integer(engine, expr, has_overflowed, result);
    case OP_FLOOR_DIVIDE:
    case OP_FLOOR_MODULO:
        return integer_floor_divide(engine, expr, a, b);
    case OP_POWER:
        return b >= 0 ? integer_power(engine, expr, a, b) : apply_to_reals(engine, expr, a, b);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return integer_shift(engine, expr, a, b);
    case OP_AND:
    case OP_CHAIN:
        return integer_value(a & b);
    case OP_OR:
        return integer_value(a | b);
    case OP_XOR:
        return integer_value(a ^ b);
    default:
        return expr->op >= OP_EQUAL ? compare(expr, ORDER(a, b))
                                    : apply_to_reals(engine, expr, a, b);
    }
}

static struct value apply(struct engine *engine, const struct expr *expr, struct value left,
                          struct value right)
{
    if (left.type == VALUE_STRING || right.type == VALUE_STRING) {
        return apply_to_strings(engine, expr, left, right);
    }
    bool is_narrow =
        expr->op >= OP_EQUAL ? expr->detail == COMPARES_WORDS : expr->op >= OP_DIVIDE_32;
    if (is_narrow) {
        int64_t a;
        int64_t b;
        if (!value_to_integer(engine, left, expr->place, true, &a) ||
            !value_to_integer(engine, right, expr->place, true, &b)) {
            return UNKNOWN_VALUE;
        }
        return expr->op < OP_DIVIDE_16 ? apply_32(engine, expr, a, b)
                                       : apply_16(engine, expr, a, b);
    }
    if (left.type == VALUE_INTEGER && right.type == VALUE_INTEGER) {
        return apply_to_integers(engine, expr, left.integer, right.integer);
    }
    return apply_to_reals(engine, expr, as_real(left), as_real(right));
}

/* An operand keeps its addressing mode when an offset is added to it or taken from it. */
static uint32_t combined_shape(const struct expr *expr, uint32_t left, uint32_t right)
{
    if (right == SHAPE_PLAIN && (expr->op == OP_ADD || expr->op == OP_SUBTRACT)) {
        return left;
    }
    return left == SHAPE_PLAIN && expr->op == OP_ADD ? right : SHAPE_LOST;
}

struct value evaluate_binary(struct engine *engine, const struct expr *expr)
{
    engine->steps_left--;
    struct value left = evaluate(engine, expr->first);

    /* BeebAsm's first pass gives up at the first unknown name, which RND's sequence can tell. */
    bool gives_up = left.type == VALUE_UNKNOWN && engine->pass == 1;
    struct value right = gives_up ? UNKNOWN_VALUE : evaluate(engine, expr->rest[0]);
    bool are_known = left.type != VALUE_UNKNOWN && right.type != VALUE_UNKNOWN;
    struct value result = are_known ? apply(engine, expr, left, right) : UNKNOWN_VALUE;
    if (left.shape != SHAPE_PLAIN || right.shape != SHAPE_PLAIN) {
        result.shape = combined_shape(expr, left.shape, right.shape);
    }
    return result;
}
