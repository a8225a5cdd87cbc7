#include "disk/sam_boot.h"

#include <string.h>

enum { BOOT_TRACK = 4, SIGNATURE_OFFSET = 256 - MGT_HEADER_SIZE };
enum { SIGNATURE_MASK = 0x5F }; /* the ROM ignores letter case and the top bit */
enum { FIRST_HIGH_PAGE = 3 };

static const char signature[] = {'B', 'O', 'O', 'T'};

/* In our loader this follows the signature. */
static const char loader_mark[] = "twin8 loader";

bool sam_boot_file_is_bootable(const uint8_t *bytes, size_t length)
{
    if (length < SIGNATURE_OFFSET + sizeof signature) {
        return false;
    }
    for (size_t i = 0; i < sizeof signature; i++) {
        if ((bytes[SIGNATURE_OFFSET + i] & SIGNATURE_MASK) != signature[i]) {
            return false;
        }
    }
    return true;
}

enum sam_boot_sector sam_boot_sector_kind(const struct disk_image *image)
{
    const uint8_t *sector = disk_image_sector(image, 0, BOOT_TRACK, 1);
    if (image->format != DISK_MGT || !sector ||
        !sam_boot_file_is_bootable(sector + MGT_HEADER_SIZE, MGT_SECTOR_SIZE - MGT_HEADER_SIZE)) {
        return SAM_BOOT_NONE;
    }
    const uint8_t *mark = sector + MGT_HEADER_SIZE + SIGNATURE_OFFSET + sizeof signature;
    bool is_ours = memcmp(mark, loader_mark, strlen(loader_mark)) == 0;
    return is_ours ? SAM_BOOT_OUR_LOADER : SAM_BOOT_OTHER;
}

/* BASIC keeps pages 0 to 2 at &4000 to &FFFF, and brings any other page in at &8000. */
struct sam_entry sam_boot_entry(uint32_t entry_offset)
{
    uint32_t page = entry_offset / SAM_PAGE_SIZE;
    if (page < FIRST_HIGH_PAGE) {
        return (struct sam_entry){1, MGT_FIRST_ADDRESS + entry_offset};
    }
    return (struct sam_entry){page, MGT_WINDOW + entry_offset % SAM_PAGE_SIZE};
}
