/* `twin8 run`: counting, stopping, failing and logging. Times are from the makers' tables. */
#include "tests/support/support.h"

#include "base/memory.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { BBC_FRAME = 40000, SAM_FRAME = 119808 };

/* A turn of the loop takes 4 + 2 + 3 cycles, and the last one 8. */
static const char countdown[] = "ORG &2000\n"
                                ".start SEI\n"
                                "  LDX #5\n"
                                ".loop STX count\n"
                                "  DEX\n"
                                "  BNE loop\n"
                                ".done JMP done\n"
                                ".never RTS\n"
                                ".count EQUB 0, &AB, &CD\n"
                                "size = 3\n"
                                "SAVE \"CODE\", start, P%\n";

static const char sam_idle[] = "  org &8000\n"
                               "  di\n"
                               "idle: jr idle\n";

static void write_bbc(const char *body)
{
    test_write_text("a.6502",
                    test_printf("ORG &2000\n.start\n%s\nSAVE \"CODE\", start, P%%\n", body));
}

static const char *report_text(const char *key)
{
    return json_string_value(json_object_get(test_read_json("r.json"), key));
}

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

static int count_files(void)
{
    DIR *folder = opendir(".");
    ck_assert_ptr_nonnull(folder);
    int count = -2; /* for . and .. */
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

static const struct {
    const char *from;
    const char *until;
    int cycles;
} stretches[] = {
    {NULL, "start", 0},
    {NULL, "loop", 4},
    {NULL, "loop:3", 4 + 2 * 9},
    {NULL, "done", 4 + 4 * 9 + 8},
    {"start", "loop", 4},
    {"loop", "loop", 9},
    {"loop", "loop:4", 4 * 9},
    {"loop:5", "done", 8},
    {"&2003", "0x2009", 4 * 9 + 8},
    {"$2003", "8201:2", 4 * 9 + 8 + 3},
    {".loop", "loop+3", 4},
};

START_TEST(cycles_run_from_one_arrival_to_another)
{
    test_write_text("a.6502", countdown);
    const char *from = stretches[_i].from;
    TWIN8(0, "run", "a.6502", "--report", "r.json", "--until", stretches[_i].until,
          from ? "--from" : NULL, from);
    ck_assert_int_eq(test_read_json_integer("r.json", "cycles"), stretches[_i].cycles);
}
END_TEST

START_TEST(report_describes_the_stop)
{
    test_write_text("a.6502", countdown);
    struct test_run run =
        TWIN8(0, "run", "a.6502", "--from", "loop", "--until", "loop:2", "--report", "r.json");
    ck_assert_str_eq(run.err, "stopped at &2003 (loop) after 18 cycles (0.00 frames) from loop\n");
    ck_assert_str_eq(report_text("machine"), "bbc");
    ck_assert_str_eq(report_text("stop"), "until");
    ck_assert_str_eq(report_text("label"), "loop");
    ck_assert_str_eq(report_text("source"), "a.6502:4");
    ck_assert_int_eq(test_read_json_integer("r.json", "pc"), 0x2003);
    ck_assert_int_eq(test_read_json_integer("r.json", "cycles_since_entry"), 22);
    ck_assert_int_eq(test_read_json_integer("r.json", "stand_in_cycles"), 0);
    json_t *registers = json_object_get(test_read_json("r.json"), "registers");
    ck_assert_int_eq(json_integer_value(json_object_get(registers, "X")), 3);
}
END_TEST

START_TEST(cycle_limit_stops_at_the_next_instruction)
{
    test_write_text("a.6502", countdown);
    TWIN8(0, "run", "a.6502", "--cycles", "5", "--report", "r.json");
    ck_assert_int_eq(test_read_json_integer("r.json", "cycles"), 8);
    ck_assert_str_eq(report_text("stop"), "cycles");
}
END_TEST

START_TEST(frames_are_limited_unless_cycles_are)
{
    test_write_text("a.z80s", sam_idle);
    TWIN8(0, "run", "a.z80s", "--report", "r.json");
    ck_assert_int_eq(test_read_json_integer("r.json", "frames"), 3000);
    ck_assert_str_eq(report_text("stop"), "frames");

    TWIN8(0, "run", "a.z80s", "--frames", "7", "--report", "r.json");
    ck_assert_int_eq(test_read_json_integer("r.json", "cycles") / SAM_FRAME, 6);

    TWIN8(0, "run", "a.z80s", "--cycles", test_printf("%d", 3001 * SAM_FRAME), "--report",
          "r.json");
    ck_assert_int_ge(test_read_json_integer("r.json", "frames"), 3001);
}
END_TEST

START_TEST(program_text_goes_once_to_standard_output)
{
    write_bbc("LDA #'H' : JSR &FFEE : LDA #'i' : JSR &FFEE : JSR &FFE7 : RTS");
    struct test_run run =
        TWIN8(0, "run", "a.6502", "--report", "r.json", "--png", "a.png", "--gif", "a.gif");
    ck_assert_str_eq(run.out, "Hi\n");
    ck_assert_str_eq(report_text("stop"), "returned");
    ck_assert_int_gt(test_read_json_integer("r.json", "stand_in_cycles"), 0);
}
END_TEST

START_TEST(dumps_take_symbols_and_wrap_round)
{
    test_write_text("a.6502", countdown);
    TWIN8(0, "run", "a.6502", "--until", "done", "--dump", "count:size:a:b", "--dump",
          "count+1:1:c", "--dump", "&3000:65536:all");
    ck_assert_str_eq(test_read_hex("a:b"), "01abcd");
    ck_assert_str_eq(test_read_hex("c"), "ab");
    ck_assert_uint_eq(test_read("all").length, 65536);
    ck_assert_mem_eq(test_read("all").bytes + 0xF000, "\x78\xA2\x05", 3);
}
END_TEST

START_TEST(missed_stop_names_the_place_and_still_writes_its_files)
{
    test_write_text("a.6502", countdown);
    test_write_text("r.json", "earlier");
    struct test_run run = TWIN8(1, "run", "a.6502", "--until", "never", "--frames", "3", "--report",
                                "r.json", "--trace", "t.txt", "--png", "a.png");
    ASSERT_HAS(run.err, "a.6502:7:7: error: --until never (&200C) was not reached in 3 frames");
    ck_assert_int_ge(count_of(run.err, "JMP done"), 10);
    ASSERT_HAS(test_read("r.json").text, "\"error\": \"--until never (&200C) was not reached");
    ASSERT_HAS(test_read("t.txt").text, "JMP done");
    ck_assert_int_eq(test_read_png("a.png").width, 640);

    ASSERT_HAS(TWIN8(1, "run", "a.6502", "--until", "loop:6", "--cycles", "100").err,
               "reached only 5 of 6 times in 100 cycles");
    ASSERT_HAS(TWIN8(1, "run", "a.6502", "--from", "never", "--frames", "1").err, "--from never");
    ASSERT_HAS(TWIN8(1, "run", "a.6502", "--until", "&FFEE", "--frames", "1").err, "not RAM");
}
END_TEST

START_TEST(tables_do_not_start_within_the_programs_text)
{
    write_bbc("LDA #'A' : JSR &FFEE : STA &70 : JSR &FFEE : RTS");
    ck_assert_str_eq(TWIN8(0, "run", "a.6502").out, "AA");
    ASSERT_HAS(TWIN8(0, "run", "a.6502", "--watch", "&70").out, "a.6502:3\nAA\n");
    ASSERT_HAS(TWIN8(0, "run", "a.6502", "--profile").out, "AA\n      calls");
}
END_TEST

START_TEST(return_before_the_stop_is_a_failure)
{
    write_bbc("NOP\nRTS\n.never NOP");
    struct test_run run = TWIN8(1, "run", "a.6502", "--until", "never");
    ASSERT_HAS(run.err, "a.6502:4:1: error:");
    ASSERT_HAS(run.err, "before the program returned");
}
END_TEST

START_TEST(long_wait_in_firmware_is_traced_to_its_call)
{
    write_bbc("LDY #7\nJSR &FFE0\n.never RTS");
    struct test_run run = TWIN8(1, "run", "a.6502", "--until", "never", "--frames", "300");
    ASSERT_HAS(run.err, "a.6502:4:1: error:");
    ASSERT_HAS(run.err, "LDY #&07");
}
END_TEST

START_TEST(fault_after_many_snapshots_shows_the_last_instructions)
{
    write_bbc("LDY #200\n.wait TYA : PHA : LDA #19 : JSR &FFF4 : PLA : TAY : DEY : BNE wait\n"
              "LDA #&5A\nEQUB 2");
    struct test_run run = TWIN8(1, "run", "a.6502");
    ASSERT_HAS(run.err, "a.6502:6:1: error:");
    ASSERT_HAS(run.err, "A=5A");
    ASSERT_HAS(strstr(run.err, "BNE wait"), "LDA #&5A");
}
END_TEST

START_TEST(unhandled_brk_is_a_failure_at_its_line)
{
    write_bbc("NOP\nBRK\nEQUB 1 : EQUS \"Oops\" : EQUB 0");
    ASSERT_HAS(TWIN8(1, "run", "a.6502").err, "a.6502:4:1: error:");
}
END_TEST

START_TEST(overlay_is_told_from_the_code_that_shares_its_address)
{
    test_write_text("a.6502", "ORG &2000\n"
                              ".first JMP first\n"
                              "SAVE \"FIRST\", first, P%\n"
                              "CLEAR first, P%\n"
                              "ORG &2000\n"
                              "NOP\n"
                              "SAVE \"SECOND\", first, P%\n");
    TWIN8(0, "run", "a.6502", "--boot", "FIRST", "--until", "first", "--report", "r.json");
    ck_assert_str_eq(report_text("source"), "a.6502:2");
}
END_TEST

START_TEST(code_that_was_copied_keeps_its_lines)
{
    test_write_text("a.z80s", "  org &8000\n"
                              "  dump 1,0\n"
                              "  di\n"
                              "  ld hl,stored\n"
                              "  ld de,moved\n"
                              "  ld bc,3\n"
                              "  ldir\n"
                              "  jp moved\n"
                              "stored:\n"
                              "  org &c000\n"
                              "moved: nop\n"
                              "idle: jr idle\n");
    TWIN8(0, "run", "a.z80s", "--until", "idle", "--report", "r.json");
    ck_assert_str_eq(report_text("source"), "a.z80s:12");
    ck_assert_str_eq(report_text("label"), "idle");
}
END_TEST

START_TEST(code_for_the_65c02_runs_only_on_the_master)
{
    write_bbc("CPU 1\nSTZ &70\n.done BRA done");
    ASSERT_HAS(TWIN8(1, "run", "a.6502", "--until", "done").err, "65C02");
    ASSERT_HAS(TWIN8(1, "run", "a.6502", "--machine", "electron").err, "'electron'");
    TWIN8(0, "run", "a.6502", "--until", "done", "--machine", "master");
}
END_TEST

/* Counts the frame interrupts at which SPACE is down. */
static const char sam_key_counter[] = "  org &8000\n"
                                      "  di\n"
                                      "  ld hl,count\n"
                                      "wait: in a,(249)\n"
                                      "  and 8\n"
                                      "  jr nz,wait\n"
                                      "  ld b,20\n"
                                      "pause: djnz pause\n"
                                      "  ld a,&7f\n"
                                      "  in a,(254)\n"
                                      "  rra\n"
                                      "  jr c,wait\n"
                                      "  inc (hl)\n"
                                      "  jr wait\n"
                                      "count: db 0\n";

START_TEST(keys_are_held_for_their_frames)
{
    test_write_text("a.z80s", sam_key_counter);
    TWIN8(0, "run", "a.z80s", "--frames", "100", "--dump", "count:1:n", "--key", "space@70+3",
          "--key", "SPACE@10", "--key", "Q@30");
    ck_assert_str_eq(test_read_hex("n"), "08");
    TWIN8(0, "run", "a.z80s", "--frames", "40", "--dump", "count:1:n", "--key", "SPACE@14+2",
          "--key", "SPACE@10+10", "--key", "SPACE@20+1");
    ck_assert_str_eq(test_read_hex("n"), "0b");
}
END_TEST

START_TEST(trace_covers_just_the_counted_stretch)
{
    test_write_text("a.6502", countdown);
    TWIN8(0, "run", "a.6502", "--from", "loop:5", "--until", "done", "--trace", "t.txt");
    const char *trace = test_read("t.txt").text;
    ck_assert_int_eq(count_of(trace, "\n"), 1 + 3);
    const char *first = strchr(trace, '\n') + 1;
    ck_assert_int_eq(strtol(first, NULL, 10), 4 + 4 * 9);
    ASSERT_HAS(first, "2003 loop             STX count");
    ASSERT_HAS(first, "X=01");
    ASSERT_HAS(first, "a.6502:4\n");
    ASSERT_HAS(first, "2007 loop+4           BNE loop");
    ck_assert_str_eq(
        TWIN8(0, "run", "a.6502", "--from", "loop:5", "--until", "done", "--trace", "-").out,
        trace);
}
END_TEST

START_TEST(trace_of_many_frames_is_whole)
{
    test_write_text("a.6502", countdown);
    TWIN8(0, "run", "a.6502", "--until", "done:40000", "--trace", "t.txt");
    struct test_file trace = test_read("t.txt");
    size_t lines = 0;
    for (size_t i = 0; i < trace.length; i++) {
        lines += trace.text[i] == '\n';
    }
    ck_assert_uint_eq(lines, 1 + 2 + 5 * 3 + 39999);
}
END_TEST

START_TEST(watch_logs_writes_in_range_with_their_lines)
{
    write_bbc("SEI : LDA #&42\nSTA data-1\nSTA data\nSTA data+1\nSTA data+2\nSTA &FE21\n"
              ".done JMP done\nEQUB 0\n.data EQUD 0");
    const char *log = TWIN8(0, "run", "a.6502", "--until", "done", "--watch", "data:2").out;
    ck_assert_int_eq(count_of(log, "\n"), 1 + 2);
    ASSERT_HAS(log, " data              42    a.6502:5\n");
    ASSERT_HAS(log, " data+1            42    a.6502:6\n");

    log = TWIN8(0, "run", "a.6502", "--until", "done", "--watch", "video").out;
    ck_assert_int_eq(count_of(log, "\n"), 1 + 1);
    ASSERT_HAS(log, "FE21 ");
    ASSERT_HAS(log, "a.6502:8\n");
}
END_TEST

/* DEC writes twice, and JSR pushes the high byte first. */
START_TEST(watch_sees_the_zero_page_and_the_stack)
{
    write_bbc("SEI : LDX #&FF : TXS : LDX #1\nSTX &71\nSTX &70\nDEC &6F,X\nJSR done\n.done RTS");
    const char *log = TWIN8(0, "run", "a.6502", "--until", "done", "--watch", "&70").out;
    ck_assert_int_eq(count_of(log, "\n"), 1 + 3);
    ck_assert_int_eq(count_of(log, "a.6502:6\n"), 2);

    log = TWIN8(0, "run", "a.6502", "--until", "done", "--watch", "&1FF").out;
    ck_assert_int_eq(count_of(log, "\n"), 1 + 1);
    ASSERT_HAS(log, " 20    a.6502:7\n");
}
END_TEST

START_TEST(ports_are_not_watched_as_addresses)
{
    test_write_text("a.z80s", "  org &8000\n  di\n  xor a\n  out (254),a\nidle: jr idle\n");
    ASSERT_HAS(TWIN8(0, "run", "a.z80s", "--until", "idle", "--watch", "video").out, "a.z80s:4");
    ASSERT_LACKS(TWIN8(0, "run", "a.z80s", "--until", "idle", "--watch", "0:256").out, "a.z80s");
}
END_TEST

static const char *const bad_usages[][2] = {
    {"--frames", "ten"}, {"--frames", "-1"}, {"--cycles", "99999999999999999999"},
    {"--until", "a:0"},  {"--until", ":2"},  {"--dump", "0:1"},
    {"--dump", "0::f"},  {"--key", "SPACE"}, {"--key", "A@1+0"},
    {"--rom", "os="},    {"--watch", "0:"},  {"--png", ""},
    {"--symbols", "s"},  {"--profile", "f"}, {"--no-such", NULL},
};

START_TEST(malformed_option_is_bad_usage)
{
    test_write_text("a.6502", countdown);
    ASSERT_HAS(TWIN8(2, "run", "a.6502", bad_usages[_i][0], bad_usages[_i][1]).err,
               bad_usages[_i][0]);
}
END_TEST

static const char *const refusals[][3] = {
    {"--until", "DONE", "did you mean 'done'"}, {"--until", "65536", "outside 0 to 65535"},
    {"--dump", "0:65537:f", "outside"},         {"--key", "NOSUCH@1", "no key 'NOSUCH'"},
    {"--rom", "os=absent.rom", "absent.rom"},   {"--png", "absent/a.png", "absent/a.png"},
    {"--trace", "a.6502", "also an input"},     {"--report", "a.6502", "also an input"},
};

START_TEST(refusal_names_its_cause)
{
    test_write_text("a.6502", countdown);
    ASSERT_HAS(TWIN8(1, "run", "a.6502", "--frames", "1", refusals[_i][0], refusals[_i][1]).err,
               refusals[_i][2]);
    ck_assert_str_eq(test_read("a.6502").text, countdown);
    ck_assert_int_eq(count_files(), 1);
}
END_TEST

START_TEST(boot_chooses_a_file_on_an_image)
{
    write_bbc("LDA #'1' : JMP &FFEE\n.other LDA #'2' : JMP &FFEE\nSAVE \"OTHER\", other, P%");
    TWIN8(0, "build", "a.6502");
    const char *image = test_read_hex("a.ssd");
    ck_assert_str_eq(TWIN8(0, "run", "a.ssd").out, "1");
    ck_assert_str_eq(TWIN8(0, "run", "a.ssd", "--boot", "other").out, "2");
    ASSERT_HAS(TWIN8(1, "run", "a.ssd", "--boot", "ABSENT").err, "no program 'ABSENT'");
    ck_assert(strcmp(test_read_hex("a.ssd"), image) == 0);
}
END_TEST

START_TEST(image_for_another_machine_is_refused)
{
    test_write_text("a.6502", countdown);
    TWIN8(0, "build", "a.6502");
    ASSERT_HAS(TWIN8(1, "run", "a.ssd", "--machine", "sam").err, "'a.ssd' is an Acorn disk");
}
END_TEST

START_TEST(option_that_an_image_cannot_use_is_reported)
{
    test_write_text("a.6502", countdown);
    TWIN8(0, "build", "a.6502");
    const char *warnings = TWIN8(0, "run", "a.ssd", "-D", "LEVEL=3", "--title", "T").err;
    ASSERT_HAS(warnings, "-D is for a source, and does nothing to the image 'a.ssd'");
    ASSERT_HAS(warnings, "--title is for a source");
    TWIN8(1, "run", "a.ssd", "-D", "LEVEL=3", "-Werror");
    TWIN8(0, "run", "a.ssd", "--machine", "master", "-Werror");
}
END_TEST

/* Progress shows that the run is under way, and so that Ctrl-C will be caught. */
START_TEST(terminal_shows_progress_and_ctrl_c_keeps_the_outputs)
{
    test_write_text("a.6502", countdown);
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const char *script = "exec \"$0\" run a.6502 --frames 1000000000 $2 never --png a.png "
                         "--report r.json 2>\"$1\"";
    pid_t process = test_start(TEST_ARGV("sh", "-c", script, test_twin8_path(), ptsname(terminal),
                                         _i ? "--from" : "--until"));
    char shown[200] = "";
    ck_assert_int_gt(read(terminal, shown, sizeof shown - 1), 0);
    ASSERT_HAS(shown, "frame ");

    ck_assert_int_eq(kill(process, SIGINT), 0);
    ck_assert_int_eq(test_wait(process).status, 128 + SIGINT);
    close(terminal);
    ck_assert_str_eq(report_text("stop"), "interrupted");
    ck_assert_int_gt(test_read_json_integer("r.json", "cycles_since_entry"), BBC_FRAME);
    ck_assert_int_eq(test_read_png("a.png").width, 640);
}
END_TEST

START_TEST(rom_by_itself_reads_the_machines_folder)
{
    test_write_text("a.z80s", " ret\n");
    unsetenv("TWIN8_ROMS");
    ASSERT_HAS(TWIN8(2, "run", "a.z80s", "--rom").err, "TWIN8_ROMS");
    setenv("TWIN8_ROMS", "roms", true);
    ASSERT_HAS(TWIN8(1, "run", "--rom", "a.z80s").err, "roms/sam/os.rom");
    test_run_expecting(0, TEST_ARGV("mkdir", "-p", "roms/bbc"));
    test_write("roms/bbc/os.rom", test_alloc(16384), 16384);
    test_write("roms/bbc/7.rom", test_alloc(100), 100);
    test_write_text("b.6502", "ORG &2000\nRTS\n");
    ASSERT_HAS(TWIN8(1, "run", "b.6502", "--rom", "--frames", "1").err, "7.rom has 100 bytes");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, rom_by_itself_reads_the_machines_folder);
    tcase_add_loop_test(tests, cycles_run_from_one_arrival_to_another, 0, COUNT_OF(stretches));
    tcase_add_test(tests, report_describes_the_stop);
    tcase_add_test(tests, cycle_limit_stops_at_the_next_instruction);
    tcase_add_test(tests, frames_are_limited_unless_cycles_are);
    tcase_add_test(tests, program_text_goes_once_to_standard_output);
    tcase_add_test(tests, dumps_take_symbols_and_wrap_round);
    tcase_add_test(tests, tables_do_not_start_within_the_programs_text);
    tcase_add_test(tests, missed_stop_names_the_place_and_still_writes_its_files);
    tcase_add_test(tests, return_before_the_stop_is_a_failure);
    tcase_add_test(tests, long_wait_in_firmware_is_traced_to_its_call);
    tcase_add_test(tests, fault_after_many_snapshots_shows_the_last_instructions);
    tcase_add_test(tests, unhandled_brk_is_a_failure_at_its_line);
    tcase_add_test(tests, overlay_is_told_from_the_code_that_shares_its_address);
    tcase_add_test(tests, code_that_was_copied_keeps_its_lines);
    tcase_add_test(tests, code_for_the_65c02_runs_only_on_the_master);
    tcase_add_test(tests, keys_are_held_for_their_frames);
    tcase_add_test(tests, trace_covers_just_the_counted_stretch);
    tcase_add_test(tests, trace_of_many_frames_is_whole);
    tcase_add_test(tests, watch_logs_writes_in_range_with_their_lines);
    tcase_add_test(tests, watch_sees_the_zero_page_and_the_stack);
    tcase_add_test(tests, ports_are_not_watched_as_addresses);
    tcase_add_test(tests, image_for_another_machine_is_refused);
    tcase_add_test(tests, option_that_an_image_cannot_use_is_reported);
    tcase_add_loop_test(tests, terminal_shows_progress_and_ctrl_c_keeps_the_outputs, 0, 2);
    tcase_add_loop_test(tests, malformed_option_is_bad_usage, 0, COUNT_OF(bad_usages));
    tcase_add_loop_test(tests, refusal_names_its_cause, 0, COUNT_OF(refusals));
    tcase_add_test(tests, boot_chooses_a_file_on_an_image);
    return "run";
}
