#include "asm/core/report.h"

#include "asm/core/cursor.h"
#include "asm/core/limits.h"
#include "asm/core/passes.h"
#include "asm/core/suggest.h"
#include "asm/expr/excerpts.h"
#include "base/text.h"
#include "lexer/keywords.h"
#include "lexer/typeset.h"
#include "parser/parser.h"

#include <string.h>

enum { BACKTRACE_HEAD = 6, BACKTRACE_TAIL = 4 };

static void append(struct reporter *reporter, enum severity severity, enum diagnostic_id id,
                   place_t place, const char *format, va_list arguments)
{
    const struct statement *statement = reporter->cursor->statement;
    struct diagnostic diagnostic = {.severity = severity, .id = id, .place = place};
    if (place != NO_PLACE) {
        diagnostic.range =
            range_in_statement(reporter->sources, reporter->parser->syntax, statement, place);
    }
    if (statement && has_arguments(statement)) {
        limits_charge_steps(reporter->limits, statement->argument_count);
    }
    diag_report(reporter->diagnostics, diagnostic, format, arguments);
}

PRINTF_FORMAT(3, 4)
static void add_note(struct reporter *reporter, place_t place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(reporter, SEVERITY_NOTE, DIAG_NONE, place, format, arguments);
    va_end(arguments);
}

static void add_backtrace(struct reporter *reporter)
{
    size_t length = 0;
    for (const struct frame *frame = reporter->cursor->frame; frame && frame->caller;
         frame = frame->parent) {
        length++;
    }
    const struct frame *frame = reporter->cursor->frame;
    for (size_t i = 0; i < length; i++, frame = frame->parent) {
        place_t place = frame->caller->place;
        if (i >= BACKTRACE_HEAD && i + BACKTRACE_TAIL < length) {
            if (i == BACKTRACE_HEAD) {
                add_note(reporter, place, "and %zu more levels, from here",
                         length - BACKTRACE_HEAD - BACKTRACE_TAIL);
            }
        } else if (frame->macro) {
            add_note(reporter, place, "in macro '%s', called here", frame->macro->text);
        } else {
            add_note(reporter, place, "in '%s', included here", frame->source->path);
        }
    }
}

/* Two expansions of a text macro have different places, which are reported as one. */
static bool is_same_line(const struct reporter *reporter, place_t a, place_t b)
{
    if (a == b || a == NO_PLACE || b == NO_PLACE) {
        return a == b && a != NO_PLACE;
    }
    const struct source *first = sources_find(reporter->sources, a);
    const struct source *second = sources_find(reporter->sources, b);
    return first != second && first->length == second->length &&
           a - first->start == b - second->start && strcmp(first->path, second->path) == 0 &&
           memcmp(first->text, second->text, first->length) == 0;
}

bool report_is_new(struct reporter *reporter, enum severity severity, place_t place)
{
    const struct diagnostics *list = reporter->diagnostics;
    size_t alike = 0;
    limits_charge_steps(reporter->limits, list->all.count);
    for (size_t i = reporter->first_message; i < list->all.count; i++) {
        alike += list->all.items[i].severity == severity;
    }
    if (alike >= MESSAGE_LIMIT || reporter->passes->is_aborted) {
        return false;
    }
    for (size_t i = reporter->first_message; i < list->all.count; i++) {
        if (list->all.items[i].severity == severity &&
            is_same_line(reporter, list->all.items[i].place, place)) {
            return false;
        }
    }
    return true;
}

