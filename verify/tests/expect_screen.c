#include "verify/tests/expect_screen.h"

#include "base/file.h"
#include "picture/png_reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* What has become of one picture file. */
struct exhibit {
    const char *path;
    bool is_relied_on;
    struct buffer update;  /* its new contents, if it has any */
    struct buffer *actual; /* these two show the latest failure */
    struct buffer *difference;
};

static bool read_artwork(const struct exhibit *exhibit, struct artwork *artwork,
                         struct buffer *explanation)
{
    const char *path = exhibit->path;
    struct diagnostics diagnostics = {0};
    struct buffer file = {0};
    struct buffer complaint = {0};
    const struct buffer *contents = exhibit->update.length ? &exhibit->update : &file;
    bool ok = exhibit->update.length || file_read(path, &file, &diagnostics, NO_PLACE);
    if (!ok) {
        buffer_printf(explanation, "%s; 'twin8 test --update' makes it\n",
                      diagnostics.all.items[0].message);
    } else if (!artwork_decode(artwork, contents->bytes, contents->length, &complaint)) {
        buffer_printf(explanation, "cannot use '%s': %s\n", path, buffer_text(&complaint));
        ok = false;
    }
    buffer_free(&complaint);
    buffer_free(&file);
    diag_free(&diagnostics);
    return ok;
}

static uint32_t actual_colour(const struct picture *screen, int x, int y)
{
    return screen->palette[screen->pixels[y / screen->row_repeat * screen->width + x]];
}

static uint32_t rgb_of(struct rgba colour)
{
    return colour.red << 16 | colour.green << 8 | colour.blue;
}

static uint32_t expected_colour(const struct artwork *artwork, int x, int y)
{
    return rgb_of(artwork_colour(artwork, (size_t)y * artwork->width + x));
}

static bool differs_at(const struct picture *screen, const struct artwork *artwork, int x, int y)
{
    return x >= artwork->width || y >= artwork->height ||
           actual_colour(screen, x, y) != expected_colour(artwork, x, y);
}

/* A quick way through the usual case: an indexed picture, of the screen's size, that matches. */
static bool is_same_indexed(const struct picture *screen, const struct artwork *artwork)
{
    uint32_t colours[ARTWORK_PALETTE_LIMIT];
    for (int i = 0; i < ARTWORK_PALETTE_LIMIT; i++) {
        colours[i] = rgb_of(artwork->palette[i]);
    }
    int width = screen->width;
    uint32_t differences = 0;
    for (int y = 0; y < artwork->height; y++) {
        const uint8_t *actual = &screen->pixels[y / screen->row_repeat * width];
        const uint8_t *expected = &artwork->samples[(size_t)y * width];
        bool is_repeat = y % screen->row_repeat && memcmp(expected, expected - width, width) == 0;
        for (int x = 0; !is_repeat && x < width; x++) {
            differences |= screen->palette[actual[x]] ^ colours[expected[x]];
        }
    }
    return differences == 0;
}

static bool compare(const struct picture *screen, const struct artwork *artwork, const char *path,
                    struct buffer *explanation)
{
    int height = screen->height * screen->row_repeat;
    if (screen->width != artwork->width || height != artwork->height) {
        buffer_printf(explanation, "the screen is %dx%d, but '%s' is %dx%d\n", screen->width,
                      height, path, artwork->width, artwork->height);
        return false;
    }
    if (artwork->palette_size && is_same_indexed(screen, artwork)) {
        return true;
    }
    struct area box = {0};
    struct area first = {0};
    int count = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < screen->width; x++) {
            if (differs_at(screen, artwork, x, y)) {
                box = area_union(box, (struct area){x, y, 1, 1});
                first = count == 0 ? box : first;
                count++;
            }
        }
    }
    if (count) {
        buffer_printf(explanation, "pixels that differ from '%s': %d, within x %d-%d, y %d-%d\n",
                      path, count, box.left, box.left + box.width - 1, box.top,
                      box.top + box.height - 1);
        buffer_printf(explanation, "the first, at %d,%d, is #%06X and should be #%06X\n",
                      first.left, first.top, actual_colour(screen, first.left, first.top),
                      expected_colour(artwork, first.left, first.top));
    }
    return count == 0;
}

/* The screen in dim greys, with the pixels that differ in red. */
static void write_difference(const struct picture *screen, const struct artwork *artwork,
                             struct buffer *out)
{
    enum { MARK = PALETTE_LIMIT - 1, RED = 0xFF0000, GREY_STEP = 0x010101, DIMMING = 8 };
    struct picture difference = {
        .width = screen->width,
        .height = screen->height * screen->row_repeat,
        .row_repeat = 1,
    };
    for (uint32_t level = 0; level < MARK; level++) {
        difference.palette[level] = level * GREY_STEP;
    }
    difference.palette[MARK] = RED;
    difference.pixels = memory_alloc((size_t)difference.width * difference.height);
    for (int y = 0; y < difference.height; y++) {
        for (int x = 0; x < difference.width; x++) {
            uint32_t rgb = actual_colour(screen, x, y);
            int grey = ((rgb >> 16) + (rgb >> 8 & 0xFF) + (rgb & 0xFF)) / DIMMING;
            difference.pixels[y * difference.width + x] =
                differs_at(screen, artwork, x, y) ? MARK : grey;
        }
    }
    picture_write_png(&difference, out);
    picture_free(&difference);
}

