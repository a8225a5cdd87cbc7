/*
 * The Z80 on the SAM's bus, for any instruction, with or without an observer. Plain runs spend most
 * of their time in fast_path.c instead.
 */
#include "sim/sam/cpu.h"

#include "base/extremes.h"

#include <string.h>

typedef struct general_bus z80_bus_t;
#include "sim/cpu/z80/execute.h"
#include "sim/cpu/z80/outcome.h"

enum { MODE_1_BAND = 64 };

struct general_bus {
    struct sam *sam;
    uint32_t clock;
    uint32_t nominal_clock; /* as it would be with no waits since the time was last published */
};

/* Mode 1 is slowed in bands all through the frame, to pass for a Spectrum. */
__attribute__((noinline)) void sam_begin_span(struct sam *sam, uint32_t clock)
{
    const struct sam_video *video = &sam->state.video;
    uint32_t line = clock / SAM_LINE_TIME;
    uint32_t line_start = line * SAM_LINE_TIME;
    bool is_fetching_line =
        line - SAM_FIRST_DISPLAY_LINE < SAM_DISPLAY_LINES && !sam_video_is_off(video);
    bool has_bands = sam_mode(video->vmpr) == 1;
    uint32_t mask = ONE_IN_4;
    uint32_t end = UINT32_MAX;
    if (is_fetching_line && clock - line_start >= SAM_DISPLAY_START) {
        mask = ONE_IN_8;
        end = line_start + SAM_LINE_TIME + (has_bands ? MODE_1_BAND : 0);
    } else if (has_bands) {
        mask = clock & MODE_1_BAND ? ONE_IN_4 : ONE_IN_8;
        end = (clock | (MODE_1_BAND - 1)) + 1;
    } else if (is_fetching_line) {
        end = line_start + SAM_DISPLAY_START;
    } else if (line < SAM_FIRST_DISPLAY_LINE && !sam_video_is_off(video)) {
        end = SAM_FIRST_DISPLAY_LINE * SAM_LINE_TIME + SAM_DISPLAY_START;
    }
    sam->map.span_end = end;
    sam->map.span_mask = mask;
    for (int section = 0; section < SAM_SECTIONS; section++) {
        sam->map.wait_masks[section] = sam->map.ram_masks[section] & mask;
    }
}

Z80_INLINE void z80_bus_idle(z80_bus_t *bus, unsigned time)
{
    bus->clock += time;
    bus->nominal_clock += time;
}

Z80_INLINE void memory_cycle(z80_bus_t *bus, uint16_t address, unsigned length)
{
    struct sam_map *map = &bus->sam->map;
    if (UNLIKELY(bus->clock >= map->span_end)) {
        sam_begin_span(bus->sam, bus->clock);
    }
    bus->clock |= map->wait_masks[address / SAM_PAGE_SIZE];
    z80_bus_idle(bus, length);
}

Z80_INLINE z80_bus_t take_bus(struct sam *sam)
{
    uint32_t clock = sam->state.time + CLOCK_LEAD;
    return (z80_bus_t){sam, clock, clock};
}

Z80_INLINE uint32_t time_in_frame(const z80_bus_t *bus)
{
    return bus->clock - CLOCK_LEAD;
}

Z80_INLINE uint64_t wait_cycles_so_far(const z80_bus_t *bus)
{
    return bus->sam->machine.wait_cycles + (bus->clock - bus->nominal_clock);
}

/* For code outside this file, which reads the time from the machine's state. */
Z80_INLINE void publish_time(z80_bus_t *bus)
{
    bus->sam->state.time = time_in_frame(bus);
    bus->sam->machine.wait_cycles = wait_cycles_so_far(bus);
    bus->nominal_clock = bus->clock;
}

Z80_INLINE void port_cycle(z80_bus_t *bus, uint16_t port)
{
    bus->clock = port_slot(bus->clock, port);
    z80_bus_idle(bus, Z80_PORT_TIME);
    publish_time(bus);
}

