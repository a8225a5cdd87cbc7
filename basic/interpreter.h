/*
 * The state of one evaluation, shared by the files of this folder and by nothing else.
 *
 * The program, its variables and its output all lie in one image of the machine's RAM, laid out as
 * BASIC lays them out, and statements are read from there as they run. So DIM's addresses, and the
 * effect of a stray poke, need no rules of their own. An error or a stop leaves by longjmp().
 */
#ifndef TWIN8_BASIC_INTERPRETER_H
#define TWIN8_BASIC_INTERPRETER_H

#include "backends/m6502/forms.h"
#include "base/printf_format.h"
#include "basic/basic.h"
#include "disk/basic_tokens.h"

#include <setjmp.h>

/* The machine's memory, and BASIC's own use of it. */
enum {
    AT_LOMEM = 0x00,
    AT_HEAP_END = 0x02,
    AT_HIMEM = 0x06,
    AT_TOP = 0x12,
    AT_PAGE = 0x18, /* its high byte */
    ZERO_PAGE_WORKSPACE_END = 0x50,
    AT_RESIDENTS = 0x400, /* @% and A% to Z% */
    RESIDENTS_END = 0x46C,
    AT_LISTS = 0x480, /* of variables, by first letter */
    LISTS_END = 0x500,
    LOWEST_PAGE = 0xE00,
    DFS_PAGE = 0x1900,
    TELETEXT_SCREEN = 0x7C00,
    RAM_SIZE = 0x8000,
    FIRST_DEVICE = 0xFC00,
    OS_PAGE = 0xFF00,
};

enum os_routine {
    OSFIND = 0xFFCE,
    OSGBPB = 0xFFD1,
    OSARGS = 0xFFDA,
    OSFILE = 0xFFDD,
    OSRDCH = 0xFFE0,
    OSWRCH = 0xFFEE,
    OSWORD = 0xFFF1,
    OSCLI = 0xFFF7,
};

enum { FIRST_DRIVE = '0', FIRST_DIRECTORY = '$' };

enum { OPT_LISTS = 1, OPT_REPORTS_ERRORS = 2, OPT_FIRST_OFFSET = 4, OPT_OUTSIDE = 0xFF };

/* BASIC's limits, then those that docs/basic.md states. */
enum { STRING_LIMIT = 255, FOR_LIMIT = 10, REPEAT_LIMIT = 20, GOSUB_LIMIT = 26 };
enum { STATEMENT_LIMIT = 10 * 1000 * 1000, NESTING_LIMIT = 1000, SAVE_LIMIT = 100 };

/* A step is an operand, or a line or a variable passed over in a search. */
enum {
    STEPS_PER_STATEMENT = 10,
    STEPS_PER_SERIES = 20, /* a function of a real, or its digits */
};

/* The origin of a value that only the running machine knows. To need that value is an error. */
struct doubt {
    place_t place;
    const char *name;
    bool is_key;
};

/* An index into the doubts, plus 1. */
typedef uint16_t doubt_t;

enum type { TYPE_INTEGER, TYPE_REAL, TYPE_STRING };

struct value {
    uint8_t type;
    uint8_t length; /* of a string */
    doubt_t doubt;
    uint32_t known_bits; /* of a doubtful integer */
    union {
        int32_t integer;
        double real;
        const uint8_t *text; /* lasts until the statement ends */
    };
};

/* Something that can be assigned to. Its kind is its size, if that is fixed. */
struct variable {
    enum { KIND_NONE, KIND_BYTE, KIND_INTEGER = 4, KIND_REAL, KIND_STRING, KIND_TEXT } kind;
    uint16_t address;
    bool is_indirect; /* ? ! or $ */
};

/* Why assembled bytes may not be what was meant. It matters only if no later pass replaces them. */
enum flaw { FLAW_NONE, FLAW_UNKNOWN_NAME, FLAW_FAR_BRANCH, FLAW_MOVED_LABEL };

