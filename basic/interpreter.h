/*
 * The interpreter's state, and what the files of this folder share.
 *
 * No C function is running while BASIC is stopped, so what remains to be done is kept as a stack of
 * frames. Each names a step. To use an expression, a step pushes a frame for the step that wants
 * the value, starts the expression, and returns. A function that "starts" something may have only
 * pushed frames, so it is the last thing that its caller does.
 */
#ifndef TWIN8_BASIC_INTERPRETER_H
#define TWIN8_BASIC_INTERPRETER_H

#include "backends/m6502/forms.h"
#include "base/memory.h"
#include "base/printf_format.h"
#include "basic/basic.h"
#include "basic/errors.h"
#include "basic/timing.h"
#include "basic/workspace.h"
#include "disk/basic_tokens.h"

#include <setjmp.h>

enum { BASIC_STRING_LIMIT = 255, ARGUMENT_LIMIT = 14, GOSUB_LIMIT = 26 };

enum { ESCAPE_IS_PENDING = 0x80 };

/* Deep recursion fills BASIC's own stack first. The queue has room for the longest listed line. */
enum { FRAME_LIMIT = 8192, QUEUE_SIZE = 4096 };

enum { OPT_LISTS = 1, OPT_REPORTS_ERRORS = 2, OPT_FIRST_OFFSET = 4, OPT_OUTSIDE = 0xFF };

enum basic_type { TYPE_INTEGER, TYPE_REAL, TYPE_STRING };

struct basic_value {
    uint8_t type;
    uint8_t length; /* of a string */
    union {
        int32_t integer;
        double real;
        uint16_t text; /* an address: AT_STRING, or on BASIC's stack */
    };
};

/* The numbers are those of CALL's parameter block. A number's kind is its size. */
enum basic_kind {
    KIND_BYTE = 0,
    KIND_INTEGER = 4,
    KIND_REAL = 5,
    KIND_TEXT = 0x80, /* $address */
    KIND_STRING = 0x81,
    KIND_NONE = 0xFF,
};

/* Something that can be assigned to. */
struct basic_variable {
    uint16_t address;
    uint8_t kind;
    bool is_indirect; /* ? ! or $ */
};

struct basic_frame;
typedef void basic_step(struct basic *basic, const struct basic_frame *frame);

/*
 * What a step needs to remember; each uses the members as it likes. A frame with no step is a PROC,
 * a FN or the main program, and while it is on top, statements are run.
 */
struct basic_frame {
    basic_step *step;
    struct basic_value value;
    union {
        struct basic_variable variable;
        struct {
            uint32_t serial;
            uint16_t name;       /* its address, just after the token */
            uint8_t gosub_count; /* when it was made */
        } call;
    };
    uint16_t at;
    uint16_t address;
    uint16_t statement;
    uint16_t count;
    uint8_t token;
    uint8_t flags;
};

/* The flag of a frame with no step. */
enum { IS_ASSEMBLING = 1 };

struct basic_arguments {
    uint8_t token;
    int count;
    struct basic_value values[ARGUMENT_LIMIT];
};

/*
 * A statement, a command or a function. Its `syntax` has a letter for each argument: Integer, Real,
 * Number or String, in capitals for an expression and in lower case for one operand. Punctuation
 * stands for itself, but ? makes the comma and the argument after it optional. A keyword with any
 * other syntax reads the text itself.
 */
struct basic_keyword {
    uint8_t token;
    bool jumps; /* or for some other reason does not stop at the end of its statement */
    const char *syntax;
    void (*run)(struct basic *basic, const struct basic_arguments *arguments);
};

struct basic_gosub {
    uint32_t serial;
    uint16_t statement;
    uint16_t line_number; /* that it went to */
};

/* What the present statement has done to the calls. Its time passes after that. */
enum basic_transfer { TRANSFER_NONE, TRANSFER_CALL, TRANSFER_ENDPROC, TRANSFER_RETURN };

struct basic {
    enum basic_version version;

    /* These hold only during a resumption. */
    const struct basic_host *host;
    uint8_t *ram;
    jmp_buf *exit;

    struct basic_request request;
    bool is_leaving;
    struct basic_registers returned;
    basic_step *restart; /* if not NULL, comes before all else */

    uint16_t at; /* the next byte of text */
    uint16_t statement;
    int statement_level;            /* see struct basic_position */
    bool statement_follows_call;    /* on its line */
    bool has_returned;              /* since the statement or the line began */
    struct basic_value value;       /* the result of an expression */
    struct basic_variable variable; /* the result of basic_find_variable() */

    /* These are only for basic_list_calls(). */
    uint32_t calls_made;
    enum basic_transfer transfer;
    int statement_gosubs; /* machine code that the statement calls may overwrite the count in RAM */
    struct basic_frame ended_call;
    struct basic_gosub gosubs[GOSUB_LIMIT];

