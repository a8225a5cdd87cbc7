/*
 * PROC and FN. Their parameters and LOCALs are ordinary variables, whose values wait on BASIC's
 * stack, each under its variable's address and kind.
 *
 * A call's frame has the caller's place in `at` and `statement`, and the number of saved variables
 * in `count`. `address` is where the stack stood before the call, and `value` after the last save.
 */
#include "basic/interpreter.h"

#include <string.h>

enum { SAVED_KIND = 2, SAVED_IS_INDIRECT = 3, SAVED_HEADER_SIZE = 4 };

/* The real BASIC moves the 6502's stack to its own, which limits recursion. These are measured. */
enum { OUTERMOST_CALL_SIZE = 3, CALL_SIZE = 13, FN_EXTRA_SIZE = 12 };

static bool take_name(struct basic *basic, uint16_t name, size_t length)
{
    next_byte(basic);
    for (size_t i = 0; i < length; i++, basic->at++) {
        if (this_byte(basic) != byte_at(basic, name + i)) {
            return false;
        }
    }
    return !is_name_byte(this_byte(basic));
}

/* Moves to just after the name in its DEF, which is noted on the heap at the first call. */
static void find_definition(struct basic *basic, uint16_t name, size_t length)
{
    uint16_t entry = basic_find_entry(basic, name, length);
    if (entry) {
        basic->at = basic_word_at(basic, entry);
        return;
    }
    for (uint16_t line = page_of(basic); !basic_is_last_line(basic, line);
         line = basic_line_after(basic, line)) {
        charge(basic, COST_DEF_OR_DATA_PASSED, 1);
        basic->at = line + LINE_HEADER_SIZE;
        if (take(basic, T_DEF) && take_name(basic, name, length)) {
            set_word(basic, basic_add_entry(basic, name, length, 2), basic->at);
            return;
        }
    }
    basic_fail_at(basic, name, FAULT_NO_SUCH_CALL, "no line starts DEF %s%.*s",
                  byte_at(basic, name) == T_FN ? "FN" : "PROC", (int)length - 1,
                  basic->ram + name + 1);
}

static struct basic_variable number_at(uint16_t address, uint8_t kind)
{
    return (struct basic_variable){.address = address,
                                   .kind = kind == KIND_REAL ? KIND_REAL : KIND_INTEGER};
}

static void save(struct basic *basic, struct basic_variable variable)
{
    struct basic_value value = basic_read(basic, variable);
    charge(basic, COST_SAVED_VARIABLE, 1);
    if (value.type == TYPE_STRING) {
        basic_keep(basic, value);
    } else {
        struct basic_variable copy = number_at(0, variable.kind);
        copy.address = basic_push(basic, copy.kind);
        basic_assign(basic, copy, value);
    }
    uint16_t header = basic_push(basic, SAVED_HEADER_SIZE);
    set_word(basic, header, variable.address);
    basic->ram[header + SAVED_KIND] = variable.kind;
    basic->ram[header + SAVED_IS_INDIRECT] = variable.is_indirect;
}

/* Returns the address of the next that was saved. The string in hand is left alone. */
static uint16_t restore(struct basic *basic, uint16_t header)
{
    struct basic_variable variable = {basic_word_at(basic, header),
                                      byte_at(basic, header + SAVED_KIND),
                                      byte_at(basic, header + SAVED_IS_INDIRECT)};
    uint16_t start = header + SAVED_HEADER_SIZE;
    if (!holds_string(variable)) {
        struct basic_variable copy = number_at(start, variable.kind);
        basic_assign(basic, variable, basic_read(basic, copy));
        return start + copy.kind;
    }
    uint8_t length = byte_at(basic, start);
    if (start + 1 + length <= BASIC_RAM_SIZE) {
        basic_assign(basic, variable, (struct basic_value){TYPE_STRING, length, .text = start + 1});
    }
    return start + 1 + length;
}

static _Noreturn void fail_to_match(struct basic *basic, const struct basic_frame *call)
{
    basic_fail_at(basic, basic->at, FAULT_ARGUMENTS, "the DEF has %d", call->count);
}

/* Never run: it marks the frames that hold a parameter's variable, and then its argument. */
static void hold_parameter(struct basic *basic, const struct basic_frame *frame)
{
    (void)basic;
    (void)frame;
}

static void enter_body(struct basic *basic, const struct basic_frame *call, uint16_t body)
{
    struct basic_frame *frame = then_with(basic, NULL, call);
    frame->at = basic->at;
    frame->flags = 0;
    frame->value = basic_integer(basic_word_at(basic, AT_STACK));
    basic->at = body;
    basic->transfer = TRANSFER_CALL;
}

/*
 * Every argument is worked out before any is assigned, and the last is assigned first. `flags`
 * counts those so far, and `at` is the body's address.
 */
static void take_argument(struct basic *basic, const struct basic_frame *call)
{
    struct basic_frame *parameters = &basic->frames[basic->depth - call->count];
    int taken = call->flags + 1;
    parameters[call->flags].value = basic_keep(basic, basic->value);
    if (!take(basic, taken < call->count ? ',' : ')')) {
        fail_to_match(basic, call);
    }
    if (taken < call->count) {
        then_with(basic, take_argument, call)->flags++;
        basic_expression(basic);
        return;
    }
    then_with(basic, take_argument, call); /* only for basic_error_place() */
    while (taken-- > 0) {
        const struct basic_frame *parameter = &parameters[taken];
        if (holds_string(parameter->variable) != (parameter->value.type == TYPE_STRING)) {
            basic->depth--;
            basic_fail_at(basic, basic->at, FAULT_ARGUMENTS, "number %d is of the wrong type",
                          taken + 1);
        }
        basic_assign(basic, parameter->variable, parameter->value);
        basic_release(basic, parameter->value);
    }
    basic->depth -= call->count + 1;
    enter_body(basic, call, call->at);
}

