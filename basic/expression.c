/* Expressions, read and worked out in one go. */
#include "basic/interpreter.h"
#include "basic/real.h"

#include <math.h>
#include <string.h>

enum level {
    LEVEL_NONE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_COMPARE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_POWER
};
enum relation { LESS = 1, EQUAL = 2, GREATER = 4 };

static const uint8_t levels[256] = {
    [T_OR] = LEVEL_OR,     [T_EOR] = LEVEL_OR,    [T_AND] = LEVEL_AND,     ['<'] = LEVEL_COMPARE,
    ['='] = LEVEL_COMPARE, ['>'] = LEVEL_COMPARE, ['+'] = LEVEL_SUM,       ['-'] = LEVEL_SUM,
    ['*'] = LEVEL_PRODUCT, ['/'] = LEVEL_PRODUCT, [T_DIV] = LEVEL_PRODUCT, [T_MOD] = LEVEL_PRODUCT,
    ['^'] = LEVEL_POWER,
};

static struct value as_number(struct basic *basic, struct value value)
{
    if (value.type == TYPE_STRING) {
        basic_fail(basic, "Type mismatch: a number is needed, not a string");
    }
    return value;
}

struct value basic_to_string(struct basic *basic, struct value value)
{
    if (value.type != TYPE_STRING) {
        basic_fail(basic, "Type mismatch: a string is needed, not a number");
    }
    return value;
}

struct value basic_to_integer(struct basic *basic, struct value value)
{
    if (as_number(basic, value).type == TYPE_INTEGER) {
        return value;
    }
    if (fabs(value.real) >= -(double)INT32_MIN) {
        basic_fail(basic, "Too big: %g does not fit an integer", value.real);
    }
    return (struct value){.type = TYPE_INTEGER, .doubt = value.doubt, .integer = value.real};
}

struct value basic_to_real(struct basic *basic, struct value value)
{
    double real = as_number(basic, value).type == TYPE_REAL ? value.real : value.integer;
    return (struct value){.type = TYPE_REAL, .doubt = value.doubt, .real = real};
}

int32_t basic_known_integer(struct basic *basic, struct value value)
{
    return basic_known(basic, basic_to_integer(basic, value)).integer;
}

struct value basic_real(struct basic *basic, double real)
{
    if (!isfinite(real)) {
        basic_fail(basic, "Too big, or out of range: this has no value as a real");
    }
    return (struct value){.type = TYPE_REAL, .real = real};
}

struct value basic_negate(struct basic *basic, struct value value)
{
    struct value result = as_number(basic, value).type == TYPE_REAL
                              ? basic_real(basic, -value.real)
                              : integer_value(-(uint32_t)value.integer);
    result.doubt = value.doubt;
    return result;
}

struct value basic_number(struct basic *basic, const uint8_t **text)
{
    bool is_integer;
    double number = real_parse(text, &is_integer);
    return is_integer ? integer_value(number) : basic_real(basic, number);
}

static struct value hex_number(struct basic *basic)
{
    const uint8_t *first = ++basic->at;
    uint32_t number = 0;
    for (; isxdigit(*basic->at) && !islower(*basic->at); basic->at++) {
        uint8_t digit = *basic->at;
        number = number << 4 | (isdigit(digit) ? digit - '0' : digit - 'A' + 10);
    }
    if (basic->at == first) {
        basic_fail(basic, "Bad HEX: the digits are 0 to 9 and A to F, in capitals");
    }
    return integer_value(number);
}

/* Two quotes together stand for one. */
struct value basic_quoted_string(struct basic *basic)
{
    const uint8_t *opening = basic->at++;
    uint8_t text[STRING_LIMIT + 1];
    size_t length = 0;
    while (length <= STRING_LIMIT) {
        if (*basic->at == CR) {
            basic_fail_at(basic, opening, "Missing \"");
        }
        if (*basic->at == '"') {
            basic->at++;
            if (*basic->at != '"') {
                break;
            }
        }
        text[length++] = *basic->at++;
    }
    return basic_string(basic, text, length);
}

/* While OPT hides errors, a name that is not defined yet stands for P%. */
static struct value variable_value(struct basic *basic)
{
    const uint8_t *name = basic->at;
    struct variable variable = basic_find_variable(basic);
    if (variable.kind != KIND_NONE) {
        basic_note_use(basic, variable);
        return basic_read(basic, variable);
    }
    if (basic->at == name) {
        basic_fail(basic, "No such variable: expected a value here");
    }
    if (basic->opt & OPT_REPORTS_ERRORS) {
        basic_fail_at(basic, name, "No such variable: '%.*s'", (int)(basic->at - name), name);
    }
    basic->flaw = FLAW_UNKNOWN_NAME;
    return basic_peek(basic, resident_address('P'), 2);
}

static struct value unsigned_factor(struct basic *basic)
{
    if (take(basic, '(')) {
        struct value value = basic_expression(basic);
        basic_expect(basic, ')');
        return value;
    }
    uint8_t first = *basic->at;
    if (first >= T_OPENIN && first <= T_EOF) {
        return basic_function(basic);
    }
    if (isdigit(first) || first == '.') {
        return basic_number(basic, &basic->at);
    }
    if (first == '&') {
        return hex_number(basic);
    }
    return first == '"' ? basic_quoted_string(basic) : variable_value(basic);
}

/* The caller lowers the depth again. */
void basic_enter(struct basic *basic)
{
    spend(basic, 1);
    basic->depth++;
    if (basic->depth > NESTING_LIMIT) {
        basic_fail(basic, "No room: calls and brackets are nested more than %d deep",
                   NESTING_LIMIT);
    }
}

