#include "editor/lsp/server.h"

#include "editor/lsp/publish.h"
#include "editor/lsp/requests.h"
#include "verify/reports/json.h"

enum lsp_error_code {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    NOT_INITIALIZED = -32002,
    REQUEST_CANCELLED = -32800,
    REQUEST_FAILED = -32803,
};

/* How long the server is idle before it looks for files that have changed on the disk. */
enum { IDLE_MS = 1000 };

/* How many messages it reads ahead, to see a cancel or a newer edit. */
enum { QUEUE_LIMIT = 256 };

struct lsp_server {
    struct message_stream *stream;
    struct lsp_workspace workspace;
    json_t *queue;
    json_t *diagnostics;      /* see publish.h */
    json_int_t request_count; /* of its own */
    bool is_initialized;
    bool is_shut_down;
    bool must_exit;
    bool has_input_ended;
    bool can_refresh_hints;
};

/* What a request's parameters must name. */
enum lsp_subject { ABOUT_WORKSPACE, ABOUT_DOCUMENT, ABOUT_POSITION };

static const struct lsp_method {
    const char *name;
    json_t *(*answer)(struct lsp_request *request);
    enum lsp_subject subject;
} methods[] = {
    {"textDocument/completion", lsp_completion, ABOUT_POSITION},
    {"textDocument/definition", lsp_definition, ABOUT_POSITION},
    {"textDocument/documentHighlight", lsp_highlights, ABOUT_POSITION},
    {"textDocument/documentSymbol", lsp_outline, ABOUT_DOCUMENT},
    {"textDocument/hover", lsp_hover, ABOUT_POSITION},
    {"textDocument/inlayHint", lsp_inlay_hints, ABOUT_DOCUMENT},
    {"textDocument/prepareRename", lsp_prepare_rename, ABOUT_POSITION},
    {"textDocument/references", lsp_references, ABOUT_POSITION},
    {"textDocument/rename", lsp_rename, ABOUT_POSITION},
    {"twin8/libraryText", lsp_library_text, ABOUT_WORKSPACE},
    {"twin8/mainFile", lsp_main_file, ABOUT_DOCUMENT},
    {"twin8/tests", lsp_tests, ABOUT_WORKSPACE},
};

static const char capabilities[] =
    "{\"positionEncoding\": \"utf-16\","
    " \"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": true},"
    " \"completionProvider\": {\"triggerCharacters\": [\"@\"]},"
    " \"definitionProvider\": true,"
    " \"documentHighlightProvider\": true,"
    " \"documentSymbolProvider\": true,"
    " \"hoverProvider\": true,"
    " \"inlayHintProvider\": true,"
    " \"referencesProvider\": true,"
    " \"renameProvider\": {\"prepareProvider\": true}}";

/* Takes the result, which may be NULL. */
static void reply(struct lsp_server *server, json_t *id, json_t *result)
{
    message_stream_write(server->stream,
                         json_pack("{sssOso?}", "jsonrpc", "2.0", "id", id, "result", result));
}

static void reply_error(struct lsp_server *server, json_t *id, enum lsp_error_code code,
                        const char *message)
{
    message_stream_write(server->stream,
                         json_pack("{sssO?s{siso}}", "jsonrpc", "2.0", "id", id, "error", "code",
                                   code, "message", json_from_text(message)));
}

bool lsp_refuse(struct lsp_request *request, const char *format, ...)
{
    struct arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_add_text(&request->refusal, arena_vprintf(&arena, format, arguments));
    va_end(arguments);
    arena_free(&arena);
    return false;
}

static json_t *initialize(struct lsp_server *server, json_t *params)
{
    json_t *folders = json_object_get(params, "workspaceFolders");
    for (size_t i = 0; i < json_array_size(folders); i++) {
        workspace_add_root(&server->workspace, json_object_get(json_array_get(folders, i), "uri"));
    }
    if (server->workspace.roots.count == 0) {
        workspace_add_root(&server->workspace, json_object_get(params, "rootUri"));
    }
    int can_refresh = false;
    json_unpack(params, "{s{s{s{sb}}}}", "capabilities", "workspace", "inlayHint", "refreshSupport",
                &can_refresh);
    server->can_refresh_hints = can_refresh;
    server->workspace.can_show_library = json_is_true(
        json_object_get(json_object_get(params, "initializationOptions"), "canShowLibrary"));
    server->is_initialized = true;
    return json_pack("{sos{ss}}", "capabilities", json_loads(capabilities, 0, NULL), "serverInfo",
                     "name", "twin8");
}

