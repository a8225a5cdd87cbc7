/*
 * The C side of firmware/sam_rom.z80s, whose labels are SAM_ROM_... here. Each function that takes
 * only the machine is a trap, with its arguments and results in the Z80's registers.
 */
#ifndef TWIN8_SIM_SAM_STANDIN_ROM_H
#define TWIN8_SIM_SAM_STANDIN_ROM_H

#include "firmware/sam_rom.h"
#include "sim/sam/board.h"

/* A system variable, by its address when page 0 is at &4000. The longest is a sector. */
static inline uint8_t *sam_variable(struct sam *sam, uint16_t address)
{
    return sam_dirty_ram(sam, (uint16_t)(address - SAM_PAGE_SIZE), MGT_SECTOR_SIZE);
}

static inline uint16_t sam_word_variable(struct sam *sam, uint16_t address)
{
    const uint8_t *bytes = sam_variable(sam, address);
    return bytes[1] << 8 | bytes[0];
}

static inline void sam_set_word_variable(struct sam *sam, uint16_t address, uint16_t value)
{
    uint8_t *bytes = sam_variable(sam, address);
    bytes[0] = value;
    bytes[1] = value >> 8;
}

static inline void sam_set_carry(struct sam *sam, bool is_set)
{
    uint8_t *flags = &sam->state.cpu.registers[Z80_F];
    *flags = (*flags & ~Z80_CARRY) | (is_set ? Z80_CARRY : 0);
}

/* Puts a page at &8000, and leaves HMPR's other bits alone. */
static inline void sam_select_page(struct sam *sam, int page)
{
    sam_out(sam, SAM_ROM_HMPR, (sam->state.hmpr & ~SAM_PAGE_MASK) | (page & SAM_PAGE_MASK));
}

/* Adds to the time that the Z80 will wait after this trap. The figures are ROM 3.0's, measured. */
static inline void sam_charge(struct sam *sam, uint32_t t_states)
{
    sam->state.rom.time_charged += t_states;
}

/* The ROM's numbers, and from 81 the DOS's. */
enum sam_error {
    SAM_ERROR_NONE = 0,
    SAM_ERROR_OUT_OF_MEMORY = 1,
    SAM_ERROR_NOT_FOUND = 2,
    SAM_ERROR_OUT_OF_DATA = 3,
    SAM_ERROR_SUBSCRIPT = 4,
    SAM_ERROR_NEXT_WITHOUT_FOR = 5,
    SAM_ERROR_FOR_WITHOUT_NEXT = 6,
    SAM_ERROR_RETURN_WITHOUT_GOSUB = 8,
    SAM_ERROR_MISSING_LOOP = 9,
    SAM_ERROR_LOOP_WITHOUT_DO = 10,
    SAM_ERROR_MISSING_DEF_PROC = 12,
    SAM_ERROR_NO_END_PROC = 13,
    SAM_ERROR_BREAK_TO_REPEAT = 14,
    SAM_ERROR_BREAK = 15,
    SAM_ERROR_STOP = 16,
    SAM_ERROR_FILE_NAME = 18,
    SAM_ERROR_LOADING = 19,
    SAM_ERROR_COLOUR = 23,
    SAM_ERROR_PALETTE_COLOUR = 24,
    SAM_ERROR_TOO_MANY_COLOURS = 25,
    SAM_ERROR_PARAMETER = 26,
    SAM_ERROR_ARGUMENT = 27,
    SAM_ERROR_TOO_LARGE = 28,
    SAM_ERROR_NOT_UNDERSTOOD = 29,
    SAM_ERROR_OUT_OF_RANGE = 30,
    SAM_ERROR_OFF_SCREEN = 32,
    SAM_ERROR_MODE = 34,
    SAM_ERROR_MISSING_END_IF = 39,
    SAM_ERROR_STACK_FULL = 41,
    SAM_ERROR_STRING_TOO_LONG = 42,
    SAM_ERROR_CLEAR_ADDRESS = 48,
    SAM_ERROR_INVALID_NOTE = 49,
    SAM_ERROR_NOTE_TOO_LONG = 50,
    SAM_ERROR_NO_DOS = 53,
    SAM_ERROR_WINDOW = 54,
    SAM_ERROR_DOS_NONSENSE = 81,
    SAM_ERROR_BAD_SECTOR = 85,
    SAM_ERROR_CHECK_DISK = 87,
    SAM_ERROR_WRONG_TYPE = 94,
    SAM_ERROR_NO_SUCH_FILE = 107,
};

/* Once the trap is over, the Z80 takes this error through ERRSP. The first one stands. */
static inline void sam_raise(struct sam *sam, enum sam_error error)
{
    if (sam->state.rom.error == SAM_ERROR_NONE) {
        sam->state.rom.error = error;
    }
}

