/*
 * Seeded random programs give the same bytes in twin8 as in 64tass and pasmo, which must be on
 * PATH. The forms are listed here from the makers' manuals, apart from twin8's own tables.
 */
#include "base/buffer.h"
#include "base/memory.h"
#include "tests/support/random.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { PROGRAM_COUNT = 20, LINE_COUNT = 2500, LINES_PER_LABEL = 10, CONSTANT_COUNT = 20 };

/*
 * In a form, {a|b} is a choice. @ and a letter is a value: b a byte, z a zero-page address, w a
 * label or a word, n a near label, d an index offset.
 */
static const char *const nmos_forms[] = {
    "{adc|and|cmp|eor|lda|ora|sbc} #@b",
    "{adc|and|cmp|eor|lda|ora|sbc|sta} {@z|@z,x|@z,y|@w|@w,x|@w,y|(@z,x)|(@z),y}",
    "{asl|lsr|rol|ror} {a|@z|@z,x|@w|@w,x}",
    "{inc|dec} {@z|@z,x|@w|@w,x}",
    "{bcc|bcs|beq|bmi|bne|bpl|bvc|bvs} @n",
    "{cpx|cpy} {#@b|@z|@w}",
    "{bit|stx|sty|jmp|jsr} {@z|@w}",
    "{ldx @z,y|ldx @w,y|stx @z,y|ldy @z,x|ldy @w,x|sty @z,x|jmp ($1234)}",
    "{ldx|ldy} {#@b|@z|@w}",
    "{brk|clc|cld|cli|clv|dex|dey|inx|iny|nop|pha|php|pla|plp|rti|rts}",
    "{sec|sed|sei|tax|tay|tsx|txa|txs|tya}",
};

static const char *const cmos_forms[] = {
    "{adc|and|cmp|eor|lda|ora|sbc|sta} (@z)",
    "{bit #@b|bit @z,x|bit @w,x|inc a|dec a|jmp (@w,x)|bra @n|phx|phy|plx|ply}",
    "{stz @z,x|stz @w,x}",
    "{stz|trb|tsb} {@z|@w}",
};

static const char *const undocumented_forms[] = {
    "{slo|rla|sre|rra|dcp|isc} {@z|@z,x|@w|@w,x|@w,y|(@z,x)|(@z),y}",
    "lax {@z|@z,y|@w|@w,y|(@z,x)|(@z),y}",
    "sax {@z|@z,y|@w|(@z,x)}",
    "{anc|alr|arr|sbx} #@b",
};

#define REGISTER "{a|b|c|d|e|h|l}"
#define MEMORY "{(hl)|(ix@d)|(iy@d)}"
#define CONDITION "{nz|z|nc|c|po|pe|p|m}"

static const char *const z80_forms[] = {
    "ld " REGISTER "," REGISTER,
    "ld " REGISTER "," MEMORY,
    "ld " MEMORY "," REGISTER,
    "ld " REGISTER ",@b",
    "ld " MEMORY ",@b",
    "ld {a,(bc)|a,(de)|(bc),a|(de),a|a,i|a,r|i,a|r,a|sp,hl|sp,ix|sp,iy|a,(@w)|(@w),a}",
    "ld {bc|de|hl|sp|ix|iy},{@w|(@w)}",
    "ld (@w),{bc|de|hl|sp|ix|iy}",
    "ld {ixh|ixl},{a|b|c|d|e|ixh|ixl|@b}",
    "ld {a|b|c|d|e},{ixh|ixl|iyh|iyl}",
    "{push|pop} {af|bc|de|hl|ix|iy}",
    "ex {de,hl|af,af'|(sp),hl|(sp),ix|(sp),iy}",
    "{add a,|adc a,|sub |sbc a,|and |xor |or |cp }{a|b|c|d|e|h|l|ixh|iyl|@b}",
    "{add a,|adc a,|sub |sbc a,|and |xor |or |cp |inc |dec }" MEMORY,
    "{inc|dec} {a|b|c|d|e|h|l|ixl|iyh|bc|de|hl|sp|ix|iy}",
    "{add|adc|sbc} hl,{bc|de|hl|sp}",
    "add {ix,bc|ix,de|ix,ix|ix,sp|iy,bc|iy,de|iy,iy|iy,sp}",
    "{rlc|rrc|rl|rr|sla|sra|sll|srl} " REGISTER,
    "{rlc|rrc|rl|rr|sla|sra|sll|srl} " MEMORY,
    "{bit|res|set} {0|1|2|3|4|5|6|7}," REGISTER,
    "{bit|res|set} {0|1|2|3|4|5|6|7}," MEMORY,
    "{jp|call} " CONDITION ",@w",
    "ret " CONDITION,
    "{jp @w|call @w|jp (hl)|jp (ix)|jp (iy)|jr @n|djnz @n|im 0|im 1|im 2|in a,(@b)|out (@b),a}",
    "jr {nz|z|nc|c},@n",
    "rst {0|8|16|24|32|40|48|56}",
    "in " REGISTER ",(c)",
    "out (c)," REGISTER,
    "{nop|rlca|rrca|rla|rra|daa|cpl|scf|ccf|halt|exx|di|ei|neg|ret|reti|retn|rld|rrd}",
    "{ldi|ldd|ldir|lddr|cpi|cpd|cpir|cpdr|ini|ind|inir|indr|outi|outd|otir|otdr}",
    "{db @b,@b|dw @w,@w|ds 3|ds 2,@b|db 'text'}",
};

