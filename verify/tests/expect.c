#include "verify/tests/expect.h"

#include "verify/media/film.h"
#include "verify/source/code.h"

#include <stdlib.h>

struct checker {
    const struct checks *checks;
    struct breakpoints *breakpoints;
    struct checker_host host;

    struct arrivals *arrivals;
    struct state state;
    bool *is_timed;   /* by point */
    bool *is_reached; /* by action */
    VECTOR(uint32_t) passed_points;
    struct near_misses near_misses;
    struct buffer line; /* of a SHOW */

    enum checker_news news;
    const struct action *running_action;
    uint64_t walked_cycle; /* at which the host has passed the test's own points itself */
    uint32_t awaited_point;
    uint64_t awaited_from; /* a cycle */
    uint64_t arrivals_left;
};

static uint64_t cycle_now(const struct checker *checker)
{
    return checker->breakpoints->machine->cycle;
}

static bool fail(struct checker *checker, place_t place)
{
    checker->host.failure->place = place;
    checker->news = CHECKER_FAILED;
    return false;
}

static bool fail_action(struct checker *checker, const struct action *action)
{
    struct buffer *cause = &checker->host.failure->cause;
    buffer_printf(cause, "%s failed", action_name(action->kind));
    if (action->kind == ACTION_EXPECT && action->text) {
        buffer_printf(cause, ": %s", action->text);
    }
    return fail(checker, action->place);
}

static bool has_near_miss(const struct near_misses *misses, const struct action *action)
{
    VECTOR_EACH (miss, misses->all) {
        if (miss->action == action) {
            return true;
        }
    }
    return false;
}

void near_misses_add(struct near_misses *misses, struct near_miss miss)
{
    if (!has_near_miss(misses, miss.action)) {
        *VECTOR_ADD(misses->all) = miss;
    }
}

void near_misses_warn(const struct near_misses *misses, struct diagnostics *diagnostics)
{
    VECTOR_EACH (miss, misses->all) {
        struct buffer text = {0};
        estimate_describe(miss->estimate, &text);
        diag_warn(diagnostics, DIAG_NEAR_BUDGET, miss->action->place,
                  "this budget is met, but narrowly, and %s", buffer_text(&text));
        buffer_free(&text);
    }
}

static bool condition_holds(struct checker *checker, const struct action *action)
{
    struct estimate estimate = {0};
    bool is_known = has_near_miss(&checker->near_misses, action);
    bool holds = state_satisfies(&checker->state, action, checker->host.failure,
                                 is_known ? NULL : &estimate);
    if (estimate.estimated_cycles) {
        near_misses_add(&checker->near_misses, (struct near_miss){action, estimate});
    }
    return holds;
}

static bool picture_holds(struct checker *checker, const struct action *action)
{
    const struct checker_host *host = &checker->host;
    struct picture screen = {0};
    if (action->kind == ACTION_EXPECT_SCREEN) {
        film_screen(host->timeline, &screen);
    } else if (host->timeline->now.machine->frame == checker->state.start.frame ||
               !film_still(host->timeline, false, &screen)) {
        buffer_add_text(&host->failure->details, "no frame has ended yet\n");
        return false;
    }
    bool holds = host->gallery
                     ? gallery_check(host->gallery, action->text, &screen, &host->failure->details)
                     : screen_equals_file(&screen, action->text);
    host->failure->is_of_picture = !holds;
    picture_free(&screen);
    return holds;
}

static bool show(struct checker *checker, const struct action *action)
{
    struct buffer *line = &checker->line;
    struct position position =
        sources_position(&checker->state.blocks->program->sources, action->place);
    line->length = 0;
    position_add_line(position, line);
    buffer_add_text(line, ": ");
    if (!state_show(&checker->state, action, line, checker->host.failure)) {
        return false;
    }
    buffer_add_byte(line, '\n');
    sink_write(&checker->host.shown, buffer_text(line), line->length);
    return true;
}

static void reach(const struct checker *checker, const struct action *action)
{
    if (checker->host.reach) {
        checker->host.reach(checker->host.context, action);
    }
}

static bool look(struct checker *checker, const struct action *action)
{
    reach(checker, action);
    switch (action->kind) {
    case ACTION_EXPECT:
        return condition_holds(checker, action);
    case ACTION_CAPTURE:
        return state_capture(&checker->state, action, checker->host.failure);
    case ACTION_SHOW:
        return show(checker, action);
    default:
        return picture_holds(checker, action);
    }
}

bool checker_evaluate(struct checker *checker, const struct action *action,
                      struct operands *operands)
{
    reach(checker, action);
    return state_find_operands(&checker->state, action, operands, checker->host.failure) ||
           fail_action(checker, action);
}

static bool change(struct checker *checker, const struct action *action)
{
    struct operands operands;
    return checker_evaluate(checker, action, &operands) &&
           (checker->host.act(checker->host.context, action, &operands) ||
            fail(checker, action->place));
}

