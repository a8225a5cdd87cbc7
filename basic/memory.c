/*
 * Values in RAM: the string in hand, the stack below HIMEM, the heap above LOMEM, and variables.
 * A string variable is its buffer's address and size, then its length.
 */
#include "basic/interpreter.h"
#include "basic/listing/recorder.h"
#include "basic/real.h"

#include <string.h>

enum { STRING_CAPACITY = 2, STRING_LENGTH = 3, STRING_SLACK = 8 };

/* Makes it the string in hand. The text may be a part of that already. */
struct basic_value basic_string(struct basic *basic, const void *text, size_t length)
{
    if (length > BASIC_STRING_LIMIT) {
        basic_fail(basic, FAULT_STRING_TOO_LONG);
    }
    charge(basic, COST_STRING_BYTE, length);
    memmove(basic->ram + AT_STRING, text, length);
    return (struct basic_value){.type = TYPE_STRING, .length = length, .text = AT_STRING};
}

/* Ends the string in hand with a CR, for the OS, and returns its address. */
uint16_t basic_terminated(struct basic *basic, struct basic_value string)
{
    set_byte(basic, string.text + string.length, CR);
    return string.text;
}

bool basic_has_room(const struct basic *basic, size_t size)
{
    return basic_word_at(basic, AT_HEAP_END) + size <= basic_word_at(basic, AT_STACK);
}

/* Returns the address of that many bytes, all of them in RAM. */
uint16_t basic_push(struct basic *basic, size_t size)
{
    uint16_t stack = basic_word_at(basic, AT_STACK);
    if (!basic_has_room(basic, size) || stack > BASIC_RAM_SIZE) {
        basic_fail_at(basic, basic->statement, FAULT_NO_ROOM,
                      "the stack has come down from HIMEM to the variables, at &%04X",
                      basic_word_at(basic, AT_HEAP_END));
    }
    set_word(basic, AT_STACK, stack - size);
    return stack - size;
}

void basic_pop(struct basic *basic, size_t size)
{
    set_word(basic, AT_STACK, basic_word_at(basic, AT_STACK) + size);
}

/* Moves a string to the stack, out of the way of the next. A number can wait in a frame. */
struct basic_value basic_keep(struct basic *basic, struct basic_value value)
{
    if (value.type == TYPE_STRING) {
        uint16_t start = basic_push(basic, 1 + value.length);
        charge(basic, COST_STRING_BYTE, value.length);
        memmove(basic->ram + start + 1, text_of(basic, value), value.length);
        basic->ram[start] = value.length;
        value.text = start + 1;
    }
    return value;
}

void basic_release(struct basic *basic, struct basic_value value)
{
    if (value.type == TYPE_STRING && value.text != AT_STRING) {
        basic_pop(basic, 1 + value.length);
    }
}

static uint16_t extend_heap(struct basic *basic, size_t size)
{
    uint16_t start = basic_word_at(basic, AT_HEAP_END);
    if (!basic_has_room(basic, size) || start + size > BASIC_RAM_SIZE) {
        basic_fail_at(basic, basic->statement, FAULT_NO_ROOM,
                      "%zu more bytes at &%04X would reach HIMEM, which is &%04X", size, start,
                      basic_word_at(basic, AT_HIMEM));
    }
    if (basic->host->recorder) {
        recorder_note_heap(basic, start, size);
    }
    set_word(basic, AT_HEAP_END, start + size);
    return start;
}

/* For a variable, so it is cleared. */
uint16_t basic_allocate(struct basic *basic, size_t size)
{
    uint16_t start = extend_heap(basic, size);
    memset(basic->ram + start, 0, size);
    return start;
}

/* Forgets the variables. */
void basic_restart_heap(struct basic *basic, uint16_t lomem)
{
    if (basic->host->recorder) {
        recorder_forget_variables(basic);
    }
    memset(basic->ram + AT_LISTS, 0, LISTS_END - AT_LISTS);
    set_word(basic, AT_LOMEM, lomem);
    set_word(basic, AT_HEAP_END, lomem);
}

/* Abandons every loop, call and expression. */
void basic_empty_stacks(struct basic *basic)
{
    basic->depth = 0;
    basic->transfer = TRANSFER_NONE;
    basic->statement_gosubs = 0;
    then(basic, NULL);
    basic->ram[AT_REPEAT_COUNT] = 0;
    basic->ram[AT_GOSUB_COUNT] = 0;
    basic->ram[AT_FOR_BYTES] = 0;
    basic->ram[AT_OPT] = OPT_OUTSIDE;
    set_word(basic, AT_STACK, basic_word_at(basic, AT_HIMEM));
    set_word(basic, AT_DATA, page_of(basic));
}

static uint8_t peek(struct basic *basic, uint16_t address)
{
    uint8_t byte = basic->host->read(basic->host->context, address);
    return basic->host->recorder ? recorder_peek(basic, address, byte) : byte;
}

