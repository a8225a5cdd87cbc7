#include "verify/argument.h"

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

static bool find_base(const struct program *program, const char *name, double *value)
{
    uint64_t number = 0;
    if (argument_number(name, &number)) {
        *value = (double)number;
        return true;
    }
    /* An Acorn label is defined with a dot before it, so people write one here too. */
    const struct program_symbol *symbol = program_find_symbol(program, name + (*name == '.'));
    *value = symbol ? symbol->value : 0;
    return symbol != NULL;
}

static void suggest(const struct program *program, const char *name,
                    struct diagnostics *diagnostics)
{
    if (program->symbols.count == 0) {
        diag_note(diagnostics, NO_PLACE,
                  "there are no symbols; an image takes them from --symbols");
    }
    VECTOR_EACH (symbol, program->symbols) {
        if (strcasecmp(symbol->name, name) == 0) {
            diag_note(diagnostics, symbol->place, "did you mean '%s'?", symbol->name);
            return;
        }
    }
}

bool argument_value(const struct program *program, const char *option, const char *text,
                    uint32_t limit, uint32_t *value, struct diagnostics *diagnostics)
{
    const char *plus = strrchr(text, '+');
    uint64_t addend = 0;
    bool has_addend = plus && argument_number(plus + 1, &addend);
    size_t length = has_addend ? (size_t)(plus - text) : strlen(text);
    const char *name = arena_copy(&diagnostics->arena, text, length);
    double base = 0;
    if (!find_base(program, name, &base)) {
        diag_error(diagnostics, NO_PLACE, "%s: '%s' is neither a number nor a symbol", option,
                   name);
        suggest(program, name, diagnostics);
        return false;
    }
    double sum = base + (double)addend;
    if (!(sum >= 0 && sum <= limit)) {
        return diag_error(diagnostics, NO_PLACE, "%s: '%s' is %.0f, outside 0 to %" PRIu32, option,
                          text, sum, limit);
    }
    *value = sum;
    return true;
}
