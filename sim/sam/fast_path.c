/*
 * The SAM's fast path, a threaded interpreter. Each opcode has a handler that ends by calling the
 * next opcode's handler. The optimiser turns those tail calls into jumps, and the arguments stay in
 * host registers throughout.
 *
 * The handlers run for as long as the code stays in one section and the clock in one span, so they
 * look up neither. Only those that use ports call anything: a write that needs more than a store is
 * put off until its instruction has ended.
 */

/* GCC would gather neighbouring registers into a vector to store them, which is slower. */
#ifndef __clang__
#pragma GCC optimize("no-tree-slp-vectorize")
#endif

#include "base/extremes.h"
#include "sim/sam/cpu.h"

typedef struct fast_bus z80_bus_t;
#include "sim/cpu/z80/execute.h"

/*
 * Idle loops are looked for between runs of the handlers. And without the optimiser, each
 * instruction of a run takes a stack frame.
 */
enum { LONGEST_RUN_TIME = 4 * SAM_LINE_TIME };

struct fast_bus {
    struct sam *sam;
    uint32_t clock;
    const uint8_t *code; /* indexed by the whole address */
    bool is_first_access;
};

/* An instruction starts inside the span, and is too short to pass right through the next. */
Z80_INLINE const struct sam_wait_masks *present_masks(z80_bus_t *bus)
{
    struct sam_fast_path *fast = &bus->sam->fast;
    if (!bus->is_first_access && UNLIKELY(bus->clock >= bus->sam->map.span_end)) {
        fast->masks = fast->next_masks;
    }
    bus->is_first_access = false;
    return &fast->masks;
}

Z80_INLINE uint8_t read_code(z80_bus_t *bus, intptr_t address, unsigned length)
{
    bus->clock = (bus->clock | present_masks(bus)->code) + length;
    return bus->code[address];
}

Z80_INLINE void data_cycle(z80_bus_t *bus, uint16_t address)
{
    uint32_t mask = present_masks(bus)->ram & bus->sam->map.ram_masks[address / SAM_PAGE_SIZE];
    bus->clock = (bus->clock | mask) + Z80_MEMORY_TIME;
}

Z80_INLINE void port_cycle(z80_bus_t *bus, uint16_t port)
{
    bus->clock = port_slot(bus->clock, port) + Z80_PORT_TIME;
    bus->sam->state.time = bus->clock - CLOCK_LEAD;
}

/* For after anything that may end the timeslice, or change the map and so end the span. */
Z80_INLINE void review_limit(struct sam *sam)
{
    if (UNLIKELY(sam->deadline == 0 || sam->map.span_end == 0)) {
        sam->fast.limit = 0;
    }
}

Z80_INLINE uint8_t z80_bus_peek(z80_bus_t *bus, uint16_t address)
{
    return sam_peek(bus->sam, address);
}

Z80_INLINE uint8_t z80_bus_fetch(z80_bus_t *bus, intptr_t address)
{
    return read_code(bus, address, Z80_FETCH_TIME);
}

Z80_INLINE uint8_t z80_bus_read_operand(z80_bus_t *bus, intptr_t address)
{
    return read_code(bus, address, Z80_MEMORY_TIME);
}

Z80_INLINE uint8_t z80_bus_read(z80_bus_t *bus, uint16_t address)
{
    data_cycle(bus, address);
    return sam_peek(bus->sam, address);
}

/* No instruction reads memory after it has written, so none can tell that a write was put off. */
Z80_INLINE void z80_bus_write(z80_bus_t *bus, uint16_t address, uint8_t value)
{
    struct sam_fast_path *fast = &bus->sam->fast;
    uint8_t *base = bus->sam->map.write[address / SAM_PAGE_SIZE];
    if (UNLIKELY(!base)) {
        fast->writes[fast->write_count++] = (struct sam_put_off_write){bus->clock, address, value};
        fast->limit = 0;
    } else {
        base[address] = value;
    }
    data_cycle(bus, address);
}

