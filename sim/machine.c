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
