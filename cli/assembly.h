/* What `build` and `run` share: the assembly options, and the way from a source to a disk. */
#ifndef TWIN8_CLI_ASSEMBLY_H
#define TWIN8_CLI_ASSEMBLY_H

#include "base/outputs.h"
#include "base/program.h"
#include "base/target.h"

#include <getopt.h>

struct disk_image;

/* All zeros is ready for use. */
struct assembly {
    struct assembly_options *options;
    enum target target; /* from --machine; assembly_run settles it if that was not given */
    struct program program;
    struct diagnostics diagnostics;
    struct outputs outputs;
};

/* A command's own long options take codes from here up. */
enum { FIRST_COMMAND_OPTION = 512 };

struct command_syntax {
    const char *name;
    const char *help;                  /* printed before the assembly options' help */
    const char *short_options;         /* as for getopt */
    const struct option *long_options; /* ends with zeros */
    /* Returns EXIT_OK, or the status to exit with once it has printed why. */
    int (*take_option)(void *context, int code, const char *value);
};

/*
 * Reads the command's options and the assembly options, leaving optind at the first operand.
 * Returns false if the command should exit now with `*status`, as after --help.
 */
bool assembly_read_arguments(struct assembly *assembly, const struct command_syntax *syntax,
                             void *context, int argc, char **argv, int *status);

/* Assembles the source into `program`, with its symbols and line map. Returns an exit status. */
int assembly_run(struct assembly *assembly, const char *path);

/* Puts the program on a bootable disk for its machine. */
bool assembly_make_disk(struct assembly *assembly, struct disk_image *image);

/*
 * Ends a command that has reached `status`: writes the outputs if that is EXIT_OK, prints the
 * diagnostics and frees everything. Returns the status to exit with.
 */
int assembly_finish(struct assembly *assembly, int status);

#endif
