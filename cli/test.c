/* twin8 test: runs the TEST blocks of each source. */
#include "verify/tests/test.h"
#include "cli/commands.h"
#include "cli/test_instruments.h"
#include "project/assembly.h"
#include "project/machine.h"
#include "verify/reports/junit.h"
#include "verify/reports/lcov.h"
#include "verify/source/argument.h"
#include "verify/tests/unreached.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: twin8 test SOURCE... [options]\n"
    "Runs each TEST block on a fresh simulated machine, and checks every EXPECT that it reaches.\n"
    "\n"
    "  --filter TEXT     run only the tests whose names contain TEXT; may be repeated\n"
    "  --cycles N        fail a test that runs for longer. By default the limit is 100 million,\n"
    "                    for each RUNTO and for each stretch of a test's instructions\n"
    "  --no-check[=NAME] turn off the checks for unset memory and the like, or those named\n"
    "  -v                print what SHOW gives in the tests that pass, too\n"
    "  --update          write the pictures of EXPECTSCREEN and EXPECTFRAME that differ\n"
    "  --junit F         write the results as JUnit XML\n"
    "  --coverage F      write how often each line ran, in lcov's format\n"
    "  --jobs N          use at most N threads; by default, one for each processor\n"
    "As for 'twin8 run', of each test in turn:\n"
    "  --rom SLOT=F      use your own ROM image; may be repeated\n"
    "  --rom             use those in $TWIN8_ROMS, such as bbc/os.rom\n"
    "  --trace F         every instruction; - for standard output\n"
    "  --watch A[:LEN]   print each write there, or with 'video' or 'sound' to those chips\n"
    "                    --watch-read and --watch-port do the same for reads and for ports\n"
    "  --profile[=F]     print where the time went, or write that in callgrind's format\n"
    "  --budget A        a profile that also times each turn of the main loop at A\n"
    "  --png F           the last whole frame. The second test's is F with -2 added, and so on\n"
    "  --gif F           every frame\n"
    "  --border          show the whole TV picture in those two\n"
    "  --wav F           the sound\n"
    "  --vgm F           the sound chip's writes, for a VGM player\n"
    "\n"
    "Two tests, in the program or in a file that includes it:\n"
    "  TEST \"double makes 42\"\n"
    "      LDA #21\n"
    "  .t  JSR double\n"
    "      EXPECT REG(A) == 42\n"
    "      EXPECT ELAPSED(t) <= 14, \"too slow for the raster\"\n"
    "  ENDTEST\n"
    "  TEST \"a shot scores\"\n"
    "      BOOT\n"
    "      RUNTO main_loop\n"
    "      PRESS \"SPACE\"\n"
    "      RUNFRAMES 50\n"
    "      EXPECT PEEK(score) > 0\n"
    "  ENDTEST\n"
    "\n"
    "Examples:\n"
    "  twin8 test game_test.6502 --machine master --filter sprite\n"
    "  twin8 test game_test.6502 --filter sprite --gif sprite.gif\n"
    "  twin8 test tests/*.z80s --junit results.xml --coverage lcov.info\n";

enum { FILTER = FIRST_TEST_OPTION, CYCLES, UPDATE, JUNIT, COVERAGE, JOBS, VERBOSE = 'v' };

static const struct option long_options[] = {
    {"border", no_argument, NULL, OPTION_BORDER},
    {"budget", required_argument, NULL, OPTION_BUDGET},
    {"coverage", required_argument, NULL, COVERAGE},
    {"cycles", required_argument, NULL, CYCLES},
    {"filter", required_argument, NULL, FILTER},
    {"gif", required_argument, NULL, OPTION_GIF},
    {"jobs", required_argument, NULL, JOBS},
    {"junit", required_argument, NULL, JUNIT},
    {"no-check", optional_argument, NULL, OPTION_NO_CHECK},
    {"png", required_argument, NULL, OPTION_PNG},
    {"profile", optional_argument, NULL, OPTION_PROFILE},
    {"trace", required_argument, NULL, OPTION_TRACE},
    {"update", no_argument, NULL, UPDATE},
    {"verbose", no_argument, NULL, VERBOSE},
    {"vgm", required_argument, NULL, OPTION_VGM},
    {"watch", required_argument, NULL, OPTION_WATCH},
    {"watch-port", required_argument, NULL, OPTION_WATCH_PORT},
    {"watch-read", required_argument, NULL, OPTION_WATCH_READ},
    {"wav", required_argument, NULL, OPTION_WAV},
    {0},
};

