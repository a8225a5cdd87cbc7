#include "cli/presets.h"

#include "cli/messages.h"

#include <stdlib.h>
#include <string.h>

static bool read_pinned_time(time_t *pinned)
{
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    if (epoch) {
        *pinned = strtoll(epoch, NULL, 10);
    }
    return epoch != NULL;
}

struct tm presets_date(time_t moment)
{
    const struct tm *date = read_pinned_time(&moment) ? gmtime(&moment) : localtime(&moment);
    return date ? *date : (struct tm){0};
}

void presets_start(struct asm_options *options, enum dialect dialect, bool is_exact)
{
    time_t now = time(NULL);
    read_pinned_time(&now);
    dialect_select(dialect, is_exact, &options->syntax, &options->rules);
    options->instruction_set = dialect == DIALECT_BEEBASM ? SET_6502 : SET_Z80;
    options->now = presets_date(now);
    options->printed = messages_stream_sink(stdout);

    /* The originals' random numbers differ from run to run. */
    options->random_seed = is_exact ? now : 1;
}

bool presets_define(struct asm_options *options, struct arena *arena, const char *setting,
                    bool is_string)
{
    size_t length = strcspn(setting, "=");
    struct asm_definition definition = {
        .name = arena_copy(arena, setting, length),
        .kind = is_string ? DEFINE_STRING : DEFINE_EXPRESSION,
        .text = setting + length + (setting[length] == '='),
    };
    if (!is_string && !setting[length]) {
        definition.text = options->syntax.family == SYNTAX_ACORN ? "TRUE" : "1";
    }
    *VECTOR_ADD(options->definitions) = definition;
    return length > 0;
}
