/* Decides at which instruction a step ends. */
#ifndef TWIN8_VERIFY_DEBUG_STEPPING_H
#define TWIN8_VERIFY_DEBUG_STEPPING_H

#include "verify/debug/line_path.h"
#include "verify/profile/call_stack.h"

enum motion { MOVE_ON, MOVE_IN, MOVE_OVER, MOVE_OUT, MOVE_STEP_BACK, MOVE_BACK };

static inline bool motion_is_step(enum motion motion)
{
    return motion != MOVE_ON && motion != MOVE_BACK;
}

/* A statement is an instruction that has a source. */
enum granularity { BY_LINE, BY_STATEMENT, BY_INSTRUCTION };

/* An instruction that is about to run. */
struct step_point {
    struct location location;
    size_t call_depth; /* interrupts count too */
    size_t interrupt_depth;
    struct basic_position basic; /* on a line of BASIC */
};

struct step_point step_point_at(const struct machine *machine, struct location location,
                                const struct activation *activations, size_t count);

struct stepping {
    const struct program *program;
    enum motion motion;
    enum granularity granularity;
    struct step_point start;
    struct line_path path; /* of the start, down to the level that the user sees */
    uint32_t only_section; /* unless NO_SECTION, no line outside it counts */
};

struct stepping stepping_begin(const struct program *program, enum motion motion,
                               enum granularity granularity, struct step_point start, size_t level);

/* From a test's action, which has no instruction. */
struct stepping stepping_begin_at_visit(const struct program *program, enum motion motion,
                                        enum granularity granularity);

/*
 * Whether it may end there: a step forwards ends at the first such point, and a step back at the
 * last. `previous` is the one before in the same interrupt, or NULL if that is not known.
 */
bool stepping_may_end(const struct stepping *stepping, const struct step_point *point,
                      const struct step_point *previous);

/* Of these, the outermost call that the step cannot end inside; or NULL. */
const struct activation *stepping_find_passed_call(const struct stepping *stepping,
                                                   const struct activation *activations,
                                                   size_t count);

/* The level of its line path to show where a step has ended: a macro's call, until it is entered.
 */
size_t stepping_level_at(const struct program *program, struct location location);

#endif
