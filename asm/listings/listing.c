/* twin8's own listing: a row for each statement that is run, with its bytes and nominal cycles. */
#include "asm/core/engine.h"
#include "backends/common/listing_row.h"
#include "base/text.h"

#include <string.h>

struct listing {
    struct listener listener;
    const char *path;                /* of the last row */
    uint32_t page;                   /* the SAM's, of the last bytes, plus 1 */
    const struct statement *waiting; /* begun, and not yet listed */
    const struct statement *last;    /* listed */
};

static bool is_in_unit(const struct engine *engine, const struct statement *statement)
{
    return statement >= engine->cursor.frame->unit.begin &&
           statement < engine->cursor.frame->unit.end;
}

/* The comments and empty lines between the statement and the one before it. */
static void add_comments(struct listing *listing, const struct engine *engine,
                         const struct statement *statement, const struct position *position)
{
    const char *here = position->text + position->column - 1;
    const char *line = position->text;
    if (is_in_unit(engine, statement - 1) && listing->last == statement - 1) {
        const char *before = here - (statement->place - statement[-1].place);
        line = before < line ? before + text_line_length(before) + 1 : line;
    } else if (statement == engine->cursor.frame->unit.begin && engine->cursor.frame->source) {
        line = engine->cursor.frame->source->text;
    }
    uint32_t number = position->line;
    for (const char *at = line; at < position->text; at += text_line_length(at) + 1) {
        number--;
    }
    for (; line < position->text; number++) {
        size_t length = text_line_length(line);
        listing_add_row(&listing->listener.text,
                        &(struct listing_row){.line = number, .text = line, .text_length = length});
        line += length + 1;
    }
}

static bool shares_line_with_next(const struct engine *engine, const struct statement *statement)
{
    if (!is_in_unit(engine, statement) || !is_in_unit(engine, statement + 1)) {
        return false;
    }
    const char *text = sources_text(&engine->program->sources, statement->place);
    return !memchr(text, '\n', statement[1].place - statement->place);
}

/* A label has no row of its own if a statement follows it. */
static const struct statement *first_of_row(const struct engine *engine,
                                            const struct statement *statement)
{
    while (shares_line_with_next(engine, statement - 1) && is_label_statement(statement - 1)) {
        statement--;
    }
    return statement;
}

/* The line's indent, then the row's statements. */
static void compose_text(struct engine *engine, const struct statement *statement,
                         const struct position *position)
{
    const char *here = position->text + position->column - 1;
    const char *start = here - (statement->place - first_of_row(engine, statement)->place);
    const char *end = position->text + position->text_length;
    if (shares_line_with_next(engine, statement)) {
        end = text_trim_end(here, here + (statement[1].place - statement->place));
        if (end > here && end[-1] == ':') {
            end--;
        }
    }
    engine->scratch.length = 0;
    buffer_add(&engine->scratch, position->text, strspn(position->text, " \t"));
    buffer_add(&engine->scratch, start, end - start);
}

/* Without a DUMP, the address tells the page. */
static void add_page(struct listing *listing, const struct engine *engine, size_t length)
{
    const struct output *output = &engine->output;
    uint32_t offset = output->offset - length;
    if (output->has_dump && !engine->cursor.test && listing->page != offset / SAM_PAGE_SIZE + 1) {
        listing->page = offset / SAM_PAGE_SIZE + 1;
        buffer_printf(&listing->listener.text, "page %u, from &%04X:\n",
                      (unsigned)(offset / SAM_PAGE_SIZE), (unsigned)(offset % SAM_PAGE_SIZE));
    }
}

static void list(struct listing *listing, struct engine *engine, const struct event *event)
{
    const struct statement *statement = listing->waiting;
    struct buffer *text = &listing->listener.text;
    struct position position = sources_position(&engine->program->sources, statement->place);
    if (!listing->path || strcmp(listing->path, position.path) != 0) {
        buffer_printf(text, "%s%s:\n", listing->path ? "\n" : "", position.path);
        listing->path = position.path;
    }
    add_comments(listing, engine, statement, &position);
    listing->waiting = NULL;
    if (is_label_statement(statement) && shares_line_with_next(engine, statement)) {
        return;
    }
    struct listing_row row = {
        .line = position.line,
        .has_address = event->length || first_of_row(engine, statement)->kind == STMT_LABEL ||
                       statement->kind == STMT_SPACE,
        .address = event->address,
        .bytes = event->bytes,
        .length = event->length,
    };
    if (event->length) {
        add_page(listing, engine, event->length);
    }
    struct instruction instruction;
    if (event->length && is_instruction(statement)) {
        instruction = instruction_decode(engine->m6502.set, event->bytes, event->address);
        row.instruction = &instruction;
    }
    compose_text(engine, statement, &position);
    row.text = buffer_text(&engine->scratch);
    row.text_length = engine->scratch.length;
    listing_add_row(text, &row);
}

static void on_event(struct listener *listener, struct engine *engine, const struct event *event)
{
    struct listing *listing = (struct listing *)listener;
    bool starts_more = event->kind == EVENT_BEFORE || event->kind == EVENT_CALL;
    if (listing->waiting && (starts_more || event->kind == EVENT_AFTER)) {
        list(listing, engine, starts_more ? &(struct event){.address = engine->output.pc} : event);
    }
    if (event->kind == EVENT_PASS) {
        *listing = (struct listing){.listener = *listener};
    } else if (event->kind == EVENT_BEFORE) {
        listing->waiting = engine->cursor.statement;
    } else if (event->kind == EVENT_AFTER) {
        listing->last = engine->cursor.statement;
    }
}

struct listener *listing_create(void)
{
    struct listing *listing = memory_alloc(sizeof *listing);
    listing->listener.on_event = on_event;
    return &listing->listener;
}
