/*
 * What a running program needs to know of its labels: which section each is in, and how the labels,
 * EXPECTs and jumps at one address stand to each other. A build that wants no lines notes none of
 * it.
 */
#ifndef TWIN8_ASM_TESTING_POINTS_H
#define TWIN8_ASM_TESTING_POINTS_H

#include "base/layout.h"
#include "parser/tree.h"

struct engine;

struct points {
    struct layout layout;
    uint32_t left_address; /* at the end of the section being left */
    uint32_t latest;       /* in the program */
    size_t move_count; /* of ORGs and DUMPs in this pass, which says how many sections to expect */
    bool has_layout;   /* the first pass is never the last, and keeps none */
    bool has_checks;   /* the last pass met a TEST or an EXPECT */
};

void points_begin_pass(struct engine *engine);

/* Gives the program its blocks. Its symbols must have been exported. */
void points_finish(struct engine *engine);

/* These bracket whatever moves the address or the offset, outside a test. */
void points_leave_section(struct engine *engine);
void points_enter_section(struct engine *engine, bool has_origin);

/* The layout, up to date; NULL if none is wanted, or during a test. */
struct layout *points_layout(struct engine *engine);

struct anchor anchor_here(const struct engine *engine);

/* Each returns the new point's number. */
uint32_t point_add_here(struct engine *engine, bool is_label);
uint32_t point_add_apart(struct engine *engine, struct anchor anchor);

/* NULL unless the expression is a name that is defined. It does not count as a use. */
const struct symbol *symbol_named_by(struct engine *engine, const struct expr *expr);

/*
 * The point that the expression is relative to, as in `label + 3`, or NO_POINT. Aliases and
 * macros' parameters keep their label's. If `name` is not NULL, it is given the name that was
 * written.
 */
uint32_t point_named_in(struct engine *engine, const struct expr *expr, const struct name **name);

/* The same, but the address of the statement itself becomes a new point. */
uint32_t point_made_of(struct engine *engine, const struct expr *expr, const struct name **name);

/* The same, for an expression whose value is to be given a name. */
uint32_t point_of_alias(struct engine *engine, const struct expr *expr);

/* For a statement that has emitted these bytes: notes where it jumps, or the labels that it takes.
 */
void points_note_statement(struct engine *engine, const struct statement *statement,
                           struct anchor anchor, const uint8_t *bytes);

#endif
