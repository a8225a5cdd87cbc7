/* The command line of `twin8 run`, checked for form. What its names stand for is found later. */
#ifndef TWIN8_CLI_RUN_OPTIONS_H
#define TWIN8_CLI_RUN_OPTIONS_H

#include "cli/invocation.h"
#include "verify/reports/watch.h"

enum run_option_code {
    OPTION_BORDER = FIRST_COMMAND_OPTION,
    OPTION_BUDGET,
    OPTION_CHECK,
    OPTION_CYCLES,
    OPTION_DUMP,
    OPTION_FOR_CYCLES,
    OPTION_FOR_FRAMES,
    OPTION_FRAMES,
    OPTION_FROM,
    OPTION_GIF,
    OPTION_KEY,
    OPTION_NO_CHECK,
    OPTION_PNG,
    OPTION_PROFILE,
    OPTION_RASTER,
    OPTION_REPORT,
    OPTION_TRACE,
    OPTION_TYPE,
    OPTION_UNTIL,
    OPTION_VGM,
    OPTION_WATCH,
    OPTION_WATCH_PORT,
    OPTION_WATCH_READ,
    OPTION_WAV,
    FIRST_TEST_OPTION,
};

struct arrival_option {
    const char *address; /* NULL if the option was not given */
    uint64_t count;
    const char *line; /* all of TEXT:N, in case TEXT is a file; else NULL */
};

struct range_option {
    enum watch_kind kind; /* a watch's */
    const char *address;
    const char *length;
    const char *path; /* a dump's */
};

/* A --key, or a --type. */
struct input_option {
    const char *written; /* the whole value */
    const char *key;     /* NULL for a text */
    uint64_t frame_count;
    const char *text;

    uint64_t frame; /* unless it waits for an arrival */
    struct arrival_option arrival;
};

/* All zeros is ready for use. A path is NULL if its option was not given. */
struct run_options {
    struct arena arena;
    const char *input;
    VECTOR(struct input_option) inputs;

    struct arrival_option from;
    struct arrival_option until;
    uint64_t frame_limit;
    uint64_t cycle_limit;
    uint64_t counted_frames;
    uint64_t counted_cycles;
    bool wants_checks;
    unsigned unwanted_checks;

    VECTOR(struct range_option) dumps;
    VECTOR(struct range_option) watches;
    bool watches_video;
    bool watches_sound;
    const char *wav;
    const char *vgm;
    const char *report;
    const char *png;
    const char *gif;
    bool has_border;
    const char *trace;
    bool prints_profile;
    const char *main_loop;
    const char *callgrind;
    const char *raster;
};

/* As `take` in struct extra_options, with a struct run_options as its context. */
const char *run_options_take(void *context, int code, const char *value);

/* As invocation_read_arguments(). */
bool run_options_read(struct run_options *options, struct invocation *invocation, int argc,
                      char **argv);

/* In run_plan.c. Gives the watch the ranges that the options name in the project's program. */
bool run_options_find_watches(const struct run_options *options, struct project *project,
                              struct watch *watch);

void run_options_free(struct run_options *options);

static inline bool run_options_want_watch(const struct run_options *options)
{
    return options->watches.count || options->watches_video || options->watches_sound;
}

#endif
