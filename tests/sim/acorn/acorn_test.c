/*
 * The Acorn machines, whole. Their timing and pictures are held to jsbeeb's by the cases in
 * tests/cases/bbc-machine and the checks in tests/jsbeeb.
 */
#include "base/memory.h"
#include "tests/support/support.h"

#include <stdlib.h>

static const char *const machine_names[] = {"bbc", "master", "electron"};

/* The first two are the BBC machines. */
enum { MACHINE_COUNT = COUNT_OF(machine_names), BBC_COUNT = 2 };

/* Runs with interrupts off, from `start` to `done`. */
static void write_program(const char *machine, const char *code)
{
    test_write_text("a.6502", test_printf("CPU %d\nORG &2000\n.start SEI\n%s\n"
                                          ".done JMP done\n.end\nSAVE \"A\", start, end\n",
                                          strcmp(machine, "master") == 0, code));
}

/* The first bytes from &70 on, in hex. */
static const char *results_of(const char *machine, int count, const char *code)
{
    write_program(machine, code);
    TWIN8(0, "run", "a.6502", "--machine", machine, "--until", "done", "--dump",
          test_printf("0x70:%d:results", count));
    return test_read_hex("results");
}

static int64_t cycles_from_t0(const char *machine, const char *code)
{
    write_program(machine, code);
    TWIN8(0, "run", "a.6502", "--machine", machine, "--from", "t0", "--until", "done", "--report",
          "r.json");
    return test_read_json_integer("r.json", "cycles");
}

START_TEST(sideways_ram_keeps_each_bank_and_rom_ignores_writes)
{
    const char *code = "LDA #4 : STA &FE30 : STA &BFFF : LDA #7 : STA &FE30 : STA &BFFF\n"
                       "LDA #9 : STA &FE30 : LDA &BFFF : INC &BFFF : EOR &BFFF : STA &72\n"
                       "LDA #4 : STA &FE30 : LDA &BFFF : STA &70\n"
                       "LDA #7 : STA &FE30 : LDA &BFFF : STA &71";
    ck_assert_str_eq(results_of(machine_names[_i], 3, code), "040700");
}
END_TEST

START_TEST(the_master_pages_shadow_hazel_and_andy)
{
    const char *code = "LDA #1 : STA &2FFF : STA &3000\n"
                       "LDA #12 : STA &FE34 : STA &3000 : STA &DFFF\n"
                       "LDA #&84 : STA &FE30 : STA &8FFF : STA &9000\n"
                       "LDA &2FFF : STA &70 : LDA &3000 : STA &71\n"
                       "LDA &DFFF : STA &72 : LDA &8FFF : STA &73\n"
                       "STZ &FE34 : LDA #4 : STA &FE30\n"
                       "LDA &3000 : STA &74 : LDA &8FFF : STA &75 : LDA &9000 : STA &76";
    ck_assert_str_eq(results_of("master", 7, code), "010c0c84010084");
}
END_TEST

START_TEST(the_model_b_has_no_shadow_ram)
{
    ck_assert_str_eq(results_of("bbc", 1,
                                "LDA #4 : STA &FE34 : STA &3000 : LDA #0 : STA &FE34\n"
                                "LDA &3000 : STA &70"),
                     "04");
}
END_TEST

START_TEST(a_halting_opcode_is_a_fault_except_on_the_master)
{
    bool halts = strcmp(machine_names[_i], "master") != 0;
    write_program(machine_names[_i], "EQUB &02, 0");
    struct test_run run =
        TWIN8(halts, "run", "a.6502", "--machine", machine_names[_i], "--until", "done");
    ck_assert(!halts || strstr(run.err, "opcode &02 halted the CPU"));
}
END_TEST

START_TEST(a_key_is_seen_while_it_is_down)
{
    static const char *const bbc = "LDA #3 : STA &FE40 : LDA #&7F : STA &FE43\n"
                                   "LDA #&42 : STA &FE4F\n"
                                   ".up BIT &FE4F : BPL up\n"
                                   ".t0 BIT &FE4F : BMI t0";
    static const char *const electron = "LDA #8 : STA &FE05\n"
                                        ".up BIT &B7FF : BEQ up\n"
                                        ".t0 BIT &B7FF : BNE t0";
    write_program(machine_names[_i], _i < BBC_COUNT ? bbc : electron);
    TWIN8(0, "run", "a.6502", "--machine", machine_names[_i], "--key", "z@1+9", "--key", "x@3+2",
          "--from", "t0", "--until", "done", "--report", "r.json");
    ck_assert_int_lt(llabs(test_read_json_integer("r.json", "cycles") - 80000), 200);
}
END_TEST

