#include "lexer/keywords.h"

#include "backends/m6502/forms.h"
#include "base/memory.h"
#include "lexer/tokens.h"

#include <string.h>
#include <strings.h>

struct table {
    const struct keyword_row *rows;
    size_t count;
};

#define TABLE(rows) ((struct table){rows, COUNT_OF(rows)})

/* A prefix must come after any longer one that starts with it. */
static const struct keyword_row acorn_directives[] = {
    {"ALIGN", TOKEN_DIRECTIVE, STMT_SKIP_ALIGN, 1, 1, KEYWORD_IS_PREFIX},
    {"ASM", TOKEN_DIRECTIVE, STMT_ASM, 1, 1, KEYWORD_IS_PREFIX},
    {"ASSERT", TOKEN_DIRECTIVE, STMT_ASSERT, 1, ANY_NUMBER, KEYWORD_IS_PREFIX},
    {"CLEAR", TOKEN_DIRECTIVE, STMT_CLEAR, 2, 2, KEYWORD_IS_PREFIX},
    {"COPYBLOCK", TOKEN_DIRECTIVE, STMT_COPYBLOCK, 3, 3, KEYWORD_IS_PREFIX},
    {"CPU", TOKEN_DIRECTIVE, STMT_CPU, 1, 1, KEYWORD_IS_PREFIX},
    {"ELIF", TOKEN_DIRECTIVE, STMT_ELIF, 1, 1, KEYWORD_IS_PREFIX},
    {"ELSE", TOKEN_DIRECTIVE, STMT_ELSE, 0, 0, KEYWORD_IS_PREFIX},
    {"ENDIF", TOKEN_DIRECTIVE, STMT_ENDIF, 0, 0, KEYWORD_IS_PREFIX},
    {"ENDMACRO", TOKEN_DIRECTIVE, STMT_END_MACRO, 0, 0, KEYWORD_IS_PREFIX},
    {"EQUB", TOKEN_DIRECTIVE, STMT_BYTES, 1, ANY_NUMBER, KEYWORD_IS_PREFIX},
    {"EQUD", TOKEN_DIRECTIVE, STMT_DOUBLE_WORDS, 1, ANY_NUMBER, KEYWORD_IS_PREFIX},
    {"EQUS", TOKEN_DIRECTIVE, STMT_BYTES, 1, ANY_NUMBER, KEYWORD_IS_PREFIX},
    {"EQUW", TOKEN_DIRECTIVE, STMT_WORDS, 1, ANY_NUMBER, KEYWORD_IS_PREFIX},
    {"ERROR", TOKEN_DIRECTIVE, STMT_ERROR, 1, 1, KEYWORD_IS_PREFIX},
    {"FOR", TOKEN_DIRECTIVE, STMT_FOR_RANGE, 3, 4, KEYWORD_IS_PREFIX},
    {"GUARD", TOKEN_DIRECTIVE, STMT_GUARD, 1, 1, KEYWORD_IS_PREFIX},
    {"IF", TOKEN_DIRECTIVE, STMT_IF, 1, 1, KEYWORD_IS_PREFIX},
    {"INCBIN", TOKEN_DIRECTIVE, STMT_INCBIN, 1, 3, KEYWORD_IS_PREFIX},
    {"INCLUDE", TOKEN_DIRECTIVE, STMT_INCLUDE, 1, 1, KEYWORD_IS_PREFIX},
    {"MACRO", TOKEN_MACRO, STMT_VALUE_MACRO, 1, ANY_NUMBER, KEYWORD_IS_PREFIX},
    {"MAPCHAR", TOKEN_DIRECTIVE, STMT_MAPCHAR, 2, 3, KEYWORD_IS_PREFIX},
    {"NEXT", TOKEN_DIRECTIVE, STMT_NEXT, 0, 0, KEYWORD_IS_PREFIX},
    {"ORG", TOKEN_DIRECTIVE, STMT_ORG, 1, 1, KEYWORD_IS_PREFIX},
    {"PRINT", TOKEN_PRINT, STMT_PRINT, 0, ANY_NUMBER, KEYWORD_IS_PREFIX},
    {"PUTBASIC", TOKEN_DIRECTIVE, STMT_PUTBASIC, 1, 2, KEYWORD_IS_PREFIX},
    {"PUTFILE", TOKEN_DIRECTIVE, STMT_PUTFILE, 2, 4, KEYWORD_IS_PREFIX},
    {"PUTTEXT", TOKEN_DIRECTIVE, STMT_PUTTEXT, 2, 4, KEYWORD_IS_PREFIX},
    {"RANDOMIZE", TOKEN_DIRECTIVE, STMT_RANDOMIZE, 1, 1, KEYWORD_IS_PREFIX},
    {"SAVE", TOKEN_DIRECTIVE, STMT_SAVE, 2, 5, KEYWORD_IS_PREFIX},
    {"SKIPTO", TOKEN_DIRECTIVE, STMT_SKIP_TO, 1, 1, KEYWORD_IS_PREFIX},
    {"SKIP", TOKEN_DIRECTIVE, STMT_SKIP, 1, 1, KEYWORD_IS_PREFIX},
    {"SOURCELINE", TOKEN_DIRECTIVE, STMT_SOURCELINE, 1, 2, KEYWORD_IS_PREFIX},
    {"STRUCT", TOKEN_DIRECTIVE, STMT_STRUCT, 1, 1, 0},
};

