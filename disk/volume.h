/*
 * A disk as a list of files, whichever file system it has. Failures are reported with the image's
 * name. A disk whose catalogue is damaged is never changed.
 */
#ifndef TWIN8_DISK_VOLUME_H
#define TWIN8_DISK_VOLUME_H

#include "disk/mgt.h"

enum { VOLUME_NAME_SIZE = 32 };

struct volume_file {
    char name[VOLUME_NAME_SIZE]; /* as stored, with a DFS file's directory: $.NAME */
    int side;                    /* DFS: 1 is drive 2 */
    uint32_t length;
    bool has_load;
    bool has_exec;
    uint32_t load; /* on the SAM, as BASIC counts addresses */
    uint32_t exec; /* for SAM BASIC, the line to run from */
    bool is_locked;

    /* The SAM's only; see struct mgt_file. */
    int type;
    bool is_hidden;
    uint8_t flags;
    uint8_t type_info[MGT_TYPE_INFO_SIZE];
    struct tm date;

    bool is_named_by_sidecar; /* so the name was on some disk, and is taken however odd it is */
    int start_sector;         /* DFS: where a new file should go if it can; 0 for anywhere */

    /* Set in a volume's list; adding ignores them. */
    const char *path; /* printable, and led by its drive or MasterDOS directories: :2.$.NAME */
    int index;        /* in its catalogue */
};

/* One file system: a DFS side, or a whole SAM disk. */
struct volume_side {
    const char *title; /* printable */
    int boot_option;   /* DFS's */
    uint32_t free_bytes;
    bool is_unreadable; /* it has no catalogue that makes sense */
};

struct volume {
    const char *name;
    struct disk_image image;
    bool is_borrowed; /* the image is the caller's */
    struct diagnostics *diagnostics;
    struct arena arena;
    struct volume_side sides[2];
    int side_count;
    VECTOR(struct volume_file) files; /* a change to the disk replaces this list */
};

struct volume_format {
    enum disk_format format;
    const char *title; /* these three are DFS's */
    int boot_option;
    int tracks;
};

/* Each starts a volume, which must be freed even if this fails. The name is not copied. */
bool volume_open(struct volume *volume, const char *name, const struct buffer *image_file,
                 struct diagnostics *diagnostics);
void volume_create(struct volume *volume, const char *name, const struct volume_format *format,
                   struct diagnostics *diagnostics);

/* The same, but only for reading, and the image must outlive the volume. */
void volume_borrow(struct volume *volume, const char *name, const struct disk_image *image,
                   struct diagnostics *diagnostics);

/* False, with an error, if the list lacks a side because its catalogue cannot be read. */
bool volume_is_whole_list(struct volume *volume);

/* By its path, in any case; DFS's "$." may be left out. NULL, with an error, if there is none. */
const struct volume_file *volume_find(struct volume *volume, const char *path);

/* By its path just as the list has it, but in any case. NULL, with no error, if there is none. */
const struct volume_file *volume_file_at(const struct volume *volume, const char *path);

/* Appends the file's bytes. */
bool volume_read(struct volume *volume, const struct volume_file *file, struct buffer *contents);

/* Gives a file the name that suits a host file's. */
void volume_name_after_path(const struct volume *volume, struct volume_file *file,
                            const char *path);

/* Gives a file the name, side and path that adding it would. */
bool volume_settle_name(struct volume *volume, struct volume_file *file);

/*
 * With `force`, a file of the same name is replaced, and a locked file can be replaced or removed.
 * A replacement keeps the old file's lock, and whichever of its addresses it does not give itself.
 * After a failure the volume is fit only to be freed.
 */
bool volume_add(struct volume *volume, const struct volume_file *file, const uint8_t *bytes,
                bool force);
bool volume_remove(struct volume *volume, const struct volume_file *file, bool force);

/* Reports damage as errors, and what is only unusual as warnings. False if there is damage. */
bool volume_check(struct volume *volume);

void volume_free(struct volume *volume);

/* Appends the text, with %XX for each byte that is not printable ASCII or is one of `specials`. */
void volume_escape(const char *text, const char *specials, struct buffer *escaped);

#endif
