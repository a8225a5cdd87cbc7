#include "lexer/scanner.h"

#include "lexer/acorn_tokens.h"
#include "lexer/zilog_names.h"
#include "lexer/zilog_tokens.h"

#include <string.h>

void lexicon_free(struct lexicon *lexicon)
{
    names_free(&lexicon->names);
    free(lexicon->words.items);
}

char *scanner_copy_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1 + SCANNER_PADDING);
    memcpy(copy, text, length);
    copy[length] = '\n';
    return copy;
}

void scanner_open(struct scanner *scanner, size_t length, enum scan_goal goal)
{
    if (scanner->syntax->family == SYNTAX_ACORN) {
        acorn_open(scanner, length, goal);
    } else {
        zilog_open(scanner, length, goal);
    }
}

size_t syntax_name_length(const struct syntax *syntax, const char *text)
{
    bool is_acorn = syntax->family == SYNTAX_ACORN;
    const char *end = is_acorn ? acorn_name_end(text) : zilog_name_end(syntax, text);
    return end - text;
}
