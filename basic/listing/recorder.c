/* The course of a build's run: its start, its limits, its errors and its end. */
#include "basic/listing/recording.h"
#include "basic/listing/text.h"

#include <stdarg.h>

static bool is_in_text(const struct basic_recorder *recorder, uint16_t at)
{
    return (uint16_t)(at - recorder->text_start) < recorder->text_length;
}

/* What EVAL reads has no place of its own. */
place_t recorder_place(const struct basic_recorder *recorder, uint16_t at)
{
    place_t place = is_in_text(recorder, at) ? recorder->places[at] : NO_PLACE;
    if (place == NO_PLACE && at != recorder->statement) {
        return recorder_place(recorder, recorder->statement);
    }
    return place;
}

static _Noreturn void end_run(struct basic *basic)
{
    basic->host->recorder->has_stopped = true;
    basic_leave(basic, BASIC_HAS_STOPPED);
}

void recorder_fail(struct basic *basic, const char *format, ...)
{
    struct basic_recorder *recorder = basic->host->recorder;
    va_list arguments;
    va_start(arguments, format);
    diag_add(recorder->diagnostics, SEVERITY_ERROR, recorder_place(recorder, basic->statement),
             format, arguments);
    va_end(arguments);
    end_run(basic);
}

static void warn_once(struct basic *basic, enum diagnostic_id id, uint16_t at, const char *format,
                      va_list arguments)
{
    struct basic_recorder *recorder = basic->host->recorder;
    if (!is_in_text(recorder, at) || recorder->cells[at].flags & CELL_WARNED) {
        return;
    }
    recorder->cells[at].flags |= CELL_WARNED;
    struct diagnostic warning = {
        .severity = SEVERITY_WARNING, .id = id, .place = recorder_place(recorder, at)};
    diag_report(recorder->diagnostics, warning, format, arguments);
}

void recorder_warn(struct basic *basic, uint16_t at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    warn_once(basic, DIAG_BASIC_LISTING, at, format, arguments);
    va_end(arguments);
}

void recorder_warn_as(struct basic *basic, enum diagnostic_id id, uint16_t at, const char *format,
                      ...)
{
    va_list arguments;
    va_start(arguments, format);
    warn_once(basic, id, at, format, arguments);
    va_end(arguments);
}

static bool is_at_end(struct basic *basic)
{
    for (;;) {
        uint8_t byte = next_byte(basic);
        if (byte == T_END || (byte == CR && basic_is_last_line(basic, basic->at))) {
            return true;
        }
        if (byte == T_REM || byte == T_DATA || byte == T_ELSE || byte == '*') {
            basic_skip_to(basic, CR);
        } else if (ends_statement(byte)) {
            basic->at += byte == CR ? LINE_HEADER_SIZE : 1;
        } else {
            return false;
        }
    }
}

void recorder_note_stop(struct basic_recorder *recorder, const char *what)
{
    recorder->has_stopped = true;
    if (!recorder->plan->is_plain) {
        diag_note(recorder->diagnostics, recorder_place(recorder, recorder->statement),
                  "the build stops at this %s; what follows it is not run", what);
    }
}

/* Ends the run with no error, at a statement that only the built disk can carry on from. */
void recorder_stop(struct basic *basic, const char *what)
{
    struct basic_recorder *recorder = basic->host->recorder;
    recorder->statement = basic->statement;
    if (byte_at(basic, basic->statement) == '*') {
        basic_skip_to(basic, CR);
    }
    if (!recorder->hands_over || !is_at_end(basic)) {
        recorder_note_stop(recorder, what);
    }
    end_run(basic);
}

void recorder_note_chain(struct basic *basic)
{
    const struct basic_recorder *recorder = basic->host->recorder;
    if (recorder->has_started) {
        recorder_stop(basic, "CHAIN");
    }
    size_t length = basic_program_length(recorder->plan->tokens);
    int page = page_of(basic);
    int himem = basic_word_at(basic, AT_HIMEM);
    if (page < LOWEST_PAGE || page >= himem) {
        recorder_fail(basic, "PAGE must be from &%X to below &%X", LOWEST_PAGE, himem);
    }
    if (page + length >= (size_t)himem) {
        recorder_fail(basic, "No room: '%s' takes %zu bytes, and there are %d from PAGE to HIMEM",
                      recorder->plan->source->path, length, himem - page);
    }
}

void recorder_start_program(struct basic *basic)
{
    struct basic_recorder *recorder = basic->host->recorder;
    const struct basic_plan *plan = recorder->plan;
    size_t length = basic_program_length(plan->tokens);
    if (recorder->has_started || page_of(basic) + length > BASIC_RAM_SIZE) {
        return;
    }
    recorder->has_started = true;
    recorder->text_start = page_of(basic);
    recorder->text_length = length;
    for (size_t i = 0; i < length; i++) {
        recorder->cells[recorder->text_start + i].flags = CELL_BASIC;
    }
    basic_map_places(plan->source, plan->tokens, recorder->places + recorder->text_start);
}

