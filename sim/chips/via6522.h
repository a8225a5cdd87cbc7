/*
 * A 6522 VIA: two ports with their control lines, two timers, the shift register and the interrupt
 * logic. Not modelled: the clock and data that shifting puts on CB1 and CB2, and the reloading of
 * T2's low byte while it paces the shift register.
 *
 * The timers do not count down. Each keeps the tick in which it will expire, and its count is
 * worked out when it is read. Time is in ticks of the chip's clock, and must not run backwards. All
 * zeros is not a valid chip.
 *
 * Evidence: the via- cases in tests/cases/bbc-machine were recorded on jsbeeb and beebjit, and
 * tests/jsbeeb compares random accesses with jsbeeb. Neither of those shifts, so shifting follows
 * the data sheet alone, and its flag may be a tick or two out.
 */
#ifndef TWIN8_SIM_CHIPS_VIA6522_H
#define TWIN8_SIM_CHIPS_VIA6522_H

#include <stdbool.h>
#include <stdint.h>

enum via_register {
    VIA_PORT_B,
    VIA_PORT_A,
    VIA_DDRB,
    VIA_DDRA,
    VIA_T1_LOW,
    VIA_T1_HIGH,
    VIA_T1_LATCH_LOW,
    VIA_T1_LATCH_HIGH,
    VIA_T2_LOW,
    VIA_T2_HIGH,
    VIA_SHIFT,
    VIA_ACR,
    VIA_PCR,
    VIA_IFR,
    VIA_IER,
    VIA_PORT_A_QUIETLY, /* with no handshake */
    VIA_REGISTER_COUNT
};

enum via_side { VIA_A, VIA_B };

struct via_port {
    uint8_t output;
    uint8_t direction;
    uint8_t pulled_low; /* an input: the pins that something outside holds at 0 */
    uint8_t latched;
    bool control1;
    bool control2;
};

struct via_timer {
    uint64_t expiry; /* the tick in which the counter reads &FFFF */
    uint64_t fired;  /* the last tick in which it set its flag */
    uint16_t latch;
    bool is_armed;
};

struct via_shifter {
    uint64_t next_tick; /* in which a bit moves; UINT64_MAX if no clock in the chip will move one */
    uint8_t value;
    uint8_t bits_left; /* before the flag is set */
};

struct via {
    uint64_t tick;
    struct via_port ports[2];
    struct via_timer t1;
    struct via_timer t2;
    uint16_t t2_pulses; /* T2's counter, while it counts pulses on PB6 */
    bool t1_output;     /* for PB7 */
    struct via_shifter shifter;
    uint8_t acr;
    uint8_t pcr;
    uint8_t flags;
    uint8_t enables;
};

/* All that an access to a port, IFR or IER can change, unless T2 counts pulses. */
struct via_levels {
    struct via_port ports[2];
    uint8_t flags;
    uint8_t enables;
};

void via_init(struct via *via);

void via_run_to(struct via *via, uint64_t tick);

/* Both act at the end of the tick last run to. */
uint8_t via_read(struct via *via, enum via_register reg);
void via_write(struct via *via, enum via_register reg, uint8_t value);

/* As via_write(), for a port or its direction. Those do not depend on the time. */
void via_write_port(struct via *via, enum via_register reg, uint8_t value);

/* Drive CA1 or CB1, and CA2 or CB2. */
void via_set_control1(struct via *via, enum via_side side, bool level);
void via_set_control2(struct via *via, enum via_side side, bool level);

/* Whether a write to that side's port makes CA2 or CB2 go low and come back. */
bool via_pulses_control2(const struct via *via, enum via_side side);

static inline uint8_t via_pins(const struct via *via, enum via_side side)
{
    const struct via_port *port = &via->ports[side];
    return (port->output | ~port->direction) & ~port->pulled_low;
}

static inline bool via_irq(const struct via *via)
{
    return via->flags & via->enables;
}

static inline struct via_levels via_levels(const struct via *via)
{
    return (struct via_levels){{via->ports[VIA_A], via->ports[VIA_B]}, via->flags, via->enables};
}

/* Before this tick, the access depends on the levels and changes nothing else. It may be 0. */
uint64_t via_steady_until(const struct via *via, enum via_register reg, bool is_write);

/* Left alone, it raises no IRQ before this tick. UINT64_MAX for never. */
uint64_t via_next_irq_tick(const struct via *via);

#endif
