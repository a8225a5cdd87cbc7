/*
 * pyz80 has no colon between statements, and does not read the text that it skips. So in a source
 * that was written for it, an IF, an ELSE or an ENDM after a colon opens and closes nothing.
 */
#ifndef TWIN8_PARSER_COLONS_H
#define TWIN8_PARSER_COLONS_H

#include "parser/tree.h"

/* Whether another statement, and not just a label, comes before it in its line. */
bool follows_colon(const struct source *source, struct unit unit,
                   const struct statement *statement);

/* Whether as many blocks close as open, counting only the words that pyz80 would see. */
struct block_balance {
    bool of_ifs;
    bool of_macros;
};

struct block_balance block_balance_of(const struct source *source, struct unit unit);

/* Whether pyz80 would see this IF, ELSE, ENDIF, MACRO or ENDM. */
bool is_seen_by_pyz80(const struct source *source, struct unit unit,
                      const struct statement *statement);

/* The ENDIF of an IF that closes in its own line, or NULL. */
const struct statement *endif_in_line(const struct source *source, struct unit unit,
                                      const struct statement *opener);

bool is_in_one_line(const struct source *source, const struct statement *first,
                    const struct statement *last);

#endif
