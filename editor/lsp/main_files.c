#include "editor/lsp/main_files.h"

#include "asm/core/assemble.h"
#include "base/file.h"
#include "base/host.h"
#include "project/outline.h"

#include <stdlib.h>
#include <strings.h>

/* They keep a workspace such as a home folder from taking long. */
enum { FOLDER_DEPTH_LIMIT = 12, ENTRY_LIMIT = 50000 };

/* How far above a main file its working folder is sought. */
enum { ANCESTOR_LIMIT = 8 };

struct include_edge {
    const struct name *includer;
    const char *name;             /* as it is written, in the arena of `base_names` */
    const struct name *base_name; /* its key, which is the same in any case */
};

static bool has_source_suffix(const char *path)
{
    static const char *const suffixes[] = {".6502", ".a",   ".asm", ".beebasm", ".h",
                                           ".i",    ".inc", ".s",   ".z80",     ".z80s"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (path_has_suffix(path, suffixes[i])) {
            return true;
        }
    }
    return false;
}

static const struct name *base_name_key(struct include_graph *graph, const char *path)
{
    const char *name = path_base_name(path);
    const char *backslash = strrchr(name, '\\');
    graph->base_names.ignores_case = true;
    return names_intern_text(&graph->base_names, backslash ? backslash + 1 : name)->key;
}

bool file_list_add(file_list *list, const struct name *file)
{
    VECTOR_EACH (each, *list) {
        if (*each == file) {
            return false;
        }
    }
    *VECTOR_ADD(*list) = file;
    return true;
}

static void read_source(struct include_graph *graph, const char *path)
{
    struct file_cache *files = graph->context->files;
    const struct buffer *text = file_cache_read(files, path, NULL);
    if (!text) {
        return;
    }
    const struct name *file = file_cache_real_path(files, path);
    *VECTOR_ADD(graph->sources) = file;
    size_t at = 0;
    for (const char *name; (name = outline_next_include(&graph->base_names.arena, text, &at));) {
        *VECTOR_ADD(graph->edges) = (struct include_edge){file, name, base_name_key(graph, name)};
    }
}

struct folder_entries {
    struct arena *arena;
    const char *folder;
    VECTOR(const char *) paths;
};

