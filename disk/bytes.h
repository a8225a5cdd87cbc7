/* How both machines store things: little-endian words, and names padded with spaces. */
#ifndef TWIN8_DISK_BYTES_H
#define TWIN8_DISK_BYTES_H

#include <stdint.h>
#include <string.h>

static inline uint32_t word_at(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8;
}

static inline void set_word_at(uint8_t *bytes, uint32_t word)
{
    bytes[0] = word & 0xFF;
    bytes[1] = word >> 8 & 0xFF;
}

static inline void set_long_at(uint8_t *bytes, uint32_t value)
{
    set_word_at(bytes, value);
    set_word_at(bytes + 2, value >> 16);
}

/* `name` has room for `size` characters and a terminator. A zero byte also ends the name. */
static inline void read_padded_name(char *name, const void *field, size_t size)
{
    size_t length = strnlen(field, size);
    memcpy(name, field, length);
    while (length > 0 && name[length - 1] == ' ') {
        length--;
    }
    name[length] = 0;
}

static inline void write_padded_name(uint8_t *field, const char *name, size_t size)
{
    memset(field, ' ', size);
    memcpy(field, name, strnlen(name, size));
}

#endif
