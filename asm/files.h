/* The files that a source names, each read once, and text that is in no file. */
#ifndef TWIN8_ASM_FILES_H
#define TWIN8_ASM_FILES_H

#include "asm/engine.h"

struct file {
    const char *path;
    const uint8_t *bytes; /* NULL while it has been read only as a source */
    size_t length;
    bool is_listing; /* BBC BASIC that has been included, so its bytes have been read */
    const struct source *source;
    struct unit unit; /* once it has been parsed */
};

/*
 * Each looks beside the file that is running, in the working folder and in the include folders,
 * and then does so again with / for \ and in any letter case. NULL after an error.
 */
const struct file *file_open(struct engine *engine, const struct string *name, place_t place,
                             bool prefers_working_folder);
struct file *file_open_text(struct engine *engine, const struct string *name, place_t place);
struct file *file_open_included(struct engine *engine, const struct string *name, place_t place);

/* Where the file is or, if it is nowhere, where it should be written. The program keeps the text.
 */
const char *file_locate(struct engine *engine, const struct string *name, place_t place);

/* If the host file at that path has been read, later readers get the saved bytes. */
void file_replace(struct engine *engine, const char *path, const struct program_file *saved);

/* The main file, which is not searched for. */
struct file *file_open_main(struct engine *engine, const char *path, bool *is_comet);

/* Where the result of parsing such text is kept. `kind` tells the users apart. */
struct name *fragment_key(struct engine *engine, char kind, place_t place, const char *text,
                          size_t length);

/* A copy of the text, whose lines are reported as those from `origin` on, or else under `label`. */
const struct source *fragment_source(struct engine *engine, const char *text, size_t length,
                                     const char *label, place_t origin);

#endif
