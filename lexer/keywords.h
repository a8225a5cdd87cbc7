/* The directives and functions of each syntax. No word is reserved: its position decides. */
#ifndef TWIN8_LEXER_KEYWORDS_H
#define TWIN8_LEXER_KEYWORDS_H

#include "lexer/scanner.h"

enum { ANY_NUMBER = 255 };

enum keyword_row_flag {
    KEYWORD_IS_PREFIX = 1,        /* Acorn: needs no space after it, and no macro hides it */
    KEYWORD_TAKES_TEXT = 2,       /* Zilog: a one-character string stays a string */
    KEYWORD_MAY_BE_LABEL = 4,     /* Zilog: classic sources may use the word as a label */
    KEYWORD_MAY_BE_CRUNCHED = 8,  /* Acorn: old sources may mean a mnemonic and its operand */
    KEYWORD_TAKES_CONDITION = 16, /* its arguments are scanned as an EXPECT's are */
    KEYWORD_IS_LABEL_FIRST = 32,  /* Zilog: in the first column it is a label, whatever follows */
};

struct keyword_row {
    const char *text;
    uint8_t token;
    uint8_t code; /* a statement kind or an operation */
    uint8_t least_arguments;
    uint8_t most_arguments;
    uint8_t flags;
};

/* What a word means where a statement starts, before a bracket, and as a Z80 operand. */
struct word {
    const struct keyword_row *directive;
    const struct keyword_row *function;
    int16_t mnemonic; /* an enum m6502_mnemonic or a Z80 row; -1 if none */
    uint32_t length;  /* of the directive or mnemonic, which in Acorn syntax may be a prefix */
    struct z80_operand z80_register;
};

const struct word *keywords_classify(const struct syntax *syntax, struct lexicon *lexicon,
                                     struct name *name);

static inline const struct word *keywords_look_up(const struct syntax *syntax,
                                                  struct lexicon *lexicon, struct name *name)
{
    const struct word *word = NAME_TABLE_GET(lexicon->words, name);
    return word ? word : keywords_classify(syntax, lexicon, name);
}

/* For a word in the scanner's own text. */
static inline const struct word *keywords_look_up_text(struct scanner *scanner, const char *text,
                                                       const char *end)
{
    return keywords_look_up(scanner->syntax, scanner->lexicon,
                            names_intern_padded(&scanner->lexicon->names, text, end - text));
}

/* A two-word Zilog directive, such as ELSE IF, whose second word starts the text; or NULL. */
const struct keyword_row *keywords_find_pair(const struct keyword_row *first, const char *text,
                                             size_t length);

/* Every mnemonic and then every directive, for suggestions. NULL past the last. */
const char *keywords_spelling(const struct syntax *syntax, size_t index);

#endif
