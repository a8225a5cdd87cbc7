/* twin8 play: joins a session to a window, and keeps time. */
#include "base/file.h"
#include "cli/clock.h"
#include "cli/commands.h"
#include "cli/hand_over.h"
#include "cli/invocation.h"
#include "play/record.h"
#include "play/window.h"
#include "verify/media/film.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static const char help[] =
    "usage: twin8 play SOURCE|IMAGE [options]\n"
    "Plays it in a window. When a source is saved, rebuilds it and replays to the same frame.\n"
    "\n"
    "  twin8 play game.6502 --record level1.6502\n"
    "\n"
    "  --record F        on leaving, write what was played as a TEST, with a picture beside it,\n"
    "                    and run it. A failed check or EXPECT is printed as you play\n"
    "  --keys HOW        position (the default), or symbol: type what the host's keys show\n"
    "  --mouse           SAM: plug in the mouse; a click in the window then takes the pointer\n"
    "  --rom SLOT=F      use a real ROM, as for 'twin8 run'\n"
    "  --symbols F       name an image's addresses in messages\n"
    "\n"
    "With the left Alt key:\n"
    "  P  pause          Left   rewind, while held          ,  a frame back\n"
    "  R  reset          Right  fast forward, while held    .  a frame on\n"
    "  S  screenshot     K      keys by position or symbol  M  let the pointer go\n"
    "  Q  quit\n";

/* A tick is one turn of the loop, which shows one picture. */
enum { TICKS_PER_SECOND = 50, TICKS_PER_LOOK = 5, FORWARD_FRAMES = 10, REWIND_FRAMES = 3 };

struct play_command {
    struct invocation invocation;
    const char *record_path;
    struct window_options window_options;

    struct session session;
    struct window *window;
    bool is_paused;
    bool is_closed;
};

enum { OPTION_RECORD = FIRST_COMMAND_OPTION, OPTION_KEYS, OPTION_MOUSE };

static const char *take_option(void *context, int code, const char *value)
{
    struct play_command *command = context;
    if (code == OPTION_RECORD) {
        command->record_path = value;
    } else if (code == OPTION_MOUSE) {
        command->session.wants_mouse = true;
    } else if (strcmp(value, "position") == 0 || strcmp(value, "symbol") == 0) {
        command->window_options.is_by_symbol = strcmp(value, "symbol") == 0;
    } else {
        return "position or symbol";
    }
    return NULL;
}

static bool read_arguments(struct play_command *command, int argc, char **argv)
{
    static const struct option long_options[] = {
        {"record", required_argument, NULL, OPTION_RECORD},
        {"keys", required_argument, NULL, OPTION_KEYS},
        {"mouse", no_argument, NULL, OPTION_MOUSE},
        {0},
    };
    struct invocation *invocation = &command->invocation;
    struct extra_options extra = {
        .has_run_options = true, .long_options = long_options, .take = take_option};
    return invocation_read_arguments(invocation, help, &extra, command, argc, argv) &&
           (invocation->options.operand_count == 1 ||
            project_refuse(&invocation->project, "name one source or disk image"));
}

/* Once the game is under way, no mistake in a first line may end it. */
static void report(void *context, struct project *project)
{
    struct play_command *command = context;
    if (project->usage_error && !command->session.game) {
        project_refuse(&command->invocation.project, "%s", project->usage_error);
    } else if (project->usage_error) {
        diag_error(&project->diagnostics, NO_PLACE, "%s", project->usage_error);
    }
    fflush(stdout);
    invocation_print_diagnostics(&command->invocation, project);
}

static const char *input_name(const struct play_command *command)
{
    return path_base_name(command->invocation.options.operands[0]);
}

static bool start(struct play_command *command)
{
    struct session *session = &command->session;
    struct project *own = &command->invocation.project;
    session->context = command->invocation.context;
    session->wants_checks = command->record_path != NULL;
    session->report = report;
    session->report_context = command;
    if (!session_load(session) ||
        (command->record_path && !record_check(session, command->record_path, &own->diagnostics))) {
        return false;
    }
    command->window_options.target = session->game->project.target;
    command->window_options.has_mouse = session->game->has_mouse;
    command->window = window_open(command->window_options, &own->diagnostics);
    report(command, own);
    return command->window != NULL;
}

/* Writes the outputs now, and frees them. */
static bool commit(struct play_command *command, struct outputs *outputs)
{
    struct project *project = &command->session.game->project;
    VECTOR_EACH (input, project->inputs) {
        outputs_protect(outputs, *input);
    }
    bool ok = outputs_commit(outputs, &project->diagnostics);
    report(command, project);
    outputs_free(outputs);
    return ok;
}

/* The first of game-1.png, game-2.png and so on that is free. */
static void name_screenshot(const struct play_command *command, struct buffer *path)
{
    const char *name = input_name(command);
    unsigned number = 0;
    do {
        path->length = 0;
        buffer_printf(path, "%.*s-%u.png", (int)(path_suffix(name) - name), name, ++number);
    } while (access(buffer_text(path), F_OK) == 0);
}

