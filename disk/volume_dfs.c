/* Acorn DFS as a volume. */
#include "base/file.h"
#include "disk/basic_file.h"
#include "disk/dfs.h"
#include "disk/file_system.h"

#include <stdio.h>
#include <string.h>

/* A space stands for a directory of zero, and for a name that is all padding. */
static void spell_name(const struct dfs_file *entry, char name[VOLUME_NAME_SIZE])
{
    snprintf(name, VOLUME_NAME_SIZE, "%c.%s", entry->directory ? entry->directory : ' ',
             *entry->name ? entry->name : " ");
}

static const char *path_of(struct volume *volume, int side, const struct dfs_file *file)
{
    char name[VOLUME_NAME_SIZE];
    spell_name(file, name);
    return volume_printable(volume, arena_printf(&volume->arena, "%s%s", side ? ":2." : "", name));
}

/* The second side of many a .dsd was never given a catalogue. */
static bool is_unformatted(const struct volume *volume, int side)
{
    return side == 1 && disk_image_is_blank(&volume->image, side, 0, 0) &&
           disk_image_is_blank(&volume->image, side, 0, 1);
}

static uint32_t free_bytes(const struct volume *volume, const struct dfs_catalogue *catalogue)
{
    int sectors = dfs_sector_limit(&volume->image, catalogue) - dfs_first_data_sector(catalogue);
    for (int i = 0; i < catalogue->file_count; i++) {
        sectors -= dfs_end_sector(&catalogue->files[i]) - catalogue->files[i].start_sector;
    }
    return sectors > 0 ? sectors * DFS_SECTOR_SIZE : 0;
}

static void list_side(struct volume *volume, int side)
{
    struct dfs_catalogue catalogue;
    volume->sides[side] = (struct volume_side){.title = ""};
    if (is_unformatted(volume, side)) {
        return;
    }
    if (dfs_read_catalogue(&volume->image, side, &catalogue) != DISK_OK) {
        volume->sides[side].is_unreadable = true;
        return;
    }
    volume->sides[side] = (struct volume_side){
        .title = volume_printable(volume, catalogue.title),
        .boot_option = catalogue.boot_option,
        .free_bytes = free_bytes(volume, &catalogue),
    };
    for (int i = catalogue.file_count - 1; i >= 0; i--) {
        const struct dfs_file *entry = &catalogue.files[i];
        struct volume_file *file = VECTOR_ADD(volume->files);
        *file = (struct volume_file){
            .side = side,
            .length = entry->length,
            .has_load = true,
            .has_exec = true,
            .load = dfs_full_address(entry->load),
            .exec = dfs_full_address(entry->exec),
            .is_locked = entry->is_locked,
            .path = path_of(volume, side, entry),
            .index = i,
        };
        spell_name(entry, file->name);
    }
}

static void list(struct volume *volume)
{
    volume->side_count = volume->image.sides;
    for (int side = 0; side < volume->side_count; side++) {
        list_side(volume, side);
    }
}

static void check_extent(struct volume *volume, int side, const struct dfs_catalogue *catalogue,
                         const struct dfs_file *file)
{
    const char *path = path_of(volume, side, file);
    int last = dfs_end_sector(file) - 1;
    int limit = dfs_sector_limit(&volume->image, catalogue);
    if (file->start_sector < dfs_first_data_sector(catalogue)) {
        volume_error(volume, "'%s' starts in sector %d, inside the catalogue", path,
                     file->start_sector);
    } else if (last >= limit) {
        volume_error(volume, "'%s' ends in sector %d, but the disk has %d", path, last, limit);
    } else if (dfs_is_cut_short(&volume->image, side, file)) {
        volume_error(volume, "'%s' is cut short: the image ends before it does", path);
    }
}

static bool overlap(const struct dfs_file *one, const struct dfs_file *other)
{
    return other->length && one->start_sector < dfs_end_sector(other) &&
           other->start_sector < dfs_end_sector(one);
}

/* An empty file holds nothing that could be lost, wherever it claims to be. */
static void check(struct volume *volume, int side)
{
    struct dfs_catalogue catalogue;
    if (side >= volume->side_count || is_unformatted(volume, side)) {
        return;
    }
    if (dfs_read_catalogue(&volume->image, side, &catalogue) != DISK_OK) {
        volume_error(volume, "the catalogue of drive %d is damaged, or is not DFS's", 2 * side);
        return;
    }
    for (int i = 0; i < catalogue.file_count; i++) {
        const struct dfs_file *file = &catalogue.files[i];
        if (i > 0 && file->start_sector > file[-1].start_sector) {
            volume_warning(volume, "'%s' is listed out of order, so DFS may save over it",
                           path_of(volume, side, file));
        }
        if (file->length == 0) {
            continue;
        }
        check_extent(volume, side, &catalogue, file);
        for (const struct dfs_file *other = catalogue.files; other < file; other++) {
            if (overlap(file, other)) {
                volume_error(volume, "'%s' and '%s' overlap", path_of(volume, side, file),
                             path_of(volume, side, other));
            }
        }
    }
}

