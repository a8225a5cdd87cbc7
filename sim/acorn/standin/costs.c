#include "sim/acorn/standin/costs.h"

#include "sim/acorn/standin/osbyte.h"
#include "sim/acorn/standin/osword.h"
#include "sim/acorn/standin/vdu.h"

/* In cycles. The Electron takes the BBC B's. */
struct os_cycles {
    double on_bbc;
    double on_master;
};

static const struct os_cycles costs[] = {
    [COST_VSYNC] = {84, 69},
    [COST_CENTISECOND] = {450, 405},
    [COST_HELD_KEY] = {1664, 1755},
    [COST_CONVERSION] = {150, 108},
    [COST_NO_EVENT] = {24, 24},
    [COST_FOREIGN_INTERRUPT] = {1090, 1025},
    [COST_VDU_BYTE] = {137, 186},
    [COST_CELL_1_BIT] = {222, 225},
    [COST_CELL_2_BITS] = {652, 579},
    [COST_CELL_4_BITS] = {1776, 1529},
    [COST_CLEAR_SCREEN] = {2100, 200},
    [COST_CLEAR_SCREEN_BYTE] = {5, 9.5},
    [COST_CLEAR_ROW] = {212, 257},
    [COST_CLEAR_CELL] = {39, 0},
    [COST_CLEAR_BYTE] = {11, 9.5},
    [COST_COPY_ROW] = {175, 300},
    [COST_COPY_BYTE] = {17.5, 14.75},
    [COST_HARDWARE_SCROLL] = {150, 600},
    [COST_LOGICAL_COLOUR] = {150, 170},
    [COST_PALETTE_ENTRY] = {58, 75},
    [COST_READ_CELL] = {1600, 0},
    [COST_READ_CELL_PLANE] = {208, 800},
    [COST_COMPARE_GLYPH] = {49, 55},
    [COST_MOVE] = {555, 565},
    [COST_POINT] = {420, 440},
    [COST_READ_POINT] = {0, 740},
    [COST_LINE] = {1380, 1550},
    [COST_HIDDEN_LINE] = {730, 330},
    [COST_LINE_STEP] = {107, 104},
    [COST_HIDDEN_STEP] = {280, 14},
    [COST_CLIPPED_STEP] = {448, 104},
    [COST_DIAGONAL_STEP] = {48, 50},
    [COST_SPAN] = {370, 520},
    [COST_SPAN_BYTE] = {45.25, 33},
    [COST_RECTANGLE_ROW] = {430, 190},
    [COST_TRIANGLE] = {2400, 1500},
    [COST_TRIANGLE_ROW] = {340, 617},
    [COST_TRIANGLE_COLUMN] = {26, 20},
    [COST_FILL] = {850, 1230},
    [COST_FILL_SEARCH] = {1280, 1290},
    [COST_FILL_BYTE] = {50, 88},
    [COST_GRAPHICS_STEP] = {480, 490},
    [COST_GLYPH] = {1100, 850},
    [COST_GLYPH_PIXEL] = {382, 135},
    [COST_READ_CHARACTER] = {200, 190},
    [COST_KEY_SCAN] = {1000, 460},
    [COST_FLUSH_BUFFERS] = {2670, 2640},
    [COST_FLUSH_SOUND] = {280, 280},
    [COST_ESCAPE] = {3630, 4120},
    [COST_UNKNOWN_CALL] = {960, 900},
    [COST_BUSY_CHANNEL] = {38, 27},
    [COST_LOOK_FOR_NOTE] = {118, 126},
    [COST_NOTE] = {500, 700},
    [COST_AMPLITUDE_STEP] = {125, 132},
    [COST_PITCH_STEP] = {59, 76},
    [COST_PITCH] = {165, 175},
    [COST_SOUND_WRITE] = {105, 105},
    [COST_STRING_CHARACTER] = {32, 32},
    [COST_BLANK_COMMAND] = {300, 680},
    [COST_FX_COMMAND] = {1150, 6550},
    [COST_KEY_COMMAND] = {4370, 10150},
    [COST_OS_COMMAND] = {2700, 13400},
    [COST_DFS_COMMAND] = {8000, 24300},
};

