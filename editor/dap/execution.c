/* The requests that move the machine, the events that say where it stopped, and the call stack. */
#include "editor/dap/session.h"

#include "base/extremes.h"
#include "verify/debug/frames.h"

#include <stdlib.h>

bool dap_is_moving(const struct dap_session *session)
{
    return session->target && session->target->debugger.stop == DEBUG_MOVING;
}

bool dap_configuration_done(struct dap_session *session, struct dap_request *request)
{
    if (session->is_configured) {
        return dap_refuse(request, "the program has already been started");
    }
    session->is_configured = true;
    session->owes_stop_event = true;
    if (!session->target->stops_on_entry) {
        debugger_launch(&session->target->debugger);
    }
    return true;
}

static enum granularity granularity_of(const struct dap_request *request)
{
    const char *name = dap_text(request->arguments, "granularity");
    if (name && strcmp(name, "instruction") == 0) {
        return BY_INSTRUCTION;
    }
    return name && strcmp(name, "statement") == 0 ? BY_STATEMENT : BY_LINE;
}

static bool move(struct dap_session *session, const struct dap_request *request, enum motion motion)
{
    dap_forget_variables(session);
    session->is_configured = true;
    session->owes_stop_event = true;
    debugger_move(&session->target->debugger, motion, granularity_of(request));
    return true;
}

bool dap_continue(struct dap_session *session, struct dap_request *request)
{
    request->body = json_pack("{s:b}", "allThreadsContinued", true);
    return move(session, request, MOVE_ON);
}

bool dap_next(struct dap_session *session, struct dap_request *request)
{
    return move(session, request, MOVE_OVER);
}

bool dap_step_in(struct dap_session *session, struct dap_request *request)
{
    return move(session, request, MOVE_IN);
}

bool dap_step_out(struct dap_session *session, struct dap_request *request)
{
    return move(session, request, MOVE_OUT);
}

bool dap_step_back(struct dap_session *session, struct dap_request *request)
{
    return move(session, request, MOVE_STEP_BACK);
}

bool dap_reverse_continue(struct dap_session *session, struct dap_request *request)
{
    return move(session, request, MOVE_BACK);
}

bool dap_pause(struct dap_session *session, struct dap_request *request)
{
    (void)request;
    if (dap_is_moving(session)) {
        debugger_pause(&session->target->debugger);
    }
    return true;
}

bool dap_terminate(struct dap_session *session, struct dap_request *request)
{
    (void)request;
    session->target->debugger.stop = DEBUG_ENDED;
    session->is_configured = true;
    session->owes_stop_event = false;
    dap_add_event(session, "terminated", NULL);
    return true;
}

static json_t *failure_cause(const struct debug_run *recording)
{
    return json_from_text(buffer_text(&recording->run->failure.cause));
}

static void add_failure_report(const struct dap_target *target, struct buffer *out)
{
    dap_add_diagnostics(&target->debugger.recording.failure, &target->project.program.sources, out);
}

static const char *reason_for(const struct debugger *debugger)
{
    static const char *const stops[] = {[DEBUG_AT_ENTRY] = "entry",
                                        [DEBUG_STEPPED] = "step",
                                        [DEBUG_PAUSED] = "pause",
                                        [DEBUG_AT_FAILURE] = "exception"};
    static const char *const points[] = {[STOP_POINT_LINE] = "breakpoint",
                                         [STOP_POINT_LABEL] = "function breakpoint",
                                         [STOP_POINT_ADDRESS] = "instruction breakpoint",
                                         [STOP_POINT_DATA] = "data breakpoint"};
    return debugger->stop == DEBUG_AT_BREAKPOINT
               ? points[debugger_find_point(debugger, debugger->point_id)->kind]
               : stops[debugger->stop];
}

