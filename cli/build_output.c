#include "cli/build_output.h"

#include "backends/bbc/bbc_files.h"
#include "backends/bbc/bbc_tape.h"
#include "base/file.h"
#include "cli/disk_export.h"
#include "disk/dfs.h"
#include "disk/mgt.h"
#include "disk/uef.h"
#include "project/disk.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char *first_source_path(const struct project *project)
{
    return project->programs.items[0].source_path;
}

bool build_output_binary(struct project *project, struct outputs *outputs, const char *path)
{
    const struct program *program = &project->program;
    struct program_file chosen = {.bytes = program->memory + program->start,
                                  .length = program->end - program->start};
    VECTOR_EACH (file, program->files) {
        if (file->is_saved && chosen.is_saved) {
            return diag_error(&project->diagnostics, file->place,
                              "this is a second SAVE, and '%s' can hold only one; "
                              "-o FOLDER/ writes each as a file",
                              path);
        }
        if (file->is_saved) {
            chosen = *file;
        }
    }
    if (chosen.length == 0) {
        diag_warn(&project->diagnostics, DIAG_EMPTY_OUTPUT, chosen.place, "'%s' %s no bytes",
                  first_source_path(project), chosen.is_saved ? "saves" : "assembles");
    }
    buffer_add(outputs_add(outputs, path), chosen.bytes, chosen.length);
    return true;
}

static bool export_acorn_file(struct disk_export *export, const struct program_file *file)
{
    const char *name = file->name;
    struct volume_file described = {
        .side = dfs_take_drive(&name),
        .length = file->length,
        .has_exec = true,
        .load = dfs_full_address(file->load),
        .exec = dfs_full_address(file->exec),
    };
    bool has_directory = name[0] && name[1] == '.';
    snprintf(described.name, sizeof described.name, "%s%s", has_directory ? "" : "$.", name);
    return disk_export_add(export, file->name, &described, file->bytes);
}

/* No disk is made, so its limits on names, number and size do not apply. */
static bool export_acorn_files(struct project *project, struct disk_export *export)
{
    struct bbc_files files = {0};
    bbc_files_list(&files, &project->program, first_source_path(project));
    bool ok = files.all.count ? bbc_files_check_names(&files, &project->diagnostics)
                              : diag_error(&project->diagnostics, NO_PLACE,
                                           "'%s' assembles no bytes", first_source_path(project));
    VECTOR_EACH (file, files.all) {
        ok = ok && export_acorn_file(export, file);
    }
    bbc_files_free(&files);
    return ok;
}

static bool is_our_loader(const struct volume_file *file)
{
    return strcmp(file->path, SAM_LOADER_NAME) == 0;
}

static bool export_sam_files(struct project *project, struct disk_export *export)
{
    struct volume volume = {0};
    bool ok = project_make_disk(project);
    if (ok) {
        volume_borrow(&volume, export->path, &project->disk, &project->diagnostics);
    }
    VECTOR_EACH (file, volume.files) {
        ok = ok && (is_our_loader(file) || disk_export_copy(export, &volume, file));
    }
    volume_free(&volume);
    return ok;
}

bool build_output_folder(struct project *project, struct outputs *outputs, const char *path)
{
    struct disk_export export = {
        .path = path,
        .is_folder = true,
        .replaces_files = true,
        .outputs = outputs,
        .diagnostics = &project->diagnostics,
    };
    bool ok = project->target == TARGET_SAM ? export_sam_files(project, &export)
                                            : export_acorn_files(project, &export);
    ok = ok && disk_export_make_folder(&export);
    disk_export_free(&export);
    return ok;
}

bool build_output_tape(struct project *project, struct outputs *outputs, const char *path)
{
    const struct disk_settings *settings = &project->disk_settings;
    if (settings->template_path || settings->bank_names) {
        return project_refuse(project, "--%s is for a disk, and '%s' is a tape",
                              settings->template_path ? "template" : "banks", path);
    }
    if (!bbc_tape_build(&project->program, first_source_path(project), settings->boot_name,
                        &project->disk, &project->diagnostics)) {
        return false;
    }
    uef_encode(&project->disk, outputs_add(outputs, path));
    return true;
}

static void list_lost_files(const struct volume *old, const struct disk_image *image,
                            struct buffer *names)
{
    struct volume replacement;
    volume_borrow(&replacement, old->name, image, old->diagnostics);
    VECTOR_EACH (file, old->files) {
        if (!is_our_loader(file) && !volume_file_at(&replacement, file->path)) {
            buffer_printf(names, "%s'%s'", names->length ? ", " : "", file->path);
        }
    }
    volume_free(&replacement);
}

/* Nearly every rebuild keeps the same files, and reading 800K would take as long as assembling. */
static bool has_same_sam_names(const char *path, const struct disk_image *image)
{
    uint8_t track[DISK_SECTORS_PER_TRACK * MGT_SECTOR_SIZE];
    FILE *file = image->format == DISK_MGT ? fopen(path, "rb") : NULL;
    if (!file) {
        return false;
    }
    size_t length = fread(track, 1, sizeof track, file);
    fclose(file);
    return mgt_has_same_names(image, track, length);
}

static bool check_nothing_is_lost(const char *path, const struct disk_image *image,
                                  struct diagnostics *diagnostics)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        has_same_sam_names(path, image)) {
        return true;
    }
    struct buffer file = {0};
    struct buffer lost = {0};
    struct volume old = {0};
    bool ok = file_read(path, &file, diagnostics, NO_PLACE) &&
              volume_open(&old, path, &file, diagnostics) && volume_is_whole_list(&old);
    if (ok) {
        list_lost_files(&old, image, &lost);
        ok = lost.length == 0 || diag_error(diagnostics, NO_PLACE,
                                            "'%s' holds files that this build would not write: %s",
                                            path, buffer_text(&lost));
    }
    if (!ok) {
        diag_note(diagnostics, NO_PLACE,
                  "name another disk with -o, or replace this one with -o %s", path);
    }
    volume_free(&old);
    buffer_free(&lost);
    buffer_free(&file);
    return ok;
}

bool build_output_disk(struct project *project, struct outputs *outputs, const char *path,
                       bool is_path_given)
{
    project->disk_settings.is_double_sided = disk_format_from_name(path) == DISK_DSD;
    bool ok = project_make_disk(project) &&
              (is_path_given || check_nothing_is_lost(path, &project->disk, &project->diagnostics));
    if (ok) {
        disk_image_output(&project->disk, DISK_PLAIN, outputs, path);
    }
    return ok;
}
