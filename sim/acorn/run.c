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

static bool has_slow_ram(const struct acorn *acorn)
{
    return acorn->machine.target == TARGET_ELECTRON;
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
    step->opcode = acorn->region.address_zero[pc];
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
    if (acorn->slow_ram.counters) {
        acorn->slow_ram.counters->totals.cycles = end;
        acorn->slow_ram.counters->totals.waits = acorn->machine.wait_cycles;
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

/* The CPU can keep the profile counters only while every access takes the same time. */
static void offer_counters(const struct acorn *acorn, struct profile_counters *counters,
                           struct m6502_fast_run *run)
{
    counters->access_waits = SLOW_RAM_WAITS;
    if (!are_unhindered(acorn, 1)) {
        run->cycles = 1; /* one instruction puts the CPU on the 1 MHz clock */
    } else if (are_unhindered(acorn, run->cycles + M6502_LONGEST_INSTRUCTION_CYCLES)) {
        run->counters = counters;
    }
}

/* As m6502_run_fast(). */
static bool run_fast_in_slow_ram(struct acorn *acorn, struct m6502_fast_run *run)
{
    const struct machine_observer *observer = &acorn->machine.observer;
    run->announce = observer->step ? announce_slow_instruction : NULL;
    if (observer->counters) {
        offer_counters(acorn, observer->counters, run);
    }
    acorn->slow_ram.counters = run->counters;
    acorn->slow_ram.counted = acorn->cpu.cycle;
    acorn->slow_ram.cycle = acorn->cpu.cycle;
    bool has_declined = m6502_run_fast(&acorn->cpu, run);
    pay_for_slow_ram(acorn);
    return has_declined;
}

static uint64_t accesses_before(const struct acorn *acorn, uint64_t cycle)
{
    uint64_t cycles = cycle - acorn->cpu.cycle;
    return has_slow_ram(acorn) ? electron_ula_ram_accesses_within(&acorn->ula, cycles) : cycles;
}

static const uint8_t *breakpoints_in_force(const struct acorn *acorn)
{
    const struct machine *machine = &acorn->machine;
    bool apply = machine->breakpoints && machine->has_entered && acorn->region.is_ram;
    return apply ? machine->breakpoints : &acorn->own.bus.memory->bytes[STORE_ZEROS];
}

/* How many cycles the fast path may run before a device needs attention; 0 if it may not run. */
static inline uint64_t fast_path_cycles(const struct acorn *acorn)
{
    if (acorn->next_event <= acorn->cpu.cycle || !acorn_may_run_fast(acorn) ||
        acorn->needs_every_write) {
        return 0;
    }
    uint64_t accesses = accesses_before(acorn, acorn->next_event);
    return accesses - earlier(accesses, M6502_LONGEST_INSTRUCTION_CYCLES);
}

/* Returns false if the next instruction, which has been announced, needs a step. */
static bool run_fast(struct acorn *acorn)
{
    uint64_t cycles = fast_path_cycles(acorn);
    if (cycles > 0) {
        cycles = earlier(cycles, accesses_before(acorn, acorn->until_cycle));
    }
    if (cycles == 0) {
        return false;
    }
    struct m6502_fast_run run = {
        .memory = acorn->own.bus.memory,
        .code_start = acorn->region.start,
        .code_end = acorn->region.end,
        .address_zero = acorn->region.address_zero,
        .cycles = earlier(cycles, idle_longest_run(&acorn->idle, acorn->cpu.cycle)),
        .breakpoints = breakpoints_in_force(acorn),
        .watched = acorn->machine.observer.write ? acorn->machine.observer.watched : NULL,
        .context = acorn,
    };
    if (has_slow_ram(acorn)) {
        return !run_fast_in_slow_ram(acorn, &run);
    }
    run.devices = acorn->board->fast_devices;
    if (acorn->machine.observer.step) {
        run.announce = announce_instruction;
        run.counters = acorn->machine.observer.counters;
    }
    return !m6502_run_fast(&acorn->cpu, &run);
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

static void step(struct acorn *acorn)
{
    struct m6502 *cpu = &acorn->cpu;
    uint8_t opcode = acorn->region.address_zero[cpu->pc];
    acorn->instruction_pc = cpu->pc;
    acorn_limit_direct_accesses(acorn);
    if (opcode == 0 && !cpu->interrupt_is_due) {
        notice_brk(acorn);
    }
    if (cpu->interrupt_is_due) {
        m6502_interrupt(cpu, &acorn->own.bus);
    } else if (opcode == ACORN_OS_TRAP && acorn->region.is_stand_in) {
        idle_end_turn(acorn);
        acorn_trap(acorn);
    } else if (!m6502_step(cpu, &acorn->own.bus)) {
        acorn_fault(acorn, cpu->pc, "opcode &%02X halted the CPU", opcode);
    }
}

/* Runs one instruction or interrupt entry or, if it may, many instructions of one region. */
static inline void advance(struct acorn *acorn, bool may_run_fast)
{
    uint64_t start = acorn->cpu.cycle;
    if (acorn->machine.observer.step) {
        announce_step(acorn);
    }
    if (!may_run_fast || acorn->cpu.interrupt_is_due || !run_fast(acorn)) {
        step(acorn);
    }
    if (acorn->region.is_stand_in) {
        acorn->machine.stand_in_cycles += acorn->cpu.cycle - start;
    }
}

static void follow_pc(struct acorn *acorn)
{
    if (acorn->cpu.pc < acorn->region.start || acorn->cpu.pc >= acorn->region.end) {
        acorn_find_region(acorn);
        if (acorn->has_real_roms) {
            acorn_rom_boot_enters_region(acorn);
        }
    }
}

unsigned acorn_outcome(struct machine *machine)
{
    const struct acorn *acorn = (struct acorn *)machine;
    return m6502_outcome(&acorn->cpu, acorn->region.address_zero[acorn->cpu.pc]);
}

static bool is_at_new_breakpoint(struct acorn *acorn)
{
    uint8_t breakpoint = breakpoints_in_force(acorn)[acorn->cpu.pc];
    return breakpoint && (breakpoint & acorn_outcome(&acorn->machine)) &&
           !acorn->cpu.interrupt_is_due && acorn->breakpoint_cycle != acorn->cpu.cycle;
}

bool acorn_step(struct acorn *acorn)
{
    advance(acorn, false);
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
            advance(acorn, true);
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
    enum machine_stop stop = run_until_stop(acorn, until_frame);
    machine->cycle = acorn->cpu.cycle;
    machine->pc = acorn->cpu.pc;
    return stop;
}
