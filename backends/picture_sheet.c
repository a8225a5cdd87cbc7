#include "backends/picture_sheet.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_OPAQUE = 128,
    CLEAR_COLOUR = MOST_ENTRIES, /* the number of every clear pixel, unless indices are kept */
    SAME_COLOUR_TOLERANCE = 12,  /* in each channel: a third of the SAM's smallest step */
};

/* SimCoupe's screenshots have the display, with each line twice, in the middle of a border. */
enum { VIEW_WIDTH = 576, VIEW_HEIGHT = 480, SCREENSHOT_WIDTH = 512, SCREENSHOT_HEIGHT = 384 };

static void remove_border(struct artwork *artwork)
{
    if (artwork->width != VIEW_WIDTH || artwork->height != VIEW_HEIGHT) {
        return;
    }
    size_t pixel_size = artwork->palette_size ? 1 : sizeof(struct rgba);
    size_t row_size = artwork->width * pixel_size;
    for (int y = 0; y < artwork->height; y += 2) {
        const uint8_t *row = artwork->samples + y * row_size;
        if (memcmp(row, row + row_size, row_size) != 0) {
            return;
        }
    }
    const uint8_t *corner = artwork->samples + (VIEW_HEIGHT - SCREENSHOT_HEIGHT) / 2 * row_size +
                            (VIEW_WIDTH - SCREENSHOT_WIDTH) / 2 * pixel_size;
    artwork->width = SCREENSHOT_WIDTH;
    artwork->height = SCREENSHOT_HEIGHT;
    for (int y = 0; y < SCREENSHOT_HEIGHT; y++) {
        memmove(artwork->samples + y * SCREENSHOT_WIDTH * pixel_size, corner + y * row_size,
                SCREENSHOT_WIDTH * pixel_size);
    }
}

static bool is_same_colour(struct rgba a, struct rgba b)
{
    return abs(a.red - b.red) <= SAME_COLOUR_TOLERANCE &&
           abs(a.green - b.green) <= SAME_COLOUR_TOLERANCE &&
           abs(a.blue - b.blue) <= SAME_COLOUR_TOLERANCE;
}

static int find_colour(const struct sheet *sheet, int count, struct rgba colour)
{
    int number = 0;
    while (number < count && !is_same_colour(sheet->colours[number].rgba, colour)) {
        number++;
    }
    return number;
}

/* Numbers the colours in order of appearance. Returns how many there are, or -1. */
static int number_colours(struct sheet *sheet, const struct artwork *artwork,
                          struct buffer *complaint)
{
    int count = 0;
    int number = CLEAR_COLOUR;
    struct rgba last = {0};
    memset(sheet->colours, 0, sizeof sheet->colours);
    sheet->colours[CLEAR_COLOUR].is_clear = true;
    for (int pixel = 0; pixel < artwork->width * artwork->height; pixel++) {
        struct rgba colour = artwork_colour(artwork, pixel);
        if (colour.alpha < LEAST_OPAQUE) {
            number = CLEAR_COLOUR;
        } else if (memcmp(&colour, &last, sizeof last) != 0) {
            number = find_colour(sheet, count, colour);
            if (number == sheet->mode->entry_count) {
                buffer_printf(complaint,
                              "too many colours: mode %d has %d, and pixel %d,%d brings another, "
                              "#%02X%02X%02X",
                              sheet->mode->number, count, pixel % artwork->width,
                              pixel / artwork->width, colour.red, colour.green, colour.blue);
                return -1;
            }
            if (number == count) {
                sheet->colours[count++].rgba = colour;
            }
        }
        last = colour;
        sheet->pixels[pixel] = number;
    }
    return count;
}

static void copy_indices(struct sheet *sheet, const struct artwork *artwork)
{
    memcpy(sheet->pixels, artwork->samples, artwork->width * artwork->height);
    for (int i = 0; i < ARTWORK_PALETTE_LIMIT; i++) {
        sheet->colours[i].rgba = artwork->palette[i];
        sheet->colours[i].is_clear = artwork->palette[i].alpha < LEAST_OPAQUE;
    }
}