/* One statement's bytes. */
struct emission {
    uint32_t serial; /* counts the statements that have emitted */
    place_t place;
    uint16_t offset;  /* where the first is stored */
    uint16_t address; /* and where it is to run */
    uint8_t flaw;
    bool is_instruction;
};

enum cell_flag {
    CELL_KNOWN = 1,
    CELL_OUTPUT = 2,     /* assembled or poked */
    CELL_WAS_OUTPUT = 4, /* at some time */
    CELL_BASIC = 8,      /* holds the program or its variables */
    CELL_PENDING = 16,   /* the start-up has yet to store it */
    CELL_IN_LINE = 32,   /* it is in one of the lines */
    CELL_WARNED = 64,    /* there has been a warning about the text here */
};

/* What is known about a byte of RAM. */
struct cell {
    uint8_t flags;
    doubt_t doubt;
    uint16_t symbol; /* of the variable that starts here: an index, plus 1 */
};

struct variable_symbol {
    const char *name;
    struct variable variable;
    place_t place;
    bool is_label;
    uint16_t address; /* of a label */
    uint16_t offset;
    struct emission early_use; /* the first since it was set that lies before it, if any */
};

struct line {
    struct program_line line;
    uint32_t serial;
    enum flaw flaw;
    const uint8_t *bytes;
};

struct for_loop {
    struct variable variable;
    struct value limit;
    struct value step;
    const uint8_t *body;
};

struct saved_value {
    struct variable variable;
    struct value value;
};

/* A PROC or FN that is running. */
struct call {
    uint8_t token;
    bool has_ended;
    struct value result;
    size_t strings_kept; /* those before this outlast a statement */
};

struct registers {
    uint8_t a;
    uint8_t x;
    uint8_t y;
    bool carry;
};

/* What the start-up file does. With a block, an OS call has XY pointing at its bytes. */
struct action {
    enum { ACTION_STORE, ACTION_VDU, ACTION_CALL, ACTION_CALL_WITH_BLOCK } kind;
    uint16_t address;
    struct registers registers;
    size_t start; /* in the start-up's bytes */
    size_t length;
};

struct startup {
    VECTOR(struct action) actions;
    struct buffer bytes;
    VECTOR(uint16_t) pending; /* addresses */
    bool has_pending_for_os;  /* some of them are the OS's or the screen's */
    bool hands_over;          /* the last action is a call that need not return */

    /* The first reason why it cannot be made, should it be wanted. */
    const char *obstacle;
    place_t obstacle_place;
    doubt_t obstacle_doubt;
};

struct basic {
    const struct basic_options *options;
    struct program *program;
    struct diagnostics *diagnostics;
    jmp_buf exit;
    int64_t steps_left;
    int depth;

    /* The text. */
    uint16_t text_start;
    uint16_t text_length;
    const uint8_t *at;
    const uint8_t *statement;
    const uint8_t *data; /* READ has got this far */

    /* Control. */
    struct for_loop loops[FOR_LIMIT];
    const uint8_t *repeats[REPEAT_LIMIT];
    const uint8_t *returns[GOSUB_LIMIT];
    int loop_count;
    int repeat_count;
    int return_count;
    struct call *call;
    VECTOR(struct saved_value) saved;

    /* The assembler. */
    struct m6502_encoder encoder;
    uint8_t opt;
    enum flaw flaw; /* of the statement so far */
    uint32_t serial;
    bool has_code;
    bool has_lost_code;
    bool code_reads_residents;

    /* The machine. */
    uint8_t print_count;
    uint16_t screen_start;
    uint16_t lowest_screen_start;
    uint16_t lowest_load; /* from here up, a file may have been loaded */
    char drive;
    char directory;
    bool has_seed;
    uint64_t seed;

