/* How the checks are turned on and off, what they report, and how they serve tests. */
#include "base/memory.h"
#include "tests/support/support.h"

static const char unset_branch[] =
    "lives = &70\nORG &2000\n.start JSR hit\nRTS\n"
    ".hit LDA lives\nBEQ over\n.over RTS\nSAVE \"MAIN\", start, P%\n";

static const char wild_jump[] = " org &8000\nstart: jp &a000\n";

START_TEST(the_message_has_the_use_the_cause_advice_and_the_calls)
{
    test_write_text("t.6502", unset_branch);
    const char *err = TWIN8(1, "run", "t.6502", "--check", "--report", "r.json").err;

    ASSERT_HAS(err,
               "t.6502:6:1: error: this branch depends on &0070 (lives), which nothing had set "
               "[uninitialised]\nBEQ over\n^\n"
               "t.6502:5:6: note: it was read here, in frame 0\n.hit LDA lives\n     ^\n"
               "twin8: note: set it first");
    ASSERT_HAS(err, "  hit, called from &2000 (start) at t.6502:3\n");
    ASSERT_HAS(test_read("r.json").text, "\"stop\": \"check\"");
}
END_TEST

START_TEST(the_calls_at_the_cause_are_given_if_they_were_others)
{
    test_write_text("t.6502", "ORG &2000\n.start JSR get\nBEQ over\n.over RTS\n.get LDA &70\nRTS\n"
                              "SAVE \"MAIN\", start, P%\n");
    ASSERT_HAS(TWIN8(1, "run", "t.6502", "--check").err,
               "twin8: note: the call stack then:\n  get, called from &2000 (start) at t.6502:2\n");
}
END_TEST

START_TEST(recursion_is_folded_in_the_call_stack)
{
    test_write_text("t.6502",
                    "ORG &2000\n.start LDX #10 : JSR deep\n.deep DEX : BEQ out\nJSR deep\n"
                    ".out LDA &70 : BEQ out\nSAVE \"MAIN\", start, P%\n");
    ASSERT_HAS(TWIN8(1, "run", "t.6502", "--check").err,
               "at t.6502:4\n  (the last line 8 more times)\n  deep, called from &2002");
}
END_TEST

START_TEST(a_program_may_read_himem_from_basic)
{
    test_write_text("t.bas", "10 *LOAD MAIN\n20 CALL &2000\n");
    test_write_text("t.6502",
                    "ORG &2000\n.start LDY #0 : LDA (&06),Y : RTS\nSAVE \"MAIN\", start, P%\n"
                    "PUTBASIC \"t.bas\", \"GO\"\n");
    TWIN8(0, "run", "t.6502", "--boot", "GO", "--check");
}
END_TEST

START_TEST(a_loader_or_a_test_may_set_a_variable_that_lies_among_basics)
{
    test_write_text("t.bas", "10 *LOAD MAIN\n20 ?&40=0\n30 CALL &2000\n");
    test_write_text("t.6502",
                    "ORG &40\n.level SKIP 1\nORG &2000\n.start LDA level : BNE start\n"
                    "RTS\nSAVE \"MAIN\", start, P%\nPUTBASIC \"t.bas\", \"GO\"\n"
                    "TEST \"poked\"\nPOKE level, 0\nJSR start\nEXPECT REG(A) == 0\nENDTEST\n");
    TWIN8(0, "run", "t.6502", "--boot", "GO", "--check");
    TWIN8(0, "test", "t.6502");
}
END_TEST

/* BASIC II and BASIC IV return to these addresses, and crash if another bank is there. */
START_TEST(code_that_basic_calls_must_page_basic_in_again)
{
    const char *machine = _i ? "master" : "bbc";
    test_write_text("t.bas", "10 *LOAD MAIN\n20 CALL &2000\n");
    test_write_text("t.6502", "ORG &2000\n.start LDA #4 : STA &F4\nSTA &FE30\nRTS\n"
                              "SAVE \"MAIN\", start, P%\nPUTBASIC \"t.bas\", \"GO\"\n");
    ASSERT_HAS(TWIN8(1, "run", "t.6502", "--boot", "GO", "--machine", machine).err,
               _i ? "returns to &92FD in bank 4" : "returns to &8F17 in bank 4");
    ASSERT_HAS(TWIN8(1, "run", "t.6502", "--boot", "GO", "--machine", machine, "--check").err,
               "t.6502:3:1: note: ROM was paged out here");
}
END_TEST

START_TEST(an_unset_byte_is_named_in_the_page_that_it_was_read_from)
{
    test_write_text("t.z80s", " org &8000\n di\n ld a,&25\n out (250),a\n ld a,(&1234)\n ld b,a\n"
                              " ld a,&27\n out (250),a\nwait: djnz wait\ndone: jr done\n");
    ASSERT_HAS(TWIN8(1, "run", "t.z80s", "--check").err, "depends on &1234 in page 5,");
}
END_TEST

