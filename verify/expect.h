/*
 * Checks the EXPECTs of a program, and of one test at a time, as a machine runs. The caller runs
 * the machine with the checker's breakpoints, and calls checker_arrive() at each.
 */
#ifndef TWIN8_VERIFY_EXPECT_H
#define TWIN8_VERIFY_EXPECT_H

#include "asm/checks.h"
#include "verify/expect_screen.h"
#include "verify/source_map.h"

struct failure {
    place_t place;
    struct buffer cause; /* one line, without its end */
    struct explanation explanation;
    bool is_timed;       /* the condition read ELAPSED */
    uint64_t timed_from; /* the cycle that it counted from */
};

enum checker_news { CHECKER_QUIET, CHECKER_FAILED, CHECKER_AT_END_OF_TEST };

/* The arguments must outlive it, and the map's program must have checks. */
struct checker *checker_create(struct source_map *map, const struct machine_config *config,
                               struct gallery *gallery);

/* Begins afresh on a machine that is paged as at entry. `test` may be NULL. */
void checker_start(struct checker *checker, struct machine *machine, const struct test *test);

/* For the machine. They change only in checker_start(). */
uint8_t *checker_breakpoints(struct checker *checker);

enum checker_news checker_arrive(struct checker *checker);

/* Empty until an EXPECT fails. The caller may fill it in, or add to it. */
struct failure *checker_failure(struct checker *checker);

/* The first EXPECT of the test that has not been checked, or NULL. */
const struct expectation *checker_first_unreached(const struct checker *checker);

/* Takes NULL too. */
void checker_free(struct checker *checker);

#endif
