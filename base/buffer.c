#include "base/buffer.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void buffer_grow(struct buffer *buffer, size_t extra)
{
    buffer->capacity = 2 * buffer->length + extra + 64;
    buffer->bytes = memory_resize(buffer->bytes, buffer->capacity);
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t length)
{
    if (length) {
        memcpy(buffer_reserve(buffer, length), bytes, length);
        buffer->length += length;
    }
}

void buffer_add_repeated(struct buffer *buffer, uint8_t byte, size_t count)
{
    memset(buffer_reserve(buffer, count), byte, count);
    buffer->length += count;
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_number(struct buffer *buffer, uint64_t number, size_t width)
{
    size_t length = 1;
    for (uint64_t rest = number / 10; rest; rest /= 10) {
        length++;
    }
    if (length < width) {
        buffer_add_repeated(buffer, ' ', width - length);
    }
    uint8_t *digits = buffer_reserve(buffer, length);
    buffer->length += length;
    for (; length > 0; number /= 10) {
        digits[--length] = '0' + number % 10;
    }
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    size_t room = 128;
    for (;;) {
        va_list arguments;
        va_start(arguments, format);
        size_t length = vsnprintf((char *)buffer_reserve(buffer, room), room, format, arguments);
        va_end(arguments);
        if (length < room) {
            buffer->length += length;
            return;
        }
        room = length + 1;
    }
}

const char *buffer_text(struct buffer *buffer)
{
    *buffer_reserve(buffer, 1) = 0;
    return (const char *)buffer->bytes;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
