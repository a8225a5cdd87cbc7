/*
 * A stack that leaks. Depth alone shows nothing, as recursion and flood fills go deep too. But they
 * come back up, and a leak never does.
 */
#include "verify/checks/stack.h"

/* A stretch is so many frames in which the stack was deeper than ever before. */
enum { FRAMES_IN_STRETCH = 8, LEAKING_STRETCHES = 6 };

/* Twice round a 6502's stack. */
enum { LOST_BYTES = 512 };

static void end_stretch(struct stack_growth *growth, int32_t position)
{
    bool has_sunk = growth->highest < growth->highest_before;
    growth->stretches = has_sunk ? growth->stretches + 1 : 0;
    growth->highest_before = growth->highest;
    growth->highest = position;
    growth->frames = 0;
}

void growth_note_depth(struct sanitizer *sanitizer, int32_t position)
{
    struct sanitizer_state *state = &sanitizer->state;
    struct stack_growth *growth = &state->stack.growth;
    uint32_t frame = sanitizer->step->cycle / sanitizer->machine->cycles_per_frame;
    growth->lowest = position;
    if (frame != growth->frame) {
        growth->frame = frame;
        if (++growth->frames == FRAMES_IN_STRETCH) {
            end_stretch(growth, position);
        }
    }
    bool is_lost = !sanitizer->is_z80 && growth->start - position > LOST_BYTES;
    if (growth->stretches < LEAKING_STRETCHES && !is_lost) {
        return;
    }

    /* The program's next push is a better place for the alarm than one in the firmware. */
    if (state->is_firmware || sanitizer->step->is_interrupt) {
        growth->lowest = INT32_MAX;
    } else if (!sanitizer_raise(sanitizer, (struct alarm){ALARM_STACK_LEAKS, .physical = -1})) {
        growth_restart(sanitizer);
    }
}

void growth_restart(struct sanitizer *sanitizer)
{
    struct stack_state *stack = &sanitizer->state.stack;
    int32_t position = stack_position(stack, sanitizer->step->sp);
    stack->growth =
        (struct stack_growth){.start = position, .lowest = position, .highest = position};
}
