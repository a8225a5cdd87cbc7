/* JBEEP, which BASIC's BEEP also uses. The times are those of ROM 3.0. */
#include "sim/sam/standin/rom.h"

/* The trap, the last repeat of its wait, and the two instructions that lead back to it. */
enum { LOOP_TIME = 32 };

/* One edge. A holds the port's last value, DE the cycles still to start, and HL their length. */
void sam_beep_edge(struct sam *sam)
{
    struct z80 *cpu = &sam->state.cpu;
    uint16_t cycles_left = z80_pair(cpu, Z80_DE);
    cpu->registers[Z80_A] ^= SAM_BORDER_BEEP;
    sam_out(sam, SAM_ROM_BORDER, cpu->registers[Z80_A]);

    bool is_high = cpu->registers[Z80_A] & SAM_BORDER_BEEP;
    bool goes_on = is_high || cycles_left > 0;
    sam_set_carry(sam, goes_on);
    if (goes_on) {
        z80_set_pair(cpu, Z80_DE, is_high ? cycles_left : cycles_left - 1);
        sam_charge(sam,
                   SAM_BEEP_UNIT_TIME * (z80_pair(cpu, Z80_HL) + SAM_BEEP_LEAST_UNITS) - LOOP_TIME);
    }
}
