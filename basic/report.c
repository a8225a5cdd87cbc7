/* Errors, warnings and stops. An error of BASIC's own starts with BASIC's words for it. */
#include "basic/interpreter.h"

static bool is_in_text(const struct basic *basic, const uint8_t *at)
{
    return (uintptr_t)at - (uintptr_t)(basic->ram + basic->text_start) < basic->text_length;
}

/* What EVAL reads has no place of its own. */
place_t basic_place(const struct basic *basic, const uint8_t *at)
{
    place_t place = is_in_text(basic, at) ? basic->places[at - basic->ram] : NO_PLACE;
    if (place == NO_PLACE && at != basic->statement) {
        return basic_place(basic, basic->statement);
    }
    return place;
}

/* Whether the statement reads as a name that is being assigned to, and `at` is within that. */
static bool is_in_assigned_name(const uint8_t *statement, const uint8_t *at)
{
    const uint8_t *end = statement + 1;
    while (is_name_byte(*end) || *end == '%' || *end == '$' || *end == ' ') {
        end++;
    }
    return *end == '=' && at <= end && *statement != T_FOR && *statement != T_IF;
}

/* Where a label, an assigned variable or an operand may have been meant to start; or NULL. */
static const uint8_t *intended_name(const uint8_t *statement, const uint8_t *at)
{
    if (*statement == '.') {
        return statement + 1;
    }
    if (*statement >= FIRST_TOKEN && is_in_assigned_name(statement, at)) {
        return statement;
    }
    bool is_operand = *at >= T_SET_PTR || (*at >= FIRST_TOKEN && isupper(at[1]));
    return is_operand && at != statement ? at : NULL;
}

/* TOTAL=1 and .ENDING are tokenised as a keyword and the rest of a name. */
static void explain_keyword(struct basic *basic, const uint8_t *at)
{
    const uint8_t *name = intended_name(basic->statement, at);
    if (name && *name != T_FN && token_keyword(*name)) {
        diag_note(basic->diagnostics, basic_place(basic, name),
                  "%s is a keyword, and a name cannot start with one; lower case is safe",
                  token_keyword(*name));
    }
}

void basic_fail(struct basic *basic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&basic->program->arena, format, arguments);
    va_end(arguments);
    basic_fail_at(basic, basic->at, "%s", message);
}

void basic_fail_at(struct basic *basic, const uint8_t *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(basic->diagnostics, SEVERITY_ERROR, basic_place(basic, at), format, arguments);
    va_end(arguments);
    explain_keyword(basic, at);
    longjmp(basic->exit, 1);
}

void basic_refuse(struct basic *basic, const uint8_t *at, const char *what)
{
    basic_fail_at(basic, at, "%s is outside the part of BASIC that twin8 carries out", what);
}

void basic_fail_at_limit(struct basic *basic)
{
    basic_fail_at(basic, basic->statement,
                  "the listing is still running at the step limit (the work of %d statements)",
                  STATEMENT_LIMIT);
}

void basic_warn(struct basic *basic, const uint8_t *at, const char *format, ...)
{
    if (!is_in_text(basic, at) || basic->cells[at - basic->ram].flags & CELL_WARNED) {
        return;
    }
    basic->cells[at - basic->ram].flags |= CELL_WARNED;
    va_list arguments;
    va_start(arguments, format);
    diag_add(basic->diagnostics, SEVERITY_WARNING, basic_place(basic, at), format, arguments);
    va_end(arguments);
}

void basic_expect(struct basic *basic, uint8_t byte)
{
    if (!take(basic, byte)) {
        basic_fail(basic, "Missing %c", byte);
    }
}

static bool is_at_end(struct basic *basic)
{
    for (;;) {
        uint8_t byte = next_byte(basic);
        if (byte == T_END || (byte == CR && line_is_end(basic->at))) {
            return true;
        }
        if (byte == T_REM || byte == T_DATA) {
            basic_skip_line(basic);
        } else if (ends_statement(byte)) {
            basic_next_statement(basic);
        } else {
            return false;
        }
    }
}

void basic_finish(struct basic *basic)
{
    longjmp(basic->exit, 1);
}

void basic_stop(struct basic *basic, const char *what)
{
    if (!is_at_end(basic) || !basic->startup.hands_over) {
        diag_note(basic->diagnostics, basic_place(basic, basic->statement),
                  "twin8 stops at this %s; what follows it is not run", what);
    }
    longjmp(basic->exit, 1);
}

void basic_wait_for_key(struct basic *basic, const uint8_t *at, const char *keyword)
{
    if (!basic->has_code) {
        basic_fail_at(basic, at, "%s waits for a key before any code has been assembled", keyword);
    }
    basic_stop(basic, "wait for a key");
}

doubt_t basic_doubt(struct basic *basic, const uint8_t *at, bool is_key, const char *format, ...)
{
    place_t place = basic_place(basic, at);
    VECTOR_EACH (doubt, basic->doubts) {
        spend(basic, 1);
        if (doubt->place == place) {
            return doubt - basic->doubts.items + 1;
        }
    }
    va_list arguments;
    va_start(arguments, format);
    const char *name = arena_vprintf(&basic->program->arena, format, arguments);
    va_end(arguments);
    *VECTOR_ADD(basic->doubts) = (struct doubt){place, name, is_key};
    return basic->doubts.count;
}

void basic_fail_in_doubt(struct basic *basic, place_t place, doubt_t doubt)
{
    const struct doubt *origin = &basic->doubts.items[doubt - 1];
    diag_error(basic->diagnostics, place,
               "this depends on %s, which only the running machine knows", origin->name);
    diag_note(basic->diagnostics, origin->place, "that comes from here");
    longjmp(basic->exit, 1);
}

struct value basic_known(struct basic *basic, struct value value)
{
    if (value.doubt) {
        basic_fail_in_doubt(basic, basic_place(basic, basic->statement), value.doubt);
    }
    return value;
}

struct value basic_known_or_key(struct basic *basic, struct value value)
{
    if (value.doubt && basic->doubts.items[value.doubt - 1].is_key && basic->has_code) {
        basic_stop(basic, "wait for a key");
    }
    return basic_known(basic, value);
}