enum { NEW_WORD_FLAGS = KEYWORD_MAY_BE_LABEL | KEYWORD_IS_LABEL_FIRST };

static const struct keyword_row zilog_directives[] = {
    {"ALIGN", TOKEN_DIRECTIVE, STMT_SPACE_ALIGN, 1, 1, KEYWORD_MAY_BE_LABEL},
    {"ASSERT", TOKEN_DIRECTIVE, STMT_ASSERT, 1, ANY_NUMBER, KEYWORD_MAY_BE_LABEL},
    {"AUTOEXEC", TOKEN_DIRECTIVE, STMT_AUTOEXEC, 0, 0, KEYWORD_MAY_BE_LABEL},
    {"DB", TOKEN_DIRECTIVE, STMT_BYTES, 1, ANY_NUMBER, 0},
    {"DEFB", TOKEN_DIRECTIVE, STMT_BYTES, 1, ANY_NUMBER, 0},
    {"DEFL", TOKEN_NAMING, STMT_LET, 1, 1, NEW_WORD_FLAGS},
    {"DEFM", TOKEN_DIRECTIVE, STMT_BYTES, 0, ANY_NUMBER, 0},
    {"DEFS", TOKEN_DIRECTIVE, STMT_SPACE, 1, 2, 0},
    {"DEFW", TOKEN_DIRECTIVE, STMT_WORDS, 1, ANY_NUMBER, 0},
    {"DM", TOKEN_DIRECTIVE, STMT_BYTES, 0, ANY_NUMBER, 0},
    {"DS", TOKEN_DIRECTIVE, STMT_SPACE, 1, 2, 0},
    {"DUMP", TOKEN_DIRECTIVE, STMT_DUMP, 1, 2, KEYWORD_MAY_BE_LABEL},
    {"DUP", TOKEN_DIRECTIVE, STMT_REPT, 1, 2, NEW_WORD_FLAGS},
    {"DW", TOKEN_DIRECTIVE, STMT_WORDS, 1, ANY_NUMBER, 0},
    {"EDUP", TOKEN_DIRECTIVE, STMT_END_REPT, 0, 0, NEW_WORD_FLAGS},
    {"ELSE", TOKEN_DIRECTIVE, STMT_ELSE, 0, 0, 0},
    {"END", TOKEN_DIRECTIVE, STMT_END, 0, 1, KEYWORD_MAY_BE_LABEL},
    {"ENDIF", TOKEN_DIRECTIVE, STMT_ENDIF, 0, 0, 0},
    {"ENDM", TOKEN_DIRECTIVE, STMT_END_MACRO, 0, 0, 0},
    {"EQU", TOKEN_NAMING, STMT_EQU, 1, 1, 0},
    {"ERROR", TOKEN_DIRECTIVE, STMT_ERROR, 1, 1, NEW_WORD_FLAGS | KEYWORD_TAKES_TEXT},
    {"FOR", TOKEN_REPEAT, STMT_REPEAT, 1, 1, KEYWORD_MAY_BE_LABEL},
    {"IF", TOKEN_DIRECTIVE, STMT_IF, 1, 1, 0},
    {"INCBIN", TOKEN_DIRECTIVE, STMT_INCBIN, 1, 3, KEYWORD_TAKES_TEXT},
    {"INCLUDE", TOKEN_DIRECTIVE, STMT_INCLUDE, 1, 1, KEYWORD_TAKES_TEXT},
    {"LIST", TOKEN_DIRECTIVE, STMT_NOTHING, 1, 1, KEYWORD_MAY_BE_LABEL},
    {"MACRO", TOKEN_TEXT_MACRO, STMT_TEXT_MACRO, 0, 0, 0},
    {"MDAT", TOKEN_DIRECTIVE, STMT_INCBIN, 1, 3, KEYWORD_TAKES_TEXT | KEYWORD_MAY_BE_LABEL},
    {"NEXT", TOKEN_DIRECTIVE, STMT_NEXT, 1, 1, KEYWORD_MAY_BE_LABEL},
    {"ORG", TOKEN_DIRECTIVE, STMT_ORG, 1, 1, 0},
    {"PRINT", TOKEN_DIRECTIVE, STMT_PRINT_LIST, 1, ANY_NUMBER,
     KEYWORD_TAKES_TEXT | KEYWORD_MAY_BE_LABEL},
    {"SAVE", TOKEN_DIRECTIVE, STMT_SAVE, 2, 4, NEW_WORD_FLAGS | KEYWORD_TAKES_TEXT},
    {"STRUCT", TOKEN_NAMING, STMT_STRUCT, 0, 0, KEYWORD_MAY_BE_LABEL},
};

