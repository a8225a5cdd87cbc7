/* BBC BASIC in the machine. tests/jsbeeb compares the language itself with the real ROMs. */
#include "base/memory.h"
#include "tests/support/support.h"

static struct test_run run_program(int status, const char *text)
{
    test_write_text("main.bas", text);
    return TWIN8(status, "run", "main.bas");
}

/* Types the lines at the prompt. */
static struct test_run type_lines(int status, const char *machine, const char *lines)
{
    test_write_text("boot.txt", lines);
    test_write_text("main.6502", "PUTTEXT \"boot.txt\", \"!BOOT\", 0\n");
    TWIN8(0, "build", "main.6502", "-o", "main.ssd");
    return TWIN8(status, "run", "main.ssd", "--machine", machine);
}

START_TEST(a_plain_program_prints_only_its_own_text)
{
    static const char *const machines[] = {"bbc", "master", "electron"};
    test_write_text("main.bas", "FOR I%=1 TO 3:PRINT ;I%*I%:NEXT");
    ck_assert_str_eq(TWIN8(0, "run", "main.bas", "--machine", machines[_i]).out, "1\n4\n9\n");
}
END_TEST

START_TEST(an_uncaught_error_names_its_line_in_basic_and_in_the_file)
{
    struct test_run run = run_program(1, "10 PRINT \"first\"\n\n30 PRINT total");
    ASSERT_HAS(run.out, "first\n");
    ASSERT_HAS(run.err, "main.bas:3:4: error: No such variable at line 30: 'total'");
}
END_TEST

START_TEST(a_plain_program_may_catch_errors_and_wait_for_keys)
{
    test_write_text("main.bas", "10 ON ERROR PRINT ;ERR:END\n20 ?&70=GET:PRINT 1/(?&70-65)");
    ck_assert_str_eq(TWIN8(0, "run", "main.bas", "--key", "A@5").out, "18\n");
}
END_TEST

START_TEST(escape_is_an_error)
{
    test_write_text("main.bas", "10 REPEAT UNTIL FALSE");
    ASSERT_HAS(TWIN8(1, "run", "main.bas", "--key", "ESCAPE@5").err, "Escape at line 10");
}
END_TEST

START_TEST(a_brk_in_called_code_names_the_instruction_and_the_line)
{
    struct test_run run = run_program(1, "10 P%=&900:[OPT 2\n20 BRK:EQUB 7:EQUS \"Oh\":BRK:]\n"
                                         "30 CALL &900");
    ASSERT_HAS(run.err,
               "main.bas:2:4: error: unhandled BRK from &0900: error 7, \"Oh\", at line 30");
}
END_TEST

START_TEST(a_call_into_the_basic_rom_is_named)
{
    static const char *const programs[] = {
        "10 CALL &8100",
        "10 ON ERROR END\n20 PRINT USR &8100",
        "10 P%=&900:[OPT 2:JMP &8100:]\n20 CALL &900",
    };
    ASSERT_HAS(run_program(1, programs[_i]).err, "has no routine at &8100, inside a paged ROM");
}
END_TEST

START_TEST(the_profile_and_the_trace_name_its_lines)
{
    test_write_text("main.bas", "10 FOR I%=1 TO 9\n20 x=SIN I%\n30 NEXT");
    const char *table = strstr(TWIN8(0, "run", "main.bas", "--profile").out, "  line\n");
    const char *hottest = strstr(table, "main.bas:");
    ck_assert_mem_eq(hottest, "main.bas:2", strlen("main.bas:2"));
    ASSERT_HAS(TWIN8(0, "run", "main.bas", "--trace", "-").out, "main.bas:3\n");
}
END_TEST

START_TEST(output_goes_through_a_claimed_vector)
{
    const char *text = "P%=&900:[OPT 2:EOR #32:JMP (&70):]:!&70=!&20E\n"
                       "!&20E=!&20E AND &FFFF0000 OR &900:PRINT \"abc\";:!&20E=!&70:PRINT";
    ck_assert_str_eq(run_program(0, text).out, "ABC\n");
}
END_TEST

START_TEST(events_are_served_in_the_middle_of_an_expression)
{
    const char *text = "P%=&900:[OPT 2:PHP:INC &70:PLP:RTS:]:?&70=0:?&220=0:?&221=9\n"
                       "*FX 14,4\n"
                       "PRINT ;FNwait+(?&70>9)\n"
                       "END\n"
                       "DEF FNwait:TIME=0:REPEAT UNTIL TIME>20:=5";
    ck_assert_str_eq(run_program(0, text).out, "4\n");
}
END_TEST

START_TEST(code_may_move_the_text_pointer_past_its_own_arguments)
{
    const char *text = "P%=&900:[OPT 2:INC &A:INC &A:INC &A:RTS:]\n"
                       "CALL &900:zz:PRINT \"on\"";
    ck_assert_str_eq(run_program(0, text).out, "on\n");
}
END_TEST

