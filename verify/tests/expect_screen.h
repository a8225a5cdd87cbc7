/* The pictures that screens must equal, and the files that a difference makes. */
#ifndef TWIN8_VERIFY_TESTS_EXPECT_SCREEN_H
#define TWIN8_VERIFY_TESTS_EXPECT_SCREEN_H

#include "base/name_table.h"
#include "base/outputs.h"
#include "verify/media/picture.h"

/* All zeros is ready for use. */
struct gallery {
    bool updates; /* a screen replaces its picture, unless an earlier one has relied on that */

    struct outputs outputs; /* for the caller to commit, whether or not the checks held */
    VECTOR(const char *) updated_paths;
    VECTOR(struct exhibit *) drafts; /* that the present test would update */

    /* By spelling, and by the file that is meant. */
    NAME_MAP(struct exhibit *) paths;
    NAME_MAP(struct exhibit *) files;

    NAME_MAP(unsigned) failure_counts; /* two tests may have names that give one file name */
};

/* Only that: it may be called from any thread. */
bool screen_equals_file(const struct picture *screen, const char *path);

/* If the screen is not the picture, appends lines that say how. */
bool gallery_check(struct gallery *gallery, const char *path, const struct picture *screen,
                   struct buffer *explanation);

/* Only a test that has passed updates its pictures. */
void gallery_end_test(struct gallery *gallery, bool has_passed);

/* Notes a picture that is compared elsewhere, for gallery_protect(). */
void gallery_note(struct gallery *gallery, const char *path);

/* Adds a PNG of a failed test's screen, named after its source and itself. Returns the path. */
const char *gallery_add_failure(struct gallery *gallery, const char *source_path,
                                const char *test_name, const struct buffer *png);

/* Keeps the command's other outputs off the pictures. */
void gallery_protect(const struct gallery *gallery, struct outputs *others);

void gallery_free(struct gallery *gallery);

#endif
