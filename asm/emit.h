/* The quick way to emit an instruction or a number. */
#ifndef TWIN8_ASM_EMIT_H
#define TWIN8_ASM_EMIT_H

#include "asm/engine.h"

/* `length` is at most LONGEST_INSTRUCTION. */
static inline void emit(struct engine *engine, const uint8_t *bytes, size_t length)
{
    struct output *output = &engine->output;
    uint32_t offset = output->offset;
    const uint8_t *marks = output->marks + offset;
    if (offset + length > output->size || marks[0] | marks[1] | marks[2] | marks[3]) {
        output_emit_slowly(engine, bytes, 0, length);
        return;
    }
    uint8_t *to = output->bytes + offset;
    uint8_t *marks_to = output->marks + offset;
    for (size_t i = 0; i < length; i++) {
        to[i] = bytes[i];
        marks_to[i] = MARK_USED;
    }
    output_advance(output, length);
}

static inline void emit_instruction(struct engine *engine, const uint8_t *bytes, size_t length)
{
    uint8_t *first_mark = engine->output.marks + engine->output.offset;
    emit(engine, bytes, length);
    *first_mark |= MARK_INSTRUCTION | engine->m6502.set << MARK_SET_SHIFT;
}

void report_misfit(struct engine *engine, place_t place, int64_t value, int size);

/* Cuts a signed or unsigned value to `size` bytes, with an error or a warning if that loses any. */
static inline uint32_t fit_value(struct engine *engine, place_t place, int64_t value, int size)
{
    int64_t range = (int64_t)1 << 8 * size;
    if (value >= range || (value < -range / 2 && !engine->rules.masks_negative_data)) {
        report_misfit(engine, place, value, size);
    }
    return value & (range - 1);
}

#endif
