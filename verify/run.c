#include "verify/run.h"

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
    run->map.program = program;
    bool has_started = timeline_start(&run->timeline, config, diagnostics);
    run->machine = run->timeline.now.machine;
    if (has_started) {
        run->machine->breakpoints = memory_alloc(ADDRESS_COUNT);
    }
    return has_started;
}

struct run_mark run_since(const struct run *run, struct run_mark mark)
{
    const struct machine *machine = run->machine;
    return (struct run_mark){machine->cycle - mark.cycle, machine->frame - mark.frame,
                             machine->stand_in_cycles - mark.stand_in_cycles};
}

static struct run_mark mark_now(const struct run *run)
{
    return run_since(run, (struct run_mark){0});
}

static void observe_profiled_step(void *context, const struct machine_step *step)
{
    struct run *run = context;
    profile_step(run->profile, step);
}

static void observe_traced_step(void *context, const struct machine_step *step)
{
    struct run *run = context;
    if (run->profile) {
        profile_step(run->profile, step);
    }
    trace_step(run->trace, step);
}

static void observe_write(void *context, const struct machine_write *write)
{
    struct run *run = context;
    watch_write(run->watch, write);
}

static const struct arrival *awaited(const struct run *run)
{
    return run->phase == RUN_WAITING ? &run->plan.from : &run->plan.until;
}

static void watch_awaited(struct run *run)
{
    if (awaited(run)->name) {
        run->machine->breakpoints[awaited(run)->address] |= HEADING_ANY;
    }
}

/* A profile follows calls from entry, to know who is running when the count starts. */
static void choose_observer(struct run *run)
{
    struct machine_observer *observer = &run->machine->observer;
    observer->context = run;
    if (run->trace && run->phase == RUN_COUNTING) {
        observer->step = observe_traced_step;
        observer->trail = NULL;
    } else if (run->profile) {
        observer->step = observe_profiled_step;
        observer->trail = &run->profile->trail;
    }
    if (run->watch && run->phase == RUN_COUNTING) {
        observer->write = observe_write;
        observer->watched = run->watch->watched;
    }
}

static void begin_phase(struct run *run, enum run_phase phase)
{
    run->phase = phase;
    run->arrivals = 0;
    watch_awaited(run);
    choose_observer(run);
}

static void start_counting(struct run *run)
{
    run->start = mark_now(run);
    struct log_origin origin = {run->machine, &run->map, run->entry.cycle, run->entry.frame};
    if (run->trace) {
        trace_start(run->trace, origin);
    }
    if (run->watch) {
        watch_start(run->watch, origin);
    }
    if (run->profile) {
        profile_start_counting(run->profile, run->entry.frame);
    }
    if (run->animation) {
        film_start(&run->film, &run->timeline, run->animation);
    }
    begin_phase(run, RUN_COUNTING);
}

static void arrive(struct run *run)
{
    struct machine *machine = run->machine;
    /* Whoever still wants it sets it again. */
    machine->breakpoints[machine->pc] = 0;
    if (run->checker && checker_arrive(run->checker) == CHECKER_FAILED) {
        run_stop(run, RUN_FAILED_EXPECT);
        return;
    }
    watch_awaited(run);
    bool is_awaited = awaited(run)->name && machine->pc == awaited(run)->address;
    if (!is_awaited) {
        return;
    }
    run->arrivals++;
    if (run->arrivals < awaited(run)->count) {
        return;
    }
    if (run->phase == RUN_WAITING) {
        start_counting(run);
    } else {
        run_stop(run, RUN_ARRIVED);
    }
}

static void enter(struct run *run)
{
    run->entry = mark_now(run);
    if (run->checker) {
        checker_start(run->checker, NULL);
    }
    VECTOR_EACH (press, run->plan.keys) {
        timeline_press(&run->timeline, press->key, run->entry.frame + press->frame,
                       press->frame_count);
    }
    if (run->plan.from.name) {
        begin_phase(run, RUN_WAITING);
    } else {
        start_counting(run);
    }
}

void run_stop(struct run *run, enum run_end end)
{
    run->end = end;
    if (end == RUN_INTERRUPTED && run->phase == RUN_WAITING) {
        /* An empty stretch, so that there is still something to report. */
        start_counting(run);
    }
    if (run->phase != RUN_COUNTING) {
        return;
    }
    if (run->profile) {
        profile_finish(run->profile);
    }
    if (run->animation) {
        film_finish(&run->film);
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

static void take_stop(struct run *run, enum machine_stop stop)
{
    switch (stop) {
    case STOP_ENTRY:
        enter(run);
        break;
    case STOP_BREAKPOINT:
        arrive(run);
        break;
    case STOP_RETURNED:
        run_stop(run, RUN_RETURNED);
        break;
    case STOP_FAULT:
        run_stop(run, RUN_FAULTED);
        break;
    case STOP_TIME:
    case STOP_FRAME:
        break;
    }
}

static void end_frame(struct run *run)
{
    if (run->profile && run->phase != RUN_BOOTING) {
        profile_end_frame(run->profile);
    }
    if (run->animation && run->phase == RUN_COUNTING) {
        film_catch_up(&run->film);
    }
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
        stop = timeline_run(&run->timeline, limits.cycle, limits.frame);
        if (machine->frame != frame) {
            end_frame(run);
        }
        take_stop(run, stop);
    } while (stop == STOP_BREAKPOINT && machine->frame == frame && run->end == RUN_UNFINISHED);
    return run->end == RUN_UNFINISHED;
}

void run_free(struct run *run)
{
    if (run->machine) {
        free(run->machine->breakpoints);
    }
    film_free(&run->film);
    timeline_free(&run->timeline);
    source_map_free(&run->map);
    free(run->plan.keys.items);
}
