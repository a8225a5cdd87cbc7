/* The image of RAM: what is in it, how far that is known, and who put it there. */
#include "basic/interpreter.h"

#include <string.h>

struct value basic_peek(struct basic *basic, uint16_t address, int size)
{
    struct value value = {.type = TYPE_INTEGER, .known_bits = UINT32_MAX};
    uint32_t bits = 0;
    for (int i = 0; i < size; i++, address++) {
        bool is_set = address < RAM_SIZE && basic->cells[address].flags & CELL_KNOWN;
        doubt_t doubt =
            is_set ? basic->cells[address].doubt
                   : basic_doubt(basic, basic->at - 1, false, "the byte at &%04X", address);
        if (doubt) {
            value.doubt = doubt;
            value.known_bits &= ~(0xFFU << 8 * i);
        } else {
            bits |= (uint32_t)basic->ram[address] << 8 * i;
        }
    }
    value.integer = (int32_t)bits;
    return value;
}

/* One byte of an integer or a string. */
static struct value byte_of(struct value value, int index)
{
    if (value.type == TYPE_STRING) {
        return integer_value(value.text[index]);
    }
    struct value byte = integer_value((uint32_t)value.integer >> 8 * index & 0xFF);
    byte.doubt = (value.known_bits >> 8 * index & 0xFF) == 0xFF ? 0 : value.doubt;
    return byte;
}

static void store(struct basic *basic, uint16_t address, struct value byte)
{
    basic->ram[address] = byte.integer;
    basic->cells[address].doubt = byte.doubt;
    basic->cells[address].flags |= CELL_KNOWN;
}

/* For BASIC's own use of memory, which is no part of the output. */
void basic_set_bytes(struct basic *basic, uint16_t address, struct value value, int size)
{
    for (int i = 0; i < size && address + i < RAM_SIZE; i++) {
        store(basic, address + i, byte_of(value, i));
    }
}

void basic_set_word(struct basic *basic, uint16_t address, uint16_t word)
{
    basic_set_bytes(basic, address, integer_value(word), 2);
}

/* Fills in what the statement's bytes share. */
void basic_begin_output(struct basic *basic, struct emission *emission)
{
    emission->serial = ++basic->serial;
    emission->place = basic_place(basic, basic->statement);
}

static void output_to_ram(struct basic *basic, const struct emission *emission, uint16_t address,
                          struct value byte)
{
    struct cell *cell = &basic->cells[address];
    if (cell->flags & CELL_BASIC && !(cell->flags & CELL_WAS_OUTPUT)) {
        bool is_text = address < basic->text_start + basic->text_length;
        basic_warn(basic, basic->statement, "this overwrites BASIC's %s at &%04X",
                   is_text ? "program" : "variables", address);
    }
    store(basic, address, byte);
    cell->flags = (cell->flags | CELL_OUTPUT | CELL_WAS_OUTPUT) & ~CELL_IN_LINE;
    basic->emissions[address] = *emission;
    basic->output_start = address < basic->output_start ? address : basic->output_start;
    basic->output_end = address < basic->output_end ? basic->output_end : address + 1;
    replay_note_store(basic, address);
}

/* Assembles or pokes the first bytes of an integer or a string. */
void basic_output(struct basic *basic, const struct emission *emission, struct value value,
                  int size)
{
    spend(basic, size);
    for (int i = 0; i < size; i++) {
        uint16_t address = emission->offset + i;
        if (address < RAM_SIZE) {
            output_to_ram(basic, emission, address, byte_of(value, i));
        } else if (address >= FIRST_DEVICE && address < OS_PAGE) {
            replay_device_store(basic, address, replay_known(basic, byte_of(value, i)).integer);
        }
    }
}

/* BASIC clears what it takes for itself, but not the blocks that DIM gives out. */
uint16_t basic_allocate(struct basic *basic, size_t size, bool is_for_basic)
{
    uint16_t start = word_at(basic, AT_HEAP_END);
    uint16_t himem = word_at(basic, AT_HIMEM);
    if (start + size >= himem || start + size >= RAM_SIZE) {
        basic_fail_at(basic, basic->statement,
                      "No room: %zu more bytes at &%04X would reach HIMEM, which is &%04X", size,
                      start, himem);
    }
    for (size_t address = start; is_for_basic && address < start + size; address++) {
        if (basic->cells[address].flags & CELL_OUTPUT) {
            basic_warn(basic, basic->statement,
                       "BASIC's variables grow over what was assembled or poked at &%04zX",
                       address);
        }
        spend(basic, 1);
        store(basic, address, integer_value(0));
        basic->cells[address].flags |= CELL_BASIC;
    }
    basic_set_word(basic, AT_HEAP_END, start + size);
    return start;
}

/* For a string that lasts until the statement ends. */
uint8_t *basic_string_room(struct basic *basic, size_t length)
{
    if (length > STRING_LIMIT) {
        basic_fail(basic, "String too long: the limit is %d characters", STRING_LIMIT);
    }
    if (basic->strings_used + length > sizeof basic->strings) {
        basic_fail(basic, "No room for this string");
    }
    spend(basic, length / 8);
    basic->strings_used += length;
    return basic->strings + basic->strings_used - length;
}

struct value basic_string(struct basic *basic, const void *text, size_t length)
{
    const uint8_t *copy = memcpy(basic_string_room(basic, length), text, length);
    return (struct value){.type = TYPE_STRING, .length = length, .text = copy};
}
