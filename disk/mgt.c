/*
 * The directory fills the first four tracks, two entries to a sector. Each entry has a map of the
 * sectors that it claims, and each of those ends with a link to the next.
 */
#include "disk/mgt.h"

#include "base/extremes.h"
#include "disk/bytes.h"
#include "disk/mgt_entry.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { DIRECTORY_TRACKS = 4, SLOTS_PER_SECTOR = 2, SIDE_1 = 0x80 };
enum { COMPRESSED_FLAG = 0x04 };

struct sector_location {
    int side;
    int track;
    int sector;
};

static const uint8_t *sector_at(const struct disk_image *image, struct sector_location at)
{
    return disk_image_sector(image, at.side, at.track, at.sector);
}

static uint8_t *sector_to_write(struct disk_image *image, struct sector_location at)
{
    return disk_image_sector_to_write(image, at.side, at.track, at.sector);
}

/* Counts through all of side 0, then side 1. */
static struct sector_location locate(const struct disk_image *image, int index)
{
    int track = index / image->sectors_per_track;
    return (struct sector_location){track / DISK_TRACKS, track % DISK_TRACKS,
                                    index % image->sectors_per_track + 1};
}

static int directory_sectors(const struct disk_image *image)
{
    return DIRECTORY_TRACKS * image->sectors_per_track;
}

static struct sector_location locate_data(const struct disk_image *image, int number)
{
    return locate(image, directory_sectors(image) + number);
}

/* The number of the sector that a link names; negative if no file could be there. */
static int follow_link(const struct disk_image *image, uint8_t track, uint8_t sector)
{
    struct sector_location at = {track / SIDE_1, track % SIDE_1, sector};
    if (at.track >= DISK_TRACKS || !sector_at(image, at)) {
        return -1;
    }
    int index = (at.side * DISK_TRACKS + at.track) * image->sectors_per_track + at.sector - 1;
    return index - directory_sectors(image);
}

static void write_link(const struct disk_image *image, uint8_t *link, int number)
{
    struct sector_location at = locate_data(image, number);
    link[0] = at.side * SIDE_1 + at.track;
    link[1] = at.sector;
}

/* A longer directory steps over the boot sector. */
static struct sector_location locate_slot(const struct disk_image *image, int slot)
{
    int index = slot / SLOTS_PER_SECTOR;
    return locate(image, index < directory_sectors(image) ? index : index + 1);
}

const uint8_t *mgt_slot_bytes(const struct disk_image *image, int slot)
{
    const uint8_t *sector = sector_at(image, locate_slot(image, slot));
    return sector ? sector + slot % SLOTS_PER_SECTOR * MGT_ENTRY_SIZE : NULL;
}

static uint8_t *slot_to_write(struct disk_image *image, int slot)
{
    return sector_to_write(image, locate_slot(image, slot)) +
           slot % SLOTS_PER_SECTOR * MGT_ENTRY_SIZE;
}

/* How many sectors after the usual directory a longer one covers, the boot sector included. */
static int extra_directory_sectors(const struct disk_image *image)
{
    return mgt_entry_extra_directory_tracks(mgt_slot_bytes(image, 0)) * image->sectors_per_track;
}

int mgt_slot_count(const struct disk_image *image)
{
    int extra = extra_directory_sectors(image);
    return (directory_sectors(image) + (extra ? extra - 1 : 0)) * SLOTS_PER_SECTOR;
}

void mgt_read_label(const struct disk_image *image, char label[MGT_NAME_LENGTH + 1])
{
    mgt_entry_read_label(mgt_slot_bytes(image, 0), label);
}

bool mgt_read_slot(const struct disk_image *image, int slot, struct mgt_file *file)
{
    const uint8_t *entry = mgt_slot_bytes(image, slot);
    if (!entry || mgt_entry_is_free(entry)) {
        return false;
    }
    *file = mgt_entry_read(entry);
    file->slot = slot;
    return true;
}

/* An entry that was never used ends the directory. */
bool mgt_next_file(const struct disk_image *image, int *slot, struct mgt_file *file)
{
    while (*slot < mgt_slot_count(image)) {
        const uint8_t *entry = mgt_slot_bytes(image, *slot);
        if (!entry || mgt_entry_is_unused(entry)) {
            return false;
        }
        bool is_file = mgt_read_slot(image, *slot, file);
        ++*slot;
        if (is_file) {
            return true;
        }
    }
    return false;
}

bool mgt_has_same_names(const struct disk_image *image, const uint8_t *dump, size_t length)
{
    enum { TYPE_AND_NAME_LENGTH = 1 + MGT_NAME_LENGTH };
    size_t count = smaller(length / MGT_ENTRY_SIZE, image->sectors_per_track * SLOTS_PER_SECTOR);
    for (size_t slot = 0; slot < count; slot++) {
        const uint8_t *entry = mgt_slot_bytes(image, (int)slot);
        if (!entry || memcmp(entry, dump + slot * MGT_ENTRY_SIZE, TYPE_AND_NAME_LENGTH) != 0) {
            return false;
        }
        if (mgt_entry_is_unused(entry)) {
            return true;
        }
    }
    return false;
}

