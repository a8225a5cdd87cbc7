/* The editor's open documents, and the programs that they belong to. */
#ifndef TWIN8_EDITOR_LSP_WORKSPACE_H
#define TWIN8_EDITOR_LSP_WORKSPACE_H

#include "editor/lsp/main_files.h"

struct lsp_program {
    struct lsp_analysis *analysis;
    struct lsp_analysis *last_good; /* while that has errors, the last that had none; or NULL */
    const struct name *disk_source; /* of a listing: a source that puts it on its disk, or NULL */
    bool is_outdated;
};

struct lsp_document {
    json_t *uri; /* as the editor spells it */
    const struct name *file;
    struct buffer text;
    json_int_t version;
    bool is_edited;              /* since its diagnostics were last sent */
    struct lsp_program *program; /* NULL until the next update */
};

struct lsp_root {
    json_t *uri;
    const struct name *folder;
};

struct lsp_workspace {
    struct project_context context;
    struct include_graph graph;
    VECTOR(struct lsp_root) roots;
    VECTOR(struct lsp_document *) documents;
    VECTOR(struct lsp_program *) programs;
    bool can_show_library; /* the editor asks for the text of a twin8-library: URI */
    bool has_changed;      /* since the diagnostics were last sent */
};

/* It starts as all zeros, and must not move afterwards. */
void workspace_start(struct lsp_workspace *workspace, const struct project_context *context);
void workspace_free(struct lsp_workspace *workspace);

/* In these, a `uri` that names no file is ignored, or gives NULL. */
void workspace_add_root(struct lsp_workspace *workspace, json_t *uri);
void workspace_open(struct lsp_workspace *workspace, json_t *uri, const json_t *text,
                    json_int_t version);
const struct name *workspace_file(struct lsp_workspace *workspace, const json_t *uri);

/* NULL if it is not open. */
struct lsp_document *workspace_document(const struct lsp_workspace *workspace,
                                        const struct name *file);

/* Applies one of didChange's changes. False if it is not one. */
bool workspace_edit(struct lsp_workspace *workspace, struct lsp_document *document, json_t *change);
void workspace_close(struct lsp_workspace *workspace, struct lsp_document *document);

/* Gives the file cache the file as the editor has it, in place of any other text. */
void workspace_restore(struct lsp_workspace *workspace, const struct name *file);

/* Forgets what was read from the disk. */
void workspace_refresh(struct lsp_workspace *workspace);

/* Assembles whatever has changed. Afterwards each document has a program. */
void workspace_update(struct lsp_workspace *workspace);

/* Has the sources of every root, and those near the file, which may be NULL. */
struct include_graph *workspace_graph(struct lsp_workspace *workspace, const struct name *file);

json_t *workspace_uri(const struct lsp_workspace *workspace, const struct name *file);
json_t *workspace_location_json(const struct lsp_workspace *workspace,
                                struct lsp_location location);

#endif
