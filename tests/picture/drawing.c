#include "tests/picture/drawing.h"

#include "base/buffer.h"
#include "tests/support/support.h"

#include <png.h>
#include <stdio.h>
#include <zlib.h>

struct drawing drawing_blank(int width, int height, const uint32_t *colours, int colour_count)
{
    return (struct drawing){width, height, colours, colour_count, test_alloc(width * height)};
}

struct drawing drawing_sketch(int width, const char *digits, const uint32_t *colours, int count)
{
    struct drawing drawing = drawing_blank(width, strlen(digits) / width, colours, count);
    for (size_t i = 0; digits[i]; i++) {
        drawing.indices[i] = digits[i] <= '9' ? digits[i] - '0' : digits[i] - 'A' + 10;
    }
    return drawing;
}

struct drawing drawing_enlarge(struct drawing small, int width, int height)
{
    struct drawing large = drawing_blank(width, height, small.colours, small.colour_count);
    for (int i = 0; i < width * height; i++) {
        int x = i % width * small.width / width;
        int y = i / width * small.height / height;
        large.indices[i] = small.indices[y * small.width + x];
    }
    return large;
}

static uint8_t *put_pixel(uint8_t *to, const struct drawing *drawing, struct png_form form,
                          int index)
{
    if (form.type == PNG_COLOR_TYPE_PALETTE) {
        *to = index;
        return to + 1;
    }
    uint32_t colour = drawing->colours[index];
    const uint8_t samples[] = {colour >> 16, colour >> 8, colour, colour & CLEAR ? 0 : 255};
    enum { RED, GREEN, BLUE, ALPHA };
    int first = form.type & PNG_COLOR_MASK_COLOR ? RED : BLUE;
    int last = form.type & PNG_COLOR_MASK_ALPHA ? ALPHA : BLUE;
    for (int channel = first; channel <= last; channel++) {
        *to++ = form.depth < 8 ? samples[channel] >> (8 - form.depth) : samples[channel];
        if (form.depth == 16) {
            *to++ = samples[channel];
        }
    }
    return to;
}

static void set_palette(png_structp png, png_infop info, const struct drawing *drawing)
{
    png_color palette[256];
    png_byte alphas[256];
    for (int i = 0; i < drawing->colour_count; i++) {
        uint32_t colour = drawing->colours[i];
        palette[i] = (png_color){colour >> 16 & 255, colour >> 8 & 255, colour & 255};
        alphas[i] = colour & CLEAR ? 0 : 255;
    }
    png_set_PLTE(png, info, palette, drawing->colour_count);
    png_set_tRNS(png, info, alphas, drawing->colour_count, NULL);
}

void drawing_save(const char *path, struct drawing drawing, struct png_form form)
{
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_compression_level(png, 1);
    png_set_IHDR(png, info, drawing.width, drawing.height, form.depth, form.type,
                 form.is_interlaced, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (form.type == PNG_COLOR_TYPE_PALETTE) {
        set_palette(png, info, &drawing);
    }
    png_write_info(png, info);
    png_set_packing(png);
    uint8_t *row = test_alloc(8 * drawing.width);
    int pass_count = png_set_interlace_handling(png);
    for (int line = 0; line < pass_count * drawing.height; line++) {
        const uint8_t *indices = drawing.indices + line % drawing.height * drawing.width;
        uint8_t *to = row;
        for (int x = 0; x < drawing.width; x++) {
            to = put_pixel(to, &drawing, form, indices[x]);
        }
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    ck_assert_int_eq(fclose(file), 0);
}

static void add_number(struct buffer *file, uint32_t number)
{
    png_byte bytes[sizeof number];
    png_save_uint_32(bytes, number);
    buffer_add(file, bytes, sizeof bytes);
}

void drawing_insert_chunk(const char *chunk, size_t size, bool has_right_sum)
{
    enum { HEADER_END = 33, NAME_SIZE = 4 };
    struct test_file old = test_read("p.png");
    struct buffer file = {0};
    uint32_t sum = crc32(0, (const uint8_t *)chunk, size);
    buffer_add(&file, old.bytes, HEADER_END);
    add_number(&file, size - NAME_SIZE);
    buffer_add(&file, chunk, size);
    add_number(&file, has_right_sum ? sum : ~sum);
    buffer_add(&file, old.bytes + HEADER_END, old.length - HEADER_END);
    test_write("p.png", file.bytes, file.length);
    buffer_free(&file);
}
