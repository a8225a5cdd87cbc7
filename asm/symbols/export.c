#include "asm/symbols/export.h"

#include "asm/symbols/scopes.h"
#include "asm/symbols/symbols.h"
#include "asm/testing/checks.h"

#include <string.h>

enum { LONGEST_PATH = 16 };

static void add_path(const struct symbols *symbols, const struct symbol *symbol, int room,
                     struct buffer *path)
{
    if (symbol->depth > GLOBAL_DEPTH && symbol->name->text[0] != '@' && !symbol->is_dot_label) {
        const struct symbol *owner = scope_record(symbols, symbol->record)->owner;
        if (owner && room > 0) {
            add_path(symbols, owner, room - 1, path);
        }
        buffer_add_byte(path, '.');
    }
    buffer_add(path, symbol->name->text, symbol->name->length);
}

/* A definition from outside keeps its place in the order, but the source's value replaces it. */
static const struct symbol *exported_as(const struct symbols *symbols, const struct symbol *symbol)
{
    const struct symbol *outside = scope_find_symbol(symbols, symbol->name, OUTSIDE_DEPTH);
    if (!outside || outside->kind == SYMBOL_BUILT_IN || symbol->depth > GLOBAL_DEPTH) {
        return symbol;
    }
    return symbol == outside ? symbol_peek(symbols, symbol->name) : NULL;
}

static bool is_wanted(const struct symbols *symbols, const struct symbol *symbol)
{
    bool is_named_outside = symbol->depth <= GLOBAL_DEPTH || symbol->name->text[0] == '@';
    return symbol->defined_pass == symbols->pass && is_number(symbol->value) &&
           symbol->kind != SYMBOL_BUILT_IN && (is_named_outside || symbol->kind == SYMBOL_LABEL) &&
           !symbol->is_in_named_scope && !symbol->is_in_test &&
           !(symbol->depends_on & (DEPENDS_ON_ROUTINE | DEPENDS_ON_MACHINE));
}

static void export_place(const struct checks *checks, const struct symbol *symbol,
                         struct program_symbol *exported)
{
    if (symbol->value.point == NO_POINT || exported->value < 0 || exported->value > UINT16_MAX) {
        return;
    }
    struct anchor anchor = checks_point(checks, symbol->value.point)->anchor;
    exported->section = anchor.section;
    exported->offset = anchor.offset;
    exported->distance = (int32_t)exported->value - anchor.address;
}

void symbols_export(const struct symbols *symbols, const struct checks *checks,
                    struct program *program)
{
    struct buffer path = {0};
    VECTOR_EACH (each, symbols->all) {
        const struct symbol *symbol = exported_as(symbols, *each);
        if (!symbol || !is_wanted(symbols, symbol)) {
            continue;
        }
        path.length = 0;
        add_path(symbols, symbol, LONGEST_PATH, &path);
        *VECTOR_ADD(program->symbols) = (struct program_symbol){
            .name = arena_copy(&program->arena, path.bytes, path.length),
            .value = as_real(symbol->value),
            .is_label = symbol->kind == SYMBOL_LABEL,
            .is_global = symbol->depth <= GLOBAL_DEPTH && !symbol->is_dot_label,
            .offset = symbol->offset,
            .reference_count = symbol->reference_count,
            .first_reference = symbol->first_reference,
            .place = symbol->place,
        };
        export_place(checks, symbol, VECTOR_LAST(program->symbols));
    }
    buffer_free(&path);
    program_find_routines(program);
    program->ignores_case = symbols->names->ignores_case;
}
