/*
 * Variables, on BASIC's heap. An entry is a link to the next with the same first byte, the rest of
 * its name, a zero, and its value. A string's value is its buffer's address and size, then its
 * length. An array's is the size of its header, two bytes for each dimension, then its elements.
 */
#include "basic/interpreter.h"
#include "basic/real.h"

#include <string.h>

enum { AT_PROCEDURES = 0x4F6, AT_FUNCTIONS = 0x4F8, LINK_SIZE = 2 };
enum { STRING_CAPACITY = 2, STRING_LENGTH = 3, STRING_SIZE = 4, STRING_SLACK = 8 };
enum { GREATEST_BOUND = 0x3FFF };

static uint16_t list_for(const uint8_t *name)
{
    switch (*name) {
    case T_PROC:
        return AT_PROCEDURES;
    case T_FN:
        return AT_FUNCTIONS;
    default:
        return AT_LISTS + LINK_SIZE * (*name - '@');
    }
}

static uint16_t next_entry(struct basic *basic, uint16_t entry)
{
    spend(basic, 1);
    uint16_t next = word_at(basic, entry);
    return next > UINT8_MAX ? next : 0;
}

/* Returns the address of its value, or 0. */
uint16_t basic_find_entry(struct basic *basic, const uint8_t *name, size_t length)
{
    for (uint16_t entry = next_entry(basic, list_for(name)); entry;
         entry = next_entry(basic, entry)) {
        size_t value = entry + LINK_SIZE + length;
        if (value < RAM_SIZE && basic->ram[value - 1] == 0 &&
            memcmp(basic->ram + entry + LINK_SIZE, name + 1, length - 1) == 0) {
            return value;
        }
    }
    return 0;
}

uint16_t basic_add_entry(struct basic *basic, const uint8_t *name, size_t length, size_t size)
{
    uint16_t last = list_for(name);
    for (uint16_t next = next_entry(basic, last); next; next = next_entry(basic, last)) {
        last = next;
    }
    struct value rest = basic_string(basic, name + 1, length - 1);
    uint16_t entry = basic_allocate(basic, LINK_SIZE + length + size, true);
    basic_set_bytes(basic, entry + LINK_SIZE, rest, rest.length);
    basic_set_word(basic, last, entry);
    return entry + LINK_SIZE + length;
}

/* Forgets the variables. Labels still name the code, so they stay among the symbols. */
void basic_restart_heap(struct basic *basic, uint16_t lomem)
{
    for (int address = AT_LISTS; address < LISTS_END; address += LINK_SIZE) {
        basic_set_word(basic, address, 0);
    }
    VECTOR_EACH (symbol, basic->symbols) {
        spend(basic, 1);
        if (symbol->variable.address >= RESIDENTS_END) {
            basic->cells[symbol->variable.address].symbol = 0;
            symbol->variable = (struct variable){0};
        }
    }
    int end = word_at(basic, AT_HEAP_END) % RAM_SIZE;
    for (int address = word_at(basic, AT_LOMEM); address < end; address++) {
        spend(basic, 1);
        basic->cells[address].flags &= ~CELL_BASIC;
    }
    basic_set_word(basic, AT_LOMEM, lomem);
    basic_set_word(basic, AT_HEAP_END, lomem);
}

/* With any % or $, and the bracket that makes it an array's. 0 if there is no name. */
static size_t name_length(const uint8_t *name)
{
    size_t length = 0;
    while (is_name_byte(name[length])) {
        length++;
    }
    if (length == 0 || isdigit(*name)) {
        return *name == '@' && name[1] == '%' ? 2 : 0;
    }
    length += name[length] == '%' || name[length] == '$';
    return length + (name[length] == '(');
}

static struct variable variable_named(const uint8_t *name, size_t length)
{
    uint8_t suffix = name[length - 1 - (name[length - 1] == '(')];
    if (suffix == '$') {
        return (struct variable){.kind = KIND_STRING};
    }
    return (struct variable){.kind = suffix == '%' ? KIND_INTEGER : KIND_REAL};
}

static size_t size_of(struct variable variable)
{
    return variable.kind == KIND_STRING ? STRING_SIZE : variable.kind;
}

/* Reads the subscripts, and returns the element's address. */
static uint16_t find_element(struct basic *basic, uint16_t array, size_t element_size)
{
    int header_size = basic->ram[array];
    size_t index = 0;
    for (int at = 1; at < header_size; at += 2) {
        const uint8_t *subscript_text = basic->at;
        int32_t subscript = basic_known_integer(basic, basic_expression(basic));
        int size = word_at(basic, array + at);
        if (subscript < 0 || subscript >= size) {
            basic_fail_at(basic, subscript_text, "Subscript: %d is not from 0 to %d", subscript,
                          size - 1);
        }
        index = index * size + subscript;
        basic_expect(basic, at + 2 < header_size ? ',' : ')');
    }
    return array + header_size + index * element_size;
}

