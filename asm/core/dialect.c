#include "asm/core/dialect.h"

enum { SAM_FIRST_ADDRESS = 0x8000 };

static void select_acorn(bool is_exact, struct syntax *syntax, struct rules *rules)
{
    *syntax = (struct syntax){.family = SYNTAX_ACORN, .has_logical_operators = !is_exact};
    *rules = (struct rules){
        .origin_rule = ORIGIN_IS_OFFSET,
        .is_strict = !is_exact,
        .has_32_bit_integers = true,
        .masks_negative_data = true,
        .fits_masks = !is_exact,
        .trusts_65c02_jump = !is_exact,
        .keeps_first_pass = true,
        .looks_in_working_folder_first = is_exact,
        .includes_listings = !is_exact,
    };
}

void dialect_select(enum dialect dialect, bool is_exact, struct syntax *syntax, struct rules *rules)
{
    if (dialect == DIALECT_BEEBASM || dialect == DIALECT_BASIC) {
        select_acorn(is_exact, syntax, rules);
        rules->is_listing = dialect == DIALECT_BASIC;
        return;
    }
    *syntax = (struct syntax){
        .family = SYNTAX_ZILOG,
        .ignores_case = dialect == DIALECT_PYZ80,
        .has_logical_operators = !is_exact,
        .has_classic_spellings = !is_exact && dialect != DIALECT_COMET,
        .has_separators = !is_exact && dialect != DIALECT_COMET,
        .has_classic_meanings = dialect == DIALECT_CLASSIC,
        .has_comet_names = dialect == DIALECT_COMET,
        .has_no_precedence = dialect == DIALECT_COMET,
        .divides_integers = dialect == DIALECT_COMET,
    };
    *rules = (struct rules){
        .origin_rule = is_exact ? ORIGIN_LEAVES_IT : ORIGIN_FIRST_LOADS,
        .first_address = SAM_FIRST_ADDRESS,
        .is_strict = !is_exact,
        .has_16_bit_results = dialect != DIALECT_PYZ80,
        .fits_masks = !is_exact,
        .wraps_values = is_exact,
        .allows_overwriting = is_exact,
        .allows_agreeing_repeats = true,
        .source_overrides_definitions = true,
    };
    if (dialect == DIALECT_CLASSIC) {
        rules->origin_rule = ORIGIN_IS_IN_PAGES;
        rules->first_address = 0;
    }
}
