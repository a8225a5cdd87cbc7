#include "cli/assembly_options.h"

#include "asm/basic_listing.h"
#include "asm/pyz80_symbols.h"
#include "base/file.h"
#include "base/host.h"
#include "cli/commands.h"
#include "cli/first_line.h"
#include "cli/job.h"

#include <stdlib.h>
#include <string.h>

enum { MACHINE = 256, SYNTAX, CASE, NOBODMAS, INTDIV, IMPORT, BOOT, TITLE, TEMPLATE, DOS, ADD };

#define SHORT_OPTIONS "D:S:I:w"

static const struct option long_options[] = {
    {"machine", required_argument, NULL, MACHINE},
    {"syntax", required_argument, NULL, SYNTAX},
    {"case", no_argument, NULL, CASE},
    {"nobodmas", no_argument, NULL, NOBODMAS},
    {"intdiv", no_argument, NULL, INTDIV},
    {"importfile", required_argument, NULL, IMPORT},
    {"boot", required_argument, NULL, BOOT},
    {"title", required_argument, NULL, TITLE},
    {"template", required_argument, NULL, TEMPLATE},
    {"dos", required_argument, NULL, DOS},
    {"add", required_argument, NULL, ADD},
    {0},
};

static const char help[] =
    "\n"
    "Assembly options, which a first line such as '; twin8: --machine bbc' can also give:\n"
    "  --machine M       sam, bbc, master or electron; by default, from a file's suffix\n"
    "  -D NAME[=VALUE]   define a symbol; true if no value is given\n"
    "  -S NAME=TEXT      define a string\n"
    "  -I FOLDER         also look for files there\n"
    "  --importfile F    define the symbols that --exportfile wrote\n"
    "  -w                6502: a mnemonic must be a whole word\n"
    "  --syntax S        Z80: pyz80 (the default), comet or classic; 6502: beebasm,\n"
    "                    or basic (the default for .bas and tokenised files)\n"
    "  --case            Z80: symbols are case-sensitive\n"
    "  --nobodmas        Z80: operators work from left to right\n"
    "  --intdiv          Z80: / gives an integer\n"
    "  --boot NAME       Acorn disk: the file to run; by default, the last SAVE\n"
    "  --title T         Acorn disk: its title\n"
    "  --template F      Acorn disk: start from a copy of this one\n"
    "  --dos F           SAM disk: boot through this DOS, not twin8's loader\n"
    "  --add F           SAM disk: put this file on it too\n";

static const char *const dialect_names[] = {
    [DIALECT_BEEBASM] = "beebasm", [DIALECT_PYZ80] = "pyz80", [DIALECT_COMET] = "comet",
    [DIALECT_CLASSIC] = "classic", [DIALECT_BASIC] = "basic",
};

static int find_dialect(const char *name)
{
    for (size_t dialect = 0; dialect < COUNT_OF(dialect_names); dialect++) {
        if (strcmp(name, dialect_names[dialect]) == 0) {
            return dialect;
        }
    }
    return -1;
}

static const char *fault_in(int code, const char *value)
{
    if (code == MACHINE && target_from_name(value) == TARGET_NONE) {
        return "--machine takes sam, bbc, master or electron";
    }
    if (code == SYNTAX && find_dialect(value) < 0) {
        return "--syntax takes beebasm, basic, pyz80, comet or classic";
    }
    if ((code == 'D' || code == 'S') && strcspn(value, "=") == 0) {
        return "-D and -S take a name";
    }
    return NULL;
}

static bool is_assembly_option(int code)
{
    return code >= MACHINE ? code < FIRST_COMMAND_OPTION : strchr(SHORT_OPTIONS, code) != NULL;
}

static struct option *join_options(struct arena *arena, const struct option *own)
{
    size_t own_count = 0;
    while (own[own_count].name) {
        own_count++;
    }
    struct option *all = arena_alloc(arena, (own_count + 1) * sizeof *all + sizeof long_options);
    memcpy(all, own, own_count * sizeof *all);
    all[own_count] = (struct option){"help", no_argument, NULL, 'h'};
    memcpy(all + own_count + 1, long_options, sizeof long_options);
    return all;
}

