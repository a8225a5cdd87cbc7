/* Where a pass has got to: the statement, and the includes and macro calls that led to it. */
#ifndef TWIN8_ASM_CORE_CURSOR_H
#define TWIN8_ASM_CORE_CURSOR_H

#include "parser/tree.h"

/* Where an argument lies in a text macro's expansion. */
struct pasting {
    uint32_t offset;
    uint32_t length;
    uint32_t offset_in_call; /* from the first argument */
};

/* A text macro's body, with one list of arguments. */
struct expansion {
    const struct source *source;
    struct unit unit;
    const struct pasting *pastings; /* of the arguments that have a dot; see dot_labels.h */
    uint32_t pasting_count;
    bool has_colon_argument; /* so it was parsed as pyz80 would, with no separators */
    bool is_sure_to_fail;    /* for that reason */
};

/* A file or a macro that is being run. */
struct frame {
    struct frame *parent;
    const struct statement *caller; /* NULL for the main file */
    const struct name *macro;       /* NULL for a file */
    const struct source *source;    /* of a file or a text macro's expansion */
    const struct expansion *text;   /* of a text macro, or NULL */
    place_t arguments;              /* of a text macro's call */
    struct unit unit;
    size_t scope_depth; /* of the scope that it opened */
    uint32_t expansion; /* a macro's number in the program, once it has emitted a line */
    bool is_abandoned;  /* the rest was skipped after an error, so open blocks are not reported */
};

struct pass_cursor {
    struct frame *frame; /* NULL before and after the main file */
    const struct statement *statement;
    const struct statement *next; /* a handler that jumps sets this */
    const struct statement *test; /* the TEST that is being assembled, or NULL */
    uint16_t compress_count;      /* of the COMPRESS blocks that the pass has begun */
    bool is_in_compress;          /* the last of them is open */
};

static inline bool cursor_is_in_library(const struct pass_cursor *cursor)
{
    return cursor->frame->source && cursor->frame->source->is_library;
}

#endif