static void report_limit(struct basic_recorder *recorder)
{
    recorder->has_stopped = true;
    if (!recorder->plan->is_plain) {
        diag_error(recorder->diagnostics, recorder_place(recorder, recorder->statement),
                   "the listing is still running at the step limit (%d statements, or %d minutes "
                   "in the OS)",
                   STATEMENT_LIMIT, MINUTE_LIMIT);
    }
}

void recorder_note_statement(struct basic *basic)
{
    struct basic_recorder *recorder = basic->host->recorder;
    recorder->statement = basic->statement;
    recorder->flaw = FLAW_NONE;
    if (recorder->is_changing_mode) {
        recorder_drop_screen(basic);
    }
    if (recorder->statements_left-- == 0) {
        report_limit(recorder);
        end_run(basic);
    }
}

void recorder_note_prompt(struct basic *basic)
{
    struct basic_recorder *recorder = basic->host->recorder;
    if (recorder->is_changing_mode) {
        recorder_drop_screen(basic);
    }
    if (recorder->has_started) {
        end_run(basic);
    }
}

/* Whether the statement reads as a name that is being assigned to, and `at` is within that. */
static bool is_in_assigned_name(const struct basic *basic, uint16_t at)
{
    uint8_t first = byte_at(basic, basic->statement);
    uint16_t end = basic->statement + 1;
    uint8_t byte = byte_at(basic, end);
    while (is_name_byte(byte) || byte == '%' || byte == '$' || byte == ' ') {
        byte = byte_at(basic, ++end);
    }
    return byte == '=' && at <= end && first != T_FOR && first != T_IF;
}

/* Where a label, an assigned variable or an operand may have been meant to start; or 0. */
static uint16_t intended_name(const struct basic *basic, uint16_t at)
{
    uint8_t first = byte_at(basic, basic->statement);
    if (first == '.') {
        return basic->statement + 1;
    }
    if (first >= FIRST_TOKEN && is_in_assigned_name(basic, at)) {
        return basic->statement;
    }
    uint8_t byte = byte_at(basic, at);
    bool is_operand = byte >= T_SET_PTR || (byte >= FIRST_TOKEN && isupper(byte_at(basic, at + 1)));
    return is_operand && at != basic->statement ? at : 0;
}

/* TOTAL=1 and .ENDING are tokenised as a keyword and the rest of a name. */
static void explain_keyword(const struct basic *basic)
{
    struct basic_recorder *recorder = basic->host->recorder;
    uint16_t name = intended_name(basic, basic->error_at);
    uint8_t token = byte_at(basic, name);
    if (name && token != T_FN && token_keyword(token)) {
        diag_note(recorder->diagnostics, recorder_place(recorder, name),
                  "%s is a keyword, and a name cannot start with one; lower case is safe",
                  token_keyword(token));
    }
}

static void report_error(struct basic *basic)
{
    struct basic_recorder *recorder = basic->host->recorder;
    const struct basic_error *error = &basic->error;
    recorder->statement = basic->statement;
    diag_error(recorder->diagnostics, recorder_place(recorder, basic->error_at), "%s%s%s%s",
               recorder->has_started ? "" : "a value given with -D is not BASIC: ", error->message,
               *error->detail ? ": " : "", error->detail);
    if (error->is_basics) {
        explain_keyword(basic);
    }
}

/*
 * A listing's ON ERROR would hide a fault in its code, so only a plain program's is obeyed. If that
 * has poked nothing, its errors are left for when it is run.
 */
bool recorder_takes_error(struct basic *basic)
{
    struct basic_recorder *recorder = basic->host->recorder;
    const struct basic_error *error = &basic->error;
    if (recorder->forgives_error) {
        recorder->forgives_error = false;
        if (recorder->is_loading) {
            recorder_note_missing_file(basic);
        }
        return true;
    }
    bool is_plain = recorder->plan->is_plain && recorder->has_started;
    if (is_plain && error->number != 0 && basic_word_at(basic, AT_HANDLER) < BASIC_RAM_SIZE) {
        return false;
    }
    bool is_stop = error->is_basics && byte_at(basic, basic->statement) == T_STOP;
    bool has_wanted_bytes = recorder->saves.count > 0 ||
                            (recorder->plan->options->is_included && recorder->output_end > 0);
    if (!is_stop && (!is_plain || has_wanted_bytes)) {
        report_error(basic);
    }
    end_run(basic);
}

bool recorder_is_out_of_time(const struct basic_recorder *recorder, uint64_t frames)
{
    return frames >= recorder->frame_limit;
}

void recorder_finish(struct basic_recorder *recorder, const uint8_t *ram,
                     const struct disk_image *disk, const char *fault)
{
    if (fault && !recorder->plan->is_plain) {
        diag_error(recorder->diagnostics, recorder_place(recorder, recorder->statement), "%s",
                   fault);
    } else if (!recorder->has_stopped) {
        report_limit(recorder);
    }
    if (recorder->diagnostics->error_count == recorder->earlier_errors) {
        recorder_make_results(recorder, ram, disk);
    }
}