Z80_INLINE uint8_t z80_bus_peek(z80_bus_t *bus, uint16_t address)
{
    return sam_peek(bus->sam, address);
}

Z80_INLINE uint8_t z80_bus_fetch(z80_bus_t *bus, intptr_t address)
{
    memory_cycle(bus, address, Z80_FETCH_TIME);
    return sam_peek(bus->sam, address);
}

Z80_INLINE uint8_t z80_bus_read(z80_bus_t *bus, uint16_t address)
{
    memory_cycle(bus, address, Z80_MEMORY_TIME);
    return sam_peek(bus->sam, address);
}

Z80_INLINE uint8_t z80_bus_read_operand(z80_bus_t *bus, intptr_t address)
{
    return z80_bus_read(bus, address);
}

static __attribute__((noinline)) void write_slowly(struct sam *sam, uint16_t address, uint8_t value,
                                                   uint32_t clock)
{
    sam->state.time = clock - CLOCK_LEAD;
    sam_write_slowly(sam, address, value);
}

/* A write shows on the screen as of the start of its machine cycle, before the wait. */
Z80_INLINE void z80_bus_write(z80_bus_t *bus, uint16_t address, uint8_t value)
{
    uint8_t *base = bus->sam->map.write[address / SAM_PAGE_SIZE];
    if (UNLIKELY(!base)) {
        write_slowly(bus->sam, address, value, bus->clock);
    } else {
        base[address] = value;
    }
    memory_cycle(bus, address, Z80_MEMORY_TIME);
}

Z80_INLINE uint8_t z80_bus_in(z80_bus_t *bus, uint16_t port)
{
    port_cycle(bus, port);
    return sam_in(bus->sam, port);
}

Z80_INLINE void z80_bus_out(z80_bus_t *bus, uint16_t port, uint8_t value)
{
    port_cycle(bus, port);
    sam_out(bus->sam, port, value);
}

Z80_INLINE void z80_bus_state_changed(z80_bus_t *bus)
{
    bus->sam->deadline = 0;
}

Z80_INLINE void z80_bus_no_operation(z80_bus_t *bus)
{
    stop_at_unvetted_zero(bus->sam);
}

Z80_INLINE void z80_bus_unused_opcode(z80_bus_t *bus, uint8_t opcode)
{
    stop_at_trap(bus->sam, opcode);
}

static unsigned outcome_at(struct sam *sam, uint16_t pc)
{
    return z80_outcome(&sam->state.cpu, &(z80_bus_t){.sam = sam}, pc);
}

unsigned sam_cpu_outcome(struct machine *machine)
{
    struct sam *sam = (struct sam *)machine;
    return outcome_at(sam, sam->state.cpu.pc);
}

__attribute__((noinline)) bool sam_stop_applies(struct sam *sam, uint16_t pc)
{
    return stop_mask_at(sam, pc) &
           (outcome_at(sam, pc) | breakpoint_in_page(sam_physical(sam, pc)));
}

/*
 * One iteration of a HALT or a block copy: the length of each machine cycle, with any idle time
 * after it. Every iteration is alike, so many can be timed at once.
 */
struct iteration {
    int count;
    unsigned lengths[4];
};

Z80_INLINE uint32_t time_iteration(const struct iteration *iteration, uint32_t mask)
{
    uint32_t clock = 0;
#pragma GCC unroll 4
    for (int i = 0; i < iteration->count; i++) {
        clock = (clock | mask) + iteration->lengths[i];
    }
    return clock;
}

/* Within a span every iteration takes the same time, so this multiplies in place of looping. */
Z80_INLINE unsigned skip_in_span(z80_bus_t *bus, const struct iteration *iteration, uint32_t mask,
                                 unsigned most)
{
    uint32_t end = smaller(bus->sam->map.span_end, bus->sam->deadline);
    uint32_t period = time_iteration(iteration, mask) & ~mask;
    if (bus->clock + period > end || most == 0) {
        return 0;
    }
    unsigned iterations = smaller((end - bus->clock) / period, most);
    bus->clock = (bus->clock & ~mask) + (iterations - 1) * period + time_iteration(iteration, mask);
    return iterations;
}

