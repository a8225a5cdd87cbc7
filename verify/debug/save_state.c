#include "verify/debug/save_state.h"

#include "base/extremes.h"

#include <stdlib.h>

/* A line has a word for each bit of a mask. */
enum { WORD_SIZE = sizeof(uint64_t), LINE_SIZE = 64 * WORD_SIZE, PAGE_SIZE = 8 * LINE_SIZE };

/* What state_visit() is given is cut into pages. Keyframes share those that are equal. */
struct page {
    size_t references;
    size_t size;
    uint8_t bytes[];
};

struct keyframe {
    size_t references;
    VECTOR(struct page *) pages;
    size_t own_size;    /* of the pages that it added */
    size_t states_size; /* of all that have been made from it */
};

/*
 * For each line that differs from the keyframe's, the delta has the line's key, a mask with a bit
 * for each word that differs, and those words.
 */
struct save_state {
    struct keyframe *keyframe;
    size_t delta_length;
    uint64_t delta[];
};

static uint64_t line_key(size_t page, size_t offset)
{
    return (uint64_t)page << 32 | offset;
}

/* A page that the keyframe lacks is empty. */
static struct page *page_of(const struct keyframe *keyframe, size_t index)
{
    static struct page empty;
    return keyframe && index < keyframe->pages.count ? keyframe->pages.items[index] : &empty;
}

static bool page_holds(const struct page *page, size_t offset, const uint8_t *bytes, size_t size)
{
    return offset + size <= page->size && memcmp(page->bytes + offset, bytes + offset, size) == 0;
}

/* The last word of a page may be short. The test lets the compiler inline all the others. */
static void copy_word(void *to, const void *from, size_t room)
{
    if (room >= WORD_SIZE) {
        memcpy(to, from, WORD_SIZE);
    } else {
        memcpy(to, from, room);
    }
}

/* A visitor that takes a page at a time. */
struct pager {
    struct state_visitor visitor;
    void (*visit_page)(struct pager *pager, uint8_t *bytes, size_t size);
    size_t index; /* of that page */
};

static void visit_pages(struct state_visitor *visitor, void *bytes, size_t size)
{
    struct pager *pager = (struct pager *)visitor;
    for (size_t start = 0; start < size; start += PAGE_SIZE) {
        pager->visit_page(pager, (uint8_t *)bytes + start, earlier(PAGE_SIZE, size - start));
        pager->index++;
    }
}

struct saver {
    struct pager pager;
    struct save_state_pool *pool;
    const struct keyframe *old;
    struct keyframe *new; /* if one is being made */
};

static void add_line(struct saver *saver, const uint8_t *bytes, size_t start, size_t end)
{
    const struct page *old = page_of(saver->old, saver->pager.index);
    struct save_state_pool *pool = saver->pool;
    *VECTOR_ADD(pool->scratch) = line_key(saver->pager.index, start);
    size_t mask_index = pool->scratch.count;
    *VECTOR_ADD(pool->scratch) = 0;
    for (size_t offset = start; offset < end; offset += WORD_SIZE) {
        if (end - offset < WORD_SIZE || !page_holds(old, offset, bytes, WORD_SIZE)) {
            uint64_t word = 0;
            copy_word(&word, bytes + offset, end - offset);
            *VECTOR_ADD(pool->scratch) = word;
            pool->scratch.items[mask_index] |= UINT64_C(1) << (offset - start) / WORD_SIZE;
        }
    }
}

static void add_to_delta(struct pager *pager, uint8_t *bytes, size_t size)
{
    struct saver *saver = (struct saver *)pager;
    const struct page *old = page_of(saver->old, pager->index);
    if (page_holds(old, 0, bytes, size)) {
        return;
    }
    for (size_t start = 0; start < size; start += LINE_SIZE) {
        size_t length = earlier(LINE_SIZE, size - start);
        if (!page_holds(old, start, bytes, length)) {
            add_line(saver, bytes, start, start + length);
        }
    }
}

static void add_to_keyframe(struct pager *pager, uint8_t *bytes, size_t size)
{
    struct saver *saver = (struct saver *)pager;
    struct page *page = page_of(saver->old, pager->index);
    if (!page_holds(page, 0, bytes, size)) {
        page = memory_resize(NULL, sizeof *page + size);
        *page = (struct page){.size = size};
        memcpy(page->bytes, bytes, size);
        saver->new->own_size += size;
        saver->pool->size += size;
    }
    page->references++;
    *VECTOR_ADD(saver->new->pages) = page;
    saver->pool->size += sizeof(struct page *);
}

