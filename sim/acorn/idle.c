#include "sim/acorn/board.h"

#include <string.h>

enum {
    /* A turn of up to this many cycles is stepped, which finds all its addresses. */
    SHORT_PERIOD = 48,
    LONGEST_STEPPED_PERIOD = 512,
    LONGEST_PERIOD = 3072,
    WRITE_LIMIT = 32,
    /* A skip must have room for this many turns, to repay the watching. */
    FEWEST_TURNS = 4,
    FEWEST_STEPPED_TURNS = 24,
    /* The first turn may clear up after an interrupt, or fall in with the 1 MHz clock. */
    TURN_LIMIT = 2,
    /*
     * What a step observer knows of a value, such as that it is unset, may move on by one register
     * or flag in each turn. This many turns take it through them all.
     */
    OBSERVED_TURNS = 8,
    /* A loop is missed whenever its wait is over, so one miss proves nothing. */
    MISS_LIMIT = 4,
    FIRST_SEARCH_GAP = 4096,
    LONGEST_SEARCH_GAP = 1 << 20,
    EXPECTED_CYCLES = 4 * ACORN_CYCLES_PER_FRAME,
};

/* The machine as a turn began, and what the turn has done since. */
struct idle_turn {
    uint16_t pc;
    struct m6502_registers registers;
    uint64_t cycle;
    uint64_t wait_cycles;
    uint64_t stand_in_cycles;

    uint64_t steady_until; /* turns that end before this cycle are all alike */
    bool uses_devices;
    struct bbc_levels levels; /* before its first use of a device */

    uint8_t low_memory[IDLE_COPIED_BYTES];
    size_t write_count;
    struct {
        const uint8_t *byte;
        uint8_t value; /* before the turn */
    } writes[WRITE_LIMIT];

    size_t address_count;
    uint16_t addresses[IDLE_ADDRESS_COUNT]; /* at which the run loop saw it */
};

enum turn_end {
    TURN_CAME_ROUND,
    TURN_WENT_ON,   /* for as long as we watched */
    TURN_WAS_BUSY,  /* it changed something */
    TURN_CUT_SHORT, /* by an event, an interrupt or a stop */
};

void idle_end_turn(struct acorn *acorn)
{
    if (acorn->own.turn) {
        acorn->own.turn->steady_until = 0;
    }
}

static void note_device(struct acorn *acorn, uint16_t address, bool is_write)
{
    struct idle_turn *turn = acorn->own.turn;
    if (!turn->uses_devices) {
        turn->uses_devices = true;
        turn->levels = bbc_levels(acorn);
    }
    turn->steady_until = earlier(turn->steady_until, bbc_steady_until(acorn, address, is_write));
    turn->steady_until = earlier(turn->steady_until, acorn->next_event);
}

static void note_memory_write(struct acorn *acorn, uint16_t address)
{
    struct idle_turn *turn = acorn->own.turn;
    const struct m6502_memory *memory = acorn->own.bus.memory;
    intptr_t index = m6502_locate(&memory->writes, address);
    if (index < 0 || turn->write_count == WRITE_LIMIT) {
        idle_end_turn(acorn);
        return;
    }
    if (address < IDLE_COPIED_BYTES) {
        return;
    }
    const uint8_t *byte = &memory->bytes[index];
    for (size_t i = 0; i < turn->write_count; i++) {
        if (turn->writes[i].byte == byte) {
            return;
        }
    }
    turn->writes[turn->write_count].byte = byte;
    turn->writes[turn->write_count++].value = *byte;
}

static bool is_observed(const struct machine_observer *observer, uint16_t address, bool is_write,
                        bool is_device)
{
    if (!is_write) {
        return is_device && observer->device;
    }
    return observer->step ||
           (observer->write && (is_device || !observer->watched || observer->watched[address]));
}

void idle_note_access(struct acorn *acorn, uint16_t address, bool is_write)
{
    bool is_device = acorn_is_device(acorn, address);
    if (is_observed(&acorn->machine.observer, address, is_write, is_device)) {
        idle_end_turn(acorn);
    } else if (is_device) {
        note_device(acorn, address, is_write);
    } else if (is_write) {
        note_memory_write(acorn, address);
    }
}

