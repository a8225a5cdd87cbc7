/*
 * The source lines that an instruction belongs to: its own, and that of each macro call that led to
 * it. Level 0 is the outermost call, and the last level is the instruction's own line.
 */
#ifndef TWIN8_VERIFY_DEBUG_LINE_PATH_H
#define TWIN8_VERIFY_DEBUG_LINE_PATH_H

#include "asm/testing/checks.h"
#include "verify/source/source_map.h"

/* Deeper macros count as part of the line that calls them. */
enum { LINE_LEVEL_LIMIT = 16 };

struct line_level {
    place_t place;
    uint32_t expansion; /* that holds the line; 0 at level 0 */
};

struct line_path {
    size_t count; /* 0 if there is no source */
    struct line_level levels[LINE_LEVEL_LIMIT];
};

struct line_path line_path_of_line(const struct program *program, const struct program_line *line);
struct line_path line_path_of(const struct program *program, struct location location);

/* How many expansions, from the outermost, hold both. It is the deepest level that they share. */
size_t line_path_shared_level(const struct line_path *a, const struct line_path *b);

bool places_share_line(const struct sources *sources, place_t a, place_t b);

/*
 * The outermost level at which this is the line's first instruction, as it then is at every deeper
 * one. The path's count if there is none.
 */
size_t line_path_first_begun(const struct program *program, const struct program_line *line);

/* Whether it is one of a test's own lines, and not in the program or in a patch to it. */
static inline bool action_is_test_line(const struct checks *checks, const struct action *action)
{
    return checks_point(checks, action->point)->anchor.section == TEST_SECTION;
}

#endif
