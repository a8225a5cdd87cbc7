/*
 * An object lists the memory that holds its state in one function, which then serves to copy it,
 * to save it and to load it:
 *
 *     static void visit_queue(void *object, struct state_visitor *visitor)
 *     {
 *         struct queue *queue = object;
 *         STATE_VISIT(visitor, queue->length);
 *         state_visit(visitor, queue->bytes, queue->length);
 *     }
 *
 * A size may depend on whatever has been visited already. Such a function visits no local variable,
 * and changes the object only when it is loading. Pointers are kept as they are, so a state means
 * nothing to another process.
 */
#ifndef TWIN8_BASE_STATE_H
#define TWIN8_BASE_STATE_H

#include "base/vector.h"

#include <stdbool.h>

/* The first member of a struct that holds whatever `visit` needs. */
struct state_visitor {
    void (*visit)(struct state_visitor *visitor, void *bytes, size_t size);
    bool is_loading;
};

typedef void state_function(void *object, struct state_visitor *visitor);

static inline void state_visit(struct state_visitor *visitor, void *bytes, size_t size)
{
    if (size) {
        visitor->visit(visitor, bytes, size);
    }
}

#define STATE_VISIT(visitor, member) state_visit(visitor, &(member), sizeof(__typeof__(member)))

#define STATE_VISIT_VECTOR(visitor, vector)                                                        \
    do {                                                                                           \
        STATE_VISIT(visitor, (vector).count);                                                      \
        if ((vector).count > (vector).capacity) {                                                  \
            VECTOR_RESERVE(vector, (vector).count);                                                \
        }                                                                                          \
        state_visit(visitor, (vector).items, (vector).count * sizeof *(vector).items);             \
    } while (0)

/*
 * For memory that is all zeros until it is used, and is left out until then. `was_used` is what
 * `is_used` was before it was visited, so that loading an earlier state clears the memory again.
 */
static inline void state_visit_if_used(struct state_visitor *visitor, void *bytes, size_t size,
                                       bool is_used, bool was_used)
{
    if (is_used) {
        state_visit(visitor, bytes, size);
    } else if (was_used) {
        memset(bytes, 0, size);
    }
}

/*
 * The two must be alike in any size that the function does not visit, as nothing checks that.
 * `from` is only read, so threads may share it.
 */
void state_copy(state_function *function, void *to, const void *from);

#endif
