/* Bugs whose cause lies away from the damage, and tricks that look like them. */
#include "base/memory.h"
#include "tests/verify/checks_rig.h"

#define BBC_START "ORG &2000\n.start\n"
#define BBC_END "SAVE \"MAIN\", start, P%\n"
#define BBC_CHAIN_IRQ                                                                              \
    "SEI : LDA &204 : STA &80 : LDA &205 : STA &81\n"                                              \
    "LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205 : CLI\n"
#define BBC_LOAD_DATA                                                                              \
    "LDX #LO(load) : LDY #HI(load)\nJSR &FFF7 ; first\n"                                           \
    "LDA #19\nJSR &FFF4\nRTS\n.data FOR n, 1, 64 : EQUB n : NEXT\n.load "

#define SAM_START " org &8000\nstart: di\n ld sp,&c000\n"
#define SAM_CLAIM_IRQ " ld hl,irq\n ld (&90ff),hl\n ld a,&90\n ld i,a\n im 2\n ei\n"
#define SAM_FILL_VECTORS " ld hl,&9000\n ld de,&9001\n ld (hl),&91\n"
#define SAM_CLEAR " ld hl,&a000\n ld de,&a001\n ld (hl),0\n"
#define SAM_NESTED_CALL                                                                            \
    " call outer\ndone: jr done\nouter: xor a\n call inner\n inc a\n ret\n"                        \
    "inner: ret nz\n push hl\n nop\n pop hl\n"
#define SAM_SEND_TO_BUFFER " call work\ndone: jr done\nwork: ld hl,buffer\n"
#define SAM_USE_VECTORS                                                                            \
    " ld hl,&c9fb\n ld (&9191),hl\n ld a,&90\n ld i,a ; also\n im 2\n ei\ndone: jr done ; use\n"

