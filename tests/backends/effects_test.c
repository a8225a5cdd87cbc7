/*
 * Holds the description of every opcode to the CPU cores, from seeded random states.
 *
 * The core must end as the description does when it is interpreted, so nothing else has changed.
 * Then the core runs again, with everything different that the description says is not read, and
 * must write the same.
 */
#include "backends/m6502/forms.h"
#include "base/memory.h"
#include "base/target.h"
#include "tests/backends/effects_interpreter.h"
#include "tests/sim/cpu/m6502_rig.h"
#include "tests/sim/cpu/z80_rig.h"
#include "tests/support/random.h"
#include "tests/support/support.h"

enum { TRIALS_PER_OPCODE = 200, M6502_NOT_FLAGS = M6502_FLAG_B | M6502_FLAG_ALWAYS };

/* What a core did with one instruction. */
struct core_result {
    uint8_t registers[BYTE_CODE];
    struct z80_access writes[ACCESS_LIMIT]; /* the last to each address */
    int write_count;
    bool has_halted;
    unsigned cycles;
};

struct effects_bench {
    enum instruction_set set;
    uint32_t random;
    struct m6502_rig *m6502;
    struct z80_rig *z80;
    uint8_t *memory; /* the rig's */
    uint8_t code[LONGEST_INSTRUCTION];
};

/* Values at the edges make results of zero, carries and counts that run out. */
static uint8_t random_byte(struct effects_bench *bench)
{
    static const uint8_t edges[] = {0x00, 0x00, 0x00, 0x01, 0x01, 0x7F, 0x80, 0xFF};
    return random_below(&bench->random, 2) ? random_below(&bench->random, 256)
                                           : edges[random_below(&bench->random, sizeof edges)];
}

static void note_write(struct core_result *result, struct z80_access write)
{
    const struct z80_access *last = &result->writes[result->write_count];
    if (result->write_count && last[-1].address == write.address && !last[-1].is_port) {
        result->write_count--; /* an NMOS 6502 writes the old value first */
    }
    result->writes[result->write_count++] = write;
}

static void run_6502(struct m6502_rig *rig, struct core_result *result)
{
    uint8_t *bytes = result->registers;
    struct m6502 *cpu = &rig->cpu;
    cpu->registers =
        (struct m6502_registers){bytes[BYTE_A], bytes[BYTE_X], bytes[BYTE_Y], bytes[BYTE_SP],
                                 m6502_unpack_status(bytes[BYTE_FLAGS])};
    cpu->pc = bytes[BYTE_PC] | bytes[BYTE_PC_HIGH] << 8;
    cpu->cycle = 0;
    result->has_halted = !m6502_rig_step(rig);
    result->cycles = cpu->cycle;
    bytes[BYTE_A] = cpu->registers.a;
    bytes[BYTE_X] = cpu->registers.x;
    bytes[BYTE_Y] = cpu->registers.y;
    bytes[BYTE_SP] = cpu->registers.s;
    bytes[BYTE_FLAGS] = (m6502_pack_status(cpu->registers.status) & ~M6502_NOT_FLAGS) |
                        (bytes[BYTE_FLAGS] & M6502_NOT_FLAGS);
    bytes[BYTE_PC] = cpu->pc;
    bytes[BYTE_PC_HIGH] = cpu->pc >> 8;
    for (size_t i = 0; i < rig->log_length; i++) {
        if (rig->log[i].is_write) {
            note_write(result, (struct z80_access){.address = rig->log[i].address,
                                                   .value = rig->log[i].value});
        }
    }
}

