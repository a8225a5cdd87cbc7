#include "play/session.h"

#include "base/extremes.h"
#include "pack/cache.h"
#include "verify/reports/report.h"
#include "verify/tests/test_keys.h"

#include <inttypes.h>
#include <stdlib.h>

static void free_game(struct played_game *game)
{
    if (game) {
        rewind_points_free(&game->points);
        debug_run_free(&game->checked);
        run_free(&game->run);
        project_free(&game->project);
        file_cache_free(game->context.files);
        free(game);
    }
}

static void make_edit(struct played_game *game, struct edit edit)
{
    timeline_edit(&game->run.timeline, edit);
    if (game->is_checked) {
        edit.cycle = game->run.machine->cycle;
        *VECTOR_ADD(game->checked.edits) = (struct user_edit){.edit = edit};
    }
}

/* A test has the mouse from entry if any test of its source uses it, and a recording must agree. */
static bool plug_in_mouse(const struct session *session, struct played_game *game)
{
    struct project *project = &game->project;
    const struct checks *checks = project->program.checks;
    if (session->wants_mouse && !game->run.machine->ops->move_mouse) {
        return project_refuse(project, "the machine '%s' has no mouse",
                              target_name(project->target));
    }
    game->has_mouse =
        game->run.machine->ops->move_mouse &&
        (session->wants_mouse || (checks && test_keys_use_mouse(checks, project->target)));
    if (game->has_mouse) {
        make_edit(game, (struct edit){.kind = EDIT_MOUSE});
    }
    return true;
}

static bool boot(const struct session *session, struct played_game *game)
{
    struct run *run = &game->run;
    run->plan =
        (struct run_plan){.frame_limit = NEVER, .cycle_limit = NEVER, .reads_nothing = true};
    if (!project_start_run(&game->project, run)) {
        return false;
    }
    run_reach_entry(run);
    if (!report_check(run, &game->project.diagnostics)) {
        return false;
    }
    game->checked = (struct debug_run){
        .config = &game->project.machine, .program = &game->project.program, .checks = ALL_CHECKS};
    game->is_checked =
        session->wants_checks && debug_run_start(&game->checked, &game->project.diagnostics);
    return plug_in_mouse(session, game);
}

uint64_t session_game_frame(const struct session *session)
{
    const struct run *run = &session->game->run;
    return run_since(run, run->entry).frame;
}

bool session_has_ended(const struct session *session)
{
    return session->game->run.end != RUN_UNFINISHED;
}

/* Makes the logged inputs that are due. Returns the frame of the next, or NEVER. */
static uint64_t make_inputs(struct session *session)
{
    struct played_game *game = session->game;
    for (; game->inputs_made < session->log.count; game->inputs_made++) {
        const struct logged_input *input = &session->log.items[game->inputs_made];
        if (input->frame > session_game_frame(session)) {
            return input->frame;
        }
        if (input->edit.kind == EDIT_KEY || game->has_mouse) {
            make_edit(game, input->edit);
        }
    }
    return NEVER;
}

/* Leaves a point if one is due. Returns the frame of the next. */
static uint64_t leave_rewind_point(struct session *session)
{
    struct played_game *game = session->game;
    uint64_t frame = session_game_frame(session);
    if (frame % FRAMES_PER_REWIND_POINT == 0) {
        struct rewind_point point = {.frame = frame, .inputs_made = game->inputs_made};
        rewind_points_pass(&game->points, &game->run.timeline, point, session->frame);
    }
    return frame - frame % FRAMES_PER_REWIND_POINT + FRAMES_PER_REWIND_POINT;
}

/* Runs the game through the log, up to the session's frame. */
static void catch_up(struct session *session)
{
    struct played_game *game = session->game;
    struct run *run = &game->run;
    while (!session_has_ended(session) && session_game_frame(session) < session->frame) {
        uint64_t pause_frame = earlier(leave_rewind_point(session), session->frame);
        run->pause_frame = run->entry.frame + earlier(make_inputs(session), pause_frame);
        if (!run_advance(run)) {
            report_check(run, &game->project.diagnostics);
            session->report(session->report_context, &game->project);
        }
    }
}

/* The log's keys, and the window, belong to one machine. */
static bool keeps_machine(const struct session *session, struct project *project)
{
    if (session->game && session->game->project.target != project->target) {
        return diag_error(&project->diagnostics, NO_PLACE,
                          "the machine is now '%s'; start 'twin8 play' again to change to it",
                          target_name(project->target));
    }
    return true;
}

/* Each game has its own cache, since the old one must outlast a build that fails. */
bool session_load(struct session *session)
{
    if (!session->context.pack_cache) {
        session->context.pack_cache = pack_cache_create();
    }
    struct played_game *game = memory_alloc(sizeof *game);
    game->context = session->context;
    game->context.files = file_cache_create_for_editor();
    game->project.context = &game->context;
    bool is_good = project_load(&game->project, game->context.options->operands[0]) &&
                   keeps_machine(session, &game->project) && boot(session, game);
    session->report(session->report_context, &game->project);
    file_cache_free(session->failed_files);
    session->failed_files = NULL;
    if (!is_good) {
        session->failed_files = game->context.files;
        game->context.files = NULL;
        free_game(game);
        return false;
    }
    viewer_cut(&session->viewer);
    free_game(session->game);
    session->game = game;
    leave_rewind_point(session);
    catch_up(session);
    return true;
}

