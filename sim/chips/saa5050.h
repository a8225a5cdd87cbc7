/*
 * The SAA5050 teletext character generator, one field at a time: colours, mosaics (contiguous,
 * separated and held), double height, flashing and concealment. The letters are twin8's own font.
 * Not modelled: character rounding, which needs both fields.
 */
#ifndef TWIN8_SIM_CHIPS_SAA5050_H
#define TWIN8_SIM_CHIPS_SAA5050_H

#include <stdbool.h>
#include <stdint.h>

/* In pixels of 16 MHz. A pixel is a colour: bit 0 red, bit 1 green, bit 2 blue. */
enum { SAA5050_CELL_WIDTH = 16 };

/* What the control codes so far in this line have set. */
struct saa5050_attributes {
    uint8_t ink;
    uint8_t paper;
    uint8_t held_dots; /* this line of the last mosaic */
    bool is_mosaic;
    bool is_separated;
    bool is_holding;
    bool is_flashing;
    bool is_concealed;
    bool is_double;
};

struct saa5050 {
    struct saa5050_attributes attributes;
    uint8_t line; /* of the row's 10 */
    bool row_has_double;
    bool is_lower_row; /* of a pair in double height */
    bool hides_flashing;
};

/* `field` counts up, and paces the flashing. */
void saa5050_start_field(struct saa5050 *chip, uint64_t field);

void saa5050_end_line(struct saa5050 *chip);

void saa5050_draw(struct saa5050 *chip, uint8_t byte, uint8_t pixels[SAA5050_CELL_WIDTH]);

#endif
