#include "tests/suite.h"

#include <stdlib.h>

/* Only a guard against hangs: long enough for a sanitizer build on a busy machine. */
enum { TIMEOUT_SECONDS = 300 };

int main(void)
{
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    Suite *suite = suite_create(suite_add_tests(tests));
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    int total = srunner_ntests_run(runner);
    srunner_free(runner);
    return total > 0 && failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
