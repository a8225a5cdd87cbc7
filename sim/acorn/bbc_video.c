#include "sim/acorn/board.h"

#include <string.h>

enum ula_control {
    ULA_FLASH = 0x01,
    ULA_TELETEXT = 0x02,
    ULA_RATE = 0x0C, /* of shifting: 2, 4, 8 or 16 MHz */
    ULA_FAST_CLOCK = 0x10,
};

enum { ULA_RATE_SHIFT = 2 };

enum { LOW_TELETEXT_PAGE = 0x3C00, HIGH_TELETEXT_PAGE = 0x7C00, TELETEXT_PAGE_SIZE = 0x400 };

enum {
    ADDRESS_REFRESH_BIT = 0x0040,
    ADDRESS_IS_HIGH_PAGE = 0x0800,
    ADDRESS_WRAPS = 0x1000,
    ADDRESS_IS_TELETEXT = 0x2000,
    /* Within a block of this many characters, addresses follow one rule. */
    ADDRESS_BLOCK = 0x100,
    RASTER_IS_BLANK = 0x08,
    PALETTE_FLASHES = 0x08,
    CURSOR_PARTS = 4,
    TELETEXT_OUTPUT_DELAY = 2, /* characters, from a byte reaching the chip to its dots */
};

/*
 * The monitor ignores a sync pulse that comes too soon, and flies back by itself if none comes.
 * These limits are not verified on a real monitor.
 */
enum {
    SHORTEST_LINE_CYCLES = 32,
    SHORTEST_FRAME_CYCLES = 64 * TV_LINE_CYCLES,
    LONGEST_FRAME_CYCLES = 384 * TV_LINE_CYCLES,
};

/*
 * A write to the CRTC's timing wastes the search for the next vsync, and such writes come in
 * groups. So after one we take the chip's quick bound. When that runs out we search a little way
 * ahead, and go further each time.
 */
enum { FIRST_LOOKAHEAD_CYCLES = 128, LOOKAHEAD_GROWTH = 4 };

/* A character takes one cycle, or the two of a microsecond. It happens at their end. */
static unsigned clock_shift(const struct bbc_video *video)
{
    return !(video->control & ULA_FAST_CLOCK);
}

static unsigned characters_until(const struct bbc_video *video, uint64_t cycle)
{
    return (cycle >> clock_shift(video)) - (video->cycle >> clock_shift(video));
}

static uint64_t cycle_after(const struct bbc_video *video, unsigned characters)
{
    return ((video->cycle >> clock_shift(video)) + characters) << clock_shift(video);
}

/* Whether the next character is the first of two in its microsecond. */
static bool is_early_character(const struct bbc_video *video)
{
    return cycle_after(video, 1) % 2 == 1;
}

static unsigned screen_address(const struct acorn *acorn, unsigned address, unsigned raster)
{
    if (address & ADDRESS_IS_TELETEXT) {
        bool is_high = (address & ADDRESS_IS_HIGH_PAGE) || acorn->machine.target == TARGET_MASTER;
        return (is_high ? HIGH_TELETEXT_PAGE : LOW_TELETEXT_PAGE) + address % TELETEXT_PAGE_SIZE;
    }
    unsigned wrap = address & ADDRESS_WRAPS ? acorn->bbc.video.wrap_size : 0;
    return (address * SHIFTER_BYTE_STRIDE + raster % SHIFTER_BYTE_STRIDE - wrap) % ACORN_RAM_SIZE;
}

static inline const uint8_t *screen_byte(const struct acorn *acorn, unsigned address,
                                         unsigned raster)
{
    size_t ram = acorn->paging.acccon & ACCCON_SHOW_SHADOW ? STORE_PRIVATE_RAM : STORE_MAIN_RAM;
    return &acorn->own.bus.memory->bytes[ram + screen_address(acorn, address, raster)];
}

static unsigned address_in_span(const struct crtc_span *span, unsigned character)
{
    return (span->address + character) & CRTC_ADDRESS_MASK;
}

