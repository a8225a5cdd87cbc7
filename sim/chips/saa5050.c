#include "sim/chips/saa5050.h"

#include "sim/font.h"

#include <string.h>

enum {
    WHITE = 7,
    ROW_LINES = 10,
    FLASH_PERIOD_FIELDS = 64,
    FLASH_HIDDEN_FIELDS = 16,
    MOSAIC_BIT = 0x20, /* capitals lack it, and stay letters among mosaics */
};

/* A line of a cell is six dots, with bit 5 on the left. */
enum { LEFT_DOTS = 0x38, RIGHT_DOTS = 0x07, SEPARATED_DOTS = 0x1B };

enum control_code {
    TEXT_RED = 1,
    TEXT_WHITE = 7,
    FLASH = 8,
    STEADY = 9,
    NORMAL_HEIGHT = 12,
    DOUBLE_HEIGHT = 13,
    MOSAIC_RED = 17,
    MOSAIC_WHITE = 23,
    CONCEAL = 24,
    CONTIGUOUS = 25,
    SEPARATED = 26,
    BLACK_BACKGROUND = 28,
    NEW_BACKGROUND = 29,
    HOLD = 30,
    RELEASE = 31,
};

void saa5050_start_field(struct saa5050 *chip, uint64_t field)
{
    *chip = (struct saa5050){
        .attributes.ink = WHITE,
        .hides_flashing = field % FLASH_PERIOD_FIELDS < FLASH_HIDDEN_FIELDS,
    };
}

void saa5050_end_line(struct saa5050 *chip)
{
    chip->line = (chip->line + 1) % ROW_LINES;
    if (chip->line == 0) {
        chip->is_lower_row = chip->row_has_double && !chip->is_lower_row;
    }
    chip->row_has_double = false;
    chip->attributes = (struct saa5050_attributes){.ink = WHITE};
}

static uint8_t mosaic_dots(uint8_t code, unsigned line, bool is_separated)
{
    static const uint8_t left_bits[ROW_LINES] = {1, 1, 1, 4, 4, 4, 4, 16, 16, 16};
    static const uint8_t right_bits[ROW_LINES] = {2, 2, 2, 8, 8, 8, 8, 64, 64, 64};
    uint8_t dots =
        (code & left_bits[line] ? LEFT_DOTS : 0) | (code & right_bits[line] ? RIGHT_DOTS : 0);
    if (!is_separated) {
        return dots;
    }
    bool ends_block = line == ROW_LINES - 1 || left_bits[line] != left_bits[line + 1];
    return ends_block ? 0 : dots & SEPARATED_DOTS;
}

static uint8_t character_dots(struct saa5050 *chip, uint8_t code)
{
    struct saa5050_attributes *now = &chip->attributes;
    unsigned line = chip->line;
    if (now->is_double) {
        line = (line + (chip->is_lower_row ? ROW_LINES : 0)) / 2;
    }
    if (now->is_mosaic && (code & MOSAIC_BIT)) {
        now->held_dots = mosaic_dots(code, line, now->is_separated);
        return now->held_dots;
    }
    return font_row(font_teletext_glyph(code), (int)line - 1) >> (FONT_LEFT_BIT + 1 - FONT_WIDTH);
}

/* The codes that change their own cell. */
static void obey_at_once(struct saa5050_attributes *now, uint8_t code)
{
    switch (code) {
    case STEADY:
        now->is_flashing = false;
        break;
    case CONCEAL:
        now->is_concealed = true;
        break;
    case CONTIGUOUS:
    case SEPARATED:
        now->is_separated = code == SEPARATED;
        break;
    case BLACK_BACKGROUND:
        now->paper = 0;
        break;
    case NEW_BACKGROUND:
        now->paper = now->ink;
        break;
    case HOLD:
        now->is_holding = true;
        break;
    case NORMAL_HEIGHT:
    case DOUBLE_HEIGHT:
        if (now->is_double != (code == DOUBLE_HEIGHT)) {
            now->is_double = !now->is_double;
            now->held_dots = 0;
        }
        break;
    default:
        break;
    }
}

/* The codes that change the cells after them. */
static void obey_after(struct saa5050_attributes *now, uint8_t code)
{
    if ((code >= TEXT_RED && code <= TEXT_WHITE) || (code >= MOSAIC_RED && code <= MOSAIC_WHITE)) {
        now->ink = code & WHITE;
        now->is_mosaic = code >= MOSAIC_RED;
        now->is_concealed = false;
    }
    now->is_flashing |= code == FLASH;
    now->is_holding &= code != RELEASE;
}

static void paint(const struct saa5050 *chip, uint8_t dots, uint8_t *pixels)
{
    static const uint8_t dot_of_pixel[SAA5050_CELL_WIDTH] = {32, 32, 32, 16, 16, 8, 8, 8,
                                                             4,  4,  4,  2,  2,  1, 1, 1};
    const struct saa5050_attributes *now = &chip->attributes;
    if (now->is_concealed || (now->is_flashing && chip->hides_flashing) ||
        (chip->is_lower_row && !now->is_double)) {
        dots = 0;
    }
    uint8_t ink = now->ink;
    uint8_t paper = now->paper;
    uint8_t cell[SAA5050_CELL_WIDTH];
    for (int x = 0; x < SAA5050_CELL_WIDTH; x++) {
        cell[x] = dots & dot_of_pixel[x] ? ink : paper;
    }
    memcpy(pixels, cell, sizeof cell);
}

void saa5050_draw(struct saa5050 *chip, uint8_t byte, uint8_t pixels[SAA5050_CELL_WIDTH])
{
    struct saa5050_attributes *now = &chip->attributes;
    uint8_t code = byte & 0x7F;
    if (code >= ' ') {
        paint(chip, character_dots(chip, code), pixels);
        return;
    }
    obey_at_once(now, code);
    chip->row_has_double |= now->is_double;
    /* This chip forgets the held mosaic at any code that does not show it. */
    if (!now->is_holding || !now->is_mosaic) {
        now->held_dots = 0;
    }
    paint(chip, now->held_dots, pixels);
    obey_after(now, code);
}
