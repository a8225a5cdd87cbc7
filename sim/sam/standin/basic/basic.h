/*
 * The part of SAM BASIC that loaders use.
 *
 * Each time a statement is reached, it is compiled into a short list of operations on a stack of
 * values. The list is part of the machine's state, so BASIC can stop after any operation, even in
 * the middle of an expression, while the Z80 runs machine code or time passes. A statement that we
 * lack is refused as it is compiled, before any of it has run.
 *
 *   run.c          the loop, and what each statement is compiled by
 *   program.c      lines, statements and tokens
 *   keywords.c     their names, for messages
 *   variables.c    variables and workspace, laid out as the Technical Manual describes
 *   expressions.c  operators, literals, subscripts and assignment
 *   functions.c    functions
 *   flow.c         jumps, conditions, loops and DATA
 *   procedures.c   DEF PROC and its local variables
 *   commands.c     memory, machine code, keys and sound
 *   display.c      PRINT, colours and the screen
 *   load.c         LOAD and READ AT
 *
 * The program can overwrite any of BASIC's memory, so nothing read from there is trusted. Times are
 * in T-states, and were measured on ROM 3.0.
 */
#ifndef TWIN8_SIM_SAM_STANDIN_BASIC_BASIC_H
#define TWIN8_SIM_SAM_STANDIN_BASIC_BASIC_H

#include "sim/sam/standin/rom.h"

/* A function or a word operator is stored after a byte of 255, which is not part of its token. */
enum sam_token {
    SAM_TOKEN_END = 0x0D,
    SAM_TOKEN_NUMBER = 0x0E, /* five bytes follow */

    FUNCTION_PI = 0x13B,
    FUNCTION_RND,
    FUNCTION_BIN = 0x143,
    FUNCTION_RAMTOP = 0x148,
    FUNCTION_INKEY = 0x14B,
    FUNCTION_SCREEN,
    FUNCTION_MEM,
    FUNCTION_STRING = 0x150,
    FUNCTION_SIN = 0x153,
    FUNCTION_COS,
    FUNCTION_ABS = 0x15B,
    FUNCTION_SGN,
    FUNCTION_SQR,
    FUNCTION_INT,
    FUNCTION_USR,
    FUNCTION_IN,
    FUNCTION_PEEK,
    FUNCTION_DPEEK,
    FUNCTION_DVAR,
    FUNCTION_SVAR,
    FUNCTION_UDG = 0x169,
    FUNCTION_LEN = 0x16B,
    FUNCTION_CODE,
    FUNCTION_CHR = 0x170,
    FUNCTION_STR,
    FUNCTION_HEX = 0x173,
    FUNCTION_NOT = 0x176,
    OPERATOR_MOD = 0x17A,
    OPERATOR_DIV,
    OPERATOR_BOR,
    OPERATOR_BAND = 0x17E,
    OPERATOR_OR,
    OPERATOR_AND,
    OPERATOR_UNEQUAL,
    OPERATOR_AT_MOST,
    OPERATOR_AT_LEAST,

