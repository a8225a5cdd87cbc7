/*
 * After the program come the numeric variables, a gap, the strings and arrays, an empty edit line
 * and the workspace. A saved program brings its variables with it, in the same form.
 */
#include "base/extremes.h"
#include "sim/sam/standin/basic/basic.h"

#include <string.h>

/* A numeric variable: its flags and length, a link, its name but for the first letter, its value.
 */
enum { LETTERS = 26, NO_LINK = 0xFFFF, NUMBER_HEADER_SIZE = 3, GAP_SIZE = 512 };
enum { NAME_LENGTH_MASK = 0x1F, IS_UNUSED = 0x20, IS_LOOP = 0x40, IS_HIDDEN = 0x80 };

/* A string or an array: its flags and length, ten bytes of name, three of size, its contents. */
enum {
    LONG_NAME_SIZE = 10,
    SIZE_OFFSET = 1 + LONG_NAME_SIZE,
    STRING_HEADER_SIZE = SIZE_OFFSET + 3
};
enum { IS_NUMBER_ARRAY = 0x20, IS_STRING_ARRAY = 0x40, END_MARK = 0xFF, LONGEST_STRING = 65520 };

enum { MOVE_TIME = 12000, BYTE_TIME = 30, NEW_NUMBER_TIME = 1500 };

uint32_t sam_basic_pointer_at(struct sam *sam, uint32_t physical)
{
    uint32_t offset = sam_word_at(sam, physical + 1) % MGT_WINDOW;
    return (*sam_byte_at(sam, physical) * SAM_PAGE_SIZE + offset) % SAM_RAM_SIZE;
}

void sam_basic_set_pointer_at(struct sam *sam, uint32_t physical, uint32_t value)
{
    *sam_byte_at(sam, physical) = value / SAM_PAGE_SIZE;
    sam_set_word_at(sam, physical + 1, MGT_WINDOW + value % SAM_PAGE_SIZE);
}

double sam_basic_number_at(struct sam *sam, uint32_t physical)
{
    uint8_t bytes[SAM_NUMBER_SIZE];
    for (int i = 0; i < SAM_NUMBER_SIZE; i++) {
        bytes[i] = *sam_byte_at(sam, physical + i);
    }
    return sam_number_decode(bytes);
}

void sam_basic_set_number_at(struct sam *sam, uint32_t physical, double number)
{
    uint8_t bytes[SAM_NUMBER_SIZE];
    sam_number_encode(sam, number, bytes);
    for (int i = 0; i < SAM_NUMBER_SIZE; i++) {
        *sam_byte_at(sam, physical + i) = bytes[i];
    }
}

static void set_bytes(struct sam *sam, uint32_t start, uint8_t value, uint32_t length)
{
    for (uint32_t i = 0; i < length; i++) {
        *sam_byte_at(sam, start + i) = value;
    }
}

static void set_text(struct sam *sam, uint32_t start, const char *text, int length)
{
    for (int i = 0; i < length; i++) {
        *sam_byte_at(sam, start + i) = text[i];
    }
}

static bool has_text(struct sam *sam, uint32_t start, const char *text, int length)
{
    for (int i = 0; i < length; i++) {
        if (*sam_byte_at(sam, start + i) != (uint8_t)text[i]) {
            return false;
        }
    }
    return true;
}

void sam_basic_copy(struct sam *sam, uint32_t to, struct sam_basic_value from)
{
    bool goes_up = to > from.start;
    for (uint32_t i = 0; i < from.length; i++) {
        uint32_t index = goes_up ? from.length - 1 - i : i;
        *sam_byte_at(sam, to + index) = *sam_byte_at(sam, from.start + index);
    }
    sam_charge(sam, from.length * BYTE_TIME);
}

static void advance_pointer(struct sam *sam, uint16_t variable, int64_t distance)
{
    set_system_pointer(sam, variable, system_pointer(sam, variable) + distance);
}

