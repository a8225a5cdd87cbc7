/* The functions that take or give a string. */
#include "asm/core/limits.h"
#include "asm/expr/evaluate.h"
#include "asm/expr/operations.h"
#include "base/extremes.h"
#include "lexer/literals.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The kinds of each function's operands: s for a string, i for an integer, n for any number. */
static const char signatures[OP_COUNT][4] = {
    [OP_LEN] = "s",   [OP_ASC] = "s",     [OP_CHR] = "i",       [OP_UPPER] = "s",
    [OP_LOWER] = "s", [OP_LEFT] = "si",   [OP_RIGHT] = "si",    [OP_MID] = "sii",
    [OP_STR] = "n",   [OP_STR_HEX] = "i", [OP_PRINT_HEX] = "i", [OP_REPEAT_STRING] = "is",
    [OP_VAL] = "s",
};

struct string_call {
    struct evaluator *evaluator;
    const struct expr *expr;
    const struct string *string;
    int64_t integers[2];
    int integer_count;
};

static struct string *new_string(struct evaluator *evaluator, place_t place, const void *bytes,
                                 uint64_t length)
{
    if (length > STRING_LIMIT) {
        evaluator_error(evaluator, DIAG_LIMIT, place, "this string is over the limit of %d bytes",
                        STRING_LIMIT);
        return NULL;
    }
    limits_charge_bytes(evaluator->limits, length);
    return limits_charge_memory(evaluator->limits, length + ALLOCATION_OVERHEAD)
               ? string_create(evaluator->arena, bytes, length)
               : NULL;
}

static struct value as_value(const struct string *string)
{
    return string ? string_value(string) : UNKNOWN_VALUE;
}

struct value make_string(struct evaluator *evaluator, place_t place, const void *bytes,
                         size_t length)
{
    return as_value(new_string(evaluator, place, bytes, length));
}

static struct value take_buffer(struct evaluator *evaluator, place_t place, struct buffer *text)
{
    struct value value = make_string(evaluator, place, text->bytes, text->length);
    buffer_free(text);
    return value;
}

struct value join_strings(struct evaluator *evaluator, place_t place, const struct string *left,
                          const struct string *right)
{
    struct string *joined = new_string(evaluator, place, NULL, left->length + right->length);
    if (joined) {
        memcpy(joined->bytes, left->bytes, left->length);
        memcpy(joined->bytes + left->length, right->bytes, right->length);
    }
    return as_value(joined);
}

/* A copy that has room for those bytes at each end, and perhaps as much again. */
static struct string *with_room(struct evaluator *evaluator, place_t place,
                                const struct string *string, uint32_t before, uint32_t after)
{
    uint32_t length = before + string->length + after;

    /* One that has been shared gets a single byte, in case it is shared after every addition. */
    uint32_t spare =
        string->room && length < STRING_LIMIT ? smaller(length, STRING_LIMIT - length) : 0;
    uint32_t spare_before = before || string->bytes != string->storage ? spare / 2 : 0;
    struct string *copy =
        new_string(evaluator, place, NULL, length + spare + (length < STRING_LIMIT && !spare));
    if (copy) {
        copy->room = copy->length - spare_before - before - string->length;
        copy->bytes += spare_before + before;
        copy->length = string->length;
        memcpy(copy->bytes, string->bytes, string->length);
    }
    return copy;
}

struct value evaluate_growing(struct evaluator *evaluator, const struct expr *sum,
                              const struct expr *own, const struct string *string, uint32_t *room)
{
    struct value start;
    struct value value = evaluate_addends(evaluator, sum, own, &start);
    if (value.type != VALUE_STRING || start.type != VALUE_STRING) {
        return value;
    }
    const struct string before = *start.string;
    const struct string after = *value.string;
    struct string *grown = (struct string *)string;
    if (after.length >= string->room || before.length > string->bytes - string->storage) {
        grown = with_room(evaluator, sum->place, string, before.length, after.length);
        if (!grown) {
            return UNKNOWN_VALUE;
        }
    }
    memcpy(grown->bytes + grown->length, after.bytes, after.length);
    grown->bytes -= before.length;
    memcpy(grown->bytes, before.bytes, before.length);
    grown->length += before.length + after.length;
    *room = grown->room - after.length;
    value.string = grown;
    return value;
}

void add_number_text(struct buffer *text, struct value number)
{
    double real = as_real(number);
    if (real == floor(real) && fabs(real) < 0x1p32) {
        buffer_add(text, "-", real < 0);
        buffer_add_number(text, (int64_t)fabs(real), 0);
    } else {
        buffer_printf(text, "%g", real);
    }
}

