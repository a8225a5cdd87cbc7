/*
 * Skips a loop that only waits: for an interrupt to set a flag, say, or for a key.
 *
 * One turn of the loop is tried on a copy of the CPU, through a bus that changes nothing and lists
 * the machine cycles. If that leaves the registers and memory as they were, every later turn will
 * too, until an interrupt. So all that remains is to time that list, again and again.
 */

/* This runs seldom, so small code matters more than fast code. */
#ifndef Z80_OUT_OF_LINE
#define Z80_OUT_OF_LINE
#endif

#include "base/extremes.h"
#include "sim/sam/cpu.h"

#include <string.h>

typedef struct trial_bus z80_bus_t;
#include "sim/cpu/z80/execute.h"

enum { CYCLE_LIMIT = 160, WRITE_LIMIT = 12 };

/* The most that one instruction can add to the lists. */
enum { INSTRUCTION_CYCLES = 6, INSTRUCTION_WRITES = 2 };

struct machine_cycle {
    uint16_t address;
    uint8_t length; /* with any idle time after it */
    bool is_port;
};

struct trial_write {
    int32_t physical;
    uint16_t address;
    uint8_t value;
};

/* One turn, as it is tried. */
struct trial_bus {
    struct sam *sam;
    uint16_t pc; /* of the instruction being tried */
    bool has_failed;
    unsigned fetches;
    int cycle_count;
    int write_count;
    struct machine_cycle cycles[CYCLE_LIMIT + INSTRUCTION_CYCLES];
    struct trial_write writes[WRITE_LIMIT + INSTRUCTION_WRITES]; /* each byte's last */
};

static void add_cycle(z80_bus_t *bus, uint16_t address, unsigned length, bool is_port)
{
    bus->cycles[bus->cycle_count++] = (struct machine_cycle){address, length, is_port};
}

static struct trial_write *find_write(z80_bus_t *bus, uint16_t address)
{
    for (int i = 0; i < bus->write_count; i++) {
        if (bus->writes[i].physical == sam_physical(bus->sam, address)) {
            return &bus->writes[i];
        }
    }
    return NULL;
}

Z80_INLINE uint8_t z80_bus_peek(z80_bus_t *bus, uint16_t address)
{
    const struct trial_write *write = find_write(bus, address);
    return write ? write->value : sam_peek(bus->sam, address);
}

Z80_INLINE uint8_t z80_bus_fetch(z80_bus_t *bus, intptr_t address)
{
    bus->fetches++;
    add_cycle(bus, address, Z80_FETCH_TIME, false);
    return z80_bus_peek(bus, address);
}

Z80_INLINE uint8_t z80_bus_read(z80_bus_t *bus, uint16_t address)
{
    add_cycle(bus, address, Z80_MEMORY_TIME, false);
    return z80_bus_peek(bus, address);
}

Z80_INLINE uint8_t z80_bus_read_operand(z80_bus_t *bus, intptr_t address)
{
    return z80_bus_read(bus, address);
}

/* A write may be undone later in the turn, as on the stack, unless it is being drawn or watched. */
Z80_INLINE void z80_bus_write(z80_bus_t *bus, uint16_t address, uint8_t value)
{
    add_cycle(bus, address, Z80_MEMORY_TIME, false);
    bus->has_failed |= !bus->sam->map.write[address / SAM_PAGE_SIZE];
    struct trial_write *write = find_write(bus, address);
    if (!write) {
        write = &bus->writes[bus->write_count++];
    }
    *write = (struct trial_write){sam_physical(bus->sam, address), address, value};
}

Z80_INLINE uint8_t z80_bus_in(z80_bus_t *bus, uint16_t port)
{
    uint8_t value = 0;
    add_cycle(bus, port, Z80_PORT_TIME, true);
    bus->has_failed |= !sam_peek_steady_port(bus->sam, port, &value);
    return value;
}

Z80_INLINE void z80_bus_out(z80_bus_t *bus, uint16_t port, uint8_t value)
{
    (void)port;
    (void)value;
    bus->has_failed = true;
}

Z80_INLINE void z80_bus_idle(z80_bus_t *bus, unsigned time)
{
    bus->cycles[bus->cycle_count - 1].length += time;
}

Z80_INLINE void z80_bus_state_changed(z80_bus_t *bus)
{
    bus->has_failed = true;
}

Z80_INLINE void z80_bus_no_operation(z80_bus_t *bus)
{
    bus->has_failed |= machine_stops_at_zero(&bus->sam->machine, sam_physical(bus->sam, bus->pc));
}

Z80_INLINE void z80_bus_unused_opcode(z80_bus_t *bus, uint8_t opcode)
{
    (void)opcode;
    bus->has_failed = true;
}