static uint64_t next_disturbance(const struct acorn *acorn)
{
    return earlier(acorn->next_event, acorn->until_cycle);
}

static void begin_turn(const struct acorn *acorn, struct idle_turn *turn)
{
    turn->pc = acorn->cpu.pc;
    turn->registers = acorn->cpu.registers;
    turn->cycle = acorn->cpu.cycle;
    turn->wait_cycles = acorn->machine.wait_cycles;
    turn->stand_in_cycles = acorn->machine.stand_in_cycles;
    turn->steady_until = next_disturbance(acorn);
    turn->uses_devices = false;
    turn->write_count = 0;
    turn->address_count = 0;
    memcpy(turn->low_memory, acorn->own.bus.memory->bytes, sizeof turn->low_memory);
}

static bool same_registers(const struct m6502_registers *a, const struct m6502_registers *b)
{
    return a->a == b->a && a->x == b->x && a->y == b->y && a->s == b->s &&
           m6502_pack_status(a->status) == m6502_pack_status(b->status);
}

/* Runs until the CPU is as it began, for about `cycles` at most. */
static enum turn_end run_turn(struct acorn *acorn, struct idle_turn *turn, unsigned cycles,
                              bool is_stepped)
{
    const struct m6502 *cpu = &acorn->cpu;
    begin_turn(acorn, turn);
    uint64_t end = turn->cycle + cycles;
    while (cpu->cycle < end) {
        if (turn->address_count < IDLE_ADDRESS_COUNT) {
            turn->addresses[turn->address_count++] = cpu->pc;
        }
        bool may_go_on = acorn_advance_to(acorn, turn->pc, is_stepped ? 0 : end - cpu->cycle);
        turn->steady_until = earlier(turn->steady_until, acorn->next_event);
        if (turn->steady_until == 0) {
            return TURN_WAS_BUSY;
        }
        if (!may_go_on || cpu->cycle >= turn->steady_until) {
            return TURN_CUT_SHORT;
        }
        if (cpu->pc == turn->pc && same_registers(&cpu->registers, &turn->registers)) {
            return TURN_CAME_ROUND;
        }
    }
    return TURN_WENT_ON;
}

/* A turn that uses a device must also end in the phase of the 1 MHz clock in which it began. */
static bool changed_nothing(const struct acorn *acorn, const struct idle_turn *turn)
{
    for (size_t i = 0; i < turn->write_count; i++) {
        if (*turn->writes[i].byte != turn->writes[i].value) {
            return false;
        }
    }
    if (memcmp(turn->low_memory, acorn->own.bus.memory->bytes, sizeof turn->low_memory) != 0) {
        return false;
    }
    if (!turn->uses_devices) {
        return true;
    }
    struct bbc_levels levels = bbc_levels(acorn);
    return (acorn->cpu.cycle - turn->cycle) % 2 == 0 &&
           memcmp(&levels, &turn->levels, sizeof levels) == 0;
}

static void remember_loop(struct acorn *acorn, const struct idle_turn *turn)
{
    struct acorn_idle *idle = &acorn->idle;
    uint16_t period = acorn->cpu.cycle - turn->cycle;
    for (size_t i = 0; i < turn->address_count; i++) {
        uint16_t pc = turn->addresses[i];
        idle->addresses[pc % IDLE_ADDRESS_COUNT] = (struct idle_address){pc, period, 0};
    }
    idle->next_watch = turn->steady_until + period;
    idle->expected_until = acorn->cpu.cycle + EXPECTED_CYCLES;
}

static void add_turns(struct acorn *acorn, const struct idle_turn *turn)
{
    struct machine *machine = &acorn->machine;
    uint64_t period = acorn->cpu.cycle - turn->cycle;
    uint64_t turns = (turn->steady_until - 1 - acorn->cpu.cycle) / period;
    acorn->cpu.cycle += turns * period;
    machine->wait_cycles += turns * (machine->wait_cycles - turn->wait_cycles);
    machine->stand_in_cycles += turns * (machine->stand_in_cycles - turn->stand_in_cycles);
}

