/* The examples' own tests: they pass, and they catch mistakes. And the fast versions' pictures. */
#include "base/memory.h"
#include "tests/support/support.h"

/* A failure leaves pictures beside the sources, so every test works on a copy. */
static void copy_examples(void)
{
    test_run_expecting(0, TEST_ARGV("cp", "-R", test_source_path("examples/demo5"),
                                    test_source_path("examples/spin"),
                                    test_source_path("examples/starfall"), "."));
    test_run_expecting(0, TEST_ARGV("chmod", "-R", "u+w", "."));
}

START_TEST(their_tests_pass)
{
    copy_examples();
    struct test_run run =
        test_run(TEST_ARGV(test_twin8_path(), "test", "demo5/demo5_test.6502",
                           "demo5/fast_test.6502", "spin/spin_test.z80s", "spin/fast_test.z80s"));

    ck_assert_msg(run.status == 0, "%.3000s%.500s", run.out, run.err);
    ASSERT_HAS(run.out, "30 passed, 0 failed");
}
END_TEST

START_TEST(starfalls_tests_pass)
{
    copy_examples();

    ASSERT_HAS(TWIN8(0, "test", "starfall/starfall_test.z80s", "-Werror").out,
               "13 passed, 0 failed");
}
END_TEST

static const struct mistake {
    const char *tests;
    const char *path;
    const char *right;
    const char *wrong; /* the report must name the line on which this starts */
} mistakes[] = {
    {"demo5/demo5_test.6502", "demo5/demo5.6502", "ADC #8", "ADC #9"},
    {"demo5/demo5_test.6502", "demo5/demo5.6502", "STA (row_target),Y", "STA (row_source),Y"},
    {"demo5/demo5_test.6502", "demo5/demo5.6502", "TYA", "NOP\n    TYA"},
    {"demo5/fast_test.6502", "demo5/fast.6502", "STA BOTTOM_ROW -", "STA BOTTOM_ROW - 1 -"},
    {"demo5/fast_test.6502", "demo5/fast.6502", "TYA", "NOP\n    TYA"},
    {"spin/spin_test.z80s", "spin/spin.z80s", "and LINE_BYTES ", "and LINE_BYTES + 64 "},
    {"spin/spin_test.z80s", "spin/spin.z80s", "defb 0, 1, 16,", "defb 0, 2, 16,"},
    {"spin/spin_test.z80s", "spin/spin.z80s", "add hl,bc", "nop\n add hl,bc"},
    {"spin/fast_test.z80s", "spin/fast.z80s", "add iy,bc", "add iy,de"},
    {"spin/fast_test.z80s", "spin/fast.z80s", "add iy,bc", "nop\n add iy,bc"},
};

/* Returns the number of the line. */
static int make_mistake(const struct mistake *mistake)
{
    const char *text = test_read(mistake->path).text;
    const char *found = strstr(text, mistake->right);
    ck_assert_ptr_nonnull(found);
    test_write_text(mistake->path, test_printf("%.*s%s%s", (int)(found - text), text,
                                               mistake->wrong, found + strlen(mistake->right)));
    int line = 1;
    for (; text < found; text++) {
        line += *text == '\n';
    }
    return line;
}

START_TEST(a_wrong_byte_or_an_added_nop_leads_to_its_line)
{
    const struct mistake *mistake = &mistakes[_i];
    copy_examples();
    int line = make_mistake(mistake);

    ASSERT_HAS(TWIN8(1, "test", mistake->tests).out, test_printf("%s:%d", mistake->path, line));
}
END_TEST

/* Two steps past a whole turn. */
START_TEST(the_fast_spin_shows_the_same_pictures)
{
    for (int step = 0; step < 50; step++) {
        TWIN8(0, "run", test_source_path("examples/spin/spin.z80s"), "--until",
              test_printf("shown:%d", step + 2), "--png", "first.png");
        TWIN8(0, "run", test_source_path("examples/spin/fast.z80s"), "--until",
              test_printf("fast_shown:%d", step + 2), "--png", "fast.png");
        ck_assert_pstr_eq(test_compare_pngs("fast.png", "first.png"), NULL);
    }
}
END_TEST

static const struct sand {
    const char *options[3];
    const char *machine;
    int passes;
} sands[] = {
    {{"WIDTH=40", "DEPTH=256", "LASERS=0"}, "bbc", 1},
    {{"WIDTH=40", "DEPTH=256", "LASERS=0"}, "master", 100},
    {{"WIDTH=33", "DEPTH=24", "LASERS=1"}, "bbc", 23},
    {{"WIDTH=32", "DEPTH=128", "LASERS=0"}, "electron", 90},
    {{"WIDTH=1", "DEPTH=8", "LASERS=1"}, "bbc", 3},
};

static const char *screen_after_passes(const struct sand *sand, const char *name, const char *label)
{
    TWIN8(0, "run", test_source_path(test_printf("examples/demo5/%s", name)), "-D",
          sand->options[0], "-D", sand->options[1], "-D", sand->options[2], "--machine",
          sand->machine, "--until", test_printf("%s:%d", label, sand->passes + 1), "--dump",
          "0x5800:0x2800:screen");
    return test_read_hex("screen");
}

START_TEST(the_fast_sand_has_the_same_screen_after_a_pass)
{
    const char *first = screen_after_passes(&sands[_i], "demo5.6502", "L3");

    ck_assert(strcmp(screen_after_passes(&sands[_i], "fast.6502", "next_pass"), first) == 0);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, their_tests_pass);
    tcase_add_test(tests, starfalls_tests_pass);
    tcase_add_loop_test(tests, a_wrong_byte_or_an_added_nop_leads_to_its_line, 0,
                        COUNT_OF(mistakes));
    tcase_add_test(tests, the_fast_spin_shows_the_same_pictures);
    tcase_add_loop_test(tests, the_fast_sand_has_the_same_screen_after_a_pass, 0, COUNT_OF(sands));
    return "examples";
}
