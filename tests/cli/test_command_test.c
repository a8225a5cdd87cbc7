/* twin8 test: its verdicts, its reports and its files. */
#include "base/memory.h"
#include "tests/support/support.h"

#define PROGRAM "ORG &2000\n.start RTS\n.double ASL A\nRTS\n"
#define PASSING(name) "TEST " name "\nLDA #2 : JSR double\nEXPECT REG(A) == 4\nENDTEST\n"
#define FAILING(name) "TEST " name "\nLDA #2 : JSR double\nEXPECT REG(A) == 5, \"odd\"\nENDTEST\n"

static const char *const machines[] = {"bbc", "master", "electron"};

START_TEST(a_failure_gives_the_line_the_values_the_registers_and_the_last_instructions)
{
    test_write_text("t.6502", PROGRAM FAILING("\"first\"") PASSING("\"second\""));
    const char *out = TWIN8(1, "test", "t.6502", "--machine", machines[_i]).out;

    ASSERT_HAS(
        out, "FAIL  first\nt.6502:7:1: error: EXPECT failed: odd\n    EXPECT REG(A) == 5, \"odd\"\n"
             "    REG(A) is 4 (&04)\n    4 == 5 is false\n");
    ASSERT_HAS(out, "with A=04");
    ASSERT_HAS(out, "JSR double");
    ASSERT_HAS(out, "t.6502:6\n");
    ASSERT_HAS(out, "t.6502:3\n");
    ASSERT_HAS(out, "ok    second");
    ASSERT_HAS(out, "\n1 passed, 1 failed\n");
}
END_TEST

static const struct {
    const char *test;
    const char *report;
} bad_tests[] = {
    {"\"t\"\n.l JMP l\nEXPECT TRUE",
     "t.6502:5:1: error: after 100000000 cycles the test has not ended"},
    {"\"t\"\nJSR double", "t.6502:5:1: error: this test has no EXPECT"},
    {"\"t\"", "t.6502:5:1: error: this test has no EXPECT"},
    {"\"t\"\nJMP l\nEXPECT TRUE\n.l EXPECT TRUE", "t.6502:7:1: error: the test ended without"},
    {"\"t\"\nEXPECT TRUE\nRTS", "before its ENDTEST"},
    {"\"t\"\nEQUB 2\nEXPECT TRUE", "halted the CPU"},
    {"\"t\", &C000\nNOP\nEXPECT TRUE", "&C000 is not RAM"},
    {"\"t\"\nLDA #2 : STA l\n.l NOP\nEXPECT TRUE", "t.6502:7, changed by t.6502:6"},
};

START_TEST(a_test_that_proves_nothing_fails_alone)
{
    test_write_text("t.6502",
                    test_printf(PROGRAM "TEST %s\nENDTEST\n" PASSING("\"u\""), bad_tests[_i].test));
    const char *out = TWIN8(1, "test", "t.6502").out;

    ASSERT_HAS(out, bad_tests[_i].report);
    ASSERT_HAS(out, "1 passed, 1 failed");
}
END_TEST

static const struct {
    const char *source;
    const char *error;
} bad_sources[] = {
    {"TEST \"t\"\nNOP\n", "t.6502:1:1: error: this TEST has no ENDTEST"},
    {"TEST \"t\"\nTEST \"u\"\nENDTEST\nENDTEST\n", "no ENDTEST"},
    {"NOP\nFOR n, 1, 2\nTEST \"t\"\nNEXT\n", "no ENDTEST"},
    {"ENDTEST\n", "t.6502:1:1: error"},
    {"TEST 1\nENDTEST\n", "t.6502:1:6: error"},
    {"TEST \"t\", 70000\nENDTEST\n", "t.6502:1:11: error"},
    {"TEST \"t\"\nSAVE \"A\", 0, 1\nENDTEST\n", "cannot stand inside a TEST"},
    {"TEST \"t\"\nLDA #PEEK(0)\nENDTEST\n", "only in EXPECT"},
    {"TEST \"t\"\nEXPECT nothing\nENDTEST\n", "nothing"},
    {"TEST \"t\"\nEXPECT ELAPSED(DPEEK(0))\nENDTEST\n", "ELAPSED needs a label"},
    {"TEST \"t\"\n.mine\nENDTEST\nJMP mine\n", "mine"},
    {"TEST \"t\"\nEXPECTSCREEN \"t.6502\"\nENDTEST\n", "must end in .png"},
    {"ORG &900\nSKIP &7700\nTEST \"t\"\nENDTEST\n", "no room"},
};

