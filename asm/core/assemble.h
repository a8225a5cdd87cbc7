/* The assembler: a source file becomes a program. It reads files, but writes and prints nothing. */
#ifndef TWIN8_ASM_CORE_ASSEMBLE_H
#define TWIN8_ASM_CORE_ASSEMBLE_H

#include "asm/core/dialect.h"
#include "asm/listings/listener.h"
#include "base/diagnostics.h"
#include "base/file_provider.h"
#include "base/program.h"
#include "base/sink.h"
#include "basic/listing/listing.h"

#include <time.h>

/* A symbol from the command line or an imported file. */
struct asm_definition {
    const char *name;
    enum { DEFINE_EXPRESSION, DEFINE_STRING, DEFINE_NUMBER } kind;
    const char *text;
    int64_t number;
};

enum { LISTENER_LIMIT = 2 };

/* Finding the date means reading the time zone's file, so it is left until it is wanted. */
struct asm_time {
    time_t moment;
    struct tm (*date_of)(time_t moment); /* or NULL, for a date of all zeros */
};

struct asm_options {
    struct syntax syntax;
    struct rules rules;
    enum instruction_set instruction_set; /* until a CPU directive changes it */

    struct file_provider *files;   /* NULL for the host's */
    struct pack_cache *pack_cache; /* or NULL */
    VECTOR(struct asm_definition) definitions;
    VECTOR(const char *) include_folders;
    struct asm_time now; /* for TIME$ */
    uint32_t random_seed;
    int64_t step_limit; /* 0 for the usual one */

    struct sink printed; /* is given the last pass's text, at the end */
    bool prints_hex;
    bool prints_visual_c_places;

    bool wants_symbols;
    bool wants_lines;
    bool wants_tests;    /* otherwise they are passed over */
    bool saves_to_host;  /* so no PUT does anything, and INCBIN sees what an earlier SAVE made */
    bool makes_binary;   /* not a disk, so a BASIC listing must leave its bytes in one piece */
    bool is_pyz80_trial; /* see pyz80_trial.h */
    size_t main_length;  /* for a trial, how much of the main source to read; 0 for all */
    struct basic_machine basic_machine; /* that runs a BASIC listing */
    struct listener *listeners[LISTENER_LIMIT];
    struct xref *xref; /* NULL, or an empty one to fill, errors or not: see symbols/xref.h */
};

/* `program` starts empty. After a failure it still holds the sources that the errors refer to. */
bool asm_assemble(const char *path, const struct asm_options *options, struct program *program,
                  struct diagnostics *diagnostics);

/* Where an INCLUDE in that source would find the file; NULL if nowhere. */
const char *asm_find_file(struct arena *arena, const struct asm_options *options, const char *name,
                          const char *source_path);

void asm_options_free(struct asm_options *options);

#endif
