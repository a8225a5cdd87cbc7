/* A stopped CPU's flags, and what its next instruction is going to do. */
#ifndef TWIN8_VERIFY_EXPECT_CPU_H
#define TWIN8_VERIFY_EXPECT_CPU_H

#include "sim/machine.h"

/* As machine_register(), but it also knows the halves of the Z80's alternate pairs. */
int32_t cpu_register(const struct machine *machine, const char *name);

/* 0 or 1; -1 if there is no flag with that name, which is in upper case. */
int cpu_flag(const struct machine *machine, const char *name);

/* Their names, for a message. */
const char *cpu_flag_names(const struct machine *machine);

/* It falls as the stack grows, and an empty stack at the top of memory is the highest. */
int32_t cpu_stack_level(const struct machine *machine);

enum course {
    COURSE_NEXT,      /* on to the instruction after it */
    COURSE_NEW_STACK, /* the same, with the stack moved */
    COURSE_JUMP,      /* to its operand */
    COURSE_CALL,      /* to its operand, and then back to the instruction after it */
    COURSE_ELSEWHERE,
};

/* `pc` is that of the next instruction, which an observer knows before the machine does. */
enum course cpu_course(const struct machine *machine, uint16_t pc);

/* Whether it is a Z80 block instruction that will fetch itself again. */
bool cpu_will_repeat(const struct machine *machine);

#endif
