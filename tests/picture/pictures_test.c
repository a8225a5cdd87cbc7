/* INCIMAGE, INCMASK and INCPALETTE, through the command line. */
#include "base/memory.h"
#include "tests/picture/drawing.h"
#include "tests/support/support.h"

#include <png.h>
#include <stdio.h>

static const struct png_form indexed = {PNG_COLOR_TYPE_PALETTE, 8, false};
static const struct png_form rgb = {PNG_COLOR_TYPE_RGB, 8, false};
static const struct png_form rgba = {PNG_COLOR_TYPE_RGB_ALPHA, 8, false};

static const uint32_t acorn_colours[] = {0x000000, 0xFF0000, 0x00FF00, 0xFFFF00,
                                         0x0000FF, 0xFF00FF, 0x00FFFF, 0xFFFFFF};

/* A SAM colour's three levels are all even or all odd, in sevenths. */
static const uint32_t sam_colours[] = {
    0x490092, 0xFF2424, 0x24FF6D, 0xDBDB00, 0x004949, 0xB6B6FF, 0x929292, 0x6D2424, 0xFFFFFF,
    0x000000, 0x00DB00, 0xFFB66D, 0x2424FF, 0x920049, 0x6DFFFF, 0xDB49DB, 0x499200,
};

#define INSERT_CHUNK(chunk, has_right_sum)                                                         \
    drawing_insert_chunk(chunk, sizeof(chunk) - 1, has_right_sum)

static const char *bytes_of(const char *machine, const char *source)
{
    test_write_text("a.asm", source);
    TWIN8(0, "build", "a.asm", "--machine", machine, "-o", "a.bin");
    return test_read_hex("a.bin");
}

static const char *error_of(const char *machine, const char *source)
{
    test_write_text("a.asm", source);
    return TWIN8(1, "build", "a.asm", "--machine", machine, "-o", "a.bin").err;
}

static const struct picture_mode {
    bool is_sam;
    int number;
    int width;
    int colour_count;
    int cell_height;
} modes[] = {
    {true, 1, 256, 16, 8}, {true, 2, 256, 16, 1}, {true, 3, 512, 4, 0},
    {true, 4, 256, 16, 0}, {false, 0, 640, 2, 0}, {false, 1, 320, 4, 0},
    {false, 2, 160, 8, 0}, {false, 4, 320, 2, 0}, {false, 5, 160, 4, 0},
};

static const struct picture_mode *const sam_mode_4 = &modes[3];
static const struct picture_mode *const bbc_mode_5 = &modes[8];

static const char sam_viewer[] = " org &8000\n"
                                 " dump &8000\n"
                                 " di\n"
                                 " ld a,(MODE - 1) * 32 + 2\n"
                                 " out (252),a\n"
                                 " ld hl,colours + 15\n"
                                 " ld bc,16 * 256 + 248\n"
                                 " otdr\n"
                                 " jr $\n"
                                 "colours: incpalette PICTURE, MODE\n"
                                 " dump 2,0\n"
                                 " incimage PICTURE, MODE\n";

static const char acorn_viewer[] = "ORG &1900\n"
                                   ".start LDX #0\n"
                                   ".vdu LDA codes,X : JSR &FFEE : INX : CPX #12 : BNE vdu\n"
                                   "LDX #load - colours - 1\n"
                                   ".colour LDA #19 : JSR &FFEE : TXA : JSR &FFEE\n"
                                   "LDA colours,X : JSR &FFEE\n"
                                   "LDA #0 : JSR &FFEE : JSR &FFEE : JSR &FFEE : DEX : BPL colour\n"
                                   "LDX #LO(load) : LDY #HI(load) : JSR &FFF7\n"
                                   ".stop JMP stop\n"
                                   ".codes EQUB 22, MODE, 23, 1, 0, 0, 0, 0, 0, 0, 0, 0\n"
                                   ".colours INCPALETTE PICTURE, MODE\n"
                                   ".load EQUS \"LOAD SCREEN\", 13\n"
                                   ".end\n"
                                   "ORG &3000 - (MODE > 3) * &2800\n"
                                   ".screen INCIMAGE PICTURE, MODE\n"
                                   "SAVE \"SCREEN\", screen, P%\n"
                                   "SAVE \"VIEW\", start, end\n";

static uint32_t scramble(uint32_t number)
{
    number = (number ^ number >> 16) * 0x45D9F3B;
    number = (number ^ number >> 16) * 0x45D9F3B;
    return number ^ number >> 16;
}

