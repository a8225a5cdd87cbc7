#include "project/assembly.h"

#include "asm/listings/pyz80_symbols.h"
#include "base/file.h"
#include "basic/listing/listing.h"
#include "project/listing_machine.h"
#include "project/source_options.h"
#include "verify/tests/test_keys.h"

#include <stdlib.h>
#include <string.h>

void project_select_dialect(const struct project *project, enum dialect dialect, bool is_exact,
                            struct asm_options *options)
{
    dialect_select(dialect, is_exact, &options->syntax, &options->rules);
    options->instruction_set = dialect == DIALECT_BEEBASM ? SET_6502 : SET_Z80;
    options->now = project->context->now;
    options->printed = project->context->printed;
    options->step_limit = project->context->step_limit;
    options->random_seed = 1;
    options->basic_machine.target = project->target;
    options->basic_machine.run = listing_machine_run;
}

bool project_define(struct project *project, const char *definition, bool is_string,
                    struct asm_options *options)
{
    size_t length = strcspn(definition, "=");
    const char *text = definition + length + (definition[length] == '=');
    if (!is_string && !definition[length]) {
        text = options->syntax.family == SYNTAX_ACORN ? "TRUE" : "1";
    }
    *VECTOR_ADD(options->definitions) = (struct asm_definition){
        .name = arena_copy(&project->arena, definition, length),
        .kind = is_string ? DEFINE_STRING : DEFINE_EXPRESSION,
        .text = text,
    };
    return length > 0;
}

/* An editor may have unsaved text for a file that is still empty. */
bool project_check_source(struct project *project, const char *path)
{
    const struct buffer *text =
        path_is_empty_file(path) ? file_cache_read(project->context->files, path, NULL) : NULL;
    return !text || text->length > 0 ||
           diag_error(&project->diagnostics, NO_PLACE, "'%s' is empty", path);
}

static bool is_for_acorn(int dialect)
{
    return dialect == DIALECT_BEEBASM || dialect == DIALECT_BASIC;
}

static enum target target_of_dialect(int dialect)
{
    if (dialect == NO_DIALECT) {
        return TARGET_NONE;
    }
    return is_for_acorn(dialect) ? TARGET_BBC : TARGET_SAM;
}

bool project_looks_like_listing(const struct project *project, const char *path)
{
    const struct buffer *file = file_cache_read(project->context->files, path, NULL);
    bool fits = file && file->length < ADDRESS_COUNT;
    return basic_is_listing(path, fits ? file->bytes : NULL, fits ? file->length : 0);
}

/* NO_DIALECT if that is left to the machine. */
static int choose_dialect(const struct project *project, const char *path,
                          const setting_list *settings)
{
    const char *name = settings_find(settings, OPTION_SYNTAX);
    if (name) {
        return dialect_from_name(name);
    }
    return project_looks_like_listing(project, path) ? DIALECT_BASIC : NO_DIALECT;
}

/* The first source settles it for any others. */
static bool choose_target(struct project *project, const char *path, enum target of_first_lines,
                          int dialect)
{
    enum target named = project->target != TARGET_NONE ? project->target : of_first_lines;
    enum target choices[] = {named, target_from_suffix(path), project->suggested_target,
                             target_of_dialect(dialect)};
    project->is_target_named = named != TARGET_NONE;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (choices[i] != TARGET_NONE) {
            project->target = choices[i];
            return true;
        }
    }
    return project_refuse(
        project, "say which machine '%s' is for, with --machine sam, bbc, master or electron",
        path);
}

/* A later -D replaces an earlier one, so the command line can override the first line. */
static void define(struct project *project, struct asm_options *options, struct setting setting)
{
    /* A picture's name needs no quotes, which a shell would take off. */
    bool is_string = setting.code == 'S' || path_has_suffix(setting.value, ".png");
    project_define(project, setting.value, is_string, options);
    const struct asm_definition *last = VECTOR_LAST(options->definitions);
    VECTOR_EACH (definition, options->definitions) {
        if (definition != last && strcmp(definition->name, last->name) == 0) {
            *definition = *last;
            options->definitions.count--;
            return;
        }
    }
}

