/* Names in Zilog syntax, which may hold {expressions} and, in COMET's, punctuation. */
#ifndef TWIN8_LEXER_ZILOG_NAMES_H
#define TWIN8_LEXER_ZILOG_NAMES_H

#include "lexer/scanner.h"

/* Each returns where the name ends. The second starts in the middle of one. */
const char *zilog_name_end(const struct syntax *syntax, const char *text);
const char *zilog_rest_of_name(const struct syntax *syntax, const char *text);

/* The pattern has matched the usual characters of a name; few names go on from there. */
static inline const char *zilog_whole_name(const struct syntax *syntax, const char *end)
{
    return *end == '{' || syntax->has_comet_names ? zilog_rest_of_name(syntax, end) : end;
}

/* Before a colon, anything without a blank is a label, as in pyz80. */
const char *zilog_label_end(const struct syntax *syntax, const char *text);

/* Sets the name, and says whether it is a plain symbol, an @local or has {expressions} in it. */
void zilog_name_token(struct names *names, struct token *token, const char *text, size_t length);

#endif