/* Each cell has a bank, and an ink and a paper from it. */
static uint8_t index_in_cell(const struct picture_mode *mode, int pixel)
{
    enum { CELL_WIDTH = 8, BANK_SIZE = 8 };
    int row = pixel / mode->width / mode->cell_height;
    int column = pixel % mode->width / CELL_WIDTH;
    uint32_t cell = scramble(row * mode->width + column);
    int bank = cell % 2;
    int ink = (cell >> 8) % BANK_SIZE;
    int paper = (cell >> 16) % BANK_SIZE;
    return bank * BANK_SIZE + (scramble(pixel) % 2 ? ink : paper);
}

/* The BBC's colours start at green, so that they are not the mode's usual ones. */
static struct drawing noise(const struct picture_mode *mode)
{
    const uint32_t *colours =
        mode->is_sam ? sam_colours : acorn_colours + (mode->colour_count < 8 ? 2 : 0);
    struct drawing drawing =
        drawing_blank(mode->width, mode->is_sam ? 192 : 256, colours, mode->colour_count);
    for (int i = 0; i < drawing.width * drawing.height; i++) {
        drawing.indices[i] = scramble(i) % mode->colour_count;
        if (mode->cell_height) {
            drawing.indices[i] = index_in_cell(mode, i);
        }
    }
    return drawing;
}

static void assert_shown(const struct picture_mode *mode, const char *path)
{
    test_write_text("view.asm", mode->is_sam ? sam_viewer : acorn_viewer);
    TWIN8(0, "run", "view.asm", "--machine", mode->is_sam ? "sam" : "bbc", "-D",
          test_printf("PICTURE=%s", path), "-D", test_printf("MODE=%d", mode->number), "--frames",
          "20", "--png", "shown.png");
    const char *difference = test_compare_pngs("shown.png", "large.png");
    ck_assert_msg(!difference, "mode %d, %s: %s", mode->number, path, difference);
}

START_TEST(every_mode_goes_from_png_through_the_simulator_to_the_same_png)
{
    const struct picture_mode *mode = &modes[_i];
    struct drawing drawing = noise(mode);
    drawing_save("indexed.png", drawing, indexed);
    drawing_save("rgb.png", drawing, rgb);
    drawing_save("large.png",
                 drawing_enlarge(drawing, mode->is_sam ? 512 : 640, 2 * drawing.height), rgb);

    assert_shown(mode, "indexed.png");
    assert_shown(mode, "rgb.png");
    ck_assert_int_eq(rename("shown.png", "screenshot.png"), 0);
    assert_shown(mode, "screenshot.png");
}
END_TEST

static const struct png_form forms[] = {
    {PNG_COLOR_TYPE_PALETTE, 2, false},    {PNG_COLOR_TYPE_PALETTE, 4, true},
    {PNG_COLOR_TYPE_GRAY, 2, true},        {PNG_COLOR_TYPE_GRAY, 8, false},
    {PNG_COLOR_TYPE_GRAY, 16, false},      {PNG_COLOR_TYPE_GRAY_ALPHA, 8, false},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 16, true}, {PNG_COLOR_TYPE_RGB, 8, true},
    {PNG_COLOR_TYPE_RGB, 16, false},       {PNG_COLOR_TYPE_RGB_ALPHA, 16, true},
};

START_TEST(every_kind_of_png_gives_the_same_bytes)
{
    static const uint32_t greys[] = {0x000000, 0x555555, 0xAAAAAA, 0xFFFFFF};
    drawing_save("p.png", drawing_sketch(4, "012332101133", greys, 4), forms[_i]);

    ck_assert_str_eq(bytes_of("bbc", "INCIMAGE \"p.png\", 1, 0, 0, 4, 3\n"), "35ca3f");
}
END_TEST

START_TEST(an_indexed_picture_keeps_its_indices_and_its_order_of_colours)
{
    drawing_save("p.png", drawing_sketch(4, "F3A0", sam_colours, 16), indexed);

    ck_assert_str_eq(bytes_of("sam", " incimage \"p.png\",4,0,0,4,1\n"), "f3a0");
    /* #490092 has the low red bit and the high blue bit; #FF2424 is bright red. */
    ck_assert_mem_eq(bytes_of("sam", " incpalette \"p.png\",4\n"), "122a", 4);
}
END_TEST

