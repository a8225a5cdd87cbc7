/* Replays a run up to an alarm, and keeps the few moments that may be its cause. */
#ifndef TWIN8_VERIFY_CHECKS_CAUSE_H
#define TWIN8_VERIFY_CHECKS_CAUSE_H

#include "verify/checks/checked_replay.h"
#include "verify/checks/fill_clues.h"
#include "verify/checks/handler_clues.h"
#include "verify/checks/stack_clues.h"

struct evidence {
    struct replayed_step use;           /* at the alarm's cycle */
    struct replayed_step previous;      /* just before that */
    struct replayed_step jump;          /* the last by a line of the source, if there is a source */
    struct replayed_step paging;        /* the last that took the alarm's byte out of the map */
    struct replayed_step any_paging;    /* the last write to a paging register */
    struct replayed_step write;         /* the last to the alarm's byte */
    struct replayed_step load_at_write; /* of SP: the last outside handlers, by then */
    struct replayed_step theft;         /* a pull that took the return address, since that write */

    struct location last_line; /* of the source, at this depth of interrupts or else outside them */

    struct replayed_step read;        /* the last that gave the alarm's tag */
    struct replayed_step first_read;  /* of the same byte */
    struct nearby_fills fills;        /* at that read, or else at the alarm */
    struct replayed_step vector_base; /* the program's last write to a Z80's I */

    struct replayed_step last_pull; /* outside a handler */
    struct replayed_step last_load; /* of SP, at this depth of interrupts */
    struct replayed_step blamed;    /* at the alarm's `cause_cycle` */
    struct replayed_step loss;      /* the program's last before the OS used the alarm's byte */
    struct replayed_step jump_over; /* made with the alarm's byte on top of the stack */
    struct replayed_step decimal;   /* that set the decimal flag, if it is set */

    struct departure departure;
    struct bad_vector bad_vector;
    struct lost_code lost_code;
    struct overrun overrun;
    struct imbalances imbalances;
    struct eviction eviction; /* of a page that has what was missing at the alarm's address */

    /* When the alarm's byte was last pushed over, or else at the alarm. */
    struct hog hog;
    uint16_t stack_top;
    struct replayed_step stack_load; /* that began the stack */

    struct handler_story handler; /* of the alarm's interrupt */

    bool follows_paging; /* nothing has jumped since the last paging write */
};

/* The replay must be new. It is left at the alarm, which for a fault is ALARM_NONE. */
struct evidence cause_find(struct checked_replay *replay, const struct alarm *alarm);

#endif
