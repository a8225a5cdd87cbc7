#include "sim/acorn/standin/keyboard.h"

#include "sim/acorn/standin/channels.h"
#include "sim/acorn/standin/costs.h"
#include "sim/acorn/standin/interrupts.h"
#include "sim/acorn/standin/soft_keys.h"
#include "sim/acorn/standin/vdu.h"
#include "sim/chips/via6522.h"

#include <ctype.h>
#include <string.h>

enum {
    KEY_ROWS = 8,
    KEY_COLUMNS = 13,
    FIRST_KEYPAD_COLUMN = 10, /* only the Master has these */
    ELECTRON_DATA_LINES = 4,
    KEY_CAPS_LOCK = 0x40,
    KEY_SHIFT_LOCK = 0x50,
    KEY_TAB = 0x60,
};
enum { KEY_IS_HELD = 0x80, STATUS_CAPS_LOCK_OFF = 0x10, STATUS_SHIFT_LOCK_OFF = 0x20 };

/* Codes in the buffer from F0 up are given their meaning as they are read. */
enum { F0 = 0x80, F1, F2, F3, F4, F5, F6, F7, F8, F9, COPY = 0x8B, LEFT, RIGHT, DOWN, UP };

/* clang-format off */
static const uint8_t key_codes[KEY_ROWS][KEY_COLUMNS] = {
    [1] = {'q',       '3', '4', '5', F4,  '8', F7,  '-', '^',  LEFT,      '6', '7'},
    [2] = {F0,        'w', 'e', 't', '7', 'i', '9', '0', '_',  DOWN,      '8', '9'},
    [3] = {'1',       '2', 'd', 'r', '6', 'u', 'o', 'p', '[',  UP,        '+', '-',       OS_RETURN},
    [4] = {0,         'a', 'x', 'f', 'y', 'j', 'k', '@', ':',  OS_RETURN, '/', OS_DELETE, '.'},
    [5] = {0,         's', 'c', 'g', 'h', 'n', 'l', ';', ']',  OS_DELETE, '#', '*',       ','},
    [6] = {0,         'z', ' ', 'v', 'b', 'm', ',', '.', '/',  COPY,      '0', '1',       '3'},
    [7] = {OS_ESCAPE, F1,  F2,  F3,  F5,  F6,  F8,  F9,  '\\', RIGHT,     '4', '5',       '2'},
};

/* The key on each data line, for each address line of the Electron's keyboard. */
static const uint8_t electron_matrix[][ELECTRON_DATA_LINES] = {
    {0x79, 0x69, KEY_NONE, 0x62}, {0x19, 0x29, 0x49, 0x59}, {0x17, 0x39, 0x48, KEY_NONE},
    {0x27, 0x37, 0x57, 0x68},     {0x26, 0x36, 0x56, 0x67}, {0x15, 0x25, 0x46, 0x66},
    {0x24, 0x35, 0x45, 0x65},     {0x34, 0x44, 0x54, 0x55}, {0x13, 0x23, 0x53, 0x64},
    {0x12, 0x33, 0x43, 0x63},     {0x11, 0x22, 0x32, 0x52}, {0x31, 0x21, 0x51, 0x42},
    {0x30, 0x10, 0x41, 0x61},     {0x70, 0x40, KEY_CTRL, KEY_SHIFT},
};
/* clang-format on */

/* The data lines, with the address lines in `lines` pulled low. */
static uint8_t read_electron_keys(struct os_call *call, uint16_t lines)
{
    enum { KEYBOARD_SLOT = 8, NO_LINES = 0xBFFF };

    os_page_in(call, KEYBOARD_SLOT);
    uint8_t keys = os_read(call, NO_LINES & ~lines) & 0x0F;
    os_page_in(call, call->ram[VAR_PAGED_ROM]);
    return keys;
}

static bool is_electron_key_down(struct os_call *call, uint8_t key)
{
    const uint8_t *matrix = (const uint8_t *)electron_matrix;
    const uint8_t *found = memchr(matrix, key, sizeof electron_matrix);
    if (!found) {
        return false;
    }
    ptrdiff_t address_line = (found - matrix) / ELECTRON_DATA_LINES;
    ptrdiff_t data_line = (found - matrix) % ELECTRON_DATA_LINES;
    return read_electron_keys(call, 1 << address_line) >> data_line & 1;
}

