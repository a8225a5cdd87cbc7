#include "verify/debug/frames.h"

#include "base/extremes.h"
#include "verify/debug/visits.h"

#include <stdlib.h>

static void add_routine(frame_list *frames, const struct program *program,
                        const struct activation *activation, struct location location,
                        size_t deepest)
{
    struct line_path path = line_path_of(program, location);
    for (size_t level = earlier(path.count, deepest + 1); level-- > 1;) {
        *VECTOR_ADD(*frames) = (struct debug_frame){
            .name = program->expansions.items[path.levels[level].expansion - 1].macro,
            .place = path.levels[level].place,
            .address = location.address,
            .is_macro = true,
        };
    }
    *VECTOR_ADD(*frames) = (struct debug_frame){
        .name = activation->routine->name,
        .place = path.levels[0].place,
        .address = location.address,
        .is_interrupt = activation->kind == BY_INTERRUPT,
        .is_basic = location.basic_place != NO_PLACE,
    };
}

/* A line of BASIC that calls firmware is one frame, however deep the firmware goes. */
static bool is_firmware_calling_itself(const struct activation *activation)
{
    return activation->from.physical < 0 && activation->kind != BY_INTERRUPT &&
           activation->routine->entry.physical < 0;
}

/* A failed EXPECT has a line of its own, but no instruction. */
static void show_failure(struct debug_frame *frame, const struct debug_run *recording)
{
    VECTOR_EACH (message, recording->failure.all) {
        if (message->severity == SEVERITY_ERROR && message->place != NO_PLACE) {
            frame->place = message->place;
        }
    }
}

/* The outermost frame that BASIC is in becomes one for each PROC, FN and GOSUB. */
static void add_basic_calls(frame_list *frames, struct source_map *map, struct arena *arena)
{
    enum { CALL_LIMIT = 256 };
    size_t end = frames->count;
    while (end > 0 && !frames->items[end - 1].is_basic) {
        end--;
    }
    if (end == 0) {
        return;
    }
    const struct machine *machine = map->machine;
    struct basic_running_call calls[CALL_LIMIT];
    size_t count = machine->ops->basic_calls(machine, calls, CALL_LIMIT);
    for (size_t i = 0; i < count; i++) {
        (void)VECTOR_ADD(*frames);
        struct debug_frame *callee = &frames->items[end - 1 + i];
        memmove(callee + 1, callee, (frames->count - end - i) * sizeof *callee);
        const uint8_t *line = calls[i].line ? machine->ops->ram(machine) + calls[i].line : NULL;
        callee->name = arena_printf(arena, "%s", calls[i].name);
        callee[1].place = source_map_find_basic_line(map, line);
    }
}

static void add_routines(frame_list *frames, struct debugger *debugger)
{
    struct playhead *playhead = &debugger->playhead;
    activation_list calls = playhead_calls(playhead);
    struct location location = location_now(&playhead->map, playhead->machine->pc);
    size_t deepest = debugger->level;
    for (size_t level = calls.count; level-- > 0;) {
        const struct activation *activation = &calls.items[level];
        if (level == 0 || !is_firmware_calling_itself(activation)) {
            add_routine(frames, playhead->map.program, activation, location, deepest);
            location = activation->from;
            deepest = LINE_LEVEL_LIMIT;
        }
    }
    free(calls.items);
}

static void add_visit(frame_list *frames, const struct debugger *debugger,
                      const struct test_visit *visit)
{
    if (visit) {
        *VECTOR_ADD(*frames) = (struct debug_frame){.name = "TEST",
                                                    .place = visit->action->place,
                                                    .address = debugger->playhead.machine->pc};
    }
}

/* Under a test's action is the program, where it has been stopped. */
frame_list frames_list(struct debugger *debugger, struct arena *arena)
{
    const struct test_visit *visit = debugger_visit(debugger);
    frame_list frames = {0};
    add_visit(&frames, debugger, visit);
    if (!visit || !visit->has_own_code) {
        add_routines(&frames, debugger);
        add_basic_calls(&frames, &debugger->playhead.map, arena);
    }
    add_visit(&frames, debugger, visits_find_running(debugger));
    if (debugger->stop == DEBUG_AT_FAILURE && frames.count) {
        show_failure(frames.items, &debugger->recording);
    }
    return frames;
}