/* How many of the characters from that address on follow one rule. */
static unsigned run_length(unsigned address, unsigned characters)
{
    return earlier(characters, ADDRESS_BLOCK - address % ADDRESS_BLOCK);
}

/* Returns how many cells it made: only one, if the others are off the picture. */
static unsigned make_cells(struct bbc_video *video, const uint8_t *bytes, unsigned count, int x)
{
    struct bbc_scan *scan = &video->scan;
    if (x < 0 || x + SAA5050_CELL_WIDTH > TV_WIDTH) {
        uint8_t unseen[SAA5050_CELL_WIDTH];
        saa5050_draw(&video->teletext, bytes, 1, unseen);
        return 1;
    }
    if (scan->teletext_right == 0) {
        scan->teletext_left = x;
    } else if (scan->teletext_right < x) {
        memset(&video->teletext_pixels[scan->teletext_right], 0, x - scan->teletext_right);
    }
    count = earlier(count, (TV_WIDTH - x) / SAA5050_CELL_WIDTH);
    saa5050_draw(&video->teletext, bytes, count, &video->teletext_pixels[x]);
    scan->teletext_right = x + (int)count * SAA5050_CELL_WIDTH;
    return count;
}

/* The chip is given each byte one character after its fetch, so the span's last must wait. */
static void make_teletext(struct acorn *acorn, const struct crtc_span *span, int x)
{
    struct bbc_video *video = &acorn->bbc.video;
    x += TELETEXT_OUTPUT_DELAY * SAA5050_CELL_WIDTH;
    make_cells(video, &video->scan.last_byte, 1, x);
    for (unsigned done = 1; done < span->length;) {
        unsigned address = address_in_span(span, done - 1);
        unsigned run = run_length(address, span->length - done);
        done += make_cells(video, screen_byte(acorn, address, span->raster), run,
                           x + (int)done * SAA5050_CELL_WIDTH);
    }
}

/*
 * The teletext chip is fed whatever the ULA shows, so it obeys codes that pass under the bitmap, as
 * in jsbeeb 1.19.1. It is fed only from teletext addresses, so it counts no lines in the graphics
 * part of a split screen, as in beebjit. At the fast clock it takes the bytes that the slow clock
 * would have fetched: beebjit's mode1+7 disc prints an error if it takes the others.
 */
static void feed_teletext(struct acorn *acorn, const struct crtc_span *span, int x, bool is_in_rows)
{
    struct bbc_video *video = &acorn->bbc.video;
    struct bbc_scan *scan = &video->scan;
    bool is_addressed = span->address & ADDRESS_IS_TELETEXT;
    if (is_addressed && is_early_character(video)) {
        return;
    }
    bool is_fed = is_addressed && span->is_shown;
    if (scan->was_feeding_teletext && !is_fed) {
        saa5050_end_line(&video->teletext);
    }
    scan->was_feeding_teletext = is_fed;
    if (is_fed) {
        make_teletext(acorn, span, x);
    }
    unsigned last = address_in_span(span, span->length - 1);
    scan->last_byte = is_addressed && is_in_rows ? *screen_byte(acorn, last, span->raster) : ' ';
}

/* Shows what the chip has made between those two places. */
static void draw_teletext(struct acorn *acorn, int left, int right)
{
    const struct bbc_video *video = &acorn->bbc.video;
    left = left > video->scan.teletext_left ? left : video->scan.teletext_left;
    right = right < video->scan.teletext_right ? right : video->scan.teletext_right;
    uint8_t *pixels = tv_display(&acorn->own.tv, left, video->scan.y, right - left);
    if (pixels) {
        memcpy(pixels, &video->teletext_pixels[left], right - left);
    }
}

/* At the fast clock, RAM refresh flips a bit of every second teletext address, as in beebjit. */
static unsigned graphics_address(const struct bbc_video *video, unsigned address)
{
    bool is_flipped = (address & ADDRESS_IS_TELETEXT) && is_early_character(video);
    return is_flipped ? address ^ ADDRESS_REFRESH_BIT : address;
}

