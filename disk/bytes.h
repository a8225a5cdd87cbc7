/* Little-endian words, as both machines store them. */
#ifndef TWIN8_DISK_BYTES_H
#define TWIN8_DISK_BYTES_H

#include <stdint.h>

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

#endif
