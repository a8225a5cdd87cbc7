/*
 * The devices of the Electron: its ULA, and a keyboard that is paged in like a ROM. The keyboard
 * and the paging were read from the sources of CLK and Elkulator, and are not verified by running.
 */
#include "sim/acorn/board.h"

#include <stdio.h>

enum {
    ULA_PAGE = 0xFE,
    KEYBOARD_SLOTS = 0x0300,
    KEYBOARD_COLUMNS = 14,
    /* While one of slots 8 to 11 is paged in, the ULA ignores requests for slots 0 to 7. */
    FIRST_INTERNAL_SLOT = 8,
    LAST_INTERNAL_SLOT = 11,
    /* No screen address is in the CPU's first page. */
    SCREEN_PAGES = ~1,
};

static bool is_ula(uint16_t address)
{
    return address >> 8 == ULA_PAGE;
}

static uint64_t access_end(const struct acorn *acorn, uint16_t address, bool is_write)
{
    (void)is_write;
    if (address < ACORN_RAM_SIZE) {
        return electron_ula_ram_accesses_end(&acorn->ula, acorn->cpu.cycle, 1);
    }
    return is_ula(address) ? electron_ula_access_end(acorn->cpu.cycle) : acorn->cpu.cycle + 1;
}

static void draw_until(struct acorn *acorn, uint64_t cycle)
{
    const struct shifter_style *style = &acorn->ula.style;
    struct electron_span span;
    while (acorn->own.tv.is_drawing && acorn->ula.field_start > acorn->frame_start &&
           electron_ula_scan(&acorn->ula, cycle, &span)) {
        const uint8_t *bytes = span.is_gap ? NULL : &acorn->own.bus.memory->bytes[span.address];
        tv_display_bytes(&acorn->own.tv, TV_STANDARD_LEFT + (int)span.cycle * TV_PIXELS_PER_CYCLE,
                         ELECTRON_LINES_AFTER_VSYNC + (int)span.line, style, bytes,
                         (int)span.byte_count);
    }
}

static void catch_up(struct acorn *acorn)
{
    struct electron_ula *ula = &acorn->ula;
    for (;;) {
        acorn->next_event = electron_ula_next_event_cycle(ula);
        draw_until(acorn, earlier(acorn->next_event, acorn->cpu.cycle));
        if (acorn->next_event > acorn->cpu.cycle) {
            break;
        }
        if (electron_ula_pass_event(ula) == ELECTRON_VSYNC) {
            acorn_begin_frame(acorn, acorn->next_event, -TV_STANDARD_LEFT / TV_PIXELS_PER_CYCLE);
        }
    }
    acorn_guard_pages(acorn, acorn->own.tv.is_drawing ? SCREEN_PAGES : 0);
    acorn->irq = electron_ula_irq(ula);
}

/* Each address line that is low selects a column. */
static uint8_t read_keyboard(const struct acorn *acorn, uint16_t address)
{
    uint8_t rows = 0;
    for (int column = 0; column < KEYBOARD_COLUMNS; column++) {
        rows |= address >> column & 1 ? 0 : acorn->keys[column];
    }
    return rows;
}

static uint8_t read_device(struct acorn *acorn, uint16_t address)
{
    if (address < ACORN_OS_START) {
        return read_keyboard(acorn, address);
    }
    return is_ula(address) ? electron_ula_read(&acorn->ula, address % ELECTRON_ULA_REGISTER_COUNT)
                           : address >> 8;
}

static void select_slot(struct acorn *acorn, unsigned slot)
{
    unsigned now = acorn->paging.romsel;
    bool is_internal = now >= FIRST_INTERNAL_SLOT && now <= LAST_INTERNAL_SLOT;
    if (slot != now && (slot >= FIRST_INTERNAL_SLOT || !is_internal)) {
        acorn_set_romsel(acorn, slot);
    }
}

static void write_sound(struct acorn *acorn, unsigned reg, uint8_t value)
{
    struct machine *machine = &acorn->machine;
    bool is_on = (value & ELECTRON_ULA_COUNTER_USE) == ELECTRON_ULA_COUNTER_SOUNDS;
    if (reg == ELECTRON_ULA_COUNTER) {
        sound_write(machine, acorn->cpu.cycle, acorn->instruction_pc, SOUND_ELECTRON_COUNTER,
                    value);
    } else if (reg == ELECTRON_ULA_CONTROL && is_on != machine->sound.electron.is_on) {
        sound_write(machine, acorn->cpu.cycle, acorn->instruction_pc, SOUND_ELECTRON_SWITCH, is_on);
    }
}

static void write_device(struct acorn *acorn, uint16_t address, uint8_t value)
{
    if (!is_ula(address)) {
        return;
    }
    unsigned reg = address % ELECTRON_ULA_REGISTER_COUNT;
    draw_until(acorn, acorn->cpu.cycle);
    electron_ula_write(&acorn->ula, reg, value);
    write_sound(acorn, reg, value);
    if (reg == ELECTRON_ULA_PAGING) {
        select_slot(acorn, value & ROMSEL_SLOT);
    } else if (reg == ELECTRON_ULA_TAPE_DATA) {
        electron_ula_send_byte(&acorn->ula, acorn->cpu.cycle);
        acorn->next_event = electron_ula_next_event_cycle(&acorn->ula);
    }
    acorn->irq = electron_ula_irq(&acorn->ula);
}

static const char *video_register(const struct acorn *acorn, uint16_t address,
                                  char name[ACORN_REGISTER_NAME_SIZE])
{
    (void)acorn;
    unsigned reg = address % ELECTRON_ULA_REGISTER_COUNT;
    bool is_video = reg == ELECTRON_ULA_START_LOW || reg == ELECTRON_ULA_START_HIGH ||
                    reg >= ELECTRON_ULA_CONTROL;
    if (!is_ula(address) || !is_video) {
        return NULL;
    }
    snprintf(name, ACORN_REGISTER_NAME_SIZE, "ULA R%u", reg);
    return name;
}

static void power_on(struct acorn *acorn)
{
    acorn->paging.keyboard_slots = KEYBOARD_SLOTS;
    electron_ula_init(&acorn->ula);
    sound_init(&acorn->machine.sound, acorn->machine.target);
    catch_up(acorn);
}

const struct acorn_board electron_board = {
    .power_on = power_on,
    .access_end = access_end,
    .catch_up = catch_up,
    .read_device = read_device,
    .write_device = write_device,
    .keys_changed = catch_up,
    .video_register = video_register,
};
