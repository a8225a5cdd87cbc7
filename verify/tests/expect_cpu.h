/* A stopped CPU's registers, flags and stack, in the same terms for either kind. */
#ifndef TWIN8_VERIFY_TESTS_EXPECT_CPU_H
#define TWIN8_VERIFY_TESTS_EXPECT_CPU_H

#include "sim/machine.h"

/* As machine_register(), but it also knows the halves of the Z80's alternate pairs. */
int32_t cpu_register(const struct machine *machine, const char *name);

/* 0 or 1; -1 if there is no flag with that name, which is in upper case. */
int cpu_flag(const struct machine *machine, const char *name);

/* The name of the register that holds the flags. */
const char *cpu_flags_register(const struct machine *machine);

/* A flag's bit in that register, or 0. */
uint8_t cpu_flag_mask(const struct machine *machine, const char *name);

/* Their names, for a message. */
const char *cpu_flag_names(const struct machine *machine);

/* It falls as the stack grows, and an empty stack at the top of memory is the highest. */
int32_t cpu_stack_level(const struct machine *machine);

/* Whether the next instruction loads the stack pointer. */
bool cpu_will_move_stack(const struct machine *machine);

#endif
