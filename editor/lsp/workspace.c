#include "editor/lsp/workspace.h"

#include "base/file.h"
#include "base/host.h"
#include "editor/lsp/uri.h"
#include "pack/cache.h"

#include <stdlib.h>

void workspace_start(struct lsp_workspace *workspace, const struct project_context *context)
{
    workspace->context = *context;
    workspace->context.files = file_cache_create_for_editor();
    workspace->context.pack_cache = pack_cache_create();
    workspace->context.printed = (struct sink){0};
    workspace->graph.context = &workspace->context;
}

const struct name *workspace_file(struct lsp_workspace *workspace, const json_t *uri)
{
    struct arena arena = {0};
    const char *path = uri_to_path(&arena, json_string_value(uri));
    const struct name *file = path ? file_cache_real_path(workspace->context.files, path) : NULL;
    arena_free(&arena);
    return file;
}

void workspace_add_root(struct lsp_workspace *workspace, json_t *uri)
{
    const struct name *folder = workspace_file(workspace, uri);
    if (folder) {
        *VECTOR_ADD(workspace->roots) = (struct lsp_root){json_incref(uri), folder};
    }
}

static const struct lsp_root *root_of(const struct lsp_workspace *workspace,
                                      const struct name *file)
{
    VECTOR_EACH (root, workspace->roots) {
        size_t length = root->folder->length;
        if (strncmp(file->text, root->folder->text, length) == 0 &&
            host_is_separator(file->text[length])) {
            return root;
        }
    }
    return NULL;
}

struct lsp_document *workspace_document(const struct lsp_workspace *workspace,
                                        const struct name *file)
{
    VECTOR_EACH (document, workspace->documents) {
        if ((*document)->file == file) {
            return *document;
        }
    }
    return NULL;
}

static void outdate_readers(struct lsp_workspace *workspace, const struct name *file)
{
    VECTOR_EACH (program, workspace->programs) {
        (*program)->is_outdated |= analysis_reads((*program)->analysis, file);
    }
    workspace->has_changed = true;
}

/* A build refuses an empty file, but in an editor it is only a start. */
void workspace_restore(struct lsp_workspace *workspace, const struct name *file)
{
    struct file_cache *files = workspace->context.files;
    const struct lsp_document *document = workspace_document(workspace, file);
    if (!document) {
        file_cache_drop_unsaved(files, file->text);
    } else if (document->text.length == 0) {
        file_cache_set_unsaved(files, file->text, "\n", 1);
    } else {
        file_cache_set_unsaved(files, file->text, document->text.bytes, document->text.length);
    }
}

static void note_text(struct lsp_workspace *workspace, struct lsp_document *document)
{
    workspace_restore(workspace, document->file);
    document->is_edited = true;
    outdate_readers(workspace, document->file);
}

void workspace_open(struct lsp_workspace *workspace, json_t *uri, const json_t *text,
                    json_int_t version)
{
    const struct name *file = workspace_file(workspace, uri);
    struct lsp_document *old = workspace_document(workspace, file);
    if (old) {
        workspace_close(workspace, old);
    }
    if (file) {
        struct lsp_document *document = memory_alloc(sizeof *document);
        *document = (struct lsp_document){json_incref(uri), file, .version = version};
        buffer_add(&document->text, json_string_value(text), json_string_length(text));
        *VECTOR_ADD(workspace->documents) = document;
        note_text(workspace, document);
    }
}