struct test_filter {
    const char *text;
    bool has_matched;
};

struct test_command {
    struct invocation invocation; /* its own project stays empty: each source has one */
    VECTOR(struct test_filter) filters;
    const char *junit_path;
    const char *coverage_path;

    struct tester_options tester_options;
    struct test_instruments instruments;
    const struct project *project; /* whose tests are running */
    struct gallery gallery;
    struct junit junit;
    struct unreached unreached;
    struct buffer *coverage;
    size_t passed_count;
    size_t failed_count;
    struct buffer testless_sources;
};

static const char *take_option(void *context, int code, const char *value)
{
    struct test_command *command = context;
    struct tester_options *options = &command->tester_options;
    uint64_t number = 0;
    switch (code) {
    case FILTER:
        *VECTOR_ADD(command->filters) = (struct test_filter){value, false};
        return NULL;
    case UPDATE:
        command->gallery.updates = true;
        return NULL;
    case JUNIT:
        command->junit_path = value;
        return NULL;
    case COVERAGE:
        command->coverage_path = value;
        return NULL;
    case OPTION_NO_CHECK: {
        unsigned unwanted = 0;
        const char *form = checks_take_option(&unwanted, value);
        options->checks &= ~unwanted;
        return form;
    }
    case VERBOSE:
        options->limits.keeps_all_shown = true;
        return NULL;
    case CYCLES:
        options->limits.is_for_whole_test = true;
        return argument_number(value, &options->limits.cycles) ? NULL : "a number";
    case JOBS:
        options->thread_limit = argument_number(value, &number) ? number : 0;
        return options->thread_limit ? NULL : "a number from 1";
    default:
        return run_options_take(&command->instruments.options, code, value);
    }
}

static bool is_chosen(struct test_command *command, const struct test *test)
{
    bool is_matched = command->filters.count == 0;
    VECTOR_EACH (filter, command->filters) {
        bool matches = strstr(test->name, filter->text) != NULL;
        filter->has_matched |= matches;
        is_matched |= matches;
    }
    return is_matched;
}

static void print_indented(FILE *log, struct buffer *lines)
{
    for (const char *line = lines->length ? buffer_text(lines) : ""; *line;) {
        int length = strcspn(line, "\n");
        fprintf(log, "    %.*s\n", length, line);
        line += line[length] ? length + 1 : length;
    }
}

static void print_result(const struct test_command *command, const struct test *test,
                         struct test_result *result)
{
    FILE *log = command->invocation.text_stream;
    if (result->has_passed) {
        fprintf(log, "ok    %s (%" PRIu64 " cycles)\n", test->name, result->cycles);
        if (command->tester_options.limits.keeps_all_shown) {
            print_indented(log, &result->shown);
        }
        return;
    }
    fprintf(log, "FAIL  %s\n", test->name);
    print_indented(log, &result->shown);
    fprintf(log, "%s\n", buffer_text(&result->cause));
    print_indented(log, &result->report);
    fflush(log);
}

static void report_result(void *context, const struct test *test, struct test_result *result)
{
    struct test_command *command = context;
    const struct project *project = command->project;
    const char *path = project->machine.disk_name;
    if (result->screen.length) {
        buffer_printf(&result->report, "see %s\n",
                      gallery_add_failure(&command->gallery, path, test->name, &result->screen));
    }
    print_result(command, test, result);
    command->passed_count += result->has_passed;
    command->failed_count += !result->has_passed;
    if (command->junit_path) {
        junit_add_test(&command->junit, path,
                       sources_position(&project->program.sources, test->place), test->name,
                       result);
    }
}