/*
 * Deltas grow as their keyframe ages, so it is replaced, but only once they far outweigh it:
 * freeing every other state frees no keyframe. It is replaced sooner if one delta is nearly as
 * large as it.
 */
static bool is_worth_sharing(const struct keyframe *keyframe, size_t delta_length)
{
    enum { SHARE = 16 };
    return keyframe->states_size <= SHARE * keyframe->own_size &&
           delta_length * WORD_SIZE < keyframe->own_size / 8 * 7;
}

/* Leaves the delta from it in the pool's scratch. */
static struct keyframe *choose_keyframe(struct save_state_pool *pool, struct keyframe *old,
                                        state_function *function, void *object)
{
    struct saver saver = {.pool = pool, .old = old};
    if (old) {
        saver.pager = (struct pager){.visitor.visit = visit_pages, .visit_page = add_to_delta};
        function(object, &saver.pager.visitor);
        if (is_worth_sharing(old, pool->scratch.count)) {
            return old;
        }
    }
    pool->scratch.count = 0;
    saver.new = memory_alloc(sizeof *saver.new);
    saver.pager = (struct pager){.visitor.visit = visit_pages, .visit_page = add_to_keyframe};
    function(object, &saver.pager.visitor);
    return saver.new;
}

static size_t size_of_state(size_t delta_length)
{
    return sizeof(struct save_state) + delta_length * WORD_SIZE;
}

struct save_state *save_state_create(struct save_state_pool *pool, const struct save_state *similar,
                                     state_function *function, void *object)
{
    pool->scratch.count = 0;
    struct keyframe *keyframe =
        choose_keyframe(pool, similar ? similar->keyframe : NULL, function, object);
    size_t size = size_of_state(pool->scratch.count);
    struct save_state *state = memory_resize(NULL, size);
    *state = (struct save_state){keyframe, pool->scratch.count};
    if (state->delta_length) {
        memcpy(state->delta, pool->scratch.items, state->delta_length * WORD_SIZE);
    }
    keyframe->references++;
    keyframe->states_size += size;
    pool->size += size;
    return state;
}

struct loader {
    struct pager pager;
    const struct keyframe *keyframe;
    const uint64_t *next; /* in the delta */
    const uint64_t *end;
};

static void load_page(struct pager *pager, uint8_t *bytes, size_t size)
{
    struct loader *loader = (struct loader *)pager;
    const struct page *page = page_of(loader->keyframe, pager->index);
    memcpy(bytes, page->bytes, earlier(size, page->size));
    const uint64_t *next = loader->next;
    while (next < loader->end && *next < line_key(pager->index, size)) {
        size_t start = *next++ - line_key(pager->index, 0);
        for (uint64_t mask = *next++; mask; mask &= mask - 1) {
            size_t offset = start + (size_t)__builtin_ctzll(mask) * WORD_SIZE;
            copy_word(bytes + offset, next++, size - offset);
        }
    }
    loader->next = next;
}

void save_state_load(const struct save_state *state, state_function *function, void *object)
{
    struct loader loader = {.pager = {{visit_pages, .is_loading = true}, .visit_page = load_page},
                            .keyframe = state->keyframe,
                            .next = state->delta,
                            .end = state->delta + state->delta_length};
    function(object, &loader.pager.visitor);
}

static void release_keyframe(struct save_state_pool *pool, struct keyframe *keyframe)
{
    if (--keyframe->references) {
        return;
    }
    VECTOR_EACH (page, keyframe->pages) {
        if (--(*page)->references == 0) {
            pool->size -= (*page)->size;
            free(*page);
        }
    }
    pool->size -= keyframe->pages.count * sizeof(struct page *);
    free(keyframe->pages.items);
    free(keyframe);
}

void save_state_free(struct save_state_pool *pool, struct save_state *state)
{
    if (state) {
        release_keyframe(pool, state->keyframe);
        pool->size -= size_of_state(state->delta_length);
        free(state);
    }
}

void save_state_pool_free(struct save_state_pool *pool)
{
    free(pool->scratch.items);
}
