/* A simulated machine's registers by name, for tests. */
#ifndef TWIN8_TESTS_REGISTERS_H
#define TWIN8_TESTS_REGISTERS_H

#include "sim/machine.h"
#include "tests/support.h"

static inline int register_value(const struct machine *machine, const char *name)
{
    struct machine_register registers[MACHINE_REGISTER_LIMIT];
    size_t count = machine->ops->registers(machine, registers);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(registers[i].name, name) == 0) {
            return registers[i].value;
        }
    }
    ck_abort_msg("no register %s", name);
    return -1;
}

#endif
