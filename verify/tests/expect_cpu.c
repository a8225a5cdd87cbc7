#include "verify/tests/expect_cpu.h"

#include "verify/source/code.h"

#include <string.h>

struct flag {
    const char *name;
    int bit;
};

static const struct flag z80_flags[] = {{"S", 7},  {"Z", 6}, {"H", 4}, {"P", 2}, {"V", 2},
                                        {"PV", 2}, {"N", 1}, {"C", 0}, {0}};
static const struct flag m6502_flags[] = {{"N", 7}, {"V", 6}, {"D", 3}, {"I", 2},
                                          {"Z", 1}, {"C", 0}, {0}};

static bool is_z80(const struct machine *machine)
{
    return machine->instruction_set == SET_Z80;
}

int32_t cpu_register(const struct machine *machine, const char *name)
{
    static const char *const pairs[] = {"AF'", "BC'", "DE'", "HL'"};
    bool is_alternate_half = is_z80(machine) && strcmp(name + 1, "'") == 0;
    for (size_t i = 0; is_alternate_half && i < COUNT_OF(pairs); i++) {
        if (name[0] == pairs[i][0]) {
            return machine_register(machine, pairs[i]) >> 8;
        }
        if (name[0] == pairs[i][1]) {
            return machine_register(machine, pairs[i]) & UINT8_MAX;
        }
    }
    return machine_register(machine, name);
}

const char *cpu_flags_register(const struct machine *machine)
{
    return is_z80(machine) ? "F" : "P";
}

uint8_t cpu_flag_mask(const struct machine *machine, const char *name)
{
    for (const struct flag *flag = is_z80(machine) ? z80_flags : m6502_flags; flag->name; flag++) {
        if (strcmp(flag->name, name) == 0) {
            return 1 << flag->bit;
        }
    }
    return 0;
}

int cpu_flag(const struct machine *machine, const char *name)
{
    uint8_t mask = cpu_flag_mask(machine, name);
    return mask ? (machine_register(machine, cpu_flags_register(machine)) & mask) != 0 : -1;
}

const char *cpu_flag_names(const struct machine *machine)
{
    return is_z80(machine) ? "S Z H P V PV N C" : "N V D I Z C";
}

int32_t cpu_stack_level(const struct machine *machine)
{
    int32_t sp = machine_register(machine, "SP");
    return is_z80(machine) && sp == 0 ? ADDRESS_COUNT : sp;
}

bool cpu_will_move_stack(const struct machine *machine)
{
    return code_effects(machine, machine->pc).stack == STACK_LOAD;
}
