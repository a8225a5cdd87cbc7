#include "asm/macros/unused_labels.h"

#include "asm/core/engine.h"
#include "asm/core/report.h"
#include "asm/core/suggest.h"
#include "asm/macros/hidden_calls.h"
#include "base/text.h"

static bool is_indented(const struct engine *engine, const struct statement *label)
{
    const struct source *source = engine->cursor.frame->source;
    const char *text = source->text + (label->place - source->start);
    return text > source->text && text[-1] != '\n';
}

static char character_after(const struct engine *engine, place_t place, const struct name *name)
{
    return *text_skip_blanks(sources_text(&engine->program->sources, place) + name->length);
}

static void warn(struct engine *engine, const struct symbol *label)
{
    const char *name = label->name->text;
    if (!report_is_new(&engine->reporter, SEVERITY_WARNING, label->place)) {
        return;
    }
    if (character_after(engine, label->place, label->name) == ':' &&
        is_statement_name(engine, label->name)) {
        report_warning(&engine->reporter, DIAG_COLON_NOT_SEPARATOR, label->place,
                       "the colon makes '%s' a label, which nothing uses; for the statement, "
                       "put it on a line of its own",
                       name);
    } else {
        report_warning(&engine->reporter, DIAG_UNUSED_BARE_LABEL, label->place,
                       "'%s' is read as a label, which nothing uses%s", name,
                       suggest_for_label(&engine->reporter, label->name, label->place));
    }
}

/* In `rra : rra : rra`, the second label is no use of the first. */
static void note_before_colon(struct engine *engine, const struct statement *label,
                              const struct symbol *symbol)
{
    if (symbol->place != label->place && is_statement_name(engine, symbol->name)) {
        warn(engine, symbol);
    } else if (is_indented(engine, label) || is_statement_name(engine, symbol->name)) {
        *VECTOR_ADD(engine->macros.lone_labels) = symbol;
    }
}

static void note_bare(struct engine *engine, const struct statement *label,
                      const struct symbol *symbol)
{
    const char *name = symbol->name->text;
    const char *name_end = name + symbol->name->length;
    if (text_skip_ascii(name, name_end) < name_end) {
        report_typeset_sign(&engine->reporter, label->place);
    }
    char next = character_after(engine, label->place, symbol->name);
    bool is_alone = next == '\n' || next == ';' || next == ':';

    /* As in the classic syntax's ` dup end - start`. */
    bool is_like_directive = is_indented(engine, label) && word_of(engine, symbol->name)->directive;
    if (is_alone || is_like_directive) {
        *VECTOR_ADD(engine->macros.lone_labels) = symbol;
    }
}

void unused_labels_note(struct engine *engine, const struct statement *label,
                        const struct symbol *symbol)
{
    const struct expr *written = label->operands[0];

    /* `row{n}`, or a `.row` that is known as `clear.row`, is surely a label. */
    if (written->op == OP_COMPUTED_NAME || written->name->key != symbol->name->key) {
        return;
    }
    if (label->reach == LABEL_LIKE_STATEMENT) {
        note_before_colon(engine, label, symbol);
    } else {
        note_bare(engine, label, symbol);
    }
}

void unused_labels_warn(struct engine *engine)
{
    VECTOR_EACH (label, engine->macros.lone_labels) {
        if ((*label)->reference_count < engine->passes.number && !engine->passes.must_repeat) {
            warn(engine, *label);
        }
    }
}
