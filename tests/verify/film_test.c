/* --png and --gif. A GIF is played back here, as a viewer would. */
#include "tests/support/support.h"

#include "base/memory.h"
#include "verify/media/animation.h"

#include <gif_lib.h>

struct playback {
    int count;
    struct test_picture *pictures;
    int *delays;
    int duration; /* in hundredths of a second */
};

static void paint(const GifFileType *gif, const SavedImage *image, int transparent,
                  uint32_t *pixels)
{
    const GifImageDesc *area = &image->ImageDesc;
    ck_assert(area->Left + area->Width <= gif->SWidth && area->Top + area->Height <= gif->SHeight);
    for (int i = 0; i < area->Width * area->Height; i++) {
        if (image->RasterBits[i] != transparent) {
            GifColorType colour = gif->SColorMap->Colors[image->RasterBits[i]];
            pixels[(area->Top + i / area->Width) * gif->SWidth + area->Left + i % area->Width] =
                colour.Red << 16 | colour.Green << 8 | colour.Blue;
        }
    }
}

/* A pixel that no image has painted is no colour at all. */
static struct playback play(const char *path)
{
    GifFileType *gif = DGifOpenFileName(path, NULL);
    ck_assert(gif && DGifSlurp(gif) == GIF_OK);
    struct playback playback = {
        .count = gif->ImageCount,
        .pictures = test_alloc(gif->ImageCount * sizeof *playback.pictures),
        .delays = test_alloc(gif->ImageCount * sizeof *playback.delays),
    };
    size_t size = sizeof(uint32_t) * gif->SWidth * gif->SHeight;
    const uint32_t *shown = memset(test_alloc(size), 0xFF, size);
    for (int i = 0; i < gif->ImageCount; i++) {
        GraphicsControlBlock control;
        ck_assert_int_eq(DGifSavedExtensionToGCB(gif, i, &control), GIF_OK);
        ck_assert_int_eq(control.DisposalMode, DISPOSE_DO_NOT);
        uint32_t *pixels = memcpy(test_alloc(size), shown, size);
        paint(gif, &gif->SavedImages[i], control.TransparentColor, pixels);
        playback.pictures[i] = (struct test_picture){gif->SWidth, gif->SHeight, pixels};
        playback.delays[i] = control.DelayTime;
        playback.duration += control.DelayTime;
        shown = pixels;
    }
    ck_assert_int_eq(DGifCloseFile(gif, NULL), GIF_OK);
    return playback;
}

static void assert_same(struct test_picture a, struct test_picture b)
{
    ck_assert_int_eq(a.width, b.width);
    ck_assert_int_eq(a.height, b.height);
    ck_assert(memcmp(a.pixels, b.pixels, sizeof *a.pixels * a.width * a.height) == 0);
}

/* At each frame interrupt, unless SPACE is down, paints the next byte of the top line white. */
static const char painter[] = "  org &8000\n"
                              "  di\n"
                              "  ld a,&24\n"
                              "  out (250),a\n"
                              "  ld a,&64\n"
                              "  out (252),a\n"
                              "  ld bc,&00f8\n"
                              "  xor a\n"
                              "  out (c),a\n"
                              "  ld b,15\n"
                              "  ld a,127\n"
                              "  out (c),a\n"
                              "  ld hl,0\n"
                              "wait: in a,(249)\n"
                              "  and 8\n"
                              "  jr nz,wait\n"
                              "  ld b,20\n"
                              "pause: djnz pause\n"
                              "  ld a,&7f\n"
                              "  in a,(254)\n"
                              "  rra\n"
                              "  jr nc,wait\n"
                              "paint: ld (hl),255\n"
                              "  inc hl\n"
                              "  jr wait\n";

/* A byte is two of the SAM's pixels, which are four of the picture's on each of two rows. */
static int painted_bytes(struct test_picture picture)
{
    int count = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        count += picture.pixels[i] == 0xFFFFFF;
    }
    ck_assert_int_eq(count % 8, 0);
    return count / 8;
}

START_TEST(png_is_the_last_whole_frame)
{
    int arrival = _i * 67 + 2;
    test_write_text("a.z80s", painter);
    TWIN8(0, "run", "a.z80s", "--until", test_printf("paint:%d", arrival), "--png", "a.png");
    struct test_picture picture = test_read_png("a.png");
    ck_assert_int_eq(picture.width, 512);
    ck_assert_int_eq(picture.height, 384);
    ck_assert_int_eq(painted_bytes(picture), arrival - 1);
}
END_TEST

