/*
 * The MC146818 clock chip, as 64 bytes of battery-backed RAM behind a multiplexed bus. The clock
 * stands still, so that runs repeat. All zeros is a chip with an empty memory.
 */
#ifndef TWIN8_SIM_CHIPS_MC146818_H
#define TWIN8_SIM_CHIPS_MC146818_H

#include <stdbool.h>
#include <stdint.h>

enum { MC146818_SIZE = 64, MC146818_FIRST_USER_BYTE = 14 };

struct mc146818_pins {
    bool is_enabled;
    bool address_strobe;
    bool data_strobe;
    bool is_read;
};

struct mc146818 {
    uint8_t bytes[MC146818_SIZE];
    uint8_t address;
    struct mc146818_pins pins;
};

/* Each strobe takes what is on the bus as it falls. */
static inline void mc146818_set_pins(struct mc146818 *chip, struct mc146818_pins pins, uint8_t bus)
{
    if (pins.is_enabled && chip->pins.address_strobe && !pins.address_strobe) {
        chip->address = bus % MC146818_SIZE;
    }
    if (pins.is_enabled && chip->pins.data_strobe && !pins.data_strobe && !pins.is_read) {
        chip->bytes[chip->address] = bus;
    }
    chip->pins = pins;
}

/* &FF unless the chip is driving the bus. */
static inline uint8_t mc146818_output(const struct mc146818 *chip)
{
    const struct mc146818_pins *pins = &chip->pins;
    bool drives = pins->is_enabled && pins->is_read && pins->data_strobe && !pins->address_strobe;
    return drives ? chip->bytes[chip->address] : 0xFF;
}

#endif
