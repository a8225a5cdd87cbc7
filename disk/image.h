/*
 * A floppy disk in memory: its sectors, and the image files that hold them. It knows no file system
 * (see dfs.h and mgt.h) and does no file I/O.
 */
#ifndef TWIN8_DISK_IMAGE_H
#define TWIN8_DISK_IMAGE_H

#include "base/buffer.h"
#include "base/diagnostics.h"
#include "base/outputs.h"
#include "base/state.h"

enum disk_format {
    DISK_NONE,
    DISK_SSD,  /* Acorn DFS, one side: sectors 0 to 9, of 256 bytes */
    DISK_DSD,  /* the same on two sides */
    DISK_MGT,  /* SAM Coupé, two sides: sectors 1 to 10, of 512 bytes */
    DISK_TAPE, /* an Acorn cassette, which has no sides or sectors: see tape.h */
};

enum { DISK_TRACKS = 80, DISK_SECTORS_PER_TRACK = 10, MGT_FEWER_SECTORS_PER_TRACK = 9 };
enum { DFS_SECTOR_SIZE = 256, MGT_SECTOR_SIZE = 512 };

/* All zeros is no disk. Callers read the members; only this module writes them. */
struct disk_image {
    enum disk_format format;
    int sides;
    int tracks; /* on each side */
    int sectors_per_track;
    int first_sector;
    int sector_size;

    uint8_t *bytes;     /* track by track, side 0 before side 1 */
    size_t used;        /* every byte from here on is zero */
    size_t file_length; /* the image file has this many bytes, or `used` if that is more */
    bool *is_absent;    /* by sector, for a file that can leave some unformatted; else NULL */

    bool was_gzipped;
    const char *foreign_container; /* "SAD", "DSK", "EDSK" or "UEF", which encoding does not
                                      restore; or NULL */
};

/* By the suffix, ignoring a final .gz. DISK_NONE if it is not an image's. */
enum disk_format disk_format_from_name(const char *name);

/* A disk of zeros. A .ssd file ends after the last sector written; the others are full length. */
void disk_image_create(struct disk_image *image, enum disk_format format);
void disk_image_create_sized(struct disk_image *image, enum disk_format format, int tracks,
                             int sectors_per_track);

/*
 * From a file's bytes, gzipped or not. The name tells .ssd from .dsd; SAM images are known by their
 * contents. What a short DFS image leaves out reads as zeros. A DFS image whose name gives the
 * wrong number of sides is refused. A failure leaves no disk.
 */
bool disk_image_decode(struct disk_image *image, const char *name, const uint8_t *bytes,
                       size_t length, struct diagnostics *diagnostics);

/* For a caller that knows the format, whatever the name and the contents say. */
bool disk_image_decode_as(struct disk_image *image, enum disk_format format, const char *name,
                          const uint8_t *bytes, size_t length, struct diagnostics *diagnostics);

enum disk_packing {
    DISK_PLAIN,
    DISK_GZIP,
    DISK_QUICK_GZIP, /* compresses only empty tracks */
};

/* Appends the image file: a dump of the sectors. */
void disk_image_encode(const struct disk_image *image, enum disk_packing packing,
                       struct buffer *file);

/* Adds that file to a command's outputs. Its unused end takes no memory, and no time to write. */
void disk_image_output(const struct disk_image *image, enum disk_packing packing,
                       struct outputs *outputs, const char *path);

/* Each gives `sector_size` bytes, or NULL if the disk has no such sector. */
const uint8_t *disk_image_sector(const struct disk_image *image, int side, int track, int sector);
uint8_t *disk_image_sector_to_write(struct disk_image *image, int side, int track, int sector);

/* Whether the sector is there and holds one byte throughout, as formatting leaves it. */
bool disk_image_is_blank(const struct disk_image *image, int side, int track, int sector);

/* Whether the sector is there, and the image file holds that many of its bytes. */
bool disk_image_file_has(const struct disk_image *image, int side, int track, int sector,
                         size_t length);

/* Marks a sector as never formatted. */
void disk_image_drop_sector(struct disk_image *image, int side, int track, int sector);

/* Sets the image file's length, which must not pass the disk's size. Later bytes become zero. */
void disk_image_set_length(struct disk_image *image, size_t length);

/* `to` holds a disk or all zeros, and is replaced. */
void disk_image_copy(struct disk_image *to, const struct disk_image *from);

/* What writing to its sectors changes. Load it only into a copy of the same disk. */
void disk_image_visit(struct disk_image *image, struct state_visitor *visitor);

void disk_image_free(struct disk_image *image);

#endif