static bool apply(struct project *project, struct asm_options *options, struct setting setting)
{
    struct disk_settings *disk = &project->disk_settings;
    switch (setting.code) {
    case 'D':
    case 'S':
        define(project, options, setting);
        break;
    case 'I':
        *VECTOR_ADD(options->include_folders) = setting.value;
        break;
    case 'W':
        warning_policy_set(&project->warnings, setting.value);
        break;
    case 'w':
        options->syntax.wants_whole_mnemonics = true;
        break;
    case OPTION_CASE:
        options->syntax.ignores_case = false;
        break;
    case OPTION_NOBODMAS:
        options->syntax.has_no_precedence = true;
        break;
    case OPTION_INTDIV:
        options->syntax.divides_integers = true;
        break;
    case OPTION_BOOT:
        disk->boot_name = setting.value;
        break;
    case OPTION_BANKS:
        disk->bank_names = setting.value;
        break;
    case OPTION_TITLE:
        disk->title = setting.value;
        break;
    case OPTION_TEMPLATE:
        disk->template_path = setting.value;
        break;
    case OPTION_DOS:
        disk->dos_path = setting.value;
        break;
    case OPTION_ADD:
        if (project->programs.count == 0) {
            *VECTOR_ADD(disk->file_paths) = setting.value;
        }
        break;
    case OPTION_IMPORT:
        project_note_input(project, setting.value);
        return pyz80_import(setting.value, options, &project->arena, &project->diagnostics);
    default:
        break;
    }
    return true;
}

static bool apply_all(struct project *project, const setting_list *settings, int dialect,
                      struct asm_options *options)
{
    bool is_sam = project->target == TARGET_SAM;
    const char *machine = target_name(project->target);
    if (dialect == NO_DIALECT) {
        dialect = is_sam ? DIALECT_PYZ80 : DIALECT_BEEBASM;
    }
    if (is_sam == is_for_acorn(dialect)) {
        return project_refuse(project, "--syntax %s is not for --machine %s", dialect_name(dialect),
                              machine);
    }
    project_select_dialect(project, dialect, false, options);
    VECTOR_EACH (setting, *settings) {
        if (!project_check_option(project, setting->code) || !apply(project, options, *setting)) {
            return false;
        }
    }
    return true;
}

/* A template that cannot be used is reported when the disk is made. */
static void equip_listing_machine(struct project *project, struct basic_machine *machine)
{
    machine->typed = project->listing_typed;
    VECTOR_EACH (key, project->listing_keys) {
        *VECTOR_ADD(machine->keys) = *key;
    }
    const char *path = project->disk_settings.template_path;
    const struct buffer *file = path ? file_cache_read(project->context->files, path, NULL) : NULL;
    struct disk_image *image = &project->listing_files;
    struct diagnostics ignored = {0};
    disk_image_free(image);
    if (file && disk_image_decode(image, path, file->bytes, file->length, &ignored) &&
        image->format != DISK_MGT) {
        machine->files = image;
    }
    diag_free(&ignored);
}

bool project_configure(struct project *project, const char *path, struct asm_options *options)
{
    const setting_list *given = &project->context->options->settings;
    options->files = file_cache_provider(project->context->files);
    options->pack_cache = project->context->pack_cache;
    if (project->target == TARGET_NONE) {
        project->target = settings_target(given);
    }
    project->warnings = (struct warning_policy){0};
    struct source_options own = {0};
    bool ok = project_check_source(project, path) && source_options_gather(project, path, &own);
    if (ok) {
        VECTOR_EACH (setting, *given) {
            *VECTOR_ADD(own.settings) = *setting;
        }
        int dialect = choose_dialect(project, path, &own.settings);
        project->is_listing |= project->programs.count == 0 && dialect == DIALECT_BASIC;
        ok = choose_target(project, path, own.target, dialect) &&
             apply_all(project, &own.settings, dialect, options);
    }
    if (ok) {
        equip_listing_machine(project, &options->basic_machine);
    }
    free(own.settings.items);
    return ok;
}

const struct program *project_add_program(struct project *project, const char *path,
                                          const struct asm_options *options)
{
    struct program *program =
        project->programs.count ? ARENA_NEW(&project->arena, struct program) : &project->program;
    *VECTOR_ADD(project->programs) = (struct sam_disk_program){path, program};
    bool is_assembled = asm_assemble(path, options, program, &project->diagnostics);
    VECTOR_EACH (input, program->inputs) {
        project_note_input(project, *input);
    }
    return project_review_warnings(project) && is_assembled ? program : NULL;
}

bool project_assemble(struct project *project, const char *path, bool wants_tests)
{
    if (path_has_suffix(path, ".zip")) {
        return diag_error(
            &project->diagnostics, NO_PLACE,
            "'%s' is a zip archive; unpack it, and name the image or source that is inside", path);
    }
    struct asm_options options = {
        .wants_symbols = true, .wants_lines = true, .wants_tests = wants_tests};
    bool ok =
        project_configure(project, path, &options) && project_add_program(project, path, &options);
    asm_options_free(&options);
    const struct checks *checks = project->program.checks;
    return ok && (!checks || test_keys_check(checks, project->target, &project->diagnostics));
}