START_TEST(png_is_right_at_every_distance_from_a_snapshot)
{
    test_write_text("a.z80s", painter);
    TWIN8(0, "build", "a.z80s");
    for (int frames = 65; frames <= 130; frames++) {
        TWIN8(0, "run", "a.dsk", "--frames", test_printf("%d", frames), "--png", "a.png");
        ck_assert_int_eq(painted_bytes(test_read_png("a.png")), frames - 1);
    }
}
END_TEST

START_TEST(replay_presses_the_same_keys)
{
    test_write_text("a.z80s", painter);
    TWIN8(0, "run", "a.z80s", "--frames", "200", "--png", "a.png", "--key", "SPACE@0+3", "--key",
          "SPACE@90+100", "--key", "SPACE@197+1");
    ck_assert_int_eq(painted_bytes(test_read_png("a.png")), 199 - 2 - 100 - 1);
}
END_TEST

START_TEST(border_surrounds_the_display)
{
    test_write_text("a.z80s", painter);
    TWIN8(0, "run", "a.z80s", "--frames", "9", "--border", "--png", "a.png", "--gif", "a.gif");
    struct test_picture picture = test_read_png("a.png");
    ck_assert_int_gt(picture.width, 512);
    ck_assert_int_gt(picture.height, 384);
    struct playback playback = play("a.gif");
    assert_same(playback.pictures[playback.count - 1], picture);
}
END_TEST

START_TEST(gif_has_each_frame_of_the_counted_stretch_for_its_time)
{
    test_write_text("a.z80s", painter);
    TWIN8(0, "run", "a.z80s", "--from", "paint:70", "--frames", "90", "--key", "SPACE@75+10",
          "--gif", "a.gif");
    struct playback playback = play("a.gif");
    ck_assert_int_eq(playback.count, 10);
    for (int i = 0; i < playback.count; i++) {
        ck_assert_int_eq(painted_bytes(playback.pictures[i]), 70 + i);
        ck_assert_int_eq(playback.delays[i], i == 4 ? 22 : 2);
    }
    ck_assert_uint_lt(test_read("a.gif").length, 3000);
}
END_TEST

START_TEST(run_that_stops_at_once_still_has_pictures)
{
    test_write_text("a.6502", "ORG &2000\n.start JMP start\nSAVE \"CODE\", start, P%\n");
    TWIN8(0, "run", "a.6502", "--cycles", "0", "--png", "a.png", "--gif", "a.gif", "--raster",
          "b.png", "--profile", "--profile=c");
    ck_assert_int_eq(test_read_png("a.png").width, 640);
    ck_assert_int_eq(play("a.gif").count, 1);
}
END_TEST

static const char *const leavers[][2] = {
    {"a.6502", "ORG &2000\n.start LDA #22 : JSR &FFEE : LDA #4 : JSR &FFEE\n"
               "LDA #10 : STA &FE00 : LDA #32 : STA &FE01\n"
               "LDA #&C0 : STA &7000 : RTS\nSAVE \"CODE\", start, P%\n"},
    {"a.z80s", "  org &8000\n  di\n  ld a,&62\n  out (252),a\n"
               "  ld bc,&0ff8\n  ld a,127\n  out (c),a\n  ld a,255\n  ld (&c000),a\n  ret\n"},
};

START_TEST(pictures_show_what_a_program_drew_just_before_it_returned)
{
    test_write_text(leavers[_i][0], leavers[_i][1]);
    TWIN8(0, "run", leavers[_i][0], "--png", "a.png", "--gif", "a.gif");
    ck_assert_int_eq(painted_bytes(test_read_png("a.png")), 1);
    struct playback playback = play("a.gif");
    ck_assert_int_eq(painted_bytes(playback.pictures[playback.count - 1]), 1);
}
END_TEST

enum { WIDTH = 12, HEIGHT = 10, SAM_SECOND = 6000000, SAM_FRAME = 119808 };

static const uint32_t palette[] = {0xFF0000, 0x000000, 0x00FF00, 0x0000FF};

static struct machine_frame frame_of(const uint8_t *pixels, int left, int top, int width,
                                     int height)
{
    return (struct machine_frame){
        .pixels = pixels,
        .width = WIDTH,
        .height = HEIGHT,
        .display = {left, top, width, height},
        .row_repeat = 2,
        .palette = palette,
        .palette_size = COUNT_OF(palette),
    };
}

static struct playback finish(struct animation *animation)
{
    struct buffer gif = {0};
    animation_write(animation, &gif);
    animation_free(animation);
    test_write("a.gif", gif.bytes, gif.length);
    buffer_free(&gif);
    return play("a.gif");
}

