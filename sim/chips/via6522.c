#include "sim/chips/via6522.h"

enum {
    FLAG_CA2 = 0x01,
    FLAG_CA1 = 0x02,
    FLAG_SHIFT = 0x04,
    FLAG_CB2 = 0x08,
    FLAG_CB1 = 0x10,
    FLAG_T2 = 0x20,
    FLAG_T1 = 0x40,
    FLAG_ANY = 0x80, /* in IER: set, rather than clear */
};

enum {
    ACR_LATCH_A = 0x01, /* and the next bit for port B */
    ACR_SHIFT_MODE = 0x1C,
    ACR_T2_COUNTS_PULSES = 0x20,
    ACR_T1_FREE_RUNS = 0x40,
    ACR_T1_DRIVES_PB7 = 0x80,
};

/* Which way the shift register moves, and what clocks it, as those bits of the ACR have it. */
enum shift_mode {
    SHIFT_OFF = 0x00,
    SHIFT_IN_BY_T2 = 0x04,
    SHIFT_IN_BY_CLOCK = 0x08,
    SHIFT_IN_BY_CB1 = 0x0C,
    SHIFT_OUT_FOR_EVER = 0x10, /* by T2, and with no flag */
    SHIFT_OUT_BY_T2 = 0x14,
    SHIFT_OUT_BY_CLOCK = 0x18,
    SHIFT_OUT_BY_CB1 = 0x1C,
};

/* What a side's half of the PCR does with CA2 or CB2, in its upper three bits. */
enum control2_mode {
    INPUT_FALLING,
    INDEPENDENT_FALLING,
    INPUT_RISING,
    INDEPENDENT_RISING,
    OUTPUT_HANDSHAKE,
    OUTPUT_PULSE,
    OUTPUT_LOW,
    OUTPUT_HIGH,
};

enum {
    PB6 = 0x40,
    PB7 = 0x80,
    /* A timer spends one tick loading and one at &FFFF, besides its count. */
    RELOAD_TICKS = 2,
    SHIFT_BITS = 8,
};

void via_init(struct via *via)
{
    struct via_timer timer = {.expiry = UINT16_MAX + 1, .fired = UINT64_MAX, .latch = UINT16_MAX};
    *via = (struct via){
        .t1 = timer,
        .t2 = timer,
        .t1_output = true,
        .shifter.next_tick = UINT64_MAX,
    };
}

static bool counts_pulses(const struct via *via)
{
    return via->acr & ACR_T2_COUNTS_PULSES;
}

/*
 * If T1 expires in the last tick, it is not reloaded yet: the chip reads the latch one tick later,
 * so a write in between still counts.
 */
static void run_t1_to(struct via *via, uint64_t tick)
{
    struct via_timer *t1 = &via->t1;
    uint64_t period = t1->latch + RELOAD_TICKS;
    if (t1->expiry == via->tick) {
        t1->expiry += period;
    }
    if (t1->expiry > tick) {
        return;
    }
    if (t1->is_armed) {
        t1->is_armed = via->acr & ACR_T1_FREE_RUNS;
        uint64_t repeats = t1->is_armed ? (tick - t1->expiry) / period : 0;
        t1->fired = t1->expiry + repeats * period;
        via->t1_output ^= repeats % 2 == 0;
        via->flags |= FLAG_T1;
    }
    t1->expiry += (tick - t1->expiry + period - 1) / period * period;
}

static bool t2_will_fire(const struct via *via)
{
    return via->t2.is_armed && !counts_pulses(via);
}

static enum shift_mode shift_mode(const struct via *via)
{
    return via->acr & ACR_SHIFT_MODE;
}

/* A bit takes two edges of the shift clock. They come with each tick, or as T2's low byte ends. */
static unsigned ticks_per_bit(const struct via *via)
{
    bool is_by_clock =
        shift_mode(via) == SHIFT_IN_BY_CLOCK || shift_mode(via) == SHIFT_OUT_BY_CLOCK;
    return 2 * (is_by_clock ? 1 : (via->t2.latch & 0xFF) + RELOAD_TICKS);
}

/* Bits that go out also come round to bit 0. Bits that come in are 1s, as nothing drives CB2. */
static void shift_one_bit(struct via *via)
{
    struct via_shifter *shifter = &via->shifter;
    bool is_out = shift_mode(via) >= SHIFT_OUT_FOR_EVER;
    shifter->value = shifter->value << 1 | (is_out ? shifter->value >> (SHIFT_BITS - 1) : 1);
    if (shifter->bits_left == 0 || shift_mode(via) == SHIFT_OUT_FOR_EVER) {
        return;
    }
    shifter->bits_left--;
    if (shifter->bits_left == 0) {
        via->flags |= FLAG_SHIFT;
    }
}

