/* MINCYCLES and MAXCYCLES, and the instruction tables that they and the listing read. */
#include "backends/common/instruction.h"
#include "base/memory.h"
#include "tests/sim/cpu/m6502_rig.h"
#include "tests/sim/cpu/z80_rig.h"
#include "tests/support/support.h"

struct cycle_bounds {
    unsigned least;
    unsigned most;
};

static void include_time(struct cycle_bounds *bounds, unsigned time)
{
    bounds->least = bounds->least && bounds->least < time ? bounds->least : time;
    bounds->most = bounds->most > time ? bounds->most : time;
}

static void assert_bounds(const struct instruction *instruction, struct cycle_bounds ran)
{
    if (instruction->least_cycles != ran.least || instruction->most_cycles != ran.most) {
        ck_abort_msg("%s: the table has %d to %d, and the core took %u to %u", instruction->text,
                     instruction->least_cycles, instruction->most_cycles, ran.least, ran.most);
    }
}

static void assert_length(const struct instruction *instruction, uint16_t pc, uint16_t next_pc)
{
    if (instruction->flow == FLOW_NEXT && next_pc != pc + instruction->length) {
        ck_abort_msg("%s: the core's length is %d", instruction->text, next_pc - pc);
    }
}

/* Each way of setting the flags, an index that crosses a page or not, and two pointers. */
static struct cycle_bounds time_6502(struct m6502_rig *rig, const uint8_t *bytes, uint16_t pc,
                                     const struct instruction *instruction)
{
    struct cycle_bounds ran = {0};
    for (int variant = 0; variant < 8; variant++) {
        uint8_t index = variant & 1 ? 0xFF : 0;
        memset(rig->ram, variant & 2 ? 0x40 : 0, 0x100);
        memcpy(rig->ram + pc, bytes, LONGEST_INSTRUCTION);
        rig->cpu.pc = pc;
        rig->cpu.registers = (struct m6502_registers){
            0, index, index, 0xF0, m6502_unpack_status(variant & 4 ? ~M6502_FLAG_D : 0)};
        uint64_t start = rig->cpu.cycle;
        ck_assert(m6502_rig_step(rig));
        include_time(&ran, rig->cpu.cycle - start);
        assert_length(instruction, pc, rig->cpu.pc);
    }
    return ran;
}

static const struct {
    enum instruction_set set;
    enum m6502_model model;
    int opcode_count; /* from the makers' data sheets; 0 where there is none */
} m6502_sets[] = {
    {SET_6502, M6502_MODEL_NMOS, 151},
    {SET_65C02, M6502_MODEL_65C12, 178},
    {SET_6502_UNDOCUMENTED, M6502_MODEL_NMOS, 0},
};

START_TEST(the_6502_tables_agree_with_the_core)
{
    /* Bases that are and are not page-aligned; branches that do and do not leave the page. */
    static const uint8_t low_bytes[] = {0x00, 0x10, 0x7F, 0x80};
    static const uint16_t addresses[] = {0x2010, 0x20F0, 0x20FE};
    struct m6502_rig *rig = m6502_rig_create(m6502_sets[_i].model);
    int known_count = 0;
    for (int opcode = 0; opcode < 256; opcode++) {
        for (size_t i = 0; i < COUNT_OF(low_bytes) * COUNT_OF(addresses); i++) {
            uint8_t bytes[LONGEST_INSTRUCTION] = {opcode, low_bytes[i / COUNT_OF(addresses)], 0x30};
            uint16_t pc = addresses[i % COUNT_OF(addresses)];
            struct instruction instruction = instruction_decode(m6502_sets[_i].set, bytes, pc);
            if (instruction.is_known && instruction.most_cycles) {
                known_count += i == 0;
                assert_bounds(&instruction, time_6502(rig, bytes, pc, &instruction));
            }
        }
    }
    m6502_rig_destroy(rig);
    if (m6502_sets[_i].opcode_count) {
        ck_assert_int_eq(known_count, m6502_sets[_i].opcode_count);
    } else {
        ck_assert_int_gt(known_count, m6502_sets[0].opcode_count);
    }
}
END_TEST

