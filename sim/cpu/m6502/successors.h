/*
 * The opcodes that most often follow each opcode, commonest first. They were counted on some 170
 * published games, demos and magazine disks, and on BBC BASIC. A successor must be one that NMOS
 * and CMOS share, and 0 ends a list. The choice affects only the speed.
 */
#ifndef TWIN8_SIM_CPU_M6502_SUCCESSORS_H
#define TWIN8_SIM_CPU_M6502_SUCCESSORS_H

#include <stdint.h>

static const uint8_t m6502_successors[256][4] = {
    [0x69] = {0x85, 0x8D},             /* ADC #: STA zp; STA abs */
    [0x6D] = {0x8D, 0x85},             /* ADC abs: STA abs; STA zp */
    [0x7D] = {0x85, 0x8D, 0x9D, 0x91}, /* ADC abs,X: STA zp; STA abs; STA abs,X; STA (zp),Y */
    [0x79] = {0x4A, 0x85, 0xA8, 0xA4}, /* ADC abs,Y: LSR A; STA zp; TAY; LDY zp */
    [0x65] = {0x85, 0x6A, 0xA8},       /* ADC zp: STA zp; ROR A; TAY */
    [0x29] = {0xD0, 0x4A, 0x85, 0x20}, /* AND #: BNE; LSR A; STA zp; JSR abs */
    [0x39] = {0x99, 0xC0},             /* AND abs,Y: STA abs,Y; CPY # */
    [0x25] = {0x91, 0x51, 0xA0},       /* AND zp: STA (zp),Y; EOR (zp),Y; LDY # */
    [0x0A] = {0x0A, 0x26, 0x18, 0xB0}, /* ASL A: ASL A; ROL zp; CLC; BCS */
    [0x06] = {0x26, 0xD0},             /* ASL zp: ROL zp; BNE */
    [0x90] = {0xA5},                   /* BCC: LDA zp */
    [0xB0] = {0xA5},                   /* BCS: LDA zp */
    [0xF0] = {0xA5, 0xC5},             /* BEQ: LDA zp; CMP zp */
    [0x2C] = {0x10, 0x60, 0xCA},       /* BIT abs: BPL; RTS; DEX */
    [0x24] = {0xEA, 0x30, 0x4C, 0x50}, /* BIT zp: NOP; BMI; JMP abs; BVC */
    [0x30] = {0x20, 0xA5, 0xE8},       /* BMI: JSR abs; LDA zp; INX */
    [0xD0] = {0xB1, 0xA5},             /* BNE: LDA (zp),Y; LDA zp */
    [0x10] = {0xA5, 0x20, 0xB9, 0xA9}, /* BPL: LDA zp; JSR abs; LDA abs,Y; LDA # */
    [0x50] = {0x24},                   /* BVC: BIT zp */
    [0x18] = {0xA5, 0x69, 0x65, 0x60}, /* CLC: LDA zp; ADC #; ADC zp; RTS */
    [0xD8] = {0xA5},                   /* CLD: LDA zp */
    [0x58] = {0x8A, 0xA5},             /* CLI: TXA; LDA zp */
    [0xC9] = {0x90, 0xD0, 0xF0, 0xB0}, /* CMP #: BCC; BNE; BEQ; BCS */
    [0xCD] = {0xF0, 0x90},             /* CMP abs: BEQ; BCC */
    [0xDD] = {0xF0},                   /* CMP abs,X: BEQ */
    [0xD9] = {0x2E},                   /* CMP abs,Y: ROL abs */
    [0xC5] = {0xF0, 0xD0, 0x90},       /* CMP zp: BEQ; BNE; BCC */
    [0xE0] = {0x90, 0xD0, 0xF0, 0xB0}, /* CPX #: BCC; BNE; BEQ; BCS */
    [0xE4] = {0xB0},                   /* CPX zp: BCS */
    [0xC0] = {0xD0, 0xF0, 0x90, 0xB0}, /* CPY #: BNE; BEQ; BCC; BCS */
    [0xC4] = {0xD0},                   /* CPY zp: BNE */
    [0xCE] = {0xD0, 0xF0},             /* DEC abs: BNE; BEQ */
    [0xDE] = {0xD0},                   /* DEC abs,X: BNE */
    [0xC6] = {0xD0, 0x91, 0xA5, 0xA6}, /* DEC zp: BNE; STA (zp),Y; LDA zp; LDX zp */
    [0xCA] = {0xD0, 0x10},             /* DEX: BNE; BPL */
    [0x88] = {0x10, 0xD0, 0xB1},       /* DEY: BPL; BNE; LDA (zp),Y */
    [0x49] = {0x20, 0x38, 0x69, 0x85}, /* EOR #: JSR abs; SEC; ADC #; STA zp */
    [0x51] = {0x91},                   /* EOR (zp),Y: STA (zp),Y */
    [0x4D] = {0xD9},                   /* EOR abs: CMP abs,Y */
    [0x5D] = {0x91},                   /* EOR abs,X: STA (zp),Y */
    [0x59] = {0x99},                   /* EOR abs,Y: STA abs,Y */
    [0x45] = {0xA5, 0x30},             /* EOR zp: LDA zp; BMI */
    [0xEE] = {0xD0, 0xEE, 0xE8, 0xF0}, /* INC abs: BNE; INC abs; INX; BEQ */
    [0xE6] = {0xD0, 0xA5},             /* INC zp: BNE; LDA zp */
    [0xE8] = {0xE0, 0xD0, 0xA9},       /* INX: CPX #; BNE; LDA # */
    [0xC8] = {0xD0, 0xB1, 0xC0},       /* INY: BNE; LDA (zp),Y; CPY # */
    [0xA9] = {0x8D, 0x85, 0xA0},       /* LDA #: STA abs; STA zp; LDY # */
    [0xB1] = {0x91, 0xC9, 0x85, 0x29}, /* LDA (zp),Y: STA (zp),Y; CMP #; STA zp; AND # */
    [0xAD] = {0xC9, 0xD0, 0xF0, 0x29}, /* LDA abs: CMP #; BNE; BEQ; AND # */
    [0xBD] = {0x8D, 0x85, 0x9D, 0x91}, /* LDA abs,X: STA abs; STA zp; STA abs,X; STA (zp),Y */
    [0xB9] = {0x09, 0x8D, 0x29, 0x85}, /* LDA abs,Y: ORA #; STA abs; AND #; STA zp */
    [0xA5] = {0xF0, 0x69},             /* LDA zp: BEQ; ADC # */
    [0xA2] = {0x20, 0x8A},             /* LDX #: JSR abs; TXA */
    [0xAE] = {0xD0, 0xA9, 0x20, 0xAD}, /* LDX abs: BNE; LDA #; JSR abs; LDA abs */
    [0xBE] = {0x20},                   /* LDX abs,Y: JSR abs */
    [0xA6] = {0xD0, 0xE0, 0xBD, 0xE8}, /* LDX zp: BNE; CPX #; LDA abs,X; INX */
    [0xA0] = {0xB1, 0x20, 0x91, 0x8C}, /* LDY #: LDA (zp),Y; JSR abs; STA (zp),Y; STY abs */
    [0xAC] = {0xB9, 0x18, 0x79, 0x88}, /* LDY abs: LDA abs,Y; CLC; ADC abs,Y; DEY */
    [0xBC] = {0xBD, 0xB9, 0xB1},       /* LDY abs,X: LDA abs,X; LDA abs,Y; LDA (zp),Y */
    [0xA4] = {0x84, 0x88, 0xD0, 0xB9}, /* LDY zp: STY zp; DEY; BNE; LDA abs,Y */
    [0x4A] = {0x4A, 0xD0, 0x20},       /* LSR A: LSR A; BNE; JSR abs */
    [0x4E] = {0x6E},                   /* LSR abs: ROR abs */
    [0x46] = {0xD0, 0x60, 0x90, 0x66}, /* LSR zp: BNE; RTS; BCC; ROR zp */
    [0xEA] = {0xEA, 0xA0, 0xA9},       /* NOP: NOP; LDY #; LDA # */
    [0x09] = {0x20, 0x8D, 0x85},       /* ORA #: JSR abs; STA abs; STA zp */
    [0x11] = {0x91},                   /* ORA (zp),Y: STA (zp),Y */
    [0x19] = {0x8D},                   /* ORA abs,Y: STA abs */
    [0x05] = {0x05, 0xF0, 0x85, 0x91}, /* ORA zp: ORA zp; BEQ; STA zp; STA (zp),Y */
    [0x48] = {0x29, 0x98, 0x8A, 0xA9}, /* PHA: AND #; TYA; TXA; LDA # */
    [0x08] = {0x78, 0xEE},             /* PHP: SEI; INC abs */
    [0x68] = {0xA8, 0x85, 0x48, 0xAA}, /* PLA: TAY; STA zp; PHA; TAX */
    [0x28] = {0x60, 0x38},             /* PLP: RTS; SEC */
    [0x2A] = {0x30, 0xB0},             /* ROL A: BMI; BCS */
    [0x2E] = {0xC8},                   /* ROL abs: INY */
    [0x26] = {0x26, 0xCA, 0x0A},       /* ROL zp: ROL zp; DEX; ASL A */
    [0x6A] = {0x46, 0xCA, 0x26, 0x66}, /* ROR A: LSR zp; DEX; ROL zp; ROR zp */
    [0x6E] = {0x6E},                   /* ROR abs: ROR abs */
    [0x66] = {0x66, 0xCA, 0x90},       /* ROR zp: ROR zp; DEX; BCC */
    [0xE9] = {0x85, 0x09, 0xB0, 0x90}, /* SBC #: STA zp; ORA #; BCS; BCC */
    [0xED] = {0x8D},                   /* SBC abs: STA abs */
    [0xFD] = {0x85},                   /* SBC abs,X: STA zp */
    [0xE5] = {0x85, 0xB0, 0x90},       /* SBC zp: STA zp; BCS; BCC */
    [0x38] = {0xE9, 0xE5, 0xA5, 0x60}, /* SEC: SBC #; SBC zp; LDA zp; RTS */
    [0x78] = {0x8D, 0xBD, 0xA9},       /* SEI: STA abs; LDA abs,X; LDA # */
    [0x81] = {0xC8},                   /* STA: INY */
    [0x91] = {0xC8, 0x88, 0x18, 0xA0}, /* STA (zp),Y: INY; DEY; CLC; LDY # */
    [0x8D] = {0xA9, 0x8D},             /* STA abs: LDA #; STA abs */
    [0x9D] = {0xE8, 0xB9, 0xCA},       /* STA abs,X: INX; LDA abs,Y; DEX */
    [0x99] = {0xC8, 0x8A, 0x88},       /* STA abs,Y: INY; TXA; DEY */
    [0x85] = {0xA5},                   /* STA zp: LDA zp */
    [0x95] = {0xE8, 0x4C},             /* STA zp,X: INX; JMP abs */
    [0x8E] = {0xAE, 0xA2, 0xC0, 0xC9}, /* STX abs: LDX abs; LDX #; CPY #; CMP # */
    [0x86] = {0xAA, 0xA5, 0x84},       /* STX zp: TAX; LDA zp; STY zp */
    [0x8C] = {0x60, 0xEA},             /* STY abs: RTS; NOP */
    [0x84] = {0x85, 0xBE},             /* STY zp: STA zp; LDX abs,Y */
    [0xAA] = {0xBD, 0x68, 0xA9},       /* TAX: LDA abs,X; PLA; LDA # */
    [0xA8] = {0xB9, 0x68, 0xA9},       /* TAY: LDA abs,Y; PLA; LDA # */
    [0x8A] = {0x48, 0xA6, 0x39, 0x29}, /* TXA: PHA; LDX zp; AND abs,Y; AND # */
    [0x98] = {0x48, 0xD0, 0x69, 0x29}, /* TYA: PHA; BNE; ADC #; AND # */
};

#endif