static const struct keyword_row zilog_pairs[] = {
    {"DEFS ALIGN", TOKEN_DIRECTIVE, STMT_SPACE_ALIGN, 1, 1, 0},
    {"DS ALIGN", TOKEN_DIRECTIVE, STMT_SPACE_ALIGN, 1, 1, 0},
    {"ELSE IF", TOKEN_DIRECTIVE, STMT_ELIF, 1, 1, 0},
    {"EQU FOR", TOKEN_NAMING, STMT_FOR_COUNT, 1, 1, 0},
};

enum { PICTURE_FLAGS = KEYWORD_TAKES_TEXT | KEYWORD_MAY_BE_LABEL | KEYWORD_MAY_BE_CRUNCHED };

enum {
    ACTION_FLAGS = NEW_WORD_FLAGS | KEYWORD_TAKES_CONDITION,
    TEXT_ACTION_FLAGS = NEW_WORD_FLAGS | KEYWORD_TAKES_TEXT,
};

static const struct keyword_row common_directives[] = {
    {"BOOT", TOKEN_DIRECTIVE, STMT_BOOT, 0, 0, ACTION_FLAGS},
    {"CAPTURE", TOKEN_LET, STMT_CAPTURE, 1, 1, ACTION_FLAGS},
    {"COMPRESS", TOKEN_DIRECTIVE, STMT_COMPRESS, 1, 2, NEW_WORD_FLAGS | KEYWORD_TAKES_TEXT},
    {"ENDCOMPRESS", TOKEN_DIRECTIVE, STMT_END_COMPRESS, 0, 0, NEW_WORD_FLAGS},
    {"ENDR", TOKEN_DIRECTIVE, STMT_END_REPT, 0, 0, NEW_WORD_FLAGS},
    {"ENDS", TOKEN_DIRECTIVE, STMT_END_STRUCT, 0, 0, KEYWORD_MAY_BE_LABEL},
    {"ENDSCOPE", TOKEN_DIRECTIVE, STMT_END_SCOPE, 0, 0, KEYWORD_MAY_BE_LABEL},
    {"ENDTEST", TOKEN_DIRECTIVE, STMT_END_TEST, 0, 0, KEYWORD_MAY_BE_LABEL},
    {"EXPECT", TOKEN_DIRECTIVE, STMT_EXPECT, 1, 2, KEYWORD_MAY_BE_LABEL | KEYWORD_TAKES_CONDITION},
    {"EXPECTFRAME", TOKEN_DIRECTIVE, STMT_EXPECT_FRAME, 1, 1, TEXT_ACTION_FLAGS},
    {"EXPECTSCREEN", TOKEN_DIRECTIVE, STMT_EXPECT_SCREEN, 1, 1,
     KEYWORD_MAY_BE_LABEL | KEYWORD_TAKES_TEXT},
    {"INCIMAGE", TOKEN_DIRECTIVE, STMT_INCIMAGE, 2, 6, PICTURE_FLAGS},
    {"INCMASK", TOKEN_DIRECTIVE, STMT_INCMASK, 6, 6, PICTURE_FLAGS},
    {"INCPALETTE", TOKEN_DIRECTIVE, STMT_INCPALETTE, 2, 2, PICTURE_FLAGS},
    {"LET", TOKEN_LET, STMT_LET, 1, 1, KEYWORD_MAY_BE_LABEL},
    {"MOUSE", TOKEN_DIRECTIVE, STMT_MOUSE, 2, 2, ACTION_FLAGS},
    {"PAGEIN", TOKEN_DIRECTIVE, STMT_PAGE_IN, 1, 1, ACTION_FLAGS},
    {"POKE", TOKEN_DIRECTIVE, STMT_POKE, 2, 2, ACTION_FLAGS},
    {"PRESS", TOKEN_DIRECTIVE, STMT_PRESS, 1, 1, TEXT_ACTION_FLAGS},
    {"RELEASE", TOKEN_DIRECTIVE, STMT_RELEASE, 1, 1, TEXT_ACTION_FLAGS},
    {"REPT", TOKEN_DIRECTIVE, STMT_REPT, 1, 2, NEW_WORD_FLAGS},
    {"RS", TOKEN_DIRECTIVE, STMT_FIELD, 1, 1, KEYWORD_MAY_BE_LABEL},
    {"RUNFRAMES", TOKEN_DIRECTIVE, STMT_RUN_FRAMES, 1, 1, ACTION_FLAGS},
    {"RUNTO", TOKEN_DIRECTIVE, STMT_RUN_TO, 1, 2, ACTION_FLAGS},
    {"SCOPE", TOKEN_DIRECTIVE, STMT_SCOPE, 1, 1, KEYWORD_MAY_BE_LABEL},
    {"SHOW", TOKEN_DIRECTIVE, STMT_SHOW, 1, ANY_NUMBER, ACTION_FLAGS},
    {"TEST", TOKEN_DIRECTIVE, STMT_TEST, 1, 2, KEYWORD_MAY_BE_LABEL | KEYWORD_TAKES_TEXT},
    {"TYPE", TOKEN_DIRECTIVE, STMT_TYPE, 1, 1, TEXT_ACTION_FLAGS},
};

