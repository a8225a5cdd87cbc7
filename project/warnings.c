#include "project/warnings.h"

#include <string.h>

static bool skip_prefix(const char **text, const char *prefix)
{
    size_t length = strlen(prefix);
    bool has_prefix = strncmp(*text, prefix, length) == 0;
    *text += has_prefix ? length : 0;
    return has_prefix;
}

/* Good programs have dead code too. */
static bool is_on_by_default(enum diagnostic_id id)
{
    return id != DIAG_JUMP_FOR_CALL;
}

static void turn(struct warning_policy *policy, enum diagnostic_id id, bool is_on)
{
    policy->is_toggled[id] = is_on != is_on_by_default(id);
}

bool warning_policy_set(struct warning_policy *policy, const char *text)
{
    bool is_negated = skip_prefix(&text, "no-");
    if (strcmp(text, "error") == 0) {
        memset(policy->is_error, !is_negated, sizeof policy->is_error);
        return true;
    }
    if (strcmp(text, "all") == 0) {
        for (enum diagnostic_id id = DIAG_FIRST_WARNING; id < DIAG_ID_COUNT; id++) {
            turn(policy, id, !is_negated);
        }
        return true;
    }
    bool is_about_error = skip_prefix(&text, "error=");
    enum diagnostic_id id = diag_find_warning(text);
    if (id == DIAG_NONE) {
        return false;
    }
    if (is_about_error) {
        policy->is_error[id] = !is_negated;
    }
    if (!is_about_error || !is_negated) {
        turn(policy, id, !is_negated);
    }
    return true;
}

bool warning_policy_is_on(const struct warning_policy *policy, enum diagnostic_id id)
{
    return policy->is_toggled[id] != is_on_by_default(id);
}

bool warning_policy_apply(const struct warning_policy *policy, struct diagnostics *list)
{
    size_t error_count = list->error_count;
    size_t kept_count = 0;
    bool is_dropped = false;
    VECTOR_EACH (diagnostic, list->all) {
        bool is_warning = diagnostic->severity == SEVERITY_WARNING;
        if (diagnostic->severity != SEVERITY_NOTE) {
            is_dropped = is_warning && !warning_policy_is_on(policy, diagnostic->id);
        }
        if (is_dropped) {
            continue;
        }
        if (is_warning && policy->is_error[diagnostic->id]) {
            diagnostic->severity = SEVERITY_ERROR;
            list->error_count++;
        }
        list->all.items[kept_count++] = *diagnostic;
    }
    list->all.count = kept_count;
    return list->error_count == error_count;
}
