/* What volume.c needs of each file system, and what it offers them. Private to disk/. */
#ifndef TWIN8_DISK_FILE_SYSTEM_H
#define TWIN8_DISK_FILE_SYSTEM_H

#include "base/printf_format.h"
#include "disk/volume.h"

struct file_system {
    /* Fills in the sides and files. A side that cannot be read has no files. */
    void (*list)(struct volume *volume);

    /* Reports damage as errors. */
    void (*check)(struct volume *volume, int side);

    /* Returns NULL, or why the file cannot be read. */
    const char *(*read)(struct volume *volume, const struct volume_file *file,
                        struct buffer *contents);

    /* The path that the list has for a file that a user names so. */
    const char *(*full_path)(struct volume *volume, const char *path);

    void (*name_after_path)(struct volume_file *file, const char *path);

    /* Completes a new file's name, side and path, or reports why the name does not suit. */
    bool (*settle_name)(struct volume *volume, struct volume_file *file);

    /* Gives a new file what it lacks, from the one that it replaces. */
    void (*inherit)(struct volume_file *file, const struct volume_file *old);

    /* Completes a new file's addresses, or reports why they do not suit. */
    bool (*prepare)(struct volume *volume, struct volume_file *file, const uint8_t *bytes);

    enum disk_status (*add)(struct volume *volume, const struct volume_file *file,
                            const uint8_t *bytes);

    /* With a successor, the file's sectors are made blank, so that it can take their place. */
    void (*remove)(struct volume *volume, const struct volume_file *file,
                   struct volume_file *successor);
};

extern const struct file_system dfs_file_system;
extern const struct file_system mgt_file_system;
extern const struct file_system tape_file_system; /* it has nothing from `inherit` on */

void volume_format_dfs(struct volume *volume, const struct volume_format *format);

/* A copy in which each byte that is not printable ASCII is written %XX. */
const char *volume_printable(struct volume *volume, const char *text);

/* An error and a warning, each led by the image's name. The first returns false. */
bool volume_error(struct volume *volume, const char *format, ...) PRINTF_FORMAT(2, 3);
void volume_warning(struct volume *volume, const char *format, ...) PRINTF_FORMAT(2, 3);

#endif