START_TEST(basic_relies_on_the_workspace_that_its_code_has_overwritten)
{
    test_write_text("t.bas", "10 *LOAD MAIN\n20 CALL &2000\n30 PRINT \"DONE\"\n");
    test_write_text("t.6502", "ORG &2000\n.start LDX #15\n.l TXA\nSTA &300,X\nDEX : BPL l : RTS\n"
                              "SAVE \"MAIN\", start, P%\nPUTBASIC \"t.bas\", \"GO\"\n");
    const char *err = TWIN8(1, "run", "t.6502", "--boot", "GO", "--check").err;
    ASSERT_HAS(err, "[workspace]");
    ASSERT_HAS(err, "t.6502:4:1: note: overwritten here");
}
END_TEST

START_TEST(options_choose_the_checks)
{
    test_write_text("t.6502", unset_branch);
    test_write_text("t.z80s", wild_jump);

    TWIN8(0, "run", "t.6502");
    TWIN8(0, "run", "t.6502", "--check", "--no-check=stack,uninitialised");
    TWIN8(1, "run", "t.6502", "--check", "--no-check=stack");
    TWIN8(1, "run", "t.z80s");
    TWIN8(0, "run", "t.z80s", "--no-check");
    TWIN8(0, "run", "t.z80s", "--check", "--no-check=crash");
    ASSERT_HAS(TWIN8(2, "run", "t.6502", "--no-check=stak").err, "stack, code-write");
}
END_TEST

START_TEST(an_image_with_no_symbols_is_checked_by_address)
{
    test_write_text("t.6502", unset_branch);
    test_write_text("t.z80s", wild_jump);
    TWIN8(0, "build", "t.6502", "-o", "t.ssd");
    TWIN8(0, "build", "t.z80s", "-o", "t.dsk");

    const char *err = TWIN8(1, "run", "t.ssd", "--check").err;
    ASSERT_HAS(err, "error: at &2006: this branch depends on &0070");
    ASSERT_HAS(err, "note: at &2004: it was read here");
    ASSERT_HAS(TWIN8(1, "run", "t.dsk").err, "at &8000 in page 1: this goes to &A000");
}
END_TEST

START_TEST(checks_do_not_change_a_run)
{
    const char *sources[] = {test_source_path("examples/demo5/demo5.6502"),
                             test_source_path("examples/spin/spin.z80s")};
    TWIN8(0, "run", sources[_i], "--frames", "60", "--no-check", "--report", "off.json");
    TWIN8(0, "run", sources[_i], "--frames", "60", "--check", "--report", "on.json");

    ck_assert_str_eq(test_read("on.json").text, test_read("off.json").text);
}
END_TEST

static const char counter[] = "score = &70\nlives = &72\nORG &2000\n.start JSR bump\nRTS\n"
                              ".bump INC score\nRTS\n.reset LDA #0 : STA score : RTS\n"
                              ".wild JMP &4000\nSAVE \"MAIN\", start, P%\n";

static const struct {
    const char *body;
    const char *complaint; /* NULL if it passes */
} test_bodies[] = {
    {"JSR bump\nEXPECT PEEK(score) == 1", "t.6502:6:7: note: it was read here"},
    {"JSR bump : LDA score\nEXPECT REG(A) == 1", "this EXPECT depends on &0070 (score)"},
    {"JSR bump\nEXPECT FLAG(Z) == 0", "[uninitialised]"},
    {"JSR reset\nEXPECT PEEK(lives) == 0", "this EXPECT depends on &0072 (lives)"},
    {"JSR wild\nEXPECT TRUE", "t.6502:9:7: error: this goes to &4000"},
    {"LDA score : BEQ on\n.on EXPECT TRUE", "this branch depends on &0070 (score)"},
    {"JSR bump : SEC\nEXPECT FLAG(C) == 1", NULL},
    {"JSR bump : LDX #3\nEXPECT REG(X) == 3", NULL},
    {"JSR reset\nEXPECT PEEK(score + 1) == 0", NULL},
    {"LDA score : ORA #1 : STA score\nEXPECT (PEEK(score) AND 1) == 1", NULL},
    {"POKE score, 0\nJSR bump\nEXPECT PEEK(score) == 1", NULL},
    {"JSR bump\nEXPECT PEEK(score) == 1 ; no-check", NULL},
    {"LDA score : BEQ on ; no-check\n.on EXPECT TRUE", NULL},
    {"BOOT\nRUNTO bump\nPOKE score, 0\nRUNTO bump + 2\nEXPECT PEEK(score) == 1", NULL},
    {"BOOT\nRUNTO bump + 2\nEXPECT PEEK(score) == 1", "t.6502:6:7: note: it was read here"},
};

