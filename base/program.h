/*
 * What an assembly produces: bytes, files, symbols and the map from addresses to source lines.
 *
 * An address is what the CPU sees. An offset is where a byte is stored: on the Acorn machines that
 * is its address, and on the SAM it is page * 16384 + the offset in the page. A section is what is
 * assembled from one ORG or DUMP to the next. Overlays share offsets, but a section and an offset
 * name just one byte.
 */
#ifndef TWIN8_BASE_PROGRAM_H
#define TWIN8_BASE_PROGRAM_H

#include "base/buffer.h"
#include "base/source.h"
#include "base/target.h"

#include <stdbool.h>

/* Sections are numbered from 1. */
enum { NO_SECTION = 0 };

/* A label, or a statement, and a distance from it. With no section it is a plain address. */
struct anchor {
    uint32_t section;
    uint32_t offset;
    uint16_t address;
    int32_t distance;
};

static inline uint16_t anchor_address(struct anchor anchor)
{
    return anchor.address + anchor.distance;
}

static inline uint32_t anchor_offset(struct anchor anchor)
{
    return anchor.offset + anchor.distance;
}

static inline struct anchor anchor_plus(struct anchor anchor, int32_t distance)
{
    anchor.distance += distance;
    return anchor;
}

struct program_section {
    uint32_t offset;
    uint32_t length : 31;
    uint32_t is_compressed : 1; /* so another section holds its packed bytes */
};

enum { NO_ADDRESS = -1 };

/* Bytes that are loaded together, and were assembled for consecutive addresses. */
struct program_block {
    const uint8_t *bytes;
    const bool *is_known; /* for each byte; NULL if all are */
    uint32_t length;
    int32_t address; /* that the first was assembled for; NO_ADDRESS after a DUMP with no ORG */
    int32_t load;    /* the offset that it is loaded at, or NO_ADDRESS */
    bool is_saved;   /* so a label in it means these bytes or nothing */
    bool is_overlay; /* on the SAM: it is in a SAVE's file, and so is not there at the start */
};

/* On the SAM: it need not be copied in order to be seen at its address. */
static inline bool block_runs_in_its_page(const struct program_block *block)
{
    return block->load != NO_ADDRESS &&
           (block->address == NO_ADDRESS || (block->address - block->load) % SAM_PAGE_SIZE == 0);
}

/* A part of a section that is in a block. It may be in several, if it is saved twice. */
struct program_extent {
    uint32_t section;
    uint32_t offset;
    uint32_t length;
    uint32_t block;
    uint32_t index; /* in the block, of its first byte */
};

enum { NO_SAM_ENTRY = 0 };

/* From SAVE, PUTFILE, PUTTEXT or PUTBASIC. On the SAM the addresses are BASIC's: offset + 16384. */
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
    const char *routine; /* of an @name: the global label before it, or NULL */

    /* A label's. A constant that is a label plus some distance has that label's. */
    uint32_t section;
    uint32_t offset;
    int32_t distance;

    uint32_t reference_count; /* its uses and its definition, in every pass that pyz80 counts */
    uint32_t first_reference; /* the order in which those began */
    place_t place;
};

/* One call of a macro that emitted bytes. Expansions are numbered from 1. */
struct program_expansion {
    const char *macro;
    place_t call;
    uint32_t outer; /* the expansion that holds the call, or 0 */
};

/* The bytes that one statement emitted. */
struct program_line {
    place_t place;
    uint32_t section;
    uint32_t offset;
    uint32_t length;
    uint32_t expansion; /* the innermost that holds the statement, or 0 */
    uint16_t address;
    bool is_instruction;
    uint8_t first_byte;
};

/* Bytes that an included BASIC listing leaves in RAM, and so a test is to find there. */
struct program_poke {
    uint16_t address;
    const uint8_t *bytes;
    size_t length;
};

/* A line of a BBC BASIC program that is on the disk. */
struct program_basic_line {
    const uint8_t *tokens; /* from its CR on */
    place_t place;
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
    bool has_pages; /* the SAM's: each section is loaded at its offset */

    VECTOR(struct program_file) files;       /* in source order */
    VECTOR(struct program_symbol) symbols;   /* numbers only, in order of definition */
    VECTOR(struct program_line) lines;       /* in order of assembly */
    VECTOR(struct program_section) sections; /* the first is section 1 */
    VECTOR(struct program_expansion) expansions;
    VECTOR(struct program_block) blocks;
    VECTOR(struct program_extent) extents; /* by section, then by offset */
    VECTOR(struct program_poke) pokes;
    VECTOR(struct program_basic_line) basic_lines;
    VECTOR(const char *) inputs; /* every file that was read */
    const struct checks
        *checks;       /* see asm/testing/checks.h; NULL if it did not come from the assembler */
    bool ignores_case; /* of symbols */
};

static inline struct anchor program_line_anchor(const struct program_line *line)
{
    return (struct anchor){line->section, line->offset, line->address, 0};
}

/* The symbol's value must be an address. */
static inline struct anchor program_symbol_anchor(const struct program_symbol *symbol)
{
    uint16_t address = (int32_t)symbol->value - symbol->distance;
    return (struct anchor){symbol->section, symbol->offset, address, symbol->distance};
}

/* Fills in each symbol's `routine`, once all have been added. */
void program_find_routines(struct program *program);

/* Appends its name, with its routine's if it is local: outer.inner, or draw.@loop. */
void program_add_symbol_name(const struct program_symbol *symbol, struct buffer *out);

void program_free(struct program *program);

#endif
