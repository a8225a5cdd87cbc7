/* The chips of the Acorn machines, each by itself. */
#include "sim/chips/crtc6845.h"
#include "sim/chips/electron_ula.h"
#include "sim/chips/saa5050.h"
#include "sim/chips/via6522.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <string.h>

START_TEST(t1_counts_through_ffff_and_reloads)
{
    static const uint8_t counts[] = {2, 1, 0, 0xFF, 2, 1};
    struct via via;
    via_init(&via);
    via_write(&via, VIA_T1_LOW, 2);
    via_write(&via, VIA_T1_HIGH, 0);
    for (int tick = 1; tick <= 6; tick++) {
        via_run_to(&via, tick);
        ck_assert_uint_eq(via_read(&via, VIA_IFR), tick == 4 || tick == 5 ? 0x40 : 0);
        ck_assert_uint_eq(via_read(&via, VIA_T1_LOW), counts[tick - 1]);
    }
}
END_TEST

START_TEST(t2_counts_pulses_on_pb6)
{
    struct via via;
    via_init(&via);
    via_write(&via, VIA_ACR, 0x20);
    via_write(&via, VIA_DDRB, 0x40);
    via_write(&via, VIA_T2_LOW, 3);
    via_write(&via, VIA_T2_HIGH, 0);
    for (int pulse = 1; pulse <= 3; pulse++) {
        via_run_to(&via, 100 * pulse);
        ck_assert_uint_eq(via_read(&via, VIA_IFR), 0);
        via_write(&via, VIA_PORT_B, 0x40);
        via_write(&via, VIA_PORT_B, 0);
    }
    ck_assert_uint_eq(via_read(&via, VIA_IFR), 0x20);
}
END_TEST

/* The data sheet's rates: a bit takes two ticks, or two time-outs of T2's low byte. */
START_TEST(the_shift_register_moves_eight_bits_and_sets_its_flag)
{
    static const struct {
        uint8_t acr;
        unsigned bit_ticks;
        uint8_t after_three_bits;
        uint8_t at_end;
    } modes[] = {
        {0x04, 2 * (5 + 2), 0x0F, 0xFF},
        {0x08, 2, 0x0F, 0xFF},
        {0x14, 2 * (5 + 2), 0x0E, 0xC1},
        {0x18, 2, 0x0E, 0xC1},
    };
    struct via via;
    via_init(&via);
    via_write(&via, VIA_T2_LOW, 5);
    via_write(&via, VIA_ACR, modes[_i].acr);
    via_write(&via, VIA_IER, 0x84);
    via_write(&via, VIA_SHIFT, 0xC1);
    via_run_to(&via, 3 * modes[_i].bit_ticks + 1);
    ck_assert_uint_eq(via.shifter.value, modes[_i].after_three_bits);
    via_run_to(&via, 8 * modes[_i].bit_ticks - 1);
    ck_assert(!via_irq(&via));
    via_run_to(&via, 8 * modes[_i].bit_ticks + 2);
    ck_assert(via_irq(&via));
    via_run_to(&via, 1000);
    ck_assert_uint_eq(via_read(&via, VIA_SHIFT), modes[_i].at_end);
    ck_assert(!via_irq(&via));
}
END_TEST

START_TEST(a_free_running_shift_sets_no_flag_and_cb1_can_be_the_clock)
{
    struct via via;
    via_init(&via);
    via_write(&via, VIA_T2_LOW, 0);
    via_write(&via, VIA_ACR, 0x10);
    via_write(&via, VIA_SHIFT, 1);
    via_run_to(&via, 4 * (8 * 1000 + 3) + 2);
    ck_assert_uint_eq(via_read(&via, VIA_IFR), 0);
    ck_assert_uint_eq(via_read(&via, VIA_SHIFT), 8);

    via_write(&via, VIA_ACR, 0x0C);
    via_write(&via, VIA_SHIFT, 0);
    for (int pulse = 1; pulse <= 8; pulse++) {
        via_set_control1(&via, VIA_B, true);
        via_set_control1(&via, VIA_B, false);
        ck_assert_uint_eq(via_read(&via, VIA_IFR) & 0x04, pulse == 8 ? 0x04 : 0);
    }
}
END_TEST

/* Counts are kept short, so that the timers expire often. */
static unsigned via_value_limit(enum via_register reg)
{
    if (reg < VIA_T1_LOW || reg > VIA_T2_HIGH) {
        return 256;
    }
    bool is_high_byte = reg % 2;
    return is_high_byte ? 1 : 12;
}

START_TEST(a_via_that_catches_up_equals_one_run_tick_by_tick)
{
    uint32_t seed = 1;
    struct via lazy;
    via_init(&lazy);
    struct via eager = lazy;
    for (int i = 0; i < 20000; i++) {
        uint64_t tick = lazy.tick + 1 + random_below(&seed, 30);
        uint64_t promise = via_irq(&lazy) ? 0 : via_next_irq_tick(&lazy);
        while (eager.tick < tick) {
            via_run_to(&eager, eager.tick + 1);
            if (eager.tick < promise && via_irq(&eager)) {
                ck_abort_msg("an IRQ came early at access %d", i);
            }
        }
        via_run_to(&lazy, tick);
        enum via_register reg = random_below(&seed, VIA_REGISTER_COUNT);
        uint8_t value = random_below(&seed, via_value_limit(reg));
        if (random_below(&seed, 2)) {
            via_write(&lazy, reg, value);
            via_write(&eager, reg, value);
        } else if (via_read(&lazy, reg) != via_read(&eager, reg)) {
            ck_abort_msg("register %d differs at access %d", reg, i);
        }
    }
}
END_TEST

