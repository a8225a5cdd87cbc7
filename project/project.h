/*
 * One build: what the options and the sources come to, from the assembled programs to the disk and
 * the machine's configuration. assembly.h, disk.h and machine.h take the steps. Nothing in this
 * folder prints, exits, writes a file or reads the clock. To build again, start another project.
 *
 * A step that fails returns false, and leaves either `usage_error` or an error in `diagnostics`.
 */
#ifndef TWIN8_PROJECT_PROJECT_H
#define TWIN8_PROJECT_PROJECT_H

#include "asm/core/assemble.h"
#include "backends/sam/sam_disk.h"
#include "base/file_cache.h"
#include "project/options.h"
#include "project/warnings.h"
#include "sim/machine.h"

/* What a front end supplies. It must outlive the project, and may serve many. */
struct project_context {
    const struct project_options *options;
    struct file_cache *files;
    struct pack_cache *pack_cache; /* or NULL */
    struct asm_time now;           /* for TIME$ */
    const char *rom_folder;        /* for --rom by itself; or NULL */
    struct sink printed;           /* is given what a source PRINTs as it is assembled */
    int64_t step_limit;            /* of an assembly; 0 for the usual one */
};

struct disk_settings {
    const char *boot_name;
    bool overrides_boot_file; /* `boot_name` starts the disk even if it has a !BOOT */
    const char *bank_names;
    const char *title;
    const char *template_path;
    const char *dos_path;
    VECTOR(const char *) file_paths;
    bool is_double_sided;
};

/* Set `context` and leave the rest zero. After the first step it must not move. */
struct project {
    const struct project_context *context;
    enum target suggested_target; /* by an output's suffix, if the caller has one */

    /* The caller may also give answers to a BASIC listing's questions. See struct basic_machine. */
    const char *listing_typed;
    VECTOR(const char *) listing_keys;

    enum target target;
    bool is_target_named; /* by --machine, in the options or in a first line */
    bool is_listing;      /* the first source is BBC BASIC */
    struct disk_settings disk_settings;

    struct program program;                   /* of the first source, or an image's symbols */
    VECTOR(struct sam_disk_program) programs; /* of every source, for either machine */
    struct disk_image disk;
    struct disk_image listing_files; /* the template, for a BASIC listing to load from */
    VECTOR(struct machine_rom) roms;
    struct machine_config machine;

    VECTOR(const char *) inputs; /* the files that it was made from, even if a step failed */
    struct diagnostics diagnostics;
    struct warning_policy warnings; /* as the latest source's first line sets it */
    bool has_warning_as_error;
    const char *usage_error;
    struct arena arena;
};

/* Adds the path, which must outlive the project, to `inputs`. */
void project_note_input(struct project *project, const char *path);

/* Notes a file and reads it. The project keeps the bytes, so `contents` must not be changed. */
bool project_read_input(struct project *project, const char *path, struct buffer *contents);

/* What the first line's -W options say, and then the arguments'. */
struct warning_policy project_warning_policy(const struct project *project);

/*
 * Applies the -W options to the diagnostics so far. Assembling and making a disk do this
 * themselves. False if a warning, now or earlier, has been made an error.
 */
bool project_review_warnings(struct project *project);

/* False, with `usage_error` set, if the option is not for the project's machine. */
bool project_check_option(struct project *project, int code);

/* Sets `usage_error`. Returns false. */
bool project_refuse(struct project *project, const char *format, ...) PRINTF_FORMAT(2, 3);

void project_free(struct project *project);

#endif