START_TEST(inexact_colours_take_the_places_of_the_usual_ones)
{
    static const uint32_t colours[] = {0xF0F0F0, 0xC80A05, 0x101010, 0xE6E614, 0xC3050A};
    drawing_save("p.png", drawing_sketch(4, "01234444", colours, 5), rgb);

    ck_assert_str_eq(bytes_of("bbc", "INCIMAGE \"p.png\",5,0,0,4,2 : INCPALETTE \"p.png\",5\n"),
                     "9c0f00010307");
}
END_TEST

START_TEST(a_sprite_is_zero_where_its_mask_lets_the_screen_through)
{
    static const uint32_t colours[] = {0x000000, 0xFF0000, CLEAR | 0x00FF00};
    static const char source[] = "INCIMAGE \"p.png\",2,1,0,3,2 : INCMASK \"p.png\",2,1,0,3,2\n";
    drawing_save("p.png", drawing_sketch(4, "01202121", colours, 3), _i ? indexed : rgba);

    ck_assert_str_eq(bytes_of("bbc", source), "0202000255555555");
}
END_TEST

START_TEST(without_transparency_entry_0_is_clear)
{
    drawing_save("p.png", drawing_sketch(3, "050", sam_colours, 16), indexed);

    ck_assert_str_eq(bytes_of("sam", " incmask \"p.png\",4,0,0,3,1\n"), "f0ff");
}
END_TEST

static const char mask_of_two[] = " incmask \"p.png\",4,0,0,2,1\n";

START_TEST(an_rgb_picture_may_name_one_colour_as_clear)
{
    drawing_save("p.png", drawing_sketch(2, "01", acorn_colours, 2), rgb);
    INSERT_CHUNK("tRNS\0\xFF\0\0\0\0", true);

    ck_assert_str_eq(bytes_of("sam", mask_of_two), "0f");
}
END_TEST

START_TEST(damaged_transparency_is_refused)
{
    drawing_save("p.png", drawing_sketch(2, "01", acorn_colours, 2), rgb);
    INSERT_CHUNK("tRNS\0\xFF\0\0\0\0", false);

    ASSERT_HAS(error_of("sam", mask_of_two), "tRNS");
}
END_TEST

START_TEST(gamma_and_damaged_or_empty_extras_change_nothing)
{
    drawing_save("p.png", drawing_sketch(2, "01", sam_colours, 2), rgb);
    const char *plain = bytes_of("sam", " incpalette \"p.png\",4\n");
    INSERT_CHUNK("gAMA\0\x01\x86\xA0", true);
    INSERT_CHUNK("zTXtTitle\0\0not deflate", false);
    INSERT_CHUNK("tRNS", true);

    ck_assert_str_eq(bytes_of("sam", " incpalette \"p.png\",4\n"), plain);
}
END_TEST

START_TEST(a_bbc_sprite_is_in_character_rows_and_the_last_may_be_short)
{
    struct drawing drawing = drawing_blank(16, 10, acorn_colours, 2);
    for (int y = 0; y < 10; y++) {
        drawing.indices[y * 16 + y % 8] = 1;
        drawing.indices[y * 16 + 15] = y >= 8;
    }
    drawing_save("p.png", drawing, indexed);

    ck_assert_str_eq(bytes_of("bbc", "INCIMAGE \"p.png\",4,0,0,16,10\n"),
                     "8040201008040201000000000000000080400101");
}
END_TEST

START_TEST(a_mode_2_sprite_has_its_attributes_after_its_pixels)
{
    drawing_save("p.png", drawing_sketch(8, "11115555AAAAAAA9", sam_colours, 16), indexed);

    ck_assert_str_eq(bytes_of("sam", " incimage \"p.png\",2,0,0,8,2\n"), "0ffe0d4a");
}
END_TEST

START_TEST(a_simcoupe_screenshot_loses_its_border)
{
    struct drawing view = drawing_blank(288, 240, sam_colours, 16);
    view.indices[24 * 288 + 16] = 7;
    view.indices[215 * 288 + 271] = 9;
    drawing_save("p.png", drawing_enlarge(view, 576, 480), indexed);

    const char *bytes = bytes_of("sam", " incimage \"p.png\",4\n");
    ck_assert_mem_eq(bytes, "70", 2);
    ck_assert_str_eq(bytes + 2 * 24575, "09");
}
END_TEST

