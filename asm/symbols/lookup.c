/* Finding what a name in an expression stands for, and saying why if it stands for nothing. */
#include "asm/core/limits.h"
#include "asm/core/report.h"
#include "asm/core/suggest.h"
#include "asm/symbols/dot_labels.h"
#include "asm/symbols/locals.h"
#include "asm/symbols/scopes.h"
#include "asm/symbols/symbols.h"
#include "asm/symbols/xref_recorder.h"

static bool is_defined_so_far(const struct symbols *symbols, const struct symbol *symbol)
{
    return symbol->defined_pass == symbols->pass;
}

/* As in BeebAsm, a parameter with no value yet does not hide an outer symbol. */
static bool is_visible(const struct symbols *symbols, const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_TEMPORARY && symbol->value.type == VALUE_UNKNOWN) {
        return symbols->pass > 1 || symbol->value.shape != SHAPE_PLAIN || !symbol->outer;
    }
    if (symbol->kind == SYMBOL_VARIABLE) {
        return is_defined_so_far(symbols, symbol);
    }
    return symbol->defined_pass + 1 >= symbols->pass && symbol->kind != SYMBOL_LOCAL_LIST;
}

inline struct symbol *symbol_peek(const struct symbols *symbols, const struct name *name)
{
    struct symbol *symbol = symbol_innermost(symbols, name);
    while (symbol && !is_visible(symbols, symbol)) {
        symbol = symbol->outer;
    }
    if (symbol && symbol->depends_on & DEPENDS_ON_ROUTINE) {
        return symbol_peek(symbols, dot_label_full_name(symbols, name));
    }
    return symbol;
}

static struct symbol *find_earlier(struct symbols *symbols, struct symbol *symbol)
{
    while (symbol && !(is_defined_so_far(symbols, symbol) && is_visible(symbols, symbol))) {
        limits_charge_steps(symbols->limits, 1);
        symbol = symbol->outer;
    }
    return symbol;
}

/* A `.name` in a macro's argument means the caller's, if the caller has one. */
static struct symbol *as_written_by_caller(const struct symbols *symbols, struct symbol *symbol,
                                           place_t use)
{
    struct symbol *outer = symbol;
    while (outer && (!is_visible(symbols, outer) || dot_label_is_hidden(symbols, outer, use))) {
        outer = outer->outer;
    }
    return outer ? outer : symbol;
}

/* `has_earlier`: the first pass would have found something, if not this. */
static inline struct symbol *find(struct symbols *symbols, struct reference reference,
                                  bool *has_earlier)
{
    if (reference.is_local) {
        return local_find(symbols, reference, has_earlier);
    }
    struct symbol *symbol = symbol_peek(symbols, reference.name);
    if (symbol && symbol->is_dot_label) {
        symbol = as_written_by_caller(symbols, symbol, reference.place);
    }
    struct symbol *earlier = find_earlier(symbols, symbol);
    if (earlier && symbols->forward_rule == FORWARD_AS_FALLBACK &&
        !symbol_is_from_library(earlier) && !earlier->is_dot_label) {
        symbol = earlier;
    }
    while (earlier && earlier->depends_on & DEPENDS_ON_FORWARD) {
        limits_charge_steps(symbols->limits, 1);
        earlier = find_earlier(symbols, earlier->outer);
    }
    *has_earlier = earlier != NULL;
    return symbol;
}

static bool is_first_miss(struct symbols *symbols, const struct name *name)
{
    VECTOR_EACH (reported, symbols->reported) {
        if (*reported == name->key) {
            return false;
        }
    }
    *VECTOR_ADD(symbols->reported) = name->key;
    return true;
}

