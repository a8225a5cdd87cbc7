/* pyz80's kind of macro. An expansion is parsed once for each distinct list of arguments. */
#include "asm/files.h"
#include "asm/handlers.h"
#include "asm/macros.h"
#include "asm/report.h"
#include "base/text.h"
#include "lexer/literals.h"
#include "lexer/zilog_text.h"
#include "lexer/zilog_tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { NO_PARAMETER = -1 };

/* A stretch of the body, then perhaps an argument. */
struct piece {
    struct text text;
    int parameter;
};

struct expansion {
    const struct source *source;
    struct unit unit;
};

/* A heading's or a call's list, with `name =` or `.name =` split from each item that has it. */
struct list {
    size_t count;
    struct text items[PARAMETER_LIMIT + 1];
    const struct name *names[PARAMETER_LIMIT + 1];
};

static struct text trimmed(const char *start, const char *end)
{
    start = text_skip_blanks(start);
    return (struct text){start, start < end ? text_trim_end(start, end) - start : 0};
}

static void split_list(const struct syntax *syntax, const char *text, struct list *list)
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
}

/* Takes "name =" off the front of the item, if it is there. */
static struct name *take_name(struct engine *engine, struct text *item, size_t skipped)
{
    const char *name = item->start + skipped;
    const char *name_end = zilog_name_end(&engine->syntax, name);
    const char *equals = text_skip_blanks(name_end);
    if (name_end == name || equals[0] != '=' || equals[1] == '=') {
        return NULL;
    }
    *item = trimmed(equals + 1, item->start + item->length);
    return names_intern(&engine->names, name, name_end - name);
}

static bool read_heading(struct engine *engine, struct macro *macro, struct parameter parameters[])
{
    struct list list;
    split_list(&engine->syntax, macro->definition->arguments[1]->string->bytes, &list);
    for (size_t i = 0; i < list.count; i++) {
        struct text item = list.items[i];
        struct name *name = take_name(engine, &item, 0);
        if (i == PARAMETER_LIMIT ||
            (!name && (item.length == 0 ||
                       syntax_name_length(&engine->syntax, item.start) != item.length))) {
            return false;
        }
        parameters[i] = (struct parameter){
            .name = name ? name : names_intern(&engine->names, item.start, item.length),
            .has_default = name != NULL,
            .default_text = item,
        };
    }
    macro->parameter_count = list.count;
    return true;
}

struct cutter {
    struct engine *engine;
    const struct parameter *parameters;
    size_t named_count;
    size_t parameter_count;
    const char *uncut;
    VECTOR(struct piece) pieces;
};

static const char *cut(struct cutter *cutter, const char *start, const char *end, int parameter)
{
    *VECTOR_ADD(cutter->pieces) = (struct piece){{cutter->uncut, start - cutter->uncut}, parameter};
    cutter->uncut = end;
    return end;
}

static const char *cut_number(struct cutter *cutter, const char *backslash)
{
    char *end;
    unsigned long number = strtoul(backslash + 1, &end, 10);
    number = number > PARAMETER_LIMIT ? PARAMETER_LIMIT : number;
    if (number >= cutter->parameter_count) {
        cutter->parameter_count = number + 1;
    }
    return cut(cutter, backslash, end, number);
}

static bool is_word_character(char c)
{
    return isalnum((uint8_t)c) || c == '_' || c == '.' || c == '@';
}

static int find_parameter(struct cutter *cutter, const char *word, size_t length)
{
    const struct name *name = names_intern(&cutter->engine->names, word, length);
    for (size_t i = 0; i < cutter->named_count; i++) {
        if (cutter->parameters[i].name->key == name->key) {
            return i;
        }
    }
    return NO_PARAMETER;
}

/* A parameter may be a whole word, or a struct's or a scope's name before a dot. */
static const char *cut_word(struct cutter *cutter, const char *word)
{
    size_t length = 0;
    while (is_word_character(word[length])) {
        length++;
    }
    if (strchr("&$#", word[-1]) && strspn(word, "0123456789ABCDEFabcdef") == length) {
        return word + length;
    }
    const char *dot = memchr(word, '.', length);
    const size_t candidates[] = {length, dot ? (size_t)(dot - word) : length};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        int parameter = find_parameter(cutter, word, candidates[i]);
        if (parameter != NO_PARAMETER) {
            cut(cutter, word, word + candidates[i], parameter);
            break;
        }
    }
    return word + length;
}

/* \0 is replaced even inside a string, and a name only outside one. */
static void cut_line(struct cutter *cutter, const char *at, const char *end)
{
    const struct syntax *syntax = &cutter->engine->syntax;
    const char *string_end = at;
    for (const char *start = at; at < end;) {
        bool is_quoted = at < string_end;
        if (*at == '\\' && isdigit((uint8_t)at[1])) {
            at = cut_number(cutter, at);
        } else if (!is_quoted && cutter->named_count && is_word_character(*at)) {
            at = cut_word(cutter, at);
        } else {
            const char *after = is_quoted ? NULL : zilog_string_end(syntax, start, at);
            string_end = after ? after : string_end;
            at++;
        }
    }
}