START_TEST(too_many_colours_names_the_pixel)
{
    struct drawing drawing = drawing_sketch(3, "012345", acorn_colours, 8);
    drawing_save("rgb.png", drawing, rgb);
    drawing_save("indexed.png", drawing, indexed);

    ASSERT_HAS(error_of("bbc", "INCPALETTE \"rgb.png\", 1\n"),
               "a.asm:1:12: error: 'rgb.png': too many colours: mode 1 has 4, and pixel 1,1");
    ASSERT_HAS(error_of("bbc", "INCIMAGE \"indexed.png\", 1, 1, 0, 2, 2\n"),
               "pixel 1,1 has index 4");
}
END_TEST

START_TEST(an_attribute_clash_names_the_pixel)
{
    struct drawing drawing = drawing_blank(256, 192, sam_colours, 16);
    drawing.indices[16 * 256 + 40] = 1;
    drawing.indices[23 * 256 + 47] = 2;
    drawing.indices[100 * 256 + 9] = 8;
    drawing_save("p.png", drawing, indexed);

    ASSERT_HAS(error_of("sam", " incimage \"p.png\",1\n"), "pixel 47,23 is a third colour");
    ASSERT_HAS(error_of("sam", " incimage \"p.png\",2\n"), "pixel 9,100 mixes entries");
}
END_TEST

START_TEST(a_colour_is_put_in_both_banks_if_there_is_room)
{
    struct drawing drawing = drawing_blank(8, 15, sam_colours, 16);
    for (int y = 0; y < 15; y++) {
        drawing.indices[y * 8] = y + 1;
    }
    drawing_save("sixteen.png", drawing, rgb);
    drawing.height--;
    drawing_save("fifteen.png", drawing, rgb);

    ck_assert_uint_eq(strlen(bytes_of("sam", " incimage \"fifteen.png\",2,0,0,8,14\n")), 2 * 28);
    ASSERT_HAS(error_of("sam", " incpalette \"sixteen.png\",2\n"), "the cell at pixel 0,7");
}
END_TEST

START_TEST(a_wrong_size_is_refused)
{
    struct drawing doubled = drawing_blank(512, 384, sam_colours, 16);
    doubled.indices[7 * 512 + 301] = 1;
    drawing_save("doubled.png", doubled, rgb);
    drawing_save("small.png", drawing_blank(255, 192, sam_colours, 16), indexed);

    ASSERT_HAS(error_of("sam", " incimage \"doubled.png\",4\n"), "pixel 301,7 differs");
    ASSERT_HAS(error_of("sam", " incimage \"small.png\",4\n"),
               "it is 255 by 192, and mode 4 is 256 by 192");
    ASSERT_HAS(error_of("sam", " incmask \"small.png\",4,250,0,8,8\n"), "reaches pixel 257,7");
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    ASSERT_HAS(error_of("bbc", "INCIMAGE \"p.png\", 7\n"), "must be 0, 1, 2, 4 or 5, not 7");
    ASSERT_HAS(error_of("sam", " incimage \"p.png\",4,0,0\n"), "x, y, width, height");
    ASSERT_HAS(error_of("sam", " incimage \"p.png\",4,0,0,0,8\n"), "the width");
    ASSERT_HAS(error_of("sam", " incimage \"p.png\",4\n"), "cannot find 'p.png'");
    ASSERT_HAS(error_of("sam", " incimage \"a.asm\",4\n"), "it is not a PNG");
}
END_TEST

START_TEST(a_damaged_png_is_refused)
{
    drawing_save("p.png", noise(sam_mode_4), indexed);
    struct test_file whole = test_read("p.png");
    static const size_t lengths[] = {8, 20, 60, 2000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        test_write("p.png", whole.bytes, lengths[i]);
        ASSERT_HAS(error_of("sam", " incimage \"p.png\",4\n"), "damaged: it ends too soon");
    }
    uint8_t *changed = memcpy(test_alloc(whole.length), whole.bytes, whole.length);
    changed[whole.length / 2] ^= 1;
    test_write("p.png", changed, whole.length);
    ASSERT_HAS(error_of("sam", " incimage \"p.png\",4\n"), "the PNG is damaged");
}
END_TEST

START_TEST(a_huge_png_is_refused_before_it_is_read)
{
    FILE *file = fopen("p.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 100000, 100000, 8, PNG_COLOR_TYPE_RGB, 0, 0, 0);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", NULL, 0);
    png_destroy_write_struct(&png, &info);
    fclose(file);

    ASSERT_HAS(error_of("sam", " incimage \"p.png\",4\n"), "100000 by 100000, over the limit");
}
END_TEST