struct source_generator {
    uint32_t state;
    int label; /* the last one written */
    struct buffer line;
};

static void add_value(struct source_generator *generator, char kind)
{
    struct buffer *line = &generator->line;
    int number = random_below(&generator->state, 128);
    bool is_plain = random_below(&generator->state, 2);
    if (kind == 'n') {
        buffer_printf(line, "label%d", generator->label + is_plain);
    } else if (kind == 'd') {
        buffer_printf(line, is_plain ? "+%d" : "-%d", number);
    } else if (kind == 'w') {
        buffer_printf(line, "label%d+%d*2",
                      random_below(&generator->state, LINE_COUNT / LINES_PER_LABEL), number);
    } else if (is_plain) {
        buffer_printf(line, "$%02x", 2 * number + 1);
    } else {
        buffer_printf(line, "constant%d+%d", random_below(&generator->state, CONSTANT_COUNT),
                      number);
    }
}

static void add_text(struct source_generator *generator, const char *text, const char *end)
{
    for (; text < end; text++) {
        if (*text == '@') {
            add_value(generator, *++text);
        } else {
            buffer_add_byte(&generator->line, *text);
        }
    }
}

static void add_choice(struct source_generator *generator, const char *choices, const char *end)
{
    int count = 1;
    for (const char *at = choices; at < end; at++) {
        count += *at == '|';
    }
    for (int skipped = random_below(&generator->state, count); skipped > 0; skipped--) {
        choices = strchr(choices, '|') + 1;
    }
    add_text(generator, choices, choices + strcspn(choices, "|}"));
}

static void add_form(struct source_generator *generator, const char *form)
{
    for (const char *open; (open = strchr(form, '{'));) {
        add_text(generator, form, open);
        form = strchr(open, '}') + 1;
        add_choice(generator, open + 1, form - 1);
    }
    add_text(generator, form, form + strlen(form));
}

struct dialect_words {
    const char *label;    /* formats, of a number */
    const char *constant; /* of two */
};

struct forms {
    const char *const *rows;
    int count;
};

#define FORMS(rows) ((struct forms){rows, COUNT_OF(rows)})

/* The constants come last, so every use of one looks ahead. */
static void write_program(const char *path, uint32_t seed, const char *heading,
                          struct dialect_words words, struct forms usual, struct forms extra)
{
    struct source_generator generator = {.state = seed};
    struct buffer *text = &generator.line;
    buffer_add_text(text, heading);
    for (int i = 0; i <= LINE_COUNT; i++) {
        if (i % LINES_PER_LABEL == 0) {
            generator.label = i / LINES_PER_LABEL;
            buffer_printf(text, words.label, generator.label);
        }
        struct forms forms = random_below(&generator.state, 3) ? usual : extra;
        buffer_add_byte(text, '\t');
        add_form(&generator,
                 i == LINE_COUNT ? "nop" : forms.rows[random_below(&generator.state, forms.count)]);
        buffer_add_byte(text, '\n');
    }
    for (int i = 0; i < CONSTANT_COUNT; i++) {
        buffer_printf(text, words.constant, i, random_below(&generator.state, 128));
    }
    test_write(path, text->bytes, text->length);
    buffer_free(text);
}

static void assert_same_outputs(void)
{
    struct test_file ours = test_read("ours.bin");
    struct test_file theirs = test_read("theirs.bin");
    ck_assert_uint_gt(ours.length, LINE_COUNT);
    ck_assert_uint_eq(ours.length, theirs.length);
    for (size_t i = 0; i < ours.length; i++) {
        ck_assert_msg(ours.bytes[i] == theirs.bytes[i], "the outputs differ at offset %zu", i);
    }
}

START_TEST(a_6502_program_agrees_with_64tass)
{
    static const char *const flags[] = {"--m65xx", "--m65c02", "--m6502"};
    int cpu = _i % 3;
    const struct forms extras[] = {FORMS(nmos_forms), FORMS(cmos_forms), FORMS(undocumented_forms)};
    struct forms extra = extras[cpu];
    write_program("ours.6502", _i, test_printf("CPU %d\nORG &1000\n", cpu),
                  (struct dialect_words){".label%d\n", "constant%d = %d\n"}, FORMS(nmos_forms),
                  extra);
    write_program("theirs.asm", _i, "* = $1000\n",
                  (struct dialect_words){"label%d\n", "constant%d = %d\n"}, FORMS(nmos_forms),
                  extra);
    TWIN8(0, "build", "ours.6502", "-o", "ours.bin");
    test_run_expecting(
        0, TEST_ARGV("64tass", "-q", "-b", flags[cpu], "-o", "theirs.bin", "theirs.asm"));
    assert_same_outputs();
}
END_TEST

START_TEST(a_z80_program_agrees_with_pasmo)
{
    write_program("both.z80", _i, "\torg 8000h\n",
                  (struct dialect_words){"label%d", "constant%d equ %d\n"}, FORMS(z80_forms),
                  FORMS(z80_forms));
    TWIN8(0, "build", "both.z80", "--syntax", _i % 2 ? "classic" : "pyz80", "-o", "ours.bin");
    test_run_expecting(0, TEST_ARGV("pasmo", "both.z80", "theirs.bin"));
    assert_same_outputs();
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_6502_program_agrees_with_64tass, 0, PROGRAM_COUNT);
    tcase_add_loop_test(tests, a_z80_program_agrees_with_pasmo, 0, PROGRAM_COUNT);
    return "peer assemblers";
}
