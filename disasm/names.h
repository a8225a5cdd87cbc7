/* What each machine's manuals call its entry points, variables, registers and ports. */
#ifndef TWIN8_DISASM_NAMES_H
#define TWIN8_DISASM_NAMES_H

#include "base/target.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ACORN_OSWORD = 0xFFF1,
    ACORN_OSBYTE = 0xFFF4,
    SAM_ENTRY_RESET = 0x00,
    SAM_ENTRY_HOOK = 0x08,
    SAM_ENTRY_PRINT = 0x10,
    SAM_ENTRY_CALCULATOR = 0x28,
    SAM_ENTRY_JSVIN = 0x0103,
};

enum { MOST_SYSTEM_NAMES = 128 };

enum name_kind {
    NAME_ROUTINE,
    NAME_BYTE,
    NAME_VECTOR, /* two bytes that hold a routine's address */
    NAME_PORT,
    NAME_INPUT_PORT, /* one that is something else when it is read */
};

struct system_name {
    uint16_t address;
    uint8_t kind;
    uint8_t targets; /* a bit for each that has it; 0 for all that share the table */
    const char *text;
};

struct name_table {
    const struct system_name *rows; /* by address, after any ports */
    size_t count;
};

struct name_table names_of(enum target target);

/* Each gives NULL if there is none. A vector is also found by its second byte. */
const struct system_name *names_find(enum target target, uint16_t address);
const struct system_name *names_find_port(uint8_t port, bool is_read);

bool names_is_vector(enum target target, uint16_t address);

/* What an Acorn OS call does with that value in A, or NULL. */
const char *names_describe_call(uint16_t routine, uint8_t reason);

#endif
