/*
 * The devices of the BBC Micro Model B and the Master 128, and how they are wired.
 *
 * Evidence: 83 published disks ran in lockstep with jsbeeb on the real ROMs. Nothing is verified on
 * a real machine.
 */
#include "sim/acorn/board.h"

#include <stdio.h>
#include <string.h>

enum { SHEILA = 0xFE00, SIDEWAYS_RAM_SLOTS = 0x00F0 };

enum latch_bit {
    LATCH_SOUND_IS_IDLE = 0x01,
    LATCH_CLOCK_PINS = MC146818_READ | MC146818_DATA_STROBE,
    LATCH_KEYBOARD_SCANS = 0x08,
    LATCH_WRAP = 0x30,
};

enum {
    LATCH_WRAP_SHIFT = 4,
    PORT_B_LATCH_ADDRESS = 0x07,
    PORT_B_LATCH_DATA = 0x08,
    PORT_B_CLOCK_PINS = MC146818_ENABLE | MC146818_ADDRESS_STROBE,
    PORT_A_KEY_IS_DOWN = 0x80,
    /* SHIFT, CTRL and the start-up links are in a row that does not interrupt. */
    INTERRUPTING_KEY_ROWS = 0xFE,
};

enum {
    SERIAL_ULA_SELECTS_RS423 = 0x40,
    SERIAL_READY_TO_SEND = 0x02,
    SERIAL_NOT_CLEAR_TO_SEND = 0x08,
};

static bool is_master(const struct acorn *acorn)
{
    return acorn->machine.target == TARGET_MASTER;
}

static bool is_sheila(uint16_t address)
{
    return address >> 8 == SHEILA >> 8;
}

static bool reads_rom_for_devices(const struct acorn *acorn)
{
    return acorn->paging.acccon & ACCCON_READ_ROM_FOR_DEVICES;
}

/*
 * An access to the 1 MHz bus waits for a whole tick of that clock, and ticks end at even cycles.
 * tests/cases/bbc-machine/stretch-addresses has the Model B's slow addresses. We use the same ones
 * for the Master, as jsbeeb does; beebjit differs.
 */
static inline uint64_t access_end(const struct acorn *acorn, uint16_t address, bool is_write)
{
    /* SHEILA is fast or slow in blocks of 32 addresses. */
    static const bool is_slow_block[] = {true, false, true, true, false, false, true, false};
    bool is_slow = is_sheila(address) ? is_slow_block[(uint8_t)address >> 5]
                                      : address >= ACORN_DEVICES_START && address < SHEILA;
    is_slow = is_slow && (is_write || !reads_rom_for_devices(acorn));
    return is_slow ? (acorn->cpu.cycle + 3) & ~(uint64_t)1 : acorn->cpu.cycle + 1;
}

static uint64_t cycle_of_tick(uint64_t tick)
{
    return tick == UINT64_MAX ? tick : 2 * tick;
}

static void settle_irq(struct acorn *acorn)
{
    const struct bbc *bbc = &acorn->bbc;
    acorn->irq =
        via_irq(&bbc->system_via) || via_irq(&bbc->user_via) || (acorn->paging.acccon & ACCCON_IRQ);
}

static void settle_next_event(struct acorn *acorn)
{
    acorn->next_event = earlier(acorn->bbc.video.next_event, acorn->bbc.next_other_event);
}

void bbc_settle(struct acorn *acorn)
{
    struct bbc *bbc = &acorn->bbc;
    const struct wd1772 *fdc = &acorn->own.fdc;
    bool nmi = fdc->drq || fdc->intrq;
    acorn->cpu.nmi |= nmi && !bbc->nmi;
    bbc->nmi = nmi;

    uint64_t timers =
        earlier(via_next_irq_tick(&bbc->system_via), via_next_irq_tick(&bbc->user_via));
    uint64_t others = earlier(bbc->adc.finish_cycle, fdc->next_event);
    bbc->next_other_event = earlier(cycle_of_tick(timers), others);
    settle_irq(acorn);
    settle_next_event(acorn);
}

