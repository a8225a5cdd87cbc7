#include "disk/mgt_entry.h"

#include "base/file.h"
#include "disk/bytes.h"

#include <stdio.h>
#include <string.h>

/* Offsets in an entry. */
enum {
    TYPE = 0,
    NAME = 1,
    SECTOR_COUNT = 11, /* high byte first */
    FIRST_SECTOR = 13, /* track, sector */
    MAP = 15,
    SPECTRUM_LENGTH_HIGH = 210,
    SPECTRUM_LENGTH = 212,
    FLAGS = 220,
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
enum { EXTRA_TRACK_LIMIT = 35 };
static const char bdos_mark[] = {'B', 'D', 'O', 'S'};

/* Offsets in a file's header. */
enum { HEADER_LENGTH = 1, HEADER_START = 3, HEADER_LENGTH_PAGES = 7, HEADER_START_PAGE = 8 };

enum { TYPE_MASK = 0x1F, PROTECTED = 0x40, HIDDEN = 0x80 };
enum { PAGE_MASK = 0x1F, PAGED_SIZE = 3, UNSET = 0xFF };

/* Offsets in a date. */
enum { DAY, MONTH, YEAR, HOUR, MINUTE };

/* A type that is not listed is unchained. */
static const struct {
    const char *name;
    enum mgt_layout layout;
    uint32_t usual_length; /* for an entry that gives none */
} types[TYPE_MASK + 1] = {
    [1] = {"ZX BASIC", MGT_WITH_HEADER, 0},
    [2] = {"ZX D.ARRAY", MGT_WITH_HEADER, 0},
    [3] = {"ZX $.ARRAY", MGT_WITH_HEADER, 0},
    [4] = {"ZX CODE", MGT_WITH_HEADER, 0},
    [5] = {"ZX SNP 48K", MGT_CHAINED, 48 * 1024},
    [6] = {"ZX MDRV", MGT_CHAINED, 0},
    [7] = {"ZX SCREEN$", MGT_WITH_HEADER, 0},
    [9] = {"ZX SNP 128K", MGT_CHAINED, 128 * 1024 + 1},
    [10] = {"OPENTYPE", MGT_CHAINED, 0},
    [11] = {"ZX EXECUTE", MGT_CHAINED, MGT_SECTOR_DATA_SIZE},
    [13] = {"UNIDOS CODE", MGT_CHAINED, 0},
    [MGT_BASIC] = {"BASIC", MGT_WITH_HEADER, 0},
    [MGT_NUMBER_ARRAY] = {"D.ARRAY", MGT_WITH_HEADER, 0},
    [MGT_STRING_ARRAY] = {"$.ARRAY", MGT_WITH_HEADER, 0},
    [MGT_CODE] = {"CODE", MGT_WITH_HEADER, 0},
    [MGT_SCREEN] = {"SCREEN$", MGT_WITH_HEADER, 0},
    [MGT_DIRECTORY] = {"DIR", MGT_UNCHAINED, 0},
    [22] = {"DRIVER APP", MGT_WITH_HEADER, 0},
    [23] = {"DRIVER BOOT", MGT_WITH_HEADER, 0},
};

bool mgt_is_sam_type(int type)
{
    return type >= MGT_BASIC && type <= MGT_SCREEN;
}

const char *mgt_type_name(int type)
{
    return type <= TYPE_MASK && types[type].name ? types[type].name : "OTHER";
}

enum mgt_layout mgt_entry_layout(int type)
{
    return types[type].layout;
}

bool mgt_entry_is_free(const uint8_t *entry)
{
    return entry[TYPE] == 0;
}

bool mgt_entry_is_unused(const uint8_t *entry)
{
    return entry[TYPE] == 0 && entry[NAME] == 0;
}

void mgt_entry_erase(uint8_t *entry)
{
    entry[TYPE] = 0;
    /* Or the directory would seem to end here, and the later files would be lost. */
    if (mgt_entry_is_unused(entry)) {
        entry[NAME] = ' ';
    }
}

bool mgt_entry_claims(const uint8_t *entry, int number)
{
    return entry[MAP + number / 8] >> number % 8 & 1;
}

void mgt_entry_claim(uint8_t *entry, int number)
{
    entry[MAP + number / 8] |= 1 << number % 8;
}

void mgt_entry_merge_claims(uint8_t *all, const uint8_t *entry)
{
    for (int i = MAP; i < MAP + MGT_MAP_SECTORS / 8; i++) {
        all[i] |= entry[i];
    }
}

static int map_count(const uint8_t *map)
{
    int count = 0;
    for (int i = 0; i < MGT_MAP_SECTORS / 8; i++) {
        count += __builtin_popcount(map[i]);
    }
    return count;
}

bool mgt_set_name(struct mgt_file *file, const char *name)
{
    size_t length = strlen(name);
    if (length == 0 || length > MGT_NAME_LENGTH) {
        return false;
    }
    read_padded_name(file->name, name, length);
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

static bool is_labelled(const uint8_t *first_entry)
{
    return first_entry && first_entry[LABEL] != 0 && first_entry[LABEL] != UNSET;
}

static bool is_bdos(const uint8_t *first_entry)
{
    return memcmp(first_entry + BDOS_MARK, bdos_mark, sizeof bdos_mark) == 0;
}

int mgt_entry_extra_directory_tracks(const uint8_t *first)
{
    bool is_masterdos = is_labelled(first) && !is_bdos(first);
    return is_masterdos && first[EXTRA_TRACKS] <= EXTRA_TRACK_LIMIT ? first[EXTRA_TRACKS] : 0;
}

void mgt_entry_read_label(const uint8_t *first, char label[MGT_NAME_LENGTH + 1])
{
    label[0] = 0;
    if (is_labelled(first) && first[LABEL] != '*') { /* MasterDOS's mark for no name */
        read_padded_name(label, first + LABEL, MGT_NAME_LENGTH);
    }
}

/* Three bytes: a count of pages, then a word whose low 14 bits are the rest. */
static uint32_t read_paged(const uint8_t *bytes, uint8_t page_mask)
{
    return (bytes[0] & page_mask) * SAM_PAGE_SIZE + word_at(bytes + 1) % SAM_PAGE_SIZE;
}

static void write_paged(uint8_t *bytes, uint32_t value, uint32_t section)
{
    bytes[0] = value / SAM_PAGE_SIZE;
    set_word_at(bytes + 1, section + value % SAM_PAGE_SIZE);
}

static uint32_t read_length(const uint8_t *entry, int type)
{
    if (types[type].layout == MGT_UNCHAINED) {
        return map_count(entry + MAP) * MGT_SECTOR_SIZE;
    }
    if (type >= MGT_BASIC) {
        return read_paged(entry + LENGTH, UINT8_MAX);
    }
    uint32_t length = entry[SPECTRUM_LENGTH_HIGH] << 16 | word_at(entry + SPECTRUM_LENGTH);
    if (length || types[type].layout == MGT_WITH_HEADER) {
        return length;
    }
    return types[type].usual_length ? types[type].usual_length
                                    : (uint32_t)map_count(entry + MAP) * MGT_SECTOR_DATA_SIZE;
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
        memset(bytes, UNSET, PAGED_SIZE);
    } else if (file->type == MGT_BASIC) {
        set_word_at(bytes + 1, file->entry);
    } else {
        write_paged(bytes, file->entry + SAM_PAGE_SIZE, MGT_WINDOW);
    }
}

/* Some tools count the year from 1900, and others from 2000. */
static struct tm read_date(const uint8_t *bytes)
{
    enum { EARLIEST_YEAR = 80 };
    bool is_day = bytes[DAY] >= 1 && bytes[DAY] <= 31 && bytes[MONTH] >= 1 && bytes[MONTH] <= 12;
    bool is_time = bytes[HOUR] < 24 && bytes[MINUTE] < 60;
    if (!is_day || !is_time) {
        return (struct tm){0};
    }
    return (struct tm){
        .tm_mday = bytes[DAY],
        .tm_mon = bytes[MONTH] - 1,
        .tm_year = bytes[YEAR] < EARLIEST_YEAR ? bytes[YEAR] + 100 : bytes[YEAR],
        .tm_hour = bytes[HOUR],
        .tm_min = bytes[MINUTE],
    };
}

static void write_date(uint8_t *bytes, const struct tm *date)
{
    if (date->tm_mday) {
        bytes[DAY] = date->tm_mday;
        bytes[MONTH] = date->tm_mon + 1;
        bytes[YEAR] = date->tm_year % 100 + 100;
        bytes[HOUR] = date->tm_hour;
        bytes[MINUTE] = date->tm_min;
    }
}

struct mgt_file mgt_entry_read(const uint8_t *entry)
{
    struct mgt_file file = {
        .type = entry[TYPE] & TYPE_MASK,
        .is_protected = entry[TYPE] & PROTECTED,
        .is_hidden = entry[TYPE] & HIDDEN,
        .start = read_paged(entry + START, PAGE_MASK),
        .flags = entry[FLAGS],
        .date = read_date(entry + DATE),
        .sector_count = entry[SECTOR_COUNT] << 8 | entry[SECTOR_COUNT + 1],
        .first_track = entry[FIRST_SECTOR],
        .first_sector = entry[FIRST_SECTOR + 1],
        .directory_number = entry[DIRECTORY_NUMBER],
        .parent_number = entry[PARENT_NUMBER],
    };
    read_padded_name(file.name, entry + NAME, MGT_NAME_LENGTH);
    memcpy(file.type_info, entry + TYPE_INFO, MGT_TYPE_INFO_SIZE);
    file.length = read_length(entry, file.type);
    read_entry_point(entry + ENTRY, &file);
    return file;
}

/* Clears an entry, less what the first one says about the disk. */
static void clear(uint8_t *entry, int slot)
{
    uint8_t cleared[MGT_ENTRY_SIZE] = {0};
    if (slot == 0 && is_labelled(entry)) {
        memcpy(cleared + LABEL, entry + LABEL, MGT_NAME_LENGTH);
        memcpy(cleared + BDOS_MARK, entry + BDOS_MARK, sizeof bdos_mark);
        memcpy(cleared + DISK_DETAILS, entry + DISK_DETAILS, MGT_ENTRY_SIZE - DISK_DETAILS);
        if (!is_bdos(entry)) {
            cleared[PARENT_NUMBER] = 0;
        }
    }
    memcpy(entry, cleared, MGT_ENTRY_SIZE);
}

void mgt_entry_write(uint8_t *entry, const struct mgt_file *file)
{
    clear(entry, file->slot);
    entry[TYPE] =
        file->type | (file->is_protected ? PROTECTED : 0) | (file->is_hidden ? HIDDEN : 0);
    write_padded_name(entry + NAME, file->name, MGT_NAME_LENGTH);
    entry[SECTOR_COUNT] = file->sector_count >> 8;
    entry[SECTOR_COUNT + 1] = file->sector_count & 0xFF;
    entry[FIRST_SECTOR] = file->first_track;
    entry[FIRST_SECTOR + 1] = file->first_sector;
    entry[FLAGS] = file->flags;
    memcpy(entry + TYPE_INFO, file->type_info, MGT_TYPE_INFO_SIZE);
    write_paged(entry + START, file->start, MGT_WINDOW);
    write_paged(entry + LENGTH, file->length, 0);
    write_entry_point(entry + ENTRY, file);
    write_date(entry + DATE, &file->date);
}

void mgt_entry_write_header(uint8_t *header, const struct mgt_file *file)
{
    header[TYPE] = file->type;
    set_word_at(header + HEADER_LENGTH, file->length % SAM_PAGE_SIZE);
    set_word_at(header + HEADER_START, MGT_WINDOW + file->start % SAM_PAGE_SIZE);
    header[HEADER_LENGTH_PAGES] = file->length / SAM_PAGE_SIZE;
    header[HEADER_START_PAGE] = file->start / SAM_PAGE_SIZE;
}
