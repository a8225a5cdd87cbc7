/*
 * Where the Z80's next instruction will lead, without running it. It looks at memory through the
 * including file's bus. Opcodes are in octal, as in execute.h.
 */
#ifndef TWIN8_SIM_CPU_Z80_OUTCOME_H
#define TWIN8_SIM_CPU_Z80_OUTCOME_H

#include "sim/cpu/outcome.h"
#include "sim/cpu/z80/execute.h"

/* `opcode` is the byte after ED. */
static inline unsigned extended_outcome(const struct z80 *cpu, z80_bus_t *bus, uint8_t opcode)
{
    enum { LDIR = 0260, CPIR, INIR, OTIR, BACKWARDS = 010, RETN = 0105, RETN_MASK = 0307 };
    bool is_last_byte = z80_pair(cpu, Z80_BC) == 1;
    switch (opcode & ~BACKWARDS) {
    case LDIR:
        return is_last_byte ? OUTCOME_NEXT : OUTCOME_REPEAT;
    case CPIR: {
        bool is_found = z80_bus_peek(bus, z80_pair(cpu, Z80_HL)) == cpu->registers[Z80_A];
        return is_last_byte || is_found ? OUTCOME_NEXT : OUTCOME_REPEAT;
    }
    case INIR:
    case OTIR:
        return cpu->registers[Z80_B] == 1 ? OUTCOME_NEXT : OUTCOME_REPEAT;
    default:
        return (opcode & RETN_MASK) == RETN ? OUTCOME_INDIRECT : OUTCOME_NEXT;
    }
}

static inline unsigned main_outcome(const struct z80 *cpu, uint8_t opcode)
{
    enum { DJNZ = 0020, JR = 0030, JR_NZ = 0040, JR_Z = 0050, JR_NC = 0060, JR_C = 0070 };
    enum { JP = 0303, RET = 0311, CALL = 0315, JP_HL = 0351 };
    enum { GROUP_MASK = 0307, RET_IF = 0300, JP_IF = 0302, CALL_IF = 0304, RST = 0307 };
    unsigned condition = opcode >> 3 & 7;
    switch (opcode) {
    case DJNZ:
        return cpu->registers[Z80_B] == 1 ? OUTCOME_NEXT : OUTCOME_TAKEN;
    case JR_NZ:
    case JR_Z:
    case JR_NC:
    case JR_C:
        return condition_holds(cpu, condition % 4) ? OUTCOME_TAKEN : OUTCOME_NEXT;
    case JR:
    case JP:
        return OUTCOME_TAKEN;
    case CALL:
        return OUTCOME_CALL;
    case RET:
    case JP_HL:
        return OUTCOME_INDIRECT;
    default:
        break;
    }
    switch (opcode & GROUP_MASK) {
    case RET_IF:
        return condition_holds(cpu, condition) ? OUTCOME_INDIRECT : OUTCOME_NEXT;
    case JP_IF:
        return condition_holds(cpu, condition) ? OUTCOME_TAKEN : OUTCOME_NEXT;
    case CALL_IF:
        return condition_holds(cpu, condition) ? OUTCOME_CALL : OUTCOME_NEXT;
    case RST:
        return OUTCOME_CALL;
    default:
        return OUTCOME_NEXT;
    }
}

/* A set of enum branch_outcome, for the instruction at `pc`. */
static inline unsigned z80_outcome(const struct z80 *cpu, z80_bus_t *bus, uint16_t pc)
{
    uint8_t opcode = z80_bus_peek(bus, pc);
    if (opcode == PREFIX_EXTENDED) {
        return extended_outcome(cpu, bus, z80_bus_peek(bus, pc + 1));
    }
    bool is_indexed = opcode == PREFIX_IX || opcode == PREFIX_IY;
    return main_outcome(cpu, is_indexed ? z80_bus_peek(bus, pc + 1) : opcode);
}

#endif