static bool name_fits(const char *name, const char *pattern)
{
    for (int i = 0; i < MGT_NAME_LENGTH && *pattern != '*'; i++) {
        uint8_t wanted = *pattern ? *pattern++ : ' ';
        uint8_t found = *name ? *name++ : ' ';
        if (wanted != '?' && toupper(wanted) != toupper(found)) {
            return false;
        }
    }
    return *pattern == '*' || !*pattern;
}

bool mgt_find(const struct disk_image *image, const char *pattern, struct mgt_file *file)
{
    for (int slot = 0; mgt_next_file(image, &slot, file);) {
        if (name_fits(file->name, pattern)) {
            return true;
        }
    }
    return false;
}

bool mgt_has_name(const struct disk_image *image, const char *name)
{
    struct mgt_file file;
    for (int slot = 0; mgt_next_file(image, &slot, &file);) {
        if (strcasecmp(file.name, name) == 0) {
            return true;
        }
    }
    return false;
}

static size_t header_size(const struct mgt_file *file)
{
    return mgt_entry_layout(file->type) == MGT_WITH_HEADER ? MGT_HEADER_SIZE : 0;
}

static size_t sectors_holding(size_t size)
{
    return (size + MGT_SECTOR_DATA_SIZE - 1) / MGT_SECTOR_DATA_SIZE;
}

size_t mgt_sectors_for(size_t length)
{
    return sectors_holding(MGT_HEADER_SIZE + length);
}

/* MasterBASIC records the length before compression. Other tools can leave junk in the flags. */
static bool is_compressed(const struct mgt_file *file)
{
    return mgt_is_sam_type(file->type) && file->flags & COMPRESSED_FLAG &&
           (size_t)file->sector_count < mgt_sectors_for(file->length);
}

static enum disk_status follow_map(const struct disk_image *image, const struct mgt_file *file,
                                   struct mgt_sector_list *chain)
{
    chain->count = 0;
    for (int number = 0; number < MGT_MAP_SECTORS; number++) {
        if (!mgt_claims(image, file, number)) {
            continue;
        }
        if (!sector_at(image, locate_data(image, number))) {
            return DISK_OFF_THE_DISK;
        }
        chain->numbers[chain->count++] = number;
    }
    return DISK_OK;
}

enum disk_status mgt_follow_chain(const struct disk_image *image, const struct mgt_file *file,
                                  struct mgt_sector_list *chain)
{
    if (mgt_entry_layout(file->type) == MGT_UNCHAINED) {
        return follow_map(image, file, chain);
    }
    bool is_seen[MGT_MAP_SECTORS] = {false};
    const uint8_t *link = (const uint8_t[]){file->first_track, file->first_sector};
    size_t needed = is_compressed(file) ? (size_t)file->sector_count
                                        : sectors_holding(header_size(file) + file->length);
    for (chain->count = 0; (size_t)chain->count < needed; chain->count++) {
        int number = follow_link(image, link[0], link[1]);
        if (number < 0) {
            return word_at(link) == 0 ? DISK_CHAIN_ENDS_EARLY : DISK_OFF_THE_DISK;
        }
        if (is_seen[number]) {
            return DISK_CHAIN_LOOPS;
        }
        is_seen[number] = true;
        chain->numbers[chain->count] = number;
        link = sector_at(image, locate_data(image, number)) + MGT_SECTOR_DATA_SIZE;
    }
    return DISK_OK;
}

/* Which of a file's bytes its nth sector holds, and where in the sector they start. */
struct slice {
    size_t file_offset;
    size_t sector_offset;
    size_t length;
};

static struct slice slice_of(const struct mgt_file *file, int n)
{
    size_t size =
        mgt_entry_layout(file->type) == MGT_UNCHAINED ? MGT_SECTOR_SIZE : MGT_SECTOR_DATA_SIZE;
    struct slice slice = {
        .file_offset = n ? n * size - header_size(file) : 0,
        .sector_offset = n ? 0 : header_size(file),
    };
    size_t room = size - slice.sector_offset;
    size_t left = file->length - slice.file_offset;
    slice.length = left < room ? left : room;
    return slice;
}

enum disk_status mgt_read_file(const struct disk_image *image, const struct mgt_file *file,
                               struct buffer *contents)
{
    if (is_compressed(file)) {
        return DISK_COMPRESSED;
    }
    struct mgt_sector_list chain;
    enum disk_status status = mgt_follow_chain(image, file, &chain);
    for (int i = 0; status == DISK_OK && i < chain.count; i++) {
        struct slice slice = slice_of(file, i);
        const uint8_t *sector = sector_at(image, locate_data(image, chain.numbers[i]));
        buffer_add(contents, sector + slice.sector_offset, slice.length);
    }
    return status;
}

const uint8_t *mgt_stored_byte(const struct disk_image *image, const struct mgt_file *file,
                               size_t index)
{
    struct mgt_sector_list chain;
    mgt_follow_chain(image, file, &chain);
    for (int i = 0; i < chain.count; i++) {
        struct slice slice = slice_of(file, i);
        if (index - slice.file_offset < slice.length) {
            return sector_at(image, locate_data(image, chain.numbers[i])) + slice.sector_offset +
                   (index - slice.file_offset);
        }
    }
    return NULL;
}