static void take_screenshot(struct play_command *command)
{
    struct picture picture = {0};
    struct buffer path = {0};
    if (film_still(&command->session.game->run.timeline, false, &picture)) {
        struct outputs outputs = {0};
        name_screenshot(command, &path);
        picture_write_png(&picture, outputs_add(&outputs, buffer_text(&path)));
        if (commit(command, &outputs)) {
            fprintf(stderr, "wrote %s\n", buffer_text(&path));
        }
    }
    buffer_free(&path);
    picture_free(&picture);
}

static void play_frames(struct play_command *command, int count)
{
    for (int i = 0; i < count; i++) {
        struct controls controls;
        window_read_controls(command->window, &controls);
        session_play_frame(&command->session, &controls);
    }
}

static void obey(struct play_command *command, enum window_command order)
{
    switch (order) {
    case WINDOW_CLOSE:
        command->is_closed = true;
        break;
    case WINDOW_PAUSE:
        command->is_paused = !command->is_paused;
        break;
    case WINDOW_STEP:
        command->is_paused = true;
        play_frames(command, 1);
        break;
    case WINDOW_STEP_BACK:
        command->is_paused = true;
        session_rewind(&command->session, 1);
        break;
    case WINDOW_SCREENSHOT:
        take_screenshot(command);
        break;
    case WINDOW_RESET:
        session_rewind(&command->session, NEVER);
        break;
    case WINDOW_NO_COMMAND:
        break;
    }
}

static void reload_if_changed(struct play_command *command)
{
    struct session *session = &command->session;
    if (!session_is_outdated(session)) {
        return;
    }
    session->context.now.moment = clock_now();
    if (!session_load(session)) {
        fputs("the last good build carries on\n", stderr);
    } else {
        fprintf(stderr, "reloaded at frame %" PRIu64 "\n", session_game_frame(session));
    }
}

/* Returns how many seconds the tick should last. */
static double move(struct play_command *command)
{
    struct session *session = &command->session;
    enum window_winding winding = window_winding(command->window);
    if (winding == WINDING_FORWARD) {
        play_frames(command, FORWARD_FRAMES);
    } else if (winding == WINDING_BACK) {
        window_skip_controls(command->window);
        session_rewind(session, REWIND_FRAMES);
    } else if (command->is_paused || session_has_ended(session)) {
        window_skip_controls(command->window);
    } else {
        const struct machine *machine = session->game->run.machine;
        uint64_t start = machine->cycle;
        play_frames(command, 1);
        return (double)(machine->cycle - start) / machine->cycles_per_second;
    }
    return 1.0 / TICKS_PER_SECOND;
}

static void show_title(struct play_command *command)
{
    const struct session *session = &command->session;
    const char *state = command->is_paused ? "paused" : NULL;
    if (session_has_ended(session)) {
        state = session->game->run.end == RUN_RETURNED ? "returned" : "failed";
    }
    struct buffer title = {0};
    buffer_add_text(&title, input_name(command));
    if (state) {
        buffer_printf(&title, " (%s in frame %" PRIu64 ")", state, session_game_frame(session));
    }
    buffer_add_text(&title, session_has_failed_check(session) ? " (a check failed)" : "");
    buffer_printf(&title, "%s - twin8", session->failed_files ? " (build failed)" : "");
    window_set_title(command->window, buffer_text(&title));
    buffer_free(&title);
}

static void show(struct play_command *command)
{
    const struct viewer *viewer = session_view(&command->session);
    window_play(command->window, viewer->samples);
    window_show(command->window, &viewer->picture);
    show_title(command);
}

static void play(struct play_command *command)
{
    for (unsigned tick = 0; !command->is_closed; tick++) {
        if (tick % TICKS_PER_LOOK == 0) {
            reload_if_changed(command);
        }
        double seconds = move(command);
        show(command);
        session_check(&command->session);
        window_wait(command->window, seconds);
        enum window_command order;
        while ((order = window_poll(command->window)) != WINDOW_NO_COMMAND) {
            obey(command, order);
        }
    }
}

static bool write_recording(struct play_command *command)
{
    struct outputs outputs = {0};
    record_write(&command->session, command->record_path, &outputs);
    if (!commit(command, &outputs)) {
        return false;
    }
    fprintf(stderr, "wrote %s\n", command->record_path);
    return true;
}

static bool test_recording(const struct play_command *command)
{
    struct arena arena = {0};
    argument_list arguments = {0};
    *VECTOR_ADD(arguments) = "test";
    record_add_arguments(&command->session, command->record_path, &arena, &arguments);
    bool has_passed = command_test((int)arguments.count, arguments.items) == EXIT_OK;
    fflush(stdout);
    if (!has_passed) {
        fprintf(stderr, "%s is kept, as a test that fails until that is mended\n",
                command->record_path);
    }
    free(arguments.items);
    arena_free(&arena);
    return has_passed;
}

static bool perform(struct play_command *command)
{
    play(command);
    window_close(command->window);
    if (command->record_path) {
        return write_recording(command) && test_recording(command);
    }
    return command->session.game->run.end != RUN_FAULTED;
}

int command_play(int argc, char **argv)
{
    struct play_command command = {0};
    invocation_start(&command.invocation, "play");
    bool ok = read_arguments(&command, argc, argv);
    if (ok) {
        hand_over_to_sdl(argc, argv);
        ok = start(&command) && perform(&command);
    }
    session_free(&command.session);
    return invocation_finish(&command.invocation, ok);
}
