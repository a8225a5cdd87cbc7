#include "cli/test_instruments.h"

#include "base/file.h"
#include "verify/profile/profile_text.h"
#include "verify/source/argument.h"

#include <string.h>

static struct diagnostics *diagnostics_of(const struct test_instruments *instruments)
{
    return &instruments->invocation->project.diagnostics;
}

bool test_instruments_are_wanted(const struct test_instruments *instruments)
{
    const struct run_options *options = &instruments->options;
    return options->trace || run_options_want_watch(options) || options->prints_profile ||
           options->callgrind || options->gif || options->png || options->wav || options->vgm;
}

bool test_instruments_open(struct test_instruments *instruments)
{
    const struct run_options *options = &instruments->options;
    struct invocation *invocation = instruments->invocation;
    const char *const paths[] = {options->png, options->gif, options->callgrind,
                                 options->wav, options->vgm, options->trace};
    invocation_note_output(invocation, options->png);
    invocation_note_output(invocation, options->gif);
    invocation_note_output(invocation, options->callgrind);
    invocation_note_output(invocation, options->wav);
    invocation_note_output(invocation, options->vgm);
    if (!outputs_rehearse(paths, COUNT_OF(paths), invocation->options.operands,
                          invocation->options.operand_count, diagnostics_of(instruments))) {
        return false;
    }
    bool is_for_console =
        options->trace && strcmp(options->trace, "-") == 0 && invocation->text_stream == stdout;
    if (options->trace && !is_for_console) {
        instruments->trace_file = outputs_add(&invocation->outputs, options->trace);
    }
    return true;
}

bool test_instruments_plan(struct test_instruments *instruments, struct project *project)
{
    const struct run_options *options = &instruments->options;
    instruments->main_loop.name = options->main_loop;
    return run_options_find_watches(options, project, &instruments->planned_watch) &&
           (!options->main_loop ||
            argument_address(&project->program, "--budget", options->main_loop,
                             &instruments->main_loop.anchor, &project->diagnostics));
}

/* The first test has the name that was given. The second has shot-2.png for shot.png, and so on. */
static const char *number_path(struct test_instruments *instruments, const char *path)
{
    if (!path || instruments->test_count == 1 || outputs_is_stream(path)) {
        return path;
    }
    const char *suffix = path_suffix(path);
    return arena_printf(&instruments->options.arena, "%.*s-%zu%s", (int)(suffix - path), path,
                        instruments->test_count, suffix);
}

void test_instruments_equip(struct test_instruments *instruments, const struct test *test,
                            struct run *run)
{
    const struct run_options *options = &instruments->options;
    struct buffer *console = &instruments->console;
    instruments->test = test;
    instruments->test_count++;
    if (instruments->trace_file) {
        buffer_printf(instruments->trace_file, "TEST %s\n", test->name);
    }
    if ((options->trace && !instruments->trace_file) || run_options_want_watch(options) ||
        options->prints_profile) {
        buffer_printf(console, "TEST %s\n", test->name);
    }
    if (options->trace) {
        instruments->trace.out = instruments->trace_file ? instruments->trace_file : console;
        run->trace = &instruments->trace;
    }
    if (run_options_want_watch(options)) {
        VECTOR_COPY(instruments->watch.ranges, instruments->planned_watch.ranges);
        instruments->watch.out = console;
        instruments->watch.has_video = options->watches_video;
        instruments->watch.has_sound = options->watches_sound;
        run->watch = &instruments->watch;
    }
    if ((options->wav || options->vgm) && !instruments->has_failed) {
        instruments->recording = (struct recording){
            .outputs = &instruments->invocation->outputs,
            .wav.path = number_path(instruments, options->wav),
            .vgm.path = number_path(instruments, options->vgm),
        };
        run->recording = &instruments->recording;
    }
    if (options->gif) {
        run->animation = animation_create(run->machine->cycles_per_second, options->has_border);
    }
    run->plan.main_loop = instruments->main_loop;
    run->plan.wants_profile = options->prints_profile || options->callgrind;
}

/* Once a file cannot be written, what would have gone in it is dropped. */
void test_instruments_follow(struct test_instruments *instruments, struct run *run)
{
    struct invocation *invocation = instruments->invocation;
    struct buffer *console = &instruments->console;
    fwrite(buffer_text(console), 1, console->length, invocation->text_stream);
    console->length = 0;
    if (instruments->trace_file) {
        instruments->has_failed =
            instruments->has_failed || !outputs_flush(&invocation->outputs, instruments->trace_file,
                                                      diagnostics_of(instruments));
        instruments->trace_file->length = 0;
    }
    if (run->recording && !recording_flush(run->recording, diagnostics_of(instruments))) {
        instruments->has_failed = true;
        recording_stop(run->recording);
        run->recording = NULL;
    }
    if (run->animation && animation_is_too_large(run->animation)) {
        diag_error(diagnostics_of(instruments), NO_PLACE, "'%s' would be over the limit of %d MB",
                   instruments->options.gif, ANIMATION_SIZE_LIMIT >> 20);
        instruments->has_failed = true;
        animation_free(run->animation);
        run->animation = NULL;
    }
}

static struct buffer *add_output(struct test_instruments *instruments, const char *path)
{
    return outputs_add(&instruments->invocation->outputs, number_path(instruments, path));
}

void test_instruments_collect(struct test_instruments *instruments, struct run *run)
{
    const struct run_options *options = &instruments->options;
    struct picture picture = {0};
    if (options->png && film_still(&run->timeline, options->has_border, &picture)) {
        picture_write_png(&picture, add_output(instruments, options->png));
    }
    if (run->animation && !animation_is_empty(run->animation)) {
        animation_write(run->animation, add_output(instruments, options->gif));
    }
    if (options->callgrind) {
        profile_write_callgrind(run->profile, instruments->test->name,
                                add_output(instruments, options->callgrind));
    }
    if (options->prints_profile) {
        profile_write_table(run->profile, &instruments->console);
    }
    test_instruments_follow(instruments, run);
    if (run->recording && !recording_finish(run->recording, diagnostics_of(instruments))) {
        instruments->has_failed = true;
    }
    picture_free(&picture);
    animation_free(run->animation);
    run->animation = NULL;
    trace_free(&instruments->trace);
    instruments->trace = (struct trace){0};
    watch_free(&instruments->watch);
    instruments->watch = (struct watch){0};
}

void test_instruments_free(struct test_instruments *instruments)
{
    watch_free(&instruments->planned_watch);
    buffer_free(&instruments->console);
    run_options_free(&instruments->options);
}
