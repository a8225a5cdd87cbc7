/*
 * A game that is being played: its latest good build, and a log of all that the player has done.
 * The log counts frames from entry, as a TEST does, so it also fits a build whose loading takes
 * another time. Nothing here knows of a window, prints or reads the clock.
 */
#ifndef TWIN8_PLAY_SESSION_H
#define TWIN8_PLAY_SESSION_H

#include "play/controls.h"
#include "play/rewind_points.h"
#include "play/viewer.h"
#include "project/machine.h"
#include "verify/debug/debug_run.h"

/* Made as its frame begins. */
struct logged_input {
    uint64_t frame;
    struct edit edit; /* of a key or the mouse */
};

struct played_game {
    struct project_context context;
    struct project project;
    struct run run;
    bool has_mouse;
    size_t inputs_made; /* of the log */
    rewind_points points;

    /* The same play with the checks on, as a test has them. It follows `run`, and may lag. */
    struct debug_run checked;
    bool is_checked;
};

/* Set the first five members, and leave the rest zero. After that it must not move. */
struct session {
    struct project_context context; /* but for `files`; its first operand is what is played */
    bool wants_mouse;
    bool wants_checks;

    /* Is given a project that has something to say, and must drop its diagnostics. */
    void (*report)(void *context, struct project *project);
    void *report_context;

    struct played_game *game; /* NULL until a build has booted */
    VECTOR(struct logged_input) log;
    bool is_down[KEY_LIMIT]; /* at the end of the log */
    uint64_t frame;          /* that play has reached. A game that has ended may fall short of it */
    struct file_cache *failed_files; /* what the latest build read, if it failed */
    struct viewer viewer;
};

/*
 * Builds afresh, and replays the log up to the same frame. If the build fails or does not boot,
 * the old game stays, and the result is false.
 */
bool session_load(struct session *session);

/* Whether a file of the latest build, good or not, has changed since. */
bool session_is_outdated(const struct session *session);

/* Runs one frame, unless the program has ended. */
void session_play_frame(struct session *session, const struct controls *controls);

/* Goes back that many frames, or to entry, and forgets what was done since. */
void session_rewind(struct session *session, uint64_t frame_count);

/*
 * Takes the checks a few frames nearer to the present, and reports the first that fails, or the
 * first EXPECT. The game goes on. Returns false if there was nothing to do.
 */
bool session_check(struct session *session);

/* Whether one has failed. A rewind or a load may undo that. */
bool session_has_failed_check(const struct session *session);

/* Brings the viewer up to the present. */
const struct viewer *session_view(struct session *session);

/* Whether the program has returned or faulted. A rewind or a load may undo that. */
bool session_has_ended(const struct session *session);

/* How many frames the game has begun since entry. */
uint64_t session_game_frame(const struct session *session);

void session_free(struct session *session);

#endif