/* Each way of setting the flags, with counts that do and do not run out. */
static struct cycle_bounds time_z80(struct z80_rig *rig, const uint8_t *bytes,
                                    const struct instruction *instruction)
{
    enum { PC = 0x2000 };
    static const uint16_t counts[] = {0x0001, 0x0100, 0x0505};
    struct cycle_bounds ran = {0};
    for (size_t variant = 0; variant < 2 * COUNT_OF(counts); variant++) {
        memcpy(rig->memory + PC, bytes, LONGEST_INSTRUCTION);
        rig->memory[0] = 0;
        rig->cpu = (struct z80){.pc = PC};
        rig->cpu.registers[Z80_A] = 1;
        rig->cpu.registers[Z80_F] = variant & 1 ? 0xFF : 0;
        rig->cpu.registers[Z80_B] = counts[variant / 2] >> 8;
        rig->cpu.registers[Z80_C] = counts[variant / 2] & 0xFF;
        z80_rig_step(rig);
        include_time(&ran, rig->time);
        if (instruction->least_cycles == instruction->most_cycles) {
            assert_length(instruction, PC, rig->cpu.pc);
        }
    }
    return ran;
}

static const struct {
    uint8_t prefix[3];
    int length;
    int documented_count; /* in Zilog's manual */
} z80_groups[] = {
    {{0}, 0, 252},   {{0xCB}, 1, 248},         {{0xED}, 1, 56},          {{0xDD}, 1, 39},
    {{0xFD}, 1, 39}, {{0xDD, 0xCB, 5}, 3, 31}, {{0xFD, 0xCB, 5}, 3, 31},
};

START_TEST(the_z80_tables_agree_with_the_core)
{
    struct z80_rig *rig = test_alloc(sizeof *rig);
    int known_count = 0;
    for (int opcode = 0; opcode < 256; opcode++) {
        uint8_t bytes[LONGEST_INSTRUCTION] = {0, 0x10, 0x30, 0x30};
        memcpy(bytes, z80_groups[_i].prefix, z80_groups[_i].length);
        bytes[z80_groups[_i].length] = opcode;
        struct instruction instruction = instruction_decode(SET_Z80, bytes, 0x2000);
        if (instruction.is_known) {
            known_count++;
            assert_bounds(&instruction, time_z80(rig, bytes, &instruction));
        }
    }
    ck_assert_int_ge(known_count, z80_groups[_i].documented_count);
}
END_TEST

/* Times are from the makers' instruction timings. */
static const struct {
    const char *path;
    const char *source;
    const char *bytes;
} examples[] = {
    /* Forwards, as data and as an operand. */
    {"t.6502", "ORG &2000\nEQUB MINCYCLES(a, b), MAXCYCLES(a, b)\n.a DEX : BNE a\n.b\n",
     "0405cad0fd"},
    {"t.6502", "ORG &2000\n.a LDA #MAXCYCLES(a, b) : RTS\n.b\n", "a90860"},
    {"t.6502", "ORG &2000\nt = MAXCYCLES(a, b)\nEQUB t\n.a PHA\n.b\n", "0348"},
    /* A branch across a page; data in the range; a forward base that proves to be aligned. */
    {"t.6502", "ORG &20FE\n.a DEX : BNE a\n.b EQUB MAXCYCLES(a, b)\n", "cad0fd06"},
    {"t.6502", "ORG &2000\n.a NOP : EQUB &60 : NOP\n.b EQUB MAXCYCLES(a, b), MINCYCLES(a, a)\n",
     "ea60ea0400"},
    {"t.6502", "ORG &20FC\n.a LDA t,X\n.b EQUB MAXCYCLES(a, b)\n.t\n", "bd002104"},
    {"t.6502", "ORG &2000\n.a LDA v\n.b EQUB MAXCYCLES(a, b)\nv = &3000\n", "ad003004"},
    /* Padding to a time, and choosing code by one. */
    {"t.6502", "ORG &2000\n.a INC &70\nFOR n, 1, (11 - MAXCYCLES(a, P%)) / 2 : NOP : NEXT\n",
     "e670eaeaea"},
    {"t.6502",
     "ORG &2000\n.a LDA t,X\nFOR n, 1, (8 - MAXCYCLES(a, P%)) DIV 2 : NOP : NEXT\nt = &3001\n",
     "bd0130ea"},
    {"t.6502", "ORG &2000\n.a PLA\nIF MINCYCLES(a, P%) == 4 : EQUB 1 : ELSE : EQUB 2 : ENDIF\n",
     "6801"},
    {"t.6502",
     "MACRO PAD from, time\nFOR n, 1, (time - MAXCYCLES(from, P%)) / 2 : NOP : NEXT\nENDMACRO\n"
     "ORG &2000\n.a PLA\nPAD a, 8\n",
     "68eaea"},
    /* Each CPU has its own times. */
    {"t.6502", "ORG &2000\n.a JMP (0)\nCPU 1\nJMP (0)\n.b EQUB MAXCYCLES(a, b)\n",
     "6c00006c00000b"},
    /* An overlay that is later replaced. */
    {"t.6502",
     "ORG &2000\nEQUB MAXCYCLES(a, b)\n.a RTS\n.b\nCLEAR a, b\nORG a\n.c NOP\n.d EQUB MAXCYCLES(c, "
     "d)\n",
     "06ea02"},
    /* Each overlay, asked about while the other is in memory. */
    {"t.6502",
     "ORG &2000\n.a RTS\n.b ASSERT MAXCYCLES(c, d) == 2\nCLEAR a, b\nORG a\n.c NOP\n"
     ".d EQUB MAXCYCLES(a, b), MAXCYCLES(a, d)\n",
     "ea0602"},
    {"t.z80s",
     " org &8000\n defb mincycles(a1, b1), maxcycles(a1, b1)\na1: ldir\n djnz a1\n ret z\nb1:\n",
     "1d2dedb010fcc8"},
    {"t.z80s", " org &8000\n@a: ld a,(hl)\n defs (15 - maxcycles(@-a, $)) / 4\n ret\n", "7e0000c9"},
    {"t.z80s", " org &8000\na1: inc hl\n ld a,maxcycles(a1, a1 + 1)\n", "233e06"},
    /* Two pieces of code for one address. */
    {"t.z80s",
     " dump 1,0\n org 0\na1: nop\n ret\nb1:\n org 0\na2: inc hl\n push hl\nb2:\n"
     " defb maxcycles(a1, b1), maxcycles(a2, b2), maxcycles(a1 + 1, b1)\n",
     "00c923e50e110a"},
};