bool workspace_edit(struct lsp_workspace *workspace, struct lsp_document *document, json_t *change)
{
    const char *old = buffer_text(&document->text);
    const json_t *text = json_object_get(change, "text");
    const json_t *range = json_object_get(change, "range");
    size_t length = document->text.length;
    struct lsp_position from = {0};
    struct lsp_position to = {0};
    if (!json_is_string(text) ||
        (range && !(lsp_position_read(json_object_get(range, "start"), &from) &&
                    lsp_position_read(json_object_get(range, "end"), &to) &&
                    lsp_position_compare(from, to) <= 0))) {
        return false;
    }
    size_t end = range ? lsp_position_offset(old, length, to) : length;
    struct buffer edited = {0};
    buffer_reserve(&edited, length + json_string_length(text) + 1);
    buffer_add(&edited, old, lsp_position_offset(old, length, from));
    buffer_add(&edited, json_string_value(text), json_string_length(text));
    buffer_add(&edited, old + end, length - end);
    buffer_free(&document->text);
    document->text = edited;
    note_text(workspace, document);
    return true;
}

void workspace_close(struct lsp_workspace *workspace, struct lsp_document *document)
{
    file_cache_drop_unsaved(workspace->context.files, document->file->text);
    outdate_readers(workspace, document->file);
    size_t kept = 0;
    VECTOR_EACH (each, workspace->documents) {
        if (*each != document) {
            workspace->documents.items[kept++] = *each;
        }
    }
    workspace->documents.count = kept;
    json_decref(document->uri);
    buffer_free(&document->text);
    free(document);
}

/* A file that was its own main file, or that had errors, may now have a better one. */
void workspace_refresh(struct lsp_workspace *workspace)
{
    file_cache_refresh(workspace->context.files);
    include_graph_free(&workspace->graph);
    VECTOR_EACH (program, workspace->programs) {
        (*program)->is_outdated = true;
    }
    VECTOR_EACH (each, workspace->documents) {
        const struct lsp_program *program = (*each)->program;
        if (program && (program->analysis->recipe.main == (*each)->file ||
                        analysis_error_count(program->analysis) > 0)) {
            (*each)->program = NULL;
        }
    }
    workspace->has_changed = true;
}

static const struct name *folder_of(struct lsp_workspace *workspace, const struct name *file)
{
    struct arena arena = {0};
    int length = path_base_name(file->text) - file->text;
    const char *path = arena_printf(&arena, "%.*s.", length, file->text);
    const struct name *folder = file_cache_real_path(workspace->context.files, path);
    arena_free(&arena);
    return folder;
}

struct include_graph *workspace_graph(struct lsp_workspace *workspace, const struct name *file)
{
    VECTOR_EACH (root, workspace->roots) {
        include_graph_read(&workspace->graph, root->folder);
    }
    if (file && !root_of(workspace, file)) {
        include_graph_read(&workspace->graph, folder_of(workspace, file));
    }
    return &workspace->graph;
}

static void set_analysis(struct lsp_program *program, struct lsp_analysis *analysis)
{
    if (analysis_error_count(analysis) == 0 || analysis_error_count(program->analysis) == 0) {
        analysis_free(program->last_good);
        program->last_good = NULL;
    }
    if (analysis_error_count(analysis) > 0 && analysis_error_count(program->analysis) == 0) {
        program->last_good = program->analysis;
    } else {
        analysis_free(program->analysis);
    }
    program->analysis = analysis;
    program->is_outdated = false;
}

/* Until a source has an instruction, its syntax is only a guess. */
static bool is_recipe_proven(const struct lsp_analysis *analysis)
{
    VECTOR_EACH (emission, analysis->emissions) {
        if (emission->is_instruction) {
            return true;
        }
    }
    return false;
}

static void update_program(struct lsp_workspace *workspace, struct lsp_program *program)
{
    const struct lsp_analysis *old = program->analysis;
    if (!program->is_outdated) {
        return;
    }
    if (is_recipe_proven(old) || (program->last_good && is_recipe_proven(program->last_good))) {
        set_analysis(program, analysis_create(&workspace->context, old->recipe));
    } else {
        set_analysis(program, main_files_analyse(&workspace->context, old->recipe.main));
    }
}

