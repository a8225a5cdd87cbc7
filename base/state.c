#include "base/state.h"

#include <stdlib.h>

struct copier {
    struct state_visitor visitor;
    VECTOR(const void *) originals;
    size_t copied_count;
};

static void note_original(struct state_visitor *visitor, void *bytes, size_t size)
{
    (void)size;
    *VECTOR_ADD(((struct copier *)visitor)->originals) = bytes;
}

static void copy_original(struct state_visitor *visitor, void *bytes, size_t size)
{
    struct copier *copier = (struct copier *)visitor;
    memcpy(bytes, copier->originals.items[copier->copied_count++], size);
}

void state_copy(state_function *function, void *to, const void *from)
{
    struct copier copier = {.visitor.visit = note_original};
    function((void *)from, &copier.visitor);
    copier.visitor = (struct state_visitor){copy_original, .is_loading = true};
    function(to, &copier.visitor);
    free(copier.originals.items);
}
