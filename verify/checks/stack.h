/* How the sanitizer follows the stack. */
#ifndef TWIN8_VERIFY_CHECKS_STACK_H
#define TWIN8_VERIFY_CHECKS_STACK_H

#include "verify/checks/memory.h"

/* jump_for_call.c */

/* The present instruction may be a jump. */
void jump_for_call_note(struct sanitizer *sanitizer);

/* A return takes the address that was on top of the stack at the noted jump. */
void jump_for_call_check(struct sanitizer *sanitizer, uint16_t target, bool has_caller);

/* stack.c */

enum { STACK_BOTTOM_6502 = 0x100 };

static inline void stack_push(struct sanitizer *sanitizer, uint16_t address, shadow_t value)
{
    struct stack_state *stack = &sanitizer->state.stack;
    shadow_t *cell = cell_at(sanitizer, address);
    shadow_t shadow = value | SHADOW_PUSHED | stack->lap;
    bool overruns =
        *cell & SHADOW_OVERRAN || (*cell & (SHADOW_WRITTEN | SHADOW_PUSHED)) == SHADOW_WRITTEN;
    if (overruns && stack->has_calls) {
        shadow |= SHADOW_OVERRAN;
    }
    if (RARELY(address == STACK_BOTTOM_6502) && !sanitizer->is_z80) {
        stack->has_wrapped |= ++stack->wraps > 0;
        stack->lap = (stack->lap + (UINT64_C(1) << SHADOW_LAP_SHIFT)) & SHADOW_LAP;
    }
    if (RARELY(*cell & SHADOW_GUARDED)) {
        memory_write_guarded(sanitizer, address, shadow);
    } else {
        shadow_memory_put(&sanitizer->memory, cell, shadow);
    }
}

/* Pushes that hold no calls are a quick way to write, and are aimed at where they began. */
static inline void stack_push_register(struct sanitizer *sanitizer, uint16_t address,
                                       shadow_t value, enum cpu_byte name)
{
    const struct stack_state *stack = &sanitizer->state.stack;
    if (RARELY(shadow_is_discarded(value))) {
        value = SHADOW_CONSTANT; /* it was only borrowed, to reach the arguments under it */
    }
    if (shadow_is_set(value)) {
        value |= stack->has_calls || !stack->is_loaded
                     ? shadow_of_tag(name)
                     : SHADOW_STRAY | shadow_of_tag((uint16_t)(address - (stack->top - 1)));
    }
    stack_push(sanitizer, address, value);
}

/* Pushes the two bytes below `sp`. They hold `pushed`, and lead back to `target`. */
void stack_push_return(struct sanitizer *sanitizer, uint16_t sp, uint16_t pushed, uint16_t target);

/* The same, for an interrupt. */
void stack_push_interrupt(struct sanitizer *sanitizer);

void stack_call(struct sanitizer *sanitizer, uint16_t pushed, uint16_t target);

/* Returns the cell, as memory_read_cell() does. */
shadow_t stack_pull(struct sanitizer *sanitizer, uint16_t address, bool is_return);

/* PLP or POP AF has run, and that was the last byte that it pulled. */
void stack_pull_flags(struct sanitizer *sanitizer, uint16_t address, shadow_t cell);

/* A return has pulled these cells, the first of them from `slot`. */
void stack_return(struct sanitizer *sanitizer, uint16_t slot, shadow_t low, shadow_t high);

/* The present instruction loads the stack pointer. */
void stack_leave(struct sanitizer *sanitizer);

/* What the stack has pending. */
void stack_settle(struct sanitizer *sanitizer, unsigned pending);

/* The alarm for a return that has led to what may not be code. It has no kind if none has. */
struct alarm stack_suspicion(const struct sanitizer *sanitizer);

/* The program has gone astray. True if a return is to blame, and the alarm has been raised. */
bool stack_blame_return(struct sanitizer *sanitizer);

void stack_after_paging(struct sanitizer *sanitizer, const struct address_map *old_map);

/* The present instruction reads a byte that a push overran, having aimed at `aim`. */
void stack_read_overrun(struct sanitizer *sanitizer, uint16_t address, uint16_t aim,
                        bool is_direct);

/* The present instruction reads or pulls a byte that may have SHADOW_INTRUDER. */
void stack_read_intruder(struct sanitizer *sanitizer, uint16_t address, bool is_pull);

#endif