START_TEST(old_sources_keep_their_meaning)
{
    ck_assert_str_eq(bytes_of("bbc",
                              "MASK=&70:IMAGE=&71:PALETTE=&72:X1=1\n"
                              "INCMASK:INCIMAGE,X:INCPALETTE+1:INCMASK OR 4:INCMASK ORX1,X\n"),
                     "e670f671e673e674f671");
    ck_assert_str_eq(bytes_of("bbc", "MACRO INCIMAGE a\nEQUS a\nENDMACRO\nINCIMAGE \"A\"\n"), "41");
    ck_assert_str_eq(bytes_of("sam", " org &8000\nincmask ld a,1\nincimage\n jp incimage\n"),
                     "3e01c30280");
    ck_assert_str_eq(bytes_of("sam", "incmask: macro\n db \\0\n endm\n incmask 5\n"), "05");
}
END_TEST

START_TEST(a_name_may_start_like_an_operator)
{
    drawing_save("p.png", drawing_blank(1, 1, acorn_colours, 2), indexed);

    ck_assert_str_eq(bytes_of("bbc", "original = \"p.png\"\nINCPALETTE original, 0\n"), "0001");
}
END_TEST

START_TEST(the_sand_demo_pours_the_users_picture)
{
    struct drawing drawing = noise(bbc_mode_5);
    drawing_save("p.png", drawing, rgb);
    drawing_save("large.png", drawing_enlarge(drawing, 640, 512), rgb);

    TWIN8(0, "run", test_source_path("examples/demo5/demo5.6502"), "-D", "PICTURE=p.png",
          "--frames", "1200", "--png", "shown.png");
    ck_assert_pstr_eq(test_compare_pngs("shown.png", "large.png"), NULL);
}
END_TEST

/*
 * The first step has the logo at its full height, about the middle line. The name is that of the
 * demo's own logo, which must not be found instead.
 */
START_TEST(the_spin_demo_turns_the_users_picture)
{
    enum { LOGO_LINES = 50, FIRST_LINE = 71 };
    struct drawing drawing = noise(sam_mode_4);
    drawing.height = LOGO_LINES;
    drawing_save("logo.png", drawing, indexed);

    TWIN8(0, "run", test_source_path("examples/spin/spin.z80s"), "-D", "PICTURE=\"logo.png\"",
          "--until", "drawn:2", "--png", "shown.png");
    struct test_picture shown = test_read_png("shown.png");
    int wrong_count = 0;
    for (int i = 0; i < 256 * LOGO_LINES; i++) {
        uint32_t colour = shown.pixels[2 * (FIRST_LINE + i / 256) * shown.width + 2 * (i % 256)];
        wrong_count += colour != sam_colours[drawing.indices[i]];
    }
    ck_assert_int_eq(wrong_count, 0);
}
END_TEST

static const char sam_screen_viewer[] = " org &8000\n"
                                        " dump &8000\n"
                                        " ld a,(MODE - 1) * 32 + 2\n"
                                        " out (252),a\n"
                                        " jr $\n"
                                        " dump 2,0\n"
                                        " incbin \"screen.bin\"\n";

static const char acorn_screen_viewer[] =
    "ORG &1900\n"
    ".start LDX #0\n"
    ".vdu LDA codes,X : JSR &FFEE : INX : CPX #12 : BNE vdu\n"
    "LDX #LO(load) : LDY #HI(load) : JSR &FFF7\n"
    ".stop JMP stop\n"
    ".codes EQUB 22, MODE, 23, 1, 0, 0, 0, 0, 0, 0, 0, 0\n"
    ".load EQUS \"LOAD SCREEN\", 13\n"
    "SAVE \"VIEW\", start, P%\n"
    "PUTFILE \"screen.bin\", \"SCREEN\", &3000 - (MODE > 3) * &2800\n";

/* A screenshot lists only the colours that it shows, so each round leaves some entries out. */
static uint8_t entry_in_round(const struct picture_mode *mode, int round, int entry)
{
    int highest = mode->colour_count - 1;
    switch (round) {
    case 0:
        return entry == 8 ? 9 : entry; /* the SAM's entry 8 is a second black */
    case 1:
        return entry | 1;
    default:
        return entry > highest / 2 ? highest : highest / 2;
    }
}

