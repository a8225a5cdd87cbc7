/* Jumps and loops. They pair as they run: a NEXT ends the latest FOR. */
#include "basic/interpreter.h"
#include "basic/real.h"

enum { FOR_LIMIT = 10, REPEAT_LIMIT = 20 };

/* A FOR loop in RAM. It starts with its variable's address. */
enum { FOR_KIND = 2, FOR_STEP = 3, FOR_END = 8, FOR_BODY = 13, FOR_SIZE = 15 };

/* The REPEATs and the GOSUBs are each a count and a table of addresses. */
struct basic_return_stack {
    uint16_t count;
    uint16_t table;
    int limit;
    enum basic_error_id too_many;
    enum basic_error_id none;
};

static const struct basic_return_stack repeats = {AT_REPEAT_COUNT, AT_REPEATS, REPEAT_LIMIT,
                                                  FAULT_TOO_MANY_REPEATS, FAULT_NO_REPEAT};
static const struct basic_return_stack gosubs = {AT_GOSUB_COUNT, AT_GOSUBS, GOSUB_LIMIT,
                                                 FAULT_TOO_MANY_GOSUBS, FAULT_NO_GOSUB};

static void push_place(struct basic *basic, const struct basic_return_stack *stack)
{
    int count = basic->ram[stack->count];
    if (count >= stack->limit) {
        basic_fail(basic, stack->too_many);
    }
    basic->ram[stack->table + count] = basic->at;
    basic->ram[stack->table + stack->limit + count] = basic->at >> 8;
    basic->ram[stack->count]++;
}

static uint16_t top_place(struct basic *basic, const struct basic_return_stack *stack)
{
    int count = basic->ram[stack->count];
    if (count == 0) {
        basic_fail(basic, stack->none);
    }
    const uint8_t *low = basic->ram + stack->table + count - 1;
    return low[0] | low[stack->limit] << 8;
}

static void find_line(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    int number = basic_to_integer(basic, basic->value) & INT16_MAX;
    uint16_t line = basic_line_from(basic, number);
    if (basic_is_last_line(basic, line) || basic_line_number(basic, line) != number) {
        basic_fail_at(basic, basic->statement, FAULT_NO_SUCH_LINE, "%d", number);
    }
    basic->value = basic_integer(line);
}

/* Reads a line's number, or an expression for one. */
void basic_named_line(struct basic *basic)
{
    int number;
    then(basic, find_line);
    if (basic_take_line_number(basic, &number)) {
        basic->value = basic_integer(number);
    } else {
        basic_expression(basic);
    }
}

enum { JUMP_CHECKS_END = 1, JUMP_SKIPS_CHOICES };

static void jump(struct basic *basic, const struct basic_frame *frame)
{
    if (frame->flags == JUMP_CHECKS_END) {
        basic_end_statement(basic);
    } else if (frame->flags == JUMP_SKIPS_CHOICES) {
        basic_skip_to(basic, ':');
    }
    if (frame->token == T_GOSUB) {
        push_place(basic, &gosubs);
        basic->gosubs[basic->ram[AT_GOSUB_COUNT] - 1] = (struct basic_gosub){
            ++basic->calls_made, basic->statement, basic_line_number(basic, basic->value.integer)};
        basic->transfer = TRANSFER_CALL;
    }
    basic_enter_line(basic, basic->value.integer);
}

static void start_jump(struct basic *basic, uint8_t token, int flags)
{
    struct basic_frame *frame = then(basic, jump);
    frame->token = token;
    frame->flags = flags;
    basic_named_line(basic);
}

static void run_jump(struct basic *basic, const struct basic_arguments *arguments)
{
    start_jump(basic, arguments->token, JUMP_CHECKS_END);
}

static void run_return(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    basic_end_statement(basic);
    basic->at = top_place(basic, &gosubs);
    basic->ram[AT_GOSUB_COUNT]--;
    basic->has_returned = true;
    basic->transfer = TRANSFER_RETURN;
}

/* After THEN or ELSE, a line number alone is a jump. */
static void begin_branch(struct basic *basic)
{
    if (next_byte(basic) == T_LINE_NUMBER) {
        start_jump(basic, T_GOTO, 0);
    }
}

static bool take_else_branch(struct basic *basic)
{
    basic_skip_to(basic, T_ELSE);
    if (!take(basic, T_ELSE)) {
        return false;
    }
    begin_branch(basic);
    return true;
}

