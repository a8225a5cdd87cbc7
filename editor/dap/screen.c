/* The window of a debug session: it shows the playhead, paces it, and gives it the keys. */
#include "editor/dap/session.h"

/* The window is a nicety, so the lack of one is told as news and not as an error. */
void dap_screen_open(struct dap_session *session)
{
    struct dap_target *target = session->target;
    struct diagnostics diagnostics = {0};
    struct buffer text = {0};
    target->screen.window =
        window_open((struct window_options){.target = target->project.target}, &diagnostics);
    target->screen.shown_cycle = NEVER;
    if (target->screen.window) {
        dap_add_diagnostics(&diagnostics, NULL, &text);
    } else {
        buffer_printf(&text, "The debugger goes on without a window: %s.\n",
                      diagnostics.all.items->message);
    }
    dap_add_output(session, "console", buffer_text(&text));
    buffer_free(&text);
    diag_free(&diagnostics);
}

static void show(struct dap_screen *screen, struct debugger *debugger)
{
    struct timeline past = playhead_past(&debugger->playhead);
    viewer_catch_up(&screen->viewer, &past, past.now.machine);
    screen->shown_cycle = debugger->playhead.machine->cycle;
}

/* After going back, the machine may have other keys down than the window last gave it. */
static void press_keys(struct debugger *debugger, const struct controls *controls)
{
    bool is_down[KEY_LIMIT] = {0};
    VECTOR_EACH (user, debugger->recording.edits) {
        if (user->edit.kind == EDIT_KEY && user->edit.cycle <= debugger->playhead.machine->cycle) {
            is_down[user->edit.at] = user->edit.is_on;
        }
    }
    struct user_edit edits[KEY_LIMIT];
    size_t count = 0;
    for (int key = 0; key < KEY_LIMIT; key++) {
        if (controls->is_down[key] != is_down[key]) {
            edits[count++] = (struct user_edit){
                .edit = {.kind = EDIT_KEY, .at = key, .is_on = controls->is_down[key]}};
        }
    }
    if (count) {
        debugger_edit(debugger, edits, count);
    }
}

/* With hands off, a replay keeps the keys that were played. A test has its own. */
static void take_controls(struct dap_screen *screen, struct debugger *debugger)
{
    struct controls controls;
    window_read_controls(screen->window, &controls);
    bool has_changed =
        memcmp(controls.is_down, screen->controls.is_down, sizeof controls.is_down) != 0;
    screen->controls = controls;
    if (has_changed && !debugger->recording.test) {
        press_keys(debugger, &controls);
    }
}

static void play_frame(struct dap_screen *screen, struct debugger *debugger)
{
    const struct machine *machine = debugger->playhead.machine;
    double seconds = (double)(machine->cycle - screen->shown_cycle) / machine->cycles_per_second;
    show(screen, debugger);
    window_play(screen->window, screen->viewer.samples);
    window_show(screen->window, &screen->viewer.picture);
    if (window_winding(screen->window) != WINDING_FORWARD) {
        window_wait(screen->window, seconds);
    }
    take_controls(screen, debugger);
}

/* The viewer lets go, since the user may now change the past that it has followed. */
static void show_stop(struct dap_screen *screen, struct debugger *debugger)
{
    if (screen->shown_cycle != debugger->playhead.machine->cycle) {
        show(screen, debugger);
    }
    viewer_cut(&screen->viewer);
    window_show(screen->window, &screen->viewer.picture);
    window_skip_controls(screen->window);
}

static void obey(struct dap_session *session, enum window_command command)
{
    if (command == WINDOW_CLOSE) {
        dap_terminate(session, NULL);
    } else if (command == WINDOW_PAUSE) {
        dap_pause(session, NULL);
    }
}

void dap_screen_update(struct dap_session *session)
{
    struct dap_screen *screen = &session->target->screen;
    struct debugger *debugger = &session->target->debugger;
    const struct machine *machine = debugger->playhead.machine;
    bool is_running = dap_is_moving(session);
    if (!is_running) {
        show_stop(screen, debugger);
    } else if (!debugger_is_going_back(debugger)) {
        if (machine->cycle - screen->shown_cycle < machine->cycles_per_frame) {
            return;
        }
        play_frame(screen, debugger);
    }
    window_set_title(screen->window, is_running ? "twin8 debugger" : "twin8 debugger (stopped)");
    enum window_command command;
    while ((command = window_poll(screen->window)) != WINDOW_NO_COMMAND) {
        obey(session, command);
    }
}

void dap_screen_close(struct dap_screen *screen)
{
    viewer_free(&screen->viewer);
    window_close(screen->window);
}
