/* Bugs that the checks must name, and tricks that they must pass, on a 6502. Verdicts are reasoned.
 */
#include "base/memory.h"
#include "tests/verify/checks_rig.h"

#define START "ORG &2000\n.start\n"
#define END "SAVE \"MAIN\", start, P%\n"
#define CLAIM_IRQ                                                                                  \
    "SEI : LDA #&7F : STA &FE4E : STA &FE6E : LDA #&82 : STA &FE4E : STA &FE4D\n"                  \
    "LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205 : CLI\n"

/* clang-format off */
static const struct checked_program bbc_programs[] = {
    {"a missing RTS runs off the end", "crash",
     START
     "JSR last\nRTS\n.last LDA #1\nSTA &70 ; use\n"
     END},
    {"a vector that was never set", "crash",
     START
     "LDA #0 : STA &70 : LDA #&30 : STA &71\nJMP (&70) ; use\n"
     END},
    {"an empty call, with an error handler that carries on", "crash",
     START
     "LDA #LO(oops) : STA &202 : LDA #HI(oops) : STA &203\nJSR &4000 ; use\n"
     ".oops LDX #&FF : TXS\n.done JMP done\n"
     END},
    {"an interrupt with no handler", "crash",
     START
     "SEI : LDA #0 : STA &204 : LDA #&50 : STA &205 : CLI\n.done JMP done ; use\n"
     END},
    {"an error handler that raises an error", "crash",
     START
     "LDA #LO(oops) : STA &202 : LDA #HI(oops) : STA &203\n.oops BRK ; use\n"
     "EQUS 1, \"again\", 0\n"
     END},
    {"a mover that copies more than was saved", "crash",
     START
     "LDX #7\n.l LDA &3000,X : STA &4000,X : DEX : BPL l\nJMP &4000 ; use\n"
     END},
    {"BRK as a call", INNOCENT,
     START
     "LDA #LO(serve) : STA &202 : LDA #HI(serve) : STA &203\nLDY #200\n"
     ".l BRK : BRK : DEY : BNE l\nRTS\n.serve RTI\n"
     END},
    {"an error that is raised from cleared memory", INNOCENT,
     START
     "LDA #LO(oops) : STA &202 : LDA #HI(oops) : STA &203\n"
     "LDA #0 : STA &900 : STA &901 : STA &902 : JMP &900\n.oops JMP oops\n"
     END},
    {"an error from the filing system", INNOCENT,
     START
     "LDA #LO(oops) : STA &202 : LDA #HI(oops) : STA &203\n"
     "LDX #LO(text) : LDY #HI(text) : JSR &FFF7\n.oops LDY #0 : LDA (&FD),Y : BEQ oops\n"
     ".done JMP done\n.text EQUS \"LOAD NONE\", 13\n"
     END},
    {"one PLA too many", "stack",
     START
     "JSR outer\nRTS\n.outer JSR inner : RTS\n.inner LDX #0 : BEQ out : PHA\n"
     ".out PLA ; cause\n"
     "RTS ; use\n"
     END},
    {"two pushes that are never pulled", "stack",
     START
     "JSR draw\nRTS\n.draw LDA #HI(table) : PHA\nLDA #LO(table) : PHA ; cause\n"
     "LDX #3 : LDY #4 : INX\nRTS ; use\n"
     ".table EQUB 1, 2, 3, 4\n"
     END},
    {"PHP with no PLP", "stack",
     START
     "JSR guard\nRTS\n.guard PHP ; cause\n"
     "SEI : INC table\nRTS ; use\n"
     ".table EQUB 1\n"
     END},
    {"RTS at the end of a handler", "stack",
     START
     CLAIM_IRQ
     ".done JMP done\n.irq LDA #2 : STA &FE4D : LDA &FC\nRTS ; use\n"
     END},
    {"a dispatch table that lacks its -1", "stack",
     START
     "JSR go\nRTS\n.go LDA #HI(there) : PHA\nLDA #LO(there) : PHA ; cause\n"
     "RTS ; use\n"
     ".there LDA #1 : RTS\n"
     END},
    {"a buffer that runs over the return address", "stack",
     START
     "JSR fill\nRTS\n.fill LDX #&C0 : LDA #&44\n.l STA &100,X ; cause\n"
     "INX : BNE l\nRTS ; use\n"
     END},
    {"recursion reaches a variable in page 1", "stack",
     "lives = &1B0\n"
     START
     "LDA #3 : STA lives : LDX #40 : JSR deep\nLDA lives ; use\n"
     "RTS\n.deep DEX : BEQ out\nJSR deep ; cause\n"
     ".out RTS\n"
     END},
    {"text after the call", INNOCENT,
     START
     "JSR print : EQUS \"HI\", 0\nRTS\n.print PLA : STA &70 : PLA : STA &71 : LDY #0\n"
     ".l INC &70 : BNE same : INC &71\n.same LDA (&70),Y : BEQ out : JSR &FFEE : JMP l\n"
     ".out LDA &71 : PHA : LDA &70 : PHA : RTS\n"
     END},
    {"a return address that is stepped in place", INNOCENT,
     START
     "JSR skip : EQUB 9\nRTS\n.skip TSX : INC &101,X : BNE out : INC &102,X\n.out RTS\n"
     END},
    {"arguments on the stack, which had been cleared", INNOCENT,
     "stack = &100\n"
     START
     "LDX #&C0 : LDA #0\n.l STA stack,X : INX : CPX #&F0 : BNE l\nJSR outer : RTS\n"
     ".outer JSR inner : RTS\n.inner LDA #5 : PHA : JSR take : PLA : RTS\n"
     ".take TSX : LDA stack+3,X : BEQ take : RTS\n"
     END},
    {"calls that never return go round and round the stack", INNOCENT,
     START
     ".again LDX #0\n.next DEX : BEQ again\nJSR next\n"
     END},
    {"a byte is left on the stack in every frame, and is never pulled", INNOCENT,
     START
     ".l LDA #19 : JSR &FFF4\nPHA\nJMP l\n"
     END},
    {"a byte is left on the stack in every frame, until the game ends", "stack",
     START
     "LDA #80 : STA &70\nJSR play\n.done JMP done\n.play LDA #19 : JSR &FFF4\nPHA ; first\n"
     "DEC &70 : BNE play\nRTS ; use\n"
     END},
    {"a handler starts the main loop again, and lets S run on", INNOCENT,
     START
     CLAIM_IRQ
     ".l JSR work : JMP l\n.work RTS\n.irq LDA #2 : STA &FE4D : CLI : JMP l\n"
     END},
    {"JMP for JSR may only be dead code", INNOCENT,
     START
     "JSR frame\n.done JMP done\n.frame JMP move\n"
     "INC count : RTS\n.move LDX #1 : RTS\n.count EQUB 0\n"
     END},
    {"a tail call, and a long branch by a counted offset", INNOCENT,
     START
     "JSR frame : RTS\n.frame LDX #0 : BNE P%+5 : JMP move\nINX : JMP move : RTS\n.move RTS\n"
     END},
    {"lines are left out by a jump", INNOCENT,
     START
     "JSR frame : RTS\n.frame JMP out\nINX : BEQ out : INY\n.out RTS\n"
     END},
    {"a routine keeps its return address to be resumed at, and leaves its caller", INNOCENT,
     START
     "JSR task\nJSR resume\n.done JMP done\n.task JSR yield : INX : RTS\n"
     ".yield PLA : STA &70 : PLA : STA &71 : RTS\n.resume LDA &71 : PHA : LDA &70 : PHA : RTS\n"
     END},
    {"a routine leaves its caller when it fails", INNOCENT,
     START
     "JSR outer : RTS\n.outer JSR inner : INX : RTS\n.inner LDX #0 : BEQ fail : RTS\n"
     ".fail PLA : PLA : RTS\n"
     END},
    {"a routine always leaves its caller", INNOCENT,
     START
     "JSR outer\n.done JMP done\n.outer JSR inner : INX : RTS\n.inner PLA : PLA : RTS\n"
     END},
    {"a handler swaps the stack's contents for another task's", INNOCENT,
     START
     "LDX #&FF : TXS : LDA #0 : STA &30FC : LDA #LO(two) : STA &30FD : LDA #HI(two) : STA &30FE\n"
     CLAIM_IRQ
     "JSR one\n.one JMP one\n.two JMP two\n.irq LDA #2 : STA &FE4E : LDX #&FC\n"
     ".swap LDA &100,X : LDY &3000,X : STA &3000,X : TYA : STA &100,X : INX : BNE swap\n"
     "LDX #&FA : TXS : PLA : RTI\n"
     END},
    {"recursion leaves its stack, and reaches the end of a table", "stack",
     "ORG &100\n.table SKIP 16\n.stack SKIP 8\n"
     START
     "SEI : LDX #&17 : TXS : LDA #3 : STA table+14 : LDY #8 : JSR deep\nLDA table+14 ; use\n"
     ".done JMP done\n.deep DEY : BEQ out\nJSR deep ; cause\n"
     ".out RTS\n"
     END},
    {"a missing RTS runs through a table", CHECKED_CRASH,
     START
     "JSR get : RTS\n.get LDX #0\nLDA speeds,X ; use\n"
     ".speeds EQUB &EA, &18, &38, &EA, &18\n.next RTS\n"
     END},
    {"code is written as bytes", INNOCENT,
     START
     "LDA op : EOR #&20 : STA op\n.op EQUB &E8\nNOP\n.more EQUB &EA, &18, &38, &EA, &18\nRTS\n"
     END},
    {"an index runs off a table of addresses", CHECKED_CRASH,
     START
     "JSR one : LDX #2\nLDA table+1,X : STA &71\nLDA table,X : STA &70 ; cause\n"
     "JMP (&70) ; use\n"
     ".one LDA #1 : RTS\n.table EQUW one\n.other EQUW one+1\n"
     END},
    {"a delay is entered in the middle", INNOCENT,
     START
     "LDA #LO(slide+1) : STA &70 : LDA #HI(slide+1) : STA &71 : JMP (&70)\n"
     ".slide CMP #&C9 : CMP #&C9 : CMP #&C9 : CMP &EA : RTS\n"
     END},
    {"a call to a buffer ends in BRK", FAULT,
     START
     "JSR buffer ; cause\n"
     "RTS\n.buffer EQUB &EA, &EA, 0, 1, 0\n"
     END},
    {"a sprite is plotted off the screen", "code-write",
     START
     "LDX #0 : JSR plot : INX : JSR plot : JMP after\n"
     ".plot LDA low,X : STA &70 : LDA high,X : STA &71 : LDY #0 : LDA #&EA\n"
     "STA (&70),Y ; cause\n"
     "RTS\n.low EQUB 0, LO(after+4)\n.high EQUB &7C, HI(after+4)\n.after NOP : NOP : NOP : NOP\n"
     "CLC ; use\n"
     "RTS\n"
     END},
    {"one routine pokes both data and code", INNOCENT,
     START
     "LDX #0 : JSR plot : INX : JSR plot : JMP after\n"
     ".plot LDA low,X : STA &70 : LDA high,X : STA &71 : LDY #0 : LDA #&EA\nSTA (&70),Y : RTS\n"
     ".low EQUB 0, LO(after+1)\n.high EQUB &7C, HI(after+1)\n.after LDA #0 : RTS\n"
     END},
    {"a handler adds in the decimal mode that it finds", "interrupt",
     START
     CLAIM_IRQ
     "SED ; cause\n"
     ".l JMP l\n.irq LDA #2 : STA &FE4D : CLC\nADC #9 ; use\n"
     "LDA &FC : RTI\n"
     END},
    {"a handler clears decimal mode", INNOCENT,
     START
     CLAIM_IRQ
     "SED\n.l JMP l\n.irq CLD : LDA #2 : STA &FE4D : CLC : ADC #9 : LDA &FC : RTI\n"
     END},
    {"a handler spoils &FC for the OS", "interrupt",
     START
     "SEI : LDA &204 : STA old : LDA &205 : STA old+1\n"
     "LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205 : CLI : LDA #9\n.l STA &70 ; use\n"
     "JMP l\n.irq LDA #1\nSTA &FC ; cause\n"
     "JMP (old)\n.old EQUW 0\n"
     END},
    {"a handler pulls what it did not push, and passes the interrupt on", FAULT,
     START
     "SEI : LDA &204 : STA old : LDA &205 : STA old+1\n"
     "LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205 : CLI\n.l JMP l\n.irq PLA ; cause\n"
     "JMP (old)\n.old EQUW 0\n"
     END},
    {"a handler looks at the flags that were pushed", INNOCENT,
     START
     "SEI : LDA &204 : STA old : LDA &205 : STA old+1\n"
     "LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205 : CLI\n.l JMP l\n"
     ".irq PLA : PHA : JMP (old)\n.old EQUW 0\n"
     END},
    {"a vector is set to data", FAULT,
     START
     "SEI : LDA #LO(table)\nSTA &204 ; cause\n"
     "LDA #HI(table) : STA &205 : CLI\n.l JMP l\n.table EQUB 2, 2\n"
     END},
    {"a last jump with dead code after it ends the program", INNOCENT,
     START
     "JMP move\nINX\nRTS\n.move RTS\n"
     END},
    {"the first byte on a stack that was copied back is read by name", INNOCENT,
     "mark = &1FF\n"
     START
     "LDX #&FF : TXS : JSR f : STA &100,X\nLDA #&A4 : PHA : JSR f\nLDA mark\n.done BNE done\n.f RTS\n"
     END},
    {"JMP for JSR leaves a variable unset", "uninitialised",
     START
     "JSR init\nLDA &70\n.l BNE l ; use\n"
     "RTS\n.init JMP clear ; cause\n"
     "STA &70 : RTS\n.clear LDA #0 : RTS\n"
     END},
    {"a return goes to a variable, which raises an error", "stack",
     START
     "LDA #0 : STA &71 : STA &72 : LDA #7 : STA &73\nJSR f\nRTS\n.f LDA #0 : PHA\n"
     "LDA #&70 : PHA ; cause\n"
     "LDX #1 : LDY #2\nRTS ; use\n"
     END},
    {"a jump goes to cleared memory, over BASIC's own variables", "crash",
     START
     "LDA #0 : TAX\n.clear STA 0,X : INX : BPL clear\nJMP &0010 ; use\n"
     END},
    {"a table of jumps", INNOCENT,
     START
     "JSR one : JSR table : JSR table+3 : RTS\n.table JMP one : JMP one : JMP one\n.one RTS\n"
     END},
    {"a missing RTS is noted when the next routine goes wrong", "uninitialised",
     START
     "JSR one : JSR two : RTS\n.one LDX #1 ; also\n"
     ".two LDA &70,X\nBEQ two ; use\n"
     "RTS\n"
     END},
    {"an index is not doubled", "crash",
     START
     "LDX #1\nLDA table,X : STA &70 ; cause\n"
     "LDY #0 : LDA #0 : STA &900 : STA &901 : STA &902 : LDA #9 : STA &71 : STY &70\n"
     "JMP (&70) ; use\n"
     ".one RTS\n.table EQUW one, one\n"
     END},
    {"a table in page 0 runs on over a return address", "stack",
     START
     "JSR fill\n.done JMP done\n"
     ".fill LDA #&FF : STA &70 : LDA #0 : STA &71 : LDY #&FF : LDA #&22\n"
     ".l STA (&70),Y ; cause\n"
     "DEY : CPY #&E0 : BNE l\nRTS ; use\n"
     END},
    {"S as a counter", INNOCENT,
     START
     "SEI\n.l PLA : JSR wait : JMP l\n.wait RTS\n"
     END},
    {"RTI as a jump", INNOCENT,
     START
     "LDA #HI(there) : PHA : LDA #LO(there) : PHA : PHP : RTI\n.there RTS\n"
     END},
    {"a pointer is stepped past its table", "code-write",
     START
     "LDA #LO(rows) : STA &70 : LDA #HI(rows) : STA &71 : LDX #5 : LDY #0\n.l LDA #&EA\n"
     "STA (&70),Y ; cause\n"
     "LDA &70 : CLC : ADC #4 : STA &70 : BCC same : INC &71\n.same DEX : BNE l : JMP after\n"
     ".rows SKIP 16\n.after CLC ; use\n"
     "RTS\n"
     END},
    {"an operand is stepped past its table", "code-write",
     START
     "LDX #5 : LDA #&EA\n.l STA rows ; cause\n"
     "INC l+1 : DEX : BNE l : JMP after\n.rows SKIP 4\n.after CLC ; use\n"
     "RTS\n"
     END},
    {"an index of 255, from a table that follows no code", "code-write",
     START
     "LDX #0 : DEX : LDA #&EA\nSTA rows-1,X ; cause\n"
     "JMP after\n.rows SKIP 254\n.after CLC ; use\n"
     "RTS\n"
     END},
    {"an index is added to a table's address", "code-write",
     START
     "LDA #2 : ASL A : ASL A : ASL A : ADC #LO(rows) : STA &70\n"
     "LDA #HI(rows) : ADC #0 : STA &71 : LDY #1 : LDA #7\nSTA (&70),Y ; cause\n"
     "JMP after\n.rows SKIP 16\n.after LDA #1 ; use\n"
     "RTS\n"
     END},
    {"code is patched through a pointer", INNOCENT,
     START
     "LDA #LO(after) : STA &70 : LDA #HI(after) : STA &71 : LDY #1 : LDA #7\n"
     "STA (&70),Y : JMP after\n.rows SKIP 16\n.after LDA #1 : RTS\n"
     END},
    {"a buffer runs over code that has done its work", INNOCENT,
     START
     "JSR setup : LDX #7 : LDA #9\n.l STA buffer,X : DEX : BPL l\nRTS\n.buffer SKIP 2\n"
     ".setup LDA #1 : STA &70 : STA &71 : RTS\n"
     END},
    {"code is saved and put back with the data before it", INNOCENT,
     START
     "LDX #7\n.l LDA buffer,X : STA &900,X : LDA #0 : STA buffer,X : DEX : BPL l\nLDX #7\n"
     ".m LDA &900,X : STA buffer,X : DEX : BPL m\nJMP after\n.buffer SKIP 2\n"
     ".after LDA #1 : STA &70 : STA &71 : RTS\n"
     END},
    {"a handler that forgets A", "interrupt",
     START
     CLAIM_IRQ
     "LDA #9\n.l STA &70 ; use\n"
     "JMP l\n.irq LDA #2 ; cause\n"
     "STA &FE4D : RTI\n"
     END},
    {"a handler pulls X and Y in the wrong order", "interrupt",
     START
     CLAIM_IRQ
     "LDX #1 : LDY #2\n.l STX &70 ; use\n"
     "JMP l\n.irq TXA : PHA : TYA : PHA : LDA #2 : STA &FE4D\nPLA : TAX ; cause\n"
     "PLA : TAY : LDA &FC : RTI\n"
     END},
    {"a handler calls the OS, which changes X", "interrupt",
     START
     CLAIM_IRQ
     "LDX #9\n.l CPX #9\nBEQ l ; use\n"
     "RTS\n.irq LDA #2 : STA &FE4D : TYA : PHA : LDA #132\nJSR &FFF4\n"
     "PLA : TAY : LDA &FC : RTI\n"
     END},
    {"the main loop leaves Y to the handler", INNOCENT,
     START
     CLAIM_IRQ
     ".l JSR work : JMP l\n.work TYA : PHA : INC count : PLA : TAY : RTS\n"
     ".irq LDA #2 : STA &FE4D : INY : LDA &FC : RTI\n.count EQUB 0\n"
     END},
    {"a handler that never returns", INNOCENT,
     START
     CLAIM_IRQ
     ".l INX : STX &70 : JMP l\n.irq LDX #&FF : TXS : LDA #2 : STA &FE4D : CLI : JMP l\n"
     END},
    {"an event handler", INNOCENT,
     START
     "LDA #LO(event) : STA &220 : LDA #HI(event) : STA &221\nLDA #14 : LDX #4 : JSR &FFF4\n"
     ".l INX : STX &70 : JMP l\n.event PHP : PHA : LDX #0 : LDY #0 : PLA : PLP : RTS\n"
     END},
    {"the high byte of a pointer", "uninitialised",
     START
     "LDA #0 : STA &70 : TAY\nSTA (&70),Y ; use\n"
     "RTS\n"
     END},
    {"a flag that is carried out of an unset byte", "uninitialised",
     START
     "LDA &70 ; cause\n"
     "CMP #5 : PHP : LDA #0 : PLP\nBCC out ; use\n"
     ".out RTS\n"
     END},
    {"an unset digit is printed", "uninitialised",
     START
     "LDA &70 ; cause\n"
     "AND #15 : ORA #48\nJSR &FFEE ; use\n"
     "RTS\n"
     END},
    {"an unset value that lives through interrupts", "uninitialised",
     START
     "LDX &70 ; cause\n"
     "LDA #40 : STA &71 : LDY #0\n.l DEY : BNE l : DEC &71 : BNE l\nLDA &3000,X ; use\n"
     "RTS\n"
     END},
    {"a counter that is never cleared is only waited on", INNOCENT,
     START
     CLAIM_IRQ
     ".frame LDA &70\n.l CMP &70 : BEQ l\nJMP frame\n"
     ".irq LDA #2 : STA &FE4D : INC &70 : LDA &FC : RTI\n"
     END},
    {"bits are shifted in over unset ones", INNOCENT,
     START
     "LDX #8 : LDA #&5A\n.l ASL A : ROL &70 : DEX : BNE l\nLDX &70 : LDA &2000,X\n"
     "SEC : ROR &71 : BIT &71 : BMI out : NOP\n.out RTS\n"
     END},
    {"EOR merges a pixel into unset memory", INNOCENT,
     START
     "LDA #&AA : EOR &3000 : AND #&0F : EOR &3000 : STA &3000\n"
     "LDA &3000 : AND #&0F : BEQ out : NOP\n.out RTS\n"
     END},
    {"a low byte is set, and decides alone", INNOCENT,
     START
     "LDA #1 : STA &70 : LDA &70 : ORA &71 : BEQ out : NOP\n.out RTS\n"
     END},
    {"a seed is taken from unset memory on purpose", INNOCENT,
     START
     "LDA &70 ; no-check=uninitialised: any seed will do\nSTA &71 : LDX &71 : BEQ out : NOP\n"
     ".out RTS\n"
     END},
    {"another check's name does not excuse it", "uninitialised",
     START
     "LDA &70 ; no-check=stack\nBEQ out ; use\n"
     ".out RTS\n"
     END},
    {"an overrun is excused where it is made", INNOCENT,
     START
     "LDX #2 : LDA #&EA\nSTA rows,X \\ no-check\nJMP after\n.rows SKIP 2\n.after CLC : RTS\n"
     END},
    {"a call is followed by variables", CHECKED_CRASH,
     START
     "LDA speeds\nJSR work ; use\n"
     ".speeds EQUB &EA, &EA, &EA, &EA, &EA\n.work RTS\n"
     END},
    {"a call names a label whose overlay has been replaced", CHECKED_CRASH,
     "ORG &3000\n.one NOP\n.draw RTS\nSAVE \"ONE\", one, P%\nCLEAR &3000, &3100\n"
     "ORG &3000\n.two LDA #&EA : LDX #1 : RTS\nSAVE \"TWO\", two, P%\n"
     START
     "LDX #LO(load) : LDY #HI(load)\nJSR &FFF7 ; cause\n"
     "JSR draw ; use\n"
     "RTS\n.load EQUS \"LOAD TWO\", 13\n"
     END},
    {"a call skips into an instruction by an offset", INNOCENT,
     START
     "JSR two+1 : RTS\n.two LDA #&EA : RTS\n"
     END},
    {"a word is stored in a byte's place", "code-write",
     START
     "LDA #&EA : STA count\nSTA count+1 ; first\n"
     "JMP next\n.count EQUB 0\n.next CLC ; use\n"
     "RTS\n"
     END},
    {"one routine pokes data, and then an operand with no label", INNOCENT,
     START
     "LDA #LO(value) : LDX #HI(value) : JSR poke\nLDA #LO(far+7) : LDX #HI(far+7) : JSR poke\n"
     ".far NOP : NOP : NOP : NOP : NOP : NOP : LDA &2020 : RTS\n"
     ".poke STA &70 : STX &71 : LDY #1 : LDA #&21 : STA (&70),Y : RTS\n.value EQUW 0\n"
     END},
    {"an unset address is pushed and returned to", "uninitialised",
     START
     "LDA #HI(start) : PHA\nLDA &70 ; first\n"
     "PHA\nRTS ; use\n"
     END},
    {"a return from the main loop, after S was set", "stack",
     START
     "LDA #&1F : STA &1F1 : LDA #&20 : STA &1F2 : LDX #&F0\nTXS ; first\n"
     "JSR work\nRTS ; use\n"
     ".work RTS\nSKIPTO &2020 : EQUB 1, 2, 3\n"
     END},
    {"a routine that nothing uses follows a jump, under a long heading", INNOCENT,
     START
     "JSR work : RTS\n.work INX : JMP last\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n"
     "INY : RTS\n.last RTS\n"
     END},
    {"a table is copied in, with code for the BRKs that follow it", INNOCENT,
     START
     "LDX #4\n.l LDA track,X : STA table,X : DEX : BPL l\nJSR hook : RTS\n"
     ".table SKIP 2\n.hook BRK : BRK : BRK\n.track EQUB 1, 2, &A9, 1, &60\n"
     END},
};

