/* The keywords that give a value. */
#include "basic/interpreter.h"
#include "basic/real.h"
#include "disk/basic_file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ARGUMENT_LIMIT = 3, INKEY_OS_VERSION = -256 };

struct function {
    /* A letter for each: Integer, Real, Number or String. One in lower case may be left out. */
    const char *arguments;
    double (*of_real)(double);
    bool gives_string;
    bool is_machines; /* only the running machine knows the result */
};

static const struct function functions[T_EOF + 1] = {
    [T_ACS] = {.arguments = "R", .of_real = real_acs},
    [T_ASN] = {.arguments = "R", .of_real = real_asn},
    [T_ATN] = {.arguments = "R", .of_real = real_atn},
    [T_COS] = {.arguments = "R", .of_real = real_cos},
    [T_DEG] = {.arguments = "R", .of_real = real_deg},
    [T_EXP] = {.arguments = "R", .of_real = real_exp},
    [T_LN] = {.arguments = "R", .of_real = real_ln},
    [T_LOG] = {.arguments = "R", .of_real = real_log},
    [T_RAD] = {.arguments = "R", .of_real = real_rad},
    [T_SIN] = {.arguments = "R", .of_real = real_sin},
    [T_SQR] = {.arguments = "R", .of_real = real_sqr},
    [T_TAN] = {.arguments = "R", .of_real = real_tan},
    [T_ABS] = {.arguments = "N"},
    [T_INT] = {.arguments = "N"},
    [T_SGN] = {.arguments = "R"},
    [T_NOT] = {.arguments = "I"},
    [T_ASC] = {.arguments = "S"},
    [T_LEN] = {.arguments = "S"},
    [T_VAL] = {.arguments = "S"},
    [T_INSTR] = {.arguments = "SSi"},
    [T_CHR_S] = {.arguments = "I", .gives_string = true},
    [T_LEFT_S] = {.arguments = "SI", .gives_string = true},
    [T_MID_S] = {.arguments = "SIi", .gives_string = true},
    [T_RIGHT_S] = {.arguments = "SI", .gives_string = true},
    [T_STRING_S] = {.arguments = "IS", .gives_string = true},
    [T_COUNT] = {.arguments = ""},
    [T_FALSE] = {.arguments = ""},
    [T_HIMEM] = {.arguments = ""},
    [T_LOMEM] = {.arguments = ""},
    [T_PAGE] = {.arguments = ""},
    [T_PI] = {.arguments = ""},
    [T_TRUE] = {.arguments = ""},
    [T_ADVAL] = {.arguments = "I", .is_machines = true},
    [T_ERL] = {.arguments = "", .is_machines = true},
    [T_ERR] = {.arguments = "", .is_machines = true},
    [T_INKEY] = {.arguments = "I", .is_machines = true},
    [T_INKEY_S] = {.arguments = "I", .gives_string = true, .is_machines = true},
    [T_POINT] = {.arguments = "II", .is_machines = true},
    [T_POS] = {.arguments = "", .is_machines = true},
    [T_TIME] = {.arguments = "", .is_machines = true},
    [T_VPOS] = {.arguments = "", .is_machines = true},
};

static struct value convert(struct basic *basic, struct value value, char letter)
{
    switch (toupper(letter)) {
    case 'I':
        return basic_to_integer(basic, value);
    case 'S':
        return basic_to_string(basic, value);
    default:
        return letter == 'N' && value.type == TYPE_INTEGER ? value : basic_to_real(basic, value);
    }
}

/* A keyword with several arguments includes its opening bracket. Returns how many there are. */
static size_t read_arguments(struct basic *basic, const char *letters, struct value *arguments)
{
    if (strlen(letters) == 1) {
        arguments[0] = convert(basic, basic_factor(basic), *letters);
        return 1;
    }
    size_t count = 0;
    for (; letters[count] && (isupper(letters[count]) || next_byte(basic) == ','); count++) {
        if (count > 0) {
            basic_expect(basic, ',');
        }
        arguments[count] = convert(basic, basic_expression(basic), letters[count]);
    }
    if (count > 0) {
        basic_expect(basic, ')');
    }
    return count;
}

static struct value substring(struct value string, size_t start, size_t length)
{
    start = start < string.length ? start : string.length;
    string.text += start;
    string.length = length < string.length - start ? length : string.length - start;
    return string;
}

/* Positions and counts in strings are single bytes, and position 0 is taken for 1. */
static size_t index_of(struct value position)
{
    uint8_t byte = position.integer;
    return byte ? byte - 1 : 0;
}

static struct value find_string(struct value string, struct value wanted, size_t start)
{
    for (size_t at = start; at + wanted.length <= string.length; at++) {
        if (memcmp(string.text + at, wanted.text, wanted.length) == 0) {
            return integer_value(at + 1);
        }
    }
    return integer_value(0);
}

