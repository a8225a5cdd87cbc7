#include "verify/tests/unreached.h"

#include "base/diagnostics.h"

#include "asm/testing/checks.h"

void unreached_add(struct unreached *unreached, const struct program *program,
                   const bool *is_reached)
{
    const struct checks *checks = program->checks;
    struct buffer text = {0};
    for (size_t i = 0; i < checks->actions.count; i++) {
        const struct action *action = &checks->actions.items[i];
        if (!action_is_check(action) || checks_point(checks, action->point)->test != NO_TEST) {
            continue;
        }
        text.length = 0;
        position_add_column(sources_position(&program->sources, action->place), &text);
        struct name *name = names_intern_text(&unreached->is_reached.keys, buffer_text(&text));
        *NAME_TABLE_AT(unreached->is_reached.values, name) |= is_reached[i];
    }
    buffer_free(&text);
}

void unreached_write(const struct unreached *unreached, const char *severity, struct buffer *out)
{
    for (uint32_t i = 0; i < unreached->is_reached.keys.count; i++) {
        const struct name *name = unreached->is_reached.keys.all[i];
        if (!NAME_TABLE_GET(unreached->is_reached.values, name)) {
            buffer_printf(out, "%s: %s: no test reached this EXPECT [%s]\n", name->text, severity,
                          diag_name(DIAG_UNREACHED_EXPECT));
        }
    }
}

void unreached_free(struct unreached *unreached)
{
    NAME_MAP_FREE(unreached->is_reached);
}
