#include "sim/sam/standin/rom.h"

#include <string.h>

enum { ROM_0 = 1, ROM_1 = 2, BOTH_ROMS = ROM_0 | ROM_1 };

/* Which halves the slot fills; 0 if there is no such slot. */
static int slot_halves(const char *slot)
{
    if (strcmp(slot, "os") == 0) {
        return BOTH_ROMS;
    }
    if (strcmp(slot, "rom0") == 0) {
        return ROM_0;
    }
    return strcmp(slot, "rom1") == 0 ? ROM_1 : 0;
}

bool sam_load_roms(struct sam *sam, const struct machine_config *config,
                   struct diagnostics *diagnostics)
{
    int loaded = 0;
    for (size_t i = 0; i < config->rom_count; i++) {
        const struct machine_rom *rom = &config->roms[i];
        int halves = slot_halves(rom->slot);
        size_t length = halves == BOTH_ROMS ? 2 * SAM_PAGE_SIZE : SAM_PAGE_SIZE;
        if (!halves) {
            return diag_error(diagnostics, NO_PLACE,
                              "%s: the SAM has no ROM slot '%s'; its slots are os, rom0 and rom1",
                              rom->path, rom->slot);
        }
        if (rom->length != length) {
            return diag_error(diagnostics, NO_PLACE, "%s: slot '%s' takes %zu bytes, not %zu",
                              rom->path, rom->slot, length, rom->length);
        }
        if (halves & ROM_0) {
            memcpy(sam->memory.rom_0, rom->bytes, SAM_PAGE_SIZE);
        }
        if (halves & ROM_1) {
            memcpy(sam->memory.rom_1, rom->bytes + length - SAM_PAGE_SIZE, SAM_PAGE_SIZE);
        }
        loaded |= halves;
    }
    sam->has_real_rom = loaded != 0;
    if (!sam->has_real_rom) {
        sam_rom_install(sam);
    } else if (loaded != BOTH_ROMS) {
        return diag_error(diagnostics, NO_PLACE, "%s: this is half of the ROM; add --rom %s=FILE",
                          config->roms[0].path, loaded == ROM_0 ? "rom1" : "rom0");
    }
    return true;
}

static bool contains(const struct buffer *buffer, const uint8_t *part, size_t length)
{
    for (size_t i = 0; i + length <= buffer->length; i++) {
        if (memcmp(buffer->bytes + i, part, length) == 0) {
            return true;
        }
    }
    return false;
}

/* A DOS is a boot file that makes itself known to the ROM, with LD (DOSFLG),A. */
static bool boots_a_dos(const struct disk_image *disk, bool *is_masterdos)
{
    static const uint8_t set_dosflg[] = {0x32, SAM_ROM_DOSFLG & UINT8_MAX, SAM_ROM_DOSFLG >> 8};
    static const uint8_t master[] = {'M', 'A', 'S', 'T', 'E', 'R'};
    struct mgt_file file;
    for (int slot = 0; mgt_next_file(disk, &slot, &file);) {
        if (file.first_track == SAM_BOOT_TRACK && file.first_sector == 1) {
            struct buffer contents = {0};
            mgt_read_file(disk, &file, &contents);
            bool is_dos = contains(&contents, set_dosflg, sizeof set_dosflg);
            *is_masterdos = is_dos && contains(&contents, master, sizeof master);
            buffer_free(&contents);
            return is_dos;
        }
    }
    return false;
}

static void plan_entry(struct sam *sam, struct sam_entry entry, uint32_t offset)
{
    sam->boot.entry = entry;
    sam->boot.entry_physical = (int32_t)(offset % SAM_RAM_SIZE);
    sam->entry_stops[entry.pc] = OUTCOME_ANY;
}

/* BASIC's first statement is the entry. Returns false if we cannot tell where a real ROM runs it.
 */