static void cut_body(struct cutter *cutter, struct text body)
{
    const struct syntax *syntax = &cutter->engine->syntax;
    const char *end = body.start + body.length;
    for (const char *line = body.start; line < end; line += text_line_length(line) + 1) {
        const char *statement_end = zilog_statement_end(syntax, line);

        /* A mnemonic is not a value, so a # after it may still start a number. */
        while (syntax->has_classic_spellings && *statement_end == '#' &&
               isxdigit((uint8_t)statement_end[1])) {
            statement_end = zilog_statement_end(syntax, statement_end + 1);
        }
        cut_line(cutter, line, statement_end < end ? statement_end : end);
    }
    cut(cutter, end, end, NO_PARAMETER);
}

static void read_definition(struct engine *engine, struct macro *macro)
{
    const struct statement *definition = macro->definition;
    const char *heading = sources_text(&engine->program->sources, definition->place);
    const char *body = heading + text_line_length(heading) + 1;
    const char *end =
        sources_text(&engine->program->sources, definition[definition->distance].place);
    macro->body_place = definition->place + (body - heading);
    macro->body = (struct text){body, end > body ? end - body : 0};

    struct parameter parameters[PARAMETER_LIMIT + 1] = {0};
    macro->is_spoiled = !read_heading(engine, macro, parameters);
    struct cutter cutter = {
        .engine = engine,
        .parameters = parameters,
        .named_count = macro->parameter_count,
        .parameter_count = macro->parameter_count,
        .uncut = body,
    };
    cut_body(&cutter, macro->body);
    macro->is_spoiled |= cutter.parameter_count > PARAMETER_LIMIT;
    macro->parameter_count = cutter.parameter_count;
    macro->parameters =
        arena_copy(&engine->arena, parameters, cutter.parameter_count * sizeof *parameters);
    macro->pieces = arena_adopt(&engine->arena, cutter.pieces.items);
    macro->piece_count = cutter.pieces.count;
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
    if (macro->is_spoiled) {
        report_error(engine, statement->arguments[1]->place,
                     "expected up to %d parameters, each a name or name = text", PARAMETER_LIMIT);
    }
    for (const struct macro *other = macro->name->key->macro; other; other = other->next) {
        if (other->defined_pass == engine->pass && clashes(macro, other)) {
            macro_report_repeat(engine, macro, other);
            return;
        }
    }
    macro_publish(engine, macro);
}

static bool paste(struct engine *engine, const struct macro *macro, struct list *list,
                  struct buffer *text)
{
    bool has_names = macro->parameter_count > 0 && macro->parameters[0].name;
    for (size_t i = 0; has_names && i < list->count; i++) {
        struct text *item = &list->items[i];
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
            struct text value = argument == USES_DEFAULT
                                    ? macro->parameters[piece->parameter].default_text
                                    : list->items[argument];
            buffer_add(text, value.start, value.length);
        }
    }
    return text->length <= STRING_LIMIT ||
           report_fatal(engine, engine->statement->place,
                        "this expansion is over the limit of %d bytes", STRING_LIMIT);
}

static struct expansion *expand(struct engine *engine, struct macro *macro, struct list *list)
{
    struct buffer *text = &engine->scratch;
    text->length = 0;
    if (!paste(engine, macro, list, text)) {
        return NULL;
    }
    struct expansion *expansion = ARENA_NEW(&engine->arena, struct expansion);
    expansion->source =
        fragment_source(engine, buffer_text(text), text->length, NULL, macro->body_place);
    const struct expansion *model = macro->first_expansion;
    if (model && model->unit.begin < model->unit.end && model->unit.begin->kind != STMT_UNCLOSED) {
        expansion->unit =
            parse_variant(&engine->parser, expansion->source, model->source, model->unit);
    } else {
        expansion->unit = parse_source(&engine->parser, expansion->source);
        macro->first_expansion = expansion;
    }
    return expansion;
}

/* Not inlined, so that the list is off the stack while the macro runs. */
__attribute__((noinline)) static const struct expansion *
find_expansion(struct engine *engine, const struct name *name, struct text arguments)
{
    struct list list;
    split_list(&engine->syntax, arguments.start, &list);
    struct macro *macro = macro_for_call(engine, name, engine->statement->place, list.count);
    if (!macro) {
        return NULL;
    }
    const struct text *last =
        list.count ? &list.items[list.count - 1] : &(struct text){arguments.start, 0};
    struct name *key = fragment_key(engine, 'm', macro->definition->place, arguments.start,
                                    last->start + last->length - arguments.start);
    if (!key->memo) {
        key->memo = expand(engine, macro, &list);
    }
    return key->memo;
}

void call_text_macro(struct engine *engine, const struct statement *statement,
                     const struct name *name)
{
    const struct source *source = engine->frame->source;
    const char *call = source->text + (statement->place - source->start);
    const char *arguments = text_skip_blanks(call + name->length);
    size_t rest_length = text_line_length(arguments);
    engine->steps_left -= rest_length / BYTES_PER_STEP;
    const struct expansion *expansion =
        find_expansion(engine, name, (struct text){arguments, rest_length});
    if (expansion) {
        struct frame frame = {
            .caller = statement,
            .macro = name,
            .source = expansion->source,
            .unit = expansion->unit,
        };
        enter_frame(engine, &frame, SCOPE_TEXT_MACRO);
        run_frame(engine, &frame);
    }

    /* If the name was taken for a label or a keyword, the arguments were parsed as statements. */
    place_t line_end = statement->place + (arguments - call) + rest_length;
    while (engine->next < engine->frame->unit.end && engine->next->place < line_end) {
        engine->next++;
    }
}

void run_text_call(struct engine *engine, const struct statement *statement)
{
    call_text_macro(engine, statement, statement->operands[0]->name);
}