bool session_is_outdated(const struct session *session)
{
    return file_cache_is_outdated(session->failed_files ? session->failed_files
                                                        : session->game->context.files);
}

static void log_input(struct session *session, struct edit edit)
{
    *VECTOR_ADD(session->log) = (struct logged_input){session->frame, edit};
}

static void log_changes(struct session *session, const struct controls *controls)
{
    for (int key = 0; key < KEY_LIMIT; key++) {
        if (controls->is_down[key] != session->is_down[key]) {
            session->is_down[key] = controls->is_down[key];
            log_input(session,
                      (struct edit){.kind = EDIT_KEY, .at = key, .is_on = session->is_down[key]});
        }
    }
    if (session->game->has_mouse && (controls->mouse_right || controls->mouse_up)) {
        log_input(session, (struct edit){.kind = EDIT_MOUSE,
                                         .at = controls->mouse_right,
                                         .up = controls->mouse_up});
    }
}

void session_play_frame(struct session *session, const struct controls *controls)
{
    if (!session_has_ended(session)) {
        log_changes(session, controls);
        session->frame++;
        catch_up(session);
    }
}

/* Drops the inputs of the session's frame and later. */
static void cut_log(struct session *session)
{
    while (session->log.count && VECTOR_LAST(session->log)->frame >= session->frame) {
        const struct edit *edit = &session->log.items[--session->log.count].edit;
        if (edit->kind == EDIT_KEY) {
            session->is_down[edit->at] = !edit->is_on;
        }
    }
}

void session_rewind(struct session *session, uint64_t frame_count)
{
    enum { PICTURE_FRAMES = 2 };
    struct played_game *game = session->game;
    uint64_t frame = session_game_frame(session);
    session->frame = frame - earlier(frame, frame_count);
    cut_log(session);
    viewer_cut(&session->viewer);

    /* A picture is made by replaying the frames before it, so those should follow the point too. */
    const struct rewind_point *point =
        rewind_points_cut(&game->points, session->frame - earlier(session->frame, PICTURE_FRAMES));
    timeline_rewind(&game->run.timeline, &point->moment);
    game->inputs_made = point->inputs_made;
    game->run.end = RUN_UNFINISHED;
    failure_clear(&game->run.failure);

    /* The way to the frame is as it was, so the checks keep what they know of it. */
    game->checked.edits.count = earlier(game->checked.edits.count, game->run.timeline.edits.count);
    catch_up(session);
    if (game->is_checked) {
        debug_run_rewind(&game->checked, game->run.machine->cycle);
    }
}

/* The game itself tells of a fault. */
bool session_has_failed_check(const struct session *session)
{
    const struct debug_run *checked = &session->game->checked;
    return debug_run_has_failed(checked) && checked->run->end != RUN_FAULTED;
}

static void report_failed_check(struct session *session)
{
    struct project *project = &session->game->project;
    const struct debug_run *checked = &session->game->checked;
    VECTOR_EACH (message, checked->failure.all) {
        if (message->severity == SEVERITY_ERROR) {
            diag_error(&project->diagnostics, message->place, "%s", message->message);
        } else if (message->severity == SEVERITY_NOTE) {
            diag_note(&project->diagnostics, message->place, "%s", message->message);
        }
    }
    diag_note(&project->diagnostics, NO_PLACE,
              "that was in frame %" PRIu64 ", and the recording will fail there; save a fix, or "
              "rewind, or leave to keep it as a test of this fault",
              run_since(checked->run, checked->run->entry).frame);
    session->report(session->report_context, project);
}

bool session_check(struct session *session)
{
    enum { FRAMES_AT_A_TIME = 25 };
    const struct machine *now = session->game->run.machine;
    struct debug_run *checked = &session->game->checked;
    if (!session->game->is_checked || checked->end_cycle != NEVER ||
        checked->run->machine->cycle >= now->cycle) {
        return false;
    }
    uint64_t reach = (uint64_t)FRAMES_AT_A_TIME * now->cycles_per_frame;
    debug_run_reach(checked, earlier(now->cycle, checked->run->machine->cycle + reach));
    checked->printed.length = 0;
    if (session_has_failed_check(session)) {
        report_failed_check(session);
    }
    return true;
}

const struct viewer *session_view(struct session *session)
{
    const struct run *run = &session->game->run;
    viewer_catch_up(&session->viewer, &run->timeline, run->machine);
    return &session->viewer;
}

void session_free(struct session *session)
{
    viewer_free(&session->viewer);
    free_game(session->game);
    file_cache_free(session->failed_files);
    pack_cache_free(session->context.pack_cache);
    free(session->log.items);
}
