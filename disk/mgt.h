/*
 * The SAM Coupé's file system, as SAMDOS and MasterDOS keep it. Memory positions are offsets, as in
 * base/program.h: page * 16384 + the offset in the page. A change that fails leaves the disk as it
 * was.
 */
#ifndef TWIN8_DISK_MGT_H
#define TWIN8_DISK_MGT_H

#include "base/target.h"
#include "disk/image.h"
#include "disk/status.h"

#include <time.h>

enum {
    MGT_MEMORY_SIZE = 32 * SAM_PAGE_SIZE,
    MGT_FIRST_ADDRESS = SAM_PAGE_SIZE, /* BASIC's for offset 0, as the ROM comes before it */
    MGT_WINDOW = 0x8000,               /* where HMPR's pages appear */
    MGT_USUAL_ADDRESS = 32768,         /* BASIC's, for code that names none */
    MGT_SECTOR_DATA_SIZE = 510,        /* the rest is the link to the next sector */
    MGT_HEADER_SIZE = 9,               /* before a file's first byte */
    MGT_NAME_LENGTH = 10,
    MGT_ENTRY_SIZE = 256,
    MGT_TYPE_INFO_SIZE = 11,
    MGT_MAP_SECTORS = 1560, /* those outside the usual directory */
};

enum mgt_type {
    MGT_BASIC = 16,
    MGT_NUMBER_ARRAY,
    MGT_STRING_ARRAY,
    MGT_CODE,
    MGT_SCREEN,
    MGT_DIRECTORY, /* MasterDOS */
};

struct mgt_file {
    char name[MGT_NAME_LENGTH + 1]; /* without its padding */
    int type;                       /* an mgt_type, or a Spectrum type below 16 */
    bool is_protected;
    bool is_hidden;
    uint32_t start;
    uint32_t length;
    bool has_entry;
    uint32_t entry;                        /* CODE: an offset. BASIC: the line to run from */
    uint8_t flags;                         /* MasterBASIC's, such as for compression */
    uint8_t type_info[MGT_TYPE_INFO_SIZE]; /* BASIC's three lengths; a SCREEN$'s mode - 1 */
    struct tm date;                        /* to the minute; none if tm_mday is 0 */

    /* Set by reading; adding ignores them. */
    int slot;
    int sector_count;
    uint8_t first_track; /* plus 128 on side 1 */
    uint8_t first_sector;
    uint8_t directory_number; /* a MasterDOS directory's own */
    uint8_t parent_number;    /* meaningless unless some directory has that number */
};

/* BASIC, an array, CODE or SCREEN$: the types that have a start address, and can be added. */
bool mgt_is_sam_type(int type);

/* Much as DIR shows it. */
const char *mgt_type_name(int type);

/* How many entries the directory has room for: 80, or more under MasterDOS. */
int mgt_slot_count(const struct disk_image *image);

/* A slot's MGT_ENTRY_SIZE bytes, or NULL if its sector is missing. */
const uint8_t *mgt_slot_bytes(const struct disk_image *image, int slot);

/*
 * Whether a dump of a disk that starts with those bytes lists the same names as this disk. False if
 * the list goes on past its first track.
 */
bool mgt_has_same_names(const struct disk_image *image, const uint8_t *dump, size_t length);

/* False if the slot is free. */
bool mgt_read_slot(const struct disk_image *image, int slot, struct mgt_file *file);

/* Reads the first file from `*slot` on, and moves past it. False at the directory's end. */
bool mgt_next_file(const struct disk_image *image, int *slot, struct mgt_file *file);

/* The first file whose name fits, in any case: ? is any character, and * all the rest. */
bool mgt_find(const struct disk_image *image, const char *pattern, struct mgt_file *file);

/* Whether some file has just that name, in any case. */
bool mgt_has_name(const struct disk_image *image, const char *name);

/* Copies MasterDOS's or B-DOS's disk name; a SAMDOS disk gives the empty string. */
void mgt_read_label(const struct disk_image *image, char label[MGT_NAME_LENGTH + 1]);

/* Sectors are numbered here as in an entry's map: 0 is track 4, sector 1. */
struct mgt_sector_list {
    int count;
    uint16_t numbers[MGT_MAP_SECTORS];
};

/* The sectors that hold the file, as far as its chain can be followed. */
enum disk_status mgt_follow_chain(const struct disk_image *image, const struct mgt_file *file,
                                  struct mgt_sector_list *chain);

/* Whether the file's own map claims the sector. */
bool mgt_claims(const struct disk_image *image, const struct mgt_file *file, int number);

void mgt_list_free_sectors(const struct disk_image *image, struct mgt_sector_list *free_sectors);

/* How many sectors a file of that length takes. */
size_t mgt_sectors_for(size_t length);

/* Appends the file's bytes, without the header. */
enum disk_status mgt_read_file(const struct disk_image *image, const struct mgt_file *file,
                               struct buffer *contents);

/* Where the image keeps one of the file's bytes. NULL if the file does not reach it. */
const uint8_t *mgt_stored_byte(const struct disk_image *image, const struct mgt_file *file,
                               size_t index);

/* False if the name is empty or too long. */
bool mgt_set_name(struct mgt_file *file, const char *name);

/* Takes a host file's name. A long one is cut before its suffix. */
void mgt_name_after_path(struct mgt_file *file, const char *path);

/*
 * Into the first free slot. The name is not checked against others. Blank sectors are preferred, as
 * other free ones may hold data that a program reads by sector number.
 */
enum disk_status mgt_add_file(struct disk_image *image, const struct mgt_file *file,
                              const uint8_t *bytes);

/* Fills the sectors of a file's chain with zeros. */
void mgt_blank_file(struct disk_image *image, const struct mgt_file *file);

/* Even if it is protected. */
void mgt_remove_file(struct disk_image *image, const struct mgt_file *file);

#endif
