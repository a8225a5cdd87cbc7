/* The kinds of image file, each read into the one layout of struct disk_image. */
#include "disk/bytes.h"
#include "disk/dfs_image.h"
#include "disk/gzip.h"
#include "disk/image.h"
#include "disk/uef.h"

#include <string.h>
#include <strings.h>

enum {
    IMAGE_SIZE_LIMIT = 4 * 1024 * 1024,
    DFS_TRACK_SIZE = DISK_SECTORS_PER_TRACK * DFS_SECTOR_SIZE,
    DFS_CATALOGUE_SIZE = 2 * DFS_SECTOR_SIZE,
    MGT_SIZE = DISK_TRACKS * 2 * DISK_SECTORS_PER_TRACK * MGT_SECTOR_SIZE,
    MGT_NINE_SECTOR_SIZE = DISK_TRACKS * 2 * MGT_FEWER_SECTORS_PER_TRACK * MGT_SECTOR_SIZE,
};

static const char sad_signature[] = "Aley's disk backup";
enum { SAD_SIDES = 18, SAD_TRACKS, SAD_SECTORS, SAD_SECTOR_SIZE, SAD_HEADER_SIZE };
enum { SAD_SIZE_UNIT = 64 };

static const char zip_signature[] = "PK\3\4";

/* EDSK is the CPC's standard DSK, with a size for each track and each sector. */
static const char dsk_signature[] = "MV - CPC";
static const char edsk_signature[] = "EXTENDED CPC DSK File";
enum { DSK_TRACK_SIZE = 0x32, DSK_SIZE_CODE = 0x14, DSK_SIZE_CODE_OF_512 = 2 };
enum { EDSK_BLOCK = 256, EDSK_TRACKS = 0x30, EDSK_SIDES = 0x31, EDSK_TRACK_SIZES = 0x34 };
enum { EDSK_SECTOR_COUNT = 0x15, EDSK_SECTOR_LIST = 0x18 };                     /* in a track */
enum { EDSK_SECTOR_ID = 2, EDSK_STORED_LENGTH = 6, EDSK_SECTOR_INFO_SIZE = 8 }; /* in its list */

struct image_file {
    enum disk_format format;
    const char *name;
    const uint8_t *bytes;
    size_t length;
    struct diagnostics *diagnostics;
};

static bool ends_with(const char *name, size_t length, const char *suffix)
{
    size_t size = strlen(suffix);
    return length >= size && strncasecmp(name + length - size, suffix, size) == 0;
}

enum disk_format disk_format_from_name(const char *name)
{
    static const struct {
        const char *suffix;
        enum disk_format format;
    } suffixes[] = {
        {".ssd", DISK_SSD}, {".dsd", DISK_DSD}, {".dsk", DISK_MGT},
        {".mgt", DISK_MGT}, {".sad", DISK_MGT}, {".uef", DISK_TAPE},
    };
    size_t length = strlen(name);
    if (ends_with(name, length, ".gz")) {
        length -= strlen(".gz");
    }
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (ends_with(name, length, suffixes[i].suffix)) {
            return suffixes[i].format;
        }
    }
    return DISK_NONE;
}

static bool refuse(const struct image_file *file, const char *cause)
{
    return diag_error(file->diagnostics, NO_PLACE, "cannot use '%s' as a disk image: %s",
                      file->name, cause);
}

static bool starts_with(const struct image_file *file, const char *signature)
{
    size_t size = strlen(signature);
    return file->length >= size && memcmp(file->bytes, signature, size) == 0;
}

static int tracks_to_hold(size_t tracks)
{
    return tracks > DISK_TRACKS ? (int)tracks : DISK_TRACKS;
}

/* Most disks are far from full, and copying their zeros would take as long as a short run. */
static size_t length_before_zeros(const struct image_file *file)
{
    static const uint8_t zeros[DFS_SECTOR_SIZE] = {0};
    size_t length = file->length;
    while (length >= sizeof zeros &&
           memcmp(file->bytes + length - sizeof zeros, zeros, sizeof zeros) == 0) {
        length -= sizeof zeros;
    }
    return length;
}

/* An over-long file gets more tracks, so that every byte of it is kept. */
static void load_dump(struct disk_image *image, const struct image_file *file,
                      enum disk_format format, int sectors_per_track, size_t cylinder_size)
{
    int tracks = tracks_to_hold((file->length + cylinder_size - 1) / cylinder_size);
    disk_image_create_sized(image, format, tracks, sectors_per_track);
    image->used = length_before_zeros(file);
    memcpy(image->bytes, file->bytes, image->used);
    image->file_length = file->length;
}

