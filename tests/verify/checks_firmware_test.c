/* Programs that use the firmware and its memory, well or badly. Verdicts are reasoned. */
#include "base/memory.h"
#include "tests/verify/checks_rig.h"

#define START "ORG &2000\n.start\n"
#define END "SAVE \"MAIN\", start, P%\n"
#define LOAD_DATA ".load EQUS \"LOAD DATA 3000\", 13\nSAVE \"DATA\", start, P%\n"
#define FILL_HAZEL(page) "LDA #8 : ORA &FE34 : STA &FE34 : LDX #0\n.l STA " page ",X"
#define SAM_START " org &8000\nstart:\n"

/* clang-format off */
static const struct checked_program bbc_programs[] = {
    {"a fill covers a vector", "workspace",
     START
     "LDX #3 : LDA #&55\n.l STA &20C,X ; cause\n"
     "DEX : BPL l\nJSR &FFEE ; use\n"
     "RTS\n"
     END},
    {"a variable of its own has a constant for its name", "workspace",
     "lives = &308 ; also\n"
     START
     "LDA #30 : STA lives : LDX lives\nDEC lives ; cause\n"
     "LDA #65\nJSR &FFEE ; use\n"
     "RTS\n"
     END},
    {"a filing system in sideways RAM uses DFS's workspace", INNOCENT,
     START
     "LDA #4 : STA &F4 : STA &FE30 : STA &DCE : LDA #&60 : STA &8003\n"
     "LDA #3 : STA &200 : LDA #&80 : STA &201 : LDA #136 : JSR &FFF4\n"
     "LDA #LO(file) : STA &212 : LDA #HI(file) : STA &213\n"
     "LDX #9\n.l STA &1000,X : DEX : BPL l\nJSR &FFDD\n.done JMP done\n.file RTS\n"
     END},
    {"a published variable is read and changed", INNOCENT,
     "status = &D0\n"
     START
     "LDX #2\n.l LDA status : ORA #2 : STA status : LDA #65 : JSR &FFEE : DEX : BNE l\nRTS\n"
     END},
    {"a count is kept where OSBYTE keeps X", "workspace",
     "count = &F0 ; also\n"
     START
     "LDA #3 : STA count\n.l LDA #19\nJSR &FFF4 ; cause\n"
     "DEC count ; use\n"
     "BNE l : RTS\n"
     END},
    {"a variable at &FC", "workspace",
     "count = &FC ; also\n"
     START
     "LDA #3 : STA count\n.l LDA count ; use\n"
     "BNE l : RTS\n"
     END},
    {"the OS's scratch space is borrowed between calls", INNOCENT,
     "count = &F0\n"
     START
     "LDY #3\n"
     ".l STY count : LDX count : TYA : PHA : LDA #19 : JSR &FFF4 : PLA : TAY : DEY : BNE l\n"
     "RTS\n"
     END},
    {"a table runs on over the vectors", "workspace",
     START
     "SEI : LDX #&0B : LDA #&55\n.l STA &1FE,X ; cause\n"
     "INX : CPX #&0E : BNE l : LDA #19\nJSR &FFF4 ; use\n"
     "RTS\n"
     END},
    {"half of a vector is set", "workspace",
     START
     "SEI : LDA #&C1\nSTA &205 ; cause\n"
     "CLI\n.l JMP l\n"
     END},
    {"a table lies across &FC", "workspace",
     "ORG &F8\n.xs SKIP 8 ; also\n"
     START
     "LDX #7 : TXA\n.m STA xs,X : DEX : BPL m\nLDX #4\n.l LDA xs,X ; use\n"
     "BNE l : RTS\n"
     END},
    {"a table over the OS's variables, with its interrupt running", "workspace",
     START
     "SEI : LDX #&3F : LDA #&55\n.l STA &280,X ; cause\n"
     "DEX : BPL l : CLI\n.done JMP done ; use\n"
     END},
    {"variables that are laid out in page 3", "workspace",
     "ORG &308\n.lives SKIP 1\n"
     START
     "LDA #30\nSTA lives ; cause\n"
     "LDA #65\nJSR &FFEE ; use\n"
     "RTS\n"
     END},
    {"a buffer over an open file's", "workspace",
     START
     "LDA #&40 : LDX #LO(name) : LDY #HI(name) : JSR &FFCE : TAY : LDX #0 : LDA #7\n"
     ".l STA &1100,X ; cause\n"
     "INX : BNE l\nJSR &FFD7 ; use\n"
     "RTS\n.name EQUS \"MAIN\", 13\n"
     END},
    {"the windows are copied in from a table", INNOCENT,
     START
     "LDX #11\n.l LDA windows,X : STA &300,X : DEX : BPL l\nLDA #65 : JMP &FFEE\n"
     ".windows EQUW 0, 128, 127, 255 : EQUB 1, 20, 30, 0\n"
     END},
    {"MODE mends page 3", INNOCENT,
     START
     "LDX #0\n.l TXA : STA &300,X : STA &D0 : INX : BPL l\n"
     "LDA #22 : JSR &FFEE : LDA #2 : JSR &FFEE : LDA #65 : JMP &FFEE\n"
     END},
    {"the filing system's pages are put back", INNOCENT,
     START
     "LDX #0\n.l LDA &1000,X : STA &3000,X : TXA : STA &1000,X : INX : BNE l\n"
     ".m LDA &3000,X : STA &1000,X : INX : BNE m\nLDX #LO(text) : LDY #HI(text) : JMP &FFF7\n"
     ".text EQUS \"LOAD MAIN 4000\", 13\n"
     END},
    {"the filing system's memory is taken, and only the OS is called", INNOCENT,
     START
     "LDX #0\n.l TXA : STA &E00,X : STA &1000,X : INX : BNE l\n"
     "LDA #65 : JSR &FFEE : LDA #19 : JSR &FFF4\nLDX #LO(text) : LDY #HI(text) : JMP &FFF7\n"
     ".text EQUS \"FX 15\", 13\n"
     END},
    {"published variables and tables are written", INNOCENT,
     START
     "LDA #1 : STA &258 : STA &30A : LDX #15 : LDA #0\n.l STA &2A1,X : DEX : BPL l\n"
     "LDA #65 : JSR &FFEE : LDA #19 : JMP &FFF4\n"
     END},
    {"a count is kept in the VDU status", "workspace",
     "lives = &D0 ; also\n"
     START
     "LDA #3\nSTA lives ; first\n"
     "LDA #'A'\nJSR &FFEE ; use\n"
     "DEC lives : RTS\n"
     END},
    {"a variable at &D0 is lost to MODE", "workspace",
     "lives = &D0 ; also\n"
     START
     "LDA #3 : STA lives : LDA #22\nJSR &FFEE ; first\n"
     "LDA #5 : JSR &FFEE\nDEC lives ; use\n"
     "RTS\n"
     END},
    {"a bit of the VDU status is set on purpose", INNOCENT,
     "status = &D0\n"
     START
     "LDA status : ORA #2 : STA status : LDA #'A' : JSR &FFEE : LDA status : RTS\n"
     END},
    {"one of the OS's variables is counted in", "workspace",
     "ticks = &2B8\n"
     START
     "INC ticks ; first\n"
     "LDA #19\nJMP &FFF4 ; use\n"
     END},
    {"published variables are written and read back", INNOCENT,
     "ula = &248\nescape = &258\n"
     START
     "LDA #&D8 : STA ula : LDA #1 : STA escape : LDA #19 : JSR &FFF4\n"
     "LDA ula : STA &FE20 : LDA escape : RTS\n"
     END},
    {"a vector is set through a pointer", INNOCENT,
     START
     "LDA #0 : STA &70 : LDA #2 : STA &71 : LDY #&0E : LDA #LO(print) : STA (&70),Y\n"
     "INY : LDA #HI(print) : STA (&70),Y : LDA #'A' : JMP &FFEE\n.print RTS\n"
     END},
    {"a byte with no name is kept in the filing system's scratch space", "workspace",
     START
     "LDA #3 : STA &B2 : LDX #LO(load) : LDY #HI(load)\nJSR &FFF7 ; first\n"
     "LDA &B2 ; use\n"
     "RTS\n" LOAD_DATA
     END},
    {"page 0 is saved whole after a load", INNOCENT,
     START
     "LDA #3 : STA &B2 : LDX #LO(load) : LDY #HI(load) : JSR &FFF7\n"
     "LDX #0\n.l LDA 0,X : STA &900,X : INX : BNE l\nRTS\n" LOAD_DATA
     END},
    {"a variable holds only what BASIC left", "uninitialised",
     "ORG 6\n.lives SKIP 2\n"
     START
     "LDA lives+1 ; first\n"
     "BEQ start ; use\n"
     "RTS\n"
     END},
    {"HIMEM is read", INNOCENT,
     "himem = 6\n"
     START
     "LDA himem+1 : BEQ start : RTS\n"
     END},
    {"a variable in the tape's buffer is never set", "uninitialised",
     "lives = &390\n"
     START
     "LDA lives ; first\n"
     "BNE start ; use\n"
     "RTS\n"
     END},
    {"an unset X is given to OSBYTE", "uninitialised",
     START
     "LDX &70 ; first\n"
     "LDA #4\nJMP &FFF4 ; use\n"
     END},
    {"X and Y are unset for an OSBYTE that ignores them", INNOCENT,
     START
     "LDX &70 : LDY &71 : LDA #19 : JMP &FFF4\n"
     END},
    {"the cursor's address is read", INNOCENT,
     START
     "LDA #12 : JSR &FFEE : LDA &D9 : CMP #&7C : BEQ out : BRK\n.out RTS\n"
     END},
    {"a pointer is kept where OSCLI keeps its own", "workspace",
     "sprite = &F2 ; also\n"
     START
     "LDA #0 : STA sprite : LDA #&20 : STA sprite+1 : LDX #LO(fx) : LDY #HI(fx)\nJSR &FFF7 ; first\n"
     "LDY #0\nLDA (sprite),Y ; use\n"
     "RTS\n.fx EQUS \"FX 4,1\", 13\n"
     END},
    {"a variable at &E6 is lost when a key is read", "workspace",
     "lives = &E6\n"
     START
     "LDA #3 : STA lives : LDA #&81 : LDX #0 : LDY #0\nJSR &FFF4 ; first\n"
     "DEC lives ; use\n"
     "RTS\n"
     END},
    {"a variable at &E6 outlives a scan of the keys", INNOCENT,
     "lives = &E6\n"
     START
     "LDA #3 : STA lives : LDA #&81 : LDX #&BE : LDY #&FF : JSR &FFF4 : DEC lives : RTS\n"
     END},
    {"a sound's pitch is never set", "uninitialised",
     START
     "LDA #1 : STA &70 : STA &72 : STA &76 : LDA #0 : STA &71 : LDA #7 : LDX #&70 : LDY #0\n"
     "JSR &FFF1 ; use\n"
     "RTS\n"
     END},
    {"a sound's high bytes are never set", INNOCENT,
     START
     "LDA #1 : STA &70 : STA &72 : STA &74 : STA &76 : LDA #0 : STA &71\n"
     "LDA #7 : LDX #&70 : LDY #0 : JMP &FFF1\n"
     END},
};

