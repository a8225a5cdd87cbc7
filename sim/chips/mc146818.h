/*
 * The MC146818 clock chip, as 64 bytes of battery-backed RAM behind a multiplexed bus. The clock
 * stands still, so that runs repeat. All zeros is a chip with an empty memory.
 */
#ifndef TWIN8_SIM_CHIPS_MC146818_H
#define TWIN8_SIM_CHIPS_MC146818_H

#include <stdbool.h>
#include <stdint.h>

enum { MC146818_SIZE = 64, MC146818_FIRST_USER_BYTE = 14 };

/* The bits are those by which the Master drives them. */
enum mc146818_pin {
    MC146818_READ = 0x02,
    MC146818_DATA_STROBE = 0x04,
    MC146818_ENABLE = 0x40,
    MC146818_ADDRESS_STROBE = 0x80,
};

struct mc146818 {
    uint8_t bytes[MC146818_SIZE];
    uint8_t address;
    uint8_t pins; /* those that are high */
};

/* Each strobe takes what is on the bus as it falls. Returns the bus as the chip leaves it. */
static inline uint8_t mc146818_drive(struct mc146818 *chip, uint8_t pins, uint8_t bus)
{
    uint8_t fallen = chip->pins & ~pins;
    chip->pins = pins;
    if (!(pins & MC146818_ENABLE)) {
        return bus;
    }
    if (fallen & MC146818_ADDRESS_STROBE) {
        chip->address = bus % MC146818_SIZE;
    }
    if ((fallen & MC146818_DATA_STROBE) && !(pins & MC146818_READ)) {
        chip->bytes[chip->address] = bus;
    }
    bool is_read = pins == (MC146818_ENABLE | MC146818_READ | MC146818_DATA_STROBE);
    return is_read ? bus & chip->bytes[chip->address] : bus;
}

#endif
