/* REPT, parts of files, and sjasmplus's spellings. The bytes are worked from the opcode lists. */
#include "base/memory.h"
#include "tests/support/assembler_rig.h"

#define ACORN DIALECT_BEEBASM
#define ZILOG DIALECT_PYZ80

static const struct sample good[] = {
    {"each turn of REPT has its own labels", ACORN, "REPT 2\nBNE on : NOP\n.on\nENDR\n",
     "d001ea d001ea"},
    {"REPT nests, counts, and may do nothing", ACORN,
     "REPT 3, i\nREPT i, j : EQUB i * 16 + j : ENDR\nENDR\n", "10 20 21"},
    {"REPT 0 passes over text that does not parse", ZILOG, " rept 0\n ld ?\n endr\n nop\n", "00"},
    {"REPT 0 passes over a whole IF", ZILOG,
     " rept 0\n if 1\n rept 2\n endr\n else\n nop\n endif\n endr\n ret\n", "c9"},
    {"an indented new word may be given a value", ZILOG, " dup equ 1\n type equ 2\n db dup, type\n",
     "0102"},
    {"an indented EDUP is a label unless it closes a DUP", DIALECT_CLASSIC,
     " dup 2\n nop\n edup\n edup\n db edup\n", "000002"},
    {"an indented DUP is a label before another directive", DIALECT_CLASSIC,
     " nop\n dup if 1\n rept align 2\n endif\n db dup, rept\n", "0000 0101"},
    {"or before one that could be a symbol", DIALECT_CLASSIC,
     " nop\n dup db'c'\n db dup, rept\n rept end\n nop\n", "00 63 0104"},
    {"or before a macro or another label", DIALECT_CLASSIC,
     "m: macro\n db \\0\n endm\n nop\n dup m 7\n rept x: db dup, rept, x\n", "00 07 010202"},
    {"but not before a symbol that can be nothing else", DIALECT_CLASSIC,
     "next: equ 2\n dup next\n nop\n edup\n dup next * 1 : halt : edup\n", "0000 7676"},
    {"a number with a colon is a label after it too", DIALECT_CLASSIC,
     " nop\n dup 2: nop\n rept lo(1):ld a,\"c\" #1 : nop\n db dup, rept\n", "00 00 3e63 0102"},
    {"unless the line ends the block", DIALECT_CLASSIC, " dup 2 : ldi : edup\n", "eda0 eda0"},
    {"or the file is sure to run another separator", DIALECT_CLASSIC,
     " dup 2 : ldi\n edup\n db 1 : ret\n", "eda0 eda0 01 c9"},
    {"a skipped COMPRESS leaves ENDCOMPRESS a name", ZILOG,
     " if 0\n compress\n endif\nendcompress nop\n", "00"},
    {"an indented BOOT or ENDCOMPRESS is a label outside its block", DIALECT_CLASSIC,
     " nop\n boot\n nop\n endcompress\n db boot, endcompress\n", "0000 0102"},
    {"FOR repeats a macro named REPT", ZILOG, "rept: macro\n halt\n endm\n for 2, rept\n", "7676"},
    {"a struct may share its name with a macro named POKE", ZILOG,
     "poke: macro\n endm\npoke: struct\nx: rs 2\n ends\n db poke.SizeOf\n", "02"},
    {"ENDR in the first column closes a REPT", ZILOG,
     " rept 2\n nop\nendr\n dup 0\n halt\nedup\n ret\n", "0000c9"},
    {"each turn has its own @names and .names", ZILOG, "f: dup 2\n jr @+a\n@a: jr .b\n.b:\n edup\n",
     "1800 1800 1800 1800"},
    {"DUP is a label before another's EQU or MACRO", DIALECT_CLASSIC,
     " nop\n dup x equ 2\n rept m macro\n db x\n endm\n m\n db dup, rept\n", "00 02 0101"},
    {"a macro may be named DUP", ZILOG, "dup: macro\n push hl\n endm\n dup\ndup\n", "e5e5"},

    {"a .name belongs to the label before it", ZILOG,
     " org 0\nf: jp .x\n.x: nop\ng: jp .x\n.x nop\n dw f.x, g.x\n",
     "c30300 00 c30700 00 0300 0700"},
    {"so does a constant", ZILOG,
     " org 0\nf: ld a,0\n.v = $-1\ng: ld (.v),a\n ld a,0\n.v equ $-1\n db f.v\n",
     "3e00 320600 3e00 01"},
    {"even one that looks ahead", ZILOG, " org 0\nf: db .v\n.v equ x\ng: db .v\n.v equ x + 1\nx:\n",
     "0203"},
    {"a .name that is defined once is known everywhere", ZILOG,
     " org 0\nf: jp .x\ng: nop\n.x: nop\nh: jp .x\n", "c30400 00 00 c30400"},
    {"a source may have its own use for the full name", ZILOG,
     " org 0\ng.y: equ 9\nf: nop\n.x: nop\ng: nop\n.y: db .x, f.x, .y, g.y\nf.x: equ 7\n",
     "000000 01 07 03 09"},
    {"even a later one, further out", ZILOG,
     " org 0\nf: nop\nm: macro\n.x: db f.x\n endm\n m\nf.x: equ 9\n", "00 09"},
    {"or further in", ZILOG,
     " org 0\nf: nop\n.x: scope g\n let v = f.x\n db v\nf.x: equ 9\n endscope\n", "00 09"},
    {"or as a variable", ZILOG, " org 0\nf: nop\n.x: let f.x = 3\n db f.x, .x\n", "00 0301"},
    {"or for the name that a scope gives it", ZILOG,
     " org 0\n db s.f.x, s.f.y\n scope s\nf:\n.x: nop\n.y: nop\n endscope\ns.f.x: equ 9\n",
     "0903 0000"},
    {"defined() does not know the full name", ZILOG, "f: nop\n.x: db defined(.x), defined(f.x)\n",
     "00 0100"},
    {"each expansion has its own .names, and sees its caller's", ZILOG,
     "m: macro\n.w: djnz .w\n jr .out\n endm\nf: m\n m\n.out:\ng: m\n.out:\n",
     "10fe 1804 10fe 1800 10fe 1800"},
    {"a test's labels do not become the routine", ZILOG,
     "e:\n.x: nop\nf:\n.x: nop\n test \"t\"\nt: nop\n endtest\n jr .x\n", "0000 18fd"},

    {"a .name in an argument is the caller's", ZILOG,
     " org 0\nm: macro to\n.x: djnz .x\n jp to\n endm\nn: macro\n.x: nop\n m \\0\n m .x\n endm\n"
     "f: m .x\n n .x\n.x:\n",
     "10fe c31000 00 10fe c31000 10fe c30500"},
    {"unless the caller has none, or the macro defines the argument", ZILOG,
     " org 0\nm: macro\n.x: jp \\0\n endm\nn: macro\n\\0: jp \\0\n endm\nf: m .x\n.y: nop\n n .y\n",
     "c30000 00 c30400"},

    {"a colon separates statements", ZILOG, " ld a,b : inc a:ret:nop\n ld b,a : ldi : ldi\n",
     "78 3c c9 00 47 eda0 eda0"},
    {"even after a line's first word, if a later colon must", ZILOG,
     "l: di : exx : ld a,b : jr l\n", "f3 d9 78 18fb"},
    {"or if the file is sure to run another separator", ZILOG,
     "m: macro\n ei : ret\n endm\n rra : rra : rra\n m\nl: ld a,b : inc a\n", "1f1f1f fbc9 783c"},
    {"which it is not in an IF", ZILOG, " org 0\n if 0\n ld a,b : inc a\n endif\n ei : db ei\n",
     "00"},
    {"nor after an END", ZILOG, " org 0\n ei : db ei\n if 1\n end\n endif\n ld a,b : inc a\n",
     "00"},
    {"nor after an included END", ZILOG, " org 0\n ei : db ei\n include \"end\"\n ld a,b : inc a\n",
     "00"},
    {"nor after a macro's", ZILOG,
     " org 0\nm: macro\n end\n endm\n ei : db ei\n m\n ld a,b : inc a\n", "00"},
    {"a colon in a macro's arguments is none, though the macro is named as a mnemonic", ZILOG,
     " org 0\nld: macro\n db \"\\0\\1\"\n endm\n ld a,b:c\n ei : db ei\n", "61623a63 04"},
    {"even in the label's own line", ZILOG,
     " org 0\nld: macro\n db \"\\0\\1\"\n endm\n ei : ld a,b:c\n db ei\n", "61623a63 00"},
    {"or if a later INCLUDE defines the macro", ZILOG,
     " org 0\n ei : db ei\n include \"ld\"\n ld a,b:c\n", "00 61623a63"},
    {"or if the file that includes the label does", ZILOG,
     " org 0\n include \"ld\"\n include \"ei\"\n db ei\n", "c9 61623a63 00"},
    {"but it is one before the macro is defined", ZILOG,
     "c: macro\n scf\n endm\n include \"ei\"\n include \"ld\"\n", "fbc9 7837"},
    {"a macro may be named EDUP", ZILOG, " org 0\nedup: macro\n nop\n endm\n ldi : edup\n db ldi\n",
     "0000"},
    {"a real one follows an instruction", ZILOG, " dup 2\n ldi : edup\n", "eda0 eda0"},
    {"a label needs no colon before a separator", ZILOG, "l ld a,b : inc a\n ei : ret\n",
     "783c fbc9"},
    {"blocks past an included END do not change how others pair", ZILOG,
     " if 0\n ld a,1 : endif\n nop\n ld a,1 : if 1\n endif\n ret\n include \"end\"\n if 1 : nop : "
     "endif\n",
     "c9"},
    {"nor does a TEST after a colon undo that END", ZILOG,
     " ret\n include \"end\"\n m 1 : test \"t\"\n", "c9"},
    {"nor does a fault past one end a macro's argument", ZILOG,
     "m: macro\n db \"\\0\"\n include \"end\"\n db \\0\n endm\n m 1:2\n", "313a32"},
    {"a colon in a comment is none", ZILOG,
     " org 0\n halt : nop #1 : ret\n ei : ex af,af' #1 : ret\n db halt, ei\n", "00 08 0001"},
    {"an EDUP that is given a value ends no block", ZILOG,
     " org 0\n ldi : edup equ 1\n db ldi, edup\n", "0001"},
    {"otherwise that word is a label", ZILOG, " org 0\n ldi : ldi\n db ldi\n", "eda0 00"},
    {"an ENDIF, an IF or an ENDM after a colon is nothing in skipped text", ZILOG,
     "m: macro\n ld a,1 : endm\n halt\n endm\n"
     " if 0\n ld a,1 : endif\n nop\n endif\n if 0\n ld a,1 : if 1\n endif\n ret\n",
     "c9"},
    {"nor is an ELSE, even a second one", ZILOG,
     " if 1\n nop\n else\n if 1 : else\n else\n ld a,1 : else : else\n endif\n endif\n ret\n",
     "00c9"},
    {"a colon does not turn a skipped ELSE IF into an ELSE", ZILOG,
     " if 1\n nop\n else if : 1\n else\n endif\n", "00"},
    {"DEFL does not turn a skipped directive into a macro", ZILOG,
     " if 0\nnext defl macro\n endif\n nop\n", "00"},
    {"an ENDTEST after a colon is nothing too", ZILOG,
     " test \"t\"\n ld a,1 : endtest\n halt\n endtest\n nop\n", "00"},
    {"a word before a colon is no instruction in skipped text", ZILOG,
     " if 0\ntest nop: endif\n halt\n endif\n nop\n", "00"},
    {"but one counts if its block needs it", ZILOG, " if 0\n ld a,1 : else\n ld a,2 : endif\n",
     "3e02"},
    {"a colon is passed to a macro that can take it", ZILOG,
     "m: macro\n db \"\\0\"\n endm\nn: macro\n m \\0\n endm\n m a : b\n n 1:2\n",
     "61203a2062 313a32"},
    {"a macro may be named DEFL", ZILOG,
     " org 0\ndefl: macro\n db \\0\n endm\n nop\nx defl 3\ny = 4\n db x, y\n", "00 03 01 04"},
    {"and DEFL or = may be a macro's argument", ZILOG,
     "m: macro\n db \"\\0\"\n endm\nm = 1\nm defl 1\n", "3d2031 6465666c2031"},
    {"even that of one named with an @", ZILOG, "@m: macro\n db \"\\0\"\n endm\n @m defl 1\n",
     "6465666c2031"},
    {"MACRO may come before the name", ZILOG,
     " MACRO pair a1, a2\n db a2, a1\n ENDM\n macro one\n nop\n endm\n pair 1, 2\n one\n",
     "0201 00"},
    {"but opens nothing if it has no ENDM", ZILOG, " if 0\n macro calls go here\n endif\n nop\n",
     "00"},
    {"or none in its arm", ZILOG, " if 0\n macro m\n endif\n nop\n if 0\n endm\n endif\n", "00"},
    {"HIGH and LOW bind as a sign does", ZILOG,
     "x: equ &12FF\n db high x, low x, high x + 1, high (x + 1)\n", "12 ff 13 13"},
    {"and are symbols before one", ZILOG, "high: equ 7\n db high -1, high &1\n", "06 01"},
    {"a mnemonic with a colon is still a label", ZILOG, " org 0\nret : nop\n ldi: dw ret, ldi\n",
     "00 0000 0100"},
    {"a colon ends a call that cannot take it", ZILOG,
     " org 0\nm: macro\n db \\0\n db 9\n endm\nn: macro\n\\0 nop\n endm\no: macro\n halt\n endm\n"
     " m 1 : m 2: o : o\n n here:\n m 3 : ld a,b\n db here, \":\"\n",
     "0109 0209 76 76 00 0309 78 06 3a"},
    {"a whole IF may stand in a line", ZILOG, " if 0 : nop : else : ret : endif\n", "c9"},
    {"DEFL and = set a variable", ZILOG,
     "n defl 1\n dup 3\n db n\nn = n * 2\n edup\nn: defl n + 1\n db n\n", "010204 09"},

    {"MIN and MAX take up to four numbers, and keep a fraction", ACORN,
     "EQUB MIN(5, 3, 4), MAX(1, 2, 3, 4), MAX(0.5, -1) * 2\n", "030401"},
    {"ABS gives something that masks and shifts", ZILOG, " db abs(-5) & 3, abs(-1) << 2\n", "0104"},
    {"PAGEOF follows a distance into the next page", ZILOG,
     " dump 2,16383\nl: db pageof(l), pageof(l + 1), pageof(l - 16384)\n", "020301"},
    {"a part of a file may be empty", ACORN, "INCBIN \"four\", 4 : INCBIN \"four\", 1, 0 : NOP\n",
     "ea"},
};