START_TEST(only_the_master_has_a_keypad)
{
    write_program("bbc", "");
    TWIN8(0, "run", "a.6502", "--machine", "master", "--frames", "1", "--key", "pad5@0");
    ASSERT_HAS(test_run(TEST_ARGV(test_twin8_path(), "run", "a.6502", "--key", "pad5@0")).err,
               "pad5");
}
END_TEST

START_TEST(a_conversion_takes_its_time_and_finds_the_stick_centred)
{
    /* 10 ms, and the store that starts it, to within a turn of the loop. */
    const char *code = "LDA #8\n.t0 STA &FEC0\n.wait BIT &FEC0 : BMI wait : LDA &FEC1 : STA &70";
    ck_assert_int_lt(llabs(cycles_from_t0("bbc", code) - 20020), 10);
    ck_assert_str_eq(results_of("bbc", 1, code), "80");
}
END_TEST

START_TEST(the_serial_port_is_clear_to_send_only_to_the_tape)
{
    const char *code = "LDA &FE08 : STA &70\n"
                       "LDA #0 : STA &FE10 : LDA &FE08 : STA &71\n"
                       "BIT &FE10 : LDA &FE08 : STA &72";
    ck_assert_str_eq(results_of(machine_names[_i], 3, code), "080208"); /* as in jsbeeb */
}
END_TEST

/* From the end of track 0's first sector: a seek to track 25, and a read of its sector 6. */
static const char disk_program[] = "LDA #&7F : STA &FE4E : LDA #DRIVE_0 : STA control\n"
                                   "LDA #0 : STA fdc + 2 : JSR obey : LDA #&80 : JSR obey\n"
                                   ".t0 LDA #25 : STA fdc + 3 : LDA #&10 + RATE : JSR obey\n"
                                   "LDA #6 : STA fdc + 2 : LDA #&80 : JSR obey : JMP done\n"
                                   ".obey STA fdc : LDX #20\n"
                                   ".pause DEX : BNE pause\n"
                                   ".busy LDA fdc + 3 : LDA fdc : LSR A : BCS busy : RTS";

START_TEST(the_disk_takes_as_long_as_in_jsbeeb)
{
    static const char *const wiring[] = {"control = &FE80 : fdc = &FE84 : DRIVE_0 = &29",
                                         "control = &FE24 : fdc = &FE28 : DRIVE_0 = &25"};
    static const struct {
        int step_rate;
        int64_t cycles;
    } trials[] = {{0, 638213}, {3, 1838217}};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        const char *code =
            test_printf("%s : RATE = %d\n%s", wiring[_i], trials[i].step_rate, disk_program);
        /* To within a turn of the loop and a byte, which jsbeeb's disk slips in a seek. */
        ck_assert_int_lt(llabs(cycles_from_t0(machine_names[_i], code) - trials[i].cycles), 150);
    }
}
END_TEST

START_TEST(the_electron_runs_at_half_speed_from_ram)
{
    ck_assert_int_eq(cycles_from_t0("electron", ".t0 NOP : LDA &70"), 2 * (2 + 3));
}
END_TEST

/* The loop is 250 turns of 1031 accesses. A line allows 24 if it has wide pixels, else 64. */
START_TEST(the_electrons_wide_modes_hold_the_cpu_up)
{
    static const int held_up_lines[] = {256, 256, 256, 200, 0, 0, 0};
    double accesses_per_field = 312.5 * 64 - held_up_lines[_i] * (64 - 24);
    int64_t cycles =
        cycles_from_t0("electron", test_printf("LDA #%d : STA &FE07 : LDY #250\n"
                                               ".t0 LDX #205\n.turn DEX : BNE turn : DEY : BNE t0",
                                               _i << 3));
    ck_assert_double_eq_tol(cycles / 40000.0, 250 * 1031 / accesses_per_field, 0.25);
}
END_TEST

