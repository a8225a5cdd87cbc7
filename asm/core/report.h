/*
 * The assembler's errors and warnings. A place gets one of each at most, with its range and a
 * backtrace of the macro calls and includes that led there.
 */
#ifndef TWIN8_ASM_CORE_REPORT_H
#define TWIN8_ASM_CORE_REPORT_H

#include "base/diagnostics.h"

struct limits;
struct macro_table;
struct parser;
struct pass_cursor;
struct passes;

struct reporter {
    struct diagnostics *diagnostics;
    size_t first_message; /* those before it are not this assembly's */
    bool stops_at_syntax_error;
    bool last_message_was_kept;

    /* Borrowed. */
    const struct sources *sources;
    const struct parser *parser;
    const struct macro_table *macros;
    const struct pass_cursor *cursor;
    struct passes *passes;
    struct limits *limits;
};

#define REPORT_FORMAT(index) PRINTF_FORMAT(index, (index) + 1) __attribute__((cold))

/* Returns false. */
bool report_error(struct reporter *reporter, enum diagnostic_id id, place_t place,
                  const char *format, ...) REPORT_FORMAT(4);
void report_verror(struct reporter *reporter, enum diagnostic_id id, place_t place,
                   const char *format, va_list arguments);

/* For an error that also ends the assembly. Returns false. */
bool report_fatal(struct reporter *reporter, enum diagnostic_id id, place_t place,
                  const char *format, ...) REPORT_FORMAT(4);

void report_warning(struct reporter *reporter, enum diagnostic_id id, place_t place,
                    const char *format, ...) REPORT_FORMAT(4);

/* Belongs to the last message, and is dropped if that was. */
void report_note(struct reporter *reporter, place_t place, const char *format, ...)
    REPORT_FORMAT(3);

/* If the place's line has a pasted dash or the like in its code, reports that and returns true. */
bool report_typeset_sign(struct reporter *reporter, place_t place);

/* Adds the backtrace to errors from another module; `count` is how many messages there were before.
 */
void report_adopt(struct reporter *reporter, size_t count);

/* Whether a message there would be kept, for those that are costly to make. */
bool report_is_new(struct reporter *reporter, enum severity severity, place_t place);

/* Only the last pass's messages are kept. */
void report_discard_all(struct reporter *reporter);

#endif