/* Empties `*contents`, which is the file NAME.KIND.png beside NAME.png. */
static struct buffer *begin_evidence(struct gallery *gallery, const char *path, const char *kind,
                                     struct buffer **contents, struct buffer *explanation)
{
    struct buffer name = {0};
    buffer_printf(&name, "%.*s.%s.png", (int)(path_suffix(path) - path), path, kind);
    buffer_printf(explanation, "see %s\n", buffer_text(&name));
    if (!*contents) {
        *contents = outputs_add(&gallery->outputs, buffer_text(&name));
    }
    (*contents)->length = 0;
    buffer_free(&name);
    return *contents;
}

static struct exhibit *find_exhibit(struct gallery *gallery, const char *path)
{
    struct name *spelling = names_intern_text(&gallery->paths.keys, path);
    struct exhibit *exhibit = NAME_TABLE_GET(gallery->paths.values, spelling);
    if (exhibit) {
        return exhibit;
    }
    struct name *file =
        names_intern_text(&gallery->files.keys, outputs_entry(&gallery->outputs, path)->text);
    exhibit = NAME_TABLE_GET(gallery->files.values, file);
    if (!exhibit) {
        exhibit = ARENA_NEW(&gallery->paths.keys.arena, struct exhibit);
        exhibit->path = spelling->text;
        NAME_TABLE_SET(gallery->files.values, file, exhibit);
    }
    NAME_TABLE_SET(gallery->paths.values, spelling, exhibit);
    return exhibit;
}

/* There is no difference to show if the picture could not be read. */
static void write_evidence(struct gallery *gallery, struct exhibit *exhibit,
                           const struct picture *screen, const struct artwork *artwork,
                           struct buffer *explanation)
{
    const char *path = exhibit->path;
    picture_write_png(screen,
                      begin_evidence(gallery, path, "actual", &exhibit->actual, explanation));
    if (artwork->samples) {
        write_difference(screen, artwork,
                         begin_evidence(gallery, path, "diff", &exhibit->difference, explanation));
    }
}

bool screen_equals_file(const struct picture *screen, const char *path)
{
    struct artwork artwork = {0};
    struct buffer unwanted = {0};
    bool is_equal = read_artwork(&(struct exhibit){.path = path}, &artwork, &unwanted) &&
                    compare(screen, &artwork, path, &unwanted);
    free(artwork.samples);
    buffer_free(&unwanted);
    return is_equal;
}

bool gallery_check(struct gallery *gallery, const char *path, const struct picture *screen,
                   struct buffer *explanation)
{
    struct exhibit *exhibit = find_exhibit(gallery, path);
    struct artwork artwork = {0};
    bool holds = read_artwork(exhibit, &artwork, explanation) &&
                 compare(screen, &artwork, path, explanation);
    if (!holds && gallery->updates && !exhibit->is_relied_on) {
        picture_write_png(screen, &exhibit->update);
        *VECTOR_ADD(gallery->drafts) = exhibit;
        explanation->length = 0;
        holds = true;
    }
    if (holds) {
        exhibit->is_relied_on = true;
    } else {
        write_evidence(gallery, exhibit, screen, &artwork, explanation);
    }
    free(artwork.samples);
    return holds;
}

void gallery_end_test(struct gallery *gallery, bool has_passed)
{
    VECTOR_EACH (draft, gallery->drafts) {
        struct exhibit *exhibit = *draft;
        if (has_passed) {
            /* The outputs now own the bytes, and keep them for as long as the exhibit lasts. */
            *outputs_add(&gallery->outputs, exhibit->path) = exhibit->update;
            *VECTOR_ADD(gallery->updated_paths) = exhibit->path;
        } else {
            buffer_free(&exhibit->update);
            exhibit->is_relied_on = false;
        }
    }
    gallery->drafts.count = 0;
}

void gallery_note(struct gallery *gallery, const char *path)
{
    find_exhibit(gallery, path);
}

/* Its letters and digits in lower case, with a hyphen between words. */
static void add_file_name_for(const char *test_name, struct buffer *out)
{
    enum { LENGTH_LIMIT = 60 };
    size_t start = out->length;
    for (const char *at = test_name; *at && out->length - start < LENGTH_LIMIT; at++) {
        if (!isalnum((uint8_t)*at)) {
            continue;
        }
        if (out->length == start || !isalnum((uint8_t)at[-1])) {
            buffer_add_byte(out, out->length == start ? '.' : '-');
        }
        buffer_add_byte(out, tolower((uint8_t)*at));
    }
}

const char *gallery_add_failure(struct gallery *gallery, const char *source_path,
                                const char *test_name, const struct buffer *png)
{
    struct buffer path = {0};
    buffer_add(&path, source_path, path_suffix(source_path) - source_path);
    add_file_name_for(test_name, &path);
    struct name *name = names_intern_text(&gallery->failure_counts.keys, buffer_text(&path));
    unsigned *count = NAME_TABLE_AT(gallery->failure_counts.values, name);
    if (++*count > 1) {
        buffer_printf(&path, ".%u", *count);
    }
    const char *whole = arena_printf(&gallery->outputs.arena, "%s.actual.png", buffer_text(&path));
    buffer_add(outputs_add(&gallery->outputs, whole), png->bytes, png->length);
    buffer_free(&path);
    return whole;
}

void gallery_protect(const struct gallery *gallery, struct outputs *others)
{
    for (uint32_t i = 0; i < gallery->paths.keys.count; i++) {
        outputs_protect(others, gallery->paths.keys.all[i]->text);
    }
}

void gallery_free(struct gallery *gallery)
{
    outputs_free(&gallery->outputs);
    free(gallery->updated_paths.items);
    free(gallery->drafts.items);
    NAME_MAP_FREE(gallery->paths);
    NAME_MAP_FREE(gallery->files);
    NAME_MAP_FREE(gallery->failure_counts);
}
