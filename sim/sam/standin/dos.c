/* Booting, and the SAMDOS 2 hooks that load files and move sectors. */
#include "sim/sam/standin/rom.h"

#include <stdio.h>
#include <string.h>

enum {
    HOOK_GET_HEADER = 129,
    HOOK_LOAD = 130,
    HOOK_WRITE_SECTOR = 149,
    HOOK_READ_SECTOR = 160,
};

/* A file information area is a directory entry's type and name, and its bytes from 220 on. */
enum {
    AREA_DETAILS = 15,
    AREA_LENGTH_HIGH_BYTE = 36,
    AREA_SIZE = 48,
    ENTRY_DETAILS = 220,
    SECTION_C = 0x8000,
    SECTION_D = 0xC000,
    SIDE_1 = 0x80,
    SEEK_COMMAND = 0x10,
};

void sam_dos_reset(struct sam *sam)
{
    /* Border mask; tracks of each drive; step rates; directory filler; station; version. */
    static const uint8_t variables[] = {7, SIDE_1 + DISK_TRACKS, 0, 0, 0, ' ', 1, 20};
    enum { DOS_PAGE_MARK = 0x60, VERSION_OFFSET = 7, MASTERDOS_2_3 = 43 };

    if (sam->boot.dos != SAM_DOS_ABSENT) {
        uint8_t *start = sam_dirty_ram(sam, SAM_DOS_VARIABLES, sizeof variables);
        memcpy(start, variables, sizeof variables);
        if (sam->boot.is_masterdos) {
            start[VERSION_OFFSET] = MASTERDOS_2_3;
        }
        *sam_variable(sam, SAM_ROM_ALLOCT + SAM_BOOT_PAGE) = DOS_PAGE_MARK;
        *sam_variable(sam, SAM_ROM_DOSFLG) = SAM_BOOT_PAGE;
    }
}

void sam_dos_read_boot_sector(struct sam *sam)
{
    sam_set_carry(sam, sam->boot.runs_boot_sector);
    if (sam->boot.runs_boot_sector) {
        const uint8_t *sector = disk_image_sector(wd1772_disk(&sam->drive), 0, SAM_BOOT_TRACK, 1);
        sam_write_pages(sam, SAM_BOOT_PAGE * SAM_PAGE_SIZE, sector, MGT_SECTOR_SIZE);

        /* A boot sector expects the head where the ROM would have left it. */
        wd1772_write(&sam->drive, WD1772_DATA, SAM_BOOT_TRACK, sam_cycle(sam));
        wd1772_write(&sam->drive, WD1772_COMMAND, SEEK_COMMAND, sam_cycle(sam));
    }
}

void sam_dos_load_auto_file(struct sam *sam)
{
    const struct disk_image *disk = wd1772_disk(&sam->drive);
    struct mgt_file file;
    if (sam->machine.has_entered) {
        sam_return(sam); /* from a boot sector that was the program */
        return;
    }
    if (!disk || !mgt_find(disk, SAM_AUTO_PATTERN, &file)) {
        sam_fault(sam, 0, "there is no disk to boot");
        return;
    }
    sam_set_carry(sam, sam->boot.program == SAM_PROGRAM_BASIC);
    if (sam->boot.program == SAM_PROGRAM_BASIC) {
        sam->state.rom.open_file = file;
        sam_basic_load_program(sam);
        return;
    }
    struct buffer contents = {0};
    enum disk_status status = mgt_read_file(disk, &file, &contents);
    if (status == DISK_OK) {
        sam_write_pages(sam, file.start, contents.bytes, contents.length);
        sam_out(sam, SAM_ROM_HMPR, sam->boot.entry.hmpr);
        z80_set_pair(&sam->state.cpu, Z80_HL, sam->boot.entry.pc);
        sam->state.cpu.registers[Z80_A] = file.entry / SAM_PAGE_SIZE + 1;
    } else {
        sam_fault(sam, 0, "cannot load '%s': %s", file.name, disk_status_text(status));
    }
    buffer_free(&contents);
}

static bool is_code_or_screen(int type)
{
    return type == MGT_CODE || type == MGT_SCREEN;
}

enum sam_error sam_dos_open(struct sam *sam, const char *name, int type)
{
    struct sam_rom_state *rom = &sam->state.rom;
    struct mgt_file *file = &rom->open_file;
    rom->has_open_file = mgt_find(wd1772_disk(&sam->drive), name, file);
    if (!rom->has_open_file) {
        snprintf(file->name, sizeof file->name, "%s", name); /* for the error's message */
        return SAM_ERROR_NO_SUCH_FILE;
    }
    bool fits = type == file->type || (is_code_or_screen(type) && is_code_or_screen(file->type));
    return fits ? SAM_ERROR_NONE : SAM_ERROR_WRONG_TYPE;
}

