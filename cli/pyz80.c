/* twin8 pyz80: pyz80's flags and outputs. */
#include "asm/listings/pyz80_symbols.h"
#include "base/file.h"
#include "cli/clock.h"
#include "cli/commands.h"
#include "cli/invocation.h"
#include "cli/messages.h"
#include "cli/usage.h"
#include "project/assembly.h"
#include "project/disk.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: twin8 pyz80 [options] SOURCE...\n"
    "Assembles as pyz80 1.3.1 does. A link to twin8 named pyz80 does the same.\n"
    "\n"
    "  -o F            the disc image; by default, the first source's name with .dsk\n"
    "  --nozip         do not gzip it\n"
    "  -B F            put F, usually a DOS, first on it\n"
    "  -I F            put F on it too\n"
    "  --obj=F         write the raw bytes, and no disc unless -o is given\n"
    "  -D NAME[=N]     define a symbol; 1 if no value is given\n"
    "  --importfile=F  define the symbols that another assembly exported\n"
    "  --exportfile=F  export the symbols\n"
    "  --mapfile=F     write the labels by address\n"
    "  --lstfile=F     write a listing\n"
    "  -s PATTERN      print the symbols that match\n"
    "  -x              print numbers in hex\n"
    "  --case          symbols are case-sensitive\n"
    "  --nobodmas      operators work from left to right\n"
    "  --intdiv        / gives an integer\n"
    "\n"
    "Example:\n"
    "  twin8 pyz80 -I samdos2 --mapfile=game.map game.z80s\n";

enum { OBJ = 256, NOZIP, CASE, NOBODMAS, INTDIV, EXPORT, IMPORT, MAP, LISTING, VERSION_TEXT };

static const struct option long_options[] = {
    {"obj", required_argument, NULL, OBJ},
    {"nozip", no_argument, NULL, NOZIP},
    {"case", no_argument, NULL, CASE},
    {"nobodmas", no_argument, NULL, NOBODMAS},
    {"intdiv", no_argument, NULL, INTDIV},
    {"exportfile", required_argument, NULL, EXPORT},
    {"importfile", required_argument, NULL, IMPORT},
    {"mapfile", required_argument, NULL, MAP},
    {"lstfile", required_argument, NULL, LISTING},
    {"version", no_argument, NULL, VERSION_TEXT},
    {"help", no_argument, NULL, 'h'},
    {0},
};

struct pyz80 {
    struct invocation invocation;
    struct asm_options options;
    const char *disk_path;
    const char *object_path;
    const char *export_path;
    const char *map_path;
    const char *listing_path;
    bool is_plain; /* not gzipped */
    VECTOR(const char *) import_paths;
    VECTOR(const char *) searches;
    VECTOR(regex_t) patterns;
    struct buffer *listing;
};

static bool take_option(struct pyz80 *job, int code)
{
    struct syntax *syntax = &job->options.syntax;
    switch (code) {
    case 'o':
        job->disk_path = optarg;
        break;
    case OBJ:
        job->object_path = optarg;
        break;
    case EXPORT:
        job->export_path = optarg;
        break;
    case MAP:
        job->map_path = optarg;
        break;
    case LISTING:
        job->listing_path = optarg;
        break;
    case 'B':
        job->invocation.project.disk_settings.dos_path = optarg;
        break;
    case 'I':
        *VECTOR_ADD(job->invocation.project.disk_settings.file_paths) = optarg;
        break;
    case IMPORT:
        *VECTOR_ADD(job->import_paths) = optarg;
        break;
    case 's':
        *VECTOR_ADD(job->searches) = optarg;
        break;
    case 'x':
        job->options.prints_hex = true;
        break;
    case NOZIP:
        job->is_plain = true;
        break;
    case CASE:
        syntax->ignores_case = false;
        break;
    case NOBODMAS:
        syntax->has_no_precedence = true;
        break;
    case INTDIV:
        syntax->divides_integers = true;
        break;
    case 'D':
        return project_define(&job->invocation.project, optarg, false, &job->options);
    default:
        break;
    }
    return true;
}

/* Of Python's patterns, only \d is both common and missing from POSIX's. */
static bool compile_pattern(struct pyz80 *job, const char *python)
{
    struct buffer posix = {0};
    for (bool is_in_set = false; *python; python++) {
        is_in_set = *python == '[' || (is_in_set && *python != ']');
        bool is_escape = python[0] == '\\' && python[1];
        if (is_escape && python[1] == 'd') {
            buffer_add_text(&posix, is_in_set ? "0-9" : "[0-9]");
        } else {
            buffer_add(&posix, python, 1 + is_escape);
        }
        python += is_escape;
    }
    int flags = REG_EXTENDED | REG_NOSUB | (job->options.syntax.ignores_case ? REG_ICASE : 0);
    bool is_compiled = regcomp(VECTOR_ADD(job->patterns), buffer_text(&posix), flags) == 0;
    if (!is_compiled) {
        job->patterns.count--;
    }
    buffer_free(&posix);
    return is_compiled;
}

