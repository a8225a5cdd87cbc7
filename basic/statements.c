/* Running statements, and those that assign. */
#include "basic/interpreter.h"

void basic_skip_line(struct basic *basic)
{
    const uint8_t *start = basic->at;
    skip_to(basic, CR);
    spend(basic, (basic->at - start) / 8);
}

void basic_end_statement(struct basic *basic)
{
    if (!ends_statement(next_byte(basic))) {
        basic_fail(basic, "Syntax error: the statement should end here");
    }
}

/* Moves on from the end of a statement, unless that is the end of the program. */
void basic_next_statement(struct basic *basic)
{
    if (*basic->at == ':') {
        basic->at++;
        return;
    }
    basic_skip_line(basic);
    basic->at += line_is_end(basic->at) ? 0 : LINE_HEADER_SIZE;
}

static struct value assigned_value(struct basic *basic)
{
    if (!take(basic, '=')) {
        basic_fail_at(basic, basic->statement,
                      "Mistake: this is neither a keyword nor an assignment");
    }
    return basic_expression(basic);
}

static void run_assignment(struct basic *basic)
{
    struct variable variable = basic_make_variable(basic);
    basic_assign(basic, variable, assigned_value(basic));
}

static uint16_t assigned_address(struct basic *basic)
{
    return basic_known_integer(basic, assigned_value(basic));
}

/* Moves to the next item: after a comma, or after a DATA that starts a line. */
static void find_data(struct basic *basic)
{
    skip_to(basic, ',');
    if (take(basic, ',')) {
        return;
    }
    for (const uint8_t *line = basic->at; !line_is_end(line);
         line = basic_line_after(basic, line)) {
        basic->at = line + LINE_HEADER_SIZE;
        if (take(basic, T_DATA)) {
            return;
        }
    }
    basic_fail_at(basic, basic->statement, "Out of DATA");
}

static struct value data_string(struct basic *basic)
{
    if (next_byte(basic) == '"') {
        return basic_quoted_string(basic);
    }
    const uint8_t *start = basic->at;
    skip_to(basic, ',');
    return basic_string(basic, start, basic->at - start);
}

static void run_read(struct basic *basic)
{
    do {
        if (next_byte(basic) == ',' || ends_statement(*basic->at)) {
            continue;
        }
        struct variable variable = basic_make_variable(basic);
        const uint8_t *after = basic->at;
        basic->at = basic->data;
        find_data(basic);
        basic_assign(basic, variable,
                     holds_string(variable) ? data_string(basic) : basic_expression(basic));
        basic->data = basic->at;
        basic->at = after;
    } while (take(basic, ','));
}

static void run_call(struct basic *basic)
{
    uint16_t address = basic_known_integer(basic, basic_expression(basic));
    if (next_byte(basic) == ',') {
        replay_prevent(basic, "pass CALL's parameters, which are BASIC's variables");
        while (!ends_statement(*basic->at)) {
            basic->at++;
        }
    }
    basic_end_statement(basic);
    basic_call_code(basic, address, "CALL");
}

static void run_star(struct basic *basic)
{
    const uint8_t *start = basic->at;
    basic_skip_line(basic);
    basic_command(basic, basic_string(basic, start, basic->at - start));
}

static void run_set_time(struct basic *basic)
{
    enum { WRITE_CLOCK = 2 };

    uint32_t time = replay_known(basic, basic_to_integer(basic, assigned_value(basic))).integer;
    const uint8_t block[] = {time, time >> 8, time >> 16, time >> 24, 0};
    replay_call_with_block(basic, OSWORD, WRITE_CLOCK, block, sizeof block);
}

static void run_close(struct basic *basic)
{
    basic_expect(basic, '#');
    uint8_t channel = basic_known_integer(basic, basic_factor(basic));
    replay_call(basic, OSFIND, (struct registers){.y = channel});
}

static void run_clear(struct basic *basic)
{
    basic_restart_heap(basic, word_at(basic, AT_TOP));
    basic->loop_count = 0;
    basic->repeat_count = 0;
    basic->return_count = 0;
    basic->data = basic_first_line(basic);
}

/* Those that go on to the next statement. */
static void run_plain_statement(struct basic *basic, uint8_t token)
{
    switch (token) {
    case T_LET:
        run_assignment(basic);
        break;
    case T_SET_PAGE:
        basic_set_bytes(basic, AT_PAGE, integer_value(assigned_address(basic) >> 8), 1);
        break;
    case T_SET_HIMEM:
        basic_set_word(basic, AT_HIMEM, assigned_address(basic));
        break;
    case T_SET_LOMEM:
        basic_restart_heap(basic, assigned_address(basic));
        break;
    case T_SET_TIME:
        run_set_time(basic);
        break;
    case T_CLEAR:
        run_clear(basic);
        break;
    case T_DIM:
        basic_run_dim(basic);
        break;
    case T_READ:
        run_read(basic);
        break;
    case T_RESTORE:
        basic->data =
            ends_statement(next_byte(basic)) ? basic_first_line(basic) : basic_line_named(basic);
        break;
    case T_PROC:
        basic_call(basic);
        break;
    case T_LOCAL:
        basic_run_local(basic);
        break;
    case T_REM:
    case T_DEF:
    case T_DATA:
        basic_skip_line(basic);
        break;
    case '*':
        run_star(basic);
        break;
    case T_OSCLI:
        basic_command(basic, basic_to_string(basic, basic_expression(basic)));
        break;
    case T_CALL:
        run_call(basic);
        break;
    case T_CLOSE:
        run_close(basic);
        break;
    case T_CHAIN:
        basic_stop(basic, "CHAIN");
    case T_INPUT:
        if (next_byte(basic) == '#') {
            basic_refuse(basic, basic->statement, "INPUT#");
        }
        basic_wait_for_key(basic, basic->statement, "INPUT");
    default:
        if (!basic_run_screen(basic, token)) {
            basic_refuse(basic, basic->statement, token_keyword(token));
        }
    }
}

static void run_statement(struct basic *basic)
{
    uint8_t first = *basic->at++;
    if (first == '[') {
        basic_run_assembler(basic);
    } else if (first == '=' || first == T_ENDPROC) {
        basic_end_call(basic, first == '=' ? T_FN : T_PROC);
    } else if (first == '*' || first >= T_SET_PTR) {
        if (!basic_run_control(basic, first)) {
            run_plain_statement(basic, first);
            basic_end_statement(basic);
        }
    } else if (first >= FIRST_TOKEN) {
        basic_fail_at(basic, basic->statement, "Syntax error: no statement starts like this");
    } else {
        basic->at--;
        run_assignment(basic);
        basic_end_statement(basic);
    }
}

/* Returns only at the end of a PROC or FN. */
void basic_run(struct basic *basic)
{
    while (!basic->call || !basic->call->has_ended) {
        uint8_t first = next_byte(basic);
        if (first == CR && line_is_end(basic->at)) {
            basic_finish(basic);
        }
        if (ends_statement(first)) {
            spend(basic, 1);
            basic_next_statement(basic);
        } else {
            basic->statement = basic->at;
            basic->strings_used = basic->call ? basic->call->strings_kept : 0;
            spend(basic, STEPS_PER_STATEMENT);
            run_statement(basic);
        }
    }
}
