/*
 * The 6502 at full speed. Each opcode is a function that ends by calling the next opcode's: an
 * optimiser makes jumps of those calls, and keeps their arguments in registers. Dummy accesses are
 * only counted, and nothing polls for interrupts.
 */
#include "sim/cpu/m6502.h"

#include <stddef.h>

struct sprint;

/* Runs the instruction at `pc` and those after it. Returns whether it ended by declining one. */
#define HANDLER(name)                                                                              \
    bool name(const struct sprint *sprint, const uint8_t *pc, struct m6502 *cpu,                   \
              struct m6502_memory *memory, int64_t cycles_left)
#define CALL(function) function(sprint, pc, cpu, memory, cycles_left)

typedef HANDLER(handler);

struct sprint {
    handler *const *handlers;
    handler *const *model_handlers; /* the same, unless instructions are being announced */
    const uint8_t *address_zero;    /* where the code's address 0 would be */
    const uint8_t *code_limit;      /* from here on, a whole instruction might not fit */
    const uint8_t *code_start;
    uintptr_t code_to_breakpoint; /* the distance from an opcode to its flag */
    uint64_t last_cycle;          /* at which an instruction may start */
    const struct m6502_course *course;
};

/* One instruction's view. It has its own pc and time, to be dropped if it is declined. */
struct core {
    struct m6502 *cpu;
    struct m6502_registers *r;
    bool interrupt_is_due; /* never */
    const struct sprint *sprint;
    struct m6502_memory *memory;
    const uint8_t *pc;
    unsigned cycles;
    bool has_left_code;
};

#include "sim/cpu/m6502_instructions.h"

enum {
    LONGEST_OPERAND_BYTES = 2,
    HOST_CALL_OPCODE = 0x02,
    /* Without the optimiser every instruction takes a stack frame, so a sprint must be short. */
    LONGEST_SPRINT_CYCLES = 4096,
};

INLINE unsigned core_pc(const struct core *core)
{
    return core->pc - core->sprint->address_zero;
}

INLINE void core_jump(struct core *core, unsigned address)
{
    core->pc = core->sprint->address_zero + (uint16_t)address;
    core->has_left_code = core->pc < core->sprint->code_start;
}

INLINE void core_branch(struct core *core, int distance)
{
    core->pc += distance;
    core->has_left_code = core->pc < core->sprint->code_start;
}

INLINE uint8_t bus_fetch(struct core *core)
{
    core->cycles++;
    return *core->pc++;
}

