/*
 * Breakpoints that belong to a statement, not only to an address: one fires only while that
 * statement's own code is what the address reaches. They know nothing of what they are for.
 *
 * They keep the machine's breakpoints lazily: one that is no longer wanted goes when it is next
 * hit.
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
    unsigned headings;  /* with which it fires; with none it sleeps */

    /* If known, the program's lines from there on: their opcodes tell overlays apart. */
    const struct program_line *lines;
    size_t line_count;
    bool may_be_patched; /* its own opcode need not match, if those after it do */

    bool is_mid_block; /* a block instruction there is between rounds, which are no arrivals */
};

/* One of the addresses at which a trigger's code may appear. Links are numbered from 1. */
struct trigger_link {
    uint32_t trigger;
    uint32_t next; /* at the same address, or 0 */
    uint16_t address;
};

/* Set the first two, and leave the rest zero. The machine must have breakpoints. */
struct triggers {
    struct source_map *map;
    struct machine *machine;

    VECTOR(struct trigger) all;
    VECTOR(struct trigger_link) links;
    uint32_t first_links[ADDRESS_COUNT];
    uint32_t last_added[ADDRESS_COUNT];
    uint8_t *instruction_counts; /* by address, up to 2; made when it is first needed */
};

/* Returns its index in `all`. */
size_t triggers_add(struct triggers *triggers, struct trigger trigger);

void triggers_set_headings(struct triggers *triggers, size_t index, unsigned headings);

/* For a fresh machine. Keeps only the first `count`. */
void triggers_restart(struct triggers *triggers, size_t count);

/* A visit to the triggers where the machine has stopped. */
struct trigger_visit {
    unsigned heading; /* of the next instruction */
    uint32_t link;    /* the next to try, or 0 */
};

struct trigger_visit triggers_visit(struct triggers *triggers);

/* Gives each that fires, then NULL. */
const struct trigger *triggers_next(struct triggers *triggers, struct trigger_visit *visit);

void triggers_free(struct triggers *triggers);

#endif
