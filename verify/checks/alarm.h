/* What a check knows at the moment that it fires. explain.h finds the cause, and the words. */
#ifndef TWIN8_VERIFY_CHECKS_ALARM_H
#define TWIN8_VERIFY_CHECKS_ALARM_H

#include "verify/checks/check_names.h"

enum alarm_kind {
    ALARM_NONE,

    ALARM_CODE_PAGED_OUT,
    ALARM_CALLER_PAGED_OUT,
    ALARM_TARGET_PAGED_OUT,
    ALARM_DATA_PAGED_OUT,
    ALARM_STACK_PAGED_OUT,

    ALARM_REGISTER_CHANGED,
    ALARM_DECIMAL_INHERITED,
    ALARM_PAGING_CHANGED,

    ALARM_JUMP_FOR_CALL,
    ALARM_RETURN_PULLED,
    ALARM_BAD_RETURN,
    ALARM_STACK_OVERWRITTEN,
    ALARM_STACK_INTRUDED,
    ALARM_STACK_EMPTY,
    ALARM_PUSHED_OVER_CODE,
    ALARM_STACK_WRAPPED,
    ALARM_STACK_OVERFLOWED,

    ALARM_CODE_OVERWRITTEN,

    ALARM_VARIABLE_LOST,
    ALARM_WORKSPACE_OVERWRITTEN,

    ALARM_UNSET_BRANCH,
    ALARM_UNSET_ADDRESS,
    ALARM_UNSET_OUTPUT,
    ALARM_UNSET_ARGUMENT,
    ALARM_UNSET_OPCODE,
    ALARM_UNSET_VECTOR,
    ALARM_UNSET_EXPECT,

    ALARM_EMPTY_MEMORY,
    ALARM_RAN_INTO_DATA,
    ALARM_WILD_JUMP,
    ALARM_BRK_LOOP,
    ALARM_NULL_JUMP,
    ALARM_RESET,
};

struct alarm {
    enum alarm_kind kind;
    uint64_t cycle;       /* of the instruction that used the damage, or that came next after it */
    place_t place;        /* of an EXPECT; otherwise NO_PLACE */
    uint16_t address;     /* of the damaged byte, or where the CPU has gone */
    int32_t physical;     /* of the damaged byte */
    uint16_t other;       /* a write's aim, or where a return went */
    bool is_copy;         /* empty memory has been copied here */
    bool is_blank;        /* it has been written, but with nothing but zeros */
    bool takes_interrupt; /* a return has taken the flags that an interrupt pushed */
    bool was_empty;       /* or has found nothing on the stack */
    uint32_t tag;         /* of the shadow that was used */
    uint64_t cause_cycle; /* of the instruction that is to blame, for the kinds that know it */

    /* Text that outlives the run, for some kinds. */
    const char *user;    /* the call that needs the workspace */
    const char *subject; /* whose workspace, what a return has reached, a label or a register */
};

static inline enum check alarm_check(enum alarm_kind kind)
{
    static const enum alarm_kind last_kinds[CHECK_COUNT] = {
        ALARM_STACK_PAGED_OUT,
        ALARM_PAGING_CHANGED,
        ALARM_STACK_OVERFLOWED,
        ALARM_CODE_OVERWRITTEN,
        ALARM_WORKSPACE_OVERWRITTEN,
        ALARM_UNSET_EXPECT,
        ALARM_RESET,
    };
    enum check check = CHECK_PAGING;
    while (kind > last_kinds[check]) {
        check++;
    }
    return check;
}

/* The byte that nothing had set, for an alarm of `uninitialised`. */
static inline uint16_t alarm_unset_address(const struct alarm *alarm)
{
    return alarm->tag ? alarm->tag >> 16 : alarm->address;
}

#endif