INLINE unsigned bus_fetch_word(struct core *core)
{
    const uint8_t *bytes = core->pc;
    core->cycles += 2;
    core->pc += 2;
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

INLINE int32_t locate(const int32_t *map, struct operand operand)
{
    return operand.is_low ? (int32_t)operand.address : m6502_locate(map, operand.address);
}

INLINE uint8_t bus_read(struct core *core, struct operand operand)
{
    core->cycles++;
    return core->memory->bytes[(uint32_t)locate(core->memory->reads, operand)];
}

INLINE void bus_write(struct core *core, struct operand operand, uint8_t value)
{
    core->cycles++;
    core->memory->bytes[(uint32_t)locate(core->memory->writes, operand)] = value;
}

/*
 * A dummy access is never checked against the map. It is to the code, to low memory, to an operand
 * that has been checked, or to the 256 bytes before an indexed operand.
 */
INLINE void bus_dummy_read_if(struct core *core, bool condition, unsigned address)
{
    (void)address;
    core->cycles += condition;
}

INLINE void bus_dummy_write(struct core *core, struct operand operand, uint8_t value)
{
    (void)value;
    dummy_read(core, operand.address);
}

INLINE bool can_read(const struct core *core, struct operand operand)
{
    return !RARELY(locate(core->memory->reads, operand) < 0);
}

INLINE bool can_write(const struct core *core, struct operand operand)
{
    return !RARELY(locate(core->memory->writes, operand) < 0);
}

INLINE bool can_load_flags(const struct core *core, uint8_t flags)
{
    return !RARELY(core->cpu->irq && !(flags & M6502_FLAG_I));
}

INLINE bool can_break(void)
{
    return false;
}

static HANDLER(stop)
{
    (void)memory;
    cpu->pc = pc - sprint->address_zero;
    cpu->cycle = sprint->last_cycle - cycles_left;
    return false;
}

static __attribute__((noinline)) HANDLER(decline)
{
    return !CALL(stop);
}

static HANDLER(announce)
{
    CALL(stop);
    sprint->course->announce(sprint->course->context);
    return CALL(sprint->model_handlers[*pc]);
}

INLINE HANDLER(go_on)
{
    if (RARELY(cycles_left < 0) || RARELY(pc >= sprint->code_limit)) {
        return CALL(stop);
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): one addition, where an index would need two */
    if (RARELY(*(const uint8_t *)((uintptr_t)pc + sprint->code_to_breakpoint))) {
        return CALL(stop);
    }
    return CALL(sprint->handlers[*pc]);
}

/* Most handlers fit one line of the host's cache, and run markedly faster if they start on it. */
#define DEFINE_HANDLER(name, meaning)                                                              \
    static __attribute__((aligned(64))) HANDLER(name)                                              \
    {                                                                                              \
        struct core *core = &(struct core){.cpu = cpu,                                             \
                                           .r = &cpu->registers,                                   \
                                           .sprint = sprint,                                       \
                                           .memory = memory,                                       \
                                           .pc = pc + 1,                                           \
                                           .cycles = 1};                                           \
        if (!(meaning)) {                                                                          \
            return CALL(decline);                                                                  \
        }                                                                                          \
        pc = core->pc;                                                                             \
        cycles_left -= core->cycles;                                                               \
        return RARELY(core->has_left_code) ? CALL(stop) : CALL(go_on);                             \
    }
#define BOTH(opcode, meaning) DEFINE_HANDLER(both_##opcode, meaning)
#define NMOS(opcode, meaning) DEFINE_HANDLER(nmos_##opcode, meaning)
#define CMOS(opcode, meaning) DEFINE_HANDLER(cmos_##opcode, meaning)
#include "sim/cpu/m6502_opcodes.def"
#undef BOTH
#undef NMOS
#undef CMOS

/* These tables decline every opcode, then make exceptions. */
#pragma GCC diagnostic ignored "-Woverride-init"

#define BOTH(opcode, meaning) [opcode] = both_##opcode,
#define NMOS(opcode, meaning) [opcode] = nmos_##opcode,
#define CMOS(opcode, meaning)
static handler *const nmos_handlers[256] = {
    [0 ... 255] = decline,
#include "sim/cpu/m6502_opcodes.def"
};
#undef NMOS
#undef CMOS

#define NMOS(opcode, meaning)
#define CMOS(opcode, meaning) [opcode] = opcode == HOST_CALL_OPCODE ? decline : cmos_##opcode,
static handler *const cmos_handlers[256] = {
    [0 ... 255] = decline,
#include "sim/cpu/m6502_opcodes.def"
};

static handler *const announcers[256] = {[0 ... 255] = announce};

bool m6502_sprint(struct m6502 *cpu, const struct m6502_course *course)
{
    struct m6502_memory *memory = course->memory;
    const uint8_t *address_zero = &memory->bytes[memory->reads[cpu->pc >> M6502_PAGE_BITS]];
    handler *const *handlers = cpu->model == M6502_MODEL_NMOS ? nmos_handlers : cmos_handlers;
    int64_t cycles_left =
        (course->cycles < LONGEST_SPRINT_CYCLES ? (int64_t)course->cycles : LONGEST_SPRINT_CYCLES) -
        1;
    const struct sprint *sprint = &(struct sprint){
        .handlers = course->announce ? announcers : handlers,
        .model_handlers = handlers,
        .address_zero = address_zero,
        .code_limit = address_zero + course->code_end - LONGEST_OPERAND_BYTES,
        .code_start = address_zero + course->code_start,
        .code_to_breakpoint = (uintptr_t)course->breakpoints - (uintptr_t)address_zero,
        .last_cycle = cpu->cycle + cycles_left,
        .course = course,
    };
    const uint8_t *pc = address_zero + cpu->pc;
    return pc >= sprint->code_limit || CALL(handlers[*pc]);
}