/* The keyboard either scans by itself for any key, or answers for the one that port A names. */
static inline uint8_t scan_keyboard(struct acorn *acorn, uint8_t bus)
{
    uint8_t rows = 0;
    if (acorn->bbc.latch & LATCH_KEYBOARD_SCANS) {
        rows = acorn->bbc.rows_with_keys_down;
    } else {
        rows = acorn->keys[bus % ACORN_KEY_COLUMNS];
        unsigned row = (bus & ~PORT_A_KEY_IS_DOWN) / ACORN_KEY_COLUMNS;
        if (!(rows >> row & 1)) {
            bus &= ~PORT_A_KEY_IS_DOWN;
        }
    }
    struct via *via = &acorn->bbc.system_via;
    bool has_key = rows & INTERRUPTING_KEY_ROWS;
    if (has_key != via->ports[VIA_A].control2) {
        via_set_control2(via, VIA_A, has_key);
    }
    return bus;
}

/* Port A is a slow bus to the keyboard, the Master's clock and the sound chip. */
static inline __attribute__((always_inline)) void update_slow_bus(struct acorn *acorn)
{
    struct bbc *bbc = &acorn->bbc;
    struct via_port *port = &bbc->system_via.ports[VIA_A];
    uint8_t bus = port->output | ~port->direction;
    if (is_master(acorn)) {
        uint8_t port_b = via_pins(&bbc->system_via, VIA_B);
        uint8_t pins = (port_b & PORT_B_CLOCK_PINS) | (bbc->latch & LATCH_CLOCK_PINS);
        bus = mc146818_drive(&bbc->clock, pins, bus);
    }
    bus = scan_keyboard(acorn, bus);
    port->pulled_low = ~bus;
    settle_irq(acorn);
    bool is_sounding = !(bbc->latch & LATCH_SOUND_IS_IDLE);
    if (is_sounding || acorn->machine.sound.bus.is_enabled) {
        sound_drive_bus(&acorn->machine, acorn->cpu.cycle, acorn->instruction_pc, is_sounding, bus);
    }
}

static void update_latch(struct acorn *acorn)
{
    struct bbc *bbc = &acorn->bbc;
    uint8_t pins = via_pins(&bbc->system_via, VIA_B);
    uint8_t bit = 1 << (pins & PORT_B_LATCH_ADDRESS);
    uint8_t before = bbc->latch;
    bbc->latch = pins & PORT_B_LATCH_DATA ? before | bit : before & ~bit;
    if ((bbc->latch ^ before) & LATCH_WRAP) {
        idle_end_turn(acorn);
        bbc_video_set_wrap(acorn, (bbc->latch & LATCH_WRAP) >> LATCH_WRAP_SHIFT);
        settle_next_event(acorn);
    }
}

/*
 * The handlers of the devices' addresses. Programs use some of them all the time, so each settles
 * only what it can change.
 */

static uint8_t read_nothing(struct acorn *acorn, uint16_t address)
{
    (void)acorn;
    return address < SHEILA ? 0xFF : SHEILA >> 8;
}

static void write_nothing(struct acorn *acorn, uint16_t address, uint8_t value)
{
    (void)acorn;
    (void)address;
    (void)value;
}

static uint8_t read_crtc(struct acorn *acorn, uint16_t address)
{
    return address & 1 ? crtc_read(&acorn->bbc.video.crtc) : 0;
}

static void write_crtc(struct acorn *acorn, uint16_t address, uint8_t value)
{
    if (!(address & 1)) {
        crtc_select(&acorn->bbc.video.crtc, value);
        return;
    }
    bbc_video_write_crtc(acorn, value);
    settle_irq(acorn);
    settle_next_event(acorn);
}

static void write_video_ula(struct acorn *acorn, uint16_t address, uint8_t value)
{
    if (address & 1) {
        bbc_video_write_palette(acorn, value);
        return;
    }
    bbc_video_write_control(acorn, value);
    settle_next_event(acorn);
}

/*
 * The tape is always clear to send. The RS423 port never is, as nothing is plugged into it. The
 * real OS reads this in every interrupt.
 */
static uint8_t read_serial_chip(struct acorn *acorn, uint16_t address)
{
    if (address & 1) {
        return 0;
    }
    bool is_rs423 = acorn->bbc.serial_control & SERIAL_ULA_SELECTS_RS423;
    return is_rs423 ? SERIAL_NOT_CLEAR_TO_SEND : SERIAL_READY_TO_SEND;
}

static void write_serial_ula(struct acorn *acorn, uint16_t address, uint8_t value)
{
    (void)address;
    acorn->bbc.serial_control = value;
}

