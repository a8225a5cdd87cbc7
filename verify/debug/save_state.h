/*
 * Save states that are small enough to keep in their thousands. Each holds only the words in which
 * it differs from a keyframe, which it shares with its neighbours. So any one of them can be loaded
 * or freed without the others.
 */
#ifndef TWIN8_VERIFY_DEBUG_SAVE_STATE_H
#define TWIN8_VERIFY_DEBUG_SAVE_STATE_H

#include "base/state.h"

#include <stdint.h>

struct save_state;

/* All zeros is empty. */
struct save_state_pool {
    size_t size; /* in bytes, of all its states and their keyframes */
    VECTOR(uint64_t) scratch;
};

/* `similar` is a state of the pool that is likely to differ little from this one, or NULL. */
struct save_state *save_state_create(struct save_state_pool *pool, const struct save_state *similar,
                                     state_function *function, void *object);

/* The function may be one that visits only the first part of what was saved. */
void save_state_load(const struct save_state *state, state_function *function, void *object);

/* NULL may be freed too. */
void save_state_free(struct save_state_pool *pool, struct save_state *state);

/* Free its states first. */
void save_state_pool_free(struct save_state_pool *pool);

#endif
