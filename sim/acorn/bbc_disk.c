/* How the 1770 and its drive are wired into the Model B and the Master. */
#include "sim/acorn/board.h"

enum { REGISTER_COUNT = 4 };

/* Which bits of the drive control latch do what. */
struct drive_wiring {
    uint8_t drive_0;
    uint8_t side;
    uint8_t single_density;
    uint8_t not_reset;
};

void bbc_write_drive_control(struct acorn *acorn, uint16_t address, uint8_t value)
{
    (void)address;
    static const struct drive_wiring model_b = {0x01, 0x04, 0x08, 0x20};
    static const struct drive_wiring master = {0x01, 0x10, 0x20, 0x04};
    const struct drive_wiring *wiring = acorn->machine.target == TARGET_MASTER ? &master : &model_b;
    struct wd1772 *fdc = &acorn->own.fdc;
    fdc->is_drive_selected = value & wiring->drive_0;
    fdc->side = (value & wiring->side) != 0;
    fdc->is_double_density = !(value & wiring->single_density);
    acorn->bbc.is_fdc_in_reset = !(value & wiring->not_reset);
    if (acorn->bbc.is_fdc_in_reset) {
        wd1772_reset(fdc);
    }
    bbc_settle(acorn);
}

uint8_t bbc_read_disk_controller(struct acorn *acorn, uint16_t address)
{
    uint8_t value = wd1772_read(&acorn->own.fdc, address % REGISTER_COUNT, acorn->cpu.cycle);
    bbc_settle(acorn);
    return value;
}

void bbc_write_disk_controller(struct acorn *acorn, uint16_t address, uint8_t value)
{
    enum wd1772_register reg = address % REGISTER_COUNT;
    struct wd1772 *fdc = &acorn->own.fdc;
    if (reg == WD1772_COMMAND && acorn->bbc.is_fdc_in_reset) {
        return;
    }
    wd1772_write(fdc, reg, value, acorn->cpu.cycle);
    bbc_settle(acorn);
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
