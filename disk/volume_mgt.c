/* The SAM's file system as a volume. A MasterDOS directory gives paths such as DIR/NAME. */
#include "disk/file_system.h"

#include <string.h>

enum { LAST_ADDRESS = MGT_FIRST_ADDRESS + MGT_MEMORY_SIZE - 1 };
enum { LAST_BASIC_LINE = 65279, DIRECTORY_DEPTH_LIMIT = 16 };

static struct mgt_file entry_of(const struct volume *volume, const struct volume_file *file)
{
    struct mgt_file entry;
    mgt_read_slot(&volume->image, file->index, &entry);
    return entry;
}

static struct volume_file describe(const struct mgt_file *entry)
{
    struct volume_file file = {
        .length = entry->length,
        .has_load = mgt_is_sam_type(entry->type),
        .has_exec = entry->has_entry,
        .load = entry->start + MGT_FIRST_ADDRESS,
        .exec = entry->entry + (entry->type == MGT_CODE ? MGT_FIRST_ADDRESS : 0),
        .is_locked = entry->is_protected,
        .type = entry->type,
        .is_hidden = entry->is_hidden,
        .flags = entry->flags,
        .date = entry->date,
        .index = entry->slot,
    };
    memcpy(file.name, entry->name, sizeof entry->name);
    memcpy(file.type_info, entry->type_info, sizeof file.type_info);
    return file;
}

/* The depth limit also ends the climb when directories contain each other. */
static void give_paths(struct volume *volume)
{
    const struct volume_file *directories[UINT8_MAX + 1] = {NULL};
    VECTOR_EACH (file, volume->files) {
        if (file->type == MGT_DIRECTORY) {
            directories[entry_of(volume, file).directory_number] = file;
        }
    }
    directories[0] = NULL; /* the root */
    VECTOR_EACH (file, volume->files) {
        const char *path = file->name;
        const struct volume_file *parent = directories[entry_of(volume, file).parent_number];
        for (int depth = 0; parent && depth < DIRECTORY_DEPTH_LIMIT; depth++) {
            path = arena_printf(&volume->arena, "%s/%s", parent->name, path);
            parent = directories[entry_of(volume, parent).parent_number];
        }
        file->path = volume_printable(volume, path);
    }
}

static void list(struct volume *volume)
{
    char label[MGT_NAME_LENGTH + 1];
    struct mgt_sector_list free_sectors;
    mgt_read_label(&volume->image, label);
    mgt_list_free_sectors(&volume->image, &free_sectors);
    volume->side_count = 1;
    volume->sides[0] = (struct volume_side){
        .title = volume_printable(volume, label),
        .free_bytes =
            free_sectors.count ? free_sectors.count * MGT_SECTOR_DATA_SIZE - MGT_HEADER_SIZE : 0,
        .is_unreadable = !mgt_slot_bytes(&volume->image, 0),
    };
    struct mgt_file entry;
    for (int slot = 0; mgt_next_file(&volume->image, &slot, &entry);) {
        *VECTOR_ADD(volume->files) = describe(&entry);
    }
    give_paths(volume);
}

/* `owners` says which file has been seen to use each sector. */
static void check_file(struct volume *volume, const struct volume_file *file,
                       const struct volume_file **owners)
{
    struct mgt_file entry = entry_of(volume, file);
    struct mgt_sector_list chain;
    enum disk_status status = mgt_follow_chain(&volume->image, &entry, &chain);
    const struct volume_file *rival = NULL;
    int unclaimed = 0;
    for (int i = 0; i < chain.count; i++) {
        int number = chain.numbers[i];
        rival = rival ? rival : owners[number];
        owners[number] = file;
        unclaimed += !mgt_claims(&volume->image, &entry, number);
    }
    if (status != DISK_OK) {
        volume_error(volume, "'%s' cannot be read: %s", file->path, disk_status_text(status));
    }
    if (rival) {
        volume_error(volume, "'%s' and '%s' overlap", rival->path, file->path);
    }
    if (unclaimed) {
        volume_error(volume, "'%s' uses %d sectors that its map leaves free", file->path,
                     unclaimed);
    }
}

/* A DOS stops at the first entry that was never used, and filling that would bring these back. */
static void check_directory_end(struct volume *volume)
{
    struct mgt_file entry;
    int slot = volume->files.count ? VECTOR_LAST(volume->files)->index + 1 : 0;
    for (; slot < mgt_slot_count(&volume->image); slot++) {
        if (!mgt_slot_bytes(&volume->image, slot)) {
            volume_error(volume, "the directory's sector for entry %d is missing", slot + 1);
            return;
        }
        if (mgt_read_slot(&volume->image, slot, &entry)) {
            volume_error(volume, "entry %d is in use, but lies past the directory's end", slot + 1);
            return;
        }
    }
}

