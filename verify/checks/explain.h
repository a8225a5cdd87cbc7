/* Puts an alarm into words: what was used, what caused it, and what to do. */
#ifndef TWIN8_VERIFY_CHECKS_EXPLAIN_H
#define TWIN8_VERIFY_CHECKS_EXPLAIN_H

#include "verify/checks/checked_replay.h"
#include "verify/run/failure.h"
#include "verify/run/history.h"

/*
 * Replays the run, and fills in the failure's place, cause and notes, and its advice as details.
 * Frames count from `origin`. Returns the moment just before the damage was used.
 */
struct run_mark alarm_explain(const struct alarm *alarm, const struct replay_source *source,
                              struct run_mark origin, struct failure *failure);

/* For a run that may have crashed: adds notes on what is known of how the CPU got there. */
void fault_explain(const struct replay_source *source, struct run_mark origin, struct run_mark end,
                   struct failure *failure);

#endif