Z80_INLINE uint8_t z80_bus_in(z80_bus_t *bus, uint16_t port)
{
    port_cycle(bus, port);
    uint8_t value = sam_in(bus->sam, port);
    review_limit(bus->sam);
    return value;
}

Z80_INLINE void z80_bus_out(z80_bus_t *bus, uint16_t port, uint8_t value)
{
    port_cycle(bus, port);
    sam_out(bus->sam, port, value);
    review_limit(bus->sam);
}

Z80_INLINE void z80_bus_idle(z80_bus_t *bus, unsigned time)
{
    bus->clock += time;
}

Z80_INLINE void z80_bus_state_changed(z80_bus_t *bus)
{
    bus->sam->deadline = 0;
    review_limit(bus->sam);
}

Z80_INLINE void z80_bus_no_operation(z80_bus_t *bus)
{
    stop_at_unvetted_zero(bus->sam);
    review_limit(bus->sam);
}

Z80_INLINE void z80_bus_unused_opcode(z80_bus_t *bus, uint8_t opcode)
{
    stop_at_trap(bus->sam, opcode);
    review_limit(bus->sam);
}

Z80_INLINE unsigned z80_bus_copy_ahead(z80_bus_t *bus, struct z80_copy copy)
{
    struct sam *sam = bus->sam;
    if (sam->fast.write_count > 0) {
        return 0;
    }
    sam->state.time = bus->clock - CLOCK_LEAD;
    unsigned iterations = sam_copy_ahead(sam, &copy);
    bus->clock = sam->state.time + CLOCK_LEAD;
    return iterations;
}

/* Runs the opcode at `pc`, and the instructions after it. */
#define HANDLER(name) void name(struct sam *sam, intptr_t pc, uint32_t clock, const uint8_t *code)

typedef HANDLER(handler);
typedef handler *const handler_table[UINT8_MAX + 1];

static handler_table main_handlers;

Z80_INLINE void dispatch(handler_table handlers, struct z80_core *z)
{
    z80_bus_t *bus = z->bus;
    handlers[bus->code[z->pc]](bus->sam, z->pc, bus->clock, bus->code);
}

Z80_INLINE void go_on(struct z80_core *z, intptr_t from)
{
    struct sam *sam = z->bus->sam;
    const struct sam_fast_path *fast = &sam->fast;
    /* The compiler drops this from an instruction that cannot jump. */
    bool is_before_section = z->pc < from && UNLIKELY(z->pc < fast->first_pc);
    /* Without this, GCC keeps the old pc too, and shuffles registers in every handler. */
    __asm__("" : "+r"(z->pc));
    if (is_before_section || UNLIKELY(z->pc > fast->last_pc) ||
        UNLIKELY(z->bus->clock >= fast->limit) || UNLIKELY(fast->stop_masks[z->pc])) {
        z->cpu->pc = z->pc;
        sam->state.time = z->bus->clock - CLOCK_LEAD;
        return;
    }
    dispatch(main_handlers, z);
}

/* Declares the core `z`, and fetches an opcode with it. */
#define BEGIN_HANDLER(is_first)                                                                    \
    z80_bus_t bus = {sam, clock, code, .is_first_access = (is_first)};                             \
    struct z80_core core = {&sam->state.cpu, &bus, pc};                                            \
    struct z80_core *z = &core;                                                                    \
    if (is_first) {                                                                                \
        sam->state.last_pc = pc;                                                                   \
    }                                                                                              \
    __attribute__((unused)) unsigned opcode = next_opcode(z)

/* The action is as in opcodes.def. `index` is what HL stands for. */
#define DEFINE_HANDLER(name, is_first, index, number, action)                                      \
    __attribute__((unused)) static HANDLER(name)                                                   \
    {                                                                                              \
        BEGIN_HANDLER(is_first);                                                                   \
        struct z80 *cpu = z->cpu;                                                                  \
        __attribute__((unused)) uint8_t *r = cpu->registers;                                       \
        __attribute__((unused)) const struct z80_prefix prefix = {(index) != Z80_HL, (index)};     \
        __attribute__((unused)) const unsigned n = (number);                                       \
        __attribute__((unused)) uint8_t q = take_q(cpu);                                           \
        action;                                                                                    \
        go_on(z, pc);                                                                              \
    }

