/* Expressions, source lines and stretches on the command line of `twin8 run`. */
#include "tests/support/support.h"

#include "project/machine.h"
#include "verify/source/expression.h"

#include <stdlib.h>

static const char source[] = "size = 2\n"
                             "MACRO TWICE\n"
                             "    NOP\n"
                             "ENDMACRO\n"
                             "ORG &2000\n"
                             ".start SEI : LDX #0\n"
                             ".again\n"
                             "    INX : NOP\n"
                             "    TWICE : TWICE\n"
                             "    \\ a comment\n"
                             "    JMP again\n"
                             ".table EQUB 1, 2, 3, 4, 5, 6\n"
                             ".table_end\n"
                             "SAVE \"CODE\", start, P%\n";

static int64_t reported(const char *key)
{
    return test_read_json_integer("r.json", key);
}

START_TEST(addresses_and_lengths_are_expressions)
{
    test_write_text("a.6502", source);
    TWIN8(0, "run", "a.6502", "--until", "table - 3", "--dump",
          "table_end-2*size:(table_end-table) DIV size:d", "--report", "r.json");
    ck_assert_int_eq(reported("pc"), 0x2007);
    ck_assert_str_eq(test_read_hex("d"), "030405");
}
END_TEST

START_TEST(label_plus_an_expression_keeps_its_page)
{
    test_write_text("a.z80s",
                    "  org &8000\n  dump 1,0\n  autoexec\nstart: nop\n@idle: nop\n  jr @-idle\n"
                    "  org &8000\n  dump 4,0\nfar: db 1,2,3,4\n");
    TWIN8(0, "run", "a.z80s", "--until", "start.@idle-1+1", "--dump", "1+FAR+(3&1):$2:d");
    ck_assert_str_eq(test_read_hex("d"), "0304");
}
END_TEST

static const struct {
    const char *text;
    int pc;
    int cycles;
} lines[] = {
    {"a.6502:8", 0x2003, 4},
    {"a.6502:7", 0x2003, 4},
    {"a.6502:11", 0x2007, 4 + 8},
    {"a.6502:11:3", 0x2007, 4 + 8 + 2 * 11},
};

START_TEST(run_stops_at_a_line_of_a_source_or_an_image)
{
    test_write_text("a.6502", source);
    TWIN8(0, "run", "./a.6502", "--until", lines[_i].text, "--report", "r.json");
    ck_assert_int_eq(reported("pc"), lines[_i].pc);
    ck_assert_int_eq(reported("cycles"), lines[_i].cycles);
    TWIN8(0, "build", "a.6502", "-o", "a.ssd", "--symbols", "a.json");
    TWIN8(0, "run", "a.ssd", "--symbols", "a.json", "--until", lines[_i].text, "--report",
          "r.json");
    ck_assert_int_eq(reported("cycles"), lines[_i].cycles);
}
END_TEST

static const char *const refusals[][2] = {
    {"agian", "did you mean 'again'"},
    {"start+szie", "did you mean 'size'"},
    {"start+", "--until: in 'start+': "},
    {"start-&3000", "outside 0 to 65535"},
    {"1/0", "zero"},
    {"\"ab\"", "not a string"},
    {"PEEK(table)", "before it has run"},
    {"a.6502:10", "the next line that has one is 11"},
    {"a.6502:3", "assembled in 2 places"},
    {"b.6502:8:1", "not one of the program's sources"},
    {"b.6502:8", "'b.6502'"},
};

START_TEST(refusal_names_its_cause)
{
    test_write_text("a.6502", source);
    ASSERT_HAS(TWIN8(1, "run", "a.6502", "--until", refusals[_i][0]).err, refusals[_i][1]);
}
END_TEST

/* The 20,000th turn, of 11 cycles each, is in the sixth frame. */
START_TEST(length_counts_from_the_start_of_the_stretch)
{
    test_write_text("a.6502", source);
    TWIN8(0, "run", "a.6502", "--from", "again:20000", "--for-cycles", "22", "--report", "r.json");
    ck_assert_int_eq(reported("cycles"), 22);
    TWIN8(0, "run", "a.6502", "--from", "again:20000", "--frames", "8", "--for-frames", "9",
          "--report", "r.json");
    ck_assert_int_eq(reported("frames"), 9);
    ASSERT_HAS(TWIN8(1, "run", "a.6502", "--from", "again:20000", "--frames", "2").err,
               "--for-frames");
}
END_TEST

START_TEST(stopped_machine_can_be_read)
{
    test_write_text("a.6502", source);
    struct project_options options = {0};
    struct project_context context = {.options = &options, .files = file_cache_create()};
    struct project project = {.context = &context};
    struct run run = {.plan = {.frame_limit = NEVER, .cycle_limit = 4 + 2 * 11}};
    ck_assert(project_load(&project, "a.6502") && project_start_run(&project, &run));
    while (run_advance(&run)) {
    }
    struct expression_context reader = {&project.program, &run.map.blocks, "print",
                                        .diagnostics = &project.diagnostics};
    struct expression_result result;
    ck_assert(expression_evaluate(&reader, "DPEEK(table + REG(X)) + FLAG(I)", &result));
    ck_assert_int_eq((int)result.number, 0x0403 + 1);
    ck_assert(!expression_evaluate(&reader, "REG(HL)", &result));
    ASSERT_HAS(project.diagnostics.all.items[0].message, "no register HL");
    run_free(&run);
    project_free(&project);
    file_cache_free(context.files);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, addresses_and_lengths_are_expressions);
    tcase_add_test(tests, label_plus_an_expression_keeps_its_page);
    tcase_add_loop_test(tests, run_stops_at_a_line_of_a_source_or_an_image, 0, COUNT_OF(lines));
    tcase_add_loop_test(tests, refusal_names_its_cause, 0, COUNT_OF(refusals));
    tcase_add_test(tests, length_counts_from_the_start_of_the_stretch);
    tcase_add_test(tests, stopped_machine_can_be_read);
    return "argument";
}
