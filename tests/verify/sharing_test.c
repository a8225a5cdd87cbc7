/* Tests that share a run, or run at once, must print what they would have printed alone. */
#include "base/buffer.h"
#include "base/memory.h"
#include "tests/support/random.h"
#include "tests/support/support.h"

enum { TEST_COUNT = 24, STEP_COUNT = 7 };

/* Each program hashes the keys and its own timing, so any slip in a copy of the run shows. */
static const struct game {
    const char *path;
    const char *machine;
    const char *source;
    const char *call;
} games[] = {
#define ACORN_GAME                                                                                 \
    "ORG &1200\n.start\n.loop\nCAPTURE was = PEEK(hash)\nLDA #19 : JSR &FFF4\n"                    \
    "LDA #129 : LDX #&9E : LDY #&FF : JSR &FFF4\nTXA : EOR &FE44 : JSR mix\n"                      \
    "SHOW was, ELAPSED(loop)\nJMP loop\n"                                                          \
    ".mix\n.shift ASL hash : BCS shift\nADC hash : ADC spice : STA hash : RTS\n"                   \
    ".hash EQUB 1\n.spice EQUB 3\n"                                                                \
    ".mover LDX #0\n.move LDA &3000,X : STA start,X : INX : BNE move : JMP start\nALIGN 256\n"     \
    "SAVE \"GAME\", start, P%, mover - start + &3000, &3000\n"
    {"t.6502", "bbc", ACORN_GAME, "JSR mix"},
    {"t.6502", "master", ACORN_GAME, "JSR mix"},
    {"t.6502", "electron", ACORN_GAME, "JSR mix"},
    {"t.z80s", "sam",
     " org &8000\n ei\nloop: capture was = peek(hash)\n halt\n xor a\n in a,(254)\n ld b,a\n"
     " ld a,r\n xor b\n call mix\n show was, elapsed(loop)\n jr loop\n"
     "mix: ld hl,hash\n@shift: sla (hl)\n jr c,@-shift\n add a,(hl)\n inc hl\n add a,(hl)\n"
     " ld (hash),a\n ret\nhash: db 1\nspice: db 3\n",
     "call mix"},
};

/* Early steps have few choices, so that the tests part little by little. */
static void add_step(const struct game *game, int step, uint32_t *state, struct buffer *out)
{
    const char *const steps[] = {
        "RUNFRAMES 30",  "RUNFRAMES 41",
        "PRESS \"Z\"",   "RUNTO loop, 3",
        "RUNTO mix",     "POKE spice, PEEK(hash)",
        "RELEASE \"Z\"", "TYPE \"z\"",
        game->call,      "EXPECT PEEK(spice) == 3 || PEEK(hash) > 64",
    };
    size_t choices = step < 3 ? 2 * (size_t)step + 2 : COUNT_OF(steps);
    buffer_printf(out, " %s\n SHOW PEEK(hash), ELAPSED(), kept\n",
                  steps[random_below(state, choices)]);
}

static void write_tests(const struct game *game)
{
    struct buffer source = {0};
    uint32_t state = 1;
    buffer_add_text(&source, game->source);
    for (int test = 0; test < TEST_COUNT; test++) {
        buffer_printf(&source, " TEST \"test %d.\"\n BOOT\n RUNTO loop, 2\n CAPTURE kept = %d\n",
                      test, test);
        for (int step = 0; step < STEP_COUNT; step++) {
            add_step(game, step, &state, &source);
        }
        buffer_printf(&source, " EXPECT %s\n ENDTEST\n",
                      test % 8 ? "ELAPSED(mix) >= 0" : "PEEK(spice) > 255");
    }
    test_write_text(game->path, buffer_text(&source));
    buffer_free(&source);
}

static const char *without_summary(const char *output)
{
    const char *end = output + strlen(output) - 1;
    while (end[-1] != '\n') {
        end--;
    }
    return test_printf("%.*s", (int)(end - output), output);
}

START_TEST(shared_tests_print_what_each_prints_alone)
{
    const struct game *game = &games[_i];
    write_tests(game);
    const char *alone = "";
    for (int test = 0; test < TEST_COUNT; test++) {
        struct test_run run =
            test_run(TEST_ARGV(test_twin8_path(), "test", game->path, "--machine", game->machine,
                               "-v", "--filter", test_printf("test %d.", test)));
        ck_assert_str_eq(run.err, "");
        alone = test_printf("%s%s", alone, without_summary(run.out));
    }
    ASSERT_HAS(alone, "ok    test");
    ASSERT_HAS(alone, "FAIL  test");

    const char *const thread_counts[] = {"1", "5"};
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        struct test_run run = TWIN8(1, "test", game->path, "--machine", game->machine, "-v",
                                    "--jobs", thread_counts[i]);
        ck_assert(strcmp(without_summary(run.out), alone) == 0);
    }
}
END_TEST

START_TEST(a_picture_that_differs_leaves_its_evidence_from_any_thread)
{
    test_write_text("t.z80s",
                    " org &8000\nloop: jr loop\n"
                    " test \"a\"\n boot\n runframes 20\n expectframe \"a.png\"\n endtest\n"
                    " test \"b\"\n boot\n runframes 21\n expectframe \"b.png\"\n endtest\n");

    ASSERT_HAS(TWIN8(1, "test", "t.z80s", "--jobs", "2").out, "0 passed, 2 failed");
    ck_assert(test_exists("a.actual.png") && test_exists("b.actual.png"));

    TWIN8(0, "test", "t.z80s", "--update");
    TWIN8(0, "test", "t.z80s", "--jobs", "2");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, shared_tests_print_what_each_prints_alone, 0, COUNT_OF(games));
    tcase_add_test(tests, a_picture_that_differs_leaves_its_evidence_from_any_thread);
    return "sharing";
}
