/*
 * What both syntaxes are translated into. Where they differ in meaning, the scanners choose
 * different operations, so the engine never asks which syntax it is running.
 */
#ifndef TWIN8_LEXER_VOCABULARY_H
#define TWIN8_LEXER_VOCABULARY_H

#include <stdint.h>

/*
 * The order matters, as some code tests for a range of kinds. A new directive goes after
 * STMT_END_MACRO, and between STMT_BYTES and STMT_DOUBLE_WORDS only if it takes a list of data.
 */
enum statement_kind {
    STMT_BAD,      /* did not parse: an error only if it is run */
    STMT_BAD_Z80,  /* no form takes its operands */
    STMT_UNCLOSED, /* so bad that the rest of its file or macro cannot be run */
    STMT_NOTHING,

    STMT_M6502,
    STMT_Z80,
    STMT_CPU,
    STMT_ASM,

    STMT_LABEL,
    STMT_MAYBE_LABEL, /* `x` of `x DEFL 1`, or `dup` of `dup x`: see run_maybe_label() */
    STMT_ASSIGN,
    STMT_ASSIGN_IF_NEW,
    STMT_EQU, /* as an integer; may be repeated with the same value */
    STMT_LET,

    STMT_IF,
    STMT_ELIF,
    STMT_ELSE,
    STMT_ENDIF,
    STMT_FOR_RANGE,
    STMT_FOR_COUNT,
    STMT_NEXT,
    STMT_REPT,
    STMT_END_REPT,
    STMT_REPEAT, /* the one statement that follows */
    STMT_OPEN_BRACE,
    STMT_CLOSE_BRACE,
    STMT_SCOPE,
    STMT_END_SCOPE,
    STMT_TEST,
    STMT_END_TEST,
    STMT_COMPRESS,
    STMT_END_COMPRESS,
    STMT_STRUCT,
    STMT_FIELD,
    STMT_END_STRUCT,
    STMT_VALUE_MACRO,
    STMT_TEXT_MACRO,
    STMT_END_MACRO,
    STMT_VALUE_CALL,
    STMT_TEXT_CALL,
    STMT_INCLUDE,
    STMT_END,

    STMT_BYTES,
    STMT_WORDS,
    STMT_DOUBLE_WORDS,
    STMT_INCBIN,
    STMT_INCIMAGE,
    STMT_INCMASK,
    STMT_INCPALETTE,
    STMT_MAPCHAR,
    STMT_SKIP, /* these three emit zeros */
    STMT_SKIP_TO,
    STMT_SKIP_ALIGN,
    STMT_FILL,
    STMT_SPACE, /* these two pass over memory */
    STMT_SPACE_ALIGN,

    STMT_ORG,
    STMT_DUMP,
    STMT_AUTOEXEC,
    STMT_GUARD,
    STMT_CLEAR,
    STMT_COPYBLOCK,

    STMT_SAVE,
    STMT_PUTFILE,
    STMT_PUTTEXT,
    STMT_PUTBASIC,

    STMT_EXPECT,
    STMT_EXPECT_SCREEN,
    STMT_EXPECT_FRAME,
    STMT_CAPTURE,
    STMT_SHOW,
    STMT_BOOT,
    STMT_RUN_TO,
    STMT_RUN_FRAMES,
    STMT_TYPE,
    STMT_PRESS,
    STMT_RELEASE,
    STMT_MOUSE,
    STMT_POKE,
    STMT_PAGE_IN,

    STMT_ASSERT,
    STMT_ERROR,
    STMT_PRINT,
    STMT_PRINT_LIST, /* with the place, and commas */
    STMT_RANDOMIZE,
    STMT_SOURCELINE,

    STMT_KIND_COUNT,
};

/* Where a label is defined. */
enum label_reach {
    LABEL_HERE,
    LABEL_OUTER,
    LABEL_GLOBAL,

    /* From here on, the word may have been meant as a statement. */
    LABEL_IF_CALL,        /* here, if at all: see STMT_MAYBE_LABEL */
    LABEL_BARE,           /* here, but it has no colon and may turn out to be a macro's name */
    LABEL_LIKE_STATEMENT, /* here, but `ldi : ldi` may have meant two instructions */
};

/* Which way a use of an @name looks. */
enum local_direction { LOCAL_NEAREST, LOCAL_BACK, LOCAL_AHEAD };

/* What a comparison does with its operands, and what it gives for true. */
enum comparison_style { TRUE_IS_MINUS_ONE, TRUE_IS_ONE, COMPARES_WORDS };