static bool carry_out(struct checker *checker, const struct action *action)
{
    checker->is_reached[action - checker->checks->actions.items] = true;
    if (action_only_looks(action)) {
        return look(checker, action) || fail_action(checker, action);
    }
    if (!action_runs_program(action)) {
        return change(checker, action);
    }
    checker->running_action = action;
    checker->news = CHECKER_AT_RUNNING_ACTION;
    return false;
}

/* A label that is only run to costs a pause the first time, and then only while it is awaited. */
static void pass_label(struct checker *checker, uint32_t point)
{
    struct run_mark *passed = &checker->state.passed[point];
    if (passed->cycle == NEVER) {
        *VECTOR_ADD(checker->passed_points) = point;
    }
    if (passed->cycle == NEVER || checker->is_timed[point]) {
        *passed = run_mark_now(checker->breakpoints->machine);
    }
    if (point == checker->awaited_point && cycle_now(checker) != checker->awaited_from &&
        --checker->arrivals_left == 0) {
        checker->awaited_point = NO_POINT;
        checker->news = CHECKER_HAS_ARRIVED;
    }
}

bool checker_pass(struct checker *checker, uint32_t point)
{
    const struct action *action = checks_action_at(checker->checks, point);
    if (action) {
        return carry_out(checker, action);
    }
    pass_label(checker, point);
    return true;
}

static bool arrive(void *context, size_t number)
{
    struct checker *checker = context;
    const struct point *point = checks_point(checker->checks, number);
    if (point->anchor.section == TEST_SECTION && !point->is_apart &&
        checker->walked_cycle == cycle_now(checker)) {
        return true;
    }
    bool goes_on = checker_pass(checker, number);
    if (!point->action && !checker->is_timed[number] && number != checker->awaited_point) {
        arrivals_mute(checker->arrivals, number, true);
    }
    return goes_on;
}

/* A label that a test has put in its own code, or in a patch, is that test's alone. */
static bool is_in_program(const struct checks *checks, uint32_t number)
{
    const struct point *point = checks_point(checks, number);
    return point->anchor.section != TEST_SECTION && (point->test == NO_TEST || point->is_apart);
}

static void watch_uses(struct checker *checker, const struct action *action, bool wants_all)
{
    for (size_t i = 0; i < action->use_count; i++) {
        const struct label_use *use = &checker->checks->uses.items[action->first_use + i];
        checker->is_timed[use->point] |= use->kind == USE_TIMED;
        if (use->kind != USE_READ && (wants_all || is_in_program(checker->checks, use->point))) {
            arrivals_watch(checker->arrivals, use->point, true);
        }
    }
}

static void watch_action(struct checker *checker, const struct action *action)
{
    arrivals_watch(checker->arrivals, action->point, false);
    watch_uses(checker, action, true);
}

struct checker *checker_create(struct breakpoints *breakpoints, struct checker_host host)
{
    const struct program *program = breakpoints->blocks->program;
    const struct checks *checks = program->checks;
    size_t point_limit = checks->points.count + 1;
    struct checker *checker = memory_alloc(sizeof *checker);
    *checker = (struct checker){
        .checks = checks,
        .breakpoints = breakpoints,
        .host = host,
        .arrivals = arrivals_create(breakpoints, arrive, checker),
        .is_timed = memory_alloc(point_limit),
        .is_reached = memory_alloc(checks->actions.count),
    };
    checker->state = (struct state){
        .blocks = breakpoints->blocks,
        .breakpoints = breakpoints,
        .sanitizer = host.sanitizer,
        .evaluator = evaluator_create(program),
        .passed = memory_alloc(point_limit * sizeof(struct run_mark)),
    };
    for (size_t i = 0; i < point_limit; i++) {
        checker->state.passed[i].cycle = NEVER;
    }
    VECTOR_EACH (action, checks->actions) {
        if (checks_point(checks, action->point)->test == NO_TEST) {
            watch_action(checker, action);
        }
    }
    return checker;
}

void checker_watch_for_booted_tests(struct checker *checker)
{
    const struct checks *checks = checker->checks;
    VECTOR_EACH (test, checks->tests) {
        for (size_t i = 0; i < test->action_count && test->is_booted; i++) {
            watch_uses(checker, &checks->actions.items[test->first_action + i], false);
        }
    }
}

static bool end_test(void *context, size_t unused)
{
    (void)unused;
    struct checker *checker = context;
    checker->news = CHECKER_AT_END_OF_TEST;
    return false;
}

