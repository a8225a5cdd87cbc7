/* Where the 6502's next instruction will lead, without running it. */
#ifndef TWIN8_SIM_CPU_M6502_HEADING_H
#define TWIN8_SIM_CPU_M6502_HEADING_H

#include "sim/cpu/heading.h"
#include "sim/cpu/m6502.h"

/* A branch is ffv10000: it is taken if flag ff has the value v. */
static inline bool m6502_takes_branch(const struct m6502 *cpu, uint8_t opcode)
{
    static const uint8_t flags[] = {M6502_FLAG_N, M6502_FLAG_V, M6502_FLAG_C, M6502_FLAG_Z};
    bool is_set = m6502_pack_status(cpu->registers.status) & flags[opcode >> 6];
    return is_set == (opcode >> 5 & 1);
}

/* A set of enum heading. */
static inline unsigned m6502_heading(const struct m6502 *cpu, uint8_t opcode)
{
    enum { BRANCH_MASK = 0x1F, BRANCH_BITS = 0x10 };
    enum { BRK = 0x00, JSR = 0x20, RTI = 0x40, JMP = 0x4C, RTS = 0x60, JMP_INDIRECT = 0x6C };
    enum { CMOS_JMP_INDIRECT_X = 0x7C, CMOS_BRA = 0x80 };
    if ((opcode & BRANCH_MASK) == BRANCH_BITS) {
        return m6502_takes_branch(cpu, opcode) ? HEADING_TO_OPERAND : HEADING_ON;
    }
    bool is_cmos = cpu->model != M6502_MODEL_NMOS;
    switch (opcode) {
    case JSR:
        return HEADING_CALL;
    case JMP:
        return HEADING_TO_OPERAND;
    case CMOS_BRA:
        return is_cmos ? HEADING_TO_OPERAND : HEADING_ON;
    case CMOS_JMP_INDIRECT_X:
        return is_cmos ? HEADING_ELSEWHERE : HEADING_ON;
    case BRK:
    case RTI:
    case RTS:
    case JMP_INDIRECT:
        return HEADING_ELSEWHERE;
    default:
        return HEADING_ON;
    }
}

#endif
