/*
 * The devices of the BBC Micro Model B and the Master 128, and how they are wired.
 *
 * Evidence: 83 published disks ran in lockstep with jsbeeb on the real ROMs. Nothing is verified on
 * a real machine.
 */
#include "sim/acorn/board.h"

#include <stdio.h>
#include <string.h>

enum device {
    NOTHING,
    CRTC,
    SERIAL_CHIP,
    SERIAL_ULA,
    VIDEO_ULA,
    ROM_SELECT,
    ACCESS_CONTROL,
    SYSTEM_VIA,
    USER_VIA,
    DRIVE_CONTROL,
    DISK_CONTROLLER,
    ADC,
};

enum { SHEILA = 0xFE00, SIDEWAYS_RAM_SLOTS = 0x00F0 };

/* SHEILA is decoded in groups of four addresses, and is fast or slow in blocks of 32. */
enum { DEVICE_ADDRESS_BITS = 2, DEVICE_REGISTER_MASK = 3, SPEED_BLOCK_SIZE = 0x20 };

enum latch_bit {
    LATCH_SOUND_IS_IDLE = 0x01,
    LATCH_CLOCK_READ = 0x02,
    LATCH_CLOCK_STROBE = 0x04,
    LATCH_KEYBOARD_SCANS = 0x08,
    LATCH_WRAP = 0x30,
};

enum {
    LATCH_WRAP_SHIFT = 4,
    PORT_B_LATCH_ADDRESS = 0x07,
    PORT_B_LATCH_DATA = 0x08,
    PORT_B_FIRE_1 = 0x10,
    PORT_B_CLOCK_ENABLE = 0x40,
    PORT_B_CLOCK_ADDRESS_STROBE = 0x80,
    PORT_A_KEY_IS_DOWN = 0x80,
    /* SHIFT, CTRL and the start-up links are in a row that does not interrupt. */
    INTERRUPTING_KEY_ROWS = 0xFE,
};

enum {
    SERIAL_ULA_SELECTS_RS423 = 0x40,
    SERIAL_READY_TO_SEND = 0x02,
    SERIAL_NOT_CLEAR_TO_SEND = 0x08,
};

enum adc_register { ADC_CONTROL, ADC_HIGH_BYTE, ADC_LOW_BYTE };

enum {
    ADC_SETTINGS = 0x0F,
    ADC_IS_PRECISE = 0x08,
    ADC_TOP_BITS = 0x30, /* of the result, as the Advanced User Guide and beebjit have it */
    ADC_TOP_BITS_SHIFT = 2,
    ADC_IDLE = 0x40,
    ADC_CONVERTING = 0x80,
    ADC_CHANNEL = 0x03,
    ADC_CENTRE = 0x8000,
    ADC_QUICK_CYCLES = 8000,
    ADC_PRECISE_CYCLES = 20000,
};

/* Which bits of the drive control latch do what. */
struct drive_wiring {
    uint8_t drive_0;
    uint8_t side;
    uint8_t single_density;
    uint8_t not_reset;
};

static bool is_master(const struct acorn *acorn)
{
    return acorn->machine.target == TARGET_MASTER;
}

static bool is_sheila(uint16_t address)
{
    return address >> 8 == SHEILA >> 8;
}

#define AT(first, last) [(first) >> DEVICE_ADDRESS_BITS...(last) >> DEVICE_ADDRESS_BITS]

