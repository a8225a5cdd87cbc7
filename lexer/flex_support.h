/* What both flex scanners share. Only they include this. */
#ifndef TWIN8_LEXER_FLEX_SUPPORT_H
#define TWIN8_LEXER_FLEX_SUPPORT_H

#include "base/memory.h"
#include "base/text.h"
#include "lexer/keywords.h"
#include "lexer/literals.h"
#include "lexer/tokens.h"

#include <stdlib.h>
#include <string.h>

/* The macros below use members of flex's state that its manual does not promise. */
#if YY_FLEX_MAJOR_VERSION != 2 || YY_FLEX_MINOR_VERSION != 6
#error "these scanners are written for flex 2.6"
#endif

#define YY_EXTRA_TYPE struct scanner *
#define YY_DECL static int scan(void *value, yyscan_t yyscanner)

/* The whole text is in memory. */
#define YY_INPUT(buffer, result, size) ((result) = 0)

/* Only a failed allocation could lead here. */
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, memory_exhausted())

/*
 * flex would end each match with a zero. This is its own macro without that, so that actions can
 * look ahead and skip text in place. docs/internals/assembler.md has what doing without it costs.
 */
#undef YY_DO_BEFORE_ACTION
#define YY_DO_BEFORE_ACTION                                                                        \
    yytext = yy_bp;                                                                                \
    yyleng = (int)(yy_cp - yy_bp);                                                                 \
    yyg->yy_hold_char = *yy_cp;                                                                    \
    yyg->yy_c_buf_p = yy_cp;

#define YY_USER_ACTION                                                                             \
    scanner->place = scanner->start + (yy_bp - scanner->text);                                     \
    token->place = scanner->place;

/* Ends the token at `end`, which may lie before or after the end of the match. */
#define RESUME_AT(end)                                                                             \
    do {                                                                                           \
        yy_cp = (char *)(end);                                                                     \
        YY_DO_BEFORE_ACTION                                                                        \
    } while (0)

#define RETURN_THEN(kind, state)                                                                   \
    do {                                                                                           \
        BEGIN(state);                                                                              \
        return (kind);                                                                             \
    } while (0)

/* Each scanner says what is due after each kind of token. */
static int state_after(int kind, const struct token *token);

/* Hands the match to a function that may move `end`, and goes on from there. */
#define DECIDE(call)                                                                               \
    const char *end = yytext + yyleng;                                                             \
    int kind = call;                                                                               \
    RESUME_AT(end);                                                                                \
    RETURN_THEN(kind, state_after(kind, token))

/* The LF that ends the line. */
static inline const char *line_end(const char *text, const char *limit)
{
    return *text == '\n' ? text : memchr(text, '\n', limit - text);
}

/* The first thing after this line that is not a blank, an empty line or a comment. */
static inline const char *next_statement(const char *text, const char *limit, char other_comment)
{
    do {
        text = text_skip_blanks(line_end(text, limit) + 1);
    } while (*text == '\n' || *text == ';' || *text == other_comment);
    return text;
}

/* flex wants its buffer to end in two zeros. */
enum { FLEX_PADDING = 2 };

#define TEXT_LIMIT (YY_CURRENT_BUFFER_LVALUE->yy_ch_buf + yyg->yy_n_chars)

/* flex declares these only after it has included this file. */
YY_DECL;
int yylex_init_extra(YY_EXTRA_TYPE extra, yyscan_t *flex);
YY_EXTRA_TYPE yyget_extra(yyscan_t flex);

/* Each expansion of a macro opens a scanner, so flex's three small records stay off the heap. */
void *yyalloc(yy_size_t size, yyscan_t flex)
{
    struct scanner *scanner = yyget_extra(flex);
    size_t start = scanner->flex_word_count;
    scanner->flex_word_count += (size + sizeof(void *) - 1) / sizeof(void *);
    return scanner->flex_word_count <= COUNT_OF(scanner->flex_words) ? &scanner->flex_words[start]
                                                                     : NULL;
}

/* The text is never refilled, and flex has one buffer, so nothing grows. */
void *yyrealloc(void *block, yy_size_t size, yyscan_t flex)
{
    (void)block;
    (void)size;
    (void)flex;
    return NULL;
}

void yyfree(void *block, yyscan_t flex)
{
    (void)block;
    (void)flex;
}

static inline yyscan_t open_flex(struct scanner *scanner, size_t length)
{
    scanner->flex_word_count = 0;
    if (yylex_init_extra(scanner, &scanner->flex) != 0) {
        memory_exhausted();
    }
    yy_scan_buffer(scanner->text, length + FLEX_PADDING, scanner->flex);
    scanner->next = scan;
    return scanner->flex;
}

static inline bool reads_logical_operators(const struct scanner *scanner)
{
    return scanner->syntax->has_logical_operators || scanner->is_in_condition;
}

static inline bool takes_data(const struct token *directive)
{
    return directive->keyword->code >= STMT_BYTES && directive->keyword->code <= STMT_DOUBLE_WORDS;
}

/* Much of a real source is lists of numbers, so each of those takes its comma with it. */
static inline int list_item(const struct scanner *scanner, struct token *token, const char *digits,
                            int base)
{
    int32_t value = 0;
    for (; *digits != ','; digits++) {
        value = value * base + hex_digit_value(*digits);
    }
    literal_small(scanner, token, value);
    return TOKEN_LIST_ITEM;
}

static inline int coded(struct token *token, int kind, int code)
{
    token->code = code;
    token->detail = 0;
    return kind;
}

#endif
