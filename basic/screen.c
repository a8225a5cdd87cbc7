/* The statements that print, draw and sound. They make no bytes, but the start-up repeats them. */
#include "basic/interpreter.h"

enum {
    VDU_DOWN = 10,
    VDU_CLS = 12,
    VDU_CLG = 16,
    VDU_COLOUR = 17,
    VDU_GCOL = 18,
    VDU_MODE = 22,
    VDU_PLOT = 25,
    VDU_TAB = 31,
};
enum { PLOT_MOVE = 4, PLOT_DRAW = 5, OSWORD_SOUND = 7, OSWORD_ENVELOPE = 8 };
enum { SOUND_ARGUMENTS = 4, ENVELOPE_ARGUMENTS = 14, MODE_COUNT_OF_BBC = 8 };

static int32_t read_argument(struct basic *basic)
{
    return replay_known(basic, basic_to_integer(basic, basic_expression(basic))).integer;
}

static int32_t read_next_argument(struct basic *basic)
{
    basic_expect(basic, ',');
    return read_argument(basic);
}

/* Every argument is read before any byte is sent, since a FN among them may print. */
static void send(struct basic *basic, const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        replay_vdu(basic, bytes[i]);
    }
}

static void run_colour(struct basic *basic)
{
    const uint8_t bytes[] = {VDU_COLOUR, read_argument(basic)};
    send(basic, bytes, sizeof bytes);
}

static void run_gcol(struct basic *basic)
{
    uint8_t action = read_argument(basic);
    const uint8_t bytes[] = {VDU_GCOL, action, read_next_argument(basic)};
    send(basic, bytes, sizeof bytes);
}

static void run_plot(struct basic *basic, uint8_t token)
{
    uint8_t action = token == T_MOVE ? PLOT_MOVE : PLOT_DRAW;
    if (token == T_PLOT) {
        action = read_argument(basic);
        basic_expect(basic, ',');
    }
    uint16_t x = read_argument(basic);
    uint16_t y = read_next_argument(basic);
    const uint8_t bytes[] = {VDU_PLOT, action, x, x >> 8, y, y >> 8};
    send(basic, bytes, sizeof bytes);
}

/* The OS clears the new screen, so what was there is no longer output. */
static void change_mode(struct basic *basic, uint8_t mode)
{
    static const uint16_t starts[MODE_COUNT_OF_BBC] = {
        0x3000, 0x3000, 0x3000, 0x4000, 0x5800, 0x5800, 0x6000, TELETEXT_SCREEN,
    };
    uint16_t start = starts[mode % MODE_COUNT_OF_BBC];
    basic->screen_start = start;
    if (start < basic->lowest_screen_start) {
        basic->lowest_screen_start = start;
    }
    for (int address = start; address < basic->output_end; address++) {
        spend(basic, 1);
        if (basic->cells[address].flags & CELL_OUTPUT) {
            basic->cells[address].flags &= ~(CELL_OUTPUT | CELL_KNOWN);
            basic->ram[address] = 0;
        }
    }
}

static void run_mode(struct basic *basic)
{
    uint8_t mode = basic_known_integer(basic, basic_expression(basic));
    if (basic->call) {
        basic_fail_at(basic, basic->statement, "Bad MODE: it cannot change in a PROC or FN");
    }
    replay_vdu(basic, VDU_MODE);
    replay_vdu(basic, mode);
    change_mode(basic, mode);
    if (basic->screen_start < word_at(basic, AT_HEAP_END)) {
        basic_fail_at(basic, basic->statement,
                      "Bad MODE: its screen starts at &%04X, but the variables reach &%04X",
                      basic->screen_start, word_at(basic, AT_HEAP_END));
    }
    basic_set_word(basic, AT_HIMEM, basic->screen_start);
    basic->print_count = 0;
}

static void run_vdu(struct basic *basic)
{
    bool is_mode = false;
    for (int count = 0; !ends_statement(next_byte(basic)); count++) {
        int32_t argument = read_argument(basic);
        replay_vdu(basic, argument);
        if (is_mode) {
            change_mode(basic, argument);
        }
        is_mode = count == 0 && argument == VDU_MODE;
        if (!take(basic, ',') && take(basic, ';')) {
            replay_vdu(basic, argument >> 8);
        }
    }
}

