#include "verify/media/animation.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/vector.h"
#include "disk/bytes.h"
#include "verify/media/picture.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

enum {
    HUNDREDTHS_PER_SECOND = 100,
    SHORTEST_DELAY = 2,    /* browsers show an image with a shorter one for a tenth of a second */
    LONGEST_DELAY = 60000, /* it has 16 bits */
    BITS_PER_CHANNEL = 8,
    CONTROL_EXTENSION_SIZE = 4,
    /* Where an image's fields lie, from the start of its graphic control extension. */
    DELAY_FIELD = 4,
    LEFT_FIELD = 9,
    TOP_FIELD = 11,
};

/* Images are compressed in batches of about this many pixels. */
enum { BATCH_PIXELS = 512 * 1024 };

/* One GIF image of `body`. */
struct image {
    size_t position;
    struct area area; /* in the frame */
    unsigned delay;
};

/* An image that is not yet in `body`. */
struct waiting_image {
    size_t index;       /* in `images` */
    struct area area;   /* a copy, since `images` may move while threads are at work */
    size_t first_pixel; /* in its batch's `pixels` */
    struct buffer compressed;
};

struct batch {
    const struct animation *animation;
    VECTOR(struct waiting_image) images;
    struct buffer pixels;
};

/*
 * The picture's size is known only at the end. So the first frame, which has to fill the picture,
 * is encoded last, and the other images are given their places then.
 */
struct animation {
    uint32_t cycles_per_second;
    bool has_border;

    int width; /* of a frame */
    int height;
    int row_repeat;
    ColorMapObject *colours;
    uint8_t black;       /* for what lies outside a frame's displayed area */
    int transparent;     /* or NO_TRANSPARENT_COLOR */
    struct area picture; /* so far */
    uint8_t *first;      /* the first frame */
    uint8_t *shown;      /* what the images so far add up to */
    struct area filled;  /* outside this, `shown` is black */
    uint8_t *padded;     /* room for a frame whose area is not that one */

    /* Other cores compress one batch while the next is being filled. */
    struct batch filling;
    struct batch compressing;
    struct parallel compression;

    struct buffer body;
    VECTOR(struct image) images; /* the first frame's has only a delay */
    uint64_t cycles;
    uint64_t hundredths; /* the delays of all images but the last */
};

struct animation *animation_create(uint32_t cycles_per_second, bool has_border)
{
    struct animation *animation = memory_alloc(sizeof *animation);
    animation->cycles_per_second = cycles_per_second;
    animation->has_border = has_border;
    animation->filling.animation = animation;
    animation->compressing.animation = animation;
    return animation;
}

bool animation_is_empty(const struct animation *animation)
{
    return animation->images.count == 0;
}

bool animation_is_too_large(const struct animation *animation)
{
    return animation->body.length > ANIMATION_SIZE_LIMIT;
}

static int append(GifFileType *gif, const GifByteType *bytes, int length)
{
    buffer_add(gif->UserData, bytes, length);
    return length;
}

/* As append() takes everything, giflib fails only where it cannot allocate. */
static void check(int status)
{
    if (status != GIF_OK) {
        memory_exhausted();
    }
}

static GifFileType *open_gif(const struct animation *animation, struct area area,
                             struct buffer *out)
{
    GifFileType *gif = EGifOpen(out, append, NULL);
    if (!gif) {
        memory_exhausted();
    }
    EGifSetGifVersion(gif, true);
    check(EGifPutScreenDesc(gif, area.width, area.height * animation->row_repeat, BITS_PER_CHANNEL,
                            animation->black, animation->colours));
    return gif;
}

static void take_palette(struct animation *animation, const struct machine_frame *frame)
{
    GifColorType colours[PALETTE_LIMIT] = {{0}};
    for (int i = frame->palette_size - 1; i >= 0; i--) {
        uint32_t rgb = frame->palette[i];
        colours[i] = (GifColorType){rgb >> 16, rgb >> 8, rgb};
        if (rgb == 0) {
            animation->black = i;
        }
    }
    bool has_spare = frame->palette_size < PALETTE_LIMIT;
    animation->transparent = has_spare ? frame->palette_size : NO_TRANSPARENT_COLOR;
    int bits = GifBitSize(frame->palette_size + has_spare);
    animation->colours = GifMakeMapObject(1 << bits, colours);
    if (!animation->colours) {
        memory_exhausted();
    }
}

static void start(struct animation *animation, const struct machine_frame *frame)
{
    size_t size = (size_t)frame->width * frame->height;
    animation->width = frame->width;
    animation->height = frame->height;
    animation->row_repeat = frame->row_repeat;
    animation->first = memory_resize(NULL, size);
    animation->shown = memory_resize(NULL, size);
    animation->padded = memory_resize(NULL, size);
    buffer_reserve(&animation->filling.pixels, BATCH_PIXELS + size);
    buffer_reserve(&animation->compressing.pixels, BATCH_PIXELS + size);
    take_palette(animation, frame);
}

