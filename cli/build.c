/* twin8 build: sources become a binary or a bootable disk. */
#include "asm/listings/pyz80_symbols.h"
#include "base/file.h"
#include "cli/build_output.h"
#include "cli/commands.h"
#include "cli/disk_export.h"
#include "cli/invocation.h"
#include "cli/make_rule.h"
#include "project/assembly.h"
#include "verify/reports/memory_map.h"
#include "verify/source/symbol_file.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: twin8 build SOURCE [-o OUTPUT] [options]\n"
    "Assembles a source into a bootable disk or a raw binary. Further SAM sources become\n"
    "further files on the disk.\n"
    "\n"
    "  -o F              the output: .bin, .ssd, .dsd, .dsk, .mgt, .uef (a tape), or FOLDER/\n"
    "                    for a file for each SAVE; by default, the source's name as a disk\n"
    "  --listing F       write the source with its bytes and cycles\n"
    "  --map F           write the memory that is used and free, by page, bank and file\n"
    "  --symbols F       write the symbols: .map for SimCoupe, .lbl for b2 or BeebEm,\n"
    "                    .swift for BeebEm's command line, and otherwise JSON\n"
    "  --exportfile F    write the symbols for another source's --importfile\n"
    "  --deps F          write a make rule that lists every file read\n"
    "  --type TEXT       answer a BASIC listing's questions; \\n is RETURN\n"
    "  --key KEY         press a key when a BASIC listing waits for one; may be repeated\n"
    "An output named - goes to standard output.\n"
    "\n"
    "Examples:\n"
    "  twin8 build game.6502 -D LIVES=5 --listing game.lst\n"
    "  twin8 build demo.asm --machine sam -o demo.bin\n";

enum { LISTING = FIRST_COMMAND_OPTION, MAP, SYMBOLS, EXPORT, DEPS, KEY, TYPE };

static const struct option long_options[] = {
    {"listing", required_argument, NULL, LISTING}, {"map", required_argument, NULL, MAP},
    {"symbols", required_argument, NULL, SYMBOLS}, {"exportfile", required_argument, NULL, EXPORT},
    {"deps", required_argument, NULL, DEPS},       {"key", required_argument, NULL, KEY},
    {"type", required_argument, NULL, TYPE},       {0},
};

struct build {
    struct invocation invocation;
    const char *output_path;
    const char *listing_path;
    const char *map_path;
    const char *export_path;
    const char *deps_path;
    VECTOR(const char *) symbols_paths;
    struct buffer *listing;
};

static const char *take_option(void *context, int code, const char *value)
{
    struct build *build = context;
    if (code == 'o') {
        build->output_path = value;
    } else if (code == LISTING) {
        build->listing_path = value;
    } else if (code == MAP) {
        build->map_path = value;
    } else if (code == SYMBOLS) {
        *VECTOR_ADD(build->symbols_paths) = value;
    } else if (code == EXPORT) {
        build->export_path = value;
    } else if (code == KEY) {
        *VECTOR_ADD(build->invocation.project.listing_keys) = value;
    } else if (code == TYPE) {
        build->invocation.project.listing_typed = value;
    } else {
        build->deps_path = value;
    }
    return NULL;
}

static bool is_folder(const struct build *build)
{
    return build->output_path && disk_export_is_folder(build->output_path);
}

static bool is_binary(const struct build *build)
{
    return build->output_path && !is_folder(build) &&
           disk_format_from_name(build->output_path) == DISK_NONE;
}

/* A mistyped disk's suffix must not give a raw binary. */
static bool has_known_suffix(const char *path)
{
    static const char *const suffixes[] = {"",     ".bin", ".rom", ".ssd",
                                           ".dsd", ".dsk", ".mgt", ".uef"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (path_has_suffix(path, suffixes[i])) {
            return true;
        }
    }
    return false;
}

static bool check_output(struct build *build)
{
    struct project *project = &build->invocation.project;
    const char *path = build->output_path;
    enum target target = project->target;
    if (build->invocation.options.operand_count > 1 && (target != TARGET_SAM || is_binary(build))) {
        return project_refuse(project, "only a SAM disk can be built from several sources");
    }
    if (!path || is_folder(build)) {
        return true;
    }
    if (!has_known_suffix(path)) {
        return project_refuse(project,
                              "the output's suffix must be .bin, .ssd, .dsd, .dsk, .mgt or .uef");
    }
    if (is_binary(build)) {
        return true;
    }
    if ((target == TARGET_SAM) != (disk_format_from_name(path) == DISK_MGT)) {
        return project_refuse(project, "'%s' is not a disk for --machine %s", path,
                              target_name(target));
    }
    return true;
}