/*
 * Spends the time of up to `most` iterations that start before the deadline, and returns how many.
 * All their accesses must be to memory with the same waits as `address`.
 */
Z80_INLINE unsigned pass_iterations(z80_bus_t *bus, const struct iteration *iteration,
                                    uint16_t address, unsigned most)
{
    struct sam *sam = bus->sam;
    z80_bus_t timer = {.sam = sam, .clock = bus->clock};
    unsigned iterations = 0;
    while (iterations < most && timer.clock < sam->deadline) {
#pragma GCC unroll 4
        for (int i = 0; i < iteration->count; i++) {
            memory_cycle(&timer, address, iteration->lengths[i]);
        }
        iterations++;
        uint32_t mask = sam->map.wait_masks[address / SAM_PAGE_SIZE];
        if (mask == ONE_IN_8) {
            iterations += skip_in_span(&timer, iteration, ONE_IN_8, most - iterations);
        } else if (mask == ONE_IN_4) {
            iterations += skip_in_span(&timer, iteration, ONE_IN_4, most - iterations);
        }
    }
    bus->nominal_clock += iterations * time_iteration(iteration, 0);
    bus->clock = timer.clock;
    return iterations;
}

/* How many bytes from `address` on, in the direction of `step`, are in its section. */
static unsigned room_in_section(uint16_t address, int step)
{
    unsigned offset = address % SAM_PAGE_SIZE;
    return step > 0 ? SAM_PAGE_SIZE - offset : offset + 1;
}

/* The iteration just done may have written over its own instruction. */
static bool will_repeat(struct sam *sam, const struct z80_copy *copy)
{
    enum { LDIR = 0xB0ED, LDDR = 0xB8ED };
    return sam_peek_word(sam, copy->pc) == (copy->step > 0 ? LDIR : LDDR) &&
           !must_stop_at(sam, copy->pc);
}

static bool is_internal_ram(const struct sam *sam, uint16_t address)
{
    return sam->map.ram_masks[address / SAM_PAGE_SIZE];
}

/* How many iterations stay in plain internal RAM, and clear of the instruction itself. */
static unsigned plain_iterations(struct sam *sam, const struct z80_copy *copy)
{
    bool is_internal = is_internal_ram(sam, copy->pc) && is_internal_ram(sam, copy->source) &&
                       is_internal_ram(sam, copy->destination);
    if (!is_internal || room_in_section(copy->pc, 1) == 1 ||
        !sam->map.write[copy->destination / SAM_PAGE_SIZE] || !will_repeat(sam, copy)) {
        return 0;
    }
    unsigned room = smaller(room_in_section(copy->source, copy->step),
                            room_in_section(copy->destination, copy->step));
    int32_t code = sam_physical(sam, copy->pc);
    int32_t destination = sam_physical(sam, copy->destination);
    for (int32_t byte = code; byte <= code + 1; byte++) {
        int32_t ahead = (byte - destination) * copy->step;
        if (ahead >= 0) {
            room = smaller(room, ahead);
        }
    }
    return smaller(room, copy->iterations);
}

/* A byte at a time, as the Z80 does it, wherever the overlap makes that differ from memmove. */
static void move_bytes(uint8_t *to, const uint8_t *from, int count, int step)
{
    ptrdiff_t lead = (to - from) * step;
    if (lead > 0 && lead < count) {
        for (int i = 0; i < count; i++) {
            to[i * step] = from[i * step];
        }
    } else {
        int first = step > 0 ? 0 : 1 - count;
        memmove(to + first, from + first, count);
    }
}

