/* One step of a replay, kept in case it proves to be to blame. */
#ifndef TWIN8_VERIFY_CHECKS_REPLAYED_STEP_H
#define TWIN8_VERIFY_CHECKS_REPLAYED_STEP_H

#include "verify/checks/step.h"
#include "verify/run/history.h"

/* The CPU has run on from one routine into another, in a call that is still under way. */
struct fall_through {
    const struct program_line *from; /* NULL if it has not */
    const struct program_symbol *into;
    uint64_t frame;
    unsigned count; /* of the times that it had happened by then */
};

/* An instruction that ran, or an interrupt that came before it. */
struct replayed_step {
    bool has_happened;
    bool is_interrupt;
    bool is_in_firmware; /* then `location` is the program's last instruction before it */
    bool is_branch;
    bool is_jump; /* with no condition, to an address that it holds */
    enum stack_effect stack;
    struct location location;
    struct run_mark mark;
    uint16_t sp;
    uint8_t pair; /* the enum cpu_byte that is pushed or pulled */
    struct operand operand;
    int32_t operand_physical;
    struct fall_through fall_through;
};

/* How many bytes it has pushed, given SP after it. */
static inline int step_pushed(const struct sanitizer *sanitizer, const struct replayed_step *step,
                              uint16_t sp)
{
    enum { MOST_BYTES_PUSHED = 3 };
    int count = (step->sp - sp) & (sanitizer->is_z80 ? UINT16_MAX : UINT8_MAX);
    return count <= MOST_BYTES_PUSHED && step->stack != STACK_LOAD ? count : 0;
}

/* How many bytes it has written through its operand. It must be the last that has run. */
static inline uint16_t step_written(const struct sanitizer *sanitizer,
                                    const struct replayed_step *step)
{
    struct operand operand = step->operand;
    if (!operand.is_written) {
        return 0;
    }
    return operand.step ? (pair_value(sanitizer, BYTE_E) - operand.address) * operand.step
                        : operand.length;
}

static inline uint16_t step_written_address(const struct replayed_step *step, int number)
{
    return step->operand.address + (step->operand.step < 0 ? -number : number);
}

#endif
