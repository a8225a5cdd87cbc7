/* The 6502 cores. Every opcode is checked against public vectors by m6502_vectors.c. */
#include "sim/cpu/m6502/outcome.h"
#include "tests/sim/cpu/m6502_rig.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <string.h>

enum { START = 0x2000, IRQ_HANDLER = 0x4000, NMI_HANDLER = 0x5000, NOP = 0xEA };

#define RIG(model, ...)                                                                            \
    make_rig(model, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static struct m6502_rig *make_rig(enum m6502_model model, const uint8_t *code, size_t length)
{
    struct m6502_rig *rig = m6502_rig_create(model);
    memset(&rig->ram[START - 0x100], NOP, 0x200);
    memcpy(&rig->ram[START], code, length);
    rig->ram[M6502_IRQ_VECTOR + 1] = IRQ_HANDLER >> 8;
    rig->ram[M6502_NMI_VECTOR + 1] = NMI_HANDLER >> 8;
    rig->cpu.pc = START;
    rig->cpu.registers = (struct m6502_registers){.s = 0xFF, .status = m6502_unpack_status(0)};
    return rig;
}

/* How many instructions run before an IRQ that becomes active at the end of that cycle is taken. */
static int instructions_before_irq(struct m6502_rig *rig, uint64_t cycle)
{
    rig->irq_cycle = cycle;
    int count = 0;
    while (!rig->cpu.interrupt_is_due && count < 10) {
        m6502_rig_step(rig);
        count++;
    }
    m6502_rig_destroy(rig);
    return count;
}

START_TEST(an_irq_is_polled_in_the_last_cycle_but_one)
{
    /* LDA &1234 takes four cycles. */
    ck_assert_int_eq(instructions_before_irq(RIG(M6502_MODEL_NMOS, 0xAD, 0x34, 0x12), 3), 1);
    ck_assert_int_eq(instructions_before_irq(RIG(M6502_MODEL_NMOS, 0xAD, 0x34, 0x12), 4), 2);
}
END_TEST

START_TEST(a_taken_nmos_branch_polls_only_in_its_first_cycle)
{
    ck_assert_int_eq(instructions_before_irq(RIG(M6502_MODEL_NMOS, 0x90, 0x00), 1), 1);
    ck_assert_int_eq(instructions_before_irq(RIG(M6502_MODEL_NMOS, 0x90, 0x00), 2), 2);
    ck_assert_int_eq(instructions_before_irq(RIG(M6502_MODEL_65C12, 0x90, 0x00), 2), 1);
}
END_TEST

START_TEST(a_branch_across_a_page_polls_again_in_its_third_cycle)
{
    ck_assert_int_eq(instructions_before_irq(RIG(M6502_MODEL_NMOS, 0x90, 0xF0), 3), 1);
    ck_assert_int_eq(instructions_before_irq(RIG(M6502_MODEL_NMOS, 0x90, 0xF0), 4), 2);
}
END_TEST

START_TEST(sei_and_cli_act_one_instruction_late)
{
    ck_assert_int_eq(instructions_before_irq(RIG(M6502_MODEL_NMOS, 0x78), 1), 1);
    /* SEI : CLI : NOP */
    ck_assert_int_eq(instructions_before_irq(RIG(M6502_MODEL_NMOS, 0x78, 0x58), 2), 3);
}
END_TEST

START_TEST(rti_unmasks_at_once)
{
    struct m6502_rig *rig = RIG(M6502_MODEL_NMOS, 0x78, 0x40);
    ck_assert_int_eq(instructions_before_irq(rig, 2), 2);
}
END_TEST

START_TEST(an_interrupt_takes_seven_cycles_and_pushes_no_b_flag)
{
    struct m6502_rig *rig = RIG(_i, 0xF8); /* SED */
    rig->irq_cycle = 0;
    m6502_rig_step(rig);
    m6502_rig_step(rig);
    ck_assert_uint_eq(rig->cpu.cycle, 2 + 7);
    ck_assert_uint_eq(rig->cpu.pc, IRQ_HANDLER);
    ck_assert_mem_eq(&rig->ram[0x1FD], "\x28\x01\x20", 3);
    /* Only CMOS clears D. */
    ck_assert_uint_eq(rig->cpu.registers.status.modes, _i == M6502_MODEL_NMOS ? 0x0C : 0x04);
    m6502_rig_destroy(rig);
}
END_TEST

START_TEST(an_nmi_steals_only_an_nmos_brk)
{
    struct m6502_rig *rig = RIG(_i, 0x00);
    rig->nmi_cycle = 3;
    m6502_rig_step(rig);
    ck_assert_uint_eq(rig->cpu.pc, _i == M6502_MODEL_NMOS ? NMI_HANDLER : IRQ_HANDLER);
    ck_assert(rig->cpu.nmi == (_i != M6502_MODEL_NMOS));
    m6502_rig_destroy(rig);
}
END_TEST

/* As jsbeeb has it. The NOP before the entry takes two cycles. */
START_TEST(an_nmi_steals_an_irq_only_until_its_fourth_cycle)
{
    struct m6502_rig *rig = RIG(M6502_MODEL_NMOS, NOP);
    rig->irq_cycle = 0;
    rig->nmi_cycle = 2 + _i;
    m6502_rig_step(rig);
    m6502_rig_step(rig);
    ck_assert_uint_eq(rig->cpu.pc, _i <= 4 ? NMI_HANDLER : IRQ_HANDLER);
    ck_assert(rig->cpu.nmi == (_i > 4));
    m6502_rig_destroy(rig);
}
END_TEST

START_TEST(twelve_nmos_opcodes_halt_and_no_cmos_one)
{
    int halts = 0;
    for (int opcode = 0; opcode < 256; opcode++) {
        struct m6502_rig *rig = RIG(_i, opcode);
        if (!m6502_rig_step(rig)) {
            ck_assert_int_eq(opcode & 0x0F, 2);
            ck_assert_uint_eq(rig->cpu.pc, START);
            halts++;
        }
        m6502_rig_destroy(rig);
    }
    ck_assert_int_eq(halts, _i == M6502_MODEL_NMOS ? 12 : 0);
}
END_TEST

static uint8_t bcd(int value)
{
    return value / 10 % 10 << 4 | value % 10;
}

START_TEST(decimal_sums_and_differences_are_right)
{
    struct m6502_rig *rig = RIG(_i, 0xF8, 0x18, 0x69, 0, 0xAA, 0x38, 0xE9, 0);
    for (int a = 0; a < 100; a++) {
        for (int b = 0; b < 100; b++) {
            rig->cpu.pc = START;
            rig->cpu.registers.a = bcd(a);
            rig->ram[START + 3] = bcd(b);
            rig->ram[START + 7] = bcd(b);
            while (rig->cpu.pc != START + 8) {
                m6502_rig_step(rig);
            }
            if (rig->cpu.registers.x != bcd(a + b) || rig->cpu.registers.a != bcd(a)) {
                ck_abort_msg("%d + %d is wrong, or taking %d from it is", a, b, b);
            }
        }
    }
    m6502_rig_destroy(rig);
}
END_TEST

START_TEST(an_indexed_store_reads_where_its_model_does)
{
    static const uint16_t dummy_addresses[] = {
        [M6502_MODEL_NMOS] = 0xFE44, [M6502_MODEL_65C02] = START + 2, [M6502_MODEL_65C12] = 0xFE44};
    struct m6502_rig *rig = RIG(_i, 0x9D, 0x40, 0xFE);
    rig->cpu.registers.x = 4;
    m6502_rig_step(rig);
    ck_assert_uint_eq(rig->log_length, 5);
    ck_assert_uint_eq(rig->log[3].address, dummy_addresses[_i]);
    ck_assert(!rig->log[3].is_write && rig->log[4].is_write);
    m6502_rig_destroy(rig);
}
END_TEST

START_TEST(the_fast_path_stops_at_a_breakpoint_but_not_at_its_start)
{
    struct m6502_rig *rig = RIG(M6502_MODEL_NMOS, 0xE8, 0x4C, 0x00, 0x20); /* INX : JMP START */
    rig->breakpoints[START] = OUTCOME_ANY;
    ck_assert(!m6502_rig_run_fast(rig, 1000));
    ck_assert_uint_eq(rig->cpu.cycle, 5);
    ck_assert_uint_eq(rig->cpu.registers.x, 1);
    m6502_rig_destroy(rig);
}
END_TEST

START_TEST(a_breakpoint_on_a_branch_can_wait_for_the_loops_last_turn)
{
    struct m6502_rig *rig = RIG(M6502_MODEL_NMOS, 0xA2, 9, 0xCA, 0xD0, 0xFD); /* LDX : DEX : BNE */
    rig->breakpoints[START + 3] = OUTCOME_NEXT;
    ck_assert(!m6502_rig_run_fast(rig, 1000));
    ck_assert_uint_eq(rig->cpu.pc, START + 3);
    ck_assert_uint_eq(rig->cpu.registers.x, 0);
    m6502_rig_destroy(rig);
}
END_TEST

/* After an opcode at START with operand bytes of &60, where every pointer leads elsewhere. */
static unsigned outcome_taken(const struct m6502 *cpu, unsigned s_before)
{
    if (cpu->pc >= START && cpu->pc <= START + 3) {
        return OUTCOME_NEXT;
    }
    if (cpu->pc != 0x6060 && cpu->pc != START + 2 + 0x60) {
        return OUTCOME_INDIRECT;
    }
    return cpu->registers.s == s_before ? OUTCOME_TAKEN : OUTCOME_CALL;
}

START_TEST(the_outcome_is_where_each_opcode_then_goes)
{
    static const uint8_t statuses[] = {0x00, 0xFF, M6502_FLAG_N | M6502_FLAG_Z,
                                       M6502_FLAG_N | M6502_FLAG_V};
    for (size_t i = 0; i < sizeof statuses; i++) {
        for (int opcode = 0; opcode < 256; opcode++) {
            struct m6502_rig *rig = RIG(_i, opcode, 0x60, 0x60);
            rig->cpu.registers.status = m6502_unpack_status(statuses[i]);
            unsigned s = rig->cpu.registers.s;
            unsigned outcome = m6502_outcome(&rig->cpu, opcode);
            m6502_rig_step(rig);
            ck_assert_msg(outcome == outcome_taken(&rig->cpu, s), "&%02X", opcode);
            m6502_rig_destroy(rig);
        }
    }
}
END_TEST

START_TEST(the_fast_path_declines_unmapped_memory_and_a_waiting_irq)
{
    struct m6502_rig *rig = RIG(M6502_MODEL_NMOS, 0x78, 0xEE, 0x00, 0xFE, 0x58); /* SEI:INC:CLI */
    rig->bus.memory->writes.pages[0xFE00 >> M6502_PAGE_BITS] = M6502_UNMAPPED;
    rig->irq_cycle = 3;
    ck_assert(m6502_rig_run_fast(rig, 1000));
    ck_assert_uint_eq(rig->cpu.pc, START + 1);
    ck_assert_uint_eq(rig->cpu.cycle, 2);
    m6502_rig_step(rig);
    ck_assert(m6502_rig_run_fast(rig, 1000));
    ck_assert_uint_eq(rig->cpu.pc, START + 4);
    m6502_rig_destroy(rig);
}
END_TEST

/* Steps, and skips over an opcode that halts. */
static void step_on(struct m6502_rig *rig)
{
    if (!m6502_rig_step(rig)) {
        rig->cpu.pc++;
    }
}

static void fill_randomly(struct m6502_rig *rig, uint32_t seed)
{
    for (size_t i = 0; i < RIG_RAM_SIZE; i++) {
        rig->ram[i] = random_below(&seed, 256);
    }
}

START_TEST(the_fast_path_equals_stepping_on_random_memory)
{
    struct m6502_rig *fast = RIG(_i, NOP);
    struct m6502_rig *slow = RIG(_i, NOP);
    for (uint32_t seed = 0; seed < 40; seed++) {
        fill_randomly(fast, seed);
        fill_randomly(slow, seed);
        fast->ignores_breakpoints = seed % 2;
        for (int turn = 0; turn < 200; turn++) {
            if (m6502_rig_run_fast(fast, 30)) {
                step_on(fast);
            }
            while (slow->cpu.cycle < fast->cpu.cycle) {
                step_on(slow);
            }
        }
        ck_assert_uint_eq(fast->cpu.cycle, slow->cpu.cycle);
        ck_assert_uint_eq(fast->cpu.pc, slow->cpu.pc);
        ck_assert_uint_eq(fast->cpu.registers.a, slow->cpu.registers.a);
        ck_assert(memcmp(fast->ram, slow->ram, RIG_RAM_SIZE) == 0);
    }
    m6502_rig_destroy(fast);
    m6502_rig_destroy(slow);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    enum { MODEL_COUNT = M6502_MODEL_65C12 + 1 };
    tcase_add_test(tests, an_irq_is_polled_in_the_last_cycle_but_one);
    tcase_add_test(tests, a_taken_nmos_branch_polls_only_in_its_first_cycle);
    tcase_add_test(tests, a_branch_across_a_page_polls_again_in_its_third_cycle);
    tcase_add_test(tests, sei_and_cli_act_one_instruction_late);
    tcase_add_test(tests, rti_unmasks_at_once);
    tcase_add_loop_test(tests, an_interrupt_takes_seven_cycles_and_pushes_no_b_flag, 0,
                        MODEL_COUNT);
    tcase_add_loop_test(tests, an_nmi_steals_only_an_nmos_brk, 0, MODEL_COUNT);
    tcase_add_loop_test(tests, an_nmi_steals_an_irq_only_until_its_fourth_cycle, 1, 8);
    tcase_add_loop_test(tests, twelve_nmos_opcodes_halt_and_no_cmos_one, 0, MODEL_COUNT);
    tcase_add_loop_test(tests, decimal_sums_and_differences_are_right, 0, MODEL_COUNT);
    tcase_add_loop_test(tests, an_indexed_store_reads_where_its_model_does, 0, MODEL_COUNT);
    tcase_add_test(tests, the_fast_path_stops_at_a_breakpoint_but_not_at_its_start);
    tcase_add_test(tests, a_breakpoint_on_a_branch_can_wait_for_the_loops_last_turn);
    tcase_add_loop_test(tests, the_outcome_is_where_each_opcode_then_goes, 0, MODEL_COUNT);
    tcase_add_test(tests, the_fast_path_declines_unmapped_memory_and_a_waiting_irq);
    tcase_add_loop_test(tests, the_fast_path_equals_stepping_on_random_memory, 0, MODEL_COUNT);
    return "6502";
}
