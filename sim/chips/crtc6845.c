/*
 * step_character() models the whole chip, one character at a time. Calling it a million times a
 * simulated second would be slow, and for most characters it would only increment counters. So the
 * rest of this file finds how many such quiet lines or characters lie ahead, and adds them at once.
 */
#include "sim/chips/crtc6845.h"

#include "base/extremes.h"

enum {
    ROW_MASK = 0x7F,
    RASTER_MASK = 0x1F,
    MODE_INTERLACE = 0x01,
    MODE_INTERLACED_VIDEO = 0x03,
    LONGEST_VSYNC_LINES = 16,
    LAST_LINE_TEST_COLUMN = 1,
};

enum cursor_mode { CURSOR_STEADY, CURSOR_OFF, CURSOR_FAST_BLINK, CURSOR_SLOW_BLINK };

static unsigned display_skew_bits(const struct crtc *crtc)
{
    return crtc->registers[CRTC_MODE] >> 4 & 3;
}

uint8_t crtc_read(const struct crtc *crtc)
{
    bool is_readable = crtc->selected >= CRTC_START_HIGH && crtc->selected < CRTC_REGISTER_COUNT;
    return is_readable ? crtc->registers[crtc->selected] : 0;
}

static bool has_cursor_started(const struct crtc *crtc)
{
    int first = crtc->registers[CRTC_CURSOR_START] & RASTER_MASK;
    return crtc->cursor.had_started || (first > crtc->cursor.raster && first <= (int)crtc->raster);
}

static bool has_cursor_ended(const struct crtc *crtc)
{
    int last = crtc->registers[CRTC_CURSOR_END];
    return crtc->cursor.had_ended || (last >= crtc->cursor.raster && last < (int)crtc->raster);
}

/*
 * With interlace, every second field has its vsync half a line late. A field lasts from one R6 row
 * to the next, and every frame that ends in a late one gets an extra line, even a part of a split
 * screen that reaches neither R6 nor R7. beebjit's mode4+7 disc allows for that line.
 */
static bool is_late_field(const struct crtc *crtc)
{
    return (crtc->registers[CRTC_MODE] & MODE_INTERLACE) && crtc->fields % 2 == 1;
}

static unsigned middle_column(const struct crtc *crtc)
{
    return crtc->registers[CRTC_LAST_COLUMN] / 2;
}

/*
 * The pin shows either the early vsync or the late one. So if interlace is turned on between their
 * edges, the early edge is undone, and comes again in the middle of the line. Programs use this
 * second vsync to tell the fields apart, as beebjit's mode4+7 disc does.
 */
static void undo_early_edge(struct crtc *crtc)
{
    if (!crtc->has_early_edge || !is_late_field(crtc) || crtc->column > middle_column(crtc)) {
        return;
    }
    crtc->has_early_edge = false;
    crtc->had_vsync_in_row &= !crtc->vsync;
    crtc->vsync = !crtc->vsync;
}

void crtc_write(struct crtc *crtc, uint8_t value)
{
    static const uint8_t bits_kept[CRTC_LIGHT_PEN_HIGH] = {
        0xFF, 0xFF, 0xFF, 0xFF, 0x7F, 0x1F, 0x7F, 0x7F,
        0xF3, 0x1F, 0x7F, 0x1F, 0x3F, 0xFF, 0x3F, 0xFF,
    };
    if (crtc->selected == CRTC_CURSOR_START || crtc->selected == CRTC_CURSOR_END) {
        crtc->cursor = (struct crtc_cursor){
            .raster = (int16_t)crtc->raster,
            .had_started = has_cursor_started(crtc),
            .had_ended = has_cursor_ended(crtc),
        };
    }
    if (crtc->selected < CRTC_LIGHT_PEN_HIGH) {
        crtc->registers[crtc->selected] = value & bits_kept[crtc->selected];
    }
    if (display_skew_bits(crtc) != CRTC_SKEW_OFF) {
        crtc->display_skew = display_skew_bits(crtc);
    }
    if (crtc->selected == CRTC_MODE) {
        undo_early_edge(crtc);
    }
}

void crtc_strobe_light_pen(struct crtc *crtc)
{
    crtc->registers[CRTC_LIGHT_PEN_HIGH] = crtc->address >> 8;
    crtc->registers[CRTC_LIGHT_PEN_LOW] = crtc->address;
}

static uint16_t register_pair(const struct crtc *crtc, enum crtc_register high)
{
    return crtc->registers[high] << 8 | crtc->registers[high + 1];
}

uint16_t crtc_cursor_address(const struct crtc *crtc)
{
    return register_pair(crtc, CRTC_CURSOR_HIGH);
}

unsigned crtc_cursor_skew(const struct crtc *crtc)
{
    return crtc->registers[CRTC_MODE] >> 6;
}

