#include "sim/acorn/standin/wait.h"

#include "firmware/acorn_os.h"

enum { ADDRESS_SIZE = 2, FLAGS_SIZE = 1, CYCLES_SIZE = 4 };

/* These work on a copy of S, which the compiler must otherwise reload after each byte. */

static inline void push(struct os_call *call, int size, uint32_t value)
{
    uint8_t *stack = &call->ram[STACK_PAGE];
    uint8_t s = call->cpu->s;
#pragma GCC unroll 4
    for (int i = size - 1; i >= 0; i--) {
        stack[s--] = value >> (8 * i);
    }
    call->cpu->s = s;
}

static inline uint32_t pull(struct os_call *call, int size)
{
    const uint8_t *stack = &call->ram[STACK_PAGE];
    uint8_t s = call->cpu->s;
    uint32_t value = 0;
#pragma GCC unroll 4
    for (int i = 0; i < size; i++) {
        value |= (uint32_t)stack[++s] << (8 * i);
    }
    call->cpu->s = s;
    return value;
}

/*
 * An estimate, not a measurement. About a quarter of a ROM's cycles reach RAM, and each of those
 * takes two or three. In MODE 0 to 3 the display also shuts the CPU out for 80 cycles of each line
 * of pixels. That is left out for interrupts, of which every other one comes as the display ends.
 */
static uint32_t at_electron_speed(const struct os_call *call, uint32_t cycles)
{
    enum { FRAME = 312 * 128, SHUT_OUT = 80, TEXT_MODE = 3, TEXT_LINES = 200, LINES = 256 };

    uint64_t slowed = (uint64_t)cycles * 7 / 5;
    int mode = call->ram[VAR_MODE];
    if (mode > TEXT_MODE || call->is_interrupt) {
        return slowed;
    }
    return slowed * FRAME / (FRAME - SHUT_OUT * (mode == TEXT_MODE ? TEXT_LINES : LINES));
}

void wait_start_spending(struct os_call *call)
{
    struct acorn_os_registers *cpu = call->cpu;
    push(call, ADDRESS_SIZE, cpu->pc);
    push(call, FLAGS_SIZE, cpu->p);
    push(call, CYCLES_SIZE,
         os_is_electron(call) ? at_electron_speed(call, call->cycles) : call->cycles);
    cpu->p |= call->masks_interrupts ? M6502_FLAG_I : 0;
    cpu->pc = ACORN_OS_SPEND_CYCLES;
}

static uint32_t idle(struct os_call *call, uint32_t cycles)
{
    struct acorn_os_host *host = call->host;
    host->trap_cycles = 0; /* or a run's timing would depend on how often it was stopped */
    return host->idle(host->context, cycles);
}

void wait_spend(struct os_call *call)
{
    uint32_t cycles = pull(call, CYCLES_SIZE);
    cycles -= idle(call, cycles);
    push(call, CYCLES_SIZE, cycles); /* even 0, so that RAM does not show where a run was stopped */
    if (cycles > 0) {
        call->cpu->pc = ACORN_OS_SPEND_CYCLES;
    } else {
        call->cpu->s += CYCLES_SIZE;
        call->cpu->p = pull(call, FLAGS_SIZE);
        call->cpu->pc = pull(call, ADDRESS_SIZE);
    }
}

void wait_for_interrupt(struct os_call *call)
{
    idle(call, UINT32_MAX);
    call->cpu->pc--;
}
