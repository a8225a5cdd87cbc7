/*
 * The video half of the SAM Coupé's ASIC: its registers, where each mode keeps its pixels, and the
 * ports that read the beam. Drawing is in sam_canvas.h. There is no light pen.
 *
 * Evidence: tests/cases/sam-machine holds the beam ports to SimCoupe 1.2.16. LPEN's bit 0, and what
 * LPEN and ATTR read while the screen is off, are not verified by those cases.
 */
#ifndef TWIN8_SIM_CHIPS_SAM_VIDEO_H
#define TWIN8_SIM_CHIPS_SAM_VIDEO_H

#include "base/target.h"
#include "sim/chips/sam_frame.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    SAM_PAGE_MASK = SAM_PAGES - 1,
    SAM_RAM_SIZE = SAM_PAGES * SAM_PAGE_SIZE,

    SAM_VMPR_MODE = 0x60,
    SAM_VMPR_MODE_SHIFT = 5,
    SAM_BORDER_BEEP = 0x10,
    SAM_BORDER_SCREEN_OFF = 0x80,
    SAM_CLUT_SIZE = 16,
    SAM_COLOURS = 128,

    SAM_ATTRIBUTE_INK = 0x07,
    SAM_ATTRIBUTE_PAPER = 0x38,
    SAM_ATTRIBUTE_BRIGHT = 0x40,
    SAM_ATTRIBUTE_FLASH = 0x80,
    SAM_FLASH_FRAMES = 16,

    SAM_CELL_BYTES = 4,
    SAM_CELL_ATTRIBUTE = 2, /* which of them the ATTR port shows */
};

struct sam_video {
    uint8_t vmpr;
    uint8_t border;
    uint8_t mode_3_bank; /* which four CLUT entries that mode uses: from HMPR */
    uint8_t clut[SAM_CLUT_SIZE];
    uint8_t frames; /* counted for flashing */

    /* What the beam ports read while the screen is off. */
    uint8_t held_lpen;
    uint8_t held_hpen;
    uint8_t held_attribute;
};

/* What the ASIC fetches for a cell. Modes 1 and 2: the pixels twice, then the attribute twice. */
struct sam_cell {
    uint8_t bytes[SAM_CELL_BYTES];
};

/* From 1 to 4. */
static inline int sam_mode(uint8_t vmpr)
{
    return ((vmpr & SAM_VMPR_MODE) >> SAM_VMPR_MODE_SHIFT) + 1;
}

static inline bool sam_mode_has_attributes(int mode)
{
    return mode <= 2;
}

/* Where in RAM the screen starts. The larger modes take an even page and the next. */
static inline uint32_t sam_screen_start(uint8_t vmpr)
{
    int page = vmpr & SAM_PAGE_MASK;
    return (sam_mode_has_attributes(sam_mode(vmpr)) ? page : page & ~1) * SAM_PAGE_SIZE;
}

/* Where display line `y` starts, from the start of the screen. Mode 1 has a Spectrum's order. */
static inline uint32_t sam_pixels_offset(int mode, int y)
{
    if (mode == 1) {
        return (y & 0xC0) * 32 + (y & 0x07) * 256 + (y & 0x38) * 4;
    }
    return y * SAM_DISPLAY_CELLS * (mode == 2 ? 1 : SAM_CELL_BYTES);
}

static inline uint32_t sam_attributes_offset(int mode, int y)
{
    enum { MODE_1_START = 0x1800, MODE_1_LINES = 8, MODE_2_START = 0x2000 };
    if (mode == 1) {
        return MODE_1_START + y / MODE_1_LINES * SAM_DISPLAY_CELLS;
    }
    return MODE_2_START + y * SAM_DISPLAY_CELLS;
}

static inline bool sam_video_is_off(const struct sam_video *video)
{
    return (video->border & SAM_BORDER_SCREEN_OFF) &&
           !sam_mode_has_attributes(sam_mode(video->vmpr));
}

/* The CLUT entry that a value of the border port selects. */
static inline int sam_border_entry(uint8_t border)
{
    return (border & 0x07) | (border & 0x20) >> 2;
}

/* The CLUT entry for a set or a clear pixel in modes 1 and 2. */
static inline int sam_attribute_entry(const struct sam_video *video, uint8_t attribute, bool is_set)
{
    bool is_inverted = (attribute & SAM_ATTRIBUTE_FLASH) && (video->frames & SAM_FLASH_FRAMES);
    int colour = is_set != is_inverted ? attribute & SAM_ATTRIBUTE_INK
                                       : (attribute & SAM_ATTRIBUTE_PAPER) >> 3;
    return colour | (attribute & SAM_ATTRIBUTE_BRIGHT) >> 3;
}

/* The rest look at the beam at `time` in the frame. */

bool sam_beam_is_in_display(uint32_t time);

/* The cell under the beam, or else the last one that was. */
struct sam_cell sam_video_cell(const struct sam_video *video, const uint8_t *ram, uint32_t time);

uint8_t sam_video_lpen(const struct sam_video *video, const uint8_t *ram, uint32_t time);
uint8_t sam_video_hpen(const struct sam_video *video, uint32_t time);
uint8_t sam_video_attribute(const struct sam_video *video, const uint8_t *ram, uint32_t time);

/* Call just before the screen may go off. */
void sam_video_hold_beam(struct sam_video *video, const uint8_t *ram, uint32_t time);

#endif
