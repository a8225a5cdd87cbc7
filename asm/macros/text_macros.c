/* pyz80's kind of macro. An expansion is parsed once for each distinct list of arguments. */
#include "asm/core/cache.h"
#include "asm/core/engine.h"
#include "asm/core/handlers.h"
#include "asm/core/limits.h"
#include "asm/core/report.h"
#include "asm/core/run.h"
#include "asm/macros/colon_arguments.h"
#include "asm/macros/macro_table.h"
#include "asm/macros/macros.h"
#include "asm/symbols/scopes.h"
#include "base/text.h"
#include "lexer/zilog_names.h"
#include "lexer/zilog_text.h"
#include "parser/colons.h"

#include <ctype.h>
#include <string.h>

/* The parameters of a definition or the arguments of a call, with `name =` or `.name =` split from
 * each item that has it. */
struct list {
    size_t count;
    struct text_slice items[PARAMETER_LIMIT + 1];
    const struct name *names[PARAMETER_LIMIT + 1];
};

static struct text_slice trimmed(const char *start, const char *end)
{
    start = text_skip_blanks(start);
    return (struct text_slice){start, start < end ? text_trim_end(start, end) - start : 0};
}

/* Returns where the list ends. */
static const char *split_list(const struct syntax *syntax, const char *text, struct list *list)
{
    size_t count = 0;
    const char *end;
    do {
        end = zilog_argument_end(syntax, text);
        list->items[count] = trimmed(text, end);
        list->names[count++] = NULL;
        text = end + 1;
    } while (*end == ',' && count <= PARAMETER_LIMIT);
    list->count = count == 1 && list->items[0].length == 0 ? 0 : count;
    return end;
}

/* Takes "name =" off the front of the item, if it is there. */
static struct name *take_name(struct engine *engine, struct text_slice *item, size_t skipped)
{
    const char *name = item->start + skipped;
    const char *name_end = zilog_name_end(&engine->syntax, name);
    const char *equals = text_skip_blanks(name_end);
    if (name_end == name || equals[0] != '=' || equals[1] == '=') {
        return NULL;
    }
    *item = trimmed(equals + 1, item->start + item->length);
    return names_intern(&engine->lexicon.names, name, name_end - name);
}

static bool is_a_name(const struct engine *engine, struct text_slice text)
{
    return text.length > 0 && syntax_name_length(&engine->syntax, text.start) == text.length;
}

static struct syntax without_separators(const struct engine *engine)
{
    struct syntax syntax = engine->syntax;
    syntax.has_separators = false;
    return syntax;
}

static bool read_parameter_list(struct engine *engine, struct macro *macro,
                                struct parameter parameters[])
{
    struct list list;
    struct syntax syntax = without_separators(engine);
    split_list(&syntax, macro->definition->arguments[1]->string->bytes, &list);
    for (size_t i = 0; i < list.count; i++) {
        struct text_slice item = list.items[i];
        struct name *name = take_name(engine, &item, 0);
        if (i == PARAMETER_LIMIT || (!name && !is_a_name(engine, item))) {
            return false;
        }
        parameters[i] = (struct parameter){
            .name = name ? name : names_intern(&engine->lexicon.names, item.start, item.length),
            .has_default = name != NULL,
            .default_text = item,
        };
    }
    macro->parameter_count = list.count;
    return true;
}

static void read_definition(struct engine *engine, struct macro *macro)
{
    const struct statement *definition = macro->definition;
    const char *first_line = sources_text(&engine->program->sources, definition->place);
    const char *body = first_line + text_line_length(first_line) + 1;
    const char *end =
        sources_text(&engine->program->sources, definition[definition->distance].place);
    macro->body_place = definition->place + (body - first_line);
    macro->body = (struct text_slice){body, end > body ? end - body : 0};

    struct parameter parameters[PARAMETER_LIMIT + 1] = {0};
    macro->is_invalid = !read_parameter_list(engine, macro, parameters);
    macro_cut_body(engine, macro, parameters);
    macro->is_invalid |= macro->parameter_count > PARAMETER_LIMIT;
    macro->parameters =
        arena_copy(&engine->arena, parameters, macro->parameter_count * sizeof *parameters);
}

static bool clashes(const struct macro *a, const struct macro *b)
{
    return a->parameter_count == b->parameter_count &&
           (a->body.length != b->body.length ||
            memcmp(a->body.start, b->body.start, a->body.length) != 0);
}

