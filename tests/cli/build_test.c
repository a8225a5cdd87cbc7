/* The build command's options and outputs, and what the adapters share with it. */
#include "base/memory.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

START_TEST(the_default_output_is_the_machines_disk)
{
    test_write_text("a.6502", "ORG &2000\nRTS\n");
    test_write_text("b.z80s", " ret\n");
    TWIN8(0, "build", "a.6502");
    TWIN8(0, "build", "b.z80s");
    ck_assert(test_exists("a.ssd"));
    ck_assert_uint_eq(test_read("b.dsk").length, 819200);
}
END_TEST

START_TEST(the_machine_comes_from_a_flag_a_suffix_or_the_first_line)
{
    test_write_text("a.asm", "ORG &2000\nRTS\n");
    ASSERT_HAS(TWIN8(2, "build", "a.asm").err, "--machine");
    TWIN8(0, "build", "a.asm", "-o", "a.ssd");
    ASSERT_HAS(TWIN8(2, "build", "a.asm", "--machine", "bbc", "-o", "a.dsk").err, "not a disk for");
    test_write_text("b.asm", "\\ twin8: --machine bbc -D N=1 -S \"T=a b\"\r\nEQUS N, T\r\n");
    TWIN8(0, "build", "b.asm", "-o", "b.bin");
    ck_assert_str_eq(test_read_hex("b.bin"), "01612062");
    TWIN8(0, "build", "b.asm", "-o", "b.bin", "-D", "N=2");
    ck_assert_str_eq(test_read_hex("b.bin"), "02612062");
}
END_TEST

START_TEST(options_that_would_be_lost_are_bad_usage)
{
    test_write_text("a.6502", "ORG &2000\nRTS\n");
    ASSERT_HAS(TWIN8(2, "build", "a.6502", "--dos", "samdos2").err,
               "--dos is not for --machine bbc");
    ASSERT_HAS(TWIN8(2, "build", "a.6502", "-o", "a.sdd").err, "suffix");
}
END_TEST

START_TEST(code_for_the_65c02_on_a_machine_that_lacks_it_gets_a_warning)
{
    test_write_text("a.6502", "CPU 1\nORG &2000\nSTZ &70\nRTS\n");
    ASSERT_HAS(TWIN8(0, "build", "a.6502", "--machine", "bbc").err, "65C02 instructions");
    ck_assert_str_eq(TWIN8(0, "build", "a.6502", "--machine", "master").err, "");
    ck_assert_str_eq(TWIN8(0, "build", "a.6502").err, "");
}
END_TEST

START_TEST(a_sam_disk_is_rebuilt_until_it_holds_another_file)
{
    test_write_text("a.z80s", " ret\n");
    test_write_text("notes", "kept");
    TWIN8(0, "build", "a.z80s");
    TWIN8(0, "build", "a.z80s");
    TWIN8(0, "disk", "put", "a.dsk", "notes");
    ASSERT_HAS(TWIN8(1, "build", "a.z80s").err, "would not write: 'notes'");
}
END_TEST

START_TEST(a_bbc_disk_is_not_replaced_by_one_of_its_size_with_another_name)
{
    test_write_text("a.6502", "RTS\nSAVE \"ONE\", 0, 1\n");
    TWIN8(0, "build", "a.6502");
    TWIN8(0, "build", "a.6502");
    test_write_text("a.6502", "RTS\nSAVE \"TWO\", 0, 1\n");
    ASSERT_HAS(TWIN8(1, "build", "a.6502").err, "would not write: '$.ONE'");
}
END_TEST

START_TEST(the_first_line_cannot_name_an_output)
{
    test_write_text("a.6502", "; twin8: -o other.bin\nRTS\n");
    ASSERT_HAS(TWIN8(1, "build", "a.6502").err, "a.6502:1");
    ck_assert(!test_exists("other.bin"));
}
END_TEST

START_TEST(a_file_is_sought_beside_its_source_then_here_then_in_the_folders)
{
    mkdir("src", 0777);
    mkdir("lib", 0777);
    test_write_text("src/a.6502", "INCBIN \"1\" : INCBIN \"2\" : INCBIN \"3\"\n");
    const char *const files[][2] = {
        {"src/1", "s"}, {"1", "w"}, {"2", "w"}, {"lib/2", "l"}, {"lib/3", "l"}};
    for (int i = 0; i < 5; i++) {
        test_write_text(files[i][0], files[i][1]);
    }
    TWIN8(0, "build", "src/a.6502", "-I", "lib", "-o", "a.bin");
    ck_assert_str_eq(test_read("a.bin").text, "swl");
}
END_TEST