#define DEFINE_PREFIX_HANDLER(name, handlers)                                                      \
    static HANDLER(name)                                                                           \
    {                                                                                              \
        BEGIN_HANDLER(true);                                                                       \
        dispatch(handlers, z);                                                                     \
    }

/* What follows a prefix is another prefix, which starts an instruction of its own. */
static HANDLER(second_prefix)
{
    z80_bus_t bus = {.sam = sam, .clock = clock, .code = code};
    struct z80_core core = {&sam->state.cpu, &bus, pc};
    end_lone_prefix(&core);
    go_on(&core, pc);
}

#include "sim/sam/fast_path_handlers.h"

static struct sam_wait_masks masks_of(const struct sam *sam, unsigned section, uint32_t mask)
{
    return (struct sam_wait_masks){.ram = mask, .code = mask & sam->map.ram_masks[section]};
}

static void run_handlers(struct sam *sam)
{
    const struct sam_map *map = &sam->map;
    const struct z80 *cpu = &sam->state.cpu;
    struct sam_fast_path *fast = &sam->fast;
    uint32_t clock = sam->state.time + CLOCK_LEAD;
    unsigned section = cpu->pc / SAM_PAGE_SIZE;
    if (clock >= map->span_end) {
        sam_begin_span(sam, clock);
    }
    fast->limit = smaller(smaller(map->span_end, sam->deadline), clock + LONGEST_RUN_TIME);
    fast->masks = masks_of(sam, section, map->span_mask);
    fast->next_masks = masks_of(sam, section, map->span_mask ^ ONE_IN_4 ^ ONE_IN_8);
    fast->first_pc = (intptr_t)section * SAM_PAGE_SIZE;
    fast->last_pc = fast->first_pc + SAM_PAGE_SIZE - LONGEST_INSTRUCTION;
    fast->stop_masks = map->stop_masks[section];
    const uint8_t *code = map->read[section];
    main_handlers[code[cpu->pc]](sam, cpu->pc, clock, code);
}

/* A write shows on the screen as of the start of its machine cycle, before the wait. */
static void finish_writes(struct sam *sam)
{
    struct sam_fast_path *fast = &sam->fast;
    uint32_t time = sam->state.time;
    for (unsigned i = 0; i < fast->write_count; i++) {
        sam->state.time = fast->writes[i].clock - CLOCK_LEAD;
        sam_write_slowly(sam, fast->writes[i].address, fast->writes[i].value);
    }
    fast->write_count = 0;
    sam->state.time = time;
}

/* A cheap guess at whether the CPU is in an idle loop. It backs off while the guess is wrong. */
static void look_for_idle_loop(struct sam *sam)
{
    enum { LONGEST_PAUSE = 64 };
    struct sam_idle_watch *watch = &sam->fast.idle_watch;
    const struct z80 *cpu = &sam->state.cpu;
    uint64_t pairs = (uint64_t)z80_pair(cpu, Z80_BC) << 32 | (uint64_t)z80_pair(cpu, Z80_DE) << 16 |
                     z80_pair(cpu, Z80_HL);
    if (pairs != watch->pairs) {
        watch->pairs = pairs;
    } else if (++watch->matches > watch->pause) {
        watch->pause = sam_skip_idle_loop(sam) ? 0 : smaller(2 * watch->pause + 1, LONGEST_PAUSE);
        watch->matches = 0;
    }
}

void sam_run_fast_path(struct sam *sam)
{
    const struct sam_state *state = &sam->state;
    for (;;) {
        run_handlers(sam);
        if (sam->fast.write_count > 0) {
            finish_writes(sam);
        }
        uint16_t pc = state->cpu.pc;
        bool is_time_up = state->time + CLOCK_LEAD >= sam->deadline;
        if (is_time_up || is_at_section_end(pc) || must_stop_at(sam, pc)) {
            return;
        }
        look_for_idle_loop(sam);
    }
}
