/* Pictures for tests to import, and a writer that saves them as any kind of PNG. */
#ifndef TWIN8_TESTS_PICTURE_DRAWING_H
#define TWIN8_TESTS_PICTURE_DRAWING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CLEAR = 1 << 24 }; /* in a colour, which is otherwise 0xRRGGBB */

struct drawing {
    int width;
    int height;
    const uint32_t *colours;
    int colour_count;
    uint8_t *indices;
};

struct png_form {
    int type;
    int depth;
    bool is_interlaced;
};

struct drawing drawing_blank(int width, int height, const uint32_t *colours, int colour_count);

/* From a hex digit for each pixel. */
struct drawing drawing_sketch(int width, const char *digits, const uint32_t *colours, int count);

struct drawing drawing_enlarge(struct drawing small, int width, int height);
void drawing_save(const char *path, struct drawing drawing, struct png_form form);

/* Puts a chunk, given as its name and then its data, after the header of p.png. */
void drawing_insert_chunk(const char *chunk, size_t size, bool has_right_sum);

#endif
