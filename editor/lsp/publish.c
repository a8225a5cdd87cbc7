#include "editor/lsp/publish.h"

#include "verify/reports/json.h"

/* The protocol's DiagnosticSeverity. */
enum { LSP_ERROR = 1, LSP_WARNING = 2 };

/* What has no place of its own goes at the top of the main file. */
static struct lsp_location locate(const struct lsp_analysis *analysis,
                                  const struct diagnostic *diagnostic)
{
    struct source_range range = diagnostic->range;
    if (range.start == range.end) {
        range = (struct source_range){diagnostic->place, diagnostic->place};
    }
    struct lsp_location location = analysis_location(analysis, range);
    return location.file ? location : (struct lsp_location){.file = analysis->recipe.main};
}

/* The editor shows the [name] itself, as the code. */
static json_t *message_json(const struct diagnostic *diagnostic)
{
    struct arena arena = {0};
    const char *message = diagnostic->message;
    const char *name = diag_name(diagnostic->id);
    const char *tag = name ? arena_printf(&arena, " [%s]", name) : NULL;
    const char *found = tag ? strstr(message, tag) : NULL;
    if (found) {
        message =
            arena_printf(&arena, "%.*s%s", (int)(found - message), message, found + strlen(tag));
    }
    json_t *text = json_from_text(message);
    arena_free(&arena);
    return text;
}

static json_t *diagnostic_json(const struct lsp_workspace *workspace,
                               const struct lsp_analysis *analysis, const struct diagnostic *first)
{
    json_t *notes = json_array();
    const struct diagnostic *last = VECTOR_LAST(analysis->project.diagnostics.all);
    for (const struct diagnostic *note = first + 1; note <= last && note->severity == SEVERITY_NOTE;
         note++) {
        struct lsp_location location = locate(analysis, note->place == NO_PLACE ? first : note);
        json_array_append_new(notes, json_pack("{soso}", "location",
                                               workspace_location_json(workspace, location),
                                               "message", message_json(note)));
    }
    return json_pack("{sosiss*sssoso}", "range", lsp_range_json(locate(analysis, first)),
                     "severity", first->severity == SEVERITY_ERROR ? LSP_ERROR : LSP_WARNING,
                     "code", diag_name(first->id), "source", "twin8", "message",
                     message_json(first), "relatedInformation", notes);
}

/* A program and the file that tests it find the same faults, though by different ways. */
static bool has_like(const json_t *list, const json_t *diagnostic)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *other = json_array_get(list, i);
        if (json_equal(json_object_get(other, "range"), json_object_get(diagnostic, "range")) &&
            json_equal(json_object_get(other, "message"), json_object_get(diagnostic, "message"))) {
            return true;
        }
    }
    return false;
}

static json_t *list_for(json_t *by_uri, const char *uri)
{
    if (!json_object_get(by_uri, uri)) {
        json_object_set_new(by_uri, uri, json_array());
    }
    return json_object_get(by_uri, uri);
}

/* A listing that is one file of another program's disk may load the others. */
static void gather(const struct lsp_workspace *workspace, const struct lsp_program *program,
                   json_t *by_uri)
{
    const struct lsp_analysis *analysis = program->analysis;
    VECTOR_EACH (each, analysis->project.diagnostics.all) {
        if (each->severity == SEVERITY_NOTE ||
            (each->id == DIAG_MISSING_FILE && program->disk_source)) {
            continue;
        }
        json_t *uri = workspace_uri(workspace, locate(analysis, each).file);
        json_t *list = list_for(by_uri, json_string_value(uri));
        json_t *diagnostic = diagnostic_json(workspace, analysis, each);
        if (!has_like(list, diagnostic)) {
            json_array_append(list, diagnostic);
        }
        json_decref(diagnostic);
        json_decref(uri);
    }
}

static void send(struct message_stream *stream, const char *uri, json_t *list,
                 const struct lsp_document *document)
{
    json_t *params = json_pack("{sssO}", "uri", uri, "diagnostics", list);
    if (document) {
        json_object_set_new(params, "version", json_integer(document->version));
    }
    message_stream_write(stream, json_pack("{ssssso}", "jsonrpc", "2.0", "method",
                                           "textDocument/publishDiagnostics", "params", params));
}

static struct lsp_document *document_at(const struct lsp_workspace *workspace, const char *uri)
{
    VECTOR_EACH (document, workspace->documents) {
        if (strcmp(json_string_value((*document)->uri), uri) == 0) {
            return *document;
        }
    }
    return NULL;
}

void publish_diagnostics(struct lsp_workspace *workspace, struct message_stream *stream,
                         json_t **sent)
{
    json_t *by_uri = json_object();
    const char *uri;
    json_t *list;
    VECTOR_EACH (program, workspace->programs) {
        gather(workspace, *program, by_uri);
    }
    VECTOR_EACH (document, workspace->documents) {
        list_for(by_uri, json_string_value((*document)->uri));
    }
    json_object_foreach (*sent, uri, list) {
        if (json_array_size(list) > 0) {
            list_for(by_uri, uri);
        }
    }
    json_object_foreach (by_uri, uri, list) {
        struct lsp_document *document = document_at(workspace, uri);
        if ((document && document->is_edited) || !json_equal(list, json_object_get(*sent, uri))) {
            send(stream, uri, list, document);
        }
        if (document) {
            document->is_edited = false;
        }
    }
    json_decref(*sent);
    *sent = by_uri;
    workspace->has_changed = false;
}