/* With interlaced video each field shows every second raster: the count moves up one bit. */
static unsigned raster_shift(const struct crtc *crtc)
{
    return (crtc->registers[CRTC_MODE] & MODE_INTERLACED_VIDEO) == MODE_INTERLACED_VIDEO;
}

static unsigned line_in_row(const struct crtc *crtc)
{
    return crtc->raster >> raster_shift(crtc);
}

static unsigned last_line_in_row(const struct crtc *crtc)
{
    return crtc->registers[CRTC_LAST_RASTER] >> raster_shift(crtc);
}

static bool vsync_wants_to_start(const struct crtc *crtc)
{
    return crtc->row == crtc->registers[CRTC_VSYNC_ROW] && !crtc->had_vsync_in_row;
}

static bool vsync_wants_to_end(const struct crtc *crtc)
{
    unsigned width = crtc->registers[CRTC_SYNC_WIDTHS] >> 4;
    return crtc->vsync && crtc->vsync_lines == (width ? width : LONGEST_VSYNC_LINES);
}

/* If vsync is due to end just as it is due to start again, it stays on and its counter wraps. */
static void step_vsync(struct crtc *crtc)
{
    if (is_late_field(crtc) && crtc->column != middle_column(crtc)) {
        return;
    }
    if (vsync_wants_to_end(crtc)) {
        crtc->vsync = vsync_wants_to_start(crtc);
        crtc->has_early_edge = !crtc->vsync && !is_late_field(crtc);
    } else if (!crtc->vsync && vsync_wants_to_start(crtc)) {
        crtc->vsync = true;
        crtc->had_vsync_in_row = true;
        crtc->vsync_lines = 0;
        crtc->has_early_edge = !is_late_field(crtc);
    }
}

/* The last line is recognised at one character, and the extra lines are counted at the next. */
static void step_stage(struct crtc *crtc)
{
    if (crtc->must_count_extra_line && crtc->stage == CRTC_ROWS_ENDED) {
        if (crtc->extra_lines == crtc->registers[CRTC_EXTRA_LINES]) {
            crtc->stage = CRTC_EXTRAS_ENDED;
        }
        crtc->extra_lines = (crtc->extra_lines + 1) & RASTER_MASK;
    }
    crtc->must_count_extra_line = crtc->column == LAST_LINE_TEST_COLUMN;
    if (crtc->column == LAST_LINE_TEST_COLUMN && crtc->row == crtc->registers[CRTC_LAST_ROW] &&
        line_in_row(crtc) == last_line_in_row(crtc)) {
        crtc->extra_lines = 0;
        if (crtc->stage == CRTC_IN_ROWS) {
            crtc->stage = CRTC_ROWS_ENDED;
        }
    }
}

static void start_row(struct crtc *crtc, unsigned row)
{
    crtc->row = row & ROW_MASK;
    crtc->raster = 0;
    crtc->cursor = (struct crtc_cursor){.raster = -1};
    crtc->had_vsync_in_row = false;
}

static void start_frame(struct crtc *crtc)
{
    enum cursor_mode cursor = crtc->registers[CRTC_CURSOR_START] >> 5;
    static const uint8_t blink_bits[] = {[CURSOR_FAST_BLINK] = 0x08, [CURSOR_SLOW_BLINK] = 0x10};

    start_row(crtc, 0);
    crtc->stage = CRTC_IN_ROWS;
    crtc->is_first_line = true;
    crtc->shows_rows = true;
    crtc->row_address = register_pair(crtc, CRTC_START_HIGH);
    crtc->next_row_address = crtc->row_address;
    crtc->blink_is_on = cursor == CURSOR_STEADY || (crtc->fields & blink_bits[cursor]);
}

static void end_line(struct crtc *crtc)
{
    bool ends_row = line_in_row(crtc) == last_line_in_row(crtc);
    crtc->is_first_line = false;
    crtc->has_early_edge = false;
    crtc->vsync_lines = crtc->vsync_lines % LONGEST_VSYNC_LINES + 1;
    crtc->raster = (line_in_row(crtc) + 1) << raster_shift(crtc) & RASTER_MASK;
    if (ends_row) {
        crtc->row_address = crtc->next_row_address;
        if (!crtc->is_in_extra_lines) {
            start_row(crtc, crtc->row + 1);
        }
    }
    crtc->is_in_extra_lines = crtc->stage == CRTC_ROWS_ENDED;
    if (crtc->stage == CRTC_EXTRAS_ENDED && is_late_field(crtc)) {
        crtc->stage = CRTC_INTERLACE_LINE;
    } else if (crtc->stage >= CRTC_EXTRAS_ENDED) {
        start_frame(crtc);
    }
    crtc->column = 0;
    crtc->address = crtc->row_address;
}

