/* Printing: diagnostics, usage errors, and sinks that lead to streams. */
#ifndef TWIN8_CLI_MESSAGES_H
#define TWIN8_CLI_MESSAGES_H

#include "base/diagnostics.h"
#include "base/printf_format.h"
#include "base/sink.h"

#include <stdio.h>

enum place_style { PLACE_STYLE_GCC, PLACE_STYLE_VISUAL_C };

/* To standard error, each with its line and a caret. `sources` may be NULL if none has a place. */
void messages_print(const struct diagnostics *diagnostics, const struct sources *sources,
                    enum place_style style);

/* Prints the complaint and where to find help. Returns EXIT_USAGE. */
int messages_usage_error(const char *command, const char *format, ...) PRINTF_FORMAT(2, 3);

/* For getopt_long's '?' and ':', given an option string that starts with ':'. */
int messages_bad_option(const char *command, int code, char *const *argv);

/* False, with an error, if anything printed so far could not be written. */
bool messages_flush_output(struct diagnostics *diagnostics);

struct sink messages_stream_sink(FILE *stream);

#endif