    struct basic_error error;
    uint16_t error_at;

    /* Bytes on their way to the screen or a file. They all go before the next step. */
    uint16_t queue_routine;
    uint8_t queue_channel;
    uint16_t queue_next;
    uint16_t queue_end;

    int depth;

    /* A copy takes only as much of these as is in use. */
    uint8_t queue[QUEUE_SIZE];
    struct basic_frame frames[FRAME_LIMIT];

    /* These never change. */
    const struct basic_keyword *keywords[UINT8_MAX + 1];
    struct m6502_encoder encoder;
};

/* Each of these tables ends with a row of zeros. */
extern const struct basic_keyword basic_commands[];
extern const struct basic_keyword basic_control_keywords[];
extern const struct basic_keyword basic_file_keywords[];
extern const struct basic_keyword basic_input_keywords[];
extern const struct basic_keyword basic_number_functions[];
extern const struct basic_keyword basic_os_keywords[];
extern const struct basic_keyword basic_print_keywords[];
extern const struct basic_keyword basic_procedure_keywords[];
extern const struct basic_keyword basic_statements[];
extern const struct basic_keyword basic_string_functions[];

/* errors.c. An error leaves by longjmp(). The format is for twin8's explanation. */
_Noreturn void basic_fail(struct basic *basic, enum basic_error_id id);
_Noreturn void basic_fail_at(struct basic *basic, uint16_t at, enum basic_error_id id,
                             const char *format, ...) PRINTF_FORMAT(4, 5);
_Noreturn void basic_leave(struct basic *basic, enum basic_need need);
void basic_handle_break(struct basic *basic, const struct basic_frame *frame);
void basic_print_report(struct basic *basic);
void basic_report_bad_program(struct basic *basic);
void basic_forget_handler(struct basic *basic);

static inline void charge(struct basic *basic, int cost, unsigned count)
{
    basic->request.cycles += basic_cycles[cost][basic->version] * count;
}

/* Above RAM there seem to be only line ends, so that every scan stops. */
static inline uint8_t byte_at(const struct basic *basic, uint16_t address)
{
    return address < BASIC_RAM_SIZE ? basic->ram[address] : CR;
}

static inline uint16_t basic_word_at(const struct basic *basic, uint16_t address)
{
    return byte_at(basic, address) | byte_at(basic, address + 1) << 8;
}

static inline void set_byte(struct basic *basic, uint16_t address, uint8_t byte)
{
    if (address < BASIC_RAM_SIZE) {
        basic->ram[address] = byte;
    }
}

static inline void set_word(struct basic *basic, uint16_t address, uint16_t word)
{
    set_byte(basic, address, word);
    set_byte(basic, address + 1, word >> 8);
}

static inline uint32_t long_at(const struct basic *basic, uint16_t address)
{
    return basic_word_at(basic, address) | (uint32_t)basic_word_at(basic, address + 2) << 16;
}

static inline void set_long(struct basic *basic, uint16_t address, uint32_t number)
{
    set_word(basic, address, number);
    set_word(basic, address + 2, number >> 16);
}

static inline uint16_t page_of(const struct basic *basic)
{
    return basic->ram[AT_PAGE] << 8;
}

static inline uint16_t resident_address(char letter)
{
    return AT_RESIDENTS + KIND_INTEGER * (letter - '@');
}

static inline struct basic_value basic_integer(uint32_t integer)
{
    return (struct basic_value){.type = TYPE_INTEGER, .integer = (int32_t)integer};
}

static inline const uint8_t *text_of(const struct basic *basic, struct basic_value string)
{
    return basic->ram + string.text;
}

static inline bool holds_string(struct basic_variable variable)
{
    return variable.kind == KIND_STRING || variable.kind == KIND_TEXT;
}

/* Pushes a frame, for the caller to fill in. */
static inline struct basic_frame *then(struct basic *basic, basic_step *step)
{
    if (basic->depth == FRAME_LIMIT) {
        basic_fail(basic, FAULT_NO_ROOM);
    }
    struct basic_frame *frame = &basic->frames[basic->depth++];
    *frame = (struct basic_frame){.step = step};
    return frame;
}

/* The same, but it starts as a copy of another. */
static inline struct basic_frame *then_with(struct basic *basic, basic_step *step,
                                            const struct basic_frame *frame)
{
    struct basic_frame *copy = then(basic, step);
    *copy = *frame;
    copy->step = step;
    return copy;
}

static inline uint8_t this_byte(const struct basic *basic)
{
    return byte_at(basic, basic->at);
}

/* The next byte that is not a space, which is left to be read. */
static inline uint8_t next_byte(struct basic *basic)
{
    while (this_byte(basic) == ' ') {
        charge(basic, COST_SPACE, 1);
        basic->at++;
    }
    return this_byte(basic);
}

