/* The packer: beside the formats' own tools, beside an exhaustive search, and in round trips. */
#include "base/extremes.h"
#include "base/memory.h"
#include "pack/cache.h"
#include "tests/pack/samples.h"
#include "tests/pack/unpack.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { FORMAT_COUNT = 2, ROUND_TRIP_COUNT = 200, SEARCH_COUNT = 100, SEARCH_LENGTH = 48 };

/* What zx0 2.2 and zx02 made of each text, and the "delta" that zx0 gave. */
static const struct {
    const char *text;
    const char *packed[FORMAT_COUNT];
    unsigned gap;
} recorded[] = {
    {"AAAAA", {"8341555580", "2941aaaa00"}, 3},
    {"ABCABCABCD", {"79414243fab5445558", "d3414243051a44aaa0"}, 2},
    {"ABCDEABxDEABCDE", {"1e4142434445f79f78ecd55560", "b44142434445083578136aaa80"}, 2},
    {"the cat, the hat, the bat and the rat",
     {"07746865206361742c20e8ee680a6220e220616e64e88d725556",
      "ad746865206361742c20421168a0628a4820616e64172672aaa8"},
     2},
};

static struct buffer from_hex(const char *hex)
{
    struct buffer bytes = {0};
    for (; *hex; hex += 2) {
        buffer_add_byte(&bytes, strtol(test_printf("%.2s", hex), NULL, 16));
    }
    return bytes;
}

static size_t assert_round_trip(enum pack_format format, const uint8_t *bytes, size_t length)
{
    struct packed packed = pack_bytes(format, bytes, length);
    size_t size = packed.data.length;
    ck_assert(unpacks_in_place(format, &packed.data, packed.gap, bytes, length));
    buffer_free(&packed.data);
    return size;
}

/* This also holds the tests' unpacker to the real formats. */
START_TEST(text_packs_to_the_size_and_gap_that_the_formats_own_tools_give)
{
    const uint8_t *text = (const uint8_t *)recorded[_i].text;
    size_t length = strlen(recorded[_i].text);
    for (int format = 0; format < FORMAT_COUNT; format++) {
        struct buffer theirs = from_hex(recorded[_i].packed[format]);
        ck_assert(unpacks_in_place(format, &theirs, theirs.length, text, length));
        ck_assert_uint_eq(assert_round_trip(format, text, length), theirs.length);
        buffer_free(&theirs);
    }
    struct packed packed = pack_bytes(PACK_ZX0, text, length);
    ck_assert_uint_eq(packed.gap, recorded[_i].gap);
    buffer_free(&packed.data);
}
END_TEST

START_TEST(seeded_data_comes_back_in_place)
{
    uint8_t *bytes = test_alloc(PACK_MAX_LENGTH);
    for (unsigned seed = 0; seed < ROUND_TRIP_COUNT; seed++) {
        size_t length = seed < 2 ? PACK_MAX_LENGTH : 1 + seed * seed * seed / 2500;
        sample_fill(bytes, length, seed);
        assert_round_trip(_i, bytes, length);
    }
}
END_TEST

/*
 * Each row's first byte is a repeat, if the offset of the one early match is never given up. That
 * means passing over a long match. The size is what zx0 2.2 gives.
 */
START_TEST(a_table_keeps_its_offset_past_a_long_match)
{
    uint8_t rows[200][3];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        memcpy(rows[i], (const uint8_t[]){255, i, (i * 7 + 3) % 251}, sizeof rows[i]);
    }
    rows[1][1] = rows[0][1];
    memcpy(rows + 30, (const uint8_t *)rows + 31, 8 * sizeof rows[0]);
    ck_assert_uint_eq(assert_round_trip(PACK_ZX0, (const uint8_t *)rows, sizeof rows), 554);
}
END_TEST

/* One literal, a repeat of 65,535 bytes and the end: 9 + 32 + 18 bits. */
START_TEST(the_longest_run_takes_eight_bytes)
{
    ck_assert_uint_eq(assert_round_trip(PACK_ZX0, test_alloc(PACK_MAX_LENGTH), PACK_MAX_LENGTH), 8);
}
END_TEST

/* No pair of bytes comes twice, so ZX02 can end its literals only with copies of one byte. */
START_TEST(data_with_no_match_comes_back)
{
    uint8_t bytes[8 * 256];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = i * (i / 256 * 2 + 1);
    }

    /* ZX02's manual gives 12 bytes in 1,024 as the worst case. */
    ck_assert_uint_le(assert_round_trip(_i, bytes, sizeof bytes), sizeof bytes / 1024 * 1036);
}
END_TEST

static int gamma_size(int value)
{
    return value == 1 ? 1 : 2 + gamma_size(value / 2);
}