static void note_entry(void *context, const char *name)
{
    struct folder_entries *entries = context;
    if (name[0] != '.' && strcmp(name, "node_modules") != 0) {
        *VECTOR_ADD(entries->paths) = arena_printf(entries->arena, "%s/%s", entries->folder, name);
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* In order of name, so that every host makes the same choices. Links to folders are not followed.
 */
static void read_folder(struct include_graph *graph, const char *folder, int depth, int *room)
{
    struct arena arena = {0};
    struct folder_entries entries = {&arena, .folder = folder};
    provider_list(NULL, folder, (struct folder_visitor){note_entry, &entries});
    if (entries.paths.count) {
        qsort(entries.paths.items, entries.paths.count, sizeof(const char *), compare_paths);
    }
    for (size_t i = 0; i < entries.paths.count && --*room > 0; i++) {
        const char *path = entries.paths.items[i];
        struct stat status;
        if (host_link_status(path, &status) && S_ISDIR(status.st_mode)) {
            if (depth < FOLDER_DEPTH_LIMIT) {
                read_folder(graph, path, depth + 1, room);
            }
        } else if (has_source_suffix(path)) {
            read_source(graph, path);
        }
    }
    free(entries.paths.items);
    arena_free(&arena);
}

void include_graph_read(struct include_graph *graph, const struct name *folder)
{
    if (file_list_add(&graph->folders, folder)) {
        int room = ENTRY_LIMIT;
        read_folder(graph, folder->text, 0, &room);
    }
}

void include_graph_free(struct include_graph *graph)
{
    names_free(&graph->base_names);
    free(graph->folders.items);
    free(graph->sources.items);
    free(graph->edges.items);
    *graph = (struct include_graph){.context = graph->context};
}

/* Whether the path ends with the name's folders, back to its start or to a `.` or `..`. */
static bool could_name(const char *name, const char *path)
{
    size_t left = strlen(name);
    for (size_t end = strlen(path); left > 0 && end > 0; left--, end--) {
        bool is_separator = name[left - 1] == '/' || name[left - 1] == '\\';
        if (is_separator && left >= 2 && name[left - 2] == '.') {
            return true;
        }
        if (is_separator ? !host_is_separator(path[end - 1])
                         : strncasecmp(name + left - 1, path + end - 1, 1) != 0) {
            return false;
        }
    }
    return left == 0;
}

/* The next edge that may lead to the file, from a `last` of NULL. */
static const struct include_edge *
next_includer(struct include_graph *graph, const struct name *file, const struct include_edge *last)
{
    const struct name *key = base_name_key(graph, file->text);
    for (size_t i = last ? last - graph->edges.items + 1 : 0; i < graph->edges.count; i++) {
        const struct include_edge *edge = &graph->edges.items[i];
        if (edge->base_name == key && edge->includer != file &&
            could_name(edge->name, file->text)) {
            return edge;
        }
    }
    return NULL;
}

bool main_files_is_top(struct include_graph *graph, const struct name *file)
{
    return !next_includer(graph, file, NULL);
}

/* By its name, such as romtest.asm, it is there to try out what it includes. */
static bool is_test_driver(const struct name *file)
{
    for (const char *at = path_base_name(file->text); *at; at++) {
        if (strncasecmp(at, "test", strlen("test")) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_only_in_test_drivers(struct include_graph *graph, const struct name *file)
{
    const struct include_edge *edge = next_includer(graph, file, NULL);
    while (edge && is_test_driver(edge->includer)) {
        edge = next_includer(graph, file, edge);
    }
    return !edge;
}

bool main_files_find(struct include_graph *graph, const struct name *file, file_list *found)
{
    file_list chain = {0};
    *VECTOR_ADD(chain) = file;
    size_t done = 0;
    for (; done < chain.count && done < CANDIDATE_LIMIT; done++) {
        const struct name *included = chain.items[done];
        file_list_add(found, included);
        for (const struct include_edge *edge = NULL;
             (edge = next_includer(graph, included, edge));) {
            file_list_add(&chain, edge->includer);
        }
    }
    free(chain.items);
    return done == chain.count;
}

static size_t count_errors_of(const struct lsp_analysis *analysis, enum diagnostic_id id)
{
    size_t count = 0;
    VECTOR_EACH (diagnostic, analysis->project.diagnostics.all) {
        count += diagnostic->id == id;
    }
    return count;
}

static size_t count_instructions(const struct lsp_analysis *analysis)
{
    size_t count = 0;
    VECTOR_EACH (emission, analysis->emissions) {
        count += emission->is_instruction;
    }
    return count;
}

/* Leaves the better in `best`, and frees the other. */
static void keep_better(struct lsp_analysis **best, struct lsp_analysis *other, bool is_better)
{
    analysis_free(is_better ? *best : other);
    *best = is_better ? other : *best;
}

/* Many projects name their files from the top of their tree, and are built from there. */
static void try_folders(const struct project_context *context, struct lsp_analysis **best)
{
    struct lsp_recipe recipe = (*best)->recipe;
    struct arena arena = {0};
    const char *path = recipe.main->text;
    for (int i = 0; i <= ANCESTOR_LIMIT && count_errors_of(*best, DIAG_FILE) > 0; i++) {
        size_t length = path_base_name(path) - path;
        if (length <= 1) {
            break;
        }
        path = arena_copy(&arena, path, length - 1);
        recipe.folder = file_cache_real_path(context->files, path);
        struct lsp_analysis *other = analysis_create(context, recipe);
        keep_better(best, other, other->project.inputs.count > (*best)->project.inputs.count);
    }
    arena_free(&arena);
}

static struct lsp_analysis *analyse_for(const struct project_context *context,
                                        const struct name *main, enum target guess)
{
    struct lsp_analysis *best = analysis_create(context, (struct lsp_recipe){main, .guess = guess});
    try_folders(context, &best);
    return best;
}

/* In the wrong syntax, hardly a line is an instruction. */
struct lsp_analysis *main_files_analyse(const struct project_context *context,
                                        const struct name *main)
{
    struct lsp_analysis *best = analyse_for(context, main, TARGET_BBC);
    if (analysis_error_count(best) > 0 && !best->project.is_target_named &&
        target_from_suffix(main->text) == TARGET_NONE) {
        struct lsp_analysis *sam = analyse_for(context, main, TARGET_SAM);
        size_t ours = count_instructions(best);
        size_t theirs = count_instructions(sam);
        bool has_fewer_errors = analysis_error_count(sam) < analysis_error_count(best);
        keep_better(&best, sam, theirs > ours || (theirs == ours && has_fewer_errors));
    }
    return best;
}

/* What is kept of a candidate's analysis. */
struct main_candidate {
    struct lsp_recipe recipe;
    bool is_top;
    size_t error_count;
    uint32_t start;
    uint32_t end;
    size_t file_count;
};

typedef VECTOR(struct main_candidate) main_candidates;

static void try_candidate(struct include_graph *graph, const struct name *main,
                          const struct name *file, main_candidates *candidates)
{
    struct lsp_analysis *analysis = main_files_analyse(graph->context, main);
    const struct program *program = &analysis->project.program;
    if (analysis_reads(analysis, file)) {
        *VECTOR_ADD(*candidates) = (struct main_candidate){
            .recipe = analysis->recipe,
            .is_top = main_files_is_top(graph, main) ||
                      (analysis_error_count(analysis) == 0 && is_only_in_test_drivers(graph, main)),
            .error_count = analysis_error_count(analysis),
            .start = program->start,
            .end = program->end,
            .file_count = program->files.count,
        };
    }
    analysis_free(analysis);
}

/* It is a whole program if nothing includes it, or if what does so adds only such things as tests.
 */
static bool is_whole(const struct main_candidate *candidate, const main_candidates *all)
{
    VECTOR_EACH (top, *all) {
        if (top->is_top && top->start == candidate->start && top->end == candidate->end &&
            top->file_count == candidate->file_count &&
            top->error_count >= candidate->error_count) {
            return true;
        }
    }
    return candidate->file_count > 0 && candidate->error_count == 0;
}

static bool is_better_main(const struct main_candidate *candidate,
                           const struct main_candidate *best)
{
    if (candidate->error_count != best->error_count) {
        return candidate->error_count < best->error_count;
    }
    return is_test_driver(best->recipe.main) && !is_test_driver(candidate->recipe.main);
}

struct lsp_analysis *main_files_choose(struct include_graph *graph, const struct name *file)
{
    if (main_files_is_top(graph, file) || path_has_suffix(file->text, ".bas")) {
        return main_files_analyse(graph->context, file);
    }
    file_list mains = {0};
    main_candidates candidates = {0};
    main_files_find(graph, file, &mains);
    VECTOR_EACH (main, mains) {
        try_candidate(graph, *main, file, &candidates);
    }
    const struct main_candidate *best = NULL;
    VECTOR_EACH (candidate, candidates) {
        if (is_whole(candidate, &candidates) && (!best || is_better_main(candidate, best))) {
            best = candidate;
        }
    }
    struct lsp_analysis *analysis = best ? analysis_create(graph->context, best->recipe)
                                         : main_files_analyse(graph->context, file);
    free(candidates.items);
    free(mains.items);
    return analysis;
}

const struct name *main_files_find_disk_source(struct include_graph *graph,
                                               const struct name *listing)
{
    const struct name *main = NULL;
    for (size_t i = 0; !main && i < graph->sources.count; i++) {
        const struct name *source = graph->sources.items[i];
        const struct buffer *text = file_cache_read(graph->context->files, source->text, NULL);
        if (source != listing && text && text->length &&
            strstr((const char *)text->bytes, path_base_name(listing->text))) {
            struct lsp_analysis *analysis = main_files_choose(graph, source);
            main = analysis_reads(analysis, listing) ? analysis->recipe.main : NULL;
            analysis_free(analysis);
        }
    }
    return main;
}
