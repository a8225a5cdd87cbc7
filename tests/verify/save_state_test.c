/* Save states of a buffer that changes at random, compared with whole copies of it. */
#include "tests/support/random.h"
#include "tests/support/support.h"
#include "verify/debug/save_state.h"

#include <stdlib.h>

enum { STATE_COUNT = 400, CAPACITY = 20000 };

/* Its first part changes in length, which moves the pages of the second. */
struct subject {
    size_t length;
    uint8_t bytes[CAPACITY];
    uint8_t tail[13];
};

static void visit_subject(void *object, struct state_visitor *visitor)
{
    struct subject *subject = object;
    STATE_VISIT(visitor, subject->length);
    state_visit(visitor, subject->bytes, subject->length);
    STATE_VISIT(visitor, subject->tail);
}

static void change(struct subject *subject, uint32_t *seed)
{
    if (random_below(seed, 8) == 0) {
        subject->length = random_below(seed, 4) ? random_below(seed, CAPACITY) : 0;
    }
    for (unsigned count = 1U << random_below(seed, 14); count > 0; count--) {
        subject->bytes[random_below(seed, CAPACITY)] = random_below(seed, 256);
    }
    subject->tail[random_below(seed, sizeof subject->tail)]++;
}

static void expect_loads_as(const struct save_state *state, const struct subject *expected)
{
    struct subject loaded;
    memset(&loaded, 0xEE, sizeof loaded);
    save_state_load(state, visit_subject, &loaded);
    ck_assert_uint_eq(loaded.length, expected->length);
    ck_assert(memcmp(loaded.bytes, expected->bytes, loaded.length) == 0);
    ck_assert_uint_eq(loaded.bytes[loaded.length], 0xEE);
    ck_assert_mem_eq(loaded.tail, expected->tail, sizeof loaded.tail);
}

START_TEST(each_loads_as_it_was_saved_whichever_others_are_freed)
{
    struct save_state_pool pool = {0};
    struct save_state *states[STATE_COUNT];
    struct subject *copies = test_alloc(STATE_COUNT * sizeof *copies);
    uint32_t seed = _i;
    for (int i = 0; i < STATE_COUNT; i++) {
        copies[i] = copies[i ? i - 1 : 0];
        change(&copies[i], &seed);
        states[i] = save_state_create(&pool, i ? states[i - 1] : NULL, visit_subject, &copies[i]);
    }
    for (int i = 0; i < STATE_COUNT; i++) {
        int number = i * 77 % STATE_COUNT;
        expect_loads_as(states[number], &copies[number]);
        save_state_free(&pool, states[number]);
    }
    ck_assert_uint_eq(pool.size, 0);
    save_state_pool_free(&pool);
}
END_TEST

/* The whole of it changes once, just after the first is saved. */
START_TEST(small_changes_take_little_room)
{
    enum { COUNT = 4000 };
    struct save_state_pool pool = {0};
    struct save_state *states[COUNT];
    struct subject subject = {.length = CAPACITY};
    for (int i = 0; i < COUNT; i++) {
        states[i] = save_state_create(&pool, i ? states[i - 1] : NULL, visit_subject, &subject);
        memset(subject.bytes, 1, CAPACITY);
        subject.tail[0]++;
    }
    ck_assert_uint_lt(pool.size, (size_t)COUNT * CAPACITY / 100);
    for (int i = 0; i < COUNT; i++) {
        save_state_free(&pool, states[i]);
    }
    save_state_pool_free(&pool);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_loads_as_it_was_saved_whichever_others_are_freed, 0, 4);
    tcase_add_test(tests, small_changes_take_little_room);
    return "save_state";
}