/* Moves everything from `start` to the end of the workspace, and the values that refer to it. */
static bool move_up(struct sam *sam, uint32_t start, int64_t distance)
{
    struct sam_basic *basic = &sam->state.basic;
    uint32_t end = system_pointer(sam, SAM_ROM_WKEND);
    if (start > end || start + distance < 0 ||
        end + distance > system_pointer(sam, SAM_ROM_RAMTOP)) {
        sam_raise(sam, SAM_ERROR_OUT_OF_MEMORY);
        return false;
    }
    uint8_t *ram = sam_dirty_ram(sam, 0, SAM_RAM_SIZE);
    memmove(&ram[start + distance], &ram[start], end - start);
    sam_charge(sam, MOVE_TIME + (end - start) * BYTE_TIME);
    advance_pointer(sam, SAM_ROM_ELINE, distance);
    advance_pointer(sam, SAM_ROM_WORKSP, distance);
    advance_pointer(sam, SAM_ROM_WKEND, distance);
    for (uint32_t i = 0; i < basic->value_count; i++) {
        struct sam_basic_value *value = &basic->values[i];
        if (value->start >= start && value->start < end) {
            value->start += distance;
        }
    }
    return true;
}

struct sam_basic_value sam_basic_new_string(struct sam *sam, size_t length)
{
    uint32_t start = system_pointer(sam, SAM_ROM_WKEND);
    if (length > LONGEST_STRING) {
        sam_raise(sam, SAM_ERROR_STRING_TOO_LONG);
        length = 0;
    } else if (start + length > system_pointer(sam, SAM_ROM_RAMTOP)) {
        sam_raise(sam, SAM_ERROR_OUT_OF_MEMORY);
        length = 0;
    }
    set_system_pointer(sam, SAM_ROM_WKEND, start + length);
    return (struct sam_basic_value){.start = start, .length = length};
}

static uint32_t first_link(struct sam *sam, const struct sam_name *name)
{
    return system_pointer(sam, SAM_ROM_NVARS) + 2 * ((uint8_t)(name->text[0] - 'a') % LETTERS);
}

/* The variables that start with one letter form a list. Returns 0 at its end. */
static uint32_t follow_link(struct sam *sam, uint32_t link)
{
    uint16_t distance = sam_word_at(sam, link);
    return distance == NO_LINK || link >= SAM_RAM_SIZE ? 0 : link + 1 + distance;
}

/* The first numeric variable of this name whose flags, under the mask, are those given. */
static uint32_t find_number_header(struct sam *sam, const struct sam_name *name, uint8_t mask,
                                   uint8_t flags)
{
    uint32_t header = follow_link(sam, first_link(sam, name));
    for (; header && name->length > 0; header = follow_link(sam, header + 1)) {
        if ((*sam_byte_at(sam, header) & (mask | NAME_LENGTH_MASK)) ==
                (flags | (name->length - 1)) &&
            has_text(sam, header + NUMBER_HEADER_SIZE, name->text + 1, name->length - 1)) {
            return header;
        }
    }
    return 0;
}

static uint32_t find_visible_number(struct sam *sam, const struct sam_name *name)
{
    return find_number_header(sam, name, IS_HIDDEN | IS_UNUSED, 0);
}

static uint32_t value_of(uint32_t header, const struct sam_name *name)
{
    return header ? header + NUMBER_HEADER_SIZE + name->length - 1 : 0;
}

uint32_t sam_basic_find_number(struct sam *sam, const struct sam_name *name, bool must_be_loop)
{
    uint8_t loop = must_be_loop ? IS_LOOP : 0;
    return value_of(find_number_header(sam, name, IS_HIDDEN | IS_UNUSED | loop, loop), name);
}

static uint32_t add_number(struct sam *sam, const struct sam_name *name, uint8_t flags)
{
    uint32_t header = system_pointer(sam, SAM_ROM_NUMEND);
    uint32_t end = value_of(header, name) + (flags & IS_LOOP ? LOOP_SIZE : SAM_NUMBER_SIZE);
    uint32_t strings = system_pointer(sam, SAM_ROM_SAVARS);
    if (end > strings) {
        if (!move_up(sam, strings, GAP_SIZE)) {
            return 0;
        }
        advance_pointer(sam, SAM_ROM_SAVARS, GAP_SIZE);
    }
    uint32_t link = first_link(sam, name);
    while (follow_link(sam, link)) {
        link = follow_link(sam, link) + 1;
    }
    sam_set_word_at(sam, link, header - (link + 1));
    *sam_byte_at(sam, header) = flags | (name->length - 1);
    sam_set_word_at(sam, header + 1, NO_LINK);
    set_text(sam, header + NUMBER_HEADER_SIZE, name->text + 1, name->length - 1);
    set_system_pointer(sam, SAM_ROM_NUMEND, end);
    sam_charge(sam, NEW_NUMBER_TIME);
    return header;
}

static void retire_number(struct sam *sam, const struct sam_name *name)
{
    uint32_t header = find_visible_number(sam, name);
    if (header) {
        *sam_byte_at(sam, header) |= IS_UNUSED;
    }
}