static bool decode_dfs(struct disk_image *image, const struct image_file *file,
                       enum disk_format format)
{
    if (file->length < DFS_CATALOGUE_SIZE) {
        return refuse(file, "it is too short to hold a DFS catalogue");
    }
    int sides = format == DISK_DSD ? 2 : 1;
    load_dump(image, file, format, DISK_SECTORS_PER_TRACK, sides * DFS_TRACK_SIZE);
    return true;
}

static bool decode_mgt(struct disk_image *image, const struct image_file *file)
{
    if (file->length < MGT_SIZE && file->length != MGT_NINE_SECTOR_SIZE) {
        return refuse(file,
                      "it is not SAD or EDSK, and is shorter than an MGT image's 819200 bytes");
    }
    int sectors =
        file->length == MGT_NINE_SECTOR_SIZE ? MGT_FEWER_SECTORS_PER_TRACK : DISK_SECTORS_PER_TRACK;
    load_dump(image, file, DISK_MGT, sectors, 2 * sectors * MGT_SECTOR_SIZE);
    return true;
}

/* SAD holds all of side 0, then all of side 1. */
static bool decode_sad(struct disk_image *image, const struct image_file *file)
{
    if (file->length < SAD_HEADER_SIZE) {
        return refuse(file, "its SAD header is cut short");
    }
    int sides = file->bytes[SAD_SIDES];
    int tracks = file->bytes[SAD_TRACKS];
    int sectors = file->bytes[SAD_SECTORS];
    if (sides < 1 || sides > 2 || sectors < MGT_FEWER_SECTORS_PER_TRACK ||
        sectors > DISK_SECTORS_PER_TRACK ||
        file->bytes[SAD_SECTOR_SIZE] * SAD_SIZE_UNIT != MGT_SECTOR_SIZE) {
        return refuse(file, "its SAD header does not describe a SAM disk");
    }
    int count = sides * tracks * sectors;
    if (file->length < SAD_HEADER_SIZE + (size_t)count * MGT_SECTOR_SIZE) {
        return refuse(file, "it is shorter than its SAD header says");
    }
    disk_image_create_sized(image, DISK_MGT, tracks_to_hold(tracks), sectors);
    image->foreign_container = "SAD";
    for (int i = 0; i < count; i++) {
        int track = i / sectors;
        memcpy(disk_image_sector_to_write(image, track / tracks, track % tracks, i % sectors + 1),
               file->bytes + SAD_HEADER_SIZE + i * MGT_SECTOR_SIZE, MGT_SECTOR_SIZE);
    }
    return true;
}

struct dsk_track {
    const uint8_t *block;
    size_t size; /* 0 if the track is unformatted */
    bool is_extended;
};

static size_t stored_sector_length(const struct dsk_track *track, const uint8_t *info)
{
    if (track->is_extended) {
        return word_at(info + EDSK_STORED_LENGTH);
    }
    return track->block[DSK_SIZE_CODE] == DSK_SIZE_CODE_OF_512 ? MGT_SECTOR_SIZE : 0;
}

/* The first whole sector with that number in a track's block, or NULL. */
static const uint8_t *find_dsk_sector(const struct dsk_track *track, int sector)
{
    enum { LIST_LIMIT = (EDSK_BLOCK - EDSK_SECTOR_LIST) / EDSK_SECTOR_INFO_SIZE };
    int count = track->size >= EDSK_BLOCK ? track->block[EDSK_SECTOR_COUNT] : 0;
    size_t offset = EDSK_BLOCK;
    for (int i = 0; i < count && i < LIST_LIMIT; i++) {
        const uint8_t *info = track->block + EDSK_SECTOR_LIST + i * EDSK_SECTOR_INFO_SIZE;
        size_t stored = stored_sector_length(track, info);
        if (info[EDSK_SECTOR_ID] == sector && stored >= MGT_SECTOR_SIZE &&
            offset + MGT_SECTOR_SIZE <= track->size) {
            return track->block + offset;
        }
        offset += stored;
    }
    return NULL;
}

static void load_dsk_track(struct disk_image *image, int side, int track,
                           const struct dsk_track *stored)
{
    for (int sector = 1; sector <= image->sectors_per_track; sector++) {
        const uint8_t *data = find_dsk_sector(stored, sector);
        if (data) {
            memcpy(disk_image_sector_to_write(image, side, track, sector), data, MGT_SECTOR_SIZE);
        } else {
            disk_image_drop_sector(image, side, track, sector);
        }
    }
}

