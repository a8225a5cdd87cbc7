/*
 * The call stack, inferred from the program counter and the stack pointer alone.
 *
 * A call or an interrupt starts a routine, and we record where its return address is stored. The
 * routine ends when a return takes its address from there, whatever the stack pointer did
 * meanwhile. It also ends if it has dropped that address and control is back in a caller's code.
 * docs/profiling.md has the rules for jumps.
 */
#ifndef TWIN8_VERIFY_PROFILE_CALL_STACK_H
#define TWIN8_VERIFY_PROFILE_CALL_STACK_H

#include "sim/cpu/profile_counters.h"
#include "verify/source/code.h"

static inline void cost_add(struct cost *sum, struct cost more)
{
    sum->cycles += more.cycles;
    sum->waits += more.waits;
    sum->instructions += more.instructions;
}

static inline struct cost cost_between(struct cost start, struct cost end)
{
    return (struct cost){end.cycles - start.cycles, end.waits - start.waits,
                         end.instructions - start.instructions};
}

/* What a routine has cost. */
struct account {
    uint64_t calls;
    struct cost own;           /* for the profile to fill in */
    uint64_t inclusive_cycles; /* with all that it calls, but not what interrupts it */
    uint64_t running_cycles;   /* its own so far, for those who cannot wait for `own` */
    uint64_t waiting_cycles;   /* of those: see waiting.h */
    uint64_t frame_cycles;     /* inclusive, in the TV frame in progress */
    uint64_t worst_frame_cycles;
    uint64_t worst_frame;
};

struct routine {
    const char *name;
    size_t number; /* in order of first sight */
    struct location entry;
    bool is_interrupt; /* an interrupt has led straight to it */
    struct account account;
    struct routine *next_here; /* the next routine that has started at the same byte */
};

/* An arc of the call graph: the calls from one instruction to one routine. */
struct arc {
    struct routine *callee;
    uint64_t calls;
    struct cost cost;
    struct arc *next;
};

/* What is known of one byte of the machine, while it holds one section's code. */
struct code_byte {
    uint32_t section;
    struct code_byte *overlay;  /* the same byte in another section */
    struct profile_site *sites; /* for the profile */
    struct routine *routines;   /* that begin here */
    struct routine *owner;      /* the first to run an instruction here */
};

enum activation_kind { BY_JUMP, BY_CALL, BY_INTERRUPT };

struct activation {
    struct routine *routine;
    enum activation_kind kind;
    struct location from;
    bool is_outermost;   /* it is not a recursive call, so its time counts as inclusive */
    int32_t return_slot; /* the physical address of its return address */
    uint16_t outer_sp;   /* before that was pushed */
    struct arc *arc;     /* or NULL */
    struct cost since;   /* the totals when it was last charged, plus interrupts since */
    uint64_t cycle;      /* at which it began */
};

enum { CALL_DEPTH_LIMIT = 256, BYTES_PER_BLOCK = 256 };

/* The owner sets the first four members, and zeroes the rest. */
struct call_stack {
    struct machine *machine;
    struct source_map *map;
    struct arena *arena;
    const struct cost *totals; /* the caller advances this by each instruction's cost */

    struct routine *running; /* NULL before the first instruction */
    uint64_t running_since;
    uint64_t interrupt_count;
    VECTOR(struct routine *) routines;
    VECTOR(struct code_byte *) blocks; /* of code bytes; each is NULL until it is needed */
    size_t depth;
    struct activation activations[CALL_DEPTH_LIMIT];
};

/* Control passing other than to the next instruction. */
struct control_transfer {
    const struct location *from;
    struct location to;
    uint16_t sp_before;
    uint16_t sp;
    enum instruction_flow flow;
    struct arc **arcs; /* the list of the instruction at `from` */
};

struct code_byte *call_stack_add_block(struct call_stack *stack, size_t number);
struct code_byte *call_stack_find_overlay(struct call_stack *stack, struct code_byte *code,
                                          uint32_t section);

static inline struct code_byte *call_stack_byte(struct call_stack *stack, struct location location)
{
    /* Even blocks are for RAM, and odd ones for ROM. */
    size_t key = location.physical < 0 ? -1 - location.physical : location.physical;
    size_t number = 2 * (key / BYTES_PER_BLOCK) + (location.physical < 0);
    struct code_byte *block = number < stack->blocks.count ? stack->blocks.items[number] : NULL;
    struct code_byte *code =
        (block ? block : call_stack_add_block(stack, number)) + key % BYTES_PER_BLOCK;
    return code->section == location.section
               ? code
               : call_stack_find_overlay(stack, code, location.section);
}

/* How many bytes have been pushed. A 6502's stack wraps within its page. */
static inline int stack_growth(uint16_t sp_before, uint16_t sp)
{
    return (int8_t)(sp_before - sp);
}

void call_stack_begin(struct call_stack *stack, struct location entry);

/* Ends the call whose return address was there, if any. Otherwise the return is to be followed. */
bool call_stack_return(struct call_stack *stack, uint16_t sp_before);
void call_stack_follow(struct call_stack *stack, const struct control_transfer *transfer);
void call_stack_interrupt(struct call_stack *stack, const struct control_transfer *transfer);

/* Whether a call that has not ended was made with this stack pointer. */
bool call_stack_has_call_from(const struct call_stack *stack, uint16_t sp);

/*
 * Call this when the running routine reaches an instruction that another ran first. It ends the
 * routine if that has gone back to the code that jumped to it, or has dropped its return address
 * and gone back to a caller's code.
 */
void call_stack_check(struct call_stack *stack, struct location location, uint16_t sp);

/* If the stack is very deep, drops calls whose return addresses are gone. Call it each frame. */
void call_stack_forget_abandoned(struct call_stack *stack, uint16_t sp);

/* Brings every routine's and arc's costs up to date. */
void call_stack_settle(struct call_stack *stack);

void call_stack_free(struct call_stack *stack);

#endif