static struct value repeat_string(struct basic *basic, uint8_t count, struct value string)
{
    uint8_t *text = basic_string_room(basic, count * string.length);
    for (int i = 0; i < count; i++) {
        memcpy(text + i * string.length, string.text, string.length);
    }
    return (struct value){.type = TYPE_STRING, .length = count * string.length, .text = text};
}

static struct value leading_number(struct basic *basic, struct value string)
{
    char copy[STRING_LIMIT + 1] = {0};
    memcpy(copy, string.text, string.length);
    const char *sign = copy + strspn(copy, " ");
    const char *rest = sign + (*sign == '-' || *sign == '+');
    const uint8_t *digits = (const uint8_t *)rest + strspn(rest, " ");
    struct value number = basic_number(basic, &digits);
    return *sign == '-' ? basic_negate(basic, number) : number;
}

static struct value apply_to_strings(struct basic *basic, uint8_t token,
                                     const struct value *arguments, size_t count)
{
    struct value first = arguments[0];
    uint8_t length = arguments[count - 1].integer;
    switch (token) {
    case T_ASC:
        return integer_value(first.length ? first.text[0] : -1);
    case T_LEN:
        return integer_value(first.length);
    case T_VAL:
        return leading_number(basic, first);
    case T_INSTR:
        return find_string(first, arguments[1], index_of(arguments[2]));
    case T_CHR_S:
        return basic_string(basic, &(uint8_t){first.integer}, 1);
    case T_LEFT_S:
        return substring(first, 0, length);
    case T_MID_S:
        return substring(first, index_of(arguments[1]), count > 2 ? length : STRING_LIMIT);
    case T_RIGHT_S:
        return substring(first, first.length > length ? first.length - length : 0, length);
    default:
        return repeat_string(basic, first.integer, arguments[1]);
    }
}

/* The fraction is cut off first, so only INT can make &80000000 from a real. */
static struct value round_down(struct basic *basic, struct value number)
{
    int32_t whole = basic_to_integer(basic, number).integer;
    return integer_value(basic_to_real(basic, number).real < whole ? whole - 1 : whole);
}

static struct value apply(struct basic *basic, uint8_t token, const struct value *arguments,
                          size_t count)
{
    struct value first = arguments[0];
    switch (token) {
    case T_ABS:
        return basic_to_real(basic, first).real < 0 ? basic_negate(basic, first) : first;
    case T_INT:
        return round_down(basic, first);
    case T_SGN:
        return integer_value((first.real > 0) - (first.real < 0));
    case T_NOT:
        return integer_value(~first.integer);
    case T_COUNT:
        return integer_value(basic->print_count);
    case T_FALSE:
        return integer_value(0);
    case T_TRUE:
        return integer_value(-1);
    case T_PI:
        return basic_real(basic, real_pi());
    case T_HIMEM:
        return basic_peek(basic, AT_HIMEM, 2);
    case T_LOMEM:
        return basic_peek(basic, AT_LOMEM, 2);
    case T_PAGE:
        return integer_value(basic->ram[AT_PAGE] << 8);
    default:
        return apply_to_strings(basic, token, arguments, count);
    }
}

static struct value doubtful(struct basic *basic, bool is_string, doubt_t doubt)
{
    struct value value = is_string ? basic_string(basic, "", 0) : integer_value(0);
    value.doubt = doubt;
    return value;
}

static doubt_t doubt_keyword(struct basic *basic, const uint8_t *at, bool is_key)
{
    const char *keyword = token_keyword(*at);
    return basic_doubt(basic, at, is_key, "%.*s", (int)strcspn(keyword, "("), keyword);
}

static struct value listed_function(struct basic *basic, const uint8_t *at)
{
    const struct function *function = &functions[*at];
    if (!function->arguments) {
        basic_refuse(basic, at, token_keyword(*at));
    }
    uint8_t token = *at;
    struct value arguments[ARGUMENT_LIMIT] = {{.text = basic->strings}, {.text = basic->strings}};
    size_t count = read_arguments(basic, function->arguments, arguments);
    if (function->is_machines) {
        bool is_key =
            token == T_INKEY_S || (token == T_INKEY && arguments[0].integer != INKEY_OS_VERSION);
        return doubtful(basic, function->gives_string, doubt_keyword(basic, at, is_key));
    }
    for (size_t i = 0; i < count; i++) {
        if (arguments[i].doubt) {
            return doubtful(basic, function->gives_string, arguments[i].doubt);
        }
    }
    if (!function->of_real) {
        return apply(basic, token, arguments, count);
    }
    spend(basic, STEPS_PER_SERIES);
    double result = function->of_real(arguments[0].real);
    if (!isfinite(result)) {
        basic_fail_at(basic, at, "%s has no value for %g", token_keyword(token), arguments[0].real);
    }
    return basic_real(basic, result);
}