START_TEST(a_bad_source_is_refused_and_leaves_earlier_results)
{
    test_write_text("t.6502", bad_sources[_i].source);
    test_write_text("r.xml", "earlier");

    ASSERT_HAS(TWIN8(1, "test", "t.6502", "--junit", "r.xml").err, bad_sources[_i].error);
    ck_assert_str_eq(test_read("r.xml").text, "earlier");
}
END_TEST

START_TEST(the_cycle_limit_is_exact)
{
    test_write_text("t.6502", PROGRAM PASSING("\"t\""));

    ASSERT_HAS(TWIN8(0, "test", "t.6502", "--cycles", "16").out, "(16 cycles)");
    TWIN8(1, "test", "t.6502", "--cycles", "15");
    TWIN8(2, "test", "t.6502", "--cycles", "many");
}
END_TEST

START_TEST(each_test_has_a_fresh_machine)
{
    test_write_text("t.6502", "ORG &2000\n.start RTS\n.count EQUB 0\n"
                              "FOR n, 1, 1000\nTEST \"turn \" + STR$(n)\n"
                              ".t INC count\nEXPECT PEEK(count) == 1 AND ELAPSED(t) == 6\n"
                              "ENDTEST\nNEXT\n");
    test_write_text("t.z80s", " org &8000\n ret\ncount: defb 0\n"
                              "turn: macro\n test \"turn \" + str(\\0)\n"
                              " ld hl,count\n inc (hl)\n expect peek(count) == 1\n"
                              " ld a,9\n out (251),a\n endtest\n endm\n"
                              "n: equ for 1000\n turn n\n next n\n");
    const char *out = TWIN8(0, "test", "t.6502", "t.z80s").out;

    ASSERT_HAS(out, "ok    turn 1000 ");
    ASSERT_HAS(out, "ok    turn 0 ");
    ASSERT_HAS(out, "2000 passed, 0 failed");
}
END_TEST

static const char *const layouts[] = {
    /* Nothing but a test. */
    "TEST \"t\"\nLDA #4\nEXPECT REG(A) == 4\nENDTEST\n",
    /* The tests come first, and the program lies where they would go. */
    PASSING("\"t\"") "ORG &900\n.double ASL A : RTS\n",
    /* A buffer that only a constant reserves. */
    ("buffer = &900\nORG &2000\n.double ASL A : LDY #99\n.l STA (&70),Y : DEY : BPL l : RTS\n"
     "TEST \"t\"\nLDA #LO(buffer) : STA &70 : LDA #HI(buffer) : STA &71\n"
     "LDA #1 : JSR double\nEXPECT PEEK(buffer) == 2\nENDTEST\n"),
    /* The routine is in a file that the loader would load. */
    PROGRAM
    "SAVE \"MAIN\", start, P%\nORG &1900\nRTS\nSAVE \"LOADER\", &1900, P%\n" PASSING("\"t\""),
    /* The disk starts with BASIC. */
    PROGRAM "SAVE \"MAIN\", start, P%\nPUTTEXT \"boot.txt\", \"!BOOT\", 0\n" PASSING("\"t\""),
    /* A test too long for the first gap. */
    ("ORG &B00\n.double ASL A : RTS\n"
     "TEST \"t\"\nFOR n, 1, 600 : NOP : NEXT\nLDA #2 : JSR double\nEXPECT REG(A) == 4\nENDTEST\n"),
};