static __attribute__((noinline)) void run_shifter_to(struct via *via, uint64_t tick)
{
    struct via_shifter *shifter = &via->shifter;
    uint64_t period = ticks_per_bit(via);
    if (shift_mode(via) == SHIFT_OUT_FOR_EVER) {
        uint64_t turn = period * SHIFT_BITS;
        shifter->next_tick += (tick - shifter->next_tick) / turn * turn;
    }
    while (shifter->next_tick <= tick) {
        shift_one_bit(via);
        shifter->next_tick = shifter->bits_left > 0 ? shifter->next_tick + period : UINT64_MAX;
    }
}

static void schedule_shift(struct via *via)
{
    enum shift_mode mode = shift_mode(via);
    bool has_own_clock = mode != SHIFT_OFF && mode != SHIFT_IN_BY_CB1 && mode != SHIFT_OUT_BY_CB1;
    bool is_moving = has_own_clock && via->shifter.bits_left > 0;
    via->shifter.next_tick = is_moving ? via->tick + 1 + ticks_per_bit(via) : UINT64_MAX;
}

/* A read of the register starts a byte, just as a write does. */
static void start_shifting(struct via *via)
{
    via->flags &= ~FLAG_SHIFT;
    via->shifter.bits_left = shift_mode(via) == SHIFT_OFF ? 0 : SHIFT_BITS;
    schedule_shift(via);
}

static uint64_t shift_flag_tick(const struct via *via)
{
    const struct via_shifter *shifter = &via->shifter;
    if (shifter->next_tick == UINT64_MAX || shift_mode(via) == SHIFT_OUT_FOR_EVER) {
        return UINT64_MAX;
    }
    return shifter->next_tick + (uint64_t)(shifter->bits_left - 1) * ticks_per_bit(via);
}

void via_run_to(struct via *via, uint64_t tick)
{
    if (tick == via->tick) {
        return;
    }
    run_t1_to(via, tick);
    if (via->t2.expiry <= tick && t2_will_fire(via)) {
        via->t2.is_armed = false;
        via->t2.fired = via->t2.expiry;
        via->flags |= FLAG_T2;
    }
    via->tick = tick;
    if (via->shifter.next_tick <= tick) {
        run_shifter_to(via, tick);
    }
}

static inline uint64_t next_tick_to_set(const struct via *via, uint8_t awaited)
{
    uint64_t tick = UINT64_MAX;
    if ((awaited & FLAG_T1) && via->t1.is_armed) {
        tick = via->t1.expiry > via->tick ? via->t1.expiry : via->tick + 1;
    }
    if ((awaited & FLAG_T2) && t2_will_fire(via) && via->t2.expiry < tick) {
        tick = via->t2.expiry;
    }
    if ((awaited & FLAG_SHIFT) && shift_flag_tick(via) < tick) {
        tick = shift_flag_tick(via);
    }
    return tick;
}

uint64_t via_next_irq_tick(const struct via *via)
{
    return next_tick_to_set(via, via->enables & ~via->flags);
}

static bool uses_only_levels(const struct via *via, enum via_register reg)
{
    if (reg == VIA_PORT_B || reg == VIA_DDRB) {
        return !(via->acr & (ACR_T1_DRIVES_PB7 | ACR_T2_COUNTS_PULSES)) &&
               !via_pulses_control2(via, VIA_B);
    }
    return reg == VIA_PORT_A || reg == VIA_DDRA || reg >= VIA_IFR;
}

/* A read cannot tell that a flag has been set again, but a write then fails to clear it. */
uint64_t via_steady_until(const struct via *via, enum via_register reg, bool is_write)
{
    uint8_t awaited = is_write && reg == VIA_IFR ? UINT8_MAX : ~via->flags;
    return uses_only_levels(via, reg) ? next_tick_to_set(via, awaited) : 0;
}

static uint16_t count_of(const struct via *via, const struct via_timer *timer)
{
    return timer->expiry - via->tick - 1;
}

static uint16_t t2_count(const struct via *via)
{
    return counts_pulses(via) ? via->t2_pulses : count_of(via, &via->t2);
}

/* No access can clear a timer's flag in the tick that sets it, in jsbeeb or in beebjit. */
static void clear_flags(struct via *via, uint8_t flags)
{
    if (via->t1.fired == via->tick) {
        flags &= ~FLAG_T1;
    }
    if (via->t2.fired == via->tick) {
        flags &= ~FLAG_T2;
    }
    via->flags &= ~flags;
}