static void start_scan(struct os_call *call)
{
    if (!os_is_electron(call)) {
        os_set_latch(call, LATCH_KEYBOARD, false);
        os_write(call, SYSTEM_VIA + VIA_DDRA, 0x7F);
    }
}

static void end_scan(struct os_call *call)
{
    if (!os_is_electron(call)) {
        os_set_latch(call, LATCH_KEYBOARD, true);
    }
}

static bool probe(struct os_call *call, uint8_t key)
{
    if (os_is_electron(call)) {
        return is_electron_key_down(call, key);
    }
    os_write(call, SYSTEM_VIA + VIA_PORT_A_QUIETLY, key);
    return os_read(call, SYSTEM_VIA + VIA_PORT_A_QUIETLY) & 0x80;
}

bool keyboard_is_down(struct os_call *call, uint8_t key)
{
    start_scan(call);
    bool is_down = probe(call, key & 0x7F);
    end_scan(call);
    return is_down;
}

static int column_count(const struct os_call *call)
{
    return os_is_master(call) ? KEY_COLUMNS : FIRST_KEYPAD_COLUMN;
}

static uint8_t find_key(struct os_call *call, uint8_t first)
{
    for (int column = column_count(call) - 1; column >= 0; column--) {
        for (int row = 0; row < KEY_ROWS; row++) {
            uint8_t key = row << 4 | column;
            if (key >= first && probe(call, key)) {
                return key;
            }
        }
    }
    return KEY_NONE;
}

/*
 * With no key down every probe has the same answer, and only the last leaves a trace. That answer
 * is yes if the program has left port A latched, or the keyboard scanning by itself.
 */
static bool one_probe_shows_no_key(struct os_call *call, uint8_t first)
{
    enum { LAST_KEY_PROBED = (KEY_ROWS - 1) << 4 };

    return !call->host->needs_every_probe(call->host->context) && first <= LAST_KEY_PROBED &&
           !probe(call, LAST_KEY_PROBED);
}

uint8_t keyboard_scan(struct os_call *call, uint8_t first)
{
    enum { ALL_LINES = 0x3FFF };

    if (os_is_electron(call) && !read_electron_keys(call, ALL_LINES)) {
        return KEY_NONE;
    }
    start_scan(call);
    uint8_t found = one_probe_shows_no_key(call, first) ? KEY_NONE : find_key(call, first);
    end_scan(call);
    return found;
}

void keyboard_set_lamps(struct os_call *call)
{
    if (!os_is_electron(call)) {
        uint8_t status = call->ram[VAR_KEYBOARD_STATUS];
        os_set_latch(call, LATCH_CAPS_LAMP, status & STATUS_CAPS_LOCK_OFF);
        os_set_latch(call, LATCH_SHIFT_LAMP, status & STATUS_SHIFT_LOCK_OFF);
    }
}

bool keyboard_insert(struct os_call *call, uint8_t code)
{
    struct acorn_os *os = call->os;
    if (os->key_count == OS_KEY_BUFFER_SIZE) {
        return false;
    }
    os->keys[os->key_count++] = code;
    return true;
}

int keyboard_remove(struct os_call *call, bool only_looks)
{
    struct acorn_os *os = call->os;
    if (os->key_count == 0) {
        return -1;
    }
    uint8_t code = os->keys[0];
    if (!only_looks) {
        os->key_count--;
        memmove(os->keys, os->keys + 1, os->key_count);
    }
    return code;
}

bool keyboard_type(struct os_call *call, uint8_t code)
{
    uint8_t *ram = call->ram;
    if (code != ram[VAR_ESCAPE_CHARACTER] || ram[VAR_ESCAPE_IS_CHARACTER]) {
        interrupts_raise_event(call, EVENT_CHARACTER, code);
        return keyboard_insert(call, code);
    }
    if (!(ram[VAR_ESCAPE_DISABLED] & 1) && !interrupts_raise_event(call, EVENT_ESCAPE, code)) {
        ram[VAR_ESCAPE] |= 0x80;
    }
    return true;
}

static uint8_t with_shift(uint8_t code)
{
    if (code == '_') {
        return '`';
    }
    if (code >= F0 || (code > ' ' && code < '@' && code != '0')) {
        return code ^ 0x10;
    }
    return code > '@' && code != OS_DELETE ? code ^ 0x20 : code;
}

static uint8_t with_ctrl(uint8_t code)
{
    if (code >= F0) {
        return code ^ 0x20;
    }
    return code >= '@' && code != OS_DELETE ? code & 0x1F : code;
}