static void set_register(struct crtc *crtc, unsigned reg, uint8_t value)
{
    crtc_select(crtc, reg);
    crtc_write(crtc, value);
}

static unsigned characters_to_next_vsync(struct crtc *crtc)
{
    unsigned count = 0;
    do {
        count += crtc_skip(crtc, 100000);
    } while (!crtc->vsync);
    return count;
}

START_TEST(a_field_is_312_lines_or_312_and_a_half)
{
    const uint8_t mode_1[] = {127, 80, 98, 0x28, 38, 0, 32, 35, _i, 7};
    struct crtc crtc = {0};
    for (unsigned reg = 0; reg < sizeof mode_1; reg++) {
        set_register(&crtc, reg, mode_1[reg]);
    }
    characters_to_next_vsync(&crtc);
    unsigned first = characters_to_next_vsync(&crtc);
    unsigned second = characters_to_next_vsync(&crtc);
    ck_assert_uint_eq(first + second, (_i ? 625 : 624) * 128);
    ck_assert_uint_le(first > second ? first - second : second - first, 2);
}
END_TEST

/* beebjit does the same, and the mode4+7 disc in its tests depends on it. */
START_TEST(each_part_of_a_late_field_gets_the_interlace_line)
{
    const uint8_t mode_4[] = {63, 40, 49, 0x24, 38, 0, 32, 35, 1, 7};
    struct crtc crtc = {0};
    for (unsigned reg = 0; reg < sizeof mode_4; reg++) {
        set_register(&crtc, reg, mode_4[reg]);
    }
    for (int field = 0; field < 2 + _i; field++) {
        characters_to_next_vsync(&crtc);
    }
    bool is_late = crtc.column > 1;
    while (crtc.row != 0) {
        crtc_skip(&crtc, 1);
    }
    set_register(&crtc, CRTC_LAST_ROW, 3);
    crtc_skip(&crtc, 10 * (4 * 8 + is_late) * 64);
    ck_assert_uint_eq(crtc.row, 0);
    ck_assert_uint_eq(crtc.raster, 0);
}
END_TEST

static bool same_counters(const struct crtc *a, const struct crtc *b)
{
    return a->column == b->column && a->raster == b->raster && a->row == b->row &&
           a->address == b->address && a->next_row_address == b->next_row_address &&
           a->vsync == b->vsync && a->fields == b->fields && a->stage == b->stage &&
           a->shows_rows == b->shows_rows && a->has_early_edge == b->has_early_edge;
}

/* Returns false unless the span is what single characters give. */
static bool span_is_uniform(struct crtc_span span, struct crtc *single)
{
    bool is_uniform = true;
    for (unsigned i = 0; i < span.length; i++) {
        struct crtc_span one;
        crtc_scan(single, 1, &one);
        is_uniform &= one.address == ((span.address + i) & CRTC_ADDRESS_MASK) &&
                      one.raster == span.raster && one.is_shown == span.is_shown &&
                      one.starts_hsync == (span.starts_hsync && i == 0);
    }
    return is_uniform;
}

static bool keeps_vsync(struct crtc crtc, unsigned characters)
{
    bool vsync = crtc.vsync;
    return crtc_skip(&crtc, characters) == characters && crtc.vsync == vsync;
}

START_TEST(skipping_and_scanning_equal_single_characters)
{
    static const uint8_t limits[] = {24, 24, 24, 255, 6, 4, 8, 8, 255, 6, 128, 8, 64, 255};
    uint32_t seed = 2;
    struct crtc single = {0};
    struct crtc scanned = {0};
    struct crtc skipped = {0};
    for (int i = 0; i < 10000; i++) {
        unsigned reg = random_below(&seed, sizeof limits);
        uint8_t value = random_below(&seed, limits[reg]);
        set_register(&single, reg, value);
        set_register(&scanned, reg, value);
        set_register(&skipped, reg, value);

        unsigned count = 1 + random_below(&seed, i % 4 ? 40 : 3000);
        bool is_same = keeps_vsync(single, crtc_steady_characters(&single));
        for (unsigned done = 0; done < count;) {
            done += crtc_skip(&skipped, count - done);
        }
        for (unsigned done = 0; done < count;) {
            struct crtc_span span;
            crtc_scan(&scanned, count - done, &span);
            is_same &= span_is_uniform(span, &single);
            done += span.length;
        }
        if (!is_same || !same_counters(&single, &scanned) || !same_counters(&single, &skipped)) {
            ck_abort_msg("they differ after write %d", i);
        }
    }
}
END_TEST

