/*
 * The Hitachi 6845 CRT controller. It is a set of counters that are only ever tested for equality
 * with a register, so a counter that is already past its register runs on and wraps. It knows
 * nothing of memory or pixels. Time is in characters, and all zeros is the chip at power-on. The
 * owner is told when each hsync starts, and times its width.
 *
 * Evidence: random programs that write its registers give the same cycles and pixels as jsbeeb
 * (tests/jsbeeb). Where beebjit differs from jsbeeb, an odd R9 with interlaced video, a vsync
 * width of 0, turning interlace on during vsync and the line that interlace adds follow beebjit.
 * Nothing is verified on a real chip.
 */
#ifndef TWIN8_SIM_CHIPS_CRTC6845_H
#define TWIN8_SIM_CHIPS_CRTC6845_H

#include <stdbool.h>
#include <stdint.h>

enum crtc_register {
    CRTC_LAST_COLUMN,
    CRTC_SHOWN_COLUMNS,
    CRTC_HSYNC_COLUMN,
    CRTC_SYNC_WIDTHS,
    CRTC_LAST_ROW,
    CRTC_EXTRA_LINES,
    CRTC_SHOWN_ROWS,
    CRTC_VSYNC_ROW,
    CRTC_MODE,
    CRTC_LAST_RASTER,
    CRTC_CURSOR_START,
    CRTC_CURSOR_END,
    CRTC_START_HIGH,
    CRTC_START_LOW,
    CRTC_CURSOR_HIGH,
    CRTC_CURSOR_LOW,
    CRTC_LIGHT_PEN_HIGH,
    CRTC_LIGHT_PEN_LOW,
    CRTC_REGISTER_COUNT
};

enum { CRTC_ADDRESS_MASK = 0x3FFF };

/* How near the frame is to its end. The stage changes early in a line, and acts when that ends. */
enum crtc_stage {
    CRTC_IN_ROWS,
    CRTC_ROWS_ENDED,     /* this is the last line of the last row, or an extra line */
    CRTC_EXTRAS_ENDED,   /* only the line that interlace adds may follow */
    CRTC_INTERLACE_LINE, /* the line that interlace adds */
};

/*
 * Whether the cursor was on when R10 or R11 was last written in this row. A write cannot affect
 * rasters that have already passed.
 */
struct crtc_cursor {
    int16_t raster; /* -1 if there has been no such write */
    bool had_started;
    bool had_ended;
};

struct crtc {
    uint8_t registers[CRTC_REGISTER_COUNT];
    uint8_t selected;
    uint8_t display_skew; /* R8's latest, ignoring CRTC_SKEW_OFF */

    /* These are words because the host stores and reloads those much faster than bytes. */
    unsigned column; /* C0, of the character that is next */
    unsigned raster; /* C9 */
    unsigned row;    /* C4 */
    unsigned vsync_lines;
    unsigned address;
    unsigned row_address;
    unsigned next_row_address;

    uint8_t extra_lines;
    uint8_t fields; /* paces interlace and the cursor's blink */
    struct crtc_cursor cursor;
    enum crtc_stage stage;
    bool is_in_extra_lines;
    bool must_count_extra_line;
    bool is_first_line;
    bool had_vsync_in_row;
    bool has_early_edge; /* vsync has changed in this line, without waiting for its middle */
    bool shows_columns;
    bool shows_rows;
    bool blink_is_on;
    bool vsync;
};

/* Consecutive characters of one line that are all shown, or all not. */
struct crtc_span {
    unsigned length;
    uint16_t address; /* of the first */
    uint8_t raster;
    bool is_shown;
    bool starts_hsync; /* at its first character */
    bool has_cursor;   /* the cursor is on, if the span reaches its address */
};

static inline void crtc_select(struct crtc *crtc, uint8_t value)
{
    crtc->selected = value & 0x1F;
}

/* True only if writing the value would change nothing. */
static inline bool crtc_holds(const struct crtc *crtc, uint8_t value)
{
    unsigned reg = crtc->selected;
    bool has_side_effect = reg == CRTC_MODE || reg == CRTC_CURSOR_START || reg == CRTC_CURSOR_END;
    return reg < CRTC_REGISTER_COUNT && !has_side_effect && crtc->registers[reg] == value;
}

uint8_t crtc_read(const struct crtc *crtc);
void crtc_write(struct crtc *crtc, uint8_t value); /* may change `vsync` */
void crtc_strobe_light_pen(struct crtc *crtc);

/* Runs for one span of 1 to `limit` characters. If `vsync` changes, the span ends there. */
void crtc_scan(struct crtc *crtc, unsigned limit, struct crtc_span *span);

/*
 * For when nothing is drawn: much faster than scanning. Runs for `limit` characters or until
 * `vsync` changes, and returns how many it ran.
 */
unsigned crtc_skip(struct crtc *crtc, unsigned limit);

/* A quick lower bound: `vsync` does not change in this many characters, if nothing is written. */
unsigned crtc_steady_characters(const struct crtc *crtc);

/* Both count the next character. `row_address` changes no sooner than the second. */
unsigned crtc_characters_left_in_line(const struct crtc *crtc);
unsigned crtc_characters_left_in_row(const struct crtc *crtc);

/* While scanning: no character at or past this column will be shown. */
unsigned crtc_shown_columns_limit(const struct crtc *crtc);

uint16_t crtc_cursor_address(const struct crtc *crtc);

/* By how many characters the cursor is delayed; CRTC_SKEW_OFF hides it. */
unsigned crtc_cursor_skew(const struct crtc *crtc);
enum { CRTC_SKEW_OFF = 3 };

#endif
