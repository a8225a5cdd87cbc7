/*
 * What happens to a program, or to one test, that is being debugged: a run with its checks on, and
 * the user's changes to the machine. It only goes forwards. The debugger looks at a replay of its
 * timeline (playhead.h).
 */
#ifndef TWIN8_VERIFY_DEBUG_DEBUG_RUN_H
#define TWIN8_VERIFY_DEBUG_DEBUG_RUN_H

#include "verify/tests/test_rig.h"

/* A test's coming to one of its actions. These take no time, so several may share a cycle. */
struct test_visit {
    const struct action *action;
    uint64_t cycle;
    size_t edits_done; /* of the timeline */
    bool has_own_code; /* the CPU is the test's, and not the stopped program's */
};

/* Where a moment lies among the visits. With no test it is all zeros. */
struct visit_mark {
    size_t count;    /* that have been come to */
    bool is_at_last; /* and the last one's action is still to be done */
};

struct user_edit {
    struct edit edit;
    uint8_t byte; /* of an EDIT_RAM */
    struct visit_mark mark;
};

typedef VECTOR(struct saved_run *) saved_run_list;

/* Set the first group, and leave the rest zero. After debug_run_start() it must not move. */
struct debug_run {
    const struct machine_config *config;
    const struct program *program;
    unsigned checks;          /* a set of enum check; a test has those of its origin */
    const struct test *test;  /* or NULL */
    const struct run *origin; /* with a test: a machine at entry */

    struct run *run; /* `own_run`, or the rig's */
    struct run own_run;
    struct test_rig *rig;
    VECTOR(struct user_edit) edits; /* in order of time */
    size_t edits_made;
    VECTOR(struct test_visit) visits; /* in order of time */
    saved_run_list saved;             /* copies of `own_run` to go back to, in order of time */
    saved_run_list spare; /* most of a copy is never touched, but would be if it were made afresh */

    struct buffer printed; /* by the program and its SHOWs, for the caller to take */
    uint64_t end_cycle;    /* NEVER until that is known */

    /* Once it has ended. The first is empty unless it has failed. */
    struct diagnostics failure;
    struct buffer verdict; /* one line */
};

/* Boots the program, or plays the whole test. False if the program did not start. */
bool debug_run_start(struct debug_run *recording, struct diagnostics *diagnostics);

/* Runs on to the cycle, unless it ends first. */
void debug_run_reach(struct debug_run *recording, uint64_t cycle);

/* Forgets the edits after these, which share a moment. If the run is past that, it goes back. */
void debug_run_edit(struct debug_run *recording, const struct user_edit *edits, size_t count);

/* With no test: goes back to the cycle or before, if it is past that or has made a dropped edit. */
void debug_run_rewind(struct debug_run *recording, uint64_t cycle);

/*
 * If a check has ended a program that could go on: turns that check off, says so, and runs again
 * from the start to the same cycle. Otherwise false.
 */
bool debug_run_drop_failed_check(struct debug_run *recording);

static inline bool debug_run_has_failed(const struct debug_run *recording)
{
    return recording->failure.error_count > 0;
}

/* All zeros may be freed too. */
void debug_run_free(struct debug_run *recording);

#endif
