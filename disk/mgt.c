/*
 * The directory fills the first four tracks, two entries to a sector. Each entry has a map of the
 * sectors that it claims, and each of those ends with a link to the next.
 */
#include "disk/mgt.h"

#include "base/file.h"
#include "disk/bytes.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { DIRECTORY_TRACKS = 4, EXTRA_TRACK_LIMIT = 35, SLOTS_PER_SECTOR = 2, SIDE_1 = 0x80 };

/* Offsets in an entry. */
enum {
    TYPE = 0,
    NAME = 1,
    SECTOR_COUNT = 11, /* high byte first */
    FIRST_SECTOR = 13, /* track, sector */
    MAP = 15,
    SPECTRUM_LENGTH = 212,
    TYPE_INFO = 221,
    START = 236,
    LENGTH = 239,
    ENTRY = 242,
    DATE = 245,
    DIRECTORY_NUMBER = 250,
    PARENT_NUMBER = 254,
};

/* Offsets in the first entry, which also describes the disk. */
enum { LABEL = 210, BDOS_MARK = 232, DISK_DETAILS = 250, EXTRA_TRACKS = 255 };
static const char bdos_mark[] = {'B', 'D', 'O', 'S'};

/* Offsets in a file's header. */
enum { HEADER_LENGTH = 1, HEADER_START = 3, HEADER_LENGTH_PAGES = 7, HEADER_START_PAGE = 8 };

enum { TYPE_MASK = 0x3F, PROTECTED = 0x40, HIDDEN = 0x80 };
enum { PAGE_MASK = 0x1F, SECTION_C = 0x8000, UNSET = 0xFF };

/* Sets of types, a bit each. The Spectrum's with a header are BASIC, arrays, CODE and SCREEN$. */
enum { SPECTRUM_TYPES_WITH_HEADER = 1 << 1 | 1 << 2 | 1 << 3 | 1 << 4 | 1 << 7 };

struct location {
    int side;
    int track;
    int sector;
};

static const uint8_t *sector_at(const struct disk_image *image, struct location at)
{
    return disk_image_sector(image, at.side, at.track, at.sector);
}

static uint8_t *sector_to_write(struct disk_image *image, struct location at)
{
    return disk_image_sector_to_write(image, at.side, at.track, at.sector);
}

/* Counts through all of side 0, then side 1. */
static struct location locate(const struct disk_image *image, int index)
{
    int track = index / image->sectors_per_track;
    return (struct location){track / DISK_TRACKS, track % DISK_TRACKS,
                             index % image->sectors_per_track + 1};
}

static int directory_sectors(const struct disk_image *image)
{
    return DIRECTORY_TRACKS * image->sectors_per_track;
}

static struct location locate_data(const struct disk_image *image, int number)
{
    return locate(image, directory_sectors(image) + number);
}

/* The number of the sector that a link names; negative if no file could be there. */
static int follow_link(const struct disk_image *image, uint8_t track, uint8_t sector)
{
    struct location at = {track / SIDE_1, track % SIDE_1, sector};
    if (at.track >= DISK_TRACKS || !sector_at(image, at)) {
        return -1;
    }
    int index = (at.side * DISK_TRACKS + at.track) * image->sectors_per_track + at.sector - 1;
    return index - directory_sectors(image);
}

static void write_link(const struct disk_image *image, uint8_t *link, int number)
{
    struct location at = locate_data(image, number);
    link[0] = at.side * SIDE_1 + at.track;
    link[1] = at.sector;
}

