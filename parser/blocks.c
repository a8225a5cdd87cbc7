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

static void continue_if(struct pairing *pairing, struct statement *statement)
{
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
    if (is_macro(statement)) {
        statement->prefers_separators = pairing->parse->scanner.syntax->prefers_separators;
    } else {
        statement->hides_else = false;
    }
    if (statement->kind == STMT_IF || is_macro(statement)) {
        *VECTOR_ADD(pairing->open) = (struct open_block){statement, statement};
        pairing->open_macro_count += is_macro(statement);
    } else if (statement->kind == STMT_END_MACRO) {
        end_macro(pairing, statement);
    } else {
        continue_if(pairing, statement);
    }
}

struct block_word {
    uint32_t index;
    bool is_unseen; /* by pyz80: see colons.h */
};

typedef VECTOR(struct block_word) block_words;

static void pair_words(struct parse *parse, struct statement *statements, block_words words,
                       bool is_as_pyz80)
{
    struct pairing pairing = {.parse = parse};
    VECTOR_EACH (word, words) {
        if (is_as_pyz80 && word->is_unseen) {
            ignore(&pairing, statements + word->index);
        } else {
            pair(&pairing, statements + word->index);
        }
    }
    while (pairing.open.count) {
        abandon_innermost(&pairing);
    }
    free(pairing.open.items);
}

static struct unit paired_copy(struct parse *parse, block_words words, bool is_as_pyz80)
{
    size_t size = parse->statements.count * sizeof(struct statement);
    struct statement *copy = memcpy(memory_alloc(size), parse->statements.items, size);
    pair_words(parse, copy, words, is_as_pyz80);
    return (struct unit){copy, copy + parse->statements.count};
}

static bool must_pair_as_pyz80(struct parse *parse, const struct source *source,
                               struct unit unpaired, block_words words)
{
    struct unit seen = paired_copy(parse, words, true);
    struct unit all = paired_copy(parse, words, false);
    bool must = is_written_for_pyz80(parse->scanner.lexicon, source, unpaired, seen, all);
    free((void *)seen.begin);
    free((void *)all.begin);
    return must;
}

void pair_blocks(struct parse *parse, const struct source *source)
{
    struct statement *first = parse->statements.items;
    struct unit unit = {first, first + parse->statements.count};
    block_words words = {0};
    bool has_unseen = false;
    VECTOR_EACH (statement, parse->statements) {
        if (is_block_word(statement)) {
            bool is_unseen = parse->scanner.syntax->has_classic_spellings &&
                             !is_seen_by_pyz80(source, unit, statement);
            *VECTOR_ADD(words) = (struct block_word){statement - first, is_unseen};
            has_unseen |= is_unseen;
        }
    }
    if (words.count) {
        pair_words(parse, first, words,
                   has_unseen && must_pair_as_pyz80(parse, source, unit, words));
        free(words.items);
    }
}