/* The Electron has fewer keys, so its editing keys give symbols too. 0 for any other stroke. */
static uint8_t electron_symbol(struct os_call *call, uint8_t code)
{
    static const struct {
        uint8_t code, with_shift, with_ctrl;
    } keys[] = {{'0', '@', 0},  {LEFT, '^', '~'}, {RIGHT, '|', '\\'},
                {UP, '`', '{'}, {DOWN, '_', '}'}, {COPY, '[', ']'}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (keys[i].code == code && keyboard_is_down(call, KEY_CTRL)) {
            return keys[i].with_ctrl;
        }
        if (keys[i].code == code && keyboard_is_down(call, KEY_SHIFT)) {
            return keys[i].with_shift;
        }
    }
    return 0;
}

static uint8_t with_modifiers(struct os_call *call, uint8_t code)
{
    uint8_t status = call->ram[VAR_KEYBOARD_STATUS];
    uint8_t symbol = os_is_electron(call) ? electron_symbol(call, code) : 0;
    if (symbol) {
        return symbol;
    }
    if (keyboard_is_down(call, KEY_SHIFT) || !(status & STATUS_SHIFT_LOCK_OFF)) {
        code = with_shift(code);
    }
    if (!(status & STATUS_CAPS_LOCK_OFF) && code < F0) {
        code = toupper(code);
    }
    return keyboard_is_down(call, KEY_CTRL) ? with_ctrl(code) : code;
}

static void type_key(struct os_call *call, uint8_t key)
{
    int column = key & 0x0F;
    uint8_t code = key == KEY_TAB ? call->ram[VAR_TAB_CHARACTER] : key_codes[key >> 4][column];
    if (column < FIRST_KEYPAD_COLUMN) {
        code = with_modifiers(call, code);
    }
    if (!call->ram[VAR_KEYBOARD_DISABLED]) {
        keyboard_type(call, code);
    }
}

/* Returns false if the key is not one of the two locks. Each turns the other off. */
static bool toggle_lock(struct os_call *call, uint8_t key)
{
    if (key != KEY_CAPS_LOCK && key != KEY_SHIFT_LOCK) {
        return false;
    }
    uint8_t *status = &call->ram[VAR_KEYBOARD_STATUS];
    *status ^= key == KEY_CAPS_LOCK ? STATUS_CAPS_LOCK_OFF : STATUS_SHIFT_LOCK_OFF;
    *status |= key == KEY_CAPS_LOCK ? STATUS_SHIFT_LOCK_OFF : STATUS_CAPS_LOCK_OFF;
    keyboard_set_lamps(call);
    return true;
}

/* The newest key: one that was not down at the last poll, else the last if it is held. */
static uint8_t newest_key(struct os_call *call)
{
    uint8_t held = call->ram[VAR_LAST_KEY] ^ KEY_IS_HELD;
    uint8_t newest = KEY_NONE;
    bool is_any_down = keyboard_scan(call, KEY_FIRST_TYPING) != KEY_NONE;
    for (int row = 1; row < KEY_ROWS; row++) {
        uint16_t was_down = call->os->keys_down[row];
        call->os->keys_down[row] = 0;
        for (int column = 0; is_any_down && column < column_count(call); column++) {
            uint8_t key = row << 4 | column;
            if (keyboard_is_down(call, key)) {
                call->os->keys_down[row] |= 1 << column;
                if (!(was_down >> column & 1) || (newest == KEY_NONE && key == held)) {
                    newest = key;
                }
            }
        }
    }
    return newest;
}

void keyboard_poll(struct os_call *call)
{
    uint8_t *ram = call->ram;
    uint8_t key = newest_key(call);
    if (key == KEY_NONE) {
        ram[VAR_LAST_KEY] = 0;
    } else if (ram[VAR_LAST_KEY] != (key | KEY_IS_HELD)) {
        ram[VAR_LAST_KEY] = key | KEY_IS_HELD;
        ram[VAR_REPEAT_COUNTDOWN] = 0;
        if (!toggle_lock(call, key)) {
            ram[VAR_REPEAT_COUNTDOWN] = ram[VAR_REPEAT_DELAY];
            type_key(call, key);
        }
    } else if (os_count_down(&ram[VAR_REPEAT_COUNTDOWN])) {
        ram[VAR_REPEAT_COUNTDOWN] = ram[VAR_REPEAT_PERIOD];
        type_key(call, key);
    }
}

