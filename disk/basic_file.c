#include "disk/basic_file.h"

#include <ctype.h>
#include <string.h>

/* A line is LINE_START, its number (high byte first), its whole length, then its text. */
enum { LINE_START = 0x0D, PROGRAM_END = 0xFF, LENGTH_OFFSET = 3, LINE_HEADER_SIZE = 4 };
enum { LINE_LENGTH_LIMIT = 255, LINE_NUMBER_LIMIT = 32767 };
enum { LINE_NUMBER_TOKEN = 0x8D, ASSIGNED_TOKEN_STEP = 0x40 };

enum keyword_flag {
    WHOLE_WORD = 1,      /* not a keyword if more of a name follows */
    PSEUDO_VARIABLE = 2, /* has another token where it is assigned to */
    ENDS_START = 4,
    STARTS_STATEMENT = 8,
    NAME_FOLLOWS = 16,
    LINES_FOLLOW = 32,
    TEXT_FOLLOWS = 64,
};

struct keyword {
    const char *name;
    uint8_t token;
    uint8_t flags;
};

/* In the ROM's order, which decides what an abbreviation means. */
static const struct keyword keywords[] = {
    {"AND", 0x80, 0},
    {"ABS", 0x94, 0},
    {"ACS", 0x95, 0},
    {"ADVAL", 0x96, 0},
    {"ASC", 0x97, 0},
    {"ASN", 0x98, 0},
    {"ATN", 0x99, 0},
    {"AUTO", 0xC6, LINES_FOLLOW},
    {"BGET", 0x9A, WHOLE_WORD},
    {"BPUT", 0xD5, WHOLE_WORD | ENDS_START},
    {"COLOUR", 0xFB, ENDS_START},
    {"CALL", 0xD6, ENDS_START},
    {"CHAIN", 0xD7, ENDS_START},
    {"CHR$", 0xBD, 0},
    {"CLEAR", 0xD8, WHOLE_WORD},
    {"CLOSE", 0xD9, WHOLE_WORD | ENDS_START},
    {"CLG", 0xDA, WHOLE_WORD},
    {"CLS", 0xDB, WHOLE_WORD},
    {"COS", 0x9B, 0},
    {"COUNT", 0x9C, WHOLE_WORD},
    {"DATA", 0xDC, TEXT_FOLLOWS},
    {"DEG", 0x9D, 0},
    {"DEF", 0xDD, 0},
    {"DELETE", 0xC7, LINES_FOLLOW},
    {"DIV", 0x81, 0},
    {"DIM", 0xDE, ENDS_START},
    {"DRAW", 0xDF, ENDS_START},
    {"ENDPROC", 0xE1, WHOLE_WORD},
    {"END", 0xE0, WHOLE_WORD},
    {"ENVELOPE", 0xE2, ENDS_START},
    {"ELSE", 0x8B, STARTS_STATEMENT | LINES_FOLLOW},
    {"EVAL", 0xA0, 0},
    {"ERL", 0x9E, WHOLE_WORD},
    {"ERROR", 0x85, STARTS_STATEMENT},
    {"EOF", 0xC5, WHOLE_WORD},
    {"EOR", 0x82, 0},
    {"ERR", 0x9F, WHOLE_WORD},
    {"EXP", 0xA1, 0},
    {"EXT", 0xA2, WHOLE_WORD},
    {"FOR", 0xE3, ENDS_START},
    {"FALSE", 0xA3, WHOLE_WORD},
    {"FN", 0xA4, NAME_FOLLOWS},
    {"GOTO", 0xE5, ENDS_START | LINES_FOLLOW},
    {"GET$", 0xBE, 0},
    {"GET", 0xA5, 0},
    {"GOSUB", 0xE4, ENDS_START | LINES_FOLLOW},
    {"GCOL", 0xE6, ENDS_START},
    {"HIMEM", 0x93, WHOLE_WORD | ENDS_START | PSEUDO_VARIABLE},
    {"INPUT", 0xE8, ENDS_START},
    {"IF", 0xE7, ENDS_START},
    {"INKEY$", 0xBF, 0},
    {"INKEY", 0xA6, 0},
    {"INT", 0xA8, 0},
    {"INSTR(", 0xA7, 0},
    {"LIST", 0xC9, LINES_FOLLOW},
    {"LINE", 0x86, 0},
    {"LOAD", 0xC8, ENDS_START},
    {"LOMEM", 0x92, WHOLE_WORD | ENDS_START | PSEUDO_VARIABLE},
    {"LOCAL", 0xEA, ENDS_START},
    {"LEFT$(", 0xC0, 0},
    {"LEN", 0xA9, 0},
    {"LET", 0xE9, STARTS_STATEMENT},
    {"LOG", 0xAB, 0},
    {"LN", 0xAA, 0},
    {"MID$(", 0xC1, 0},
    {"MODE", 0xEB, ENDS_START},
    {"MOD", 0x83, 0},
    {"MOVE", 0xEC, ENDS_START},
    {"NEXT", 0xED, ENDS_START},
    {"NEW", 0xCA, WHOLE_WORD},
    {"NOT", 0xAC, 0},
    {"OLD", 0xCB, WHOLE_WORD},
    {"ON", 0xEE, ENDS_START},
    {"OFF", 0x87, 0},
    {"OR", 0x84, 0},
    {"OPENIN", 0x8E, 0},
    {"OPENOUT", 0xAE, 0},
    {"OPENUP", 0xAD, 0},
    {"OSCLI", 0xFF, ENDS_START},
    {"PRINT", 0xF1, ENDS_START},
    {"PAGE", 0x90, WHOLE_WORD | ENDS_START | PSEUDO_VARIABLE},
    {"PTR", 0x8F, WHOLE_WORD | ENDS_START | PSEUDO_VARIABLE},
    {"PI", 0xAF, WHOLE_WORD},
    {"PLOT", 0xF0, ENDS_START},
    {"POINT(", 0xB0, 0},
    {"PROC", 0xF2, ENDS_START | NAME_FOLLOWS},
    {"POS", 0xB1, WHOLE_WORD},
    {"RETURN", 0xF8, WHOLE_WORD},
    {"REPEAT", 0xF5, 0},
    {"REPORT", 0xF6, WHOLE_WORD},
    {"READ", 0xF3, ENDS_START},
    {"REM", 0xF4, TEXT_FOLLOWS},
    {"RUN", 0xF9, WHOLE_WORD},
    {"RAD", 0xB2, 0},
    {"RESTORE", 0xF7, ENDS_START | LINES_FOLLOW},
    {"RIGHT$(", 0xC2, 0},
    {"RND", 0xB3, WHOLE_WORD},
    {"RENUMBER", 0xCC, LINES_FOLLOW},
    {"STEP", 0x88, 0},
    {"SAVE", 0xCD, ENDS_START},
    {"SGN", 0xB4, 0},
    {"SIN", 0xB5, 0},
    {"SQR", 0xB6, 0},
    {"SPC", 0x89, 0},
    {"STR$", 0xC3, 0},
    {"STRING$(", 0xC4, 0},
    {"SOUND", 0xD4, ENDS_START},
    {"STOP", 0xFA, WHOLE_WORD},
    {"TAN", 0xB7, 0},
    {"THEN", 0x8C, STARTS_STATEMENT | LINES_FOLLOW},
    {"TO", 0xB8, 0},
    {"TAB(", 0x8A, 0},
    {"TRACE", 0xFC, ENDS_START | LINES_FOLLOW},
    {"TIME", 0x91, WHOLE_WORD | ENDS_START | PSEUDO_VARIABLE},
    {"TRUE", 0xB9, WHOLE_WORD},
    {"UNTIL", 0xFD, ENDS_START},
    {"USR", 0xBA, 0},
    {"VDU", 0xEF, ENDS_START},
    {"VAL", 0xBB, 0},
    {"VPOS", 0xBC, WHOLE_WORD},
    {"WIDTH", 0xFE, ENDS_START},
};