#define FUNCTION(text, operation, count)                                                           \
    {                                                                                              \
        text, TOKEN_FUNCTION, operation, count, count, 0                                           \
    }

static const struct keyword_row acorn_functions[] = {
    FUNCTION("ACS", OP_ACOS, 1),
    FUNCTION("ASC", OP_ASC, 1),
    FUNCTION("ASN", OP_ASIN, 1),
    FUNCTION("ATN", OP_ATAN, 1),
    FUNCTION("CHR$", OP_CHR, 1),
    FUNCTION("DEG", OP_DEG, 1),
    FUNCTION("EVAL", OP_EVAL, 1),
    FUNCTION("IMMEDIATE", OP_IS_IMMEDIATE, 1),
    FUNCTION("INT", OP_INT_32, 1),
    FUNCTION("LEFT$", OP_LEFT, 2),
    FUNCTION("LEN", OP_LEN, 1),
    FUNCTION("LN", OP_LN, 1),
    FUNCTION("LOG", OP_LOG10, 1),
    FUNCTION("LOWER$", OP_LOWER, 1),
    FUNCTION("MID$", OP_MID, 3),
    FUNCTION("NOT", OP_NOT_32, 1),
    {"OPERAND", TOKEN_OPERAND, OP_OPERAND, 1, 1, 0},
    FUNCTION("RAD", OP_RAD, 1),
    FUNCTION("RIGHT$", OP_RIGHT, 2),
    FUNCTION("RND", OP_RND, 1),
    FUNCTION("SGN", OP_SIGN, 1),
    FUNCTION("SQR", OP_SQRT, 1),
    FUNCTION("STR$", OP_STR, 1),
    FUNCTION("STR$~", OP_STR_HEX, 1),
    FUNCTION("STRING$", OP_REPEAT_STRING, 2),
    FUNCTION("TIME$", OP_TIME, 1),
    FUNCTION("UPPER$", OP_UPPER, 1),
    FUNCTION("VAL", OP_VAL, 1),
};