uint32_t sam_basic_make_number(struct sam *sam, const struct sam_name *name, bool must_be_loop)
{
    uint32_t value = sam_basic_find_number(sam, name, must_be_loop);
    if (value) {
        return value;
    }
    retire_number(sam, name);
    uint8_t loop = must_be_loop ? IS_LOOP : 0;
    uint32_t header = find_number_header(sam, name, IS_HIDDEN | IS_UNUSED | loop, IS_UNUSED | loop);
    if (!header) {
        return value_of(add_number(sam, name, loop), name);
    }
    *sam_byte_at(sam, header) &= ~IS_UNUSED;
    return value_of(header, name);
}

void sam_basic_end_variables_at(struct sam *sam, uint32_t end)
{
    static const char ending[] = {(char)END_MARK, SAM_TOKEN_END, (char)END_MARK};
    set_text(sam, end, ending, sizeof ending);
    set_system_pointer(sam, SAM_ROM_ELINE, end + 1);
    set_system_pointer(sam, SAM_ROM_WORKSP, end + sizeof ending);
    set_system_pointer(sam, SAM_ROM_WKEND, end + sizeof ending);
}

/* BASIC always has the four variables that scale its graphics. */
void sam_basic_clear_variables(struct sam *sam)
{
    static const struct {
        struct sam_name name;
        int value;
    } scales[] = {
        {{"yos", 3, SAM_NUMBER}, 0},
        {{"yrg", 3, SAM_NUMBER}, 192},
        {{"xos", 3, SAM_NUMBER}, 0},
        {{"xrg", 3, SAM_NUMBER}, 256},
    };
    enum { SCALES_SIZE = 40 };
    uint32_t start = system_pointer(sam, SAM_ROM_NVARS);
    uint32_t strings = start + 2 * LETTERS + SCALES_SIZE + GAP_SIZE;
    set_bytes(sam, start, END_MARK, 2 * LETTERS);
    set_system_pointer(sam, SAM_ROM_NUMEND, start + 2 * LETTERS);
    set_system_pointer(sam, SAM_ROM_SAVARS, strings);
    sam_basic_end_variables_at(sam, strings);
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        uint32_t value = sam_basic_make_number(sam, &scales[i].name, false);
        sam_basic_set_number_at(sam, value, scales[i].value);
    }
}

static uint32_t size_of_contents(struct sam *sam, uint32_t header)
{
    return sam_basic_pointer_at(sam, header + SIZE_OFFSET);
}

/* The last string or array of this name that is hidden, or that is not. */
static uint32_t find_string_header(struct sam *sam, const struct sam_name *name, uint8_t hidden)
{
    int length = (int)smaller(name->length, LONG_NAME_SIZE);
    uint8_t flags = hidden | (name->type == SAM_NUMBER ? IS_NUMBER_ARRAY : 0) | length;
    uint32_t end = system_pointer(sam, SAM_ROM_ELINE);
    uint32_t found = 0;
    for (uint32_t header = system_pointer(sam, SAM_ROM_SAVARS);
         header < end && *sam_byte_at(sam, header) != END_MARK;
         header += STRING_HEADER_SIZE + size_of_contents(sam, header)) {
        if ((*sam_byte_at(sam, header) & ~IS_STRING_ARRAY) == flags &&
            has_text(sam, header + 1, name->text, length)) {
            found = header;
        }
    }
    return found;
}

bool sam_basic_find_bytes(struct sam *sam, const struct sam_name *name,
                          struct sam_basic_value *value)
{
    uint32_t header = find_string_header(sam, name, 0);
    if (!header) {
        return false;
    }
    uint32_t start = header + STRING_HEADER_SIZE;
    *value = (struct sam_basic_value){.start = start, .length = size_of_contents(sam, header)};
    if (*sam_byte_at(sam, header) & (IS_NUMBER_ARRAY | IS_STRING_ARRAY)) {
        value->dimension_count = *sam_byte_at(sam, start);
        value->dimensions = start + 1;
        uint32_t sizes_length = smaller(1 + 2 * value->dimension_count, value->length);
        value->start += sizes_length;
        value->length -= sizes_length;
    }
    return true;
}

static void delete_string(struct sam *sam, uint32_t header)
{
    if (header) {
        int64_t size = STRING_HEADER_SIZE + size_of_contents(sam, header);
        move_up(sam, header + size, -size);
    }
}