/* The ULA shows black for teletext that is not fed, and between the rows of MODE 3 and 6. */
static inline __attribute__((always_inline)) void draw_graphics(struct acorn *acorn,
                                                                const struct crtc_span *span, int x)
{
    const struct bbc_video *video = &acorn->bbc.video;
    bool is_black = (video->control & ULA_TELETEXT) || (span->raster & RASTER_IS_BLANK);
    for (unsigned done = 0; done < span->length;) {
        unsigned address = graphics_address(video, address_in_span(span, done));
        unsigned run = address & ADDRESS_IS_TELETEXT ? 1 : run_length(address, span->length - done);
        tv_display_bytes(&acorn->own.tv, x + (int)done * video->style.byte_width, video->scan.y,
                         &video->style, is_black ? NULL : screen_byte(acorn, address, span->raster),
                         (int)run);
        done += run;
    }
}

/* The ULA chooses between the teletext chip's pixels and its own as they leave for the monitor. */
static inline __attribute__((always_inline)) void draw_output(struct acorn *acorn,
                                                              const struct crtc_span *span, int x)
{
    const struct bbc_video *video = &acorn->bbc.video;
    if (video->control & ULA_TELETEXT) {
        if (x < video->scan.teletext_right) {
            draw_teletext(acorn, x, x + (int)span->length * video->style.byte_width);
        }
        if (span->address & ADDRESS_IS_TELETEXT) {
            return;
        }
    }
    if (span->is_shown) {
        draw_graphics(acorn, span, x);
    }
}

/* The ULA's top three bits each let through a part of a cursor four characters wide. */
static void draw_cursor(struct acorn *acorn, int right)
{
    static const uint8_t control_bits[CURSOR_PARTS] = {0x80, 0x40, 0x20, 0x20};
    struct bbc_video *video = &acorn->bbc.video;
    struct bbc_scan *scan = &video->scan;
    for (; scan->cursor_parts_left > 0 && scan->cursor_x < right; scan->cursor_parts_left--) {
        scan->is_cursor_lit = video->control & control_bits[CURSOR_PARTS - scan->cursor_parts_left];
        if (scan->is_cursor_lit) {
            tv_invert(&acorn->own.tv, scan->cursor_x, scan->y, video->style.byte_width);
        }
        scan->cursor_x += video->style.byte_width;
    }
}

static void note_cursor(struct bbc_video *video, const struct crtc_span *span, int x)
{
    unsigned offset = (crtc_cursor_address(&video->crtc) - span->address) & CRTC_ADDRESS_MASK;
    unsigned skew = crtc_cursor_skew(&video->crtc);
    if (offset < span->length && skew != CRTC_SKEW_OFF) {
        video->scan.cursor_parts_left = CURSOR_PARTS;
        video->scan.cursor_x = x + (int)(offset + skew) * video->style.byte_width;
        video->scan.is_cursor_lit = false;
    }
}

/* The monitor centres on the middle of the pulse. An odd width moves the picture half a cycle. */
static void follow_hsync(struct acorn *acorn, uint64_t cycle)
{
    struct bbc_video *video = &acorn->bbc.video;
    unsigned width = video->crtc.registers[CRTC_SYNC_WIDTHS] & 0x0F;
    if (cycle - video->scan.hsync_cycle < SHORTEST_LINE_CYCLES) {
        return;
    }
    video->scan.cursor_parts_left = 0;
    video->scan.is_cursor_lit = false;
    video->scan.teletext_right = 0;
    uint64_t middle = cycle + (width / 2 << clock_shift(video));
    video->scan.left_edge =
        (int64_t)(middle + 1) * TV_PIXELS_PER_CYCLE + width % 2 * TV_PIXELS_PER_CYCLE / 2;
    video->scan.hsync_cycle = cycle;
    video->scan.y++;
}

