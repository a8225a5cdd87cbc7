/* twin8 run: turns the machine over, shows what it prints, and says how the run ended. */
#include "cli/commands.h"
#include "cli/run_command.h"
#include "cli/run_monitor.h"
#include "project/machine.h"
#include "verify/reports/report.h"
#include "verify/run/machine_hint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* So that a row of a table never starts in the middle of the program's text. */
static void write_whole_lines(void *context, const char *text, size_t length)
{
    struct run_command *command = context;
    for (size_t i = 0; i < length; i++) {
        buffer_add_byte(&command->line, text[i]);
        if (text[i] == '\n') {
            buffer_add(&command->console, command->line.bytes, command->line.length);
            command->line.length = 0;
        }
    }
}

static bool traces_to_console(const struct run_command *command)
{
    return strcmp(command->options.trace, "-") == 0 && command->invocation.text_stream == stdout;
}

static bool has_show(const struct program *program)
{
    for (size_t i = 0; program->checks && i < program->checks->actions.count; i++) {
        if (program->checks->actions.items[i].kind == ACTION_SHOW) {
            return true;
        }
    }
    return false;
}

static void attach_instruments(struct run_command *command)
{
    const struct run_options *options = &command->options;
    struct run *run = &command->run;
    if (options->trace) {
        bool is_console = traces_to_console(command);
        command->trace.out =
            is_console ? &command->console : outputs_add(command->outputs, options->trace);
        run->trace = &command->trace;
    }
    if (run_options_want_watch(options)) {
        command->watch.out = &command->console;
        command->watch.has_video = options->watches_video;
        command->watch.has_sound = options->watches_sound;
        run->watch = &command->watch;
    }
    if (options->wav || options->vgm) {
        command->recording = (struct recording){
            .outputs = command->outputs, .wav.path = options->wav, .vgm.path = options->vgm};
        run->recording = &command->recording;
    }
    run_set_checks(run,
                   (options->wants_checks ? ALL_CHECKS : ONLY_CRASH) & ~options->unwanted_checks);
    run_check_expects(run, (struct checker_host){.gallery = &command->gallery,
                                                 .shown = sink_into(&command->console)});
    if (options->gif) {
        run->animation = animation_create(run->machine->cycles_per_second, options->has_border);
    }
    bool has_tables = command->trace.out == &command->console || run->watch ||
                      options->prints_profile || has_show(run->map.program);
    run->machine->observer.text =
        has_tables ? (struct sink){write_whole_lines, command} : sink_into(&command->console);
}

static bool has_trace_file(const struct run_command *command)
{
    return command->trace.out && command->trace.out != &command->console;
}

static bool flush_logs(struct run_command *command, struct monitor *monitor)
{
    monitor_print(monitor, &command->console);
    if (!messages_flush_output(command->diagnostics)) {
        return false;
    }
    return !has_trace_file(command) ||
           outputs_flush(command->outputs, command->trace.out, command->diagnostics);
}

static bool run_to_end(struct run_command *command, struct monitor *monitor)
{
    struct run *run = &command->run;
    while (run_advance(run)) {
        if (!flush_logs(command, monitor) ||
            !recording_flush(&command->recording, command->diagnostics)) {
            return false;
        }
        if (run->animation && animation_is_too_large(run->animation)) {
            return diag_error(command->diagnostics, NO_PLACE,
                              "'%s' would be over the limit of %d MB", command->options.gif,
                              ANIMATION_SIZE_LIMIT >> 20);
        }
        if (monitor_is_interrupted()) {
            run_stop(run, RUN_INTERRUPTED);
            break;
        }
        monitor_show_progress(monitor, run);
    }
    if (command->line.length) {
        write_whole_lines(command, "\n", 1);
    }
    return flush_logs(command, monitor);
}

static void warn_of_unpressed_keys(struct run_command *command)
{
    const struct run *run = &command->run;
    uint64_t frame_count = run_since(run, run->entry).frame;
    for (size_t i = 0; i < run->plan.inputs.count && run->end != RUN_INTERRUPTED; i++) {
        const struct planned_input *input = &run->plan.inputs.items[i];
        bool has_begun = input->arrival.name ? input->arrival_count >= input->arrival.count
                                             : input->frame <= frame_count;
        if (!has_begun || (input->text && inputs_has_yet_to_type(&run->inputs, input->text))) {
            diag_warn(command->diagnostics, DIAG_KEY_NOT_PRESSED, NO_PLACE,
                      "%s %s was not %s: the run ended in frame %" PRIu64,
                      input->text ? "--type" : "--key", command->options.inputs.items[i].written,
                      input->text ? "all typed" : "pressed", frame_count);
        }
    }
}

