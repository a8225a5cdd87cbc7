/* The state of the devices in the Model B and the Master. Private to the Acorn machines. */
#ifndef TWIN8_SIM_ACORN_BBC_H
#define TWIN8_SIM_ACORN_BBC_H

#include "sim/acorn/bbc_video.h"
#include "sim/chips/mc146818.h"
#include "sim/chips/via6522.h"

/* The analogue converter, and the first joystick. The second stays centred. */
struct bbc_adc {
    uint64_t finish_cycle; /* UINT64_MAX when it is idle */
    uint8_t status;
    uint16_t result;
    uint8_t joystick; /* a bit for each of its keys that is down */
};

struct bbc {
    struct via system_via;
    struct via user_via;
    struct bbc_video video;
    struct bbc_adc adc;
    struct mc146818 clock;
    uint64_t next_other_event; /* of any device but the video */
    uint8_t latch;             /* the addressable latch on the system VIA's port B */
    uint8_t rows_with_keys_down;
    uint8_t serial_control;
    bool is_fdc_in_reset;
    bool nmi;
};

/* What a loop that scans the keyboard or pages a ROM can change. It has no padding. */
struct bbc_levels {
    struct via_levels system_via;
    struct via_levels user_via;
    struct mc146818 clock;
    uint8_t latch;
    uint8_t romsel;
};

#endif
