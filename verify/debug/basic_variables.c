#include "verify/debug/basic_variables.h"

#include "base/extremes.h"
#include "basic/real.h"
#include "basic/workspace.h"
#include "disk/basic_tokens.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* A string's variable is its address, the room there, and its length. */
enum { INTEGER_SIZE = 4, STRING_SIZE = 4, STRING_LENGTH_OFFSET = 3, LINK_SIZE = 2 };

static uint8_t byte_of(const struct machine *machine, uint32_t address)
{
    return address < BASIC_RAM_SIZE ? machine->ops->ram(machine)[address] : 0;
}

static uint16_t word_of(const struct machine *machine, uint32_t address)
{
    return byte_of(machine, address) | byte_of(machine, address + 1) << 8;
}

/* The % or $ that comes before any bracket; otherwise 0, for a real. */
static char suffix_of(const char *name)
{
    char last = name[strcspn(name, "(") - 1];
    return (char)(last == '%' || last == '$' ? last : 0);
}

static uint32_t size_of(const char *name)
{
    return suffix_of(name) == '$' ? STRING_SIZE : suffix_of(name) ? INTEGER_SIZE : REAL_SIZE;
}

static struct variable scalar_at(const char *name, uint16_t address)
{
    return (struct variable){VARIABLE_BASIC, name, .anchor.address = address,
                             .length = size_of(name)};
}

static struct variable resident(char letter, struct arena *arena)
{
    return scalar_at(arena_printf(arena, "%c%%", letter),
                     AT_RESIDENTS + INTEGER_SIZE * (letter - '@'));
}

/* An array starts with the size of its header, and then that of each dimension. */
static uint32_t count_elements(const struct machine *machine, uint16_t array, uint32_t offset)
{
    uint32_t count = 1;
    for (; offset < byte_of(machine, array) && count < BASIC_RAM_SIZE; offset += 2) {
        count *= word_of(machine, array + offset);
    }
    return count < BASIC_RAM_SIZE ? count : 0;
}

static struct variable read_entry(const struct machine *machine, char first, uint32_t entry,
                                  struct arena *arena)
{
    struct buffer name = {0};
    uint32_t at = entry + LINK_SIZE;
    for (buffer_add_byte(&name, first); byte_of(machine, at) && name.length < UINT8_MAX; at++) {
        buffer_add_byte(&name, byte_of(machine, at));
    }
    bool is_array = name.bytes[name.length - 1] == '(';
    struct variable variable =
        scalar_at(arena_printf(arena, "%s%s", buffer_text(&name), is_array ? ")" : ""), at + 1);
    if (is_array) {
        variable.kind = VARIABLE_BASIC_ARRAY;
        variable.length *= count_elements(machine, at + 1, 1);
        variable.length += byte_of(machine, at + 1);
    }
    buffer_free(&name);
    return variable;
}

static bool is_variable_name(const char *name)
{
    while (is_name_byte(*name)) {
        name++;
    }
    name += *name == '%' || *name == '$';
    return !*name || strcmp(name, "()") == 0;
}

/* A list has been overwritten from the first bad name, or link that does not lead upwards. */
static void list_heap(const struct machine *machine, struct arena *arena, variable_list *list)
{
    for (int first = 'A'; first <= 'z'; first++) {
        uint32_t last = AT_LISTS + LINK_SIZE * (first - '@');
        for (uint32_t entry;
             (entry = word_of(machine, last)) > last && entry < word_of(machine, AT_HEAP_END);
             last = entry) {
            struct variable variable = read_entry(machine, (char)first, entry, arena);
            if (!is_variable_name(variable.name)) {
                break;
            }
            *VECTOR_ADD(*list) = variable;
        }
    }
}

static int32_t integer_at(const struct machine *machine, uint16_t address)
{
    return (int32_t)(word_of(machine, address) | (uint32_t)word_of(machine, address + 2) << 16);
}

void basic_variables_list(const struct machine *machine, struct arena *arena, variable_list *list)
{
    for (int letter = 'A'; letter <= 'Z'; letter++) {
        struct variable variable = resident((char)letter, arena);
        if (integer_at(machine, variable.anchor.address)) {
            *VECTOR_ADD(*list) = variable;
        }
    }
    list_heap(machine, arena, list);
}

void basic_variables_list_elements(const struct machine *machine, const struct variable *array,
                                   struct arena *arena, variable_list *list)
{
    uint16_t start = array->anchor.address;
    uint32_t header_size = byte_of(machine, start);
    uint32_t count = count_elements(machine, start, 1);
    struct buffer name = {0};
    for (uint32_t index = 0; index < count; index++) {
        name.length = 0;
        buffer_add(&name, array->name, strlen(array->name) - strlen(")"));
        uint32_t rest = index;
        for (uint32_t offset = 1; offset < header_size; offset += 2) {
            uint32_t stride = larger(1, count_elements(machine, start, offset + 2));
            buffer_printf(&name, "%s%u", offset > 1 ? "," : "", (unsigned)(rest / stride));
            rest %= stride;
        }
        *VECTOR_ADD(*list) = scalar_at(arena_printf(arena, "%s)", buffer_text(&name)),
                                       start + header_size + index * size_of(array->name));
    }
    buffer_free(&name);
}