static struct lsp_document *document_of(struct lsp_server *server, const json_t *params)
{
    const json_t *uri = json_object_get(json_object_get(params, "textDocument"), "uri");
    return workspace_document(&server->workspace, workspace_file(&server->workspace, uri));
}

/* A document that is not open, or is not a file, has no answers. */
static void answer(struct lsp_server *server, json_t *id, const struct lsp_method *method,
                   json_t *params)
{
    struct lsp_request request = {&server->workspace, params,
                                  .document = document_of(server, params)};
    bool has_uri = json_is_string(json_object_get(json_object_get(params, "textDocument"), "uri"));
    if ((method->subject != ABOUT_WORKSPACE && !has_uri) ||
        (method->subject == ABOUT_POSITION &&
         !lsp_position_read(json_object_get(params, "position"), &request.position))) {
        reply_error(server, id, INVALID_PARAMS, "the request lacks its document or its position");
        return;
    }
    workspace_update(&server->workspace);
    if (request.document) {
        request.analysis = request.document->program->analysis;
        request.place = analysis_place(request.analysis, request.document->file, request.position);
    }
    bool can_answer = request.document || method->subject == ABOUT_WORKSPACE;
    json_t *result = can_answer ? method->answer(&request) : NULL;
    if (request.refusal.length) {
        reply_error(server, id, REQUEST_FAILED, buffer_text(&request.refusal));
    } else {
        reply(server, id, result);
    }
    buffer_free(&request.refusal);
}

static bool is_method(const json_t *message, const char *name)
{
    const char *method = json_string_value(json_object_get(message, "method"));
    return method && strcmp(method, name) == 0;
}

static bool is_cancelled(const struct lsp_server *server, const json_t *id)
{
    for (size_t i = 0; i < json_array_size(server->queue); i++) {
        const json_t *later = json_array_get(server->queue, i);
        if (is_method(later, "$/cancelRequest") &&
            json_equal(json_object_get(json_object_get(later, "params"), "id"), id)) {
            return true;
        }
    }
    return false;
}

static const struct lsp_method *find_method(const json_t *message)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (is_method(message, methods[i].name)) {
            return &methods[i];
        }
    }
    return NULL;
}

static void take_request(struct lsp_server *server, const json_t *message, json_t *id)
{
    json_t *params = json_object_get(message, "params");
    const struct lsp_method *method = find_method(message);
    if (is_method(message, "initialize") && !server->is_initialized) {
        reply(server, id, initialize(server, params));
    } else if (!server->is_initialized) {
        reply_error(server, id, NOT_INITIALIZED, "the first request must be initialize");
    } else if (server->is_shut_down || is_method(message, "initialize")) {
        reply_error(server, id, INVALID_REQUEST, "it is too late for this request");
    } else if (is_method(message, "shutdown")) {
        server->is_shut_down = true;
        reply(server, id, NULL);
    } else if (!method) {
        reply_error(server, id, METHOD_NOT_FOUND, "twin8 does not answer this request");
    } else if (is_cancelled(server, id)) {
        reply_error(server, id, REQUEST_CANCELLED, "the request was cancelled");
    } else {
        answer(server, id, method, params);
    }
}

/* A notification has no reply, so its fault goes to the editor's log. */
static void log_fault(struct lsp_server *server, const char *fault)
{
    enum { LOG_ERROR = 1 };
    message_stream_write(server->stream,
                         json_pack("{sssss{siss}}", "jsonrpc", "2.0", "method", "window/logMessage",
                                   "params", "type", LOG_ERROR, "message", fault));
}

static void take_changes(struct lsp_server *server, struct lsp_document *document, json_t *params)
{
    json_t *changes = json_object_get(params, "contentChanges");
    json_t *version = json_object_get(json_object_get(params, "textDocument"), "version");
    document->version = json_integer_value(version);
    for (size_t i = 0; i < json_array_size(changes); i++) {
        if (!workspace_edit(&server->workspace, document, json_array_get(changes, i))) {
            log_fault(server, "a change lacks its text, or has a bad range");
        }
    }
}

