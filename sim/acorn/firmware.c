/* What is in an Acorn machine's ROMs: twin8's stand-in OS, or the user's own images. */
#include "sim/acorn/board.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { BBC_DFS_SLOT = 14, BBC_BASIC_SLOT = 15, MASTER_DFS_SLOT = 9, MASTER_BASIC_SLOT = 12 };

enum {
    /* The Master has one chip for its OS and for the slots from 9 up. */
    MASTER_FIRST_BUILT_IN_SLOT = 9,
    MASTER_ROM_SIZE = 8 * ACORN_ROM_SIZE,
    SMALL_ROM_SIZE = ACORN_ROM_SIZE / 2,
    NO_SLOT = -1,
};

static uint8_t *store(const struct acorn *acorn, size_t index)
{
    return &acorn->own.bus.memory->bytes[index];
}

static int find_slot(enum target target, const char *name)
{
    if (strcasecmp(name, "basic") == 0) {
        return target == TARGET_MASTER ? MASTER_BASIC_SLOT : BBC_BASIC_SLOT;
    }
    if (strcasecmp(name, "dfs") == 0) {
        return target == TARGET_MASTER ? MASTER_DFS_SLOT : BBC_DFS_SLOT;
    }
    char *end = NULL;
    unsigned long slot = strtoul(name, &end, 10);
    return end != name && *end == '\0' && slot < ACORN_SLOT_COUNT ? (int)slot : NO_SLOT;
}

/* A small ROM appears twice. */
static void fill_slot(struct acorn *acorn, int slot, const uint8_t *bytes, size_t length)
{
    for (size_t offset = 0; offset < ACORN_ROM_SIZE; offset += length) {
        memcpy(store(acorn, STORE_SLOTS + slot * ACORN_ROM_SIZE + offset), bytes, length);
    }
    acorn->paging.rom_slots |= 1U << slot;
    acorn->paging.ram_slots &= ~(1U << slot);
}

static bool install_os(struct acorn *acorn, const struct machine_rom *rom,
                       struct diagnostics *diagnostics)
{
    bool is_master = acorn->machine.target == TARGET_MASTER;
    if (rom->length != ACORN_ROM_SIZE && !(is_master && rom->length == MASTER_ROM_SIZE)) {
        return diag_error(diagnostics, NO_PLACE, "%s has %zu bytes, but an OS ROM has 16384%s",
                          rom->path, rom->length, is_master ? " or 131072" : "");
    }
    memcpy(store(acorn, STORE_OS_ROM), rom->bytes, ACORN_ROM_SIZE);
    int slot = MASTER_FIRST_BUILT_IN_SLOT;
    for (size_t offset = ACORN_ROM_SIZE; offset < rom->length; offset += ACORN_ROM_SIZE) {
        fill_slot(acorn, slot++, rom->bytes + offset, ACORN_ROM_SIZE);
    }
    return true;
}

static bool install_paged_rom(struct acorn *acorn, const struct machine_rom *rom,
                              struct diagnostics *diagnostics)
{
    int slot = find_slot(acorn->machine.target, rom->slot);
    if (slot == NO_SLOT) {
        return diag_error(
            diagnostics, NO_PLACE,
            "there is no ROM slot '%s' for %s: the slots are os, basic, dfs and 0 to 15", rom->slot,
            rom->path);
    }
    if (rom->length != ACORN_ROM_SIZE && rom->length != SMALL_ROM_SIZE) {
        return diag_error(diagnostics, NO_PLACE,
                          "%s has %zu bytes, but a paged ROM has 8192 or 16384", rom->path,
                          rom->length);
    }
    fill_slot(acorn, slot, rom->bytes, rom->length);
    return true;
}

static bool is_os(const struct machine_rom *rom)
{
    return strcasecmp(rom->slot, "os") == 0;
}

/* The OS goes in first, so that other ROMs can replace those in the Master's chip. */
static bool install_roms(struct acorn *acorn, const struct machine_config *config,
                         struct diagnostics *diagnostics)
{
    const struct machine_rom *end = config->roms + config->rom_count;
    const struct machine_rom *os = NULL;
    for (const struct machine_rom *rom = config->roms; rom < end; rom++) {
        if (is_os(rom)) {
            os = rom;
        }
    }
    if (os && !install_os(acorn, os, diagnostics)) {
        return false;
    }
    for (const struct machine_rom *rom = config->roms; rom < end; rom++) {
        if (!is_os(rom) && !install_paged_rom(acorn, rom, diagnostics)) {
            return false;
        }
    }
    if (!os) {
        return diag_error(diagnostics, NO_PLACE,
                          "%s needs the machine's own OS as well: add --rom os=FILE",
                          config->roms->path);
    }
    return true;
}