bool mgt_claims(const struct disk_image *image, const struct mgt_file *file, int number)
{
    return mgt_entry_claims(mgt_slot_bytes(image, file->slot), number);
}

void mgt_list_free_sectors(const struct disk_image *image, struct mgt_sector_list *free_sectors)
{
    uint8_t all[MGT_ENTRY_SIZE] = {0};
    struct mgt_file file;
    for (int slot = 0; mgt_next_file(image, &slot, &file);) {
        mgt_entry_merge_claims(all, mgt_slot_bytes(image, file.slot));
    }
    int extra = extra_directory_sectors(image);
    int data_sectors =
        image->sides * DISK_TRACKS * image->sectors_per_track - directory_sectors(image);
    free_sectors->count = 0;
    for (int number = 0; number < data_sectors; number++) {
        bool is_directory = number > 0 && number < extra;
        bool is_absent = image->is_absent && !sector_at(image, locate_data(image, number));
        if (!is_directory && !is_absent && !mgt_entry_claims(all, number)) {
            free_sectors->numbers[free_sectors->count++] = number;
        }
    }
}

static int find_free_slot(const struct disk_image *image)
{
    for (int slot = 0; slot < mgt_slot_count(image); slot++) {
        const uint8_t *entry = mgt_slot_bytes(image, slot);
        if (entry && mgt_entry_is_free(entry)) {
            return slot;
        }
    }
    return -1;
}

static void write_entry(struct disk_image *image, int slot, struct mgt_file file,
                        const struct mgt_sector_list *chain)
{
    uint8_t *entry = slot_to_write(image, slot);
    uint8_t link[2];
    write_link(image, link, chain->numbers[0]);
    file.slot = slot;
    file.sector_count = chain->count;
    file.first_track = link[0];
    file.first_sector = link[1];
    mgt_entry_write(entry, &file);
    for (int i = 0; i < chain->count; i++) {
        mgt_entry_claim(entry, chain->numbers[i]);
    }
}

static void write_data(struct disk_image *image, const struct mgt_file *file, const uint8_t *bytes,
                       const struct mgt_sector_list *chain)
{
    for (int i = 0; i < chain->count; i++) {
        uint8_t *sector = sector_to_write(image, locate_data(image, chain->numbers[i]));
        struct slice slice = slice_of(file, i);
        memset(sector, 0, MGT_SECTOR_SIZE);
        if (i == 0) {
            mgt_entry_write_header(sector, file);
        }
        if (slice.length) {
            memcpy(sector + slice.sector_offset, bytes + slice.file_offset, slice.length);
        }
        if (i + 1 < chain->count) {
            write_link(image, sector + MGT_SECTOR_DATA_SIZE, chain->numbers[i + 1]);
        }
    }
}

/* Cuts the list down to `count` blank sectors if it has that many, or else to its first `count`. */
static void choose_sectors(const struct disk_image *image, struct mgt_sector_list *list, int count,
                           bool takes_boot_sector)
{
    struct mgt_sector_list blank = {0};
    for (int i = 0; i < list->count && blank.count < count; i++) {
        struct sector_location at = locate_data(image, list->numbers[i]);
        if ((takes_boot_sector && list->numbers[i] == 0) ||
            disk_image_is_blank(image, at.side, at.track, at.sector)) {
            blank.numbers[blank.count++] = list->numbers[i];
        }
    }
    if (blank.count == count) {
        *list = blank;
    }
    list->count = count;
}

enum disk_status mgt_add_file(struct disk_image *image, const struct mgt_file *file,
                              const uint8_t *bytes)
{
    int slot = find_free_slot(image);
    if (slot < 0) {
        return DISK_CATALOGUE_FULL;
    }
    struct mgt_sector_list chain;
    mgt_list_free_sectors(image, &chain);
    if (chain.count == 0 || (size_t)chain.count < mgt_sectors_for(file->length)) {
        return DISK_FULL;
    }
    /* A file that takes an erased first file's place may be a new DOS, which has to boot. */
    bool takes_boot_sector = slot == 0 && !mgt_entry_is_unused(mgt_slot_bytes(image, slot));
    choose_sectors(image, &chain, (int)mgt_sectors_for(file->length), takes_boot_sector);
    write_data(image, file, bytes, &chain);
    write_entry(image, slot, *file, &chain);
    return DISK_OK;
}

void mgt_blank_file(struct disk_image *image, const struct mgt_file *file)
{
    struct mgt_sector_list chain;
    mgt_follow_chain(image, file, &chain);
    for (int i = 0; i < chain.count; i++) {
        memset(sector_to_write(image, locate_data(image, chain.numbers[i])), 0, MGT_SECTOR_SIZE);
    }
}

void mgt_remove_file(struct disk_image *image, const struct mgt_file *file)
{
    mgt_entry_erase(slot_to_write(image, file->slot));
}