static bool assemble(struct build *build, const char *path)
{
    struct project *project = &build->invocation.project;
    bool wants_places = build->symbols_paths.count || build->map_path;
    struct asm_options options = {
        .wants_symbols = wants_places || build->export_path,
        .wants_lines = wants_places,
        .makes_binary = is_binary(build),
        .listeners = {build->listing ? listing_create() : NULL},
    };
    bool ok = project_configure(project, path, &options) && check_output(build) &&
              project_add_program(project, path, &options);
    invocation_print_diagnostics(&build->invocation, project);
    if (build->listing) {
        buffer_add(build->listing, options.listeners[0]->text.bytes,
                   options.listeners[0]->text.length);
    }
    asm_options_free(&options);
    return ok;
}

static bool write_output(struct build *build, const char *source_path)
{
    struct project *project = &build->invocation.project;
    const struct program *program = &project->program;
    if (program->needs_65c02 && project->is_target_named && project->target != TARGET_MASTER) {
        diag_warn(&project->diagnostics, DIAG_NEEDS_65C02, NO_PLACE,
                  "'%s' has 65C02 instructions, which the machine '%s' lacks", source_path,
                  target_name(project->target));
    }
    if (is_folder(build)) {
        return build_output_folder(project, &build->invocation.outputs, build->output_path);
    }
    if (is_binary(build)) {
        return build_output_binary(project, &build->invocation.outputs, build->output_path);
    }
    if (build->output_path && disk_format_from_name(build->output_path) == DISK_TAPE) {
        return build_output_tape(project, &build->invocation.outputs, build->output_path);
    }
    bool is_path_given = build->output_path != NULL;
    if (!is_path_given) {
        build->output_path = path_with_suffix(&project->arena, source_path,
                                              project->target == TARGET_SAM ? ".dsk" : ".ssd");
    }
    return build_output_disk(project, &build->invocation.outputs, build->output_path,
                             is_path_given);
}

static bool holds_exported_symbols(struct file_cache *files, const char *path)
{
    struct asm_options options = {.files = file_cache_provider(files)};
    struct arena arena = {0};
    struct diagnostics ignored = {0};
    bool holds = !outputs_is_stream(path) && pyz80_import(path, &options, &arena, &ignored);
    asm_options_free(&options);
    arena_free(&arena);
    diag_free(&ignored);
    return holds;
}

/* The file may be the one that --importfile read, but no other input. */
static void write_export(struct build *build)
{
    struct outputs *outputs = &build->invocation.outputs;
    const char *path = build->export_path;
    bool is_update = holds_exported_symbols(build->invocation.context.files, path);
    struct buffer *contents =
        is_update ? outputs_add_update(outputs, path) : outputs_add(outputs, path);
    pyz80_export(&build->invocation.project.program, contents);
}

static bool write_deps(struct build *build)
{
    struct project *project = &build->invocation.project;
    const char *unwritable =
        make_rule_write(build->output_path, project->inputs.items, project->inputs.count,
                        outputs_add(&build->invocation.outputs, build->deps_path));
    return !unwritable ||
           diag_error(&project->diagnostics, NO_PLACE,
                      "--deps cannot write the name '%s' so that make reads it", unwritable);
}

static void note_outputs(struct build *build)
{
    struct invocation *invocation = &build->invocation;
    invocation_note_output(invocation, build->output_path);
    invocation_note_output(invocation, build->listing_path);
    invocation_note_output(invocation, build->map_path);
    invocation_note_output(invocation, build->export_path);
    invocation_note_output(invocation, build->deps_path);
    VECTOR_EACH (path, build->symbols_paths) {
        invocation_note_output(invocation, *path);
    }
}

static bool build_all(struct build *build)
{
    const struct project_options *options = &build->invocation.options;
    struct project *project = &build->invocation.project;
    struct outputs *outputs = &build->invocation.outputs;
    if (options->operand_count == 0) {
        return project_refuse(project, "name a source");
    }
    note_outputs(build);
    project->suggested_target =
        build->output_path ? target_from_suffix(build->output_path) : TARGET_NONE;
    build->listing = build->listing_path ? outputs_add(outputs, build->listing_path) : NULL;
    for (size_t i = 0; i < options->operand_count; i++) {
        if (!assemble(build, options->operands[i])) {
            return false;
        }
    }
    VECTOR_EACH (path, build->symbols_paths) {
        symbol_file_write(&project->program, *path, outputs_add(outputs, *path));
    }
    if (build->map_path) {
        memory_map_write(&project->program, outputs_add(outputs, build->map_path));
    }
    if (build->export_path) {
        write_export(build);
    }
    return write_output(build, options->operands[0]) && (!build->deps_path || write_deps(build));
}

int command_build(int argc, char **argv)
{
    static const struct extra_options extra = {
        .short_options = "o:", .long_options = long_options, .take = take_option};
    struct build build = {0};
    struct invocation *invocation = &build.invocation;
    invocation_start(invocation, "build");
    invocation->outputs.input_cache = invocation->context.files;
    bool ok = invocation_read_arguments(invocation, help, &extra, &build, argc, argv) &&
              build_all(&build) && project_review_warnings(&invocation->project) &&
              invocation_commit(invocation);
    free(build.symbols_paths.items);
    return invocation_finish(invocation, ok);
}
