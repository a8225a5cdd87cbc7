#include "disk/volume.h"

#include "disk/file_system.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct file_system *file_system_of(const struct volume *volume)
{
    if (volume->image.format == DISK_TAPE) {
        return &tape_file_system;
    }
    return volume->image.format == DISK_MGT ? &mgt_file_system : &dfs_file_system;
}

void volume_escape(const char *text, const char *specials, struct buffer *escaped)
{
    for (const uint8_t *byte = (const uint8_t *)text; *byte; byte++) {
        if (isprint(*byte) && !strchr(specials, *byte)) {
            buffer_add_byte(escaped, *byte);
        } else {
            buffer_printf(escaped, "%%%02X", *byte);
        }
    }
}

const char *volume_printable(struct volume *volume, const char *text)
{
    struct buffer shown = {0};
    volume_escape(text, "", &shown);
    const char *copy = arena_copy(&volume->arena, buffer_text(&shown), shown.length);
    buffer_free(&shown);
    return copy;
}

bool volume_error(struct volume *volume, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&volume->arena, format, arguments);
    va_end(arguments);
    return diag_error(volume->diagnostics, NO_PLACE, "%s: %s", volume->name, message);
}

void volume_warning(struct volume *volume, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&volume->arena, format, arguments);
    va_end(arguments);
    diag_warn(volume->diagnostics, DIAG_ODD_CATALOGUE, NO_PLACE, "%s: %s", volume->name, message);
}

static void list(struct volume *volume)
{
    volume->files.count = 0;
    file_system_of(volume)->list(volume);
}

bool volume_open(struct volume *volume, const char *name, const struct buffer *image_file,
                 struct diagnostics *diagnostics)
{
    *volume = (struct volume){.name = name, .diagnostics = diagnostics};
    if (!disk_image_decode(&volume->image, name, image_file->bytes, image_file->length,
                           diagnostics)) {
        return false;
    }
    list(volume);
    return true;
}

void volume_borrow(struct volume *volume, const char *name, const struct disk_image *image,
                   struct diagnostics *diagnostics)
{
    *volume = (struct volume){
        .name = name, .image = *image, .is_borrowed = true, .diagnostics = diagnostics};
    list(volume);
}

void volume_create(struct volume *volume, const char *name, const struct volume_format *format,
                   struct diagnostics *diagnostics)
{
    *volume = (struct volume){.name = name, .diagnostics = diagnostics};
    if (format->format == DISK_MGT) {
        disk_image_create(&volume->image, DISK_MGT);
    } else {
        volume_format_dfs(volume, format);
    }
    list(volume);
}

bool volume_is_whole_list(struct volume *volume)
{
    bool ok = true;
    for (int side = 0; side < volume->side_count; side++) {
        if (volume->sides[side].is_unreadable) {
            file_system_of(volume)->check(volume, side);
            ok = false;
        }
    }
    return ok;
}

const struct volume_file *volume_file_at(const struct volume *volume, const char *path)
{
    VECTOR_EACH (file, volume->files) {
        if (strcasecmp(file->path, path) == 0) {
            return file;
        }
    }
    return NULL;
}

const struct volume_file *volume_find(struct volume *volume, const char *path)
{
    const char *full_path = file_system_of(volume)->full_path(volume, path);
    const struct volume_file *file = volume_file_at(volume, volume_printable(volume, full_path));
    if (!file) {
        volume_is_whole_list(volume);
        volume_error(volume, "there is no file '%s'", path);
    }
    return file;
}

bool volume_read(struct volume *volume, const struct volume_file *file, struct buffer *contents)
{
    if (file->type == MGT_DIRECTORY) {
        return volume_error(volume, "'%s' is a directory", file->path);
    }
    const char *fault = file_system_of(volume)->read(volume, file, contents);
    return !fault || volume_error(volume, "cannot read '%s': %s", file->path, fault);
}

void volume_name_after_path(const struct volume *volume, struct volume_file *file, const char *path)
{
    file_system_of(volume)->name_after_path(file, path);
}

bool volume_settle_name(struct volume *volume, struct volume_file *file)
{
    return file_system_of(volume)->settle_name(volume, file);
}

/* The other side of a .dsd is a separate disk, and its state does not matter. */
static bool may_change(struct volume *volume, int side)
{
    if (volume->image.foreign_container) {
        return volume_error(volume, "twin8 reads %s images, but does not change them",
                            volume->image.foreign_container);
    }
    size_t messages = volume->diagnostics->all.count;
    size_t errors = volume->diagnostics->error_count;
    file_system_of(volume)->check(volume, side);
    if (volume->diagnostics->error_count > errors) {
        return volume_error(volume, "the disk is damaged, so changing it could lose files");
    }
    diag_truncate(volume->diagnostics, messages);
    return true;
}

static bool remove_file(struct volume *volume, const struct volume_file *file,
                        struct volume_file *successor, bool force)
{
    if (file->type == MGT_DIRECTORY) {
        return volume_error(volume, "'%s' is a directory, which twin8 leaves as it is", file->path);
    }
    if (file->is_locked && !force) {
        return volume_error(volume, "'%s' is locked; --force removes it", file->path);
    }
    file_system_of(volume)->remove(volume, file, successor);
    list(volume);
    return true;
}

bool volume_remove(struct volume *volume, const struct volume_file *file, bool force)
{
    return may_change(volume, file->side) && remove_file(volume, file, NULL, force);
}

bool volume_add(struct volume *volume, const struct volume_file *file, const uint8_t *bytes,
                bool force)
{
    const struct file_system *system = file_system_of(volume);
    struct volume_file added = *file;
    if (!system->settle_name(volume, &added) || !may_change(volume, added.side)) {
        return false;
    }
    const struct volume_file *old = volume_file_at(volume, added.path);
    if (old && !force) {
        return volume_error(volume, "there is already a file '%s'; --force replaces it", old->path);
    }
    if (old) {
        added.is_locked |= old->is_locked;
        system->inherit(&added, old);
    }
    if (!system->prepare(volume, &added, bytes)) {
        return false;
    }
    if (old && !remove_file(volume, old, &added, force)) {
        return false;
    }
    enum disk_status status = system->add(volume, &added, bytes);
    if (status == DISK_FULL) {
        uint32_t free_bytes = volume->sides[added.side].free_bytes;
        return volume_error(volume, "cannot add '%s': %s: the file has %u bytes, and %u are free%s",
                            added.path, disk_status_text(status), added.length, free_bytes,
                            free_bytes >= added.length ? ", but not in one piece" : "");
    }
    if (status != DISK_OK) {
        return volume_error(volume, "cannot add '%s': %s", added.path, disk_status_text(status));
    }
    list(volume);
    return true;
}

bool volume_check(struct volume *volume)
{
    size_t errors = volume->diagnostics->error_count;
    for (int side = 0; side < volume->side_count; side++) {
        file_system_of(volume)->check(volume, side);
    }
    VECTOR_EACH (file, volume->files) {
        if (volume_file_at(volume, file->path) != file) {
            volume_warning(volume, "more than one file is named '%s'", file->path);
        }
    }
    return volume->diagnostics->error_count == errors;
}

void volume_free(struct volume *volume)
{
    if (!volume->is_borrowed) {
        disk_image_free(&volume->image);
    }
    arena_free(&volume->arena);
    free(volume->files.items);
    *volume = (struct volume){0};
}