/* A suffix of 32 or 16 means that the operands are first made integers of that many bits. */
enum operation {
    OP_INTEGER,
    OP_REAL,
    OP_STRING,
    OP_BAD,
    OP_SYMBOL,
    OP_LOCAL,
    OP_COMPUTED_NAME,
    OP_PC,
    OP_LINE_ADDRESS, /* where the statement began */
    OP_FILE_LINE,
    OP_CALL_STACK,

    /* These do not simply evaluate their operands. */
    OP_DEFINED,
    OP_JOIN,    /* two parts of a computed name */
    OP_NAMED,   /* name = value, in a macro's definition or call */
    OP_OPERAND, /* a value with a 6502 operand's shape */
    OP_IS_IMMEDIATE,
    OP_LEAST_CYCLES,
    OP_MOST_CYCLES,
    OP_UNPACKED_SIZE,
    OP_UNPACK_GAP,
    OP_LOGICAL_AND,
    OP_LOGICAL_OR,
    OP_LOGICAL_NOT,

    /* The machine's state. The first two are leaves, whose string is a name. */
    OP_REGISTER,
    OP_FLAG,
    OP_PEEK,
    OP_PEEK_WORD,
    OP_BLOCK,
    OP_BEAM_LINE,
    OP_FRAME,
    OP_CHANNEL,
    OP_CAPTURED, /* a leaf that stands for a CAPTURE's name: its number, and whether it is a truth
                  */
    OP_ELAPSED,

    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_FLOOR_DIVIDE,
    OP_FLOOR_MODULO,
    OP_POWER,
    OP_REAL_POWER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_CHAIN, /* both of two comparisons that share an operand */
    OP_DIVIDE_32,
    OP_MODULO_32,
    OP_SHIFT_LEFT_32,
    OP_SHIFT_RIGHT_32,
    OP_AND_32,
    OP_OR_32,
    OP_XOR_32,
    OP_DIVIDE_16,
    OP_MODULO_16,
    OP_SHIFT_RIGHT_16,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_OR_EQUAL,
    OP_GREATER,
    OP_GREATER_OR_EQUAL,

    OP_PLUS,
    OP_NEGATE,
    OP_COMPLEMENT,
    OP_LOW,
    OP_HIGH,
    OP_INT_32,
    OP_NOT_32,
    OP_TRUNCATE,
    OP_FLOOR,
    OP_CEILING,
    OP_INTEGER_ROOT,
    OP_FACTORIAL,
    OP_RND,
    OP_RANDOM,
    OP_RANDOM_BELOW,
    OP_MAGNITUDE, /* as OP_ABS, but an integer stays one */
    OP_MIN,
    OP_MAX,

    /* From one real to another. */
    OP_ABS,
    OP_SIGN,
    OP_SQRT,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_ASIN,
    OP_ACOS,
    OP_ATAN,
    OP_SINH,
    OP_COSH,
    OP_TANH,
    OP_EXP,
    OP_LN,
    OP_LOG2,
    OP_LOG10,
    OP_RAD, /* these round differently from the next two */
    OP_DEG,
    OP_RADIANS,
    OP_DEGREES,

    /* To or from a string. */
    OP_LEN,
    OP_ASC,
    OP_CHR,
    OP_UPPER,
    OP_LOWER,
    OP_LEFT,
    OP_RIGHT,
    OP_MID,
    OP_REPEAT_STRING,
    OP_STR,
    OP_STR_HEX,
    OP_PRINT_HEX,
    OP_VAL,
    OP_EVAL,
    OP_TIME,
    OP_FILE_SIZE,
    OP_FILE_BYTES,
    OP_FILE_BYTE,
    OP_PIXEL,
    OP_IMAGE_WIDTH,
    OP_IMAGE_HEIGHT,
    OP_PAGE_OF,

    OP_COUNT,
    OP_FIRST_STATE = OP_REGISTER,
    OP_LAST_STATE = OP_ELAPSED,
    OP_LAST_PLAIN_FUNCTION = OP_VAL, /* the rest need the assembly's files, symbols or clock */
    OP_FIRST_BINARY = OP_ADD,
    OP_FIRST_NUMBER_FUNCTION = OP_PLUS,
    OP_FIRST_REAL_FUNCTION = OP_ABS,
    OP_FIRST_STRING_FUNCTION = OP_LEN,
};

/* Bytes of any value. A zero follows them. */
struct string {
    uint32_t length;
    uint32_t room; /* for more bytes; 0 unless one variable alone has the string, and may grow it */
    char *bytes;   /* in `storage`, at its start unless there is room before them too */
    char storage[];
};

#endif