START_TEST(cycle_counts_may_stand_in_any_expression)
{
    test_write_text(examples[_i].path, examples[_i].source);
    TWIN8(0, "build", examples[_i].path, "-o", "t.bin");

    ck_assert_str_eq(test_read_hex("t.bin"), examples[_i].bytes);
}
END_TEST

START_TEST(cycle_counts_work_in_and_about_tests)
{
    test_write_text("t.6502", "TEST \"first\"\n"
                              "EXPECT MAXCYCLES(a, b) == 8 AND MAXCYCLES(c, d) == 3\n"
                              ".c PHA\n.d\n"
                              "EXPECT ELAPSED(c) == MINCYCLES(c, P%)\nENDTEST\n"
                              "ORG &2000\n.a NOP : RTS\n.b\n"
                              "TEST \"second\"\n"
                              "LDA #MAXCYCLES(c, d)\n.c PLA : PHA\n.d\n"
                              "EXPECT PEEK(c - 1) == 7 AND MAXCYCLES(&2001, b) == 6\nENDTEST\n");
    test_write_text("t.z80s", " org &8000\na1: inc hl\n ret\nb1:\n test \"t\"\nc1: push hl\nd1:\n"
                              " expect maxcycles(a1 + 1, b1) == 10\n"
                              " expect maxcycles(&8000, &8001) == 6\n"
                              " expect maxcycles(c1, d1) == 11\n endtest\n");

    ASSERT_HAS(TWIN8(0, "test", "t.6502", "t.z80s").out, "3 passed, 0 failed");
}
END_TEST

static const struct {
    const char *source;
    const char *error;
} mistakes[] = {
    {"ORG &2000\n.a NOP\n.b EQUB MAXCYCLES(b, a)\n", "t.6502:3:"},
    {"ORG &2000\n.a NOP\n.b ASSERT MAXCYCLES(a, b) < 2\n", "2 < 2 is false"},
    {"ORG &2000\nASSERT MAXCYCLES(a, b) < 2\n.a NOP\n.b\n", "2 < 2 is false"},
    {"ORG &2000\nSKIP MAXCYCLES(a, b)\n.a NOP\n.b\n", "t.6502:2:"},
    {"ORG &2000\nEQUB MAXCYCLES(a, 3)\n", "t.6502:2:"},
    {"ORG &2000\nNOP\nASSERT MAXCYCLES(&3000, &3010) < 100\n", "no instruction"},
};

START_TEST(a_bad_range_or_a_missed_budget_is_an_error)
{
    test_write_text("t.6502", mistakes[_i].source);

    ASSERT_HAS(TWIN8(1, "build", "t.6502", "-o", "t.bin").err, mistakes[_i].error);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_6502_tables_agree_with_the_core, 0, COUNT_OF(m6502_sets));
    tcase_add_loop_test(tests, the_z80_tables_agree_with_the_core, 0, COUNT_OF(z80_groups));
    tcase_add_loop_test(tests, cycle_counts_may_stand_in_any_expression, 0, COUNT_OF(examples));
    tcase_add_test(tests, cycle_counts_work_in_and_about_tests);
    tcase_add_loop_test(tests, a_bad_range_or_a_missed_budget_is_an_error, 0, COUNT_OF(mistakes));
    return "static cycles";
}