static void start_timer(struct via *via, struct via_timer *timer, uint8_t flag)
{
    timer->expiry = via->tick + timer->latch + RELOAD_TICKS;
    timer->is_armed = true;
    clear_flags(via, flag);
}

static unsigned side_pcr(const struct via *via, enum via_side side)
{
    return (side == VIA_A ? via->pcr : via->pcr >> 4) & 0x0F;
}

static enum control2_mode control2_mode(const struct via *via, enum via_side side)
{
    return side_pcr(via, side) >> 1;
}

static uint8_t control1_flag(enum via_side side)
{
    return side == VIA_A ? FLAG_CA1 : FLAG_CB1;
}

static uint8_t control2_flag(enum via_side side)
{
    return side == VIA_A ? FLAG_CA2 : FLAG_CB2;
}

static bool latches_input(const struct via *via, enum via_side side)
{
    return via->acr & ACR_LATCH_A << side;
}

void via_set_control1(struct via *via, enum via_side side, bool level)
{
    struct via_port *port = &via->ports[side];
    bool active_level = side_pcr(via, side) & 1;
    if (level != port->control1 && level == active_level) {
        via->flags |= control1_flag(side);
        if (latches_input(via, side)) {
            port->latched = via_pins(via, side);
        }
        if (control2_mode(via, side) == OUTPUT_HANDSHAKE) {
            port->control2 = true;
        }
    }
    enum shift_mode mode_for_edge = level ? SHIFT_IN_BY_CB1 : SHIFT_OUT_BY_CB1;
    if (side == VIA_B && level != port->control1 && shift_mode(via) == mode_for_edge) {
        shift_one_bit(via);
    }
    port->control1 = level;
}

bool via_pulses_control2(const struct via *via, enum via_side side)
{
    return control2_mode(via, side) == OUTPUT_PULSE;
}

void via_set_control2(struct via *via, enum via_side side, bool level)
{
    if (level == via->ports[side].control2) {
        return;
    }
    enum control2_mode mode = control2_mode(via, side);
    if (mode < OUTPUT_HANDSHAKE && level == (mode >= INPUT_RISING)) {
        via->flags |= control2_flag(side);
    }
    via->ports[side].control2 = level;
}

static void acknowledge_port(struct via *via, enum via_side side)
{
    enum control2_mode mode = control2_mode(via, side);
    via->flags &= ~control1_flag(side);
    if (mode != INDEPENDENT_FALLING && mode != INDEPENDENT_RISING) {
        via->flags &= ~control2_flag(side);
    }
}

static void shake_hands(struct via *via, enum via_side side)
{
    acknowledge_port(via, side);
    if (control2_mode(via, side) == OUTPUT_HANDSHAKE) {
        via->ports[side].control2 = false;
    }
}

static uint8_t port_input(const struct via *via, enum via_side side)
{
    return latches_input(via, side) ? via->ports[side].latched : via_pins(via, side);
}

/* Unlike port A, its outputs read back as they were written, whatever is on the pins. */
static uint8_t read_port_b(const struct via *via)
{
    const struct via_port *port = &via->ports[VIA_B];
    uint8_t value = (port->output & port->direction) | (port_input(via, VIA_B) & ~port->direction);
    if (via->acr & ACR_T1_DRIVES_PB7) {
        value = (value & ~PB7) | (via->t1_output ? PB7 : 0);
    }
    return value;
}

uint8_t via_read(struct via *via, enum via_register reg)
{
    switch (reg) {
    case VIA_PORT_B:
        acknowledge_port(via, VIA_B);
        return read_port_b(via);
    case VIA_PORT_A:
        acknowledge_port(via, VIA_A);
        return port_input(via, VIA_A);
    case VIA_DDRB:
        return via->ports[VIA_B].direction;
    case VIA_DDRA:
        return via->ports[VIA_A].direction;
    case VIA_T1_LOW:
        clear_flags(via, FLAG_T1);
        return count_of(via, &via->t1);
    case VIA_T1_HIGH:
        return count_of(via, &via->t1) >> 8;
    case VIA_T1_LATCH_LOW:
        return via->t1.latch;
    case VIA_T1_LATCH_HIGH:
        return via->t1.latch >> 8;
    case VIA_T2_LOW:
        clear_flags(via, FLAG_T2);
        return t2_count(via);
    case VIA_T2_HIGH:
        return t2_count(via) >> 8;
    case VIA_SHIFT:
        start_shifting(via);
        return via->shifter.value;
    case VIA_ACR:
        return via->acr;
    case VIA_PCR:
        return via->pcr;
    case VIA_IFR:
        return via->flags | (via_irq(via) ? FLAG_ANY : 0);
    case VIA_IER:
        return via->enables | FLAG_ANY;
    default:
        return port_input(via, VIA_A);
    }
}