/* Whether the picture is made of blocks of one colour. */
static bool is_even(struct sheet *sheet, const struct artwork *artwork, int x_scale, int y_scale)
{
    for (int y = 0; y < artwork->height; y++) {
        const uint8_t *row = sheet->pixels + y * artwork->width;
        const uint8_t *first_row = row - y % y_scale * artwork->width;
        for (int left = 0; left < artwork->width; left += x_scale) {
            for (int x = left; x < left + x_scale; x++) {
                if (row[x] != first_row[left]) {
                    sheet->uneven_x = x;
                    sheet->uneven_y = y;
                    return false;
                }
            }
        }
    }
    return true;
}

static void find_scale(struct sheet *sheet, const struct artwork *artwork)
{
    const struct screen_mode *mode = sheet->mode;
    int x_scale = artwork->width / mode->width;
    int y_scale = artwork->height / mode->height;
    bool is_enlarged = artwork->width % mode->width == 0 && artwork->height % mode->height == 0 &&
                       x_scale * y_scale > 1 && is_even(sheet, artwork, x_scale, y_scale);
    sheet->x_scale = is_enlarged ? x_scale : 1;
    sheet->y_scale = is_enlarged ? y_scale : 1;
    sheet->width = artwork->width / sheet->x_scale;
    sheet->height = artwork->height / sheet->y_scale;
}

/* Going by its first pixel. */
static int bank_of_cell(const struct sheet *sheet, int x, int y)
{
    return sheet_pixel(sheet, x - x % CELL_WIDTH, y - y % sheet->mode->cell_height) / BANK_SIZE;
}

/* An emulator numbers colours as it likes, so its indices need not suit the mode. */
static bool is_foreign_screenshot(const struct sheet *sheet)
{
    const struct screen_mode *mode = sheet->mode;
    if (sheet->x_scale * sheet->y_scale == 1) {
        return false;
    }
    for (int y = 0; y < sheet->height; y++) {
        for (int x = 0; x < sheet->width; x++) {
            int index = sheet_pixel(sheet, x, y);
            if (index >= mode->entry_count ||
                (mode->cell_height && index / BANK_SIZE != bank_of_cell(sheet, x, y))) {
                return true;
            }
        }
    }
    return false;
}

static bool fill(struct sheet *sheet, const struct artwork *artwork, struct buffer *complaint)
{
    if (artwork->palette_size) {
        copy_indices(sheet, artwork);
        find_scale(sheet, artwork);
        if (!is_foreign_screenshot(sheet)) {
            sheet_keep_indices(sheet, artwork->palette_size);
            return true;
        }
    }
    int count = number_colours(sheet, artwork, complaint);
    if (count < 0) {
        return false;
    }
    find_scale(sheet, artwork);
    return sheet_choose_entries(sheet, count, complaint);
}

struct sheet *sheet_create(const struct screen_mode *mode, const uint8_t *png, size_t length,
                           struct buffer *complaint)
{
    struct artwork artwork;
    if (!artwork_decode(&artwork, png, length, complaint)) {
        return NULL;
    }
    if (mode->family == FAMILY_SAM) {
        remove_border(&artwork);
    }
    int pixel_count = artwork.width * artwork.height;
    struct sheet *sheet = memory_alloc(sizeof *sheet + pixel_count);
    sheet->mode = mode;
    bool is_filled = fill(sheet, &artwork, complaint);
    free(artwork.samples);
    if (!is_filled) {
        free(sheet);
        return NULL;
    }
    for (int pixel = 0; pixel < pixel_count && !sheet->has_clear_pixels; pixel++) {
        sheet->has_clear_pixels = sheet->colours[sheet->pixels[pixel]].is_clear;
    }
    return sheet;
}

size_t sheet_size(const struct sheet *sheet)
{
    return sizeof *sheet + sheet->width * sheet->x_scale * sheet->height * sheet->y_scale;
}
