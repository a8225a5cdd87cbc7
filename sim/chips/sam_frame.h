/* The SAM Coupé's TV frame, in T-states from the start of the frame interrupt. */
#ifndef TWIN8_SIM_CHIPS_SAM_FRAME_H
#define TWIN8_SIM_CHIPS_SAM_FRAME_H

enum {
    SAM_CYCLES_PER_SECOND = 6000000,
    SAM_LINE_TIME = 384,
    SAM_LINES = 312,
    SAM_FRAME_TIME = SAM_LINES * SAM_LINE_TIME,
    SAM_INTERRUPT_TIME = 128,

    /* A line begins with the right border of the line before, then has its own left border. */
    SAM_SIDE_BORDER_TIME = 64,
    SAM_DISPLAY_START = 2 * SAM_SIDE_BORDER_TIME,
    SAM_FIRST_DISPLAY_LINE = 68,
    SAM_DISPLAY_LINES = 192,
    SAM_CELL_TIME = 8,
    SAM_DISPLAY_CELLS = 32,
};

#endif
