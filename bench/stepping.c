/*
 * stepping SECONDS KEY,KEY... PROGRAM [OPTION...]
 *
 * Runs a program in the debugger for an hour of machine time, tapping the keys in turn for the
 * first so many seconds. Then it steps back, steps out with the keys' help, sets a breakpoint
 * there, and steps back again, over the call that it has left; and so on to the outermost routine.
 * It does all that again with a data breakpoint and a false condition, which make it search each
 * call, and then steps back from places all through the hour.
 *
 * It prints part of a row of the table. The times are the processor's.
 */
#include "base/extremes.h"
#include "project/machine.h"
#include "sim/keys.h"
#include "verify/debug/matches.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum {
    SECOND_FRAMES = 50,
    MINUTE_FRAMES = 60 * SECOND_FRAMES,
    HOUR_FRAMES = 60 * MINUTE_FRAMES,
    TAP_FRAMES = 25,
    STEPS_PER_ROUTINE = 200,
    ROUTINE_LIMIT = 16,
    EARLIER_PLACES = 100,
    STEPS_PER_PLACE = 10,
};

struct trial {
    struct debugger debugger;
    VECTOR(int) keys;
    uint64_t key_changes;
    uint64_t next_change_frame;
    VECTOR(double) step_times;
    bool is_searching; /* with the data breakpoint and the false condition */
    double longest_search;
    uint64_t longest_step; /* in cycles */
};

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static uint64_t frame_now(const struct trial *trial)
{
    const struct playhead *playhead = &trial->debugger.playhead;
    return playhead->machine->frame - playhead->entry.frame;
}

static void tap_keys(struct trial *trial, bool may_press)
{
    bool is_press = trial->key_changes % 2 == 0;
    if (frame_now(trial) >= trial->next_change_frame && (may_press || !is_press)) {
        int key = trial->keys.items[trial->key_changes++ / 2 % trial->keys.count];
        struct user_edit edit = {.edit = {.kind = EDIT_KEY, .at = key, .is_on = is_press}};
        debugger_edit(&trial->debugger, &edit, 1);
        trial->next_change_frame = frame_now(trial) + TAP_FRAMES;
    }
}

/* It goes on from a failed check, as a user can. */
static enum debug_stop move(struct trial *trial, enum motion motion, uint64_t frames,
                            bool taps_keys)
{
    struct debugger *debugger = &trial->debugger;
    uint64_t end_frame = frame_now(trial) + frames;
    trial->next_change_frame = frame_now(trial) + TAP_FRAMES;
    do {
        debugger_move(debugger, motion, BY_LINE);
        while (debugger->stop == DEBUG_MOVING && frame_now(trial) < end_frame) {
            tap_keys(trial, taps_keys);
            debugger_advance(debugger);
        }
    } while (debugger->stop == DEBUG_AT_FAILURE);
    if (debugger->stop == DEBUG_MOVING) {
        debugger_pause(debugger);
    }
    return debugger->stop;
}

/* Of the last minute. */
static double time_plain_frames(struct playhead *playhead)
{
    uint64_t end_cycle = playhead->machine->cycle;
    playhead_seek(playhead,
                  end_cycle - (uint64_t)MINUTE_FRAMES * playhead->machine->cycles_per_frame);
    struct moment replay = replay_open(playhead->timeline, 0);
    moment_copy(&replay, &playhead->moment);
    playhead_seek(playhead, end_cycle);
    double start = milliseconds();
    replay_to_breakpoint(playhead->timeline, &replay, end_cycle);
    double time = milliseconds() - start;
    replay_close(&replay);
    return time * 50 / MINUTE_FRAMES;
}

/* A search of a call that is longer than 50 frames must simulate more than those. */
static void note_step(struct trial *trial, double time)
{
    const struct machine *machine = trial->debugger.playhead.machine;
    uint64_t cycles = trial->debugger.left_cycle - machine->cycle;
    if (trial->is_searching && cycles > (uint64_t)SECOND_FRAMES * machine->cycles_per_frame) {
        trial->longest_search = fmax(trial->longest_search, time);
    } else {
        *VECTOR_ADD(trial->step_times) = time;
        trial->longest_step = later(trial->longest_step, cycles);
    }
}

static void time_steps_back(struct trial *trial, int count)
{
    struct debugger *debugger = &trial->debugger;
    for (int i = 0; i < count && debugger->stop != DEBUG_AT_ENTRY; i++) {
        double start = milliseconds();
        debugger_move(debugger, MOVE_STEP_BACK, BY_LINE);
        while (debugger->stop == DEBUG_MOVING) {
            debugger_advance(debugger);
        }
        note_step(trial, milliseconds() - start);
    }
}

static struct stop_point *add_point(struct debugger *debugger, enum stop_point_kind kind,
                                    uint16_t address)
{
    struct stop_point *point = VECTOR_ADD(debugger->points);
    *point = (struct stop_point){.id = (int)debugger->points.count, .kind = kind};
    hit_rule_read(&point->hits, NULL);
    *VECTOR_ADD(point->sites) =
        (struct stop_site){expression_anchor(NULL, address), LINE_LEVEL_LIMIT};
    return point;
}

