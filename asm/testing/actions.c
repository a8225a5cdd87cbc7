#include "asm/testing/actions.h"

#include "asm/core/engine.h"
#include "asm/core/limits.h"
#include "asm/testing/freeze.h"
#include "asm/testing/points.h"

struct action action_begin(struct engine *engine, enum action_kind kind)
{
    return (struct action){
        .kind = kind,
        .place = engine->cursor.statement->place,
        .first_use = engine->testing.checks.uses.count,
    };
}

struct action_value *action_add_values(struct engine *engine, struct action *action, size_t count)
{
    size_t size = count * sizeof *action->values;
    limits_charge_memory(&engine->limits, size);
    struct action_value *values = arena_alloc(&engine->testing.arena, size);
    action->values = values;
    action->value_count = count;
    return values;
}

void action_add(struct engine *engine, struct action action)
{
    struct checks *checks = &engine->testing.checks;
    action.use_count = checks->uses.count - action.first_use;
    action.point = point_add_here(engine, false);
    limits_charge_memory(&engine->limits, 2 * sizeof action);
    *VECTOR_ADD(checks->actions) = action;
    VECTOR_LAST(checks->points)->action = checks->actions.count;
    arena_clear(&engine->testing.rewritten);
}

void action_add_run_to(struct engine *engine, struct anchor anchor)
{
    struct action action = action_begin(engine, ACTION_RUN_TO);
    struct action_value *values = action_add_values(engine, &action, 2);
    values[0].expr = freeze_integer(engine, action.place, anchor_address(anchor));
    values[1].expr = freeze_integer(engine, action.place, 1);
    *VECTOR_ADD(engine->testing.checks.uses) =
        (struct label_use){point_add_apart(engine, anchor), "ENDTEST", USE_AWAITED};
    action_add(engine, action);
}
