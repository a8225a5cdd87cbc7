/*
 * What the Acorn stand-in OS remembers outside the machine's RAM. Variables
 * whose addresses Acorn published are in RAM instead: see workspace.h.
 */
#ifndef TWIN8_SIM_ACORN_STANDIN_STATE_H
#define TWIN8_SIM_ACORN_STANDIN_STATE_H

#include "base/target.h"
#include "disk/dfs.h"
#include "sim/acorn/standin/sound_state.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    OS_KEY_BUFFER_SIZE = 31,
    OS_EVENT_QUEUE_SIZE = 4,
    OS_SOFT_KEYS_SIZE = 256,
    OS_CHANNEL_COUNT = 5,
    OS_VDU_PARAMETER_LIMIT = 9,
};

struct os_event {
    uint8_t number;
    uint8_t y;
};

struct os_directory {
    uint8_t drive;
    char letter;
};

struct os_file {
    uint8_t drive;
    struct dfs_file entry;
};

/* An open file. */
struct os_channel {
    bool is_open;
    bool is_writable;
    bool has_passed_end;
    struct os_file file; /* while it is being written, its entry gives the room, not the length */
    uint32_t length;
    uint32_t pointer;
};

/* The OSWORD 0 in progress. */
struct os_line {
    uint16_t address;
    uint8_t length;
    uint8_t length_limit;
    uint8_t lowest;
    uint8_t highest;
};

/* How things stand between BASIC and the OS. */
struct os_basic {
    uint16_t target;   /* of the call that it has asked for */
    bool is_in_code;   /* that call, or a *RUN, has reached the program's machine code */
    bool is_at_prompt; /* that call is reading a command */
    bool has_read_command;
    bool shows_commands;
    bool has_stopped;      /* for its recorder */
    uint32_t typed_cycles; /* spent before entry */
    char command[41];      /* the start of the last */
    char failure[200];     /* the first uncaught error since a program was last started */
    uint16_t failure_pc;   /* of its BRK, or else in BASIC */
};

struct acorn_os {
    enum target target;
    bool is_from_source;
    bool has_booted;
    bool has_entered;
    uint16_t error_caller; /* of the call that last raised an error */

    struct os_event events[OS_EVENT_QUEUE_SIZE];
    uint8_t event_count;

    uint8_t keys[OS_KEY_BUFFER_SIZE];
    uint8_t key_count;
    uint16_t keys_down[8];                /* at the last poll: a bit for each column of each row */
    uint8_t soft_keys[OS_SOFT_KEYS_SIZE]; /* the Master's */
    struct os_line line;
    struct os_basic basic;

    struct os_sound sound;

    uint8_t dot_phase;
    uint8_t vdu_code;
    uint8_t vdu_parameters[OS_VDU_PARAMETER_LIMIT];

    struct os_directory directory;
    struct os_directory library;
    struct os_channel channels[OS_CHANNEL_COUNT];
    size_t tape_position;
    uint16_t command_tail; /* what followed the name of the file that was last run */
};

#endif
