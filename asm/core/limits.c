#include "asm/core/limits.h"

bool limits_report_memory(struct limits *limits)
{
    if (limits->on_memory_exceeded) {
        limits->on_memory_exceeded(limits->context);
    }
    return false;
}
