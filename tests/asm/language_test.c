/* What twin8 adds to its peers' languages. The bytes are worked from the makers' opcode lists. */
#include "base/memory.h"
#include "tests/support/assembler_rig.h"

#define ACORN DIALECT_BEEBASM
#define ZILOG DIALECT_PYZ80

static const struct sample samples[] = {
    {"a zero-page name may be defined after its use", ACORN,
     "ORG &2000\nLDA z : STA z,X : JMP end\n.end\nz = &70\n", "a570 9570 4c0720"},
    {"shrinking one instruction moves what was assigned after it", ACORN,
     "ORG &2000\nLDA z\nhere = P%\nEQUW here\nz = 1\n", "a501 0220"},
    {"no byte of an abandoned layout is left in a gap", ACORN,
     "ORG &2000\nLDA z : LDA z\nORG &2007\nRTS\nz = 1\n", "a501 a501 000000 60"},
    {"assignments may look ahead, through a chain", ACORN, "EQUB a\na = b + 1\nb = c * 2\nc = 4\n",
     "09"},
    {"a string may be used before its assignment", ACORN, "EQUS s$\n.e EQUB e\ns$ = \"abc\"\n",
     "616263 03"},
    {"an EQU may look ahead to a label", ZILOG, "size: equ last-$\n ld a,size\nlast:\n", "3e02"},

    {"&& and || are looser than comparisons, and give the syntax's own true", ACORN,
     "EQUB 1 = 1 && 4, 0 || 2 < 1, 1 || 0 && 0, 0 && 1 / 0\n", "ff00ff00"},
    {"&& is a mask only before a whole word of hex digits", ZILOG,
     "x1: equ 2\n db 255&&0F, 4&&x1, 4 && 2, 0||4 == 4, defined(y) && y\n", "0f01010100"},
    {"&& is loose even in COMET's arithmetic", DIALECT_COMET, " db 2 && 1+1\n", "01"},
    {"a LET that does not read an outer constant may hide it", ACORN,
     "n = 1\n{ LET n = 5 : LET n = n + 1 : EQUB n }\nEQUB n\n", "0601"},
    {"a Zilog LET cuts towards zero", ZILOG, " let n = -7/2\n db n*2\n", "fa"},
    {"the complement of a mask fits where the mask does", ZILOG,
     " ld a,~&80\n ld (hl),~&C0 & ~1\n db ~255\n ld bc,~&8000\n dw ~&FF00\n",
     "3e7f 363e 00 01ff7f ff00"},
    {"AND, OR and XOR take one by name", ZILOG, "m: equ ~&81\n and m\n or m\n xor m\n",
     "e67e f67e ee7e"},
    {"so does a 6502's immediate value, written out", ACORN,
     "AND #NOT(&80) : LDA #NOT(1) AND NOT(2)\n", "297f a9fc"},
    {"the 65C02 can jump through a pointer at &xxFF", ACORN, "CPU 1\nJMP (&20FF)\n", "6cff20"},
    {"code may end at &FFFF", ZILOG, " org &FFFD\n jp 0\n db 1\n", "c3000001"},
    {"an operand that is a pointer may have 0 added", ACORN,
     "MACRO m p\nLDA p + 0 : LDA (INT(p) + 2),Y\nENDMACRO\nm OPERAND((&70),Y)\n", "b170 b172"},
    {"half an address is a fair operand where # is impossible, or in brackets", ACORN,
     "STA LO(&1270) : LDA LO(&1270),X : LDA [LO(&1270)] : LDA 'A' + 1\n", "8570 b570 a570 a542"},

    {"parameters have defaults, which may use earlier ones", ACORN,
     "MACRO m a, b = a + 1, c = 7\nEQUB a, b, c\nENDMACRO\nm 1\nm 1, 5\n", "010207 010507"},
    {"arguments may be named", ACORN,
     "MACRO m a, b = 2, c = 3\nEQUB a, b, c\nENDMACRO\nm .c = 9, .a = 1\nm 4, .c = 8\n",
     "010209 040208"},
    {"text macros have named and default parameters", ZILOG,
     "m: MACRO to, from = 5\n ld to,from\n ENDM\n m b\n m .from = (hl), .to = a\n", "0605 7e"},
    {"a parameter's name is left alone in strings, hex and longer names", ZILOG,
     "bb: equ 2\nm: MACRO b\n db b,\"b\",&b,bb ; b\n ENDM\n m 1\n", "01620b02"},
    {"each expansion of a text macro has its own blocks and locals", ZILOG,
     "m: MACRO\n@l: \\0 \\1\n jr @l\n \\2\n ENDM\n m if, 0, endif\n m db, 1, nop\n m if, 1, "
     "endif\n",
     "01 18fd 00 18fe"},
    {"a macro's labels are its own", ACORN, "MACRO w\n.l BNE l\nENDMACRO\nw : w\n", "d0fe d0fe"},
    {"an argument may bring its addressing mode", ACORN,
     "MACRO get from\nLDA from\nENDMACRO\n"
     "get #1 : get &70 : get OPERAND(&1234,X) : get OPERAND((&70),Y) : get OPERAND((z,X))\nz = 2\n",
     "a901 a570 bd3412 b170 a102"},
    {"an offset keeps the mode, which passes through further macros", ACORN,
     "MACRO high from\nLDA from + 1\nENDMACRO\nMACRO pass p\nhigh p\nENDMACRO\npass "
     "OPERAND(t,Y)\n.t\n",
     "b90400"},
    {"an offset may come first, and INT drops the mode", ACORN,
     "MACRO m p\nLDA 1 + p : LDA #LO(p) : LDA INT(p) * 2\nENDMACRO\nm OPERAND(&900,X)\n",
     "bd0109 a900 ad0012"},
    {"a parameter is replaced after #hex, after & and before a dot", ZILOG,
     "s: STRUCT\n rs 1\nx: rs 1\n ENDS\nm: MACRO mask, p\n db #20,7 &mask,p.x\n ENDM\n m 3, s\n",
     "200301"},
    {"an @name that a macro lacks is its caller's", ZILOG,
     "m: MACRO to\n jr to\n ENDM\n m @+l\n nop\n@l:\n", "1801 00"},
    {"brackets only group where no form reads memory", ZILOG, " jr ($)\n bit (1),a\n rst (8)\n",
     "18fe cb4f cf"},
    {"# starts a comment where no value may stand", ZILOG, " ret #bad idea\n and #be\n add #1\n",
     "c9 e6be c601"},
    {"two structs may each nest one of the same name", ZILOG,
     "a: STRUCT\nt: STRUCT\nx: rs 1\n ENDS\n ENDS\nb: STRUCT\nt: STRUCT\n rs 2\nx: rs 1\n ENDS\n "
     "ENDS\n db a.t.x,b.t.x\n",
     "0002"},
    {"=? leaves a built-in symbol alone", ACORN, "TRUE =? 3\nEQUB TRUE\n", "ff"},
    {"the accumulator is a mode", ACORN,
     "MACRO twice x\nASL x : ASL x\nENDMACRO\ntwice OPERAND(A)\n", "0a0a"},
    {"a mode is known before its value", ACORN,
     "MACRO m v\nIF IMMEDIATE(v) : LDA #LO(v) : ELSE : LDA v : ENDIF\nENDMACRO\nORG &2000\nm #e : "
     "m e\n.e\n",
     "a905 ad0520"},

    {"a variable is set again, also from a loop", ACORN,
     "LET n = 0\nFOR i, 1, 3 : LET n = n + i : EQUB n : NEXT\nEQUB n\n", "010306 06"},
    {"a variable in Zilog syntax", ZILOG, " let n = 1\n for 3, let n = n*2\n db n\n", "08"},
    {"a variable may decide the layout", ACORN,
     "LET n = 1 : LET n = n + 1 : EQUB 1 : SKIP n : EQUB 2\n", "01 0000 02"},
    {"a struct in Acorn syntax", ACORN,
     "EQUB s.SizeOf\nSTRUCT s\n.a RS 1\nSTRUCT t\n.b RS 2\n.c RS 1\nENDS\n.d RS 4\nENDS\nEQUB s.a, "
     "s.t.c, t.c, s.d\n",
     "08 00030204"},
    {"a named scope's symbols are known outside by their path", ACORN,
     "JMP a.b.go\nSCOPE a\nk = 5\nSCOPE b\n.go EQUB k\nENDSCOPE\nEQUB b.go\nENDSCOPE\nEQUB a.k\n",
     "4c0300 05 03 05"},
    {"named scopes keep Zilog labels apart", ZILOG,
     " scope one\ngo: jr go\n endscope\n scope two\n jr go\ngo: nop\n endscope\n dw "
     "one.go,two.go\n",
     "18fe 1800 00 0080 0480"},

    {".W forces an absolute address", ACORN, "LDA.W &70 : sta.w &70,X : LDA &70\n",
     "ad7000 9d7000 a570"},
    {"CPU 2 has the stable undocumented opcodes", ACORN,
     "CPU 2\nLAX (1),Y : SAX 2 : DCP &300,X : ISC 4,X : SLO (5,X) : RLA &600,Y : SRE 7 : RRA 8\n"
     "ANC #1 : ALR #2 : ARR #3 : SBX #4 : NOP 5 : NOP\n",
     "b301 8702 df0003 f704 0305 3b0006 4707 6708 0b01 4b02 6b03 cb04 0405 ea"},

    {"a macro hides an added directive", ACORN,
     "MACRO test a, b, c\nEQUB a, b, c\nENDMACRO\nMACRO let\nNOP\nENDMACRO\ntest 1, 2, 3 : let\n",
     "010203 ea"},
    {"a macro hides an undocumented mnemonic", ACORN, "MACRO LAX a\nLDA a : TAX\nENDMACRO\nLAX 1\n",
     "a501aa"},
    {"an added word is still a symbol", ACORN,
     "test = 1 : peek = 2 : let = 3\nEQUB test, peek, let\n", "010203"},
    {"a text macro hides a directive and a mnemonic", ZILOG,
     "test: MACRO\n or \\0\n ENDM\nneg: MACRO\n cpl\n ENDM\n test a\n neg\ntest b\n", "b7 2f b0"},
    {"a word in the first column may be a macro", ZILOG, "two MACRO\n db \\0,\\0\n ENDM\ntwo 7\n",
     "0707"},
    {"added and modern directives are labels in classic sources", ZILOG,
     "test    ld a,1\nprint   ret\nnext\nscope   equ 4\n        dw test,print,next,scope\n",
     "3e01 c9 0080 0280 0380 0400"},
    {"a register's name is a symbol where no form takes the register", ZILOG,
     "i: equ for 1\n cp i\n ld (ix+0),i\n next i\nm: jp m\n jp m,m\n",
     "fe00 dd360000 c30680 fa0680"},

    {"the first ORG is the load address, and a SKIP of variables is not saved", ACORN,
     "ORG &70\n.p SKIP 2\nORG &2000\nLDA p\n", "a570"},
    {"a classic ORG moves the bytes", DIALECT_CLASSIC,
     " org 100h\n db 1\n org 103h\n db 2\n ds 1\n", "01000002 00"},
    {"an operand that only starts as a simple one is read in full", ACORN,
     "z = 2\nLDA z + 1 : LDA #1E1 : LDA 1_0,X : LDA (z), Y : LDA (z,X) : LDA 0x10 : ASL A : LDA "
     "P%\n",
     "a503 a90a b50a b102 a102 a510 0a a50d"},
    {"so is an item of a list", ACORN, "EQUB 1, &A,MIN(5,3,4), 6,7 - 1, 00000008, 9\n",
     "01 0a 03 06 06 08 09"},
    {"in either syntax", ZILOG, " db 1, &A,(2+1), min(5,4,6), 10h,11b, 9\n",
     "01 0a 03 04 10 03 09"},
    {"LET grows a string at both ends", ACORN,
     "LET s = \"\" : FOR i, 1, 4 : LET s = CHR$(96 + i) + s + STR$(i) : NEXT\n"
     "t = s : LET s = \"x\" + \"y\" + s : LET s = \"z\" + s : LET s = s + s : EQUS t, s\n",
     "6463626131323334 7a7879 6463626131323334 7a7879 6463626131323334"},
    {"and takes room only for its length", ACORN,
     "LET s = \"\" : FOR i, 1, 65536 : LET s = \"ab\" + s : NEXT : EQUD LEN(s)\n", "00000200"},
    {"a string that LET grows leaves its copies as they were", ACORN,
     "MACRO m p : LET s = s + \"e\" : EQUS p : ENDMACRO\n"
     "LET s = \"\" : FOR i, 1, 3 : LET s = s + CHR$(96 + i) : NEXT\n"
     "t = s : LET s = s + \"d\" : m s : LET s = s + \"f\" + s : EQUS t, s\n",
     "61626364 616263 6162636465 66 6162636465"},
    {"and may be long", ACORN,
     "LET s = \"\" : FOR i, 1, 100000 : LET s = s + \"x\" : NEXT : EQUD LEN(s)\n", "a0860100"},
    {"counts of cycles follow the code as it is added and replaced", ACORN,
     ".s NOP : a = MAXCYCLES(s, P%) : RTS : b = MAXCYCLES(s, P%)\n"
     "CLEAR s, P% : ORG s : PHA : PLA : EQUB a, b, MAXCYCLES(0, 2)\n",
     "48 68 02 08 07"},
    {"classic arithmetic is pasmo's", DIALECT_CLASSIC,
     " dw 7/2*2,-1+2,1=1,(0-2)/2,1 shl 4 or 1,high 1234h+100h,7 mod 4\n db \"a\\n\"\n",
     "0600 fdff ffff ff7f 1100 1300 0300 610a"},
    {"COMET works from left to right, and its names hold punctuation", DIALECT_COMET,
     "T#A: EQU 2+3*4\n DEFB T#A,7/2*2\n", "1406"},
    {"COMET's results have 16 bits", DIALECT_COMET, " LD DE,-&9C1E\n LD A,&FFFF\n", "11e263 3eff"},
};

