/* The run loop. It uses the CPU's fast path when it can, and steps near events and interrupts. */
#include "sim/acorn/board.h"

#include "sim/cpu/m6502/outcome.h"

#include <string.h>

/* A frame is still drawn if it began this recently: nothing of it can have been displayed yet. */
enum { LATE_START_CYCLES = TV_LINE_CYCLES / 2 };

/*
 * The wait of an access to the Electron's RAM, once the CPU is on the 1 MHz clock and while the
 * display is not using the RAM.
 */
enum { SLOW_RAM_WAITS = 1 };

void acorn_stop(struct acorn *acorn, enum machine_stop stop)
{
    acorn->has_stop = true;
    acorn->stop = stop;
}

void acorn_request_stop(struct machine *machine)
{
    struct acorn *acorn = (struct acorn *)machine;
    if (!acorn->has_stop) {
        acorn_stop(acorn, STOP_REQUESTED);
    }
    m6502_end_fast_run(&acorn->cpu);
}

void acorn_fault(struct acorn *acorn, uint16_t pc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    machine_record_fault(&acorn->machine, pc, format, arguments);
    va_end(arguments);
    acorn_stop(acorn, STOP_FAULT);
}

static void start_drawing(struct acorn *acorn)
{
    tv_start(&acorn->own.tv);
    if (acorn->board->start_drawing) {
        acorn->board->start_drawing(acorn);
    }
}

void acorn_begin_frame(struct acorn *acorn, uint64_t cycle, int left_cycle)
{
    if (acorn->own.tv.is_drawing) {
        tv_finish(&acorn->own.tv, &acorn->machine.observer, left_cycle);
    }
    acorn->machine.frame++;
    acorn->frame_start = cycle;
    if (acorn->machine.observer.frame) {
        start_drawing(acorn);
    }
    if (acorn->has_real_roms) {
        acorn_rom_boot_begins_frame(acorn);
    }
}

struct machine_beam acorn_beam(struct machine *machine)
{
    const struct acorn *acorn = (struct acorn *)machine;
    unsigned cycles = acorn->cpu.cycle - acorn->frame_start;
    return (struct machine_beam){cycles / TV_LINE_CYCLES, cycles % TV_LINE_CYCLES};
}

uint32_t acorn_idle(void *context, uint32_t cycles)
{
    struct acorn *acorn = context;
    struct m6502 *cpu = &acorn->cpu;
    uint64_t start = cpu->cycle;
    uint64_t end = earlier(start + cycles, acorn->until_cycle);
    uint64_t frame = acorn->machine.frame;
    while (cpu->cycle < end && acorn->machine.frame == frame && !acorn->has_stop) {
        if (acorn_will_be_interrupted(cpu)) {
            cpu->interrupt_is_due = true;
            break;
        }
        cpu->cycle =
            earlier(end, acorn->next_event > cpu->cycle ? acorn->next_event : cpu->cycle + 1);
        acorn_catch_up_if_due(acorn);
    }
    return cpu->cycle - start;
}

/* Tells the observer of the next instruction. Updates only what the fast path can change. */
static void announce_instruction(void *context)
{
    struct acorn *acorn = context;
    struct machine_step *step = &acorn->step;
    uint16_t pc = acorn->cpu.pc;
    step->cycle = acorn->cpu.cycle;
    step->pc = pc;
    step->sp = M6502_STACK_PAGE + acorn->cpu.registers.s;
    step->physical = acorn_physical(acorn->region.first_index + pc, acorn->region.is_ram);
    step->opcode = acorn->region.code.address_zero[pc];
    acorn->machine.observer.step(acorn->machine.observer.context, step);
}

static void announce_step(struct acorn *acorn)
{
    acorn->step.wait_cycles = acorn->machine.wait_cycles;
    acorn->step.is_interrupt = acorn->cpu.interrupt_is_due;
    announce_instruction(acorn);
}

