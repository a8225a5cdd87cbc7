#include "verify/run/run.h"

#include "base/extremes.h"

#include <stdlib.h>

bool run_start(struct run *run, const struct machine_config *config, const struct program *program,
               struct diagnostics *diagnostics)
{
    if (program->needs_65c02 && config->target != TARGET_MASTER) {
        return diag_error(diagnostics, NO_PLACE,
                          "'%s' has 65C02 instructions, which the machine '%s' lacks; use "
                          "--machine master",
                          config->disk_name, target_name(config->target));
    }
    if (!timeline_start(&run->timeline, config, diagnostics)) {
        return false;
    }
    run->machine = run->timeline.now.machine;
    run->observers.machine = run->machine;
    run->pause_frame = NEVER;
    source_map_start(&run->map, program, &run->observers);
    breakpoints_start(&run->breakpoints, &run->map.blocks);
    return true;
}

void run_check_expects(struct run *run, struct checker_host host)
{
    const struct checks *checks = run->map.program->checks;
    host.timeline = &run->timeline;
    host.failure = &run->failure;
    host.sanitizer = run->sanitizer;
    if (checks && (checks->actions.count || checks->tests.count)) {
        run->checker = checker_create(&run->breakpoints, host);
    }
}

void run_sanitize(struct run *run, unsigned checks)
{
    run->checks = checks;
    run->sanitizer = checks ? sanitizer_create(&run->map, &run->observers, checks) : NULL;
}

void run_set_checks(struct run *run, unsigned checks)
{
    if (checks == ONLY_CRASH) {
        run->checks = checks;
        run->crash_watch = crash_watch_create(&run->timeline, &run->map);
    } else {
        run_sanitize(run, checks);
    }
}

const struct alarm *run_alarm(const struct run *run)
{
    return run->sanitizer ? sanitizer_alarm(run->sanitizer) : run->crash;
}

bool run_may_have_crashed(const struct run *run)
{
    return run->end == RUN_FAULTED || sanitizer_has_wrapped(run->sanitizer);
}

struct run_mark run_since(const struct run *run, struct run_mark mark)
{
    const struct machine *machine = run->machine;
    return (struct run_mark){machine->cycle - mark.cycle, machine->frame - mark.frame,
                             machine->stand_in_cycles - mark.stand_in_cycles};
}

static void film_frame(void *context, const struct machine_frame *frame)
{
    struct run *run = context;
    if (run->animation) {
        film_take_frame(&run->film, frame);
    }
}

static void start_instruments(struct run *run)
{
    run->start = run_mark_now(run->machine);
    struct log_origin origin = {&run->map, run->entry.cycle, run->entry.frame};
    if (run->trace) {
        trace_start(run->trace, origin);
        observers_add(&run->observers,
                      (struct observer){.context = run->trace, .step = trace_step});
    }
    if (run->watch) {
        watch_start(run->watch, origin);
    }
    if (run->profile) {
        profile_start_counting(run->profile, run->entry.frame);
    }
    if (run->animation) {
        film_start(&run->film, &run->timeline, run->animation);
        observers_add(&run->observers, (struct observer){.context = run, .frame = film_frame});
    }
    if (run->recording) {
        recording_start(run->recording, &run->observers);
    }
}

static void limit_counted_stretch(struct run *run)
{
    struct run_plan *plan = &run->plan;
    if (plan->counted_frames || plan->counted_cycles) {
        struct run_mark start = run_since(run, run->entry);
        plan->frame_limit = plan->counted_frames ? start.frame + plan->counted_frames : NEVER;
        plan->cycle_limit = plan->counted_cycles ? start.cycle + plan->counted_cycles : NEVER;
    }
}

static const struct arrival *awaited(const struct run *run)
{
    return run->phase == RUN_WAITING ? &run->plan.from : &run->plan.until;
}

static bool count_arrival(void *context, size_t unused)
{
    (void)unused;
    struct run *run = context;
    run->arrivals++;
    return true;
}

/* It comes after any EXPECT at the same address. */
static size_t watch_arrival(struct run *run, const struct arrival *arrival,
                            bool (*hit)(void *run, size_t subject), size_t subject)
{
    return breakpoints_add(&run->breakpoints, (struct breakpoint){
                                                  .anchor = arrival->anchor,
                                                  .outcomes = OUTCOME_ANY,
                                                  .order = AFTER_POINTS,
                                                  .is_label = true,
                                                  .counts_rounds = true,
                                                  .hit = hit,
                                                  .owner = run,
                                                  .subject = subject,
                                              });
}