/* At the ? ! or $. */
static struct variable indirect(struct basic *basic, uint16_t base)
{
    static const uint8_t kinds[] = {['?'] = KIND_BYTE, ['!'] = KIND_INTEGER, ['$'] = KIND_TEXT};

    uint8_t sign = *basic->at++;
    struct variable variable = {
        .kind = kinds[sign],
        .address = base + (uint32_t)basic_known_integer(basic, basic_factor(basic)),
        .is_indirect = true,
    };
    if (variable.kind == KIND_TEXT && variable.address <= UINT8_MAX) {
        basic_fail(basic, "$ range: a string cannot lie in zero page");
    }
    return variable;
}

/* If its kind is KIND_NONE, it has moved past the name that is not defined, if there is a name. */
struct variable basic_find_variable(struct basic *basic)
{
    uint8_t first = next_byte(basic);
    if (first == '?' || first == '!' || first == '$') {
        return indirect(basic, 0);
    }
    const uint8_t *name = basic->at;
    size_t length = name_length(name);
    if (length == 0) {
        return (struct variable){0};
    }
    basic->at += length;
    struct variable variable = variable_named(name, length);
    bool is_resident = length == 2 && name[1] == '%' && first <= 'Z';
    variable.address =
        is_resident ? resident_address(first) : basic_find_entry(basic, name, length);
    if (name[length - 1] == '(') {
        if (!variable.address) {
            basic_fail_at(basic, name, "Array: '%.*s)' has had no DIM", (int)length, name);
        }
        variable.address = find_element(basic, variable.address, size_of(variable));
    } else if (!variable.address) {
        return (struct variable){0};
    }
    if (variable.kind != KIND_STRING && (*basic->at == '?' || *basic->at == '!')) {
        return indirect(basic, basic_known_integer(basic, basic_read(basic, variable)));
    }
    return variable;
}

/* Made if it is new, and named by the text from `name` to here. NULL if it can have none. */
struct variable_symbol *basic_symbol(struct basic *basic, struct variable variable,
                                     const uint8_t *name)
{
    bool is_number = variable.kind == KIND_INTEGER || variable.kind == KIND_REAL;
    if (variable.is_indirect || !is_number || variable.address >= RAM_SIZE) {
        return NULL;
    }
    struct cell *cell = &basic->cells[variable.address];
    if (!cell->symbol && basic->symbols.count < UINT16_MAX) {
        struct arena *arena = &basic->program->arena;
        int length = name_length(name);
        const char *text = arena_copy(arena, name, length);
        if (name[length - 1] == '(') {
            uint16_t array = basic_find_entry(basic, name, length);
            int index = (variable.address - array - basic->ram[array]) / (int)variable.kind;
            text = arena_printf(arena, "%s%d)", text, index);
        }
        *VECTOR_ADD(basic->symbols) =
            (struct variable_symbol){text, variable, .place = basic_place(basic, name)};
        cell->symbol = basic->symbols.count;
    }
    return cell->symbol ? &basic->symbols.items[cell->symbol - 1] : NULL;
}

struct variable basic_make_variable(struct basic *basic)
{
    next_byte(basic);
    const uint8_t *name = basic->at;
    struct variable variable = basic_find_variable(basic);
    size_t length = name_length(name);
    if (variable.kind == KIND_NONE) {
        if (length == 0) {
            basic_fail(basic, "Syntax error: expected a variable");
        }
        basic_add_entry(basic, name, length, size_of(variable_named(name, length)));
        basic->at = name;
        variable = basic_find_variable(basic);
    }
    if (length && name[length - 1] != '(') {
        basic_symbol(basic, variable, name);
    }
    return variable;
}

static struct value read_string(struct basic *basic, uint16_t address, int length, bool ends_at_cr)
{
    uint8_t text[STRING_LIMIT + 1];
    int count = 0;
    for (; count < length; count++) {
        struct value byte = basic_peek(basic, address + count, 1);
        if (byte.doubt) {
            return (struct value){.type = TYPE_STRING, .doubt = byte.doubt, .text = basic->strings};
        }
        if (ends_at_cr && byte.integer == CR) {
            break;
        }
        text[count] = byte.integer;
    }
    spend(basic, count);
    return basic_string(basic, text, count > STRING_LIMIT ? 0 : count);
}

static struct value read_real(struct basic *basic, uint16_t address)
{
    struct value exponent = basic_peek(basic, address, 1);
    struct value mantissa = basic_peek(basic, address + 1, REAL_SIZE - 1);
    uint64_t packed = (uint64_t)exponent.integer << 32 | __builtin_bswap32(mantissa.integer);
    return (struct value){.type = TYPE_REAL, .doubt = mantissa.doubt, .real = real_unpack(packed)};
}

