#include "sim/machine.h"

#include "base/extremes.h"
#include "sim/acorn/acorn.h"
#include "sim/sam/sam.h"

#include <stdio.h>
#include <string.h>

enum { LOOP_LENGTH = 3, JP = 0xC3, JMP = 0x4C, FOOT_OF_6502_STACK = 0x0100 };

struct machine *machine_create(const struct machine_config *config, struct diagnostics *diagnostics)
{
    if (config->target == TARGET_SAM) {
        return sam_create(config, diagnostics);
    }
    return acorn_create(config, diagnostics);
}

void machine_record_fault(struct machine *machine, uint16_t pc, const char *format,
                          va_list arguments)
{
    vsnprintf(machine->fault, sizeof machine->fault, format, arguments);
    machine->fault_pc = pc;
}

struct machine_step machine_next_step(const struct machine *machine)
{
    uint16_t stack_base = machine->instruction_set == SET_Z80 ? 0 : FOOT_OF_6502_STACK;
    return (struct machine_step){
        .cycle = machine->cycle,
        .wait_cycles = machine->wait_cycles,
        .pc = machine->pc,
        .sp = stack_base + machine_register(machine, "SP"),
        .physical = machine->ops->physical(machine, machine->pc),
        .opcode = machine->ops->peek(machine, machine->pc),
    };
}

uint32_t machine_ram_end(const struct machine *machine)
{
    uint32_t end = 0;
    for (size_t i = 0; i < machine->area_count; i++) {
        end = larger(end, machine->areas[i].physical + machine->areas[i].size);
    }
    return end;
}

void machine_poke(struct machine *machine, uint16_t address, uint8_t value)
{
    int32_t physical = machine->ops->physical(machine, address);
    if (physical >= 0) {
        machine->ops->poke_ram(machine, physical, value);
    }
}

const struct ram_area *machine_area(const struct machine *machine, int32_t physical)
{
    for (size_t i = 0; i < machine->area_count; i++) {
        if ((uint32_t)(physical - machine->areas[i].physical) < machine->areas[i].size) {
            return &machine->areas[i];
        }
    }
    return NULL;
}

/* Of VMPR. A screen of two pages starts on an even one. */
enum { SAM_FIRST_SCREEN_PAGE_BITS = 0x1E };

/* The end of a page is on show only in the first page of a screen. */
static uint16_t find_unseen_sam_address(const struct machine *machine)
{
    int screen_page = machine_register(machine, "VMPR") & SAM_FIRST_SCREEN_PAGE_BITS;
    uint16_t address = 2 * SAM_PAGE_SIZE - LOOP_LENGTH;
    for (int tries = 0; tries < SAM_SECTIONS; tries++, address += SAM_PAGE_SIZE) {
        int32_t offset = machine->ops->physical(machine, address);
        if (offset >= 0 && offset / SAM_PAGE_SIZE != screen_page) {
            break;
        }
    }
    return address;
}

void machine_park(struct machine *machine)
{
    bool is_sam = machine->target == TARGET_SAM;
    uint16_t address = is_sam ? find_unseen_sam_address(machine) : FOOT_OF_6502_STACK;
    const uint8_t loop[LOOP_LENGTH] = {machine->instruction_set == SET_Z80 ? JP : JMP,
                                       address & 0xFF, address >> 8};
    for (int i = 0; i < LOOP_LENGTH; i++) {
        machine_poke(machine, address + i, loop[i]);
    }
    machine->ops->skip_frame(machine);
    machine->ops->jump(machine, address);
}

int32_t machine_register(const struct machine *machine, const char *name)
{
    struct machine_register registers[MACHINE_REGISTER_LIMIT];
    size_t count = machine->ops->registers(machine, registers);
    for (size_t i = 0; i < count; i++) {
        if (registers[i].name[0] == name[0] && strcmp(registers[i].name, name) == 0) {
            return registers[i].value;
        }
    }
    return -1;
}

size_t machine_main_registers(const struct machine *machine,
                              struct machine_register registers[MACHINE_REGISTER_LIMIT])
{
    size_t count = machine->ops->registers(machine, registers);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!registers[i].is_alias) {
            registers[kept++] = registers[i];
        }
    }
    return kept;
}