__attribute__((noinline)) unsigned sam_copy_ahead(struct sam *sam, const struct z80_copy *copy)
{
    static const struct iteration iteration = {
        4,
        {Z80_FETCH_TIME, Z80_FETCH_TIME, Z80_MEMORY_TIME,
         Z80_MEMORY_TIME + Z80_COPY_IDLE_TIME + Z80_REPEAT_TIME}};
    z80_bus_t bus = take_bus(sam);
    unsigned iterations = pass_iterations(&bus, &iteration, copy->pc, plain_iterations(sam, copy));
    if (iterations > 0) {
        move_bytes(&sam->map.write[copy->destination / SAM_PAGE_SIZE][copy->destination],
                   &sam->map.read[copy->source / SAM_PAGE_SIZE][copy->source], (int)iterations,
                   copy->step);
    }
    publish_time(&bus);
    return iterations;
}

Z80_INLINE unsigned z80_bus_copy_ahead(z80_bus_t *bus, struct z80_copy copy)
{
    publish_time(bus);
    unsigned iterations = sam_copy_ahead(bus->sam, &copy);
    *bus = take_bus(bus->sam);
    return iterations;
}

Z80_INLINE void report_step(struct z80_core *core, bool is_interrupt)
{
    struct sam *sam = core->bus->sam;
    const struct machine_observer *observer = &sam->machine.observer;
    struct machine_step step = {
        .cycle = sam->state.frame_start + time_in_frame(core->bus),
        .wait_cycles = wait_cycles_so_far(core->bus),
        .pc = core->pc,
        .sp = z80_pair(core->cpu, Z80_SP),
        .physical = sam_physical(sam, core->pc),
        .opcode = sam_peek(sam, core->pc),
        .is_interrupt = is_interrupt,
    };
    bool is_counted = observer->counters && machine_count_step(observer->counters, &step);
    if (!is_counted && observer->step) {
        /* A copy, so that the usual case need not store one. */
        struct machine_step shown = step;
        publish_time(core->bus);
        core->cpu->pc = core->pc;
        observer->step(observer->context, &shown);
    }
}

/* Further iterations of a block instruction belong to the step of its first. */
Z80_INLINE bool is_repeating(const struct sam *sam, uint16_t pc)
{
    return UNLIKELY(pc == sam->state.last_pc) && sam_peek(sam, pc) == PREFIX_EXTENDED;
}

/* At least one, and then up to the deadline. */
static __attribute__((noinline)) void run_instructions(struct sam *sam)
{
    z80_bus_t bus = take_bus(sam);
    struct z80_core core = {&sam->state.cpu, &bus, sam->state.cpu.pc};
    do {
        if (!is_repeating(sam, core.pc)) {
            report_step(&core, false);
        }
        sam->state.last_pc = core.pc;
        z80_step(&core);
    } while (bus.clock < sam->deadline && !must_stop_at(sam, core.pc));
    sam->state.cpu.pc = core.pc;
    publish_time(&bus);
}

/* A halted Z80 keeps fetching from the address after the HALT. */
static void run_halted(struct sam *sam)
{
    static const struct iteration iteration = {1, {Z80_FETCH_TIME}};
    z80_bus_t bus = take_bus(sam);
    sam->state.cpu.refreshes += pass_iterations(&bus, &iteration, sam->state.cpu.pc, UINT32_MAX);
    publish_time(&bus);
}

void sam_cpu_run(struct sam *sam, uint32_t time)
{
    sam->deadline = time + CLOCK_LEAD;
    if (sam->state.cpu.is_halted) {
        run_halted(sam);
    } else if (sam->machine.observer.step) {
        run_instructions(sam);
    } else if (is_at_section_end(sam->state.cpu.pc)) {
        sam->deadline = 0;
        run_instructions(sam);
    } else {
        sam_run_fast_path(sam);
    }
}

void sam_cpu_interrupt(struct sam *sam)
{
    z80_bus_t bus = take_bus(sam);
    struct z80_core core = {&sam->state.cpu, &bus, sam->state.cpu.pc};
    report_step(&core, true);
    sam->state.last_pc = core.pc;
    z80_interrupt(&core);
    sam->state.cpu.pc = core.pc;
    publish_time(&bus);
}