static const struct checked_program master_programs[] = {
    {"a helper returns with another bank paged in", "paging",
     "ORG &8000\n.far\nJSR helper : RTS\nSAVE \"B4\", far, P%\n"
     START
     "LDX #LO(text) : LDY #HI(text) : JSR &FFF7 : LDA #4 : STA &F4 : STA &FE30\nJSR far\n"
     ".done JMP done\n.helper LDA #5 : STA &F4\nSTA &FE30 ; cause\n"
     "RTS ; use\n"
     ".text EQUS \"SRLOAD B4 8000 4\", 13\n"
     END},
    {"a handler finishes the paging that a stub in both banks had begun", INNOCENT,
     "ORG &8000\n.far\nFOR bank, 4, 5\nLDA #bank : STA &F4 : STA &FE30\nNEXT\nJMP far\n"
     "SAVE \"B\", far, P%\n"
     START
     "LDX #LO(four) : LDY #HI(four) : JSR &FFF7 : LDX #LO(five) : LDY #HI(five) : JSR &FFF7\n"
     "LDA #4 : STA &F4 : STA &FE30\n"
     CLAIM_IRQ
     "JMP far\n.irq LDA #2 : STA &FE4D : LDA &F4 : STA &FE30 : LDA &FC : RTI\n"
     ".four EQUS \"SRLOAD B 8000 4\", 13\n.five EQUS \"SRLOAD B 8000 5\", 13\n"
     END},
    {"a helper puts the bank back", INNOCENT,
     "ORG &8000\n.far\nJSR helper : RTS\nSAVE \"B4\", far, P%\n"
     START
     "LDX #LO(text) : LDY #HI(text) : JSR &FFF7 : LDA #4 : STA &F4 : STA &FE30\nJSR far\n"
     ".done JMP done\n.helper LDA &F4 : PHA : LDA #5 : STA &FE30 : PLA : STA &FE30 : RTS\n"
     ".text EQUS \"SRLOAD B4 8000 4\", 13\n"
     END},
    {"code pages the shadow screen over itself", "paging",
     START
     "JMP high\nSKIPTO &3100\n.high LDA &FE34 : ORA #4\nSTA &FE34 ; use\n"
     "NOP : RTS\n"
     END},
    {"a call to a bank that is not paged in", "paging",
     "ORG &8000\n.far\nRTS\nSAVE \"B4\", far, P%\n"
     START
     "LDX #LO(text) : LDY #HI(text) : JSR &FFF7 : LDA #4 : STA &F4 : STA &FE30\n"
     "LDA #5 : STA &F4 : STA &FE30 ; cause\n"
     "JSR far ; use\n"
     "RTS\n.text EQUS \"SRLOAD B4 8000 4\", 13\n"
     END},
    {"a table is read with BASIC paged in", "paging",
     "ORG &8000\n.far SKIP &100\n.table EQUB &F7, &F7\nSAVE \"B4\", far, P%\n"
     START
     "LDX #LO(text) : LDY #HI(text) : JSR &FFF7\nLDA table ; use\n"
     "RTS\n.text EQUS \"SRLOAD B4 8000 4\", 13\n"
     END},
    {"a table is read with its bank paged in", INNOCENT,
     "ORG &8000\n.far SKIP &100\n.table EQUB &F7, &F7\nSAVE \"B4\", far, P%\n"
     START
     "LDX #LO(text) : LDY #HI(text) : JSR &FFF7\nLDA #4 : STA &F4 : STA &FE30 : LDA table\n"
     ".done JMP done\n.text EQUS \"SRLOAD B4 8000 4\", 13\n"
     END},
    {"a handler flips the screens", INNOCENT,
     START
     CLAIM_IRQ
     "LDA &FE34 : ORA #1 : STA &FE34\n.l STX &4000 : JMP l\n"
     ".irq LDA #2 : STA &FE4D : LDA &FE34 : EOR #5 : STA &FE34 : LDA &FC : RTI\n"
     END},
    {"a handler leaves the shadow screen paged in", "interrupt",
     START
     CLAIM_IRQ
     ".l STX &4000 ; use\n"
     "JMP l\n.irq LDA #2 : STA &FE4D : LDA &FE34 : ORA #4\nSTA &FE34 ; cause\n"
     "LDA &FC : RTI\n"
     END},
    {"a search for sideways RAM", INNOCENT,
     START
     "SEI : LDX #15\n.l STX &FE30 : LDA &8100 : EOR #&FF : STA &8100 : CMP &8100 : BNE rom\n"
     "LDA &8007 : BEQ rom : NOP\n.rom DEX : BPL l\nLDA &F4 : STA &FE30 : CLI : RTS\n"
     END},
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

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, bbc_programs_get_their_verdicts, 0, COUNT_OF(bbc_programs));
    tcase_add_loop_test(tests, master_programs_get_their_verdicts, 0, COUNT_OF(master_programs));
    return "checks on a 6502";
}