struct value basic_read(struct basic *basic, struct variable variable)
{
    switch (variable.kind) {
    case KIND_REAL:
        return read_real(basic, variable.address);
    case KIND_STRING:
        return read_string(basic, word_at(basic, variable.address),
                           basic_peek(basic, variable.address + STRING_LENGTH, 1).integer, false);
    case KIND_TEXT:
        return read_string(basic, variable.address, STRING_LIMIT + 1, true);
    default:
        return basic_peek(basic, variable.address, variable.kind);
    }
}

static void assign_real(struct basic *basic, uint16_t address, struct value value)
{
    uint64_t packed = real_pack(value.real);
    struct value mantissa = integer_value(__builtin_bswap32(packed));
    mantissa.doubt = value.doubt;
    basic_set_bytes(basic, address, integer_value(packed >> 32), 1);
    basic_set_bytes(basic, address + 1, mantissa, REAL_SIZE - 1);
}

/* A buffer that is too small is abandoned, unless it ends the heap and so can grow. */
static void assign_string(struct basic *basic, uint16_t address, struct value value)
{
    uint16_t buffer = word_at(basic, address);
    int capacity = basic_peek(basic, address + STRING_CAPACITY, 1).integer;
    if (value.length > capacity) {
        int wanted = value.length + (value.length < STRING_SLACK ? 0 : STRING_SLACK);
        wanted = wanted < STRING_LIMIT ? wanted : STRING_LIMIT;
        if (buffer + capacity == word_at(basic, AT_HEAP_END)) {
            basic_allocate(basic, wanted - capacity, true);
        } else {
            buffer = basic_allocate(basic, wanted, true);
        }
        basic_set_word(basic, address, buffer);
        basic_set_bytes(basic, address + STRING_CAPACITY, integer_value(wanted), 1);
    }
    spend(basic, value.length);
    basic_set_bytes(basic, address + STRING_LENGTH, integer_value(value.length), 1);
    basic_set_bytes(basic, buffer, value, value.length);
}

static void poke(struct basic *basic, uint16_t address, struct value value, int size)
{
    struct emission emission = {.offset = address, .address = address};
    basic_begin_output(basic, &emission);
    basic_output(basic, &emission, value, size);
}

/* A string's length decides the heap's layout, so it must be known. */
void basic_assign(struct basic *basic, struct variable variable, struct value value)
{
    if (variable.kind == KIND_REAL) {
        assign_real(basic, variable.address, basic_to_real(basic, value));
    } else if (variable.kind == KIND_STRING) {
        value = basic_known_or_key(basic, basic_to_string(basic, value));
        assign_string(basic, variable.address, value);
    } else if (variable.kind == KIND_TEXT) {
        value = basic_known(basic, basic_to_string(basic, value));
        poke(basic, variable.address, value, value.length);
        poke(basic, variable.address + value.length, integer_value(CR), 1);
    } else if (variable.is_indirect) {
        poke(basic, variable.address, basic_to_integer(basic, value), variable.kind);
    } else {
        basic_set_bytes(basic, variable.address, basic_to_integer(basic, value), variable.kind);
    }
}

static void dim_array(struct basic *basic, const uint8_t *name, size_t length)
{
    if (basic_find_entry(basic, name, length)) {
        basic_fail(basic, "Bad DIM: '%.*s)' has had one already", (int)length, name);
    }
    basic->at += length;
    uint16_t array = basic_add_entry(basic, name, length, 1);
    size_t size = size_of(variable_named(name, length));
    int header_size = 1;
    do {
        int32_t bound = basic_known_integer(basic, basic_expression(basic));
        if (bound < 0 || bound > GREATEST_BOUND || size * (bound + 1) > UINT16_MAX) {
            basic_fail_at(basic, name, "Bad DIM: an array cannot have the bound %d here", bound);
        }
        size *= bound + 1;
        basic_set_word(basic, basic_allocate(basic, 2, true), bound + 1);
        header_size += 2;
    } while (take(basic, ','));
    basic_expect(basic, ')');
    basic_set_bytes(basic, array, integer_value(header_size), 1);
    basic_allocate(basic, size, true);
}

static void dim_block(struct basic *basic)
{
    struct variable variable = basic_make_variable(basic);
    int32_t last = basic_known_integer(basic, basic_expression(basic));
    if (last < -1 || last >= UINT16_MAX) {
        basic_fail_at(basic, basic->statement, "Bad DIM: a block cannot have the size %d", last);
    }
    basic_assign(basic, variable, integer_value(basic_allocate(basic, last + 1, false)));
}

void basic_run_dim(struct basic *basic)
{
    do {
        next_byte(basic);
        size_t length = name_length(basic->at);
        if (length && basic->at[length - 1] == '(') {
            dim_array(basic, basic->at, length);
        } else {
            dim_block(basic);
        }
    } while (take(basic, ','));
}
