#include "verify/expect_cpu.h"

#include "verify/code.h"

#include <string.h>
#include <strings.h>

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
    return machine->target == TARGET_SAM;
}

int32_t cpu_register(const struct machine *machine, const char *name)
{
    static const char *const pairs[] = {"AF'", "BC'", "DE'", "HL'"};
    for (size_t i = 0; i < COUNT_OF(pairs) && is_z80(machine) && strcmp(name + 1, "'") == 0; i++) {
        if (name[0] == pairs[i][0] || name[0] == pairs[i][1]) {
            int32_t pair = machine_register(machine, pairs[i]);
            return name[0] == pairs[i][0] ? pair >> 8 : pair & UINT8_MAX;
        }
    }
    return machine_register(machine, name);
}

int cpu_flag(const struct machine *machine, const char *name)
{
    for (const struct flag *flag = is_z80(machine) ? z80_flags : m6502_flags; flag->name; flag++) {
        if (strcmp(flag->name, name) == 0) {
            return machine_register(machine, is_z80(machine) ? "F" : "P") >> flag->bit & 1;
        }
    }
    return -1;
}

const char *cpu_flag_names(const struct machine *machine)
{
    return is_z80(machine) ? "S Z H P V PV N C" : "N V D I Z C";
}

int32_t cpu_stack_level(const struct machine *machine)
{
    int32_t sp = machine_register(machine, "SP");
    return is_z80(machine) && sp == 0 ? MACHINE_ADDRESS_COUNT : sp;
}

/* A branch is ffv10000: it is taken if flag ff has the value v. */
static bool m6502_condition_holds(const struct machine *machine, uint8_t opcode)
{
    static const char *const flags[] = {"N", "V", "C", "Z"};
    return cpu_flag(machine, flags[opcode >> 6]) == (opcode >> 5 & 1);
}

/* JR is 001fv000, and JP, CALL and RET are 11ffv...: taken if flag ff has the value v. */
static bool z80_condition_holds(const struct machine *machine, uint8_t opcode)
{
    enum { DJNZ = 0x10, FIRST_ABSOLUTE = 0xC0 };
    static const char *const flags[] = {"Z", "C", "P", "S"};
    if (opcode == DJNZ) {
        return machine_register(machine, "B") != 1;
    }
    int flag = opcode >> 4 & (opcode >= FIRST_ABSOLUTE ? 3 : 1);
    return cpu_flag(machine, flags[flag]) == (opcode >> 3 & 1);
}

static bool starts_with(const struct instruction *instruction, const char *text)
{
    return strncasecmp(instruction->text, text, strlen(text)) == 0;
}

enum course cpu_course(const struct machine *machine, uint16_t pc)
{
    enum { CONDITION_BITS = 0x38, RET_IF = 0xC0, CALL_IF = 0xC4 };
    uint8_t opcode = machine->ops->peek(machine, pc);
    int family = is_z80(machine) ? opcode & ~CONDITION_BITS : 0;
    struct instruction instruction = code_decode(machine, pc);
    bool is_conditional = instruction.flow == FLOW_BRANCH || family == RET_IF || family == CALL_IF;
    if (is_conditional &&
        !(is_z80(machine) ? z80_condition_holds : m6502_condition_holds)(machine, opcode)) {
        return COURSE_NEXT;
    }
    if (instruction.flow == FLOW_END || family == RET_IF) {
        return COURSE_ELSEWHERE;
    }
    if (instruction.flow != FLOW_NEXT) {
        return instruction.flow == FLOW_CALL ? COURSE_CALL : COURSE_JUMP;
    }
    bool moves_stack = starts_with(&instruction, "TXS") || starts_with(&instruction, "LD SP");
    return moves_stack ? COURSE_NEW_STACK : COURSE_NEXT;
}

/* They are ED 1011d0kk, where kk is 0 to load, 1 to compare, and 2 or 3 for a port. */
bool cpu_will_repeat(const struct machine *machine)
{
    enum { PREFIX = 0xED, REPEATING = 0xB0, FAMILY_BITS = 0xF4, KIND_BITS = 3, LOAD = 0, COMPARE };
    if (!is_z80(machine) || machine->ops->peek(machine, machine->pc) != PREFIX) {
        return false;
    }
    uint8_t opcode = machine->ops->peek(machine, machine->pc + 1);
    int kind = opcode & KIND_BITS;
    if ((opcode & FAMILY_BITS) != REPEATING ||
        machine_register(machine, kind == LOAD || kind == COMPARE ? "BC" : "B") == 1) {
        return false;
    }
    return kind != COMPARE || machine_register(machine, "A") !=
                                  machine->ops->peek(machine, machine_register(machine, "HL"));
}