START_TEST(the_program_is_loaded_and_the_test_stands_clear_of_it)
{
    test_write_text("boot.txt", "CHAIN \"LOADER\"\n");
    test_write_text("t.6502", layouts[_i]);

    ASSERT_HAS(TWIN8(0, "test", "t.6502").out, "1 passed, 0 failed");
}
END_TEST

static const char *const syntaxes[] = {"pyz80", "comet", "classic"};

START_TEST(tests_run_in_every_zilog_syntax)
{
    test_write_text("p.z80s", " ORG 40000\ndouble: ADD A,A\n RET\n");
    test_write_text("t.z80s", " INCLUDE \"p.z80s\"\n TEST \"t\"\n LD A,2\nt: CALL double\n"
                              " EXPECT REG(A) == 4, \"four\"\n EXPECT ELAPSED(t) >= 31\n"
                              " EXPECT MAXCYCLES(double, double+2) == 14\n ENDTEST\n");

    ASSERT_HAS(TWIN8(0, "test", "t.z80s", "--syntax", syntaxes[_i]).out, "1 passed, 0 failed");
}
END_TEST

START_TEST(a_filter_picks_tests_and_must_pick_one)
{
    test_write_text("t.6502", PROGRAM PASSING("\"red\"") PASSING("\"green\"") FAILING("\"blue\""));

    ASSERT_HAS(TWIN8(0, "test", "t.6502", "--filter", "ee").out, "1 passed, 0 failed");
    ASSERT_HAS(TWIN8(1, "test", "t.6502", "--filter", "red", "--filter", "lu").out,
               "1 passed, 1 f");
    ASSERT_HAS(TWIN8(1, "test", "t.6502", "--filter", "pink").err, "t.6502");
    ASSERT_HAS(TWIN8(1, "test", "t.6502", "--filter", "red", "--filter", "pink").err, "'pink'");
}
END_TEST

START_TEST(one_bad_source_does_not_hide_the_others)
{
    test_write_text("good.6502", PROGRAM PASSING("\"t\""));
    test_write_text("none.6502", PROGRAM);

    ASSERT_HAS(TWIN8(1, "test", "missing.6502", "good.6502").out, "1 passed, 0 failed");
    ASSERT_HAS(TWIN8(0, "test", "none.6502", "good.6502").err, "no TEST in 'none.6502'");
    TWIN8(2, "test");
    ASSERT_HAS(TWIN8(0, "test", "--help").out, "Examples:");
}
END_TEST

/* Two tests write the first byte of a MODE 5 screen: BYTE, and OTHER if that is given. */
static const char drawing[] = "ORG &2000\n.start RTS\n"
                              "MACRO DRAW byte\nTEST \"draws\"\n"
                              "LDA #22 : JSR &FFEE : LDA #5 : JSR &FFEE\n"
                              "LDA #10 : STA &FE00 : LDA #32 : STA &FE01\n"
                              "LDA #byte : STA &5800\nEXPECTSCREEN \"s.png\"\n"
                              "LDA #0 : STA &5800\nENDTEST\nENDMACRO\n"
                              "DRAW BYTE\nOTHER =? BYTE\nDRAW OTHER\n";