/* Returns where its contents go, or 0 if there is no room. */
static uint32_t add_string(struct sam *sam, const struct sam_name *name, uint8_t flags,
                           int64_t size)
{
    int length = (int)smaller(name->length, LONG_NAME_SIZE);
    uint32_t header = system_pointer(sam, SAM_ROM_ELINE) - 1;
    if (!move_up(sam, header, STRING_HEADER_SIZE + size)) {
        return 0;
    }
    *sam_byte_at(sam, header) = flags | length;
    set_text(sam, header + 1, name->text, length);
    *sam_byte_at(sam, header + SIZE_OFFSET) = size / SAM_PAGE_SIZE;
    sam_set_word_at(sam, header + SIZE_OFFSET + 1, size % SAM_PAGE_SIZE);
    return header + STRING_HEADER_SIZE;
}

void sam_basic_fill(struct sam *sam, struct sam_basic_value target)
{
    struct sam_basic_value string = sam_basic_pop(sam);
    string.length = smaller(string.length, target.length);
    sam_basic_copy(sam, target.start, string);
    set_bytes(sam, target.start + string.length, ' ', target.length - string.length);
}

/* The new value may be part of the old, so the old goes last. */
static void assign_string(struct sam *sam, const struct sam_name *name)
{
    struct sam_basic_value old;
    if (sam_basic_find_bytes(sam, name, &old) && old.dimension_count > 0) {
        sam_basic_fill(sam, old);
        return;
    }
    uint32_t old_header = find_string_header(sam, name, 0);
    struct sam_basic_value string = sam_basic_pop(sam);
    sam_basic_push(sam, string); /* where it will be adjusted, if making room moves it */
    uint32_t contents = add_string(sam, name, 0, string.length);
    string = sam_basic_pop(sam);
    if (contents) {
        sam_basic_copy(sam, contents, string);
        delete_string(sam, old_header);
    }
}

void sam_basic_assign(struct sam *sam, uint32_t name_at)
{
    struct sam_name name = sam_basic_name_at(sam, name_at);
    if (name.type == SAM_STRING) {
        assign_string(sam, &name);
        return;
    }
    double number = pop_number(sam);
    uint32_t value = sam_basic_make_number(sam, &name, false);
    if (value) {
        sam_basic_set_number_at(sam, value, number);
    }
}

void sam_basic_make_array(struct sam *sam, const struct sam_name *name, uint32_t dimension_count)
{
    bool is_numeric = name->type == SAM_NUMBER;
    uint16_t sizes[SAM_BASIC_VALUE_LIMIT];
    int64_t length = is_numeric ? SAM_NUMBER_SIZE : 1;
    for (uint32_t i = dimension_count; i > 0; i--) {
        sizes[i - 1] = pop_integer(sam);
        length = smaller(length * sizes[i - 1], SAM_RAM_SIZE);
    }
    if (length == 0) {
        sam_raise(sam, SAM_ERROR_SUBSCRIPT);
        return;
    }
    delete_string(sam, find_string_header(sam, name, 0));
    uint32_t at = add_string(sam, name, is_numeric ? IS_NUMBER_ARRAY : IS_STRING_ARRAY,
                             length + 1 + 2 * (int64_t)dimension_count);
    if (!at) {
        return;
    }
    *sam_byte_at(sam, at++) = dimension_count;
    for (uint32_t i = 0; i < dimension_count; i++, at += 2) {
        sam_set_word_at(sam, at, sizes[i]);
    }
    set_bytes(sam, at, is_numeric ? 0 : ' ', length);
    sam_charge(sam, length * BYTE_TIME);
}

uint32_t sam_basic_hide(struct sam *sam, const struct sam_name *name)
{
    uint32_t header = name->type == SAM_NUMBER ? find_visible_number(sam, name)
                                               : find_string_header(sam, name, 0);
    if (header) {
        *sam_byte_at(sam, header) |= IS_HIDDEN;
    }
    return header;
}

/* Numbers stay where they are. Strings move, but the one hidden last is always the last of them. */
void sam_basic_reveal(struct sam *sam, const struct sam_name *name, uint32_t hidden)
{
    if (name->type == SAM_NUMBER) {
        retire_number(sam, name);
    } else {
        delete_string(sam, find_string_header(sam, name, 0));
        hidden = hidden ? find_string_header(sam, name, IS_HIDDEN) : 0;
    }
    if (hidden) {
        *sam_byte_at(sam, hidden) &= ~IS_HIDDEN;
    }
}
