#include "picture/sheet.h"

#include "base/memory.h"
#include "picture/enlargement.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_OPAQUE = 128,
    CLEAR_COLOUR = MOST_ENTRIES, /* the number of every clear pixel, unless indices are kept */
    SAME_COLOUR_TOLERANCE = 12,  /* in each channel: a third of the SAM's smallest step */
};

/* SimCoupe's screenshots have the display, with each line twice, in the middle of a border. */
enum { VIEW_WIDTH = 576, VIEW_HEIGHT = 480, SCREENSHOT_WIDTH = 512, SCREENSHOT_HEIGHT = 384 };
enum { ACORN_SCREENSHOT_WIDTH = 640, ACORN_SCREENSHOT_HEIGHT = 512 };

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

/* How many pixels from that one on have its colour, in artwork with no palette. */
static int count_alike(const struct artwork *artwork, int first, int pixel_count)
{
    size_t size = sizeof(struct rgba);
    const uint8_t *start = artwork->samples + first * size;
    const uint8_t *end = artwork->samples + pixel_count * size;
    const uint8_t *byte = start + size;
    while (byte < end && *byte == *(byte - size)) {
        byte++;
    }
    return (byte - start) / size;
}

enum { UNNUMBERED = -1 };

/* Numbers pixels from that one on, for as long as their indices are known. Returns the next. */
static int number_by_index(struct sheet *sheet, const struct artwork *artwork, const int *numbers,
                           int pixel)
{
    const uint8_t *samples = artwork->samples;
    int end = artwork->width * artwork->height;
    for (; pixel < end && numbers[samples[pixel]] != UNNUMBERED; pixel++) {
        sheet->pixels[pixel] = numbers[samples[pixel]];
    }
    return pixel;
}

