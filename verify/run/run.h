/*
 * One run of a disk or of a test: boot, entry, the counted stretch from one address to another, and
 * the stop. The caller turns it over with run_advance(), and so can show progress or give up.
 */
#ifndef TWIN8_VERIFY_RUN_RUN_H
#define TWIN8_VERIFY_RUN_RUN_H

#include "verify/checks/crash_watch.h"
#include "verify/checks/sanitizer.h"
#include "verify/media/film.h"
#include "verify/media/recording.h"
#include "verify/profile/profile.h"
#include "verify/reports/watch.h"
#include "verify/run/history.h"
#include "verify/run/inputs.h"
#include "verify/tests/expect.h"

enum { RUN_DEFAULT_FRAMES = 3000, RUN_BOOT_FRAMES = 3000 };

/* The Nth time that an opcode is fetched from RAM at a label, or at an address. */
struct arrival {
    const char *name; /* as the user wrote it; NULL if there is no such condition */
    struct anchor anchor;
    uint64_t count;
};

/* A key to hold, or a text to type: from a frame or, if it has a name, from an arrival. */
struct planned_input {
    int key;
    uint64_t frame_count;
    const char *text; /* NULL for a key */

    uint64_t frame;
    struct arrival arrival;

    /* For the run to set. */
    size_t breakpoint;
    uint64_t arrival_count;
};

/* Frames and cycles count from entry. */
struct run_plan {
    struct arrival from;
    struct arrival until;
    uint64_t frame_limit; /* or NEVER */
    uint64_t cycle_limit; /* or NEVER */

    /* The length of the counted stretch, or 0. Once it starts, either replaces both limits. */
    uint64_t counted_frames;
    uint64_t counted_cycles;

    VECTOR(struct planned_input) inputs;

    bool wants_profile;
    struct arrival main_loop; /* for the profile's frame budget; the count is not used */
    bool wants_raster;
    bool reads_nothing; /* the caller wants no dump or report at the stop */
};

enum run_phase { RUN_BOOTING, RUN_WAITING, RUN_COUNTING };

enum run_end {
    RUN_UNFINISHED,
    RUN_ARRIVED, /* at --until, or at the end of the test */
    RUN_RETURNED,
    RUN_OUT_OF_FRAMES,
    RUN_OUT_OF_CYCLES,
    RUN_FAULTED,
    RUN_FAILED_EXPECT,
    RUN_FAILED_CHECK,
    RUN_INTERRUPTED, /* by the caller */
};

/* All zeros is ready for run_start(). After that it must not move. */
struct run {
    struct timeline timeline;
    struct machine *machine;
    struct observers observers;
    struct source_map map;
    struct breakpoints breakpoints;
    struct inputs inputs;

    /* For the caller to set before the first run_advance(). It owns the instruments, which may be
     * NULL, and which record only the counted stretch. */
    struct run_plan plan;
    struct trace *trace;
    struct watch *watch;
    struct animation *animation;
    struct recording *recording;

    struct checker *checker; /* NULL, unless run_check_expects() has made one */
    struct profile *profile; /* NULL, unless the plan wants one */

    /* The run-time checks, as run_set_checks() leaves them. At most one of the two is made. */
    unsigned checks;
    struct sanitizer *sanitizer;
    struct crash_watch *crash_watch;
    const struct alarm *crash; /* what that has found */

    enum run_phase phase; /* once it has ended, the one that it ended in */
    enum run_end end;
    struct failure failure;
    struct run_mark entry;
    struct run_mark start; /* of the counted stretch */
    size_t awaited;        /* the breakpoint of --from, then of --until */
    uint64_t arrivals;     /* at that */
    uint64_t pause_frame;  /* run_advance() returns when it begins; or NEVER */
    struct film film;
};

/* The config and the program, which may be empty, must outlive the run. Free it either way. */
bool run_start(struct run *run, const struct machine_config *config, const struct program *program,
               struct diagnostics *diagnostics);

/*
 * Has the run check the program's EXPECTs, if it has any, or tests. The caller fills in all of the
 * host but its timeline and failure.
 */
void run_check_expects(struct run *run, struct checker_host host);

/*
 * The machine is at entry. A run that boots calls this itself. For a test, restart the timeline and
 * the block tracker first, and afterwards tell the checker of the test and of its start.
 */
void run_enter(struct run *run);

/*
 * Carries on from where another run stands. Both must have been started alike, for the same program
 * and with no instruments, and the other's checker must not have been told of a test.
 */
void run_copy(struct run *run, const struct run *from);

/* Turns on a set of enum check, before the first run_advance() and run_check_expects(). */
void run_set_checks(struct run *run, unsigned checks);

/* The same, for a run that will be copied or restarted: even `crash` alone has a sanitizer. */
void run_sanitize(struct run *run, unsigned checks);

/* NULL unless a check has fired. One that an EXPECT meets fails that EXPECT. */
const struct alarm *run_alarm(const struct run *run);

/* Whether the run has ended in a fault, or a 6502's stack has wrapped. See fault_explain(). */
bool run_may_have_crashed(const struct run *run);

/*
 * Runs for a moment of the host's time, or until the checker has news. False once the run has
 * ended.
 */
bool run_advance(struct run *run);

/* Advances until the program is at entry, unless the run ends first. */
void run_reach_entry(struct run *run);

/* Ends the run where it is, and completes what the instruments hold. */
void run_stop(struct run *run, enum run_end end);

/* What has passed since a mark. */
struct run_mark run_since(const struct run *run, struct run_mark mark);

void run_free(struct run *run);

#endif