START_TEST(sample_gives_its_bytes)
{
    assert_bytes(&samples[_i]);
}
END_TEST

START_TEST(a_long_chain_of_equs_resolves)
{
    const char *text = " dw n0\n";
    for (int i = 0; i < 300; i++) {
        text = test_printf("%sn%d: equ n%d+1\n", text, i, i + 1);
    }
    assert_bytes(&(struct sample){"chain", ZILOG, test_printf("%sn300: equ 0\n", text), "2c01"});
}
END_TEST

START_TEST(a_statement_may_have_thousands_of_items)
{
    const char *text = "EQUB 0";
    const char *bytes = "00";
    for (int i = 1; i < 2000; i++) {
        text = test_printf("%s, %d - 1", text, i % 256 + 1);
        bytes = test_printf("%s%02x", bytes, i % 256);
    }
    assert_bytes(&(struct sample){"items", ACORN, text, bytes});
}
END_TEST

START_TEST(cycles_may_be_counted_on_every_line)
{
    struct assembled result = assemble_text(
        ACORN, ".s FOR i, 1, 10000 : NOP\n"
               "ASSERT MAXCYCLES(s, P%) = 2 * i, MINCYCLES(P%, e) = 20000 - 2 * i : NEXT : .e\n");
    ck_assert_str_eq(result.messages, "");
}
END_TEST

START_TEST(an_include_may_stand_in_a_scope_or_a_macro)
{
    test_write_text("part.asm", ".l EQUB l, v\n");
    assert_bytes(&(struct sample){
        "include", ACORN,
        "MACRO m v\nINCLUDE \"part.asm\"\nENDMACRO\n{ v = 7 : INCLUDE \"part.asm\" }\nm 8 : m 9\n",
        "0007 0208 0409"});
}
END_TEST

START_TEST(text_is_printed_once_however_many_passes_are_run)
{
    ck_assert_str_eq(assemble_text(ACORN, "ORG &2000\nLDA z\nPRINT ~P%\nz = 1\n").printed,
                     "&2002 \n");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sample_gives_its_bytes, 0, COUNT_OF(samples));
    tcase_add_test(tests, a_long_chain_of_equs_resolves);
    tcase_add_test(tests, a_statement_may_have_thousands_of_items);
    tcase_add_test(tests, cycles_may_be_counted_on_every_line);
    tcase_add_test(tests, an_include_may_stand_in_a_scope_or_a_macro);
    tcase_add_test(tests, text_is_printed_once_however_many_passes_are_run);
    return "language";
}
