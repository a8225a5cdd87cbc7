#include "verify/json.h"

json_t *json_from_text(const char *text)
{
    json_t *string = json_string(text);
    if (string) {
        return string;
    }
    struct buffer utf8 = {0};
    for (const uint8_t *byte = (const uint8_t *)text; *byte; byte++) {
        if (*byte >= 0x80) {
            buffer_add_byte(&utf8, 0xC0 | *byte >> 6);
        }
        buffer_add_byte(&utf8, *byte >= 0x80 ? *byte & 0xBF : *byte);
    }
    string = json_string(buffer_text(&utf8));
    buffer_free(&utf8);
    return string;
}

static int append(const char *text, size_t length, void *out)
{
    buffer_add(out, text, length);
    return 0;
}

void json_write(struct buffer *out, json_t *value, size_t flags)
{
    json_dump_callback(value, append, out, flags | JSON_ENCODE_ANY);
    json_decref(value);
}