static int check_options(struct pyz80 *job, int source_count)
{
    if (source_count == 0 &&
        (job->invocation.project.disk_settings.file_paths.count == 0 || !job->disk_path)) {
        return usage_error("pyz80", "name a source");
    }
    if (job->object_path && source_count != 1) {
        return usage_error("pyz80", "--obj takes exactly one source");
    }
    VECTOR_EACH (search, job->searches) {
        if (!compile_pattern(job, *search)) {
            return usage_error("pyz80", "'%s' is not a regular expression", *search);
        }
    }
    return EXIT_OK;
}

static bool read_arguments(struct pyz80 *job, int argc, char **argv, int *status)
{
    for (int code; (code = getopt_long(argc, argv, ":ho:s:eD:B:I:x", long_options, NULL)) != -1;) {
        if (code == 'h' || code == VERSION_TEXT) {
            fputs(code == 'h' ? help : "pyz80 version 1.3.1, as " PACKAGE_STRING "\n", stdout);
            return false;
        }
        if (code == '?' || code == ':') {
            *status = usage_bad_option("pyz80", code, argv);
            return false;
        }
        if (!take_option(job, code)) {
            *status = usage_error("pyz80", "'%s' names no symbol", optarg);
            return false;
        }
    }
    *status = check_options(job, argc - optind);
    return *status == EXIT_OK;
}

static void write_side_files(struct pyz80 *job, const struct program *program)
{
    struct outputs *outputs = &job->invocation.outputs;
    struct buffer found = {0};
    pyz80_search(program, job->patterns.items, job->patterns.count, job->options.prints_hex,
                 &found);
    fputs(buffer_text(&found), stdout);
    buffer_free(&found);
    if (job->export_path) {
        pyz80_export(program, outputs_add(outputs, job->export_path));
    }
    if (job->map_path) {
        pyz80_map(program, outputs_add(outputs, job->map_path));
    }
    if (job->listing) {
        const struct buffer *text = &job->options.listeners[0]->text;
        buffer_add(job->listing, text->bytes, text->length);
    }
    if (job->object_path && program->end > program->start) {
        buffer_add(outputs_add(outputs, job->object_path), program->memory + program->start,
                   program->end - program->start);
    }
}

static bool write_disk(struct pyz80 *job)
{
    struct project *project = &job->invocation.project;
    struct sam_disk_contents contents;
    if (!project_gather_sam_disk(project, clock_date_of_file, &contents)) {
        return false;
    }
    contents.date = clock_date(job->options.now.moment);
    struct disk_image image = {0};
    bool is_made = sam_disk_build_as_pyz80(&contents, &image, &project->diagnostics);
    if (is_made) {
        disk_image_output(&image, job->is_plain ? DISK_PLAIN : DISK_QUICK_GZIP,
                          &job->invocation.outputs, job->disk_path);
    }
    disk_image_free(&image);
    return is_made;
}

/* It shows in exported symbols. The names are copies, made by project_define. */
static void capitalise_definitions(struct asm_options *options)
{
    VECTOR_EACH (definition, options->definitions) {
        for (char *letter = (char *)definition->name; *letter; letter++) {
            *letter = toupper((uint8_t)*letter);
        }
    }
}

static bool assemble(struct pyz80 *job, char *const *paths, int count)
{
    struct project *project = &job->invocation.project;
    if (job->options.syntax.ignores_case) {
        capitalise_definitions(&job->options);
    }
    VECTOR_EACH (path, job->import_paths) {
        if (!pyz80_import(*path, &job->options, &project->arena, &project->diagnostics)) {
            return false;
        }
    }
    if (job->listing_path) {
        job->options.listeners[0] = pyz80_listing_create();
        job->listing = outputs_add(&job->invocation.outputs, job->listing_path);
    }
    job->options.wants_symbols = job->export_path || job->map_path || job->patterns.count;
    for (int i = 0; i < count; i++) {
        if (!project_check_source(project, paths[i])) {
            return false;
        }
        const struct program *program = project_add_program(project, paths[i], &job->options);
        invocation_print_diagnostics(&job->invocation, project);
        if (!program) {
            return false;
        }
        write_side_files(job, program);
    }
    if (!job->disk_path && !job->object_path) {
        job->disk_path = path_with_suffix(&project->arena, paths[0], ".dsk");
    }
    return !job->disk_path || write_disk(job);
}

int command_pyz80(int argc, char **argv)
{
    struct pyz80 job = {0};
    int status = EXIT_OK;
    invocation_start(&job.invocation, "pyz80");
    job.invocation.outputs.may_replace_sources = true;
    project_select_dialect(&job.invocation.project, DIALECT_PYZ80, true, &job.options);
    job.options.random_seed = clock_now(); /* as the original's numbers differ from run to run */
    bool is_read = read_arguments(&job, argc, argv, &status);
    bool ok = is_read && assemble(&job, argv + optind, argc - optind) &&
              invocation_commit(&job.invocation);
    VECTOR_EACH (pattern, job.patterns) {
        regfree(pattern);
    }
    free(job.patterns.items);
    free(job.searches.items);
    free(job.import_paths.items);
    asm_options_free(&job.options);
    int build_status = invocation_finish(&job.invocation, ok);
    return is_read ? build_status : status;
}