static inline bool take(struct basic *basic, uint8_t byte)
{
    bool is_next = next_byte(basic) == byte;
    basic->at += is_next;
    return is_next;
}

/* basic.c */
void basic_call(struct basic *basic, uint16_t address, uint8_t a, uint16_t yx);
void basic_start_keyword(struct basic *basic, uint8_t token);

/* program.c. A line's address is that of the CR before it. */
void basic_skip_to(struct basic *basic, uint8_t byte);
void basic_expect(struct basic *basic, uint8_t byte);
void basic_end_statement(struct basic *basic);
bool basic_is_last_line(const struct basic *basic, uint16_t line);
int basic_line_number(const struct basic *basic, uint16_t line);
uint16_t basic_line_after(const struct basic *basic, uint16_t line);
uint16_t basic_line_from(struct basic *basic, int number);
uint16_t basic_line_holding(const uint8_t *ram, uint16_t address);
bool basic_take_line_number(struct basic *basic, int *number);
void basic_enter_line(struct basic *basic, uint16_t line);
void basic_next_statement(struct basic *basic);
bool basic_find_top(struct basic *basic);

/* memory.c */
struct basic_value basic_string(struct basic *basic, const void *text, size_t length);
uint16_t basic_terminated(struct basic *basic, struct basic_value string);
uint16_t basic_push(struct basic *basic, size_t size);
void basic_pop(struct basic *basic, size_t size);
struct basic_value basic_keep(struct basic *basic, struct basic_value value);
void basic_release(struct basic *basic, struct basic_value value);
bool basic_has_room(const struct basic *basic, size_t size);
uint16_t basic_allocate(struct basic *basic, size_t size);
void basic_restart_heap(struct basic *basic, uint16_t lomem);
void basic_empty_stacks(struct basic *basic);
struct basic_value basic_read(struct basic *basic, struct basic_variable variable);
void basic_assign(struct basic *basic, struct basic_variable variable, struct basic_value value);

/* variables.c. The first two start something, which leaves `variable`. */
void basic_find_variable(struct basic *basic);
void basic_make_variable(struct basic *basic);
size_t basic_name_length(const struct basic *basic, uint16_t name);
uint16_t basic_find_entry(struct basic *basic, uint16_t name, size_t length);
uint16_t basic_add_entry(struct basic *basic, uint16_t name, size_t length, size_t size);
void basic_run_dim(struct basic *basic, const struct basic_arguments *arguments);

/* expression.c. The first two start something, which leaves `value`. */
void basic_expression(struct basic *basic);
void basic_operand(struct basic *basic);
struct basic_value basic_quoted_string(struct basic *basic);
struct basic_value basic_leading_number(struct basic *basic, struct basic_value string);

/* operators.c */
enum basic_relation { LESS = 1, EQUAL = 2, GREATER = 4 };
int32_t basic_to_integer(struct basic *basic, struct basic_value value);
double basic_to_real(struct basic *basic, struct basic_value value);
struct basic_value basic_to_string(struct basic *basic, struct basic_value value);
struct basic_value basic_real(struct basic *basic, double real);
struct basic_value basic_negate(struct basic *basic, struct basic_value value);
enum basic_relation basic_compare(struct basic *basic, struct basic_value left,
                                  struct basic_value right);
struct basic_value basic_operate(struct basic *basic, uint8_t sign, struct basic_value left,
                                 struct basic_value right);

/* statements.c */
void basic_run_statement(struct basic *basic);
void basic_run_program(struct basic *basic);

/* control.c. It starts something, which leaves the line's address as `value`. */
void basic_named_line(struct basic *basic);

/* procedures.c */
uint16_t basic_error_place(const struct basic *basic);

/* print.c */
void basic_send(struct basic *basic, uint8_t byte);
void basic_print(struct basic *basic, uint8_t byte);
void basic_print_text(struct basic *basic, const char *format, ...) PRINTF_FORMAT(2, 3);
void basic_print_token(struct basic *basic, uint8_t byte);
void basic_print_spaces(struct basic *basic, int count);
void basic_new_line(struct basic *basic);
bool basic_is_layout(uint8_t byte);
void basic_print_layout(struct basic *basic);
struct basic_value basic_format(struct basic *basic, struct basic_value number, bool is_hex,
                                uint32_t format);

/* input.c */
void basic_read_line(struct basic *basic, uint16_t buffer);
void basic_check_line(struct basic *basic);

/* files.c. These start with the # next. */
void basic_print_to_file(struct basic *basic);
void basic_input_from_file(struct basic *basic);

/* prompt.c */
void basic_enter_language(struct basic *basic, const struct basic_frame *frame);
void basic_prompt(struct basic *basic, const struct basic_frame *frame);

/* assembler.c */
void basic_run_assembler(struct basic *basic, const struct basic_arguments *arguments);
void basic_assemble_statement(struct basic *basic);

#endif