static void install_basic(struct acorn *acorn, const struct machine_config *config)
{
    int slot = find_slot(config->target, "basic");
    acorn_os_make_basic_rom(config->target, store(acorn, STORE_SLOTS + slot * ACORN_ROM_SIZE));
    acorn->paging.rom_slots |= 1U << slot;
    acorn->own.basic = basic_create(acorn_os_basic_version(config->target));
}

static struct disk_image *disk_to_write(void *context)
{
    struct acorn *acorn = context;
    return wd1772_disk_to_write(&acorn->own.fdc);
}

static void write_sound(void *context, uint16_t caller, uint8_t byte)
{
    struct acorn *acorn = context;
    sound_write(&acorn->machine, acorn->cpu.cycle, caller, SOUND_SN76489_BYTE, byte);
}

static void write_for_trap(void *context, uint16_t address, uint8_t value)
{
    struct acorn *acorn = context;
    if (acorn->machine.observer.edits.load && acorn_is_ram(acorn, address)) {
        machine_report_load(&acorn->machine, acorn_locate(acorn, address), 1);
    }
    acorn_write(acorn, address, value);
}

/* The sound chip shares the keyboard's bus. */
static bool needs_every_probe(void *context)
{
    const struct acorn *acorn = context;
    const struct machine *machine = &acorn->machine;
    return machine->target == TARGET_ELECTRON || acorn->bbc.rows_with_keys_down ||
           machine->observer.write || machine->observer.device || machine->sound.bus.is_enabled;
}

static void connect_stand_in(struct acorn *acorn, const struct machine_config *config)
{
    acorn->own.host = (struct acorn_os_host){
        .read = acorn_read,
        .write = write_for_trap,
        .write_sound = write_sound,
        .needs_every_probe = needs_every_probe,
        .idle = acorn_idle,
        .context = acorn,
        .ram = store(acorn, STORE_MAIN_RAM),
        .disk_to_write = disk_to_write,
        .disk_name = config->disk_name,
        .basic = acorn->own.basic,
        .recorder = config->basic_recorder,
    };
}

bool acorn_install_firmware(struct acorn *acorn, const struct machine_config *config,
                            struct diagnostics *diagnostics)
{
    if (config->rom_count == 0) {
        acorn_os_make_roms(config->target, store(acorn, STORE_OS_ROM),
                           store(acorn, STORE_EMPTY_SLOT));
        install_basic(acorn, config);
        connect_stand_in(acorn, config);
        acorn_os_init(&acorn->os, config->target, config->is_from_source);
        return true;
    }
    if (config->target == TARGET_ELECTRON) {
        return diag_error(diagnostics, NO_PLACE,
                          "%s cannot be used: the simulated Electron has no disk interface for "
                          "real ROMs to boot from",
                          config->roms->path);
    }
    acorn->has_real_roms = true;
    acorn->machine.is_powering_up = true;
    if (!install_roms(acorn, config, diagnostics)) {
        return false;
    }
    acorn_rom_boot_start(acorn, config->disk);
    return true;
}

void acorn_enter(struct acorn *acorn)
{
    acorn->machine.has_entered = true;
    acorn_stop(acorn, STOP_ENTRY);
}

void acorn_trap(struct acorn *acorn)
{
    const struct machine_observer *observer = &acorn->machine.observer;
    struct m6502 *cpu = &acorn->cpu;
    struct m6502_registers *r = &cpu->registers;
    struct acorn_os_host *host = &acorn->own.host;
    host->disk = wd1772_disk(&acorn->own.fdc);
    host->text = observer->text;
    host->watches_writes = observer->write || observer->edits.load;
    host->cpu =
        (struct acorn_os_registers){cpu->pc, r->a, r->x, r->y, r->s, m6502_pack_status(r->status)};
    enum acorn_os_outcome outcome = acorn_os_trap(&acorn->os, host);
    cpu->pc = host->cpu.pc;
    cpu->cycle += host->trap_cycles;
    *r = (struct m6502_registers){host->cpu.a, host->cpu.x, host->cpu.y, host->cpu.s,
                                  m6502_unpack_status(host->cpu.p)};
    if (outcome == ACORN_OS_ENTRY) {
        acorn_enter(acorn);
    } else if (outcome == ACORN_OS_RETURNED) {
        acorn_stop(acorn, STOP_RETURNED);
    } else if (outcome == ACORN_OS_FAULT) {
        acorn_fault(acorn, host->fault_pc, "%s", host->fault);
    }
}
