/* CRC-16-CCITT, which guards a disk's sectors and a tape's blocks. */
#ifndef TWIN8_DISK_CRC_H
#define TWIN8_DISK_CRC_H

#include <stddef.h>
#include <stdint.h>

/* Carries `crc` on through the bytes. */
static inline uint16_t crc_ccitt(uint16_t crc, const uint8_t *bytes, size_t length)
{
    enum { POLYNOMIAL = 0x1021, TOP_BIT = 0x8000 };
    for (size_t i = 0; i < length; i++) {
        crc ^= bytes[i] << 8;
        for (int bit = 0; bit < 8; bit++) {
            crc = crc & TOP_BIT ? crc << 1 ^ POLYNOMIAL : crc << 1;
        }
    }
    return crc;
}

#endif
