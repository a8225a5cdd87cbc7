/*
 * The sound chips and the resampler. Expected values come from the data sheets, and from the
 * Fourier series of the waves that they describe.
 */
#include "base/memory.h"
#include "sim/chips/electron_tone.h"
#include "sim/chips/saa1099.h"
#include "sim/chips/sn76489.h"
#include "tests/support/random.h"
#include "tests/support/spectrum.h"
#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

enum { LEFT, RIGHT };

static double decibels(double ratio)
{
    return 20 * log10(ratio);
}

static struct resampler *play_square(double hz, int height)
{
    enum { CLOCK_HZ = 100000000 };
    struct resampler *resampler = resampler_create(CLOCK_HZ, 1, 0);
    for (int edge = 0; edge < 2 * hz; edge++) {
        resampler_add_step(resampler, 0, (uint64_t)(edge * (CLOCK_HZ / 2.0) / hz),
                           edge % 2 ? -height : height);
    }
    return resampler;
}

START_TEST(a_square_wave_has_its_harmonics_and_no_aliases)
{
    enum { HZ = 5000, HEIGHT = 20000 };
    struct resampler *resampler = play_square(HZ, HEIGHT);
    struct signal signal = signal_of(resampler_read(resampler, 100000000), 1, 0);
    double fundamental = 2 * HEIGHT / M_PI;
    ck_assert_uint_eq(signal.count, SAMPLES_PER_SECOND);
    ck_assert_double_eq_tol(decibels(signal_amplitude(signal, HZ) / fundamental), 0, 0.05);
    ck_assert_double_eq_tol(decibels(signal_amplitude(signal, 3 * HZ) * 3 / fundamental), 0, 0.05);
    for (int harmonic = 5; harmonic < 40; harmonic += 2) {
        double alias = fabs(remainder(harmonic * HZ, SAMPLES_PER_SECOND));
        ck_assert_double_lt(decibels(signal_amplitude(signal, alias) / fundamental), -65);
    }
    resampler_free(resampler);
}
END_TEST

START_TEST(five_minutes_have_exactly_their_samples_however_they_are_read)
{
    enum { CLOCK_HZ = 8000000, START = 12345, SLICE = 2999999 };
    const uint64_t end = START + 300ULL * CLOCK_HZ;
    struct resampler *resampler = resampler_create(CLOCK_HZ, 1, START);
    size_t count = 0;
    for (uint64_t clock = START; clock < end; clock += SLICE) {
        count += resampler_read(resampler, clock).count;
    }
    count += resampler_read(resampler, end).count;
    ck_assert_uint_eq(count, 300UL * SAMPLES_PER_SECOND);
    resampler_free(resampler);
}
END_TEST

struct sn_rig {
    struct sn76489 chip;
    struct resampler *resampler;
};

static void start_sn(struct sn_rig *rig, const char *bytes)
{
    sn76489_init(&rig->chip);
    rig->resampler = resampler_create(SN76489_CLOCK_HZ, 1, 0);
    for (; *bytes; bytes++) {
        sn76489_write(&rig->chip, 0, *bytes, rig->resampler);
    }
}

static struct signal finish_sn(struct sn_rig *rig)
{
    sn76489_run(&rig->chip, SN76489_CLOCK_HZ, rig->resampler);
    return signal_of(resampler_read(rig->resampler, SN76489_CLOCK_HZ), 1, 0);
}

static double sn_amplitude(const char *bytes, double hz)
{
    struct sn_rig rig;
    start_sn(&rig, bytes);
    double amplitude = signal_amplitude(finish_sn(&rig), hz);
    resampler_free(rig.resampler);
    return amplitude;
}

