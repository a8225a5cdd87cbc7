#include "parser/colons.h"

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

static int if_step(const struct statement *statement)
{
    return (statement->kind == STMT_IF) - (statement->kind == STMT_ENDIF);
}

struct block_balance block_balance_of(const struct source *source, struct unit unit)
{
    int ifs = 0;
    int macros = 0;
    for (const struct statement *each = unit.begin; each < unit.end; each++) {
        int macro_step = (each->kind == STMT_TEXT_MACRO) - (each->kind == STMT_END_MACRO);
        if ((if_step(each) || macro_step) && is_seen_by_pyz80(source, unit, each)) {
            ifs += if_step(each);
            macros += macro_step;
        }
    }
    return (struct block_balance){ifs == 0, macros == 0};
}

const struct statement *endif_in_line(const struct source *source, struct unit unit,
                                      const struct statement *opener)
{
    int depth = 1;
    for (const struct statement *each = opener + 1;
         each < unit.end && is_in_one_line(source, each - 1, each); each++) {
        depth += if_step(each);
        if (depth == 0) {
            return each;
        }
    }
    return NULL;
}
