#include "verify/tests/test_result.h"

#include "verify/checks/explain.h"
#include "verify/reports/postmortem.h"

#include <inttypes.h>
#include <stdlib.h>

static void fail(struct player *player, struct failure *failure, place_t place, const char *cause)
{
    player->state = PLAYER_FAILED;
    failure->place = place;
    buffer_add_text(&failure->cause, cause);
}

void test_result_judge(struct player *player, struct test_rig *rig)
{
    const struct test *test = player->test;
    struct run *run = &rig->run;
    bool has_check = false;
    for (size_t i = test->first_action;
         i < test->first_action + test->action_count && player->state == PLAYER_AT_END; i++) {
        const struct action *action = &rig->program.checks->actions.items[i];
        has_check |= action_is_check(action);
        if (action_is_check(action) && !checker_has_reached(run->checker, i)) {
            fail(player, &run->failure, action->place, "the test ended without reaching this");
        }
    }
    if (player->state == PLAYER_AT_END && !has_check) {
        fail(player, &run->failure, test->place, "this test has no EXPECT");
    }
}

static void add_note(const struct sources *sources, struct failure_note *note, struct buffer *out)
{
    if (note->place == NO_PLACE) {
        buffer_printf(out, "note: %s\n", buffer_text(&note->text));
        return;
    }
    struct position position = sources_position(sources, note->place);
    position_add_column(position, out);
    buffer_printf(out, ": note: %s\n", buffer_text(&note->text));
    postmortem_add_text(position, out);
    buffer_add_byte(out, '\n');
}

static void add_notes(const struct failure *failure, struct postmortem *postmortem,
                      struct buffer *out)
{
    VECTOR_EACH (note, failure->notes) {
        add_note(&postmortem->program->sources, note, out);
        if (note == failure->notes.items && postmortem->calls_at_damage.length) {
            buffer_printf(out, "the call stack then:\n%s",
                          buffer_text(&postmortem->calls_at_damage));
        }
    }
}

static void write_report(struct test_result *result, const struct player *player, struct run *run,
                         struct postmortem *postmortem)
{
    struct failure *failure = &run->failure;
    postmortem_examine(postmortem, failure);
    failure->place = failure->place == NO_PLACE ? player->test->place : failure->place;
    struct position position = sources_position(&postmortem->program->sources, failure->place);
    position_add_column(position, &result->cause);
    buffer_printf(&result->cause, ": error: %s", buffer_text(&failure->cause));
    postmortem_add_text(position, &result->report);
    buffer_add_byte(&result->report, '\n');

    /* An EXPECT's values stay next to it, before any clues. A check's advice follows its notes. */
    const char *details = buffer_text(&failure->details);
    bool ends_with_details = run_alarm(run) || run->end == RUN_FAULTED;
    buffer_add_text(&result->report, ends_with_details ? "" : details);
    add_notes(failure, postmortem, &result->report);
    buffer_add_text(&result->report, ends_with_details ? details : "");
    buffer_printf(&result->report, "stopped at %s after %" PRIu64 " cycles, ",
                  buffer_text(&postmortem->stop), result->cycles);
    if (player->test->is_booted) {
        buffer_printf(&result->report, "in frame %" PRIu64 ", ",
                      player->end.frame - run->entry.frame);
    }
    buffer_printf(&result->report, "with %s\nthe call stack:\n%s%s",
                  buffer_text(&postmortem->registers), buffer_text(&postmortem->call_stack),
                  buffer_text(&postmortem->history));
}

/* Damage to the test's own code has been explained already, and better than a check would. */
static void explain_alarm(struct test_rig *rig, struct postmortem *postmortem)
{
    struct run *run = &rig->run;
    const struct alarm *alarm = run_alarm(run);
    struct replay_source source = {&run->timeline, postmortem->program, run->checks,
                                   postmortem->blocks_at_start, rig->options.origin->sanitizer};
    if (alarm && (alarm->kind == ALARM_UNSET_EXPECT || !run->failure.cause.length)) {
        postmortem->end = alarm_explain(alarm, &source, run->entry, &run->failure);
    } else if (run_may_have_crashed(run) && source.sanitizer) {
        fault_explain(&source, run->entry, postmortem->end, &run->failure);
    }
    sanitizer_add_clues(run->sanitizer, &run->failure);
}

static void examine_failure(struct test_result *result, const struct player *player,
                            struct test_rig *rig)
{
    struct run *run = &rig->run;
    struct program joined = {0};
    if (!rig->options.only_test) {
        joined = test_memory_join(&rig->program, player->test, &run->breakpoints.test_paging);
    }
    struct postmortem postmortem = {
        .timeline = &run->timeline,
        .program = rig->options.only_test ? &rig->program : &joined,
        .blocks_at_start = &rig->options.origin->map.blocks,
        .origin = run->entry,
        .end = player->end,
    };
    explain_alarm(rig, &postmortem);
    result->cycles = postmortem.end.cycle - run->entry.cycle;
    write_report(result, player, run, &postmortem);
    postmortem_free(&postmortem);
    test_memory_free_joined(&joined);
}

static void draw_screen(struct test_result *result, const struct run *run)
{
    struct picture picture = {0};
    if (film_still(&run->timeline, false, &picture)) {
        picture_write_png(&picture, &result->screen);
    }
    picture_free(&picture);
}

/* The run may have been shared, and so have other tests' too. */
static void take_near_misses(struct test_result *result, const struct test *test,
                             const struct test_rig *rig)
{
    const struct checks *checks = rig->program.checks;
    VECTOR_EACH (miss, checker_near_misses(rig->run.checker)->all) {
        int owner = checks_point(checks, miss->action->point)->test;
        if (owner == NO_TEST || &checks->tests.items[owner] == test) {
            near_misses_add(&result->near_misses, *miss);
        }
    }
}

void test_result_fill(struct test_result *result, struct player *player, struct test_rig *rig)
{
    const struct run *run = &rig->run;
    result->has_passed = player->state == PLAYER_AT_END;
    result->cycles = player->end.cycle - run->entry.cycle;
    result->seconds = (double)result->cycles / run->machine->cycles_per_second;
    if (player->dropped_line_count) {
        buffer_printf(&result->shown, "(%zu earlier lines of SHOW; -v gives them all)\n",
                      player->dropped_line_count);
    }
    if (player->shown.length) {
        buffer_add(&result->shown, player->shown.bytes, player->shown.length);
    }
    take_near_misses(result, player->test, rig);
    if (result->has_passed) {
        return;
    }
    examine_failure(result, player, rig);
    if (player->test->is_booted && !run->failure.is_of_picture) {
        draw_screen(result, run);
    }
}

void test_result_free(struct test_result *result)
{
    buffer_free(&result->shown);
    buffer_free(&result->cause);
    buffer_free(&result->report);
    buffer_free(&result->screen);
    free(result->near_misses.all.items);
    *result = (struct test_result){0};
}
