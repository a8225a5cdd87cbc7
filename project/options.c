#include "project/options.h"

#include "base/file.h"
#include "base/host.h"
#include "project/warnings.h"

#include <stdlib.h>
#include <string.h>

#define SHORT_OPTIONS "D:S:I:W:w"

enum option_trait {
    TAKES_VALUE = 1 << 0,
    TAKES_PATH = 1 << 1, /* in a first line, it starts from the source's folder */
    ONLY_SAM = 1 << 2,
    ONLY_ACORN = 1 << 3,
    ONLY_TO_RUN = 1 << 4, /* so it is not an assembly option, and no first line gives it */
};

static const struct shared_option {
    const char *name;
    int code;
    unsigned traits;
} shared_options[] = {
    {"machine", OPTION_MACHINE, TAKES_VALUE},
    {"syntax", OPTION_SYNTAX, TAKES_VALUE},
    {"case", OPTION_CASE, ONLY_SAM},
    {"nobodmas", OPTION_NOBODMAS, ONLY_SAM},
    {"intdiv", OPTION_INTDIV, ONLY_SAM},
    {"importfile", OPTION_IMPORT, TAKES_PATH},
    {"boot", OPTION_BOOT, TAKES_VALUE | ONLY_ACORN},
    {"banks", OPTION_BANKS, TAKES_VALUE | ONLY_ACORN},
    {"title", OPTION_TITLE, TAKES_VALUE | ONLY_ACORN},
    {"template", OPTION_TEMPLATE, TAKES_PATH | ONLY_ACORN},
    {"dos", OPTION_DOS, TAKES_PATH | ONLY_SAM},
    {"add", OPTION_ADD, TAKES_PATH | ONLY_SAM},
    {"rom", OPTION_ROM, TAKES_VALUE | ONLY_TO_RUN},
    {"symbols", OPTION_SYMBOLS, TAKES_PATH | ONLY_TO_RUN},
};

static const char *const dialect_names[] = {
    [DIALECT_BEEBASM] = "beebasm", [DIALECT_PYZ80] = "pyz80", [DIALECT_COMET] = "comet",
    [DIALECT_CLASSIC] = "classic", [DIALECT_BASIC] = "basic",
};

const char *dialect_name(enum dialect dialect)
{
    return dialect_names[dialect];
}

int dialect_from_name(const char *name)
{
    for (size_t dialect = 0; dialect < COUNT_OF(dialect_names); dialect++) {
        if (strcmp(name, dialect_names[dialect]) == 0) {
            return dialect;
        }
    }
    return NO_DIALECT;
}

static bool is_slot_and_file(const char *value)
{
    const char *equals = strchr(value, '=');
    return equals && equals > value && equals[1];
}

/* NULL, or the rule that the value breaks. */
static const char *fault_in(int code, const char *value)
{
    switch (code) {
    case OPTION_MACHINE:
        return target_from_name(value) != TARGET_NONE
                   ? NULL
                   : "--machine takes sam, bbc, master or electron";
    case OPTION_SYNTAX:
        return dialect_from_name(value) != NO_DIALECT
                   ? NULL
                   : "--syntax takes beebasm, basic, pyz80, comet or classic";
    case 'D':
    case 'S':
        return strcspn(value, "=") > 0 ? NULL : "-D and -S take a name";
    case 'W':
        return warning_policy_set(&(struct warning_policy){0}, value)
                   ? NULL
                   : "-W takes NAME, no-NAME, error or error=NAME, with the name that a warning "
                     "ends with";
    case OPTION_ROM:
        return is_slot_and_file(value) ? NULL : "--rom takes SLOT=FILE";
    case OPTION_SYMBOLS:
        return *value ? NULL : "--symbols takes a file's name";
    default:
        return NULL;
    }
}

/* NULL for a letter, or a front end's own option. */
static const struct shared_option *find_shared(int code)
{
    for (size_t i = 0; i < COUNT_OF(shared_options); i++) {
        if (shared_options[i].code == code) {
            return &shared_options[i];
        }
    }
    return NULL;
}

const char *option_long_name(int code)
{
    const struct shared_option *option = find_shared(code);
    return option ? option->name : NULL;
}

const char *option_misplaced(int code, enum target target)
{
    const struct shared_option *option = find_shared(code);
    unsigned other_machines = target == TARGET_SAM ? ONLY_ACORN : ONLY_SAM;
    return option && option->traits & other_machines ? option->name : NULL;
}

bool option_needs_source(int code)
{
    bool serves_images =
        code == OPTION_MACHINE || code == OPTION_BOOT || code == 'W' || code == 'w';
    return !serves_images && !option_is_only_to_run(code);
}

/* The table for getopt_long(). */
static const struct option *join_options(struct arena *arena, const struct extra_options *extra,
                                         bool has_help)
{
    size_t count = 0;
    while (extra->long_options && extra->long_options[count].name) {
        count++;
    }
    struct option *all = arena_alloc(arena, (count + COUNT_OF(shared_options) + 2) * sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i] = extra->long_options[i];
    }
    if (has_help) {
        all[count++] = (struct option){"help", no_argument, NULL, 'h'};
    }
    for (size_t i = 0; i < COUNT_OF(shared_options); i++) {
        const struct shared_option *option = &shared_options[i];
        int argument =
            option->traits & (TAKES_VALUE | TAKES_PATH) ? required_argument : no_argument;
        if (extra->has_run_options || !(option->traits & ONLY_TO_RUN)) {
            all[count++] = (struct option){option->name, argument, NULL, option->code};
        }
    }
    return all;
}

