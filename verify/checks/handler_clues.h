/* As clues.h, for one run of an interrupt handler, and one register that it has to keep. */
#ifndef TWIN8_VERIFY_CHECKS_HANDLER_CLUES_H
#define TWIN8_VERIFY_CHECKS_HANDLER_CLUES_H

#include "verify/checks/clues.h"

/* What became of the value that the register had at the interrupt. */
struct handler_story {
    uint8_t old_value;
    uint8_t new_value;
    struct replayed_step change; /* the last write to the register */
    struct replayed_step loss;   /* the last that took the value out of the register */
    struct replayed_step save;   /* the first that put it in memory */
    struct replayed_step fetch;  /* the last that brought it from there to a register */
    uint8_t fetched_into;        /* an enum cpu_byte */
    struct replayed_step drop;   /* wrote over it there */

    struct replayed_step swap; /* the last exchange, if it is left in another register by one */
    struct replayed_step late_save; /* of what `change` then restored */
    struct replayed_step call;      /* the handler's own, in which the damage was done */
    struct replayed_step exit;      /* the program's last instruction in the handler */
};

struct handler_clues;

/* At the interrupt. `byte` is BYTE_NONE if it is the paging that matters. */
struct handler_clues *handler_clues_create(struct sanitizer *sanitizer, const struct clues *clues,
                                           enum cpu_byte byte);

/* The step is about to run. */
void handler_clues_follow(struct handler_clues *handler, const struct replayed_step *step,
                          const struct instruction_effects *effects);

/* The last instruction has taken the page that matters out of the map. */
void handler_clues_note_paging(struct handler_clues *handler);

/* Once the handler has returned. */
struct handler_story handler_clues_story(const struct handler_clues *handler);

/* It may be NULL. */
void handler_clues_free(struct handler_clues *handler);

#endif