/* A span's addresses are all graphics or all teletext. Fast teletext is drawn a byte at a time. */
static unsigned longest_span(const struct bbc_video *video)
{
    unsigned address = video->crtc.address;
    if ((address & ADDRESS_IS_TELETEXT) && (video->control & ULA_FAST_CLOCK)) {
        return 1;
    }
    return ADDRESS_IS_TELETEXT - address % ADDRESS_IS_TELETEXT;
}

static int beam_x(const struct bbc_video *video, uint64_t cycle)
{
    return (int)((int64_t)cycle * TV_PIXELS_PER_CYCLE - video->scan.left_edge);
}

/* Runs for one span of up to `limit` characters, and returns its length. */
static unsigned draw_span(struct acorn *acorn, unsigned limit)
{
    struct bbc_video *video = &acorn->bbc.video;
    bool is_in_rows = video->crtc.shows_rows;
    struct crtc_span *span = &video->scan.span;
    crtc_scan(&video->crtc, earlier(limit, longest_span(video)), span);
    uint64_t cycle = cycle_after(video, 1);
    if (span->starts_hsync) {
        follow_hsync(acorn, cycle);
    }

    int x = beam_x(video, cycle);
    if (span->has_cursor) {
        note_cursor(video, span, x);
    }
    feed_teletext(acorn, span, x, is_in_rows);
    draw_output(acorn, span, x);
    draw_cursor(acorn, x + (int)span->length * video->style.byte_width);
    return span->length;
}

/*
 * The ULA's output changes at 2 MHz even at the slow clock, so a write can alter the second half of
 * the character that was just drawn. Page T8 of jsbeeb's teletext tests shows it on a real Master.
 */
static void redraw_half_character(struct acorn *acorn)
{
    struct bbc_video *video = &acorn->bbc.video;
    const struct bbc_scan *scan = &video->scan;
    int x = beam_x(video, video->cycle);
    uint8_t *pixels = tv_pixels(&acorn->own.tv, x, scan->y, SHIFTER_WIDE_BYTE);
    if (!pixels) {
        return;
    }
    struct crtc_span character = scan->span;
    character.address = address_in_span(&scan->span, scan->span.length - 1);
    character.length = 1;

    uint8_t first_half[SHIFTER_WIDE_BYTE / 2];
    memcpy(first_half, pixels, sizeof first_half);
    memset(pixels, 0, SHIFTER_WIDE_BYTE);
    draw_output(acorn, &character, x);
    if (scan->is_cursor_lit && scan->cursor_x > x) {
        tv_invert(&acorn->own.tv, x, scan->y, SHIFTER_WIDE_BYTE);
    }
    memcpy(pixels, first_half, sizeof first_half);
}

static bool is_in_mid_character(const struct bbc_video *video)
{
    return !(video->control & ULA_FAST_CLOCK) && video->cycle % 2 == 0;
}

/* Until its first hsync, the beam is off the right of the picture. */
void bbc_video_start_drawing(struct acorn *acorn)
{
    acorn->bbc.video.scan = (struct bbc_scan){
        .hsync_cycle = acorn->frame_start - SHORTEST_LINE_CYCLES,
        .left_edge = (int64_t)acorn->frame_start * TV_PIXELS_PER_CYCLE - TV_WIDTH,
    };
    saa5050_start_field(&acorn->bbc.video.teletext, acorn->machine.frame);
}

/* A line starts as its first character happens. That may be the one that just has. */
static unsigned characters_to_line_start(const struct crtc *crtc)
{
    if (crtc->column == 1) {
        return 0;
    }
    return crtc->column == 0 ? 1 : crtc_characters_left_in_line(crtc) + 1;
}

/* A frame begins with a line, even when interlace starts its vsync in the middle of one. */
static void follow_vsync(struct acorn *acorn)
{
    struct bbc_video *video = &acorn->bbc.video;
    via_set_control1(&acorn->bbc.system_via, VIA_A, video->crtc.vsync);
    if (video->crtc.vsync && video->cycle - acorn->frame_start >= SHORTEST_FRAME_CYCLES) {
        uint64_t line_start = cycle_after(video, characters_to_line_start(&video->crtc));
        video->frame_cycle = earlier(video->frame_cycle, line_start);
    }
}