static struct basic_value peek_number(struct basic *basic, uint16_t address, int size)
{
    uint32_t number = 0;
    for (int i = 0; i < size; i++) {
        number |= (uint32_t)peek(basic, address + i) << 8 * i;
    }
    return basic_integer(number);
}

/* With no CR in reach, it is empty. */
static struct basic_value peek_text(struct basic *basic, uint16_t address)
{
    uint8_t text[BASIC_STRING_LIMIT + 1];
    for (size_t length = 0; length <= BASIC_STRING_LIMIT; length++) {
        text[length] = peek(basic, address + length);
        if (text[length] == CR) {
            return basic_string(basic, text, length);
        }
    }
    return basic_string(basic, text, 0);
}

static struct basic_value read_string(struct basic *basic, uint16_t address)
{
    uint16_t buffer = basic_word_at(basic, address);
    uint8_t length = byte_at(basic, address + STRING_LENGTH);
    bool is_in_ram = buffer + length <= BASIC_RAM_SIZE;
    return basic_string(basic, basic->ram + (is_in_ram ? buffer : 0), length);
}

static struct basic_value read_real(const struct basic *basic, uint16_t address)
{
    uint64_t exponent = byte_at(basic, address);
    uint32_t mantissa = __builtin_bswap32(long_at(basic, address + 1));
    return (struct basic_value){.type = TYPE_REAL, .real = real_unpack(exponent << 32 | mantissa)};
}

struct basic_value basic_read(struct basic *basic, struct basic_variable variable)
{
    switch (variable.kind) {
    case KIND_BYTE:
        return peek_number(basic, variable.address, 1);
    case KIND_REAL:
        return read_real(basic, variable.address);
    case KIND_STRING:
        return read_string(basic, variable.address);
    case KIND_TEXT:
        return peek_text(basic, variable.address);
    default:
        return variable.is_indirect ? peek_number(basic, variable.address, KIND_INTEGER)
                                    : basic_integer(long_at(basic, variable.address));
    }
}

static void store(struct basic *basic, struct basic_variable variable, const uint8_t *bytes,
                  size_t size)
{
    const struct basic_host *host = basic->host;
    if (variable.is_indirect && host->recorder) {
        recorder_note_poke(basic, variable.address, bytes, size);
    }
    for (size_t i = 0; i < size; i++) {
        if (variable.is_indirect || host->watches_variables) {
            host->write(host->context, variable.address + i, bytes[i]);
        }
        if (!variable.is_indirect) {
            set_byte(basic, variable.address + i, bytes[i]);
        }
    }
}

static void assign_integer(struct basic *basic, struct basic_variable variable, uint32_t integer)
{
    const uint8_t bytes[] = {integer, integer >> 8, integer >> 16, integer >> 24};
    store(basic, variable, bytes, variable.kind == KIND_BYTE ? 1 : sizeof bytes);
}

static void assign_real(struct basic *basic, struct basic_variable variable, double real)
{
    uint64_t packed = real_pack(real);
    const uint8_t bytes[] = {packed >> 32, packed >> 24, packed >> 16, packed >> 8, packed};
    store(basic, variable, bytes, sizeof bytes);
}

/* A buffer that is too small is abandoned, unless it ends the heap and so can grow. */
static void enlarge_buffer(struct basic *basic, uint16_t address, int length)
{
    int capacity = byte_at(basic, address + STRING_CAPACITY);
    int wanted = length + (length < STRING_SLACK ? 0 : STRING_SLACK);
    wanted = wanted < BASIC_STRING_LIMIT ? wanted : BASIC_STRING_LIMIT;
    if (basic_word_at(basic, address) + capacity == basic_word_at(basic, AT_HEAP_END)) {
        extend_heap(basic, wanted - capacity);
    } else {
        set_word(basic, address, extend_heap(basic, wanted));
    }
    set_byte(basic, address + STRING_CAPACITY, wanted);
}

static void assign_string(struct basic *basic, struct basic_variable variable,
                          struct basic_value string)
{
    uint8_t text[BASIC_STRING_LIMIT + 1];
    memcpy(text, text_of(basic, string), string.length);
    charge(basic, COST_STRING_ASSIGNMENT, 1);
    charge(basic, COST_STRING_BYTE, string.length);
    if (variable.kind == KIND_TEXT) {
        text[string.length] = CR;
        store(basic, variable, text, string.length + 1);
        return;
    }
    if (string.length > byte_at(basic, variable.address + STRING_CAPACITY)) {
        enlarge_buffer(basic, variable.address, string.length);
    }
    set_byte(basic, variable.address + STRING_LENGTH, string.length);
    variable.address = basic_word_at(basic, variable.address);
    store(basic, variable, text, string.length);
}

void basic_assign(struct basic *basic, struct basic_variable variable, struct basic_value value)
{
    if (holds_string(variable)) {
        assign_string(basic, variable, basic_to_string(basic, value));
    } else if (variable.kind == KIND_REAL) {
        assign_real(basic, variable, basic_to_real(basic, value));
    } else {
        assign_integer(basic, variable, basic_to_integer(basic, value));
    }
}
