/*
 * Works out a program's sections, blocks and extents: which assembled bytes each file holds, and
 * where it puts them. The assembler tells it of each move, copy and save as they happen.
 */
#ifndef TWIN8_BASE_LAYOUT_H
#define TWIN8_BASE_LAYOUT_H

#include "base/program.h"

struct unpacked_section {
    uint32_t section;
    const uint8_t *bytes;
    uint32_t length;
};

/* On the SAM: the offsets that a SAVE took, of all that had been assembled by then. */
struct saved_span {
    uint32_t start;
    uint32_t end;
    const uint8_t *bytes;
    uint32_t last_section;
    uint32_t last_section_end;
};

/* Set `program`, and leave the rest zero. */
struct layout {
    struct program *program;

    uint32_t section;       /* the one that is being assembled */
    uint32_t outer_section; /* if that is compressed, the one that it is packed into */
    VECTOR(struct unpacked_section) unpacked;
    VECTOR(struct saved_span) saved;
    VECTOR(int32_t) addresses; /* of each section, as for a block */
    uint32_t *stored;          /* without pages, the section of each offset's byte */
    uint32_t stored_start;     /* all of that is zero outside these */
    uint32_t stored_end;
    uint16_t *distances; /* how far each byte has been moved; NULL until one is */
};

/* Forgets all that it has been told, and makes room for about that many sections. */
void layout_restart(struct layout *layout, size_t section_count);

/* Starts a section, which is empty. */
void layout_begin_section(struct layout *layout, uint32_t offset, int32_t address);

/* The present section has grown to this offset. Call it before each of the others. */
void layout_extend(struct layout *layout, uint32_t end);

/*
 * These bracket a section that is stored compressed, after which the one before it goes on. Its
 * offsets are its addresses. It becomes a block that is never loaded, unless `length` is 0. The
 * bytes must last until layout_finish().
 */
void layout_begin_unpacked(struct layout *layout, uint32_t address);
void layout_end_unpacked(struct layout *layout, const uint8_t *bytes, uint32_t length);

/* As CLEAR and COPYBLOCK. */
void layout_clear(struct layout *layout, uint32_t start, uint32_t length);
void layout_move(struct layout *layout, uint32_t from, uint32_t to, uint32_t length);

/* The file holds the bytes from `start` on. They must last as long as the program. */
void layout_save(struct layout *layout, uint32_t start, const struct program_file *file);

/* Makes blocks of what has not been saved, and frees the layout. */
void layout_finish(struct layout *layout);

/*
 * For lines and labels that have no section, as those of a BASIC listing: each run of lines becomes
 * one, with a block of which only the opcodes are known.
 */
void layout_infer(struct program *program);

/* Puts the extents in their order. */
void layout_sort_extents(struct program *program);

#endif
