/* The names of SCOPEs and STRUCTs, which the assembler knows only as the `sound` of sound.play. */
#ifndef TWIN8_EDITOR_LSP_QUALIFIERS_H
#define TWIN8_EDITOR_LSP_QUALIFIERS_H

#include "editor/lsp/analysis.h"

/* Adds them, and their uses, to the analysis's xref. */
void qualifiers_add(struct lsp_analysis *analysis);

#endif
