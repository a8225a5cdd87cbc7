/*
 * pyz80 has no colon between statements, and does not read the text that it skips. So in a source
 * that was written for it, an IF, an ELSE or an ENDM after a colon opens and closes nothing. Such
 * words count if they leave pyz80's blocks as they are, or if the source pairs up only with them.
 */
#ifndef TWIN8_PARSER_COLONS_H
#define TWIN8_PARSER_COLONS_H

#include "parser/tree.h"

/* Whether another statement, and not just a label, comes before it in its line. */
bool follows_colon(const struct source *source, struct unit unit,
                   const struct statement *statement);

/* Whether pyz80 would see this IF, ELSE, ENDIF, MACRO or ENDM. */
bool is_seen_by_pyz80(const struct source *source, struct unit unit,
                      const struct statement *statement);

/*
 * Whether the words that pyz80 does not see must be ignored. `seen` is a copy of the statements
 * paired without those words, and `all` one paired with them.
 */
bool is_written_for_pyz80(const struct lexicon *lexicon, const struct source *source,
                          struct unit unpaired, struct unit seen, struct unit all);

/* Whether, outside its IFs, macros and tests, a colon ends an instruction's operands or data. */
bool needs_separators(const struct source *source, struct unit unit);

bool is_in_one_line(const struct source *source, const struct statement *first,
                    const struct statement *last);

#endif
