/* Raising and handling errors. BASIC's own go through a BRK in its ROM, as all others do. */
#include "basic/interpreter.h"
#include "basic/listing/recorder.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Each error has this much of the ROM: a BRK, its number, its message and a zero. */
enum { FIRST_ERROR = 0x8100, ERROR_SIZE = 20 };

/* Any address outside RAM would do. */
enum { DEFAULT_HANDLER = 0xB433 };

static const struct basic_error_text {
    uint8_t number;
    char message[ERROR_SIZE - 2];
} errors[] = {
#define AS_ROW(name, number, message) {number, message},
    BASIC_ERRORS(AS_ROW)
#undef AS_ROW
};

/* Programs tell the versions apart by the number at &8008, or by the year's last digit at &8015. */
void basic_fill_rom(enum basic_version version, uint8_t *rom)
{
    enum { TYPE_OFFSET = 6 };
    static const char headers[BASIC_VERSION_COUNT][sizeof "...BASIC.(C)1982 style"] = {
        [BASIC_II] = "\x60\x0E\x01"
                     "BASIC\0(C)1982 style",
        [BASIC_IV] = "\x60\x0E\x04"
                     "BASIC\0(C)1984 style",
    };
    memcpy(rom + TYPE_OFFSET, headers[version], sizeof headers[version]);
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        uint8_t *block = rom + (FIRST_ERROR - BASIC_ROM_START) + i * ERROR_SIZE;
        block[0] = 0;
        block[1] = errors[i].number;
        memcpy(block + 2, errors[i].message, sizeof errors[i].message);
        if (version == BASIC_IV && i == FAULT_CANT_MATCH_FOR) {
            memcpy(block + 2, "Can't match FOR", sizeof "Can't match FOR");
        }
    }
}

void basic_leave(struct basic *basic, enum basic_need need)
{
    basic->request.need = need;
    longjmp(*basic->exit, 1);
}

/* If a program's own BRK handler returns here, there is nothing to carry on with but the prompt. */
static _Noreturn void raise_error(struct basic *basic, uint16_t at, enum basic_error_id id)
{
    basic->error_at = at;
    basic->restart = basic_prompt;
    basic->request.is_error = true;
    basic->request.address = FIRST_ERROR + id * ERROR_SIZE;
    basic_leave(basic, BASIC_NEEDS_CALL);
}

void basic_fail(struct basic *basic, enum basic_error_id id)
{
    basic->error.detail[0] = '\0';
    raise_error(basic, basic->at, id);
}

void basic_fail_at(struct basic *basic, uint16_t at, enum basic_error_id id, const char *format,
                   ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(basic->error.detail, sizeof basic->error.detail, format, arguments);
    va_end(arguments);
    raise_error(basic, at, id);
}

void basic_forget_handler(struct basic *basic)
{
    set_word(basic, AT_HANDLER, DEFAULT_HANDLER);
}

static uint8_t error_byte(const struct basic *basic, int offset)
{
    return basic->host->read(basic->host->context, basic_word_at(basic, AT_ERROR_POINTER) + offset);
}

void basic_print_report(struct basic *basic)
{
    basic_new_line(basic);
    for (int i = 1; i <= UINT8_MAX && error_byte(basic, i); i++) {
        basic_print_token(basic, error_byte(basic, i));
    }
}

static void note_error(struct basic *basic)
{
    struct basic_error *error = &basic->error;
    uint16_t block = basic_word_at(basic, AT_ERROR_POINTER) - 1;
    error->is_basics = block >= FIRST_ERROR && block < FIRST_ERROR + sizeof errors;
    if (!error->is_basics) {
        error->detail[0] = '\0';
        basic->error_at = basic->statement;
    }
    error->number = error_byte(basic, 0);
    uint16_t line = basic_line_holding(basic->ram, basic_error_place(basic));
    error->line_number = line ? basic_line_number(basic, line) : -1;
    charge(basic, COST_SKIPPED_BYTE, line ? 3 * (line - page_of(basic)) : 0);
    size_t length = 0;
    for (; length + 1 < sizeof error->message && error_byte(basic, 1 + length); length++) {
        error->message[length] = (char)error_byte(basic, 1 + length);
    }
    error->message[length] = '\0';
}

static void tell_host(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    basic->restart = basic_prompt;
    basic_leave(basic, BASIC_HAS_FAILED);
}

/* This is no error to BASIC, so ON ERROR cannot catch it. */
void basic_report_bad_program(struct basic *basic)
{
    basic->error =
        (struct basic_error){.message = "Bad program", .is_basics = true, .line_number = -1};
    basic->error_at = basic->statement;
    basic_new_line(basic);
    basic_print_text(basic, "%s", basic->error.message);
    basic_new_line(basic);
    then(basic, tell_host);
}

static void run_handler(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    uint16_t handler = basic_word_at(basic, AT_HANDLER);
    if (handler < BASIC_RAM_SIZE) {
        basic->at = handler;
        return;
    }
    basic_print_report(basic);
    if (basic_word_at(basic, AT_ERL)) {
        basic_print_text(basic, " at line %d", basic_word_at(basic, AT_ERL));
    }
    basic_new_line(basic);
    then(basic, tell_host);
}

static void acknowledge_escape(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    then(basic, run_handler);
    basic_call(basic, OSBYTE, BYTE_ACKNOWLEDGE_ESCAPE, 0);
}

/* An error ends every loop and call. Number 0 cannot be caught. */
void basic_handle_break(struct basic *basic, const struct basic_frame *frame)
{
    (void)frame;
    note_error(basic);
    if (basic->host->recorder && recorder_takes_error(basic)) {
        return;
    }
    set_word(basic, AT_ERL, basic->error.line_number < 0 ? 0 : basic->error.line_number);
    if (basic->error.number == 0) {
        basic_forget_handler(basic);
    }
    basic->ram[AT_TRACE] = 0;
    basic_empty_stacks(basic);
    then(basic, acknowledge_escape);
    basic_call(basic, OSBYTE, BYTE_VDU_QUEUE, 0);
}