/* To ERL, a call's arguments are on the line of its DEF. */
uint16_t basic_error_place(const struct basic *basic)
{
    for (int i = basic->depth - 1; basic->frames[i].step; i--) {
        if (basic->frames[i].step == take_argument) {
            return basic->frames[i].at;
        }
    }
    return basic->statement;
}

static void take_parameter(struct basic *basic, const struct basic_frame *frame)
{
    struct basic_frame call = *frame;
    save(basic, basic->variable);
    then(basic, hold_parameter)->variable = basic->variable;
    call.count++;
    if (call.count < UINT8_MAX && take(basic, ',')) {
        then_with(basic, take_parameter, &call);
        basic_make_variable(basic);
        return;
    }
    if (!take(basic, ')')) {
        fail_to_match(basic, &call);
    }
    uint16_t body = basic->at;
    basic->at = call.at;
    if (!take(basic, '(')) {
        fail_to_match(basic, &call);
    }
    then_with(basic, take_argument, &call)->at = body;
    basic_expression(basic);
}

static void run_call(struct basic *basic, const struct basic_arguments *arguments)
{
    uint16_t name = basic->at - 1;
    while (is_name_byte(this_byte(basic))) {
        basic->at++;
    }
    struct basic_frame call = {.token = arguments->token,
                               .call = {++basic->calls_made, name + 1, basic->ram[AT_GOSUB_COUNT]},
                               .at = basic->at,
                               .statement = basic->statement,
                               .address = basic_word_at(basic, AT_STACK)};
    if (call.at == name + 1) {
        basic_fail_at(basic, name, FAULT_BAD_CALL, "a name must follow %s",
                      token_keyword(call.token));
    }
    bool is_outermost = call.address == basic_word_at(basic, AT_HIMEM);
    basic_push(basic, (is_outermost ? OUTERMOST_CALL_SIZE : CALL_SIZE) +
                          (call.token == T_FN ? FN_EXTRA_SIZE : 0));
    find_definition(basic, name, call.at - name);
    if (take(basic, '(')) {
        then_with(basic, take_parameter, &call);
        basic_make_variable(basic);
    } else {
        uint16_t body = basic->at;
        basic->at = call.at;
        enter_body(basic, &call, body);
    }
}

static void run_local(struct basic *basic, const struct basic_arguments *arguments);

static void take_local(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    struct basic_frame *call = &basic->frames[basic->depth - 1];
    struct basic_variable variable = basic->variable;
    save(basic, variable);
    call->count++;
    call->value = basic_integer(basic_word_at(basic, AT_STACK));
    basic_assign(basic, variable,
                 holds_string(variable) ? basic_string(basic, "", 0) : basic_integer(0));
    if (take(basic, ',')) {
        run_local(basic, NULL);
    } else {
        basic_end_statement(basic);
    }
}

static void run_local(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    if (basic->depth == 1) {
        basic_fail_at(basic, basic->statement, FAULT_NOT_LOCAL, "this is not in a PROC or FN");
    }
    if (!ends_statement(next_byte(basic))) {
        then(basic, take_local);
        basic_make_variable(basic);
    }
}

static const struct basic_frame *end_call(struct basic *basic)
{
    basic_end_statement(basic);
    const struct basic_frame *call = &basic->frames[--basic->depth];
    uint16_t saved = call->value.integer;
    for (int i = 0; i < call->count; i++) {
        saved = restore(basic, saved);
    }
    set_word(basic, AT_STACK, call->address);
    basic->at = call->at;
    basic->has_returned = true;
    return call;
}

static void resume_statement(struct basic *basic, const struct basic_frame *call)
{
    int caller = basic->depth - 1;
    while (basic->frames[caller].step) {
        caller--;
    }
    basic->statement = call->statement;
    basic->statement_follows_call = true;
    basic->statement_gosubs = basic->ram[AT_GOSUB_COUNT];
    basic->statement_level = caller + basic->statement_gosubs;
}

static void end_function(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    resume_statement(basic, end_call(basic));
}

static void run_endproc(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    if (basic->frames[basic->depth - 1].token != T_PROC) {
        basic_fail(basic, FAULT_NO_PROC);
    }

    /* Unless a mistake follows the call, this stays the statement, and so has its own time. */
    const struct basic_frame *call = end_call(basic);
    if (!ends_statement(this_byte(basic))) {
        resume_statement(basic, call);
    } else {
        basic->ended_call = *call;
        basic->transfer = TRANSFER_ENDPROC;
    }
}

static void run_result(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    if (basic->frames[basic->depth - 1].token != T_FN) {
        basic_fail(basic, FAULT_NO_FN);
    }
    then(basic, end_function);
    basic_expression(basic);
}

const struct basic_keyword basic_procedure_keywords[] = {
    {'=', .jumps = true, "", run_result}, {T_ENDPROC, .jumps = true, "", run_endproc},
    {T_FN, .syntax = "", run_call},       {T_LOCAL, .jumps = true, "", run_local},
    {T_PROC, .syntax = "", run_call},     {0},
};