static const struct keyword_row zilog_functions[] = {
    FUNCTION("ACOS", OP_ACOS, 1),
    FUNCTION("ASIN", OP_ASIN, 1),
    FUNCTION("ATAN", OP_ATAN, 1),
    FUNCTION("CEIL", OP_CEILING, 1),
    FUNCTION("COSH", OP_COSH, 1),
    {"DEFINED", TOKEN_DEFINED, OP_DEFINED, 1, 1, 0},
    FUNCTION("DEGREES", OP_DEGREES, 1),
    FUNCTION("FABS", OP_ABS, 1),
    FUNCTION("FACTORIAL", OP_FACTORIAL, 1),
    FUNCTION("FLOOR", OP_FLOOR, 1),
    FUNCTION("ISQRT", OP_INTEGER_ROOT, 1),
    FUNCTION("LOG", OP_LN, 1),
    FUNCTION("LOG10", OP_LOG10, 1),
    FUNCTION("LOG2", OP_LOG2, 1),
    FUNCTION("RADIANS", OP_RADIANS, 1),
    FUNCTION("RANDOM", OP_RANDOM, 0),
    FUNCTION("RANDRANGE", OP_RANDOM_BELOW, 1),
    FUNCTION("SINH", OP_SINH, 1),
    FUNCTION("SQRT", OP_SQRT, 1),
    FUNCTION("STR", OP_STR, 1),
    FUNCTION("TANH", OP_TANH, 1),
    FUNCTION("TRUNC", OP_TRUNCATE, 1),
};

static const struct keyword_row common_functions[] = {
    FUNCTION("ABS", OP_MAGNITUDE, 1),
    FUNCTION("BEAMLINE", OP_BEAM_LINE, 0),
    FUNCTION("BLOCK", OP_BLOCK, 2),
    FUNCTION("CHANNEL", OP_CHANNEL, 2),
    FUNCTION("COS", OP_COS, 1),
    FUNCTION("DPEEK", OP_PEEK_WORD, 1),
    {"ELAPSED", TOKEN_FUNCTION, OP_ELAPSED, 0, 1, 0},
    FUNCTION("EXP", OP_EXP, 1),
    {"FILEBYTE", TOKEN_FUNCTION, OP_FILE_BYTE, 2, 2, KEYWORD_TAKES_TEXT},
    {"FILEBYTES", TOKEN_FUNCTION, OP_FILE_BYTES, 1, 1, KEYWORD_TAKES_TEXT},
    {"FILESIZE", TOKEN_FUNCTION, OP_FILE_SIZE, 1, 1, KEYWORD_TAKES_TEXT},
    {"FLAG", TOKEN_LEAF, OP_FLAG, 1, 1, 0},
    FUNCTION("FRAME", OP_FRAME, 0),
    FUNCTION("HI", OP_HIGH, 1),
    FUNCTION("IMAGEHEIGHT", OP_IMAGE_HEIGHT, 2),
    FUNCTION("IMAGEWIDTH", OP_IMAGE_WIDTH, 2),
    FUNCTION("LO", OP_LOW, 1),
    {"MAX", TOKEN_FUNCTION, OP_MAX, 2, 4, 0},
    FUNCTION("MAXCYCLES", OP_MOST_CYCLES, 2),
    {"MIN", TOKEN_FUNCTION, OP_MIN, 2, 4, 0},
    FUNCTION("MINCYCLES", OP_LEAST_CYCLES, 2),
    FUNCTION("PAGEOF", OP_PAGE_OF, 1),
    FUNCTION("PEEK", OP_PEEK, 1),
    FUNCTION("PIXEL", OP_PIXEL, 4),
    {"REG", TOKEN_LEAF, OP_REGISTER, 1, 1, 0},
    FUNCTION("SIN", OP_SIN, 1),
    FUNCTION("TAN", OP_TAN, 1),
    FUNCTION("UNPACKEDSIZE", OP_UNPACKED_SIZE, 1),
    FUNCTION("UNPACKGAP", OP_UNPACK_GAP, 1),
};

