/*
 * Carries out the actions of a program, and of its tests, as a machine passes them. It sees to
 * those that only look, such as EXPECT, and hands the rest to its host.
 */
#ifndef TWIN8_VERIFY_TESTS_EXPECT_H
#define TWIN8_VERIFY_TESTS_EXPECT_H

#include "verify/tests/expect_screen.h"
#include "verify/tests/expect_state.h"

/* What it points to must outlive the checker. */
struct checker_host {
    const struct timeline *timeline;
    struct failure *failure;
    struct sanitizer *sanitizer; /* or NULL */
    struct gallery *gallery; /* NULL: pictures are compared, and nothing is made of a difference */
    struct sink shown;       /* is given each SHOW's line */

    /* For a test's action that changes the machine. If it fails, it gives the failure a cause. */
    bool (*act)(void *context, const struct action *action, const struct operands *operands);

    /* If not NULL, it hears of each action before that reads the machine. */
    void (*reach)(void *context, const struct action *action);
    void *context;
};

enum checker_news {
    CHECKER_QUIET,
    CHECKER_FAILED, /* it has filled in the failure */
    CHECKER_AT_END_OF_TEST,
    CHECKER_AT_RUNNING_ACTION, /* the test's instructions have led to a RUNTO or the like */
    CHECKER_HAS_ARRIVED,       /* as checker_await() asked */
};

/* The breakpoints' program must have checks. */
struct checker *checker_create(struct breakpoints *breakpoints, struct checker_host host);

/*
 * Before the first start: follows the labels that any test with a BOOT times or runs to. Those
 * tests can then share a run.
 */
void checker_watch_for_booted_tests(struct checker *checker);

/* Begins afresh, with no test. */
void checker_start(struct checker *checker);

/* Watches the test's own code and patches. */
void checker_add_test(struct checker *checker, const struct test *test);

/* Execution is about to begin at the machine's next instruction. */
void checker_begin(struct checker *checker);

/* For a copy of a machine. `from` was created alike, and has been given no test. */
void checker_copy(struct checker *checker, const struct checker *from);

enum checker_news checker_news(const struct checker *checker);

/* Forgets the news. The test's own points are not passed again in this cycle. */
void checker_go_on(struct checker *checker);

/* Passes a label or an action of a test now, as execution would. False if there is news. */
bool checker_pass(struct checker *checker, uint32_t point);

/* With CHECKER_AT_RUNNING_ACTION: that action. */
const struct action *checker_running_action(const struct checker *checker);

/* Works out an action's operands as the machine stands. False if that has failed. */
bool checker_evaluate(struct checker *checker, const struct action *action,
                      struct operands *operands);

/* There is to be news at that many arrivals at a RUNTO's point, after the present cycle. */
void checker_await(struct checker *checker, uint32_t point, uint64_t count);

/* How many of those are still to come. */
uint64_t checker_arrivals_left(const struct checker *checker);

/* A moment at which execution has passed a RUNTO's point. Its cycle is NEVER if there is none. */
struct run_mark checker_passed(const struct checker *checker, uint32_t point);

/* A budget that has been met only on the word of the stand-in firmware. */
struct near_miss {
    const struct action *action;
    struct estimate estimate;
};

struct near_misses {
    VECTOR(struct near_miss) all; /* the first of each EXPECT */
};

/* Since the start. */
const struct near_misses *checker_near_misses(const struct checker *checker);

/* Unless its EXPECT is there already. */
void near_misses_add(struct near_misses *misses, struct near_miss miss);
void near_misses_warn(const struct near_misses *misses, struct diagnostics *diagnostics);

/* Whether the checker, or one that it has copied, has ever carried out that action. */
bool checker_has_reached(const struct checker *checker, size_t action);

/* Takes NULL too. */
void checker_free(struct checker *checker);

#endif
