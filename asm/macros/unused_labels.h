/*
 * A mistyped mnemonic in the first column, or a statement before a colon, is read as a label. It
 * would vanish unnoticed, so such a label gets a warning if nothing uses it.
 */
#ifndef TWIN8_ASM_MACROS_UNUSED_LABELS_H
#define TWIN8_ASM_MACROS_UNUSED_LABELS_H

#include "asm/symbols/symbols.h"

struct engine;

/* For such a label, which has just been defined as that symbol. */
void unused_labels_note(struct engine *engine, const struct statement *label,
                        const struct symbol *symbol);

/* At the end of a pass. */
void unused_labels_warn(struct engine *engine);

#endif
