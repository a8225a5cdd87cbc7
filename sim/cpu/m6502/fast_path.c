/*
 * The 6502's fast path, a threaded interpreter. Each opcode has a handler that ends by calling the
 * next opcode's handler. The optimiser turns those tail calls into jumps, and the arguments stay in
 * host registers throughout.
 *
 * We do not check after each instruction that pc is still inside the code. No instruction has more
 * bytes than cycles, so if fewer cycles are left than bytes of code, straight-line code must run
 * out of cycles first. Only a jump has to check again.
 */

/* GCC would gather the flags into a vector to store them, which is slower for every reader. */
#ifndef __clang__
#pragma GCC optimize("no-tree-slp-vectorize")
#endif

#include "sim/cpu/m6502/m6502.h"

#include "base/extremes.h"
#include "sim/cpu/m6502/fast_path_core.h"
#include "sim/cpu/m6502/outcome.h"
#include "sim/cpu/m6502/successors.h"
#include "sim/cpu/profile_counters.h"

#include <string.h>

/*
 * Runs the instruction at `pc` and those after it. Returns whether it ended by declining one. `pc`
 * is a host pointer, and adding `to_breakpoint` to it gives the address of its breakpoint.
 */
#define PARAMETERS                                                                                 \
    struct m6502_memory *memory, uintptr_t to_breakpoint, struct m6502 *cpu, const uint8_t *pc,    \
        intptr_t cycles_left
#define ARGUMENTS memory, to_breakpoint, cpu, pc, cycles_left
#define HANDLER(name) bool name(PARAMETERS)
#define CALL(function) function(ARGUMENTS)

typedef HANDLER(handler);

struct m6502_opcodes {
    handler *handlers[256];
};

struct model_opcodes {
    struct m6502_opcodes plain; /* used in place of `flat` when there are no breakpoints */
    struct m6502_opcodes flat;
    struct m6502_opcodes mapped; /* used in place of `flat` when profiling or watching writes */
    struct m6502_opcodes profiled;
};

static const struct model_opcodes nmos_opcodes;

/*
 * The rare ways out of a handler. They are called through pointers so that the compiler cannot
 * specialise them, which would make every handler shuffle its registers.
 */
struct m6502_exits {
    handler *stop;
    handler *stop_if_due;
    handler *check_position;
    handler *announce;
};

enum {
    LONGEST_OPERAND_BYTES = 2,
    HOST_CALL_OPCODE = 0x02, /* left to the caller, whose firmware may use it as a trap */
    /* Without the optimiser each instruction takes a stack frame, so a run must be short. */
    LONGEST_RUN_CYCLES = 4096,
};

INLINE void note_position(struct m6502 *cpu, const uint8_t *pc, intptr_t cycles_left)
{
    cpu->pc = pc - cpu->fast.address_zero;
    cpu->cycle = cpu->fast.last_cycle - cycles_left;
    if (cpu->fast.counters) {
        /* the time is in the counters' `accesses` */
        cpu->fast.counters->totals.cycles = cpu->cycle;
    }
}

static HANDLER(announce)
{
    const struct m6502_fast_state *fast = &cpu->fast;
    note_position(cpu, pc, cycles_left);
    fast->run->announce(fast->run->context);
    return CALL(fast->opcodes->handlers[*pc]);
}

static HANDLER(stop)
{
    (void)memory;
    (void)to_breakpoint;
    note_position(cpu, pc, cycles_left);
    return false;
}

static HANDLER(decline)
{
    return !CALL(stop);
}

INLINE uint8_t breakpoint_at(const uint8_t *pc, uintptr_t to_breakpoint)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): one addition, where an index would need two */
    return *(const uint8_t *)((uintptr_t)pc + to_breakpoint);
}

INLINE HANDLER(dispatch)
{
    handler *next = (handler *)cpu->dispatch[*pc];
    return CALL(next);
}

static HANDLER(stop_if_due)
{
    if (cycles_left < 0 || (breakpoint_at(pc, to_breakpoint) & m6502_outcome(cpu, *pc))) {
        return CALL(stop);
    }
    return CALL(dispatch);
}