    WORD_AT = 0x87,
    WORD_TAB,
    WORD_WHILE = 0x8A,
    WORD_UNTIL,
    WORD_LINE,
    WORD_THEN,
    WORD_TO,
    WORD_STEP,
    WORD_LOAD = 0x95,
    WORD_OPEN = 0x98,
    WORD_LET = 0x9C,
    WORD_BORDER = 0x9E,
    WORD_CLS,
    WORD_PALETTE,
    WORD_PEN,
    WORD_PAPER,
    WORD_FLASH,
    WORD_BRIGHT,
    WORD_INVERSE,
    WORD_OVER,
    WORD_CSIZE = 0xA8,
    WORD_BLOCKS,
    WORD_MODE,
    WORD_BEEP = 0xAD,
    WORD_SOUND,
    WORD_NEW,
    WORD_RUN,
    WORD_STOP,
    WORD_CLEAR = 0xB3,
    WORD_GO_TO,
    WORD_GO_SUB,
    WORD_RETURN,
    WORD_REM,
    WORD_READ,
    WORD_DATA,
    WORD_RESTORE,
    WORD_PRINT,
    WORD_FOR = 0xC0,
    WORD_NEXT,
    WORD_PAUSE,
    WORD_DIM = 0xC5,
    WORD_RANDOMIZE = 0xC7,
    WORD_DEF_FN,
    WORD_DEF_PROC = 0xCA,
    WORD_END_PROC,
    WORD_REF = 0xCE,
    WORD_LOCAL = 0xD2,
    WORD_LOOP_IF,
    WORD_DO,
    WORD_LOOP,
    WORD_EXIT_IF,
    WORD_LONG_IF,
    WORD_IF,
    WORD_LONG_ELSE,
    WORD_ELSE,
    WORD_END_IF,
    WORD_ON_ERROR = 0xDD,
    WORD_GET = 0xDF,
    WORD_OUT,
    WORD_POKE,
    WORD_DPOKE,
    WORD_CALL = 0xE4,
    WORD_SCROLL = 0xE6,
    WORD_LABEL = 0xEA,
    WORD_WINDOW = 0xEC,
    WORD_DEVICE = 0xF0,
};

/* Reads the text of one line. Once anything has failed, it sees only the line's end. */
struct sam_parser {
    struct sam *sam;
    uint32_t at;
    uint32_t end;
    int keyword; /* of the statement */
    int depth;   /* of the expression */
};

typedef void sam_basic_compiler(struct sam_parser *parser);

enum sam_type { SAM_NUMBER, SAM_STRING };

/* What a whole number is for, which decides its range and the error outside it. */
enum sam_range {
    RANGE_BYTE,
    RANGE_SIGNED_BYTE,
    RANGE_WORD,
    RANGE_ADDRESS,
    RANGE_SUBSCRIPT,
    RANGE_COLOUR,
    RANGE_PALETTE_COLOUR,
    RANGE_MODE,
};

enum { SAM_NAME_LIMIT = 32 };

/* In lower case, without spaces or its $. */
struct sam_name {
    char text[SAM_NAME_LIMIT];
    uint8_t length;
    enum sam_type type;
};

static inline uint8_t *sam_byte_at(struct sam *sam, uint32_t physical)
{
    return &sam_dirty_ram(sam, 0, SAM_RAM_SIZE)[physical % SAM_RAM_SIZE];
}

static inline uint16_t sam_word_at(struct sam *sam, uint32_t physical)
{
    return *sam_byte_at(sam, physical + 1) << 8 | *sam_byte_at(sam, physical);
}

static inline void sam_set_word_at(struct sam *sam, uint32_t physical, uint16_t value)
{
    *sam_byte_at(sam, physical) = value;
    *sam_byte_at(sam, physical + 1) = value >> 8;
}

/* run.c */

void sam_basic_emit(struct sam_parser *parser, sam_basic_action *action, uint32_t operand,
                    uint32_t time);
void sam_basic_push(struct sam *sam, struct sam_basic_value value);
struct sam_basic_value sam_basic_pop(struct sam *sam);

/* Rounds it as the ROM's five bytes would. */
void sam_basic_push_number(struct sam *sam, double number);

static inline double pop_number(struct sam *sam)
{
    return sam_basic_pop(sam).number;
}

/* For a value whose range has been checked. */
static inline int32_t pop_integer(struct sam *sam)
{
    return (int32_t)sam_basic_pop(sam).number;
}

/* Lets the Z80 go to one of the stand-in's routines, and then runs this operation again. */
void sam_basic_repeat_after(struct sam *sam, uint16_t routine);

/* Has the Z80 call one of the ROM's entry points before the next operation. */
void sam_basic_call_rom(struct sam *sam, uint16_t address, uint8_t a);

/* program.c */

