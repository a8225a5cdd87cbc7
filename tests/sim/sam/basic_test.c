/* The SAM's stand-in BASIC. The expected text and times are those that ROM 3.0 and SAMDOS 2 gave.
 */
#include "base/memory.h"
#include "sim/sam/sam.h"
#include "tests/sim/sam/basic_listing.h"
#include "tests/support/spectrum.h"
#include "tests/support/support.h"

static void write_disk(const char *listing)
{
    struct disk_image disk;
    struct buffer bytes = {0};
    sam_listing_make_disk(&disk, listing);
    disk_image_encode(&disk, DISK_PLAIN, &bytes);
    test_write("a.dsk", bytes.bytes, bytes.length);
    buffer_free(&bytes);
    disk_image_free(&disk);
}

static const struct {
    const char *listing;
    const char *text;
    const char *error;
    const char *line;
} programs[] = {
    {"PRINT 2*7 MOD 4;\" \";-7 MOD 4;\" \";-2^2;\" \";1+6 BAND 3;\" \";4 BOR 1 BAND 2\n"
     "PRINT 5 AND 2;\" \";5 OR 0;\" \";NOT 1=2;\" \";2*9 DIV 4;\" \";2^3^2;\" \";INT -1.5",
     "6 -3 -4 3 4\n"
     "5 5 1 4 64 -2\n",
     NULL, NULL},
    {"PRINT 1/3;\" \";0.000012345;\" \";1e-7\n"
     "PRINT 12345678;\" \";123456789;\" \";HEX$ 300",
     "0.33333333 0.000012345 1E-7\n"
     "12345678 1.2345679E+8 012C\n",
     NULL, NULL},
    {"RANDOMIZE 1: PRINT RND*65536;\" \";RND(100);\" \";RAMTOP;\" \";UDG \"A\";\" \";PEEK DVAR 7",
     "507 97 81919 21144 20\n", NULL, NULL},
    {"LET a$=\"hello\",b$=a$+\" x\"\"y\": LET a$=a$(2 TO ): LET b$(2 TO 4)=\"Z\"\n"
     "PRINT a$'b$'LEN b$;a$<b$;STRING$(2,\"ab\");\"q\" AND 0",
     "ello\n"
     "hZ  o x\"y\n"
     "91abab\n",
     NULL, NULL},
    {"DIM q(2,3),r$(2,4): LET q(2,3)=7,r$(2)=\"abcdef\"\n"
     "PRINT q(2,3);q(1,1);r$(1);r$(2);r$(2,2 TO 3)\n"
     "PRINT q(3,1)",
     "70    abcdbc\n", "4, Subscript wrong", "at line 30:1"},
    {"IF 0 THEN IF 1 THEN PRINT 1: ELSE PRINT 2: ELSE PRINT 3\n"
     "IF 1 THEN IF 0 THEN PRINT 1: ELSE PRINT 2: ELSE PRINT 3",
     "3\n"
     "2\n",
     NULL, NULL},
    {"FOR i=1 TO 2\n"
     "IF i=1\n"
     "PRINT \"a\"\n"
     "ELSE\n"
     "PRINT \"b\"\n"
     "END IF\n"
     "NEXT i",
     "a\n"
     "b\n",
     NULL, NULL},
    {"FOR i=3 TO 1: PRINT i: NEXT i\n"
     "FOR i=1 TO 0 STEP -0.5: PRINT i: NEXT i: NEXT k",
     "1\n"
     "0.5\n"
     "0\n",
     "5, NEXT without FOR", "at line 20:4"},
    {"LET n=0: DO: LET n=n+1: LOOP IF n=2: EXIT IF n=4: PRINT n: LOOP\n"
     "DO WHILE n<6: LET n=n+1: LOOP: PRINT n",
     "1\n"
     "3\n"
     "6\n",
     NULL, NULL},
    {"GO SUB there: RETURN\n"
     "100 LABEL there: PRINT there: RETURN",
     "100\n", "8, RETURN without GOSUB", "at line 10:2"},
    {"READ a,b$: PRINT a;b$: RESTORE 110: READ c: PRINT c: READ d\n"
     "100 DATA 1+2,\"x:y\"\n"
     "110 DATA a*2",
     "3x:y\n"
     "6\n",
     "3, DATA has all been read", "at line 10:6"},
    {"LET i=9,t$=\"abc\",x=1: p 2,t$,x+1: PRINT i;t$;x\n"
     "DEF PROC p x,REF s$,y: LOCAL i\n"
     "FOR i=1 TO x: LET s$=s$+STR$ y: NEXT i\n"
     "END PROC",
     "9abc221\n", NULL, NULL},
    {"PRINT \"a\",\"b\"'TAB 5;PEN 2;\"c\";AT 19,0;\"d\"",
     "a               b\n"
     "     c",
     "32, Off screen", "at line 10:1"},
    {"POKE 40000,-1,1,2: POKE 40003,\"hi\"\n"
     "PRINT PEEK 40000;\" \";DPEEK 40001;MEM$(40003 TO 40004): POKE 40000,256",
     "255 513hi\n", "30, Integer out of range", "at line 20:2"},
    {"LOAD \"bump\" CODE: PRINT 1+USR 45056*2;\" \";USR 45056", "90115 45057\n", NULL, NULL},
    {"LOAD \"far\" CODE: PRINT PEEK 28672: LOAD \"d1:BUMP\" CODE 40000: PRINT PEEK 40000",
     "5\n"
     "3\n",
     NULL, NULL},
    {"LOAD \"picture\" SCREEN$: PRINT PEEK &5a40;\" \";PEEK 513904;\" \";PEEK &55ed", "0 85 21\n",
     NULL, NULL},
    {"LOAD \"second\": PRINT \"first\"", "second\n", NULL, NULL},
    {"BEEP 16,0", "", "50, Note too long", "at line 10:1"},
    {"BEEP 0,71: BEEP 0,72", "", "49, Invalid Note", "at line 10:2"},
    {"LOAD \"missing\" CODE", "", "107, File not found", "at line 10:1"},
    {"LOAD \"second\" CODE", "", "94, Wrong file type", "at line 10:1"},
    {"PALETTE 3,9 LINE 100: PALETTE 4,10,11 LINE 150: BORDER 13\n"
     "FOR i=0 TO 8: PRINT PEEK (&5600+i);\" \";: NEXT i: PRINT PEEK &5c4b",
     "22 4 10 11 72 3 9 9 255 45\n", NULL, NULL},
    {"OPEN 2: CLEAR 90000: PRINT RAMTOP: CLEAR 200000", "90000\n", "48, Invalid CLEAR address",
     "at line 10:4"},
    {"LET a=1: RUN 100\n"
     "100 PRINT a",
     "", "2, Not found", "at line 100:1"},
    {"ON ERROR GO TO 100\n"
     "PRINT 1/0\n"
     "100 PRINT error;\" \";lino;\" \";stat: STOP",
     "28 20 1\n", "16, STOP statement", "at line 100:2"},
    {"POKE 45056,207,19: CALL 45056", "", "19, Loading error", "at line 10:2"},
    {"POKE 45056,207,0: CALL 45056: PRINT \"no\"", "", NULL, NULL},
    {"POKE 45056,237,115,0,112,201: CALL 45056: PRINT HEX$ DPEEK 28672\n"
     "LET a=USR 45056: PRINT HEX$ DPEEK 28672",
     "4EF2\n"
     "4ED6\n",
     NULL, NULL},
    {"POKE 45056,205,33,1,195,33,1: CALL 45056,7: PRINT \"back\"", "back\n", NULL, NULL},
    {"PAUSE: PRINT \"go\": GET a: PRINT a",
     "go\n"
     "11\n",
     NULL, NULL},
};

