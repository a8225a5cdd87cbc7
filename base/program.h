/*
 * What an assembly produces: bytes, files, symbols and the map from addresses to source lines.
 *
 * An address is what the CPU sees. An offset is where a byte is stored: on the Acorn machines that
 * is its address, and on the SAM it is page * 16384 + the offset in the page.
 */
#ifndef TWIN8_BASE_PROGRAM_H
#define TWIN8_BASE_PROGRAM_H

#include "base/source.h"
#include "base/target.h"

#include <stdbool.h>

/* From SAVE, PUTFILE, PUTTEXT or PUTBASIC. */
struct program_file {
    const char *name; /* NULL for a SAVE without one */
    const uint8_t *bytes;
    size_t length;
    uint32_t load;
    uint32_t exec;
    bool is_saved; /* by SAVE, so it is assembled code */
    place_t place;
};

struct program_symbol {
    const char *name; /* with its path, such as outer.inner, if it is not global */
    double value;
    bool is_label;
    bool is_global;
    uint32_t offset;          /* a label's */
    uint32_t reference_count; /* its uses and its definition, in every pass that pyz80 counts */
    uint32_t first_reference; /* the order in which those began */
    place_t place;
};

/* The bytes that one statement emitted. */
struct program_line {
    place_t place;
    uint32_t offset;
    uint32_t length;
    /* If its operand is a label that an EXPECT follows, that EXPECT's index; else UINT32_MAX. */
    uint32_t expectations_before;
    uint16_t address;
    bool is_instruction;
    uint8_t first_byte; /* overlays put several lines at one address */
};

/* Bytes that an included BASIC listing leaves in RAM, and so a test is to find there. */
struct program_poke {
    uint16_t address;
    const uint8_t *bytes;
    size_t length;
};

/* All zeros is an empty program. It owns everything that it points to. */
struct program {
    struct sources sources;
    struct arena arena;

    uint8_t *memory;    /* by offset */
    uint32_t start;     /* the span that was assembled, as offsets */
    uint32_t end;       /* exclusive */
    uint32_t entry;     /* an offset: the first byte, unless the source names another */
    bool has_own_entry; /* the source named it */
    bool needs_65c02;

    VECTOR(struct program_file) files;     /* in source order */
    VECTOR(struct program_symbol) symbols; /* numbers only, in order of definition */
    VECTOR(struct program_line) lines;     /* in order of assembly */
    VECTOR(struct program_poke) pokes;
    VECTOR(const char *) inputs; /* every file that was read */
    const struct checks *checks; /* see asm/checks.h; NULL if it did not come from the assembler */
    bool ignores_case;           /* of symbols */
};

/* A global symbol is preferred to a local one whose last part has that name. NULL if neither. */
const struct program_symbol *program_find_symbol(const struct program *program, const char *name);

void program_free(struct program *program);

#endif
