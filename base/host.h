/* What Windows does differently. A call that fails leaves its cause in errno. */
#ifndef TWIN8_BASE_HOST_H
#define TWIN8_BASE_HOST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

/* The same for every path and link that leads to one file. */
struct file_identity {
    uint64_t device;
    uint64_t number;
};

bool host_identify(const char *path, struct file_identity *identity);

/* As stat(), but of a link itself and not of what it leads to. */
bool host_link_status(const char *path, struct stat *status);

/* When the file was last written, in nanoseconds, as finely as the system tells. */
int64_t host_write_time(const struct stat *status);

/* The path of an existing file with its links followed, to be given to free(); or NULL. */
char *host_real_path(const char *path);

/* Opens a new file for writing. Fails if anything has that name, even a link. */
FILE *host_create(const char *path);

/* Makes one folder, inside one that exists. */
bool host_make_folder(const char *path);

/* Waits until no other process has locked the folder, then keeps it locked until this one ends. */
bool host_lock_folder(const char *path);

/* Replaces any file that has the new name. */
bool host_rename(const char *path, const char *new_path);

/* Whether the character ends a folder's or a drive's name. */
bool host_is_separator(char character);

/* Whether the path starts from a root or a drive, so that no folder can be put before it. */
bool host_is_absolute(const char *path);

/*
 * Runs a program, which is looked for on the PATH if it names no folder, with this one's open
 * files. The list ends with NULL. False if it could not be started, or lacked a library.
 */
bool host_run_program(const char *path, char *const *arguments, int *status);

/* At least 1. */
int host_processor_count(void);

#endif