START_TEST(update_makes_the_picture_and_a_difference_is_shown)
{
    test_write_text("t.6502", drawing);
    ASSERT_HAS(TWIN8(1, "test", "t.6502", "-D", "BYTE=&88").out, "--update");
    ck_assert(!test_exists("s.png"));
    ASSERT_HAS(TWIN8(0, "test", "t.6502", "-D", "BYTE=&88", "--update").out, "wrote s.png");
    ASSERT_LACKS(TWIN8(0, "test", "t.6502", "-D", "BYTE=&88", "--update").out, "wrote");
    struct test_picture expected = test_read_png("s.png");
    ck_assert_int_eq(expected.width, 640);
    ck_assert_int_eq(expected.height, 512);
    ck_assert_uint_eq(expected.pixels[3], 0xFFFFFF);
    ck_assert_uint_eq(expected.pixels[4], 0);

    const char *out = TWIN8(1, "test", "t.6502", "-D", "BYTE=&8C").out;
    ASSERT_HAS(out, "'s.png': 8, within x 4-7, y 0-1");
    ck_assert_uint_eq(test_read_png("s.png").pixels[4], 0);
    ck_assert_uint_eq(test_read_png("s.actual.png").pixels[4], 0xFF0000);
    ck_assert_uint_eq(test_read_png("s.diff.png").pixels[7], 0xFF0000);
    ck_assert_uint_eq(test_read_png("s.diff.png").pixels[8], 0);
}
END_TEST

START_TEST(update_cannot_make_two_screens_equal_one_picture)
{
    test_write_text("t.6502", drawing);
    test_write_text("s.png", "not a picture");

    ASSERT_HAS(TWIN8(1, "test", "t.6502", "-D", "BYTE=1").out, "cannot use 's.png'");
    ASSERT_HAS(TWIN8(1, "test", "t.6502", "-D", "BYTE=1", "-D", "OTHER=2", "--update").out,
               "1 passed, 1 failed");
}
END_TEST

START_TEST(update_leaves_the_picture_of_a_test_that_fails)
{
    test_write_text("t.6502",
                    "ORG &2000\nRTS\n"
                    "TEST \"a\"\nEXPECTSCREEN \"s.png\"\nEXPECT FALSE\nENDTEST\n"
                    "TEST \"b\"\nLDA #127 : STA &7C00\nEXPECTSCREEN \"s.png\"\nENDTEST\n");
    test_write_text("s.png", "as it was");
    ASSERT_LACKS(TWIN8(1, "test", "t.6502", "--filter", "a", "--update").out, "wrote");
    ck_assert_str_eq(test_read("s.png").text, "as it was");

    ASSERT_HAS(TWIN8(1, "test", "t.6502", "--update").out, "1 passed, 1 failed");
    TWIN8(0, "test", "t.6502", "--filter", "b");
}
END_TEST

START_TEST(a_picture_is_one_file_however_it_is_named)
{
    test_write_text("t.6502",
                    "ORG &2000\nRTS\nTEST \"a\"\nEXPECTSCREEN \"s.png\"\nENDTEST\n"
                    "TEST \"b\"\nLDA #127 : STA &7C00\nEXPECTSCREEN \"./s.png\"\nENDTEST\n");
    ASSERT_HAS(TWIN8(1, "test", "t.6502", "--update").out, "1 passed, 1 failed");
    ASSERT_HAS(TWIN8(1, "test", "t.6502", "--filter", "a", "--junit", "s.png").err,
               "also an input");
    TWIN8(0, "test", "t.6502", "--filter", "a");
}
END_TEST

/* The screen is at &4000, where a careless idle loop would show. */
START_TEST(looking_at_the_screen_does_not_mark_it)
{
    test_write_text("t.z80s", " org &8000\n ret\n test \"t\", &9000\n"
                              " ld a,9\n out (250),a\n ld a,10 + 96\n out (252),a\n"
                              " expectscreen \"s.png\"\n endtest\n");
    TWIN8(0, "test", "t.z80s", "--update");

    struct test_picture screen = test_read_png("s.png");
    for (int i = 0; i < screen.width * screen.height; i++) {
        if (screen.pixels[i] != screen.pixels[0]) {
            ck_abort_msg("pixel %d is marked", i);
        }
    }
}
END_TEST

