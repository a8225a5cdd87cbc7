#include "verify/source/reads.h"

#include <stdlib.h>
#include <string.h>

enum { KNOWN_BITS = 12 };

/* The registers that an address or a condition can depend on. */
static const enum cpu_byte address_registers[] = {
    BYTE_A, BYTE_X,   BYTE_Y,   BYTE_C,   BYTE_B,   BYTE_E,  BYTE_D,       BYTE_L,
    BYTE_H, BYTE_IXL, BYTE_IXH, BYTE_IYL, BYTE_IYH, BYTE_SP, BYTE_SP_HIGH, BYTE_FLAGS,
};

struct register_byte {
    enum cpu_byte byte;
    const uint8_t *value;
};

struct known_instruction {
    bool is_filled;
    uint32_t key;
    bool reads_memory;
    struct instruction_effects effects;
    int register_count;
    struct register_byte registers[COUNT_OF(address_registers)]; /* of those, the ones it reads */
};

static bool reads_memory(const struct effect_access *access)
{
    return access->is_read && access->byte != BYTE_PORT;
}

static void describe(const struct machine *machine, struct known_instruction *known)
{
    const struct instruction_effects *effects = &known->effects;
    for (int i = 0; i < effects->access_count; i++) {
        known->reads_memory |= reads_memory(&effects->accesses[i]);
    }
    for (size_t i = 0; i < COUNT_OF(address_registers); i++) {
        enum cpu_byte byte = address_registers[i];
        const uint8_t *value = machine->ops->register_byte(machine, byte);
        if (value && effects_read(effects, byte)) {
            known->registers[known->register_count++] = (struct register_byte){byte, value};
        }
    }
}

static const struct known_instruction *find_instruction(struct reads *reads, const uint8_t *bytes)
{
    const uint32_t golden_ratio = 0x9E3779B9;
    const struct machine *machine = reads->machine;
    uint32_t key;
    _Static_assert(sizeof key == LONGEST_INSTRUCTION, "the key is the instruction's bytes");
    memcpy(&key, bytes, sizeof key);
    if (!reads->known) {
        reads->known = memory_alloc(sizeof *reads->known << KNOWN_BITS);
    }
    struct known_instruction *known = &reads->known[key * golden_ratio >> (32 - KNOWN_BITS)];
    if (!known->is_filled || known->key != key) {
        *known = (struct known_instruction){
            true, key, .effects = instruction_effects(machine->instruction_set, bytes)};
        describe(machine, known);
    }
    return known;
}

/* In place, unless the instruction may run on into other memory. */
static const uint8_t *code_at(const struct machine *machine, uint16_t pc,
                              uint8_t copy[LONGEST_INSTRUCTION])
{
    enum { UNBROKEN_SIZE = 0x1000 };
    if (pc % UNBROKEN_SIZE <= UNBROKEN_SIZE - LONGEST_INSTRUCTION) {
        return machine->ops->memory_at(machine, pc);
    }
    for (int i = 0; i < LONGEST_INSTRUCTION; i++) {
        copy[i] = machine->ops->peek(machine, pc + i);
    }
    return copy;
}

static uint16_t address_of(const struct effect_access *access, const uint8_t values[BYTE_COUNT])
{
    uint16_t base = (values[access->high] + access->page) << 8 | values[access->low];
    int index = access->has_signed_index ? (int8_t)values[access->index] : values[access->index];
    uint16_t address = base + index + access->offset;
    return access->wraps_in_page ? (base & 0xFF00) | (address & 0xFF) : address;
}

static bool holds(struct effect_condition condition, const uint8_t values[BYTE_COUNT])
{
    return !condition.mask ||
           ((values[condition.byte] & condition.mask) == condition.value) != condition.is_negated;
}

static struct machine_write describe_read(const struct reads *reads,
                                          const struct machine_step *step, uint16_t address)
{
    struct machine *machine = reads->machine;
    return (struct machine_write){.cycle = step->cycle,
                                  .pc = step->pc,
                                  .address = address,
                                  .value = machine->ops->peek(machine, address),
                                  .beam = machine->ops->beam(machine),
                                  .is_read = true};
}

/* LDIR, CPIR and OTIR, and the three that count down. */
static bool begin_block(struct reads *reads, const struct machine_step *step, const uint8_t *bytes)
{
    enum { PREFIX = 0xED, GROUP = 0xF4, REPEATS = 0xB0, COUNTS_DOWN = 0x08, KIND = 0x03, COPY = 0 };
    const struct machine *machine = reads->machine;
    if (machine->instruction_set != SET_Z80 || bytes[0] != PREFIX ||
        (bytes[1] & GROUP) != REPEATS) {
        return false;
    }
    reads->is_in_block = true;
    reads->block_start = describe_read(reads, step, machine_register(machine, "HL"));
    reads->block_destination =
        (bytes[1] & KIND) == COPY ? machine_register(machine, "DE") : NO_ADDRESS;
    reads->block_step = bytes[1] & COUNTS_DOWN ? -1 : 1;
    return true;
}

/* A copy may since have written over its source, but its destination has what it read. */
void reads_finish(struct reads *reads)
{
    if (!reads->is_in_block) {
        return;
    }
    reads->is_in_block = false;
    const struct machine *machine = reads->machine;
    struct machine_write read = reads->block_start;
    uint16_t end = machine_register(machine, "HL");
    uint16_t copy = reads->block_destination;
    for (; read.address != end; read.address += reads->block_step, copy += reads->block_step) {
        if (reads->is_wanted[read.address]) {
            bool is_copied = reads->block_destination != NO_ADDRESS &&
                             machine->ops->physical(machine, copy) >= 0;
            read.value = machine->ops->peek(machine, is_copied ? copy : read.address);
            reads->report(reads->context, &read);
        }
    }
}

void reads_step(struct reads *reads, const struct machine_step *step)
{
    const struct machine *machine = reads->machine;
    reads_finish(reads);
    if (step->is_interrupt) {
        return;
    }
    uint8_t copy[LONGEST_INSTRUCTION];
    const uint8_t *code = code_at(machine, step->pc, copy);
    const struct known_instruction *known = find_instruction(reads, code);
    if (!known->reads_memory || begin_block(reads, step, code)) {
        return;
    }
    const struct instruction_effects *effects = &known->effects;
    uint8_t values[BYTE_COUNT] = {0};
    memcpy(&values[BYTE_CODE], code, LONGEST_INSTRUCTION);
    for (int i = 0; i < known->register_count; i++) {
        values[known->registers[i].byte] = *known->registers[i].value;
    }
    for (int i = 0; i < effects->access_count; i++) {
        const struct effect_access *access = &effects->accesses[i];
        if (!reads_memory(access) ||
            (access->is_conditional && !holds(effects->condition, values))) {
            continue;
        }
        uint16_t address = address_of(access, values);
        values[access->byte] = machine->ops->peek(machine, address);
        if (reads->is_wanted[address]) {
            struct machine_write read = describe_read(reads, step, address);
            reads->report(reads->context, &read);
        }
    }
}

void reads_free(struct reads *reads)
{
    free(reads->known);
}