/* Converts the accesses that the Electron's fast path has counted into cycles and waits. */
static void pay_for_slow_ram(struct acorn *acorn)
{
    unsigned accesses = acorn->cpu.cycle - acorn->slow_ram.counted;
    uint64_t end = electron_ula_ram_accesses_end(&acorn->ula, acorn->slow_ram.cycle, accesses);
    acorn->machine.wait_cycles += end - acorn->slow_ram.cycle - accesses;
    acorn->slow_ram.counted = acorn->cpu.cycle;
    acorn->slow_ram.cycle = end;
    acorn->cpu.cycle = end;
    struct profile_counters *counters = acorn->own.fast_run.counters;
    if (counters) {
        counters->totals.cycles = end;
        counters->totals.waits = acorn->machine.wait_cycles;
    }
}

static void announce_slow_instruction(void *context)
{
    struct acorn *acorn = context;
    pay_for_slow_ram(acorn);
    announce_step(acorn);
    acorn->cpu.cycle = acorn->slow_ram.counted;
}

static bool are_unhindered(const struct acorn *acorn, unsigned accesses)
{
    uint64_t end = electron_ula_ram_accesses_end(&acorn->ula, acorn->cpu.cycle, accesses);
    return end - acorn->cpu.cycle == (uint64_t)accesses * (1 + SLOW_RAM_WAITS);
}

static void use_counters(struct acorn *acorn, struct profile_counters *counters)
{
    acorn->own.fast_run.counters = counters;
    m6502_prepare_fast_path(&acorn->cpu, &acorn->own.fast_run);
}

/*
 * The CPU can keep the profile counters only while every access takes the same time. Returns how
 * many of the accesses it may make.
 */
static uint64_t offer_counters(struct acorn *acorn, struct profile_counters *counters,
                               uint64_t accesses)
{
    counters->access_waits = SLOW_RAM_WAITS;
    if (!are_unhindered(acorn, 1)) {
        use_counters(acorn, NULL);
        return 1; /* one instruction puts the CPU on the 1 MHz clock */
    }
    bool may_count = are_unhindered(acorn, accesses + M6502_LONGEST_INSTRUCTION_CYCLES);
    use_counters(acorn, may_count ? counters : NULL);
    return accesses;
}

static uint64_t slow_accesses_before(const struct acorn *acorn, uint64_t cycle)
{
    return electron_ula_ram_accesses_within(&acorn->ula, cycle - acorn->cpu.cycle);
}

/* As run_fast(). */
static __attribute__((noinline)) bool run_fast_in_slow_ram(struct acorn *acorn,
                                                           const uint8_t *breakpoints)
{
    uint64_t accesses = slow_accesses_before(acorn, acorn->next_event);
    accesses -= earlier(accesses, M6502_LONGEST_INSTRUCTION_CYCLES);
    accesses = earlier(accesses, slow_accesses_before(acorn, acorn->until_cycle));
    if (accesses == 0) {
        return false;
    }
    if (acorn->machine.observer.counters) {
        accesses = offer_counters(acorn, acorn->machine.observer.counters, accesses);
    }
    acorn->slow_ram.counted = acorn->cpu.cycle;
    acorn->slow_ram.cycle = acorn->cpu.cycle;
    bool has_declined = m6502_run_fast(&acorn->cpu, &acorn->region.code, breakpoints, accesses);
    pay_for_slow_ram(acorn);
    return !has_declined;
}

/* A turn that is being watched must be told of each write above the stack. */
static const uint8_t *watched_addresses(const struct acorn *acorn)
{
    static const uint8_t above_stack[ACORN_ADDRESS_END] = {
        [IDLE_COPIED_BYTES... ACORN_ADDRESS_END - 1] = true};
    if (acorn->own.turn) {
        return above_stack;
    }
    return acorn->machine.observer.write ? acorn->machine.observer.watched : NULL;
}

