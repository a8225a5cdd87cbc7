/*
 * Plays the example games in the debugger at random, and goes back. What it finds there is compared
 * with what it saw on the way forwards, and with a plain replay that has no checkpoints.
 */
#include "project/machine.h"
#include "sim/keys.h"
#include "tests/support/random.h"
#include "tests/support/support.h"
#include "verify/debug/matches.h"

#include <stdlib.h>
#include <zlib.h>

/* The legs last long enough for checkpoints to be thinned out, as they have little room. */
enum { LEG_COUNT = 40, LONGEST_LEG_FRAMES = 160, STEP_COUNT = 30, SEARCH_COUNT = 12 };

enum { CHECKPOINTS_SIZE = 2 << 20 };

static const char *const games[] = {"examples/pearls/pearls.6502",
                                    "examples/starfall/starfall.z80s"};

struct machine_state {
    uint64_t cycle;
    uLong checksum; /* of the RAM and the registers */
    size_t call_depth;
    const struct routine *routine;
};

struct debugger_rig {
    struct project_options options;
    struct project_context context;
    struct project project;
    struct debugger debugger;
    uint32_t seed;
};

static struct debugger_rig *start(const char *game)
{
    struct debugger_rig *rig = test_alloc(sizeof *rig);
    rig->seed = 1;
    rig->context = (struct project_context){&rig->options, .files = file_cache_create()};
    rig->project.context = &rig->context;
    ck_assert(project_load(&rig->project, test_source_path(game)));
    struct debug_run *recording = &rig->debugger.recording;
    recording->config = &rig->project.machine;
    recording->program = &rig->project.program;
    ck_assert(debugger_start(&rig->debugger, &rig->project.diagnostics));
    rig->debugger.playhead.checkpoints.size_limit = CHECKPOINTS_SIZE;
    return rig;
}

static void finish(struct debugger_rig *rig)
{
    debugger_free(&rig->debugger);
    project_free(&rig->project);
    file_cache_free(rig->context.files);
}

static uLong checksum_of(const struct machine *machine)
{
    struct machine_register registers[MACHINE_REGISTER_LIMIT];
    uLong sum = 0;
    for (size_t i = machine->ops->registers(machine, registers); i-- > 0;) {
        sum = crc32(sum, (const Bytef *)&registers[i].value, sizeof registers[i].value);
    }
    for (size_t i = 0; i < machine->area_count; i++) {
        const struct ram_area *area = &machine->areas[i];
        sum = crc32(sum, machine->ops->ram(machine) + area->physical, area->size);
    }
    return sum;
}

static struct machine_state state_of(struct debugger *debugger)
{
    const struct machine *machine = debugger->playhead.machine;
    activation_list calls = playhead_calls(&debugger->playhead);
    struct machine_state state = {machine->cycle, checksum_of(machine), calls.count,
                                  calls.count ? VECTOR_LAST(calls)->routine : NULL};
    free(calls.items);
    return state;
}

static void move(struct debugger *debugger, enum motion motion, enum granularity granularity)
{
    debugger_move(debugger, motion, granularity);
    while (debugger->stop == DEBUG_MOVING) {
        debugger_advance(debugger);
    }
}

static void run_for(struct debugger *debugger, uint64_t frames)
{
    uint64_t end = debugger->playhead.machine->frame + frames;
    debugger_move(debugger, MOVE_ON, BY_LINE);
    while (debugger->playhead.machine->frame < end) {
        debugger_advance(debugger);
        ck_assert_int_eq(debugger->stop, DEBUG_MOVING);
    }
    debugger_pause(debugger);
}

static void play_a_leg(struct debugger_rig *rig)
{
    static const char *const keys[] = {"SPACE", "RETURN", "Z", "X"};
    struct debugger *debugger = &rig->debugger;
    const struct machine *machine = debugger->playhead.machine;
    const char *key = keys[random_below(&rig->seed, COUNT_OF(keys))];
    struct user_edit edit = {.edit = {.kind = EDIT_KEY,
                                      .at = keys_find(machine->target, key),
                                      .is_on = random_below(&rig->seed, 2)}};
    debugger_edit(debugger, &edit, 1);
    run_for(debugger, random_below(&rig->seed, LONGEST_LEG_FRAMES));
}

/* From power-on to the playhead, where the two must agree. */
static struct moment replay_to_playhead(const struct playhead *playhead)
{
    struct moment replay = replay_open(playhead->timeline, 0);
    replay_to_breakpoint(playhead->timeline, &replay, playhead->machine->cycle);
    replay_catch_up(playhead->timeline, &replay);
    ck_assert_uint_eq(replay.machine->cycle, playhead->machine->cycle);
    ck_assert_uint_eq(checksum_of(replay.machine), checksum_of(playhead->machine));
    return replay;
}

