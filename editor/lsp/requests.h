/* The requests that the server answers. Each returns its result, where NULL stands for null. */
#ifndef TWIN8_EDITOR_LSP_REQUESTS_H
#define TWIN8_EDITOR_LSP_REQUESTS_H

#include "editor/lsp/index.h"
#include "editor/lsp/workspace.h"

struct lsp_request {
    struct lsp_workspace *workspace;
    json_t *params;

    /* For a request about an open document. */
    struct lsp_document *document;
    struct lsp_analysis *analysis;
    struct lsp_position position;
    place_t place; /* NO_PLACE if an error stopped the assembly before it read the document */

    struct buffer refusal; /* if it is given a message, the request fails with that */
};

/* Gives the request its refusal. Returns false. */
bool lsp_refuse(struct lsp_request *request, const char *format, ...) PRINTF_FORMAT(2, 3);

/* navigation.c */
json_t *lsp_definition(struct lsp_request *request);
json_t *lsp_library_text(struct lsp_request *request);
json_t *lsp_references(struct lsp_request *request);
json_t *lsp_highlights(struct lsp_request *request);

/* rename.c */
json_t *lsp_prepare_rename(struct lsp_request *request);
json_t *lsp_rename(struct lsp_request *request);

/* completion.c */
json_t *lsp_completion(struct lsp_request *request);

/* outline.c */
json_t *lsp_outline(struct lsp_request *request);

/* hover.c */
json_t *lsp_hover(struct lsp_request *request);
json_t *lsp_inlay_hints(struct lsp_request *request);

/* launching.c, for twin8's own requests, which docs/editors.md describes */
json_t *lsp_main_file(struct lsp_request *request);
json_t *lsp_tests(struct lsp_request *request);

/* The rest, in navigation.c, is for those. */

/* What a word means. */
struct lsp_meaning {
    struct lsp_index *index; /* of the last good analysis, if an error has hidden the name */
    VECTOR(int) symbols;     /* a name in a macro may have one for each caller */
    struct lsp_location location;
};

/* The caller frees `symbols.items`. */
struct lsp_meaning lsp_meaning_at(const struct lsp_request *request);

/* A value as the source would write it. */
void lsp_add_value(struct buffer *text, const struct xref_definition *definition);

#endif