static void report_stop(struct dap_session *session)
{
    const struct debugger *debugger = &session->target->debugger;
    json_t *body = json_pack("{s:s, s:i, s:b}", "reason", reason_for(debugger), "threadId",
                             DAP_THREAD_ID, "allThreadsStopped", true);
    if (debugger->stop == DEBUG_AT_BREAKPOINT) {
        json_object_set_new(body, "hitBreakpointIds", json_pack("[i]", debugger->point_id));
    } else if (debugger->stop == DEBUG_AT_FAILURE) {
        json_object_set_new(body, "text", failure_cause(&debugger->recording));
    }
    dap_add_event(session, "stopped", body);
    dap_refresh_memory_views(session);
}

static void report_failure(struct dap_session *session)
{
    struct buffer report = {0};
    add_failure_report(session->target, &report);
    dap_add_output(session, "stderr", buffer_text(&report));
    buffer_free(&report);
}

static void report_end(struct dap_session *session)
{
    struct debug_run *recording = &session->target->debugger.recording;
    dap_add_output(session, "console", buffer_text(&recording->verdict));
    dap_add_event(session, "exited",
                  json_pack("{s:i}", "exitCode", debug_run_has_failed(recording)));
    dap_add_event(session, "terminated", NULL);
}

void dap_report_progress(struct dap_session *session)
{
    struct debugger *debugger = &session->target->debugger;
    dap_add_output(session, "stdout", buffer_text(&debugger->printed));
    debugger->printed.length = 0;
    if (!session->owes_stop_event || debugger->stop == DEBUG_MOVING) {
        return;
    }
    session->owes_stop_event = false;
    if (debugger->stop == DEBUG_AT_FAILURE) {
        report_failure(session);
        debugger->stop = session->target->ignores_breakpoints ? DEBUG_ENDED : DEBUG_AT_FAILURE;
    }
    (debugger->stop == DEBUG_ENDED ? report_end : report_stop)(session);
}

bool dap_exception_info(struct dap_session *session, struct dap_request *request)
{
    const struct debugger *debugger = &session->target->debugger;
    if (debugger->stop != DEBUG_AT_FAILURE) {
        return dap_refuse(request, "the program has not stopped at a failure");
    }
    struct buffer report = {0};
    add_failure_report(session->target, &report);
    request->body = json_pack("{s:s, s:o, s:s, s:{s:o}}", "exceptionId", "failure", "description",
                              failure_cause(&debugger->recording), "breakMode", "always", "details",
                              "stackTrace", json_from_text(buffer_text(&report)));
    buffer_free(&report);
    return true;
}

bool dap_threads(struct dap_session *session, struct dap_request *request)
{
    const char *name = session->target ? target_name(session->target->project.target) : "machine";
    request->body = json_pack("{s:[{s:i, s:s}]}", "threads", "id", DAP_THREAD_ID, "name", name);
    return true;
}

static json_t *describe_frame(const struct dap_session *session, const struct debug_frame *frame,
                              size_t index)
{
    struct buffer name = {0};
    buffer_printf(&name, "%s%s%s", frame->name, frame->is_macro ? " (macro)" : "",
                  frame->is_interrupt ? " (interrupt)" : "");
    json_t *object = json_pack("{s:i, s:o, s:i, s:i, s:o}", "id", (int)index + 1, "name",
                               json_from_text(buffer_text(&name)), "line", 0, "column", 0,
                               "instructionPointerReference",
                               dap_reference_to((struct anchor){.address = frame->address}));
    dap_set_place(session, object, "source", frame->place);
    buffer_free(&name);
    return object;
}

bool dap_stack_trace(struct dap_session *session, struct dap_request *request)
{
    frame_list frames = frames_list(&session->target->debugger, &session->variable_arena);
    size_t first = larger(0, dap_number(request->arguments, "startFrame"));
    int32_t wanted = dap_number(request->arguments, "levels");
    size_t end = wanted > 0 ? earlier(first + wanted, frames.count) : frames.count;
    json_t *list = json_array();
    for (size_t i = first; i < end; i++) {
        json_array_append_new(list, describe_frame(session, &frames.items[i], i));
    }
    request->body = json_pack("{s:o, s:i}", "stackFrames", list, "totalFrames", (int)frames.count);
    free(frames.items);
    return true;
}