bool basic_variables_find(const struct machine *machine, const char *name, struct arena *arena,
                          struct variable *variable)
{
    if (*name >= '@' && *name <= 'Z' && strcmp(name + 1, "%") == 0) {
        *variable = resident(*name, arena);
        return true;
    }
    variable_list list = {0};
    list_heap(machine, arena, &list);
    bool is_found = false;
    for (size_t i = 0; i < list.count && !is_found; i++) {
        struct variable each = list.items[i];
        is_found = strcmp(each.name, name) == 0;
        if (is_found) {
            *variable = each;
        } else if (each.kind == VARIABLE_BASIC_ARRAY &&
                   strncmp(each.name, name, strlen(each.name) - strlen(")")) == 0) {
            basic_variables_list_elements(machine, &each, arena, &list);
        }
    }
    free(list.items);
    return is_found;
}

static void add_string(const struct machine *machine, uint16_t address, struct buffer *out)
{
    buffer_add_byte(out, '"');
    for (int i = 0; i < byte_of(machine, address + STRING_LENGTH_OFFSET); i++) {
        uint8_t byte = byte_of(machine, word_of(machine, address) + i);
        if (byte >= ' ' && byte <= '~') {
            buffer_add_byte(out, byte);
        } else {
            buffer_printf(out, "\\x%02X", byte);
        }
    }
    buffer_add_byte(out, '"');
}

void basic_variable_add_value(const struct machine *machine, const struct variable *variable,
                              struct buffer *out)
{
    uint16_t address = variable->anchor.address;
    if (variable->kind == VARIABLE_BASIC_ARRAY) {
        buffer_printf(out, "%u elements", (unsigned)count_elements(machine, address, 1));
    } else if (suffix_of(variable->name) == '$') {
        add_string(machine, address, out);
    } else if (suffix_of(variable->name) == '%') {
        buffer_printf(out, "%d", (int)integer_at(machine, address));
    } else {
        uint64_t packed = 0;
        for (int i = 0; i < REAL_SIZE; i++) {
            packed = packed << 8 | byte_of(machine, address + i);
        }
        buffer_printf(out, "%.9G", real_unpack(packed));
    }
}

static size_t name_length(const char *text)
{
    size_t length = *text == '@';
    while (is_name_byte(text[length])) {
        length++;
    }
    return length + (length && text[length] == '%');
}

/* Returns how much of the text names a number, or else 0. */
static size_t find_number(const struct machine *machine, const char *text, struct arena *arena,
                          struct variable *variable)
{
    size_t length = name_length(text);
    bool may_be_symbol = !length || text[length - 1] != '%';
    if (text[length] == '$' || (may_be_symbol && !machine_basic_line(machine))) {
        return 0;
    }
    if (text[length] == '(' && strchr(text, ')')) {
        length = strchr(text, ')') + 1 - text;
    }
    bool is_found = basic_variables_find(machine, arena_copy(arena, text, length), arena, variable);
    return is_found && variable->kind == VARIABLE_BASIC ? length : 0;
}

/* A word that names no variable, with anything in it that might look like one. */
static size_t other_word_length(const char *text)
{
    if (strncasecmp(text, "REG(", strlen("REG(")) == 0 ||
        strncasecmp(text, "FLAG(", strlen("FLAG(")) == 0) {
        return strcspn(text, ")");
    }
    if (*text == '"' || *text == '\'') {
        const char *end = strchr(text + 1, *text);
        return end ? end + 1 - text : 1;
    }
    return strchr("&$.", *text) ? 1 + name_length(text + 1) : later(1, name_length(text));
}

void basic_variables_substitute(const struct machine *machine, const char *text, struct buffer *out)
{
    struct arena arena = {0};
    while (*text) {
        struct variable variable;
        size_t length = name_length(text) ? find_number(machine, text, &arena, &variable) : 0;
        if (length) {
            buffer_add_byte(out, '(');
            basic_variable_add_value(machine, &variable, out);
            buffer_add_byte(out, ')');
        } else {
            length = other_word_length(text);
            buffer_add(out, text, length);
        }
        text += length;
    }
    arena_free(&arena);
}

bool basic_variable_encode(const struct variable *variable, double number,
                           uint8_t bytes[BASIC_NUMBER_SIZE], struct diagnostics *diagnostics)
{
    bool is_real = !suffix_of(variable->name);
    if (variable->kind == VARIABLE_BASIC_ARRAY || suffix_of(variable->name) == '$') {
        return diag_error(diagnostics, NO_PLACE, "of BASIC's variables, only a number can be set");
    }
    /* Adding rounds it to a real, if there is one. */
    number = is_real ? real_add(number, 0) : trunc(number);
    if (is_real ? !isfinite(number) : !(number >= INT32_MIN && number <= UINT32_MAX)) {
        return diag_error(diagnostics, NO_PLACE, "that is too big for %s", variable->name);
    }
    uint64_t packed = is_real ? real_pack(number) : (uint64_t)(int64_t)number;
    for (int i = 0; i < REAL_SIZE; i++) {
        bytes[i] = packed >> 8 * (is_real ? REAL_SIZE - 1 - i : i);
    }
    return true;
}