/* The colours of the left and right edges of each cell in one line, as digits. */
static const char *edges_of(struct saa5050 *chip, const char *bytes, char *text)
{
    size_t length = 0;
    for (; *bytes; bytes++) {
        uint8_t pixels[SAA5050_CELL_WIDTH];
        saa5050_draw(chip, (const uint8_t *)bytes, 1, pixels);
        text[length++] = '0' + pixels[0];
        text[length++] = '0' + pixels[SAA5050_CELL_WIDTH - 1];
    }
    text[length] = '\0';
    saa5050_end_line(chip);
    return text;
}

START_TEST(teletext_codes_act_in_their_cell_or_after_it)
{
    static const char *const lines[][2] = {
        {"\x91\xFF\x92\xA1", "00110020"},             /* colours act after */
        {"\x84\x9D\x93\xFF\x9C", "0044443300"},       /* backgrounds act at once */
        {"\x91\xFF\x9E\x92\x9F\x93", "001111112200"}, /* a held mosaic takes the old colour */
        {"\x97\x9A\xFF\x99\xFF", "0000070077"},       /* separated, then contiguous */
        {"\x97\x98\xFF\x96\xFF", "0000000066"},       /* concealed until the next colour */
        {"\x97\x88\xFF\x89\xFF", "0000000077"},       /* flashing, hidden in field 0 */
    };
    struct saa5050 chip = {0};
    char text[20];
    saa5050_start_field(&chip, 0);
    ck_assert_str_eq(edges_of(&chip, lines[_i][0], text), lines[_i][1]);
}
END_TEST

START_TEST(double_height_spreads_a_mosaic_over_two_rows)
{
    struct saa5050 chip = {0};
    char text[20];
    saa5050_start_field(&chip, 20);
    for (int line = 0; line < 20; line++) {
        /* A whole block at normal height, which the lower row hides; then the middle-left sixel. */
        char expected[] = "00000000";
        if (line < 10) {
            memset(&expected[2], '7', 2);
        }
        if (line >= 6 && line < 14) {
            expected[6] = '7';
        }
        ck_assert_str_eq(edges_of(&chip, "\x97\xFF\x8D\xA4", text), expected);
    }
}
END_TEST

START_TEST(the_electrons_cpu_gets_24_accesses_in_a_line_of_wide_pixels)
{
    static const unsigned accesses_per_field[] = {
        [0] = 256 * 24 + 56 * 64, [3] = 200 * 24 + 112 * 64, [5] = 312 * 64};
    struct electron_ula ula;
    electron_ula_init(&ula);
    for (unsigned mode = 0; mode <= 5; mode++) {
        electron_ula_write(&ula, ELECTRON_ULA_CONTROL, mode << 3);
        if (accesses_per_field[mode] == 0) {
            continue;
        }
        /* From the first access that every mode allows, to the same in the next field. */
        uint64_t cycle = 81;
        for (unsigned i = 0; i < accesses_per_field[mode]; i++) {
            cycle = electron_ula_ram_accesses_end(&ula, cycle, 1);
        }
        ck_assert_uint_eq(cycle, 312 * 128 + 81);
        ck_assert_uint_eq(electron_ula_ram_accesses_end(&ula, 81, accesses_per_field[mode]), cycle);
    }
}
END_TEST

START_TEST(the_electrons_transmit_flag_drops_while_a_byte_is_sent)
{
    struct electron_ula ula;
    electron_ula_init(&ula);
    electron_ula_write(&ula, ELECTRON_ULA_INTERRUPTS, 0x20);
    ck_assert(electron_ula_irq(&ula));
    electron_ula_send_byte(&ula, 0);
    uint64_t cycle = 0;
    while (!electron_ula_irq(&ula) && cycle < 100000) {
        cycle = electron_ula_next_event_cycle(&ula);
        electron_ula_pass_event(&ula);
    }
    /* Between eight and ten bits at 1200 baud. */
    ck_assert(cycle > 8 * 2000000 / 1200 && cycle < 10 * 2000000 / 1200);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, t1_counts_through_ffff_and_reloads);
    tcase_add_test(tests, t2_counts_pulses_on_pb6);
    tcase_add_loop_test(tests, the_shift_register_moves_eight_bits_and_sets_its_flag, 0, 4);
    tcase_add_test(tests, a_free_running_shift_sets_no_flag_and_cb1_can_be_the_clock);
    tcase_add_test(tests, a_via_that_catches_up_equals_one_run_tick_by_tick);
    tcase_add_loop_test(tests, a_field_is_312_lines_or_312_and_a_half, 0, 2);
    tcase_add_loop_test(tests, each_part_of_a_late_field_gets_the_interlace_line, 0, 2);
    tcase_add_test(tests, skipping_and_scanning_equal_single_characters);
    tcase_add_loop_test(tests, teletext_codes_act_in_their_cell_or_after_it, 0, 6);
    tcase_add_test(tests, double_height_spreads_a_mosaic_over_two_rows);
    tcase_add_test(tests, the_electrons_cpu_gets_24_accesses_in_a_line_of_wide_pixels);
    tcase_add_test(tests, the_electrons_transmit_flag_drops_while_a_byte_is_sent);
    return "Acorn chips";
}
