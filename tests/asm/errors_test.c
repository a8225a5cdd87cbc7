/* Every independent error is reported, on its line, and none that only follows from another. */
#include "base/buffer.h"
#include "base/memory.h"
#include "tests/support/assembler_rig.h"

#define ACORN DIALECT_BEEBASM
#define ZILOG DIALECT_PYZ80

static const struct sample samples[] = {
    {"independent errors come in one run", ACORN, "LDA #256\nLDA #1 2 : EQUB 1/0\nJMP nowhere\n",
     "1: error: an immediate value must be from 0 to 255, not 256\n"
     "2: error: expected the end of the statement, not '2'\n2: error: division by zero\n"
     "3: error: 'nowhere' is not defined"},
    {"a curly quote is named", ACORN, "EQUS \xE2\x80\x9Chi\xE2\x80\x9D\n",
     "1: error: this is the character U+201C"},
    {"a dash in a name is named", ZILOG,
     "t: ld hl,t\xE2\x80\x93"
     "1\n",
     "1: error: this is the character U+2013"},
    {"a space of no width does not turn an instruction into a label", ZILOG, "\xE2\x80\x8Bret\n",
     "1: error: this is the character U+200B\n1: warning"},
    {"a dash in a string or a comment is not blamed", ACORN,
     "EQUS \"\xE2\x80\x93\", x ; \xE2\x80\x93\n", "1: error: 'x' is not defined"},
    {"an instruction may not straddle &FFFF", ZILOG, " org &FFFE\n jp 0\n nop\n",
     "2: error: this code lies past &FFFF"},
    {"DUMP does not bring the address back", ZILOG, " dump 1,0\n ds &8000\n dump 4,0\n nop\n",
     "4: error: this code lies past &FFFF"},
    {"a classic minus before a sum is pasmo's, with a warning", DIALECT_CLASSIC, " ld a,(ix-5+2)\n",
     "1: warning: this minus takes the whole sum, so the offset is -7"},
    {"LET in a loop cannot add to a parameter", ACORN,
     "MACRO m n\nFOR i, 1, 2 : LET n = n + 1 : NEXT\nENDMACRO\nm 1\n",
     "2: error: LET cannot change 'n'\n4: note\n1: note"},
    {"LET cannot add to an EQU outside its scope", ZILOG,
     "n: equ 1\n scope s\n let n = n + 1\n endscope\n", "3: error: LET cannot change\n1: note"},
    {"a character with no # is a warning", ACORN, "CMP 'A'\nLDX HI(300)\nLDA ASC(\"A\")\n",
     "1: warning: this reads memory\n2: warning: this reads\n3: warning: this reads"},
    {"a look-alike letter is named", ACORN, "LD\xD0\x90 #1\n",
     "1: error: this is the character U+0410"},
    {"an ASSERT of a range is a warning", ACORN, "ASSERT 1 <= 200 <= 6, (1 < 2) = TRUE\n",
     "1: warning: this works on the result of the comparison"},
    {"so is a sum after COMET's comparison", DIALECT_COMET, " assert 7 == 40+2\n",
     "1: warning: this works on the result of the comparison"},
    {"an undefined name is reported once", ZILOG, " jp x\n jp x\n dw x+1\n",
     "1: error: 'x' is not defined"},
    {"a loop reports its line once", ACORN, "FOR i, 0, 9\nLDA #300 + i\nNEXT\n",
     "2: error: an immediate"},
    {"a bad assignment does not spoil its uses", ACORN, "x = 1 +\ny = x\nLDA y : SKIP x\n",
     "1: error: expected a value"},
    {"a bad EQU does not either", ZILOG, "x: equ ??\n ld a,x\n",
     "1: error: expected a value, not '?'"},
    {"a bad IF keeps its arms' names from being missed", ACORN, "JMP a\nIF 1 +\n.a\nELSE\nENDIF\n",
     "2: error: expected a value"},
    {"an unclosed IF may be entered by its later arms", ACORN,
     "TEST \"t\"\nIF 1\nENDTEST\nELIF 1\nELSE\n", "5: error: this IF has no ENDIF"},
    {"so may one with an arm too many", ACORN, "TEST \"t\"\nIF 1\nELSE\nENDTEST\nELIF 1\nENDIF\n",
     "5: error: this IF has another arm after its ELSE"},
    {"a missing include is one error", ACORN, "INCLUDE \"gone\"\nJSR in_it\nfrom_it 1\n",
     "1: error: cannot find 'gone'"},
    {"an assertion about addresses that an error has moved is not one more", ACORN,
     ".a LDA (\n.b ASSERT b - a = 2\nASSERT 1 = 2\n",
     "1: error: expected a value\n3: error: assertion failed: 1 == 2"},
    {"overlapping code is one error, with both places", ACORN, "NOP\nNOP : NOP\nORG 1\nRTS\nRTS\n",
     "4: error: this overwrites the byte already assembled at &0001\n2: note: that byte is from "
     "here"},
    {"SAM code may not overwrite code", ZILOG, " dump 1,0\n nop\n dump 1,0\n ret\n",
     "4: error: this overwrites\n2: note:"},
    {"a duplicate has both places", ZILOG, "a: nop\nA: nop\n",
     "2: error: 'A' is already defined\n1: note: the first"},
    {"the trail leads through macros", ACORN,
     "MACRO a\nLDA #256\nENDMACRO\nMACRO b\na\nENDMACRO\nb\n",
     "2: error: an immediate\n5: note: in macro 'a', called here\n7: note: in macro 'b', called "
     "here"},
    {"a text macro's error is on the line of its body", ZILOG,
     "m: MACRO\n nop\n ld a,\\0\n ENDM\n m 256\n",
     "3: error: 256 does not fit in a byte\n5: note: in macro 'm'"},

    {"a near miss is suggested", ACORN, ".sprite JMP sprtie\n",
     "1: error: 'sprtie' is not defined; did you mean 'sprite'?"},
    {"the nearest of several is suggested", ACORN,
     ".draw_ship .Draw_Shop2 .drew_shot\nJMP draw_shop\n.shop\n",
     "2: error: 'draw_shop' is not defined; did you mean 'draw_ship'?"},
    {"so is a mnemonic", ZILOG, " djzn $\n",
     "1: error: 'djzn' is not an instruction, a directive or a macro; did you mean 'DJNZ'?"},
    {"a name in another scope is pointed out", ACORN, "{ .a }\nJMP a\n",
     "2: error: 'a' cannot be seen from here\n1: note:"},
    {"a branch says how far, and what to write", ACORN, "BNE far\nSKIP 130\n.far\n",
     "1: error: the target is 130 bytes ahead, which is 3 too far; write BEQ P%+5 : JMP"},
    {"so does DJNZ", ZILOG, "l: ds 127\n djnz l\n",
     "2: error: the target is 129 bytes back, which is 1 too far; write DEC B, then JP NZ"},
    {"the modes that exist are listed", ACORN, "STX 1,X\n",
     "1: error: STX has no such addressing mode; it takes zp; zp,Y; abs"},
    {"and the Z80's forms", ZILOG, " ex bc,hl\n",
     "1: error: EX has no such form; it takes DE,HL; HL,DE; AF,AF'; (SP),HL"},
    {"a missing operand is called that", ZILOG, " push\n",
     "1: error: PUSH needs an operand; it takes"},
    {"another CPU's instruction names the CPU", ACORN, "STZ 1\nLAX 1\n",
     "1: error: this form of STZ is only on the 65C02; put CPU 1\n2: error: this form of LAX is "
     "undocumented; put CPU 2"},
    {"a value that does not fit is an error", ZILOG, " db 256\n dw -32769\n ld a,-129\n",
     "1: error: 256 does not fit in a byte\n2: error: -32769 does not fit in a word\n3: error: "
     "-129"},
    {"so is the complement of one", ZILOG, " and ~256\n db ~256\n",
     "1: error: -257 does not fit in a byte\n2: error: -257 does not fit in a byte"},
    {"only the 65C02 jumps through a pointer at &xxFF", ACORN, "JMP (&FF)\nCPU 2\nJMP (&FF)\n",
     "1: error: a 6502 cannot jump through\n3: error: a 6502 cannot jump through"},
    {"a later ORG that jumps names both mends", ZILOG, " org 32768\n nop\n org 40000\n nop\n",
     "3: error: this ORG moves the address from &8001 to &9C40 but not the bytes, which would "
     "follow on; say where they go with DUMP, or use --syntax classic"},
    {"a mistyped mnemonic in the first column is not silent", ZILOG, " nop\nrett\n",
     "2: warning: 'rett' is read as a label, which nothing uses; did you mean 'RET'?"},
    {"a directive in the first column is told to move", ZILOG, "boot\ndup 4\n",
     "2: error: expected an instruction\n"
     "2: note: 'dup' is read as a label; for the directive, indent it\n"
     "1: warning: 'boot' is read as a label, which nothing uses; for the directive, indent it"},
    {"a classic DUP before a statement is told to use brackets", DIALECT_CLASSIC,
     "start: nop\n dup end - start\n",
     "2: warning: 'dup' is read as a label, which nothing uses; for the directive, give it an "
     "operand in brackets"},
    {"a dot label's full name is not measured against the text", ZILOG,
     "one: nop\n.row nop\nfour: nop\n.row nop\nrett\n", "5: warning: 'rett' is read as a label"},
    {"the layout may not look ahead", ACORN, "SKIP n\nn = 1\n",
     "1: error: 'n' decides the layout\n2: note:"},
    {"nor through an assignment", ZILOG, "n: equ m\n ds n\nm: equ 1\n",
     "2: error: 'n' decides the layout\n1: note: its value depends on later lines"},
    {"a circle of definitions is named", ZILOG, "a: equ b\nb: equ a\n",
     "1: error: this never gets a value"},
    {"a variable is set before it is used", ACORN, "EQUB n\nLET n = 1\n",
     "1: error: 'n' is used before it is set\n2: note:"},
    {"a macro's arguments are checked", ACORN,
     "MACRO m a\nENDMACRO\nm\nm 1, 2\nm .b = 1\nm 1, .a = 1\n",
     "3: error: macro 'm' needs an argument for 'a'\n1: note:\n4: error: macro 'm' has no "
     "parameter for argument 2\n1: note:\n"
     "5: error: macro 'm' has no parameter 'b'\n1: note:\n6: error: parameter 1 of macro 'm' is "
     "given twice\n1: note:"},
    {"a calculation may not drop a mode unnoticed", ACORN, "MACRO m p\nLDA p * 2\nENDMACRO\nm #5\n",
     "2: error: this calculation drops an argument's addressing mode\n4: note:"},
    {"a word that is split is explained", ACORN, "format 1\nLDA #256\n",
     "1: error: expected\n1: note: 'format' is read as for mat\n2: error: an immediate"},
    {"so is one that is taken for a label", ZILOG, "pusj hl\n",
     "1: error: 'hl' is not an instruction\n1: note: 'pusj' is read as a label; did you mean "
     "'PUSH'?"},
    {"a failed ORG causes no overlap", ACORN, "ORG nope\nNOP\nORG 0\nNOP\n",
     "1: error: 'nope' is not defined"},
    {"an unclosed IF hides no earlier error", ACORN, "{\nJMP nope : JMP later\nIF 1\n.later\n}\n",
     "2: error: 'nope' is not defined\n3: error: this IF has no ENDIF"},
    {"a struct may not change", ACORN, "STRUCT s\nRS 1\nENDS\nSTRUCT s\nRS 2\nENDS\n",
     "4: error: struct 's' is already defined\n1: note:"},
    {"an unclosed brace is blamed, not the NEXT", ACORN, "FOR i, 0, 0\n{\nNEXT\n",
     "2: error: this '{' has no '}'"},

    {"sizes that never settle are refused", ACORN, "ORG &FD\nLDA &1FF - e\n.e\n",
     "3: error: addresses still change"},
    {"a file that includes itself is refused", ZILOG, " include \"main.asm\"\n",
     "1: error: macros, includes, loops and scopes are over the limit of 1000 deep\n"
     "1: note:\n1: note:\n1: note:\n1: note:\n1: note:\n1: note:\n1: note: and 988 more levels\n1: "
     "note:\n1: note:\n1: note:\n1: note:"},
    {"an endless loop is refused", ZILOG, " for 1e12, let n = 1\n",
     "1: error: the assembly is over the limit of"},
    {"a string that doubles is refused", ACORN,
     "LET s = \"x\"\nFOR i, 1, 99 : LET s = s + s : NEXT\n",
     "2: error: this string is over the limit"},
};

