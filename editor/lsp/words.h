/*
 * The words of a source's text. They stand in for the assembler's cross-references where it has
 * none: in text that it did not run, and in the arguments of a text macro.
 */
#ifndef TWIN8_EDITOR_LSP_WORDS_H
#define TWIN8_EDITOR_LSP_WORDS_H

#include "lexer/keywords.h"

/* Reads the words outside strings and comments. Set the first three members. */
struct word_reader {
    const struct syntax *syntax;
    const char *at; /* in lines that each end in LF */
    const char *end;

    const char *code_end; /* of the present line */
    const char *word;     /* the last that was read; it ends at `at` */
};

/* A dot or an @ is no part of a word, and a number is not one. False if there are no more. */
bool words_next(struct word_reader *reader);

/* Whether the last word is that one, in any case if the syntax allows it. */
bool words_match(const struct word_reader *reader, const char *word);

bool words_are_same(const struct syntax *syntax, const char *text, size_t length, const char *word);
bool words_is_letter(char character);

/* What the text means as a keyword. */
struct word words_look_up(const struct syntax *syntax, const char *text, size_t length);

/* Where the line's comment starts, or else where it ends. */
const char *words_code_end(const struct syntax *syntax, const char *text);

/* Just past the last sign of the statement that starts there. */
const char *words_statement_end(const struct syntax *syntax, const char *text);

/* The last part of a name: `play` of sound.play, and `loop` of @loop. */
const char *words_stem(const char *name);

#endif