bool assembly_read_arguments(struct assembly *assembly, const struct command_syntax *syntax,
                             void *context, int argc, char **argv, int *status)
{
    const char *letters =
        arena_printf(&assembly->arena, ":h" SHORT_OPTIONS "%s", syntax->short_options);
    const struct option *options = join_options(&assembly->arena, syntax->long_options);
    assembly->command = syntax->name;
    *status = EXIT_OK;
    for (int code;
         *status == EXIT_OK && (code = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
        if (code == 'h') {
            printf("%s%s", syntax->help, help);
            return false;
        }
        if (code == '?' || code == ':') {
            *status = messages_bad_option(syntax->name, code, argv);
        } else if (!is_assembly_option(code)) {
            *status = syntax->take_option(context, code, optarg);
        } else if (fault_in(code, optarg)) {
            *status =
                messages_usage_error(syntax->name, "%s, not '%s'", fault_in(code, optarg), optarg);
        } else if (code == MACHINE) {
            assembly->target = target_from_name(optarg);
        } else {
            *VECTOR_ADD(assembly->settings) = (struct setting){code, optarg};
        }
    }
    return *status == EXIT_OK;
}

/* What a source says about itself. */
struct heading {
    VECTOR(struct setting) settings;
    enum target target;
};

static bool names_a_file(int code)
{
    return code == 'I' || code == IMPORT || code == TEMPLATE || code == DOS || code == ADD;
}

static bool read_words(struct assembly *assembly, const char *path, int count, char **words,
                       struct heading *heading)
{
    int folder_length = path_base_name(path) - path;
    optind = 0;
    for (int code;
         (code = getopt_long(count, words, ":" SHORT_OPTIONS, long_options, NULL)) != -1;) {
        const char *value = optarg;
        if (code == '?' || code == ':' || fault_in(code, value)) {
            return diag_error(&assembly->diagnostics, NO_PLACE,
                              "%s:1: '%s' is not a whole assembly option", path, words[optind - 1]);
        }
        if (names_a_file(code) && !host_is_absolute(value)) {
            value = arena_printf(&assembly->arena, "%.*s%s", folder_length, path, value);
        }
        if (code == MACHINE) {
            heading->target = target_from_name(value);
        }
        *VECTOR_ADD(heading->settings) = (struct setting){code, value};
    }
    return optind == count ||
           diag_error(&assembly->diagnostics, NO_PLACE, "%s:1: '%s' is not an assembly option",
                      path, words[optind]);
}

static bool read_heading(struct assembly *assembly, const char *path, struct heading *heading)
{
    struct first_line line = first_line_read(&assembly->arena, path);
    if (line.is_of_empty_file) {
        return diag_error(&assembly->diagnostics, NO_PLACE, "'%s' is empty", path);
    }
    if (line.is_binary && path_has_suffix(path, ".S")) {
        heading->target = TARGET_SAM;
    }
    int operand_index = optind;
    bool is_read = !line.words || read_words(assembly, path, line.word_count, line.words, heading);
    optind = operand_index;
    return is_read;
}

static bool is_for_acorn(int dialect)
{
    return dialect == DIALECT_BEEBASM || dialect == DIALECT_BASIC;
}

static int chosen_dialect(const char *path, const struct heading *heading)
{
    int dialect = basic_listing_is_named(path) ? DIALECT_BASIC : -1;
    VECTOR_EACH (setting, heading->settings) {
        dialect = setting->code == SYNTAX ? find_dialect(setting->value) : dialect;
    }
    return dialect;
}

static enum target choose_target(const struct assembly *assembly, const char *path,
                                 const struct heading *heading, int dialect)
{
    enum target choices[] = {
        assembly->target,
        heading->target,
        target_from_suffix(path),
        assembly->suggested_target,
        dialect < 0             ? TARGET_NONE
        : is_for_acorn(dialect) ? TARGET_BBC
                                : TARGET_SAM,
    };
    size_t first = 0;
    while (first + 1 < COUNT_OF(choices) && choices[first] == TARGET_NONE) {
        first++;
    }
    return choices[first];
}

/* A later -D replaces an earlier one, so the command line can override the first line. */
static void define(struct assembly *assembly, struct asm_options *options, struct setting setting)
{
    /* A picture's name needs no quotes, which a shell would take off. */
    bool is_string = setting.code == 'S' || path_has_suffix(setting.value, ".png");
    job_define(options, &assembly->arena, setting.value, is_string);
    const struct asm_definition *last = VECTOR_LAST(options->definitions);
    VECTOR_EACH (definition, options->definitions) {
        if (definition != last && strcmp(definition->name, last->name) == 0) {
            *definition = *last;
            options->definitions.count--;
            return;
        }
    }
}

static bool apply(struct assembly *assembly, struct asm_options *options, struct setting setting)
{
    struct disk_settings *disk = &assembly->disk;
    switch (setting.code) {
    case 'D':
    case 'S':
        define(assembly, options, setting);
        break;
    case 'I':
        *VECTOR_ADD(options->include_folders) = setting.value;
        break;
    case 'w':
        options->syntax.wants_whole_mnemonics = true;
        break;
    case CASE:
        options->syntax.ignores_case = false;
        break;
    case NOBODMAS:
        options->syntax.has_no_precedence = true;
        break;
    case INTDIV:
        options->syntax.divides_integers = true;
        break;
    case BOOT:
        disk->boot_name = setting.value;
        break;
    case TITLE:
        disk->title = setting.value;
        break;
    case TEMPLATE:
        disk->template_path = setting.value;
        break;
    case DOS:
        disk->dos_path = setting.value;
        break;
    case ADD:
        if (assembly->programs.count == 0) {
            *VECTOR_ADD(disk->file_paths) = setting.value;
        }
        break;
    case IMPORT:
        assembly_note_input(assembly, setting.value);
        return pyz80_import(setting.value, options, &assembly->arena, &assembly->diagnostics);
    default:
        break;
    }
    return true;
}

/* The option's name if it is for the other family of machines, or else NULL. */
static const char *misplaced_option(int code, bool is_sam)
{
    bool is_for_sam =
        code == CASE || code == NOBODMAS || code == INTDIV || code == DOS || code == ADD;
    bool is_for_acorn = code == BOOT || code == TITLE || code == TEMPLATE;
    for (const struct option *option = long_options; option->name; option++) {
        if (option->val == code && (is_sam ? is_for_acorn : is_for_sam)) {
            return option->name;
        }
    }
    return NULL;
}

static int settle(struct assembly *assembly, const char *path, const struct heading *heading,
                  struct asm_options *options)
{
    int dialect = chosen_dialect(path, heading);
    assembly->target = choose_target(assembly, path, heading, dialect);
    bool is_sam = assembly->target == TARGET_SAM;
    if (assembly->target == TARGET_NONE) {
        return messages_usage_error(assembly->command,
                                    "say which machine '%s' is for, with "
                                    "--machine sam, bbc, master or electron",
                                    path);
    }
    if (dialect >= 0 && is_sam == is_for_acorn(dialect)) {
        return messages_usage_error(assembly->command, "--syntax %s is not for --machine %s",
                                    dialect_names[dialect], target_name(assembly->target));
    }
    job_start_options(options,
                      dialect >= 0 ? dialect
                      : is_sam     ? DIALECT_PYZ80
                                   : DIALECT_BEEBASM,
                      false);
    VECTOR_EACH (setting, heading->settings) {
        const char *misplaced = misplaced_option(setting->code, is_sam);
        if (misplaced) {
            return messages_usage_error(assembly->command, "--%s is not for --machine %s",
                                        misplaced, target_name(assembly->target));
        }
        if (!apply(assembly, options, *setting)) {
            return EXIT_FAILED;
        }
    }
    return EXIT_OK;
}

int assembly_options_settle(struct assembly *assembly, const char *path,
                            struct asm_options *options)
{
    struct heading heading = {0};
    bool is_read = read_heading(assembly, path, &heading);
    VECTOR_EACH (setting, assembly->settings) {
        *VECTOR_ADD(heading.settings) = *setting;
    }
    int status = is_read ? settle(assembly, path, &heading, options) : EXIT_FAILED;
    free(heading.settings.items);
    return status;
}

const char *assembly_options_boot_name(const struct assembly *assembly)
{
    const char *name = NULL;
    VECTOR_EACH (setting, assembly->settings) {
        name = setting->code == BOOT ? setting->value : name;
    }
    return name;
}