/* A word may be read as a keyword with its operand stuck on, or as a label with no colon. */
static void explain_reading(struct reporter *reporter)
{
    const struct statement *statement = reporter->cursor->statement;
    const struct sources *sources = reporter->sources;
    if (!reporter->cursor->frame || statement < reporter->cursor->frame->unit.begin ||
        statement >= reporter->cursor->frame->unit.end) {
        return;
    }
    const char *text = sources_text(sources, statement->place);
    struct name *name = names_intern(&reporter->parser->lexicon->names, text,
                                     syntax_name_length(reporter->parser->syntax, text));
    const struct word *word =
        keywords_look_up(reporter->parser->syntax, reporter->parser->lexicon, name);
    bool is_keyword = statement->kind != STMT_ASSIGN && statement->kind != STMT_ASSIGN_IF_NEW &&
                      (word->directive || word->mnemonic >= 0);
    if (is_keyword && word->length < name->length && text[word->length] != '$') {
        add_note(reporter, statement->place, "'%s' is read as %.*s %s", name->text,
                 (int)word->length, text, name->text + word->length);
    }
    const struct statement *label =
        statement > reporter->cursor->frame->unit.begin ? statement - 1 : statement;
    bool is_unread = statement->kind == STMT_BAD || statement->kind == STMT_TEXT_CALL;
    if (is_unread && !is_keyword && label->kind == STMT_LABEL && label->reach == LABEL_BARE &&
        label->operands[0]->op == OP_SYMBOL &&
        !memchr(sources_text(sources, label->place), '\n', statement->place - label->place)) {
        name = label->operands[0]->name;
        add_note(reporter, label->place, "'%s' is read as a label%s", name->text,
                 suggest_for_label(reporter, name, label->place));
    }
}

static void add(struct reporter *reporter, enum severity severity, enum diagnostic_id id,
                place_t place, const char *format, va_list arguments)
{
    reporter->last_message_was_kept = report_is_new(reporter, severity, place);
    if (reporter->last_message_was_kept) {
        append(reporter, severity, id, place, format, arguments);
        if (severity == SEVERITY_ERROR) {
            explain_reading(reporter);
        }
        add_backtrace(reporter);
    }
}

PRINTF_FORMAT(4, 5)
static void add_error(struct reporter *reporter, enum diagnostic_id id, place_t place,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(reporter, SEVERITY_ERROR, id, place, format, arguments);
    va_end(arguments);
}

bool report_typeset_sign(struct reporter *reporter, place_t place)
{
    const struct source *source = sources_find(reporter->sources, place);
    struct position position = sources_position(reporter->sources, place);
    limits_charge_bytes(reporter->limits, position.text_length);
    const char *sign =
        typeset_find_sign(reporter->parser->syntax, position.text, position.text_length);
    if (!sign) {
        return false;
    }
    place = source->start + (sign - source->text);
    add_error(reporter, DIAG_SYNTAX, place, TYPESET_SIGN_COMPLAINT, text_take_character(&sign));
    reporter->last_message_was_kept = false;
    return true;
}

void report_verror(struct reporter *reporter, enum diagnostic_id id, place_t place,
                   const char *format, va_list arguments)
{
    /* Whatever such a sign has led to, it is the thing to fix. */
    if (!reporter->cursor->frame || place == NO_PLACE || !report_typeset_sign(reporter, place)) {
        add(reporter, SEVERITY_ERROR, id, place, format, arguments);
    }
    if (id == DIAG_SYNTAX && reporter->stops_at_syntax_error) {
        passes_abort(reporter->passes);
    }
}

bool report_error(struct reporter *reporter, enum diagnostic_id id, place_t place,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_verror(reporter, id, place, format, arguments);
    va_end(arguments);
    return false;
}

void report_warning(struct reporter *reporter, enum diagnostic_id id, place_t place,
                    const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(reporter, SEVERITY_WARNING, id, place, format, arguments);
    va_end(arguments);
}

bool report_fatal(struct reporter *reporter, enum diagnostic_id id, place_t place,
                  const char *format, ...)
{
    reporter->last_message_was_kept = !reporter->passes->is_aborted;
    if (reporter->last_message_was_kept) {
        va_list arguments;
        va_start(arguments, format);
        append(reporter, SEVERITY_ERROR, id, place, format, arguments);
        va_end(arguments);
        add_backtrace(reporter);
    }
    passes_abort(reporter->passes);
    return false;
}

void report_note(struct reporter *reporter, place_t place, const char *format, ...)
{
    if (reporter->last_message_was_kept) {
        va_list arguments;
        va_start(arguments, format);
        append(reporter, SEVERITY_NOTE, DIAG_NONE, place, format, arguments);
        va_end(arguments);
    }
}

void report_discard_all(struct reporter *reporter)
{
    diag_truncate(reporter->diagnostics, reporter->first_message);
}

void report_adopt(struct reporter *reporter, size_t count)
{
    struct diagnostics *list = reporter->diagnostics;
    if (count < list->all.count) {
        add_backtrace(reporter);
        if (list->error_count >= MESSAGE_LIMIT) {
            passes_abort(reporter->passes);
        }
    }
}
