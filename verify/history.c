#include "verify/history.h"

enum { HISTORY_LENGTH = 12 };

/* A program may have been waiting in firmware for a long time, so the search widens. */
static const uint64_t frames_back[] = {1, 100, 10000};

struct search {
    uint64_t from_cycle;
    uint64_t count; /* of the instructions that were found. These two are rings of the latest */
    uint64_t cycles[HISTORY_LENGTH];
    uint64_t frames[HISTORY_LENGTH];
    const struct machine *machine;
    struct trace trace;
    place_t place;
};

static bool is_wanted(const struct search *search, const struct machine_step *step)
{
    return step->ram_offset >= 0 && step->cycle >= search->from_cycle;
}

static void note_step(void *context, const struct machine_step *step)
{
    struct search *search = context;
    if (is_wanted(search, step)) {
        search->cycles[search->count % HISTORY_LENGTH] = step->cycle;
        search->frames[search->count % HISTORY_LENGTH] = search->machine->frame;
        search->count++;
    }
}

static void write_step(void *context, const struct machine_step *step)
{
    struct search *search = context;
    if (is_wanted(search, step)) {
        trace_step(&search->trace, step);
        place_t place = source_map_place(search->trace.origin.map, location_of_step(step));
        search->place = place == NO_PLACE ? search->place : place;
    }
}

static void find_instructions(const struct timeline *timeline, uint64_t frame,
                              struct search *search)
{
    struct moment replay = replay_open(timeline, frame);
    search->count = 0;
    search->machine = replay.machine;
    replay.machine->observer = (struct machine_observer){.context = search, .step = note_step};
    replay_run(timeline, &replay, timeline->now.machine->cycle);
    replay_close(&replay);
}

place_t history_write(const struct timeline *timeline, struct log_origin origin, struct buffer *out)
{
    const struct machine *now = timeline->now.machine;
    struct search search = {.from_cycle = origin.cycle, .trace.out = out};
    for (size_t i = 0; i < COUNT_OF(frames_back); i++) {
        bool reaches_origin = frames_back[i] >= now->frame - origin.frame;
        find_instructions(timeline, reaches_origin ? origin.frame : now->frame - frames_back[i],
                          &search);
        if (reaches_origin || search.count >= HISTORY_LENGTH) {
            break;
        }
    }
    if (search.count == 0) {
        return NO_PLACE;
    }

    size_t oldest = search.count < HISTORY_LENGTH ? 0 : search.count % HISTORY_LENGTH;
    struct moment replay = replay_open(timeline, search.frames[oldest]);
    search.from_cycle = search.cycles[oldest];
    origin.machine = replay.machine;
    trace_start(&search.trace, origin);
    replay.machine->observer = (struct machine_observer){.context = &search, .step = write_step};
    replay_run(timeline, &replay, search.cycles[(search.count - 1) % HISTORY_LENGTH] + 1);
    replay_close(&replay);
    return search.place;
}
