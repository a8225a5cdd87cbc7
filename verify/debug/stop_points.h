/* The user's breakpoints: on lines, on instructions and on data. matches.c acts on them. */
#ifndef TWIN8_VERIFY_DEBUG_STOP_POINTS_H
#define TWIN8_VERIFY_DEBUG_STOP_POINTS_H

#include "verify/debug/line_path.h"

enum stop_point_kind { STOP_POINT_LINE, STOP_POINT_LABEL, STOP_POINT_ADDRESS, STOP_POINT_DATA };

/* Which hits stop, by their number. */
struct hit_rule {
    uint64_t first;
    uint64_t last;
    uint64_t period;
};

/* An instruction, and the level of its line path that the user has named. */
struct stop_site {
    struct anchor anchor;
    size_t level;
};

/* It owns its texts and its sites. */
struct stop_point {
    int id;
    enum stop_point_kind kind;
    char *path; /* of a line, as the user gave it */
    uint32_t line;
    VECTOR(struct stop_site) sites; /* data has one, its first byte */
    place_t basic_place;            /* a line of BASIC has this instead */
    place_t action_place;           /* and a test's action has this */

    uint32_t length; /* of data */
    bool on_read;
    bool on_write;

    char *condition; /* or NULL */
    char *message;   /* NULL, or what to print in place of stopping */
    struct hit_rule hits;
    uint64_t hit_count;
    uint64_t match_cycle; /* of data or a line of BASIC: where the search has met it, or NEVER */
};

/*
 * Binds it to every copy of its line, or else moves it to the next line that has code. False if
 * there is none. `test` is the one that is being debugged, or NULL.
 */
bool stop_point_bind_line(struct stop_point *point, const struct program *program,
                          const struct test *test);

/* Reads `5` or `==5`, `>5`, `>=5`, `<5`, `<=5` or `%5`. With no text every hit stops. */
bool hit_rule_read(struct hit_rule *rule, const char *text);

/* Counts a hit, and says whether it is one that stops. */
bool stop_point_count_hit(struct stop_point *point);

void stop_point_free(struct stop_point *point);

#endif