/* clang-format off */
static const struct checked_program bbc_programs[] = {
    {"TXA for TAX in a handler", "interrupt",
     BBC_START BBC_CHAIN_IRQ
     "LDX #5\n.l STX &70 ; use\nJMP l\n"
     ".irq TXA : PHA\nJSR tune ; also\nPLA ; first\nTXA ; cause\nJMP (&80)\n.tune LDX #0 : RTS\n"
     BBC_END},
    {"a handler saves X and never restores it", "interrupt",
     BBC_START BBC_CHAIN_IRQ
     "LDX #5\n.l STX &70 ; use\nJMP l\n"
     ".irq STX &71 ; cause\nLDX #0 ; first\nJMP (&80) ; also\n"
     BBC_END},
    {"a handler restores X by way of Y", INNOCENT,
     BBC_START BBC_CHAIN_IRQ
     "LDX #5\n.l STX &70 : JMP l\n"
     ".irq STY &71 : STX &72 : LDX #0 : LDY &72 : TYA : TAX : LDY &71 : JMP (&80)\n"
     BBC_END},
    {"a handler fills the OS's variables, and goes on to the OS's", "workspace",
     BBC_START BBC_CHAIN_IRQ
     ".l JMP l\n.irq TXA : PHA : LDX #15\n.f TXA\nSTA &280,X ; first\nDEX : BPL f : PLA : TAX\n"
     "JMP (&80) ; use\n"
     BBC_END},
    {"a handler fills the spare end of page 2", INNOCENT,
     BBC_START BBC_CHAIN_IRQ
     ".l JMP l\n.irq TXA : PHA : LDX #15\n.f TXA : STA &2F0,X : DEX : BPL f : PLA : TAX\n"
     "JMP (&80)\n"
     BBC_END},
    {"a file is loaded over the OS's variables", "workspace",
     BBC_START BBC_LOAD_DATA "EQUS \"LOAD DATA 280\", 13\n"
     "SAVE \"DATA\", data, load\n" BBC_END},
    {"a file is loaded into spare pages", INNOCENT,
     BBC_START BBC_LOAD_DATA "EQUS \"LOAD DATA 7F0\", 13\n"
     "SAVE \"DATA\", data, load\n" BBC_END},
    {"BNE for BPL leaves the first entry unset", "uninitialised",
     BBC_START
     "LDX #7\n.l TXA\nSTA &900,X ; first\nDEX\nBNE l ; cause\n"
     "LDA &900 ; also\nLDA &900,X\nBEQ done ; use\n.done RTS\n"
     BBC_END},
    {"a variable lies just past what is cleared", "uninitialised",
     BBC_START
     "LDX #7 : LDA #0\n.l STA &70,X ; cause\nDEX : BPL l\n"
     "LDA &78 ; first\nBEQ done ; use\n.done RTS\n"
     BBC_END},
    {"a variable lies beside another", "uninitialised",
     BBC_START
     "STA &77 ; clear\nLDA &78 ; first\nBEQ done ; use\n.done RTS\n"
     BBC_END},
    {"a mover stops short", "crash",
     BBC_START
     "LDX #3 : LDA #&EA\n.l STA &3000,X ; cause\nDEX : BPL l\nJMP &3000\n"
     BBC_END},
    {"half of a return address happens to lead to a label", "stack",
     "ORG &2000\n.other JMP other\nORG &211D\n.start JSR work\n.done JMP done\n"
     ".work LDA #&FF\nPHA ; first\nLDX #0 : LDY #0\nRTS ; use\n"
     "SAVE \"MAIN\", other, P%, start\n"},
    {"one of three variables is not pushed", "stack",
     BBC_START
     "JSR outer\nRTS\n.outer JSR inner\nRTS\n"
     ".inner LDA #1 : STA &70 : STA &72 : LDA &70 : PHA : LDA &72 : PHA\n"
     "PLA ; clear\nSTA &72\nPLA ; cause\nSTA &71\nPLA\nSTA &70\nRTS ; use\n"
     BBC_END},
    {"a handler is run on into", "stack",
     BBC_START BBC_CHAIN_IRQ
     "LDA #19 : JSR &FFF4 : JSR work\n.l JMP l\n.work INX ; first\n.irq LDA #0 : PHA\nPLA : BIT &FE4D : BMI os\n"
     "RTI ; use\n.os JMP (&80)\n"
     BBC_END},
    {"generated code reads unset memory", "uninitialised",
     BBC_START
     "LDX #4\n.l LDA code,X : STA &900,X : DEX : BPL l\nLDA #&71 : STA &901\nJSR &900 ; use\nRTS\n"
     ".code EQUB &A5, 0, &F0, 0, &60\n"
     BBC_END},
    {"half of a vector is written as it was", "uninitialised",
     BBC_START
     "LDA &20B\nSTA &20B ; clear\nLDA #19 : JSR &FFF4\nLDA &70 ; first\nBNE start ; use\nRTS\n"
     BBC_END},
    {"Y is restored but was never saved", "stack",
     BBC_START
     "JSR outer\n.l JMP l\n.outer JSR work : INX : RTS\n.work PHA : TXA : PHA : INY\nPLA : TAY ; first\n"
     "PLA : TAX\nPLA\nRTS ; use\n"
     BBC_END},
    {"a routine is said to run on", "uninitialised",
     BBC_START
     "JSR one : JSR two : RTS\n.one INX ; clear\n; Fall through.\n.two LDA &70 ; first\n"
     "BNE two ; use\nRTS\n"
     BBC_END},
    {"an index runs off a table of addresses to be pushed", "stack",
     BBC_START
     "LDX #2\nLDA high,X : PHA\nLDA low,X ; first\nPHA\nRTS ; use\n"
     ".low EQUB LO(one-1), LO(one-1)\n.high EQUB HI(one-1), HI(one-1)\n.one RTS\n"
     BBC_END},
    {"a store to an operand lacks its +1", "crash",
     BBC_START
     "LDA #&20\nSTA plot ; first\n.plot STA &4000 ; use\nRTS\n"
     BBC_END},
    {"decimal mode spoils an index", FAULT,
     BBC_START
     "JSR score\nLDA #8 : CLC : ADC #2 : TAX : LDA table,X : STA &70 : LDA table+1,X : STA &71\n"
     "JMP (&70)\n.score SED ; first\nRTS\n.table FOR n, 0, 7 : EQUW score : NEXT : EQUW stop\n"
     ".stop EQUB 2\n"
     BBC_END},
    {"a PLP sets decimal mode, long after a SED was undone", FAULT,
     BBC_START
     "SED ; clear\nCLD : LDA #8 : PHA : PLP\nJMP stop\n.stop EQUB 2\n"
     BBC_END},
};

