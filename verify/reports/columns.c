#include "verify/reports/columns.h"

void column_end(struct buffer *out, size_t start, size_t width)
{
    size_t length = out->length - start;
    buffer_add_repeated(out, ' ', length < width ? width - length + 1 : 1);
}

void column_decimal(struct buffer *out, uint64_t number, size_t width)
{
    buffer_add_number(out, number, width);
    buffer_add_byte(out, ' ');
}

void column_hex(struct buffer *out, unsigned number, int digits)
{
    uint8_t *text = buffer_reserve(out, digits);
    out->length += digits;
    for (int i = digits - 1; i >= 0; i--, number >>= 4) {
        text[i] = "0123456789ABCDEF"[number & 15];
    }
}

void column_end_line(struct buffer *out)
{
    while (out->length && out->bytes[out->length - 1] == ' ') {
        out->length--;
    }
    buffer_add_byte(out, '\n');
}