static void begin_frame(struct acorn *acorn)
{
    struct bbc_video *video = &acorn->bbc.video;
    uint64_t left_edge = video->scan.left_edge / TV_PIXELS_PER_CYCLE - acorn->frame_start;
    acorn_begin_frame(acorn, video->cycle, (int)(left_edge % TV_LINE_CYCLES) - TV_LINE_CYCLES);
    video->frame_cycle = video->cycle + LONGEST_FRAME_CYCLES;
}

/* Runs for up to `limit` characters without drawing, and returns how many. */
static unsigned skip(struct bbc_video *video, unsigned limit)
{
    unsigned searched = characters_until(video, video->quiet_until);
    if (video->knows_future && searched <= limit) {
        video->knows_future = false;
        video->future.selected = video->crtc.selected;
        video->crtc = video->future;
        return searched;
    }
    return crtc_skip(&video->crtc, limit);
}

static void run_to_cpu(struct acorn *acorn)
{
    struct bbc_video *video = &acorn->bbc.video;
    while (video->cycle < acorn->cpu.cycle) {
        uint64_t until = earlier(acorn->cpu.cycle, video->frame_cycle);
        unsigned limit = characters_until(video, until);
        bool vsync = video->crtc.vsync;
        if (limit == 0) {
            video->cycle = until;
        } else if (acorn->own.tv.is_drawing) {
            video->knows_future = false;
            video->cycle = cycle_after(video, draw_span(acorn, limit));
        } else {
            video->cycle = cycle_after(video, skip(video, limit));
        }
        if (video->crtc.vsync != vsync) {
            follow_vsync(acorn);
        }
        if (video->cycle == video->frame_cycle) {
            begin_frame(acorn);
        }
    }
}

/* Finds the next change of vsync by running a copy of the CRTC. */
static void look_ahead(struct bbc_video *video)
{
    unsigned characters = video->lookahead_cycles >> clock_shift(video);
    video->future = video->crtc;
    video->knows_future = true;
    video->quiet_until = cycle_after(video, crtc_skip(&video->future, characters));
    video->lookahead_cycles =
        earlier(video->lookahead_cycles * LOOKAHEAD_GROWTH, LONGEST_FRAME_CYCLES);
}

static void forget_search(struct bbc_video *video)
{
    video->knows_future = false;
    video->lookahead_cycles = FIRST_LOOKAHEAD_CYCLES;
    video->quiet_until = cycle_after(video, crtc_steady_characters(&video->crtc));
}

static uint32_t page_bit(const struct acorn *acorn, int column)
{
    unsigned address = (acorn->bbc.video.crtc.row_address + column) & CRTC_ADDRESS_MASK;
    return 1U << (screen_address(acorn, address, 0) >> M6502_PAGE_BITS);
}

/* The pages of RAM that this row might be fetched from, with a bit for each. */
static uint32_t pages_in_row(const struct acorn *acorn)
{
    const struct bbc_video *video = &acorn->bbc.video;
    int end = (int)crtc_shown_columns_limit(&video->crtc);
    uint32_t pages = page_bit(acorn, end - 1);
    for (int column = 0; column < end; column += M6502_PAGE_SIZE / SHIFTER_BYTE_STRIDE) {
        pages |= page_bit(acorn, column);
    }
    int last_column = video->crtc.registers[CRTC_LAST_COLUMN];
    if ((video->crtc.row_address + last_column) & ADDRESS_IS_TELETEXT) {
        pages |= page_bit(acorn, last_column); /* for `last_byte` */
    }
    return pages;
}

/*
 * Sets the video's next event. While drawing, it also guards the pages that hold the current row: a
 * write to one makes the beam catch up first, and other writes keep to the fast path.
 */
