/*
 * A .dsd has a track of each side in turn, so its second catalogue lies where a .ssd has track 1.
 * Length alone proves nothing: real images are both trimmed and padded.
 */
#include "disk/dfs_image.h"

#include "disk/dfs.h"

#include <string.h>

enum { FORTY_TRACK_SECTORS = DFS_SECTORS / 2 };

static size_t side_size(const struct disk_image *image, const struct dfs_catalogue *catalogue)
{
    return (size_t)dfs_sector_limit(image, catalogue) * DFS_SECTOR_SIZE;
}

static size_t used_size(const struct dfs_catalogue *catalogue)
{
    return (size_t)dfs_used_sectors(catalogue) * DFS_SECTOR_SIZE;
}

/* The size must be a usual one or the first side's, and every file must lie within it. */
static bool has_second_catalogue(const struct disk_image *image, const struct dfs_catalogue *first)
{
    struct disk_image two_sides;
    disk_image_create(&two_sides, DISK_DSD);
    for (int sector = 0; sector < DISK_SECTORS_PER_TRACK; sector++) {
        const uint8_t *bytes = image->bytes + (DISK_SECTORS_PER_TRACK + sector) * DFS_SECTOR_SIZE;
        memcpy(disk_image_sector_to_write(&two_sides, 1, 0, sector), bytes, DFS_SECTOR_SIZE);
    }
    struct dfs_catalogue second;
    enum disk_status status = dfs_read_catalogue(&two_sides, 1, &second);
    disk_image_free(&two_sides);
    int count = second.sector_count;
    bool is_likely_size =
        count == DFS_SECTORS || count == FORTY_TRACK_SECTORS || count == first->sector_count;
    return status == DISK_OK && is_likely_size && dfs_used_sectors(&second) <= count;
}

/*
 * A .dsd whose second side was never formatted has its files' later sectors past where a .ssd's
 * would end. Data beyond even those proves nothing, as a deleted file leaves some on either.
 */
static bool has_blank_second_side(const struct disk_image *image, const struct dfs_catalogue *first)
{
    int used = dfs_used_sectors(first);
    bool has_later_data = false;
    for (int sector = 0; sector < image->tracks * DISK_SECTORS_PER_TRACK; sector++) {
        int track = sector / DISK_SECTORS_PER_TRACK;
        if (disk_image_is_blank(image, 0, track, sector % DISK_SECTORS_PER_TRACK)) {
            continue;
        }
        if (track % 2) {
            return false;
        }
        int sector_on_side = sector - track / 2 * DISK_SECTORS_PER_TRACK;
        has_later_data |= sector >= used && sector_on_side < used;
    }
    return used > DISK_SECTORS_PER_TRACK && has_later_data;
}

/* A file on a true .ssd may hold what looks like a catalogue, so a .ssd's own lengths pass. */
static bool ssd_has_two_sides(const struct disk_image *image, const struct dfs_catalogue *first)
{
    if (image->file_length <= used_size(first) || image->file_length == side_size(image, first)) {
        return false;
    }
    return has_second_catalogue(image, first) || has_blank_second_side(image, first);
}

static bool dsd_has_one_side(const struct disk_image *image, const struct dfs_catalogue *first)
{
    bool is_unformatted =
        disk_image_is_blank(image, 1, 0, 0) && disk_image_is_blank(image, 1, 0, 1);
    return image->file_length <= side_size(image, first) &&
           dfs_used_sectors(first) > DISK_SECTORS_PER_TRACK && !is_unformatted &&
           !has_second_catalogue(image, first);
}

const char *dfs_image_suffix_fault(const struct disk_image *image)
{
    struct dfs_catalogue first;
    if (image->format == DISK_MGT || dfs_read_catalogue(image, 0, &first) != DISK_OK) {
        return NULL;
    }
    if (image->format == DISK_SSD) {
        return ssd_has_two_sides(image, &first) ? "it has two sides; rename it as .dsd" : NULL;
    }
    return dsd_has_one_side(image, &first) ? "it has one side; rename it as .ssd" : NULL;
}

static bool check_side_length(const struct disk_image *image, int side, const char *name,
                              struct diagnostics *diagnostics)
{
    struct dfs_catalogue catalogue;
    if (dfs_read_catalogue(image, side, &catalogue) != DISK_OK) {
        return true;
    }
    bool ok = true;
    for (int i = 0; i < catalogue.file_count; i++) {
        const struct dfs_file *file = &catalogue.files[i];
        bool is_on_disk = dfs_end_sector(file) <= dfs_sector_limit(image, &catalogue);
        if (is_on_disk && dfs_is_cut_short(image, side, file)) {
            ok = diag_error(diagnostics, NO_PLACE, "%s: cannot read '%s%c.%s': %s", name,
                            side ? ":2." : "", file->directory, file->name,
                            disk_status_text(DISK_CUT_SHORT));
        }
    }
    return ok;
}

bool dfs_image_check_length(const struct disk_image *image, const char *name,
                            struct diagnostics *diagnostics)
{
    bool ok = true;
    for (int side = 0; image->format != DISK_MGT && side < image->sides; side++) {
        ok &= check_side_length(image, side, name, diagnostics);
    }
    return ok;
}