struct sam_parser sam_basic_parser_at(struct sam *sam, struct sam_basic_position position);
int sam_basic_peek(struct sam_parser *parser);
int sam_basic_take(struct sam_parser *parser);
bool sam_basic_accept(struct sam_parser *parser, int token);
void sam_basic_expect(struct sam_parser *parser, int token);
bool sam_basic_is_at_end(struct sam_parser *parser);

/* The ROM checks syntax as a line is typed, so what we cannot parse is something that we lack. */
void sam_basic_refuse(struct sam_parser *parser);

/* Returns where the name is, for sam_basic_name_at. */
uint32_t sam_basic_take_name(struct sam_parser *parser);
struct sam_name sam_basic_name_at(struct sam *sam, uint32_t at);
bool sam_basic_names_match(struct sam *sam, uint32_t one, uint32_t other);

bool sam_basic_is_past_program(struct sam *sam, struct sam_basic_position position);
uint16_t sam_basic_line_number(struct sam *sam, struct sam_basic_position position);
int sam_basic_keyword_at(struct sam *sam, struct sam_basic_position position);

/* The first line with this number or a higher one. */
struct sam_basic_position sam_basic_find_line(struct sam *sam, uint32_t number);
struct sam_basic_position sam_basic_start_of_line(uint32_t line);
struct sam_basic_position sam_basic_next_line(struct sam *sam, struct sam_basic_position position);
struct sam_basic_position sam_basic_next_statement(struct sam *sam,
                                                   struct sam_basic_position position);

/* Moves on to a statement that starts with the keyword. False at the end of the program. */
bool sam_basic_find_statement(struct sam *sam, struct sam_basic_position *position, int keyword);

/* keywords.c. NULL if the token is not a keyword. */
const char *sam_basic_keyword_name(int token);

/* variables.c */

/* A pointer is three bytes: a page, and an address in section C. */
uint32_t sam_basic_pointer_at(struct sam *sam, uint32_t physical);
void sam_basic_set_pointer_at(struct sam *sam, uint32_t physical, uint32_t value);

static inline uint32_t system_pointer(struct sam *sam, uint16_t variable)
{
    return sam_basic_pointer_at(sam, variable - MGT_FIRST_ADDRESS);
}

static inline void set_system_pointer(struct sam *sam, uint16_t variable, uint32_t value)
{
    sam_basic_set_pointer_at(sam, variable - MGT_FIRST_ADDRESS, value);
}

double sam_basic_number_at(struct sam *sam, uint32_t physical);
void sam_basic_set_number_at(struct sam *sam, uint32_t physical, double number);

/* Ends the strings and arrays at `end`, with an empty workspace after them. */
void sam_basic_end_variables_at(struct sam *sam, uint32_t end);
void sam_basic_clear_variables(struct sam *sam);

/* Room for a string, which lasts until the end of the statement. It is empty after an error. */
struct sam_basic_value sam_basic_new_string(struct sam *sam, size_t length);
void sam_basic_copy(struct sam *sam, uint32_t to, struct sam_basic_value from);

/* A FOR variable's value is followed by these. */
enum { LOOP_LIMIT = 5, LOOP_STEP = 10, LOOP_LINE = 15, LOOP_STATEMENT = 18, LOOP_SIZE = 19 };

/* Each returns where the value is, or 0. */
uint32_t sam_basic_find_number(struct sam *sam, const struct sam_name *name, bool must_be_loop);
uint32_t sam_basic_make_number(struct sam *sam, const struct sam_name *name, bool must_be_loop);

/* A string, or an array of either type. False if there is none. */
bool sam_basic_find_bytes(struct sam *sam, const struct sam_name *name,
                          struct sam_basic_value *value);

/* Each pops what it needs: a value; the sizes; a string, which is cut or padded to fit. */
void sam_basic_assign(struct sam *sam, uint32_t name_at);
void sam_basic_make_array(struct sam *sam, const struct sam_name *name, uint32_t dimension_count);
void sam_basic_fill(struct sam *sam, struct sam_basic_value target);

