/* Jumps and loops. As in BASIC, they pair as they run: a NEXT ends the latest FOR. */
#include "basic/interpreter.h"
#include "basic/real.h"

const uint8_t *basic_first_line(const struct basic *basic)
{
    int page = basic->ram[AT_PAGE] << 8;
    return basic->ram + (page < RAM_SIZE ? page : RAM_SIZE);
}

const uint8_t *basic_line_after(struct basic *basic, const uint8_t *line)
{
    spend(basic, 1);
    size_t address = line - basic->ram + line_length(line);
    return basic->ram + (address < RAM_SIZE ? address : RAM_SIZE);
}

/* Reads a line's number, or an expression for one. */
const uint8_t *basic_line_named(struct basic *basic)
{
    int number;
    if (next_byte(basic) == T_LINE_NUMBER) {
        number = line_reference(basic->at);
        basic->at += LINE_REFERENCE_SIZE;
    } else {
        number = basic_known_integer(basic, basic_expression(basic)) & INT16_MAX;
    }
    const uint8_t *line = basic_first_line(basic);
    while (line_number(line) < number) {
        line = basic_line_after(basic, line);
    }
    if (line_is_end(line) || line_number(line) != number) {
        basic_fail_at(basic, basic->statement, "No such line: %d", number);
    }
    return line;
}

static int32_t read_condition(struct basic *basic)
{
    return basic_known_or_key(basic, basic_to_integer(basic, basic_expression(basic))).integer;
}

/* After THEN or ELSE, a line number alone is a jump. */
static void begin_branch(struct basic *basic)
{
    if (next_byte(basic) == T_LINE_NUMBER) {
        basic->at = basic_line_named(basic) + LINE_HEADER_SIZE;
    }
}

static bool take_else_branch(struct basic *basic)
{
    skip_to(basic, T_ELSE);
    if (!take(basic, T_ELSE)) {
        return false;
    }
    begin_branch(basic);
    return true;
}

static void run_if(struct basic *basic)
{
    if (!read_condition(basic)) {
        take_else_branch(basic);
    } else if (take(basic, T_THEN)) {
        begin_branch(basic);
    }
}

/* The statement has been read to its end. */
static void jump(struct basic *basic, uint8_t token, const uint8_t *line)
{
    if (token == T_GOSUB) {
        if (basic->return_count == GOSUB_LIMIT) {
            basic_fail_at(basic, basic->statement, "Too many GOSUBs");
        }
        basic->returns[basic->return_count++] = basic->at;
    }
    basic->at = line + LINE_HEADER_SIZE;
}

static void run_jump(struct basic *basic, uint8_t token)
{
    const uint8_t *line = basic_line_named(basic);
    basic_end_statement(basic);
    jump(basic, token, line);
}

static void run_return(struct basic *basic)
{
    basic_end_statement(basic);
    if (basic->return_count == 0) {
        basic_fail_at(basic, basic->statement, "No GOSUB");
    }
    basic->at = basic->returns[--basic->return_count];
}

/* An error ends the build, so a handler is never wanted. */
static void run_on_error(struct basic *basic)
{
    if (!take(basic, T_OFF)) {
        basic_skip_line(basic);
    }
}

static void run_on(struct basic *basic)
{
    if (take(basic, T_ERROR)) {
        run_on_error(basic);
        return;
    }
    int32_t choice = read_condition(basic);
    uint8_t token = next_byte(basic);
    if (!take(basic, T_GOTO) && !take(basic, T_GOSUB)) {
        basic_fail(basic, "ON syntax: expected GOTO or GOSUB");
    }
    int32_t position = 1;
    for (; position != choice && !ends_statement(*basic->at); basic->at++) {
        if (*basic->at == ',') {
            position++;
        }
    }
    if (position == choice) {
        const uint8_t *line = basic_line_named(basic);
        skip_to(basic, ':');
        jump(basic, token, line);
    } else if (!take_else_branch(basic)) {
        basic_fail_at(basic, basic->statement, "ON range: there is no choice %d", choice);
    }
}

