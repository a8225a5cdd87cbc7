/* An Acorn cassette as a volume, which can only be read. */
#include "disk/file_system.h"
#include "disk/tape.h"

#include <stdio.h>

/* A tape may repeat a name, or give none, so such a file's path has its place on the tape. */
static const char *path_of(struct volume *volume, const struct tape_file *file)
{
    enum { MOST_COMPARED = 1000 };
    const char *name = volume_printable(volume, file->name);
    bool is_own = *name && volume->files.count < MOST_COMPARED && !volume_file_at(volume, name);
    return is_own ? name : arena_printf(&volume->arena, "%s~%zu", name, volume->files.count + 1);
}

static void list(struct volume *volume)
{
    volume->side_count = 1;
    volume->sides[0] = (struct volume_side){.title = ""};
    struct tape_file file;
    size_t start = 0;
    for (size_t end = 0; tape_next_file(&volume->image, &end, &file); start = end) {
        struct volume_file listed = {
            .length = file.length,
            .has_load = true,
            .has_exec = true,
            .load = file.load,
            .exec = file.exec,
            .is_locked = file.is_locked,
            .path = path_of(volume, &file),
            .index = (int)start,
        };
        snprintf(listed.name, sizeof listed.name, "%s", *file.name ? file.name : listed.path);
        *VECTOR_ADD(volume->files) = listed;
    }
}

static struct tape_file find(const struct volume *volume, const struct volume_file *listed)
{
    size_t position = listed->index;
    struct tape_file file = {0};
    tape_next_file(&volume->image, &position, &file);
    return file;
}

/* NULL if the file is sound. */
static const char *fault_of(struct volume *volume, struct tape_file file)
{
    if (file.fault == TAPE_SOUND) {
        return NULL;
    }
    char *text = arena_alloc(&volume->arena, TAPE_FAULT_TEXT_SIZE);
    tape_describe_fault(&file, text);
    return text;
}

static void check(struct volume *volume, int side)
{
    (void)side;
    VECTOR_EACH (listed, volume->files) {
        const char *fault = fault_of(volume, find(volume, listed));
        if (fault) {
            volume_error(volume, "cannot read '%s': %s", listed->path, fault);
        }
    }
}

static const char *read_file(struct volume *volume, const struct volume_file *listed,
                             struct buffer *contents)
{
    struct tape_file file = find(volume, listed);
    const char *fault = fault_of(volume, file);
    if (!fault) {
        buffer_add(contents, file.bytes, file.length);
    }
    return fault;
}

static const char *full_path(struct volume *volume, const char *path)
{
    (void)volume;
    return path;
}

static void name_after_path(struct volume_file *file, const char *path)
{
    snprintf(file->name, sizeof file->name, "%s", path);
}

static bool settle_name(struct volume *volume, struct volume_file *file)
{
    (void)file;
    return volume_error(volume, "twin8 reads UEF images, but does not change them");
}

const struct file_system tape_file_system = {
    .list = list,
    .check = check,
    .read = read_file,
    .full_path = full_path,
    .name_after_path = name_after_path,
    .settle_name = settle_name,
};