struct tokeniser {
    const char *next;
    const char *line_end;
    struct buffer *program;
    bool at_statement_start;
    bool expects_line_numbers;
};

static int is_name_character(int character)
{
    return isalnum(character) || character == '_' || character == '`';
}

static int is_hex_digit(int character)
{
    return isdigit(character) || (character >= 'A' && character <= 'F');
}

static int is_number_character(int character)
{
    return isdigit(character) || character == '.';
}

static int is_not_quote(int character)
{
    return character != '"';
}

/* Zero past the end of the line. */
static uint8_t peek(const struct tokeniser *tokeniser, size_t ahead)
{
    return ahead < (size_t)(tokeniser->line_end - tokeniser->next) ? tokeniser->next[ahead] : 0;
}

static void copy(struct tokeniser *tokeniser, size_t count)
{
    size_t left = tokeniser->line_end - tokeniser->next;
    count = count < left ? count : left;
    buffer_add(tokeniser->program, tokeniser->next, count);
    tokeniser->next += count;
}

static void copy_while(struct tokeniser *tokeniser, int (*fits)(int))
{
    while (tokeniser->next < tokeniser->line_end && fits(peek(tokeniser, 0))) {
        copy(tokeniser, 1);
    }
}

static void set_state(struct tokeniser *tokeniser, bool at_statement_start)
{
    tokeniser->at_statement_start = at_statement_start;
    tokeniser->expects_line_numbers = false;
}

