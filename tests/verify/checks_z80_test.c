/* Bugs that the checks must name, and tricks that they must pass, on a Z80. Verdicts are reasoned.
 */
#include "base/memory.h"
#include "tests/verify/checks_rig.h"

#define START " org &8000\nstart:\n"
#define LEAVE_HANDLER "irq: ei\n ret\n"
#define CLAIM_IRQ " di\n ld sp,&c000\n ld hl,irq\n ld (&90ff),hl\n ld a,&90\n ld i,a\n im 2\n ei\n"

/* clang-format off */
static const struct checked_program sam_programs[] = {
    {"a missing RET slides off the end", "crash",
     START
     " call last\n ret\nlast: ld a,1 ; use\n"},
    {"a missing RET runs into space for a buffer", "crash",
     START
     " call one\n ret\none: ld a,1 ; use\n"
     "buffer: ds 20\ntwo: ret\n"},
    {"a jump into the space between two parts", "crash",
     START
     " dump 1,0\n jp &9000 ; use\n"
     " org &9010\n dump 1,&1010\nother: ret\n"},
    {"a jump to a screen that was cleared", "crash",
     START
     " ld hl,&c000\n ld de,&c001\n ld bc,&3fff\n ld (hl),0\n ldir\n jp &c000 ; use\n"},
    {"a vector that points nowhere", "crash",
     START
     " di\n ld hl,&a000\n ld (&90ff),hl\n ld a,&90\n ld i,a\n im 2\n ei\ndone: jr done ; use\n"},
    {"INI sets the bytes that it stores", INNOCENT,
     START
     " ld hl,&a000\n ld bc,&02fe\nmore: ini\n jr nz,more\n"
     " ld a,(&a001)\n or a\n jr z,done\ndone: jr done\n"},
    {"INI sets no more", "uninitialised",
     START
     " ld hl,&a000\n ld bc,&02fe\nmore: ini\n jr nz,more\n"
     " ld a,(hl)\n or a\n jr z,done ; use\ndone: jr done\n"},
    {"the screen that the ROM has cleared is read and copied", INNOCENT,
     START
     " di\n ld sp,&c000\n ld a,62\n out (250),a\n ld a,(&5fff)\n ld hl,&1000\n ld de,&a000\n"
     " ld bc,600\n ldir\n ld hl,&a200\n or (hl)\n jr z,done\ndone: jr done\n"},
    {"a deliberate reset", INNOCENT,
     START
     " jp 0\n"},
    {"a reset by a pushed address", INNOCENT,
     START
     " ld hl,0\n push hl\n ret\n"},
    {"DS pads code", INNOCENT,
     START
     " ld a,1\n ds align 256\n ld b,2\npatch: ds 3\n ret\n"},
    {"a long delay of NOPs that is made at run time", INNOCENT,
     START
     " ld hl,&a000\n ld de,&a001\n ld bc,1000\n ld (hl),0\n ldir\n ld (hl),&c9\n"
     "again: call &a000\n jr again\n"},
    {"a long delay of NOPs in the source", INNOCENT,
     START
     "again: call delay\n jr again\ndelay: ds 300,0\n ret\n"},
    {"a forgotten POP of a count", "stack",
     START
     " call draw\n ret\ndraw: ld bc,0\n push bc ; cause\n"
     " ld a,1\n ld b,2\n inc a\n ret ; use\n"},
    {"a forgotten POP of a screen address", "stack",
     START
     " call draw\n ret\ndraw: ld hl,&c000\n push hl ; cause\n"
     " ld de,&c001\n ld bc,99\n ld (hl),&3c\n ldir\n ret ; use\n"},
    {"a forgotten POP of an address in ROM", "stack",
     START
     " call draw\n ret\ndraw: ld hl,&3456\n push hl ; cause\n"
     " ld a,1\n ld b,2\n inc a\n ret ; use\n"},
    {"one POP too many", "stack",
     START
     " ld hl,table\n push hl\n call draw\n pop hl\n ret\ndraw: ld a,1\n pop de ; cause\n"
     " call other\n ret ; use\n"
     "other: ret\ntable: db 1,2,3\n"},
    {"a push is to blame, though a pull took a return address", "stack",
     START
     " call draw\n ret\ndraw: ld hl,table\n push hl ; cause\n"
     " call skip\n db 1\n ld a,2\n ld b,2\n ret ; use\n"
     "skip: pop hl\n inc hl\n jp (hl)\ntable: db 1,2,3\n"},
    {"a small stack grows over a variable", "stack",
     START
     " di\n ld sp,top\n ld b,6\n call deep\n ld a,(lives) ; use\n"
     "done: jr done\ndeep: dec b\n ret z\n \n call deep ; cause\n"
     " ret\nlives: db 3\n ds 11\ntop:\n"},
    {"a small stack grows over code", "stack",
     START
     " di\n ld sp,top\n ld b,7\n call deep\n call late\ndone: jr done\ndeep: dec b\n ret z\n"
     " call deep ; cause\n"
     " ret\nlate: ld a,1 ; use\n"
     " ret\n ds 11\ntop:\n"},
    {"the stack is put over code that has run", INNOCENT,
     START
     " di\n ld a,1\n ld b,2\n ld c,3\n ld d,4\nmain: ld sp,main\n call work\n jr main\n"
     "work: push hl\n pop hl\n ret\n"},
    {"arguments on a stack that was loaded", INNOCENT,
     START
     " di\n ld sp,top\nagain: ld hl,7\n push hl\n call take\n pop hl\n jr again\n"
     "take: ld ix,0\n add ix,sp\n ld a,(ix+2)\n or a\n ret nz\n halt\n dw 0,0,0\n dw 0\ntop:\n"},
    {"a continuation is pushed", INNOCENT,
     START
     " ld hl,after\n push hl\n ld hl,work\n jp (hl)\nwork: ld a,1\n ld b,2\n ret\nafter: ret\n"},
    {"code that was made at run time is entered by RET", INNOCENT,
     START
     " ld hl,&c93c\n ld (&a000),hl\n ld hl,after\n push hl\n ld hl,&a000\n push hl\n ld a,1\n"
     " ld b,2\n ld c,3\n ret\nafter: ret\n"},
    {"a list of routines is run by RET", INNOCENT,
     START
     " di\n ld (back+1),sp\n ld sp,list\n ret\none: inc a\n ret\nback: ld sp,0\n ei\n ret\n"
     "list: dw one,one,back\n"},
    {"two tasks swap stacks", INNOCENT,
     START
     " di\n ld hl,other\n ld (&affe),hl\n ld hl,&affe\n ld (saved),hl\nagain: call swap\n"
     " jr again\nother: call swap\n jr other\nswap: ld hl,(saved)\n ld (saved),sp\n ld sp,hl\n"
     " ret\nsaved: dw 0\n"},
    {"a word is left on the stack in every frame, with room to spare", INNOCENT,
     START
     " ld sp,&c000\nagain: push bc\n halt\n jr again\n"},
    {"a word is left on the stack in every frame, until it reaches a variable", "stack",
     START
     " ld sp,stack\n call again\nagain: push bc ; first\n"
     " di\n ld a,(lives) ; use\n"
     " jr again\nlives: db 3\n ds 100\nstack:\n"},
    {"a search goes deep, and comes back up", INNOCENT,
     START
     " di\n ld sp,&c000\n ld e,1\nagain: ld c,e\n call deep\n inc e\n call frame\n jr again\n"
     "deep: dec c\n call nz,deep\n ret\nframe: in a,(249)\n and 8\n jr nz,frame\n ld b,20\n"
     "pause: djnz pause\n ret\n"},
    {"JP for CALL", "stack",
     START
     " call wait\n ret\nwait: push bc\n jp other ; cause\n"
     " pop bc\n ret\nother: ld a,1\n ret ; use\n"},
    {"a return address is pushed for a JP", INNOCENT,
     START
     " ld hl,$+7\n push hl\n jp other\n inc a\n ret\nother: ret\n"},
    {"a PUSH is missing, and the caller's data is returned to", "stack",
     START
     " call outer\ndone: jr done\nouter: ld hl,&a000\n push hl\n call draw\n pop hl\n ret\n"
     "draw: push bc\n pop de\n pop bc ; cause\n"
     " ret ; use\n"},
    {"returns lead through code that was included as bytes", INNOCENT,
     START
     " call sprites\n call draw\ndone: jr done\ndraw: ld hl,sprites+2\n push hl\n ld a,1\n ld b,2\n"
     " ret\nsprites: db &3c,&c9,&04,&c9\n"},
    {"two tasks share their code, and have stacks at one address in two pages", INNOCENT,
     START
     CLAIM_IRQ
     " ld a,&25\n out (250),a\n ld sp,&4000\n ld hl,task\n push hl\n push af\n push hl\n"
     " ld a,&24\n out (250),a\n ld sp,&4000\ntask: inc b\n ld a,b\n out (254),a\n halt\n jr task\n"
     "irq: push af\n push bc\n in a,(250)\n xor 1\n out (250),a\n ld sp,&4000-6\n"
     " pop bc\n pop af\n ei\n ret\n"},
    {"PUSH AF is missing, and A is then used", "stack",
     START
     " call digits\ndone: jr done\ndigits: rrca\n call digit\n pop af ; first\n"
     "digit: and 15\n ld l,a\n ld h,&80\n ld a,(hl) ; use\n"
     " ret\n"},
    {"POP AF drops a return address, and the carry is cleared", INNOCENT,
     START
     " call outer\n jr c,start\ndone: jr done\nouter: call leave\n scf\n ret\n"
     "leave: pop af\n or a\n ret\n"},
    {"AF holds the return address while an argument is fetched", INNOCENT,
     START
     " push de\n call f\n pop de\ndone: jr done\n"
     "f: pop af\n pop hl\n push hl\n push af\n ld bc,1\n add hl,bc\n ret\n"},
    {"a return address is dropped into a pair that the routine has used", INNOCENT,
     START
     " call outer\ndone: jr done\nouter: call draw\n inc a\n ret\ndraw: ld b,1\n"
     " pop bc\n ret\n"},
    {"a routine is called to leave its caller", INNOCENT,
     START
     " call outer\n ret\nouter: xor a\n call z,leave\n inc a\n ret\nleave: pop hl\n ret\n"},
    {"a routine always drops its return address, into a pair that it leaves alone", INNOCENT,
     START
     " call outer\ndone: jr done\nouter: call leave\n inc a\n ret\nleave: ld a,1\n pop hl\n ret\n"},
    {"a comment says that the return address is dropped", INNOCENT,
     START
     " call outer\ndone: jr done\nouter: call leave\n inc a\n ret\nleave: ld h,1\n"
     " pop hl ; discard it\n ret\n"},
    {"a pointer is left on the stack, and its data follows the RET", "stack",
     START
     " call f\n ret\nf: ld hl,text\n push hl ; cause\n"
     " ld a,(hl)\n ret ; use\n"
     "text: dm \"HELLO\"\n"},
    {"a long delay is made of NOPs", INNOCENT,
     START
     " ld hl,&9000\n ld de,&9001\n ld bc,&3000\n ld (hl),0\n ldir\n ld (hl),&c9\n call &9000\n ret\n"},
    {"a loop pulls what it did not push", "uninitialised",
     START
     " di\n ld sp,&b000\n ld hl,&a000\n push hl\n push hl\n ld (hl),0\n call walk\n"
     "walk: ld b,2\nnext: push bc\n ld a,(hl)\n or a\n jr nz,next ; use\n"
     " pop de ; also\n"
     " pop bc\n inc hl\n jr next\n"},
    {"a stack is taken up again with its page out", "paging",
     START
     " di\n ld sp,&c000\n call work\ndone: jr done\nwork: ld (back+1),sp\n ld sp,&3000\n"
     " ld a,&21\n out (250),a\n jp low-&8000\nlow: ld a,5\n out (251),a ; cause\n"
     "back: ld sp,0\n ret ; use\n"},
    {"LDIR runs on over itself", "code-write",
     START
     " jr clear\ntable: ds 4,1\nclear: ld hl,table\n ld de,table+1\n ld bc,40\n ld (hl),0\n"
     " ldir ; use ; cause\n"
     " ret\n"},
    {"LDIR runs on over code, with bytes that nothing has set", "code-write",
     START
     " ld hl,&a000\n ld de,table\n ld bc,5\n ldir ; cause\n"
     " jr next\ntable: ds 4,1\nnext: inc a ; use\n"
     " ret\n"},
    {"a fill by PUSH runs back into code", "stack",
     START
     " di\n ld (back+1),sp\n ld sp,table+4\n ld hl,0\n push hl\n push hl\n push hl ; cause\n"
     "back: ld sp,0\n jr last\nlast: inc a ; use\n"
     " ret\ntable: ds 4,1\n"},
    {"the next page is worked out from what a handler left", "interrupt",
     START
     CLAIM_IRQ
     " halt\n in a,(250) ; use\n"
     " xor 2\n out (250),a\ndone: jr done\nirq: push af\n ld a,&25\n out (250),a ; cause\n"
     " pop af\n ret\n"},
    {"what a handler left is saved and put back", INNOCENT,
     START
     CLAIM_IRQ
     " halt\n in a,(250)\n ld b,a\n ld a,&23\n out (250),a\n ld a,b\n out (250),a\n"
     "done: jr done\nirq: push af\n ld a,&25\n out (250),a\n pop af\n ret\n"},
    {"a handler flips the screens, and leaves its music paged in", "interrupt",
     START
     CLAIM_IRQ
     "again: ld a,(&4100) ; use\n"
     " jr again\nirq: push af\n in a,(252)\n xor 2\n out (252),a\n ld a,&25\n"
     " out (250),a ; cause\n"
     " pop af\n ei\n ret\n"},
    {"a forgotten POP AF happens to lead to an instruction", "stack",
     START
     " call draw\n nop\ndone: jr done\ndraw: ld hl,done\n push hl\n pop af\n push af ; cause\n"
     " ld b,1\n ld c,2\n ret ; use\n"},
    {"a forgotten POP leads into the middle of a routine", "stack",
     START
     " call draw\ndone: jr done\ndraw: ld hl,other+2\n push hl ; cause\n"
     " ld b,1\n ld c,2\n ret ; use\n"
     "other: inc a\n inc b\n inc c\n ret\n"},
    {"unrolled code is entered by a return", INNOCENT,
     START
     " ld hl,other+2\n push hl\n ld hl,&a000\n ld de,&b000\n ret\nother: ldi\n ldi\n ldi\n ldi\n"
     " ret\n"},
    {"the main loop pulls from an empty stack", "stack",
     START
     " di\n ld sp,&b000\nagain: call work\n pop hl ; use\n"
     " jr again\nwork: ret\n"},
    {"a list that is read by POP starts at the top of the stack", INNOCENT,
     START
     " di\n ld sp,list\n call work\n ld sp,list\n pop hl\ndone: jr done\nwork: ret\n ds 8\n"
     "list: dw 1,2,3\n"},
    {"a list is read by POP, with calls between", INNOCENT,
     START
     " di\n ld sp,list\n pop hl\n call work\n pop hl\ndone: jr done\nwork: ret\nlist: dw 1,2,3\n"},
    {"a handler pulls what it did not push", "stack",
     START
     CLAIM_IRQ
     " call work\ndone: jr done\nwork: ld b,0\nwait: halt\n djnz wait\n ret\n"
     "irq: pop af ; cause\n"
     " ei\n ret ; use\n"},
    {"a handler ends a wait by returning for it", INNOCENT,
     START
     CLAIM_IRQ
     " call work\ndone: jr done\nwork: halt\n jr work\nirq: pop af\n ret\n"},
    {"a table runs on over the stack", "stack",
     START
     " di\n ld sp,top\n call clear\ndone: jr done\nclear: push bc\n ld hl,table\n ld b,6\n"
     "next: ld (hl),b ; cause\n"
     " inc hl\n djnz next\n pop bc ; use\n"
     " ret\ntable: ds 4,1\n ds 4,1\ntop:\n"},
    {"a saved register is changed in place", INNOCENT,
     START
     " di\n ld sp,&b000\n call work\ndone: jr done\nwork: push bc\n ld hl,0\n add hl,sp\n"
     " inc hl\n ld (hl),1\n pop bc\n ret\n"},
    {"a handler pops its pairs in the wrong order", "interrupt",
     START
     CLAIM_IRQ
     " ld bc,1\n ld hl,2\nagain: ld (&a000),hl ; use\n"
     " jr again\nirq: push bc\n push hl\n pop bc ; also\n"
     " pop hl ; cause\n"
     " ei\n ret\n"},
    {"a word is stored in a byte's place", "code-write",
     START
     " ld hl,&3c01\n ld (lives),hl ; cause\n"
     " jr after\nlives: db 0\nafter: xor a ; use\n"
     " ret\n"},
    {"IX is stepped past its table", "code-write",
     START
     " ld ix,table\n ld de,4\n ld b,3\nnext: ld (ix+0),0 ; cause\n"
     " add ix,de\n djnz next\n jr after\ntable: ds 8,1\nafter: xor a ; use\n"
     " ret\n"},
    {"an index is added to a table's address", "code-write",
     START
     " ld hl,4\n add hl,hl\n ld de,table\n add hl,de\n ld (hl),0 ; cause\n"
     " jr after\ntable: ds 8,1\nafter: xor a ; use\n"
     " ret\n"},
    {"LDDR runs back into code", "code-write",
     START
     " ld hl,table+7\n ld de,table+6\n ld bc,9\n ld (hl),0\n lddr ; cause\n"
     "before: xor a ; use\n"
     " ret\ntable: ds 8,1\n"},
    {"operands are patched through HL", INNOCENT,
     START
     " ld hl,unrolled+1\n ld de,2\n ld b,3\nnext: ld (hl),b\n add hl,de\n djnz next\n"
     "unrolled: ld a,0\n ld b,0\n ld c,0\n ret\n"},
    {"a variant is copied over code", INNOCENT,
     START
     " ld hl,variant\n ld de,work\n ld bc,2\n ldir\nwork: inc a\n inc b\n ret\n"
     "variant: dec a\n dec b\n"},
    {"a handler that forgets the flags", "interrupt",
     START
     CLAIM_IRQ
     " xor a\nagain: jr z,again ; use\n"
     " ret\nirq: push hl\n ld hl,count\n inc (hl) ; cause\n"
     " pop hl\n ei\n ret\ncount: db 0\n"},
    {"a handler uses the other registers, and so does the main loop", "interrupt",
     START
     CLAIM_IRQ
     " exx\n ld b,1\n exx\nagain: exx\n ld a,b\n exx\n ld (count),a ; use\n"
     " halt\n jr again\nirq: exx\n ld b,7 ; cause\n"
     " exx\n ei\n ret\ncount: db 0\n"},
    {"a handler leaves its page in", "interrupt",
     START
     CLAIM_IRQ
     "again: ld a,(&4100) ; use\n"
     " jr again\nirq: push af\n ld a,&25\n out (250),a ; cause\n"
     " pop af\n ei\n ret\n"},
    {"a handler with a stack of its own forgets B", "interrupt",
     START
     CLAIM_IRQ
     " ld b,0\nagain: djnz again ; use\n"
     " jr again\nirq: ld (back+1),sp\n ld sp,&b000\n push af\n ld b,255 ; cause\n"
     " pop af\nback: ld sp,0\n ei\n ret\n"},
    {"a handler switches between tasks that each have a register", INNOCENT,
     START
     CLAIM_IRQ
     " ld hl,other\n ld (&affe),hl\nagain: inc b\n jr again\nother: ld b,0\nmore: inc c\n"
     " jr more\nirq: push af\n ld a,30\nwait: dec a\n jr nz,wait\n pop af\n ld hl,(saved)\n"
     " ld (saved),sp\n ld sp,hl\n ei\n ret\nsaved: dw &affe\n"},
    {"a main loop that keeps nothing across HALT", INNOCENT,
     START
     CLAIM_IRQ
     "again: halt\n call work\n jr again\nwork: push af\n push hl\n and a\n ld hl,1\n"
     " ld de,2\n sbc hl,de\n pop hl\n pop af\n ret\nirq: ld b,30\nwait: djnz wait\n inc hl\n"
     " inc a\n ei\n ret\n"},
    {"an interrupt in the middle of LDIR", INNOCENT,
     START
     CLAIM_IRQ
     "again: ld hl,&c000\n ld de,&c001\n ld bc,12000\n ld (hl),1\n ldir\n ld a,(&c000+12000)\n"
     " or a\n jr nz,again\nirq: push bc\n ld b,30\nwait: djnz wait\n pop bc\n ei\n ret\n"},
    {"a routine returns with HMPR changed", "paging",
     START
     " di\n ld a,&21\n out (250),a\n ld sp,&4000\n call low-&8000\ndone: jr done\n"
     "low: ld a,5\n out (251),a ; cause\n"
     " ret ; use\n"},
    {"a POP with the stack paged out", "paging",
     START
     " di\n ld hl,&1234\n push hl\n ld a,&24\n out (250),a ; cause\n"
     " pop hl ; use\n"
     "done: jr done\n"},
    {"a table is read by POP through changes of page", INNOCENT,
     START
     " di\n ld a,&21\n out (250),a\n ld sp,&3000\n push hl\n push hl\n ld sp,&2ffc\n"
     " ld a,&23\n out (250),a\n pop de\ndone: jr done\n"},
    {"LDIR carries unset bytes along", "uninitialised",
     START
     " ld hl,&a000\n ld (hl),1\n ld de,&b000\n ld bc,4\n ldir ; cause\n"
     " ld a,(&b002)\n or a\n ret z ; use\n"
     " ret\n"},
    {"an unset count", "uninitialised",
     START
     " ld a,(&a000) ; cause\n"
     " ld b,a\nnext: djnz next ; use\n"
     " ret\n"},
    {"OTIR sends an unset colour", "uninitialised",
     START
     " ld hl,&a000\n ld (hl),1\n ld bc,&02f8\n otir ; cause\n"
     " ret\n"},
    {"registers with unset bits are cleared in the usual ways", INNOCENT,
     START
     " ld hl,(&a000)\n ld a,h\n xor a\n ret nz\n ld a,l\n sub a\n ret nz\n or a\n sbc hl,hl\n"
     " ret nz\n ld a,(&a000)\n scf\n sbc a,a\n ret z\n ld bc,(&a000)\n ld c,254\n xor a\n"
     " out (c),a\n ret\n"},
    {"one bit of an unset byte is set and tested", INNOCENT,
     START
     " ld hl,&a000\n set 3,(hl)\n bit 3,(hl)\n ret z\n ld a,5\n rld\n rld\n ld a,(hl)\n"
     " and &f0\n ret z\n ret\n"},
    {"a handler changes a register on purpose", INNOCENT,
     START
     CLAIM_IRQ
     " ld e,0\nagain: ld a,e\n ld (&a000),a\n jr again\nirq: ld e,1 ; no-check=interrupt\n"
     " ei\n ret\n"},
    {"a jump through a variable that holds 0", CHECKED_CRASH,
     START
     " ld hl,(state)\n jp (hl) ; use\n"
     "state: dw 0\n"},
    {"a reset by JP (HL)", INNOCENT,
     START
     " ld hl,0\n jp (hl)\n"},
    {"an interrupt comes while a table is read by POP", "stack",
     START
     CLAIM_IRQ
     "again: ld sp,table ; first\n pop hl ; use\n halt\n pop de\n jr again\n" LEAVE_HANDLER
     " ds 8\ntable: dw 1,2\n"},
    {"a table is read by POP with interrupts off", INNOCENT,
     START
     CLAIM_IRQ
     "again: di\n ld sp,table\n pop hl\n pop de\n ld sp,&c000\n ei\n halt\n jr again\n" LEAVE_HANDLER
     "table: dw 1,2\n"},
    {"an interrupt comes while a buffer is filled by PUSH", INNOCENT,
     START
     CLAIM_IRQ
     "again: ld sp,table+4\n push hl\n halt\n push hl\n ld sp,&c000\n ld a,(table)\n jr again\n"
     LEAVE_HANDLER "table: dw 1,2\n"},
    {"a stack is declared with DEFW, and first used by an interrupt", INNOCENT,
     START
     CLAIM_IRQ
     " ld sp,top\nagain: halt\n push hl\n pop hl\n jr again\n" LEAVE_HANDLER " dw 0,0,0,0\ntop:\n"},
    {"a routine swaps its return address for another", INNOCENT,
     START
     " call swap\n nop\nback: ret\nswap: ld hl,back\n ex (sp),hl\n ret\n"},
    {"an index is added to L", "code-write",
     START
     " ld hl,table\n ld a,(index)\n add a,l\n ld l,a\n ld (hl),0 ; first\n jr next\n"
     "index: db 4\ntable: ds 4\nnext: scf ; use\n ret\n"},
    {"a jump to a table of routines, and not through it", CHECKED_CRASH,
     START
     " ld hl,table\n jp (hl) ; use\n"
     "work: ret\ntable: dw work,work\n"},
};
/* clang-format on */

START_TEST(sam_programs_get_their_verdicts)
{
    expect_verdicts(&sam_programs[_i], "sam");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sam_programs_get_their_verdicts, 0, COUNT_OF(sam_programs));
    return "checks on a Z80";
}
