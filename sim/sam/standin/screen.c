/* The ROM's screen modes and windows, and how it clears and scrolls them. */
#include "sim/sam/standin/screen.h"

#include "sim/chips/font.h"

#include <string.h>

enum { LOWER_SCREEN_ROWS = 2, MODE_3_COLOURS = 4 };

/* In T-states, by mode. A window is cleared or scrolled at a cost for each line and each byte. */
static const struct {
    uint32_t select;
    uint32_t set_mode;
    uint32_t clear;
    uint32_t clear_lower;
    uint32_t line;
    uint32_t byte;
} times[] = {
    [1] = {820, 2100, 57000, 30000, 450, 26},
    [2] = {780, 2300, 102000, 36000, 560, 41},
    [3] = {1760, 14000, 204000, 54000, 360, 23},
    [4] = {2580, 25000, 204000, 54000, 360, 23},
};

struct sam_text sam_current_text(struct sam *sam)
{
    static const int pixel_bits[] = {[1] = 1, [2] = 1, [3] = 2, [4] = 4};
    uint8_t vmpr = *sam_variable(sam, SAM_ROM_CUSCRNP);
    int mode = *sam_variable(sam, SAM_ROM_MODE) % 4 + 1;
    bool is_lower = *sam_variable(sam, SAM_ROM_DEVICE) == LOWER_SCREEN;
    const uint8_t *size = sam_variable(sam, SAM_ROM_CSIZE);
    vmpr = (vmpr & SAM_PAGE_MASK) | (mode - 1) << SAM_VMPR_MODE_SHIFT;
    return (struct sam_text){
        .sam = sam,
        .mode = mode,
        .screen = sam_dirty_ram(sam, sam_screen_start(vmpr), 2 * SAM_PAGE_SIZE),
        .pixel_bits = pixel_bits[mode],
        .width = mode == 3 && size[1] == NARROW_WIDTH ? NARROW_WIDTH : 8,
        .height = size[0],
        .first_line = is_lower ? *sam_variable(sam, SAM_ROM_LSOFF) : 0,
        .is_lower = is_lower,
        .window = (struct sam_window *)sam_variable(sam, is_lower ? SAM_ROM_LWRHS : SAM_ROM_UWRHS),
        .cursor =
            (struct sam_cursor *)sam_variable(sam, is_lower ? SAM_ROM_SPOSNL : SAM_ROM_SPOSNU),
    };
}

/* Within the window's sides, copies line `from` to line `to`, or clears it if there is none. */
static void replace_line(const struct sam_text *text, int to, int from)
{
    int first = text->window->left * text->width * text->pixel_bits / 8;
    int end = ((text->window->right + 1) * text->width * text->pixel_bits + 7) / 8;
    int count = (end < line_bytes(text) ? end : line_bytes(text)) - first;
    if (to >= SAM_DISPLAY_LINES || count <= 0) {
        return;
    }
    sam_charge(text->sam, times[text->mode].line + count * times[text->mode].byte);
    bool has_source = from < SAM_DISPLAY_LINES;
    uint8_t *start = text->screen + first;
    uint8_t *pixels = start + sam_pixels_offset(text->mode, to);
    machine_report_load(&text->sam->machine, (int32_t)(pixels - text->sam->memory.ram), count);
    if (has_source) {
        memmove(pixels, start + sam_pixels_offset(text->mode, from), count);
    } else {
        memset(pixels, colour_byte(text, PAPER), count);
    }
    if (sam_mode_has_attributes(text->mode)) {
        uint8_t *attributes = start + sam_attributes_offset(text->mode, to);
        if (has_source) {
            memmove(attributes, start + sam_attributes_offset(text->mode, from), count);
        } else {
            memset(attributes, *sam_variable(text->sam, SAM_ROM_ATTRT), count);
        }
    }
}

void sam_screen_scroll(const struct sam_text *text, int lines)
{
    int end = row_line(text, text->window->bottom + 1);
    for (int y = row_line(text, text->window->top); y < end && y < SAM_DISPLAY_LINES; y++) {
        replace_line(text, y, y + lines < end ? y + lines : SAM_DISPLAY_LINES);
    }
}

