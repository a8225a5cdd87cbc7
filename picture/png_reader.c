#include "picture/png_reader.h"

#include "base/memory.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_LENGTH = 8, OPAQUE = 255 };

/* libpng's name for the chunk that gives transparency to a picture with no alpha channel. */
enum { TRANSPARENCY_CHUNK = 't' << 24 | 'R' << 16 | 'N' << 8 | 'S' };

struct input {
    const uint8_t *bytes;
    size_t length;
    bool gives_transparency;
};

/* So that a lack of memory is not blamed on the picture. */
static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    (void)png;
    return memory_resize(NULL, size);
}

static void read_input(png_structp png, png_bytep to, size_t length)
{
    struct input *input = png_get_io_ptr(png);
    if (length > input->length) {
        png_error(png, "it ends too soon");
    }
    memcpy(to, input->bytes, length);
    input->bytes += length;
    input->length -= length;
    bool is_chunk_data = (png_get_io_state(png) & PNG_IO_MASK_LOC) == PNG_IO_CHUNK_DATA;
    if (is_chunk_data && png_get_io_chunk_type(png) == TRANSPARENCY_CHUNK) {
        input->gives_transparency = true;
    }
}

static void fail(png_structp png, const char *cause)
{
    buffer_printf(png_get_error_ptr(png), "the PNG is damaged: %s", cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *warning)
{
    (void)png;
    (void)warning;
}

/* Of the chunks that libpng drops with only a warning, just this one bears on the pixels. */
static void check_transparency(png_structp png, png_infop info)
{
    const struct input *input = png_get_io_ptr(png);
    bool has_transparency = png_get_valid(png, info, PNG_INFO_tRNS) ||
                            png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA;
    if (input->gives_transparency && !has_transparency) {
        png_error(png, "its tRNS chunk, which says what is clear, cannot be used");
    }
}

static void read_palette(png_structp png, png_infop info, struct artwork *artwork)
{
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int alpha_count = 0;
    png_get_PLTE(png, info, &colours, &artwork->palette_size);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    if (artwork->palette_size == 0) {
        png_error(png, "its palette is empty");
    }
    for (int i = 0; i < ARTWORK_PALETTE_LIMIT; i++) {
        png_color colour = i < artwork->palette_size ? colours[i] : (png_color){0};
        artwork->palette[i] = (struct rgba){colour.red, colour.green, colour.blue,
                                            i < alpha_count ? alphas[i] : OPAQUE};
    }
}

/* Makes libpng give a byte for each index, or else four for each pixel. */
static void choose_form(png_structp png, png_infop info, struct artwork *artwork)
{
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        read_palette(png, info, artwork);
        png_set_packing(png);
        /* The search for an index past the palette is slow, and would lead only to a warning. */
        png_set_check_for_invalid_index(png, 0);
    } else {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, OPAQUE, PNG_FILLER_AFTER);
    }
}

/* Nothing that changes here is read here after a longjmp, so nothing need be volatile. */
static bool read_picture(png_structp png, png_infop info, struct artwork *artwork)
{
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    /* Text and profiles are passed over, so they are never inflated. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* The limit is on the area, not on each side. */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    artwork->width = png_get_image_width(png, info);
    artwork->height = png_get_image_height(png, info);
    if ((int64_t)artwork->width * artwork->height > ARTWORK_PIXEL_LIMIT) {
        buffer_printf(png_get_error_ptr(png), "it is %d by %d, over the limit of %d pixels",
                      artwork->width, artwork->height, ARTWORK_PIXEL_LIMIT);
        return false;
    }
    check_transparency(png, info);
    choose_form(png, info, artwork);
    int pass_count = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_size = png_get_rowbytes(png, info);
    artwork->samples = memory_alloc(row_size * artwork->height);
    for (int pass = 0; pass < pass_count; pass++) {
        for (int y = 0; y < artwork->height; y++) {
            png_read_row(png, artwork->samples + y * row_size, NULL);
        }
    }
    return true;
}

bool artwork_decode(struct artwork *artwork, const uint8_t *bytes, size_t length,
                    struct buffer *complaint)
{
    *artwork = (struct artwork){0};
    if (length < SIGNATURE_LENGTH || png_sig_cmp(bytes, 0, SIGNATURE_LENGTH) != 0) {
        buffer_add_text(complaint, length ? "it is not a PNG" : "it is empty");
        return false;
    }
    struct input input = {.bytes = bytes, .length = length};
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, complaint, fail,
                                               ignore_warning, NULL, allocate, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info) {
        memory_exhausted();
    }
    png_set_read_fn(png, &input, read_input);
    bool is_read = read_picture(png, info, artwork);
    png_destroy_read_struct(&png, &info, NULL);
    if (!is_read) {
        free(artwork->samples);
        artwork->samples = NULL;
    }
    return is_read;
}