/* In each of these tables, a call with no row takes the usual time. */
static const struct os_cycles usual_vdu_code = {70, 80};
static const struct os_cycles vdu_codes[] = {
    [VDU_TEXT_CURSOR] = {110, 112},
    [VDU_GRAPHICS_CURSOR] = {110, 112},
    [VDU_BELL] = {400, 405},
    [VDU_LEFT] = {235, 254},
    [VDU_RIGHT] = {211, 277},
    [VDU_DOWN] = {585, 519},
    [VDU_UP] = {345, 277},
    [VDU_CLS] = {500, 450},
    [VDU_RETURN] = {339, 348},
    [VDU_COLOUR] = {128, 155},
    [VDU_GCOL] = {117, 394},
    [VDU_PALETTE] = {25, 20},
    [VDU_DEFAULT_COLOURS] = {140, 150},
    [VDU_MODE] = {3200, 4300},
    [VDU_DEFINE] = {200, 120},
    [VDU_GRAPHICS_WINDOW] = {1300, 1290},
    [VDU_DEFAULT_WINDOWS] = {2070, 2400},
    [VDU_TEXT_WINDOW] = {780, 1250},
    [VDU_ORIGIN] = {470, 500},
    [VDU_HOME] = {497, 447},
    [VDU_TAB] = {464, 459},
};

static const struct os_cycles usual_osbyte = {130, 130};
static const struct os_cycles osbytes[] = {
    [OSBYTE_INPUT_STREAM] = {300, 305},    [OSBYTE_OUTPUT_STREAMS] = {138, 200},
    [OSBYTE_PRINTER] = {197, 202},         [OSBYTE_REPEAT_PERIOD] = {150, 570},
    [OSBYTE_FLUSH_BUFFERS] = {196, 194},   [OSBYTE_RESET_SOFT_KEYS] = {2675, 500},
    [OSBYTE_EXPLODE_FONT] = {1230, 12700}, [OSBYTE_FLUSH_BUFFER] = {194, 192},
    [OSBYTE_RESET_FONT] = {0, 29150},      [OSBYTE_FIND_SIDEWAYS_RAM] = {0, 950},
    [OSBYTE_KEYBOARD_LAMPS] = {336, 340},  [OSBYTE_CLOSE_EXEC] = {2010, 2850},
    [OSBYTE_SCAN_KEYS] = {179, 173},       [OSBYTE_SCAN_TYPING_KEYS] = {182, 180},
    [OSBYTE_ADVAL] = {148, 148},           [OSBYTE_INKEY] = {225, 225},
    [OSBYTE_CURSOR_POSITION] = {131, 387}, [OSBYTE_READ_CHARACTER] = {161, 350},
    [OSBYTE_INSERT] = {193, 192},          [OSBYTE_OPT] = {683, 843},
    [OSBYTE_REMOVE] = {199, 197},          [OSBYTE_TYPE] = {258, 253},
    [OSBYTE_READ_CMOS] = {0, 428},         [OSBYTE_WRITE_CMOS] = {0, 428},
};

static const struct os_cycles usual_osword = {195, 195};
static const struct os_cycles oswords[] = {
    [OSWORD_READ_MEMORY] = {153, 153},   [OSWORD_WRITE_MEMORY] = {153, 153},
    [OSWORD_SOUND] = {557, 553},         [OSWORD_ENVELOPE] = {453, 461},
    [OSWORD_READ_POINT] = {980, 500},    [OSWORD_READ_GLYPH] = {319, 335},
    [OSWORD_WRITE_PALETTE] = {110, 190}, [OSWORD_READ_CURSORS] = {1280, 1480},
    [OSWORD_READ_TIME] = {0, 2500},      [OSWORD_WRITE_TIME] = {0, 2000},
};

static void charge(struct os_call *call, struct os_cycles cycles, int count)
{
    os_charge(call, (uint32_t)((os_is_master(call) ? cycles.on_master : cycles.on_bbc) * count));
}

static void charge_row(struct os_call *call, const struct os_cycles *table, size_t rows,
                       uint8_t number, struct os_cycles usual)
{
    bool has_row = number < rows && table[number].on_master > 0;
    charge(call, has_row ? table[number] : usual, 1);
}

void cost_charge(struct os_call *call, enum os_cost cost, int count)
{
    charge(call, costs[cost], count);
}

void cost_charge_osbyte(struct os_call *call)
{
    charge_row(call, osbytes, COUNT_OF(osbytes), call->cpu->a, usual_osbyte);
}

void cost_charge_osword(struct os_call *call)
{
    charge_row(call, oswords, COUNT_OF(oswords), call->cpu->a, usual_osword);
}

void cost_charge_vdu_code(struct os_call *call, uint8_t code)
{
    charge_row(call, vdu_codes, COUNT_OF(vdu_codes), code, usual_vdu_code);
}