/* A longer directory steps over the boot sector. */
static struct location locate_slot(const struct disk_image *image, int slot)
{
    int index = slot / SLOTS_PER_SECTOR;
    return locate(image, index + (index >= directory_sectors(image)));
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

static bool is_labelled(const uint8_t *first_entry)
{
    return first_entry && first_entry[LABEL] != 0 && first_entry[LABEL] != UNSET;
}

static bool is_bdos(const uint8_t *first_entry)
{
    return memcmp(first_entry + BDOS_MARK, bdos_mark, sizeof bdos_mark) == 0;
}

/* How many sectors after the usual directory a longer one covers, the boot sector included. */
static int extra_directory_sectors(const struct disk_image *image)
{
    const uint8_t *first = mgt_slot_bytes(image, 0);
    if (!is_labelled(first) || is_bdos(first) || first[EXTRA_TRACKS] > EXTRA_TRACK_LIMIT) {
        return 0;
    }
    return first[EXTRA_TRACKS] * image->sectors_per_track;
}

int mgt_slot_count(const struct disk_image *image)
{
    int extra = extra_directory_sectors(image);
    return (directory_sectors(image) + (extra ? extra - 1 : 0)) * SLOTS_PER_SECTOR;
}

static void read_name(char *name, const uint8_t *bytes)
{
    memcpy(name, bytes, MGT_NAME_LENGTH);
    name[MGT_NAME_LENGTH] = 0;
    for (size_t length = strlen(name); length && name[length - 1] == ' '; length--) {
        name[length - 1] = 0;
    }
}

void mgt_read_label(const struct disk_image *image, char label[MGT_NAME_LENGTH + 1])
{
    const uint8_t *first = mgt_slot_bytes(image, 0);
    label[0] = 0;
    if (is_labelled(first) && first[LABEL] != '*') { /* MasterDOS's mark for no name */
        read_name(label, first + LABEL);
    }
}

/* Three bytes: a count of pages, then a word whose low 14 bits are the rest. */
static uint32_t read_paged(const uint8_t *bytes, uint8_t page_mask)
{
    return (bytes[0] & page_mask) * MGT_PAGE_SIZE + word_at(bytes + 1) % MGT_PAGE_SIZE;
}

static void write_paged(uint8_t *bytes, uint32_t value, uint32_t section)
{
    bytes[0] = value / MGT_PAGE_SIZE;
    set_word_at(bytes + 1, section + value % MGT_PAGE_SIZE);
}

static bool is_sam_type(int type)
{
    return type >= MGT_BASIC && type <= MGT_SCREEN;
}

static bool has_header(int type)
{
    return is_sam_type(type) || (type < MGT_BASIC && SPECTRUM_TYPES_WITH_HEADER >> type & 1);
}

/* A file of a type that we do not know is taken to fill its sectors. */
static uint32_t read_length(const uint8_t *entry, const struct mgt_file *file)
{
    if (is_sam_type(file->type)) {
        return read_paged(entry + LENGTH, 0xFF);
    }
    if (has_header(file->type)) {
        return word_at(entry + SPECTRUM_LENGTH);
    }
    return file->type == MGT_DIRECTORY ? 0 : file->sector_count * MGT_SECTOR_DATA_SIZE;
}

/* A CODE file's entry is kept as a BASIC address, which is one page above its offset. */
static void read_entry_point(const uint8_t *bytes, struct mgt_file *file)
{
    file->has_entry = (file->type == MGT_CODE || file->type == MGT_BASIC) && bytes[0] != UNSET;
    if (file->has_entry && file->type == MGT_BASIC) {
        file->entry = word_at(bytes + 1);
    } else if (file->has_entry) {
        file->entry = read_paged((uint8_t[]){bytes[0] - 1, bytes[1], bytes[2]}, PAGE_MASK);
    }
}

static void write_entry_point(uint8_t *bytes, const struct mgt_file *file)
{
    if (!file->has_entry) {
        memset(bytes, UNSET, 3);
    } else if (file->type == MGT_BASIC) {
        set_word_at(bytes + 1, file->entry);
    } else {
        write_paged(bytes, file->entry + MGT_PAGE_SIZE, SECTION_C);
    }
}

/* Day, month, year, hour, minute. Some tools count the year from 1900, and others from 2000. */
static struct tm read_date(const uint8_t *bytes)
{
    if (bytes[0] < 1 || bytes[0] > 31 || bytes[1] < 1 || bytes[1] > 12) {
        return (struct tm){0};
    }
    return (struct tm){
        .tm_mday = bytes[0],
        .tm_mon = bytes[1] - 1,
        .tm_year = bytes[2] < 80 ? bytes[2] + 100 : bytes[2],
        .tm_hour = bytes[3],
        .tm_min = bytes[4],
    };
}

static void write_date(uint8_t *bytes, const struct tm *date)
{
    if (date->tm_mday) {
        bytes[0] = date->tm_mday;
        bytes[1] = date->tm_mon + 1;
        bytes[2] = date->tm_year % 100 + 100;
        bytes[3] = date->tm_hour;
        bytes[4] = date->tm_min;
    }
}

bool mgt_read_slot(const struct disk_image *image, int slot, struct mgt_file *file)
{
    const uint8_t *entry = mgt_slot_bytes(image, slot);
    if (!entry || entry[TYPE] == 0) {
        return false;
    }
    *file = (struct mgt_file){
        .type = entry[TYPE] & TYPE_MASK,
        .is_protected = entry[TYPE] & PROTECTED,
        .is_hidden = entry[TYPE] & HIDDEN,
        .start = read_paged(entry + START, PAGE_MASK),
        .date = read_date(entry + DATE),
        .slot = slot,
        .sector_count = entry[SECTOR_COUNT] << 8 | entry[SECTOR_COUNT + 1],
        .first_track = entry[FIRST_SECTOR],
        .first_sector = entry[FIRST_SECTOR + 1],
        .directory_number = entry[DIRECTORY_NUMBER],
        .parent_number = entry[PARENT_NUMBER],
    };
    read_name(file->name, entry + NAME);
    memcpy(file->type_info, entry + TYPE_INFO, MGT_TYPE_INFO_SIZE);
    file->length = read_length(entry, file);
    read_entry_point(entry + ENTRY, file);
    return true;
}

/* An erased entry keeps its name; one that was never used ends the directory. */
bool mgt_next_file(const struct disk_image *image, int *slot, struct mgt_file *file)
{
    while (*slot < mgt_slot_count(image)) {
        const uint8_t *entry = mgt_slot_bytes(image, *slot);
        if (!entry || (entry[TYPE] == 0 && entry[NAME] == 0)) {
            return false;
        }
        if (mgt_read_slot(image, (*slot)++, file)) {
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
    return has_header(file->type) ? MGT_HEADER_SIZE : 0;
}

static size_t sectors_holding(size_t size)
{
    return (size + MGT_SECTOR_DATA_SIZE - 1) / MGT_SECTOR_DATA_SIZE;
}

size_t mgt_sectors_for(size_t length)
{
    return sectors_holding(MGT_HEADER_SIZE + length);
}

enum disk_status mgt_follow_chain(const struct disk_image *image, const struct mgt_file *file,
                                  struct mgt_sector_list *chain)
{
    bool is_seen[MGT_MAP_SECTORS] = {false};
    const uint8_t *link = (const uint8_t[]){file->first_track, file->first_sector};
    size_t needed = sectors_holding(header_size(file) + file->length);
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
    struct slice slice = {
        .file_offset = n ? n * MGT_SECTOR_DATA_SIZE - header_size(file) : 0,
        .sector_offset = n ? 0 : header_size(file),
    };
    size_t room = MGT_SECTOR_DATA_SIZE - slice.sector_offset;
    size_t left = file->length - slice.file_offset;
    slice.length = left < room ? left : room;
    return slice;
}

enum disk_status mgt_read_file(const struct disk_image *image, const struct mgt_file *file,
                               struct buffer *contents)
{
    struct mgt_sector_list chain;
    enum disk_status status = mgt_follow_chain(image, file, &chain);
    for (int i = 0; status == DISK_OK && i < chain.count; i++) {
        struct slice slice = slice_of(file, i);
        const uint8_t *sector = sector_at(image, locate_data(image, chain.numbers[i]));
        buffer_add(contents, sector + slice.sector_offset, slice.length);
    }
    return status;
}

static bool map_has(const uint8_t *map, int number)
{
    return map[number / 8] >> number % 8 & 1;
}

bool mgt_claims(const struct disk_image *image, const struct mgt_file *file, int number)
{
    return map_has(mgt_slot_bytes(image, file->slot) + MAP, number);
}

void mgt_list_free_sectors(const struct disk_image *image, struct mgt_sector_list *free_sectors)
{
    uint8_t claimed[MGT_MAP_SECTORS / 8] = {0};
    struct mgt_file file;
    for (int slot = 0; mgt_next_file(image, &slot, &file);) {
        const uint8_t *map = mgt_slot_bytes(image, file.slot) + MAP;
        for (size_t i = 0; i < sizeof claimed; i++) {
            claimed[i] |= map[i];
        }
    }
    int extra = extra_directory_sectors(image);
    free_sectors->count = 0;
    for (int number = 0; number < MGT_MAP_SECTORS; number++) {
        bool is_directory = number > 0 && number < extra;
        if (!is_directory && !map_has(claimed, number) &&
            sector_at(image, locate_data(image, number))) {
            free_sectors->numbers[free_sectors->count++] = number;
        }
    }
}

bool mgt_set_name(struct mgt_file *file, const char *name)
{
    size_t length = strlen(name);
    if (length == 0 || length > MGT_NAME_LENGTH) {
        return false;
    }
    char padded[MGT_NAME_LENGTH + 1] = {0};
    read_name(file->name, memcpy(padded, name, length + 1));
    return true;
}

void mgt_name_after_path(struct mgt_file *file, const char *path)
{
    const char *base = path_base_name(path);
    const char *suffix = strlen(path_suffix(path)) <= MGT_NAME_LENGTH ? path_suffix(path) : "";
    int stem_length = (int)(strlen(base) - strlen(suffix));
    int room = MGT_NAME_LENGTH - (int)strlen(suffix);
    snprintf(file->name, sizeof file->name, "%.*s%s", stem_length < room ? stem_length : room, base,
             suffix);
}

static int find_free_slot(const struct disk_image *image)
{
    for (int slot = 0; slot < mgt_slot_count(image); slot++) {
        const uint8_t *entry = mgt_slot_bytes(image, slot);
        if (entry && entry[TYPE] == 0) {
            return slot;
        }
    }
    return -1;
}

/* Clears an entry, less what the first one says about the disk. */
static uint8_t *clear_slot(struct disk_image *image, int slot)
{
    uint8_t *entry = slot_to_write(image, slot);
    uint8_t cleared[MGT_ENTRY_SIZE] = {0};
    if (slot == 0 && is_labelled(entry)) {
        memcpy(cleared + LABEL, entry + LABEL, MGT_NAME_LENGTH);
        memcpy(cleared + BDOS_MARK, entry + BDOS_MARK, sizeof bdos_mark);
        memcpy(cleared + DISK_DETAILS, entry + DISK_DETAILS, MGT_ENTRY_SIZE - DISK_DETAILS);
        if (!is_bdos(entry)) {
            cleared[PARENT_NUMBER] = 0;
        }
    }
    return memcpy(entry, cleared, MGT_ENTRY_SIZE);
}

static void write_entry(const struct disk_image *image, uint8_t *entry, const struct mgt_file *file,
                        const struct mgt_sector_list *chain)
{
    entry[TYPE] =
        file->type | (file->is_protected ? PROTECTED : 0) | (file->is_hidden ? HIDDEN : 0);
    memset(entry + NAME, ' ', MGT_NAME_LENGTH);
    memcpy(entry + NAME, file->name, strlen(file->name));
    entry[SECTOR_COUNT] = chain->count >> 8;
    entry[SECTOR_COUNT + 1] = chain->count & 0xFF;
    write_link(image, entry + FIRST_SECTOR, chain->numbers[0]);
    for (int i = 0; i < chain->count; i++) {
        entry[MAP + chain->numbers[i] / 8] |= 1 << chain->numbers[i] % 8;
    }
    memcpy(entry + TYPE_INFO, file->type_info, MGT_TYPE_INFO_SIZE);
    write_paged(entry + START, file->start, SECTION_C);
    write_paged(entry + LENGTH, file->length, 0);
    write_entry_point(entry + ENTRY, file);
    write_date(entry + DATE, &file->date);
}

static void write_header(uint8_t *header, const struct mgt_file *file)
{
    header[TYPE] = file->type;
    set_word_at(header + HEADER_LENGTH, file->length % MGT_PAGE_SIZE);
    set_word_at(header + HEADER_START, SECTION_C + file->start % MGT_PAGE_SIZE);
    header[HEADER_LENGTH_PAGES] = file->length / MGT_PAGE_SIZE;
    header[HEADER_START_PAGE] = file->start / MGT_PAGE_SIZE;
}

static void write_data(struct disk_image *image, const struct mgt_file *file, const uint8_t *bytes,
                       const struct mgt_sector_list *chain)
{
    for (int i = 0; i < chain->count; i++) {
        uint8_t *sector = sector_to_write(image, locate_data(image, chain->numbers[i]));
        struct slice slice = slice_of(file, i);
        memset(sector, 0, MGT_SECTOR_SIZE);
        if (i == 0) {
            write_header(sector, file);
        }
        if (slice.length) {
            memcpy(sector + slice.sector_offset, bytes + slice.file_offset, slice.length);
        }
        if (i + 1 < chain->count) {
            write_link(image, sector + MGT_SECTOR_DATA_SIZE, chain->numbers[i + 1]);
        }
    }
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
    chain.count = (int)mgt_sectors_for(file->length);
    write_data(image, file, bytes, &chain);
    write_entry(image, clear_slot(image, slot), file, &chain);
    return DISK_OK;
}

void mgt_remove_file(struct disk_image *image, const struct mgt_file *file)
{
    slot_to_write(image, file->slot)[TYPE] = 0;
}