START_TEST(an_error_harms_no_earlier_file)
{
    test_write_text("a.6502", "SAVE \"a.bin\", 0, 1\nLDA #256\n");
    test_write_text("a.bin", "old");
    const char *err = TWIN8(1, "build", "a.6502", "-o", "a.bin", "--listing", "a.lst").err;
    ck_assert_str_eq(
        err,
        "a.6502:2:6: error: an immediate value must be from 0 to 255, not 256\nLDA #256\n     ^\n");
    TWIN8(1, "beebasm", "-i", "a.6502");
    ck_assert_str_eq(test_read("a.bin").text, "old");
    ck_assert(!test_exists("a.lst"));
}
END_TEST

START_TEST(an_output_may_not_replace_a_source)
{
    test_write_text("a.6502", "SAVE \"a.6502\", 0, 1\n");
    ASSERT_HAS(TWIN8(1, "build", "a.6502", "-o", "a.bin", "--listing", "./a.6502").err,
               "also an input");
    ASSERT_HAS(TWIN8(1, "beebasm", "-i", "a.6502").err, "also an input");
    ASSERT_HAS(test_read("a.6502").text, "SAVE");
    ck_assert(!test_exists("a.bin"));
}
END_TEST

START_TEST(the_listing_has_text_bytes_and_cycles)
{
    test_write_text("a.z80s", "; wait\nloop:  djnz loop ; again\n       ld (ix+1),2\n");
    TWIN8(0, "build", "a.z80s", "--listing", "a.lst");
    ck_assert_str_eq(test_read("a.lst").text,
                     "a.z80s:\n"
                     "     1                            ; wait\n"
                     "     2  8000  10 FE        8/13   loop:  djnz loop ; again\n"
                     "     3  8002  DD 36 01 02  19            ld (ix+1),2\n");
    test_write_text("b.6502", "ORG &2000\n  LDA &3001,X : LDA &3000,X\n");
    TWIN8(0, "build", "b.6502", "--listing", "b.lst");
    ASSERT_HAS(test_read("b.lst").text, "     2  2000  BD 01 30     4/5      LDA &3001,X\n"
                                        "     2  2003  BD 00 30     4        LDA &3000,X\n");
}
END_TEST

static int ask_make(void)
{
    return test_run(TEST_ARGV("make", "-q", "-f", "a.d", "-f", "recipe", "a.bin")).status;
}

START_TEST(make_reads_the_dependencies_whatever_their_names)
{
    const char *name = "a $(b) #c:d%.bin";
    unsetenv("MAKEFLAGS");
    test_write_text(name, "x");
    test_write_text("a.6502", test_printf("INCBIN \"%s\"\n", name));
    test_write_text("recipe", "a.bin:\n\tfalse\n");
    TWIN8(0, "build", "a.6502", "-o", "a.bin", "--deps", "a.d");
    ck_assert_int_eq(ask_make(), 0);
    utime("a.6502", &(struct utimbuf){1000, 1000});
    utime("a.bin", &(struct utimbuf){2000, 2000});
    ck_assert_int_eq(ask_make(), 1);
}
END_TEST

START_TEST(time_and_random_numbers_repeat)
{
    test_write_text("a.6502", "EQUS TIME$(\"%Y-%m-%d\") : EQUD RND(1000000)\n");
    setenv("SOURCE_DATE_EPOCH", "86400", 1);
    TWIN8(0, "build", "a.6502", "-o", "a.bin");
    setenv("SOURCE_DATE_EPOCH", "86401", 1);
    TWIN8(0, "build", "a.6502", "-o", "b.bin");
    ASSERT_HAS(test_read("a.bin").text, "1970-01-02");
    ck_assert_str_eq(test_read_hex("a.bin"), test_read_hex("b.bin"));
}
END_TEST

