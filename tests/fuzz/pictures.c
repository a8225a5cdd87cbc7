/*
 * The picture target. A change to a real PNG nearly always just breaks a checksum. So an input is a
 * list of chunks, each a length in one byte, a type and its data, and this adds the rest. It also
 * compresses the data of an IDAT, after repeating it to fill any small picture.
 */
#include "tests/fuzz/targets.h"

#include <string.h>
#include <zlib.h>

enum { TYPE_SIZE = 4, CHUNK_HEAD_SIZE = 1 + TYPE_SIZE, PIXEL_BYTES = 28 * 1024 };

static void add_big_endian(struct buffer *bytes, uint32_t number)
{
    const uint8_t parts[] = {number >> 24, number >> 16, number >> 8, number};
    buffer_add(bytes, parts, sizeof parts);
}

static void add_chunk(struct buffer *png, const uint8_t *type, const uint8_t *data, size_t length)
{
    add_big_endian(png, length);
    size_t start = png->length;
    buffer_add(png, type, TYPE_SIZE);
    buffer_add(png, data, length);
    add_big_endian(png, crc32(0, png->bytes + start, png->length - start));
}

static void add_pixels(struct buffer *png, const uint8_t *type, const uint8_t *pattern,
                       size_t length)
{
    struct buffer rows = {0};
    struct buffer packed = {0};
    while (rows.length < PIXEL_BYTES) {
        buffer_add(&rows, pattern, length);
    }
    uLongf size = compressBound(rows.length);
    REQUIRE(compress2(buffer_reserve(&packed, size), &size, rows.bytes, rows.length,
                      Z_NO_COMPRESSION) == Z_OK);
    add_chunk(png, type, packed.bytes, size);
    buffer_free(&rows);
    buffer_free(&packed);
}

static void write_png(const char *path, struct fuzz_input input)
{
    struct buffer png = {0};
    buffer_add_text(&png, "\x89PNG\r\n\x1A\n");
    while (input.length >= CHUNK_HEAD_SIZE && input.length - CHUNK_HEAD_SIZE >= input.bytes[0]) {
        size_t length = input.bytes[0];
        const uint8_t *type = input.bytes + 1;
        if (length > 0 && memcmp(type, "IDAT", TYPE_SIZE) == 0) {
            add_pixels(&png, type, type + TYPE_SIZE, length);
        } else {
            add_chunk(&png, type, type + TYPE_SIZE, length);
        }
        input.bytes += CHUNK_HEAD_SIZE + length;
        input.length -= CHUNK_HEAD_SIZE + length;
    }
    buffer_add(&png, input.bytes, input.length);
    fuzz_write(path, png.bytes, png.length);
    buffer_free(&png);
}

/* The input's length chooses the mode. */
bool fuzz_picture(const struct fuzz_target *target, struct fuzz_input input)
{
    static const struct {
        enum target machine;
        int number;
    } modes[] = {
        {TARGET_SAM, 1}, {TARGET_SAM, 2}, {TARGET_SAM, 3}, {TARGET_SAM, 4}, {TARGET_BBC, 0},
        {TARGET_BBC, 1}, {TARGET_BBC, 2}, {TARGET_BBC, 4}, {TARGET_BBC, 5},
    };
    static const char *const uses[][2] = {
        {"incimage", ""}, {"incpalette", ""}, {"incimage", ",8,0,8,8"}, {"incmask", ",0,1,16,3"}};
    size_t choice = input.length % COUNT_OF(modes);
    struct fuzz_target reader = {.machine = modes[choice].machine};
    reader.dialect = reader.machine == TARGET_SAM ? DIALECT_PYZ80 : DIALECT_BEEBASM;
    write_png(target->file_name, input);
    bool is_converted = false;
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        struct buffer line = {0};
        buffer_printf(&line, " %s \"%s\",%d%s\n", uses[i][0], target->file_name,
                      modes[choice].number, uses[i][1]);
        is_converted |= fuzz_assemble_text(&reader, buffer_text(&line));
        buffer_free(&line);
    }
    return is_converted;
}

static void add_short_chunk(struct buffer *seed, const char *type, const uint8_t *data,
                            size_t length)
{
    buffer_add_byte(seed, length);
    buffer_add_text(seed, type);
    buffer_add(seed, data, length);
}

struct form {
    uint16_t width;
    uint16_t height;
    uint8_t depth;
    uint8_t colour_type;
    bool is_interlaced;
};

static void add_picture_seed(struct fuzz_seeds *seeds, struct form form)
{
    enum { GREY = 0, RGB = 2, INDEXED = 3 };
    static const uint8_t palette[] = {0, 0, 0, 255, 255, 255};
    static const uint8_t zeros[6];

    /* Either byte may stand first in a row, where it names the row's filter. */
    static const uint8_t rows[] = {0, 0, 0, 0, 1, 0, 0};
    struct buffer header = {0};
    struct buffer seed = {0};
    add_big_endian(&header, form.width);
    add_big_endian(&header, form.height);
    const uint8_t rest[] = {form.depth, form.colour_type, 0, 0, form.is_interlaced};
    buffer_add(&header, rest, sizeof rest);
    add_short_chunk(&seed, "IHDR", header.bytes, header.length);
    if (form.colour_type == INDEXED) {
        add_short_chunk(&seed, "PLTE", palette, sizeof palette);
        add_short_chunk(&seed, "tRNS", zeros, 1);
    } else if (form.colour_type == GREY || form.colour_type == RGB) {
        add_short_chunk(&seed, "tRNS", zeros, form.colour_type == RGB ? 6 : 2);
    }
    add_short_chunk(&seed, "IDAT", rows, sizeof rows);
    add_short_chunk(&seed, "IEND", NULL, 0);
    buffer_free(&header);
    fuzz_add_seed(seeds, &seed);
}

/* Each colour type, and each size of screen. They come from no file. */
void seed_with_pictures(const struct fuzz_target *target, const char *path,
                        struct fuzz_seeds *seeds)
{
    (void)target;
    (void)path;
    static const struct form forms[] = {
        {16, 8, 2, 0, false},    {16, 8, 8, 2, true},     {16, 8, 4, 3, true},
        {16, 8, 16, 4, false},   {16, 8, 16, 6, false},   {256, 192, 1, 3, false},
        {512, 384, 1, 0, false}, {160, 256, 1, 3, false}, {640, 256, 1, 3, false},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        add_picture_seed(seeds, forms[i]);
    }
}
