#include "editor/dap/server.h"

#include "editor/dap/session.h"

#include <stdlib.h>

static const char *const capabilities[] = {
    "supportsConfigurationDoneRequest",
    "supportsConditionalBreakpoints",
    "supportsHitConditionalBreakpoints",
    "supportsLogPoints",
    "supportsFunctionBreakpoints",
    "supportsInstructionBreakpoints",
    "supportsDataBreakpoints",
    "supportsDataBreakpointBytes",
    "supportsStepBack",
    "supportsSteppingGranularity",
    "supportsEvaluateForHovers",
    "supportsSetVariable",
    "supportsSetExpression",
    "supportsReadMemoryRequest",
    "supportsWriteMemoryRequest",
    "supportsDisassembleRequest",
    "supportsExceptionInfoRequest",
    "supportsTerminateRequest",
};

static bool initialize(struct dap_session *session, struct dap_request *request)
{
    session->first_line = !json_is_false(json_object_get(request->arguments, "linesStartAt1"));
    session->first_column = !json_is_false(json_object_get(request->arguments, "columnsStartAt1"));
    session->wants_memory_events =
        json_is_true(json_object_get(request->arguments, "supportsMemoryEvent"));
    const char *path_format = dap_text(request->arguments, "pathFormat");
    if (path_format && strcmp(path_format, "path") != 0) {
        return dap_refuse(request, "the only pathFormat that twin8 takes is 'path'");
    }
    request->body = json_object();
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        json_object_set_new(request->body, capabilities[i], json_true());
    }
    return true;
}

static bool disconnect(struct dap_session *session, struct dap_request *request)
{
    (void)request;
    session->is_over = true;
    return true;
}

/* Each request is answered before the next is read, so there is never one left to cancel. */
static bool cancel(struct dap_session *session, struct dap_request *request)
{
    (void)session;
    (void)request;
    return true;
}

enum dap_need { NEEDS_NOTHING, NEEDS_LAUNCH, NEEDS_STOP };

static const struct dap_command {
    const char *name;
    dap_handler *handle;
    enum dap_need need;
} commands[] = {
    {"initialize", initialize, NEEDS_NOTHING},
    {"launch", dap_launch, NEEDS_NOTHING},
    {"disconnect", disconnect, NEEDS_NOTHING},
    {"cancel", cancel, NEEDS_NOTHING},
    {"threads", dap_threads, NEEDS_NOTHING},
    {"setExceptionBreakpoints", dap_set_exception_breakpoints, NEEDS_NOTHING},
    {"setBreakpoints", dap_set_breakpoints, NEEDS_LAUNCH},
    {"setFunctionBreakpoints", dap_set_function_breakpoints, NEEDS_LAUNCH},
    {"setInstructionBreakpoints", dap_set_instruction_breakpoints, NEEDS_LAUNCH},
    {"dataBreakpointInfo", dap_data_breakpoint_info, NEEDS_LAUNCH},
    {"setDataBreakpoints", dap_set_data_breakpoints, NEEDS_LAUNCH},
    {"configurationDone", dap_configuration_done, NEEDS_LAUNCH},
    {"terminate", dap_terminate, NEEDS_LAUNCH},
    {"pause", dap_pause, NEEDS_LAUNCH},
    {"evaluate", dap_evaluate, NEEDS_LAUNCH},
    {"source", dap_source, NEEDS_LAUNCH},
    {"readMemory", dap_read_memory, NEEDS_LAUNCH},
    {"disassemble", dap_disassemble, NEEDS_LAUNCH},
    {"continue", dap_continue, NEEDS_STOP},
    {"next", dap_next, NEEDS_STOP},
    {"stepIn", dap_step_in, NEEDS_STOP},
    {"stepOut", dap_step_out, NEEDS_STOP},
    {"stepBack", dap_step_back, NEEDS_STOP},
    {"reverseContinue", dap_reverse_continue, NEEDS_STOP},
    {"stackTrace", dap_stack_trace, NEEDS_STOP},
    {"exceptionInfo", dap_exception_info, NEEDS_STOP},
    {"scopes", dap_scopes, NEEDS_STOP},
    {"variables", dap_variables, NEEDS_STOP},
    {"setVariable", dap_set_variable, NEEDS_STOP},
    {"setExpression", dap_set_expression, NEEDS_STOP},
    {"writeMemory", dap_write_memory, NEEDS_STOP},
};

static bool handle(struct dap_session *session, const char *name, struct dap_request *request)
{
    const struct dap_command *command = commands;
    while (strcmp(command->name, name) != 0) {
        if (++command == commands + COUNT_OF(commands)) {
            return dap_refuse(request, "twin8 does not know the request '%.80s'", name);
        }
    }
    if (command->need != NEEDS_NOTHING && !session->target) {
        return dap_refuse(request, "no program has been launched");
    }
    if (command->need == NEEDS_STOP && dap_is_moving(session)) {
        return dap_refuse(request, "the program is running; pause it first");
    }
    if (command->need == NEEDS_STOP && session->target->debugger.stop == DEBUG_ENDED) {
        return dap_refuse(request, "the program has ended");
    }
    return command->handle(session, request);
}

