/*
 * BBC BASIC II and IV, as a guest of a machine. docs/internals/basic.md describes the design.
 *
 * The interpreter knows no CPU and no OS. It works on the machine's RAM, and returns to its host
 * whenever time must pass or machine code must run, which every OS call is.
 */
#ifndef TWIN8_BASIC_BASIC_H
#define TWIN8_BASIC_BASIC_H

#include "base/state.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum basic_version { BASIC_II, BASIC_IV, BASIC_VERSION_COUNT };

enum {
    BASIC_RAM_SIZE = 0x8000,
    BASIC_ROM_START = 0x8000,
    BASIC_DETAIL_SIZE = 120,
};

struct basic;
struct basic_recorder;

/* BASIC keeps none of these pointers between calls. */
struct basic_host {
    uint8_t *ram; /* main RAM, for the program, its variables and BASIC's workspace */

    /* As the CPU would: for ?, ! and $, and for the assembler. */
    uint8_t (*read)(void *context, uint16_t address);
    void (*write)(void *context, uint16_t address, uint8_t value);
    void *context;

    bool watches_variables;          /* so they too are stored through `write` */
    struct basic_recorder *recorder; /* NULL unless a listing is being built */
};

struct basic_registers {
    uint8_t a, x, y, p;
};

enum basic_need {
    BASIC_NEEDS_TIME,    /* nothing more: a statement has ended, or is about to read a device */
    BASIC_NEEDS_CALL,    /* a JSR to the address */
    BASIC_NEEDS_COMMAND, /* the same, to read a line at the prompt */
    BASIC_HAS_FAILED,    /* it has printed an error that nothing caught; next comes the prompt */
    BASIC_HAS_STOPPED,   /* the recorder has all that it wants */
};

/* The host lets the cycles pass, meets the need, and resumes. */
struct basic_request {
    enum basic_need need;
    uint32_t cycles;
    uint16_t address;
    bool is_error; /* the address is of BASIC's own BRK */
    struct basic_registers registers;
};

struct basic_error {
    uint8_t number;
    char message[BASIC_DETAIL_SIZE];
    char detail[BASIC_DETAIL_SIZE]; /* twin8's explanation, or empty */
    bool is_basics;                 /* not the OS's or the program's own */
    int line_number;                /* as ERL has it; -1 for a line typed at the prompt */
};

struct basic *basic_create(enum basic_version version);
void basic_visit(struct basic *basic, struct state_visitor *visitor);
void basic_destroy(struct basic *basic);

/* Writes the header and the error messages, which programs read, into a paged ROM's image. */
void basic_fill_rom(enum basic_version version, uint8_t *rom);

/* These two say what the next resumption does: start the language, or handle the BRK at (&FD). */
void basic_start(struct basic *basic);
void basic_break(struct basic *basic);

/* `returned` matters only after a call. */
struct basic_request basic_resume(struct basic *basic, const struct basic_host *host,
                                  struct basic_registers returned);

/* The address of the line whose statement is being run; 0 if it was typed at the prompt. */
uint16_t basic_current_line(const struct basic *basic, const uint8_t *ram);

/* A statement of a program. */
struct basic_position {
    uint16_t line;      /* its line's address; 0 if there is none */
    int level;          /* 0 in no PROC, FN or GOSUB, and more with each one */
    bool is_after_call; /* one of those has returned into the middle of the line */
    bool is_next;       /* it has yet to start */
    bool begins_line;   /* and it is the first on its line */
};

/* The one that is being run; or, just before a resumption that will start another, that one. */
struct basic_position basic_position(const struct basic *basic, const uint8_t *ram,
                                     bool is_resuming);

struct basic_running_call {
    char name[64];   /* such as "PROCdraw" or "GOSUB 200" */
    uint16_t line;   /* the address of the line that made it */
    uint32_t serial; /* later calls have higher ones */
};

/* Lists the calls that hold that statement, from the innermost, and returns how many. */
size_t basic_list_calls(const struct basic *basic, const uint8_t *ram, bool is_resuming,
                        struct basic_running_call *calls, size_t limit);

/* Whether the next resumption starts a statement of a program, or the last one did. */
bool basic_is_in_program(const struct basic *basic);

/* After BASIC_HAS_FAILED. */
const struct basic_error *basic_last_error(const struct basic *basic);

#endif
