/*
 * One run of a disk: boot, entry, the counted stretch from one address to another, and the stop.
 * The caller turns it over with run_advance(), and so can show progress or give up.
 */
#ifndef TWIN8_VERIFY_RUN_H
#define TWIN8_VERIFY_RUN_H

#include "verify/expect.h"
#include "verify/film.h"
#include "verify/profile.h"
#include "verify/trace.h"

enum { RUN_DEFAULT_FRAMES = 3000, RUN_BOOT_FRAMES = 3000 };

/* The Nth time that an opcode is fetched from RAM at an address. */
struct arrival {
    const char *name; /* as the user wrote it; NULL if there is no such condition */
    uint16_t address;
    uint64_t count;
};

struct key_press {
    int key;
    uint64_t frame;
    uint64_t frame_count;
};

/* Frames and cycles count from entry. */
struct run_plan {
    struct arrival from;
    struct arrival until;
    uint64_t frame_limit; /* or NEVER */
    uint64_t cycle_limit; /* or NEVER */
    VECTOR(struct key_press) keys;
};

enum run_phase { RUN_BOOTING, RUN_WAITING, RUN_COUNTING };

enum run_end {
    RUN_UNFINISHED,
    RUN_ARRIVED,
    RUN_RETURNED,
    RUN_OUT_OF_FRAMES,
    RUN_OUT_OF_CYCLES,
    RUN_FAULTED,
    RUN_FAILED_EXPECT,
    RUN_INTERRUPTED, /* by the caller */
};

struct run_mark {
    uint64_t cycle;
    uint64_t frame;
    uint64_t stand_in_cycles;
};

/* All zeros is ready for run_start(). After that it must not move. */
struct run {
    struct timeline timeline;
    struct machine *machine;
    struct source_map map;

    /* For the caller to set before the first run_advance(). It owns the instruments, which may be
     * NULL, and which record only the counted stretch. */
    struct run_plan plan;
    struct trace *trace;
    struct watch *watch;
    struct profile *profile;
    struct animation *animation;
    struct checker *checker; /* unlike the rest, it works from entry */

    enum run_phase phase;
    enum run_end end;
    struct run_mark entry;
    struct run_mark start; /* of the counted stretch */
    uint64_t arrivals;     /* at the address that is awaited */
    struct film film;
};

/* The config and the program, which may be empty, must outlive the run. Free it either way. */
bool run_start(struct run *run, const struct machine_config *config, const struct program *program,
               struct diagnostics *diagnostics);

/* Runs for a moment of the host's time. False once the run has ended. */
bool run_advance(struct run *run);

/* Ends the run where it is, and completes what the instruments hold. */
void run_stop(struct run *run, enum run_end end);

/* What has passed since a mark. */
struct run_mark run_since(const struct run *run, struct run_mark mark);

void run_free(struct run *run);

#endif
