#include "asm/symbols/dot_labels.h"

#include "asm/core/cursor.h"
#include "asm/core/limits.h"
#include "asm/core/passes.h"
#include "asm/symbols/scopes.h"

struct name *dot_label_full_name(const struct symbols *symbols, const struct name *name)
{
    size_t depth = VECTOR_LAST(symbols->open)->name_depth;
    while (depth > GLOBAL_DEPTH && !symbols->open.items[depth].last_label) {
        depth--;
    }
    const struct symbol *routine = symbols->open.items[depth].last_label;
    struct buffer text = {0};
    buffer_add_text(&text, routine ? routine->name->text : "_");
    buffer_add(&text, name->text, name->length);
    limits_charge_bytes(symbols->limits, text.length);
    struct name *full = names_intern(symbols->names, buffer_text(&text), text.length);
    buffer_free(&text);
    return full;
}

static struct symbol *define_short_name(struct symbols *symbols, struct reference reference,
                                        enum symbol_kind kind, struct value value,
                                        uint8_t depends_on)
{
    size_t depth = scope_innermost(symbols)->name_depth;
    struct symbol *old = scope_find_symbol(symbols, reference.name, depth);
    if (old && old->kind <= SYMBOL_CONSTANT && old->defined_pass == symbols->pass) {
        bool differs =
            is_number(old->value) && is_number(value) && old->value.integer != value.integer;
        if (differs && !(old->depends_on & DEPENDS_ON_ROUTINE)) {
            old->depends_on |= DEPENDS_ON_ROUTINE;
            passes_request_another(symbols->passes, reference.place);
        }
        return old;
    }
    depends_on |= old ? old->depends_on & DEPENDS_ON_ROUTINE : 0;
    return symbol_define(symbols, reference, depth, kind, value, depends_on);
}

/* A macro's expansion and a loop's turn have their own. */
static size_t depth_of_full_name(struct symbols *symbols)
{
    const struct scope *scope = scope_innermost(symbols);
    return scope->kind == SCOPE_FILE ? scope->name_depth : symbols->open.count - 1;
}

bool dot_label_must_yield(const struct symbols *symbols, const struct name *full_name)
{
    for (const struct symbol *each = symbol_innermost(symbols, full_name); each;
         each = each->outer) {
        if (!each->is_dot_label && each->defined_pass + 1 >= symbols->pass) {
            return true;
        }
    }
    return false;
}

struct symbol *dot_label_define(struct symbols *symbols, struct reference reference,
                                enum symbol_kind kind, struct value value, uint8_t depends_on)
{
    struct symbol *by_short_name = define_short_name(symbols, reference, kind, value, depends_on);
    if (!by_short_name) {
        return NULL;
    }
    bool is_shared = by_short_name->depends_on & DEPENDS_ON_ROUTINE;
    reference.name = dot_label_full_name(symbols, reference.name);
    limits_charge_memory(symbols->limits, symbols->pass == 1 ? reference.name->length : 0);
    if (!is_shared && dot_label_must_yield(symbols, reference.name)) {
        return by_short_name;
    }
    struct symbol *by_full_name = symbol_define_full_name(
        symbols, reference, depth_of_full_name(symbols), kind, value, depends_on);
    return is_shared ? by_full_name : by_short_name;
}

static const struct pasting *pasting_at(const struct frame *frame, place_t place)
{
    for (size_t i = 0; frame->text && i < frame->text->pasting_count; i++) {
        const struct pasting *pasting = &frame->text->pastings[i];
        if (place - frame->source->start - pasting->offset < pasting->length) {
            return pasting;
        }
    }
    return NULL;
}

bool dot_label_is_hidden(const struct symbols *symbols, const struct symbol *symbol, place_t use)
{
    for (const struct frame *frame = symbols->cursor->frame; frame; frame = frame->parent) {
        const struct pasting *pasting = pasting_at(frame, use);
        if (!pasting) {
            return false;
        }
        limits_charge_steps(symbols->limits, frame->text->pasting_count);
        if (symbol->depth >= frame->scope_depth) {
            return !pasting_at(frame, symbol->place);
        }
        use = frame->arguments + pasting->offset_in_call +
              (use - frame->source->start - pasting->offset);
    }
    return false;
}
