#include "verify/debug/debug_run.h"

#include "base/extremes.h"
#include "verify/debug/line_path.h"
#include "verify/reports/report.h"
#include "verify/tests/test.h"

#include <inttypes.h>
#include <stdlib.h>

/* An hour's run keeps about a dozen copies. */
enum { FRAMES_PER_SAVED_RUN = 256, SAVED_RUN_LIFETIME = 2 };

struct saved_run {
    struct run run;
    uint64_t number;
    size_t edits_made;
};

static bool is_after(struct visit_mark a, struct visit_mark b)
{
    return a.count != b.count ? a.count > b.count : b.is_at_last && !a.is_at_last;
}

/* Returns the cycle of the next. One that waits only for a visit needs no stop of its own. */
static uint64_t make_edits(struct debug_run *recording, bool is_at_visit)
{
    struct run *run = recording->run;
    struct visit_mark now = {recording->visits.count, is_at_visit};
    for (; recording->edits_made < recording->edits.count; recording->edits_made++) {
        const struct user_edit *user = &recording->edits.items[recording->edits_made];
        if (user->edit.cycle > run->machine->cycle) {
            return user->edit.cycle;
        }
        if (is_after(user->mark, now)) {
            break;
        }
        timeline_store(&run->timeline, user->edit, &user->byte, user->edit.kind == EDIT_RAM);
    }
    return NEVER;
}

static uint64_t make_due_edits(void *recording)
{
    return make_edits(recording, false);
}

static void note_visit(void *context, const struct action *action)
{
    struct debug_run *recording = context;
    const struct run *run = recording->run;
    if (!action_is_test_line(recording->program->checks, action)) {
        return;
    }
    struct test_visit *visit = VECTOR_ADD(recording->visits);
    make_edits(recording, true);
    *visit = (struct test_visit){action, run->machine->cycle, run->timeline.edits.count,
                                 test_code_is_stored(&recording->rig->code)};
}

static void forget_end(struct debug_run *recording)
{
    recording->end_cycle = NEVER;
    recording->verdict.length = 0;
    diag_truncate(&recording->failure, 0);
}

static void begin(struct debug_run *recording, struct run *run)
{
    recording->run = run;
    recording->edits_made = 0;
    recording->visits.count = 0;
    forget_end(recording);
    run->timeline.editor = (struct timeline_editor){make_due_edits, recording};
    run->machine->observer.text = sink_into(&recording->printed);
}

static bool start_run(struct debug_run *recording, struct run *run, struct diagnostics *diagnostics)
{
    run->plan = (struct run_plan){.frame_limit = NEVER, .cycle_limit = NEVER};
    if (!run_start(run, recording->config, recording->program, diagnostics)) {
        return false;
    }
    run_sanitize(run, recording->checks);
    run_check_expects(run, (struct checker_host){.shown = sink_into(&recording->printed)});
    return true;
}

static void thin_out_saved_runs(struct debug_run *recording, uint64_t latest)
{
    size_t count = 0;
    VECTOR_EACH (saved, recording->saved) {
        if (is_worth_keeping((*saved)->number, latest, SAVED_RUN_LIFETIME)) {
            recording->saved.items[count++] = *saved;
        } else {
            *VECTOR_ADD(recording->spare) = *saved;
        }
    }
    recording->saved.count = count;
}

static struct saved_run *take_spare_run(struct debug_run *recording)
{
    if (recording->spare.count) {
        return recording->spare.items[--recording->spare.count];
    }
    /* The first run has been started in the same way, so this cannot fail. */
    struct diagnostics repeated = {0};
    struct saved_run *spare = memory_alloc(sizeof *spare);
    start_run(recording, &spare->run, &repeated);
    diag_free(&repeated);
    return spare;
}

static void save_run_if_due(struct debug_run *recording)
{
    const struct run *run = recording->run;
    uint64_t number = run_since(run, run->entry).frame / FRAMES_PER_SAVED_RUN;
    if (recording->saved.count && (*VECTOR_LAST(recording->saved))->number == number) {
        return;
    }
    thin_out_saved_runs(recording, number);
    struct saved_run *saved = take_spare_run(recording);
    run_copy(&saved->run, run);
    saved->number = number;
    saved->edits_made = recording->edits_made;
    *VECTOR_ADD(recording->saved) = saved;
}

static bool boot(struct debug_run *recording, struct diagnostics *diagnostics)
{
    struct run *run = &recording->own_run;
    if (!start_run(recording, run, diagnostics)) {
        return false;
    }
    begin(recording, run);
    run_reach_entry(run);
    if (run->phase == RUN_BOOTING) {
        return report_check(run, diagnostics);
    }
    save_run_if_due(recording);
    return true;
}

static void judge_test(struct debug_run *recording, struct player *player)
{
    struct test_result result = {0};
    test_result_judge(player, recording->rig);
    test_result_fill(&result, player, recording->rig);
    recording->end_cycle = recording->run->entry.cycle + result.cycles;
    buffer_add_text(&recording->printed, buffer_text(&result.shown));
    buffer_printf(&recording->verdict, "\"%s\" %s after %" PRIu64 " cycles\n", player->test->name,
                  result.has_passed ? "passed" : "failed", result.cycles);
    if (!result.has_passed) {
        struct failure *failure = &recording->run->failure;
        diag_error(&recording->failure, failure->place, "%s", buffer_text(&failure->cause));
        diag_note(&recording->failure, NO_PLACE, "%s", buffer_text(&result.report));
    }
    test_result_free(&result);
}

