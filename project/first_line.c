#include "project/first_line.h"

#include "base/extremes.h"
#include "base/text.h"

#include <string.h>

enum { LONGEST_LINE = 1024 };

/* What follows the prefix; NULL if the text does not start with it. */
static char *after(char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* The text of a comment in any syntax, or NULL. */
static char *comment_in(char *line)
{
    char *unmarked = after(line, "\xEF\xBB\xBF");
    line = unmarked ? unmarked : line;
    line += strspn(line, " \t");
    size_t marks = strspn(line, ";\\#");
    return marks ? line + marks : after(line + strspn(line, "0123456789 "), "REM");
}

/* Splits the text in place at blanks, but not inside double quotes. */
static int split_words(char *text, char **words)
{
    int count = 0;
    for (text += strspn(text, " \t"); *text; text += strspn(text, " \t")) {
        char *to = text;
        words[count++] = to;
        for (bool is_quoted = false; *text && (is_quoted || !text_is_blank(*text)); text++) {
            if (*text == '"') {
                is_quoted = !is_quoted;
            } else {
                *to++ = *text;
            }
        }
        if (*text) {
            text++;
        }
        *to = '\0';
    }
    return count;
}

static void replace_typeset_spaces(char *text)
{
    for (const char *next = text; *next;) {
        char *character = text + (next - text);
        if (text_is_typeset_space(text_take_character(&next))) {
            memset(character, ' ', next - character);
        }
    }
}

struct first_line first_line_read(struct arena *arena, const struct buffer *file)
{
    size_t length = smaller(file->length, LONGEST_LINE);
    char *text = arena_copy(arena, length ? (const char *)file->bytes : "", length);
    struct first_line line = {.is_binary = length > 0 && text[0] == '\0'};

    text[strcspn(text, "\r\n")] = '\0';
    if (!strstr(text, "twin8:")) {
        return line;
    }
    replace_typeset_spaces(text);
    char *comment = comment_in(text);
    char *options = comment ? after(comment + strspn(comment, " \t"), "twin8:") : NULL;
    if (options) {
        line.words = arena_alloc(arena, (LONGEST_LINE / 2 + 2) * sizeof *line.words);
        line.words[0] = "twin8";
        line.word_count = 1 + split_words(options, line.words + 1);
    }
    return line;
}
