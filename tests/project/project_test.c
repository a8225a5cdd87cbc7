/* The project layer as a front end other than the command line uses it. */
#include "project/machine.h"
#include "tests/support/support.h"

#include <unistd.h>

struct front_end {
    struct project_options options;
    struct project_context context;
    struct project project;
    struct buffer text; /* what the source and the program print */
};

static void collect(void *text, const char *bytes, size_t length)
{
    buffer_add(text, bytes, length);
}

static struct front_end *start(const char *const *arguments)
{
    struct front_end *end = test_alloc(sizeof *end);
    size_t count = 0;
    while (arguments[count]) {
        count++;
    }
    project_options_read(&end->options, &(struct extra_options){.has_run_options = true}, NULL,
                         count, arguments);
    end->context = (struct project_context){
        .options = &end->options,
        .files = file_cache_create(),
        .printed = {collect, &end->text},
    };
    return end;
}

#define START(...) start(TEST_ARGV(__VA_ARGS__))

static void finish(struct front_end *end)
{
    project_free(&end->project);
    file_cache_free(end->context.files);
    project_options_free(&end->options);
    buffer_free(&end->text);
}

static bool load(struct front_end *end)
{
    ck_assert_pstr_eq(end->options.usage_error, NULL);
    project_free(&end->project);
    end->project = (struct project){.context = &end->context};
    end->text.length = 0;
    return project_load(&end->project, end->options.operands[0]);
}

/* Builds afresh, and runs until the program returns. */
static const char *output_of(struct front_end *end)
{
    struct run run = {.plan = {.frame_limit = 10, .cycle_limit = NEVER}};
    ck_assert(load(end));
    ck_assert(project_start_run(&end->project, &run));
    run.machine->observer.text = (struct sink){collect, &end->text};
    while (run_advance(&run)) {
    }
    ck_assert_int_eq(run.end, RUN_RETURNED);
    run_free(&run);
    return buffer_text(&end->text);
}

static const char *inputs_of(const struct front_end *end)
{
    const char *list = "";
    VECTOR_EACH (input, end->project.inputs) {
        list = test_printf("%s%s;", list, *input);
    }
    return list;
}

static void set_unsaved(struct front_end *end, const char *path, const char *text)
{
    file_cache_set_unsaved(end->context.files, path, text, strlen(text));
}

START_TEST(an_argument_list_becomes_a_running_machine)
{
    test_write_text("a.asm", "ORG &2000\nLDA #LETTER\nJMP &FFEE\n");
    struct front_end *end = START("-D", "LETTER=65", "a.asm", "--machine=electron");
    ck_assert_str_eq(output_of(end), "A");
    ck_assert_int_eq(end->project.machine.target, TARGET_ELECTRON);
    finish(end);
}
END_TEST

START_TEST(a_rebuild_sees_unsaved_text_and_its_first_line)
{
    test_write_text("a.asm", "");
    struct front_end *end = START("a.asm");
    ck_assert(!load(end));
    ck_assert_str_eq(end->project.diagnostics.all.items[0].message, "'a.asm' is empty");

    set_unsaved(end, "a.asm", "; twin8: --machine bbc -D L=66\nORG &2000\nLDA #L\nJMP &FFEE\n");
    ck_assert_str_eq(output_of(end), "B");
    set_unsaved(end, "a.asm",
                "; twin8: --machine master\nCPU 1\nORG &2000\nLDA #66\nINC A\nJMP &FFEE\n");
    ck_assert_str_eq(output_of(end), "C");
    finish(end);
}
END_TEST

START_TEST(the_files_read_are_listed_even_after_an_error)
{
    test_write_text("a.z80s", "INCLUDE \"b.z80s\"\n");
    test_write_text("b.z80s", "org 32768\nret\nMDAT \"data\"\n");
    test_write_text("data", "1");
    test_write_text("more", "2");
    struct front_end *end = START("a.z80s", "--add", "more");
    ck_assert(load(end));
    ck_assert_str_eq(inputs_of(end), "a.z80s;b.z80s;data;more;");

    set_unsaved(end, "b.z80s", "jp nowhere\n");
    ck_assert(!load(end));
    ck_assert_str_eq(inputs_of(end), "a.z80s;b.z80s;");

    set_unsaved(end, "b.z80s", "; twin8: --nonsense\nret\n");
    ck_assert(!load(end));
    ASSERT_HAS(inputs_of(end), "b.z80s;");
    finish(end);
}
END_TEST

/* A pipe gives its text only once, and the first line is needed before the assembler starts. */
START_TEST(a_source_is_read_once)
{
    static const char text[] = "; twin8: --machine bbc\nORG &2000\nLDA #'P'\nJMP &FFEE\n";
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], text, strlen(text)), strlen(text));
    close(ends[1]);
    struct front_end *end = START(test_printf("/dev/fd/%d", ends[0]));
    ck_assert_str_eq(output_of(end), "P");
    finish(end);
}
END_TEST