START_TEST(steps_back_retrace_the_steps_forwards)
{
    struct debugger_rig *rig = start(games[_i]);
    struct debugger *debugger = &rig->debugger;
    struct machine_state trail[LEG_COUNT][STEP_COUNT];
    for (int leg = 0; leg < LEG_COUNT; leg++) {
        play_a_leg(rig);
        for (int step = 0; step < STEP_COUNT; step++) {
            move(debugger, MOVE_IN, BY_INSTRUCTION);
            trail[leg][step] = state_of(debugger);
        }
    }
    for (int i = 0; i < SEARCH_COUNT; i++) {
        const struct machine_state *states = trail[random_below(&rig->seed, LEG_COUNT)];
        playhead_seek(&debugger->playhead, states[STEP_COUNT - 1].cycle);
        for (int step = STEP_COUNT - 1; step-- > 0;) {
            move(debugger, MOVE_STEP_BACK, BY_INSTRUCTION);
            struct machine_state state = state_of(debugger);
            ck_assert_uint_eq(state.cycle, states[step].cycle);
            ck_assert_uint_eq(state.checksum, states[step].checksum);
            ck_assert_uint_eq(state.call_depth, states[step].call_depth);
            ck_assert_ptr_eq(state.routine, states[step].routine);
        }
        for (int step = 0; step < STEP_COUNT; step++) {
            move(debugger, MOVE_STEP_BACK, BY_LINE);
        }
        struct moment replay = replay_to_playhead(&debugger->playhead);
        replay_close(&replay);
    }
    finish(rig);
}
END_TEST

/* A block instruction is left out, as the machine stops at each of its rounds. */
static uint16_t choose_address(struct debugger_rig *rig)
{
    const struct profile *profile = rig->debugger.playhead.profile;
    const struct profile_site *site;
    do {
        site = profile->sites.items[random_below(&rig->seed, profile->sites.count)];
    } while (!site->location.line || site->location.byte == 0xED || site->location.byte == 0x76);
    return site->location.address;
}

static void break_at(struct debugger *debugger, uint16_t address)
{
    if (!debugger->points.count) {
        struct stop_point point = {.id = 1, .kind = STOP_POINT_ADDRESS};
        (void)VECTOR_ADD(point.sites);
        *VECTOR_ADD(debugger->points) = point;
    }
    *debugger->points.items->sites.items =
        (struct stop_site){.anchor = expression_anchor(NULL, address)};
    matches_apply_points(debugger);
}

static void check_reverse_continue(struct debugger *debugger, uint16_t address)
{
    const struct playhead *playhead = &debugger->playhead;
    uint64_t end = playhead->machine->cycle;
    move(debugger, MOVE_BACK, BY_LINE);
    ck_assert(debugger->stop == DEBUG_AT_ENTRY || playhead->machine->pc == address);

    struct moment replay = replay_to_playhead(playhead);
    replay_run(playhead->timeline, &replay, replay.machine->cycle + 1);
    replay.machine->breakpoints = test_alloc(ADDRESS_COUNT);
    replay.machine->breakpoints[address] = OUTCOME_ANY;
    ck_assert(!replay_to_breakpoint(playhead->timeline, &replay, end) ||
              replay.machine->cycle == end);
    replay_close(&replay);
}

START_TEST(reverse_continue_finds_the_last_arrival)
{
    struct debugger_rig *rig = start(games[_i]);
    struct debugger *debugger = &rig->debugger;
    const struct playhead *playhead = &debugger->playhead;
    for (int leg = 0; leg < 2 * LEG_COUNT; leg++) {
        if (leg == LEG_COUNT) {
            /* The next leg's key changes the past. */
            playhead_seek(&debugger->playhead, debugger_cycle(debugger) / 2);
        }
        play_a_leg(rig);
    }
    ck_assert_uint_le(playhead->checkpoints.pool.size, CHECKPOINTS_SIZE);
    uint32_t length = playhead->machine->cycle - playhead->entry.cycle;
    for (int i = 0; i < SEARCH_COUNT; i++) {
        uint16_t address = choose_address(rig);
        playhead_seek(&debugger->playhead,
                      playhead->entry.cycle + random_below(&rig->seed, length));
        break_at(debugger, address);
        check_reverse_continue(debugger, address);
        check_reverse_continue(debugger, address);
    }
    finish(rig);
}
END_TEST

struct stored_state {
    uint64_t cycle;
    uLong ram;
    uLong disk;
    const struct program_line *overlay;
};

/* The disk is taken from a copy, as asking for it counts as a write. */
static struct stored_state stored_state_of(struct playhead *playhead)
{
    enum { OVERLAY = 0x4000 };
    struct moment copy = replay_open(playhead->timeline, 0);
    moment_copy(&copy, &playhead->moment);
    const struct disk_image *disk = copy.machine->ops->disk_to_write(copy.machine);
    struct stored_state state = {playhead->machine->cycle, checksum_of(playhead->machine),
                                 crc32(0, disk->bytes, disk->used),
                                 location_now(&playhead->map, OVERLAY).line};
    replay_close(&copy);
    return state;
}