/* The colours in use go back to that screen's permanent ones. */
static struct sam_text select_screen(struct sam *sam, int screen)
{
    bool is_lower = screen == LOWER_SCREEN;
    *sam_variable(sam, SAM_ROM_DEVICE) = screen;
    *sam_variable(sam, SAM_ROM_ATTRT) =
        *sam_variable(sam, is_lower ? SAM_ROM_BORDCR : SAM_ROM_ATTRP);
    sam_set_word_variable(sam, SAM_ROM_M23PAPT,
                          sam_word_variable(sam, is_lower ? SAM_ROM_M23LSC : SAM_ROM_M23PAPP));
    *sam_variable(sam, SAM_ROM_OVERT) = is_lower ? 0 : *sam_variable(sam, SAM_ROM_OVERP);
    *sam_variable(sam, SAM_ROM_INVERT) = is_lower ? 0 : *sam_variable(sam, SAM_ROM_INVERP);
    return sam_current_text(sam);
}

void sam_screen_use_stream(struct sam *sam, uint8_t stream)
{
    enum { FIXED_LOWER = 0xFD, FIXED_UPPER = 0xFE };
    sam_charge(sam, times[sam_current_text(sam).mode].select);
    if (stream == SAM_UPPER_STREAM || stream == FIXED_UPPER) {
        select_screen(sam, UPPER_SCREEN);
    } else if (stream <= 1 || stream == FIXED_LOWER) {
        select_screen(sam, LOWER_SCREEN);
    } else {
        sam_rom_lacks(sam, "stream &%02X", stream);
    }
}

void sam_screen_select_stream(struct sam *sam)
{
    sam_screen_use_stream(sam, sam->state.cpu.registers[Z80_A]);
}

static void home_lower_screen(struct sam *sam)
{
    struct sam_text lower = select_screen(sam, LOWER_SCREEN);
    lower.window->top = lower.window->bottom - (LOWER_SCREEN_ROWS - 1);
    *lower.cursor = (struct sam_cursor){lower.window->left, lower.window->bottom};
}

/* Seen on ROM 3.0: it also clears as many lines under a window as lie between the two screens. */
static void clear_gap(const struct sam_text *upper)
{
    int start = row_line(upper, upper->window->bottom + 1);
    for (int y = start; y < start + *sam_variable(upper->sam, SAM_ROM_LSOFF); y++) {
        replace_line(upper, y, SAM_DISPLAY_LINES);
    }
}

static struct sam_text home_upper_screen(struct sam *sam)
{
    struct sam_text upper = select_screen(sam, UPPER_SCREEN);
    *upper.cursor = (struct sam_cursor){upper.window->left, upper.window->top};
    return upper;
}

void sam_screen_clear_window(struct sam *sam)
{
    struct sam_text upper = home_upper_screen(sam);
    sam_screen_scroll(&upper, SAM_DISPLAY_LINES);
    clear_gap(&upper);
}

/* Clears at a fixed cost, in place of the cost of scrolling. */
static void clear_in_time(const struct sam_text *text, uint32_t time)
{
    sam_screen_scroll(text, SAM_DISPLAY_LINES);
    text->sam->state.rom.time_charged = time;
}

void sam_screen_clear(struct sam *sam)
{
    struct sam_text whole = home_upper_screen(sam);
    whole.window = &(struct sam_window){.right = UINT8_MAX, .bottom = UINT8_MAX};
    clear_in_time(&whole, times[whole.mode].clear);
}

void sam_screen_clear_lower(struct sam *sam)
{
    home_lower_screen(sam);
    struct sam_text lower = sam_current_text(sam);
    clear_in_time(&lower, times[lower.mode].clear_lower);
}