    /* The results. */
    uint16_t output_start;
    uint16_t output_end;
    int save_count;
    VECTOR(struct doubt) doubts;
    VECTOR(struct variable_symbol) symbols;
    VECTOR(struct line) lines;
    struct startup startup;

    /* Large, and mostly never touched. End markers follow the RAM, so that no scan leaves it. */
    uint8_t ram[RAM_SIZE + 4 * LINE_HEADER_SIZE];
    struct cell cells[RAM_SIZE];
    struct emission emissions[RAM_SIZE]; /* the last to store at each address */
    place_t places[RAM_SIZE];            /* of the text's bytes */
    size_t strings_used;
    uint8_t strings[4 * RAM_SIZE];
};

static inline struct value integer_value(uint32_t integer)
{
    return (struct value){.type = TYPE_INTEGER, .integer = (int32_t)integer};
}

static inline bool holds_string(struct variable variable)
{
    return variable.kind == KIND_STRING || variable.kind == KIND_TEXT;
}

static inline uint16_t resident_address(char letter)
{
    return AT_RESIDENTS + KIND_INTEGER * (letter - '@');
}

static inline uint16_t word_at(const struct basic *basic, uint16_t address)
{
    return basic->ram[address % RAM_SIZE] | basic->ram[(address + 1) % RAM_SIZE] << 8;
}

/* The next byte that is not a space, which is left to be read. */
static inline uint8_t next_byte(struct basic *basic)
{
    while (*basic->at == ' ') {
        basic->at++;
    }
    return *basic->at;
}

static inline bool take(struct basic *basic, uint8_t byte)
{
    bool is_next = next_byte(basic) == byte;
    basic->at += is_next;
    return is_next;
}

/* Moves on to that byte, or to the end of the line if that comes first. */
static inline void skip_to(struct basic *basic, uint8_t byte)
{
    while (*basic->at != byte && *basic->at != CR) {
        basic->at++;
    }
}

/* report.c. Those with no place report at the next byte. */
#define FORMATTED(index) PRINTF_FORMAT(index, index + 1) __attribute__((cold))
place_t basic_place(const struct basic *basic, const uint8_t *at);
_Noreturn void basic_fail(struct basic *basic, const char *format, ...) FORMATTED(2);
_Noreturn void basic_fail_at(struct basic *basic, const uint8_t *at, const char *format, ...)
    FORMATTED(3);
_Noreturn void basic_refuse(struct basic *basic, const uint8_t *at, const char *what);
_Noreturn void basic_fail_at_limit(struct basic *basic);
void basic_warn(struct basic *basic, const uint8_t *at, const char *format, ...) FORMATTED(3);
void basic_expect(struct basic *basic, uint8_t byte);

/* Ends the evaluation with no error, at a statement that only the machine can carry on from. */
_Noreturn void basic_stop(struct basic *basic, const char *what);
_Noreturn void basic_wait_for_key(struct basic *basic, const uint8_t *at, const char *keyword);
_Noreturn void basic_finish(struct basic *basic);

doubt_t basic_doubt(struct basic *basic, const uint8_t *at, bool is_key, const char *format, ...)
    FORMATTED(4);
_Noreturn void basic_fail_in_doubt(struct basic *basic, place_t place, doubt_t doubt);

/* Fails if the value is doubtful. */
struct value basic_known(struct basic *basic, struct value value);

/* The same, but to depend on a key once code exists is to wait for one. */
struct value basic_known_or_key(struct basic *basic, struct value value);

static inline void spend(struct basic *basic, int steps)
{
    basic->steps_left -= steps;
    if (basic->steps_left < 0) {
        basic_fail_at_limit(basic);
    }
}

/* memory.c */
struct value basic_peek(struct basic *basic, uint16_t address, int size);
void basic_set_bytes(struct basic *basic, uint16_t address, struct value value, int size);
void basic_set_word(struct basic *basic, uint16_t address, uint16_t word);
void basic_begin_output(struct basic *basic, struct emission *emission);
void basic_output(struct basic *basic, const struct emission *emission, struct value value,
                  int size);