static void equip_run(void *command, const struct test *test, struct run *run)
{
    test_instruments_equip(&((struct test_command *)command)->instruments, test, run);
}

static void follow_run(void *command, struct run *run)
{
    test_instruments_follow(&((struct test_command *)command)->instruments, run);
}

static void collect_from_run(void *command, struct run *run)
{
    test_instruments_collect(&((struct test_command *)command)->instruments, run);
}

static void run_tests(struct test_command *command, struct project *project, struct tester *tester)
{
    command->project = project;
    tester_run(tester, &project->diagnostics);
    junit_end_suite(&command->junit, project->machine.disk_name);
    unreached_add(&command->unreached, &project->program, tester->is_reached);
    if (command->coverage) {
        lcov_write(&tester->coverage, command->coverage);
    }
}

static bool test_program(struct test_command *command, struct project *project, const char *path)
{
    const struct checks *checks = project->program.checks;
    if (!checks || checks->tests.count == 0) {
        buffer_printf(&command->testless_sources, "%s'%s'",
                      command->testless_sources.length ? ", " : "", path);
        return true;
    }
    struct tester tester = {.options = &command->tester_options, .program = &project->program};
    VECTOR_EACH (test, checks->tests) {
        if (is_chosen(command, test)) {
            tester_choose(&tester, test);
        }
    }
    bool has_booted = test_instruments_plan(&command->instruments, project) &&
                      project_start_tests(project, &tester);
    if (has_booted) {
        run_tests(command, project, &tester);
    }
    tester_free(&tester);
    return has_booted;
}

/* Returns an exit status, which says nothing of how the tests went. */
static int test_source(struct test_command *command, const char *path)
{
    struct invocation *invocation = &command->invocation;
    struct project project = {.context = &invocation->context};
    bool is_assembled = project_assemble(&project, path, true);
    invocation_print_diagnostics(invocation, &project);
    invocation->project.warnings = project.warnings; /* for those about all the sources */
    bool ok = is_assembled && test_program(command, &project, path) &&
              messages_flush_output(&project.diagnostics);
    VECTOR_EACH (input, project.inputs) {
        outputs_protect(&invocation->outputs, *input);
        outputs_protect(&command->gallery.outputs, *input);
    }
    fflush(stdout);
    return invocation_end_project(invocation, &project, ok);
}

static bool check_some_ran(struct test_command *command)
{
    const struct project_options *options = &command->invocation.options;
    struct diagnostics *diagnostics = &command->invocation.project.diagnostics;
    VECTOR_EACH (filter, command->filters) {
        if (!filter->has_matched) {
            return diag_error(
                diagnostics, NO_PLACE, "no test in '%s'%s has a name that --filter '%s' matches",
                options->operands[0], options->operand_count > 1 ? " or the other sources" : "",
                filter->text);
        }
    }
    if (command->passed_count + command->failed_count > 0) {
        if (command->testless_sources.length) {
            diag_warn(diagnostics, DIAG_MISSING_TESTS, NO_PLACE, "there is no TEST in %s",
                      buffer_text(&command->testless_sources));
        }
        return true;
    }
    return diag_error(diagnostics, NO_PLACE, "there is no TEST in %s",
                      buffer_text(&command->testless_sources));
}

/* False if an EXPECT that no test reached counts as an error. */
static bool print_summary(const struct test_command *command)
{
    struct warning_policy policy = project_warning_policy(&command->invocation.project);
    bool is_error = policy.is_error[DIAG_UNREACHED_EXPECT];
    struct buffer text = {0};
    if (command->passed_count + command->failed_count > 0 &&
        warning_policy_is_on(&policy, DIAG_UNREACHED_EXPECT)) {
        unreached_write(&command->unreached, is_error ? "error" : "warning", &text);
    }
    bool has_error = is_error && text.length > 0;
    fprintf(command->invocation.text_stream, "%s%zu passed, %zu failed\n", buffer_text(&text),
            command->passed_count, command->failed_count);
    fflush(command->invocation.text_stream);
    buffer_free(&text);
    return !has_error;
}

