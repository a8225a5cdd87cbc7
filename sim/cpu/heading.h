/*
 * Where an instruction is about to lead. A breakpoint is a set of these bits, and stops the CPU
 * only if the instruction has one of them: so it can wait at a loop's branch for the one turn that
 * leaves.
 */
#ifndef TWIN8_SIM_CPU_HEADING_H
#define TWIN8_SIM_CPU_HEADING_H

enum heading {
    HEADING_ELSEWHERE = 0x01,  /* by a return or an indirect jump */
    HEADING_ON = 0x02,         /* to the instruction after it */
    HEADING_TO_OPERAND = 0x04, /* to the address that it names */
    HEADING_AGAIN = 0x08,      /* to itself, as a block instruction between its rounds */

    HEADING_CALL = HEADING_TO_OPERAND | HEADING_ON,
    HEADING_ANY = HEADING_ELSEWHERE | HEADING_CALL | HEADING_AGAIN,
};

#endif
