#include "asm/testing/conditions.h"

#include "asm/core/limits.h"
#include "asm/expr/evaluate.h"
#include "asm/expr/excerpts.h"

#include <string.h>
#include <strings.h>

/* A flag is a truth that may also stand for the number 0 or 1. Any other truth may not. */
enum kind { KIND_NUMBER, KIND_FLAG, KIND_TRUTH };

static const struct expr *as_truth(const struct condition_host *host, const struct expr *expr);
static const struct expr *as_number(const struct condition_host *host, const struct expr *expr);

static struct excerpt spelling_of(const struct condition_host *host, const struct expr *expr)
{
    return excerpt_of(host->sources, host->syntax, expr);
}

static const char *text_of(const struct condition_host *host, const struct expr *expr)
{
    struct excerpt excerpt = spelling_of(host, expr);
    return arena_copy(host->arena, excerpt.start, excerpt.end - excerpt.start);
}

bool reads_state(const struct expr *expr)
{
    bool does = expr->op >= OP_FIRST_STATE && expr->op <= OP_LAST_STATE;
    for (int i = 0; i < expr->operand_count && !does; i++) {
        does = reads_state(operand_of(expr, i));
    }
    return does;
}

/* A captured truth is 0 or 1, as a flag is. */
static bool is_flag(const struct expr *expr)
{
    return expr->op == OP_FLAG || (expr->op == OP_CAPTURED && expr->detail);
}

static bool is_and(const struct expr *expr)
{
    return expr->op == OP_AND || expr->op == OP_AND_32;
}

static bool is_or(const struct expr *expr)
{
    return expr->op == OP_OR || expr->op == OP_OR_32;
}

static bool is_bitwise(const struct expr *expr)
{
    return is_and(expr) || is_or(expr) || expr->op == OP_XOR || expr->op == OP_XOR_32;
}

static bool is_complement(const struct expr *expr)
{
    return expr->op == OP_COMPLEMENT || expr->op == OP_NOT_32;
}

static bool is_equality(const struct expr *expr)
{
    return expr->op == OP_EQUAL || expr->op == OP_NOT_EQUAL;
}

static bool is_true_or_false(const struct expr *expr)
{
    return expr->op == OP_SYMBOL && expr->name->length >= strlen("TRUE") &&
           (strcasecmp(expr->name->text, "TRUE") == 0 ||
            strcasecmp(expr->name->text, "FALSE") == 0);
}

static enum kind kind_of(const struct expr *expr)
{
    if (is_comparison(expr) || is_logical(expr) || expr->op == OP_CHAIN) {
        return KIND_TRUTH;
    }
    if (is_complement(expr)) {
        return kind_of(expr->first);
    }
    if (is_bitwise(expr)) {
        enum kind left = kind_of(expr->first);
        enum kind right = kind_of(expr->rest[0]);
        if (left == KIND_TRUTH || right == KIND_TRUTH) {
            return KIND_TRUTH;
        }
        return left == right ? left : KIND_NUMBER;
    }
    return is_flag(expr) ? KIND_FLAG : KIND_NUMBER;
}

static struct expr *copy_of(const struct condition_host *host, const struct expr *expr)
{
    size_t size = expr_size(expr->operand_count);
    limits_charge_memory(host->evaluator->limits, size + ALLOCATION_OVERHEAD);
    return expr_copy(host->arena, expr);
}

static const struct expr *integer_at(const struct condition_host *host, place_t place,
                                     int64_t integer)
{
    return copy_of(host, &(struct expr){.op = OP_INTEGER, .place = place, .integer = integer});
}

/* An operation that gives 0 or 1. `right` is NULL if it has one operand. */
static const struct expr *truth_at(const struct condition_host *host, place_t place,
                                   enum operation op, const struct expr *left,
                                   const struct expr *right)
{
    limits_charge_memory(host->evaluator->limits, expr_size(2) + ALLOCATION_OVERHEAD);
    struct expr *expr = arena_alloc(host->arena, expr_size(2));
    expr->op = op;
    expr->detail = TRUE_IS_ONE;
    expr->operand_count = right ? 2 : 1;
    expr->place = place;
    expr->first = left;
    expr->rest[0] = right;
    return expr;
}

static const struct expr *negation_of(const struct condition_host *host, const struct expr *expr)
{
    return truth_at(host, expr->place, OP_LOGICAL_NOT, expr, NULL);
}

/* What stands in for an expression that has had its error. */
static const struct expr *refused(const struct condition_host *host, const struct expr *expr)
{
    return integer_at(host, expr->place, 0);
}