static bool write_pictures(struct test_command *command)
{
    gallery_protect(&command->gallery, &command->invocation.outputs);
    if (!outputs_commit(&command->gallery.outputs, &command->invocation.project.diagnostics)) {
        return false;
    }
    VECTOR_EACH (path, command->gallery.updated_paths) {
        fprintf(command->invocation.text_stream, "wrote %s\n", *path);
    }
    return true;
}

static bool prepare_outputs(struct test_command *command)
{
    struct invocation *invocation = &command->invocation;
    struct test_listener *listener = &command->tester_options.listener;
    invocation_note_output(invocation, command->junit_path);
    invocation_note_output(invocation, command->coverage_path);
    if (command->coverage_path) {
        command->tester_options.wants_coverage = true;
        command->coverage = outputs_add(&invocation->outputs, command->coverage_path);
    }
    if (!test_instruments_are_wanted(&command->instruments)) {
        return true;
    }
    listener->equip = equip_run;
    listener->follow = follow_run;
    listener->collect = collect_from_run;
    return test_instruments_open(&command->instruments);
}

/* Returns EXIT_OK if every test was run, whether or not it passed. */
static int test_sources(struct test_command *command)
{
    struct invocation *invocation = &command->invocation;
    const struct project_options *options = &invocation->options;
    if (options->operand_count == 0) {
        project_refuse(&invocation->project, "name a source");
        return EXIT_USAGE;
    }
    if (settings_find(&options->settings, OPTION_SYMBOLS)) {
        project_refuse(&invocation->project, "--symbols is for running a disk image");
        return EXIT_USAGE;
    }
    if (!prepare_outputs(command)) {
        return EXIT_FAILED;
    }
    int status = EXIT_OK;
    for (size_t i = 0; i < options->operand_count; i++) {
        int source_status = test_source(command, options->operands[i]);
        status = source_status > status ? source_status : status;
    }
    if (status == EXIT_OK && !check_some_ran(command)) {
        status = EXIT_FAILED;
    }
    if (!write_pictures(command) || command->instruments.has_failed) {
        status = EXIT_FAILED;
    }
    if (command->junit_path) {
        junit_write(&command->junit, outputs_add(&invocation->outputs, command->junit_path));
    }
    if (status != EXIT_USAGE && !print_summary(command)) {
        status = EXIT_FAILED;
    }
    return status;
}

int command_test(int argc, char **argv)
{
    static const struct extra_options extra = {.has_run_options = true,
                                               .short_options = "v",
                                               .long_options = long_options,
                                               .take = take_option};
    struct test_command command = {.instruments.invocation = &command.invocation};
    command.tester_options = (struct tester_options){
        .checks = ALL_CHECKS,
        .limits.cycles = TEST_DEFAULT_CYCLE_LIMIT,
        .gallery = &command.gallery,
        .listener = {.context = &command, .report = report_result},
    };
    struct invocation *invocation = &command.invocation;
    invocation_start(invocation, "test");
    bool is_read = invocation_read_arguments(invocation, help, &extra, &command, argc, argv);
    int sources_status = is_read ? test_sources(&command) : EXIT_FAILED;
    bool ok =
        sources_status == EXIT_OK && invocation_commit(invocation) && command.failed_count == 0;
    int status = invocation_finish(invocation, ok);
    free(command.filters.items);
    test_instruments_free(&command.instruments);
    gallery_free(&command.gallery);
    junit_free(&command.junit);
    unreached_free(&command.unreached);
    buffer_free(&command.testless_sources);
    return sources_status == EXIT_USAGE ? EXIT_USAGE : status;
}