/* Returns how many digits there are. A number that is too large stays too large. */
static size_t peek_line_number(const struct tokeniser *tokeniser, int *number)
{
    size_t length = 0;
    for (*number = 0; isdigit(peek(tokeniser, length)); length++) {
        if (*number <= LINE_NUMBER_LIMIT) {
            *number = *number * 10 + peek(tokeniser, length) - '0';
        }
    }
    return length;
}

/* The number is spread over three bytes, none of which can be mistaken for a token. */
static void take_line_reference(struct tokeniser *tokeniser)
{
    int number;
    size_t length = peek_line_number(tokeniser, &number);
    if (number > LINE_NUMBER_LIMIT) {
        copy(tokeniser, length);
        return;
    }
    const uint8_t bytes[] = {
        LINE_NUMBER_TOKEN,
        ((number >> 12 & 0x0C) | (number >> 2 & 0x30)) ^ 0x54,
        (number & 0x3F) | 0x40,
        number >> 8 | 0x40,
    };
    buffer_add(tokeniser->program, bytes, sizeof bytes);
    tokeniser->next += length;
}

/* Consumes the keyword that comes next, in full or cut short by a dot. NULL if there is none. */
static const struct keyword *match_keyword(struct tokeniser *tokeniser)
{
    if (!isupper(peek(tokeniser, 0))) {
        return NULL;
    }
    for (const struct keyword *keyword = keywords; keyword < keywords + COUNT_OF(keywords);
         keyword++) {
        size_t length = 0;
        while (keyword->name[length] && peek(tokeniser, length) == (uint8_t)keyword->name[length]) {
            length++;
        }
        bool is_whole = !keyword->name[length];
        if (is_whole && keyword->flags & WHOLE_WORD && is_name_character(peek(tokeniser, length))) {
            return NULL;
        }
        if (is_whole || peek(tokeniser, length) == '.') {
            tokeniser->next += is_whole ? length : length + 1;
            return keyword;
        }
    }
    return NULL;
}

static void add_keyword(struct tokeniser *tokeniser, const struct keyword *keyword)
{
    bool is_assigned = keyword->flags & PSEUDO_VARIABLE && tokeniser->at_statement_start;
    buffer_add_byte(tokeniser->program, keyword->token + (is_assigned ? ASSIGNED_TOKEN_STEP : 0));
    if (keyword->flags & (ENDS_START | STARTS_STATEMENT)) {
        set_state(tokeniser, keyword->flags & STARTS_STATEMENT);
    }
    if (keyword->flags & NAME_FOLLOWS) {
        copy_while(tokeniser, is_name_character);
    }
    if (keyword->flags & LINES_FOLLOW) {
        tokeniser->expects_line_numbers = true;
    }
    if (keyword->flags & TEXT_FOLLOWS) {
        copy(tokeniser, SIZE_MAX);
    }
}