static void copy_area(const struct animation *animation, struct area area, uint8_t *to,
                      const uint8_t *from)
{
    for (int y = area.top; y < area.top + area.height; y++) {
        size_t start = y * animation->width + area.left;
        memcpy(to + start, from + start, area.width);
    }
}

/* Copies the frame's displayed area, with black all round it. */
static void pad_frame(struct animation *animation, const struct machine_frame *frame, uint8_t *to)
{
    animation->filled = frame_area(frame, animation->has_border);
    animation->picture = area_union(animation->picture, animation->filled);
    memset(to, animation->black, (size_t)animation->width * animation->height);
    copy_area(animation, animation->filled, to, frame->pixels);
}

/* The first position from `x` on at which the rows differ, or else their width. */
static int skip_unchanged(const uint8_t *after, const uint8_t *before, int x, int width)
{
    enum { STRIDE = 8 };
    while (x + STRIDE <= width && memcmp(after + x, before + x, STRIDE) == 0) {
        x += STRIDE;
    }
    while (x < width && after[x] == before[x]) {
        x++;
    }
    return x;
}

static struct area find_changes(const struct animation *animation, const uint8_t *pixels,
                                struct area area)
{
    struct area changes = {0};
    for (int y = area.top; y < area.top + area.height; y++) {
        const uint8_t *before = animation->shown + y * animation->width + area.left;
        const uint8_t *after = pixels + y * animation->width + area.left;
        if (memcmp(before, after, area.width) != 0) {
            int left = skip_unchanged(after, before, 0, area.width);
            int right = area.width - 1;
            while (before[right] == after[right]) {
                right--;
            }
            changes = area_union(changes, (struct area){area.left + left, y, right + 1 - left, 1});
        }
    }
    return changes;
}

/*
 * An unchanged pixel may be given as itself or as transparent. Runs compress best, so it is
 * transparent unless it continues a run of its own colour.
 */
static void make_row(const struct animation *animation, const uint8_t *after, const uint8_t *before,
                     int width, uint8_t *row)
{
    int transparent = animation->transparent;
    if (!before || transparent == NO_TRANSPARENT_COLOR) {
        memcpy(row, after, width);
        return;
    }
    memset(row, transparent, width);
    int x = skip_unchanged(after, before, 0, width);
    while (x < width) {
        do {
            row[x] = after[x];
            x++;
        } while (x < width && (after[x] != before[x] || after[x] == after[x - 1]));
        x = skip_unchanged(after, before, x, width);
    }
}

/* Adds the rows of an area of `after` to `pixels`. `before` may be NULL. */
static void add_rows(const struct animation *animation, struct area area, const uint8_t *after,
                     const uint8_t *before, struct buffer *pixels)
{
    for (int y = area.top; y < area.top + area.height; y++) {
        size_t start = y * animation->width + area.left;
        make_row(animation, after + start, before ? before + start : NULL, area.width,
                 buffer_reserve(pixels, area.width));
        pixels->length += area.width;
    }
}

/* The image goes at the picture's corner for now. */
static void put_image(const struct animation *animation, GifFileType *gif, struct area area,
                      uint8_t *pixels)
{
    GraphicsControlBlock control = {
        .DisposalMode = DISPOSE_DO_NOT,
        .TransparentColor = animation->transparent,
    };
    GifByteType extension[CONTROL_EXTENSION_SIZE];
    check(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, EGifGCBToExtension(&control, extension),
                           extension));
    check(
        EGifPutImageDesc(gif, 0, 0, area.width, area.height * animation->row_repeat, false, NULL));
    for (int y = 0; y < area.height * animation->row_repeat; y++) {
        check(EGifPutLine(gif, pixels + y / animation->row_repeat * area.width, area.width));
    }
}

/* giflib makes only whole files, so the header and the trailer are dropped. */
static void compress_image(void *context, size_t index)
{
    struct batch *batch = context;
    struct waiting_image *image = &batch->images.items[index];
    GifFileType *gif = open_gif(batch->animation, image->area, &image->compressed);
    image->compressed.length = 0;
    put_image(batch->animation, gif, image->area, batch->pixels.bytes + image->first_pixel);
    size_t length = image->compressed.length;
    check(EGifCloseFile(gif, NULL));
    image->compressed.length = length;
}

static void finish_compressing(struct animation *animation)
{
    struct batch *batch = &animation->compressing;
    parallel_finish(&animation->compression);
    VECTOR_EACH (image, batch->images) {
        animation->images.items[image->index].position = animation->body.length;
        buffer_add(&animation->body, image->compressed.bytes, image->compressed.length);
        buffer_free(&image->compressed);
    }
    batch->images.count = 0;
    batch->pixels.length = 0;
}