static void lay_out(struct sam *sam, int mode, int height)
{
    int width = mode == 3 && !*sam_variable(sam, SAM_ROM_FL6OR8) ? NARROW_WIDTH : 8;
    int right = SAM_DISPLAY_CELLS * (mode == 3 ? 16 : 8) / width - 1;
    int lower_top = SAM_DISPLAY_LINES / height - LOWER_SCREEN_ROWS;
    *sam_variable(sam, SAM_ROM_MODE) = mode - 1;
    sam_set_word_variable(sam, SAM_ROM_CSIZE, width << 8 | height);
    *sam_variable(sam, SAM_ROM_LSOFF) = SAM_DISPLAY_LINES % height;
    *(struct sam_window *)sam_variable(sam, SAM_ROM_UWRHS) =
        (struct sam_window){.right = right, .bottom = lower_top - 1};
    *(struct sam_window *)sam_variable(sam, SAM_ROM_LWRHS) = (struct sam_window){
        .right = right, .top = lower_top, .bottom = lower_top + LOWER_SCREEN_ROWS - 1};
}

void sam_screen_set_character_size(struct sam *sam, int width, int height)
{
    *sam_variable(sam, SAM_ROM_FL6OR8) = width - NARROW_WIDTH;
    lay_out(sam, sam_current_text(sam).mode, height);
}

static void exchange(uint8_t *left, uint8_t *right, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        uint8_t held = left[i];
        left[i] = right[i];
        right[i] = held;
    }
}

/* Mode 3 has four colours of its own, and its own pens, which are put by when it is not in use. */
static void switch_mode_3_colours(struct sam *sam, bool is_entering)
{
    for (int set = 0; set < 2; set++) {
        uint8_t *colours = sam_variable(sam, SAM_ROM_PALTAB + set * SAM_ROM_PALTAB_SIZE);
        exchange(colours, colours + SAM_CLUT_SIZE, MODE_3_COLOURS);
    }
    static const uint16_t pens[] = {SAM_ROM_M23PAPP, SAM_ROM_M23PAPP + 1, SAM_ROM_M23LSC,
                                    SAM_ROM_M23LSC + 1};
    for (size_t i = 0; i < COUNT_OF(pens); i++) {
        uint8_t *pen = sam_variable(sam, pens[i]);
        uint8_t *put_by = sam_variable(sam, SAM_ROM_M3PAPP + i);
        if (is_entering) {
            *put_by = *pen;
        }
        *pen = is_entering ? mode_3_byte(*pen) : *put_by;
    }
}

void sam_screen_use_mode(struct sam *sam, int mode)
{
    uint8_t *vmpr = sam_variable(sam, SAM_ROM_CUSCRNP);
    if ((mode == 3) != (sam_current_text(sam).mode == 3)) {
        switch_mode_3_colours(sam, mode == 3);
        sam_select_page(sam, 0); /* the ROM rescales BASIC's XRG there, and does not page back */
    }
    *vmpr = (*vmpr & ~SAM_VMPR_MODE) | (mode - 1) << SAM_VMPR_MODE_SHIFT;
    if ((*vmpr & SAM_PAGE_MASK) == (sam->state.video.vmpr & SAM_PAGE_MASK)) {
        sam_out(sam, SAM_ROM_VMPR, *vmpr);
    }
    lay_out(sam, mode, mode == 1 ? FONT_HEIGHT : FONT_HEIGHT + 1);
    sam_charge(sam, times[mode].set_mode);
}

void sam_screen_set_mode(struct sam *sam)
{
    sam_screen_use_mode(sam, sam->state.cpu.registers[Z80_A] % 4 + 1);
}

static int font_glyph(int code)
{
    if (code == CHARACTER_POUND) {
        return FONT_POUND;
    }
    return code == CHARACTER_COPYRIGHT ? FONT_COPYRIGHT : code;
}

void sam_screen_reset(struct sam *sam)
{
    uint8_t *font = sam_variable(sam, SAM_ROM_FONT);
    for (int code = ' '; code <= CHARACTER_COPYRIGHT; code++) {
        for (int row = 0; row < FONT_HEIGHT; row++) {
            *font++ = font_row(font_glyph(code), row);
        }
    }
    lay_out(sam, 4, FONT_HEIGHT + 1);
    home_lower_screen(sam);
}