/* A keyword, a number, a name or an operator. */
static void take_word(struct tokeniser *tokeniser)
{
    const struct keyword *keyword = match_keyword(tokeniser);
    if (keyword) {
        add_keyword(tokeniser, keyword);
        return;
    }
    if (is_number_character(peek(tokeniser, 0))) {
        copy_while(tokeniser, is_number_character);
    } else if (is_name_character(peek(tokeniser, 0))) {
        copy_while(tokeniser, is_name_character);
    } else {
        copy(tokeniser, 1);
    }
    set_state(tokeniser, false);
}

static void take_item(struct tokeniser *tokeniser)
{
    uint8_t first = peek(tokeniser, 0);
    if (first == ' ' || first == ',') {
        copy(tokeniser, 1);
    } else if (first == '&') {
        copy(tokeniser, 1);
        copy_while(tokeniser, is_hex_digit);
    } else if (first == '"') {
        copy(tokeniser, 1);
        copy_while(tokeniser, is_not_quote);
        copy(tokeniser, 1);
    } else if (first == ':') {
        copy(tokeniser, 1);
        set_state(tokeniser, true);
    } else if (first == '*' && tokeniser->at_statement_start) {
        copy(tokeniser, SIZE_MAX);
    } else if (isdigit(first) && tokeniser->expects_line_numbers) {
        take_line_reference(tokeniser);
    } else {
        take_word(tokeniser);
    }
}

/* `previous` is -1 at first: a program may have a line 0, but is not given one. */
static int take_line_number(struct tokeniser *tokeniser, int previous)
{
    while (peek(tokeniser, 0) == ' ') {
        tokeniser->next++;
    }
    int number;
    size_t length = peek_line_number(tokeniser, &number);
    tokeniser->next += length;
    if (length) {
        return number;
    }
    return previous < 0 ? 1 : previous + 1;
}

/* Returns the line's length. One with no text is left out. */
static size_t add_line(struct tokeniser *tokeniser, int number)
{
    struct buffer *program = tokeniser->program;
    size_t start = program->length;
    if (tokeniser->next == tokeniser->line_end) {
        return 0;
    }
    const uint8_t header[LINE_HEADER_SIZE] = {LINE_START, number >> 8, number & 0xFF};
    buffer_add(program, header, sizeof header);
    set_state(tokeniser, true);
    while (tokeniser->next < tokeniser->line_end) {
        take_item(tokeniser);
    }
    program->bytes[start + LENGTH_OFFSET] = program->length - start;
    return program->length - start;
}

bool basic_tokenise(const struct source *text, struct buffer *program,
                    struct diagnostics *diagnostics)
{
    const char *end = text->text + text->length;
    struct tokeniser tokeniser = {.next = text->text, .program = program};
    for (int previous = -1; tokeniser.next < end; tokeniser.next++) {
        place_t place = text->start + (tokeniser.next - text->text);
        const char *line_end = memchr(tokeniser.next, '\n', end - tokeniser.next);
        tokeniser.line_end = line_end ? line_end : end;
        int number = take_line_number(&tokeniser, previous);
        if (number > LINE_NUMBER_LIMIT) {
            return diag_error(diagnostics, place, "BASIC line numbers end at %d",
                              LINE_NUMBER_LIMIT);
        }
        if (number <= previous) {
            return diag_error(diagnostics, place, "BASIC line numbers must rise, but %d follows %d",
                              number, previous);
        }
        size_t length = add_line(&tokeniser, number);
        if (length > LINE_LENGTH_LIMIT) {
            return diag_error(diagnostics, place,
                              "this BASIC line takes %zu bytes when tokenised; the limit is %d",
                              length, LINE_LENGTH_LIMIT);
        }
        previous = number;
    }
    buffer_add_byte(program, LINE_START);
    buffer_add_byte(program, PROGRAM_END);
    return true;
}

bool basic_is_tokenised(const uint8_t *bytes, size_t length)
{
    size_t offset = 0;
    while (offset + 1 < length && bytes[offset] == LINE_START) {
        if (bytes[offset + 1] == PROGRAM_END) {
            return true;
        }
        if (offset + LENGTH_OFFSET >= length || bytes[offset + LENGTH_OFFSET] < LINE_HEADER_SIZE) {
            return false;
        }
        offset += bytes[offset + LENGTH_OFFSET];
    }
    return false;
}
