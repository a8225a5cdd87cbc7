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

/* Makes room for `extra` more bytes and returns where they go. The length is unchanged. */
uint8_t *buffer_reserve(struct buffer *buffer, size_t extra);

void buffer_add(struct buffer *buffer, const void *bytes, size_t length);
void buffer_add_byte(struct buffer *buffer, uint8_t byte);
void buffer_add_repeated(struct buffer *buffer, uint8_t byte, size_t count);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_FORMAT(2, 3);

/* The contents as a C string, valid until the next change. */
const char *buffer_text(struct buffer *buffer);

void buffer_free(struct buffer *buffer);

#endif