/* Finds the file that the area at IX names, and describes it at DIFA. */
static enum sam_error get_header(struct sam *sam, const struct disk_image *disk)
{
    struct sam_rom_state *rom = &sam->state.rom;
    uint16_t request = z80_pair(&sam->state.cpu, Z80_IX);
    char name[MGT_NAME_LENGTH + 1] = "";
    for (int i = 0; i < MGT_NAME_LENGTH; i++) {
        name[i] = (char)sam_peek(sam, request + 1 + i);
    }
    for (int i = MGT_NAME_LENGTH - 1; i >= 0 && name[i] == ' '; i--) {
        name[i] = '\0';
    }
    int type = sam_peek(sam, request);
    enum sam_error error = sam_dos_open(sam, name, type);
    if (error != SAM_ERROR_NONE) {
        return error;
    }
    const uint8_t *entry = mgt_slot_bytes(disk, rom->open_file.slot);
    uint8_t *area = sam_variable(sam, SAM_ROM_DIFA);
    memset(area, ' ', AREA_DETAILS);
    area[0] = type;
    memcpy(area + 1, entry + 1, MGT_NAME_LENGTH);
    memcpy(area + AREA_DETAILS, entry + ENTRY_DETAILS, AREA_SIZE - AREA_DETAILS);
    area[AREA_LENGTH_HIGH_BYTE] |= SECTION_C >> 8;
    return SAM_ERROR_NONE;
}

/* Loads C pages and DE bytes of that file to HL, stepping HMPR at the top of section C. */
static enum sam_error load(struct sam *sam, const struct disk_image *disk)
{
    const struct z80 *cpu = &sam->state.cpu;
    if (!sam->state.rom.has_open_file) {
        return SAM_ERROR_NO_SUCH_FILE;
    }
    struct buffer contents = {0};
    enum disk_status status = mgt_read_file(disk, &sam->state.rom.open_file, &contents);
    size_t length = cpu->registers[Z80_C] * SAM_PAGE_SIZE + z80_pair(cpu, Z80_DE) % SECTION_C;
    uint16_t address = z80_pair(cpu, Z80_HL);
    for (size_t i = 0; i < length && i < contents.length; i++, address++) {
        if (address >= SECTION_D) {
            sam_select_page(sam, sam->state.hmpr + 1);
            address -= SAM_PAGE_SIZE;
        }
        sam_write_slowly(sam, address, contents.bytes[i]);
    }
    buffer_free(&contents);
    return status == DISK_OK ? SAM_ERROR_NONE : SAM_ERROR_BAD_SECTOR;
}

enum sam_error sam_dos_read_sector(struct sam *sam, int track, int sector, uint32_t physical)
{
    const uint8_t *bytes =
        disk_image_sector(wd1772_disk(&sam->drive), track / SIDE_1, track % SIDE_1, sector);
    if (!bytes) {
        return SAM_ERROR_BAD_SECTOR;
    }
    sam_write_pages(sam, physical, bytes, MGT_SECTOR_SIZE);
    return SAM_ERROR_NONE;
}

/* Drive A, track D, sector E. HL is a BASIC address: it means pages 0 to 2, whatever the paging. */
static enum sam_error move_sector(struct sam *sam, const struct disk_image *disk, bool is_write)
{
    const uint8_t *r = sam->state.cpu.registers;
    uint16_t address = z80_pair(&sam->state.cpu, Z80_HL);
    int side = r[Z80_D] / SIDE_1;
    int track = r[Z80_D] % SIDE_1;
    const uint8_t *sector = disk_image_sector(disk, side, track, r[Z80_E]);
    if (r[Z80_A] != 1) {
        return SAM_ERROR_CHECK_DISK;
    }
    if (!sector) {
        return SAM_ERROR_BAD_SECTOR;
    }
    if (address < SAM_PAGE_SIZE) {
        return SAM_ERROR_DOS_NONSENSE;
    }
    if (is_write) {
        memcpy(disk_image_sector_to_write(wd1772_disk_to_write(&sam->drive), side, track, r[Z80_E]),
               sam_variable(sam, address), MGT_SECTOR_SIZE);
    } else {
        sam_write_pages(sam, address - MGT_FIRST_ADDRESS, sector, MGT_SECTOR_SIZE);
    }
    return SAM_ERROR_NONE;
}

static enum sam_error run_hook(struct sam *sam, uint8_t hook)
{
    const struct disk_image *disk = wd1772_disk(&sam->drive);
    if (sam->boot.dos == SAM_DOS_ABSENT) {
        return SAM_ERROR_NO_DOS;
    }
    if (sam->boot.dos == SAM_DOS_LENT && !sam->machine.warning) {
        sam->machine.warning =
            "this calls the DOS, so on a real SAM it needs a disk built with --dos FILE";
        sam->machine.warning_pc = sam->state.rom.caller;
    }
    switch (hook) {
    case HOOK_GET_HEADER:
        return get_header(sam, disk);
    case HOOK_LOAD:
        return load(sam, disk);
    case HOOK_READ_SECTOR:
    case HOOK_WRITE_SECTOR:
        return move_sector(sam, disk, hook == HOOK_WRITE_SECTOR);
    default:
        sam_rom_lacks(sam, "DOS hook &%02X", hook);
        return SAM_ERROR_NONE;
    }
}

void sam_dos_hook(struct sam *sam)
{
    uint16_t sp = z80_pair(&sam->state.cpu, Z80_SP);
    uint16_t code_address = sam_peek_word(sam, sp);
    uint8_t code = sam_peek(sam, code_address);
    sam_write_slowly(sam, sp, code_address + 1);
    sam_write_slowly(sam, sp + 1, (code_address + 1) >> 8);

    uint8_t error = code < SAM_FIRST_HOOK ? code : run_hook(sam, code);
    sam->state.cpu.registers[Z80_A] = error;
    sam_set_carry(sam, code < SAM_FIRST_HOOK || error != SAM_ERROR_NONE);
}