/* This test follows every character, so a write to R6 acts in mid-line. */
static void test_row(struct crtc *crtc)
{
    if (crtc->row == crtc->registers[CRTC_SHOWN_ROWS] && crtc->shows_rows && !crtc->is_first_line) {
        crtc->shows_rows = false;
        crtc->fields++;
    }
}

/* Needed only when drawing. The last character of a line is never shown. */
static void step_display(struct crtc *crtc)
{
    unsigned column = crtc->column - crtc->display_skew;
    if (column == 0) {
        crtc->shows_columns = true;
    }
    if (column == crtc->registers[CRTC_SHOWN_COLUMNS] ||
        column == crtc->registers[CRTC_LAST_COLUMN]) {
        crtc->shows_columns = false;
    }
}

static inline __attribute__((always_inline)) void step_character(struct crtc *crtc)
{
    if (crtc->column == crtc->registers[CRTC_SHOWN_COLUMNS]) {
        crtc->next_row_address = crtc->address;
    }
    step_vsync(crtc);
    step_stage(crtc);
    if (crtc->column == crtc->registers[CRTC_LAST_COLUMN]) {
        end_line(crtc);
    } else {
        crtc->column = (uint8_t)(crtc->column + 1);
        crtc->address = (crtc->address + 1) & CRTC_ADDRESS_MASK;
    }
    test_row(crtc);
}

static unsigned characters_before(const struct crtc *crtc, unsigned column)
{
    return (uint8_t)(column - crtc->column);
}

/* After step_character(): how many more would only count, and perhaps pass R1. */
static inline unsigned quiet_characters(const struct crtc *crtc)
{
    if (crtc->column == 0 || crtc->must_count_extra_line) {
        return 0;
    }
    unsigned last_column = crtc->registers[CRTC_LAST_COLUMN];
    unsigned count = characters_before(crtc, last_column);
    if (crtc->stage != CRTC_IN_ROWS || crtc->row == crtc->registers[CRTC_LAST_ROW] ||
        last_column <= LAST_LINE_TEST_COLUMN) {
        count = smaller(count, characters_before(crtc, LAST_LINE_TEST_COLUMN));
    }
    if (vsync_wants_to_start(crtc) || vsync_wants_to_end(crtc)) {
        count =
            is_late_field(crtc) ? smaller(count, characters_before(crtc, middle_column(crtc))) : 0;
    }
    return count;
}

static void count_characters(struct crtc *crtc, unsigned count)
{
    unsigned before_end = characters_before(crtc, crtc->registers[CRTC_SHOWN_COLUMNS]);
    if (before_end < count) {
        crtc->next_row_address = (crtc->address + before_end) & CRTC_ADDRESS_MASK;
    }
    crtc->column = (uint8_t)(crtc->column + count);
    crtc->address = (crtc->address + count) & CRTC_ADDRESS_MASK;
}

/* After step_character() has ended a line: how many whole lines would only count. */
static unsigned quiet_lines(const struct crtc *crtc)
{
    const uint8_t *registers = crtc->registers;
    if (crtc->stage != CRTC_IN_ROWS || crtc->vsync || vsync_wants_to_start(crtc) ||
        registers[CRTC_LAST_COLUMN] <= LAST_LINE_TEST_COLUMN ||
        line_in_row(crtc) > last_line_in_row(crtc) ||
        (crtc->shows_rows && crtc->row == registers[CRTC_SHOWN_ROWS])) {
        return 0;
    }
    /* Stop at the frame's last line, or at the line before the row that R6 or R7 names. */
    unsigned rows = (registers[CRTC_LAST_ROW] - crtc->row) & ROW_MASK;
    rows = smaller(rows, (registers[CRTC_SHOWN_ROWS] - crtc->row - 1) & ROW_MASK);
    rows = smaller(rows, (registers[CRTC_VSYNC_ROW] - crtc->row - 1) & ROW_MASK);
    return rows * (last_line_in_row(crtc) + 1) + last_line_in_row(crtc) - line_in_row(crtc);
}

static void count_lines(struct crtc *crtc, unsigned count)
{
    unsigned line = line_in_row(crtc) + count;
    unsigned rows = line / (last_line_in_row(crtc) + 1);
    line %= last_line_in_row(crtc) + 1;

    unsigned stride = crtc->registers[CRTC_SHOWN_COLUMNS];
    if (stride <= crtc->registers[CRTC_LAST_COLUMN]) {
        crtc->row_address = (crtc->row_address + rows * stride) & CRTC_ADDRESS_MASK;
        crtc->next_row_address = (crtc->row_address + (line ? stride : 0)) & CRTC_ADDRESS_MASK;
    } else if (rows > 0) {
        crtc->row_address = crtc->next_row_address;
    }
    if (rows > 0) {
        start_row(crtc, crtc->row + rows);
    }
    crtc->raster = line << raster_shift(crtc);
    crtc->address = crtc->row_address;
    crtc->is_first_line = false;
}