/* Neither stops, so the whole of the call to that routine is searched. */
static void add_idle_points(struct debugger *debugger, uint16_t routine)
{
    add_point(debugger, STOP_POINT_ADDRESS, routine)->condition = strdup("0");
    struct stop_point *data = add_point(debugger, STOP_POINT_DATA, debugger->playhead.machine->pc);
    data->length = 1;
    data->on_write = true;
}

static void remove_points(struct debugger *debugger)
{
    VECTOR_EACH (point, debugger->points) {
        stop_point_free(point);
    }
    debugger->points.count = 0;
    matches_apply_points(debugger);
}

static void step_in_each_routine(struct trial *trial)
{
    struct debugger *debugger = &trial->debugger;
    for (int i = 0; i < ROUTINE_LIMIT; i++) {
        uint64_t cycle = debugger->playhead.machine->cycle;
        time_steps_back(trial, STEPS_PER_ROUTINE);
        remove_points(debugger);
        playhead_seek(&debugger->playhead, cycle);
        uint16_t routine = debugger->playhead.profile->stack.running->entry.address;
        if (move(trial, MOVE_OUT, MINUTE_FRAMES, true) != DEBUG_STEPPED) {
            return;
        }
        add_point(debugger, STOP_POINT_ADDRESS, debugger->playhead.machine->pc);
        if (trial->is_searching) {
            add_idle_points(debugger, routine);
        }
        matches_apply_points(debugger);
    }
}

/* From a checkpoint, the first step has the whole of the gap before it to replay. */
static void step_in_earlier_places(struct trial *trial, uint64_t length)
{
    struct debugger *debugger = &trial->debugger;
    struct playhead *playhead = &debugger->playhead;
    remove_points(debugger);
    for (int i = EARLIER_PLACES; i > 0; i--) {
        uint64_t cycle = length / (EARLIER_PLACES + 1) * i;
        playhead_seek(playhead, playhead_checkpoint_before(playhead, cycle));
        debugger_pause(debugger);
        time_steps_back(trial, STEPS_PER_PLACE);
    }
}

static int compare_times(const void *left, const void *right)
{
    const double *a = left;
    const double *b = right;
    return (*a > *b) - (*a < *b);
}

static bool measure(struct trial *trial, uint64_t played_frames)
{
    struct playhead *playhead = &trial->debugger.playhead;
    double start = milliseconds();
    if (move(trial, MOVE_ON, played_frames, true) != DEBUG_PAUSED ||
        move(trial, MOVE_ON, HOUR_FRAMES - played_frames, false) != DEBUG_PAUSED) {
        return false;
    }
    double debugged_time = (milliseconds() - start) * 50 / HOUR_FRAMES;
    uint64_t end_cycle = playhead->machine->cycle;
    step_in_each_routine(trial);
    playhead_seek(playhead, end_cycle);
    trial->is_searching = true;
    step_in_each_routine(trial);
    trial->is_searching = false;
    step_in_earlier_places(trial, end_cycle);
    playhead_seek(playhead, end_cycle);
    double plain_time = fmin(time_plain_frames(playhead), time_plain_frames(playhead));

    double *times = trial->step_times.items;
    size_t count = trial->step_times.count;
    struct rusage usage;
    qsort(times, count, sizeof *times, compare_times);
    getrusage(RUSAGE_SELF, &usage);
    printf("%zu | %.2f | %.3f | %.3f | %.3f | %.3f | %.0f | %ld\n", count,
           (double)trial->longest_step / playhead->machine->cycles_per_second, times[count / 2],
           times[count - 1], debugged_time, plain_time, trial->longest_search,
           usage.ru_maxrss / 1024);
    return true;
}

static bool start(struct trial *trial, struct project *project, char *key_names)
{
    for (char *name; (name = strsep(&key_names, ","));) {
        *VECTOR_ADD(trial->keys) = keys_find(project->target, name);
        if (*VECTOR_LAST(trial->keys) == NO_KEY) {
            return false;
        }
    }
    struct debug_run *recording = &trial->debugger.recording;
    recording->config = &project->machine;
    recording->program = &project->program;
    recording->checks = ALL_CHECKS;
    return debugger_start(&trial->debugger, &project->diagnostics);
}

int main(int argc, char **argv)
{
    enum { OWN_WORDS = 3 };
    struct project_options options = {0};
    struct project_context context = {.options = &options, .files = file_cache_create()};
    struct project project = {.context = &context};
    struct trial *trial = memory_alloc(sizeof *trial);
    bool ok = argc > OWN_WORDS &&
              project_options_read(&options, &(struct extra_options){.has_run_options = true}, NULL,
                                   argc - OWN_WORDS, (const char *const *)argv + OWN_WORDS) &&
              options.operand_count == 1 && project_load(&project, options.operands[0]) &&
              start(trial, &project, argv[2]) &&
              measure(trial, earlier(strtoul(argv[1], NULL, 10) * SECOND_FRAMES, HOUR_FRAMES));
    if (!ok) {
        fputs("stepping: name keys, and a program that builds and runs for an hour\n", stderr);
    }
    debugger_free(&trial->debugger);
    free(trial->keys.items);
    free(trial->step_times.items);
    free(trial);
    project_free(&project);
    file_cache_free(context.files);
    project_options_free(&options);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