START_TEST(the_electrons_clock_ticks_every_40000_cycles)
{
    const char *code = "JSR tick : JSR tick\n.t0 JSR tick : JSR tick : JSR tick : JMP done\n"
                       ".tick LDA #&2C : STA &FE05 : LDA #8\n.wait BIT &FE00 : BEQ wait : RTS";
    ck_assert_int_lt(llabs(cycles_from_t0("electron", code) - 120006), 14);
}
END_TEST

START_TEST(the_electron_draws_what_the_bbc_does)
{
    const char *code = "CLI : LDX #0\n"
                       ".send LDA vdu, X : JSR &FFEE : INX : CPX #18 : BNE send\n"
                       "LDY #0 : STY &70 : LDA #&30 : STA &71\n"
                       ".fill TYA : ADC &71 : STA (&70), Y : INY : BNE fill\n"
                       "INC &71 : BPL fill : JMP done\n"
                       ".vdu EQUB 22, MODE, 19, 1, 6, 0, 0, 0, 23, 1, 0, 0, 0, 0, 0, 0, 0, 0";
    const char *mode = test_printf("MODE=%d", _i);
    write_program("bbc", code);
    /* In frame 90 the two machines are in the same half of their flashing. */
    TWIN8(0, "run", "a.6502", "-D", mode, "--machine", "bbc", "--frames", "90", "--png", "b.png");
    TWIN8(0, "run", "a.6502", "-D", mode, "--machine", "electron", "--frames", "90", "--png",
          "e.png");
    ck_assert_pstr_eq(test_compare_pngs("e.png", "b.png"), NULL);
}
END_TEST

START_TEST(demo5_ends_with_the_same_screen_on_each_machine)
{
    for (int i = 0; i < MACHINE_COUNT; i++) {
        TWIN8(0, "run", test_source_path("examples/demo5/demo5.6502"), "--machine",
              machine_names[i], "--until", "done", "--dump",
              test_printf("0x5800:0x2800:%s", machine_names[i]));
    }
    ck_assert(strcmp(test_read_hex("master"), test_read_hex("bbc")) == 0);
    ck_assert(strcmp(test_read_hex("electron"), test_read_hex("bbc")) == 0);
}
END_TEST

START_TEST(mode_7_shows_a_mosaic_where_it_was_put)
{
    write_program("bbc", "LDA #&91 : STA &7FE6 : LDA #&E0 : STA &7FE7");
    TWIN8(0, "run", "a.6502", "--frames", "3", "--png", "a.png");
    struct test_picture picture = test_read_png("a.png");
    ck_assert_int_eq(picture.width, 640);
    ck_assert_int_eq(picture.height, 500);
    /* The last cell's bottom right sixel is 8 pixels by 3 lines. */
    ck_assert_uint_eq(picture.pixels[494 * 640 + 632], 0xFF0000);
    ck_assert_uint_eq(picture.pixels[499 * 640 + 639], 0xFF0000);
    ck_assert_uint_eq(picture.pixels[493 * 640 + 632], 0);
    ck_assert_uint_eq(picture.pixels[494 * 640 + 631], 0);
}
END_TEST

/* Two bytes of &FF in a row of 80 at teletext addresses. Stopping the line fixes its phase. */
static const char fast_teletext_program[] =
    "LDX #15\n"
    ".crtc STX &FE00 : LDA registers, X : STA &FE01 : DEX : BPL crtc\n"
    "LDA #ULA : STA &FE20\n"
    "FOR entry, 0, 15 : LDA #entry * 16 - 7 * (entry < 8) : STA &FE21 : NEXT\n"
    "LDX #0 : TXA\n"
    ".clear STA &7C00, X : INX : BNE clear\n"
    "STX &FE00 : STX &FE01\n"
    ".wait DEX : BNE wait : LDA #127 : STA &FE01\n"
    "LDA #&FF : STA &7C0A : STA &7C15 : JMP done\n"
    ".registers EQUB 127, 80, 98, &28, 38, 0, 1, 35, 0, 7, 32, 8, &28, 0, 0, 0";