void acorn_prepare_fast_path(struct acorn *acorn)
{
    const struct machine_observer *observer = &acorn->machine.observer;
    struct m6502_fast_run *run = &acorn->own.fast_run;
    *run = (struct m6502_fast_run){
        .memory = acorn->own.bus.memory,
        .ignores_breakpoints = !acorn->machine.breakpoints && !acorn->own.turn,
        .watched = watched_addresses(acorn),
        .context = acorn,
    };
    if (acorn_has_slow_ram(acorn)) {
        run->announce = observer->step ? announce_slow_instruction : NULL;
    } else {
        bool is_observed = observer->step || observer->write || observer->device ||
                           observer->frame || acorn->own.turn;
        run->devices = is_observed ? &acorn_observed_devices : &bbc_devices;
        run->announce = observer->step ? announce_instruction : NULL;
        run->counters = observer->step ? observer->counters : NULL;
    }
    m6502_prepare_fast_path(&acorn->cpu, run);
}

static uint8_t *breakpoints_in_force(const struct acorn *acorn)
{
    const struct machine *machine = &acorn->machine;
    bool apply = machine->breakpoints && machine->has_entered && acorn->region.is_ram;
    return apply ? machine->breakpoints : &acorn->own.bus.memory->bytes[STORE_ZEROS];
}

/* Returns false if the next instruction, which has been announced, needs a step. */
static inline __attribute__((always_inline)) bool run_fast(struct acorn *acorn, uint64_t cycles)
{
    struct m6502 *cpu = &acorn->cpu;
    if (cpu->cycle + M6502_LONGEST_INSTRUCTION_CYCLES >= acorn->next_event ||
        !acorn_may_run_fast(acorn) || acorn->needs_every_write) {
        return false;
    }
    if (acorn_has_slow_ram(acorn)) {
        return run_fast_in_slow_ram(acorn, breakpoints_in_force(acorn));
    }
    uint64_t end =
        earlier(acorn->next_event - M6502_LONGEST_INSTRUCTION_CYCLES, acorn->until_cycle);
    return !m6502_run_fast(cpu, &acorn->region.code, breakpoints_in_force(acorn),
                           earlier(cycles, end - cpu->cycle));
}

static void notice_brk(struct acorn *acorn)
{
    const struct acorn_region *region = &acorn->region;
    uint16_t pc = acorn->cpu.pc;
    if (machine_stops_at_zero(&acorn->machine,
                              acorn_physical(region->first_index + pc, region->is_ram))) {
        acorn->machine.zero_pc = pc;
        acorn_request_stop(&acorn->machine);
    }
}

static bool is_at_trap(const struct acorn *acorn)
{
    const struct acorn_region *region = &acorn->region;
    return region->is_stand_in && region->code.address_zero[acorn->cpu.pc] == ACORN_OS_TRAP;
}

static void step(struct acorn *acorn)
{
    struct m6502 *cpu = &acorn->cpu;
    uint8_t opcode = acorn->region.code.address_zero[cpu->pc];
    acorn->instruction_pc = cpu->pc;
    acorn_limit_direct_accesses(acorn);
    if (opcode == 0 && !cpu->interrupt_is_due) {
        notice_brk(acorn);
    }
    if (cpu->interrupt_is_due) {
        m6502_interrupt(cpu, &acorn->own.bus);
    } else if (is_at_trap(acorn)) {
        idle_end_turn(acorn);
        acorn_trap(acorn);
    } else if (!m6502_step(cpu, &acorn->own.bus)) {
        acorn_fault(acorn, cpu->pc, "opcode &%02X halted the CPU", opcode);
    }
}

/* Runs one instruction or interrupt entry, or up to `fast_cycles` of one region. */
static inline __attribute__((always_inline)) void advance(struct acorn *acorn, uint64_t fast_cycles)
{
    uint64_t start = acorn->cpu.cycle;
    if (acorn->machine.observer.step) {
        announce_step(acorn);
    }
    bool needs_step = fast_cycles == 0 || acorn->cpu.interrupt_is_due || is_at_trap(acorn);
    if (needs_step || !run_fast(acorn, fast_cycles)) {
        step(acorn);
    }
    if (acorn->region.is_stand_in) {
        acorn->machine.stand_in_cycles += acorn->cpu.cycle - start;
    }
}

