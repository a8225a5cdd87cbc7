#include "verify/checks/crash_watch.h"

#include "base/memory.h"
#include "verify/checks/checked_replay.h"
#include "verify/checks/stack.h"
#include "verify/checks/step.h"

#include <stdlib.h>

/* Fewer zeros than this in a row are taken for code, unless the source shows that they are not. */
enum { SUSPICIOUS_NOPS = 64, SUSPICIOUS_BRKS = 3 };

/* A program that has made so many BRKs with no loop uses them as calls. */
enum { BRK_PATIENCE = 1000 };

struct crash_watch {
    const struct timeline *timeline;
    struct source_map *map;
    struct machine *machine;
    uint8_t *vetted;
    struct brk_loop brk_loop;
    unsigned brk_count;
    struct checked_replay replay; /* it starts when first needed, and stays where it has got to */
};

struct crash_watch *crash_watch_create(const struct timeline *timeline, struct source_map *map)
{
    struct crash_watch *watch = memory_alloc(sizeof *watch);
    *watch = (struct crash_watch){timeline, map, map->machine,
                                  .vetted = memory_alloc(machine_ram_end(map->machine) / 8 + 1)};
    watch->machine->observer.vetted_zeros = watch->vetted;
    return watch;
}

static const struct alarm *catch_up(struct crash_watch *watch, enum machine_stop stop)
{
    struct checked_replay *replay = &watch->replay;
    if (!replay->sanitizer) {
        checked_replay_start(replay, &(struct replay_source){watch->timeline, watch->map->program,
                                                             .checks = ONLY_CRASH});
        sanitizer_attach(replay->sanitizer, &replay->observers);
    }
    checked_replay_run(replay, watch->machine->cycle + (stop != STOP_REQUESTED));
    return sanitizer_stop(replay->sanitizer, stop);
}

static uint32_t count_zeros(const struct machine *machine, int32_t physical)
{
    const struct ram_area *area = machine_area(machine, physical);
    const uint8_t *ram = machine->ops->ram(machine);
    uint32_t count = 0;
    while (physical + count < area->physical + area->size && ram[physical + count] == 0) {
        count++;
    }
    return count;
}

static void vet(struct crash_watch *watch, int32_t physical)
{
    watch->vetted[physical >> 3] |= 1 << (physical & 7);
}

static bool is_suspicious_nop(struct crash_watch *watch, uint16_t pc, int32_t physical)
{
    if (location_now(watch->map, pc).line) {
        return false;
    }
    uint32_t count = count_zeros(watch->machine, physical);
    return count >= SUSPICIOUS_NOPS ||
           fetch_is_in_gap(watch->map, pc + count - 1, (int32_t)(physical + count - 1));
}

/* Once a source is given, zeros that were loaded with it may still be a gap. */
static bool is_known_written(const struct crash_watch *watch, int32_t physical)
{
    const struct sanitizer *sanitizer = watch->replay.sanitizer;
    shadow_t cell = sanitizer ? sanitizer->memory.cells[physical] : 0;
    return (cell & SHADOW_CONSTANT) == SHADOW_CONSTANT &&
           !(cell & SHADOW_BOOTED && watch->map->program->has_pages &&
             watch->map->program->lines.count);
}

/* The replay knows which other zeros have been written, and that saves a stop at each. */
static void vet_written_zeros(struct crash_watch *watch, int32_t physical)
{
    int32_t end = physical + (int32_t)count_zeros(watch->machine, physical);
    while (physical < end && is_known_written(watch, physical)) {
        vet(watch, physical++);
    }
}

static const struct alarm *judge_nop(struct crash_watch *watch, uint16_t pc, int32_t physical)
{
    vet(watch, physical);
    if (is_known_written(watch, physical) || !is_suspicious_nop(watch, pc, physical)) {
        return NULL;
    }
    const struct alarm *alarm = catch_up(watch, STOP_REQUESTED);
    vet_written_zeros(watch, physical);
    return alarm;
}

/* A real BRK has an error's number and message after it. */
static const struct alarm *judge_brk(struct crash_watch *watch, int32_t physical)
{
    const struct machine *machine = watch->machine;
    if (++watch->brk_count > BRK_PATIENCE && watch->brk_loop.count <= 1) {
        vet(watch, physical);
    }
    bool is_loop = brk_loop_note(&watch->brk_loop, machine->cycle, machine_register(machine, "S"));
    bool is_bare =
        count_zeros(machine, physical) >= SUSPICIOUS_BRKS || physical < STACK_BOTTOM_6502;
    if (is_loop || (is_bare && !is_known_written(watch, physical))) {
        return catch_up(watch, STOP_REQUESTED);
    }
    return NULL;
}

/* JP 0, CALL 0 and RST 0 name the reset. Other ways there are looked into. */
static bool is_doubtful_reset(const struct machine *machine)
{
    enum { JP = 0xC3, CALL = 0xCD, RST_0 = 0xC7 };
    uint8_t opcode = machine->ops->peek(machine, machine->fault_pc);
    return machine->target == TARGET_SAM && machine->pc == 0 && opcode != JP && opcode != CALL &&
           opcode != RST_0;
}

const struct alarm *crash_watch_stop(struct crash_watch *watch, enum machine_stop stop)
{
    const struct machine *machine = watch->machine;
    if (!machine->has_entered) {
        return NULL;
    }
    if (stop == STOP_FAULT || (stop == STOP_RETURNED && is_doubtful_reset(machine))) {
        return catch_up(watch, stop);
    }
    int32_t physical =
        stop == STOP_REQUESTED ? machine->ops->physical(machine, machine->zero_pc) : -1;
    if (physical < 0) {
        return NULL;
    }
    return machine->target == TARGET_SAM ? judge_nop(watch, machine->zero_pc, physical)
                                         : judge_brk(watch, physical);
}

void crash_watch_free(struct crash_watch *watch)
{
    if (!watch) {
        return;
    }
    if (watch->replay.sanitizer) {
        checked_replay_free(&watch->replay);
    }
    free(watch->vetted);
    free(watch);
}