bool keyboard_is_in_use(const struct os_call *call)
{
    for (int row = 0; row < KEY_ROWS; row++) {
        if (call->os->keys_down[row]) {
            return true;
        }
    }
    return false;
}

/* What a code from the buffer gives the program, or -1 for nothing. */
static int interpret(struct os_call *call, uint8_t code)
{
    enum { CURSOR_KEYS_EDIT, CURSOR_KEYS_GIVE_CODES, FIRST_CURSOR_CODE = 0x87 };
    enum { BASE_IGNORE, BASE_EXPAND };

    int place = code & 0x0F;
    if (code < F0) {
        return code;
    }
    if (code < 0xC0 && place >= (COPY & 0x0F)) {
        uint8_t use = call->ram[VAR_CURSOR_KEYS];
        if (use == CURSOR_KEYS_EDIT) {
            return -1;
        }
        if (use == CURSOR_KEYS_GIVE_CODES) {
            return FIRST_CURSOR_CODE + place - (COPY & 0x0F);
        }
    }
    uint8_t base = call->ram[VAR_CODE_BASES + ((code >> 4 & 7) ^ 4)];
    if (base == BASE_EXPAND) {
        soft_keys_expand(call, place);
        return soft_keys_read(call);
    }
    return base == BASE_IGNORE ? -1 : (base + place) & 0xFF;
}

static int next_character(struct os_call *call)
{
    int character = channels_read_exec(call);
    if (character < 0) {
        character = soft_keys_read(call);
    }
    while (character < 0 && call->os->key_count > 0) {
        character = interpret(call, keyboard_remove(call, false));
    }
    return character;
}

bool keyboard_has_input(const struct os_call *call)
{
    const uint8_t *ram = call->ram;
    return ram[VAR_ESCAPE] & 0x80 || ram[VAR_SOFT_KEY_LENGTH] > 0 || call->os->key_count > 0 ||
           channels_has_exec(call);
}

void keyboard_flush(struct os_call *call)
{
    call->os->key_count = 0;
    call->ram[VAR_SOFT_KEY_LENGTH] = 0;
}

bool keyboard_read_character(struct os_call *call)
{
    bool is_escape = call->ram[VAR_ESCAPE] & 0x80;
    int character = is_escape ? OS_ESCAPE : next_character(call);
    if (character < 0) {
        return false;
    }
    cost_charge(call, COST_READ_CHARACTER, 1);
    call->cpu->a = character;
    os_set_flag(call, M6502_FLAG_C, is_escape);
    os_set_sign_and_zero(call, character);
    return true;
}

bool keyboard_read_timed(struct os_call *call)
{
    struct acorn_os_registers before = *call->cpu;
    if (keyboard_read_character(call)) {
        bool is_escape = call->cpu->p & M6502_FLAG_C;
        before.x = is_escape ? before.x : call->cpu->a;
        before.y = is_escape ? OS_ESCAPE : 0;
    } else if (os_word(call, VAR_KEY_TIMEOUT) == 0) {
        before.y = 0xFF;
    } else {
        return false;
    }
    *call->cpu = before;
    os_set_flag(call, M6502_FLAG_C, before.y != 0);
    return true;
}

void keyboard_start_line(struct os_call *call, uint16_t block)
{
    call->os->line = (struct os_line){
        .address = os_read_number(call, block, 2),
        .length_limit = os_read(call, block + 2),
        .lowest = os_read(call, block + 3),
        .highest = os_read(call, block + 4),
    };
}

enum line_step keyboard_add_to_line(struct os_call *call)
{
    enum { CLEAR_LINE = 21 };

    struct os_line *line = &call->os->line;
    uint8_t character = call->cpu->a;
    if (call->cpu->p & M6502_FLAG_C) {
        return LINE_END;
    }
    if (character == CLEAR_LINE) {
        for (; line->length > 0; line->length--) {
            vdu_write(call, OS_DELETE);
        }
        return LINE_IGNORE;
    }
    if (character == OS_DELETE) {
        if (line->length == 0) {
            return LINE_IGNORE;
        }
        line->length--;
        return LINE_ECHO;
    }
    os_write(call, line->address + line->length, character);
    if (character == OS_RETURN) {
        return LINE_END;
    }
    if (line->length >= line->length_limit) {
        return LINE_IGNORE;
    }
    line->length += character >= line->lowest && character <= line->highest;
    return LINE_ECHO;
}

void keyboard_end_line(struct os_call *call)
{
    call->cpu->a = 0;
    call->cpu->y = call->os->line.length;
}
