#include "sim/chips/sam_video.h"

#include <string.h>

enum { LPEN_POSITION = 0xFC };

static int display_line(uint32_t time)
{
    return (int)(time / SAM_LINE_TIME) - SAM_FIRST_DISPLAY_LINE;
}

static int display_x(uint32_t time)
{
    return (int)(time % SAM_LINE_TIME) - SAM_DISPLAY_START;
}

static bool is_display_line(int y)
{
    return y >= 0 && y < SAM_DISPLAY_LINES;
}

bool sam_beam_is_in_display(uint32_t time)
{
    return is_display_line(display_line(time)) && display_x(time) >= 0;
}

struct sam_cell sam_video_cell(const struct sam_video *video, const uint8_t *ram, uint32_t time)
{
    int y = display_line(time);
    int column = display_x(time) / SAM_CELL_TIME;
    if (!sam_beam_is_in_display(time)) {
        y = is_display_line(y - 1) ? y - 1 : SAM_DISPLAY_LINES - 1;
        column = SAM_DISPLAY_CELLS - 1;
    }
    int mode = sam_mode(video->vmpr);
    const uint8_t *screen = ram + sam_screen_start(video->vmpr);
    const uint8_t *pixels = screen + sam_pixels_offset(mode, y);
    if (sam_mode_has_attributes(mode)) {
        uint8_t attribute = screen[sam_attributes_offset(mode, y) + column];
        return (struct sam_cell){{pixels[column], pixels[column], attribute, attribute}};
    }
    struct sam_cell cell;
    memcpy(cell.bytes, pixels + column * SAM_CELL_BYTES, SAM_CELL_BYTES);
    return cell;
}

/* The CLUT entry of the cell's second pixel, or of its third and fourth in mode 3. */
static int sampled_entry(const struct sam_video *video, struct sam_cell cell)
{
    uint8_t pixels = cell.bytes[0];
    switch (sam_mode(video->vmpr)) {
    case 3:
        return (pixels >> 3 | pixels >> 1) & 1;
    case 4:
        return pixels & 0x0F;
    default:
        return sam_attribute_entry(video, cell.bytes[SAM_CELL_ATTRIBUTE], pixels & 0x40);
    }
}

uint8_t sam_video_lpen(const struct sam_video *video, const uint8_t *ram, uint32_t time)
{
    int border_bit = sam_border_entry(video->border) & 1;
    if (sam_video_is_off(video)) {
        return (video->held_lpen & LPEN_POSITION) | border_bit;
    }
    if (!sam_beam_is_in_display(time)) {
        return border_bit;
    }
    int entry = sampled_entry(video, sam_video_cell(video, ram, time));
    return (display_x(time) & LPEN_POSITION) | (entry & 1);
}

uint8_t sam_video_hpen(const struct sam_video *video, uint32_t time)
{
    if (sam_video_is_off(video)) {
        return video->held_hpen;
    }
    int y = display_line(time);
    return is_display_line(y) && (y > 0 || display_x(time) >= 0) ? y : SAM_DISPLAY_LINES;
}

uint8_t sam_video_attribute(const struct sam_video *video, const uint8_t *ram, uint32_t time)
{
    if (sam_video_is_off(video)) {
        return video->held_attribute;
    }
    return sam_video_cell(video, ram, time).bytes[SAM_CELL_ATTRIBUTE];
}

void sam_video_hold_beam(struct sam_video *video, const uint8_t *ram, uint32_t time)
{
    video->held_lpen = sam_video_lpen(video, ram, time);
    video->held_hpen = sam_video_hpen(video, time);
    video->held_attribute = sam_video_attribute(video, ram, time);
}
