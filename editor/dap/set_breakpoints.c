/* The requests that set breakpoints. Each replaces all of one kind, or all of one file's. */
#include "editor/dap/session.h"

#include "base/extremes.h"
#include "verify/debug/matches.h"
#include "verify/source/argument.h"

#include <stdlib.h>

/* Finds the sites of one item of a request's list. */
typedef bool site_finder(struct dap_session *session, const json_t *item, struct stop_point *point,
                         struct diagnostics *errors);

static const struct program *program_of(const struct dap_session *session)
{
    return session->target->debugger.playhead.map.program;
}

static char *copy_text(const char *text)
{
    return text ? memcpy(memory_alloc(strlen(text) + 1), text, strlen(text)) : NULL;
}

static void remove_points(struct debugger *debugger, enum stop_point_kind kind, const char *path)
{
    size_t kept = 0;
    VECTOR_EACH (point, debugger->points) {
        if (point->kind == kind && (!path || strcmp(point->path, path) == 0)) {
            stop_point_free(point);
        } else {
            debugger->points.items[kept++] = *point;
        }
    }
    debugger->points.count = kept;
}

static bool read_rules(const json_t *item, struct stop_point *point, struct diagnostics *errors)
{
    point->condition = copy_text(dap_text(item, "condition"));
    point->message = copy_text(dap_text(item, "logMessage"));
    return hit_rule_read(&point->hits, dap_text(item, "hitCondition")) ||
           diag_error(errors, NO_PLACE, "a hit count looks like 5, >5, >=5, <5, <=5 or %%5");
}

static json_t *add_point(struct dap_session *session, const json_t *item, struct stop_point point,
                         site_finder *find_sites)
{
    struct diagnostics errors = {0};
    point.id = ++session->last_breakpoint_id;
    bool is_set = find_sites(session, item, &point, &errors) && read_rules(item, &point, &errors);
    json_t *answer = json_pack("{s:i, s:b}", "id", point.id, "verified", is_set);
    if (point.line) {
        json_object_set_new(answer, "line", json_integer(point.line - 1 + session->first_line));
    }
    if (errors.all.count) {
        json_object_set_new(answer, "message", json_from_text(errors.all.items->message));
        json_object_set_new(answer, "reason", json_string("failed"));
    }
    if (is_set && !session->target->ignores_breakpoints) {
        *VECTOR_ADD(session->target->debugger.points) = point;
    } else {
        stop_point_free(&point);
    }
    diag_free(&errors);
    return answer;
}

static bool replace_points(struct dap_session *session, struct dap_request *request,
                           enum stop_point_kind kind, const char *path, site_finder *find_sites)
{
    enum { BREAKPOINT_LIMIT = 1000 };
    const json_t *items = json_object_get(request->arguments, "breakpoints");
    if (json_array_size(items) > BREAKPOINT_LIMIT) {
        return dap_refuse(request, "that is over the limit of %d breakpoints", BREAKPOINT_LIMIT);
    }
    json_t *answers = json_array();
    remove_points(&session->target->debugger, kind, path);
    for (size_t i = 0; i < json_array_size(items); i++) {
        struct stop_point point = {.kind = kind, .path = copy_text(path)};
        json_array_append_new(answers,
                              add_point(session, json_array_get(items, i), point, find_sites));
    }
    matches_apply_points(&session->target->debugger);
    request->body = json_pack("{s:o}", "breakpoints", answers);
    return true;
}

static bool find_line(struct dap_session *session, const json_t *item, struct stop_point *point,
                      struct diagnostics *errors)
{
    point->line = larger(0, dap_number(item, "line") + 1 - session->first_line);
    const struct test *test = session->target->debugger.recording.test;
    return (point->line && stop_point_bind_line(point, program_of(session), test)) ||
           diag_error(errors, NO_PLACE, "the program has no code from this line of the file on");
}

bool dap_set_breakpoints(struct dap_session *session, struct dap_request *request)
{
    const char *path = dap_text(json_object_get(request->arguments, "source"), "path");
    return path ? replace_points(session, request, STOP_POINT_LINE, path, find_line)
                : dap_refuse(request, "the source has no 'path'");
}

static void add_site(struct stop_point *point, struct anchor anchor)
{
    *VECTOR_ADD(point->sites) = (struct stop_site){anchor, LINE_LEVEL_LIMIT};
}

static bool find_label(struct dap_session *session, const json_t *item, struct stop_point *point,
                       struct diagnostics *errors)
{
    const char *name = dap_text(item, "name");
    struct anchor anchor;
    if (!argument_address(program_of(session), "breakpoint", name ? name : "", &anchor, errors)) {
        return false;
    }
    add_site(point, anchor);
    return true;
}

bool dap_set_function_breakpoints(struct dap_session *session, struct dap_request *request)
{
    return replace_points(session, request, STOP_POINT_LABEL, NULL, find_label);
}

static bool find_instruction(struct dap_session *session, const json_t *item,
                             struct stop_point *point, struct diagnostics *errors)
{
    struct anchor anchor;
    if (!dap_read_reference(session, dap_text(item, "instructionReference"), &anchor, errors)) {
        return false;
    }
    add_site(point, anchor_plus(anchor, dap_number(item, "offset")));
    return true;
}

bool dap_set_instruction_breakpoints(struct dap_session *session, struct dap_request *request)
{
    return replace_points(session, request, STOP_POINT_ADDRESS, NULL, find_instruction);
}

/* A data id is a length, an @ and a memory reference. */
static json_t *data_id_of(struct anchor anchor, int32_t length)
{
    json_t *reference = dap_reference_to(anchor);
    json_t *id = json_sprintf("%d@%s", (int)length, json_string_value(reference));
    json_decref(reference);
    return id;
}

bool dap_data_breakpoint_info(struct dap_session *session, struct dap_request *request)
{
    struct variable variable;
    if (!dap_find_variable(session, request, &variable)) {
        return false;
    }
    if (variable.kind == VARIABLE_REGISTER || !variable.length) {
        request->body =
            json_pack("{s:n, s:s}", "dataId", "description", "only memory can be watched");
        return true;
    }
    int32_t length = dap_number(request->arguments, "bytes");
    request->body = json_pack(
        "{s:o, s:s, s:[s, s, s]}", "dataId",
        data_id_of(variable.anchor, length > 0 ? length : (int32_t)variable.length), "description",
        dap_text(request->arguments, "name"), "accessTypes", "write", "read", "readWrite");
    return true;
}

static bool find_data(struct dap_session *session, const json_t *item, struct stop_point *point,
                      struct diagnostics *errors)
{
    const char *id = dap_text(item, "dataId");
    char *rest = NULL;
    long length = id ? strtol(id, &rest, 10) : 0;
    if (length < 1 || length > ADDRESS_COUNT || *rest != '@') {
        return diag_error(errors, NO_PLACE, "that is not a data id for 1 to 65536 bytes");
    }
    struct anchor anchor;
    if (!dap_read_reference(session, rest + 1, &anchor, errors)) {
        return false;
    }
    const char *access = dap_text(item, "accessType");
    point->length = length;
    point->on_read = access && strcmp(access, "write") != 0;
    point->on_write = !access || strcmp(access, "read") != 0;
    add_site(point, anchor);
    return true;
}

bool dap_set_data_breakpoints(struct dap_session *session, struct dap_request *request)
{
    return replace_points(session, request, STOP_POINT_DATA, NULL, find_data);
}

/* A failure always stops, so there are no filters. Clients send this all the same. */
bool dap_set_exception_breakpoints(struct dap_session *session, struct dap_request *request)
{
    (void)session;
    (void)request;
    return true;
}