static size_t stored_track_size(const uint8_t *header, bool is_extended, int side, int track)
{
    int sides = header[EDSK_SIDES];
    if (track >= header[EDSK_TRACKS] || side >= sides) {
        return 0;
    }
    return is_extended ? header[EDSK_TRACK_SIZES + track * sides + side] * EDSK_BLOCK
                       : word_at(header + DSK_TRACK_SIZE);
}

/* Only a normal disk's sectors are taken; the odd ones of a copy-protected disk are left out. */
static bool decode_dsk(struct disk_image *image, const struct image_file *file, bool is_extended)
{
    if (file->length < EDSK_BLOCK) {
        return refuse(file, "its DSK header is cut short");
    }
    int tracks = file->bytes[EDSK_TRACKS];
    int sides = file->bytes[EDSK_SIDES];
    if (sides < 1 || sides > 2 || tracks * sides > EDSK_BLOCK - EDSK_TRACK_SIZES) {
        return refuse(file, "its DSK header does not describe a floppy disk");
    }
    disk_image_create_sized(image, DISK_MGT, tracks_to_hold(tracks), DISK_SECTORS_PER_TRACK);
    image->foreign_container = is_extended ? "EDSK" : "DSK";
    size_t offset = EDSK_BLOCK;
    for (int track = 0; track < image->tracks; track++) {
        for (int side = 0; side < image->sides; side++) {
            size_t size = stored_track_size(file->bytes, is_extended, side, track);
            if (offset + size > file->length) {
                disk_image_free(image);
                return refuse(file, "it is shorter than its DSK header says");
            }
            load_dsk_track(image, side, track,
                           &(struct dsk_track){file->bytes + offset, size, is_extended});
            offset += size;
        }
    }
    return true;
}

static bool decode_plain(struct disk_image *image, const struct image_file *file)
{
    enum disk_format format = file->format;
    if (file->length == 0) {
        return refuse(file, "it is empty");
    }
    if (starts_with(file, zip_signature)) {
        return refuse(file, "it is a zip archive; unpack it, and name the image that is inside");
    }
    if (file->length > IMAGE_SIZE_LIMIT) {
        return refuse(file, "it is over the limit of 4 MB, and far larger than a floppy disk");
    }
    if (format == DISK_TAPE) {
        return uef_decode(image, file->name, file->bytes, file->length, file->diagnostics);
    }
    if (format == DISK_SSD || format == DISK_DSD) {
        return decode_dfs(image, file, format);
    }
    if (starts_with(file, sad_signature)) {
        return decode_sad(image, file);
    }
    if (starts_with(file, edsk_signature) || starts_with(file, dsk_signature)) {
        return decode_dsk(image, file, starts_with(file, edsk_signature));
    }
    if (format == DISK_NONE && file->length != MGT_SIZE) {
        return refuse(file, "its name does not end in .ssd, .dsd, .dsk, .mgt, .sad or .uef");
    }
    return decode_mgt(image, file);
}

bool disk_image_decode_as(struct disk_image *image, enum disk_format format, const char *name,
                          const uint8_t *bytes, size_t length, struct diagnostics *diagnostics)
{
    struct image_file file = {format, name, bytes, length, diagnostics};
    *image = (struct disk_image){0};
    if (!gzip_is_packed(bytes, length)) {
        return decode_plain(image, &file);
    }
    struct buffer unpacked = {0};
    bool ok = gzip_unpack(bytes, length, IMAGE_SIZE_LIMIT + 1, &unpacked);
    file.bytes = unpacked.bytes;
    file.length = unpacked.length;
    ok = ok ? decode_plain(image, &file) : refuse(&file, "its gzip data is damaged or cut short");
    image->was_gzipped = ok;
    buffer_free(&unpacked);
    return ok;
}

bool disk_image_decode(struct disk_image *image, const char *name, const uint8_t *bytes,
                       size_t length, struct diagnostics *diagnostics)
{
    struct image_file file = {disk_format_from_name(name), name, bytes, length, diagnostics};
    if (!disk_image_decode_as(image, file.format, name, bytes, length, diagnostics)) {
        return false;
    }
    const char *fault = dfs_image_suffix_fault(image);
    if (fault) {
        disk_image_free(image);
        return refuse(&file, fault);
    }
    return true;
}