static const struct keyword_row *find_in(struct table table, const char *text)
{
    for (const struct keyword_row *row = table.rows; row < table.rows + table.count; row++) {
        if (row->text[0] != (text[0] & ~0x20) ||
            (row->text[1] && (row->text[1] ^ text[1]) & ~0x20)) {
            continue;
        }
        size_t compared = strlen(row->text) + !(row->flags & KEYWORD_IS_PREFIX);
        if (strncasecmp(row->text, text, compared) == 0) {
            return row;
        }
    }
    return NULL;
}

static const struct keyword_row *find(struct table own, struct table common, const char *text)
{
    const struct keyword_row *row = find_in(common, text);
    return row ? row : find_in(own, text);
}

static int find_m6502_mnemonic(const struct syntax *syntax, const struct name *name)
{
    enum m6502_mnemonic mnemonic = m6502_find_mnemonic(name->text, name->length);
    bool must_be_whole = syntax->wants_whole_mnemonics || mnemonic >= FIRST_UNDOCUMENTED_MNEMONIC;
    return mnemonic == MNEMONIC_NONE || (must_be_whole && name->length > 3) ? -1 : (int)mnemonic;
}

const struct word *keywords_classify(const struct syntax *syntax, struct lexicon *lexicon,
                                     struct name *name)
{
    struct word *word = ARENA_NEW(&lexicon->names.arena, struct word);
    if (syntax->family == SYNTAX_ACORN) {
        word->directive = find(TABLE(acorn_directives), TABLE(common_directives), name->text);
        word->function = find(TABLE(acorn_functions), TABLE(common_functions), name->text);
        word->mnemonic = find_m6502_mnemonic(syntax, name);
        word->length = word->directive ? strlen(word->directive->text) : 3;
    } else {
        word->directive = find(TABLE(zilog_directives), TABLE(common_directives), name->text);
        word->function = find(TABLE(zilog_functions), TABLE(common_functions), name->text);
        word->mnemonic = name->length <= 4 ? z80_find_mnemonic(name->text) : -1;
        word->length = name->length;
        if (name->length <= 3) {
            word->z80_register = z80_find_register(name->text);
        }
    }
    NAME_TABLE_SET(lexicon->words, name, word);
    return word;
}

const struct keyword_row *keywords_find_pair(const struct keyword_row *first, const char *text,
                                             size_t length)
{
    for (size_t i = 0; i < COUNT_OF(zilog_pairs); i++) {
        const char *pair = zilog_pairs[i].text;
        const char *second = strchr(pair, ' ') + 1;
        if (strlen(second) == length && strncasecmp(second, text, length) == 0 &&
            strncmp(pair, first->text, second - 1 - pair) == 0) {
            return &zilog_pairs[i];
        }
    }
    return NULL;
}

const char *keywords_spelling(const struct syntax *syntax, size_t index)
{
    bool is_acorn = syntax->family == SYNTAX_ACORN;
    size_t mnemonic_count = is_acorn ? FIRST_65C02_MNEMONIC - 1 : z80_form_count;
    if (index < mnemonic_count) {
        return is_acorn ? m6502_mnemonic_names[index + 1] : z80_forms[index].mnemonic;
    }
    index -= mnemonic_count;
    struct table own = is_acorn ? TABLE(acorn_directives) : TABLE(zilog_directives);
    if (index < own.count) {
        return own.rows[index].text;
    }
    index -= own.count;
    return index < COUNT_OF(common_directives) ? common_directives[index].text : NULL;
}
