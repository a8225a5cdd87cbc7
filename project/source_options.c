#include "project/source_options.h"

#include "asm/core/file_search.h"
#include "asm/core/limits.h"
#include "base/file.h"
#include "base/names.h"
#include "project/first_line.h"
#include "project/outline.h"

#include <stdlib.h>
#include <string.h>

/* Deeper than any real project. It ends a file that includes itself by ever longer paths. */
enum { DEPTH_LIMIT = 32 };

/* A file whose first line gives options. */
struct file_with_options {
    const char *path;
    int depth;
    setting_list settings; /* in the project's arena */
    const char *fault;     /* in the line; it counts only if the line is adopted */
};

struct include_walk {
    struct project *project;
    struct asm_options search; /* only its files and include folders */
    struct file_finder finder;
    struct names seen;                      /* paths */
    VECTOR(struct file_with_options) files; /* each after those that it includes */
};

/* They go in front, as an included file's settings will. */
static void add_folders(struct include_walk *walk, const setting_list *settings)
{
    for (size_t i = settings->count; i-- > 0;) {
        if (settings->items[i].code == 'I') {
            *VECTOR_ADD(walk->search.include_folders) = NULL;
            const char **folders = walk->search.include_folders.items;
            memmove(folders + 1, folders,
                    (walk->search.include_folders.count - 1) * sizeof *folders);
            folders[0] = settings->items[i].value;
        }
    }
}

/* A tokenised COMET file has no first line to speak of, but says as much by being one. */
static void read_settings(struct arena *arena, const struct buffer *text,
                          struct file_with_options *file)
{
    struct first_line line = first_line_read(arena, text);
    if (line.words) {
        file->fault = options_read_first_line(arena, file->path, line.word_count, line.words,
                                              &file->settings);
    } else if (line.is_binary && path_has_suffix(file->path, ".S")) {
        *VECTOR_ADD(file->settings) = (struct setting){OPTION_MACHINE, target_name(TARGET_SAM)};
        *VECTOR_ADD(file->settings) = (struct setting){OPTION_SYNTAX, dialect_name(DIALECT_COMET)};
    }
    arena_adopt(arena, file->settings.items);
}

static void visit(struct include_walk *walk, const char *path, int depth);

/* An included pipe or device is left unread: the INCLUDE may be in a false IF. */
static void visit_includes(struct include_walk *walk, const char *path, const struct buffer *text,
                           int depth)
{
    struct arena *arena = &walk->project->arena;
    size_t first_file = walk->files.count;
    size_t at = 0;
    for (const char *name; (name = outline_next_include(arena, text, &at));) {
        const char *included = file_finder_find(&walk->finder, arena, name, path);
        if (included && !file_cache_is_stream(walk->project->context->files, included)) {
            visit(walk, included, depth + 1);
        }
    }

    /* A program keeps its own options, whatever its libraries would use on their own. */
    if (walk->files.count > first_file && !outline_is_wrapper(text)) {
        walk->files.count = first_file;
    }
}

static bool is_first_visit(struct include_walk *walk, const char *path)
{
    size_t count = walk->seen.count;
    names_intern_text(&walk->seen, path);
    return walk->seen.count > count;
}

/* If a file cannot be read, the assembler will say why. */
static void visit(struct include_walk *walk, const char *path, int depth)
{
    if (depth > DEPTH_LIMIT || !is_first_visit(walk, path)) {
        return;
    }
    const struct buffer *text = file_cache_read(walk->project->context->files, path, NULL);
    if (!text) {
        return;
    }
    struct file_with_options file = {.path = path, .depth = depth};
    read_settings(&walk->project->arena, text, &file);
    add_folders(walk, &file.settings);
    visit_includes(walk, path, text, depth);
    if (file.settings.count || file.fault) {
        *VECTOR_ADD(walk->files) = file;
    }
}

/* The file that has settled an option so far, and one beside it that would have it otherwise. */
struct option_choice {
    const struct file_with_options *chooser;
    const char *value;
    const struct file_with_options *rival;
};

static void note_choice(struct option_choice *choice, const struct file_with_options *file,
                        const char *value)
{
    if (!value) {
        return;
    }
    if (!choice->chooser || file->depth < choice->chooser->depth) {
        *choice = (struct option_choice){file, value, NULL};
    } else if (strcmp(value, choice->value) != 0) {
        choice->rival = file;
    }
}

static bool check_choice(struct project *project, const struct option_choice *choice,
                         const char *option)
{
    return !choice->rival ||
           diag_error(&project->diagnostics, NO_PLACE,
                      "the first lines of '%s' and '%s' differ in %s; give it in the file that "
                      "includes them",
                      choice->chooser->path, choice->rival->path, option);
}

/* An included listing is still read as BASIC, and a file is added to a disk only once. */
static bool is_adopted(const setting_list *adopted, const struct file_with_options *file,
                       struct setting setting)
{
    if (setting.code == OPTION_SYNTAX && file->depth > 0 &&
        dialect_from_name(setting.value) == DIALECT_BASIC) {
        return false;
    }
    VECTOR_EACH (earlier, *adopted) {
        if (setting.code == OPTION_ADD && earlier->code == OPTION_ADD &&
            strcmp(earlier->value, setting.value) == 0) {
            return false;
        }
    }
    return true;
}

/* Returns the --syntax that it adopts, or NULL. */
static const char *adopt(setting_list *adopted, const struct file_with_options *file)
{
    const char *syntax = NULL;
    VECTOR_EACH (setting, file->settings) {
        if (is_adopted(adopted, file, *setting)) {
            *VECTOR_ADD(*adopted) = *setting;
            syntax = setting->code == OPTION_SYNTAX ? setting->value : syntax;
        }
    }
    return syntax;
}

static bool merge(const struct include_walk *walk, struct source_options *gathered)
{
    struct project *project = walk->project;
    struct option_choice machine = {0};
    struct option_choice syntax = {0};
    bool is_read = true;
    VECTOR_EACH (file, walk->files) {
        if (file->fault) {
            is_read =
                diag_error(&project->diagnostics, NO_PLACE, "%s:1: %s", file->path, file->fault);
        }
        note_choice(&machine, file, settings_find(&file->settings, OPTION_MACHINE));
        note_choice(&syntax, file, adopt(&gathered->settings, file));
    }
    gathered->target = machine.value ? target_from_name(machine.value) : TARGET_NONE;
    return is_read &&
           (project->target != TARGET_NONE || check_choice(project, &machine, "--machine")) &&
           (settings_find(&project->context->options->settings, OPTION_SYNTAX) ||
            check_choice(project, &syntax, "--syntax"));
}

bool source_options_gather(struct project *project, const char *path,
                           struct source_options *gathered)
{
    struct include_walk walk = {
        .project = project,
        .search.files = file_cache_provider(project->context->files),
    };
    struct limits limits = {0};
    walk.finder = (struct file_finder){.options = &walk.search, .limits = &limits};
    add_folders(&walk, &project->context->options->settings);
    visit(&walk, path, 0);
    bool is_read = merge(&walk, gathered);
    if (!is_read) {
        /* No assembly will list them, and one of them is the file to mend. */
        VECTOR_EACH (file, walk.files) {
            project_note_input(project, file->path);
        }
    }
    free(walk.files.items);
    file_finder_free(&walk.finder);
    names_free(&walk.seen);
    asm_options_free(&walk.search);
    return is_read;
}