START_TEST(a_seek_puts_back_the_disk_the_banks_and_the_overlay)
{
    enum { COUNT = 40, STRIDE = 17 };
    struct debugger_rig *rig = start("tests/dap/programs/changes.6502");
    struct playhead *playhead = &rig->debugger.playhead;
    struct stored_state trail[COUNT];
    int overlay_changes = 0;
    int disk_changes = 0;
    for (int i = 0; i < COUNT; i++) {
        trail[i] = stored_state_of(playhead);
        overlay_changes += i > 0 && trail[i].overlay != trail[i - 1].overlay;
        disk_changes += i > 0 && trail[i].disk != trail[i - 1].disk;
        run_for(&rig->debugger, 3);
    }
    ck_assert_int_gt(overlay_changes, 8);
    ck_assert_int_gt(disk_changes, 8);
    for (int i = 0; i < COUNT; i++) {
        const struct stored_state *expected = &trail[i * STRIDE % COUNT];
        playhead_seek(playhead, expected->cycle);
        struct stored_state state = stored_state_of(playhead);
        ck_assert_uint_eq(state.cycle, expected->cycle);
        ck_assert_uint_eq(state.ram, expected->ram);
        ck_assert_uint_eq(state.disk, expected->disk);
        ck_assert_ptr_eq(state.overlay, expected->overlay);
    }
    finish(rig);
}
END_TEST

/* No restore puts this back, so it measures the work of replays. */
static uint64_t instructions_replayed(const struct debugger *debugger)
{
    return debugger->playhead.profile->counters.totals.instructions;
}

START_TEST(a_step_back_from_any_time_replays_less_than_50_frames)
{
    enum { FRAMES = 20000, PLACES = 20 };
    struct debugger_rig *rig = start("examples/spin/spin.z80s");
    struct debugger *debugger = &rig->debugger;
    struct playhead *playhead = &debugger->playhead;
    playhead->checkpoints.size_limit *= 12;
    run_for(debugger, FRAMES);
    uint64_t limit = instructions_replayed(debugger) * 50 / FRAMES;
    uint64_t length = debugger_cycle(debugger);
    ck_assert_uint_le(playhead->checkpoints.pool.size, playhead->checkpoints.size_limit);
    for (int i = 1; i <= PLACES; i++) {
        playhead_seek(playhead, playhead_checkpoint_before(playhead, length / PLACES * i));
        uint64_t before = instructions_replayed(debugger);
        move(debugger, MOVE_STEP_BACK, BY_LINE);
        ck_assert_int_eq(debugger->stop, DEBUG_STEPPED);
        ck_assert_uint_gt(instructions_replayed(debugger), before);
        ck_assert_uint_lt(instructions_replayed(debugger) - before, limit);
    }
    finish(rig);
}
END_TEST

/* The program runs that instruction once, and then waits for ever. */
START_TEST(reverse_continue_skips_the_time_in_which_its_breakpoint_did_not_run)
{
    enum { FRAMES = 10000, FIRST_STORE = 0x1902 };
    struct debugger_rig *rig = start("tests/dap/programs/ticks.6502");
    struct debugger *debugger = &rig->debugger;
    run_for(debugger, FRAMES);
    break_at(debugger, FIRST_STORE);
    int stretches = 0;
    for (debugger_move(debugger, MOVE_BACK, BY_LINE); debugger->stop == DEBUG_MOVING; stretches++) {
        debugger_advance(debugger);
    }
    ck_assert_int_eq(debugger->stop, DEBUG_AT_BREAKPOINT);
    ck_assert_uint_eq(debugger->playhead.machine->pc, FIRST_STORE);
    ck_assert_int_lt(stretches, 50);
    finish(rig);
}
END_TEST

START_TEST(a_call_from_basic_leaves_the_call_stack_as_it_was)
{
    struct debugger_rig *rig = start("tests/dap/programs/returns.bas");
    struct debugger *debugger = &rig->debugger;
    move(debugger, MOVE_OVER, BY_LINE);
    size_t depth = state_of(debugger).call_depth;
    move(debugger, MOVE_OVER, BY_LINE);
    ck_assert_int_eq(debugger->playhead.machine->ops->ram(debugger->playhead.machine)[0x70], 1);
    ck_assert_uint_eq(state_of(debugger).call_depth, depth);
    finish(rig);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, steps_back_retrace_the_steps_forwards, 0, COUNT_OF(games));
    tcase_add_loop_test(tests, reverse_continue_finds_the_last_arrival, 0, COUNT_OF(games));
    tcase_add_test(tests, a_seek_puts_back_the_disk_the_banks_and_the_overlay);
    tcase_add_test(tests, a_step_back_from_any_time_replays_less_than_50_frames);
    tcase_add_test(tests, reverse_continue_skips_the_time_in_which_its_breakpoint_did_not_run);
    tcase_add_test(tests, a_call_from_basic_leaves_the_call_stack_as_it_was);
    return "debugger";
}
