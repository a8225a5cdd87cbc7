/*
 * Breakpoints that belong to a statement, not only to an address: one fires only while that
 * statement's own code is what the address reaches. They know nothing of what they are for.
 */
#ifndef TWIN8_VERIFY_EXPECT_TRIGGERS_H
#define TWIN8_VERIFY_EXPECT_TRIGGERS_H

#include "verify/source_map.h"

enum { ANY_OFFSET = -1 };

struct trigger {
    int purpose; /* the caller's. Those at one address fire in order of this, then of addition */
    size_t subject;

    uint16_t address;
    int32_t ram_offset; /* or ANY_OFFSET */

    /* If known, the program's lines from there on: their opcodes tell overlays apart. */
    const struct program_line *lines;
    size_t line_count;

    bool is_mid_block; /* a block instruction there is between rounds, which are no arrivals */
};

struct trigger_link {
    struct trigger trigger;
    uint16_t breakpoint;
    uint32_t next; /* an index plus 1, or 0 */
};

/* Set the first two, and leave the rest zero. */
struct triggers {
    struct source_map *map;
    bool has_pages; /* so a byte may appear at any of four addresses */

    VECTOR(struct trigger_link) links;
    uint32_t first_links[MACHINE_ADDRESS_COUNT];
    uint32_t last_added[MACHINE_ADDRESS_COUNT];
    uint8_t breakpoints[MACHINE_ADDRESS_COUNT];
    uint8_t *instruction_counts; /* by address, up to 2; made when it is first needed */
};

void triggers_add(struct triggers *triggers, struct trigger trigger);

/* Removes all that were added since `links.count` had this value. */
void triggers_truncate(struct triggers *triggers, size_t count);

/* Gives each that fires where the machine has stopped, then NULL. `*cursor` starts as 0. */
const struct trigger *triggers_next(struct triggers *triggers, const struct machine *machine,
                                    uint32_t *cursor);

/* For a fresh machine. */
void triggers_restart(struct triggers *triggers);

void triggers_free(struct triggers *triggers);

#endif