static void run_if(struct basic *basic, const struct basic_arguments *arguments)
{
    if (!arguments->values[0].integer) {
        take_else_branch(basic);
    } else if (take(basic, T_THEN)) {
        begin_branch(basic);
    }
}

/* Moves to the comma or the end of the statement that follows one of ON's choices. */
static void skip_choice(struct basic *basic)
{
    int brackets = 0;
    bool is_quoted = false;
    for (uint8_t byte = this_byte(basic); byte != CR; byte = byte_at(basic, ++basic->at)) {
        if (!is_quoted && (ends_statement(byte) || (byte == ',' && brackets <= 0))) {
            return;
        }
        charge(basic, COST_SKIPPED_BYTE, 2);
        if (basic->version == BASIC_IV) {
            is_quoted ^= byte == '"';
            brackets += is_quoted ? 0 : (byte == '(') - (byte == ')');
        }
    }
}

static void skip_other_calls(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    do {
        skip_choice(basic);
    } while (take(basic, ',') || take(basic, T_ELSE));
}

static void take_choice(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    uint32_t choice = basic_to_integer(basic, basic->value);
    uint8_t token = next_byte(basic);
    bool is_call = token == T_PROC && basic->version == BASIC_IV;
    if (!is_call && !take(basic, T_GOTO) && !take(basic, T_GOSUB)) {
        basic_fail_at(basic, basic->at, FAULT_ON_SYNTAX, "expected GOTO or GOSUB");
    }
    uint32_t position = 1;
    for (; position != choice; position++) {
        skip_choice(basic);
        if (!take(basic, ',')) {
            break;
        }
    }
    if (position != choice) {
        if (!take_else_branch(basic)) {
            basic_fail_at(basic, basic->statement, FAULT_ON_RANGE, "there is no choice %d",
                          (int32_t)choice);
        }
    } else if (!is_call) {
        start_jump(basic, token, JUMP_SKIPS_CHOICES);
    } else if (take(basic, T_PROC)) {
        then(basic, skip_other_calls);
        basic_start_keyword(basic, T_PROC);
    } else {
        basic_fail_at(basic, basic->at, FAULT_ON_SYNTAX, "expected PROC");
    }
}

static void run_on(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    if (!take(basic, T_ERROR)) {
        then(basic, take_choice);
        basic_expression(basic);
    } else if (take(basic, T_OFF)) {
        basic_end_statement(basic);
        basic_forget_handler(basic);
    } else {
        set_word(basic, AT_HANDLER, basic->at);
        basic_skip_to(basic, CR);
    }
}

/* A loop's step or end, which is of its variable's type. */
static struct basic_variable loop_field(const struct basic *basic, uint16_t loop, int field)
{
    bool is_real = basic->ram[loop + FOR_KIND] == KIND_REAL;
    return (struct basic_variable){.address = loop + field,
                                   .kind = is_real ? KIND_REAL : KIND_INTEGER};
}

/* `variable` is the loop's, and `value` its end. */
static void begin_loop(struct basic *basic, const struct basic_frame *frame)
{
    basic_end_statement(basic);
    if (basic->ram[AT_FOR_BYTES] >= FOR_LIMIT * FOR_SIZE) {
        basic_fail(basic, FAULT_TOO_MANY_FORS);
    }
    uint16_t loop = AT_FOR_LOOPS + basic->ram[AT_FOR_BYTES];
    set_word(basic, loop, frame->variable.address);
    basic->ram[loop + FOR_KIND] = frame->variable.kind;
    basic_assign(basic, loop_field(basic, loop, FOR_END), frame->value);
    basic_assign(basic, loop_field(basic, loop, FOR_STEP), basic->value);
    basic_next_statement(basic);
    set_word(basic, loop + FOR_BODY, basic->at);
    basic->ram[AT_FOR_BYTES] += FOR_SIZE;
}

static void take_loop_end(struct basic *basic, const struct basic_frame *frame)
{
    then_with(basic, begin_loop, frame)->value = basic->value;
    if (take(basic, T_STEP)) {
        basic_expression(basic);
    } else {
        basic->value = basic_integer(1);
    }
}