static uint32_t colour_at(const struct machine_frame *frame, int x, int y)
{
    bool is_displayed = x >= frame->display.left && y >= frame->display.top &&
                        x < frame->display.left + frame->display.width &&
                        y < frame->display.top + frame->display.height;
    return is_displayed ? palette[frame->pixels[y * WIDTH + x]] : 0;
}

START_TEST(gif_is_the_box_round_a_display_that_moves)
{
    uint8_t pixels[4][WIDTH * HEIGHT];
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i % 4][i / 4] = i * i / 7 % COUNT_OF(palette);
    }
    const struct machine_frame frames[] = {
        frame_of(pixels[0], 4, 4, 3, 3),
        frame_of(pixels[1], 1, 3, 8, 3),
        frame_of(pixels[2], 0, 0, 0, 0),
        frame_of(pixels[3], 3, 2, 7, 7),
    };
    struct animation *animation = animation_create(SAM_SECOND, false);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        animation_add_frame(animation, &frames[i]);
        animation_wait(animation, SAM_FRAME);
    }
    struct playback playback = finish(animation);
    ck_assert_int_eq(playback.count, COUNT_OF(frames));
    for (int i = 0; i < playback.count; i++) {
        uint32_t expected[9 * 14];
        for (size_t at = 0; at < COUNT_OF(expected); at++) {
            expected[at] = colour_at(&frames[i], 1 + at % 9, 2 + at / 9 / 2);
        }
        assert_same(playback.pictures[i], (struct test_picture){9, 14, expected});
    }
}
END_TEST

/* Enough pixels for several batches, which other threads compress. */
START_TEST(gif_keeps_many_large_images_in_order)
{
    enum { SIDE = 400, SIZE = SIDE * SIDE, FRAMES = 45 };
    uint8_t *pixels = test_alloc(SIZE);
    struct machine_frame frame = frame_of(pixels, 0, 0, SIDE, SIDE);
    frame.width = SIDE;
    frame.height = SIDE;
    frame.row_repeat = 1;
    struct animation *animation = animation_create(SAM_SECOND, false);
    for (int i = 0; i < FRAMES; i++) {
        for (int at = 0; at < SIZE; at++) {
            pixels[at] = (at / (i + 1) + i) % COUNT_OF(palette);
        }
        animation_add_frame(animation, &frame);
        animation_wait(animation, SAM_FRAME);
    }
    struct playback playback = finish(animation);
    ck_assert_int_eq(playback.count, FRAMES);
    int wrong = 0;
    for (int i = 0; i < FRAMES; i++) {
        for (int at = 0; at < SIZE; at++) {
            uint32_t colour = palette[(at / (i + 1) + i) % COUNT_OF(palette)];
            wrong += playback.pictures[i].pixels[at] != colour;
        }
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

/* The SAM's frame is a little under a fiftieth of a second, and a GIF's delay has 16 bits. */
START_TEST(gif_keeps_time_without_delays_that_viewers_mistreat)
{
    enum { MOVING = 2000, STILL = 48000 };
    uint8_t pixels[WIDTH * HEIGHT] = {0};
    struct machine_frame frame = frame_of(pixels, 0, 0, 2, 2);
    struct animation *animation = animation_create(SAM_SECOND, false);
    for (int i = 0; i < MOVING + STILL; i++) {
        pixels[0] = i < MOVING ? i % 2 : 2;
        animation_add_frame(animation, &frame);
        animation_wait(animation, SAM_FRAME);
    }
    struct playback playback = finish(animation);
    ck_assert_int_eq(playback.duration, (MOVING + STILL) * (100LL * SAM_FRAME) / SAM_SECOND);
    for (int i = 0; i < MOVING; i++) {
        ck_assert_int_eq(playback.delays[i], 2);
    }
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, png_is_the_last_whole_frame, 0, 4);
    tcase_add_test(tests, png_is_right_at_every_distance_from_a_snapshot);
    tcase_add_test(tests, replay_presses_the_same_keys);
    tcase_add_test(tests, border_surrounds_the_display);
    tcase_add_test(tests, gif_has_each_frame_of_the_counted_stretch_for_its_time);
    tcase_add_test(tests, run_that_stops_at_once_still_has_pictures);
    tcase_add_test(tests, gif_is_the_box_round_a_display_that_moves);
    tcase_add_test(tests, gif_keeps_many_large_images_in_order);
    tcase_add_test(tests, gif_keeps_time_without_delays_that_viewers_mistreat);
    tcase_add_loop_test(tests, pictures_show_what_a_program_drew_just_before_it_returned, 0,
                        COUNT_OF(leavers));
    return "film";
}
