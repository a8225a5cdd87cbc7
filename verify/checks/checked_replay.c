#include "verify/checks/checked_replay.h"

#include "verify/checks/memory.h"

void checked_replay_start(struct checked_replay *replay, const struct replay_source *source)
{
    const struct timeline *timeline = source->timeline;
    *replay = (struct checked_replay){timeline, .moment = replay_open(timeline, 0)};
    replay->observers.machine = replay->moment.machine;
    source_map_start(&replay->map, source->program, &replay->observers);
    replay->sanitizer = sanitizer_create_unattached(&replay->map, source->checks);
    if (!source->sanitizer) {
        return;
    }
    block_tracker_copy(&replay->map.blocks, source->blocks);
    sanitizer_copy(replay->sanitizer, source->sanitizer);
    for (size_t i = 0; i < replay->moment.edits_done; i++) {
        const struct edit *edit = &timeline->edits.items[i];
        if (edit->kind == EDIT_RAM) {
            memory_note_load(replay->sanitizer, edit->at, edit->length);
        } else if (edit->kind == EDIT_JUMP) {
            machine_report_cpu_edit(replay->moment.machine, CPU_JUMPED);
        }
    }
}

void checked_replay_run(struct checked_replay *replay, uint64_t until_cycle)
{
    const struct machine *machine = replay->moment.machine;
    bool has_moved = true;
    while (has_moved && machine->cycle < until_cycle && !replay->sanitizer->state.alarm.kind) {
        if (machine->has_entered && !replay->has_entered) {
            block_tracker_enter(&replay->map.blocks);
            replay->has_entered = true;
        }
        observers_connect(&replay->observers);
        has_moved = replay_to_stop(replay->timeline, &replay->moment, until_cycle);
    }
}

void checked_replay_free(struct checked_replay *replay)
{
    sanitizer_free(replay->sanitizer);
    source_map_free(&replay->map);
    observers_free(&replay->observers);
    replay_close(&replay->moment);
}