/* A test has a limit, so it is played whole. */
static void play_test(struct debug_run *recording)
{
    static const struct test_limits limits = {.cycles = TEST_DEFAULT_CYCLE_LIMIT};
    struct player player = {0};
    recording->printed.length = 0;
    begin(recording, &recording->rig->run);
    player_play_alone(&player, recording->test, &limits, recording->rig);
    judge_test(recording, &player);
    player_free(&player);
}

bool debug_run_start(struct debug_run *recording, struct diagnostics *diagnostics)
{
    if (!recording->test) {
        return boot(recording, diagnostics);
    }
    recording->rig = test_rig_create((struct rig_options){
        .origin = recording->origin,
        .is_for_booted_tests = recording->test->is_booted,
        .only_test = recording->test,
        .reach = note_visit,
        .context = recording,
    });
    play_test(recording);
    return true;
}

static void judge_run(struct debug_run *recording)
{
    struct run *run = recording->run;
    recording->end_cycle =
        run_alarm(run) ? later(run_alarm(run)->cycle, run->entry.cycle) : run->machine->cycle;
    report_check(run, &recording->failure);
    report_write_summary(run, &recording->verdict);
}

void debug_run_reach(struct debug_run *recording, uint64_t cycle)
{
    struct run *run = recording->run;
    while (recording->end_cycle == NEVER && run->machine->cycle < cycle) {
        run->plan.cycle_limit = cycle - run->entry.cycle;
        if (!run_advance(run)) {
            judge_run(recording);
        } else {
            save_run_if_due(recording);
        }
    }
}

/* To the last copy that is no later than the cycle, and has had no edit that is now forgotten. */
static void go_back(struct debug_run *recording, uint64_t cycle)
{
    struct saved_run *saved = *VECTOR_LAST(recording->saved);
    while (saved->run.machine->cycle > cycle || saved->edits_made > recording->edits.count) {
        *VECTOR_ADD(recording->spare) = saved;
        recording->saved.count--;
        saved = *VECTOR_LAST(recording->saved);
    }
    run_copy(recording->run, &saved->run);
    recording->edits_made = saved->edits_made;
    forget_end(recording);
}

static bool is_past(const struct debug_run *recording, uint64_t cycle)
{
    bool has_ended = recording->end_cycle != NEVER;
    return (has_ended ? recording->end_cycle >= cycle : recording->run->machine->cycle > cycle) ||
           recording->edits_made > recording->edits.count;
}

void debug_run_rewind(struct debug_run *recording, uint64_t cycle)
{
    if (is_past(recording, cycle)) {
        go_back(recording, cycle);
    }
}

static void forget_edits_after(struct debug_run *recording, const struct user_edit *edit)
{
    for (; recording->edits.count; recording->edits.count--) {
        const struct user_edit *last = VECTOR_LAST(recording->edits);
        if (last->edit.cycle <= edit->edit.cycle && !is_after(last->mark, edit->mark)) {
            return;
        }
    }
}

/* What the run prints on its way there has been seen. */
static void run_again(struct debug_run *recording, uint64_t cycle)
{
    size_t length = recording->printed.length;
    debug_run_reach(recording, cycle);
    recording->printed.length = length;
}

void debug_run_edit(struct debug_run *recording, const struct user_edit *edits, size_t count)
{
    uint64_t cycle = edits->edit.cycle;
    forget_edits_after(recording, edits);
    if (!recording->test) {
        debug_run_rewind(recording, cycle);
    }
    for (size_t i = 0; i < count; i++) {
        *VECTOR_ADD(recording->edits) = edits[i];
    }
    if (recording->test) {
        play_test(recording);
    } else {
        run_again(recording, cycle);
    }
    make_due_edits(recording);
}

static void free_saved_runs(saved_run_list *list)
{
    VECTOR_EACH (saved, *list) {
        run_free(&(*saved)->run);
        free(*saved);
    }
    free(list->items);
    *list = (saved_run_list){0};
}

static void free_own_run(struct debug_run *recording)
{
    run_free(&recording->own_run);
    recording->own_run = (struct run){0};
    free_saved_runs(&recording->saved);
    free_saved_runs(&recording->spare);
}

bool debug_run_drop_failed_check(struct debug_run *recording)
{
    const struct alarm *alarm = recording->test ? NULL : run_alarm(recording->run);
    if (!alarm || alarm_check(alarm->kind) == CHECK_CRASH) {
        return false;
    }
    enum check check = alarm_check(alarm->kind);
    uint64_t cycle = recording->end_cycle;
    size_t length = recording->printed.length;
    recording->checks &= ~(1U << check);

    /* It has booted with more checks than these, so it will again. */
    struct diagnostics repeated = {0};
    free_own_run(recording);
    boot(recording, &repeated);
    diag_free(&repeated);
    debug_run_reach(recording, cycle);
    recording->printed.length = length;
    buffer_printf(&recording->printed, "The check '%s' is off for the rest of this session.\n",
                  check_name(check));
    return true;
}

void debug_run_free(struct debug_run *recording)
{
    free_own_run(recording);
    test_rig_free(recording->rig);
    free(recording->visits.items);
    free(recording->edits.items);
    buffer_free(&recording->printed);
    diag_free(&recording->failure);
    buffer_free(&recording->verdict);
}
