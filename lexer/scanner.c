#include "lexer/scanner.h"

#include "lexer/acorn_tokens.h"
#include "lexer/zilog_tokens.h"

void scanner_open(struct scanner *scanner, size_t length, enum scan_goal goal)
{
    if (scanner->syntax->family == SYNTAX_ACORN) {
        acorn_open(scanner, length, goal);
    } else {
        zilog_open(scanner, length, goal);
    }
}

void scanner_close(struct scanner *scanner)
{
    scanner->close(scanner->flex);
}

size_t syntax_name_length(const struct syntax *syntax, const char *text)
{
    return (syntax->family == SYNTAX_ACORN ? acorn_name_end(text) : zilog_name_end(syntax, text)) -
           text;
}