static const struct {
    const char *argument;
    const char *error;
} misspellings[] = {
    {"--bogus", "unknown option --bogus"},
    {"-Z", "unknown option -Z"},
    {"--title", "--title needs a value"},
    {"--machine=c64", "--machine takes sam, bbc, master or electron, not 'c64'"},
    {"--rom=os", "--rom takes SLOT=FILE, not 'os'"},
};

START_TEST(a_misspelt_option_comes_back_as_data)
{
    struct front_end *end = START("a.6502", misspellings[_i].argument);
    ck_assert_pstr_eq(end->options.usage_error, misspellings[_i].error);
    finish(end);
}
END_TEST

START_TEST(an_option_that_does_not_suit_the_source_comes_back_as_data)
{
    test_write_text("a.6502", "RTS\n");
    struct front_end *end = START("a.6502", "--intdiv");
    ck_assert(!load(end));
    ck_assert_pstr_eq(end->project.usage_error, "--intdiv is not for --machine bbc");
    ck_assert_uint_eq(end->project.diagnostics.all.count, 0);
    finish(end);
}
END_TEST

START_TEST(an_option_for_another_machine_is_refused_for_an_image_too)
{
    test_write_text("a.6502", "ORG &2000\nRTS\n");
    test_run_expecting(0, TEST_ARGV(test_twin8_path(), "build", "a.6502", "-o", "a.ssd"));
    struct front_end *end = START("a.ssd", "--dos", "samdos2");
    ck_assert(!load(end));
    ck_assert_pstr_eq(end->project.usage_error, "--dos is not for --machine bbc");
    finish(end);
}
END_TEST

START_TEST(an_option_with_no_value_is_found_among_the_settings)
{
    struct front_end *end = START("a.z80s", "--intdiv");
    ck_assert_pstr_eq(settings_find(&end->options.settings, OPTION_INTDIV), "");
    ck_assert_pstr_eq(settings_find(&end->options.settings, OPTION_CASE), NULL);
    finish(end);
}
END_TEST

static struct tm first_day_of_year(time_t year)
{
    return (struct tm){.tm_year = (int)year - 1900, .tm_mday = 1};
}

START_TEST(the_time_and_the_sink_are_the_front_ends)
{
    test_write_text("a.6502", "PRINT TIME$(\"%Y\")\nRTS\n");
    struct front_end *end = START("a.6502");
    end->context.now = (struct asm_time){1981, first_day_of_year};
    ck_assert(load(end));
    ck_assert_str_eq(buffer_text(&end->text), "1981\n");
    finish(end);
}
END_TEST

static const char two_programs[] = "ORG &2000\n"
                                   ".one LDA #'1'\nJMP &FFEE\nSAVE \"ONE\", one, P%\n"
                                   ".two LDA #'2'\nJMP &FFEE\nSAVE \"TWO\", two, P%\n";

START_TEST(the_boot_option_passes_over_a_sources_or_a_templates_boot_file)
{
    test_write_text("boot.txt", "*RUN TWO\r");
    test_write_text("own.6502",
                    test_printf("PUTFILE \"boot.txt\", \"!BOOT\", 0\n%s", two_programs));
    struct front_end *end = START("own.6502", "--boot", "ONE");
    ck_assert_str_eq(output_of(end), "1");
    ck_assert_uint_eq(end->project.diagnostics.all.count, 0);
    finish(end);

    test_write_text("bare.6502", two_programs);
    test_write_text("t.6502", "PUTFILE \"boot.txt\", \"!BOOT\", 0\n");
    TWIN8(0, "build", "t.6502");
    end = START("bare.6502", "--template", "t.ssd", "--boot", "ONE");
    ck_assert_str_eq(output_of(end), "1");
    finish(end);
}
END_TEST

START_TEST(the_default_boot_passes_over_data)
{
    test_write_text("a.6502", test_printf("%s.data EQUB 0\nSAVE \"ZERO\", data, P%%, 0\n"
                                          "SAVE \"NONE\", data, P%%, &FFFFFF\n",
                                          two_programs));
    struct front_end *end = START("a.6502");
    ck_assert_str_eq(output_of(end), "2");
    finish(end);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, an_argument_list_becomes_a_running_machine);
    tcase_add_test(tests, a_rebuild_sees_unsaved_text_and_its_first_line);
    tcase_add_test(tests, the_files_read_are_listed_even_after_an_error);
    tcase_add_test(tests, a_source_is_read_once);
    tcase_add_loop_test(tests, a_misspelt_option_comes_back_as_data, 0, COUNT_OF(misspellings));
    tcase_add_test(tests, an_option_that_does_not_suit_the_source_comes_back_as_data);
    tcase_add_test(tests, an_option_for_another_machine_is_refused_for_an_image_too);
    tcase_add_test(tests, an_option_with_no_value_is_found_among_the_settings);
    tcase_add_test(tests, the_time_and_the_sink_are_the_front_ends);
    tcase_add_test(tests, the_boot_option_passes_over_a_sources_or_a_templates_boot_file);
    tcase_add_test(tests, the_default_boot_passes_over_data);
    return "project";
}
