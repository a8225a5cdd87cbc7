/*
 * Runs a program's TEST blocks. The disk boots once, and each test starts from a copy of the
 * machine. Tests that begin alike share a run until they part, and all of it is spread over
 * threads. The results are the same, and come in the same order, as if each test had run alone in
 * turn.
 */
#ifndef TWIN8_VERIFY_TESTS_TEST_H
#define TWIN8_VERIFY_TESTS_TEST_H

#include "disk/image.h"
#include "verify/profile/tally.h"
#include "verify/tests/test_result.h"

enum { TEST_DEFAULT_CYCLE_LIMIT = 100 * 1000 * 1000 };

/* Each is called on the thread that called tester_run(), for one test after another. */
struct test_listener {
    void *context;
    void (*report)(void *context, const struct test *test, struct test_result *result);

    /* All three are NULL, or none. With them, each test has a new run to itself. */
    void (*equip)(void *context, const struct test *test,
                  struct run *run);                  /* gives it instruments */
    void (*follow)(void *context, struct run *run);  /* now and then as it runs */
    void (*collect)(void *context, struct run *run); /* once it has ended */
};

struct tester_options {
    struct test_limits limits;
    size_t thread_limit; /* 0 for one to each processor */
    bool wants_coverage;
    unsigned checks; /* a set of enum check */
    struct gallery *gallery;
    struct test_listener listener;
};

/* The machine at entry from which the tests with a BOOT start, or those with none. */
struct test_origin {
    struct machine_config config;
    struct disk_image disk;
    struct run run;
};

/* Set the first two, and leave the rest zero. After that it must not move. */
struct tester {
    const struct tester_options *options;
    const struct program *program;

    VECTOR(const struct test *) tests;
    struct test_origin origins[2]; /* by whether the test is booted */

    /* Once it has run. */
    struct line_tally coverage;
    bool *is_reached; /* by action */
};

/* Adds one of the program's tests to those that are to run. */
void tester_choose(struct tester *tester, const struct test *test);

/* Whether any of those has a BOOT, or any has none. Then tester_boot() must succeed for that kind.
 */
bool tester_has_tests(const struct tester *tester, bool are_booted);

/* It may be tried again. It keeps its own copy of the disk for booted tests. */
bool tester_boot(struct tester *tester, bool are_booted, const struct machine_config *config,
                 struct diagnostics *diagnostics);

/* Adds any warnings to the diagnostics. */
void tester_run(struct tester *tester, struct diagnostics *diagnostics);

void tester_free(struct tester *tester);

#endif