/* A read acts as a write of what is left on the bus (not verified). */
static uint8_t read_serial_ula(struct acorn *acorn, uint16_t address)
{
    write_serial_ula(acorn, address, read_nothing(acorn, address));
    return 0;
}

static uint8_t read_romsel(struct acorn *acorn, uint16_t address)
{
    return is_master(acorn) ? acorn->paging.romsel : read_nothing(acorn, address);
}

static void write_romsel(struct acorn *acorn, uint16_t address, uint8_t value)
{
    (void)address;
    acorn_set_romsel(acorn, value & (is_master(acorn) ? ROMSEL_ANDY | ROMSEL_SLOT : ROMSEL_SLOT));
}

static uint8_t read_acccon(struct acorn *acorn, uint16_t address)
{
    (void)address;
    return acorn->paging.acccon;
}

static void write_acccon(struct acorn *acorn, uint16_t address, uint8_t value)
{
    (void)address;
    if (acorn->own.tv.is_drawing) {
        bbc_video_catch_up(acorn);
        settle_next_event(acorn);
    }
    acorn_set_acccon(acorn, value);
    settle_irq(acorn);
}

static bool is_system_via(uint16_t address)
{
    enum { USER_VIA = 0xFE60 };
    return address < USER_VIA;
}

static struct via *via_now(struct acorn *acorn, uint16_t address)
{
    struct via *via = is_system_via(address) ? &acorn->bbc.system_via : &acorn->bbc.user_via;
    via_run_to(via, acorn->cpu.cycle / 2);
    return via;
}

static uint8_t read_via(struct acorn *acorn, uint16_t address)
{
    enum via_register reg = address % VIA_REGISTER_COUNT;
    uint8_t value = via_read(via_now(acorn, address), reg);
    if (reg == VIA_T1_LOW || reg == VIA_T2_LOW || reg == VIA_SHIFT) {
        bbc_settle(acorn);
    } else {
        settle_irq(acorn);
    }
    return value;
}

/* CB2 of the system VIA is the light pen's strobe. */
static void write_via(struct acorn *acorn, uint16_t address, uint8_t value)
{
    const struct via_port *port = &acorn->bbc.system_via.ports[VIA_B];
    bool light_pen = port->control2;
    via_write(via_now(acorn, address), address % VIA_REGISTER_COUNT, value);
    if (!light_pen && port->control2) {
        bbc_video_strobe_light_pen(acorn);
    }
    bbc_settle(acorn);
}

static void write_slow_bus(struct acorn *acorn, uint16_t address, uint8_t value)
{
    via_write_port(&acorn->bbc.system_via, address % VIA_REGISTER_COUNT, value);
    update_slow_bus(acorn);
}

static void write_latch(struct acorn *acorn, uint16_t address, uint8_t value)
{
    struct via *via = &acorn->bbc.system_via;
    enum via_register reg = address % VIA_REGISTER_COUNT;
    via_write_port(via, reg, value);
    update_latch(acorn);
    if (reg == VIA_PORT_B && via_pulses_control2(via, VIA_B)) {
        bbc_video_strobe_light_pen(acorn);
        settle_next_event(acorn);
    }
    update_slow_bus(acorn);
}

enum device {
    NOTHING,
    CRTC,
    SERIAL_CHIP,
    SERIAL_ULA,
    VIDEO_ULA,
    ROM_SELECT,
    ACCESS_CONTROL,
    VIA,
    SLOW_BUS, /* the system VIA's port A */
    LATCH,    /* and its port B */
    DRIVE_CONTROL,
    DISK_CONTROLLER,
    ADC,
};

static const struct {
    uint8_t (*read)(struct acorn *acorn, uint16_t address);
    void (*write)(struct acorn *acorn, uint16_t address, uint8_t value);
} handlers[] = {
    [NOTHING] = {read_nothing, write_nothing},
    [CRTC] = {read_crtc, write_crtc},
    [SERIAL_CHIP] = {read_serial_chip, write_nothing},
    [SERIAL_ULA] = {read_serial_ula, write_serial_ula},
    [VIDEO_ULA] = {read_nothing, write_video_ula},
    [ROM_SELECT] = {read_romsel, write_romsel},
    [ACCESS_CONTROL] = {read_acccon, write_acccon},
    [VIA] = {read_via, write_via},
    [SLOW_BUS] = {read_via, write_slow_bus},
    [LATCH] = {read_via, write_latch},
    [DRIVE_CONTROL] = {read_nothing, bbc_write_drive_control},
    [DISK_CONTROLLER] = {bbc_read_disk_controller, bbc_write_disk_controller},
    [ADC] = {bbc_read_adc, bbc_write_adc},
};

