/*
 * In a picture drawn pixel for pixel, colours change inside blocks about as often as between them.
 * In an enlarged one they change only between. So a few mixed blocks among many edges are mistakes.
 */
#include "picture/enlargement.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

enum { EDGES_FOR_EACH_STRAY = 8 };

static int colour_at(const struct pixel_grid *grid, int x, int y)
{
    bool is_inside = x >= 0 && x < grid->width && y >= 0 && y < grid->height;
    return is_inside ? grid->pixels[y * grid->width + x] : -1;
}

static int count_in_block(const struct pixel_grid *grid, int left, int top, int colour)
{
    int count = 0;
    for (int y = top; y < top + grid->y_scale; y++) {
        for (int x = left; x < left + grid->x_scale; x++) {
            count += grid->pixels[y * grid->width + x] == colour;
        }
    }
    return count;
}

/* Only along an axis that is enlarged: along the other, every change is between blocks. */
static bool starts_at_edge(const struct pixel_grid *grid, int left, int top)
{
    int colour = colour_at(grid, left, top);
    return (grid->x_scale > 1 && left > 0 && colour_at(grid, left - 1, top) != colour) ||
           (grid->y_scale > 1 && top > 0 && colour_at(grid, left, top - 1) != colour);
}

static int count_like_neighbours(const struct pixel_grid *grid, int x, int y)
{
    int colour = colour_at(grid, x, y);
    return (colour_at(grid, x - 1, y) == colour) + (colour_at(grid, x + 1, y) == colour) +
           (colour_at(grid, x, y - 1) == colour) + (colour_at(grid, x, y + 1) == colour);
}

/* The pixel whose colour is rarest in the block; of those, the one least like its neighbours. */
static void find_odd_pixel(const struct pixel_grid *grid, int left, int top, int *odd_x, int *odd_y)
{
    enum { NEIGHBOUR_COUNT = 4 };
    int tallies[UINT8_MAX + 1] = {0};
    for (int y = top; y < top + grid->y_scale; y++) {
        for (int x = left; x < left + grid->x_scale; x++) {
            tallies[grid->pixels[y * grid->width + x]]++;
        }
    }
    int least = INT_MAX;
    for (int y = top; y < top + grid->y_scale; y++) {
        for (int x = left; x < left + grid->x_scale; x++) {
            int likeness = tallies[grid->pixels[y * grid->width + x]] * (NEIGHBOUR_COUNT + 1) +
                           count_like_neighbours(grid, x, y);
            if (likeness <= least) {
                least = likeness;
                *odd_x = x;
                *odd_y = y;
            }
        }
    }
}

static bool is_row_enlarged(const struct pixel_grid *grid, const uint8_t *row)
{
    uint8_t differences = 0;
    for (int column = 1; column < grid->x_scale; column++) {
        for (int left = 0; left < grid->width; left += grid->x_scale) {
            differences |= row[left] ^ row[left + column];
        }
    }
    return differences == 0;
}

static bool is_enlarged(const struct pixel_grid *grid)
{
    for (int y = 0; y < grid->height; y++) {
        const uint8_t *row = grid->pixels + y * grid->width;
        if (y % grid->y_scale ? memcmp(row, row - grid->width, grid->width) != 0
                              : !is_row_enlarged(grid, row)) {
            return false;
        }
    }
    return true;
}

enum enlargement enlargement_judge(const struct pixel_grid *grid, int *odd_x, int *odd_y)
{
    if (is_enlarged(grid)) {
        return ENLARGED;
    }
    int block_size = grid->x_scale * grid->y_scale;
    int mixed_count = 0;
    int edge_count = 0;
    for (int top = 0; top < grid->height; top += grid->y_scale) {
        for (int left = 0; left < grid->width; left += grid->x_scale) {
            if (count_in_block(grid, left, top, colour_at(grid, left, top)) == block_size) {
                edge_count += starts_at_edge(grid, left, top);
            } else if (mixed_count++ == 0) {
                find_odd_pixel(grid, left, top, odd_x, odd_y);
            }
        }
    }
    return mixed_count <= 1 + edge_count / EDGES_FOR_EACH_STRAY ? ENLARGED_BUT_FOR_STRAYS
                                                                : NOT_ENLARGED;
}
