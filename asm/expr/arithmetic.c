/* The binary operators. Two integers give an integer, where the operator can. */
#include "asm/core/limits.h"
#include "asm/expr/evaluate.h"
#include "asm/expr/operations.h"
#include "base/extremes.h"

#include <math.h>
#include <string.h>

static struct value fail(struct evaluator *evaluator, const struct expr *expr,
                         enum diagnostic_id id, const char *complaint)
{
    evaluator_error(evaluator, id, expr->place, "%s", complaint);
    return UNKNOWN_VALUE;
}

static struct value divided_by_zero(struct evaluator *evaluator, const struct expr *expr)
{
    return fail(evaluator, expr, DIAG_ARITHMETIC, "division by zero");
}

struct value checked_real(struct evaluator *evaluator, const struct expr *expr, double real)
{
    if (isfinite(real)) {
        return real_value(real);
    }
    return fail(evaluator, expr, DIAG_ARITHMETIC,
                isnan(real) ? "this has no real result" : "the result of this is out of range");
}

static struct value checked_integer(struct evaluator *evaluator, const struct expr *expr,
                                    bool has_overflowed, int64_t integer)
{
    return has_overflowed ? fail(evaluator, expr, DIAG_ARITHMETIC,
                                 "the result of this needs more than 64 bits")
                          : integer_value(integer);
}

static bool are_integers(struct value left, struct value right)
{
    return left.type == VALUE_INTEGER && right.type == VALUE_INTEGER;
}

static struct value add(struct evaluator *evaluator, const struct expr *expr, struct value left,
                        struct value right)
{
    if (!are_integers(left, right)) {
        return checked_real(evaluator, expr, as_real(left) + as_real(right));
    }
    int64_t sum;
    bool has_overflowed = __builtin_add_overflow(left.integer, right.integer, &sum);
    return checked_integer(evaluator, expr, has_overflowed, sum);
}

static struct value subtract(struct evaluator *evaluator, const struct expr *expr,
                             struct value left, struct value right)
{
    if (!are_integers(left, right)) {
        return checked_real(evaluator, expr, as_real(left) - as_real(right));
    }
    int64_t difference;
    bool has_overflowed = __builtin_sub_overflow(left.integer, right.integer, &difference);
    return checked_integer(evaluator, expr, has_overflowed, difference);
}

static struct value multiply(struct evaluator *evaluator, const struct expr *expr,
                             struct value left, struct value right)
{
    if (!are_integers(left, right)) {
        return checked_real(evaluator, expr, as_real(left) * as_real(right));
    }
    int64_t product;
    bool has_overflowed = __builtin_mul_overflow(left.integer, right.integer, &product);
    return checked_integer(evaluator, expr, has_overflowed, product);
}

static struct value divide(struct evaluator *evaluator, const struct expr *expr, struct value left,
                           struct value right)
{
    if (as_real(right) == 0) {
        return divided_by_zero(evaluator, expr);
    }
    return checked_real(evaluator, expr, as_real(left) / as_real(right));
}

static struct value integer_floor_divide(struct evaluator *evaluator, const struct expr *expr,
                                         int64_t a, int64_t b)
{
    if (b == -1 && a == INT64_MIN) {
        return checked_integer(evaluator, expr, true, 0);
    }
    int64_t quotient = a / b;
    int64_t remainder = a % b;
    if (remainder != 0 && (remainder < 0) != (b < 0)) {
        quotient--;
        remainder += b;
    }
    return integer_value(expr->op == OP_FLOOR_DIVIDE ? quotient : remainder);
}

static struct value real_floor_divide(struct evaluator *evaluator, const struct expr *expr,
                                      double a, double b)
{
    double remainder = fmod(a, b);
    if (remainder != 0 && (remainder < 0) != (b < 0)) {
        remainder += b;
    }
    double quotient = round((a - remainder) / b);
    return checked_real(evaluator, expr, expr->op == OP_FLOOR_DIVIDE ? quotient : remainder);
}

/* Rounds down, so the remainder has the sign of the divisor. */
static struct value floor_divide(struct evaluator *evaluator, const struct expr *expr,
                                 struct value left, struct value right)
{
    if (as_real(right) == 0) {
        return divided_by_zero(evaluator, expr);
    }
    return are_integers(left, right)
               ? integer_floor_divide(evaluator, expr, left.integer, right.integer)
               : real_floor_divide(evaluator, expr, as_real(left), as_real(right));
}

static struct value integer_power(struct evaluator *evaluator, const struct expr *expr,
                                  int64_t base, int64_t exponent)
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
    return checked_integer(evaluator, expr, has_overflowed, result);
}

