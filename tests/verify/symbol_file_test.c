/* `build --symbols` and `run --symbols`. The emulators' forms are as their sources read them. */
#include "tests/support/support.h"

#include "base/memory.h"

static const char source[] = "oswrch = &FFEE\n"
                             "ratio = 1.5\n"
                             "ORG &2000\n"
                             ".start SEI\n"
                             "INCLUDE \"caf\xE9.6502\"\n"
                             ".data EQUB 1, 2\n"
                             "SAVE \"CODE\", start, P%\n";

static void build_with_symbols(const char *path)
{
    test_write_text("a.6502", source);
    test_write_text("caf\xE9.6502", "NOP\n.idle JMP idle\n");
    TWIN8(0, "build", "a.6502", "--symbols", path);
}

static const char *const forms[][2] = {
    {"a.map", "2000=start\n2002=idle\n2005=data\n"},
    {"a.lbl", "al 2000 .start\nal 2002 .idle\nal 2005 .data\n"},
    {"a.swift", "[{'start':8192L,'idle':8194L,'data':8197L}]\n"},
};

START_TEST(suffix_picks_an_emulators_form)
{
    build_with_symbols(forms[_i][0]);
    ck_assert_str_eq(test_read(forms[_i][0]).text, forms[_i][1]);
}
END_TEST

static json_t *symbol_member(const char *name, const char *key)
{
    json_t *symbols = json_object_get(test_read_json("a.json"), "symbols");
    for (size_t i = 0; i < json_array_size(symbols); i++) {
        json_t *symbol = json_array_get(symbols, i);
        if (strcmp(json_string_value(json_object_get(symbol, "name")), name) == 0) {
            return json_object_get(symbol, key);
        }
    }
    return NULL;
}

START_TEST(json_has_constants_labels_and_lines)
{
    build_with_symbols("a.json");
    ck_assert_int_eq(json_integer_value(symbol_member("oswrch", "value")), 0xFFEE);
    ck_assert_str_eq(json_string_value(symbol_member("oswrch", "kind")), "constant");
    ck_assert_double_eq(json_real_value(symbol_member("ratio", "value")), 1.5);
    ck_assert_str_eq(json_string_value(symbol_member("idle", "kind")), "label");
    ck_assert_int_eq(json_integer_value(symbol_member("idle", "line")), 2);

    const char *text = test_read("a.json").text;
    ASSERT_HAS(text, "\"files\": [\"a.6502\", \"caf\xC3\xA9.6502\"]");
    ASSERT_HAS(text, "[8194, 8194, 3, 76, 1, 2, ");
    ASSERT_HAS(text, "[8197, 8197, 2, -1, 0, 6, ");
}
END_TEST

START_TEST(image_takes_labels_and_lines_from_the_json)
{
    build_with_symbols("a.json");
    TWIN8(0, "run", "a.ssd", "--symbols", "a.json", "--until", "idle", "--dump", "data:2:d");
    ck_assert_str_eq(test_read_hex("d"), "0102");
    ASSERT_HAS(TWIN8(1, "run", "a.ssd", "--symbols", "a.json", "--until", "data", "--frames=1").err,
               "caf\xC3\xA9.6502:2:1: error:");
    ASSERT_HAS(TWIN8(1, "run", "a.ssd", "--until", "idle").err, "--symbols");
}
END_TEST

START_TEST(json_keeps_a_sam_programs_pages_and_letter_case_rule)
{
    test_write_text("a.z80s", "  org &8000\n  dump 5,0\n  di\nIdle: jr idle\n");
    TWIN8(0, "build", "a.z80s", "--symbols", "a.json");
    TWIN8(0, "run", "a.dsk", "--symbols", "a.json", "--until", "iDLE", "--report", "r.json");
    ASSERT_HAS(test_read("a.json").text, test_printf("[32769, %d, 2, 24, 0, 4, ", 5 * 16384 + 1));
    ASSERT_HAS(test_read("r.json").text, "\"a.z80s:4\"");
}
END_TEST

START_TEST(json_keeps_the_lines_that_turn_checks_off)
{
    test_write_text("a.6502", "ORG &2000\n.start\nLDA &70 ; no-check=uninitialised\nBNE start\n"
                              "LDA &71\nBNE start\nRTS\nSAVE \"CODE\", start, P%\n");
    TWIN8(0, "build", "a.6502", "--symbols", "a.json");
    ASSERT_HAS(test_read("a.json").text, "\"no_check\": [[0, 3, \"uninitialised\"]]");
    ASSERT_HAS(TWIN8(1, "run", "a.ssd", "--symbols", "a.json", "--check").err,
               "a.6502:6:1: error:");
}
END_TEST

#define HEAD "{\"format\": \"twin8-symbols\", \"version\": 1, "

static const struct {
    const char *text;
    const char *cause;
} damaged[] = {
    {"", "it is empty"},
    {"\n2000=start\n", "in line 2"},
    {"\xFF\xFE{", "UTF-16"},
    {"[]", "does not name that format"},
    {"{\"format\": \"twin8-symbols\", \"version\": 2}", "version"},
    {HEAD "\"symbols\": {}}", "must be arrays"},
    {HEAD "\"symbols\": [{\"name\": 1}]}", "symbol 1 has no proper \"name\""},
    {HEAD "\"symbols\": [{\"name\": \"a\", \"value\": 1, \"kind\": \"Label\"}]}", "\"kind\""},
    {HEAD "\"files\": [\"a\"], \"lines\": [[0, 0, 1, 0, 1, 1]]}", "line map"},
    {HEAD "\"files\": [\"a\"], \"lines\": [[0, 0, 1, 0, 0]]}", "line map"},
    {HEAD "\"files\": [\"a\"], \"lines\": [[0, 0, 1, 0, 0, 4000000000]]}", "line map"},
    {HEAD "\"files\": [\"a\"], \"lines\": [], \"no_check\": [[0, 1, \"stack\"]]}", "line map"},
    {HEAD "\"files\": [7], \"lines\": []}", "line map"},
};

START_TEST(damaged_file_is_refused_with_its_name_and_the_cause)
{
    build_with_symbols("a.json");
    test_write_text("bad.json", damaged[_i].text);
    const char *error = TWIN8(1, "run", "a.ssd", "--symbols", "bad.json").err;
    ASSERT_HAS(error, "'bad.json'");
    ASSERT_HAS(error, damaged[_i].cause);
}
END_TEST

START_TEST(json_may_have_a_byte_order_mark)
{
    build_with_symbols("a.json");
    test_write_text("a.json", test_printf("\xEF\xBB\xBF%s", test_read("a.json").text));
    ASSERT_HAS(TWIN8(0, "run", "a.ssd", "--symbols", "a.json", "--until", "idle").err, "idle");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, suffix_picks_an_emulators_form, 0, COUNT_OF(forms));
    tcase_add_test(tests, json_has_constants_labels_and_lines);
    tcase_add_test(tests, image_takes_labels_and_lines_from_the_json);
    tcase_add_test(tests, json_keeps_a_sam_programs_pages_and_letter_case_rule);
    tcase_add_test(tests, json_keeps_the_lines_that_turn_checks_off);
    tcase_add_test(tests, json_may_have_a_byte_order_mark);
    tcase_add_loop_test(tests, damaged_file_is_refused_with_its_name_and_the_cause, 0,
                        COUNT_OF(damaged));
    return "symbol_file";
}