static void plan(struct acorn *acorn)
{
    struct bbc_video *video = &acorn->bbc.video;
    if (video->quiet_until <= video->cycle) {
        look_ahead(video);
    }
    video->next_event = earlier(video->quiet_until, video->frame_cycle);
    if (!acorn->own.tv.is_drawing) {
        acorn_guard_pages(acorn, 0);
        return;
    }
    uint64_t row_end = cycle_after(video, crtc_characters_left_in_row(&video->crtc));
    video->next_event = earlier(video->next_event, row_end);
    acorn_guard_pages(acorn, video->crtc.shows_rows ? pages_in_row(acorn) : 0);
}

void bbc_video_catch_up(struct acorn *acorn)
{
    run_to_cpu(acorn);
    plan(acorn);
}

void bbc_video_write_crtc(struct acorn *acorn, uint8_t value)
{
    struct bbc_video *video = &acorn->bbc.video;
    if (crtc_holds(&video->crtc, value)) {
        return;
    }
    run_to_cpu(acorn);
    bool vsync = video->crtc.vsync;
    crtc_write(&video->crtc, value);
    if (video->crtc.vsync != vsync) {
        follow_vsync(acorn);
    }
    video->knows_future = false;
    if (video->crtc.selected <= CRTC_LAST_RASTER) {
        forget_search(video);
    }
    plan(acorn);
}

void bbc_video_strobe_light_pen(struct acorn *acorn)
{
    bbc_video_catch_up(acorn);
    crtc_strobe_light_pen(&acorn->bbc.video.crtc);
    acorn->bbc.video.knows_future = false;
}

static void update_colour(struct bbc_video *video, unsigned entry)
{
    uint8_t value = video->palette[entry];
    bool is_inverted = (value & PALETTE_FLASHES) && (video->control & ULA_FLASH);
    video->style.palette[entry] = (is_inverted ? value : ~value) & TV_WHITE;
}

static void update_style(struct bbc_video *video)
{
    for (unsigned entry = 0; entry < SHIFTER_PALETTE_SIZE; entry++) {
        update_colour(video, entry);
    }
    video->style.byte_width = SHIFTER_NARROW_BYTE << clock_shift(video);
    video->style.step_width_log2 = (~video->control & ULA_RATE) >> ULA_RATE_SHIFT;
}

void bbc_video_write_control(struct acorn *acorn, uint8_t value)
{
    struct bbc_video *video = &acorn->bbc.video;
    bool changes_clock = (video->control ^ value) & ULA_FAST_CLOCK;
    run_to_cpu(acorn);
    video->control = value;
    update_style(video);
    if (acorn->own.tv.is_drawing && is_in_mid_character(video)) {
        redraw_half_character(acorn);
    }
    if (changes_clock) {
        forget_search(video);
    }
    plan(acorn);
}

void bbc_video_write_palette(struct acorn *acorn, uint8_t value)
{
    struct bbc_video *video = &acorn->bbc.video;
    if (acorn->own.tv.is_drawing) {
        run_to_cpu(acorn);
    }
    video->palette[value >> 4] = value & 0x0F;
    update_colour(video, value >> 4);
    if (acorn->own.tv.is_drawing && is_in_mid_character(video)) {
        redraw_half_character(acorn);
    }
}

void bbc_video_set_wrap(struct acorn *acorn, unsigned latch_bits)
{
    static const uint16_t sizes[] = {0x4000, 0x2000, 0x5000, 0x2800};
    run_to_cpu(acorn);
    acorn->bbc.video.wrap_size = sizes[latch_bits];
    plan(acorn);
}

void bbc_video_power_on(struct acorn *acorn)
{
    acorn->bbc.video.frame_cycle = LONGEST_FRAME_CYCLES;
    acorn->bbc.video.lookahead_cycles = FIRST_LOOKAHEAD_CYCLES;
    update_style(&acorn->bbc.video);
    bbc_video_set_wrap(acorn, 0);
}