START_TEST(a_timer_runs_between_two_reads_in_one_expression)
{
    ck_assert_str_eq(run_program(0, "?&FE64=255:?&FE65=255:PRINT ;?&FE64=?&FE64").out, "0\n");
}
END_TEST

START_TEST(an_error_may_be_a_way_to_the_prompt)
{
    const char *text = "10 IF Z% PRINT \"again\":END\n"
                       "20 Z%=1:*KEY 0 RUN|M\n"
                       "30 *FX 138,0,128\n"
                       "40 STOP";
    ASSERT_HAS(run_program(0, text).out, "STOP at line 40\nagain\n");
}
END_TEST

/* What OS 1.20 leaves as the last point, in pixels: the first PLOT moves it, and the second not. */
START_TEST(the_model_b_passes_over_the_masters_shapes)
{
    const char *text = "MODE 4:PLOT 100,200,300:PLOT 157,0,0:PRINT ;~!&324;\" \";POINT(100,100)";
    ck_assert_str_eq(run_program(0, text).out, "4B0032 0\n");
}
END_TEST

static const struct {
    const char *machine;
    const char *typed;
    const char *printed;
} typings[] = {
    {"bbc", "20 P.\"b\"\n10 P.\"a\"\n30 P.\"c\"\n30\nRUN\n", "a\nb\n"},
    {"bbc", "5 GOTO 7\n7 END\nRENUMBER 100,5\nLIST\n", "  100 GOTO 105\n  105 END\n"},
    {"bbc", "1 REM a\n2 REM b\n3 REM c\nDELETE 1,2\nLIST\n", "    3 REM c\n"},
    {"bbc", "1 P.\"a\"\nNEW\nRUN\nOLD\nRUN\n", "a\n"},
    {"bbc", "1 P.\"a\"\nSAVE \"P\"\nNEW\n1 P.\"b\"\nLOAD \"P\"\nRUN\n", "a\n"},
    {"bbc", "1 INPUT a,b$:P.;a+1;b$\nRUN\n4, x\n", "?4, x\n5x\n"},
    {"bbc", "1 P.\"a\":END\nRUN\nP.\"b\"\n", "a\nb\n"},
    {"master", "1 COLOR 1\n2 PRINT\nLIST IF COLOUR\n", "    1 COLOUR 1\n"},
};

START_TEST(the_prompt_edits_and_runs_programs)
{
    ck_assert_str_eq(type_lines(0, typings[_i].machine, typings[_i].typed).out,
                     typings[_i].printed);
}
END_TEST

START_TEST(any_program_on_an_image_can_be_chosen)
{
    test_write_text("a.bas", "PRINT \"chosen\"");
    test_write_text("main.6502", "ORG &2000:RTS:SAVE \"C\",&2000,P%:PUTBASIC \"a.bas\", \"A\"");
    TWIN8(0, "build", "main.6502", "-o", "main.ssd");
    ck_assert_str_eq(TWIN8(0, "run", "main.ssd", "--boot", "A").out, "chosen\n");
}
END_TEST

START_TEST(tests_pass_over_a_loader)
{
    test_write_text("loader.bas", "10 K=GET\n20 *RUN CODE");
    test_write_text("main.6502", "; twin8: --machine bbc --boot LOADER\n"
                                 "ORG &1900\n.double ASL A:RTS\nSAVE \"CODE\", double, P%\n"
                                 "PUTBASIC \"loader.bas\", \"LOADER\"\n"
                                 "TEST \"doubles\"\nLDA #3:JSR double\n"
                                 "EXPECT REG(A) == 6 AND PEEK(&F4) == 14\nENDTEST\n");
    ASSERT_HAS(TWIN8(0, "test", "main.6502").out, "1 passed, 0 failed");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_plain_program_prints_only_its_own_text, 0, 3);
    tcase_add_test(tests, an_uncaught_error_names_its_line_in_basic_and_in_the_file);
    tcase_add_test(tests, a_plain_program_may_catch_errors_and_wait_for_keys);
    tcase_add_test(tests, escape_is_an_error);
    tcase_add_test(tests, a_brk_in_called_code_names_the_instruction_and_the_line);
    tcase_add_loop_test(tests, a_call_into_the_basic_rom_is_named, 0, 3);
    tcase_add_test(tests, the_profile_and_the_trace_name_its_lines);
    tcase_add_test(tests, output_goes_through_a_claimed_vector);
    tcase_add_test(tests, events_are_served_in_the_middle_of_an_expression);
    tcase_add_test(tests, code_may_move_the_text_pointer_past_its_own_arguments);
    tcase_add_test(tests, a_timer_runs_between_two_reads_in_one_expression);
    tcase_add_test(tests, an_error_may_be_a_way_to_the_prompt);
    tcase_add_test(tests, the_model_b_passes_over_the_masters_shapes);
    tcase_add_loop_test(tests, the_prompt_edits_and_runs_programs, 0, COUNT_OF(typings));
    tcase_add_test(tests, any_program_on_an_image_can_be_chosen);
    tcase_add_test(tests, tests_pass_over_a_loader);
    return "running basic";
}