uint16_t basic_allocate(struct basic *basic, size_t size, bool is_for_basic);
uint8_t *basic_string_room(struct basic *basic, size_t length);
struct value basic_string(struct basic *basic, const void *text, size_t length);

/* variables.c */
struct variable basic_find_variable(struct basic *basic);
struct variable basic_make_variable(struct basic *basic);
struct value basic_read(struct basic *basic, struct variable variable);
void basic_assign(struct basic *basic, struct variable variable, struct value value);
struct variable_symbol *basic_symbol(struct basic *basic, struct variable variable,
                                     const uint8_t *name);
uint16_t basic_find_entry(struct basic *basic, const uint8_t *name, size_t length);
uint16_t basic_add_entry(struct basic *basic, const uint8_t *name, size_t length, size_t size);
void basic_restart_heap(struct basic *basic, uint16_t lomem);
void basic_run_dim(struct basic *basic);

/* expression.c */
struct value basic_expression(struct basic *basic);
struct value basic_factor(struct basic *basic);
struct value basic_quoted_string(struct basic *basic);
struct value basic_number(struct basic *basic, const uint8_t **text);
struct value basic_negate(struct basic *basic, struct value value);
struct value basic_real(struct basic *basic, double real);
struct value basic_to_integer(struct basic *basic, struct value value);
struct value basic_to_real(struct basic *basic, struct value value);
struct value basic_to_string(struct basic *basic, struct value value);
int32_t basic_known_integer(struct basic *basic, struct value value);
void basic_enter(struct basic *basic);

/* functions.c */
struct value basic_function(struct basic *basic);
struct value basic_evaluate_text(struct basic *basic, struct value text);
struct value basic_format(struct basic *basic, struct value number, bool is_hex, uint32_t format);

/* statements.c */
void basic_run(struct basic *basic);
void basic_end_statement(struct basic *basic);
void basic_skip_line(struct basic *basic);
void basic_next_statement(struct basic *basic);

/* control.c */
const uint8_t *basic_first_line(const struct basic *basic);
const uint8_t *basic_line_after(struct basic *basic, const uint8_t *line);
const uint8_t *basic_line_named(struct basic *basic);
bool basic_run_control(struct basic *basic, uint8_t token);

/* procedures.c */
struct value basic_call(struct basic *basic);
void basic_run_local(struct basic *basic);
void basic_end_call(struct basic *basic, uint8_t token);

/* assembler.c */
void basic_run_assembler(struct basic *basic);
void basic_note_use(struct basic *basic, struct variable variable);

/* screen.c */
bool basic_run_screen(struct basic *basic, uint8_t token);

/* os.c */
void basic_command(struct basic *basic, struct value command);
void basic_call_code(struct basic *basic, uint16_t address, const char *keyword);

/* replay.c */
void replay_note_store(struct basic *basic, uint16_t address);
void replay_stores(struct basic *basic);
void replay_device_store(struct basic *basic, uint16_t address, uint8_t byte);
void replay_vdu(struct basic *basic, uint8_t byte);
void replay_call(struct basic *basic, uint16_t address, struct registers registers);
void replay_call_with_block(struct basic *basic, uint16_t address, uint8_t a, const uint8_t *block,
                            size_t length);
void replay_prevent(struct basic *basic, const char *obstacle);

/* Returns the value, or if it is doubtful a harmless one, and then prevents the start-up. */
struct value replay_known(struct basic *basic, struct value value);

/* startup.c */
void basic_make_startup(struct basic *basic);

/* results.c */
void basic_keep_lines(struct basic *basic, uint16_t start, uint16_t end);
void basic_make_results(struct basic *basic);

/* listing.c */
void basic_write_listing(struct basic *basic, const struct source *source, struct buffer *text);

#endif
