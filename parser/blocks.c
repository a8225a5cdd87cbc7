/*
 * Pairs each IF with its ELIF, ELSE and ENDIF, and each MACRO with its end, so that running can
 * jump. Loops and braces are paired as they run: real sources open them in one arm and close them
 * in another.
 */
#include "parser/actions.h"

#include "parser/colons.h"

#include <stdlib.h>

struct open_block {
    struct statement *first;
    struct statement *latest; /* the arm that still needs its distance */
};

struct pairing {
    struct parse *parse;
    VECTOR(struct open_block) open;
    size_t open_macro_count;

    /* See colons.h. */
    const struct source *source;
    struct unit unit;
    bool has_balance;
    struct block_balance balance;
    const struct statement *line_endif; /* of the last IF to lie wholly after a colon */
};

static bool is_macro(const struct statement *statement)
{
    return statement->kind == STMT_VALUE_MACRO || statement->kind == STMT_TEXT_MACRO;
}

static void mark_bad(struct pairing *pairing, struct statement *statement, enum statement_kind kind,
                     const char *complaint)
{
    statement->kind = kind;
    statement->operands[0] = expr_bad(pairing->parse, statement->place, "%s", complaint);
}

static void abandon_innermost(struct pairing *pairing)
{
    struct open_block block = pairing->open.items[--pairing->open.count];
    const char *complaint =
        is_macro(block.first) ? "this macro has no end" : "this IF has no ENDIF";
    mark_bad(pairing, block.first, STMT_UNCLOSED, complaint);

    /* Skipping a loop or a test can lead into the arms, and the last has nowhere to go on to. */
    mark_bad(pairing, block.latest, STMT_UNCLOSED, complaint);
}

/* To pyz80, `MACRO name` in an arm that is skipped is only text. */
static void drop_macros_in_arm(struct pairing *pairing)
{
    while (pairing->open.count > 1 && is_macro_then_name(VECTOR_LAST(pairing->open)->first)) {
        abandon_innermost(pairing);
        pairing->open_macro_count--;
    }
}

static void continue_if(struct pairing *pairing, struct statement *statement)
{
    drop_macros_in_arm(pairing);
    struct open_block *block = pairing->open.count ? VECTOR_LAST(pairing->open) : NULL;
    if (!block || is_macro(block->first)) {
        mark_bad(pairing, statement, STMT_BAD, "there is no IF for this to belong to");
    } else if (block->latest->kind == STMT_ELSE && statement->kind != STMT_ENDIF) {
        const char *complaint = "this IF has another arm after its ELSE";
        mark_bad(pairing, block->first, STMT_UNCLOSED, complaint);
        mark_bad(pairing, statement, STMT_UNCLOSED, complaint);
    } else {
        if (block->latest->kind != STMT_UNCLOSED) {
            block->latest->distance = statement - block->latest;
        }
        block->latest = statement;
        if (statement->kind == STMT_ENDIF) {
            pairing->open.count--;
        }
    }
}

static void end_macro(struct pairing *pairing, struct statement *statement)
{
    if (pairing->open_macro_count == 0) {
        mark_bad(pairing, statement, STMT_BAD, "there is no macro for this to end");
        return;
    }
    while (!is_macro(VECTOR_LAST(pairing->open)->first)) {
        abandon_innermost(pairing);
    }
    struct statement *first = pairing->open.items[--pairing->open.count].first;
    first->distance = statement - first;
    pairing->open_macro_count--;
}

static bool is_arm(const struct statement *statement)
{
    return statement->kind == STMT_ELIF || statement->kind == STMT_ELSE;
}

/* A word that pyz80 does not see counts unless that would change how the others pair up. */
static bool is_ignored(struct pairing *pairing, const struct statement *statement)
{
    const struct source *source = pairing->source;
    if (!pairing->parse->scanner.syntax->has_separators ||
        is_seen_by_pyz80(source, pairing->unit, statement)) {
        return false;
    }
    if (!pairing->has_balance) {
        pairing->balance = block_balance_of(source, pairing->unit);
        pairing->has_balance = true;
    }
    if (is_macro(statement) || statement->kind == STMT_END_MACRO) {
        return pairing->balance.of_macros;
    }
    if (!pairing->balance.of_ifs || (pairing->line_endif && statement <= pairing->line_endif)) {
        return false;
    }
    if (statement->kind == STMT_IF) {
        pairing->line_endif = endif_in_line(source, pairing->unit, statement);
        return !pairing->line_endif;
    }
    return !is_arm(statement) || pairing->open.count == 0 ||
           !is_in_one_line(source, VECTOR_LAST(pairing->open)->first, statement);
}

static void ignore(struct pairing *pairing, struct statement *statement)
{
    if (is_arm(statement) && pairing->open.count) {
        VECTOR_LAST(pairing->open)->latest->hides_else = true;
    }
    mark_bad(
        pairing, statement, STMT_BAD,
        is_macro_then_name(statement)
            ? "this macro has no end"
            : "this cannot follow a colon, as its block has other lines; start a line with it");
}

static void pair(struct pairing *pairing, struct statement *statement)
{
    statement->hides_else = false;
    if (is_ignored(pairing, statement)) {
        ignore(pairing, statement);
    } else if (statement->kind == STMT_IF || is_macro(statement)) {
        *VECTOR_ADD(pairing->open) = (struct open_block){statement, statement};
        pairing->open_macro_count += is_macro(statement);
    } else if (statement->kind == STMT_END_MACRO) {
        end_macro(pairing, statement);
    } else {
        continue_if(pairing, statement);
    }
}

void pair_blocks(struct parse *parse, const struct source *source)
{
    struct statement *first = parse->statements.items;
    struct pairing pairing = {
        .parse = parse, .source = source, .unit = {first, first + parse->statements.count}};
    VECTOR_EACH (statement, parse->statements) {
        if ((statement->kind >= STMT_IF && statement->kind <= STMT_ENDIF) ||
            (statement->kind >= STMT_VALUE_MACRO && statement->kind <= STMT_END_MACRO)) {
            pair(&pairing, statement);
        }
    }
    while (pairing.open.count) {
        abandon_innermost(&pairing);
    }
    free(pairing.open.items);
}