START_TEST(sn76489_pitch_is_the_clock_over_32_periods)
{
    static const struct {
        const char *bytes;
        double hz;
    } rows[] = {
        {"\x8C\x11\x90", 125000.0 / 284},    {"\xAF\x3F\xB0", 125000.0 / 1023},
        {"\xC9\x01\x02\xD0", 125000.0 / 41}, /* a second high byte replaces the first */
        {"\x90", 125000.0 / 1024},           /* a period of 0 */
        {"\xE0\xF0", 4000000.0 / 512 / 15},  /* periodic noise */
        {"\xE2\xF0", 4000000.0 / 2048 / 15}, {"\xC4\x01\xE3\xF0", 125000.0 / 20 / 15},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct sn_rig rig;
        start_sn(&rig, rows[i].bytes);
        ck_assert_double_eq_tol(signal_pitch(finish_sn(&rig)) / rows[i].hz, 1, 0.002);
        ck_assert_double_eq_tol(sn76489_hz(&rig.chip, rig.chip.channel), rows[i].hz, 0.001);
        resampler_free(rig.resampler);
    }
}
END_TEST

START_TEST(sn76489_attenuates_by_2_db_a_step)
{
    double loudest = sn_amplitude("\x8D\x07\x90", 1000);
    for (int step = 1; step < SN76489_SILENT; step++) {
        const char bytes[] = {'\x8D', '\x07', (char)(0x90 + step), 0};
        ck_assert_double_eq_tol(decibels(sn_amplitude(bytes, 1000) / loudest), -2 * step, 0.03);
    }
    ck_assert_double_eq(sn_amplitude("\x8D\x07\x90\x0F", 1000), 0);
}
END_TEST

START_TEST(sn76489_white_noise_repeats_after_32767_shifts)
{
    enum { SHIFT_CLOCKS = 512 };
    struct sn_rig rig;
    start_sn(&rig, "\xE4\xF0");
    unsigned seed = rig.chip.shift_register;
    uint64_t shifts = 0;
    do {
        shifts++;
        sn76489_run(&rig.chip, shifts * SHIFT_CLOCKS, rig.resampler);
    } while (rig.chip.shift_register != seed);
    ck_assert_uint_eq(shifts, 32767);
    resampler_free(rig.resampler);
}
END_TEST

/* A 125 kHz carrier is its average, which is half of its height. */
START_TEST(sn76489_plays_samples_on_its_highest_tone)
{
    enum { HALF_PERIOD = SN76489_CLOCK_HZ / 2000 };
    struct sn_rig rig;
    start_sn(&rig, "\x81");
    for (uint64_t clock = 0; clock < SN76489_CLOCK_HZ; clock += HALF_PERIOD) {
        sn76489_write(&rig.chip, clock, clock / HALF_PERIOD % 2 ? 0x9F : 0x90, rig.resampler);
    }
    double ratio = signal_amplitude(finish_sn(&rig), 1000) / sn_amplitude("\x8D\x07\x90", 1000);
    ck_assert_double_eq_tol(ratio, 0.5, 0.002);
    resampler_free(rig.resampler);
}
END_TEST

START_TEST(electron_pitch_follows_its_counter)
{
    struct electron_tone chip;
    struct resampler *resampler = resampler_create(ELECTRON_TONE_CLOCK_HZ, 1, 0);
    electron_tone_init(&chip);
    electron_tone_set_counter(&chip, 0, 70, resampler);
    electron_tone_switch(&chip, 0, true, resampler);
    electron_tone_run(&chip, ELECTRON_TONE_CLOCK_HZ, resampler);
    struct signal signal = signal_of(resampler_read(resampler, ELECTRON_TONE_CLOCK_HZ), 1, 0);
    ck_assert_double_eq_tol(signal_pitch(signal), 1000000.0 / (32 * 71), 0.5);
    resampler_free(resampler);
}
END_TEST

enum { END = 0xFF };

struct saa_rig {
    struct saa1099 chip;
    struct resampler *resampler;
};

static void set_saa(struct saa_rig *rig, uint64_t clock, const uint8_t *pairs)
{
    for (; *pairs != END; pairs += 2) {
        saa1099_select(&rig->chip, clock, pairs[0], rig->resampler);
        saa1099_write(&rig->chip, clock, pairs[1], rig->resampler);
    }
}

#define PAIRS(...) ((const uint8_t[]){__VA_ARGS__, END})

