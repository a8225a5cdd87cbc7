#include "project/project.h"

#include <stdlib.h>

void project_note_input(struct project *project, const char *path)
{
    *VECTOR_ADD(project->inputs) = path;
}

bool project_read_input(struct project *project, const char *path, struct buffer *contents)
{
    project_note_input(project, path);
    bool is_read = provider_read(file_cache_provider(project->context->files), path, contents,
                                 &project->diagnostics, NO_PLACE);
    arena_adopt(&project->arena, contents->bytes);
    return is_read;
}

struct warning_policy project_warning_policy(const struct project *project)
{
    struct warning_policy policy = project->warnings;
    VECTOR_EACH (setting, project->context->options->settings) {
        if (setting->code == 'W') {
            warning_policy_set(&policy, setting->value);
        }
    }
    return policy;
}

bool project_review_warnings(struct project *project)
{
    struct warning_policy policy = project_warning_policy(project);
    project->has_warning_as_error |= !warning_policy_apply(&policy, &project->diagnostics);
    return !project->has_warning_as_error;
}

bool project_check_option(struct project *project, int code)
{
    const char *misplaced = option_misplaced(code, project->target);
    return !misplaced || project_refuse(project, "--%s is not for --machine %s", misplaced,
                                        target_name(project->target));
}

bool project_refuse(struct project *project, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    project->usage_error = arena_vprintf(&project->arena, format, arguments);
    va_end(arguments);
    return false;
}

void project_free(struct project *project)
{
    for (size_t i = 1; i < project->programs.count; i++) {
        program_free((struct program *)project->programs.items[i].program);
    }
    program_free(&project->program);
    free(project->programs.items);
    free(project->disk_settings.file_paths.items);
    disk_image_free(&project->disk);
    disk_image_free(&project->listing_files);
    free(project->listing_keys.items);
    free(project->roms.items);
    free(project->inputs.items);
    diag_free(&project->diagnostics);
    arena_free(&project->arena);
}