static const struct checked_program master_programs[] = {
    {"a table lies over the filing system's part of HAZEL", "workspace",
     START
     FILL_HAZEL("&DF00") " ; cause\n"
     "INX : BNE l\nLDX #LO(load) : LDY #HI(load)\nJSR &FFF7 ; use\n"
     "RTS\n" LOAD_DATA
     END},
    {"a table lies in the rest of HAZEL", INNOCENT,
     START
     FILL_HAZEL("&C300") "\nINX : BNE l\nLDX #LO(load) : LDY #HI(load) : JSR &FFF7\nRTS\n" LOAD_DATA
     END},
    {"a bank is paged in without &F4, and a load pages it out", "paging",
     "ORG &8000\n.far\nRTS\nSAVE \"B4\", far, P%\n"
     START
     "LDX #LO(text) : LDY #HI(text) : JSR &FFF7 : LDA #4 : STA &FE30\n"
     "LDX #LO(load) : LDY #HI(load)\nJSR &FFF7 ; first\n"
     "JSR far ; use\n"
     "RTS\n.text EQUS \"SRLOAD B4 8000 4\", 13\n" LOAD_DATA
     END},
};

static const struct checked_program sam_programs[] = {
    {"a fill covers the channel that is printed to", "workspace",
     SAM_START
     " di\n ld hl,&5c40\n ld de,&5c41\n ld bc,31\n ld (hl),&55\n ldir ; cause\n"
     " ld a,65\n rst 16 ; use\n"
     " ret\n"},
    {"a screen is drawn in the page of the DOS, which is then called", "workspace",
     SAM_START
     " di\n ld a,&3d\n out (250),a\n ld hl,0\n ld de,1\n ld bc,&1000\n ld (hl),&55\n ldir ; cause\n"
     " ld a,&1f\n out (250),a\n rst 8 ; use\n"
     " db 129\n ret\n"},
    {"a buffer runs over the ROM's interrupt vector", "workspace",
     SAM_START
     " di\n ld hl,&5b60\n ld b,18\nfill: ld (hl),&90 ; first\n inc hl\n djnz fill\n"
     " ei\ndone: jr done ; use\n"},
    {"the ROM's interrupt vector is claimed", INNOCENT,
     SAM_START
     " di\n ld hl,(&5b70)\n ld (&5b70),hl\n ei\ndone: jr done\n"},
    {"the ROM is called while it is paged out", "crash",
     SAM_START
     " di\n ld sp,&c000\n ld a,&23\n out (250),a ; first\n rst 16 ; use\n ret\n"},
    {"the DOS is asked whether there is a second drive", INNOCENT,
     SAM_START
     " ld a,2\n ld (dvar),a\n rst &28\n db &26\ndvar: db 0,&49,&27,0,0,0,&40,0,&08,&33\n call &121\n"
     " di\n in a,(250)\n ld b,a\n ld a,(&5bc2)\n or &20\n out (250),a\n ld c,(hl)\n ld a,b\n"
     " out (250),a\n ld a,c\n or a\n ret z\n rst 0\n"},
};
/* clang-format on */

START_TEST(bbc_programs_get_their_verdicts)
{
    expect_verdicts(&bbc_programs[_i], "bbc");
}
END_TEST

START_TEST(master_programs_get_their_verdicts)
{
    expect_verdicts(&master_programs[_i], "master");
}
END_TEST

START_TEST(sam_programs_get_their_verdicts)
{
    expect_verdicts(&sam_programs[_i], "sam");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, bbc_programs_get_their_verdicts, 0, COUNT_OF(bbc_programs));
    tcase_add_loop_test(tests, master_programs_get_their_verdicts, 0, COUNT_OF(master_programs));
    tcase_add_loop_test(tests, sam_programs_get_their_verdicts, 0, COUNT_OF(sam_programs));
    return "checks on the use of firmware";
}