const char *options_describe_fault(struct arena *arena, int code, char *const *argv)
{
    if (code == ':') {
        return arena_printf(arena, "%s needs a value", argv[optind - 1]);
    }
    if (optopt > ' ' && optopt <= '~') {
        return arena_printf(arena, "unknown option -%c", optopt);
    }
    return arena_printf(arena, "unknown option %s", argv[optind - 1]);
}

static bool is_shared(int code)
{
    return code >= OPTION_MACHINE ? code < FIRST_COMMAND_OPTION
                                  : strchr(SHORT_OPTIONS, code) != NULL;
}

/* Each of these two returns NULL, or a usage error. */
static const char *take_shared(struct project_options *options, int code, const char *value)
{
    if (code == OPTION_ROM && !*value) {
        code = OPTION_ROM_FOLDER;
    }
    const char *fault = fault_in(code, value);
    if (fault) {
        return arena_printf(&options->arena, "%s, not '%s'", fault, value);
    }
    *VECTOR_ADD(options->settings) = (struct setting){code, value};
    return NULL;
}

static const char *take_extra(struct arena *arena, const struct extra_options *extra, void *context,
                              struct setting setting)
{
    const char *form = extra->take(context, setting.code, setting.value);
    if (!form) {
        return NULL;
    }
    for (const struct option *option = extra->long_options; option && option->name; option++) {
        if (option->val == setting.code) {
            return arena_printf(arena, "--%s takes %s, not '%s'", option->name, form,
                                setting.value);
        }
    }
    return arena_printf(arena, "-%c takes %s, not '%s'", setting.code, form, setting.value);
}

/* getopt_long() would take the next argument for its value, whatever that is. */
static bool is_rom_by_itself(const char *argument, const char *next)
{
    return strcmp(argument, "--rom") == 0 && (!next || next[0] == '-' || !strchr(next, '='));
}

/* getopt_long() reorders its list, and expects a program's name at the start. */
static char **copy_arguments(struct arena *arena, size_t count, const char *const *arguments)
{
    char **argv = (char **)arena_alloc(arena, (count + 2) * sizeof *argv);
    argv[0] = "twin8";
    for (size_t i = 0; i < count; i++) {
        const char *next = i + 1 < count ? arguments[i + 1] : NULL;
        const char *argument = is_rom_by_itself(arguments[i], next) ? "--rom=" : arguments[i];
        argv[i + 1] = arena_copy(arena, argument, strlen(argument));
    }
    return argv;
}

bool project_options_read(struct project_options *options, const struct extra_options *extra,
                          void *context, size_t count, const char *const *arguments)
{
    struct arena *arena = &options->arena;
    int argc = (int)count + 1;
    char **argv = copy_arguments(arena, count, arguments);
    const struct option *table = join_options(arena, extra, true);
    const char *letters = arena_printf(arena, ":h" SHORT_OPTIONS "%s",
                                       extra->short_options ? extra->short_options : "");
    optind = 0;
    while (!options->usage_error && !options->wants_help) {
        int code = getopt_long(argc, argv, letters, table, NULL);
        if (code == -1) {
            options->operands = (const char *const *)argv + optind;
            options->operand_count = argc - optind;
            break;
        }
        if (code == 'h') {
            options->wants_help = true;
        } else if (code == '?' || code == ':') {
            options->usage_error = options_describe_fault(arena, code, argv);
        } else if (is_shared(code)) {
            options->usage_error = take_shared(options, code, optarg);
        } else {
            options->usage_error =
                take_extra(arena, extra, context, (struct setting){code, optarg});
        }
    }
    return !options->usage_error;
}

void project_options_free(struct project_options *options)
{
    free(options->settings.items);
    arena_free(&options->arena);
    *options = (struct project_options){0};
}

bool option_takes_path(int code)
{
    const struct shared_option *option = find_shared(code);
    return option ? option->traits & TAKES_PATH : code == 'I';
}

bool option_is_only_to_run(int code)
{
    const struct shared_option *option = find_shared(code);
    return option ? option->traits & ONLY_TO_RUN : code == OPTION_ROM_FOLDER;
}

const char *options_read_first_line(struct arena *arena, const char *source_path, int count,
                                    char **words, setting_list *settings)
{
    const struct option *table = join_options(arena, &(struct extra_options){0}, false);
    int folder_length = path_base_name(source_path) - source_path;
    optind = 0;
    for (int code; (code = getopt_long(count, words, ":" SHORT_OPTIONS, table, NULL)) != -1;) {
        const char *value = optarg;
        if (code == '?' || code == ':' || fault_in(code, value)) {
            return arena_printf(arena, "'%s' is not a whole assembly option", words[optind - 1]);
        }
        if (option_takes_path(code) && !host_is_absolute(value)) {
            value = arena_printf(arena, "%.*s%s", folder_length, source_path, value);
        }
        *VECTOR_ADD(*settings) = (struct setting){code, value};
    }
    return optind == count ? NULL
                           : arena_printf(arena, "'%s' is not an assembly option", words[optind]);
}

const char *settings_find(const setting_list *settings, int code)
{
    const char *value = NULL;
    VECTOR_EACH (setting, *settings) {
        if (setting->code == code) {
            value = setting->value ? setting->value : "";
        }
    }
    return value;
}

enum target settings_target(const setting_list *settings)
{
    const char *name = settings_find(settings, OPTION_MACHINE);
    return name ? target_from_name(name) : TARGET_NONE;
}