static const struct sample bad[] = {
    {"REPT needs its end", ACORN, "REPT 2\nNOP\nREPT 0\n",
     "3: error: this REPT has no ENDR\n1: error: this REPT has no ENDR"},
    {"NEXT does not close a REPT", ACORN, "REPT 2\nNEXT\nENDR\nENDR\n",
     "2: error: this NEXT has no FOR\n4: error: this ENDR has no REPT"},
    {"a count is not negative", ZILOG, " rept -1\nx: nop\n endr\n jp x\n",
     "1: error: a count must be at least 0, not -1"},
    {"another routine's .name is out of sight", ZILOG, "f:\n.x: nop\ng:\n.x: nop\nh: jr .x\n",
     "5: error: '.x' cannot be seen from here\n2: note"},
    {"a routine has one of each .name", ZILOG, "f:\n.x: nop\n.x: nop\n",
     "3: error: 'f.x' is already defined\n2: note"},
    {"an instruction that became a label is noticed", ZILOG, " ldi:ldi\n ei : ret\n",
     "1: warning: the colon makes 'ldi' a label\n2: warning: the colon makes 'ei' a label"},
    {"even if it is repeated", ZILOG, " rra : rra : rra : rra\n",
     "1: warning: the colon makes 'rra' a label"},
    {"so is a call", ZILOG, "m: macro\n endm\n m : nop\nloop : nop\n",
     "3: warning: the colon makes 'm' a label"},
    {"and an ELSE that was skipped", ZILOG, " if 0\n ld a,1 : else\n nop\n endif\n",
     "1: warning: this skips an ELSE"},
    {"which is an error if it is reached", ZILOG, " if 1\n ld a,1 : else\n nop\n endif\n",
     "2: error: this cannot follow a colon"},
    {"an instruction that became an argument is noticed", ZILOG,
     "m: macro\n if 0\n db \\0\n endif\n endm\n m 1 : nop\n", "6: warning: this colon and 'nop'"},
    {"and is never run inside the macro", ZILOG,
     "m: macro\n if 1\n db \\0\n endif\n endm\n m 1 : nop\n",
     "6: warning: this colon and 'nop'\n3: error: expected\n6: note"},
    {"a FOR of no turns skips its whole line", ZILOG, " for 0, db 1 : nop\n",
     "1: warning: a FOR of no turns"},
    {"an ENDR is not inside a later IF", ZILOG, " rept 2\n if 1\n nop\n endr\n endif\n",
     "4: error: this ENDR is not in the same arm\n1: note"},
    {"nor outside an earlier one", ACORN, "IF 1\nREPT 0\nENDIF\nENDR\n",
     "4: error: this ENDR is not in the same arm\n2: note"},
    {"a macro with a mnemonic's name costs one error", ACORN,
     "MACRO INCW p\nINC p\nENDMACRO\nINCW &70\nINCW &72\n",
     "1: error: a macro's name cannot start"},
    {"a mistyped word beside a colon is not lost", ZILOG, " ld a,1 : hlat : ret\n", "1: error: "},
    {"nor is one that starts its line", ZILOG, "exx : ret\n hlat : ret\n",
     "1: warning: the colon makes 'exx' a label\n2: warning: 'hlat' is read as a label"},
    {"an ASSERT gives its reason", ACORN, "ASSERT 1, 2 < 1, \"too big\"\n", "1: error: too big"},
    {"a lone string is no condition", ACORN, "ASSERT \"yes\"\n", "1: error: expected a number"},
    {"an offset is within the file", ACORN, "INCBIN \"four\", 5\nEQUB FILEBYTE(\"four\", 4)\n",
     "1: error: this goes 1 past the end of 'four'\n2: error: 'four' has 4 bytes"},
    {"a number has no page", ZILOG, "n: equ 5\n db pageof(n)\n", "2: error: PAGEOF needs a label"},
};

