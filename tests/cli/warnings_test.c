/* -W, -Wno- and -Werror. */
#include "base/diagnostic_ids.h"
#include "tests/support/support.h"

static void write_source(const char *first_line)
{
    test_write_text(
        "a.6502", test_printf("%s\nMACRO m : LDA 'A' : ENDMACRO\nORG &2000\nm\nRTS\n", first_line));
}

START_TEST(a_warning_that_is_off_takes_its_notes_with_it)
{
    write_source("");
    ASSERT_HAS(TWIN8(0, "build", "a.6502").err, "note:");
    ck_assert_str_eq(TWIN8(0, "build", "a.6502", "-Wno-missing-hash").err, "");
    ASSERT_HAS(TWIN8(0, "build", "a.6502", "-Wno-needs-dos").err, "[missing-hash]");
}
END_TEST

START_TEST(a_missing_hash_has_the_same_name_in_a_basic_listing)
{
    test_write_text("a.bas", "10 P%=&2000:[OPT 2:LDA ASC\"A\":RTS:]\n");
    ASSERT_HAS(TWIN8(0, "build", "a.bas").err, "before it [missing-hash]\n");
    ck_assert_str_eq(TWIN8(0, "build", "a.bas", "-Wno-missing-hash").err, "");
}
END_TEST

START_TEST(the_command_line_overrides_the_first_line)
{
    write_source("; twin8: -Wno-missing-hash");
    ck_assert_str_eq(TWIN8(0, "build", "a.6502", "-Werror").err, "");
    ASSERT_HAS(TWIN8(0, "build", "a.6502", "-W", "missing-hash").err, "warning:");
}
END_TEST

START_TEST(a_warning_made_an_error_stops_the_command)
{
    write_source("");
    ASSERT_HAS(TWIN8(1, "build", "a.6502", "-Werror").err, "a.6502:2:15: error:");
    ck_assert(!test_exists("a.ssd"));
    TWIN8(1, "run", "a.6502", "-Werror=missing-hash");
    TWIN8(0, "run", "a.6502", "-Werror=needs-dos");
    TWIN8(0, "build", "a.6502", "-Werror", "-Wno-error=missing-hash");
}
END_TEST

START_TEST(a_warning_after_the_assembly_can_be_an_error_too)
{
    test_write_text("a.6502", "CPU 1\nORG &2000\nRTS\nSTZ &70\n");
    TWIN8(1, "build", "a.6502", "--machine", "bbc", "-Werror");
    ck_assert(!test_exists("a.ssd"));
    test_write_text("a.6502", "ORG &2000\nRTS\n");
    ASSERT_HAS(TWIN8(1, "run", "a.6502", "--key", "A@50", "-Werror").err, "[key-not-pressed]");
}
END_TEST

START_TEST(an_unreached_expect_follows_the_options)
{
    test_write_text("a.6502", "ORG &2000\nRTS\nEXPECT REG(A) == 1\nRTS\n"
                              "TEST \"t\"\nLDA #1\nEXPECT REG(A) == 1\nENDTEST\n");
    ASSERT_HAS(TWIN8(1, "test", "a.6502", "-Werror").out, "error: no test reached");
    ASSERT_LACKS(TWIN8(0, "test", "a.6502", "-Werror", "-Wno-unreached-expect").out, "reached");
}
END_TEST

START_TEST(an_unknown_name_is_bad_usage)
{
    write_source("");
    ASSERT_HAS(TWIN8(2, "build", "a.6502", "-Wno-syntax").err, "not 'no-syntax'");
}
END_TEST

START_TEST(the_manual_lists_every_warning)
{
    const char *manual = test_read(test_source_path("docs/build.md")).text;
    for (enum diagnostic_id id = DIAG_FIRST_WARNING; id < DIAG_ID_COUNT; id++) {
        ASSERT_HAS(manual, test_printf("`%s`", diag_name(id)));
    }
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, a_warning_that_is_off_takes_its_notes_with_it);
    tcase_add_test(tests, a_missing_hash_has_the_same_name_in_a_basic_listing);
    tcase_add_test(tests, the_command_line_overrides_the_first_line);
    tcase_add_test(tests, a_warning_made_an_error_stops_the_command);
    tcase_add_test(tests, a_warning_after_the_assembly_can_be_an_error_too);
    tcase_add_test(tests, an_unreached_expect_follows_the_options);
    tcase_add_test(tests, an_unknown_name_is_bad_usage);
    tcase_add_test(tests, the_manual_lists_every_warning);
    return "warnings";
}