/* Its block is `count` arguments of `size` bytes each. */
static void run_osword(struct basic *basic, uint8_t number, int count, int size)
{
    uint8_t block[ENVELOPE_ARGUMENTS];
    for (int i = 0; i < count; i++) {
        int32_t argument = i == 0 ? read_argument(basic) : read_next_argument(basic);
        for (int byte = 0; byte < size; byte++) {
            block[i * size + byte] = argument >> 8 * byte;
        }
    }
    replay_call_with_block(basic, OSWORD, number, block, count * size);
}

static void print_byte(struct basic *basic, uint8_t byte)
{
    replay_vdu(basic, byte);
    basic->print_count = byte == CR ? 0 : basic->print_count + 1;
}

static void print_new_line(struct basic *basic)
{
    print_byte(basic, VDU_DOWN);
    print_byte(basic, CR);
}

static void print_spaces(struct basic *basic, int count)
{
    for (int i = 0; i < count; i++) {
        print_byte(basic, ' ');
    }
}

static void print_tab(struct basic *basic)
{
    uint8_t column = read_argument(basic);
    if (take(basic, ',')) {
        uint8_t row = read_argument(basic);
        replay_vdu(basic, VDU_TAB);
        replay_vdu(basic, column);
        replay_vdu(basic, row);
    } else {
        if (column < basic->print_count) {
            print_new_line(basic);
        }
        print_spaces(basic, column - basic->print_count);
    }
    basic_expect(basic, ')');
}

static uint32_t print_format(struct basic *basic)
{
    return replay_known(basic, basic_peek(basic, AT_RESIDENTS, KIND_INTEGER)).integer;
}

static void print_value(struct basic *basic, bool is_hex, bool is_in_field)
{
    struct value value = replay_known(basic, basic_expression(basic));
    if (value.type != TYPE_STRING) {
        uint32_t format = print_format(basic);
        value = basic_format(basic, value, is_hex, format);
        print_spaces(basic, is_in_field ? (uint8_t)format - value.length : 0);
    }
    for (int i = 0; i < value.length; i++) {
        print_byte(basic, value.text[i]);
    }
}

static void run_print(struct basic *basic)
{
    bool is_hex = false;
    bool is_in_field = true;
    uint8_t item = 0;
    if (next_byte(basic) == '#') {
        basic_refuse(basic, basic->statement, "PRINT#");
    }
    while (!ends_statement(next_byte(basic))) {
        item = *basic->at++;
        if (item == ',' || item == ';') {
            int width = item == ',' ? (uint8_t)print_format(basic) : 0;
            print_spaces(basic, width ? (width - basic->print_count % width) % width : 0);
            is_hex = false;
            is_in_field = item == ',';
        } else if (item == '~') {
            is_hex = true;
        } else if (item == '\'') {
            print_new_line(basic);
        } else if (item == T_TAB) {
            print_tab(basic);
        } else if (item == T_SPC) {
            struct value count = basic_to_integer(basic, basic_factor(basic));
            print_spaces(basic, (uint8_t)replay_known(basic, count).integer);
        } else {
            basic->at--;
            print_value(basic, is_hex, is_in_field);
        }
    }
    if (item != ';') {
        print_new_line(basic);
    }
}

/* False if the statement is not one of these. */
bool basic_run_screen(struct basic *basic, uint8_t token)
{
    switch (token) {
    case T_PRINT:
        run_print(basic);
        return true;
    case T_VDU:
        run_vdu(basic);
        return true;
    case T_MODE:
        run_mode(basic);
        return true;
    case T_CLS:
        replay_vdu(basic, VDU_CLS);
        basic->print_count = 0;
        return true;
    case T_CLG:
        replay_vdu(basic, VDU_CLG);
        return true;
    case T_COLOUR:
        run_colour(basic);
        return true;
    case T_GCOL:
        run_gcol(basic);
        return true;
    case T_PLOT:
    case T_MOVE:
    case T_DRAW:
        run_plot(basic, token);
        return true;
    case T_SOUND:
        run_osword(basic, OSWORD_SOUND, SOUND_ARGUMENTS, 2);
        return true;
    case T_ENVELOPE:
        run_osword(basic, OSWORD_ENVELOPE, ENVELOPE_ARGUMENTS, 1);
        return true;
    case T_WIDTH:
        if (read_argument(basic) != 0) {
            replay_prevent(basic, "fold lines at a WIDTH");
        }
        return true;
    default:
        return false;
    }
}