/* NULL unless the Z80 keeps that register as a plain byte. */
static uint8_t *z80_byte(struct z80 *cpu, enum cpu_byte byte)
{
    uint8_t *own = cpu->registers;
    uint8_t *other = cpu->alternates;
    uint8_t *const bytes[BYTE_CODE] = {
        [BYTE_FLAGS] = &own[Z80_F],
        [BYTE_A] = &own[Z80_A],
        [BYTE_SP] = &own[Z80_SPL],
        [BYTE_SP_HIGH] = &own[Z80_SPH],
        [BYTE_B] = &own[Z80_B],
        [BYTE_C] = &own[Z80_C],
        [BYTE_D] = &own[Z80_D],
        [BYTE_E] = &own[Z80_E],
        [BYTE_H] = &own[Z80_H],
        [BYTE_L] = &own[Z80_L],
        [BYTE_IXH] = &own[Z80_IXH],
        [BYTE_IXL] = &own[Z80_IXL],
        [BYTE_IYH] = &own[Z80_IYH],
        [BYTE_IYL] = &own[Z80_IYL],
        [BYTE_ALTERNATE_F] = &other[Z80_F],
        [BYTE_ALTERNATE_A] = &other[Z80_A],
        [BYTE_ALTERNATE_B] = &other[Z80_B],
        [BYTE_ALTERNATE_C] = &other[Z80_C],
        [BYTE_ALTERNATE_D] = &other[Z80_D],
        [BYTE_ALTERNATE_E] = &other[Z80_E],
        [BYTE_ALTERNATE_H] = &other[Z80_H],
        [BYTE_ALTERNATE_L] = &other[Z80_L],
        [BYTE_I] = &cpu->i,
        [BYTE_IM] = &cpu->interrupt_mode,
    };
    return bytes[byte];
}

static void run_z80(struct z80_rig *rig, struct core_result *result)
{
    uint8_t *bytes = result->registers;
    struct z80 *cpu = &rig->cpu;
    *cpu = (struct z80){.pc = bytes[BYTE_PC] | bytes[BYTE_PC_HIGH] << 8,
                        .iff1 = bytes[BYTE_IFF1],
                        .iff2 = bytes[BYTE_IFF2]};
    z80_set_r(cpu, bytes[BYTE_R]);
    uint8_t *homes[BYTE_CODE];
    for (int byte = 0; byte < BYTE_CODE; byte++) {
        homes[byte] = z80_byte(cpu, byte);
        if (homes[byte]) {
            *homes[byte] = bytes[byte];
        }
    }
    z80_rig_step(rig);
    for (int byte = 0; byte < BYTE_CODE; byte++) {
        if (homes[byte]) {
            bytes[byte] = *homes[byte];
        }
    }
    bytes[BYTE_R] = z80_r(cpu);
    bytes[BYTE_IFF1] = cpu->iff1;
    bytes[BYTE_IFF2] = cpu->iff2;
    bytes[BYTE_PC] = cpu->pc;
    bytes[BYTE_PC_HIGH] = cpu->pc >> 8;
    result->has_halted = cpu->is_halted;
    for (size_t i = 0; i < rig->access_count; i++) {
        if (rig->accesses[i].is_write) {
            result->writes[result->write_count++] = rig->accesses[i];
        }
    }
}

static struct core_result run_core(struct effects_bench *bench, const uint8_t *registers)
{
    struct core_result result = {0};
    memcpy(result.registers, registers, BYTE_CODE);
    if (bench->set == SET_Z80) {
        run_z80(bench->z80, &result);
    } else {
        run_6502(bench->m6502, &result);
    }
    return result;
}

static void require(const struct effects_bench *bench, bool holds, const char *what, int detail)
{
    if (!holds) {
        const uint8_t *code = bench->code;
        ck_abort_msg("%s, %02X %02X %02X %02X: %s %d",
                     instruction_effects(bench->set, code).mnemonic, code[0], code[1], code[2],
                     code[3], what, detail);
    }
}

static bool is_stored(const struct effect_access *access, const struct interpretation *described)
{
    return access->is_written && (!access->is_conditional || described->condition_held);
}

