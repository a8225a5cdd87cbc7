/*
 * Addresses that the stand-in shares with programs: the OS variables that Acorn published, which
 * programs read and poke, and the devices. The stand-in writes no RAM that the real OS leaves
 * alone.
 */
#ifndef TWIN8_SIM_ACORN_STANDIN_WORKSPACE_H
#define TWIN8_SIM_ACORN_STANDIN_WORKSPACE_H

enum os_variable {
    VAR_VDU_STATUS = 0xD0,
    VAR_CURSOR_POINTER = 0xD8,
    VAR_STRING_FLAGS = 0xE4, /* from GSINIT, for GSREAD */
    VAR_REPEAT_COUNTDOWN = 0xE7,
    VAR_LAST_KEY = 0xEC, /* its number + &80, while it is held */
    VAR_CALL_A = 0xEF,   /* X and Y follow */
    VAR_BREAK_STACK = 0xF0,
    VAR_COMMAND_POINTER = 0xF2,
    VAR_PAGED_ROM = 0xF4,
    VAR_ROM_POINTER = 0xF6,
    VAR_INTERRUPT_A = 0xFC,
    VAR_ERROR_POINTER = 0xFD,
    VAR_ESCAPE = 0xFF, /* bit 7 */

    STACK_PAGE = 0x100,
    VAR_VECTORS = 0x200,
    VAR_BREAK_VECTOR = 0x202,
    VAR_READ_VECTOR = 0x210,

    /* OSBYTE 166 to 255 reach the variable at this address plus their number. */
    OSBYTE_VARIABLES = 0x190,
    VAR_VSYNC_COUNTER = 0x240,
    VAR_INPUT_STREAM = 0x241,
    VAR_FIRST_OSHWM = 0x243,
    VAR_OSHWM = 0x244,
    VAR_FONT_EXPLOSION = 0x246,
    VAR_ULA_CONTROL = 0x248,
    VAR_ULA_PALETTE = 0x249,
    VAR_BREAK_ROM = 0x24A,
    VAR_BASIC_ROM = 0x24B,
    VAR_ADC_CHANNEL = 0x24C,
    VAR_ADC_CHANNEL_COUNT = 0x24D,
    VAR_ADC_BITS = 0x24E,
    VAR_FLASH_COUNTDOWN = 0x251,
    VAR_FLASH_SPACE = 0x252,
    VAR_FLASH_MARK = 0x253,
    VAR_REPEAT_DELAY = 0x254,
    VAR_REPEAT_PERIOD = 0x255,
    VAR_EXEC_HANDLE = 0x256,
    VAR_SPOOL_HANDLE = 0x257,
    VAR_ESCAPE_DISABLED = 0x258, /* bit 0 */
    VAR_KEYBOARD_DISABLED = 0x259,
    VAR_KEYBOARD_STATUS = 0x25A,
    VAR_ELECTRON_INTERRUPTS = 0x25B,
    VAR_SOUND_SUPPRESSED = 0x262,
    VAR_BELL_CHANNEL = 0x263,
    VAR_BELL_CONTROL = 0x264,
    VAR_BELL_PITCH = 0x265,
    VAR_BELL_DURATION = 0x266,
    VAR_SOFT_KEY_LENGTH = 0x268, /* still to be read */
    VAR_VDU_QUEUE = 0x26A,       /* minus the count of parameters still to come */
    VAR_TAB_CHARACTER = 0x26B,
    VAR_ESCAPE_CHARACTER = 0x26C,
    VAR_CODE_BASES = 0x26D, /* for codes &C0, &D0, &E0, &F0, &80, &90, &A0 and &B0 */
    VAR_ESCAPE_IS_CHARACTER = 0x275,
    VAR_ESCAPE_KEEPS_BUFFERS = 0x276,
    VAR_SYSTEM_VIA_MASK = 0x279,
    VAR_OUTPUT_STREAMS = 0x27C,
    VAR_CURSOR_KEYS = 0x27D,
    VAR_SHADOW_DISABLED = 0x27F,
    VAR_USER_FLAG = 0x281,
    VAR_ELECTRON_CONTROL = 0x282,
    VAR_CLOCK_SWITCH = 0x283, /* 5 or 10: which of the two clocks is current */
    VAR_PRINTER = 0x285,
    VAR_PRINTER_IGNORES = 0x286,
    VAR_VDU_BANK = 0x28A,
    VAR_DISPLAY_BANK = 0x28B,
    VAR_LANGUAGE_ROM = 0x28C,

    VAR_TV_SHIFT = 0x290,
    VAR_TV_INTERLACE_OFF = 0x291,
    VAR_CLOCKS = 0x292, /* the timers are five bytes, high first */
    VAR_INTERVAL_TIMER = 0x29C,
    VAR_ROM_TYPES = 0x2A1,
    VAR_KEY_TIMEOUT = 0x2B1,
    VAR_ADC_LOW_BYTES = 0x2B6,
    VAR_ADC_HIGH_BYTES = 0x2BA,
    VAR_ADC_LAST_READ = 0x2BE,
    VAR_EVENTS_ENABLED = 0x2BF,
    VAR_SOFT_KEY_OFFSET = 0x2C9,