static const char *full_path(struct volume *volume, const char *path)
{
    int side = dfs_take_drive(&path);
    bool has_directory = path[0] && path[1] == '.';
    return arena_printf(&volume->arena, "%s%s%s", side ? ":2." : "", has_directory ? "" : "$.",
                        path);
}

/* B.SCREEN is kept whole, but game.bin loses its suffix. */
static void name_after_path(struct volume_file *file, const char *path)
{
    const char *base = path_base_name(path);
    const char *suffix = path_suffix(path);
    int length = suffix > base + 1 ? (int)(suffix - base) : (int)strlen(base);
    snprintf(file->name, sizeof file->name, "%.*s", length, base);
}

static bool settle_name(struct volume *volume, struct volume_file *file)
{
    const char *name = file->name;
    struct dfs_file entry;
    if (name[0] == ':' && name[1] != '.') {
        file->side = dfs_take_drive(&name);
    } else if (file->side >= volume->side_count) {
        file->side = 0;
    }
    if (file->side >= volume->side_count) {
        return volume_error(volume, "cannot add '%s': %s", file->name,
                            disk_status_text(DISK_NO_SUCH_SIDE));
    }
    if (!dfs_set_name(&entry, name)) {
        return volume_error(volume, "cannot add '%s': %s; --name gives another", file->name,
                            disk_status_text(DISK_BAD_DFS_NAME));
    }
    if (!file->is_named_by_sidecar && !dfs_name_is_typable(&entry)) {
        return volume_error(volume, "cannot add '%s': %s; --name gives another", file->name,
                            disk_status_text(DISK_UNTYPABLE_DFS_NAME));
    }
    spell_name(&entry, file->name);
    file->path = path_of(volume, file->side, &entry);
    return true;
}

/* An exec address that only followed the load address goes on following it. */
static void inherit(struct volume_file *file, const struct volume_file *old)
{
    if (!file->has_exec && old->exec != old->load) {
        file->has_exec = true;
        file->exec = old->exec;
    }
    if (!file->has_load) {
        file->has_load = true;
        file->load = old->load;
    }
}

static bool prepare(struct volume *volume, struct volume_file *file, const uint8_t *bytes)
{
    if (!file->has_load && !file->has_exec && basic_is_tokenised(bytes, file->length)) {
        file->load = BASIC_FILE_LOAD;
        file->exec = BASIC_FILE_EXEC;
    } else if (!file->has_exec) {
        file->exec = file->load;
    }
    if (!dfs_can_store_address(file->load) || !dfs_can_store_address(file->exec)) {
        return volume_error(volume, "cannot add '%s': DFS cannot store the address &%X", file->path,
                            dfs_can_store_address(file->load) ? file->exec : file->load);
    }
    return true;
}

static const char *read_file(struct volume *volume, const struct volume_file *file,
                             struct buffer *contents)
{
    struct dfs_catalogue catalogue;
    dfs_read_catalogue(&volume->image, file->side, &catalogue);
    enum disk_status status =
        dfs_read_file(&volume->image, file->side, &catalogue.files[file->index], contents);
    return status == DISK_OK ? NULL : disk_status_text(status);
}

static enum disk_status add_file(struct volume *volume, const struct volume_file *file,
                                 const uint8_t *bytes)
{
    if (is_unformatted(volume, file->side)) {
        struct dfs_catalogue first;
        dfs_read_catalogue(&volume->image, 0, &first);
        int sectors = dfs_sector_limit(&volume->image, &first);
        dfs_format(&volume->image, file->side, &(struct dfs_catalogue){.sector_count = sectors});
        list(volume);
    }
    struct dfs_file entry = {
        .is_locked = file->is_locked,
        .load = file->load,
        .exec = file->exec,
        .length = file->length,
        .start_sector = file->start_sector,
    };
    dfs_set_name(&entry, file->name);
    return dfs_add_file(&volume->image, file->side, &entry, bytes);
}

static void remove_file(struct volume *volume, const struct volume_file *file,
                        struct volume_file *successor)
{
    struct dfs_catalogue catalogue;
    dfs_read_catalogue(&volume->image, file->side, &catalogue);
    if (successor) {
        dfs_blank_file(&volume->image, file->side, &catalogue.files[file->index]);
        successor->start_sector = catalogue.files[file->index].start_sector;
    }
    dfs_remove_file(&volume->image, file->side, &catalogue, file->index);
}

void volume_format_dfs(struct volume *volume, const struct volume_format *format)
{
    struct disk_image *image = &volume->image;
    struct dfs_catalogue header = {
        .boot_option = format->boot_option,
        .sector_count = format->tracks * DISK_SECTORS_PER_TRACK,
    };
    snprintf(header.title, sizeof header.title, "%s", format->title);
    dfs_create(image, format->format, &header);
    disk_image_set_length(image, (size_t)image->sides * header.sector_count * DFS_SECTOR_SIZE);
}

const struct file_system dfs_file_system = {
    .list = list,
    .check = check,
    .read = read_file,
    .full_path = full_path,
    .name_after_path = name_after_path,
    .settle_name = settle_name,
    .inherit = inherit,
    .prepare = prepare,
    .add = add_file,
    .remove = remove_file,
};
