#include "base/program.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool names_match(const struct program *program, const char *a, const char *b)
{
    return (program->ignores_case ? strcasecmp(a, b) : strcmp(a, b)) == 0;
}

const struct program_symbol *program_find_symbol(const struct program *program, const char *name)
{
    const struct program_symbol *local = NULL;
    VECTOR_EACH (symbol, program->symbols) {
        if (names_match(program, symbol->name, name)) {
            return symbol;
        }
        const char *dot = symbol->is_global ? NULL : strrchr(symbol->name, '.');
        if (!local && dot && names_match(program, dot + 1, name)) {
            local = symbol;
        }
    }
    return local;
}

void program_free(struct program *program)
{
    free(program->memory);
    free(program->files.items);
    free(program->symbols.items);
    free(program->lines.items);
    free(program->pokes.items);
    free(program->inputs.items);
    sources_free(&program->sources);
    arena_free(&program->arena);
    *program = (struct program){0};
}
