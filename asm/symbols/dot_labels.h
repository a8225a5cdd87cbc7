/*
 * Zilog syntax's `.name` labels and constants. One that follows the label `draw` is defined as
 * `draw.name`. It is also an ordinary symbol named `.name`, as in pyz80, for as long as there is
 * only one of that name.
 */
#ifndef TWIN8_ASM_SYMBOLS_DOT_LABELS_H
#define TWIN8_ASM_SYMBOLS_DOT_LABELS_H

#include "asm/symbols/symbols.h"

/* Returns NULL if it could not be defined. */
struct symbol *dot_label_define(struct symbols *symbols, struct reference reference,
                                enum symbol_kind kind, struct value value, uint8_t depends_on);

/* Whether the source itself defines that name, earlier or later, here or further out. */
bool dot_label_must_yield(const struct symbols *symbols, const struct name *full_name);

/* The name, with the label that the present statement follows in front of it. */
struct name *dot_label_full_name(const struct symbols *symbols, const struct name *name);

/* Whether the label is a macro's own, and `use` was pasted into that macro by its caller. */
bool dot_label_is_hidden(const struct symbols *symbols, const struct symbol *symbol, place_t use);

#endif
