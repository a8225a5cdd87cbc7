#include "base/program.h"

#include <stdlib.h>

void program_find_routines(struct program *program)
{
    const char *routine = NULL;
    VECTOR_EACH (symbol, program->symbols) {
        if (symbol->name[0] == '@') {
            symbol->routine = routine;
        } else if (symbol->is_label && symbol->is_global) {
            routine = symbol->name;
        }
    }
}

void program_add_symbol_name(const struct program_symbol *symbol, struct buffer *out)
{
    if (symbol->routine) {
        buffer_add_text(out, symbol->routine);
        buffer_add_byte(out, '.');
    }
    buffer_add_text(out, symbol->name);
}

void program_free(struct program *program)
{
    free(program->memory);
    free(program->files.items);
    free(program->symbols.items);
    free(program->lines.items);
    free(program->sections.items);
    free(program->expansions.items);
    free(program->blocks.items);
    free(program->extents.items);
    free(program->pokes.items);
    free(program->basic_lines.items);
    free(program->inputs.items);
    sources_free(&program->sources);
    arena_free(&program->arena);
    *program = (struct program){0};
}