START_TEST(junit_keeps_names_as_text)
{
    test_write_text("t.6502",
                    PROGRAM PASSING("\"<a & \"\"b\"\">\" + CHR$(10) + CHR$(1) + CHR$(163)")
                        FAILING("\"]]>\""));
    TWIN8(1, "test", "t.6502", "--junit", "r.xml");
    const char *xml = test_read("r.xml").text;

    ASSERT_HAS(xml, "line=\"5\" time=\"0.000008\"/>"); /* 16 cycles at 2 MHz */
    ASSERT_HAS(xml, "errors=\"0\" time=\"0.000016\">");
    ASSERT_HAS(xml, "<testsuite name=\"t.6502\" tests=\"2\" failures=\"1\"");
    ASSERT_HAS(xml, "name=\"&#60;a &#38; &#34;b&#34;&#62;&#10;&#xFFFD;\xC2\xA3\"");
    ASSERT_HAS(xml, "<failure message=\"t.6502:11:1: error: EXPECT failed: odd\">");
    ASSERT_LACKS(xml, "]]>");
}
END_TEST

START_TEST(coverage_counts_the_programs_lines_over_all_tests)
{
    test_write_text("p.6502", "MACRO STEP\nINY\nENDMACRO\nORG &2000\n"
                              ".count LDX #3\n"
                              ".l DEX : BNE l\n"
                              "STEP : STEP\n"
                              "RTS\n"
                              ".unused RTS\n"
                              "EQUB 1\n");
    test_write_text("t.6502", "INCLUDE \"p.6502\"\nFOR n, 1, 2\n"
                              "TEST \"t\"\nJSR count\nEXPECT n == 1\nENDTEST\nNEXT\n");
    TWIN8(1, "test", "t.6502", "--coverage", "c.info");

    ck_assert_str_eq(test_read("c.info").text, "TN:\nSF:p.6502\nDA:2,4\nDA:5,2\nDA:6,6\nDA:8,2\n"
                                               "DA:9,0\nLF:5\nLH:4\nend_of_record\n");
}
END_TEST

START_TEST(no_output_replaces_a_source)
{
    test_write_text("t.6502", PROGRAM PASSING("\"t\""));

    ASSERT_HAS(TWIN8(1, "test", "t.6502", "--junit", "t.6502").err, "also an input");

    test_write_text("art.png", "artwork");
    test_write_text("u.6502", PROGRAM "INCBIN \"art.png\"\n"
                                      "TEST \"t\"\nEXPECTSCREEN \"art.png\"\nENDTEST\n");
    ASSERT_HAS(TWIN8(1, "test", "u.6502", "--update").err, "also an input");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests,
                        a_failure_gives_the_line_the_values_the_registers_and_the_last_instructions,
                        0, COUNT_OF(machines));
    tcase_add_loop_test(tests, a_test_that_proves_nothing_fails_alone, 0, COUNT_OF(bad_tests));
    tcase_add_loop_test(tests, a_bad_source_is_refused_and_leaves_earlier_results, 0,
                        COUNT_OF(bad_sources));
    tcase_add_test(tests, the_cycle_limit_is_exact);
    tcase_add_test(tests, each_test_has_a_fresh_machine);
    tcase_add_loop_test(tests, the_program_is_loaded_and_the_test_stands_clear_of_it, 0,
                        COUNT_OF(layouts));
    tcase_add_loop_test(tests, tests_run_in_every_zilog_syntax, 0, COUNT_OF(syntaxes));
    tcase_add_test(tests, a_filter_picks_tests_and_must_pick_one);
    tcase_add_test(tests, one_bad_source_does_not_hide_the_others);
    tcase_add_test(tests, update_makes_the_picture_and_a_difference_is_shown);
    tcase_add_test(tests, update_cannot_make_two_screens_equal_one_picture);
    tcase_add_test(tests, update_leaves_the_picture_of_a_test_that_fails);
    tcase_add_test(tests, a_picture_is_one_file_however_it_is_named);
    tcase_add_test(tests, looking_at_the_screen_does_not_mark_it);
    tcase_add_test(tests, junit_keeps_names_as_text);
    tcase_add_test(tests, coverage_counts_the_programs_lines_over_all_tests);
    tcase_add_test(tests, no_output_replaces_a_source);
    return "test command";
}
