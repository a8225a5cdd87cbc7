/* The record of one run of a listing, shared by the files of this folder and by nothing else. */
#ifndef TWIN8_BASIC_LISTING_RECORDING_H
#define TWIN8_BASIC_LISTING_RECORDING_H

#include "basic/listing/listing.h"
#include "basic/listing/recorder.h"

enum { LOWEST_PAGE = 0xE00, TELETEXT_SCREEN = 0x7C00 };

/* The limits that docs/basic.md states. A plain program is only looked into, so has a tenth. */
enum { STATEMENT_LIMIT = 10 * 1000 * 1000, MINUTE_LIMIT = 30, PLAIN_SHARE = 10 };

/* A read of something that only a real machine knows, such as the time. */
struct basic_unknown {
    place_t place;
    const char *name;
};

/* One statement's bytes. */
struct basic_emission {
    uint32_t serial; /* counts the statements that have emitted */
    place_t place;
    uint16_t offset;  /* where the first is stored */
    uint16_t address; /* and where it is to run */
    uint16_t unknown; /* the latest before it: an index, plus 1 */
    uint8_t flaw;
    bool is_instruction;
};

enum basic_cell_flag {
    CELL_OUTPUT = 1,        /* assembled or poked */
    CELL_WAS_OUTPUT = 2,    /* at some time */
    CELL_BASIC = 4,         /* holds the program or its variables */
    CELL_IN_LINE = 8,       /* it is in one of the lines */
    CELL_WARNED = 16,       /* there has been a warning about the text here */
    CELL_MISSING_FILE = 32, /* a file that the build lacks may have been loaded over it */
};

/* What is known about a byte of RAM. */
struct basic_cell {
    uint8_t flags;
    uint8_t byte;    /* as it was output */
    uint16_t symbol; /* of the variable that starts here: an index, plus 1 */
};

struct basic_symbol {
    const char *name;
    struct basic_variable variable;
    place_t place;
    bool is_label;
    uint16_t address; /* of a label */
    uint16_t offset;
    struct basic_emission early_use; /* the first since it was set that lies before it, if any */
};

struct basic_output_line {
    struct program_line line;
    uint32_t serial;
    enum basic_flaw flaw;
    const uint8_t *bytes;
};

/* A *SAVE. */
struct basic_save {
    const char *name; /* without its drive and directory */
    place_t place;
    uint16_t unknown;
};

/* What is to be run. */
struct basic_plan {
    const struct basic_options *options;
    const struct source *source;
    const uint8_t *tokens;
    struct disk_image disk;
    bool is_plain; /* it has no assembler, and no binary is wanted */
};

struct basic_recorder {
    const struct basic_plan *plan;
    struct program *program;
    struct diagnostics *diagnostics;

    /* The run. */
    size_t earlier_errors;
    bool has_started;
    bool has_stopped;
    bool hands_over; /* it stopped at a call to its own code */
    uint16_t text_start;
    uint16_t text_length;
    uint16_t statement;
    int64_t statements_left;
    uint64_t frame_limit;
    bool forgives_error; /* of the command in progress */
    bool is_loading;
    uint16_t load_address;
    const char *file_name; /* in that command */
    bool is_changing_mode;

    /* Its questions. */
    const char *typed;
    bool has_keys;
    const char *key_wait; /* the keyword that is waiting now, or NULL */
    bool has_polled;
    int polling_time;

    /* What only a real machine knows. */
    bool varies_unknowns;
    bool has_seed;
    const char *missing_file;
    uint16_t latest_unknown;
    VECTOR(struct basic_unknown) unknowns;

    /* The output. */
    enum basic_flaw flaw; /* of the statement so far */
    uint32_t serial;
    bool has_code;
    bool has_lost_code;
    uint16_t output_start;
    uint16_t output_end;
    VECTOR(struct basic_symbol) symbols;
    VECTOR(struct basic_output_line) lines;
    VECTOR(struct basic_save) saves;

    /* Large, and mostly never touched. */
    struct basic_cell cells[BASIC_RAM_SIZE];
    struct basic_emission emissions[BASIC_RAM_SIZE]; /* the last to store at each address */
    place_t places[BASIC_RAM_SIZE];                  /* of the text's bytes */
};

/* recorder.c */
place_t recorder_place(const struct basic_recorder *recorder, uint16_t at);
_Noreturn void recorder_fail(struct basic *basic, const char *format, ...) PRINTF_FORMAT(2, 3);
_Noreturn void recorder_stop(struct basic *basic, const char *what);
void recorder_note_stop(struct basic_recorder *recorder, const char *what);

/* output.c */
void recorder_drop_screen(struct basic *basic);

/* unknowns.c */
void recorder_note_missing_file(struct basic *basic);
void recorder_compare(struct basic_recorder *first, const struct basic_recorder *varied);

/* results.c */
void recorder_keep_lines(struct basic_recorder *recorder, uint16_t start, uint16_t end);
void recorder_make_results(struct basic_recorder *recorder, const uint8_t *ram,
                           const struct disk_image *disk);

/* rows.c */
void recorder_write_rows(const struct basic_recorder *recorder, struct buffer *text);

#endif