/* For local variables. Hiding returns what to give back to sam_basic_reveal, which deletes the
 * local. */
uint32_t sam_basic_hide(struct sam *sam, const struct sam_name *name);
void sam_basic_reveal(struct sam *sam, const struct sam_name *name, uint32_t hidden);

/* expressions.c. Each compiles what pushes its values. */

enum sam_type sam_basic_compile_expression(struct sam_parser *parser);
void sam_basic_compile_typed(struct sam_parser *parser, enum sam_type type);
void sam_basic_compile_integer(struct sam_parser *parser, enum sam_range range);
void sam_basic_compile_constant(struct sam_parser *parser, uint32_t number);

/* An integer that is 0 if the statement ends here; two integers with a comma between. */
void sam_basic_compile_optional(struct sam_parser *parser, enum sam_range range);
void sam_basic_compile_pair(struct sam_parser *parser, enum sam_range first, enum sam_range second);

/* A function's argument, which has no operators unless it has brackets. */
void sam_basic_compile_operand(struct sam_parser *parser, enum sam_type type);
void sam_basic_compile_range_check(struct sam_parser *parser, enum sam_range range);

/* Compiles a variable, then the value for it by calling `source`, then the assignment. */
void sam_basic_compile_assignment(struct sam_parser *parser,
                                  void (*source)(struct sam_parser *parser, enum sam_type type));
sam_basic_compiler sam_basic_compile_let, sam_basic_compile_dim;

/* functions.c */
enum sam_type sam_basic_compile_function(struct sam_parser *parser);
sam_basic_action sam_basic_number_to_string;

/* flow.c */
void sam_basic_push_frame(struct sam *sam, struct sam_basic_frame frame);

/* Forgets calls and loops, and goes back to the first DATA. */
void sam_basic_restart(struct sam *sam);

sam_basic_action sam_basic_go_to;
sam_basic_compiler sam_basic_compile_go_to, sam_basic_compile_return, sam_basic_compile_stop,
    sam_basic_compile_if, sam_basic_compile_else, sam_basic_compile_for, sam_basic_compile_next,
    sam_basic_compile_do, sam_basic_compile_loop, sam_basic_compile_loop_if, sam_basic_compile_read,
    sam_basic_compile_restore, sam_basic_compile_on_error;

/* procedures.c */
sam_basic_compiler sam_basic_compile_procedure_call, sam_basic_compile_def_proc,
    sam_basic_compile_end_proc, sam_basic_compile_local;

/* commands.c */

/* Compiles a call to the address on the stack, for USR. */
sam_basic_compiler sam_basic_compile_usr;

/* Enters a CODE file that has been loaded. The next operation must be sam_basic_end_call. */
void sam_basic_run_code_file(struct sam *sam, uint32_t physical);
sam_basic_action sam_basic_end_call;

sam_basic_compiler sam_basic_compile_call, sam_basic_compile_poke, sam_basic_compile_dpoke,
    sam_basic_compile_out, sam_basic_compile_clear, sam_basic_compile_run, sam_basic_compile_open,
    sam_basic_compile_pause, sam_basic_compile_get, sam_basic_compile_randomize,
    sam_basic_compile_sound, sam_basic_compile_beep;

/* Raises the error if Escape is down, unless the program has turned that off. */
void sam_basic_check_escape(struct sam *sam, enum sam_error error);

/* display.c */
sam_basic_action sam_basic_clear_screen;
sam_basic_compiler sam_basic_compile_print, sam_basic_compile_colour, sam_basic_compile_border,
    sam_basic_compile_cls, sam_basic_compile_mode, sam_basic_compile_palette,
    sam_basic_compile_csize, sam_basic_compile_window, sam_basic_compile_blocks,
    sam_basic_compile_scroll;

/* load.c */
sam_basic_compiler sam_basic_compile_load, sam_basic_compile_read_at, sam_basic_compile_device;

#endif
