#include "sim/chips/pixel_shifter.h"

#include <string.h>

static __attribute__((noinline, cold)) void learn(struct pixel_shifter *shifter, uint8_t byte)
{
    const struct shifter_style *style = &shifter->style;
    for (unsigned x = 0; x < style->byte_width; x++) {
        unsigned bits = ~(~(unsigned)byte << (x >> style->step_width_log2));
        unsigned index = (bits >> 4 & 8) | (bits >> 3 & 4) | (bits >> 2 & 2) | (bits >> 1 & 1);
        shifter->pixels[byte][x] = style->palette[index];
    }
    shifter->is_known[byte] = 1;
}

/* Inlined for each width, so that a byte is drawn by one move. */
static inline void draw_bytes(struct pixel_shifter *shifter, const uint8_t *bytes, unsigned count,
                              uint8_t *pixels, size_t width)
{
    for (const uint8_t *end = pixels + count * width; pixels < end; pixels += width) {
        size_t byte = *bytes;
        bytes += SHIFTER_BYTE_STRIDE;
        if (!shifter->is_known[byte]) {
            learn(shifter, byte);
        }
        memcpy(pixels, shifter->pixels[byte], width);
    }
}

void shifter_draw(struct pixel_shifter *shifter, const struct shifter_style *style,
                  const uint8_t *bytes, unsigned count, uint8_t *pixels)
{
    if (memcmp(&shifter->style, style, sizeof *style) != 0) {
        shifter->style = *style;
        memset(shifter->is_known, 0, sizeof shifter->is_known);
    }
    if (style->byte_width == SHIFTER_NARROW_BYTE) {
        draw_bytes(shifter, bytes, count, pixels, SHIFTER_NARROW_BYTE);
    } else {
        draw_bytes(shifter, bytes, count, pixels, SHIFTER_WIDE_BYTE);
    }
}