static bool plan_basic_entry(struct sam *sam)
{
    uint16_t pc = sam->has_real_rom ? sam_real_rom_find_statement_start(sam) : SAM_ROM_RUN_BASIC;
    if (pc == 0) {
        return false;
    }
    sam->boot.entry.pc = pc;
    sam->boot.entry_physical = -1 - pc;
    sam->rom_stops[pc] = OUTCOME_ANY;
    return true;
}

static bool refuse_auto_file(const struct sam *sam, const struct mgt_file *file, bool is_dos,
                             struct diagnostics *diagnostics)
{
    if (file && file->type == MGT_CODE) {
        return diag_error(diagnostics, NO_PLACE, "%s: '%s' has no execution address",
                          sam->disk_name, file->name);
    }
    const char *reason = file ? "its AUTO file does not start itself" : "it has no AUTO file";
    const char *remedy = is_dos ? "give a real SAM ROM with --rom os=FILE"
                                : "even a real ROM cannot boot it without a DOS";
    return diag_error(diagnostics, NO_PLACE, "%s: this disk needs BASIC's prompt, as %s; %s",
                      sam->disk_name, reason, remedy);
}

bool sam_plan_boot(struct sam *sam, const struct machine_config *config,
                   struct diagnostics *diagnostics)
{
    const struct disk_image *disk = config->disk;
    sam->boot.entry_physical = INT32_MIN;
    if (!disk) {
        return true;
    }
    if (disk->format != DISK_MGT) {
        return diag_error(diagnostics, NO_PLACE, "%s: this is not a SAM disk", sam->disk_name);
    }
    enum sam_boot_sector kind = sam_boot_sector_kind(disk);
    if (kind == SAM_BOOT_NONE && sam->has_real_rom) {
        return diag_error(diagnostics, NO_PLACE,
                          "%s: a real ROM cannot boot this disk, which has no DOS or loader",
                          sam->disk_name);
    }
    bool is_dos = kind == SAM_BOOT_OTHER && boots_a_dos(disk, &sam->boot.is_masterdos);
    bool boots_itself = kind == SAM_BOOT_OTHER && !is_dos;
    struct mgt_file file;
    bool has_auto_file = mgt_find(disk, SAM_AUTO_PATTERN, &file);
    bool starts_auto_file = !boots_itself && has_auto_file && file.has_entry;

    /* A real DOS calls undocumented parts of the real ROM, so the stand-in takes its place too. */
    sam->boot.runs_boot_sector = kind != SAM_BOOT_NONE && !is_dos;
    if (!sam->boot.runs_boot_sector) {
        sam->boot.dos = SAM_DOS_PRESENT;
    } else if (kind == SAM_BOOT_OUR_LOADER && config->is_from_source) {
        sam->boot.dos = SAM_DOS_LENT;
    }
    if (starts_auto_file && file.type == MGT_CODE) {
        sam->boot.program = SAM_PROGRAM_CODE;
        plan_entry(sam, sam_boot_entry(file.entry), file.entry);
    } else if (starts_auto_file && file.type == MGT_BASIC && !sam->boot.runs_boot_sector &&
               plan_basic_entry(sam)) {
        sam->boot.program = SAM_PROGRAM_BASIC;
    } else if (boots_itself || (is_dos && sam->has_real_rom)) {
        plan_entry(sam, (struct sam_entry){SAM_BOOT_PAGE, SAM_BOOT_ADDRESS},
                   SAM_BOOT_PAGE * SAM_PAGE_SIZE + MGT_HEADER_SIZE);
    } else {
        return refuse_auto_file(sam, has_auto_file ? &file : NULL, is_dos, diagnostics);
    }
    return true;
}

/* The first press only clears the opening message, so F9 is tapped until the drive starts. */
void sam_press_boot_key(struct sam *sam)
{
    enum { TAP_FRAMES = 8 };
    if (sam->has_real_rom) {
        bool is_down = !sam->state.has_used_disk && sam->machine.frame / TAP_FRAMES % 2;
        sam_keyboard_set(&sam->state.keyboard, SAM_KEY_F9, is_down);
    }
}