/* Says which part of `whole` needs brackets: that from the start of `from` to the end of `to`. */
static const struct expr *refuse_mixture(const struct condition_host *host,
                                         const struct expr *whole, const struct expr *from,
                                         const struct expr *to)
{
    struct excerpt all = spelling_of(host, whole);
    const char *open = spelling_of(host, from).start;
    const char *close = spelling_of(host, to).end;
    evaluator_error(host->evaluator, DIAG_CONDITION, whole->place,
                    "this mixes a comparison with a number; write %.*s(%.*s)%.*s, "
                    "or join conditions with && or ||",
                    (int)(open - all.start), all.start, (int)(close - open), open,
                    (int)(all.end - close), close);
    return refused(host, whole);
}

static const struct expr *refuse_as_number(const struct condition_host *host,
                                           const struct expr *truth)
{
    evaluator_error(host->evaluator, DIAG_CONDITION, truth->place,
                    "%s is true or false, not a number; join conditions with && or ||",
                    text_of(host, truth));
    return refused(host, truth);
}

/* For a bitwise operator that has a truth on one side and a number on the other. */
static const struct expr *refuse_bitwise(const struct condition_host *host, const struct expr *expr)
{
    const struct expr *left = expr->first;
    const struct expr *right = expr->rest[0];
    if (is_comparison(right) && !right->is_bracketed) {
        return refuse_mixture(host, expr, left, right->first);
    }
    if (is_comparison(left) && !left->is_bracketed) {
        return refuse_mixture(host, expr, left->rest[0], right);
    }
    return refuse_as_number(host, kind_of(left) == KIND_TRUTH ? left : right);
}

/* Where & binds tighter than ==, it takes the sides of comparisons that it was meant to join. */
static const struct expr *refuse_tight_join(const struct condition_host *host,
                                            const struct expr *whole, const struct expr *join)
{
    struct excerpt all = spelling_of(host, whole);
    const char *before = spelling_of(host, join->first).end;
    const char *after = spelling_of(host, join->rest[0]).start;
    evaluator_error(
        host->evaluator, DIAG_CONDITION, join->place,
        "this operator binds tighter than a comparison; write %.*s %s %.*s, or add brackets",
        (int)(before - all.start), all.start, is_and(join) ? "&&" : "||", (int)(all.end - after),
        after);
    return refused(host, whole);
}

static const struct expr *refuse_chain(const struct condition_host *host, const struct expr *chain)
{
    const struct expr *middle = chain->rest[0]->first;
    struct excerpt all = spelling_of(host, chain);
    struct excerpt shared = spelling_of(host, middle);
    evaluator_error(host->evaluator, DIAG_CONDITION, chain->place,
                    "these comparisons do not chain; write %.*s && %.*s",
                    (int)(shared.end - all.start), all.start, (int)(all.end - shared.start),
                    shared.start);
    return refused(host, chain);
}

/* False if it depends on the machine, is not known yet or is not a number. */
static bool evaluate_constant(const struct condition_host *host, const struct expr *expr,
                              double *number)
{
    struct value value = reads_state(expr) ? UNKNOWN_VALUE : evaluate(host->evaluator, expr);
    *number = is_number(value) ? as_real(value) : 0;
    return is_number(value);
}

/* One side of a comparison whose other side is a truth. Each syntax's true equals any other's. */
static const struct expr *as_compared_truth(const struct condition_host *host,
                                            const struct expr *expr, const struct expr *other)
{
    if (kind_of(expr) != KIND_NUMBER) {
        return as_truth(host, expr);
    }
    if (is_true_or_false(expr)) {
        return negation_of(host, negation_of(host, as_number(host, expr)));
    }
    if (reads_state(expr)) {
        return kind_of(other) == KIND_FLAG ? as_number(host, expr) : refuse_as_number(host, other);
    }
    struct value value = evaluate(host->evaluator, as_number(host, expr));
    double number = value_is_number(host->evaluator, value, expr->place) ? as_real(value) : 0;
    if (number != 0 && number != 1 && number != -1) {
        evaluator_error(host->evaluator, DIAG_CONDITION, expr->place,
                        "%s is true or false, and never %.10g", text_of(host, other), number);
    }
    return integer_at(host, expr->place, number != 0);
}

/* The most that a reading of memory or of a register can give; 0 for anything else. */
static int largest_reading(const struct expr *expr)
{
    if (expr->op == OP_PEEK || (expr->op == OP_REGISTER && expr->string->length == 1)) {
        return UINT8_MAX;
    }
    return expr->op == OP_PEEK_WORD || expr->op == OP_REGISTER ? UINT16_MAX : 0;
}

