#include "verify/debug/stepping.h"

#include "base/extremes.h"

struct step_point step_point_at(const struct machine *machine, struct location location,
                                const struct activation *activations, size_t count)
{
    struct step_point point = {.location = location};
    for (size_t level = 0; level < count; level++) {
        point.call_depth += activations[level].kind != BY_JUMP;
        point.interrupt_depth += activations[level].kind == BY_INTERRUPT;
    }
    if (location.basic_place != NO_PLACE) {
        point.basic = machine->ops->basic_position(machine);
    }
    return point;
}

/* From firmware a step finds the source again. In other code with none, it is one instruction. */
struct stepping stepping_begin(const struct program *program, enum motion motion,
                               enum granularity granularity, struct step_point start, size_t level)
{
    struct line_path path = line_path_of(program, start.location);
    bool has_source = program->lines.count || program->basic_lines.count;
    if (!path.count && (start.location.physical >= 0 || !has_source)) {
        granularity = BY_INSTRUCTION;
    }
    path.count = earlier(path.count, level + 1);
    return (struct stepping){program, motion, granularity, start, path, NO_SECTION};
}

/* Any instruction is as if it had been returned to. */
struct stepping stepping_begin_at_visit(const struct program *program, enum motion motion,
                                        enum granularity granularity)
{
    struct step_point start = {.call_depth = SIZE_MAX, .interrupt_depth = SIZE_MAX};
    return (struct stepping){program, motion, granularity, start, .only_section = NO_SECTION};
}

static bool may_end_by_instruction(const struct stepping *stepping, const struct step_point *point)
{
    switch (stepping->motion) {
    case MOVE_OVER:
        return point->call_depth <= stepping->start.call_depth &&
               point->interrupt_depth <= stepping->start.interrupt_depth;
    case MOVE_OUT:
        return point->call_depth < stepping->start.call_depth;
    default:
        return true;
    }
}

/* Whether the instruction begins a line at that level or outside it. BASIC's lines have none. */
static bool begins_line(const struct stepping *stepping, struct location location, size_t level)
{
    return location.line && (stepping->granularity == BY_STATEMENT ||
                             line_path_first_begun(stepping->program, location.line) <= level);
}

static bool is_on_other_line(const struct stepping *stepping, const struct line_path *a,
                             const struct line_path *b, size_t level)
{
    return level >= b->count || a->levels[level].expansion != b->levels[level].expansion ||
           !places_share_line(&stepping->program->sources, a->levels[level].place,
                              b->levels[level].place);
}

/* From a routine, or to BASIC from its own calls or from machine code. */
static bool is_return(const struct step_point *point, const struct step_point *previous)
{
    return point->location.line ? previous->call_depth > point->call_depth
                                : point->basic.is_after_call || previous->location.line;
}

/* A jump may enter a line in its middle. A return does not enter it. */
static bool enters_line(const struct stepping *stepping, const struct step_point *point,
                        const struct step_point *previous, const struct line_path *path)
{
    size_t level = line_path_shared_level(path, &stepping->path);
    if (begins_line(stepping, point->location, level) || point->basic.begins_line) {
        return true;
    }
    if (!previous || is_return(point, previous)) {
        return false;
    }
    struct line_path previous_path = line_path_of(stepping->program, previous->location);
    return previous_path.count && is_on_other_line(stepping, path, &previous_path, level);
}

static bool may_end_in_same_call(const struct stepping *stepping, const struct step_point *point,
                                 const struct line_path *path)
{
    size_t level = stepping->path.count - 1;
    if (line_path_shared_level(path, &stepping->path) < level) {
        return true;
    }
    if (stepping->motion == MOVE_OUT) {
        return false;
    }
    return begins_line(stepping, point->location, level) || point->basic.begins_line ||
           is_on_other_line(stepping, path, &stepping->path, level);
}

bool stepping_may_end(const struct stepping *stepping, const struct step_point *point,
                      const struct step_point *previous)
{
    const struct step_point *start = &stepping->start;
    if (stepping->granularity == BY_INSTRUCTION) {
        return may_end_by_instruction(stepping, point);
    }
    if (location_place(point->location) == NO_PLACE ||
        point->interrupt_depth > start->interrupt_depth) {
        return false;
    }

    if (stepping->only_section != NO_SECTION && point->location.section != stepping->only_section) {
        return false;
    }
    if (!stepping->path.count) {
        return stepping->only_section == NO_SECTION || begins_line(stepping, point->location, 0);
    }

    /* The CPU's calls say nothing of where BASIC is. */
    bool is_within_basic = !point->location.line && !start->location.line;
    size_t depth = is_within_basic ? (size_t)point->basic.level : point->call_depth;
    size_t start_depth = is_within_basic ? (size_t)start->basic.level : start->call_depth;
    if (depth != start_depth) {
        return depth < start_depth || stepping->motion == MOVE_IN;
    }
    struct line_path path = line_path_of(stepping->program, point->location);
    return stepping->motion == MOVE_STEP_BACK ? enters_line(stepping, point, previous, &path)
                                              : may_end_in_same_call(stepping, point, &path);
}

const struct activation *stepping_find_passed_call(const struct stepping *stepping,
                                                   const struct activation *activations,
                                                   size_t count)
{
    const struct step_point *start = &stepping->start;
    bool is_in_firmware = !stepping->path.count && start->location.physical < 0;
    if (stepping->granularity == BY_INSTRUCTION || (!start->location.line && !is_in_firmware)) {
        return NULL;
    }
    size_t depth = 0;
    for (const struct activation *each = activations; each < activations + count; each++) {
        depth += each->kind != BY_JUMP;
        bool enters_firmware =
            each->kind != BY_INTERRUPT && each->from.line && each->routine->entry.physical < 0;
        if (is_in_firmware ? enters_firmware : depth > start->call_depth) {
            return each;
        }
    }
    return NULL;
}

size_t stepping_level_at(const struct program *program, struct location location)
{
    return location.line ? line_path_first_begun(program, location.line) : 0;
}