#define SYSTEM_VIA_AT(first)                                                                       \
    [first] = LATCH, SLOW_BUS, LATCH, SLOW_BUS, [(first) + 4 ...(first) + 14] = VIA, SLOW_BUS

static inline enum device device_at(const struct acorn *acorn, uint16_t address)
{
    static const uint8_t model_b[0x100] = {
        [0x00 ... 0x07] = CRTC,
        [0x08 ... 0x0F] = SERIAL_CHIP,
        [0x10 ... 0x17] = SERIAL_ULA,
        [0x20 ... 0x2F] = VIDEO_ULA,
        [0x30 ... 0x3F] = ROM_SELECT,
        SYSTEM_VIA_AT(0x40),
        SYSTEM_VIA_AT(0x50),
        [0x60 ... 0x7F] = VIA,
        [0x80 ... 0x83] = DRIVE_CONTROL,
        [0x84 ... 0x87] = DISK_CONTROLLER,
        [0xC0 ... 0xDF] = ADC,
    };
    static const uint8_t master[0x100] = {
        [0x00 ... 0x07] = CRTC,
        [0x08 ... 0x0F] = SERIAL_CHIP,
        [0x10 ... 0x17] = SERIAL_ULA,
        [0x18 ... 0x1B] = ADC,
        [0x20 ... 0x23] = VIDEO_ULA,
        [0x24 ... 0x27] = DRIVE_CONTROL,
        [0x28 ... 0x2B] = DISK_CONTROLLER,
        [0x30 ... 0x33] = ROM_SELECT,
        [0x34 ... 0x37] = ACCESS_CONTROL,
        SYSTEM_VIA_AT(0x40),
        SYSTEM_VIA_AT(0x50),
        [0x60 ... 0x7F] = VIA,
    };
    if (!is_sheila(address)) {
        return NOTHING;
    }
    return (is_master(acorn) ? master : model_b)[(uint8_t)address];
}

static inline uint8_t read_device(struct acorn *acorn, uint16_t address)
{
    if (reads_rom_for_devices(acorn)) {
        return acorn->own.bus.memory->bytes[acorn_locate(acorn, address)];
    }
    return handlers[device_at(acorn, address)].read(acorn, address);
}

static inline void write_device(struct acorn *acorn, uint16_t address, uint8_t value)
{
    handlers[device_at(acorn, address)].write(acorn, address, value);
}

static uint8_t read_in_fast_path(void *context, uint16_t address)
{
    struct acorn *acorn = context;
    if (!is_sheila(address)) {
        return acorn_observed_devices.read(acorn, address);
    }
    acorn_wait_for_access(acorn, access_end(acorn, address, false));
    uint8_t value = read_device(acorn, address);
    acorn_limit_fast_run(acorn, acorn_is_polling(acorn));
    return value;
}

static void write_in_fast_path(void *context, uint16_t address, uint8_t value)
{
    struct acorn *acorn = context;
    if (!is_sheila(address)) {
        acorn_observed_devices.write(acorn, address, value);
        return;
    }
    acorn->instruction_pc = acorn->cpu.pc;
    acorn_wait_for_access(acorn, access_end(acorn, address, true));
    write_device(acorn, address, value);
    acorn_limit_fast_run(acorn, false);
}

uint64_t bbc_steady_until(const struct acorn *acorn, uint16_t address, bool is_write)
{
    enum device device = device_at(acorn, address);
    if (device == VIA || device == SLOW_BUS || device == LATCH) {
        const struct bbc *bbc = &acorn->bbc;
        const struct via *via = is_system_via(address) ? &bbc->system_via : &bbc->user_via;
        bool is_heard = is_write && !(bbc->latch & LATCH_SOUND_IS_IDLE);
        uint64_t tick = via_steady_until(via, address % VIA_REGISTER_COUNT, is_write);
        return is_heard ? 0 : cycle_of_tick(tick);
    }
    bool is_read_steady = device != DISK_CONTROLLER && device != SERIAL_ULA;
    return device == ROM_SELECT || (!is_write && is_read_steady) ? UINT64_MAX : 0;
}

