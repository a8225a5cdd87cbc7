/*
 * Memory that the real firmware relies on, and that the stand-in leaves as zeros. A fill or a copy
 * that has put anything else there would break a real machine. With real ROMs it does so here too,
 * and so needs no rule.
 */
#include "disasm/names.h"
#include "disk/sam_boot.h"
#include "firmware/sam_rom.h"
#include "verify/checks/memory.h"
#include "verify/checks/workspace.h"

struct unused_region {
    uint16_t address; /* as the firmware sees it */
    uint16_t size;
    const char *owner;
};

/* Filling any page of these broke *LOAD on MOS 3.20; filling &C300-&DEFF did not. */
static const struct unused_region hazel_regions[] = {
    {0xC000, 0x300, "the filing system"},
    {0xDF00, 0x100, "the filing system"},
};

/* CURCHL. ROM 3.0 crashes if it is overwritten. */
static const struct unused_region sam_channel = {0x5C51, 2, "the system variables"};

/* The code of a DOS, below its variables. */
static const struct unused_region sam_dos = {0x4000, SAM_DOS_VARIABLES % SAM_PAGE_SIZE, "the DOS"};

/* A byte or a word that is stored by itself is meant. */
static bool is_overwritten(const struct sanitizer *sanitizer, int32_t physical)
{
    shadow_t cell = sanitizer->memory.cells[physical];
    return shadow_is_filled(cell) && !(cell & SHADOW_BOOTED) &&
           sanitizer->machine->ops->ram(sanitizer->machine)[physical];
}

static void check_region(struct sanitizer *sanitizer, const struct unused_region *region,
                         int32_t physical, const char *user)
{
    if (!sanitizer->machine->stand_in_cycles) {
        return;
    }
    for (int i = 0; i < region->size; i++) {
        if (is_overwritten(sanitizer, physical + i)) {
            workspace_raise(sanitizer, region->address + i, physical + i, user, region->owner);
            return;
        }
    }
}

/* Negative on a machine that has no HAZEL. */
static int32_t find_in_hazel(const struct machine *machine, uint16_t address)
{
    enum { HAZEL_START = 0xC000 };
    for (size_t i = 0; i < machine->area_count; i++) {
        if (machine->areas[i].address == HAZEL_START) {
            return machine->areas[i].physical + address - HAZEL_START;
        }
    }
    return -1;
}

void workspace_check_hazel(struct sanitizer *sanitizer, const char *user)
{
    for (size_t i = 0; i < COUNT_OF(hazel_regions); i++) {
        int32_t physical = find_in_hazel(sanitizer->machine, hazel_regions[i].address);
        if (physical >= 0) {
            check_region(sanitizer, &hazel_regions[i], physical, user);
        }
    }
}

void workspace_mend_hazel(struct sanitizer *sanitizer)
{
    const struct unused_region *region = &hazel_regions[0];
    int32_t physical = find_in_hazel(sanitizer->machine, region->address);
    for (int i = 0; i < region->size && physical >= 0; i++) {
        shadow_memory_put(&sanitizer->memory, &sanitizer->memory.cells[physical + i],
                          SHADOW_CONSTANT);
    }
}

void workspace_check_sam_call(struct sanitizer *sanitizer, uint16_t entry)
{
    if (entry == SAM_ENTRY_PRINT) {
        check_region(sanitizer, &sam_channel, sam_channel.address - SAM_PAGE_SIZE, "printing");
    } else if (entry == SAM_ENTRY_HOOK) {
        int page = sanitizer->machine->ops->ram(sanitizer->machine)[SAM_ROM_DOSFLG - SAM_PAGE_SIZE];
        uint8_t code = memory_byte(sanitizer, memory_word(sanitizer, sanitizer->step->sp));
        if (page > 0 && page < SAM_PAGES && code >= SAM_FIRST_HOOK) {
            check_region(sanitizer, &sam_dos, page * SAM_PAGE_SIZE, "this hook");
        }
    }
}
