/* What the explain*.c files share as they put a failure into words. */
#ifndef TWIN8_VERIFY_CHECKS_WORDING_H
#define TWIN8_VERIFY_CHECKS_WORDING_H

#include "verify/checks/cause.h"
#include "verify/run/failure.h"

struct wording {
    const struct alarm *alarm; /* ALARM_NONE for a fault */
    const struct evidence *evidence;
    struct source_map *map;
    struct run_mark origin;
    struct failure *failure;
    bool checks_stack;

    struct buffer error;
    const struct replayed_step *use;
    const char *advice;
    struct replayed_step cause; /* the first that is blamed */
    uint64_t last_blamed_cycle;
    bool has_told_slip; /* explain_earlier_slip() has found one */
    bool has_told_fall;

    struct arena texts;
    struct buffer scratch; /* for text that has no line to go with */
};

/* Appends `&0071 (score+1)`, or as much of that as there is. */
void wording_add_address(const struct wording *wording, uint16_t address, struct buffer *out);
void wording_add_location(const struct wording *wording, struct location location,
                          struct buffer *out);

/* Appends `page 3`, `main RAM` or the like. */
void wording_add_area(const struct wording *wording, int32_t physical, struct buffer *out);

/* An instruction with no line is known by its address. */
void wording_start_without_line(const struct wording *wording, const struct replayed_step *step,
                                struct buffer *out);

/* Adds the note "TEXT, in frame N" on the step's line, if it has happened. Returns its text. */
struct buffer *wording_blame(struct wording *wording, const struct replayed_step *step,
                             const char *format, ...) PRINTF_FORMAT(3, 4);

/* The same, unless that line has a note already. */
struct buffer *wording_blame_anew(struct wording *wording, const struct replayed_step *step,
                                  const char *format, ...) PRINTF_FORMAT(3, 4);

/* Moves the notes from that index on to the front, as they blame an earlier mistake: the step. */
void wording_put_first(struct wording *wording, size_t index, const struct replayed_step *step);

/* explain_interrupt.c */

void explain_changed_register(struct wording *wording);
void explain_changed_paging(struct wording *wording);
void explain_decimal(struct wording *wording);

/* explain_unset.c */

void explain_unset(struct wording *wording);

/* Names the fills that stop just short of the address. */
void explain_fills(struct wording *wording, uint16_t address);

/* explain_clues.c */

/* Adds the first notes, if the failure is likely to be the sequel of an unmatched push or pull. */
void explain_earlier_slip(struct wording *wording);

/* Names the missing return, if the CPU ran on into another routine on its way to the step. */
void explain_fall_through(struct wording *wording, const struct replayed_step *step);

void explain_hog(struct wording *wording, const struct hog *hog);
void explain_eviction(struct wording *wording, const struct eviction *eviction);

/* Adds notes on whatever else may have led to the failure. */
void explain_clues(struct wording *wording);

#endif
