#include "verify/checks/check_names.h"

#include <ctype.h>
#include <string.h>

static const char word[] = "no-check";

enum { WORD_LENGTH = sizeof word - 1 };

static const char *const names[CHECK_COUNT] = {
    [CHECK_PAGING] = "paging",       [CHECK_INTERRUPT] = "interrupt",
    [CHECK_STACK] = "stack",         [CHECK_CODE_WRITE] = "code-write",
    [CHECK_WORKSPACE] = "workspace", [CHECK_UNINITIALISED] = "uninitialised",
    [CHECK_CRASH] = "crash",
};

const char *check_name(enum check check)
{
    return names[check];
}

static unsigned find_name(const char *name, size_t length)
{
    for (int check = 0; check < CHECK_COUNT; check++) {
        if (strlen(names[check]) == length && memcmp(names[check], name, length) == 0) {
            return 1U << check;
        }
    }
    return 0;
}

unsigned checks_named(const char *list, size_t length)
{
    const char *comma = memchr(list, ',', length);
    if (!comma) {
        return find_name(list, length);
    }
    unsigned first = find_name(list, comma - list);
    unsigned rest = checks_named(comma + 1, list + length - comma - 1);
    return first && rest ? first | rest : 0;
}

void checks_add_names(unsigned checks, struct buffer *out)
{
    for (int check = 0; check < CHECK_COUNT; check++) {
        if (checks >> check & 1) {
            buffer_printf(out, "%s%s", names[check], checks >> (check + 1) ? "," : "");
        }
    }
}

const char *checks_take_option(unsigned *unwanted, const char *list)
{
    unsigned checks = list ? checks_named(list, strlen(list)) : ALL_CHECKS;
    *unwanted |= checks;
    return checks ? NULL
                  : "paging, interrupt, stack, code-write, workspace, uninitialised or crash";
}

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || character == '-' || character == '_';
}

/* The first whole use of the word from `text` on, or NULL. The text starts a line or a comment. */
static const char *find_word(const char *text, const char *end)
{
    enum { BEFORE_HYPHEN = 2 };
    for (const char *at = text; (at = memchr(at, '-', end - at)); at++) {
        if (at - text <= BEFORE_HYPHEN || end - at < WORD_LENGTH - BEFORE_HYPHEN) {
            continue;
        }
        const char *start = at - BEFORE_HYPHEN;
        const char *after = start + WORD_LENGTH;
        if (memcmp(start, word, WORD_LENGTH) == 0 && !is_name_character(start[-1]) &&
            (after == end || !is_name_character(*after))) {
            return start;
        }
    }
    return NULL;
}

bool checks_may_be_excused(const struct sources *sources)
{
    VECTOR_EACH (source, sources->all) {
        if (find_word((*source)->text, (*source)->text + (*source)->length)) {
            return true;
        }
    }
    return false;
}

unsigned checks_excused_at(const struct sources *sources, place_t place)
{
    if (place == NO_PLACE) {
        return 0;
    }
    const char *text = sources_text(sources, place);
    const char *end = text + strcspn(text, "\n");
    const char *comment = text + strcspn(text, ";\\\n");
    const char *found = find_word(comment, end);
    if (!found) {
        return 0;
    }
    const char *after = found + WORD_LENGTH;
    if (after == end || *after != '=') {
        return ALL_CHECKS;
    }
    const char *list = after + 1;
    const char *list_end = list;
    while (list_end < end && (is_name_character(*list_end) || *list_end == ',')) {
        list_end++;
    }
    list_end -= list_end[-1] == ',';
    return checks_named(list, list_end - list);
}