INLINE HANDLER(go_on)
{
    /* Without this, GCC keeps the old pc too, and shuffles registers in every handler. */
    __asm__("" : "+r"(pc));
    if (RARELY(cycles_left < 0) || RARELY(breakpoint_at(pc, to_breakpoint))) {
        return CALL(cpu->fast.exits->stop_if_due);
    }
    return CALL(dispatch);
}

/* A loop over these would be unrolled too late for GCC to make its calls direct. */
#define TRY_SUCCESSOR(index)                                                                       \
    if (m6502_successors[opcode][index] != 0 && *pc == m6502_successors[opcode][index]) {          \
        return CALL(nmos_opcodes.plain.handlers[m6502_successors[opcode][index]]);                 \
    }

/*
 * As go_on(), for a run with no breakpoints. In a large program, the host predicts a few
 * comparisons with the opcode's likely successors much better than one jump that could go anywhere.
 * In a small loop they cost about as much as looking for a breakpoint, so no handler does both.
 */
INLINE bool go_on_plainly(uint8_t opcode, PARAMETERS)
{
    __asm__("" : "+r"(pc));
    if (RARELY(cycles_left < 0)) {
        return CALL(cpu->fast.exits->stop_if_due);
    }
    TRY_SUCCESSOR(0)
    TRY_SUCCESSOR(1)
    TRY_SUCCESSOR(2)
    TRY_SUCCESSOR(3)
    return CALL(dispatch);
}

static HANDLER(check_position)
{
    return cpu->fast.code_limit - pc <= cycles_left ? CALL(stop) : CALL(go_on);
}

INLINE bool go_on_after_jump(const core_t *core, bool is_plain, PARAMETERS)
{
    enum { HAS_NO_SUCCESSORS = 0 };
    const struct m6502_fast_state *fast = &cpu->fast;
    if (RARELY(cycles_left < 0) || (!core->is_in_same_page && RARELY(pc < fast->code_start))) {
        return CALL(fast->exits->stop);
    }
    if (RARELY(pc >= fast->safe_limit)) {
        return CALL(fast->exits->check_position);
    }
    return is_plain ? go_on_plainly(HAS_NO_SUCCESSORS, ARGUMENTS) : CALL(go_on);
}

/*
 * The device has moved the CPU's time on, and may have brought an event nearer. The arguments are
 * made afresh, which is quicker than keeping them through its call.
 */
INLINE bool go_on_after_device(struct m6502 *cpu, uintptr_t length)
{
    const struct m6502_fast_state *fast = &cpu->fast;
    intptr_t cycles_left = fast->last_cycle - (int64_t)cpu->cycle;
    if (RARELY(cycles_left < 0)) {
        cpu->pc += length;
        return false;
    }
    const uint8_t *pc = fast->address_zero + cpu->pc + length;
    return go_on(fast->run->memory, fast->to_breakpoint, cpu, pc, cycles_left);
}

/* The barrier stops GCC from adding early, and so keeping two pcs in registers. */
INLINE const uint8_t *pc_after(const core_t *core)
{
    const uint8_t *pc = core->pc;
    if (!core->has_jumped) {
        __asm__ volatile("" : "+r"(pc) : : "memory");
    }
    return pc + core->length;
}

/* The profiler has already chosen the counter of an instruction that was announced to it. */
INLINE void charge_announced(const core_t *core)
{
    struct profile_counters *counters = core->cpu->fast.counters;
    if (counters) {
        counters->current->accesses += core->cycles;
    }
}

/* Few counters depend on S. The first test saves the others from loading it. */
INLINE bool can_count(const struct m6502 *cpu, const struct instruction_counter *counter,
                      uint8_t opcode)
{
    const struct profile_counters *counters = cpu->fast.counters;
    if (!RARELY(!counters_can_count(counters, counter, opcode, COUNTER_ANY))) {
        return true;
    }
    return counters_can_count(counters, counter, opcode, M6502_STACK_PAGE + cpu->registers.s);
}

/* Counts an instruction that has run without being announced. */
INLINE void count_instruction(const core_t *core, struct profile_counters *counters,
                              struct instruction_counter *counter, unsigned sp_before)
{
    counters_move_to(counters, counter);
    counter->accesses += core->cycles;
    if (core->has_jumped) {
        counters->sp = sp_before;
    }
}

