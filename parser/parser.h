/*
 * Text becomes statements and expressions, once. Parsing never fails: what does not parse becomes
 * a node that gives its error if it is ever run.
 */
#ifndef TWIN8_PARSER_PARSER_H
#define TWIN8_PARSER_PARSER_H

#include "parser/tree.h"

/* These bound the memory that parsing takes, at up to 60 bytes a token and 120 a name. */
enum { TOKEN_LIMIT = 8 * 1000 * 1000, NAME_LIMIT = 2 * 1000 * 1000 };

enum { Z80_MATCH_BITS = 9 };

struct z80_match {
    uint32_t key; /* the mnemonic, and the kinds of operand */
    struct z80_encoding encoding;
    bool is_found : 1;
    bool is_swapped : 1;
};

/* What the parses of one assembly share. The caller sets the first three members. */
struct parser {
    const struct syntax *syntax;
    struct lexicon *lexicon;
    struct arena *arena;
    VECTOR(const struct expr *) arguments; /* of the statements being parsed */
    size_t token_count;
    struct z80_match z80_matches[1 << Z80_MATCH_BITS];
};

/* The text is scanned in place: see SCANNER_PADDING. */
struct unit parse_source(struct parser *parser, const struct source *source);

/* The same for a whole file, in which `ei : ret` is two instructions if it needs_separators(). */
struct unit parse_file(struct parser *parser, const struct source *source);

/*
 * The same, for a text whose lines are mostly those of `model`, as a macro's expansions are. Their
 * statements are copied, not parsed again; the expressions in them keep their places in the model.
 */
struct unit parse_variant(struct parser *parser, const struct source *source,
                          const struct source *model, struct unit model_unit);

/* Each parses a copy of the text, which starts at `place` and need not end in anything. */
const struct expr *parse_expression(struct parser *parser, const char *text, size_t length,
                                    place_t place);
const struct statement *parse_macro_call(struct parser *parser, const char *text, size_t length,
                                         place_t place);

/* One line, whose operators are read as those of an EXPECT are. It is scanned in place. */
const struct expr *parse_condition(struct parser *parser, const struct source *source);

/* One 6502 instruction, whose operand may follow its mnemonic directly. */
const struct statement *parse_instruction(struct parser *parser, const struct source *source);

void parser_free(struct parser *parser);

#endif
