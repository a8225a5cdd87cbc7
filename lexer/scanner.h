/* Text becomes tokens. The kinds of token are declared in parser/grammar.y. */
#ifndef TWIN8_LEXER_SCANNER_H
#define TWIN8_LEXER_SCANNER_H

#include "backends/z80/forms.h"
#include "base/name_table.h"
#include "base/source.h"
#include "lexer/vocabulary.h"

enum syntax_family { SYNTAX_ACORN, SYNTAX_ZILOG };

struct syntax {
    enum syntax_family family;
    bool ignores_case;          /* of symbols and macros */
    bool has_logical_operators; /* && and ||, which a condition always has */

    /* Acorn */
    bool wants_whole_mnemonics; /* LDAK is a macro's name, not LDA K */

    /* Zilog */
    bool has_classic_spellings; /* labels without colons, #FF, $FF, 0FFh, 101b, 'c' */
    bool has_separators;        /* a colon may end a statement */
    bool prefers_separators;    /* so `ei : ret` is two instructions: see parser/colons.h */
    bool has_classic_meanings;  /* 16-bit arithmetic, word operators, escapes in strings */
    bool has_comet_names;       /* names may hold punctuation */
    bool has_no_precedence;
    bool divides_integers;
};

/* A register of a whole instruction, or ARG_NONE. */
struct whole_z80_operand {
    struct z80_operand form;
    uint8_t offset; /* from the token's place */
};

struct token {
    place_t place;
    uint8_t code;   /* a statement kind, an operation or a mnemonic */
    uint8_t detail; /* a label's reach, a local's direction or a comparison's style */

    /* Of a whole instruction, whose `detail` is its shape: its operand is a name or a real. */
    uint8_t operand_op;
    uint8_t operand_offset; /* from `place` */

    union {
        int64_t integer;
        double real;
        const struct string *string;
        struct name *name;
        const struct keyword_row *keyword;
        struct z80_operand z80_operand;
        struct whole_z80_operand z80_operands[2];
    };
};

/* What the text is expected to be. */
enum scan_goal { SCAN_STATEMENTS, SCAN_EXPRESSION, SCAN_MACRO_CALL, SCAN_INSTRUCTION };

/* Scanning is in place, so the text must be writable and end in LF and this many zeros. */
enum { SCANNER_PADDING = NAMES_OVERREAD };

/* The names in the sources of one assembly, and what each means as a keyword. */
struct lexicon {
    struct names names;
    NAME_TABLE(const struct word *) words; /* filled as they are looked up */

    /* Whether the sources assemble with no separators. NULL if nothing is being assembled. */
    bool (*is_pyz80_source)(void *context);
    void *context;
};

static inline bool lexicon_is_pyz80_source(const struct lexicon *lexicon)
{
    return lexicon->is_pyz80_source && lexicon->is_pyz80_source(lexicon->context);
}

void lexicon_free(struct lexicon *lexicon);

enum { FLEX_WORD_LIMIT = 48 };

/* The caller fills in the first five members. */
struct scanner {
    const struct syntax *syntax;
    struct lexicon *lexicon;
    struct arena *arena;
    char *text;
    place_t start;

    int (*next)(void *value, void *flex); /* gives a token's kind, and a struct token */
    void *flex;
    void *flex_words[FLEX_WORD_LIMIT]; /* all of flex's memory */
    size_t flex_word_count;

    place_t place;             /* of the last token */
    const char *complaint;     /* about the last TOKEN_BAD */
    const char *separator_end; /* Zilog: just past the last colon that ended a statement */
    int bracket_depth;
    uint8_t after_comma;  /* what a comma outside brackets leads to: enum zilog_expectation */
    bool wants_text;      /* "c" is a string, not a character's code */
    bool is_in_condition; /* so operators are read as docs/conditions.md says */
    bool is_in_compress;
    bool has_doubtful_word; /* a word is a statement only because separators are preferred */
};

/* A copy that can be scanned: the text, an LF and the padding. */
char *scanner_copy_text(struct arena *arena, const char *text, size_t length);

void scanner_open(struct scanner *scanner, size_t length, enum scan_goal goal);

/* The length of the name that the text starts with; 0 if none. */
size_t syntax_name_length(const struct syntax *syntax, const char *text);

#endif