void run_text_macro(struct engine *engine, const struct statement *statement)
{
    bool is_new;
    struct macro *macro = macro_for_definition(engine, statement, &is_new);
    if (!macro) {
        return;
    }
    if (is_new) {
        read_definition(engine, macro);
    }
    if (macro->is_invalid) {
        report_error(&engine->reporter, DIAG_SYNTAX, statement->arguments[1]->place,
                     "expected up to %d parameters, each a name or name = text", PARAMETER_LIMIT);
    }
    for (const struct macro *other = macro_table_find(&engine->macros, macro->name); other;
         other = other->next) {
        if (other->defined_pass == engine->passes.number && clashes(macro, other)) {
            macro_report_repeat(engine, macro, other);
            return;
        }
    }
    macro_publish(engine, macro);
}

static bool has_dot_name(struct text_slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.start[i] == '.' && (i == 0 || !isalnum((uint8_t)text.start[i - 1]))) {
            return true;
        }
    }
    return false;
}

typedef VECTOR(struct pasting) pasting_list;

static bool paste(struct engine *engine, const struct macro *macro, struct list *list,
                  struct buffer *text, pasting_list *pastings)
{
    const char *first_argument = list->items[0].start;
    bool has_names = macro->parameter_count > 0 && macro->parameters[0].name;
    for (size_t i = 0; has_names && i < list->count; i++) {
        struct text_slice *item = &list->items[i];
        list->names[i] =
            item->length > 0 && item->start[0] == '.' ? take_name(engine, item, 1) : NULL;
    }
    int chosen[PARAMETER_LIMIT];
    if (!macro_match(engine, macro, list->names, list->count, chosen)) {
        return false;
    }
    for (size_t i = 0; i < macro->piece_count && text->length <= STRING_LIMIT; i++) {
        const struct piece *piece = &macro->pieces[i];
        buffer_add(text, piece->text.start, piece->text.length);
        if (piece->parameter != NO_PARAMETER) {
            int argument = chosen[piece->parameter];
            struct text_slice value = argument == USES_DEFAULT
                                          ? macro->parameters[piece->parameter].default_text
                                          : list->items[argument];
            if (argument != USES_DEFAULT && has_dot_name(value)) {
                *VECTOR_ADD(*pastings) =
                    (struct pasting){text->length, value.length, value.start - first_argument};
            }
            buffer_add(text, value.start, value.length);
        }
    }
    return text->length <= STRING_LIMIT ||
           report_fatal(&engine->reporter, DIAG_LIMIT, engine->cursor.statement->place,
                        "this expansion is over the limit of %d bytes", STRING_LIMIT);
}

/* A variant's expressions keep their places in the model, so pastings need a parse of their own. */
static struct unit parse_expansion(struct engine *engine, struct macro *macro,
                                   const struct expansion *expansion)
{
    const struct expansion *model = macro->first_expansion;
    if (expansion->pasting_count || expansion->has_colon_argument) {
        return parse_source(&engine->parser, expansion->source);
    }
    if (model && model->unit.begin < model->unit.end && model->unit.begin->kind != STMT_UNCLOSED) {
        return parse_variant(&engine->parser, expansion->source, model->source, model->unit);
    }
    macro->first_expansion = expansion;
    return parse_source(&engine->parser, expansion->source);
}

static struct expansion *expand(struct engine *engine, const struct syntax *syntax,
                                struct macro *macro, struct list *list)
{
    struct buffer *text = &engine->scratch;
    text->length = 0;
    pasting_list pastings = {0};
    if (!paste(engine, macro, list, text, &pastings)) {
        free(pastings.items);
        return NULL;
    }
    struct expansion *expansion = ARENA_NEW(&engine->arena, struct expansion);
    expansion->source =
        cache_source(engine, buffer_text(text), text->length, NULL, macro->body_place);
    if (pastings.count) {
        expansion->pastings = arena_adopt(&engine->arena, pastings.items);
        expansion->pasting_count = pastings.count;
    }
    expansion->has_colon_argument = syntax->has_separators != engine->syntax.has_separators;
    struct syntax own = *syntax;
    own.prefers_separators = macro->definition->prefers_separators;
    engine->parser.syntax = &own;
    expansion->unit = parse_expansion(engine, macro, expansion);
    engine->parser.syntax = &engine->syntax;
    expansion->is_sure_to_fail =
        expansion->has_colon_argument && is_sure_to_fail(engine, expansion->unit);
    return expansion;
}