/* It may have one sign, but not two. */
struct value basic_factor(struct basic *basic)
{
    bool is_negated = take(basic, '-');
    if (!is_negated) {
        take(basic, '+');
    }
    basic_enter(basic);
    struct value value = unsigned_factor(basic);
    basic->depth--;
    return is_negated ? basic_negate(basic, value) : value;
}

static enum relation relate(struct basic *basic, struct value left, struct value right)
{
    double difference;
    if (left.type == TYPE_STRING) {
        size_t length = basic_to_string(basic, right).length;
        int order = memcmp(left.text, right.text, left.length < length ? left.length : length);
        difference = order != 0 ? order : left.length - right.length;
    } else {
        difference = basic_to_real(basic, left).real - basic_to_real(basic, right).real;
    }
    if (difference == 0) {
        return EQUAL;
    }
    return difference < 0 ? LESS : GREATER;
}

/* Reads the rest of a comparison's sign, and returns the relations that make it true. */
static int read_relations(struct basic *basic, uint8_t sign)
{
    if (sign == '=') {
        return EQUAL;
    }
    int relations = sign == '<' ? LESS : GREATER;
    uint8_t second = *basic->at;
    if (second == '=' || (sign == '<' && second == '>')) {
        relations |= second == '=' ? EQUAL : GREATER;
        basic->at++;
    }
    return relations;
}

static struct value join_strings(struct basic *basic, struct value left, struct value right)
{
    size_t length = left.length + basic_to_string(basic, right).length;
    uint8_t *text = basic_string_room(basic, length);
    memcpy(text, left.text, left.length);
    memcpy(text + left.length, right.text, right.length);
    return (struct value){.type = TYPE_STRING, .length = length, .text = text};
}

/* BASIC takes the size of &80000000 to be 0 when it is the dividend. */
static struct value divide_integers(uint8_t sign, int32_t dividend, int32_t divisor)
{
    dividend = dividend == INT32_MIN ? 0 : dividend;
    return integer_value(sign == T_DIV ? dividend / divisor : dividend % divisor);
}

static struct value operate_on_integers(struct basic *basic, uint8_t sign, int32_t a, int32_t b)
{
    switch (sign) {
    case T_AND:
        return integer_value(a & b);
    case T_OR:
        return integer_value(a | b);
    case T_EOR:
        return integer_value(a ^ b);
    default:
        if (b == 0) {
            basic_fail(basic, "Division by zero");
        }
        return divide_integers(sign, a, b);
    }
}

static bool is_short(struct value value)
{
    return value.type == TYPE_INTEGER && value.integer == (int16_t)value.integer;
}

static struct value operate_on_numbers(struct basic *basic, uint8_t sign, struct value left,
                                       struct value right)
{
    bool are_integers = left.type == TYPE_INTEGER && right.type == TYPE_INTEGER;
    double a = basic_to_real(basic, left).real;
    double b = basic_to_real(basic, right).real;
    switch (sign) {
    case '+':
    case '-':
        b = sign == '-' ? -b : b;
        return are_integers ? integer_value((int64_t)(a + b)) : basic_real(basic, real_add(a, b));
    case '*':
        if (is_short(left) && is_short(right)) {
            return integer_value(left.integer * right.integer);
        }
        return basic_real(basic, is_short(left) ? real_multiply(a, b) : real_multiply(b, a));
    case '/':
        if (b == 0) {
            basic_fail(basic, "Division by zero");
        }
        return basic_real(basic, real_divide(a, b));
    case '^':
        spend(basic, STEPS_PER_SERIES);
        return basic_real(basic, real_power(a, b));
    default:
        return operate_on_integers(basic, sign, basic_to_integer(basic, left).integer,
                                   basic_to_integer(basic, right).integer);
    }
}

/* AND can mask the doubtful bits away, as in !address AND &FFFF. */
static struct value and_in_doubt(struct value left, struct value right)
{
    uint32_t left_known = left.doubt ? left.known_bits : UINT32_MAX;
    uint32_t right_known = right.doubt ? right.known_bits : UINT32_MAX;
    struct value result = integer_value(left.integer & right.integer);
    result.known_bits =
        (left_known & right_known) | (left_known & ~left.integer) | (right_known & ~right.integer);
    if (result.known_bits != UINT32_MAX) {
        result.doubt = left.doubt ? left.doubt : right.doubt;
    }
    return result;
}

static struct value operate(struct basic *basic, uint8_t sign, int relations, struct value left,
                            struct value right)
{
    bool joins = sign == '+' && left.type == TYPE_STRING;
    doubt_t doubt = left.doubt ? left.doubt : right.doubt;
    if (doubt && sign == T_AND) {
        return and_in_doubt(basic_to_integer(basic, left), basic_to_integer(basic, right));
    }
    if (doubt) {
        struct value result = joins ? left : integer_value(0);
        result.doubt = doubt;
        return result;
    }
    if (relations) {
        return integer_value(relations & relate(basic, left, right) ? -1 : 0);
    }
    return joins ? join_strings(basic, left, right) : operate_on_numbers(basic, sign, left, right);
}

/* A second comparison is not read, and nor is an operator that binds tighter than the last. */
static struct value read_operations(struct basic *basic, enum level least)
{
    struct value left = basic_factor(basic);
    enum level most = LEVEL_POWER;
    for (;;) {
        uint8_t sign = next_byte(basic);
        enum level level = levels[sign];
        if (level < least || level > most) {
            return left;
        }
        basic->at++;
        int relations = level == LEVEL_COMPARE ? read_relations(basic, sign) : 0;
        left = operate(basic, sign, relations, left, read_operations(basic, level + 1));
        most = level == LEVEL_COMPARE ? LEVEL_AND : level;
    }
}

struct value basic_expression(struct basic *basic)
{
    return read_operations(basic, LEVEL_OR);
}