/* PEEK(a) <> -1 would always hold. */
static void check_can_equal(const struct condition_host *host, const struct expr *reading,
                            const struct expr *other)
{
    int largest = largest_reading(reading);
    double number;
    if (largest && evaluate_constant(host, other, &number) && (number < 0 || number > largest)) {
        evaluator_error(host->evaluator, DIAG_CONDITION, other->place,
                        "%s is from 0 to %d, and never %.10g", text_of(host, reading), largest,
                        number);
    }
}

static bool is_loose_join(const struct expr *side)
{
    return is_bitwise(side) && !side->is_bracketed &&
           (kind_of(side->first) != KIND_NUMBER || kind_of(side->rest[0]) != KIND_NUMBER);
}

static const struct expr *rewrite_comparison(const struct condition_host *host,
                                             const struct expr *expr)
{
    const struct expr *left = expr->first;
    const struct expr *right = expr->rest[0];
    if (is_loose_join(left) || is_loose_join(right)) {
        return refuse_tight_join(host, expr, is_loose_join(left) ? left : right);
    }
    if (left->op == OP_LOGICAL_NOT && !left->is_bracketed && kind_of(left->first) == KIND_NUMBER) {
        return refuse_mixture(host, expr, left->first, right);
    }
    if (is_equality(expr) && (kind_of(left) != KIND_NUMBER || kind_of(right) != KIND_NUMBER)) {
        const struct expr *truth = as_compared_truth(host, left, right);
        return truth_at(host, expr->place, expr->op, truth, as_compared_truth(host, right, left));
    }
    const struct expr *left_number = as_number(host, left);
    const struct expr *right_number = as_number(host, right);
    if (expr->op == OP_NOT_EQUAL) {
        check_can_equal(host, left, right_number);
        check_can_equal(host, right, left_number);
    }
    return truth_at(host, expr->place, expr->op, left_number, right_number);
}

static int direction_of(const struct expr *comparison)
{
    if (is_equality(comparison)) {
        return 0;
    }
    return comparison->op == OP_LESS || comparison->op == OP_LESS_OR_EQUAL ? 1 : -1;
}

/* The chain's last operand is a comparison whose left side is the right side of the one before. */
static const struct expr *rewrite_chain(const struct condition_host *host, const struct expr *chain)
{
    const struct expr *last = chain->rest[0];
    const struct expr *before = chain->first->op == OP_CHAIN ? chain->first->rest[0] : chain->first;
    const struct expr *middle = last->first;
    if (is_bitwise(middle) && !middle->is_bracketed) {
        return refuse_tight_join(host, chain, middle);
    }
    if (direction_of(last) == 0 || direction_of(last) != direction_of(before)) {
        return refuse_chain(host, chain);
    }
    const struct expr *left = chain->first == before ? rewrite_comparison(host, before)
                                                     : rewrite_chain(host, chain->first);
    return truth_at(host, chain->place, OP_LOGICAL_AND, left, rewrite_comparison(host, last));
}

/* Outside a condition REG(A)&&80 would be a mask, and as a truth the 80 would say nothing. */
static bool looks_like_mask(const struct expr *expr)
{
    const struct expr *right = expr->rest[0];
    const struct expr *leaf = is_comparison(right) ? right->first : right;
    return expr->op == OP_LOGICAL_AND && kind_of(expr->first) == KIND_NUMBER &&
           reads_state(expr->first) && leaf->op == OP_INTEGER && leaf->place == expr->place + 2 &&
           !reads_state(right);
}

/* A constant on the left may guard a right side that could not be evaluated. */
static const struct expr *rewrite_join(const struct condition_host *host, const struct expr *expr,
                                       enum operation op)
{
    if (looks_like_mask(expr)) {
        evaluator_error(host->evaluator, DIAG_CONDITION, expr->place,
                        "in a condition && joins truths; for a mask, write & &");
    }
    const struct expr *left = as_truth(host, expr->first);
    double number;
    bool is_decided =
        evaluate_constant(host, left, &number) && (number != 0) == (op == OP_LOGICAL_OR);
    const struct expr *right =
        is_decided ? integer_at(host, expr->place, 0) : as_truth(host, expr->rest[0]);
    return truth_at(host, expr->place, op, left, right);
}

/* Where a truth is due, NOT of a number is one too: a byte's complement is never 0. */
static bool reads_as_truth(const struct expr *expr)
{
    if (is_bitwise(expr) && kind_of(expr) == KIND_NUMBER) {
        return reads_as_truth(expr->first) && reads_as_truth(expr->rest[0]);
    }
    return kind_of(expr) != KIND_NUMBER || is_complement(expr) || is_true_or_false(expr);
}

