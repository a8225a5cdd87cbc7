/* The `launch` request: builds the program, and leaves it or one of its tests at entry. */
#include "editor/dap/session.h"

#include "base/file.h"
#include "project/assembly.h"
#include "project/machine.h"

#include <stdlib.h>

static const char *take_option(void *context, int code, const char *value)
{
    (void)code;
    struct dap_target *target = context;
    return checks_take_option(&target->unwanted_checks, value);
}

static bool read_options(struct dap_target *target, struct dap_request *request)
{
    const json_t *list = json_object_get(request->arguments, "args");
    size_t count = json_array_size(list);
    const char **words = memory_alloc((count + 1) * sizeof *words);
    bool is_list = !list || json_is_array(list);
    for (size_t i = 0; i < count && is_list; i++) {
        words[i] = json_string_value(json_array_get(list, i));
        is_list = words[i] != NULL;
    }
    struct project_options *options = &target->options;
    static const struct option long_options[] = {
        {"no-check", optional_argument, NULL, FIRST_COMMAND_OPTION}, {0}};
    struct extra_options extra = {
        .has_run_options = true, .long_options = long_options, .take = take_option};
    bool is_read = is_list && project_options_read(options, &extra, target, count, words);
    free(words);
    if (!is_list) {
        return dap_refuse(request, "'args' must be a list of strings");
    }
    if (!is_read) {
        return dap_refuse(request, "in 'args': %s", options->usage_error);
    }
    return (options->operand_count == 0 && !options->wants_help) ||
           dap_refuse(request, "'args' takes only options; the source goes in 'program'");
}

static const struct test *find_test(struct project *project, const char *name)
{
    const struct checks *checks = project->program.checks;
    for (size_t i = 0; checks && i < checks->tests.count; i++) {
        if (strcmp(checks->tests.items[i].name, name) == 0) {
            return &checks->tests.items[i];
        }
    }
    project_refuse(project, "there is no TEST \"%s\"", name);
    return NULL;
}

static bool load_test(struct dap_target *target, const char *path, const char *name)
{
    struct project *project = &target->project;
    const struct test *test =
        project_assemble(project, path, true) ? find_test(project, name) : NULL;
    if (!test) {
        return false;
    }
    target->tester.options = &target->tester_options;
    target->tester.program = &project->program;
    tester_choose(&target->tester, test);
    target->debugger.recording.test = test;
    target->debugger.recording.origin = &target->tester.origins[test->is_booted].run;
    return project_start_tests(project, &target->tester);
}

static bool load(struct dap_target *target, const char *path, const char *test)
{
    struct project *project = &target->project;
    target->tester_options.checks = ALL_CHECKS & ~target->unwanted_checks;
    target->debugger.recording.checks =
        target->tester_options.checks & (target->ignores_breakpoints ? ONLY_CRASH : ALL_CHECKS);
    target->debugger.recording.config = &project->machine;
    target->debugger.recording.program = &project->program;
    return (test ? load_test(target, path, test) : project_load(project, path)) &&
           debugger_start(&target->debugger, &project->diagnostics);
}

static bool build(struct dap_session *session, struct dap_target *target,
                  struct dap_request *request, const char *path)
{
    struct project *project = &target->project;
    target->context = session->host.context;
    target->context.options = &target->options;
    target->context.files = file_cache_create();
    target->context.printed = sink_into(&target->debugger.printed);
    project->context = &target->context;
    bool is_loaded = load(target, arena_printf(&project->arena, "%s", path),
                          dap_text(request->arguments, "test"));

    struct buffer messages = {0};
    dap_add_diagnostics(&project->diagnostics, &project->program.sources, &messages);
    const char *text = buffer_text(&messages);
    dap_add_output(session, "stderr", text);
    if (!is_loaded && project->usage_error) {
        dap_refuse(request, "%s", project->usage_error);
    } else if (!is_loaded) {
        dap_refuse(request, "%.*s", (int)messages.length - 1, text);
    }
    buffer_free(&messages);
    return is_loaded;
}

static bool check_arguments(const struct dap_session *session, struct dap_request *request,
                            const char *path)
{
    if (session->target) {
        return dap_refuse(request, "a program has already been launched");
    }
    if (!path) {
        return dap_refuse(request, "'program' must name a source or a disk image");
    }
    return !path_is_stream(path) ||
           dap_refuse(request, "'%s' is a device or a pipe, and not a file", path);
}

/* Breakpoints need the program's lines, so the client is not asked for them until now. */
bool dap_launch(struct dap_session *session, struct dap_request *request)
{
    const char *path = dap_text(request->arguments, "program");
    if (!check_arguments(session, request, path)) {
        return false;
    }
    struct dap_target *target = memory_alloc(sizeof *target);
    target->ignores_breakpoints = json_is_true(json_object_get(request->arguments, "noDebug"));
    if (!read_options(target, request) || !build(session, target, request, path)) {
        dap_target_free(target);
        return false;
    }
    target->stops_on_entry = json_is_true(json_object_get(request->arguments, "stopOnEntry")) &&
                             !target->ignores_breakpoints;
    session->target = target;
    if (json_is_true(json_object_get(request->arguments, "window"))) {
        dap_screen_open(session);
    }
    dap_add_event(session, "initialized", NULL);
    return true;
}

void dap_target_free(struct dap_target *target)
{
    if (!target) {
        return;
    }
    dap_screen_close(&target->screen);
    debugger_free(&target->debugger);
    tester_free(&target->tester);
    project_free(&target->project);
    if (target->context.files) {
        file_cache_free(target->context.files);
    }
    project_options_free(&target->options);
    free(target);
}