/* --frames and --cycles count from entry, though beside --from they may look as if they did not. */
static void suggest_counted_length(struct run_command *command)
{
    const struct run *run = &command->run;
    bool is_out_of_frames = run->end == RUN_OUT_OF_FRAMES;
    bool is_cut_short = run->end == RUN_OUT_OF_CYCLES ||
                        (is_out_of_frames && run->plan.frame_limit != RUN_DEFAULT_FRAMES);
    bool has_length = run->plan.counted_frames || run->plan.counted_cycles;
    if (run->phase == RUN_WAITING && is_cut_short && !has_length) {
        const char *unit = is_out_of_frames ? "frames" : "cycles";
        diag_note(command->diagnostics, NO_PLACE,
                  "--%s counts from entry; --for-%s counts from --from", unit, unit);
    }
}

static bool has_program_succeeded(struct run_command *command)
{
    if (report_check(&command->run, command->diagnostics)) {
        warn_of_unpressed_keys(command);
        return true;
    }
    suggest_counted_length(command);
    if (!command->invocation.project.is_target_named && machine_hint_is_for_master(&command->run)) {
        diag_note(command->diagnostics, NO_PLACE,
                  "this may be for the Master 128: try --machine master");
    }
    return false;
}

static bool prepare(struct run_command *command)
{
    struct project *project = &command->invocation.project;
    run_command_note_outputs(command);
    VECTOR_EACH (input, command->options.inputs) {
        if (input->key) {
            *VECTOR_ADD(project->listing_keys) = input->key;
        } else {
            const char *earlier = project->listing_typed ? project->listing_typed : "";
            project->listing_typed = arena_printf(&project->arena, "%s%s", earlier, input->text);
        }
    }
    if (!project_load(project, command->options.input)) {
        return false;
    }
    invocation_print_diagnostics(&command->invocation, project);
    return project_start_run(project, &command->run) && run_command_plan(command) &&
           run_command_check_outputs(command);
}

/* The outputs are written even if the program failed: that is when they are most wanted. */
static bool conclude(struct run_command *command, struct monitor *monitor)
{
    bool has_succeeded = has_program_succeeded(command);
    bool has_every_output = run_command_fill_outputs(command);
    bool is_shown = flush_logs(command, monitor);
    monitor_finish(monitor);
    gallery_protect(&command->gallery, command->outputs);
    return is_shown && invocation_commit(&command->invocation) && has_every_output && has_succeeded;
}

static bool perform(struct run_command *command)
{
    struct monitor monitor;
    attach_instruments(command);
    monitor_start(&monitor, command->invocation.text_stream);
    bool ok = run_to_end(command, &monitor);
    if (ok) {
        ok = conclude(command, &monitor);
    } else {
        monitor_finish(&monitor);
    }
    return outputs_commit(&command->gallery.outputs, command->diagnostics) && ok;
}

static void free_run(struct run_command *command)
{
    gallery_free(&command->gallery);
    trace_free(&command->trace);
    animation_free(command->run.animation);
    recording_stop(&command->recording);
    run_free(&command->run);
    free(command->dumps.items);
    watch_free(&command->watch);
    buffer_free(&command->console);
    buffer_free(&command->line);
    run_options_free(&command->options);
}

int command_run(int argc, char **argv)
{
    struct run_command command = {
        .diagnostics = &command.invocation.project.diagnostics,
        .outputs = &command.invocation.outputs,
    };
    invocation_start(&command.invocation, "run");
    bool ok = run_options_read(&command.options, &command.invocation, argc, argv) &&
              prepare(&command) && perform(&command);
    free_run(&command);
    int status = invocation_finish(&command.invocation, ok);
    if (status == EXIT_OK) {
        fputs(buffer_text(&command.summary), stderr);
    }
    buffer_free(&command.summary);
    monitor_pass_on_signal();
    return status;
}