struct bbc_levels bbc_levels(const struct acorn *acorn)
{
    const struct bbc *bbc = &acorn->bbc;
    return (struct bbc_levels){via_levels(&bbc->system_via), via_levels(&bbc->user_via), bbc->clock,
                               bbc->latch, acorn->paging.romsel};
}

static void catch_up(struct acorn *acorn)
{
    uint64_t now = acorn->cpu.cycle;
    if (now >= acorn->bbc.video.next_event || acorn->machine.observer.frame) {
        bbc_video_catch_up(acorn);
    }
    via_run_to(&acorn->bbc.system_via, now / 2);
    via_run_to(&acorn->bbc.user_via, now / 2);
    if (now >= acorn->bbc.adc.finish_cycle) {
        bbc_finish_conversion(&acorn->bbc);
    }
    if (now >= acorn->own.fdc.next_event) {
        wd1772_update(&acorn->own.fdc, now);
    }
    bbc_settle(acorn);
}

static void keys_changed(struct acorn *acorn)
{
    acorn->bbc.rows_with_keys_down = 0;
    for (int column = 0; column < ACORN_KEY_COLUMNS; column++) {
        acorn->bbc.rows_with_keys_down |= acorn->keys[column];
    }
    update_slow_bus(acorn);
    bbc_settle(acorn);
}

static const char *video_register(const struct acorn *acorn, uint16_t address,
                                  char name[ACORN_REGISTER_NAME_SIZE])
{
    enum device device = device_at(acorn, address);
    if (device == CRTC && (address & 1)) {
        snprintf(name, ACORN_REGISTER_NAME_SIZE, "CRTC R%d", acorn->bbc.video.crtc.selected);
        return name;
    }
    if (device == VIDEO_ULA) {
        return address & 1 ? "ULA palette" : "ULA control";
    }
    return device == ACCESS_CONTROL ? "ACCCON" : NULL;
}

/*
 * The Master as *CONFIGURE would leave it for a disk: DFS, BASIC, MODE 7 with *TV 0,1, no second
 * processor, and booting with SHIFT. The date is Wednesday 1 January 1986.
 */
static void configure_master(struct mc146818 *clock)
{
    enum { DAY = 6, DATE, MONTH, YEAR };
    static const uint8_t date[] = {[DAY] = 4, [DATE] = 0x01, [MONTH] = 0x01, [YEAR] = 0x86};
    static const uint8_t settings[] = {
        [5] = 0xC9,  /* the slots of the language and the filing system */
        [6] = 0xFF,  /* slots 0 to 7 are in use */
        [7] = 0xFF,  /* and 8 to 15 */
        [10] = 0x17, /* mode and *TV, as in jsbeeb, beebjit and the stand-in */
        [11] = 0xE0, /* CAPS LOCK on, and the fastest step rate */
        [12] = 50,   /* key delay */
        [13] = 8,    /* key repeat */
        [14] = 10,   /* the character that the printer ignores */
        [15] = 0x2C, /* the printer, the baud rate and the Tube */
        [16] = 0x82, /* the serial format, the bell and booting */
    };
    memcpy(clock->bytes, date, sizeof date);
    memcpy(&clock->bytes[MC146818_FIRST_USER_BYTE], settings, sizeof settings);
}

static void power_on(struct acorn *acorn)
{
    struct bbc *bbc = &acorn->bbc;
    acorn->paging.ram_slots = SIDEWAYS_RAM_SLOTS;
    sound_init(&acorn->machine.sound, acorn->machine.target);
    via_init(&bbc->system_via);
    via_init(&bbc->user_via);
    bbc_reset_adc(&bbc->adc);
    if (is_master(acorn)) {
        configure_master(&bbc->clock);
    }
    bbc_video_power_on(acorn);
    bbc_write_drive_control(acorn, 0, 0);
    keys_changed(acorn);
}

const struct m6502_devices bbc_devices = {read_in_fast_path, write_in_fast_path};

const struct acorn_board bbc_board = {
    .power_on = power_on,
    .access_end = access_end,
    .catch_up = catch_up,
    .read_device = read_device,
    .write_device = write_device,
    .keys_changed = keys_changed,
    .video_register = video_register,
    .start_drawing = bbc_video_start_drawing,
};
