/* Sources as people really have them give the bytes of clean ones. */
#include "base/memory.h"
#include "tests/assembler_rig.h"

#include <sys/stat.h>

static const struct sample samples[] = {
    {"CRLF", DIALECT_BEEBASM, "LDA #1\r\nRTS\r\n", "a90160"},
    {"CR", DIALECT_BEEBASM, "LDA #1 ; one\rRTS\r", "a90160"},
    {"a byte-order mark", DIALECT_BEEBASM, "\xEF\xBB\xBFLDA #1\nRTS\n", "a90160"},
    {"Ctrl-Z", DIALECT_BEEBASM, "LDA #1\r\nRTS\r\n\x1A\x1A", "a90160"},
    {"tabs and no last newline", DIALECT_BEEBASM, "\tLDA\t#1\n\tRTS", "a90160"},
    {"any bytes in comments", DIALECT_BEEBASM, "LDA #1 \\ \xA3 \xC2\xA3 \"\nRTS\n", "a90160"},
    {"CR", DIALECT_PYZ80, "l ld a,1 ; one\r ret\r", "3e01c9"},
    {"a byte-order mark before a label", DIALECT_PYZ80, "\xEF\xBB\xBFl ld a,1\r\n ret\x1A",
     "3e01c9"},
    {"a macro with CRLF", DIALECT_PYZ80, "m: macro\r\n ld a,\\0\r\n endm\r\n m 1\r\n ret",
     "3e01c9"},
    {"a character in UTF-8 or Latin-1", DIALECT_PYZ80, " dm \"\xC3\xA9\",\"\xE9!\" ; Coup\xE9\n",
     "e9e921"},
};

START_TEST(sample_gives_its_bytes)
{
    assert_bytes(&samples[_i]);
}
END_TEST

START_TEST(a_path_may_have_backslashes_and_the_wrong_case)
{
    mkdir("Lib", 0777);
    test_write_text("Lib/Part.asm", "INCBIN \"DATA.BIN\"\n");
    test_write_text("Lib/data.bin", "A");
    assert_bytes(&(struct sample){"paths", DIALECT_BEEBASM, "INCLUDE \"lib\\part.ASM\"\n", "41"});
}
END_TEST

START_TEST(two_files_that_both_fit_are_named)
{
    test_write_text("Data.bin", "A");
    test_write_text("DATA.bin", "B");
    assert_bytes(&(struct sample){"exact", DIALECT_PYZ80, " mdat \"DATA.bin\"\n", "42"});
    const char *messages = assemble_text(DIALECT_PYZ80, " mdat \"data.bin\"\n").messages;
    ASSERT_HAS(messages, "1: error: 'data.bin' could be either");
    ASSERT_HAS(messages, "'Data.bin'");
    ASSERT_HAS(messages, "'DATA.bin'");
}
END_TEST

START_TEST(a_tokenised_comet_file_is_read_with_comets_meaning)
{
    /* go: LD A,2+3*4 ;hi, then JR go */
    static const char file[] = "\0\x10\x02go\xB1\x80,2+3*4;\x02h\0\x05\xAFgo\0\0\0";
    test_write("GAME.S", file, sizeof file - 1);
    TWIN8(0, "build", "GAME.S", "-o", "out.bin");
    ck_assert_str_eq(test_read_hex("out.bin"), "3e1418fc");
}
END_TEST

START_TEST(a_zero_byte_does_not_end_a_macros_line)
{
    static const char text[] = "m: macro\n db \\0 ;\0 \\1\n endm\n m 7\n";
    test_write("a.z80s", text, sizeof text - 1);
    TWIN8(0, "build", "a.z80s", "-o", "out.bin");
    ck_assert_str_eq(test_read_hex("out.bin"), "07");
}
END_TEST

START_TEST(faulty_lines_do_not_take_the_listing_past_the_end)
{
    test_write_text("a.z80s", " scope a?\n endscope+\n");
    ASSERT_HAS(TWIN8(1, "pyz80", "a.z80s", "--lstfile=a.lst").err, "a.z80s:1:9: error");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sample_gives_its_bytes, 0, COUNT_OF(samples));
    tcase_add_test(tests, a_path_may_have_backslashes_and_the_wrong_case);
    tcase_add_test(tests, two_files_that_both_fit_are_named);
    tcase_add_test(tests, a_tokenised_comet_file_is_read_with_comets_meaning);
    tcase_add_test(tests, a_zero_byte_does_not_end_a_macros_line);
    tcase_add_test(tests, faulty_lines_do_not_take_the_listing_past_the_end);
    return "sources";
}