static void take_notification(struct lsp_server *server, const json_t *message)
{
    json_t *params = json_object_get(message, "params");
    json_t *item = json_object_get(params, "textDocument");
    struct lsp_document *document = document_of(server, params);
    if (is_method(message, "textDocument/didOpen")) {
        json_t *text = json_object_get(item, "text");
        if (json_is_string(text)) {
            workspace_open(&server->workspace, json_object_get(item, "uri"), text,
                           json_integer_value(json_object_get(item, "version")));
        } else {
            log_fault(server, "a document was opened without its text");
        }
    } else if (is_method(message, "textDocument/didChange") && document) {
        take_changes(server, document, params);
    } else if (is_method(message, "textDocument/didClose") && document) {
        workspace_close(&server->workspace, document);
    } else if (is_method(message, "textDocument/didSave") ||
               is_method(message, "workspace/didChangeWatchedFiles")) {
        workspace_refresh(&server->workspace);
    }
}

static void take_message(struct lsp_server *server, const json_t *message)
{
    json_t *id = json_object_get(message, "id");
    bool has_valid_id = json_is_integer(id) || json_is_string(id);
    bool has_method = json_is_string(json_object_get(message, "method"));
    bool is_response = json_object_get(message, "result") || json_object_get(message, "error");
    if (has_method && has_valid_id) {
        take_request(server, message, id);
    } else if (is_method(message, "exit")) {
        server->must_exit = true;
    } else if (has_method && !id) {
        if (server->is_initialized) {
            take_notification(server, message);
        }
    } else if (!is_response) {
        reply_error(server, has_valid_id ? id : NULL, INVALID_REQUEST,
                    "the message is not a request, a response or a notification");
    }
}

/* Waits for the first, then takes any others that have come. */
static void read_ahead(struct lsp_server *server, int wait_ms)
{
    while (!server->has_input_ended && json_array_size(server->queue) < QUEUE_LIMIT) {
        json_t *message;
        enum message_status status = message_stream_read(server->stream, wait_ms, &message);
        if (status == MESSAGE_NOT_YET) {
            return;
        }
        if (status == MESSAGE_READ) {
            json_array_append_new(server->queue, message);
        } else if (status == MESSAGE_BAD) {
            reply_error(server, NULL, PARSE_ERROR, server->stream->fault);
        } else {
            server->has_input_ended = true;
        }
        wait_ms = 0;
    }
}

/* An edit to one file can change the cycles in another. */
static void publish(struct lsp_server *server)
{
    workspace_update(&server->workspace);
    publish_diagnostics(&server->workspace, server->stream, &server->diagnostics);
    if (server->can_refresh_hints && server->workspace.documents.count > 1) {
        message_stream_write(server->stream,
                             json_pack("{sssIss}", "jsonrpc", "2.0", "id", ++server->request_count,
                                       "method", "workspace/inlayHint/refresh"));
    }
}

/* Nothing is assembled until the waiting edits are all in, so a burst of them costs one assembly.
 */
static void step(struct lsp_server *server)
{
    bool is_idle = json_array_size(server->queue) == 0 && !server->workspace.has_changed;
    read_ahead(server, is_idle ? IDLE_MS : 0);
    if (json_array_size(server->queue) > 0) {
        json_t *message = json_incref(json_array_get(server->queue, 0));
        json_array_remove(server->queue, 0);
        take_message(server, message);
        json_decref(message);
    } else if (server->workspace.has_changed) {
        publish(server);
    } else if (server->has_input_ended) {
        server->must_exit = true;
    } else if (file_cache_is_outdated(server->workspace.context.files)) {
        workspace_refresh(&server->workspace);
    }
}

bool lsp_serve(struct message_stream *stream, const struct project_context *context)
{
    struct lsp_server server = {.stream = stream, .queue = json_array()};
    workspace_start(&server.workspace, context);
    while (!server.must_exit) {
        step(&server);
    }
    workspace_free(&server.workspace);
    json_decref(server.queue);
    json_decref(server.diagnostics);
    return server.is_shut_down;
}
