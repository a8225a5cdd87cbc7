/* Playing, reloading, rewinding and recording, with no window. */
#include "play/record.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RED = 0xFF0000, BLUE = 0x0000FF };

struct session_rig {
    struct project_options options;
    struct session session;
    size_t message_count;
};

static void count_messages(void *context, struct project *project)
{
    struct session_rig *rig = context;
    rig->message_count += project->diagnostics.all.count;
    diag_truncate(&project->diagnostics, 0);
}

static void copy_game(const char *name)
{
    test_write_text(name, test_read(test_source_path(test_printf("tests/play/%s", name))).text);
}

static void edit(const char *path, const char *old, const char *replacement)
{
    const char *text = test_read(path).text;
    const char *found = strstr(text, old);
    ck_assert_ptr_nonnull(found);
    test_write_text(
        path, test_printf("%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old)));
}

static struct session_rig *start(bool wants_mouse, const char *const *arguments)
{
    struct session_rig *rig = test_alloc(sizeof *rig);
    size_t count = 0;
    while (arguments[count]) {
        count++;
    }
    ck_assert(
        project_options_read(&rig->options, &(struct extra_options){0}, NULL, count, arguments));
    rig->session = (struct session){.context.options = &rig->options,
                                    .wants_mouse = wants_mouse,
                                    .wants_checks = true,
                                    .report = count_messages,
                                    .report_context = rig};
    ck_assert(session_load(&rig->session));
    return rig;
}

static void finish(struct session_rig *rig)
{
    session_free(&rig->session);
    project_options_free(&rig->options);
}

/* The key may be NULL. */
static void play(struct session_rig *rig, const char *key, int frame_count)
{
    struct controls controls = {0};
    if (key) {
        controls.is_down[keys_find(rig->session.game->project.target, key)] = true;
    }
    for (int i = 0; i < frame_count; i++) {
        session_play_frame(&rig->session, &controls);
    }
}

/* X is down for 7 of its 100 frames. */
static struct session_rig *play_bbc_game(void)
{
    copy_game("game.6502");
    struct session_rig *rig = start(false, TEST_ARGV("game.6502"));
    play(rig, NULL, 80);
    play(rig, "X", 7);
    play(rig, NULL, 13);
    return rig;
}

static int peek(const struct session_rig *rig, const char *label)
{
    const struct played_game *game = rig->session.game;
    int value = -1;
    VECTOR_EACH (symbol, game->project.program.symbols) {
        if (strcmp(symbol->name, label) == 0) {
            value = game->run.machine->ops->peek(game->run.machine, (uint16_t)symbol->value);
        }
    }
    return value;
}

static uint32_t middle_colour(struct session_rig *rig)
{
    const struct picture *picture = &session_view(&rig->session)->picture;
    ck_assert_ptr_nonnull(picture->pixels);
    return picture
        ->palette[picture->pixels[picture->height / 2 * picture->width + picture->width / 2]];
}

static bool fails_check(struct session_rig *rig)
{
    while (session_check(&rig->session)) {
    }
    return session_has_failed_check(&rig->session);
}

static void record(struct session_rig *rig, const char *path)
{
    struct diagnostics diagnostics = {0};
    struct outputs outputs = {0};
    ck_assert(record_check(&rig->session, path, &diagnostics));
    record_write(&rig->session, path, &outputs);
    ck_assert(outputs_commit(&outputs, &diagnostics));
    outputs_free(&outputs);
    diag_free(&diagnostics);
}

START_TEST(a_reload_replays_the_keys_in_the_new_build)
{
    struct session_rig *rig = play_bbc_game();
    int frames = peek(rig, "frames");
    ck_assert_int_eq(peek(rig, "steps"), 7);
    ck_assert_int_eq(middle_colour(rig), RED);
    ck_assert(!session_is_outdated(&rig->session));

    /* The size stays the same, and so most likely does the second. A file's time goes in ticks. */
    usleep(20000);
    edit("game.6502", "PAPER = 1\nSTEP = 1", "PAPER = 4\nSTEP = 3");
    ck_assert(session_is_outdated(&rig->session));
    ck_assert(session_load(&rig->session));
    ck_assert(!session_is_outdated(&rig->session));
    ck_assert_int_eq(peek(rig, "steps"), 21);
    ck_assert_int_eq(peek(rig, "frames"), frames);
    ck_assert_int_eq(middle_colour(rig), BLUE);
    finish(rig);
}
END_TEST

START_TEST(a_build_error_keeps_the_old_game)
{
    struct session_rig *rig = play_bbc_game();
    edit("game.6502", "STEP = 1", "INCLUDE \"step.6502\"");
    ck_assert(!session_load(&rig->session));
    ck_assert_uint_gt(rig->message_count, 0);
    ck_assert(!session_is_outdated(&rig->session));
    play(rig, "X", 2);
    play(rig, NULL, 2);
    ck_assert_int_eq(peek(rig, "steps"), 9);

    test_write_text("step.6502", "STEP = 2\n");
    ck_assert(session_is_outdated(&rig->session));
    ck_assert(session_load(&rig->session));
    ck_assert_int_eq(peek(rig, "steps"), 18);
    finish(rig);
}
END_TEST

START_TEST(a_build_that_ends_early_loses_none_of_the_play)
{
    struct session_rig *rig = play_bbc_game();
    edit("game.6502", ".on_key", ".on_key RTS");
    ck_assert(session_load(&rig->session));
    ck_assert(session_has_ended(&rig->session));
    play(rig, "X", 5);
    edit("game.6502", ".on_key RTS", ".on_key");
    ck_assert(session_load(&rig->session));
    ck_assert_uint_eq(session_game_frame(&rig->session), 100);
    ck_assert_int_eq(peek(rig, "steps"), 7);
    finish(rig);
}
END_TEST

START_TEST(a_rewind_forgets_what_came_after)
{
    struct session_rig *rig = play_bbc_game();
    play(rig, NULL, 1000);
    session_rewind(&rig->session, 1017);
    ck_assert_uint_eq(session_game_frame(&rig->session), 83);
    play(rig, NULL, 300);
    ck_assert_int_eq(peek(rig, "steps"), 3);
    ck_assert(session_load(&rig->session));
    ck_assert_int_eq(peek(rig, "steps"), 3);

    session_rewind(&rig->session, NEVER);
    ck_assert_int_eq(peek(rig, "frames"), 0);
    play(rig, NULL, 100);
    ck_assert_int_eq(peek(rig, "steps"), 0);
    ck_assert_int_eq(middle_colour(rig), 0);
    finish(rig);
}
END_TEST

START_TEST(a_recording_passes_until_the_game_changes)
{
    struct session_rig *rig = play_bbc_game();
    ck_assert_int_eq(mkdir("tests", 0777), 0);
    record(rig, "tests/level.6502");
    finish(rig);
    ASSERT_HAS(test_read("tests/level.6502").text, "INCLUDE \"../game.6502\"");
    ASSERT_HAS(test_read("tests/level.6502").text, "RUNFRAMES 80\n"
                                                   "        PRESS \"X\"\n"
                                                   "        RUNFRAMES 7\n"
                                                   "        RELEASE \"X\"\n"
                                                   "        RUNFRAMES 13\n");
    TWIN8(0, "test", "tests/level.6502");
    edit("game.6502", "PAPER = 1", "PAPER = 2");
    TWIN8(1, "test", "tests/level.6502");
}
END_TEST

START_TEST(a_recording_keeps_the_options_and_stops_short_of_the_end)
{
    copy_game("game.6502");
    edit("game.6502", "STEP = 1", "");
    edit("game.6502", ".on_key", ".on_key RTS");
    struct session_rig *rig =
        start(false, TEST_ARGV("game.6502", "-D", "STEP=2", "--machine", "master"));
    play(rig, NULL, 30);
    play(rig, "X", 30);
    ck_assert(session_has_ended(&rig->session));
    record(rig, "level.6502");
    finish(rig);
    ASSERT_HAS(test_read("level.6502").text, "; twin8: --machine master -D STEP=2\n");
    TWIN8(0, "test", "level.6502");
}
END_TEST

START_TEST(a_failed_expect_is_told_once_and_a_rewind_undoes_it)
{
    copy_game("game.6502");
    edit("game.6502", ".on_key", ".on_key EXPECT PEEK(steps) < 5");
    struct session_rig *rig = start(false, TEST_ARGV("game.6502"));
    play(rig, NULL, 600);
    play(rig, "X", 4);
    play(rig, NULL, 100);
    ck_assert(!fails_check(rig));
    play(rig, "X", 10);
    ck_assert(fails_check(rig));
    size_t message_count = rig->message_count;
    ck_assert_uint_gt(message_count, 0);
    play(rig, NULL, 10);
    session_rewind(&rig->session, 3);
    ck_assert(fails_check(rig));
    ck_assert_uint_eq(rig->message_count, message_count);
    ck_assert_int_eq(peek(rig, "steps"), 14);
    record(rig, "bad.6502");
    TWIN8(1, "test", "bad.6502");

    session_rewind(&rig->session, 50);
    play(rig, NULL, 100);
    ck_assert(!fails_check(rig));
    record(rig, "good.6502");
    TWIN8(0, "test", "good.6502");
    play(rig, "X", 10);
    ck_assert(fails_check(rig));
    finish(rig);
}
END_TEST

START_TEST(a_failed_check_is_told_and_a_reload_undoes_it)
{
    copy_game("game.6502");
    edit("game.6502", ".on_key", ".on_key LDA &70 : BEQ P%+2");
    struct session_rig *rig = start(false, TEST_ARGV("game.6502"));
    play(rig, NULL, 30);
    play(rig, "X", 5);
    ck_assert(fails_check(rig));
    edit("game.6502", "LDA &70", "LDA steps");
    ck_assert(session_load(&rig->session));
    ck_assert(!fails_check(rig));
    finish(rig);
}
END_TEST

START_TEST(a_recording_of_a_fault_fails_until_that_is_mended)
{
    copy_game("game.6502");
    edit("game.6502", ".on_key", ".on_key BRK");
    struct session_rig *rig = start(false, TEST_ARGV("game.6502"));
    play(rig, NULL, 30);
    play(rig, "X", 30);
    record(rig, "level.6502");
    finish(rig);
    ASSERT_HAS(TWIN8(1, "test", "level.6502").out, "BRK");
    edit("game.6502", ".on_key BRK", ".on_key");
    TWIN8(0, "test", "level.6502");
}
END_TEST

START_TEST(a_recording_has_the_mouse_and_any_key)
{
    copy_game("game.z80s");
    struct session_rig *rig = start(true, TEST_ARGV("game.z80s"));
    play(rig, "\"", 3);
    session_play_frame(&rig->session, &(struct controls){.mouse_right = 40});
    session_play_frame(&rig->session, &(struct controls){.mouse_right = -5});
    play(rig, "MOUSE3", 3);
    ck_assert_int_eq(peek(rig, "across"), 35);
    record(rig, "level.z80s");
    finish(rig);
    edit("level.z80s", "ENDTEST", "EXPECT PEEK(across) == 35 && PEEK(buttons) == 4\n ENDTEST");
    TWIN8(0, "test", "level.z80s");
}
END_TEST

START_TEST(a_game_with_a_loader_in_basic_can_be_recorded)
{
    struct session_rig *rig =
        start(false, TEST_ARGV(test_source_path("examples/pearls/pearls.6502")));
    play(rig, NULL, 200);
    play(rig, "RETURN", 50);
    record(rig, "level.6502");
    finish(rig);
    TWIN8(0, "test", "level.6502", "--filter", "level");
}
END_TEST

/* Each turns the screen red once X has been pressed. */
static const char *const listings[] = {
    "10 MODE 2\n20 REPEAT UNTIL GET$=\"X\"\n30 VDU 17,129,12\n40 GOTO 40\n",
    "10 MODE 2:ON ERROR GOTO 30\n20 PRINT 1/0\n30 ?&70=1:IF INKEY(-67) VDU 17,129,12\n40 GOTO 30\n",
    ("10 MODE 2:P%=&2000\n20 [OPT 2:.wait JSR &FFE0:CMP #88:BNE wait:RTS:]\n"
     "30 CALL wait\n40 VDU 17,129,12\n50 GOTO 50\n"),
};

START_TEST(a_recording_of_a_listing_passes_until_it_changes)
{
    test_write_text("game.bas", listings[_i]);
    struct session_rig *rig =
        start(false, TEST_ARGV("game.bas", "--syntax", "basic", "-D", "N%=3"));
    play(rig, NULL, 30);
    play(rig, "X", 5);
    play(rig, NULL, 30);
    ck_assert_int_eq(middle_colour(rig), RED);
    record(rig, "level.6502");
    finish(rig);
    TWIN8(0, "test", "level.6502");
    edit("game.bas", "17,129", "17,132");
    TWIN8(1, "test", "level.6502");
}
END_TEST

START_TEST(a_listing_is_recorded_only_under_names_that_a_test_understands)
{
    struct diagnostics diagnostics = {0};
    const char *name = _i ? "game.txt" : "game.bas";
    test_write_text(name, "5 REM twin8: --syntax basic --machine bbc\n10 GOTO 10\n");
    struct session_rig *rig = start(false, TEST_ARGV(name));
    ck_assert(!record_check(&rig->session, _i ? "level.6502" : "level.bas", &diagnostics));
    diag_free(&diagnostics);
    finish(rig);
}
END_TEST

START_TEST(a_recording_may_not_replace_a_source)
{
    struct session_rig *rig = play_bbc_game();
    struct diagnostics diagnostics = {0};
    test_write_text("old.6502", "\n");
    ck_assert(!record_check(&rig->session, "game.6502", &diagnostics));
    ck_assert(!record_check(&rig->session, "old.6502", &diagnostics));
    diag_free(&diagnostics);
    finish(rig);
}
END_TEST

START_TEST(without_its_window_program_play_says_what_to_install)
{
    copy_game("game.6502");
    test_run_expecting(0, TEST_ARGV("cp", test_twin8_path(), "twin8"));
    ASSERT_HAS(test_run_expecting(1, TEST_ARGV("./twin8", "play", "game.6502")).err, "libsdl2-dev");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, a_reload_replays_the_keys_in_the_new_build);
    tcase_add_test(tests, a_build_error_keeps_the_old_game);
    tcase_add_test(tests, a_build_that_ends_early_loses_none_of_the_play);
    tcase_add_test(tests, a_rewind_forgets_what_came_after);
    tcase_add_test(tests, a_recording_passes_until_the_game_changes);
    tcase_add_test(tests, a_recording_keeps_the_options_and_stops_short_of_the_end);
    tcase_add_test(tests, a_failed_expect_is_told_once_and_a_rewind_undoes_it);
    tcase_add_test(tests, a_failed_check_is_told_and_a_reload_undoes_it);
    tcase_add_test(tests, a_recording_of_a_fault_fails_until_that_is_mended);
    tcase_add_test(tests, a_recording_has_the_mouse_and_any_key);
    tcase_add_test(tests, a_game_with_a_loader_in_basic_can_be_recorded);
    tcase_add_loop_test(tests, a_recording_of_a_listing_passes_until_it_changes, 0,
                        COUNT_OF(listings));
    tcase_add_loop_test(tests, a_listing_is_recorded_only_under_names_that_a_test_understands, 0,
                        2);
    tcase_add_test(tests, a_recording_may_not_replace_a_source);
    tcase_add_test(tests, without_its_window_program_play_says_what_to_install);
    return "session";
}
