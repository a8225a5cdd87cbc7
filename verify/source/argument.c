#include "verify/source/argument.h"

#include "verify/source/expression.h"
#include "verify/source/line_lookup.h"
#include "verify/source/symbol_lookup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Leaves room to add two. */
#define NUMBER_LIMIT (UINT64_C(1) << 62)

static const char *skip_hex_prefix(const char *text)
{
    if (strncasecmp(text, "0x", 2) == 0) {
        return text + 2;
    }
    return *text == '&' || *text == '$' ? text + 1 : text;
}

bool argument_number(const char *text, uint64_t *number)
{
    const char *digits = skip_hex_prefix(text);
    bool is_hex = digits != text;
    size_t length = strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "0123456789");
    if (length == 0 || digits[length] != '\0') {
        return false;
    }
    *number = strtoull(digits, NULL, is_hex ? 16 : 10);
    return *number < NUMBER_LIMIT;
}

/*
 * A name, with any +number, is looked up without being parsed: some have characters that no
 * expression allows. An Acorn label is defined with a dot before it, so people write one here too.
 */
static bool evaluate_argument(const struct expression_context *context, const char *text,
                              struct expression_result *result)
{
    text += *text == '.';
    const char *plus = strrchr(text, '+');
    uint64_t addend = 0;
    bool has_addend = plus && argument_number(plus + 1, &addend);
    size_t length = has_addend ? (size_t)(plus - text) : strlen(text);
    const char *name = arena_copy(&context->diagnostics->arena, text, length);
    if (!symbol_lookup_has(context->program, name)) {
        return expression_evaluate(context, text, result);
    }
    const struct program_symbol *symbol =
        symbol_lookup(context->program, context->subject, name, context->diagnostics);
    if (symbol) {
        result->number = symbol->value + (double)addend;
        result->anchor = expression_anchor(symbol, result->number);
    }
    return symbol != NULL;
}

/* The result is all zeros after an error. */
static bool read_number(const struct expression_context *context, const char *text, uint32_t limit,
                        struct expression_result *result)
{
    struct expression_result found = {0};
    bool is_read =
        evaluate_argument(context, text, &found) &&
        ((found.number >= 0 && found.number <= limit) ||
         diag_error(context->diagnostics, NO_PLACE, "%s: '%s' is %.0f, outside 0 to %" PRIu32,
                    context->subject, text, found.number, limit));
    *result = is_read ? found : (struct expression_result){0};
    return is_read;
}

bool argument_length(const struct program *program, const char *option, const char *text,
                     uint32_t *length, struct diagnostics *diagnostics)
{
    const struct expression_context context = {program, .subject = option,
                                               .diagnostics = diagnostics};
    struct expression_result result;
    bool is_read = read_number(&context, text, ADDRESS_COUNT, &result);
    *length = (uint32_t)result.number;
    return is_read;
}

bool argument_address(const struct program *program, const char *option, const char *text,
                      struct anchor *anchor, struct diagnostics *diagnostics)
{
    const struct expression_context context = {program, .subject = option,
                                               .diagnostics = diagnostics};
    const char *colon = strrchr(text, ':');
    uint64_t line = 0;
    if (colon && argument_number(colon + 1, &line)) {
        const char *file = arena_copy(&diagnostics->arena, text, colon - text);
        return line_lookup(program, option, file, line, anchor, diagnostics);
    }
    struct expression_result result;
    bool is_read = read_number(&context, text, UINT16_MAX, &result);
    *anchor = result.anchor;
    return is_read;
}

bool argument_is_file(const struct program *program, const char *text)
{
    return !symbol_lookup_has(program, text) && line_lookup_has_file(program, text);
}
