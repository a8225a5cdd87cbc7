/* A growable run of bytes. All zeros is an empty buffer. */
#ifndef TWIN8_BASE_BUFFER_H
#define TWIN8_BASE_BUFFER_H

#include "base/printf_format.h"

#include <stddef.h>
#include <stdint.h>

struct buffer {
    uint8_t *bytes;
    size_t length;
    size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes and returns where they go. The length is unchanged. */
static inline uint8_t *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (extra >= buffer->capacity - buffer->length) {
        buffer_grow(buffer, extra);
    }
    return buffer->bytes + buffer->length;
}

static inline void buffer_add_byte(struct buffer *buffer, uint8_t byte)
{
    uint8_t *end = buffer_reserve(buffer, 1);
    buffer->length++;
    *end = byte;
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add_repeated(struct buffer *buffer, uint8_t byte, size_t count);
void buffer_add_text(struct buffer *buffer, const char *text);

/* In decimal, after spaces if it is narrower than `width`. It is far quicker than printf. */
void buffer_add_number(struct buffer *buffer, uint64_t number, size_t width);

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_FORMAT(2, 3);

/* The contents as a C string, valid until the next change. */
const char *buffer_text(struct buffer *buffer);

void buffer_free(struct buffer *buffer);

#endif