START_TEST(a_program_prints_and_ends_as_under_the_real_rom)
{
    write_disk(programs[_i].listing);
    struct test_run run =
        TWIN8(programs[_i].error ? 1 : 0, "run", "a.dsk", "--key=SPACE@100", "--key=B@200");
    ck_assert_str_eq(run.out, programs[_i].text);
    if (programs[_i].error) {
        ASSERT_HAS(run.err, programs[_i].error);
        ASSERT_HAS(run.err, programs[_i].line);
    } else {
        ASSERT_HAS(run.err, "returned");
    }
}
END_TEST

static const struct {
    const char *listing;
    const char *message;
} refusals[] = {
    {"REM\nCLS: DRAW 1,1", "the stand-in BASIC has no DRAW, at line 20:2"},
    {"PRINT \"never\";VAL \"1\"", "has no VAL in PRINT, at line 10:1"},
    {"LOAD \"a\" DATA a()", "has no DATA in LOAD, at line 10:1"},
    {"DEVICE t", "has no such form of DEVICE, at line 10:1"},
    {"CALL &139", "no routine at &0139 (JPLOT), at line 10:1"},
};

START_TEST(what_is_missing_is_named_with_its_line)
{
    write_disk(refusals[_i].listing);
    struct test_run run = TWIN8(1, "run", "a.dsk");
    ASSERT_HAS(run.err, refusals[_i].message);
    ck_assert_str_eq(run.out, "");
}
END_TEST

static const struct {
    const char *statement;
    int64_t cycles;
} times[] = {
    {"LET a=b+1", 10388},
    {"LET a$=\"abc\"", 33061},
    {"POKE 40000,1", 22375},
    {"LET a=PEEK 100000", 30606},
    {"LET a=USR 45056", 22656},
    {"IF b=6 THEN REM", 9232},
    {"FOR i=1 TO 20: NEXT i", 122554},
    {"RESTORE: READ a", 25078},
    {"PRINT AT 1,1;\"hello\";12345", 77826},
    {"PALETTE 1,2", 6332},
    {"CLS", 273394},
    {"MODE 1", 96267},
    {"CLEAR 39999", 338105},
    {"PAUSE 5", 591864},
};