START_TEST(symbols_pass_from_one_build_to_the_next)
{
    test_write_text("a.z80s", " org 40000\ndraw: ret\n");
    test_write_text("b.z80s", " jp draw\n");
    TWIN8(0, "build", "a.z80s", "-o", "a.bin", "--exportfile", "a.sym");
    TWIN8(0, "build", "b.z80s", "-o", "b.bin", "--importfile", "a.sym");
    ck_assert_str_eq(test_read_hex("b.bin"), "c3409c");
}
END_TEST

START_TEST(a_pickle_that_is_more_than_data_is_refused)
{
    test_write_text("a.sym", "cos\nsystem\n(Vtrue\ntR.");
    test_write_text("a.asm", " ret\n");
    ASSERT_HAS(TWIN8(1, "pyz80", "--importfile=a.sym", "a.asm").err,
               "'a.sym' is not a symbol file");
}
END_TEST

START_TEST(a_link_stands_in_for_the_tool_that_it_is_named_after)
{
    ck_assert_int_eq(symlink(test_twin8_path(), "beebasm"), 0);
    ck_assert_int_eq(symlink(test_twin8_path(), "pyz80.py"), 0);
    test_write_text("a.asm", "RTS : SAVE \"A\", 0, 1\n");
    test_write_text("b.asm", " ret\n");
    test_run_expecting(0, TEST_ARGV("./beebasm", "-i", "a.asm"));
    test_run_expecting(0, TEST_ARGV("./pyz80.py", "--obj=B", "b.asm"));
    ck_assert_str_eq(test_read_hex("A"), "60");
    ck_assert_str_eq(test_read_hex("B"), "c9");
}
END_TEST

START_TEST(an_output_may_not_replace_a_source_that_is_no_input)
{
    static const char *const names[] = {"b.asm", "B.INC", "b.s", "b.bas", "b.z80s", "b.txt"};
    static const char text[] = "; twin8: --machine bbc\n";
    test_write_text("a.6502", "RTS\n");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *contents = strcmp(names[i], "b.txt") == 0 ? text : "NOP\n";
        test_write_text(names[i], contents);
        ASSERT_HAS(TWIN8(1, "build", "a.6502", "--listing", names[i]).err, "replace a source");
        ASSERT_HAS(TWIN8(1, "run", "a.6502", "--report", names[i]).err, "replace a source");
        ck_assert_str_eq(test_read(names[i]).text, contents);
    }
    test_write_text("a.6502", "EQUS \"new\"\nSAVE \"B.INC\", 0, 3\n");
    TWIN8(0, "beebasm", "-i", "a.6502");
    ck_assert_str_eq(test_read("B.INC").text, "new");
}
END_TEST

START_TEST(standard_output_gets_nothing_if_a_file_cannot_be_written)
{
    test_write_text("a.6502", "EQUS \"bytes\"\n");
    ck_assert_str_eq(TWIN8(0, "build", "a.6502", "-o", "-").out, "bytes");
    ck_assert_str_eq(TWIN8(1, "build", "a.6502", "--listing", "-", "-o", "no/a.bin").out, "");
}
END_TEST

START_TEST(one_symbol_file_gathers_several_builds)
{
    test_write_text("a.z80s", " org 40000\ndraw: ret\n");
    test_write_text("b.z80s", " org 50000\nmove: ret\n");
    test_write_text("c.z80s", " defw draw, move\n");
    TWIN8(0, "build", "a.z80s", "--exportfile", "all");
    TWIN8(0, "build", "b.z80s", "--importfile", "all", "--exportfile", "all");
    TWIN8(0, "build", "b.z80s", "--importfile", "all", "--exportfile", "all");
    TWIN8(0, "build", "c.z80s", "--importfile", "all", "-o", "c.bin");
    ck_assert_str_eq(test_read_hex("c.bin"), "409c50c3");
    ASSERT_HAS(TWIN8(1, "build", "b.z80s", "--importfile", "all", "--listing", "all").err,
               "also an input");
}
END_TEST