static const struct expansion *expansion_of(struct engine *engine, const struct syntax *syntax,
                                            struct macro *macro, struct list *list)
{
    const char *arguments = list->items[0].start;
    struct text_slice last = list->items[list->count ? list->count - 1 : 0];
    struct name *key = cache_key(engine, &engine->caches.expansions.keys, macro->definition->place,
                                 arguments, last.start + last.length - arguments);
    const struct expansion *expansion = NAME_TABLE_GET(engine->caches.expansions.values, key);
    if (!expansion) {
        expansion = expand(engine, syntax, macro, list);
        NAME_TABLE_SET(engine->caches.expansions.values, key, expansion);
    }
    return expansion;
}

/* The expansion whose arguments run on past a colon, as in pyz80; NULL if that cannot be meant. */
static const struct expansion *expansion_past_colon(struct engine *engine, const struct name *name,
                                                    const char *arguments, struct list *list)
{
    const struct frame *frame = engine->cursor.frame;
    const struct statement *call = engine->cursor.statement;
    struct syntax syntax = without_separators(engine);
    split_list(&syntax, arguments, list);
    struct macro *macro = macro_best_fit(engine, name, list->count);
    if (!macro || macro->is_invalid || macro->parameter_count < list->count ||
        follows_colon(frame->source, frame->unit, call)) {
        return NULL;
    }
    const struct expansion *expansion = expansion_of(engine, &syntax, macro, list);
    return expansion && !expansion->is_sure_to_fail ? expansion : NULL;
}

/* Not inlined, so that the list is off the stack while the macro runs. */
__attribute__((noinline)) static const struct expansion *
find_expansion(struct engine *engine, const struct name *name, const char *arguments)
{
    const struct expansion *outer = engine->cursor.frame->text;
    bool keeps_colons = outer && outer->has_colon_argument;
    struct list list;
    const char *end = split_list(&engine->syntax, arguments, &list);
    struct syntax syntax = engine->syntax;
    if (*end == ':') {
        if (keeps_colons || expansion_past_colon(engine, name, arguments, &list)) {
            syntax = without_separators(engine);
        }
        split_list(&syntax, arguments, &list);
    }
    struct macro *macro = macro_for_call(engine, name, engine->cursor.statement->place, list.count);
    const struct expansion *expansion = macro ? expansion_of(engine, &syntax, macro, &list) : NULL;
    if (expansion && expansion->has_colon_argument && !keeps_colons) {
        warn_of_statement_in_argument(engine, end);
    }
    return expansion;
}

/* Arguments were parsed as statements if they follow a colon, a label or a keyword. */
static void pass_over_arguments(struct engine *engine, place_t end)
{
    while (engine->cursor.next < engine->cursor.frame->unit.end &&
           engine->cursor.next->place < end) {
        engine->cursor.next++;
    }
}

void call_text_macro(struct engine *engine, const struct statement *statement, place_t name_place,
                     const struct name *name)
{
    const struct source *source = engine->cursor.frame->source;
    const char *call = source->text + (name_place - source->start);
    const char *arguments = text_skip_blanks(call + name->length);
    place_t place = name_place + (arguments - call);
    size_t length = text_line_length(arguments);
    limits_charge_bytes(&engine->limits, length);
    const struct expansion *expansion = find_expansion(engine, name, arguments);
    if (expansion) {
        struct frame frame = {
            .caller = statement,
            .macro = name,
            .source = expansion->source,
            .text = expansion,
            .arguments = place,
            .unit = expansion->unit,
        };
        enter_frame(engine, &frame, SCOPE_TEXT_MACRO);
        run_frame(engine, &frame);
    }
    if (expansion && expansion->has_colon_argument) {
        pass_over_arguments(engine, place + length);
    } else if (statement->kind != STMT_TEXT_CALL) {
        const char *end = zilog_statement_end(&engine->syntax, arguments);
        pass_over_arguments(engine, place + (*end == ':' ? (size_t)(end - arguments) : length));
    }
}

void run_text_call(struct engine *engine, const struct statement *statement)
{
    call_text_macro(engine, statement, statement->place, statement->operands[0]->name);
}
