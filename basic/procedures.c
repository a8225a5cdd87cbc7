/* PROC and FN. Their parameters and LOCALs are ordinary variables, saved and put back. */
#include "basic/interpreter.h"

#include <string.h>

/* Each takes at least five bytes of BASIC's stack. */
enum { SAVED_VALUE_LIMIT = RAM_SIZE / 5 };

static bool take_name(struct basic *basic, const uint8_t *name, size_t length)
{
    next_byte(basic);
    for (size_t i = 0; i < length; i++, basic->at++) {
        if (*basic->at != name[i]) {
            return false;
        }
    }
    return !is_name_byte(*basic->at);
}

/* Moves to just after the name in its DEF, which is noted on the heap at the first call. */
static void find_definition(struct basic *basic, const uint8_t *name, size_t length)
{
    uint16_t entry = basic_find_entry(basic, name, length);
    if (entry) {
        basic->at = basic->ram + word_at(basic, entry) % RAM_SIZE;
        return;
    }
    for (const uint8_t *line = basic_first_line(basic); !line_is_end(line);
         line = basic_line_after(basic, line)) {
        basic->at = line + LINE_HEADER_SIZE;
        if (take(basic, T_DEF) && take_name(basic, name, length)) {
            basic_set_word(basic, basic_add_entry(basic, name, length, 2), basic->at - basic->ram);
            return;
        }
    }
    basic_fail_at(basic, name, "No such FN/PROC: no line starts DEF %s%.*s", token_keyword(*name),
                  (int)length - 1, name + 1);
}

static void push(struct basic *basic, struct variable variable, struct value value)
{
    if (basic->saved.count == SAVED_VALUE_LIMIT) {
        basic_fail(basic, "No room for more parameters and LOCALs");
    }
    *VECTOR_ADD(basic->saved) = (struct saved_value){variable, value};
}

static void pop_to(struct basic *basic, size_t count)
{
    while (basic->saved.count > count) {
        struct saved_value saved = basic->saved.items[--basic->saved.count];
        basic_assign(basic, saved.variable, saved.value);
    }
}

static struct variable save_variable(struct basic *basic)
{
    struct variable variable = basic_make_variable(basic);
    push(basic, variable, basic_read(basic, variable));
    return variable;
}

/* Every argument is worked out before any is assigned, and the last is assigned first. */
static void pass_arguments(struct basic *basic, size_t first_parameter)
{
    size_t end = basic->saved.count;
    for (size_t i = first_parameter; i < end; i++) {
        if (!take(basic, i == first_parameter ? '(' : ',')) {
            basic_fail(basic, "Arguments: the DEF has %zu", end - first_parameter);
        }
        struct value argument = basic_expression(basic);
        push(basic, basic->saved.items[i].variable, argument);
    }
    if (!take(basic, ')')) {
        basic_fail(basic, "Arguments: the DEF has %zu", end - first_parameter);
    }
    pop_to(basic, end);
}

/* Just after the PROC or FN. */
struct value basic_call(struct basic *basic)
{
    const uint8_t *name = basic->at - 1;
    const uint8_t *statement = basic->statement;
    struct call *outer = basic->call;
    struct call call = {.token = *name};
    size_t saved_count = basic->saved.count;
    while (is_name_byte(*basic->at)) {
        basic->at++;
    }
    const uint8_t *after = basic->at;
    if (after == name + 1) {
        basic_fail_at(basic, name, "Bad call: a name must follow %s", token_keyword(*name));
    }
    find_definition(basic, name, after - name);
    if (take(basic, '(')) {
        do {
            save_variable(basic);
        } while (take(basic, ','));
        basic_expect(basic, ')');
        const uint8_t *body = basic->at;
        basic->at = after;
        pass_arguments(basic, saved_count);
        after = basic->at;
        basic->at = body;
    }

    basic_enter(basic);
    call.strings_kept = basic->strings_used;
    basic->call = &call;
    basic_run(basic);
    basic->call = outer;
    basic->depth--;
    basic->statement = statement;
    basic->at = after;
    pop_to(basic, saved_count);
    return call.result;
}

void basic_run_local(struct basic *basic)
{
    if (!basic->call) {
        basic_fail_at(basic, basic->statement, "Not LOCAL: this is not in a PROC or FN");
    }
    while (!ends_statement(next_byte(basic))) {
        struct variable variable = save_variable(basic);
        basic_assign(basic, variable,
                     holds_string(variable) ? basic_string(basic, "", 0) : integer_value(0));
        if (!take(basic, ',')) {
            break;
        }
    }
    basic->call->strings_kept = basic->strings_used;
}

/* ENDPROC, or the = that ends a FN. */
void basic_end_call(struct basic *basic, uint8_t token)
{
    struct call *call = basic->call;
    if (!call || call->token != token) {
        basic_fail_at(basic, basic->statement, "No %s is running for this to end",
                      token_keyword(token));
    }
    if (token == T_FN) {
        call->result = basic_expression(basic);
    }
    basic_end_statement(basic);
    call->has_ended = true;
}