START_TEST(sample_gives_its_messages)
{
    assert_messages(&samples[_i]);
}
END_TEST

static const char *repeated(const char *part, size_t count)
{
    size_t length = strlen(part);
    char *text = test_alloc(count * length + 1);
    for (size_t i = 0; i < count * length; i++) {
        text[i] = part[i % length];
    }
    return text;
}

START_TEST(deep_expressions_are_refused)
{
    static const char *const parts[] = {"(", "-", "1+"};
    const char *text = test_printf("NOP\nEQUB %s1\n", repeated(parts[_i], 1000000));
    assert_messages(&(struct sample){parts[_i], ACORN, text,
                                     "2: error: this expression is over the limit of 1000"});
}
END_TEST

START_TEST(a_source_of_too_many_tokens_is_refused)
{
    assert_messages(&(struct sample){"braces", ACORN, repeated("{}", 4100000),
                                     "1: error: the sources are over the limit of 8 million"});
}
END_TEST

START_TEST(a_source_of_too_many_names_is_refused)
{
    struct buffer text = {0};
    for (int i = 0; i < 2100000; i++) {
        buffer_printf(&text, ".n%x ", i);
    }
    assert_messages(&(struct sample){"labels", ACORN, buffer_text(&text),
                                     "1: error: the sources are over the limit of 2 million"});
    buffer_free(&text);
}
END_TEST

START_TEST(errors_stop_at_a_hundred)
{
    struct assembled result = assemble_text(ACORN, repeated("LDA #256\n", 500));
    ck_assert_uint_eq(result.error_count, 100);
    ASSERT_HAS(result.messages, "only the first 100 errors are shown");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sample_gives_its_messages, 0, COUNT_OF(samples));
    tcase_add_loop_test(tests, deep_expressions_are_refused, 0, 3);
    tcase_add_test(tests, a_source_of_too_many_tokens_is_refused);
    tcase_add_test(tests, a_source_of_too_many_names_is_refused);
    tcase_add_test(tests, errors_stop_at_a_hundred);
    return "errors";
}