static const struct checked_program sam_programs[] = {
    {"a handler loads HL before it pushes it", "interrupt",
     SAM_START SAM_CLAIM_IRQ
     "again: ld (&a000),hl ; use\n jr again\n"
     "irq: ld hl,&1234 ; first\n push hl\n inc hl\n pop hl ; cause\n ei\n ret ; also\n"},
    {"a handler does not exchange back", "interrupt",
     SAM_START SAM_CLAIM_IRQ
     " ld de,&1234\nagain: ld (&a000),de ; use\n jr again\n"
     "irq: exx ; first\n ld de,0\n ei\n ret\n"},
    {"a handler changes the carry in AF'", "interrupt",
     SAM_START " scf\n ex af,af'\n" SAM_CLAIM_IRQ
     "again: halt\n ex af,af'\n jr nc,again ; use\n ex af,af'\n jr again\n"
     "irq: ex af,af'\n or a ; first\n ex af,af'\n ei\n ret\n"},
    {"a handler changes the other flags in AF'", INNOCENT,
     SAM_START " xor a\n scf\n ex af,af'\n" SAM_CLAIM_IRQ
     "again: halt\n ex af,af'\n jr nc,again\n ex af,af'\n jr again\n"
     "irq: ex af,af'\n inc a\n ex af,af'\n ei\n ret\n"},
    {"a handler's routine changes IX", "interrupt",
     SAM_START SAM_CLAIM_IRQ
     " ld ix,&a000\nagain: ld (ix+1),a ; use\n jr again\n"
     "irq: call tune ; cause\n ei\n ret ; also\ntune: ld ix,&1234 ; first\n ret\n"},
    {"a handler changes HL'", "interrupt",
     SAM_START SAM_CLAIM_IRQ
     "again: halt\n exx\n ld (&a000),hl ; use\n exx\n jr again\n"
     "irq: exx\n ld hl,&1234 ; first\n exx\n ei\n ret\n"},
    {"a table of vectors has 256 bytes", "uninitialised",
     SAM_START SAM_FILL_VECTORS " ld bc,255\n ldir ; first\n" SAM_USE_VECTORS},
    {"a table of vectors has 257 bytes", INNOCENT,
     SAM_START SAM_FILL_VECTORS " ld bc,256\n ldir\n" SAM_USE_VECTORS},
    {"a missing POP returns to a label, and the crash comes later", "crash ",
     SAM_START
     " ld de,other\n call work\ndone: jr done\n"
     "work: push de\n push ix ; clear\n push iy ; first\n nop\n pop ix\n pop de\n ret ; cause\n"
     "other: jp &a000 ; use\n"},
    {"a return to a pushed label is no clue", "crash ",
     SAM_START
     " call work\ndone: jr done\nwork: ld de,other\n push de ; clear\n ret\n"
     "other: jp &a000 ; use\n"},
    {"a loop pulls what it has not pushed back", "stack",
     SAM_START
     " call work\ndone: jr done\nwork: ld b,3\n ld iy,&0300\n"
     "again: push bc\n push iy\n nop\n pop iy ; cause\n nop\n pop iy ; first\n"
     " pop bc\n djnz again ; also\n ret\n"},
    {"a blitter does not put SP back", "stack",
     SAM_START
     " call blit\ndone: jr done\n"
     "blit: ld sp,&b000 ; first\n ld hl,&a000\n push hl\n push hl\n ds 8\n ret ; use\n"},
    {"a blitter does not put SP back, and then pulls", "stack",
     SAM_START
     " call blit\ndone: jr done\nblit: push bc\n ld sp,&b000 ; cause\n call last\n"
     " pop bc ; use\nlast: ret\n"},
    {"a jump into a cleared buffer, which leads on to code", "crash ",
     SAM_START SAM_CLEAR " ld bc,&0fff\n ldir\n ld a,&3c\n ld (&b000),a\n jp &a000 ; use\n"},
    {"a delay that is made of cleared memory", INNOCENT,
     SAM_START SAM_CLEAR " ld bc,&03ff\n ldir\n ld hl,&fe18\n ld (&a400),hl\n jp &a000\n"},
    {"an interrupt comes with the ROM paged out", "crash",
     " org &8000\nstart: ld sp,&c000\n ld a,&24\n out (250),a ; first\n ei\ndone: jr done ; use\n"},
    {"a handler with its own stack lacks a push", "stack",
     SAM_START SAM_CLAIM_IRQ
     "done: jr done\nirq: ld (back+1),sp\n ld sp,&b000\n push af\n push hl\n call last\n"
     " pop hl ; clear\n pop de ; first\n pop af ; use\nback: ld sp,0\n ei\nlast: ret\n"},
    {"a routine restores HL, and leaves its caller", INNOCENT,
     SAM_START SAM_NESTED_CALL " pop af\n ret\n"},
    {"a return takes a pointer to a buffer, which leads on into a table", "stack",
     SAM_START SAM_SEND_TO_BUFFER " ld (hl),0\n push hl ; first\n ds 8\n ret ; use\n"
     "buffer: ds 1\n db &18,&fe\n"},
    {"a return enters code that was made in a buffer", INNOCENT,
     SAM_START SAM_SEND_TO_BUFFER " ld (hl),&c9\n push hl\n ds 8\n ret\n"
     "buffer: ds 1\n db &18,&fe\n"},
    {"a blitter puts SP back", INNOCENT,
     SAM_START
     " call blit\ndone: jr done\n"
     "blit: ld (back+1),sp\n ld sp,&b000\n push hl\n push hl\nback: ld sp,0\n ret\n"},
    {"a handler with a stack of its own has a PUSH too many", "interrupt",
     SAM_START SAM_CLAIM_IRQ
     " ld bc,&1234\nagain: ld (&a000),bc ; use\n jr again\n"
     "irq: ld (back+1),sp\n ld sp,&b000\n push bc\n push hl ; first\n ld b,0\n pop bc\n"
     "back: ld sp,0\n ei\n ret\n"},
    {"a table of vectors that leads to a jump is not blamed", "uninitialised",
     SAM_START
     " ld a,&c3\n ld (&9191),a\n ld hl,irq\n ld (&9192),hl\n ld hl,&9191\n"
     " ld (&90ff),hl ; clear\n ld a,&90\n ld i,a\n im 2\n ei\n halt\n"
     " ld a,(&a000) ; first\n or a\n ret z ; use\nirq: ei\n ret\n"},
    {"a handler with a stack of its own lacks a POP after a call", "interrupt",
     SAM_START SAM_CLAIM_IRQ
     " ld bc,&1234\nagain: ld (&a000),bc ; use\n jr again\n"
     "irq: ld (back+1),sp\n ld sp,&b000\n push bc\n push hl ; first\n call tune\n pop bc\n"
     "back: ld sp,0\n ei\ntune: ret\n"},
    {"JP for CALL returns to a program that starts at 0", "stack",
     " org 0\n dump 1,0\n autoexec\nstart: di\n ld a,&21\n out (250),a\n ld sp,top\n jp main\n"
     "work: ret\nmain: call work\n jp work ; first\nturn: jr main\n ds 16\ntop: dw 0\n"},
    {"a loop with no POP loses count, and runs off its table", "uninitialised",
     SAM_START
     " call work\ndone: jr done\nwork: ld hl,table\n ld b,2\nnext: push bc ; first\n ld a,(hl)\n"
     " inc hl\n or a\n ret z ; use\n ld b,0\n djnz next\n ret\ntable: db 1,1,1,1,1,1,1,1\n"},
    {"a blitter leaves SP in its data, which is later read", "uninitialised",
     SAM_START
     " call outer\ndone: jr done\nouter: call blit\n ret\n"
     "blit: ld hl,lost\n ld (&a002),hl\n ld sp,&a000 ; first\n pop hl\n ret\n"
     "lost: ld a,h\n or a\n jr z,done ; use\n jr done\n"},
    {"a missing RET runs through data, which pages out the stack", "paging",
     SAM_START
     " call work\ndone: jr done\nwork: ld a,5 ; first\n db 0,0,0\n ld hl,&4000\n push hl\n"
     " ld sp,&5000\n push hl\n out (250),a\n pop hl ; use\n ret\n"},
    {"a handler with a stack of its own lacks its last POP", "interrupt",
     SAM_START SAM_CLAIM_IRQ
     " ld bc,&1234\nagain: ld (&a000),bc ; use\n jr again\n"
     "irq: ld (back+1),sp\n ld sp,&b000\n push bc ; first\n ld b,0 ; cause\nback: ld sp,0\n ei\n ret\n"},
    {"JP for CALL, with a register pushed", "stack",
     SAM_START
     " ld bc,&a000\n call each\ndone: jr done\n"
     "each: push bc\n jp work ; first\n pop bc\n ret\nwork: ret ; use\n"},
    {"a loop pushed a list long before the crash", "crash",
     SAM_START SAM_CLAIM_IRQ
     " call game\ngame: ld b,3\nlist: push hl ; clear\n push de\n pop af\n djnz list\n pop de\n pop de\n pop de\n"
     " ld b,80\nwait: halt\n djnz wait\n jp &a000 ; use\nirq: ei\n ret\n"},
};
/* clang-format on */

START_TEST(bbc_programs_are_blamed_at_the_cause)
{
    expect_verdicts(&bbc_programs[_i], "bbc");
}
END_TEST

START_TEST(sam_programs_are_blamed_at_the_cause)
{
    expect_verdicts(&sam_programs[_i], "sam");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, bbc_programs_are_blamed_at_the_cause, 0, COUNT_OF(bbc_programs));
    tcase_add_loop_test(tests, sam_programs_are_blamed_at_the_cause, 0, COUNT_OF(sam_programs));
    return "the causes that checks name";
}
