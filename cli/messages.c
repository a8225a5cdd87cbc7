#include "cli/messages.h"

#include "base/buffer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A longer line is shown only around the caret. */
enum { EXCERPT_LIMIT = 160, LEAST_AFTER_CARET = 20, MESSAGE_LENGTH_LIMIT = 4000 };

static const char bold[] = "\033[1m";
static const char green[] = "\033[1;32m";

static const struct {
    const char *word;
    const char *colour;
} severities[] = {
    [SEVERITY_NOTE] = {"note: ", "\033[1;36m"},
    [SEVERITY_WARNING] = {"warning: ", "\033[1;35m"},
    [SEVERITY_ERROR] = {"error: ", "\033[1;31m"},
};

struct printer {
    struct buffer text;
    const struct sources *sources;
    enum place_style style;
    bool has_colour;
};

static void set_colour(struct printer *printer, const char *colour)
{
    if (printer->has_colour) {
        buffer_printf(&printer->text, "\033[0m%s", colour);
    }
}

/* Control characters from a source must not reach the terminal. */
static void add_visible(struct printer *printer, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = text[i];
        bool is_control = byte < ' ' && byte != '\t' && byte != '\n';
        buffer_add_byte(&printer->text, is_control ? '?' : byte);
    }
}

static void add_place(struct printer *printer, const struct position *position)
{
    if (printer->style == PLACE_STYLE_VISUAL_C) {
        buffer_printf(&printer->text, "%s(%u): ", position->path, position->line);
    } else {
        position_add_column(*position, &printer->text);
        buffer_add_text(&printer->text, ": ");
    }
}

static void add_excerpt(struct printer *printer, const struct position *position)
{
    size_t caret = position->column - 1;
    size_t first = caret > EXCERPT_LIMIT - LEAST_AFTER_CARET ? caret - EXCERPT_LIMIT / 2 : 0;
    size_t rest = position->text_length > first ? position->text_length - first : 0;
    add_visible(printer, position->text + first, rest < EXCERPT_LIMIT ? rest : EXCERPT_LIMIT);
    buffer_add_byte(&printer->text, '\n');
    for (size_t i = first; i < caret; i++) {
        bool continues_character = (position->text[i] & 0xC0) == 0x80;
        if (!continues_character) {
            buffer_add_byte(&printer->text, position->text[i] == '\t' ? '\t' : ' ');
        }
    }
    set_colour(printer, green);
    buffer_add_byte(&printer->text, '^');
    set_colour(printer, "");
    buffer_add_byte(&printer->text, '\n');
}

static void add_diagnostic(struct printer *printer, const struct diagnostic *diagnostic)
{
    struct position position = {0};
    set_colour(printer, bold);
    if (diagnostic->place != NO_PLACE) {
        position = sources_position(printer->sources, diagnostic->place);
        add_place(printer, &position);
    } else {
        buffer_add_text(&printer->text, "twin8: ");
    }
    set_colour(printer, severities[diagnostic->severity].colour);
    buffer_add_text(&printer->text, severities[diagnostic->severity].word);
    set_colour(printer, diagnostic->severity == SEVERITY_NOTE ? "" : bold);
    add_visible(printer, diagnostic->message, strnlen(diagnostic->message, MESSAGE_LENGTH_LIMIT));
    set_colour(printer, "");
    buffer_add_byte(&printer->text, '\n');
    if (position.text_length) {
        add_excerpt(printer, &position);
    }
}

void messages_print(const struct diagnostics *diagnostics, const struct sources *sources,
                    enum place_style style)
{
    if (diagnostics->all.count == 0) {
        return;
    }
    struct printer printer = {
        .sources = sources,
        .style = style,
        .has_colour = isatty(STDERR_FILENO) && !getenv("NO_COLOR"),
    };
    VECTOR_EACH (diagnostic, diagnostics->all) {
        add_diagnostic(&printer, diagnostic);
    }
    fflush(stdout);
    fputs(buffer_text(&printer.text), stderr);
    buffer_free(&printer.text);
}

bool messages_flush_output(struct diagnostics *diagnostics)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           diag_error(diagnostics, NO_PLACE, "cannot write to standard output: %s",
                      strerror(errno));
}

static void write_to_stream(void *stream, const char *text, size_t length)
{
    fwrite(text, 1, length, stream);
}

struct sink messages_stream_sink(FILE *stream)
{
    return (struct sink){write_to_stream, stream};
}
