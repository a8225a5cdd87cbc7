/*
 * stepping STEPS PROGRAM [OPTION...]
 *
 * Runs a program in the debugger for an hour of machine time, and then steps back. It does all that
 * three times, and gives each step its least time, which leaves out what other processes have cost
 * it. It prints the milliseconds of the median step, of the slowest, and of 50 plain frames of the
 * last minute.
 */
#include "base/extremes.h"
#include "project/machine.h"
#include "verify/debug/debugger.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MINUTE_FRAMES = 60 * 50, HOUR_FRAMES = 60 * MINUTE_FRAMES, ROUNDS = 3 };

struct trial {
    struct project project;
    size_t step_count;
    double *step_times;
    double plain_time;
};

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static bool run_to_frame(struct debugger *debugger, uint64_t frame)
{
    const struct playhead *playhead = &debugger->playhead;
    debugger_move(debugger, MOVE_ON, BY_LINE);
    while (debugger->stop == DEBUG_MOVING) {
        debugger_advance(debugger);
        if (playhead->machine->frame - playhead->entry.frame >= frame) {
            debugger_pause(debugger);
        }
    }
    return debugger->stop == DEBUG_PAUSED;
}

static double time_plain_frames(const struct playhead *playhead)
{
    uint64_t end_frame = playhead->machine->frame;
    struct moment replay = replay_open(playhead->timeline, end_frame - MINUTE_FRAMES);
    double start = milliseconds();
    while (replay.machine->frame < end_frame &&
           replay_to_stop(playhead->timeline, &replay, playhead->machine->cycle) &&
           replay.machine->cycle < playhead->machine->cycle) {
    }
    double time = milliseconds() - start;
    replay_close(&replay);
    return time * 50 / MINUTE_FRAMES;
}

static double time_step_back(struct debugger *debugger)
{
    double start = milliseconds();
    debugger_move(debugger, MOVE_STEP_BACK, BY_LINE);
    while (debugger->stop == DEBUG_MOVING) {
        debugger_advance(debugger);
    }
    return milliseconds() - start;
}

static bool run_round(struct trial *trial)
{
    struct debugger *debugger = memory_alloc(sizeof *debugger);
    debugger->recording.config = &trial->project.machine;
    debugger->recording.program = &trial->project.program;
    debugger->recording.checks = ONLY_CRASH;
    bool ok = debugger_start(debugger, &trial->project.diagnostics) &&
              run_to_frame(debugger, HOUR_FRAMES);
    if (ok) {
        trial->plain_time = fmin(trial->plain_time, time_plain_frames(&debugger->playhead));
    }
    for (size_t i = 0; ok && i < trial->step_count; i++) {
        trial->step_times[i] = fmin(trial->step_times[i], time_step_back(debugger));
    }
    debugger_free(debugger);
    free(debugger);
    return ok;
}

static int compare_times(const void *left, const void *right)
{
    const double *a = left;
    const double *b = right;
    return (*a > *b) - (*a < *b);
}

static bool measure(struct trial *trial)
{
    size_t count = trial->step_count;
    double *times = memory_alloc(count * sizeof *times);
    for (size_t i = 0; i < count; i++) {
        times[i] = INFINITY;
    }
    trial->step_times = times;
    trial->plain_time = INFINITY;
    bool ok = true;
    for (int round = 0; ok && round < ROUNDS; round++) {
        ok = run_round(trial);
    }
    if (ok) {
        qsort(times, count, sizeof *times, compare_times);
        printf("%.3f | %.3f | %.3f\n", times[count / 2], times[count - 1], trial->plain_time);
    }
    free(times);
    return ok;
}

int main(int argc, char **argv)
{
    enum { OWN_WORDS = 2 };
    struct project_options options = {0};
    struct project_context context = {.options = &options, .files = file_cache_create()};
    struct trial trial = {.project.context = &context};
    bool ok = argc > OWN_WORDS &&
              project_options_read(&options, &(struct extra_options){.has_run_options = true}, NULL,
                                   argc - OWN_WORDS, (const char *const *)argv + OWN_WORDS) &&
              options.operand_count == 1 && project_load(&trial.project, options.operands[0]);
    if (ok) {
        trial.step_count = larger(1, strtol(argv[1], NULL, 10));
        ok = measure(&trial);
    }
    if (!ok) {
        fputs("stepping: name a program that builds, and that runs for an hour\n", stderr);
    }
    project_free(&trial.project);
    file_cache_free(context.files);
    project_options_free(&options);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