/* A shift register with two taps, stepped once for each bit of an integer. */
static void advance_seed(struct basic *basic)
{
    enum { STEPS = 32, MIDDLE_TAP = 19, END_TAP = 32 };
    for (int i = 0; i < STEPS; i++) {
        uint64_t bit = (basic->seed >> MIDDLE_TAP ^ basic->seed >> END_TAP) & 1;
        basic->seed = basic->seed << 1 | bit;
    }
}

/* The numbers are known once RND(-n) has given the seed. */
static struct value random_number(struct basic *basic, const uint8_t *at)
{
    bool has_range = *basic->at == '(';
    struct value range =
        has_range ? basic_to_integer(basic, basic_factor(basic)) : integer_value(1);
    if (range.doubt || range.integer < 0) {
        basic->has_seed = !range.doubt;
        basic->seed = (uint32_t)range.integer;
        return range;
    }
    if (!basic->has_seed) {
        return doubtful(basic, false, doubt_keyword(basic, at, false));
    }
    if (range.integer != 0) {
        advance_seed(basic);
    }
    double fraction = ldexp(__builtin_bswap32(basic->seed), -32);
    if (range.integer > 1) {
        return integer_value((uint32_t)real_multiply_unrounded(fraction, range.integer) + 1);
    }
    return has_range ? basic_real(basic, fraction) : integer_value(basic->seed);
}

/* `format` is a value of @%. */
struct value basic_format(struct basic *basic, struct value number, bool is_hex, uint32_t format)
{
    char text[REAL_TEXT_SIZE];
    uint8_t style = format >> 16;
    uint8_t digits = format >> 8;
    if (style > REAL_FIXED) {
        style = REAL_GENERAL;
    }
    if (digits > REAL_DIGITS || (digits == 0 && style != REAL_FIXED)) {
        digits = REAL_DIGITS;
    }
    spend(basic, STEPS_PER_SERIES);
    size_t length =
        is_hex ? (size_t)snprintf(text, sizeof text, "%X", basic_to_integer(basic, number).integer)
               : real_format(basic_to_real(basic, number).real, style, digits, text);
    struct value string = basic_string(basic, text, length);
    string.doubt = number.doubt;
    return string;
}

/* STR$ follows @% only if that has a top byte. */
static struct value number_as_string(struct basic *basic)
{
    bool is_hex = take(basic, '~');
    struct value number = basic_factor(basic);
    uint32_t format = basic_known_integer(basic, basic_peek(basic, AT_RESIDENTS, KIND_INTEGER));
    return basic_format(basic, number, is_hex, format >> 24 ? format : 0);
}

/* The text is tokenised as the rest of a line that has begun "0=". */
static const uint8_t *tokenise_expression(struct basic *basic, struct value text)
{
    char line[STRING_LIMIT + sizeof "0="] = "0=";
    memcpy(line + 2, text.text, text.length);
    struct source source = {.text = line, .length = 2 + text.length};
    struct buffer tokens = {0};
    struct diagnostics ignored = {0};
    uint8_t copy[STRING_LIMIT] = {0};
    size_t length = 0;
    if (basic_tokenise(&source, &tokens, &ignored)) {
        length = line_length(tokens.bytes) - LINE_HEADER_SIZE;
        memcpy(copy, tokens.bytes + LINE_HEADER_SIZE + 1, length);
    }
    buffer_free(&tokens);
    diag_free(&ignored);
    if (length == 0) {
        basic_fail(basic, "String too long for EVAL");
    }
    spend(basic, STEPS_PER_STATEMENT + text.length);
    return basic_string(basic, copy, length).text;
}

struct value basic_evaluate_text(struct basic *basic, struct value text)
{
    const uint8_t *after = basic->at;
    basic->at = tokenise_expression(basic, basic_known(basic, basic_to_string(basic, text)));
    struct value value = basic_expression(basic);
    basic->at = after;
    return value;
}

struct value basic_function(struct basic *basic)
{
    const uint8_t *at = basic->at++;
    switch (*at) {
    case T_FN:
        return basic_call(basic);
    case T_EVAL:
        return basic_evaluate_text(basic, basic_factor(basic));
    case T_STR_S:
        return number_as_string(basic);
    case T_RND:
        return random_number(basic, at);
    case T_GET:
    case T_GET_S:
        basic_wait_for_key(basic, at, token_keyword(*at));
    case T_USR:
        basic_call_code(basic, basic_known_integer(basic, basic_factor(basic)), "USR");
        return doubtful(basic, false, basic_doubt(basic, at, false, "the result of USR"));
    case T_TO:
        if (*basic->at != 'P') {
            basic_fail_at(basic, at, "No such variable: expected a value here");
        }
        basic->at++;
        return basic_peek(basic, AT_TOP, 2);
    default:
        return listed_function(basic, at);
    }
}
