#include "disk/image.h"

#include "disk/gzip.h"

#include <stdlib.h>
#include <string.h>

static size_t sector_count(const struct disk_image *image)
{
    return (size_t)image->tracks * image->sides * image->sectors_per_track;
}

static size_t disk_size(const struct disk_image *image)
{
    return image->format == DISK_TAPE ? image->used : sector_count(image) * image->sector_size;
}

void disk_image_create_sized(struct disk_image *image, enum disk_format format, int tracks,
                             int sectors_per_track)
{
    *image = (struct disk_image){
        .format = format,
        .sides = format == DISK_SSD ? 1 : 2,
        .tracks = tracks,
        .sectors_per_track = sectors_per_track,
        .first_sector = format == DISK_MGT ? 1 : 0,
        .sector_size = format == DISK_MGT ? MGT_SECTOR_SIZE : DFS_SECTOR_SIZE,
    };
    image->bytes = memory_alloc(disk_size(image));
    image->file_length = format == DISK_SSD ? 0 : disk_size(image);
}

void disk_image_create(struct disk_image *image, enum disk_format format)
{
    disk_image_create_sized(image, format, DISK_TRACKS, DISK_SECTORS_PER_TRACK);
}

static size_t file_length(const struct disk_image *image)
{
    return image->file_length > image->used ? image->file_length : image->used;
}

void disk_image_encode(const struct disk_image *image, enum disk_packing packing,
                       struct buffer *file)
{
    size_t length = file_length(image);
    if (packing == DISK_GZIP) {
        gzip_pack(image->bytes, length, file);
    } else if (packing == DISK_QUICK_GZIP) {
        gzip_pack_sparse(image->bytes, length, image->used, file);
    } else {
        buffer_reserve(file, length);
        buffer_add(file, image->bytes, image->used);
        buffer_add_repeated(file, 0, length - image->used);
    }
}

void disk_image_output(const struct disk_image *image, enum disk_packing packing,
                       struct outputs *outputs, const char *path)
{
    if (packing == DISK_PLAIN) {
        size_t zero_count = file_length(image) - image->used;
        buffer_add(outputs_add_padded(outputs, path, zero_count), image->bytes, image->used);
    } else {
        disk_image_encode(image, packing, outputs_add(outputs, path));
    }
}

/* The sector's position in `bytes`, counted in sectors; -1 if there is none. */
static int sector_index(const struct disk_image *image, int side, int track, int sector)
{
    sector -= image->first_sector;
    if (side < 0 || side >= image->sides || track < 0 || track >= image->tracks || sector < 0 ||
        sector >= image->sectors_per_track) {
        return -1;
    }
    int index = (track * image->sides + side) * image->sectors_per_track + sector;
    return image->is_absent && image->is_absent[index] ? -1 : index;
}

const uint8_t *disk_image_sector(const struct disk_image *image, int side, int track, int sector)
{
    int index = sector_index(image, side, track, sector);
    return index < 0 ? NULL : image->bytes + index * image->sector_size;
}

uint8_t *disk_image_sector_to_write(struct disk_image *image, int side, int track, int sector)
{
    int index = sector_index(image, side, track, sector);
    if (index < 0) {
        return NULL;
    }
    size_t end = (size_t)(index + 1) * image->sector_size;
    if (image->used < end) {
        image->used = end;
    }
    return image->bytes + index * image->sector_size;
}

bool disk_image_is_blank(const struct disk_image *image, int side, int track, int sector)
{
    const uint8_t *bytes = disk_image_sector(image, side, track, sector);
    return bytes && (bytes >= image->bytes + image->used ||
                     memcmp(bytes, bytes + 1, image->sector_size - 1) == 0);
}

bool disk_image_file_has(const struct disk_image *image, int side, int track, int sector,
                         size_t length)
{
    const uint8_t *bytes = disk_image_sector(image, side, track, sector);
    return bytes && (size_t)(bytes - image->bytes) + length <= file_length(image);
}

void disk_image_drop_sector(struct disk_image *image, int side, int track, int sector)
{
    int index = sector_index(image, side, track, sector);
    if (index < 0) {
        return;
    }
    if (!image->is_absent) {
        image->is_absent = memory_alloc(sector_count(image) * sizeof(bool));
    }
    image->is_absent[index] = true;
}

void disk_image_set_length(struct disk_image *image, size_t length)
{
    if (image->used > length) {
        memset(image->bytes + length, 0, image->used - length);
        image->used = length;
    }
    image->file_length = length;
}

void disk_image_copy(struct disk_image *to, const struct disk_image *from)
{
    disk_image_free(to);
    *to = *from;
    if (from->bytes) {
        to->bytes = memory_alloc(disk_size(from));
        memcpy(to->bytes, from->bytes, from->used);
    }
    if (from->is_absent) {
        size_t size = sector_count(from) * sizeof(bool);
        to->is_absent = memory_alloc(size);
        memcpy(to->is_absent, from->is_absent, size);
    }
}

void disk_image_visit(struct disk_image *image, struct state_visitor *visitor)
{
    size_t old_used = image->used;
    STATE_VISIT(visitor, image->used);
    state_visit(visitor, image->bytes, image->used);
    if (old_used > image->used) {
        memset(image->bytes + image->used, 0, old_used - image->used);
    }
}

void disk_image_free(struct disk_image *image)
{
    free(image->bytes);
    free(image->is_absent);
    *image = (struct disk_image){0};
}
