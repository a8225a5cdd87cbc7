/* What the adapter's files share: the session, the request in hand, and the request handlers. */
#ifndef TWIN8_EDITOR_DAP_SESSION_H
#define TWIN8_EDITOR_DAP_SESSION_H

#include "editor/dap/server.h"
#include "play/viewer.h"
#include "play/window.h"
#include "project/project.h"
#include "verify/debug/variables.h"
#include "verify/reports/json.h"
#include "verify/tests/test.h"

enum { DAP_THREAD_ID = 1 };

struct dap_screen {
    struct window *window; /* NULL if there is none */
    struct viewer viewer;
    struct controls controls; /* as they were last read */
    uint64_t shown_cycle;
};

/* What one `launch` has made. */
struct dap_target {
    struct project_options options;
    struct project_context context;
    struct project project;
    unsigned unwanted_checks;
    struct tester_options tester_options;
    struct tester tester;
    struct debugger debugger;
    struct dap_screen screen;
    bool stops_on_entry;
    bool ignores_breakpoints;
};

struct dap_session {
    struct message_stream *stream;
    struct dap_host host;
    json_int_t last_sequence;
    int first_line; /* as the client counts: 0 or 1 */
    int first_column;
    bool is_over;

    struct dap_target *target; /* NULL before a launch */
    bool is_configured;
    bool owes_stop_event;
    int last_breakpoint_id;
    json_t *events; /* held until the response has gone */
    bool wants_memory_events;
    json_t *viewed_memory; /* its keys are the memory references that have been read */

    /* A variable's reference is its index here, plus one. They last until the machine moves. */
    variable_list references;
    struct arena variable_arena;
};

/* A handler fails by returning false, with an error. */
struct dap_request {
    const json_t *arguments; /* an object */
    json_t *body;            /* NULL, or for the response to take */
    struct diagnostics errors;
};

typedef bool dap_handler(struct dap_session *session, struct dap_request *request);

/* messages.c */

bool dap_refuse(struct dap_request *request, const char *format, ...) PRINTF_FORMAT(2, 3);

/* NULL if the member is not a string, or is empty. */
const char *dap_text(const json_t *object, const char *key);

/* 0 if the member is not an integer. It is clamped, so that sums of a few cannot overflow. */
int32_t dap_number(const json_t *object, const char *key);

/* It takes the body, which may be NULL. */
void dap_add_event(struct dap_session *session, const char *name, json_t *body);
void dap_add_output(struct dap_session *session, const char *category, const char *text);

/* `sources` may be NULL if none has a place. */
void dap_add_diagnostics(const struct diagnostics *diagnostics, const struct sources *sources,
                         struct buffer *out);

/* Sets `line`, `column` and the source, under that key. It does nothing for NO_PLACE. */
void dap_set_place(const struct dap_session *session, json_t *object, const char *source_key,
                   place_t place);

dap_handler dap_source;

/* launch.c */
dap_handler dap_launch;
void dap_target_free(struct dap_target *target);

/* execution.c */
dap_handler dap_configuration_done, dap_continue, dap_next, dap_step_in, dap_step_out,
    dap_step_back, dap_reverse_continue, dap_pause, dap_terminate, dap_threads, dap_stack_trace,
    dap_exception_info;

bool dap_is_moving(const struct dap_session *session);

/* Adds the events for whatever the debugger has printed, and for its stop. */
void dap_report_progress(struct dap_session *session);

/* screen.c */

/* If there can be no window it says why, and the session goes on. */
void dap_screen_open(struct dap_session *session);

/* Call this often. While the program runs forwards, it sleeps to keep the machine's own pace. */
void dap_screen_update(struct dap_session *session);
void dap_screen_close(struct dap_screen *screen);

/* set_breakpoints.c */
dap_handler dap_set_breakpoints, dap_set_function_breakpoints, dap_set_instruction_breakpoints,
    dap_data_breakpoint_info, dap_set_data_breakpoints, dap_set_exception_breakpoints;

/* scopes.c */
dap_handler dap_scopes, dap_variables, dap_set_variable, dap_evaluate, dap_set_expression;

/* The child that `variablesReference` and `name` mean; or, with no reference, that expression. */
bool dap_find_variable(struct dap_session *session, struct dap_request *request,
                       struct variable *variable);
void dap_forget_variables(struct dap_session *session);

/* memory_views.c */
dap_handler dap_read_memory, dap_write_memory, dap_disassemble;

/* A memory view keeps its old bytes until it is told that they may have changed. */
void dap_refresh_memory_views(struct dap_session *session);

/* A memory reference: `0x1900`, or for a label's own bytes `0x1900/SECTION/OFFSET+0`. */
json_t *dap_reference_to(struct anchor anchor);
bool dap_read_reference(const struct dap_session *session, const char *text, struct anchor *anchor,
                        struct diagnostics *errors);

#endif
