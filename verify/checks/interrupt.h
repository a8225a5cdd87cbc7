/* How the sanitizer follows an interrupt handler, in and out. */
#ifndef TWIN8_VERIFY_CHECKS_INTERRUPT_H
#define TWIN8_VERIFY_CHECKS_INTERRUPT_H

#include "verify/checks/state.h"

/* Whether a 6502 is in decimal mode, which an NMOS one stays in for a handler. */
bool interrupt_is_decimal(const struct sanitizer *sanitizer);

/* Where a Z80 in IM 2 finds its handler's address; otherwise NO_ADDRESS. */
int32_t interrupt_vector(const struct sanitizer *sanitizer);

void interrupt_enter(struct sanitizer *sanitizer);
void interrupt_start_handler(struct sanitizer *sanitizer);

/* The handler has come to its first instruction that is not the firmware's. */
void interrupt_reach_program(struct sanitizer *sanitizer);

/* The handler's return has been made. False if it has not led back to the interrupted code. */
bool interrupt_resume(struct sanitizer *sanitizer);

/* NULL outside a handler. */
static inline struct interrupted *interrupt_innermost(struct sanitizer *sanitizer)
{
    int depth = sanitizer->state.depth;
    return depth ? &sanitizer->interrupted[depth - 1] : NULL;
}

/* Whether that is where a 6502's innermost interrupt pushed the flags. */
static inline bool interrupt_has_flags_at(struct sanitizer *sanitizer, uint16_t address)
{
    const struct interrupted *interrupted = interrupt_innermost(sanitizer);
    return interrupted && !sanitizer->is_z80 && address + 1 == interrupted->slot;
}

#endif
