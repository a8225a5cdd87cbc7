/* What an editor needs in order to run a document's program, or the workspace's tests. */
#include "asm/testing/checks.h"
#include "editor/lsp/requests.h"
#include "verify/reports/json.h"

#include <strings.h>

/* The main file, and the options that stand for what the server worked out about it. */
static json_t *launch_json(const struct lsp_workspace *workspace,
                           const struct lsp_analysis *analysis)
{
    const struct lsp_recipe *recipe = &analysis->recipe;
    const struct project *project = &analysis->project;
    json_t *arguments = json_array();
    if (!project->is_target_named && target_from_suffix(recipe->main->text) == TARGET_NONE) {
        json_array_append_new(arguments, json_string("--machine"));
        json_array_append_new(arguments, json_string(target_name(project->target)));
    }
    if (recipe->folder) {
        json_array_append_new(arguments, json_string("-I"));
        json_array_append_new(arguments, json_from_text(recipe->folder->text));
    }
    const char *syntax = analysis->syntax.family == SYNTAX_ZILOG ? "zilog" : "acorn";
    return json_pack("{sososs}", "uri", workspace_uri(workspace, recipe->main), "args", arguments,
                     "syntax", analysis->is_listing ? "basic" : syntax);
}

json_t *lsp_main_file(struct lsp_request *request)
{
    struct lsp_workspace *workspace = request->workspace;
    const struct name *disk_source = request->document->program->disk_source;
    if (!disk_source) {
        return launch_json(workspace, request->analysis);
    }
    struct lsp_analysis *analysis = main_files_analyse(&workspace->context, disk_source);
    json_t *result = launch_json(workspace, analysis);
    analysis_free(analysis);
    return result;
}

static bool mentions_test(struct lsp_workspace *workspace, const struct name *file)
{
    static const char word[] = "ENDTEST";
    const struct buffer *text = file_cache_read(workspace->context.files, file->text, NULL);
    for (size_t at = 0; text && at < text->length; at++) {
        const char *here = (const char *)text->bytes + at;
        if ((*here | 0x20) == 'e' && strncasecmp(here, word, strlen(word)) == 0) {
            return true;
        }
    }
    return false;
}

/* A test that several programs include is listed once, under the one that its file belongs to. */
static void add_tests(struct lsp_workspace *workspace, const struct name *file, json_t *list)
{
    struct lsp_analysis *analysis = main_files_choose(&workspace->graph, file);
    const struct checks *checks = analysis->project.program.checks;
    for (size_t i = 0; checks && i < checks->tests.count; i++) {
        const struct test *test = &checks->tests.items[i];
        struct source_range range = {test->place, test->place};
        struct lsp_location location = analysis_location(analysis, range);
        if (location.file == file) {
            json_array_append_new(list, json_pack("{sososo}", "name", json_from_text(test->name),
                                                  "location",
                                                  workspace_location_json(workspace, location),
                                                  "program", launch_json(workspace, analysis)));
        }
    }
    analysis_free(analysis);
}

json_t *lsp_tests(struct lsp_request *request)
{
    struct lsp_workspace *workspace = request->workspace;
    json_t *list = json_array();
    VECTOR_EACH (file, workspace_graph(workspace, NULL)->sources) {
        if (mentions_test(workspace, *file)) {
            add_tests(workspace, *file, list);
        }
    }
    return list;
}