/* Numbers the colours in order of appearance. Returns how many there are, or -1. */
static int number_colours(struct sheet *sheet, const struct artwork *artwork,
                          struct buffer *complaint)
{
    int count = 0;
    int pixel_count = artwork->width * artwork->height;
    int numbers[] = {[0 ... UINT8_MAX] = UNNUMBERED}; /* by index */
    memset(sheet->colours, 0, sizeof sheet->colours);
    sheet->colours[CLEAR_COLOUR].is_clear = true;
    for (int pixel = 0; pixel < pixel_count;) {
        struct rgba colour = artwork_colour(artwork, pixel);
        int number = colour.alpha < LEAST_OPAQUE ? CLEAR_COLOUR : find_colour(sheet, count, colour);
        if (colour.alpha >= LEAST_OPAQUE && number == count) {
            if (count == sheet->mode->entry_count) {
                buffer_printf(complaint,
                              "too many colours: mode %d has %d, and pixel %d,%d brings another, "
                              "#%02X%02X%02X",
                              sheet->mode->number, count, pixel % artwork->width,
                              pixel / artwork->width, colour.red, colour.green, colour.blue);
                return -1;
            }
            sheet->colours[count++].rgba = colour;
        }
        if (artwork->palette_size) {
            numbers[artwork->samples[pixel]] = number;
            pixel = number_by_index(sheet, artwork, numbers, pixel);
        } else {
            int length = count_alike(artwork, pixel, pixel_count);
            memset(sheet->pixels + pixel, number, length);
            pixel += length;
        }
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

static bool find_scale(struct sheet *sheet, const struct artwork *artwork, struct buffer *complaint)
{
    const struct screen_mode *mode = sheet->mode;
    struct pixel_grid grid = {sheet->pixels, artwork->width, artwork->height,
                              artwork->width / mode->width, artwork->height / mode->height};
    bool is_multiple = artwork->width % mode->width == 0 && artwork->height % mode->height == 0 &&
                       grid.x_scale * grid.y_scale > 1;
    enum enlargement enlargement =
        is_multiple ? enlargement_judge(&grid, &sheet->uneven_x, &sheet->uneven_y) : NOT_ENLARGED;
    if (enlargement == ENLARGED_BUT_FOR_STRAYS) {
        buffer_printf(
            complaint,
            "it is enlarged %d by %d, but pixel %d,%d differs from the rest of its block; "
            "mend it, or give the picture another size to have it taken pixel for pixel",
            grid.x_scale, grid.y_scale, sheet->uneven_x, sheet->uneven_y);
        return false;
    }
    sheet->x_scale = enlargement == ENLARGED ? grid.x_scale : 1;
    sheet->y_scale = enlargement == ENLARGED ? grid.y_scale : 1;
    sheet->width = artwork->width / sheet->x_scale;
    sheet->height = artwork->height / sheet->y_scale;
    return true;
}

/* Going by its first pixel. */
static int bank_of_cell(const struct sheet *sheet, int x, int y)
{
    return sheet_pixel(sheet, x - x % CELL_WIDTH, y - y % sheet->mode->cell_height) / BANK_SIZE;
}

/* An emulator numbers colours as it likes, so its indices need not suit the mode. */
static bool has_unsuitable_indices(const struct sheet *sheet)
{
    const struct screen_mode *mode = sheet->mode;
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

static bool lists_part_of_palette(const struct screen_mode *mode, const struct artwork *artwork,
                                  const uint8_t *palette)
{
    int previous = -1;
    for (int i = 0; i < artwork->palette_size; i++) {
        struct colour_match match = screen_nearest_colour(mode->family, artwork->palette[i]);
        if (match.distance != 0 || match.machine_colour <= previous ||
            !memchr(palette, match.machine_colour, mode->entry_count)) {
            return false;
        }
        previous = match.machine_colour;
    }
    return true;
}

/*
 * `run --png` lists only the colours that are shown, in the machine's order, so its indices are not
 * entries. Gives the usual palette that such a screenshot was taken under, or NULL.
 */
static const uint8_t *find_screenshot_palette(const struct screen_mode *mode,
                                              const struct artwork *artwork)
{
    bool is_sam = mode->family == FAMILY_SAM;
    if (artwork->width != (is_sam ? SCREENSHOT_WIDTH : ACORN_SCREENSHOT_WIDTH) ||
        artwork->height != (is_sam ? SCREENSHOT_HEIGHT : ACORN_SCREENSHOT_HEIGHT)) {
        return NULL;
    }
    if (lists_part_of_palette(mode, artwork, mode->usual_palette)) {
        return mode->usual_palette;
    }
    const uint8_t *rom_palette = screen_mode_rom_palette(mode);
    return lists_part_of_palette(mode, artwork, rom_palette) ? rom_palette : NULL;
}

static bool recognise_screenshot(struct sheet *sheet, const struct artwork *artwork)
{
    if (sheet->x_scale * sheet->y_scale == 1) {
        return false;
    }
    const uint8_t *palette = find_screenshot_palette(sheet->mode, artwork);
    if (palette) {
        sheet->usual_palette = palette;
    }
    return palette || has_unsuitable_indices(sheet);
}

static bool fill(struct sheet *sheet, const struct artwork *artwork, struct buffer *complaint)
{
    if (artwork->palette_size) {
        copy_indices(sheet, artwork);
        if (!find_scale(sheet, artwork, complaint)) {
            return false;
        }
        if (!recognise_screenshot(sheet, artwork)) {
            sheet_keep_indices(sheet, artwork->palette_size);
            return true;
        }
    }
    int count = number_colours(sheet, artwork, complaint);
    return count >= 0 && find_scale(sheet, artwork, complaint) &&
           sheet_choose_entries(sheet, count, complaint);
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
    sheet->usual_palette = mode->usual_palette;
    bool is_filled = fill(sheet, &artwork, complaint);
    free(artwork.samples);
    if (!is_filled) {
        free(sheet);
        return NULL;
    }
    for (int i = 0; i < ARTWORK_PALETTE_LIMIT && !sheet->has_clear_pixels; i++) {
        sheet->has_clear_pixels =
            sheet->colours[i].is_clear && memchr(sheet->pixels, i, pixel_count);
    }
    return sheet;
}

size_t sheet_size(const struct sheet *sheet)
{
    return sizeof *sheet + sheet->width * sheet->x_scale * sheet->height * sheet->y_scale;
}