/* The fewest bits for the rest of the data, by position, last offset and whether literals ended
 * there. */
struct exhaustive_search {
    const uint8_t *bytes;
    int bits[SEARCH_LENGTH + 1][SEARCH_LENGTH][2];
};

static int fewest_bits(struct exhaustive_search *search, int at, int last, bool is_after_literals)
{
    int *best = &search->bits[at][last][is_after_literals];
    if (*best || at == SEARCH_LENGTH) {
        return *best;
    }
    *best = INT16_MAX;
    for (int n = 1; !is_after_literals && at + n <= SEARCH_LENGTH; n++) {
        *best = smaller(*best, 1 + gamma_size(n) + 8 * n + fewest_bits(search, at + n, last, true));
    }
    const uint8_t *bytes = search->bytes + at;
    for (int offset = 1; offset <= at; offset++) {
        for (int n = 1; at + n <= SEARCH_LENGTH && bytes[n - 1] == bytes[n - 1 - offset]; n++) {
            int bits = n > 1 ? 9 + gamma_size(n - 1) : INT16_MAX;
            bits = is_after_literals && offset == last ? 1 + gamma_size(n) : bits;
            *best = smaller(*best, bits + fewest_bits(search, at + n, offset, false));
        }
    }
    return *best;
}

START_TEST(short_data_packs_as_small_as_an_exhaustive_search_finds)
{
    const int end_bits = 18;
    for (unsigned seed = 0; seed < SEARCH_COUNT; seed++) {
        uint8_t bytes[SEARCH_LENGTH];
        unsigned short state[3] = {seed};
        for (int i = 0; i < SEARCH_LENGTH; i++) {
            bytes[i] = nrand48(state) % (2 + seed % 9);
        }
        struct exhaustive_search search = {.bytes = bytes};
        int bits = fewest_bits(&search, 0, 1, false) - 1 + end_bits;
        ck_assert_uint_eq(assert_round_trip(PACK_ZX0, bytes, SEARCH_LENGTH), (bits + 7) / 8);
    }
}
END_TEST

START_TEST(a_batch_gives_each_job_its_own_result)
{
    struct pack_job jobs[40];
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        uint8_t *bytes = test_alloc(500 + i);
        sample_fill(bytes, 500 + i, i);
        jobs[i] = (struct pack_job){.format = i % FORMAT_COUNT, .bytes = bytes, .length = 500 + i};
    }
    pack_batch(jobs, COUNT_OF(jobs));
    for (struct pack_job *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        ck_assert(unpacks_in_place(job->format, &job->packed.data, job->packed.gap, job->bytes,
                                   job->length));
        buffer_free(&job->packed.data);
    }
}
END_TEST

/* More texts than the cache holds, which differ only in one byte, their length or their format. */
START_TEST(a_cache_gives_what_packing_afresh_does)
{
    struct pack_cache *cache = pack_cache_create();
    int wrong = 0;
    for (unsigned round = 0; round < 400; round++) {
        uint8_t texts[3][20] = {0};
        struct pack_job jobs[COUNT_OF(texts)];
        for (unsigned i = 0; i < COUNT_OF(jobs); i++) {
            unsigned kind = i == 0 ? round % 7 : round * i * 37 % 600;
            texts[i][9] = kind / 4;
            jobs[i] = (struct pack_job){kind % 2, texts[i], .length = 19 + kind / 2 % 2};
        }
        pack_cache_batch(cache, jobs, COUNT_OF(jobs));
        for (struct pack_job *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
            struct packed fresh = pack_bytes(job->format, job->bytes, job->length);
            wrong += fresh.gap != job->packed.gap || fresh.data.length != job->packed.data.length ||
                     memcmp(fresh.data.bytes, job->packed.data.bytes, fresh.data.length) != 0;
            buffer_free(&fresh.data);
            buffer_free(&job->packed.data);
        }
    }
    ck_assert_int_eq(wrong, 0);
    pack_cache_free(cache);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, text_packs_to_the_size_and_gap_that_the_formats_own_tools_give, 0,
                        COUNT_OF(recorded));
    tcase_add_loop_test(tests, seeded_data_comes_back_in_place, 0, FORMAT_COUNT);
    tcase_add_test(tests, a_table_keeps_its_offset_past_a_long_match);
    tcase_add_test(tests, the_longest_run_takes_eight_bytes);
    tcase_add_loop_test(tests, data_with_no_match_comes_back, 0, FORMAT_COUNT);
    tcase_add_test(tests, short_data_packs_as_small_as_an_exhaustive_search_finds);
    tcase_add_test(tests, a_batch_gives_each_job_its_own_result);
    tcase_add_test(tests, a_cache_gives_what_packing_afresh_does);
    return "pack";
}