/* A test that calls a label would otherwise run whatever is at that address, and might pass. */
static bool check_target(void *context, size_t index)
{
    struct checker *checker = context;
    const struct block_tracker *blocks = checker->breakpoints->blocks;
    const struct jump *jump = &checker->checks->jumps.items[index];
    struct anchor label = checks_point(checker->checks, jump->point)->anchor;
    struct anchor target = anchor_plus(label, jump->target - anchor_address(label));
    if (places_is_copy_at(blocks, target, jump->target) ||
        code_decode(blocks->machine, blocks->machine->pc).address != jump->target) {
        return true;
    }
    struct buffer *cause = &checker->host.failure->cause;
    int32_t physical;
    buffer_printf(cause, "'%s' ", jump->label);
    if (!places_find(blocks, target, &physical)) {
        buffer_add_text(cause, PLACE_IS_NOWHERE);
    } else if (physical >= 0 && physical < ADDRESS_COUNT && !blocks->program->has_pages) {
        buffer_printf(cause, "is not at &%04X: it is still at &%04X, where it was loaded",
                      jump->target, physical);
    } else {
        bool is_aligned = (physical - jump->target) % SAM_PAGE_SIZE == 0;
        buffer_printf(cause, "%s &%04X: it is",
                      is_aligned ? "is not paged in at" : "has not been copied to", jump->target);
        places_add_area(blocks->machine, physical, cause);
    }
    return fail(checker, jump->place);
}

static void watch_jump(struct checker *checker, size_t index)
{
    const struct jump *jump = &checker->checks->jumps.items[index];
    if (jump->label && checks_point(checker->checks, jump->point)->test == NO_TEST) {
        breakpoints_add(checker->breakpoints, (struct breakpoint){
                                                  .anchor = jump->anchor,
                                                  .outcomes = OUTCOME_TAKEN,
                                                  .order = AFTER_POINTS + 1,
                                                  .hit = check_target,
                                                  .owner = checker,
                                                  .subject = index,
                                              });
    }
}

static void forget_passes(struct checker *checker)
{
    VECTOR_EACH (point, checker->passed_points) {
        checker->state.passed[*point].cycle = NEVER;
    }
    checker->passed_points.count = 0;
    checker->news = CHECKER_QUIET;
    checker->walked_cycle = NEVER;
    checker->awaited_point = NO_POINT;
}

void checker_start(struct checker *checker)
{
    forget_passes(checker);
    checker->state.start = run_mark_now(checker->breakpoints->machine);
    checker->near_misses.all.count = 0;
    evaluator_forget_captures(checker->state.evaluator);
    arrivals_restart(checker->arrivals);
}

void checker_add_test(struct checker *checker, const struct test *test)
{
    arrivals_add_test(checker->arrivals, test);
    for (size_t i = 0; i < test->action_count; i++) {
        watch_action(checker, &checker->checks->actions.items[test->first_action + i]);
    }
    for (size_t i = 0; i < test->jump_count; i++) {
        watch_jump(checker, test->first_jump + i);
    }
    breakpoints_add(checker->breakpoints, (struct breakpoint){
                                              .anchor = test->end,
                                              .outcomes = OUTCOME_ANY,
                                              .order = AFTER_POINTS,
                                              .hit = end_test,
                                              .owner = checker,
                                          });
}

void checker_begin(struct checker *checker)
{
    arrivals_begin(checker->arrivals);
}

void checker_copy(struct checker *checker, const struct checker *from)
{
    forget_passes(checker);
    VECTOR_COPY(checker->passed_points, from->passed_points);
    VECTOR_EACH (point, checker->passed_points) {
        checker->state.passed[*point] = from->state.passed[*point];
    }
    for (size_t i = 0; i < checker->checks->actions.count; i++) {
        checker->is_reached[i] |= from->is_reached[i];
    }
    checker->state.start = from->state.start;
    VECTOR_COPY(checker->near_misses.all, from->near_misses.all);
    evaluator_copy_captures(checker->state.evaluator, from->state.evaluator);
    arrivals_copy(checker->arrivals, from->arrivals);
}

enum checker_news checker_news(const struct checker *checker)
{
    return checker->news;
}

void checker_go_on(struct checker *checker)
{
    checker->news = CHECKER_QUIET;
    checker->walked_cycle = cycle_now(checker);
}

const struct action *checker_running_action(const struct checker *checker)
{
    return checker->running_action;
}

void checker_await(struct checker *checker, uint32_t point, uint64_t count)
{
    checker->awaited_point = point;
    checker->awaited_from = cycle_now(checker);
    checker->arrivals_left = count;
    arrivals_mute(checker->arrivals, point, false);
}

uint64_t checker_arrivals_left(const struct checker *checker)
{
    return checker->arrivals_left;
}

struct run_mark checker_passed(const struct checker *checker, uint32_t point)
{
    return checker->state.passed[point];
}

const struct near_misses *checker_near_misses(const struct checker *checker)
{
    return &checker->near_misses;
}

bool checker_has_reached(const struct checker *checker, size_t action)
{
    return checker->is_reached[action];
}

void checker_free(struct checker *checker)
{
    if (!checker) {
        return;
    }
    arrivals_free(checker->arrivals);
    evaluator_free(checker->state.evaluator);
    free(checker->state.passed);
    free(checker->is_timed);
    free(checker->is_reached);
    free(checker->passed_points.items);
    free(checker->near_misses.all.items);
    buffer_free(&checker->line);
    free(checker);
}
