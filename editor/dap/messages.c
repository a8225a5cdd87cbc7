/* The parts of messages that many requests share. */
#include "editor/dap/session.h"

#include "asm/core/library.h"
#include "base/extremes.h"
#include "base/file.h"
#include "base/host.h"

#include <stdlib.h>

bool dap_refuse(struct dap_request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(&request->errors, SEVERITY_ERROR, NO_PLACE, format, arguments);
    va_end(arguments);
    return false;
}

const char *dap_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && *text ? text : NULL;
}

int32_t dap_number(const json_t *object, const char *key)
{
    enum { LIMIT = 1 << 28 };
    return (int32_t)larger(-LIMIT,
                           smaller(json_integer_value(json_object_get(object, key)), LIMIT));
}

void dap_add_event(struct dap_session *session, const char *name, json_t *body)
{
    json_array_append_new(session->events, json_pack("{s:s, s:s, s:o*}", "type", "event", "event",
                                                     name, "body", body));
}

void dap_add_output(struct dap_session *session, const char *category, const char *text)
{
    if (*text) {
        dap_add_event(
            session, "output",
            json_pack("{s:s, s:o}", "category", category, "output", json_from_text(text)));
    }
}

void dap_add_diagnostics(const struct diagnostics *diagnostics, const struct sources *sources,
                         struct buffer *out)
{
    static const char *const severities[] = {
        [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
    VECTOR_EACH (diagnostic, diagnostics->all) {
        if (diagnostic->place != NO_PLACE) {
            position_add_column(sources_position(sources, diagnostic->place), out);
            buffer_add_text(out, ": ");
        }
        buffer_printf(out, "%s: %s\n", severities[diagnostic->severity], diagnostic->message);
    }
}

/*
 * The client cannot know which folder a relative path starts from. The library has no files, so the
 * client asks for one by its reference, which is its number among the sources.
 */
static json_t *describe_source(const struct sources *sources, const char *path)
{
    char *real_path = host_is_absolute(path) ? NULL : host_real_path(path);
    json_t *source = json_pack("{s:o, s:o}", "name", json_from_text(path_base_name(path)), "path",
                               json_from_text(real_path ? real_path : path));
    for (size_t i = 0; !real_path && library_at_path(path) && i < sources->all.count; i++) {
        if (strcmp(sources->all.items[i]->path, path) == 0) {
            json_object_set_new(source, "sourceReference", json_integer((json_int_t)i + 1));
            break;
        }
    }
    free(real_path);
    return source;
}

bool dap_source(struct dap_session *session, struct dap_request *request)
{
    const struct sources *sources = &session->target->project.program.sources;
    size_t index = (size_t)dap_number(request->arguments, "sourceReference") - 1;
    const struct library_source *source =
        index < sources->all.count ? library_at_path(sources->all.items[index]->path) : NULL;
    if (!source) {
        return dap_refuse(request, "only the sources of twin8's library are given by reference");
    }
    request->body = json_pack("{s:o}", "content", json_from_text(source->text));
    return true;
}

void dap_set_place(const struct dap_session *session, json_t *object, const char *source_key,
                   place_t place)
{
    if (place == NO_PLACE) {
        return;
    }
    const struct sources *sources = &session->target->project.program.sources;
    struct position position = sources_position(sources, place);
    json_object_set_new(object, source_key, describe_source(sources, position.path));
    json_object_set_new(object, "line", json_integer(position.line - 1 + session->first_line));
    json_object_set_new(object, "column",
                        json_integer(position.column - 1 + session->first_column));
}
