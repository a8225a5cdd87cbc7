/* The fast path that emits an instruction or a number, and the checks that its value fits. */
#ifndef TWIN8_ASM_CORE_EMIT_H
#define TWIN8_ASM_CORE_EMIT_H

#include "asm/core/engine.h"

/*
 * From one to four bytes; output_emit_slowly() takes any number. Lengths vary unpredictably, so it
 * stores some twice rather than loop.
 */
static inline void emit(struct engine *engine, const uint8_t *bytes, size_t length)
{
    struct output *output = &engine->output;
    const size_t at[] = {0, (length - 1) / 2, length / 2, length - 1};
    uint8_t *to = output->bytes + output->offset;
    uint8_t *marks = output->marks + output->offset;
    if (output->offset + length > output->size ||
        marks[at[0]] | marks[at[1]] | marks[at[2]] | marks[at[3]]) {
        output_emit_slowly(engine, bytes, 0, length);
        return;
    }
    output_advance(output, length);
#pragma GCC unroll 4
    for (size_t i = 0; i < COUNT_OF(at); i++) {
        to[at[i]] = bytes[at[i]];
        marks[at[i]] = MARK_USED;
    }
}

static inline void emit_instruction(struct engine *engine, const uint8_t *bytes, size_t length)
{
    uint8_t *first_mark = engine->output.marks + engine->output.offset;
    emit(engine, bytes, length);
    *first_mark |= MARK_INSTRUCTION | engine->m6502.set << MARK_SET_SHIFT;
}

/* Of a relative jump, whose distance counts from its end. */
static inline bool is_in_reach(int64_t distance)
{
    return distance >= INT8_MIN && distance <= INT8_MAX;
}

/* `fix` is what to write instead. */
void report_reach(struct engine *engine, place_t place, int64_t distance, const char *fix);

/* Whether it is a complement, or combines one with other bits. */
bool is_complemented_mask(const struct expr *expr);

/* A mask has no sign, so the 1s above its `size` bytes are dropped. Other values are unchanged. */
static inline int64_t trim_mask(const struct engine *engine, int64_t value, int size)
{
    int64_t range = (int64_t)1 << 8 * size;
    return value < 0 && value >= -range && engine->rules.fits_masks ? value + range : value;
}

static inline int64_t trim_if_mask(const struct engine *engine, const struct expr *expr,
                                   int64_t value, int size)
{
    return value < 0 && is_complemented_mask(expr) ? trim_mask(engine, value, size) : value;
}

void report_overflow(struct engine *engine, place_t place, int64_t value, int size);

/* Cuts a signed or unsigned value to `size` bytes, with an error or a warning if that loses any. */
static inline uint32_t fit_value(struct engine *engine, place_t place, int64_t value, int size)
{
    int64_t range = (int64_t)1 << 8 * size;
    if (value >= range || (value < -range / 2 && !engine->rules.masks_negative_data)) {
        report_overflow(engine, place, value, size);
    }
    return value & (range - 1);
}

#endif
