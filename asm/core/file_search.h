/* Where a file that a source names is. Reads no file. */
#ifndef TWIN8_ASM_CORE_FILE_SEARCH_H
#define TWIN8_ASM_CORE_FILE_SEARCH_H

#include "asm/core/assemble.h"
#include "base/name_table.h"

/* The caller sets the first two members, and leaves the rest zero. */
struct file_finder {
    const struct asm_options *options;
    struct limits *limits;
    struct arena arena;
    NAME_MAP(struct file *) opened;       /* by path */
    NAME_MAP(struct file *) library;      /* those opened from the library, by path */
    NAME_MAP(bool) is_listed;             /* by a folder's path */
    NAME_MAP(struct spellings *) entries; /* of the listed folders, in any letter case */
};

struct file_query {
    const char *name;
    const char *running_path; /* of the file that is running; it may be empty */
    const char *macro_path;   /* of the file that defined the running macro, or NULL */
    bool prefers_working_folder;
};

/*
 * Looks beside the query's files, in the working folder and in the include folders, and then does
 * so again with / for \ and in any letter case. Sets `path`, or else says in `problem` why not.
 */
bool file_finder_search(struct file_finder *finder, struct file_query query, struct buffer *path,
                        struct buffer *problem);

/* As asm_find_file(), for a caller with many to find: the finder reads each folder only once. */
const char *file_finder_find(struct file_finder *finder, struct arena *arena, const char *name,
                             const char *source_path);

/* Sets `path` to where the file is or, if it is nowhere, where it should be written. */
void file_finder_locate(struct file_finder *finder, struct file_query query, struct buffer *path);

/* NULL unless the file at that path is in `opened`. */
struct file *file_finder_opened(struct file_finder *finder, const char *path);

void file_finder_free(struct file_finder *finder);

#endif
