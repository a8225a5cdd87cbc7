/* The loop that runs steps until the host is needed, and the reading of a keyword's arguments. */
#include "basic/interpreter.h"
#include "basic/listing/recorder.h"

#include <stdlib.h>
#include <string.h>

struct basic *basic_create(enum basic_version version)
{
    static const struct basic_keyword *const tables[] = {
        basic_commands,         basic_control_keywords,   basic_file_keywords,
        basic_input_keywords,   basic_number_functions,   basic_os_keywords,
        basic_print_keywords,   basic_procedure_keywords, basic_statements,
        basic_string_functions,
    };
    struct basic *basic = memory_alloc(sizeof *basic);
    basic->version = version;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct basic_keyword *keyword = tables[i]; keyword->run; keyword++) {
            basic->keywords[keyword->token] = keyword;
        }
    }
    m6502_encoder_init(&basic->encoder, version == BASIC_IV ? SET_65C02 : SET_6502);
    basic->depth = 1;
    basic->at = AT_COMMAND;
    basic->statement = AT_COMMAND;
    basic_start(basic);
    return basic;
}

void basic_visit(struct basic *basic, struct state_visitor *visitor)
{
    state_visit(visitor, basic, offsetof(struct basic, queue));
    state_visit(visitor, basic->queue, basic->queue_end);
    state_visit(visitor, basic->frames, basic->depth * sizeof *basic->frames);
}

void basic_destroy(struct basic *basic)
{
    free(basic);
}

void basic_start(struct basic *basic)
{
    basic->restart = basic_enter_language;
}

void basic_break(struct basic *basic)
{
    basic->restart = basic_handle_break;
}

const struct basic_error *basic_last_error(const struct basic *basic)
{
    return &basic->error;
}

/* The call is made when the present step returns. */
void basic_call(struct basic *basic, uint16_t address, uint8_t a, uint16_t yx)
{
    basic->request.need = BASIC_NEEDS_CALL;
    basic->request.address = address;
    basic->request.registers = (struct basic_registers){.a = a, .x = yx, .y = yx >> 8};
    basic->is_leaving = true;
}

static void read_arguments(struct basic *basic, struct basic_frame progress);

static struct basic_value convert(struct basic *basic, struct basic_value value, char letter)
{
    switch (toupper(letter)) {
    case 'I':
        return basic_integer(basic_to_integer(basic, value));
    case 'S':
        return basic_to_string(basic, value);
    default:
        if (toupper(letter) == 'N' && value.type == TYPE_INTEGER) {
            return value;
        }
        return basic_real(basic, basic_to_real(basic, value));
    }
}

/* Each argument waits in a frame of its own. `at` is the place reached in the syntax. */
static void take_argument(struct basic *basic, const struct basic_frame *frame)
{
    const char *letter = basic->keywords[frame->token]->syntax + frame->at;
    struct basic_value value = convert(basic, basic->value, *letter);
    then(basic, take_argument)->value = strchr(letter, ',') ? basic_keep(basic, value) : value;
    struct basic_frame progress = *frame;
    progress.at++;
    progress.count++;
    read_arguments(basic, progress);
}

/* The strings are off the stack by now, but nothing has overwritten them. */
static void run_with_arguments(struct basic *basic, uint8_t token, int count)
{
    struct basic_arguments arguments;
    arguments.token = token;
    arguments.count = count;
    while (count-- > 0) {
        arguments.values[count] = basic->frames[--basic->depth].value;
        basic_release(basic, arguments.values[count]);
    }
    basic->keywords[token]->run(basic, &arguments);
}

static void read_arguments(struct basic *basic, struct basic_frame progress)
{
    const char *syntax = basic->keywords[progress.token]->syntax;
    for (; syntax[progress.at]; progress.at++) {
        char next = syntax[progress.at];
        if (isalpha(next)) {
            then_with(basic, take_argument, &progress);
            (isupper(next) ? basic_expression : basic_operand)(basic);
            return;
        }
        if (next != '?') {
            basic_expect(basic, next);
        } else if (next_byte(basic) != ',') {
            progress.at += strlen(",I");
        }
    }
    run_with_arguments(basic, progress.token, progress.count);
}

/* Just after the token. */
void basic_start_keyword(struct basic *basic, uint8_t token)
{
    if (token >= FIRST_TOKEN) {
        charge(basic, token, 1);
    }
    read_arguments(basic, (struct basic_frame){.token = token});
}

static void send_from_queue(struct basic *basic)
{
    charge(basic, COST_OUTPUT_BYTE, 1);
    basic_call(basic, basic->queue_routine, basic->queue[basic->queue_next++],
               basic->queue_channel << 8);
    if (basic->queue_next == basic->queue_end) {
        basic->queue_next = 0;
        basic->queue_end = 0;
    }
}

/* A build need not wait, but its clocks and interrupts must still come. */
enum { BUILD_SPEED_UP = 64, BUILD_BATCH_CYCLES = 1000000 };

static bool is_in_batch(const struct basic *basic)
{
    return basic->host->recorder && basic->request.cycles < BUILD_BATCH_CYCLES;
}

/* The host is given each statement's time by itself, so that it knows whose time that is. */
static void run_steps(struct basic *basic, bool may_start_statement)
{
    while (!basic->is_leaving) {
        const struct basic_frame *top = &basic->frames[basic->depth - 1];
        if (basic->queue_end) {
            send_from_queue(basic);
        } else if (top->step) {
            struct basic_frame frame = *top;
            basic->depth--;
            frame.step(basic, &frame);
            may_start_statement = false;
        } else if (may_start_statement || is_in_batch(basic)) {
            basic_run_statement(basic);
            may_start_statement = false;
        } else {
            basic->is_leaving = true;
        }
    }
}

static void run(struct basic *basic)
{
    basic_step *restart = basic->restart;
    if (restart) {
        basic->restart = NULL;
        basic->queue_next = 0;
        basic->queue_end = 0;
        restart(basic, NULL);
    } else if (basic->host->recorder) {
        recorder_note_return(basic);
    }
    run_steps(basic, !restart);
    while (basic->host->recorder && !recorder_allows_request(basic)) {
        basic->request.need = BASIC_NEEDS_TIME;
        basic->is_leaving = false;
        run_steps(basic, true);
    }
}

struct basic_request basic_resume(struct basic *basic, const struct basic_host *host,
                                  struct basic_registers returned)
{
    jmp_buf exit;
    basic->host = host;
    basic->ram = host->ram;
    basic->exit = &exit;
    basic->returned = returned;
    basic->request = (struct basic_request){0};
    basic->is_leaving = false;
    if (setjmp(exit) == 0) {
        run(basic);
    }
    basic->host = NULL;
    basic->exit = NULL;
    if (host->recorder) {
        basic->request.cycles /= BUILD_SPEED_UP;
    }
    return basic->request;
}
