/* Tries an EXPECT's condition: answers its REG, FLAG, PEEK, BEAMLINE and ELAPSED from a machine. */
#ifndef TWIN8_VERIFY_EXPECT_STATE_H
#define TWIN8_VERIFY_EXPECT_STATE_H

#include "asm/checks.h"
#include "verify/timeline.h"

/* The cycles of the last two arrivals at what an ELAPSED names, or NEVER. */
struct stopwatch_state {
    uint64_t last;
    uint64_t previous;
};

/* What conditions are tried against. */
struct state {
    const struct program *program;
    struct evaluator *evaluator;
    struct machine *machine;
    uint64_t start_cycle;
    struct stopwatch_state *stopwatches; /* one for each of the program's */
};

/* Why a condition did not hold, or a test failed. */
struct failure {
    place_t place;
    struct buffer cause; /* one line, without its end */
    struct explanation explanation;
    uint64_t timed_from; /* the cycle from which its ELAPSED counted, or NEVER */
};

/* If it does not hold, this fills in the failure's explanation and time. */
bool state_satisfies(const struct state *state, const struct expectation *expectation,
                     struct failure *failure);

#endif