Z80_INLINE unsigned z80_bus_copy_ahead(z80_bus_t *bus, struct z80_copy copy)
{
    (void)copy;
    bus->has_failed = true;
    return 0;
}

/* But for PC and R. */
static bool is_same_cpu(const struct z80 *a, const struct z80 *b)
{
    return memcmp(a->registers, b->registers, sizeof a->registers) == 0 &&
           memcmp(a->alternates, b->alternates, sizeof a->alternates) == 0 && a->wz == b->wz &&
           a->residue == b->residue && a->i == b->i && a->interrupt_mode == b->interrupt_mode &&
           a->iff1 == b->iff1 && a->iff2 == b->iff2;
}

static bool is_same_memory(const z80_bus_t *bus)
{
    for (int i = 0; i < bus->write_count; i++) {
        if (bus->writes[i].value != sam_peek(bus->sam, bus->writes[i].address)) {
            return false;
        }
    }
    return true;
}

/* R counts on through the turns, so a loop that reads it or sets it is not idle. */
static bool try_turn(z80_bus_t *bus)
{
    enum { NO_VALUE_OF_R = 0x10000 };
    const struct z80 *start = &bus->sam->state.cpu;
    struct z80 cpu = *start;
    struct z80_core core = {&cpu, bus, cpu.pc};
    cpu.refreshes = NO_VALUE_OF_R;
    while (bus->cycle_count < CYCLE_LIMIT && bus->write_count < WRITE_LIMIT &&
           !stop_mask_at(bus->sam, core.pc)) {
        bus->pc = core.pc;
        z80_step(&core);
        bool has_used_r = cpu.refreshes < NO_VALUE_OF_R || (cpu.residue & Z80_RESIDUE_READ_IFF2);
        if (bus->has_failed || has_used_r) {
            return false;
        }
        if ((uint16_t)core.pc == start->pc && is_same_cpu(&cpu, start) && is_same_memory(bus)) {
            return true;
        }
    }
    return false;
}

/* This moves the map on to later spans, so the caller must put it back if the turn is not taken. */
static uint32_t end_of_turn(const z80_bus_t *bus, uint32_t clock)
{
    struct sam *sam = bus->sam;
    for (int i = 0; i < bus->cycle_count; i++) {
        const struct machine_cycle *cycle = &bus->cycles[i];
        if (clock >= sam->map.span_end) {
            sam_begin_span(sam, clock);
        }
        uint32_t mask = sam->map.wait_masks[cycle->address / SAM_PAGE_SIZE];
        clock = (cycle->is_port ? port_slot(clock, cycle->address) : clock | mask) + cycle->length;
    }
    return clock;
}

struct progress {
    uint32_t clock;
    uint32_t turns;
};

/*
 * Passes the turns that end before `end`, through lines that all have the same waits. Once a turn
 * starts at the same place in its line as an earlier one did, the time between them repeats.
 */
static struct progress pass_turns(const z80_bus_t *bus, struct progress now, uint32_t end)
{
    struct progress seen[SAM_LINE_TIME] = {0};
    for (uint32_t next; (next = end_of_turn(bus, now.clock)) < end;) {
        seen[now.clock % SAM_LINE_TIME] = now;
        now = (struct progress){next, now.turns + 1};
        struct progress earlier = seen[now.clock % SAM_LINE_TIME];
        uint32_t period = earlier.clock ? now.clock - earlier.clock : 0;
        if (period > 0) {
            uint32_t repeats = (end - 1 - now.clock) / period;
            now.turns += repeats * (now.turns - earlier.turns);
            now.clock += repeats * period;
        }
    }
    return now;
}

/* Where the lines stop having the waits of the one that the clock is in. */
static uint32_t end_of_like_lines(uint32_t clock)
{
    enum { TOP = SAM_FIRST_DISPLAY_LINE * SAM_LINE_TIME };
    enum { BOTTOM = TOP + SAM_DISPLAY_LINES * SAM_LINE_TIME };
    if (clock < TOP) {
        return TOP;
    }
    return clock < BOTTOM ? BOTTOM : UINT32_MAX;
}

bool sam_skip_idle_loop(struct sam *sam)
{
    z80_bus_t bus = {.sam = sam};
    if (!try_turn(&bus)) {
        return false;
    }
    struct progress now = {.clock = sam->state.time + CLOCK_LEAD};
    for (;;) {
        now = pass_turns(&bus, now, smaller(end_of_like_lines(now.clock), sam->deadline));
        sam_begin_span(sam, now.clock);
        uint32_t next = end_of_turn(&bus, now.clock);
        if (next >= sam->deadline) {
            break;
        }
        now = (struct progress){next, now.turns + 1};
    }
    sam_begin_span(sam, now.clock);
    sam->state.time = now.clock - CLOCK_LEAD;
    sam->state.cpu.refreshes += now.turns * bus.fetches;
    return true;
}