/* Whether the trap should give up: it has raised an error, or ended the run. */
static inline bool sam_has_failed(const struct sam *sam)
{
    return sam->state.rom.error != SAM_ERROR_NONE || sam->state.has_ended;
}

/* beep.c */

/* Half a cycle takes HL units, and so many more. */
enum { SAM_BEEP_UNIT_TIME = 8, SAM_BEEP_LEAST_UNITS = 15 };

void sam_beep_edge(struct sam *sam);

/* errors.c */

/* Ends the run, saying what the stand-in lacks and who asked for it. */
void sam_rom_lacks(struct sam *sam, const char *format, ...) PRINTF_FORMAT(2, 3);

/* Ends the run as BASIC's report would: with a failure, unless it is 0. For a real ROM too. */
void sam_end_with_report(struct sam *sam, int error);

/* Whether ON ERROR will catch it. For a real ROM too. */
bool sam_error_is_caught(struct sam *sam, int error);

/* text.c */

enum sam_control {
    SAM_CONTROL_COMMA = 6,
    SAM_CONTROL_LEFT = 8,
    SAM_CONTROL_RIGHT,
    SAM_CONTROL_DOWN,
    SAM_CONTROL_UP,
    SAM_CONTROL_DELETE,
    SAM_CONTROL_RETURN,
    SAM_CONTROL_PEN = 16,
    SAM_CONTROL_PAPER,
    SAM_CONTROL_FLASH,
    SAM_CONTROL_BRIGHT,
    SAM_CONTROL_INVERSE,
    SAM_CONTROL_OVER,
    SAM_CONTROL_AT,
    SAM_CONTROL_TAB,
};

void sam_text_put(struct sam *sam, uint8_t code);
void sam_text_print(struct sam *sam);

/* Gives the observer a character or a return, as UTF-8. Other codes are left out. */
void sam_text_send(struct sam *sam, uint8_t code);

/* screen.c */
enum { SAM_UPPER_STREAM = 2 };
void sam_screen_reset(struct sam *sam);
void sam_screen_use_stream(struct sam *sam, uint8_t stream);
void sam_screen_select_stream(struct sam *sam);
void sam_screen_clear(struct sam *sam);
void sam_screen_clear_lower(struct sam *sam);
void sam_screen_clear_window(struct sam *sam);
void sam_screen_use_mode(struct sam *sam, int mode);
void sam_screen_set_mode(struct sam *sam);
void sam_screen_set_character_size(struct sam *sam, int width, int height);

/* keys.c */
void sam_keys_scan(struct sam *sam);
void sam_keys_read(struct sam *sam);

/* The code of the key that is down, or 0. */
uint8_t sam_keys_held(struct sam *sam);

/* dos.c */
void sam_dos_reset(struct sam *sam);
void sam_dos_read_boot_sector(struct sam *sam);
void sam_dos_load_auto_file(struct sam *sam);
void sam_dos_hook(struct sam *sam);

/* Finds a file, and leaves it in `open_file`. A CODE file serves as a SCREEN$, and the reverse. */
enum sam_error sam_dos_open(struct sam *sam, const char *name, int type);

/* The track has 128 added for side 1. */
enum sam_error sam_dos_read_sector(struct sam *sam, int track, int sector, uint32_t physical);

/* calculator.c */

/*
 * A number is an exponent and a mantissa, high byte first, with the sign in place of its top bit.
 * An exponent of 0 marks a small integer: a byte of sign, then a word in two's complement.
 */
enum { SAM_NUMBER_SIZE = 5 };
double sam_number_decode(const uint8_t bytes[SAM_NUMBER_SIZE]);

/* Rounds to five bytes. Raises an error, and gives 0, if it is too large. */
void sam_number_encode(struct sam *sam, double value, uint8_t bytes[SAM_NUMBER_SIZE]);

/* The operations that BASIC shares, by their codes in the calculator. */
enum sam_arithmetic {
    SAM_MULTIPLY = 0x00,
    SAM_ADD = 0x01,
    SAM_SUBTRACT = 0x03,
    SAM_DIVIDE = 0x05,
    SAM_MODULO = 0x08,
    SAM_DIVIDE_WHOLE = 0x09,
};

/* Charges for the operation. The result is not yet rounded. */
double sam_calculate(struct sam *sam, enum sam_arithmetic operation, double left, double right);

void sam_calculator_push(struct sam *sam, const uint8_t bytes[SAM_NUMBER_SIZE]);
void sam_calculator_run(struct sam *sam);
void sam_calculator_pop_integer(struct sam *sam);

/* basic/ */

/* Loads the open file as the program, to run from its own line. */
void sam_basic_load_program(struct sam *sam);
void sam_basic_run(struct sam *sam);

/* Goes on at the statement after ON ERROR. */
void sam_basic_catch(struct sam *sam, int error);

#endif
