/* pyz80's --lstfile: every line that is passed, run or not, with the bytes of its last item. */
#include "asm/core/engine.h"
#include "asm/core/limits.h"
#include "base/text.h"
#include "lexer/zilog_text.h"

#include <string.h>

enum { BYTES_WIDTH = 13 };

struct pyz80_listing {
    struct listener listener;
    const uint8_t *bytes; /* emitted since the last line was listed */
    size_t length;
    bool has_left_frame; /* so the line to be listed is an include or a call */
    size_t depth;
    const char *unlisted[NESTING_LIMIT + 4]; /* for each frame, its first line not yet listed */
};

static const char *line_after(const char *text)
{
    return text + text_line_length(text) + 1;
}

static const char *line_of(const struct source *source, place_t place)
{
    const char *text = source->text + (place - source->start);
    while (text > source->text && text[-1] != '\n') {
        text--;
    }
    return text;
}

/* Where the line's statement starts, past any label. */
static const char *skip_label(const char *line)
{
    const char *colon = line + strcspn(line, ":;#\"\n");
    return text_skip_blanks(*colon == ':' ? colon + 1 : line);
}

static void add_margin(struct pyz80_listing *listing, uint32_t address, bool has_statement)
{
    struct buffer *text = &listing->listener.text;
    char *start = (char *)buffer_reserve(text, 3 * listing->length + 2 * BYTES_WIDTH);
    char *bytes =
        has_statement ? text_put(text_put_hex(start, address, 4), " ") : text_put(start, "    ");
    char *to = bytes;
    for (size_t i = 0; i < listing->length; i++) {
        to = text_put(text_put_hex(to, listing->bytes[i], 2), " ");
    }
    while (to < bytes + BYTES_WIDTH) {
        *to++ = ' ';
    }
    *to++ = '\t';
    text->length += to - start;
    listing->length = 0;
}

/* pyz80 keeps a macro's lines as a label and a statement, and drops the rest. */
static void list_line(struct pyz80_listing *listing, const struct engine *engine, uint32_t address)
{
    struct buffer *text = &listing->listener.text;
    const char *line = listing->unlisted[listing->depth];
    const char *statement = skip_label(line);
    bool has_statement = !strchr(";#\n", *statement);
    listing->unlisted[listing->depth] = line_after(line);
    if (!engine->cursor.frame->macro) {
        add_margin(listing, address, has_statement);
        buffer_add(text, line, text_trim_end(line, line_after(line) - 1) - line);
        buffer_add_byte(text, '\n');
    } else if (has_statement) {
        const char *label = text_skip_blanks(line);
        const char *end = zilog_statement_end(&engine->syntax, statement);
        add_margin(listing, address, true);
        buffer_add(text, label, text_trim_end(label, statement) - label);
        buffer_add_byte(text, '\t');
        buffer_add(text, statement, text_trim_end(statement, end) - statement);
        buffer_add_byte(text, '\n');
    }
}

static void list_up_to(struct pyz80_listing *listing, const struct engine *engine, const char *end)
{
    while (listing->unlisted[listing->depth] < end) {
        list_line(listing, engine, engine->output.pc);
    }
}

static bool ends_its_line(const struct engine *engine, const struct statement *statement)
{
    const struct frame *frame = engine->cursor.frame;
    bool is_repeated = statement > frame->unit.begin && statement[-1].kind == STMT_REPEAT;
    return !is_label_statement(statement) && !is_repeated;
}

static void list_statement(struct pyz80_listing *listing, const struct engine *engine,
                           const struct event *event)
{
    const struct statement *statement = engine->cursor.statement;
    if (event->length && statement->kind != STMT_BYTES && statement->kind != STMT_WORDS) {
        listing->bytes = event->bytes;
        listing->length = event->length;
    }
    if (!ends_its_line(engine, statement)) {
        return;
    }
    bool shows_address_after = statement->kind == STMT_ORG || listing->has_left_frame;
    /* A faulty line can make two statements, and is listed with the first. */
    if (listing->unlisted[listing->depth] <=
        line_of(engine->cursor.frame->source, statement->place)) {
        list_line(listing, engine, shows_address_after ? engine->output.pc : event->address);
    }
    listing->has_left_frame = false;
    if (engine->cursor.next <= statement) {
        listing->unlisted[listing->depth] =
            line_after(line_of(engine->cursor.frame->source, engine->cursor.next[-1].place));
    }
}

static void enter(struct pyz80_listing *listing, const struct frame *frame)
{
    listing->unlisted[++listing->depth] = frame->source->text;
    listing->has_left_frame = false;
    if (!frame->macro) {
        add_margin(listing, 0, false);
        buffer_add_byte(&listing->listener.text, '\n');
    }
}

static void on_event(struct listener *listener, struct engine *engine, const struct event *event)
{
    struct pyz80_listing *listing = (struct pyz80_listing *)listener;
    const struct frame *frame = engine->cursor.frame;
    switch (event->kind) {
    case EVENT_ENTER:
        enter(listing, frame);
        break;
    case EVENT_LEAVE:
        list_up_to(listing, engine, frame->source->text + frame->source->length);
        listing->depth--;
        listing->has_left_frame = frame->caller != NULL;
        break;
    case EVENT_BEFORE:
        list_up_to(listing, engine, line_of(frame->source, engine->cursor.statement->place));
        break;
    case EVENT_NUMBER:
    case EVENT_STRING:
        /* Each character of a string is an item. */
        listing->length = event->kind == EVENT_STRING && event->length ? 1 : event->length;
        listing->bytes = event->bytes + event->length - listing->length;
        break;
    case EVENT_AFTER:
        list_statement(listing, engine, event);
        break;
    default:
        break;
    }
}

struct listener *pyz80_listing_create(void)
{
    struct pyz80_listing *listing = memory_alloc(sizeof *listing);
    listing->listener.on_event = on_event;
    return &listing->listener;
}
