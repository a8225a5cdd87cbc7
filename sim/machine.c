#include "sim/machine.h"

#include "sim/machines/acorn.h"
#include "sim/machines/sam.h"

struct machine *machine_create(const struct machine_config *config, struct diagnostics *diagnostics)
{
    if (config->target == TARGET_SAM) {
        return sam_create(config, diagnostics);
    }
    return acorn_create(config, diagnostics);
}

struct idle_loop {
    uint16_t address;
    uint8_t bytes[3];
};

static const struct idle_loop jp_in_system_page = {0x4000, {0xC3, 0x00, 0x40}};
static const struct idle_loop jmp_in_stack = {0x0100, {0x4C, 0x00, 0x01}};

void machine_park(struct machine *machine)
{
    const struct idle_loop *loop =
        machine->target == TARGET_SAM ? &jp_in_system_page : &jmp_in_stack;
    for (size_t i = 0; i < sizeof loop->bytes; i++) {
        machine->ops->poke(machine, loop->address + i, loop->bytes[i]);
    }
    machine->ops->jump(machine, loop->address);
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
