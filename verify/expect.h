/*
 * Checks the EXPECTs of a program, and of one test at a time, as a machine runs. The checker sets
 * the machine's breakpoints, and the caller calls checker_arrive() at each.
 */
#ifndef TWIN8_VERIFY_EXPECT_H
#define TWIN8_VERIFY_EXPECT_H

#include "verify/expect_screen.h"
#include "verify/expect_state.h"
#include "verify/source_map.h"

enum checker_news { CHECKER_QUIET, CHECKER_FAILED, CHECKER_AT_END_OF_TEST };

/* The arguments must outlive it. The map's program must have checks, and the machine breakpoints.
 */
struct checker *checker_create(struct source_map *map, const struct timeline *timeline,
                               struct gallery *gallery);

/* Begins afresh. The timeline's machine must be paged as at entry. `test` may be NULL. */
void checker_start(struct checker *checker, const struct test *test);

/* It may clear the breakpoint there, even if that is the caller's. */
enum checker_news checker_arrive(struct checker *checker);

/* Empty until an EXPECT fails. The caller may fill it in, or add to it. */
struct failure *checker_failure(struct checker *checker);

/* The first EXPECT of the test that has not been checked, or NULL. */
const struct expectation *checker_first_unreached(const struct checker *checker);

/* Takes NULL too. */
void checker_free(struct checker *checker);

#endif