static inline void follow_pc(struct acorn *acorn)
{
    if (acorn->cpu.pc < acorn->region.code.start || acorn->cpu.pc >= acorn->region.code.end) {
        acorn_find_region(acorn);
        if (acorn->has_real_roms) {
            acorn_rom_boot_enters_region(acorn);
        }
    }
}

unsigned acorn_outcome(struct machine *machine)
{
    const struct acorn *acorn = (struct acorn *)machine;
    return m6502_outcome(&acorn->cpu, acorn->region.code.address_zero[acorn->cpu.pc]);
}

static inline bool is_at_new_breakpoint(struct acorn *acorn)
{
    uint8_t breakpoint = breakpoints_in_force(acorn)[acorn->cpu.pc];
    return breakpoint && (breakpoint & acorn_outcome(&acorn->machine)) &&
           !acorn->cpu.interrupt_is_due && acorn->breakpoint_cycle != acorn->cpu.cycle;
}

bool acorn_advance_to(struct acorn *acorn, uint16_t pc, uint64_t fast_cycles)
{
    if (fast_cycles == 0) {
        advance(acorn, 0);
    } else {
        uint8_t *breakpoint = &breakpoints_in_force(acorn)[pc];
        uint8_t outcomes = *breakpoint;
        *breakpoint = OUTCOME_ANY;
        advance(acorn, fast_cycles);
        *breakpoint = outcomes;
    }
    acorn_catch_up_if_due(acorn);
    follow_pc(acorn);
    return !acorn->has_stop && !acorn->cpu.interrupt_is_due && !is_at_new_breakpoint(acorn);
}

static enum machine_stop run_until_stop(struct acorn *acorn, uint64_t until_frame)
{
    for (;;) {
        acorn_catch_up_if_due(acorn);
        follow_pc(acorn);
        if (acorn->has_stop) {
            acorn->has_stop = acorn->stop == STOP_RETURNED || acorn->stop == STOP_FAULT;
            return acorn->stop;
        }
        if (acorn->machine.frame >= until_frame) {
            return STOP_FRAME;
        }
        if (acorn->cpu.cycle >= acorn->until_cycle) {
            return STOP_TIME;
        }
        if (is_at_new_breakpoint(acorn)) {
            acorn->breakpoint_cycle = acorn->cpu.cycle;
            return STOP_BREAKPOINT;
        }
        if (!idle_is_suspected(&acorn->idle, acorn->cpu.pc, acorn->cpu.cycle) ||
            !idle_skip(acorn)) {
            advance(acorn, idle_longest_run(&acorn->idle, acorn->cpu.cycle));
        }
    }
}

static void follow_frame_observer(struct acorn *acorn)
{
    if (!acorn->machine.observer.frame) {
        acorn->own.tv.is_drawing = false;
    } else if (!acorn->own.tv.is_drawing &&
               acorn->cpu.cycle - acorn->frame_start < LATE_START_CYCLES) {
        acorn->board->catch_up(acorn);
        start_drawing(acorn);
        acorn->board->catch_up(acorn);
    }
}

/* The fast path can avoid writing to watched addresses, but it does not check pushes. */
static bool needs_every_write(const struct machine_observer *observer)
{
    static const uint8_t unwatched_page[0x100] = {0};
    if (!observer->write) {
        return false;
    }
    return !observer->watched ||
           memcmp(&observer->watched[M6502_STACK_PAGE], unwatched_page, sizeof unwatched_page) != 0;
}

enum machine_stop acorn_run(struct machine *machine, uint64_t until_cycle, uint64_t until_frame)
{
    struct acorn *acorn = (struct acorn *)machine;
    acorn->until_cycle = until_cycle;
    acorn->needs_every_write = needs_every_write(&machine->observer);
    follow_frame_observer(acorn);
    acorn_prepare_fast_path(acorn);
    enum machine_stop stop = run_until_stop(acorn, until_frame);
    machine->cycle = acorn->cpu.cycle;
    machine->pc = acorn->cpu.pc;
    return stop;
}