static enum device device_at(const struct acorn *acorn, uint16_t address)
{
    static const uint8_t model_b[0x100 >> DEVICE_ADDRESS_BITS] = {
        AT(0x00, 0x07) = CRTC,
        AT(0x08, 0x0F) = SERIAL_CHIP,
        AT(0x10, 0x17) = SERIAL_ULA,
        AT(0x20, 0x2F) = VIDEO_ULA,
        AT(0x30, 0x3F) = ROM_SELECT,
        AT(0x40, 0x5F) = SYSTEM_VIA,
        AT(0x60, 0x7F) = USER_VIA,
        AT(0x80, 0x83) = DRIVE_CONTROL,
        AT(0x84, 0x87) = DISK_CONTROLLER,
        AT(0xC0, 0xDF) = ADC,
    };
    static const uint8_t master[0x100 >> DEVICE_ADDRESS_BITS] = {
        AT(0x00, 0x07) = CRTC,
        AT(0x08, 0x0F) = SERIAL_CHIP,
        AT(0x10, 0x17) = SERIAL_ULA,
        AT(0x18, 0x1B) = ADC,
        AT(0x20, 0x23) = VIDEO_ULA,
        AT(0x24, 0x27) = DRIVE_CONTROL,
        AT(0x28, 0x2B) = DISK_CONTROLLER,
        AT(0x30, 0x33) = ROM_SELECT,
        AT(0x34, 0x37) = ACCESS_CONTROL,
        AT(0x40, 0x5F) = SYSTEM_VIA,
        AT(0x60, 0x7F) = USER_VIA,
    };
    if (!is_sheila(address)) {
        return NOTHING;
    }
    return (is_master(acorn) ? master : model_b)[(address - SHEILA) >> DEVICE_ADDRESS_BITS];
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
static uint64_t access_end(const struct acorn *acorn, uint16_t address, bool is_write)
{
    static const bool is_slow_block[] = {true, false, true, true, false, false, true, false};
    bool is_slow = address >= ACORN_DEVICES_START && address < ACORN_DEVICES_END &&
                   (address < SHEILA || is_slow_block[(address - SHEILA) / SPEED_BLOCK_SIZE]) &&
                   (is_write || !reads_rom_for_devices(acorn));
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

/* Brings the CPU's interrupt inputs, and the next event, up to date with the devices. */
static void settle(struct acorn *acorn)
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
static uint8_t scan_keyboard(struct acorn *acorn, uint8_t bus)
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
    via_set_control2(&acorn->bbc.system_via, VIA_A, rows & INTERRUPTING_KEY_ROWS);
    return bus;
}

/* Port A is a slow bus to the keyboard, the Master's clock and the sound chip. */
static void update_slow_bus(struct acorn *acorn)
{
    struct bbc *bbc = &acorn->bbc;
    struct via_port *port = &bbc->system_via.ports[VIA_A];
    port->pulled_low = 0;
    uint8_t driven = via_pins(&bbc->system_via, VIA_A);
    if (is_master(acorn)) {
        uint8_t port_b = via_pins(&bbc->system_via, VIA_B);
        struct mc146818_pins pins = {
            .is_enabled = port_b & PORT_B_CLOCK_ENABLE,
            .address_strobe = port_b & PORT_B_CLOCK_ADDRESS_STROBE,
            .data_strobe = bbc->latch & LATCH_CLOCK_STROBE,
            .is_read = bbc->latch & LATCH_CLOCK_READ,
        };
        mc146818_set_pins(&bbc->clock, pins, driven);
    }
    port->pulled_low = ~scan_keyboard(acorn, driven & mc146818_output(&bbc->clock));
    bool is_sounding = !(bbc->latch & LATCH_SOUND_IS_IDLE);
    if (is_sounding || acorn->machine.sound.bus.is_enabled) {
        sound_drive_bus(&acorn->machine, acorn->cpu.cycle, acorn->instruction_pc, is_sounding,
                        via_pins(&bbc->system_via, VIA_A));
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
    }
}

static struct via *via_now(struct acorn *acorn, enum device device)
{
    struct via *via = device == SYSTEM_VIA ? &acorn->bbc.system_via : &acorn->bbc.user_via;
    via_run_to(via, acorn->cpu.cycle / 2);
    return via;
}

static void write_system_via(struct acorn *acorn, enum via_register reg, uint8_t value)
{
    struct via *via = via_now(acorn, SYSTEM_VIA);
    bool light_pen = via->ports[VIA_B].control2;
    via_write(via, reg, value);
    if (reg == VIA_PORT_B || reg == VIA_DDRB) {
        update_latch(acorn);
    }
    bool is_port = reg <= VIA_DDRA || reg == VIA_PORT_A_QUIETLY;
    if (is_port) {
        update_slow_bus(acorn);
    }
    bool is_pulsed = reg == VIA_PORT_B && via_pulses_control2(via, VIA_B);
    if (is_pulsed || (!light_pen && via->ports[VIA_B].control2)) {
        bbc_video_strobe_light_pen(acorn);
    }
    if (is_port) {
        settle_irq(acorn);
        settle_next_event(acorn);
    } else {
        settle(acorn);
    }
}

static void start_conversion(struct acorn *acorn, uint8_t value)
{
    struct bbc_adc *adc = &acorn->bbc.adc;
    adc->status = ADC_CONVERTING | (value & ADC_SETTINGS);
    adc->finish_cycle =
        acorn->cpu.cycle + (value & ADC_IS_PRECISE ? ADC_PRECISE_CYCLES : ADC_QUICK_CYCLES);
    via_set_control1(&acorn->bbc.system_via, VIA_B, true);
}

static bool is_pushed(const struct bbc_adc *adc, int key)
{
    return adc->joystick >> (key - ACORN_JOY_UP) & 1;
}

/* Channels 0 and 1 are the first stick, which reads highest at the left and at the top. */
static uint16_t read_channel(const struct bbc_adc *adc, unsigned channel)
{
    bool is_high = is_pushed(adc, channel == 0 ? ACORN_JOY_LEFT : ACORN_JOY_UP);
    bool is_low = is_pushed(adc, channel == 0 ? ACORN_JOY_RIGHT : ACORN_JOY_DOWN);
    if (channel > 1 || is_high == is_low) {
        return ADC_CENTRE;
    }
    return is_high ? UINT16_MAX : 0;
}

void bbc_set_joystick(struct acorn *acorn, int key, bool is_down)
{
    struct bbc *bbc = &acorn->bbc;
    uint8_t bit = 1 << (key - ACORN_JOY_UP);
    bbc->adc.joystick = is_down ? bbc->adc.joystick | bit : bbc->adc.joystick & ~bit;
    bbc->system_via.ports[VIA_B].pulled_low =
        is_pushed(&bbc->adc, ACORN_JOY_FIRE) ? PORT_B_FIRE_1 : 0;
}

static void finish_conversion(struct bbc *bbc)
{
    bbc->adc.status = ADC_IDLE | (bbc->adc.status & ADC_SETTINGS);
    bbc->adc.result = read_channel(&bbc->adc, bbc->adc.status & ADC_CHANNEL);
    bbc->adc.finish_cycle = UINT64_MAX;
    via_set_control1(&bbc->system_via, VIA_B, false);
}

static uint8_t read_adc(const struct bbc_adc *adc, enum adc_register reg)
{
    if (reg == ADC_CONTROL) {
        return adc->status | (adc->result >> 8 >> ADC_TOP_BITS_SHIFT & ADC_TOP_BITS);
    }
    if (reg == ADC_LOW_BYTE) {
        return adc->result & UINT8_MAX;
    }
    return reg == ADC_HIGH_BYTE ? adc->result >> 8 : 0;
}

static void control_drive(struct acorn *acorn, uint8_t value)
{
    static const struct drive_wiring model_b = {0x01, 0x04, 0x08, 0x20};
    static const struct drive_wiring master = {0x01, 0x10, 0x20, 0x04};
    const struct drive_wiring *wiring = is_master(acorn) ? &master : &model_b;
    struct wd1772 *fdc = &acorn->own.fdc;
    fdc->is_drive_selected = value & wiring->drive_0;
    fdc->side = (value & wiring->side) != 0;
    fdc->is_double_density = !(value & wiring->single_density);
    acorn->bbc.is_fdc_in_reset = !(value & wiring->not_reset);
    if (acorn->bbc.is_fdc_in_reset) {
        wd1772_reset(fdc);
    }
}

static void write_disk_controller(struct acorn *acorn, enum wd1772_register reg, uint8_t value)
{
    struct wd1772 *fdc = &acorn->own.fdc;
    if (reg == WD1772_COMMAND && acorn->bbc.is_fdc_in_reset) {
        return;
    }
    wd1772_write(fdc, reg, value, acorn->cpu.cycle);
    if (reg != WD1772_COMMAND) {
        return;
    }
    if (fdc->lacks_last_command) {
        acorn_fault(acorn, acorn->instruction_pc,
                    "the disk controller's command &%02X, on a whole track, is not simulated",
                    value);
    }
    if (acorn->has_real_roms && fdc->is_drive_selected) {
        acorn->machine.is_powering_up = false;
        acorn_rom_boot_uses_disk(acorn);
    }
}

/*
 * The tape is always clear to send. The RS423 port never is, as nothing is plugged into it. The
 * real OS reads this in every interrupt.
 */
static uint8_t serial_status(const struct bbc *bbc)
{
    bool is_rs423 = bbc->serial_control & SERIAL_ULA_SELECTS_RS423;
    return is_rs423 ? SERIAL_NOT_CLEAR_TO_SEND : SERIAL_READY_TO_SEND;
}

static uint8_t read_chip(struct acorn *acorn, uint16_t address)
{
    struct bbc *bbc = &acorn->bbc;
    uint8_t floating = address < SHEILA ? 0xFF : SHEILA >> 8;
    enum device device = device_at(acorn, address);
    switch (device) {
    case CRTC:
        return address & 1 ? crtc_read(&bbc->video.crtc) : 0;
    case SERIAL_CHIP:
        return address & 1 ? 0 : serial_status(bbc);
    case SERIAL_ULA: /* a read acts as a write of what is left on the bus (not verified) */
        bbc->serial_control = floating;
        return 0;
    case ROM_SELECT:
        return is_master(acorn) ? acorn->paging.romsel : floating;
    case ACCESS_CONTROL:
        return acorn->paging.acccon;
    case SYSTEM_VIA:
    case USER_VIA:
        return via_read(via_now(acorn, device), address % VIA_REGISTER_COUNT);
    case DISK_CONTROLLER:
        return wd1772_read(&acorn->own.fdc, address & DEVICE_REGISTER_MASK, acorn->cpu.cycle);
    case ADC:
        return read_adc(&bbc->adc, address & DEVICE_REGISTER_MASK);
    default:
        return floating;
    }
}

static uint8_t read_device(struct acorn *acorn, uint16_t address)
{
    if (reads_rom_for_devices(acorn)) {
        return acorn->own.bus.memory->bytes[acorn_locate(acorn, address)];
    }
    uint8_t value = read_chip(acorn, address);
    settle(acorn);
    return value;
}

static void write_video(struct acorn *acorn, enum device device, uint16_t address, uint8_t value)
{
    if (device == CRTC && !(address & 1)) {
        crtc_select(&acorn->bbc.video.crtc, value);
        return;
    }
    if (device == CRTC) {
        bbc_video_write_crtc(acorn, value);
    } else if (address & 1) {
        bbc_video_write_palette(acorn, value);
    } else {
        bbc_video_write_control(acorn, value);
    }
    settle_irq(acorn);
    settle_next_event(acorn);
}

/* Programs write to some devices very often, so each settles only what it can change. */
static void write_device(struct acorn *acorn, uint16_t address, uint8_t value)
{
    enum device device = device_at(acorn, address);
    switch (device) {
    case CRTC:
    case VIDEO_ULA:
        write_video(acorn, device, address, value);
        return;
    case ROM_SELECT:
        acorn_set_romsel(acorn,
                         value & (is_master(acorn) ? ROMSEL_ANDY | ROMSEL_SLOT : ROMSEL_SLOT));
        return;
    case SYSTEM_VIA:
        write_system_via(acorn, address % VIA_REGISTER_COUNT, value);
        return;
    case ACCESS_CONTROL:
        if (acorn->own.tv.is_drawing) {
            bbc_video_catch_up(acorn);
        }
        acorn_set_acccon(acorn, value);
        settle_irq(acorn);
        settle_next_event(acorn);
        return;
    case SERIAL_ULA:
        acorn->bbc.serial_control = value;
        return;
    case USER_VIA:
        via_write(via_now(acorn, USER_VIA), address % VIA_REGISTER_COUNT, value);
        break;
    case DRIVE_CONTROL:
        control_drive(acorn, value);
        break;
    case DISK_CONTROLLER:
        write_disk_controller(acorn, address & DEVICE_REGISTER_MASK, value);
        break;
    case ADC:
        if ((address & DEVICE_REGISTER_MASK) == ADC_CONTROL) {
            start_conversion(acorn, value);
        }
        break;
    default:
        return;
    }
    settle(acorn);
}

static void start_access_in_fast_path(struct acorn *acorn, uint16_t address, bool is_write)
{
    acorn->instruction_pc = acorn->cpu.pc;
    acorn_wait_for_access(acorn, access_end(acorn, address, is_write));
}

/* With a step observer the fast path ends, so that the waits are reported. */
static void end_access_in_fast_path(struct acorn *acorn, bool must_end)
{
    acorn->cpu.irq = acorn->irq;
    must_end |= acorn->has_stop || acorn->machine.observer.step || !acorn_may_run_fast(acorn);
    int64_t end = (int64_t)acorn->next_event - M6502_LONGEST_INSTRUCTION_CYCLES;
    m6502_limit_fast_run(&acorn->cpu, must_end ? 0 : end);
}

static __attribute__((flatten)) uint8_t read_in_fast_path(void *context, uint16_t address)
{
    struct acorn *acorn = context;
    uint16_t pc = acorn->cpu.pc;
    start_access_in_fast_path(acorn, address, false);
    bool is_direct = is_sheila(address) && !acorn->machine.observer.device;
    uint8_t value = is_direct ? read_device(acorn, address) : acorn_read(acorn, address);
    end_access_in_fast_path(acorn, idle_knows(&acorn->idle, pc) && idle_would_pay(acorn, pc));
    return value;
}

static __attribute__((flatten)) void write_in_fast_path(void *context, uint16_t address,
                                                        uint8_t value)
{
    struct acorn *acorn = context;
    start_access_in_fast_path(acorn, address, true);
    if (is_sheila(address) && !acorn->machine.observer.write) {
        write_device(acorn, address, value);
    } else {
        acorn_write(acorn, address, value);
    }
    end_access_in_fast_path(acorn, false);
}

uint64_t bbc_steady_until(const struct acorn *acorn, uint16_t address, bool is_write)
{
    enum device device = device_at(acorn, address);
    if (device == SYSTEM_VIA || device == USER_VIA) {
        const struct bbc *bbc = &acorn->bbc;
        const struct via *via = device == SYSTEM_VIA ? &bbc->system_via : &bbc->user_via;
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
    via_now(acorn, SYSTEM_VIA);
    via_now(acorn, USER_VIA);
    if (now >= acorn->bbc.adc.finish_cycle) {
        finish_conversion(&acorn->bbc);
    }
    if (now >= acorn->own.fdc.next_event) {
        wd1772_update(&acorn->own.fdc, now);
    }
    settle(acorn);
}

static void keys_changed(struct acorn *acorn)
{
    acorn->bbc.rows_with_keys_down = 0;
    for (int column = 0; column < ACORN_KEY_COLUMNS; column++) {
        acorn->bbc.rows_with_keys_down |= acorn->keys[column];
    }
    update_slow_bus(acorn);
    settle(acorn);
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
    bbc->adc = (struct bbc_adc){.finish_cycle = UINT64_MAX, .status = ADC_IDLE};
    if (is_master(acorn)) {
        configure_master(&bbc->clock);
    }
    bbc_video_power_on(acorn);
    control_drive(acorn, 0);
    keys_changed(acorn);
}

static const struct m6502_devices fast_devices = {read_in_fast_path, write_in_fast_path};

const struct acorn_board bbc_board = {
    .power_on = power_on,
    .access_end = access_end,
    .catch_up = catch_up,
    .read_device = read_device,
    .write_device = write_device,
    .keys_changed = keys_changed,
    .video_register = video_register,
    .start_drawing = bbc_video_start_drawing,
    .fast_devices = &fast_devices,
};