static void send_message(struct dap_session *session, json_t *message)
{
    json_object_set_new(message, "seq", json_integer(++session->last_sequence));
    message_stream_queue(session->stream, message);
}

/* Braces in an error's format would be taken for variables, so the text goes in as one. */
static void add_errors(json_t *response, const struct diagnostics *errors)
{
    struct buffer text = {0};
    VECTOR_EACH (error, errors->all) {
        buffer_printf(&text, "%s%s", text.length ? "\n" : "", error->message);
    }
    json_t *message = json_from_text(buffer_text(&text));
    json_object_set_new(response, "message", message);
    json_object_set_new(response, "body",
                        json_pack("{s:{s:i, s:s, s:{s:O}}}", "error", "id", 1, "format", "{_text}",
                                  "variables", "_text", message));
    buffer_free(&text);
}

/* `fault` is NULL, or why the message could not be read. */
static void answer(struct dap_session *session, const json_t *message, const char *fault)
{
    const char *type = dap_text(message, "type");
    const char *name = dap_text(message, "command");
    struct dap_request request = {.arguments = json_object_get(message, "arguments")};
    bool has_succeeded = false;
    if (fault) {
        dap_refuse(&request, "%s", fault);
    } else if (!type || strcmp(type, "request") != 0 || !name) {
        dap_refuse(&request, "the message is not a request with a command");
    } else {
        has_succeeded = handle(session, name, &request);
    }
    json_t *response = json_pack("{s:s, s:I, s:b, s:s, s:o*}", "type", "response", "request_seq",
                                 json_integer_value(json_object_get(message, "seq")), "success",
                                 has_succeeded, "command", name ? name : "", "body", request.body);
    if (!has_succeeded) {
        add_errors(response, &request.errors);
    }
    send_message(session, response);
    diag_free(&request.errors);
}

static void send_events(struct dap_session *session)
{
    if (session->target) {
        dap_report_progress(session);
    }
    for (size_t i = 0; i < json_array_size(session->events); i++) {
        send_message(session, json_incref(json_array_get(session->events, i)));
    }
    json_array_clear(session->events);
    message_stream_flush(session->stream);
}

static bool has_window(const struct dap_session *session)
{
    return session->target && session->target->screen.window;
}

/* A window must be looked after even while the program is stopped. */
static int time_to_wait(const struct dap_session *session)
{
    enum { WINDOW_WAIT_MS = 40 };
    if (dap_is_moving(session)) {
        return 0;
    }
    return has_window(session) ? WINDOW_WAIT_MS : WAIT_FOREVER;
}

static bool is_launch_with_window(const json_t *message)
{
    const char *name = dap_text(message, "command");
    const json_t *arguments = json_object_get(message, "arguments");
    return name && strcmp(name, "launch") == 0 &&
           json_is_true(json_object_get(arguments, "window"));
}

/* Before a launch a session has little to remember. That goes first, and then what is unanswered.
 */
static bool hand_over(const struct dap_session *session, json_t *message)
{
    if (!session->host.hand_over || session->target || !is_launch_with_window(message)) {
        return false;
    }
    struct buffer input = {0};
    json_t *state = json_pack("[I, i, i, b]", session->last_sequence, session->first_line,
                              session->first_column, session->wants_memory_events);
    message_add_framed(&input, state);
    message_add_framed(&input, message);
    message_stream_add_unread(session->stream, &input);
    bool is_served = session->host.hand_over(session->host.hand_over_context, &input);
    json_decref(state);
    buffer_free(&input);
    return is_served;
}

static void resume(struct dap_session *session)
{
    json_t *state;
    message_stream_read(session->stream, 0, &state);
    int wants_memory_events = false;
    json_unpack(state, "[I, i, i, b]", &session->last_sequence, &session->first_line,
                &session->first_column, &wants_memory_events);
    session->wants_memory_events = wants_memory_events;
    json_decref(state);
}

static void take_turn(struct dap_session *session)
{
    json_t *message;
    enum message_status status =
        message_stream_read(session->stream, time_to_wait(session), &message);
    if (status == MESSAGE_END || hand_over(session, message)) {
        session->is_over = true;
    } else if (status != MESSAGE_NOT_YET) {
        answer(session, message, status == MESSAGE_BAD ? session->stream->fault : NULL);
    }
    json_decref(message);
    if (dap_is_moving(session)) {
        debugger_advance(&session->target->debugger);
    }
    send_events(session);
    if (has_window(session)) {
        dap_screen_update(session);
        send_events(session);
    }
}

void dap_serve(struct message_stream *stream, struct dap_host host)
{
    struct dap_session session = {.stream = stream,
                                  .host = host,
                                  .first_line = 1,
                                  .first_column = 1,
                                  .events = json_array(),
                                  .viewed_memory = json_object()};
    if (host.is_resuming) {
        resume(&session);
    }
    while (!session.is_over) {
        take_turn(&session);
    }
    dap_forget_variables(&session);
    dap_target_free(session.target);
    json_decref(session.events);
    json_decref(session.viewed_memory);
}