/* Most handlers fit in one cache line of the host, and run faster if they are aligned to one. */
#define ALIGNED_HANDLER(name) static __attribute__((aligned(64), noinline)) HANDLER(name)

/* Runs the instruction as `core` and moves past it, or hands it on if it is declined. */
#define RUN_OR_ELSE(reach, meaning, otherwise)                                                     \
    core_t state = begin_instruction(memory, cpu, pc, reach);                                      \
    core_t *core = &state;                                                                         \
    if (!(meaning)) {                                                                              \
        return CALL(otherwise);                                                                    \
    }                                                                                              \
    pc = pc_after(core);                                                                           \
    cycles_left -= core->cycles

#define GO_ON() (core->has_jumped ? go_on_after_jump(core, false, ARGUMENTS) : CALL(go_on))

/*
 * Each opcode is compiled into five handlers. What the first two cannot do they pass on to _mapped,
 * and that to _device, so the common case stays tiny:
 *
 *   _flat      memory that needs no map: one comparison
 *   _plain     as _flat, but it looks for its successors and not for a breakpoint
 *   _mapped    any memory in the map; also checks for watched addresses
 *   _device    a single access to a device
 *   _profiled  as _mapped, and counts the instruction for the profiler
 */
#define DEFINE_HANDLERS(name, opcode, meaning)                                                     \
    static __attribute__((noinline)) HANDLER(name##_device)                                        \
    {                                                                                              \
        core_t state = begin_instruction(memory, cpu, pc, REACH_DEVICE);                           \
        core_t *core = &state;                                                                     \
        (void)to_breakpoint;                                                                       \
        note_position(cpu, pc, cycles_left);                                                       \
        if (!(meaning)) {                                                                          \
            return true;                                                                           \
        }                                                                                          \
        return go_on_after_device(cpu, core->length);                                              \
    }                                                                                              \
    ALIGNED_HANDLER(name##_mapped)                                                                 \
    {                                                                                              \
        RUN_OR_ELSE(REACH_MAPPED, meaning, name##_device);                                         \
        charge_announced(core);                                                                    \
        return GO_ON();                                                                            \
    }                                                                                              \
    ALIGNED_HANDLER(name##_flat)                                                                   \
    {                                                                                              \
        RUN_OR_ELSE(REACH_FLAT, meaning, name##_mapped);                                           \
        return GO_ON();                                                                            \
    }                                                                                              \
    ALIGNED_HANDLER(name##_plain)                                                                  \
    {                                                                                              \
        RUN_OR_ELSE(REACH_FLAT, meaning, name##_mapped);                                           \
        return core->has_jumped ? go_on_after_jump(core, true, ARGUMENTS)                          \
                                : go_on_plainly(opcode, ARGUMENTS);                                \
    }                                                                                              \
    ALIGNED_HANDLER(name##_profiled)                                                               \
    {                                                                                              \
        struct profile_counters *counters = cpu->fast.counters;                                    \
        struct instruction_counter *counter = counters->by_address[pc - cpu->fast.address_zero];   \
        if (!can_count(cpu, counter, opcode)) {                                                    \
            return CALL(cpu->fast.exits->announce);                                                \
        }                                                                                          \
        unsigned sp = M6502_STACK_PAGE + cpu->registers.s;                                         \
        RUN_OR_ELSE(REACH_MAPPED, meaning, cpu->fast.exits->announce);                             \
        count_instruction(core, counters, counter, sp);                                            \
        return GO_ON();                                                                            \
    }
#define BOTH(opcode, meaning) DEFINE_HANDLERS(both_##opcode, opcode, meaning)
#define NMOS(opcode, meaning) DEFINE_HANDLERS(nmos_##opcode, opcode, meaning)
#define CMOS(opcode, meaning) DEFINE_HANDLERS(cmos_##opcode, opcode, meaning)
#include "sim/cpu/m6502/opcodes.def"
#undef BOTH
#undef NMOS
#undef CMOS

/* These decline every opcode, then make exceptions. */
#pragma GCC diagnostic ignored "-Woverride-init"
#define ROW(opcodes, for_plain, for_flat, for_mapped, for_profiled)                                \
    .plain.handlers[opcodes] = for_plain, .flat.handlers[opcodes] = for_flat,                      \
    .mapped.handlers[opcodes] = for_mapped, .profiled.handlers[opcodes] = for_profiled,
#define DECLINE(opcodes) ROW(opcodes, decline, decline, decline, announce)
#define ENTER(opcode, name) ROW(opcode, name##_plain, name##_flat, name##_mapped, name##_profiled)

/* clang-format off */
#define BOTH(opcode, meaning) ENTER(opcode, both_##opcode)
#define NMOS(opcode, meaning) ENTER(opcode, nmos_##opcode)
#define CMOS(opcode, meaning)
static const struct model_opcodes nmos_opcodes = {
    DECLINE(0 ... 255)
#include "sim/cpu/m6502/opcodes.def"
};
#undef NMOS
#undef CMOS

#define NMOS(opcode, meaning)
#define CMOS(opcode, meaning) ENTER(opcode, cmos_##opcode)
static const struct model_opcodes cmos_opcodes = {
    DECLINE(0 ... 255)
#include "sim/cpu/m6502/opcodes.def"
    DECLINE(HOST_CALL_OPCODE)
};
/* clang-format on */

/* Chooses the table that handlers dispatch through. It is copied only when the choice changes. */
static void choose_dispatch(struct m6502 *cpu, const struct model_opcodes *model)
{
    static const struct m6502_opcodes announced = {{[0 ... 255] = announce}};
    const struct m6502_opcodes *table = cpu->fast.opcodes;
    if (cpu->fast.run->announce) {
        table = cpu->fast.counters ? &model->profiled : &announced;
    }
    if (cpu->dispatch_original != table) {
        cpu->dispatch_original = table;
        memcpy(cpu->dispatch, table->handlers, sizeof cpu->dispatch);
    }
}

void m6502_prepare_fast_path(struct m6502 *cpu, const struct m6502_fast_run *run)
{
    static const struct m6502_exits exits = {stop, stop_if_due, check_position, announce};
    const struct model_opcodes *model =
        cpu->model == M6502_MODEL_NMOS ? &nmos_opcodes : &cmos_opcodes;
    bool is_plain = run->ignores_breakpoints && !run->announce;
    const struct m6502_opcodes *quickest = is_plain ? &model->plain : &model->flat;
    cpu->fast = (struct m6502_fast_state){
        .run = run,
        .opcodes = run->watched || run->counters ? &model->mapped : quickest,
        .exits = &exits,
        .counters = run->counters,
    };
    choose_dispatch(cpu, model);
}

bool m6502_run_fast(struct m6502 *cpu, const struct m6502_code *code, const uint8_t *breakpoints,
                    uint64_t cycles)
{
    struct m6502_fast_state *fast = &cpu->fast;
    const uint8_t *pc = code->address_zero + cpu->pc;
    fast->address_zero = code->address_zero;
    fast->code_start = code->address_zero + code->start;
    fast->code_limit = code->address_zero + code->end - LONGEST_OPERAND_BYTES;
    intptr_t cycles_left =
        smaller(fast->code_limit - pc, (int64_t)earlier(cycles, LONGEST_RUN_CYCLES)) - 1;
    if (cycles_left < 0) {
        return true;
    }
    fast->safe_limit = fast->code_limit - cycles_left;
    fast->required_flags = cpu->irq ? M6502_FLAG_I : 0;
    fast->last_cycle = (int64_t)cpu->cycle + cycles_left;
    struct m6502_memory *memory = fast->run->memory;
    uintptr_t to_breakpoint = (uintptr_t)breakpoints - (uintptr_t)code->address_zero;
    fast->to_breakpoint = to_breakpoint;
    return CALL(fast->opcodes->handlers[*pc]);
}

void m6502_end_fast_run(struct m6502 *cpu)
{
    static const struct m6502_opcodes stopped = {{[0 ... 255] = stop}};
    cpu->dispatch_original = &stopped;
    memcpy(cpu->dispatch, stopped.handlers, sizeof cpu->dispatch);
}