/* Where each stretch of lit pixels starts, in one line of the whole picture. */
static const char *lit_starts(const struct test_picture *picture, int y)
{
    const uint32_t *line = &picture->pixels[y * picture->width];
    const char *starts = "";
    for (int x = 1; x < picture->width; x++) {
        if (line[x] && !line[x - 1]) {
            starts = test_printf("%s %d", starts, x);
        }
    }
    return starts;
}

/*
 * Graphics have an address bit flipped, and their places are beebjit's. Teletext sees only byte 21.
 * beebjit, whose video clock has the other phase, shows byte 10 at 331: 11 cycles sooner.
 */
START_TEST(the_fast_clock_treats_every_second_teletext_address_differently)
{
    static const char *const trials[][2] = {{"ULA=&9C", " 368 792"}, {"ULA=&1E", " 419"}};
    write_program("bbc", fast_teletext_program);
    TWIN8(0, "run", "a.6502", "-D", trials[_i][0], "--frames", "10", "--border", "--png", "a.png");
    struct test_picture picture = test_read_png("a.png");
    ck_assert_str_eq(lit_starts(&picture, 70), trials[_i][1]);
}
END_TEST

START_TEST(frames_go_on_without_vsync)
{
    write_program("bbc", "LDA #7 : STA &FE00 : LDA #127 : STA &FE01");
    TWIN8(0, "run", "a.6502", "--frames", "10", "--png", "a.png", "--report", "r.json");
    ck_assert_int_eq(test_read_json_integer("r.json", "frames"), 10);
}
END_TEST

START_TEST(bad_roms_are_refused_by_name)
{
    static const char *const trials[][3] = {
        {"bbc", "os=short.rom", "short.rom has 100 bytes, but an OS ROM has 16384"},
        {"bbc", "dfs=short.rom", "a paged ROM has 8192 or 16384"},
        {"bbc", "16=whole.rom", "there is no ROM slot '16'"},
        {"master", "basic=whole.rom", "add --rom os=FILE"},
        {"electron", "os=whole.rom", "no disk interface"},
        {"bbc", "os=whole.rom", "the ROMs never read the disk"},
    };
    test_write("short.rom", test_alloc(100), 100);
    test_write("whole.rom", test_alloc(16384), 16384);
    write_program("bbc", "");
    ASSERT_HAS(TWIN8(1, "run", "a.6502", "--machine", trials[_i][0], "--rom", trials[_i][1]).err,
               trials[_i][2]);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sideways_ram_keeps_each_bank_and_rom_ignores_writes, 0, BBC_COUNT);
    tcase_add_test(tests, the_master_pages_shadow_hazel_and_andy);
    tcase_add_test(tests, the_model_b_has_no_shadow_ram);
    tcase_add_loop_test(tests, a_halting_opcode_is_a_fault_except_on_the_master, 0, MACHINE_COUNT);
    tcase_add_loop_test(tests, a_key_is_seen_while_it_is_down, 0, MACHINE_COUNT);
    tcase_add_test(tests, only_the_master_has_a_keypad);
    tcase_add_test(tests, a_conversion_takes_its_time_and_finds_the_stick_centred);
    tcase_add_loop_test(tests, the_serial_port_is_clear_to_send_only_to_the_tape, 0, BBC_COUNT);
    tcase_add_loop_test(tests, the_disk_takes_as_long_as_in_jsbeeb, 0, BBC_COUNT);
    tcase_add_test(tests, the_electron_runs_at_half_speed_from_ram);
    tcase_add_loop_test(tests, the_electrons_wide_modes_hold_the_cpu_up, 0, 7);
    tcase_add_test(tests, the_electrons_clock_ticks_every_40000_cycles);
    tcase_add_loop_test(tests, the_electron_draws_what_the_bbc_does, 0, 7);
    tcase_add_test(tests, demo5_ends_with_the_same_screen_on_each_machine);
    tcase_add_test(tests, mode_7_shows_a_mosaic_where_it_was_put);
    tcase_add_loop_test(tests, the_fast_clock_treats_every_second_teletext_address_differently, 0,
                        2);
    tcase_add_test(tests, frames_go_on_without_vsync);
    tcase_add_loop_test(tests, bad_roms_are_refused_by_name, 0, 6);
    return "Acorn machines";
}