START_TEST(sample_gives_its_bytes)
{
    test_write_text("four", "abcd");
    test_write_text("end", " end\n");
    test_write_text("ld", "ld: macro\n db \"\\0\\1\"\n endm\n");
    test_write_text("ei", " ei : ret\n ld a,b:c\n");
    assert_bytes(&good[_i]);
}
END_TEST

START_TEST(sample_gives_its_messages)
{
    test_write_text("four", "abcd");
    assert_messages(&bad[_i]);
}
END_TEST

/* Comments make the source long. They are in no block, an IF or a macro, or after a long loop. */
START_TEST(long_source_is_judged_as_a_whole)
{
    static const char *const blocks[][2] = {{"", ""},
                                            {" if 1\n", " endif\n"},
                                            {"m: macro\n", " endm\n"},
                                            {" for 4000,for 1000,ds 0\n", ""}};
    struct buffer comments = {0};
    for (int i = 0; i < 1000; i++) {
        buffer_add_text(&comments, "; comment\n");
    }
    test_write_text("ld", "ld: macro\n db \"\\0\\1\"\n endm\n");
    for (int has_macro = 0; has_macro < 2; has_macro++) {
        struct buffer text = {0};
        buffer_add_text(&text, has_macro ? " include \"ld\"\n" : "");
        buffer_add_text(&text, " ei : ret\n");
        buffer_printf(&text, "%s%s%s", blocks[_i][0], buffer_text(&comments), blocks[_i][1]);
        buffer_add_text(&text, " ld a,b:scf\n");
        ck_assert_str_eq(assemble_text(ZILOG, buffer_text(&text)).hex,
                         has_macro ? "c961623a736366" : "fbc97837");
        buffer_free(&text);
    }
    buffer_free(&comments);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sample_gives_its_bytes, 0, COUNT_OF(good));
    tcase_add_loop_test(tests, sample_gives_its_messages, 0, COUNT_OF(bad));
    tcase_add_loop_test(tests, long_source_is_judged_as_a_whole, 0, 4);
    return "assets";
}
