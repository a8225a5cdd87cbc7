/* A run on which tests are played, one after another. One thread uses it at a time. */
#ifndef TWIN8_VERIFY_TESTS_TEST_RIG_H
#define TWIN8_VERIFY_TESTS_TEST_RIG_H

#include "verify/tests/test_code.h"
#include "verify/tests/test_memory.h"

struct rig_options {
    const struct run *origin; /* a machine at entry, which stays there */
    bool is_for_booted_tests;
    struct gallery *gallery;      /* as for a checker */
    const struct test *only_test; /* NULL, or the one whose own lines instruments are to name */

    /* If not NULL, it is called now and then as the machine runs. */
    void (*follow)(void *context, struct run *run);

    void (*reach)(void *context, const struct action *action); /* as for a checker */
    void *context;
};

struct test_rig {
    struct rig_options options;
    struct program program; /* the origin's, but for the blocks that a test has patched */
    struct run run;
    struct paging paging_at_entry;
    struct test_memory memory;
    struct test_code code;        /* its test is NULL while tests share the run */
    struct buffer shown;          /* SHOW's lines, until a player takes them */
    bool has_started_from_origin; /* last time, and not as a copy of another rig */
    bool is_at_breakpoint;        /* the program's next instruction has been stopped at */
};

struct test_rig *test_rig_create(struct rig_options options);

/*
 * Starts at entry, with the test's patches made. A test with no BOOT is then ready to run. NULL
 * stands for any booted tests that have no patches. False if that has filled in the failure.
 */
bool test_rig_restart(struct test_rig *rig, const struct test *test);

/* Carries on from where another rig for booted tests stands. That must have no test of its own. */
void test_rig_copy(struct test_rig *rig, const struct test_rig *from);

/* Gives the run to one booted test, so that its own bytes may go in the machine. */
void test_rig_adopt(struct test_rig *rig, const struct test *test);

/* Carries out an action that changes the machine. If it fails, it gives the failure a cause. */
bool test_rig_act(struct test_rig *rig, const struct action *action,
                  const struct operands *operands);

/* As run_advance(). */
bool test_rig_advance(struct test_rig *rig);

/* Takes NULL too. */
void test_rig_free(struct test_rig *rig);

#endif