static void check_stores(const struct effects_bench *bench,
                         const struct instruction_effects *effects,
                         const struct interpretation *described, const struct core_result *core)
{
    int stored_count = 0;
    for (int i = 0; i < effects->access_count; i++) {
        enum cpu_byte byte = effects->accesses[i].byte;
        if (!is_stored(&effects->accesses[i], described)) {
            continue;
        }
        bool is_found = false;
        for (int j = 0; j < core->write_count; j++) {
            struct z80_access write = core->writes[j];
            is_found |= write.address == described->addresses[i] &&
                        write.is_port == (byte == BYTE_PORT) &&
                        write.value == described->values[byte];
        }
        require(bench, is_found, "the core does not store byte", byte);
        stored_count++;
    }
    require(bench, stored_count == core->write_count, "the core's writes number",
            core->write_count);
}

static void check_registers(const struct effects_bench *bench,
                            const struct instruction_effects *effects,
                            const struct interpretation *described, const struct core_result *core)
{
    for (int byte = BYTE_FLAGS; byte < BYTE_CODE; byte++) {
        bool is_counted_by_fetches = byte == BYTE_R && !described->written[byte];
        uint8_t known = is_counted_by_fetches ? 0x80 : ~described->mixed[byte];
        uint8_t difference = described->values[byte] ^ core->registers[byte];
        require(bench, !(difference & known), "the core differs in byte", byte);
        require(bench, !described->written[byte] || effects_write(effects, byte),
                "the summary lacks byte", byte);
    }
    uint8_t unlisted = described->written[BYTE_FLAGS] & ~effects->flags_written;
    require(bench, !unlisted, "the summary lacks flags", unlisted);
    require(bench, core->has_halted == effects->halts, "the core's halt is", core->has_halted);
}

static void check_port_reads(const struct effects_bench *bench,
                             const struct instruction_effects *effects,
                             const struct interpretation *described)
{
    for (size_t i = 0; i < bench->z80->access_count; i++) {
        struct z80_access access = bench->z80->accesses[i];
        require(bench,
                !access.is_port || (effects->accesses[0].byte == BYTE_PORT &&
                                    described->addresses[0] == access.address),
                "the core uses port", access.address);
    }
}

static void check_6502_time(const struct effects_bench *bench, const struct core_result *core)
{
    const struct m6502_form *form = m6502_executed_form(bench->set, bench->code[0]);
    if (!m6502_form(bench->set, bench->code[0])->mnemonic) {
        unsigned extra = core->cycles - form->cycles;
        require(bench, extra <= (form->penalty != PENALTY_NONE), "the core takes",
                (int)core->cycles);
    }
}

static uint8_t random_register(struct effects_bench *bench, enum cpu_byte byte)
{
    return random_byte(bench) & (byte == BYTE_IFF1 || byte == BYTE_IFF2 ? 1 : UINT8_MAX);
}

/* Changes every register and flag that is said not to be read. */
static void scramble(struct effects_bench *bench, const struct instruction_effects *effects,
                     uint8_t *registers)
{
    for (int byte = BYTE_FLAGS; byte < BYTE_PC; byte++) {
        if (byte == BYTE_FLAGS) {
            registers[byte] ^= random_byte(bench) & ~effects->flags_read;
        } else if (!effects_read(effects, byte)) {
            registers[byte] = random_register(bench, byte);
        }
    }
}

/* Puts back the bytes that are said to be read, and changes the others that are accessed. */
static void reset_memory(struct effects_bench *bench, const struct instruction_effects *effects,
                         const struct interpretation *described, const uint8_t *before, uint16_t pc)
{
    for (int i = 0; i < effects->access_count; i++) {
        bench->memory[described->addresses[i]] = random_byte(bench);
    }
    for (int i = 0; i < effects->access_count; i++) {
        if (effects->accesses[i].is_read) {
            bench->memory[described->addresses[i]] = before[i];
        }
    }
    memcpy(&bench->memory[pc], bench->code, LONGEST_INSTRUCTION);
}