static int64_t time_lines(const char *line, int count)
{
    const char *lines = "";
    for (int i = 0; i < count; i++) {
        lines = test_printf("%s%s\n", lines, line);
    }
    write_disk(
        test_printf("LET b=5: POKE 45056,201,201,201: CALL 45057\n%sCALL 45058: DATA 7", lines));
    TWIN8(0, "run", "a.dsk", "--from=45057", "--until=45058", "--report=r.json");
    return test_read_json_integer("r.json", "cycles");
}

START_TEST(a_statement_takes_about_its_real_time)
{
    int64_t cycles =
        (time_lines(times[_i].statement, 11) - time_lines(times[_i].statement, 1)) / 10;
    ck_assert_int_ge(cycles, times[_i].cycles * 3 / 4);
    ck_assert_int_le(cycles, times[_i].cycles * 5 / 4);
}
END_TEST

START_TEST(what_is_loaded_or_poked_is_seen_by_a_watch)
{
    write_disk("LOAD \"bump\" CODE 40000: POKE 40001,&77");
    const char *out = TWIN8(0, "run", "a.dsk", "--watch=40001").out;
    ASSERT_HAS(out, " C9");
    ASSERT_HAS(out, " 77");
}
END_TEST

static void add_text(void *context, const char *text, size_t length)
{
    buffer_add(context, text, length);
}

/* The machine is moved to a fresh copy every few cycles, in the middle of everything that it does.
 */
START_TEST(a_copy_goes_on_as_the_original_would)
{
    enum { SLICE = 3001, FRAMES = 100 };
    struct disk_image disk;
    sam_listing_make_disk(&disk, "LOAD \"bump\" CODE: CLS\n"
                                 "FOR i=1 TO 2: GO SUB 100: NEXT i: PAUSE 2: LOAD \"second\"\n"
                                 "100 READ a$: PRINT a$;i+USR 45056: RETURN: DATA \"a\",\"b\"");
    struct machine_config config = {TARGET_SAM, &disk, .disk_name = "a.dsk"};
    struct diagnostics diagnostics = {0};
    struct machine *whole = sam_create(&config, &diagnostics);
    ck_assert_int_eq(whole->ops->run(whole, UINT64_MAX, FRAMES), STOP_ENTRY);
    struct machine *sliced = sam_create(&config, &diagnostics);
    machine_copy(sliced, whole);
    ck_assert_int_eq(whole->ops->run(whole, UINT64_MAX, FRAMES), STOP_RETURNED);

    struct buffer text = {0};
    enum machine_stop stop = STOP_TIME;
    while (stop == STOP_TIME) {
        struct machine *fresh = sam_create(&config, &diagnostics);
        machine_copy(fresh, sliced);
        sliced->ops->destroy(sliced);
        sliced = fresh;
        sliced->observer.text = (struct sink){add_text, &text};
        stop = sliced->ops->run(sliced, sliced->cycle + SLICE, FRAMES);
    }
    ck_assert_str_eq(buffer_text(&text), "a45058\nb45059\nsecond\n");
    ck_assert_uint_eq(sliced->cycle, whole->cycle);
    ck_assert_uint_eq(sliced->stand_in_cycles, whole->stand_in_cycles);
    ck_assert_int_eq(machine_register(sliced, "R"), machine_register(whole, "R"));
    buffer_free(&text);
    sliced->ops->destroy(sliced);
    whole->ops->destroy(whole);
    disk_image_free(&disk);
}
END_TEST

START_TEST(beep_and_sound_are_heard)
{
    write_disk("BEEP 1,9: SOUND 28,1;20,1;0,15;8,33;16,4: PAUSE 50");
    TWIN8(0, "run", "a.dsk", "--wav", "a.wav");
    struct test_file wav = test_read("a.wav");
    struct signal left = signal_of_wav(wav.bytes, wav.length, 0);
    ck_assert_double_eq_tol(signal_pitch(signal_part(left, 0, 0.95)), 6e6 / (2 * 6816), 0.1);
    ck_assert_double_eq_tol(signal_pitch(signal_part(left, 1.1, 2)), 523.013, 0.1);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, beep_and_sound_are_heard);
    tcase_add_loop_test(tests, a_program_prints_and_ends_as_under_the_real_rom, 0,
                        COUNT_OF(programs));
    tcase_add_loop_test(tests, what_is_missing_is_named_with_its_line, 0, COUNT_OF(refusals));
    tcase_add_loop_test(tests, a_statement_takes_about_its_real_time, 0, COUNT_OF(times));
    tcase_add_test(tests, what_is_loaded_or_poked_is_seen_by_a_watch);
    tcase_add_test(tests, a_copy_goes_on_as_the_original_would);
    return "sam_basic";
}