static void start_saa(struct saa_rig *rig, bool is_heard, const uint8_t *pairs)
{
    saa1099_init(&rig->chip);
    rig->resampler = is_heard ? resampler_create(SAA1099_CLOCK_HZ, 2, 0) : NULL;
    set_saa(rig, 0, pairs);
    set_saa(rig, 0, PAIRS(28, 2, 28, 1));
}

static struct samples finish_saa(struct saa_rig *rig)
{
    saa1099_run(&rig->chip, SAA1099_CLOCK_HZ, rig->resampler);
    return resampler_read(rig->resampler, SAA1099_CLOCK_HZ);
}

static double saa_amplitude(const uint8_t *pairs, int side, double hz)
{
    struct saa_rig rig;
    start_saa(&rig, true, pairs);
    double amplitude = signal_amplitude(signal_of(finish_saa(&rig), 2, side), hz);
    resampler_free(rig.resampler);
    return amplitude;
}

/* The first two are from the table of notes in the SAM's technical manual. */
START_TEST(saa1099_pitches_are_those_published)
{
    const struct {
        const uint8_t *pairs;
        double hz;
    } rows[] = {
        {PAIRS(0, 15, 8, 227, 16, 3, 20, 1), 440.141},
        {PAIRS(5, 15, 13, 33, 18, 0x40, 20, 32), 523.013},
        {PAIRS(2, 15, 9, 255, 16, 0x70, 24, 0x86), 977},      /* the fastest sawtooth */
        {PAIRS(5, 15, 12, 255, 18, 0x07, 25, 0x9E), 1953},    /* with 8 steps */
        {PAIRS(2, 15, 9, 255, 16, 0x70, 24, 0x8A), 977 / 2.}, /* a triangle */
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct saa_rig rig;
        start_saa(&rig, true, rows[i].pairs);
        double hz = signal_pitch(signal_of(finish_saa(&rig), 2, LEFT));
        ck_assert_double_eq_tol(hz / rows[i].hz, 1, 0.002);
        resampler_free(rig.resampler);
    }
}
END_TEST

START_TEST(saa1099_levels_are_linear_on_each_side)
{
    const double hz = 440.141;
    double full = saa_amplitude(PAIRS(0, 0x0F, 8, 227, 16, 3, 20, 1), LEFT, hz);
    const uint8_t *uneven = PAIRS(0, 0x3A, 8, 227, 16, 3, 20, 1);
    ck_assert_double_eq_tol(saa_amplitude(uneven, LEFT, hz) / full, 10.0 / 15, 0.002);
    ck_assert_double_eq_tol(saa_amplitude(uneven, RIGHT, hz) / full, 3.0 / 15, 0.002);

    /* The data sheet gives 7/8 for the greatest level under an envelope. */
    const uint8_t *shaped = PAIRS(2, 0xFF, 10, 227, 17, 3, 20, 4, 24, 0x83);
    ck_assert_double_eq_tol(saa_amplitude(shaped, LEFT, hz) / full, 7.0 / 8, 0.01);
    ck_assert_double_eq(saa_amplitude(shaped, RIGHT, hz), 0);
}
END_TEST

START_TEST(saa1099_noise_repeats_after_262143_shifts)
{
    enum { SHIFT_CLOCKS = 256 };
    struct saa_rig rig;
    start_saa(&rig, true, PAIRS(21, 1));
    uint32_t seed = rig.chip.groups[0].shift_register;
    uint64_t shifts = 0;
    do {
        shifts++;
        saa1099_run(&rig.chip, shifts * SHIFT_CLOCKS, rig.resampler);
    } while (rig.chip.groups[0].shift_register != seed);
    ck_assert_uint_eq(shifts, 262143);
    resampler_free(rig.resampler);
}
END_TEST

/* Tone 1 is at its lowest, so that a step of the envelope takes this long. */
enum { SLOW_STEP = 511 * 256 };

