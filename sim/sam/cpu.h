/*
 * What the buses of the SAM's Z80 share. They are in cpu.c, fast_path.c and idle_loop.c.
 *
 * The ASIC lets the CPU access RAM once in 4 T-states, or once in 8 while it is fetching the
 * display. We keep a clock that runs 4 T-states ahead of the frame's. On that clock an access waits
 * until the low two or three bits are all ones, so applying the wait is a single OR with a mask.
 * The mask stays the same for a span of 64 T-states or more, and the next span has the other mask.
 *
 * Evidence: the waits agree with SimCoupe 1.2.16 (tests/cases/sam-machine). They are not verified
 * on a real SAM.
 */
#ifndef TWIN8_SIM_SAM_CPU_H
#define TWIN8_SIM_SAM_CPU_H

#include "sim/sam/board.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

enum { CLOCK_LEAD = 4, ONE_IN_4 = 3, ONE_IN_8 = 7 };

struct z80_copy;

/* cpu.c */

/* Gives the map the waits of the span that the clock is in. */
void sam_begin_span(struct sam *sam, uint32_t clock);

/* Whether the stop mask at pc matches this page, or the instruction's outcome. */
bool sam_stop_applies(struct sam *sam, uint16_t pc);

/*
 * Does many iterations of LDIR or LDDR at once. The clock is passed through the machine's state,
 * since taking the bus's address would stop the compiler from keeping it in registers.
 */
unsigned sam_copy_ahead(struct sam *sam, const struct z80_copy *copy);

/* fast_path.c */

/* Runs the timeslice, or as much of it as comes before the end of a section. */
void sam_run_fast_path(struct sam *sam);

/* idle_loop.c */

/*
 * If the code at pc comes round to it again with nothing changed, spends the time of all the turns
 * that end before the deadline. Returns whether it does come round.
 */
bool sam_skip_idle_loop(struct sam *sam);

/* The fast path does not run an instruction that might lie in two sections. */
Z80_INLINE bool is_at_section_end(uint16_t pc)
{
    return pc % SAM_PAGE_SIZE > SAM_PAGE_SIZE - LONGEST_INSTRUCTION;
}

/* The clock at which an I/O cycle can begin. */
Z80_INLINE uint32_t port_slot(uint32_t clock, uint16_t port)
{
    enum { FIRST_ASIC_PORT = 248, ASIC_PORT_LEAD = 1 };
    bool is_asic = (port & 0xFF) >= FIRST_ASIC_PORT;
    return is_asic ? ((clock + ASIC_PORT_LEAD) | ONE_IN_8) - ASIC_PORT_LEAD : clock;
}

Z80_INLINE uint8_t stop_mask_at(const struct sam *sam, uint16_t pc)
{
    return sam->map.stop_masks[pc / SAM_PAGE_SIZE][pc];
}

Z80_INLINE bool must_stop_at(struct sam *sam, uint16_t pc)
{
    return UNLIKELY(stop_mask_at(sam, pc)) && sam_stop_applies(sam, pc);
}

Z80_INLINE void stop_at_unvetted_zero(struct sam *sam)
{
    uint16_t pc = sam->state.last_pc;
    if (UNLIKELY(machine_stops_at_zero(&sam->machine, sam_physical(sam, pc)))) {
        sam->machine.zero_pc = pc;
        sam->is_stop_requested = true;
        sam->deadline = 0;
    }
}

Z80_INLINE void stop_at_trap(struct sam *sam, uint8_t opcode)
{
    if (sam->state.is_in_rom && !sam->has_real_rom) {
        sam->trap = opcode;
        sam->deadline = 0;
    }
}

#endif