static const struct expr *rewrite_bitwise(const struct condition_host *host,
                                          const struct expr *expr)
{
    if (kind_of(expr) == KIND_TRUTH &&
        !(reads_as_truth(expr->first) && reads_as_truth(expr->rest[0]))) {
        return refuse_bitwise(host, expr);
    }
    if (is_and(expr) || is_or(expr)) {
        return rewrite_join(host, expr, is_and(expr) ? OP_LOGICAL_AND : OP_LOGICAL_OR);
    }
    const struct expr *left = negation_of(host, as_truth(host, expr->first));
    const struct expr *right = negation_of(host, as_truth(host, expr->rest[0]));
    return truth_at(host, expr->place, OP_NOT_EQUAL, left, right);
}

/* Any other AND or OR works on bits, even where a truth is due. */
static bool joins_truths(const struct expr *expr)
{
    return is_bitwise(expr) &&
           (kind_of(expr->first) != KIND_NUMBER || kind_of(expr->rest[0]) != KIND_NUMBER ||
            reads_as_truth(expr) ||
            (is_or(expr) && (is_complement(expr->first) || is_complement(expr->rest[0]))));
}

/*
 * The first address that the expression calculates with, or NULL. One under LO, HI or a count of
 * cycles is plainly meant as an address, as are two that are subtracted; those are passed over.
 */
static const struct expr *address_named_in(const struct condition_host *host,
                                           const struct expr *expr)
{
    if (is_fixed_name(expr)) {
        return host->is_address(host->context, expr) ? expr : NULL;
    }
    if (expr->op < OP_FIRST_BINARY || expr->op == OP_LOW || expr->op == OP_HIGH ||
        expr->operand_count == 0) {
        return NULL;
    }
    const struct expr *left = address_named_in(host, expr->first);
    const struct expr *right =
        expr->operand_count > 1 ? address_named_in(host, expr->rest[0]) : NULL;
    if (expr->op == OP_SUBTRACT && right) {
        return left || is_own_address(expr->first) ? NULL : right;
    }
    return left ? left : right;
}

/* An address is the same on every run, so a test of one that reads nothing has lost its PEEK. */
static void check_for_address(const struct condition_host *host, const struct expr *clause)
{
    const struct expr *name = reads_state(clause) ? NULL : address_named_in(host, clause);
    if (name) {
        const char *text = text_of(host, name);
        evaluator_error(host->evaluator, DIAG_CONDITION, name->place,
                        "'%s' is an address, which no run can change; write PEEK(%s) for the byte "
                        "there, or use ASSERT",
                        text, text);
    }
}

static const struct expr *as_truth(const struct condition_host *host, const struct expr *expr)
{
    if (expr->op == OP_LOGICAL_NOT || is_complement(expr)) {
        return negation_of(host, as_truth(host, expr->first));
    }
    if (is_logical(expr)) {
        return rewrite_join(host, expr, expr->op);
    }
    if (joins_truths(expr)) {
        return rewrite_bitwise(host, expr);
    }
    check_for_address(host, expr);
    if (expr->op == OP_CHAIN) {
        return rewrite_chain(host, expr);
    }
    return is_comparison(expr) ? rewrite_comparison(host, expr) : as_number(host, expr);
}

static const struct expr *as_number(const struct condition_host *host, const struct expr *expr)
{
    enum kind kind = kind_of(expr);
    if (kind == KIND_TRUTH) {
        return refuse_as_number(host, expr);
    }
    if (kind == KIND_FLAG && !is_flag(expr)) {
        return as_truth(host, expr);
    }
    if (is_true_or_false(expr) && !host->is_defined(host->context, expr->name)) {
        return integer_at(host, expr->place, strcasecmp(expr->name->text, "TRUE") == 0);
    }
    if (expr->operand_count == 0 || expr->op < OP_FIRST_STATE) {
        return expr;
    }
    struct expr *copy = NULL;
    for (int i = 0; i < expr->operand_count; i++) {
        const struct expr *operand = as_number(host, operand_of(expr, i));
        if (operand != operand_of(expr, i)) {
            copy = copy ? copy : copy_of(host, expr);
            set_operand(copy, i, operand);
        }
    }
    return copy ? copy : expr;
}

const struct expr *condition_rewrite(const struct condition_host *host,
                                     const struct expr *condition)
{
    return as_truth(host, condition);
}

bool condition_is_truth(const struct expr *expr)
{
    return kind_of(expr) != KIND_NUMBER;
}

const struct expr *condition_rewrite_value(const struct condition_host *host,
                                           const struct expr *expr)
{
    return condition_is_truth(expr) ? as_truth(host, expr) : as_number(host, expr);
}
