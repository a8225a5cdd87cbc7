#include "parser/colons.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

bool is_in_one_line(const struct source *source, const struct statement *first,
                    const struct statement *last)
{
    return last->place <= first->place ||
           !memchr(source->text + (first->place - source->start), '\n', last->place - first->place);
}

bool follows_colon(const struct source *source, struct unit unit, const struct statement *statement)
{
    for (; statement > unit.begin && is_in_one_line(source, statement - 1, statement);
         statement--) {
        if (!is_label_statement(statement - 1) && statement[-1].kind != STMT_REPEAT) {
            return true;
        }
    }
    return false;
}

bool is_seen_by_pyz80(const struct source *source, struct unit unit,
                      const struct statement *statement)
{
    return !is_macro_then_name(statement) && !follows_colon(source, unit, statement);
}

static bool precedes_colon(const struct source *source, struct unit unit,
                           const struct statement *statement)
{
    return statement + 1 < unit.end && is_in_one_line(source, statement, statement + 1);
}

/* pyz80 reads the colon as part of the condition, so it can only skip such an IF. */
static bool is_if_before_colon(const struct source *source, struct unit unit,
                               const struct statement *statement)
{
    return statement->kind == STMT_IF && precedes_colon(source, unit, statement);
}

/* The ENDIF or ENDM of the block that this opens, or else the statement itself. */
static const struct statement *block_end(const struct statement *statement)
{
    if (statement->kind == STMT_TEXT_MACRO) {
        return statement + statement->distance;
    }
    while (statement->kind >= STMT_IF && statement->kind < STMT_ENDIF) {
        statement += statement->distance;
    }
    return statement;
}

/* What follows an END, even one in an IF, may never be read. */
static const struct statement *first_end(struct unit unit)
{
    const struct statement *end = unit.begin;
    while (end < unit.end && end->kind != STMT_END) {
        end++;
    }
    return end;
}

/* Unlike `ei :`, which could be a label. */
static bool has_operand(const struct source *source, const struct statement *statement)
{
    const char *text = source->text + (statement->place - source->start);
    while (isalpha((uint8_t)*text)) {
        text++;
    }
    return *text_skip_blanks(text) != ':';
}

bool needs_separators(const struct source *source, struct unit unit)
{
    const struct statement *end = first_end(unit);
    bool is_in_test = false;
    for (const struct statement *each = unit.begin; each < end; each = block_end(each) + 1) {
        is_in_test = each->kind == STMT_TEST || (is_in_test && each->kind != STMT_END_TEST);
        bool has_bytes =
            each->kind == STMT_Z80 || each->kind == STMT_BYTES || each->kind == STMT_WORDS;
        if (has_bytes && !is_in_test && precedes_colon(source, unit, each) &&
            (has_operand(source, each) || each[1].kind == STMT_END_REPT)) {
            return true;
        }
    }
    return false;
}

/* Pairing changes the kind of a word that it cannot match, or ignores. */
static bool is_unmatched(struct unit paired, struct unit unpaired, const struct statement *word)
{
    return word->kind != unpaired.begin[word - paired.begin].kind;
}

/* Whether pyz80 would meet an error in the blocks, as it pairs them, if it got that far. */
static bool stops_pyz80(const struct source *source, struct unit unpaired, struct unit seen)
{
    const struct statement *end = first_end(seen);
    for (const struct statement *each = seen.begin; each < end; each = block_end(each) + 1) {
        const struct statement *written = unpaired.begin + (each - seen.begin);
        if ((is_unmatched(seen, unpaired, each) && is_seen_by_pyz80(source, unpaired, written)) ||
            is_if_before_colon(source, seen, each)) {
            return true;
        }
    }
    return false;
}

static bool has_unmatched(struct unit paired, struct unit unpaired)
{
    for (const struct statement *each = paired.begin; each < paired.end; each++) {
        if (is_unmatched(paired, unpaired, each)) {
            return true;
        }
    }
    return false;
}

static bool has_same_blocks(const struct source *source, struct unit seen, struct unit all)
{
    for (const struct statement *each = seen.begin; each < seen.end; each++) {
        const struct statement *other = all.begin + (each - seen.begin);
        bool is_macro = each->kind == STMT_TEXT_MACRO;
        if (is_if_before_colon(source, seen, each)) {
            each = block_end(each);
        } else if (is_macro || (each->kind >= STMT_IF && each->kind < STMT_ENDIF)) {
            if (other->kind != each->kind || other->distance != each->distance) {
                return false;
            }
            each = is_macro ? block_end(each) : each;
        }
    }
    return true;
}

static bool has_block_word_after_colon(const struct source *source, struct unit unit)
{
    for (const struct statement *each = unit.begin; each < unit.end; each++) {
        if (is_block_word(each) && follows_colon(source, unit, each)) {
            return true;
        }
    }
    return false;
}

bool is_written_for_pyz80(const struct lexicon *lexicon, const struct source *source,
                          struct unit unpaired, struct unit seen, struct unit all)
{
    return !has_same_blocks(source, seen, all) &&
           (!stops_pyz80(source, unpaired, seen) || has_unmatched(all, unpaired) ||
            (has_block_word_after_colon(source, unpaired) && lexicon_is_pyz80_source(lexicon)));
}
