/* What -W, -Wno- and -Werror do to a list of diagnostics. */
#ifndef TWIN8_PROJECT_WARNINGS_H
#define TWIN8_PROJECT_WARNINGS_H

#include "base/diagnostics.h"

/* All zeros is the default: every warning but jump-for-call is shown, and none is an error. */
struct warning_policy {
    bool is_toggled[DIAG_ID_COUNT]; /* from its default, which for most is on */
    bool is_error[DIAG_ID_COUNT];
};

/* Takes the text after -W, such as "no-missing-hash" or "error". False if it means nothing. */
bool warning_policy_set(struct warning_policy *policy, const char *text);

bool warning_policy_is_on(const struct warning_policy *policy, enum diagnostic_id id);

/*
 * Removes the warnings that are off, with their notes, and turns others into errors. False if it
 * made an error.
 */
bool warning_policy_apply(const struct warning_policy *policy, struct diagnostics *list);

#endif