/* What the tests on either side have set must not show. */
START_TEST(a_check_fails_only_its_own_test)
{
    static const char innocent[] = "TEST \"%s\"\nJSR reset : STA lives : STA &4000\nJSR bump\n"
                                   "EXPECT PEEK(score) == 1\nENDTEST\n";
    test_write_text("t.6502", test_printf("%s%sTEST \"t\"\n%s\nENDTEST\n%s", counter,
                                          test_printf(innocent, "before"), test_bodies[_i].body,
                                          test_printf(innocent, "after")));
    const char *complaint = test_bodies[_i].complaint;
    const char *out = TWIN8(complaint != NULL, "test", "t.6502", "--jobs", "1").out;

    ASSERT_HAS(out, complaint ? "2 passed, 1 failed" : "3 passed, 0 failed");
    ASSERT_HAS(out, complaint ? complaint : "ok    t");
}
END_TEST

START_TEST(a_program_resumes_with_what_was_unset_in_its_registers)
{
    test_write_text("t.6502",
                    "ORG &2000\n.start LDX &70\n.middle LDA &3000,X\n.done JMP done\n"
                    "SAVE \"MAIN\", start, P%\n"
                    "TEST \"t\"\nBOOT\nRUNTO middle\nLDX #1\nRUNTO done\nEXPECT TRUE\nENDTEST\n");

    ASSERT_HAS(TWIN8(1, "test", "t.6502").out, "t.6502:3:9: error: this address depends on &0070");
    TWIN8(0, "test", "t.6502", "--no-check=uninitialised");
}
END_TEST

START_TEST(dead_code_after_a_jump_is_told_of_on_request_or_on_failure)
{
    test_write_text("t.6502", "ORG &2000\n.start JSR frame\nRTS\n.frame JMP move\nINC count : RTS\n"
                              ".move RTS\n.count EQUB 0\nSAVE \"MAIN\", start, P%\n"
                              "TEST \"t\"\nJSR frame\nEXPECT PEEK(count) == 1\nENDTEST\n");

    ck_assert_ptr_null(strstr(TWIN8(0, "run", "t.6502", "--check").err, "this jump"));
    ASSERT_HAS(TWIN8(0, "run", "t.6502", "--check", "-Wjump-for-call").err,
               "t.6502:4:8: warning: this jump");
    const char *report = TWIN8(1, "test", "t.6502").out;
    ASSERT_HAS(report, "0 == 1 is false");
    ASSERT_HAS(strstr(report, "0 == 1 is false"), "t.6502:4:8: note: this jump");
}
END_TEST

START_TEST(a_stack_that_has_wrapped_is_a_clue_to_a_hang)
{
    test_write_text("t.6502", "ORG &2000\n.start JSR send\n.done JMP done\n.send STA &70\n\n"
                              ".silence LDA #0\nJSR send\nRTS\nSAVE \"MAIN\", start, P%\n"
                              "TEST \"t\"\nJSR send\nEXPECT TRUE\nENDTEST\n");
    const char *reports[] = {
        TWIN8(1, "run", "t.6502", "--check", "--until", "done", "--frames", "2").err,
        TWIN8(1, "test", "t.6502", "--cycles", "10000").out};

    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        ASSERT_HAS(reports[i], "t.6502:4:7: note: on the way, the CPU ran on");
        ASSERT_HAS(reports[i], "of the bytes on the stack were pushed here");
    }
}
END_TEST

START_TEST(symbols_show_the_gaps_in_a_sam_image)
{
    test_write_text("t.z80s", " org &8000\nstart: call buffer\n ret\nbuffer: ds 20\nother: ret\n");
    TWIN8(0, "build", "t.z80s", "-o", "t.dsk", "--symbols", "t.json");

    const char *err = TWIN8(1, "run", "t.dsk", "--symbols", "t.json").err;
    ASSERT_HAS(err, "t.z80s:2:1: error: this goes to &8004");
    ASSERT_HAS(err, "[crash]");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, the_message_has_the_use_the_cause_advice_and_the_calls);
    tcase_add_test(tests, the_calls_at_the_cause_are_given_if_they_were_others);
    tcase_add_test(tests, recursion_is_folded_in_the_call_stack);
    tcase_add_test(tests, a_program_may_read_himem_from_basic);
    tcase_add_test(tests, a_loader_or_a_test_may_set_a_variable_that_lies_among_basics);
    tcase_add_loop_test(tests, code_that_basic_calls_must_page_basic_in_again, 0, 2);
    tcase_add_test(tests, an_unset_byte_is_named_in_the_page_that_it_was_read_from);
    tcase_add_test(tests, basic_relies_on_the_workspace_that_its_code_has_overwritten);
    tcase_add_test(tests, options_choose_the_checks);
    tcase_add_test(tests, an_image_with_no_symbols_is_checked_by_address);
    tcase_add_loop_test(tests, checks_do_not_change_a_run, 0, 2);
    tcase_add_loop_test(tests, a_check_fails_only_its_own_test, 0, COUNT_OF(test_bodies));
    tcase_add_test(tests, a_program_resumes_with_what_was_unset_in_its_registers);
    tcase_add_test(tests, dead_code_after_a_jump_is_told_of_on_request_or_on_failure);
    tcase_add_test(tests, a_stack_that_has_wrapped_is_a_clue_to_a_hang);
    tcase_add_test(tests, symbols_show_the_gaps_in_a_sam_image);
    return "checks";
}