START_TEST(a_screenshot_gives_back_the_bytes_that_drew_it)
{
    const struct picture_mode *mode = &modes[_i];
    const char *machine = mode->is_sam ? "sam" : "bbc";
    const char *source = test_printf(" INCIMAGE \"p.png\", %d\n", mode->number);
    test_write_text("view.asm", mode->is_sam ? sam_screen_viewer : acorn_screen_viewer);
    for (int round = 0; round < 3; round++) {
        struct drawing drawing = noise(mode);
        for (int i = 0; i < drawing.width * drawing.height; i++) {
            drawing.indices[i] = entry_in_round(mode, round, drawing.indices[i]);
        }
        drawing_save("p.png", drawing, indexed);
        const char *drawn = bytes_of(machine, source);
        ck_assert_int_eq(rename("a.bin", "screen.bin"), 0);
        TWIN8(0, "run", "view.asm", "--machine", machine, "-D",
              test_printf("MODE=%d", mode->number), "--frames", "20", "--png", "p.png");
        ck_assert_msg(strcmp(bytes_of(machine, source), drawn) == 0, "%s mode %d, round %d",
                      machine, mode->number, round);
    }
}
END_TEST

/* After its call for mode 3, ROM 3.0 has 0, 17, 34 and 127 (white) in the palette. */
START_TEST(a_mode_3_screenshot_may_have_the_roms_colours)
{
    static const uint32_t black_and_white[] = {0x000000, 0xFFFFFF};
    drawing_save("p.png", drawing_enlarge(drawing_sketch(2, "10", black_and_white, 2), 512, 384),
                 indexed);

    ck_assert_mem_eq(bytes_of("sam", " incimage \"p.png\",3\n"), "ff", 2);
    ck_assert_str_eq(bytes_of("sam", " incpalette \"p.png\",3\n"), "0011227f");
}
END_TEST

START_TEST(a_stray_pixel_is_named_on_either_side_of_its_pair)
{
    struct drawing sheet =
        drawing_enlarge(drawing_sketch(4, "01231230", acorn_colours, 8), 320, 256);
    sheet.indices[200 * 320 + 300] = 5;
    sheet.indices[210 * 320 + 11] = 5;
    drawing_save("p.png", sheet, _i ? rgb : indexed);

    ASSERT_HAS(error_of("bbc", "INCMASK \"p.png\", 2, 0, 0, 8, 1\n"), "pixel 300,200 differs");
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_mode_goes_from_png_through_the_simulator_to_the_same_png, 0,
                        COUNT_OF(modes));
    tcase_add_loop_test(tests, every_kind_of_png_gives_the_same_bytes, 0, COUNT_OF(forms));
    tcase_add_loop_test(tests, a_sprite_is_zero_where_its_mask_lets_the_screen_through, 0, 2);
    tcase_add_test(tests, an_indexed_picture_keeps_its_indices_and_its_order_of_colours);
    tcase_add_test(tests, inexact_colours_take_the_places_of_the_usual_ones);
    tcase_add_test(tests, without_transparency_entry_0_is_clear);
    tcase_add_test(tests, a_bbc_sprite_is_in_character_rows_and_the_last_may_be_short);
    tcase_add_test(tests, a_mode_2_sprite_has_its_attributes_after_its_pixels);
    tcase_add_test(tests, a_simcoupe_screenshot_loses_its_border);
    tcase_add_test(tests, an_rgb_picture_may_name_one_colour_as_clear);
    tcase_add_test(tests, damaged_transparency_is_refused);
    tcase_add_test(tests, gamma_and_damaged_or_empty_extras_change_nothing);
    tcase_add_test(tests, too_many_colours_names_the_pixel);
    tcase_add_test(tests, an_attribute_clash_names_the_pixel);
    tcase_add_test(tests, a_colour_is_put_in_both_banks_if_there_is_room);
    tcase_add_test(tests, a_wrong_size_is_refused);
    tcase_add_test(tests, bad_arguments_are_refused);
    tcase_add_test(tests, a_damaged_png_is_refused);
    tcase_add_test(tests, a_huge_png_is_refused_before_it_is_read);
    tcase_add_test(tests, old_sources_keep_their_meaning);
    tcase_add_test(tests, a_name_may_start_like_an_operator);
    tcase_add_test(tests, the_sand_demo_pours_the_users_picture);
    tcase_add_test(tests, the_spin_demo_turns_the_users_picture);
    tcase_add_loop_test(tests, a_screenshot_gives_back_the_bytes_that_drew_it, 0, COUNT_OF(modes));
    tcase_add_test(tests, a_mode_3_screenshot_may_have_the_roms_colours);
    tcase_add_loop_test(tests, a_stray_pixel_is_named_on_either_side_of_its_pair, 0, 2);
    return "pictures";
}