static bool is_in_range(const struct string_call *call, const char *what, int64_t integer,
                        int64_t least, int64_t most)
{
    return check_range(call->evaluator, call->expr->place, what, integer, least, most);
}

static struct value substring(const struct string_call *call, int64_t start, int64_t length)
{
    return make_string(call->evaluator, call->expr->place, call->string->bytes + start, length);
}

static struct value one_end(const struct string_call *call)
{
    int64_t count = call->integers[0];
    if (!is_in_range(call, "the length", count, 0, call->string->length)) {
        return UNKNOWN_VALUE;
    }
    return substring(call, call->expr->op == OP_LEFT ? 0 : call->string->length - count, count);
}

static struct value middle(const struct string_call *call)
{
    int64_t count = call->integers[1];
    if (!is_in_range(call, "the position", call->integers[0], 1, call->string->length + 1) ||
        !is_in_range(call, "the length", count, 0, INT32_MAX)) {
        return UNKNOWN_VALUE;
    }
    int64_t start = call->integers[0] - 1;
    int64_t rest = call->string->length - start;
    return substring(call, start, count < rest ? count : rest);
}

static struct value repeated(const struct string_call *call)
{
    const struct string *part = call->string;
    if (!is_in_range(call, "the count", call->integers[0], 0, INT32_MAX)) {
        return UNKNOWN_VALUE;
    }
    struct string *whole =
        new_string(call->evaluator, call->expr->place, NULL, call->integers[0] * part->length);
    for (size_t at = 0; whole && at < whole->length; at += part->length) {
        memcpy(whole->bytes + at, part->bytes, part->length);
    }
    return as_value(whole);
}

static struct value with_case(const struct string_call *call, int (*convert)(int))
{
    struct string *result =
        new_string(call->evaluator, call->expr->place, NULL, call->string->length);
    for (size_t i = 0; result && i < result->length; i++) {
        result->bytes[i] = convert((uint8_t)call->string->bytes[i]);
    }
    return as_value(result);
}

static struct value from_number(const struct string_call *call, struct value number)
{
    struct buffer text = {0};
    if (call->expr->op == OP_STR) {
        add_number_text(&text, number);
    } else if (call->expr->op != OP_CHR) {
        buffer_printf(&text, call->expr->op == OP_STR_HEX ? "%X" : "&%X ",
                      (uint32_t)call->integers[0]);
    } else if (is_in_range(call, "a character's code", call->integers[0], 0, UINT8_MAX)) {
        buffer_add_byte(&text, call->integers[0]);
    } else {
        return UNKNOWN_VALUE;
    }
    return take_buffer(call->evaluator, call->expr->place, &text);
}

static struct value first_code(const struct string_call *call)
{
    if (call->string->length == 0) {
        evaluator_error(call->evaluator, DIAG_OUT_OF_RANGE, call->expr->place,
                        "an empty string has no first character");
        return UNKNOWN_VALUE;
    }
    return real_value((uint8_t)call->string->bytes[0]);
}

static struct value from_string(const struct string_call *call)
{
    const struct string *string = call->string;
    switch (call->expr->op) {
    case OP_LEN:
        return real_value(string->length);
    case OP_ASC:
        return first_code(call);
    case OP_UPPER:
        return with_case(call, toupper);
    case OP_LOWER:
        return with_case(call, tolower);
    case OP_LEFT:
    case OP_RIGHT:
        return one_end(call);
    case OP_MID:
        return middle(call);
    case OP_REPEAT_STRING:
        return repeated(call);
    default:
        return checked_real(call->evaluator, call->expr, strtod(string->bytes, NULL));
    }
}

static bool take_operand(struct string_call *call, char kind, struct value operand, place_t place)
{
    if (kind == 's') {
        call->string = operand.string;
        return value_is_string(call->evaluator, operand, place);
    }
    if (kind == 'i') {
        int64_t *integer = &call->integers[call->integer_count++];
        return value_to_integer(call->evaluator, operand, place, true, integer);
    }
    return value_is_number(call->evaluator, operand, place);
}

struct value apply_string_function(struct evaluator *evaluator, const struct expr *expr,
                                   const struct value operands[])
{
    struct string_call call = {.evaluator = evaluator, .expr = expr};
    for (int i = 0; i < expr->operand_count; i++) {
        char kind = signatures[expr->op][i];
        place_t place = operand_of(expr, i)->place;
        if (!take_operand(&call, kind, operands[i], place)) {
            return UNKNOWN_VALUE;
        }
    }
    return call.string ? from_string(&call) : from_number(&call, operands[0]);
}