static void take_loop_start(struct basic *basic, const struct basic_frame *frame)
{
    basic_assign(basic, frame->variable, basic->value);
    if (!take(basic, T_TO)) {
        basic_fail(basic, FAULT_NO_TO);
    }
    then_with(basic, take_loop_end, frame);
    basic_expression(basic);
}

static void take_loop_variable(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    if (holds_string(basic->variable)) {
        basic_fail(basic, FAULT_FOR_VARIABLE);
    }
    basic_expect(basic, '=');
    then(basic, take_loop_start)->variable = basic->variable;
    basic_expression(basic);
}

static void run_for(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    uint8_t first = next_byte(basic);
    if (first != '?' && first != '!' && !basic_name_length(basic, basic->at)) {
        basic_fail(basic, FAULT_FOR_VARIABLE);
    }
    then(basic, take_loop_variable);
    basic_make_variable(basic);
}

/* Returns whether the loop goes on. */
static bool step_loop(struct basic *basic, uint16_t loop)
{
    struct basic_variable variable = loop_field(basic, loop, 0);
    variable.address = basic_word_at(basic, loop);
    struct basic_value value = basic_read(basic, variable);
    struct basic_value step = basic_read(basic, loop_field(basic, loop, FOR_STEP));
    struct basic_value end = basic_read(basic, loop_field(basic, loop, FOR_END));
    if (variable.kind == KIND_REAL) {
        charge(basic, COST_REAL_NEXT, 1);
        value = basic_real(basic, real_add(value.real, step.real));
        basic_assign(basic, variable, value);
        return step.real < 0 ? value.real >= end.real : value.real <= end.real;
    }
    value = basic_integer((uint32_t)value.integer + step.integer);
    basic_assign(basic, variable, value);
    return step.integer < 0 ? value.integer >= end.integer : value.integer <= end.integer;
}

static uint16_t top_loop(const struct basic *basic)
{
    return AT_FOR_LOOPS + basic->ram[AT_FOR_BYTES] - FOR_SIZE;
}

static void run_next(struct basic *basic, const struct basic_arguments *arguments);

/* NEXT with a variable abandons any loops inside that variable's. */
static void end_turn(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    uint8_t *bytes = &basic->ram[AT_FOR_BYTES];
    if (*bytes < FOR_SIZE) {
        basic_fail(basic, FAULT_NO_FOR);
    }
    while (basic->variable.kind != KIND_NONE &&
           basic_word_at(basic, top_loop(basic)) != basic->variable.address) {
        *bytes -= FOR_SIZE;
        if (*bytes < FOR_SIZE) {
            basic_fail(basic, FAULT_CANT_MATCH_FOR);
        }
    }
    uint16_t loop = top_loop(basic);
    if (step_loop(basic, loop)) {
        basic->at = basic_word_at(basic, loop + FOR_BODY);
        return;
    }
    *bytes -= FOR_SIZE;
    if (take(basic, ',')) {
        run_next(basic, NULL);
    } else {
        basic_end_statement(basic);
    }
}

static void check_next_variable(struct basic *basic, const struct basic_frame *frame)
{
    bool is_unknown = basic->variable.kind == KIND_NONE && basic->at != frame->at;
    if (is_unknown || holds_string(basic->variable)) {
        basic_fail_at(basic, frame->at, FAULT_SYNTAX, "no FOR has this variable");
    }
    end_turn(basic, frame);
}

static void run_next(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    next_byte(basic);
    then(basic, check_next_variable)->at = basic->at;
    basic_find_variable(basic);
}

static void run_repeat(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    push_place(basic, &repeats);
}

static void run_until(struct basic *basic, const struct basic_arguments *arguments)
{
    basic_end_statement(basic);
    uint16_t body = top_place(basic, &repeats);
    if (arguments->values[0].integer) {
        basic->ram[AT_REPEAT_COUNT]--;
    } else {
        basic->at = body;
    }
}

const struct basic_keyword basic_control_keywords[] = {
    {T_FOR, .jumps = true, "", run_for},       {T_GOSUB, .jumps = true, "", run_jump},
    {T_GOTO, .jumps = true, "", run_jump},     {T_IF, .jumps = true, "I", run_if},
    {T_NEXT, .jumps = true, "", run_next},     {T_ON, .jumps = true, "", run_on},
    {T_REPEAT, .jumps = true, "", run_repeat}, {T_RETURN, .jumps = true, "", run_return},
    {T_UNTIL, .jumps = true, "I", run_until},  {0},
};