static void begin_phase(struct run *run, enum run_phase phase)
{
    run->phase = phase;
    run->arrivals = 0;
    if (phase == RUN_COUNTING) {
        limit_counted_stretch(run);
        start_instruments(run);
    }
    if (awaited(run)->name) {
        run->awaited = watch_arrival(run, awaited(run), count_arrival, 0);
    }
}

static void give_input(struct run *run, const struct planned_input *input, uint64_t frame)
{
    if (input->text) {
        inputs_type(&run->inputs, input->text, frame);
    } else {
        inputs_hold(&run->inputs, input->key, frame, input->frame_count);
    }
}

static bool count_arrival_for_input(void *context, size_t index)
{
    struct run *run = context;
    struct planned_input *input = &run->plan.inputs.items[index];
    if (++input->arrival_count == input->arrival.count) {
        breakpoints_set_outcomes(&run->breakpoints, input->breakpoint, 0);
        give_input(run, input, run->machine->frame);
    }
    return true;
}

static void plan_inputs(struct run *run)
{
    inputs_clear(&run->inputs);
    VECTOR_EACH (input, run->plan.inputs) {
        if (input->arrival.name) {
            input->breakpoint = watch_arrival(run, &input->arrival, count_arrival_for_input,
                                              input - run->plan.inputs.items);
        } else {
            give_input(run, input, run->entry.frame + input->frame);
        }
    }
}

static void hit_breakpoints(struct run *run)
{
    breakpoints_hit(&run->breakpoints);
    enum checker_news news = run->checker ? checker_news(run->checker) : CHECKER_QUIET;
    bool has_arrived = awaited(run)->name && run->arrivals == awaited(run)->count;
    if (news == CHECKER_FAILED) {
        run_stop(run, RUN_FAILED_EXPECT);
    } else if (has_arrived && run->phase == RUN_WAITING) {
        breakpoints_set_outcomes(&run->breakpoints, run->awaited, 0);
        begin_phase(run, RUN_COUNTING);
    } else if (has_arrived || news == CHECKER_AT_END_OF_TEST) {
        run_stop(run, RUN_ARRIVED);
    }
}

/* These follow the program from entry, to know who is running and who has written what. */
static void prepare_instruments(struct run *run)
{
    run->entry = run_mark_now(run->machine);
    if (run->plan.wants_profile || run->plan.wants_raster) {
        run->profile =
            profile_create(&run->map, run->plan.wants_raster ? PROFILE_BEAM : PROFILE_COSTS);
        profile_follow_turns(run->profile, run->plan.main_loop.name, run->plan.main_loop.anchor);
    }
    if (run->trace) {
        trace_prepare(run->trace, &run->map);
    }
}

/* Following the program's blocks costs an Acorn machine a tenth of its speed. */
static bool needs_labels(const struct run *run)
{
    const struct run_plan *plan = &run->plan;
    bool has_label = plan->from.anchor.section || plan->until.anchor.section;
    VECTOR_EACH (input, plan->inputs) {
        has_label |= input->arrival.anchor.section != NO_SECTION;
    }
    return has_label || !plan->reads_nothing || run->checker || run->profile || run->trace ||
           run->watch || run->sanitizer;
}

void run_enter(struct run *run)
{
    run->end = RUN_UNFINISHED;
    block_tracker_enter(&run->map.blocks);
    prepare_instruments(run);
    if (!needs_labels(run)) {
        block_tracker_stop(&run->map.blocks);
    }
    if (run->checker) {
        checker_start(run->checker);
    }
    plan_inputs(run);
    begin_phase(run, run->plan.from.name ? RUN_WAITING : RUN_COUNTING);
}

void run_copy(struct run *run, const struct run *from)
{
    timeline_copy(&run->timeline, &from->timeline);
    state_copy(block_tracker_visit, &run->map.blocks, &from->map.blocks);
    inputs_copy(&run->inputs, &from->inputs);
    if (run->checker) {
        checker_copy(run->checker, from->checker);
    }
    if (run->sanitizer) {
        sanitizer_copy(run->sanitizer, from->sanitizer);
    }
    failure_clear(&run->failure);
    run->phase = from->phase;
    run->end = from->end;
    run->entry = from->entry;
    run->start = from->start;
}