static void check(struct volume *volume, int side)
{
    (void)side;
    const struct volume_file *owners[MGT_MAP_SECTORS] = {NULL};
    VECTOR_EACH (file, volume->files) {
        check_file(volume, file, owners);
    }
    check_directory_end(volume);
}

static const char *full_path(struct volume *volume, const char *path)
{
    (void)volume;
    return path;
}

static void name_after_path(struct volume_file *file, const char *path)
{
    struct mgt_file entry;
    mgt_name_after_path(&entry, path);
    memcpy(file->name, entry.name, sizeof entry.name);
}

static bool check_address(struct volume *volume, const struct volume_file *file, uint32_t address)
{
    return (address >= MGT_FIRST_ADDRESS && address <= LAST_ADDRESS) ||
           volume_error(volume, "cannot add '%s': the SAM's RAM is at %d to %d, and %u is not",
                        file->path, MGT_FIRST_ADDRESS, LAST_ADDRESS, address);
}

static bool check_exec(struct volume *volume, const struct volume_file *file)
{
    if (file->type == MGT_CODE) {
        return check_address(volume, file, file->exec);
    }
    return (file->type == MGT_BASIC && file->exec <= LAST_BASIC_LINE) ||
           volume_error(volume, "cannot add '%s': a %s file cannot run from %u", file->path,
                        mgt_type_name(file->type), file->exec);
}

static bool settle_name(struct volume *volume, struct volume_file *file)
{
    struct mgt_file entry;
    if (!mgt_set_name(&entry, file->name)) {
        return volume_error(volume, "cannot add '%s': %s", file->name,
                            disk_status_text(DISK_BAD_MGT_NAME));
    }
    file->side = 0;
    file->path = volume_printable(volume, entry.name);
    return true;
}

/* The details of any type but CODE describe the contents, so they suit only the same length. */
static void inherit(struct volume_file *file, const struct volume_file *old)
{
    file->is_hidden |= old->is_hidden;
    bool is_same_kind = old->type == MGT_CODE || (old->has_load && old->length == file->length);
    if (file->type || !is_same_kind) {
        return;
    }
    file->type = old->type;
    memcpy(file->type_info, old->type_info, sizeof file->type_info);
    if (!file->has_load) {
        file->has_load = true;
        file->load = old->load;
    }
    if (!file->has_exec) {
        file->has_exec = old->has_exec;
        file->exec = old->exec;
    }
}

static bool prepare(struct volume *volume, struct volume_file *file, const uint8_t *bytes)
{
    (void)bytes;
    file->type = file->type ? file->type : MGT_CODE;
    file->load = file->has_load ? file->load : MGT_USUAL_ADDRESS;
    if (!mgt_is_sam_type(file->type)) {
        return volume_error(volume, "cannot add '%s': twin8 does not write files of type %d",
                            file->path, file->type);
    }
    return check_address(volume, file, file->load) && (!file->has_exec || check_exec(volume, file));
}

static const char *read_file(struct volume *volume, const struct volume_file *file,
                             struct buffer *contents)
{
    struct mgt_file entry = entry_of(volume, file);
    enum disk_status status = mgt_read_file(&volume->image, &entry, contents);
    return status == DISK_OK ? NULL : disk_status_text(status);
}

static enum disk_status add_file(struct volume *volume, const struct volume_file *file,
                                 const uint8_t *bytes)
{
    struct mgt_file entry = {
        .type = file->type,
        .is_protected = file->is_locked,
        .is_hidden = file->is_hidden,
        .start = file->load - MGT_FIRST_ADDRESS,
        .length = file->length,
        .flags = file->flags,
        .has_entry = file->has_exec,
        .entry = file->exec - (file->type == MGT_CODE ? MGT_FIRST_ADDRESS : 0),
    };
    mgt_set_name(&entry, file->name);
    memcpy(entry.type_info, file->type_info, sizeof entry.type_info);
    return mgt_add_file(&volume->image, &entry, bytes);
}

static void remove_file(struct volume *volume, const struct volume_file *file,
                        struct volume_file *successor)
{
    struct mgt_file entry = entry_of(volume, file);
    if (successor) {
        mgt_blank_file(&volume->image, &entry);
    }
    mgt_remove_file(&volume->image, &entry);
}

const struct file_system mgt_file_system = {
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
