/* Copies made through an object's state function. */
#include "base/state.h"
#include "tests/support/support.h"

#include <stdlib.h>

struct copied_object {
    VECTOR(int) numbers;
    bool uses_spare;
    char spare[8];
};

static void visit_object(void *object, struct state_visitor *visitor)
{
    struct copied_object *copied = object;
    bool used_spare = copied->uses_spare;
    STATE_VISIT_VECTOR(visitor, copied->numbers);
    STATE_VISIT(visitor, copied->uses_spare);
    state_visit_if_used(visitor, copied->spare, sizeof copied->spare, copied->uses_spare,
                        used_spare);
}

/* Threads copy from one original at once. These are in read-only memory, so a write would crash. */
static const int numbers[] = {3, 1, 4};
static const struct copied_object full = {{(int *)numbers, 3, 3}, true, "spare"};
static const struct copied_object empty = {.uses_spare = false};

START_TEST(a_copy_grows_to_fit_and_only_reads_its_original)
{
    struct copied_object copy = {0};
    state_copy(visit_object, &copy, &full);
    ck_assert_uint_eq(copy.numbers.count, 3);
    ck_assert_ptr_ne(copy.numbers.items, numbers);
    ck_assert_mem_eq(copy.numbers.items, numbers, sizeof numbers);
    ck_assert_str_eq(copy.spare, "spare");
    free(copy.numbers.items);
}
END_TEST

START_TEST(a_copy_loses_what_its_original_has_not_used)
{
    struct copied_object copy = {0};
    state_copy(visit_object, &copy, &full);
    state_copy(visit_object, &copy, &empty);
    ck_assert_uint_eq(copy.numbers.count, 0);
    ck_assert_mem_eq(copy.spare, empty.spare, sizeof copy.spare);
    free(copy.numbers.items);
}
END_TEST

const char *suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, a_copy_grows_to_fit_and_only_reads_its_original);
    tcase_add_test(tests, a_copy_loses_what_its_original_has_not_used);
    return "state";
}