/* Returns TURN_CAME_ROUND only if the loop was idle. */
static enum turn_end run_turns(struct acorn *acorn, unsigned cycles, bool is_stepped)
{
    struct idle_turn *turn = acorn->own.turn;
    int idle_turns_left = acorn->machine.observer.step ? OBSERVED_TURNS : 1;
    for (int busy_turns = 0; busy_turns < TURN_LIMIT;) {
        enum turn_end end = run_turn(acorn, turn, cycles, is_stepped);
        if (end != TURN_CAME_ROUND) {
            return end;
        }
        if (!changed_nothing(acorn, turn)) {
            busy_turns++;
        } else if (--idle_turns_left == 0) {
            remember_loop(acorn, turn);
            add_turns(acorn, turn);
            return end;
        }
    }
    return TURN_WAS_BUSY;
}

/* To watch a turn on the fast path, we need its watched addresses for ourselves. */
static bool is_stepped(const struct acorn *acorn, unsigned cycles)
{
    const struct machine_observer *observer = &acorn->machine.observer;
    return cycles <= SHORT_PERIOD || observer->step || observer->write;
}

static enum turn_end watch(struct acorn *acorn, unsigned cycles)
{
    struct idle_turn turn;
    acorn->own.turn = &turn;
    if (is_stepped(acorn, cycles)) {
        enum turn_end end = run_turns(acorn, smaller(cycles, LONGEST_STEPPED_PERIOD), true);
        acorn->own.turn = NULL;
        return end;
    }
    acorn_prepare_fast_path(acorn);
    enum turn_end end = run_turns(acorn, cycles, false);
    acorn->own.turn = NULL;
    acorn_prepare_fast_path(acorn);
    return end;
}

static bool wants_every_step(const struct acorn *acorn)
{
    return acorn->machine.observer.step && !acorn->machine.observer.ignores_polling;
}

static bool may_skip(const struct acorn *acorn)
{
    return !acorn_has_slow_ram(acorn) && !acorn->cpu.interrupt_is_due && !wants_every_step(acorn);
}

bool idle_would_pay(const struct acorn *acorn, uint16_t pc)
{
    if (acorn->cpu.cycle < acorn->idle.next_watch) {
        return false;
    }
    unsigned period = acorn->idle.addresses[pc % IDLE_ADDRESS_COUNT].period;
    uint64_t turns = is_stepped(acorn, period) ? FEWEST_STEPPED_TURNS : FEWEST_TURNS;
    return period > 0 && acorn->cpu.cycle + turns * period < next_disturbance(acorn) &&
           may_skip(acorn) && !acorn->own.turn;
}

static void watch_known_loop(struct acorn *acorn)
{
    struct idle_address *address = &acorn->idle.addresses[acorn->cpu.pc % IDLE_ADDRESS_COUNT];
    enum turn_end end = watch(acorn, address->period + 1);
    if ((end == TURN_WENT_ON || end == TURN_WAS_BUSY) && ++address->misses == MISS_LIMIT) {
        *address = (struct idle_address){0};
    }
}

static bool finds_loop(struct acorn *acorn)
{
    enum turn_end end = watch(acorn, SHORT_PERIOD);
    if (end == TURN_WENT_ON) {
        end = watch(acorn, LONGEST_PERIOD);
    }
    return end == TURN_CAME_ROUND;
}

/* The gap between searches doubles, so busy code pays less and less for them. */
static bool search(struct acorn *acorn)
{
    struct acorn_idle *idle = &acorn->idle;
    bool may_watch = idle->search_gap > 0 && may_skip(acorn);
    if (may_watch && finds_loop(acorn)) {
        idle->search_gap /= 4;
    }
    /* While steps are wanted nothing is learnt, and a copy that runs freely should look at once. */
    uint32_t gap = wants_every_step(acorn) ? 0 : 2 * idle->search_gap;
    idle->search_gap = smaller(larger(gap, FIRST_SEARCH_GAP), LONGEST_SEARCH_GAP);
    idle->next_search = acorn->cpu.cycle + idle->search_gap;
    return may_watch;
}

bool idle_skip(struct acorn *acorn)
{
    uint16_t pc = acorn->cpu.pc;
    if (!idle_knows(&acorn->idle, pc)) {
        return search(acorn);
    }
    if (!idle_would_pay(acorn, pc)) {
        return false;
    }
    watch_known_loop(acorn);
    return true;
}
