#include "project/disk.h"

#include "backends/bbc/bbc_disk.h"
#include "base/file.h"
#include "disk/dfs_image.h"
#include "disk/mgt.h"
#include "verify/run/boot_choice.h"
#include "verify/source/argument.h"
#include "verify/source/symbol_file.h"

#include <string.h>

static bool read_sam_file(struct project *project, const char *path,
                          struct tm (*date_of)(const char *path), struct sam_disk_file *file)
{
    struct buffer contents = {0};
    if (!project_read_input(project, path, &contents)) {
        return false;
    }
    *file =
        (struct sam_disk_file){.path = path, .bytes = contents.bytes, .length = contents.length};
    if (date_of) {
        file->date = date_of(path);
    }
    return true;
}

/* Takes PATH,NAME,ADDRESS apart. A file that has the whole text for its name is just that file. */
static bool read_added_file(struct project *project, const char *text,
                            struct tm (*date_of)(const char *path), struct sam_disk_file *file)
{
    const char *comma = strchr(path_base_name(text), ',');
    if (!comma || provider_exists(file_cache_provider(project->context->files), text)) {
        return read_sam_file(project, text, date_of, file);
    }
    const char *name = comma + 1;
    size_t name_length = strcspn(name, ",");
    uint64_t address = MGT_USUAL_ADDRESS;
    if (name[name_length] && (!argument_number(name + name_length + 1, &address) ||
                              address - MGT_FIRST_ADDRESS >= MGT_MEMORY_SIZE)) {
        return project_refuse(project,
                              "--add takes FILE,NAME,ADDRESS with an address from %d to %d, "
                              "not '%s'",
                              MGT_FIRST_ADDRESS, MGT_FIRST_ADDRESS + MGT_MEMORY_SIZE - 1, text);
    }
    if (!read_sam_file(project, arena_copy(&project->arena, text, comma - text), date_of, file)) {
        return false;
    }
    file->name = name_length ? arena_copy(&project->arena, name, name_length) : NULL;
    file->address = address;
    return true;
}

bool project_gather_sam_disk(struct project *project, struct tm (*date_of)(const char *path),
                             struct sam_disk_contents *contents)
{
    const struct disk_settings *settings = &project->disk_settings;
    struct sam_disk_file *dos =
        settings->dos_path ? ARENA_NEW(&project->arena, struct sam_disk_file) : NULL;
    struct sam_disk_file *files =
        arena_alloc(&project->arena, settings->file_paths.count * sizeof *files);
    *contents = (struct sam_disk_contents){
        .programs = project->programs.items,
        .program_count = project->programs.count,
        .dos = dos,
        .files = files,
        .file_count = settings->file_paths.count,
    };
    bool is_read = !dos || read_sam_file(project, settings->dos_path, date_of, dos);
    for (size_t i = 0; is_read && i < contents->file_count; i++) {
        is_read = read_added_file(project, settings->file_paths.items[i], date_of, &files[i]);
    }
    return is_read;
}

static bool make_sam_disk(struct project *project)
{
    struct sam_disk_contents contents;
    return project_gather_sam_disk(project, NULL, &contents) &&
           sam_disk_build(&contents, &project->disk, &project->diagnostics);
}

static bool make_acorn_disk(struct project *project)
{
    const struct disk_settings *settings = &project->disk_settings;
    struct buffer template = {0};
    struct bbc_disk_options options = {
        .source_path = project->programs.items[0].source_path,
        .boot_name = settings->boot_name,
        .overrides_boot_file = settings->overrides_boot_file,
        .bank_names = settings->bank_names,
        .title = settings->title,
        .template_path = settings->template_path,
        .template_file = &template,
        .is_double_sided = settings->is_double_sided,
    };
    if (options.bank_names && project->target == TARGET_ELECTRON) {
        return project_refuse(project, "--banks is not for --machine electron");
    }
    if (options.template_path && !project_read_input(project, options.template_path, &template)) {
        return false;
    }
    return bbc_disk_build(&project->program, &options, &project->disk, &project->diagnostics);
}

bool project_make_disk(struct project *project)
{
    disk_image_free(&project->disk);
    bool is_made =
        project->target == TARGET_SAM ? make_sam_disk(project) : make_acorn_disk(project);
    return project_review_warnings(project) && is_made;
}

static bool read_disk(struct project *project, const char *path)
{
    struct diagnostics *diagnostics = &project->diagnostics;
    const char *boot_name = settings_find(&project->context->options->settings, OPTION_BOOT);
    project_note_input(project, path);
    const struct buffer *file = file_cache_read(project->context->files, path, diagnostics);
    return file &&
           disk_image_decode(&project->disk, path, file->bytes, file->length, diagnostics) &&
           dfs_image_check_length(&project->disk, path, diagnostics) &&
           (!boot_name || boot_choice_apply(&project->disk, path, boot_name, diagnostics));
}

static bool read_symbols(struct project *project)
{
    const char *path = settings_find(&project->context->options->settings, OPTION_SYMBOLS);
    if (!path) {
        return true;
    }
    project_note_input(project, path);
    return symbol_file_read(&project->program, path, &project->diagnostics);
}

static bool choose_target(struct project *project, const char *path)
{
    bool is_for_sam = project->disk.format == DISK_MGT;
    project->target = settings_target(&project->context->options->settings);
    project->is_target_named = project->target != TARGET_NONE;
    if (!project->is_target_named) {
        project->target = is_for_sam ? TARGET_SAM : TARGET_BBC;
    }
    project->program.has_pages = project->target == TARGET_SAM;
    return is_for_sam == (project->target == TARGET_SAM) ||
           diag_error(&project->diagnostics, NO_PLACE,
                      "'%s' is %s disk, which the machine '%s' cannot read", path,
                      is_for_sam ? "a SAM" : "an Acorn", target_name(project->target));
}

static void warn_of_ignored_option(struct project *project, int code, const char *path)
{
    const char *name = option_long_name(code);
    const char *spelling = name ? arena_printf(&project->arena, "--%s", name)
                                : arena_printf(&project->arena, "-%c", code);
    diag_warn(&project->diagnostics, DIAG_OPTIONS_IGNORED, NO_PLACE,
              "%s is for a source, and does nothing to the image '%s'", spelling, path);
}

static bool check_options(struct project *project, const char *path)
{
    VECTOR_EACH (setting, project->context->options->settings) {
        if (!project_check_option(project, setting->code)) {
            return false;
        }
        if (option_needs_source(setting->code)) {
            warn_of_ignored_option(project, setting->code, path);
        }
    }
    return project_review_warnings(project);
}

bool project_read_image(struct project *project, const char *path)
{
    return read_disk(project, path) && read_symbols(project) && choose_target(project, path) &&
           check_options(project, path);
}