    VDU_VARIABLES = 0x300,
    VAR_GRAPHICS_WINDOW = 0x300, /* left, bottom, right, top; words, in pixels */
    VAR_TEXT_LEFT = 0x308,
    VAR_TEXT_BOTTOM = 0x309,
    VAR_TEXT_RIGHT = 0x30A,
    VAR_TEXT_TOP = 0x30B,
    VAR_ORIGIN = 0x30C,
    VAR_GRAPHICS_CURSOR = 0x310, /* in the program's units */
    VAR_PREVIOUS_PIXEL = 0x314,
    VAR_TEXT_X = 0x318,
    VAR_TEXT_Y = 0x319,
    VAR_CURSOR_PIXEL = 0x324,
    VAR_CURSOR_ADDRESS = 0x34A,
    VAR_WINDOW_BYTES = 0x34C,
    VAR_SCREEN_PAGE = 0x34E,
    VAR_CHARACTER_BYTES = 0x34F,
    VAR_SCREEN_TOP = 0x350,
    VAR_ROW_BYTES = 0x352,
    VAR_SCREEN_PAGES = 0x354,
    VAR_MODE = 0x355,
    VAR_MEMORY_MAP = 0x356,
    VAR_TEXT_FOREGROUND = 0x357, /* each colour is a byte of such pixels; the background follows */
    VAR_TEXT_BACKGROUND = 0x358,
    VAR_GRAPHICS_COLOURS = 0x359,
    VAR_GRAPHICS_ACTIONS = 0x35B,
    VAR_CURSOR_START = 0x35F,
    VAR_LAST_COLOUR = 0x360,
    VAR_LAST_PIXEL = 0x361, /* in a byte; 0 in the modes without graphics */
    VAR_LEFT_PIXEL_MASK = 0x362,
    VAR_RIGHT_PIXEL_MASK = 0x363,
    VAR_FONT_FLAGS = 0x367, /* bit 7 - n: characters 32n onwards are in the page at &367 + n */
    VAR_PALETTE = 0x36F,

    LINE_BUFFER = 0x700,
    SOUND_ENVELOPES = 0x8C0,
    SOFT_KEYS = 0xB00,
    USER_FONT = 0xC00,
    NMI_HANDLER = 0xD00,
    EXTENDED_VECTORS = 0xD9F,
};

enum vdu_status {
    VDU_HAS_TEXT_WINDOW = 0x08,
    VDU_IS_SHADOW = 0x10,
    VDU_TEXT_AT_GRAPHICS = 0x20,
    VDU_IS_DISABLED = 0x80,
};

enum os_memory_map {
    SHADOW_START = 0x3000,
    RAM_END = 0x8000,
    PAGED_START = 0x8000,
    MASTER_FONT = 0x8900,     /* in the private RAM, from character 32 */
    MASTER_ROM_FONT = 0xB900, /* in slot 15 */
    OS_ROM_START = 0xC000,
    ROM_FONT = 0xC000,
};

enum os_device {
    CRTC_SELECT = 0xFE00,
    CRTC_DATA = 0xFE01,
    SERIAL_ULA = 0xFE10,
    MASTER_ADC = 0xFE18,
    ULA_CONTROL = 0xFE20,
    ULA_PALETTE = 0xFE21,
    ROM_SELECT = 0xFE30,
    ACCCON = 0xFE34,
    SYSTEM_VIA = 0xFE40,
    USER_VIA = 0xFE60,
    BBC_ADC = 0xFEC0,

    ELECTRON_INTERRUPTS = 0xFE00,
    ELECTRON_SCREEN_LOW = 0xFE02,
    ELECTRON_SCREEN_HIGH = 0xFE03,
    ELECTRON_PAGING = 0xFE05, /* also clears interrupts */
    ELECTRON_COUNTER = 0xFE06,
    ELECTRON_CONTROL = 0xFE07,
    ELECTRON_PALETTE = 0xFE08,
};

enum os_device_bits {
    IRQ_KEYBOARD = 0x01,
    IRQ_VSYNC = 0x02,
    IRQ_ADC = 0x10,
    IRQ_TIMER_2 = 0x20,
    IRQ_TIMER_1 = 0x40,
    IRQ_ENABLE = 0x80,

    LATCH_SOUND = 0,
    LATCH_KEYBOARD = 3,
    LATCH_WRAP = 4,
    LATCH_CAPS_LAMP = 6,
    LATCH_SHIFT_LAMP = 7,

    ACCCON_DISPLAY_SHADOW = 0x01,
    ACCCON_VDU_SHADOW = 0x02,
    ACCCON_CPU_SHADOW = 0x04,
    ROM_SELECT_PRIVATE_RAM = 0x80,

    ELECTRON_IRQ_DISPLAY_END = 0x04,
    ELECTRON_IRQ_CLOCK = 0x08,
    ELECTRON_COUNTER_USE = 0x06,
    ELECTRON_COUNTER_SOUNDS = 0x02,
};

#endif