static void report_missing(struct symbols *symbols, struct reference reference)
{
    VECTOR_EACH (each, symbols->all) {
        const struct symbol *symbol = *each;
        if (symbol->name->key == reference.name->key && symbol->kind != SYMBOL_LOCAL_LIST &&
            symbol->defined_pass + 1 >= symbols->pass) {
            bool is_unset = symbol->kind == SYMBOL_VARIABLE &&
                            scope_find_symbol(symbols, symbol->name, symbol->depth) == symbol;
            report_error(symbols->reporter, DIAG_FORWARD_REFERENCE, reference.place,
                         is_unset ? "'%s' is used before it is set"
                                  : "'%s' cannot be seen from here",
                         reference.name->text);
            report_note(symbols->reporter, symbol->place,
                        is_unset ? "it is set here" : "one is defined here");
            return;
        }
    }
    report_error(symbols->reporter, DIAG_UNDEFINED_SYMBOL, reference.place, "'%s' is not defined%s",
                 reference.name->text, suggest_symbol(symbols->reporter, symbols, reference.name));
}

static void note_forward_use(struct symbols *symbols, struct symbol *symbol)
{
    if (!is_defined_so_far(symbols, symbol) && symbol->forward_use_pass != symbols->pass) {
        symbol->forward_use_pass = symbols->pass;
        symbols->pending_count++;
    }
}

static void note_forward_dependency(struct symbols *symbols, const struct expr *use,
                                    const struct symbol *symbol)
{
    if (!(symbols->dependencies.flags & DEPENDS_ON_FORWARD)) {
        symbols->dependencies.forward_use = use;
        symbols->dependencies.forward_symbol = symbol;
    }
    symbols->dependencies.flags |= DEPENDS_ON_FORWARD;
}

static void note_unknown_value(struct symbols *symbols, const struct expr *use)
{
    if (!symbols->unresolved_use && !symbols->only_warns_of_undefined) {
        symbols->unresolved_use = use;
    }
}

struct symbol *symbol_use(struct symbols *symbols, const struct expr *use,
                          struct reference reference)
{
    bool has_earlier = false;
    struct symbol *symbol = find(symbols, reference, &has_earlier);
    if (symbols->recorder) {
        xref_note_symbol(symbols->recorder, reference, symbol);
    }
    if (!symbol) {
        note_forward_dependency(symbols, use, NULL);
        note_unknown_value(symbols, use);
        return NULL;
    }
    symbols->last_used = symbol;
    note_forward_use(symbols, symbol);
    if (!has_earlier) {
        note_forward_dependency(symbols, use, symbol);
    }
    symbols->dependencies.flags |= symbol->depends_on & ~DEPENDS_ON_FORWARD;
    if (!reference.is_local) {
        symbol_count_reference(symbols, symbol);
    }
    if (symbol->value.type == VALUE_UNKNOWN) {
        note_unknown_value(symbols, use);
    }
    return symbol;
}

bool symbol_is_defined(struct symbols *symbols, struct reference reference)
{
    bool has_earlier = false;
    struct symbol *symbol = find(symbols, reference, &has_earlier);
    if (symbols->forward_rule == FORWARD_FORBIDDEN && !reference.is_local) {
        symbol = find_earlier(symbols, symbol);
    } else if (symbols->forward_rule == FORWARD_FORBIDDEN && !has_earlier) {
        symbol = NULL;
    }
    if (symbol) {
        note_forward_use(symbols, symbol);
    }
    if (symbols->recorder) {
        xref_note_symbol(symbols->recorder, reference, symbol);
    }

    /* To pyz80, `draw.row` is not the `.row` that follows `draw`. */
    bool is_full_name = symbol && symbol->is_dot_label && reference.name->text[0] != '.';
    return symbol && symbol->kind != SYMBOL_BUILT_IN && !is_full_name;
}

void symbol_report_undefined(struct symbols *symbols, struct reference reference)
{
    if (symbols->only_warns_of_undefined) {
        report_warning(symbols->reporter, DIAG_PRINT_UNDEFINED, reference.place,
                       "'%s' is not defined", reference.name->text);
    } else if (!symbols_is_suppressed(symbols, reference.name) &&
               is_first_miss(symbols, reference.name)) {
        report_missing(symbols, reference);
    }
}
