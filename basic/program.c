/* Finding the way about the tokenised text, which the program may change as it runs. */
#include "basic/interpreter.h"

/* Moves on to that byte, or to the end of the line if that comes first. */
void basic_skip_to(struct basic *basic, uint8_t byte)
{
    uint16_t start = basic->at;
    while (this_byte(basic) != byte && this_byte(basic) != CR) {
        basic->at++;
    }
    charge(basic, COST_SKIPPED_BYTE, basic->at - start);
}

void basic_expect(struct basic *basic, uint8_t byte)
{
    if (take(basic, byte)) {
        return;
    }
    switch (byte) {
    case ',':
        basic_fail(basic, FAULT_MISSING_COMMA);
    case ')':
        basic_fail(basic, FAULT_MISSING_BRACKET);
    case '#':
        basic_fail(basic, FAULT_MISSING_HASH);
    default:
        basic_fail_at(basic, basic->statement, FAULT_MISTAKE,
                      "this is neither a keyword nor an assignment");
    }
}

void basic_end_statement(struct basic *basic)
{
    if (!ends_statement(next_byte(basic))) {
        basic_fail_at(basic, basic->at, FAULT_SYNTAX, "the statement should end here");
    }
}

static bool is_last_line(const uint8_t *ram, uint16_t line)
{
    return line > BASIC_RAM_SIZE - LINE_HEADER_SIZE || line_is_end(ram + line);
}

/* Whether it is the end marker. */
bool basic_is_last_line(const struct basic *basic, uint16_t line)
{
    return is_last_line(basic->ram, line);
}

int basic_line_number(const struct basic *basic, uint16_t line)
{
    return byte_at(basic, line + 1) << 8 | byte_at(basic, line + 2);
}

/* A line with no length would hang the real BASIC. */
uint16_t basic_line_after(const struct basic *basic, uint16_t line)
{
    int length = byte_at(basic, line + LINE_LENGTH_OFFSET);
    return length ? line + length : BASIC_RAM_SIZE;
}

/* The first line with that number or a higher one, or else the end marker. */
uint16_t basic_line_from(struct basic *basic, int number)
{
    uint16_t line = page_of(basic);
    while (!basic_is_last_line(basic, line) && basic_line_number(basic, line) < number) {
        charge(basic, COST_LINE_PASSED, 1);
        line = basic_line_after(basic, line);
    }
    return line;
}

/* 0 if there is none. */
uint16_t basic_line_holding(const uint8_t *ram, uint16_t address)
{
    uint16_t found = 0;
    uint16_t line = ram[AT_PAGE] << 8;
    while (line < address && line != found && !is_last_line(ram, line)) {
        found = line;
        line += line_length(ram + line);
    }
    return found;
}

bool basic_take_line_number(struct basic *basic, int *number)
{
    if (next_byte(basic) != T_LINE_NUMBER || basic->at > BASIC_RAM_SIZE - LINE_REFERENCE_SIZE) {
        return false;
    }
    *number = line_reference(basic->ram + basic->at);
    basic->at += LINE_REFERENCE_SIZE;
    return true;
}

void basic_enter_line(struct basic *basic, uint16_t line)
{
    basic->has_returned = false;
    int number = basic_line_number(basic, line);
    if (basic->ram[AT_TRACE] && number < basic_word_at(basic, AT_TRACE_LIMIT)) {
        basic_print_text(basic, "[%d] ", number);
    }
    basic->at = line + LINE_HEADER_SIZE;
}

/* Moves on from the end of a statement. After the last comes the prompt. */
void basic_next_statement(struct basic *basic)
{
    if (this_byte(basic) == ':') {
        basic->at++;
        return;
    }
    basic_skip_to(basic, CR);
    if (basic->at >> 8 == AT_COMMAND >> 8 || basic_is_last_line(basic, basic->at)) {
        then(basic, basic_prompt);
    } else {
        charge(basic, COST_NEW_LINE, 1);
        basic_enter_line(basic, basic->at);
    }
}

/* False if the lines do not lead to an end marker. */
bool basic_find_top(struct basic *basic)
{
    uint16_t line = page_of(basic);
    while (byte_at(basic, line) == CR && !basic_is_last_line(basic, line)) {
        line = basic_line_after(basic, line);
    }
    if (line >= BASIC_RAM_SIZE - 1 || byte_at(basic, line) != CR) {
        return false;
    }
    set_word(basic, AT_TOP, line + 2);
    return true;
}