static struct lsp_program *adopt(struct lsp_workspace *workspace, struct lsp_analysis *analysis)
{
    VECTOR_EACH (program, workspace->programs) {
        if ((*program)->analysis->recipe.main == analysis->recipe.main) {
            set_analysis(*program, analysis);
            return *program;
        }
    }
    struct lsp_program *program = memory_alloc(sizeof *program);
    program->analysis = analysis;
    *VECTOR_ADD(workspace->programs) = program;
    return program;
}

/* Of a file's programs, one whose main file is open is the one that is being worked on. */
static struct lsp_program *find_program(struct lsp_workspace *workspace, const struct name *file)
{
    struct lsp_analysis *chosen = main_files_choose(workspace_graph(workspace, file), file);
    const struct name *main = chosen->recipe.main;
    bool is_orphan = main == file && main_files_is_top(&workspace->graph, file);
    VECTOR_EACH (each, workspace->documents) {
        struct lsp_program *program = (*each)->program;
        if (program && !chosen->is_listing && analysis_source(program->analysis, file) &&
            program->analysis->recipe.main != file &&
            (is_orphan || !analysis_reads(program->analysis, main))) {
            analysis_free(chosen);
            return program;
        }
    }
    struct lsp_program *program = adopt(workspace, chosen);
    program->disk_source =
        chosen->is_listing ? main_files_find_disk_source(&workspace->graph, file) : NULL;
    return program;
}

/* An error may have stopped the assembly before the file was reached. */
static bool belongs(const struct lsp_document *document)
{
    const struct lsp_program *program = document->program;
    return program && (analysis_reads(program->analysis, document->file) ||
                       analysis_error_count(program->analysis) > 0);
}

static void drop_unused_programs(struct lsp_workspace *workspace)
{
    size_t kept = 0;
    VECTOR_EACH (program, workspace->programs) {
        bool is_used = false;
        VECTOR_EACH (document, workspace->documents) {
            is_used |= (*document)->program == *program;
        }
        if (is_used) {
            workspace->programs.items[kept++] = *program;
        } else {
            analysis_free((*program)->analysis);
            analysis_free((*program)->last_good);
            free(*program);
        }
    }
    workspace->programs.count = kept;
}

void workspace_update(struct lsp_workspace *workspace)
{
    VECTOR_EACH (document, workspace->documents) {
        if ((*document)->program) {
            update_program(workspace, (*document)->program);
        }
    }
    VECTOR_EACH (document, workspace->documents) {
        if (!belongs(*document)) {
            (*document)->program = find_program(workspace, (*document)->file);
        }
    }
    drop_unused_programs(workspace);
}

/* A root may be reached by a link, and the editor knows its files by that way. */
json_t *workspace_uri(const struct lsp_workspace *workspace, const struct name *file)
{
    const struct lsp_document *document = workspace_document(workspace, file);
    if (document) {
        return json_incref(document->uri);
    }
    const struct lsp_root *root = root_of(workspace, file);
    struct buffer text = {0};
    if (root) {
        buffer_add_text(&text, json_string_value(root->uri));
        text.length -= text.bytes[text.length - 1] == '/';
        uri_add_path(&text, file->text + root->folder->length);
    } else {
        uri_add_file(&text, file->text);
    }
    json_t *uri = json_string(buffer_text(&text));
    buffer_free(&text);
    return uri;
}

json_t *workspace_location_json(const struct lsp_workspace *workspace, struct lsp_location location)
{
    return json_pack("{soso}", "uri", workspace_uri(workspace, location.file), "range",
                     lsp_range_json(location));
}

void workspace_free(struct lsp_workspace *workspace)
{
    while (workspace->documents.count) {
        workspace_close(workspace, workspace->documents.items[0]);
    }
    drop_unused_programs(workspace);
    VECTOR_EACH (root, workspace->roots) {
        json_decref(root->uri);
    }
    free(workspace->roots.items);
    free(workspace->documents.items);
    free(workspace->programs.items);
    include_graph_free(&workspace->graph);
    file_cache_free(workspace->context.files);
    pack_cache_free(workspace->context.pack_cache);
}