static struct value power(struct evaluator *evaluator, const struct expr *expr, struct value left,
                          struct value right)
{
    if (expr->op == OP_POWER && are_integers(left, right) && right.integer >= 0) {
        return integer_power(evaluator, expr, left.integer, right.integer);
    }
    return checked_real(evaluator, expr, pow(as_real(left), as_real(right)));
}

static struct value shift(struct evaluator *evaluator, const struct expr *expr, int64_t a,
                          int64_t b)
{
    if (b < 0) {
        return fail(evaluator, expr, DIAG_ARITHMETIC, "a shift cannot be by a negative count");
    }
    int count = smaller(b, 63);
    if (expr->op == OP_SHIFT_RIGHT) {
        return integer_value(a >> count);
    }
    int64_t shifted = (int64_t)((uint64_t)a << count);
    return checked_integer(evaluator, expr, shifted >> count != a || (a && b > count), shifted);
}

static struct value bitwise(struct evaluator *evaluator, const struct expr *expr, struct value left,
                            struct value right)
{
    if (!are_integers(left, right)) {
        return fail(evaluator, expr, DIAG_TYPE_MISMATCH,
                    "this operator takes integers, but / gives a real; use //");
    }
    switch (expr->op) {
    case OP_AND:
    case OP_CHAIN:
        return integer_value(left.integer & right.integer);
    case OP_OR:
        return integer_value(left.integer | right.integer);
    case OP_XOR:
        return integer_value(left.integer ^ right.integer);
    default:
        return shift(evaluator, expr, left.integer, right.integer);
    }
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The comparison's result, for operands whose ORDER is given. */
static inline struct value comparison_result(const struct expr *expr, int order)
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

static int32_t shift_left_32(int32_t value, int64_t count)
{
    if (count > 31 || count < -31) {
        return 0;
    }
    return count >= 0 ? (int32_t)((uint32_t)value << count) : value >> -count;
}

/* These give reals, so that arithmetic on their results rounds as BeebAsm's does. */
static struct value apply_32(struct evaluator *evaluator, const struct expr *expr, int64_t a,
                             int64_t b)
{
    switch (expr->op) {
    case OP_DIVIDE_32:
        return b ? real_value((int32_t)(a / b)) : divided_by_zero(evaluator, expr);
    case OP_MODULO_32:
        return b ? real_value(a % b) : divided_by_zero(evaluator, expr);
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

static struct value apply_16(struct evaluator *evaluator, const struct expr *expr, uint16_t a,
                             uint16_t b)
{
    switch (expr->op) {
    case OP_DIVIDE_16:
        return b ? integer_value(a / b) : divided_by_zero(evaluator, expr);
    case OP_MODULO_16:
        return b ? integer_value(a % b) : divided_by_zero(evaluator, expr);
    case OP_SHIFT_RIGHT_16:
        return integer_value(b < 16 ? a >> b : 0);
    default:
        return comparison_result(expr, ORDER(a, b));
    }
}

static struct value narrow(struct evaluator *evaluator, const struct expr *expr, struct value left,
                           struct value right)
{
    int64_t a;
    int64_t b;
    if (!value_to_integer(evaluator, left, expr->place, true, &a) ||
        !value_to_integer(evaluator, right, expr->place, true, &b)) {
        return UNKNOWN_VALUE;
    }
    return expr->op < OP_DIVIDE_16 ? apply_32(evaluator, expr, a, b)
                                   : apply_16(evaluator, expr, a, b);
}

static struct value compare(struct evaluator *evaluator, const struct expr *expr, struct value left,
                            struct value right)
{
    if (expr->detail == COMPARES_WORDS) {
        return narrow(evaluator, expr, left, right);
    }
    if (are_integers(left, right)) {
        return comparison_result(expr, ORDER(left.integer, right.integer));
    }
    return comparison_result(expr, ORDER(as_real(left), as_real(right)));
}

/* Each takes two numbers. */
static struct value (*const operators[OP_COUNT])(struct evaluator *, const struct expr *,
                                                 struct value, struct value) = {
    [OP_ADD] = add,
    [OP_SUBTRACT] = subtract,
    [OP_MULTIPLY] = multiply,
    [OP_DIVIDE] = divide,
    [OP_FLOOR_DIVIDE... OP_FLOOR_MODULO] = floor_divide,
    [OP_POWER... OP_REAL_POWER] = power,
    [OP_SHIFT_LEFT... OP_CHAIN] = bitwise,
    [OP_DIVIDE_32... OP_SHIFT_RIGHT_16] = narrow,
    [OP_EQUAL... OP_GREATER_OR_EQUAL] = compare,
};

static struct value apply_to_strings(struct evaluator *evaluator, const struct expr *expr,
                                     struct value left, struct value right)
{
    if (left.type != right.type) {
        return fail(evaluator, expr, DIAG_TYPE_MISMATCH, "this mixes a string and a number");
    }
    const struct string *a = left.string;
    const struct string *b = right.string;
    if (expr->op == OP_ADD) {
        return join_strings(evaluator, expr->place, a, b);
    }
    if (!is_comparison(expr)) {
        return fail(evaluator, expr, DIAG_TYPE_MISMATCH,
                    "this operator takes numbers, not strings");
    }
    limits_charge_bytes(evaluator->limits, a->length);
    int order = memcmp(a->bytes, b->bytes, smaller(a->length, b->length));
    return comparison_result(expr, order ? ORDER(order, 0) : ORDER(a->length, b->length));
}

/* An operand keeps its addressing mode when an offset is added to it or taken from it. */
static uint32_t combined_shape(const struct expr *expr, uint32_t left, uint32_t right)
{
    if (right == SHAPE_PLAIN && (expr->op == OP_ADD || expr->op == OP_SUBTRACT)) {
        return left;
    }
    return left == SHAPE_PLAIN && expr->op == OP_ADD ? right : SHAPE_LOST;
}

/* (p+1),Y is half of one pointer and half of another, and not the byte after (p),Y. */
static void check_offset(struct evaluator *evaluator, const struct expr *expr, struct value result,
                         struct value offset)
{
    bool is_pointer = result.shape == SHAPE_POINTER || result.shape == SHAPE_POINTER_X ||
                      result.shape == SHAPE_POINTER_Y;
    if (is_pointer && is_number(offset) && as_real(offset) != 0) {
        fail(evaluator, expr, DIAG_ADDRESSING_MODE,
             "this would move the pointer's own address, not what it points at; "
             "step Y, or write INT() around the argument");
    }
}

/* For operands that may be unknown, or strings, or have a shape. Kept off the usual path. */
__attribute__((noinline)) static struct value
apply_to_any(struct evaluator *evaluator, const struct expr *expr, const struct value sides[2])
{
    struct value left = sides[0];
    struct value right = sides[1];
    struct value result = UNKNOWN_VALUE;
    if (is_number(left) && is_number(right)) {
        result = operators[expr->op](evaluator, expr, left, right);
    } else if (left.type != VALUE_UNKNOWN && right.type != VALUE_UNKNOWN) {
        result = apply_to_strings(evaluator, expr, left, right);
    }
    if (left.shape != SHAPE_PLAIN || right.shape != SHAPE_PLAIN) {
        result.shape = combined_shape(expr, left.shape, right.shape);
        check_offset(evaluator, expr, result, left.shape == SHAPE_PLAIN ? left : right);
    }
    return result;
}

struct value evaluate_binary(struct evaluator *evaluator, const struct expr *expr)
{
    limits_charge_steps(evaluator->limits, 1);
    struct value sides[2]; /* in registers, their fields would be unpacked and packed again */
    sides[0] = evaluate(evaluator, expr->first);

    /* BeebAsm's first pass gives up at the first unknown name, which RND's sequence can tell. */
    bool gives_up = sides[0].type == VALUE_UNKNOWN && evaluator->stops_at_unknown;
    sides[1] = gives_up ? UNKNOWN_VALUE : evaluate(evaluator, expr->rest[0]);
    if (is_plain_number(sides[0]) && is_plain_number(sides[1])) {
        return operators[expr->op](evaluator, expr, sides[0], sides[1]);
    }
    return apply_to_any(evaluator, expr, sides);
}

static struct value evaluate_up_to_string(struct evaluator *evaluator, const struct expr *own,
                                          struct value *before)
{
    struct value empty = make_string(evaluator, own->place, "", 0);
    if (own->op != OP_ADD) {
        evaluate(evaluator, own);
        *before = empty;
        return empty;
    }
    struct value sides[2] = {evaluate(evaluator, own->first)};
    sides[1] = evaluate(evaluator, own->rest[0]);
    bool is_plain_string = sides[0].type == VALUE_STRING && sides[0].shape == SHAPE_PLAIN;
    *before = is_plain_string ? sides[0] : UNKNOWN_VALUE;
    return is_plain_string ? empty : apply_to_any(evaluator, own, sides);
}

struct value evaluate_addends(struct evaluator *evaluator, const struct expr *sum,
                              const struct expr *own, struct value *before)
{
    if (sum == own) {
        return evaluate_up_to_string(evaluator, own, before);
    }
    limits_charge_steps(evaluator->limits, 1);
    struct value sides[2] = {evaluate_addends(evaluator, sum->first, own, before), UNKNOWN_VALUE};
    if (sides[0].type != VALUE_UNKNOWN || !evaluator->stops_at_unknown) {
        sides[1] = evaluate(evaluator, sum->rest[0]);
    }
    return apply_to_any(evaluator, sum, sides);
}
