#include "editor/json_reader.h"

#include "base/buffer.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LONG_STRING = 4096, CODE_ESCAPE_LENGTH = 6 };

/* Jansson reads the message with this in place of the long string. */
#define MARK "\\u0000"

/* The code of a \uXXXX; negative if there is none. */
static long read_code(const char *text, const char *end)
{
    if (end - text < CODE_ESCAPE_LENGTH || text[0] != '\\' || text[1] != 'u') {
        return -1;
    }
    char digits[5] = "";
    for (int i = 0; i < 4; i++) {
        if (!isxdigit((uint8_t)text[2 + i])) {
            return -1;
        }
        digits[i] = text[2 + i];
    }
    return strtol(digits, NULL, 16);
}

static void add_as_utf8(struct buffer *out, long code)
{
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int tails = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_add_byte(out, leads[tails] | code >> 6 * tails);
    while (tails-- > 0) {
        buffer_add_byte(out, 0x80 | (code >> 6 * tails & 0x3F));
    }
}

/* Returns what follows the escape, or NULL. Half a surrogate pair is left to fail as UTF-8. */
static const char *decode_escape(const char *text, const char *end, struct buffer *out)
{
    static const char meanings[UINT8_MAX + 1] = {
        ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
    };
    if (end - text >= 2 && meanings[(uint8_t)text[1]]) {
        buffer_add_byte(out, meanings[(uint8_t)text[1]]);
        return text + 2;
    }
    long code = read_code(text, end);
    if (code < 0) {
        return NULL;
    }
    text += CODE_ESCAPE_LENGTH;
    long low = read_code(text, end);
    if (code >= 0xD800 && code < 0xDC00 && low >= 0xDC00 && low < 0xE000) {
        code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
        text += CODE_ESCAPE_LENGTH;
    }
    add_as_utf8(out, code);
    return text;
}

static bool stands_for_itself(uint8_t byte)
{
    return byte >= ' ' && byte != '"' && byte != '\\';
}

/* From after its opening quote. Returns its closing quote, or NULL if it is not valid. */
static const char *decode_string(const char *text, const char *end, struct buffer *out)
{
    out->length = 0;
    while (text && text < end && *text != '"') {
        const char *start = text;
        while (text < end && stands_for_itself(*text)) {
            text++;
        }
        if (text > start) {
            buffer_add(out, start, text - start);
        } else {
            text = *text == '\\' ? decode_escape(text, end, out) : NULL;
        }
    }
    return text == end ? NULL : text;
}

/* Copies the text with the mark for its first long string. False if it has none, or is unusual. */
static bool take_long_string(const char *text, const char *end, struct buffer *rest,
                             struct buffer *string)
{
    const char *open = memchr(text, '"', end - text);
    while (open) {
        const char *close = decode_string(open + 1, end, string);
        if (!close) {
            return false;
        }
        if (string->length >= LONG_STRING) {
            buffer_add(rest, text, open + 1 - text);
            buffer_add_text(rest, MARK);
            buffer_add(rest, close, end - close);
            const char *first = strstr(buffer_text(rest), MARK);
            return first && !strstr(first + 1, MARK);
        }
        open = memchr(close + 1, '"', end - (close + 1));
    }
    return false;
}

static json_t *find_mark(json_t *value)
{
    if (json_string_length(value) == 1 && *json_string_value(value) == '\0') {
        return value;
    }
    json_t *found = NULL;
    for (size_t i = 0; !found && i < json_array_size(value); i++) {
        found = find_mark(json_array_get(value, i));
    }
    for (void *member = json_object_iter(value); !found && member;
         member = json_object_iter_next(value, member)) {
        found = find_mark(json_object_iter_value(member));
    }
    return found;
}

/* NULL if it has no long string, or has a fault, which Jansson can then describe. */
static json_t *read_with_long_string(const char *text, size_t length)
{
    struct buffer rest = {0};
    struct buffer string = {0};
    json_t *value = NULL;
    if (take_long_string(text, text + length, &rest, &string)) {
        value = json_loadb(buffer_text(&rest), rest.length, JSON_ALLOW_NUL, NULL);
    }
    if (value && json_string_setn(find_mark(value), buffer_text(&string), string.length) != 0) {
        json_decref(value);
        value = NULL;
    }
    buffer_free(&rest);
    buffer_free(&string);
    return value;
}

json_t *json_read(const char *text, size_t length, json_error_t *error)
{
    json_t *value = length > LONG_STRING ? read_with_long_string(text, length) : NULL;
    return value ? value : json_loadb(text, length, JSON_ALLOW_NUL, error);
}
