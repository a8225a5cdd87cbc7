/*
 * How the options that every front end shares are spelled, in an argument list and in a source's
 * first line. What they do is in assembly.h and machine.h.
 */
#ifndef TWIN8_PROJECT_OPTIONS_H
#define TWIN8_PROJECT_OPTIONS_H

#include "asm/core/dialect.h"
#include "base/arena.h"
#include "base/target.h"
#include "base/vector.h"

#include <getopt.h>
#include <stdbool.h>

/* The code of an option is one of these, or its letter. */
enum {
    OPTION_MACHINE = 256,
    OPTION_SYNTAX,
    OPTION_CASE,
    OPTION_NOBODMAS,
    OPTION_INTDIV,
    OPTION_IMPORT,
    OPTION_BOOT,
    OPTION_BANKS,
    OPTION_TITLE,
    OPTION_TEMPLATE,
    OPTION_DOS,
    OPTION_ADD,
    OPTION_ROM,
    OPTION_ROM_FOLDER, /* --rom by itself */
    OPTION_SYMBOLS,

    /* A front end's own long options take codes from here up. */
    FIRST_COMMAND_OPTION = 512
};

/* One option, as it was given. */
struct setting {
    int code;
    const char *value; /* NULL if it takes none */
};

/* In the order given. Of two that disagree, the later wins. */
typedef VECTOR(struct setting) setting_list;

/* What an argument list says. It keeps its own copy of every text. All zeros is an empty list. */
struct project_options {
    struct arena arena;
    setting_list settings;
    const char *const *operands;
    size_t operand_count;
    bool wants_help; /* so the rest of the list was not read */
    const char *usage_error;
};

/* The options that one front end takes beside the assembly options. All zeros is none. */
struct extra_options {
    bool has_run_options;              /* those marked ONLY_TO_RUN, such as --rom */
    const char *short_options;         /* as for getopt, or NULL */
    const struct option *long_options; /* ends with zeros; or NULL */
    /* Returns NULL, or the form that the value should have had. The value lasts with the options.
     */
    const char *(*take)(void *context, int code, const char *value);
};

/*
 * Reads a list that starts with the first argument, not the program's name. `context` is for
 * `extra->take`. False, with `usage_error` set, if the list is wrong.
 */
bool project_options_read(struct project_options *options, const struct extra_options *extra,
                          void *context, size_t count, const char *const *arguments);

void project_options_free(struct project_options *options);

/*
 * Adds the settings of a source's first line, whose paths start from that source's folder. The
 * words are as for main(). Returns NULL, or what is wrong.
 */
const char *options_read_first_line(struct arena *arena, const char *source_path, int count,
                                    char **words, setting_list *settings);

/* Says what is wrong, just after getopt_long() has returned '?' or ':'. */
const char *options_describe_fault(struct arena *arena, int code, char *const *argv);

/* The last value that the option is given; "" if it takes none; NULL if it is not given. */
const char *settings_find(const setting_list *settings, int code);

/* The last --machine, or TARGET_NONE. */
enum target settings_target(const setting_list *settings);

/* Without its dashes; NULL if it has only a letter. */
const char *option_long_name(int code);

bool option_takes_path(int code);

/* Whether it is for a run alone, so that `build` and a first line refuse it. */
bool option_is_only_to_run(int code);

/* Whether it changes only an assembly or the making of a disk, and so does nothing to an image. */
bool option_needs_source(int code);

/* The option's name if that machine has no use for it, or else NULL. */
const char *option_misplaced(int code, enum target target);

enum { NO_DIALECT = -1 };

/* As --syntax spells them. */
const char *dialect_name(enum dialect dialect);
int dialect_from_name(const char *name);

#endif
