/* What a SAM does with a disk on BOOT: which boot sector it finds, and how an AUTO file starts. */
#ifndef TWIN8_DISK_SAM_BOOT_H
#define TWIN8_DISK_SAM_BOOT_H

#include "base/target.h"
#include "disk/mgt.h"

/* The file that a DOS or our loader runs is the first that fits this, as mgt_find takes it. */
#define SAM_AUTO_PATTERN "AUTO*"

/* The page in which a 512K SAM runs the boot file, and the offset of a DOS's variables there. */
enum { SAM_BOOT_PAGE = 29, SAM_DOS_VARIABLES = SAM_BOOT_PAGE * SAM_PAGE_SIZE + 0x2000 };

/* Lower codes after RST 8 are errors, which do not return. */
enum { SAM_FIRST_HOOK = 128 };

enum sam_boot_sector {
    SAM_BOOT_NONE,
    SAM_BOOT_OUR_LOADER, /* firmware/sam_loader.z80s */
    SAM_BOOT_OTHER,      /* a DOS, or a program that boots itself */
};

enum sam_boot_sector sam_boot_sector_kind(const struct disk_image *image);

/* Whether a file with these bytes boots if it is the first on a disk. */
bool sam_boot_file_is_bootable(const uint8_t *bytes, size_t length);

/* The paging and program counter with which a CODE file is entered. */
struct sam_entry {
    uint8_t hmpr;
    uint16_t pc;
};

struct sam_entry sam_boot_entry(uint32_t entry_offset);

#endif
