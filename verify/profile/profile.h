/*
 * Where a run's cycles go. Each cycle is charged to one instruction in one routine, so the totals
 * equal the run's. call_stack.h works out which routine is running, and profile_text.h and raster.h
 * present the results. docs/internals/profiler.md has a worked example.
 */
#ifndef TWIN8_VERIFY_PROFILE_PROFILE_H
#define TWIN8_VERIFY_PROFILE_PROFILE_H

#include "verify/profile/budget.h"
#include "verify/profile/call_stack.h"
#include "verify/profile/waiting.h"

/* An instruction in one routine. Code that two routines share has a site in each. */
struct profile_site {
    struct instruction_counter counter; /* must be first: the machine knows a site by its counter */
    struct routine *routine;
    struct location location;
    struct instruction instruction;
    struct arc *arcs;               /* the calls made from here */
    struct profile_site *next_here; /* at the same location */
    struct profile_loop *loop;      /* NULL unless the program may wait here */
    struct cost settled;            /* what is already known to be waiting or work */
    uint64_t entry_cycles; /* of the interrupts that led here, without waits; it pays for them */
    bool is_trap;          /* of the stand-in, which many of its calls may share */
    bool begins_turn;
};

/* From this beam position on, that routine was running. */
struct raster_span {
    struct machine_beam beam;
    const struct routine *routine;
};

struct raster_spans {
    VECTOR(struct raster_span) all;
};

struct profile {
    struct machine *machine;
    struct source_map *map;
    struct arena arena;
    struct call_stack stack;
    VECTOR(struct profile_site *) sites;
    struct cost total; /* once it is finished */
    struct waiting waiting;
    struct budget budget;

    struct profile_counters counters; /* `current` is NULL during an interrupt's entry */
    /* the block tracker's clock when `by_address` was last cleared */
    uint32_t counters_clock;
    struct location interrupted;
    uint64_t frame; /* in progress */
    uint64_t entry_frame;

    bool follows_beam;
    struct raster_spans this_frame;
    struct raster_spans last_frame; /* empty until a frame has been followed to its end */
};

/* Each takes in those before it. */
enum profile_detail {
    PROFILE_CALLS, /* the call stack, and which instructions run; the costs mean nothing */
    PROFILE_COSTS,
    PROFILE_BEAM,
};

/* It observes the map's machine from now on. */
struct profile *profile_create(struct source_map *map, enum profile_detail detail);

/* Also times the turns of the main loop, unless the name is NULL. Call it straight away. */
void profile_follow_turns(struct profile *profile, const char *name, struct anchor anchor);

/* Brings the call stack up to the instruction that is next. The costs then mean nothing. */
void profile_catch_up(struct profile *profile);

/* The part of a profile that says which routines are running. */
void profile_visit_calls(void *object, struct state_visitor *visitor);

/* These three are called while the machine is stopped. The first forgets all costs so far. */
void profile_start_counting(struct profile *profile, uint64_t entry_frame);
void profile_end_frame(struct profile *profile);
void profile_finish(struct profile *profile);

void profile_free(struct profile *profile);

#endif