static void try_instruction(struct effects_bench *bench)
{
    struct instruction_effects effects = instruction_effects(bench->set, bench->code);
    uint8_t registers[BYTE_CODE] = {0};
    for (int byte = BYTE_FLAGS; byte < BYTE_CODE; byte++) {
        registers[byte] = random_register(bench, byte);
    }
    /* Off the 6502's stack, where JSR could push over its own operand before it fetches it. */
    registers[BYTE_PC_HIGH] = 0x10 + registers[BYTE_PC_HIGH] / 2;
    uint16_t pc = registers[BYTE_PC] | registers[BYTE_PC_HIGH] << 8;
    memcpy(&bench->memory[pc], bench->code, LONGEST_INSTRUCTION);
    bench->z80->port_value = random_byte(bench);

    struct interpretation described =
        interpret(&effects, registers, bench->memory, bench->z80->port_value);
    uint8_t before[ACCESS_LIMIT] = {0};
    for (int i = 0; i < effects.access_count; i++) {
        before[i] = bench->memory[described.addresses[i]];
    }
    struct core_result first = run_core(bench, registers);
    check_registers(bench, &effects, &described, &first);
    check_stores(bench, &effects, &described, &first);
    if (bench->set == SET_Z80) {
        check_port_reads(bench, &effects, &described);
    } else {
        check_6502_time(bench, &first);
    }

    scramble(bench, &effects, registers);
    reset_memory(bench, &effects, &described, before, pc);
    struct core_result second = run_core(bench, registers);
    check_stores(bench, &effects, &described, &second);
    described.written[BYTE_FLAGS] &= ~described.unspecified_flags;
    for (int byte = BYTE_FLAGS; byte < BYTE_CODE; byte++) {
        uint8_t compared = byte >= BYTE_PC ? UINT8_MAX : described.written[byte];
        require(bench, !((first.registers[byte] ^ second.registers[byte]) & compared),
                "something not listed as read changes byte", byte);
    }
}

static const struct {
    enum instruction_set set;
    int opcode_offset;
    uint8_t prefix[2];
} opcode_pages[] = {
    {SET_6502_UNDOCUMENTED, 0, {0}},
    {SET_65C02, 0, {0}},
    {SET_Z80, 0, {0}},
    {SET_Z80, 1, {0xCB}},
    {SET_Z80, 1, {0xED}},
    {SET_Z80, 1, {0xDD}},
    {SET_Z80, 1, {0xFD}},
    {SET_Z80, 3, {0xDD, 0xCB}},
    {SET_Z80, 3, {0xFD, 0xCB}},
};

START_TEST(every_opcode_does_what_its_description_says)
{
    enum instruction_set set = opcode_pages[_i].set;
    struct effects_bench bench = {
        .set = set,
        .random = 8 + _i,
        .m6502 = m6502_rig_create(set == SET_65C02 ? M6502_MODEL_65C12 : M6502_MODEL_NMOS),
        .z80 = test_alloc(sizeof *bench.z80),
    };
    bench.memory = set == SET_Z80 ? bench.z80->memory : bench.m6502->ram;
    for (int address = 0; address < ADDRESS_COUNT; address++) {
        bench.memory[address] = random_byte(&bench);
    }
    for (int trial = 0; trial < 256 * TRIALS_PER_OPCODE; trial++) {
        for (int i = 0; i < LONGEST_INSTRUCTION; i++) {
            bool is_prefix = i < opcode_pages[_i].opcode_offset && i < 2;
            bench.code[i] = is_prefix ? opcode_pages[_i].prefix[i] : random_byte(&bench);
        }
        bench.code[opcode_pages[_i].opcode_offset] = trial % 256;
        try_instruction(&bench);
    }
    m6502_rig_destroy(bench.m6502);
}
END_TEST