/* A run that ends early has an empty stretch, so that there is still something to write. */
void run_stop(struct run *run, enum run_end end)
{
    run->end = end;
    if (run->phase == RUN_BOOTING) {
        prepare_instruments(run);
    }
    if (!needs_labels(run)) {
        block_tracker_look(&run->map.blocks);
    }
    if (run->phase != RUN_COUNTING) {
        start_instruments(run);
    }
    if (run->profile) {
        profile_finish(run->profile);
    }
    if (run->watch) {
        watch_finish(run->watch);
    }
    if (run->animation) {
        film_finish(&run->film);
    }
    if (run->recording) {
        recording_stop(run->recording);
    }
}

static uint64_t limit_after(uint64_t start, uint64_t length)
{
    return length == NEVER ? NEVER : start + length;
}

static struct run_mark find_limits(const struct run *run)
{
    if (run->phase == RUN_BOOTING) {
        return (struct run_mark){.cycle = NEVER, .frame = RUN_BOOT_FRAMES};
    }
    return (struct run_mark){.cycle = limit_after(run->entry.cycle, run->plan.cycle_limit),
                             .frame = limit_after(run->entry.frame, run->plan.frame_limit)};
}

static bool has_failed_check(struct run *run, enum machine_stop stop)
{
    if (run->crash_watch) {
        run->crash = crash_watch_stop(run->crash_watch, stop);
    }
    return run->sanitizer ? sanitizer_stop(run->sanitizer, stop) : run->crash;
}

static void take_stop(struct run *run, enum machine_stop stop)
{
    if (has_failed_check(run, stop)) {
        run_stop(run, RUN_FAILED_CHECK);
        return;
    }
    switch (stop) {
    case STOP_ENTRY:
        run_enter(run);
        if (run->checker) {
            checker_begin(run->checker);
        }
        break;
    case STOP_BREAKPOINT:
        hit_breakpoints(run);
        break;
    case STOP_RETURNED:
        run_stop(run, RUN_RETURNED);
        break;
    case STOP_FAULT:
        run_stop(run, RUN_FAULTED);
        break;
    case STOP_TIME:
    case STOP_FRAME:
    case STOP_REQUESTED:
        break;
    }
}

static void end_frame(struct run *run)
{
    if (run->profile) {
        profile_end_frame(run->profile);
    }
    if (run->animation && run->phase == RUN_COUNTING) {
        film_catch_up(&run->film);
    }
}

static bool goes_on_at_once(const struct run *run, enum machine_stop stop)
{
    bool has_news = run->checker && checker_news(run->checker) != CHECKER_QUIET;
    return stop == STOP_BREAKPOINT && run->end == RUN_UNFINISHED && !has_news;
}

bool run_advance(struct run *run)
{
    const struct machine *machine = run->machine;
    struct run_mark limits = find_limits(run);
    if (machine->cycle >= limits.cycle || machine->frame >= limits.frame) {
        run_stop(run, machine->cycle >= limits.cycle ? RUN_OUT_OF_CYCLES : RUN_OUT_OF_FRAMES);
        return false;
    }
    uint64_t frame = machine->frame;
    enum machine_stop stop;
    do {
        uint64_t input_frame = inputs_catch_up(&run->inputs, &run->timeline);
        observers_connect(&run->observers);
        stop = timeline_run(&run->timeline, limits.cycle,
                            earlier(earlier(limits.frame, run->pause_frame), input_frame));
        if (machine->frame != frame) {
            end_frame(run);
        }
        take_stop(run, stop);
        limits = find_limits(run);
    } while (goes_on_at_once(run, stop) && machine->frame == frame);
    return run->end == RUN_UNFINISHED;
}

void run_reach_entry(struct run *run)
{
    while (run->phase == RUN_BOOTING && run_advance(run)) {
    }
}

void run_free(struct run *run)
{
    checker_free(run->checker);
    sanitizer_free(run->sanitizer);
    crash_watch_free(run->crash_watch);
    profile_free(run->profile);
    failure_free(&run->failure);
    film_free(&run->film);
    breakpoints_free(&run->breakpoints);
    source_map_free(&run->map);
    observers_free(&run->observers);
    timeline_free(&run->timeline);
    inputs_free(&run->inputs);
    free(run->plan.inputs.items);
}