static struct value loop_value(struct basic *basic, struct variable variable, struct value value)
{
    return basic_known(basic, variable.kind == KIND_REAL ? basic_to_real(basic, value)
                                                         : basic_to_integer(basic, value));
}

static void run_for(struct basic *basic)
{
    struct for_loop loop = {.variable = basic_make_variable(basic)};
    basic_expect(basic, '=');
    basic_assign(basic, loop.variable, basic_expression(basic));
    if (!take(basic, T_TO)) {
        basic_fail(basic, "No TO");
    }
    loop.limit = loop_value(basic, loop.variable, basic_expression(basic));
    loop.step = loop_value(basic, loop.variable,
                           take(basic, T_STEP) ? basic_expression(basic) : integer_value(1));
    basic_end_statement(basic);
    loop.body = basic->at;
    if (basic->loop_count == FOR_LIMIT) {
        basic_fail_at(basic, basic->statement, "Too many FORs");
    }
    basic->loops[basic->loop_count++] = loop;
}

/* NEXT with a variable abandons any loops inside that variable's. */
static const struct for_loop *find_loop(struct basic *basic)
{
    if (basic->loop_count == 0) {
        basic_fail_at(basic, basic->statement, "No FOR");
    }
    if (next_byte(basic) != ',' && !ends_statement(*basic->at)) {
        struct variable variable = basic_find_variable(basic);
        while (basic->loop_count > 0 &&
               basic->loops[basic->loop_count - 1].variable.address != variable.address) {
            basic->loop_count--;
        }
        if (basic->loop_count == 0) {
            basic_fail_at(basic, basic->statement, "Can't match FOR");
        }
    }
    return &basic->loops[basic->loop_count - 1];
}

/* Returns whether the loop goes on. */
static bool step_loop(struct basic *basic, const struct for_loop *loop)
{
    struct value value = loop_value(basic, loop->variable, basic_read(basic, loop->variable));
    value = value.type == TYPE_REAL ? basic_real(basic, real_add(value.real, loop->step.real))
                                    : integer_value((uint32_t)value.integer + loop->step.integer);
    basic_assign(basic, loop->variable, value);
    double excess = basic_to_real(basic, value).real - basic_to_real(basic, loop->limit).real;
    return basic_to_real(basic, loop->step).real < 0 ? excess >= 0 : excess <= 0;
}

static void run_next(struct basic *basic)
{
    do {
        const struct for_loop *loop = find_loop(basic);
        if (step_loop(basic, loop)) {
            basic->at = loop->body;
            return;
        }
        basic->loop_count--;
    } while (take(basic, ','));
    basic_end_statement(basic);
}

static void run_repeat(struct basic *basic)
{
    if (basic->repeat_count == REPEAT_LIMIT) {
        basic_fail_at(basic, basic->statement, "Too many REPEATs");
    }
    basic->repeats[basic->repeat_count++] = basic->at;
}

static void run_until(struct basic *basic)
{
    bool is_done = read_condition(basic);
    basic_end_statement(basic);
    if (basic->repeat_count == 0) {
        basic_fail_at(basic, basic->statement, "No REPEAT");
    }
    if (is_done) {
        basic->repeat_count--;
    } else {
        basic->at = basic->repeats[basic->repeat_count - 1];
    }
}

/* False if the statement is not one of these. They leave the next to run, not their own end. */
bool basic_run_control(struct basic *basic, uint8_t token)
{
    switch (token) {
    case T_IF:
        run_if(basic);
        return true;
    case T_GOTO:
    case T_GOSUB:
        run_jump(basic, token);
        return true;
    case T_RETURN:
        run_return(basic);
        return true;
    case T_ON:
        run_on(basic);
        return true;
    case T_FOR:
        run_for(basic);
        return true;
    case T_NEXT:
        run_next(basic);
        return true;
    case T_REPEAT:
        run_repeat(basic);
        return true;
    case T_UNTIL:
        run_until(basic);
        return true;
    case T_END:
    case T_STOP:
        basic_end_statement(basic);
        basic_finish(basic);
    default:
        return false;
    }
}