/* Only the chip's own output can pulse PB6 here. */
static void drive_port_b(struct via *via, uint8_t output, uint8_t direction)
{
    uint8_t pins_before = via_pins(via, VIA_B);
    via->ports[VIA_B].output = output;
    via->ports[VIA_B].direction = direction;
    if (!counts_pulses(via) || !(pins_before & ~via_pins(via, VIA_B) & PB6)) {
        return;
    }
    via->t2_pulses--;
    if (via->t2_pulses == 0 && via->t2.is_armed) {
        via->flags |= FLAG_T2;
        via->t2.is_armed = false;
    }
}

/*
 * T2 changes its clock one tick late: it counts once more as it is given to PB6, and misses a tick
 * as it is given back. The case via-t2-freeze has beebjit's counts, which follow a real machine's.
 * That last count sets no flag, also as in beebjit.
 */
static void change_t2_clock(struct via *via)
{
    if (counts_pulses(via)) {
        via->t2_pulses = count_of(via, &via->t2) - 1;
    } else {
        via->t2.expiry = via->tick + via->t2_pulses + RELOAD_TICKS;
    }
}

/* The data sheet holds the flag at 0 while shifting is off. */
static void change_shift_mode(struct via *via)
{
    if (shift_mode(via) == SHIFT_OFF) {
        via->flags &= ~FLAG_SHIFT;
        via->shifter.bits_left = 0;
    }
    schedule_shift(via);
}

static void write_acr(struct via *via, uint8_t value)
{
    uint8_t changes = via->acr ^ value;
    via->acr = value;
    if (changes & ACR_T2_COUNTS_PULSES) {
        change_t2_clock(via);
    }
    if (changes & ACR_SHIFT_MODE) {
        change_shift_mode(via);
    }
    if (via->t1.fired == via->tick && !(value & ACR_T1_FREE_RUNS)) {
        via->t1.is_armed = false;
    }
}

static void write_pcr(struct via *via, uint8_t value)
{
    via->pcr = value;
    for (enum via_side side = VIA_A; side <= VIA_B; side++) {
        enum control2_mode mode = control2_mode(via, side);
        if (mode >= OUTPUT_HANDSHAKE) {
            via->ports[side].control2 = mode != OUTPUT_LOW;
        }
    }
}

static void set_latch_low(struct via_timer *timer, uint8_t value)
{
    timer->latch = (timer->latch & 0xFF00) | value;
}

static void set_latch_high(struct via_timer *timer, uint8_t value)
{
    timer->latch = value << 8 | (timer->latch & 0xFF);
}

__attribute__((flatten)) void via_write_port(struct via *via, enum via_register reg, uint8_t value)
{
    if (reg == VIA_PORT_A_QUIETLY) {
        via->ports[VIA_A].output = value;
    } else if (reg == VIA_PORT_B) {
        shake_hands(via, VIA_B);
        drive_port_b(via, value, via->ports[VIA_B].direction);
    } else if (reg == VIA_PORT_A) {
        shake_hands(via, VIA_A);
        via->ports[VIA_A].output = value;
    } else if (reg == VIA_DDRA) {
        via->ports[VIA_A].direction = value;
    } else {
        drive_port_b(via, via->ports[VIA_B].output, value);
    }
}

void via_write(struct via *via, enum via_register reg, uint8_t value)
{
    switch (reg) {
    case VIA_T1_LOW:
    case VIA_T1_LATCH_LOW:
        set_latch_low(&via->t1, value);
        break;
    case VIA_T1_HIGH:
        set_latch_high(&via->t1, value);
        start_timer(via, &via->t1, FLAG_T1);
        via->t1_output = false;
        break;
    case VIA_T1_LATCH_HIGH:
        set_latch_high(&via->t1, value);
        clear_flags(via, FLAG_T1);
        break;
    case VIA_T2_LOW:
        set_latch_low(&via->t2, value);
        break;
    case VIA_T2_HIGH:
        set_latch_high(&via->t2, value);
        start_timer(via, &via->t2, FLAG_T2);
        via->t2_pulses = via->t2.latch;
        break;
    case VIA_SHIFT:
        via->shifter.value = value;
        start_shifting(via);
        break;
    case VIA_ACR:
        write_acr(via, value);
        break;
    case VIA_PCR:
        write_pcr(via, value);
        break;
    case VIA_IFR:
        clear_flags(via, value);
        break;
    case VIA_IER:
        via->enables =
            (value & FLAG_ANY ? via->enables | value : via->enables & ~value) & ~FLAG_ANY;
        break;
    default:
        via_write_port(via, reg, value);
        break;
    }
}