/* From the makers' manuals. The cores cannot check these names, nor that a list is no longer. */
static const struct {
    const char *mnemonic;
    enum instruction_set set;
    enum addressing_mode addressing;
    enum stack_effect stack;
    uint8_t bytes[LONGEST_INSTRUCTION];
    uint8_t flags_read;
    uint8_t flags_written;
    bool reads_a;
} examples[] = {
    {"ADC", SET_6502, ADDRESSING_INDIRECT, STACK_NONE, {0x71}, 0x09, 0xC3, true},
    {"LDA", SET_6502, ADDRESSING_INDEXED, STACK_NONE, {0xBD}, 0x00, 0x82, false},
    {"BIT", SET_65C02, ADDRESSING_IMMEDIATE, STACK_NONE, {0x89}, 0x00, 0x02, true},
    {"BVS", SET_6502, ADDRESSING_RELATIVE, STACK_NONE, {0x70}, 0x40, 0x00, false},
    {"TXS", SET_6502, ADDRESSING_IMPLIED, STACK_LOAD, {0x9A}, 0x00, 0x00, false},
    {"JSR", SET_6502, ADDRESSING_DIRECT, STACK_CALL, {0x20}, 0x00, 0x00, false},
    {"RTI", SET_6502, ADDRESSING_IMPLIED, STACK_RETURN, {0x40}, 0x00, 0xCF, false},
    {"PHP", SET_6502, ADDRESSING_IMPLIED, STACK_PUSH, {0x08}, 0xCF, 0x00, false},
    {"XOR", SET_Z80, ADDRESSING_IMPLIED, STACK_NONE, {0xAF}, 0x00, 0xFF, false},
    {"SBC", SET_Z80, ADDRESSING_IMPLIED, STACK_NONE, {0x9F}, 0x01, 0xFF, false},
    {"INC", SET_Z80, ADDRESSING_INDEXED, STACK_NONE, {0xDD, 0x34}, 0x00, 0xFE, false},
    {"LDIR", SET_Z80, ADDRESSING_INDIRECT, STACK_NONE, {0xED, 0xB0}, 0x00, 0x3E, false},
    {"LD", SET_Z80, ADDRESSING_IMMEDIATE, STACK_LOAD, {0x31}, 0x00, 0x00, false},
    {"LD", SET_Z80, ADDRESSING_DIRECT, STACK_LOAD, {0xED, 0x7B}, 0x00, 0x00, false},
    {"LD", SET_Z80, ADDRESSING_DIRECT, STACK_NONE, {0xED, 0x73}, 0x00, 0x00, false},
    {"DEC", SET_Z80, ADDRESSING_IMPLIED, STACK_STEP, {0x3B}, 0x00, 0x00, false},
    {"EX", SET_Z80, ADDRESSING_INDIRECT, STACK_EXCHANGE, {0xE3}, 0x00, 0x00, false},
    {"POP", SET_Z80, ADDRESSING_IMPLIED, STACK_PULL, {0xF1}, 0x00, 0xFF, false},
    {"RET", SET_Z80, ADDRESSING_IMPLIED, STACK_RETURN, {0xC8}, 0x40, 0x00, false},
};

START_TEST(the_summary_agrees_with_the_manuals)
{
    struct instruction_effects effects = instruction_effects(examples[_i].set, examples[_i].bytes);

    ck_assert_str_eq(effects.mnemonic, examples[_i].mnemonic);
    ck_assert_int_eq(effects.addressing, examples[_i].addressing);
    ck_assert_int_eq(effects.stack, examples[_i].stack);
    ck_assert_int_eq(effects.flags_read, examples[_i].flags_read);
    ck_assert_int_eq(effects.flags_written, examples[_i].flags_written);
    ck_assert_int_eq(effects_read(&effects, BYTE_A), examples[_i].reads_a);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_opcode_does_what_its_description_says, 0,
                        COUNT_OF(opcode_pages));
    tcase_add_loop_test(tests, the_summary_agrees_with_the_manuals, 0, COUNT_OF(examples));
    return "instruction effects";
}