START_TEST(the_map_counts_banks_apart_and_overlays_once)
{
    test_write_text("a.6502",
                    "ORG &2000\n.one SKIP 255 : RTS\nSAVE \"ONE\", one, P%\n"
                    "CLEAR one, P%\nORG &2080\n.two SKIP 255 : RTS\nSAVE \"TWO\", two, P%\n"
                    "ORG &8000\n.a EQUD 1\nSAVE \"A\", a, P%\nCLEAR a, P%\n"
                    "ORG &8000\n.b EQUW 2\nSAVE \"B\", b, P%\n");
    const char *map = TWIN8(0, "build", "a.6502", "--map", "-").out;
    ASSERT_HAS(map, "Main memory: 384 bytes used, 32384 free");
    ASSERT_HAS(map, "&2080-&217F    256  two (a.6502:6)");
    ASSERT_HAS(map, "Bank A: 4 bytes used, 16380 free");
    ASSERT_HAS(map, "Bank B: 2 bytes used, 16382 free");
    ASSERT_HAS(map, "Files: 518 bytes");
}
END_TEST

START_TEST(the_map_counts_a_compressed_block_as_packed)
{
    test_write_text("a.6502", "ORG &2000\nCOMPRESS \"zx0\"\nSKIP 9000 : RTS\nENDCOMPRESS\n");
    const char *map = TWIN8(0, "build", "a.6502", "-o", "a.bin", "--map", "-").out;
    ASSERT_HAS(map, test_printf("Main memory: %zu bytes used", test_read("a.bin").length));
}
END_TEST

START_TEST(the_map_and_the_listing_show_pages)
{
    test_write_text("a.z80s", " org &BFFF\n dump 3,16383\nedge: nop\n ld a,1\n");
    const char *map = TWIN8(0, "build", "a.z80s", "--map", "-", "--listing", "a.lst").out;
    ASSERT_HAS(map, "Page 3: 1 bytes used, 16383 free");
    ASSERT_HAS(map, "Page 4: 2 bytes used, 16382 free\n  &0000-&0001      2  edge");
    ASSERT_HAS(test_read("a.lst").text, "page 3, from &3FFF:\n     3");
    ASSERT_HAS(test_read("a.lst").text, "page 4, from &0000:\n     4");
}
END_TEST

START_TEST(a_guard_says_how_far_it_was_passed)
{
    test_write_text("a.6502", "ORG &2000\nGUARD &2002\nNOP\nJMP 0\nEQUD 0\nORG &3000\nRTS\n");
    ASSERT_HAS(TWIN8(1, "build", "a.6502").err, "&2002, and the code is 6 bytes too long");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, the_map_counts_banks_apart_and_overlays_once);
    tcase_add_test(tests, the_map_counts_a_compressed_block_as_packed);
    tcase_add_test(tests, the_map_and_the_listing_show_pages);
    tcase_add_test(tests, a_guard_says_how_far_it_was_passed);
    tcase_add_test(tests, the_default_output_is_the_machines_disk);
    tcase_add_test(tests, the_machine_comes_from_a_flag_a_suffix_or_the_first_line);
    tcase_add_test(tests, options_that_would_be_lost_are_bad_usage);
    tcase_add_test(tests, code_for_the_65c02_on_a_machine_that_lacks_it_gets_a_warning);
    tcase_add_test(tests, a_sam_disk_is_rebuilt_until_it_holds_another_file);
    tcase_add_test(tests, a_bbc_disk_is_not_replaced_by_one_of_its_size_with_another_name);
    tcase_add_test(tests, the_first_line_cannot_name_an_output);
    tcase_add_test(tests, a_file_is_sought_beside_its_source_then_here_then_in_the_folders);
    tcase_add_test(tests, an_error_harms_no_earlier_file);
    tcase_add_test(tests, an_output_may_not_replace_a_source);
    tcase_add_test(tests, the_listing_has_text_bytes_and_cycles);
    tcase_add_test(tests, make_reads_the_dependencies_whatever_their_names);
    tcase_add_test(tests, time_and_random_numbers_repeat);
    tcase_add_test(tests, symbols_pass_from_one_build_to_the_next);
    tcase_add_test(tests, a_pickle_that_is_more_than_data_is_refused);
    tcase_add_test(tests, a_link_stands_in_for_the_tool_that_it_is_named_after);
    tcase_add_test(tests, an_output_may_not_replace_a_source_that_is_no_input);
    tcase_add_test(tests, standard_output_gets_nothing_if_a_file_cannot_be_written);
    tcase_add_test(tests, one_symbol_file_gathers_several_builds);
    return "build";
}