static void start_compressing(struct animation *animation)
{
    finish_compressing(animation);
    struct batch empty = animation->compressing;
    animation->compressing = animation->filling;
    animation->filling = empty;
    parallel_start(&animation->compression, compress_image, &animation->compressing,
                   animation->compressing.images.count);
}

/* How long the last image has been shown. It is negative while earlier ones have overstayed. */
static int64_t delay_due(const struct animation *animation)
{
    uint64_t now = (animation->cycles * HUNDREDTHS_PER_SECOND + animation->cycles_per_second / 2) /
                   animation->cycles_per_second;
    return (int64_t)(now - animation->hundredths);
}

static void end_image(struct animation *animation)
{
    int64_t due = delay_due(animation);
    unsigned delay = due < SHORTEST_DELAY ? SHORTEST_DELAY : due;
    VECTOR_LAST(animation->images)->delay = delay;
    animation->hundredths += delay;
}

static void add_first_frame(struct animation *animation, const struct machine_frame *frame)
{
    start(animation, frame);
    pad_frame(animation, frame, animation->first);
    memcpy(animation->shown, animation->first, (size_t)frame->width * frame->height);
    *VECTOR_ADD(animation->images) = (struct image){0};
}

static void add_image(struct animation *animation, const uint8_t *pixels, struct area changes)
{
    end_image(animation);
    struct batch *batch = &animation->filling;
    *VECTOR_ADD(batch->images) = (struct waiting_image){
        .index = animation->images.count, .area = changes, .first_pixel = batch->pixels.length};
    *VECTOR_ADD(animation->images) = (struct image){.area = changes};
    add_rows(animation, changes, pixels, animation->shown, &batch->pixels);
    if (batch->pixels.length >= BATCH_PIXELS) {
        start_compressing(animation);
    }
}

void animation_add_frame(struct animation *animation, const struct machine_frame *frame)
{
    if (animation_is_empty(animation)) {
        add_first_frame(animation, frame);
        return;
    }
    const uint8_t *pixels = frame->pixels;
    struct area area = frame_area(frame, animation->has_border);
    if (memcmp(&area, &animation->filled, sizeof area) != 0) {
        area = area_union(area, animation->filled);
        pad_frame(animation, frame, animation->padded);
        pixels = animation->padded;
    }
    struct area changes = find_changes(animation, pixels, area);
    if (changes.width > 0) {
        add_image(animation, pixels, changes);
        copy_area(animation, changes, animation->shown, pixels);
    } else if (delay_due(animation) >= LONGEST_DELAY) {
        /* An image of one unchanged pixel carries the rest of the pause. */
        struct area dot = {animation->picture.left, animation->picture.top, 1, 1};
        animation->picture = area_union(animation->picture, dot);
        add_image(animation, animation->shown, dot);
    }
}

void animation_wait(struct animation *animation, uint64_t cycles)
{
    animation->cycles += cycles;
}

static void put_endless_loop(GifFileType *gif)
{
    static const char application[] = "NETSCAPE2.0";
    static const uint8_t for_ever[] = {1, 0, 0};
    check(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif, sizeof application - 1, application));
    check(EGifPutExtensionBlock(gif, sizeof for_ever, for_ever));
    check(EGifPutExtensionTrailer(gif));
}

void animation_write(struct animation *animation, struct buffer *out)
{
    end_image(animation);
    start_compressing(animation);
    struct area picture = animation->picture;
    if (picture.width == 0) {
        picture = (struct area){0, 0, animation->width, animation->height};
    }
    GifFileType *gif = open_gif(animation, picture, out);
    put_endless_loop(gif);
    size_t position = out->length;
    add_rows(animation, picture, animation->first, NULL, &animation->filling.pixels);
    put_image(animation, gif, picture, animation->filling.pixels.bytes);
    set_word_at(out->bytes + position + DELAY_FIELD, animation->images.items[0].delay);

    finish_compressing(animation);
    for (size_t i = 1; i < animation->images.count; i++) {
        const struct image *image = &animation->images.items[i];
        uint8_t *fields = animation->body.bytes + image->position;
        set_word_at(fields + DELAY_FIELD, image->delay);
        set_word_at(fields + LEFT_FIELD, image->area.left - picture.left);
        set_word_at(fields + TOP_FIELD, (image->area.top - picture.top) * animation->row_repeat);
    }
    buffer_add(out, animation->body.bytes, animation->body.length);
    check(EGifCloseFile(gif, NULL));
}

static void free_batch(struct batch *batch)
{
    free(batch->images.items);
    buffer_free(&batch->pixels);
}

void animation_free(struct animation *animation)
{
    if (!animation) {
        return;
    }
    finish_compressing(animation);
    free_batch(&animation->filling);
    free_batch(&animation->compressing);
    GifFreeMapObject(animation->colours);
    free(animation->first);
    free(animation->shown);
    free(animation->padded);
    free(animation->images.items);
    buffer_free(&animation->body);
    free(animation);
}
