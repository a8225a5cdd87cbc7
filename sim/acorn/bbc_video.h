/*
 * The display of the Model B and the Master: the CRTC, the Video ULA, the teletext chip, the logic
 * that makes screen addresses, and how the monitor follows the sync pulses.
 *
 * Evidence: random mid-line changes of palette, mode, address, skew and cursor give jsbeeb's pixels
 * (tests/jsbeeb). A real machine's video clock starts in either of two phases against the CPU's 1
 * MHz bus. This is jsbeeb's, in which a write to the ULA acts one cycle later than in beebjit.
 */
#ifndef TWIN8_SIM_ACORN_BBC_VIDEO_H
#define TWIN8_SIM_ACORN_BBC_VIDEO_H

#include "sim/acorn/tv.h"
#include "sim/chips/crtc6845.h"
#include "sim/chips/pixel_shifter.h"
#include "sim/chips/saa5050.h"

/* Needed only while a frame is drawn, and set up afresh for each. */
struct bbc_scan {
    uint64_t hsync_cycle;
    int64_t left_edge; /* when the beam is there, in pixels since power-on */
    int y;
    struct crtc_span span; /* the latest */

    bool was_feeding_teletext;
    uint8_t last_byte;  /* fetched, and waiting for the teletext chip */
    int teletext_left;  /* the chip has made the pixels of this line from here */
    int teletext_right; /* up to here, which is ahead of the beam */

    /* The cursor may come out later than the span that starts it. */
    int cursor_parts_left;
    int cursor_x;
    bool is_cursor_lit; /* in the part before cursor_x */
};

struct bbc_video {
    struct crtc crtc;
    uint8_t control;
    uint8_t palette[SHIFTER_PALETTE_SIZE];
    struct shifter_style style; /* worked out from the control register and the palette */
    uint16_t wrap_size;

    uint64_t cycle;            /* how far it has run */
    uint64_t frame_cycle;      /* when the next frame begins, unless a vsync brings that forward */
    uint64_t quiet_until;      /* vsync cannot change sooner */
    unsigned lookahead_cycles; /* how far ahead we will next search for a change of vsync */
    struct crtc future;        /* as that search left it, at `quiet_until` */
    bool knows_future;         /* nothing has been written or drawn since */
    uint64_t next_event;
    struct bbc_scan scan;
    struct saa5050 teletext;
    uint8_t teletext_pixels[TV_WIDTH]; /* its output, whether or not the ULA shows it */
};

struct acorn;

void bbc_video_power_on(struct acorn *acorn);

/* These act at the CPU's cycle, and leave the video's `next_event` up to date. */
void bbc_video_catch_up(struct acorn *acorn);
void bbc_video_write_crtc(struct acorn *acorn, uint8_t value);
void bbc_video_write_control(struct acorn *acorn, uint8_t value);
void bbc_video_write_palette(struct acorn *acorn, uint8_t value);
void bbc_video_strobe_light_pen(struct acorn *acorn);
void bbc_video_set_wrap(struct acorn *acorn, unsigned latch_bits);

void bbc_video_start_drawing(struct acorn *acorn);

#endif
