#include "base/diagnostic_ids.h"

#include <string.h>

static const char *const names[DIAG_ID_COUNT] = {
    [DIAG_ADDRESSING_MODE] = "addressing-mode",
    [DIAG_ARITHMETIC] = "arithmetic",
    [DIAG_ASSERTION] = "assertion",
    [DIAG_BRANCH_RANGE] = "branch-range",
    [DIAG_CIRCULAR_DEFINITION] = "circular-definition",
    [DIAG_CONDITION] = "condition",
    [DIAG_FILE] = "file",
    [DIAG_FORWARD_REFERENCE] = "forward-reference",
    [DIAG_LIMIT] = "limit",
    [DIAG_MACRO_ARGUMENTS] = "macro-arguments",
    [DIAG_MEMORY_OVERLAP] = "memory-overlap",
    [DIAG_MISPLACED_STATEMENT] = "misplaced-statement",
    [DIAG_OUT_OF_RANGE] = "out-of-range",
    [DIAG_PLACEMENT] = "placement",
    [DIAG_REDEFINITION] = "redefinition",
    [DIAG_SYNTAX] = "syntax",
    [DIAG_TYPE_MISMATCH] = "type-mismatch",
    [DIAG_UNDEFINED_SYMBOL] = "undefined-symbol",
    [DIAG_UNKNOWN_STATEMENT] = "unknown-statement",
    [DIAG_UNMATCHED_BLOCK] = "unmatched-block",
    [DIAG_USER_ERROR] = "user-error",

    [DIAG_BASIC_LISTING] = "basic-listing",
    [DIAG_BEEPER_LEFT_OUT] = "beeper-left-out",
    [DIAG_BOOT_IGNORED] = "boot-ignored",
    [DIAG_COLON_NOT_SEPARATOR] = "colon-not-separator",
    [DIAG_COMPARISON_AS_NUMBER] = "comparison-as-number",
    [DIAG_DOS_LEFT_OUT] = "dos-left-out",
    [DIAG_DUPLICATE_NAME] = "duplicate-name",
    [DIAG_EMPTY_OUTPUT] = "empty-output",
    [DIAG_JUMP_FOR_CALL] = "jump-for-call",
    [DIAG_KEY_NOT_PRESSED] = "key-not-pressed",
    [DIAG_MISSING_FILE] = "missing-file",
    [DIAG_MISSING_HASH] = "missing-hash",
    [DIAG_MISSING_SAVE] = "missing-save",
    [DIAG_MISSING_TESTS] = "missing-tests",
    [DIAG_NEAR_BUDGET] = "near-budget",
    [DIAG_NEEDS_512K] = "needs-512k",
    [DIAG_NEEDS_65C02] = "needs-65c02",
    [DIAG_NEEDS_DOS] = "needs-dos",
    [DIAG_NEGATED_SUM] = "negated-sum",
    [DIAG_ODD_CATALOGUE] = "odd-catalogue",
    [DIAG_OLD_SYMBOLS] = "old-symbols",
    [DIAG_OPTIONS_IGNORED] = "options-ignored",
    [DIAG_OVERWRITES_SYSTEM] = "overwrites-system",
    [DIAG_PRINT_UNDEFINED] = "print-undefined",
    [DIAG_TRUNCATED_ADDRESS] = "truncated-address",
    [DIAG_TRUNCATED_VALUE] = "truncated-value",
    [DIAG_UNCALLABLE_MACRO] = "uncallable-macro",
    [DIAG_UNREACHED_EXPECT] = "unreached-expect",
    [DIAG_UNSAVED_BYTES] = "unsaved-bytes",
    [DIAG_UNTYPABLE_NAME] = "untypable-name",
    [DIAG_UNUSED_BARE_LABEL] = "unused-bare-label",
};

const char *diag_name(enum diagnostic_id id)
{
    return names[id];
}

enum diagnostic_id diag_find_warning(const char *name)
{
    for (enum diagnostic_id id = DIAG_FIRST_WARNING; id < DIAG_ID_COUNT; id++) {
        if (strcmp(name, names[id]) == 0) {
            return id;
        }
    }
    return DIAG_NONE;
}