__attribute__((flatten)) unsigned crtc_skip(struct crtc *crtc, unsigned limit)
{
    bool vsync = crtc->vsync;
    unsigned line_length = crtc->registers[CRTC_LAST_COLUMN] + 1;
    unsigned left = limit;
    while (left > 0) {
        bool ends_line = crtc->column == line_length - 1;
        step_character(crtc);
        left--;
        if (crtc->vsync != vsync) {
            break;
        }
        unsigned lines = ends_line && left >= line_length ? quiet_lines(crtc) : 0;
        if (lines > 0) {
            lines = smaller(lines, left / line_length);
            count_lines(crtc, lines);
            left -= lines * line_length;
        }
        unsigned characters = smaller(quiet_characters(crtc), left);
        count_characters(crtc, characters);
        left -= characters;
    }
    return limit - left;
}

/*
 * Vsync starts only in row R7. The counter must pass through whole rows to get there, either from
 * where it is, or from 0 if the frame ends first.
 */
unsigned crtc_steady_characters(const struct crtc *crtc)
{
    const uint8_t *registers = crtc->registers;
    if (crtc->vsync || vsync_wants_to_start(crtc)) {
        return 0;
    }
    unsigned rows = (registers[CRTC_VSYNC_ROW] - crtc->row - 1) & ROW_MASK;
    unsigned lines = smaller(rows, registers[CRTC_VSYNC_ROW]) * (last_line_in_row(crtc) + 1);
    return crtc_characters_left_in_line(crtc) + lines * (registers[CRTC_LAST_COLUMN] + 1);
}

static bool is_cursor_line(const struct crtc *crtc)
{
    return crtc->blink_is_on && crtc->shows_rows && has_cursor_started(crtc) &&
           !has_cursor_ended(crtc);
}

/* How many more characters belong to the span, as far as the outputs go. */
static unsigned uniform_characters(const struct crtc *crtc)
{
    unsigned skew = crtc->display_skew;
    unsigned shown_columns = crtc->registers[CRTC_SHOWN_COLUMNS];
    unsigned count = characters_before(crtc, crtc->registers[CRTC_HSYNC_COLUMN]);
    count = smaller(count, characters_before(crtc, skew));
    count = smaller(count, characters_before(crtc, crtc->registers[CRTC_LAST_COLUMN] + skew));
    count = smaller(count, characters_before(crtc, shown_columns));
    return smaller(count, characters_before(crtc, shown_columns + skew));
}

void crtc_scan(struct crtc *crtc, unsigned limit, struct crtc_span *span)
{
    step_display(crtc);
    *span = (struct crtc_span){
        .address = crtc->address,
        .raster = crtc->raster | (raster_shift(crtc) & crtc->fields),
        .is_shown =
            crtc->shows_columns && crtc->shows_rows && display_skew_bits(crtc) != CRTC_SKEW_OFF,
        .starts_hsync = crtc->column == crtc->registers[CRTC_HSYNC_COLUMN],
        .has_cursor = is_cursor_line(crtc) && crtc->column < crtc->registers[CRTC_SHOWN_COLUMNS],
    };
    bool vsync = crtc->vsync;
    bool shows_rows = crtc->shows_rows;
    step_character(crtc);
    unsigned more = 0;
    if (crtc->vsync == vsync && crtc->shows_rows == shows_rows) {
        more = smaller(smaller(quiet_characters(crtc), uniform_characters(crtc)), limit - 1);
        count_characters(crtc, more);
    }
    span->length = 1 + more;
}

unsigned crtc_shown_columns_limit(const struct crtc *crtc)
{
    unsigned end = crtc->registers[CRTC_SHOWN_COLUMNS] + crtc->display_skew;
    bool has_missed_end = crtc->shows_columns && crtc->column > end;
    return has_missed_end ? UINT8_MAX + 1 : end;
}

unsigned crtc_characters_left_in_line(const struct crtc *crtc)
{
    return characters_before(crtc, crtc->registers[CRTC_LAST_COLUMN]) + 1;
}

unsigned crtc_characters_left_in_row(const struct crtc *crtc)
{
    bool is_counting_up = crtc->stage == CRTC_IN_ROWS && line_in_row(crtc) < last_line_in_row(crtc);
    unsigned lines = is_counting_up ? last_line_in_row(crtc) - line_in_row(crtc) : 0;
    return crtc_characters_left_in_line(crtc) + lines * (crtc->registers[CRTC_LAST_COLUMN] + 1);
}
