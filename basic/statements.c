/* Starting each statement, and those that assign or start and stop the program. */
#include "basic/interpreter.h"
#include "basic/listing/recorder.h"

static void end_statement(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    basic_end_statement(basic);
}

static void assign(struct basic *basic, const struct basic_frame *frame)
{
    charge(basic, COST_ASSIGNMENT, 1);
    basic_end_statement(basic);
    basic_assign(basic, frame->variable, basic->value);
}

static void read_assigned_value(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    if (basic->variable.kind == KIND_NONE || !take(basic, '=')) {
        basic_fail_at(basic, basic->statement, FAULT_MISTAKE,
                      "this is neither a keyword nor an assignment");
    }
    then(basic, assign)->variable = basic->variable;
    basic_expression(basic);
}

/* A mistake must not make a variable, so the = is looked for first. */
static void run_let(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    next_byte(basic);
    uint16_t end = basic->at + basic_name_length(basic, basic->at);
    bool is_plain_name = end != basic->at && byte_at(basic, end - 1) != '(';
    bool is_base = byte_at(basic, end) == '?' || byte_at(basic, end) == '!';
    while (byte_at(basic, end) == ' ') {
        end++;
    }
    then(basic, read_assigned_value);
    if (is_plain_name && (is_base || byte_at(basic, end) != '=')) {
        basic_find_variable(basic);
    } else {
        basic_make_variable(basic);
    }
}

static void set_page(struct basic *basic, const struct basic_arguments *arguments)
{
    basic->ram[AT_PAGE] = arguments->values[0].integer >> 8;
}

static void set_himem(struct basic *basic, const struct basic_arguments *arguments)
{
    set_word(basic, AT_HIMEM, arguments->values[0].integer);
    set_word(basic, AT_STACK, arguments->values[0].integer);
}

static void set_lomem(struct basic *basic, const struct basic_arguments *arguments)
{
    basic_restart_heap(basic, arguments->values[0].integer);
}

static void run_clear(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    basic_end_statement(basic);
    basic_restart_heap(basic, basic_word_at(basic, AT_TOP));
    basic_empty_stacks(basic);
}

void basic_run_program(struct basic *basic)
{
    basic_restart_heap(basic, basic_word_at(basic, AT_TOP));
    basic_empty_stacks(basic);
    basic_forget_handler(basic);
    if (basic->host->recorder) {
        recorder_start_program(basic);
    }
    if (basic_is_last_line(basic, page_of(basic))) {
        then(basic, basic_prompt);
    } else {
        basic_enter_line(basic, page_of(basic));
        basic->statement = basic->at;
    }
}

static void run_run(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    basic_end_statement(basic);
    basic_run_program(basic);
}

/* A loader may well have overwritten its own earlier lines, so that is only remarked on. */
static void run_end(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    basic_end_statement(basic);
    if (!basic_find_top(basic)) {
        basic_new_line(basic);
        basic_print_text(basic, "Bad program");
        basic_new_line(basic);
    }
    then(basic, basic_prompt);
}

static void run_stop(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    basic_end_statement(basic);
    basic_fail(basic, FAULT_STOP);
}

static void skip_line(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    basic_skip_to(basic, CR);
}

static void take_trace_limit(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    basic->ram[AT_TRACE] = UINT8_MAX;
    set_word(basic, AT_TRACE_LIMIT, basic_to_integer(basic, basic->value));
}

static void run_trace(struct basic *basic, const struct basic_arguments *arguments)
{
    (void)arguments;
    int limit = UINT16_MAX;
    if (take(basic, T_OFF)) {
        basic->ram[AT_TRACE] = 0;
        return;
    }
    then(basic, take_trace_limit);
    if (take(basic, T_ON) || basic_take_line_number(basic, &limit)) {
        basic->value = basic_integer(limit);
    } else {
        basic_expression(basic);
    }
}

const struct basic_keyword basic_statements[] = {
    {'[', .jumps = true, "", basic_run_assembler},
    {T_CLEAR, .syntax = "", run_clear},
    {T_DATA, .syntax = "", skip_line},
    {T_DEF, .syntax = "", skip_line},
    {T_DIM, .syntax = "", basic_run_dim},
    {T_END, .syntax = "", run_end},
    {T_LET, .syntax = "", run_let},
    {T_REM, .syntax = "", skip_line},
    {T_RUN, .syntax = "", run_run},
    {T_SET_HIMEM, .syntax = "=I", set_himem},
    {T_SET_LOMEM, .syntax = "=I", set_lomem},
    {T_SET_PAGE, .syntax = "=I", set_page},
    {T_STOP, .syntax = "", run_stop},
    {T_TRACE, .syntax = "", run_trace},
    {0},
};

/* Commands such as LIST can only start a line that is typed at the prompt. */
static bool starts_statement(struct basic *basic, uint8_t token)
{
    if (token < FIRST_TOKEN || token >= T_SET_PTR) {
        return basic->keywords[token] != NULL;
    }
    uint16_t start = AT_COMMAND;
    while (byte_at(basic, start) == ' ') {
        start++;
    }
    return token >= T_AUTO && basic->keywords[token] && basic->at == start;
}

static void start_statement(struct basic *basic, uint8_t first)
{
    if (first == T_EXT && basic->version == BASIC_IV) {
        first = T_SET_EXT;
    } else if (!starts_statement(basic, first)) {
        if (first >= FIRST_TOKEN) {
            basic_fail_at(basic, basic->at, FAULT_SYNTAX, "no statement starts like this");
        }
        run_let(basic, NULL);
        return;
    }
    basic->at++;
    if (!basic->keywords[first]->jumps) {
        then(basic, end_statement);
    }
    basic_start_keyword(basic, first);
}

/* Or, if the text ends first, starts the prompt. */
void basic_run_statement(struct basic *basic)
{
    int depth = basic->depth;
    bool is_assembling = basic->frames[depth - 1].flags & IS_ASSEMBLING;
    if (basic->ram[AT_ESCAPE] & ESCAPE_IS_PENDING) {
        basic_fail(basic, FAULT_ESCAPE);
    }
    while (!is_assembling && ends_statement(next_byte(basic))) {
        basic_next_statement(basic);
        if (basic->depth != depth || basic->queue_end) {
            return;
        }
    }
    uint8_t first = next_byte(basic);
    basic->statement = basic->at;
    basic->statement_gosubs = basic->ram[AT_GOSUB_COUNT];
    basic->statement_level = depth - 1 + basic->statement_gosubs;
    basic->statement_follows_call = basic->has_returned;
    basic->has_returned = false;
    basic->transfer = TRANSFER_NONE;
    set_word(basic, AT_TEXT, basic->at);
    basic->ram[AT_TEXT_OFFSET] = 0;
    charge(basic, COST_STATEMENT, 1);
    if (basic->host->recorder) {
        recorder_note_statement(basic);
    }
    if (is_assembling) {
        basic_assemble_statement(basic);
    } else {
        start_statement(basic, first);
    }
}
