/*
 * How long the real OS takes over each piece of work. The stand-in does the work at once, adds up
 * these costs, and then lets that much time pass (wait.h).
 *
 * The figures were measured on OS 1.20 and MOS 3.20, and tests/jsbeeb/os-time.test.js holds the
 * stand-in to those ROMs. They leave out the few instructions that the stand-in really runs.
 */
#ifndef TWIN8_SIM_ACORN_STANDIN_COSTS_H
#define TWIN8_SIM_ACORN_STANDIN_COSTS_H

#include "sim/acorn/standin/call.h"

enum os_cost {
    COST_NOTHING,

    /* Interrupts */
    COST_VSYNC, /* up to its event */
    COST_CENTISECOND,
    COST_HELD_KEY, /* more in each centisecond */
    COST_CONVERSION,
    COST_NO_EVENT, /* the firmware's instructions up to `serviced`, when they are skipped */
    COST_FOREIGN_INTERRUPT, /* offering it to the paged ROMs */

    /* Text */
    COST_VDU_BYTE,
    COST_CELL_1_BIT,
    COST_CELL_2_BITS,
    COST_CELL_4_BITS,
    COST_CLEAR_SCREEN,
    COST_CLEAR_SCREEN_BYTE,
    COST_CLEAR_ROW,
    COST_CLEAR_CELL,
    COST_CLEAR_BYTE,
    COST_COPY_ROW,
    COST_COPY_BYTE,
    COST_HARDWARE_SCROLL,
    COST_LOGICAL_COLOUR,
    COST_PALETTE_ENTRY,
    COST_READ_CELL,
    COST_READ_CELL_PLANE, /* for each bit of a pixel */
    COST_COMPARE_GLYPH,

    /* Graphics */
    COST_MOVE,
    COST_POINT,
    COST_READ_POINT,
    COST_LINE,
    COST_HIDDEN_LINE, /* wholly to one side of the window */
    COST_LINE_STEP,
    COST_HIDDEN_STEP,   /* of a line that starts outside the window */
    COST_CLIPPED_STEP,  /* of that line, inside the window */
    COST_DIAGONAL_STEP, /* more */
    COST_SPAN,
    COST_SPAN_BYTE,
    COST_RECTANGLE_ROW,
    COST_TRIANGLE,
    COST_TRIANGLE_ROW,
    COST_TRIANGLE_COLUMN, /* of each edge */
    COST_FILL,
    COST_FILL_SEARCH,
    COST_FILL_BYTE,
    COST_GRAPHICS_STEP, /* more than moving the text cursor */
    COST_GLYPH,
    COST_GLYPH_PIXEL,

    /* The keyboard and buffers */
    COST_READ_CHARACTER,
    COST_KEY_SCAN,
    COST_FLUSH_BUFFERS,
    COST_FLUSH_SOUND,
    COST_ESCAPE,
    COST_UNKNOWN_CALL,

    /* Sound, in the centisecond's interrupt */
    COST_BUSY_CHANNEL,
    COST_LOOK_FOR_NOTE,
    COST_NOTE,
    COST_AMPLITUDE_STEP,
    COST_PITCH_STEP,
    COST_PITCH, /* working out a period */
    COST_SOUND_WRITE,

    /* Commands */
    COST_STRING_CHARACTER,
    COST_BLANK_COMMAND,
    COST_FX_COMMAND,
    COST_KEY_COMMAND,
    COST_OS_COMMAND,  /* others, which are further down the OS's list */
    COST_DFS_COMMAND, /* one that leaves the disk alone */
};

void cost_charge(struct os_call *call, enum os_cost cost, int count);

/* The fixed part of a call's cost. OSBYTE and OSWORD have their number in A. */
void cost_charge_osbyte(struct os_call *call);
void cost_charge_osword(struct os_call *call);
void cost_charge_vdu_code(struct os_call *call, uint8_t code);

#endif
