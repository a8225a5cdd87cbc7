/* Giving names their values, and noticing when a pass has made another necessary. */
#include "asm/core/cursor.h"
#include "asm/core/dialect.h"
#include "asm/core/limits.h"
#include "asm/core/output.h"
#include "asm/core/passes.h"
#include "asm/core/report.h"
#include "asm/symbols/dot_labels.h"
#include "asm/symbols/locals.h"
#include "asm/symbols/scopes.h"
#include "asm/symbols/symbols.h"
#include "asm/symbols/xref_recorder.h"

#include <string.h>

static bool is_same(struct value a, struct value b)
{
    if (a.type == VALUE_STRING && b.type == VALUE_STRING) {
        return a.string->length == b.string->length &&
               memcmp(a.string->bytes, b.string->bytes, a.string->length) == 0;
    }
    return a.type == b.type && a.shape == b.shape && a.integer == b.integer;
}

static bool can_be_set_again(enum symbol_kind kind)
{
    return kind == SYMBOL_COUNTER || kind == SYMBOL_VARIABLE || kind == SYMBOL_BUILT_IN;
}

__attribute__((always_inline)) static inline void
compare_with_last_pass(struct symbols *symbols, const struct symbol *symbol, enum symbol_kind kind,
                       struct value value, place_t place)
{
    bool was_used_ahead = symbol->forward_use_pass == symbols->pass;
    bool differs = !is_same(symbol->value, value) && !can_be_set_again(kind);
    symbols->pending_count -= was_used_ahead;
    if (symbol->value.type == VALUE_UNKNOWN && value.type != VALUE_UNKNOWN) {
        passes_note_learned(symbols->passes);
    }
    if (symbol->offset != symbols->output->offset || (differs && kind == SYMBOL_LABEL)) {
        passes_note_move(symbols->passes, symbols->cursor->test != NULL);
    }
    differs |= symbol->value.point != value.point && !can_be_set_again(kind);
    if (symbols->passes->has_moved || symbol->defined_pass + 1 != symbols->pass ||
        (differs && was_used_ahead)) {
        passes_request_another(symbols->passes, place);
    }
}

void symbol_report_repeat(struct symbols *symbols, struct reference reference,
                          const struct symbol *first)
{
    bool is_in_text_macro =
        symbols->cursor->frame && symbols->cursor->frame->macro && symbols->cursor->frame->source;
    report_error(symbols->reporter, DIAG_REDEFINITION, reference.place, "'%s' is already defined",
                 reference.name->text);
    report_note(symbols->reporter, first->place, "the first definition is here%s",
                is_in_text_macro ? "; a label that starts with @ would be the macro's own" : "");
}

/* Returns the symbol if the repeat is allowed. */
static struct symbol *repeat(struct symbols *symbols, struct symbol *symbol,
                             struct reference reference, enum symbol_kind kind, struct value value)
{
    if (symbols->recorder) {
        xref_note_symbol(symbols->recorder, reference, symbol);
    }
    bool may_agree = symbol->value.type == VALUE_UNKNOWN || value.type == VALUE_UNKNOWN ||
                     is_same(symbol->value, value);
    if (!symbols->rules->allows_agreeing_repeats || !may_agree || can_be_set_again(kind) ||
        can_be_set_again(symbol->kind)) {
        symbol_report_repeat(symbols, reference, symbol);
        return NULL;
    }
    if (kind == SYMBOL_LABEL) {
        symbol->kind = kind;
    }
    return symbol;
}

/* What a named scope defines is known outside it too, as scope.name. */
static void define_outside(struct symbols *symbols, const struct symbol *symbol)
{
    const struct scope *scope = &symbols->open.items[symbol->depth];
    struct buffer text = {0};
    buffer_printf(&text, "%s.%s", scope->name->text, symbol->name->text);
    struct reference reference = {
        .name = names_intern_text(symbols->names, buffer_text(&text)),
        .place = symbol->place,
    };
    limits_charge_memory(symbols->limits, text.length);
    buffer_free(&text);
    size_t depth = scope[-1].name_depth;
    if (!symbol->is_dot_label) {
        symbol_define(symbols, reference, depth, symbol->kind, symbol->value, symbol->depends_on);
    } else if (!dot_label_must_yield(symbols, reference.name)) {
        symbol_define_full_name(symbols, reference, depth, symbol->kind, symbol->value,
                                symbol->depends_on);
    }
}

static inline struct symbol *claim(struct symbols *symbols, struct reference reference,
                                   size_t depth)
{
    if (reference.is_local) {
        return local_claim(symbols, reference);
    }
    struct symbol *symbol = scope_find_symbol(symbols, reference.name, depth);
    return symbol ? symbol : scope_add_symbol(symbols, reference.name, depth, true);
}

/* Inlined, so that other symbols pay nothing for `is_full_name`. */
__attribute__((always_inline)) static inline struct symbol *
define(struct symbols *symbols, struct reference reference, size_t depth, enum symbol_kind kind,
       struct value value, uint8_t depends_on, bool is_full_name)
{
    if (!reference.name) {
        return NULL;
    }
    struct symbol *symbol = claim(symbols, reference, depth);
    if (symbol->defined_pass != symbols->pass) {
        if (symbols->pass > 1) {
            compare_with_last_pass(symbols, symbol, kind, value, reference.place);
        }
        symbol->defined_pass = symbols->pass;
        symbol->place = reference.place;
        symbol->offset = symbols->output->offset;
        symbol->is_in_test = symbols->cursor->test != NULL;
        symbol->compress_count = symbols->cursor->compress_count;
        symbol->is_in_compress = symbols->cursor->is_in_compress;
    } else if (symbol->is_dot_label && !is_full_name) {
        symbol->is_dot_label = false;
        symbol->place = reference.place;
        symbol->offset = symbols->output->offset;
        symbol->compress_count = symbols->cursor->compress_count;
        symbol->is_in_compress = symbols->cursor->is_in_compress;
    } else if (symbol->kind != kind || !can_be_set_again(kind)) {
        return repeat(symbols, symbol, reference, kind, value);
    }
    symbol->is_dot_label |= is_full_name;
    symbol->kind = kind;
    symbol->value = value;
    value_share(&symbol->value);
    symbol->depends_on = depends_on | (value.type == VALUE_UNKNOWN ? DEPENDS_ON_FORWARD : 0);
    if (symbols->recorder && kind != SYMBOL_BUILT_IN) {
        xref_note_symbol(symbols->recorder, reference, symbol);
    }
    if (!reference.is_local && symbols->open.items[depth].name) {
        symbol->is_in_named_scope = true;
        define_outside(symbols, symbol);
    }
    return symbol;
}

struct symbol *symbol_define(struct symbols *symbols, struct reference reference, size_t depth,
                             enum symbol_kind kind, struct value value, uint8_t depends_on)
{
    return define(symbols, reference, depth, kind, value, depends_on, false);
}

struct symbol *symbol_define_full_name(struct symbols *symbols, struct reference reference,
                                       size_t depth, enum symbol_kind kind, struct value value,
                                       uint8_t depends_on)
{
    return define(symbols, reference, depth, kind, value, depends_on, true);
}