static int level_after(struct saa_rig *rig, uint64_t steps)
{
    saa1099_run(&rig->chip, steps * SLOW_STEP, NULL);
    return saa1099_level(&rig->chip, 2, LEFT);
}

START_TEST(saa1099_envelope_takes_a_new_shape_only_as_the_old_one_ends)
{
    struct saa_rig rig;
    start_saa(&rig, false, PAIRS(2, 9, 20, 4, 24, 0x8A));
    set_saa(&rig, 3 * (uint64_t)SLOW_STEP, PAIRS(24, 0x84));
    ck_assert_int_eq(level_after(&rig, 32 + 15), 9);
    ck_assert_int_eq(level_after(&rig, 32 + 16), 0);
    set_saa(&rig, 50 * (uint64_t)SLOW_STEP, PAIRS(24, 0x84));
    ck_assert_int_eq(level_after(&rig, 50 + 15), 9);
    ck_assert_int_eq(level_after(&rig, 100000), 0);
}
END_TEST

START_TEST(saa1099_external_clock_is_a_write_of_the_address)
{
    struct saa_rig rig;
    start_saa(&rig, false, PAIRS(2, 9, 20, 4, 24, 0xA4));
    for (int step = 0; step < 16; step++) {
        ck_assert_int_eq(level_after(&rig, 1000), 9);
        saa1099_select(&rig.chip, 1000 * (uint64_t)SLOW_STEP, 24, NULL);
    }
    ck_assert_int_eq(level_after(&rig, 1000), 0);
}
END_TEST

START_TEST(saa1099_is_in_the_same_state_whether_or_not_it_is_heard)
{
    struct saa_rig heard;
    struct saa_rig unheard;
    start_saa(&heard, true, PAIRS(0, 0));
    start_saa(&unheard, false, PAIRS(0, 0));
    uint32_t state = 1;
    uint64_t clock = 0;
    for (int i = 0; i < 5000; i++) {
        clock += random_below(&state, 100000);
        uint8_t reg = random_below(&state, SAA1099_REGISTER_COUNT);
        uint8_t value = random_below(&state, 256);
        set_saa(&heard, clock, PAIRS(reg, value));
        set_saa(&unheard, clock, PAIRS(reg, value));
        saa1099_run(&heard.chip, clock, heard.resampler);
        resampler_read(heard.resampler, clock);
        struct saa1099 caught_up = unheard.chip;
        saa1099_run(&caught_up, clock, NULL);
        for (int group = 0; group < SAA1099_GROUPS; group++) {
            const struct saa1099_group *a = &heard.chip.groups[group];
            const struct saa1099_group *b = &caught_up.groups[group];
            if (memcmp(&a->envelope, &b->envelope, sizeof a->envelope) != 0 ||
                a->tones[1].next_edge != b->tones[1].next_edge) {
                ck_abort_msg("group %d differs after write %d", group, i);
            }
        }
    }
    resampler_free(heard.resampler);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, a_square_wave_has_its_harmonics_and_no_aliases);
    tcase_add_test(tests, five_minutes_have_exactly_their_samples_however_they_are_read);
    tcase_add_test(tests, sn76489_pitch_is_the_clock_over_32_periods);
    tcase_add_test(tests, sn76489_attenuates_by_2_db_a_step);
    tcase_add_test(tests, sn76489_white_noise_repeats_after_32767_shifts);
    tcase_add_test(tests, sn76489_plays_samples_on_its_highest_tone);
    tcase_add_test(tests, electron_pitch_follows_its_counter);
    tcase_add_test(tests, saa1099_pitches_are_those_published);
    tcase_add_test(tests, saa1099_levels_are_linear_on_each_side);
    tcase_add_test(tests, saa1099_noise_repeats_after_262143_shifts);
    tcase_add_test(tests, saa1099_envelope_takes_a_new_shape_only_as_the_old_one_ends);
    tcase_add_test(tests, saa1099_external_clock_is_a_write_of_the_address);
    tcase_add_test(tests, saa1099_is_in_the_same_state_whether_or_not_it_is_heard);
    return "sound chips";
}
