/* The requests that show and set variables and expressions. */
#include "editor/dap/session.h"

#include <stdlib.h>

void dap_forget_variables(struct dap_session *session)
{
    free(session->references.items);
    session->references = (variable_list){0};
    arena_free(&session->variable_arena);
    session->variable_arena = (struct arena){0};
}

static int reference_to(struct dap_session *session, const struct variable *variable)
{
    if (!variable_has_children(variable)) {
        return 0;
    }
    *VECTOR_ADD(session->references) = *variable;
    return (int)session->references.count;
}

/* The machine has one set of registers, so every frame has the same scopes. */
bool dap_scopes(struct dap_session *session, struct dap_request *request)
{
    json_t *scopes = json_array();
    for (int kind = 0; kind < VARIABLE_ROOT_COUNT; kind++) {
        if (!variable_root_applies(&session->target->debugger, kind)) {
            continue;
        }
        struct variable root = variable_root(kind);
        json_array_append_new(scopes, json_pack("{s:s, s:i, s:b, s:s*}", "name", root.name,
                                                "variablesReference", reference_to(session, &root),
                                                "expensive", false, "presentationHint",
                                                kind == VARIABLE_REGISTERS ? "registers" : NULL));
    }
    request->body = json_pack("{s:o}", "scopes", scopes);
    return true;
}

/* A register of 16 bits refers to the memory that it points at. */
static json_t *memory_of(const struct debugger *debugger, const struct variable *variable)
{
    if (variable->kind != VARIABLE_REGISTER) {
        return variable->length ? dap_reference_to(variable->anchor) : NULL;
    }
    uint16_t value = machine_register(debugger->playhead.machine, variable->name);
    return variable->length == 2 ? dap_reference_to((struct anchor){.address = value}) : NULL;
}

static json_t *describe(struct dap_session *session, const struct variable *variable,
                        const char *value_key)
{
    struct debugger *debugger = &session->target->debugger;
    struct buffer value = {0};
    variable_add_value(debugger, variable, &value);
    json_t *object = json_pack("{s:o, s:i, s:o*}", value_key, json_from_text(buffer_text(&value)),
                               "variablesReference", reference_to(session, variable),
                               "memoryReference", memory_of(debugger, variable));
    if (variable->kind == VARIABLE_TEXT) {
        json_object_set_new(object, "presentationHint",
                            json_pack("{s:[s]}", "attributes", "readOnly"));
    }
    buffer_free(&value);
    return object;
}

static bool list_children(struct dap_session *session, struct dap_request *request,
                          variable_list *children)
{
    int32_t reference = dap_number(request->arguments, "variablesReference");
    if (reference < 1 || (size_t)reference > session->references.count) {
        return dap_refuse(request, "there is no such variablesReference at this stop");
    }
    *children =
        variable_children(&session->target->debugger, &session->references.items[reference - 1],
                          &session->variable_arena);
    return true;
}

bool dap_variables(struct dap_session *session, struct dap_request *request)
{
    variable_list children = {0};
    if (!list_children(session, request, &children)) {
        return false;
    }
    json_t *list = json_array();
    VECTOR_EACH (child, children) {
        json_t *object = describe(session, child, "value");
        json_object_set_new(object, "name", json_from_text(child->name));
        json_array_append_new(list, object);
    }
    request->body = json_pack("{s:o}", "variables", list);
    free(children.items);
    return true;
}

static bool read_expression(struct dap_session *session, struct dap_request *request,
                            const char *key, struct variable *variable)
{
    enum { EXPRESSION_LENGTH_LIMIT = 1000 };
    const char *text = dap_text(request->arguments, key);
    if (!text || strlen(text) > EXPRESSION_LENGTH_LIMIT) {
        return dap_refuse(request, "'%s' must be a text of 1 to %d bytes", key,
                          EXPRESSION_LENGTH_LIMIT);
    }
    return variable_of_expression(&session->target->debugger, text, &session->variable_arena,
                                  variable, &request->errors);
}

bool dap_find_variable(struct dap_session *session, struct dap_request *request,
                       struct variable *variable)
{
    if (!dap_number(request->arguments, "variablesReference")) {
        return read_expression(session, request, "name", variable);
    }
    const char *name = dap_text(request->arguments, "name");
    variable_list children = {0};
    if (!list_children(session, request, &children)) {
        return false;
    }
    bool is_found = false;
    VECTOR_EACH (child, children) {
        if (name && !is_found && strcmp(child->name, name) == 0) {
            *variable = *child;
            is_found = true;
        }
    }
    free(children.items);
    return is_found || dap_refuse(request, "there is no variable of that name");
}

bool dap_evaluate(struct dap_session *session, struct dap_request *request)
{
    struct variable variable = {0};
    if (!read_expression(session, request, "expression", &variable)) {
        return false;
    }
    request->body = describe(session, &variable, "result");
    return true;
}

/* A new PC or paging changes the stack, and any register may be part of another. */
static bool set(struct dap_session *session, struct dap_request *request,
                const struct variable *variable)
{
    const char *value = dap_text(request->arguments, "value");
    if (!variable_set(&session->target->debugger, variable, value ? value : "", &request->errors)) {
        return false;
    }
    request->body = describe(session, variable, "value");
    dap_add_event(session, "invalidated", json_pack("{s:[s]}", "areas", "all"));
    dap_refresh_memory_views(session);
    return true;
}

bool dap_set_variable(struct dap_session *session, struct dap_request *request)
{
    struct variable variable = {0};
    return dap_find_variable(session, request, &variable) && set(session, request, &variable);
}

bool dap_set_expression(struct dap_session *session, struct dap_request *request)
{
    struct variable variable = {0};
    return read_expression(session, request, "expression", &variable) &&
           set(session, request, &variable);
}
