#include "base/names.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIRST_SLOT_COUNT = 16, WORD_SIZE = 8 };

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15) /* of 2^64 */

/* A name's first and last eight bytes, which for most names is all of it. */
struct digest {
    uint64_t head;
    uint64_t tail;
    uint32_t hash;
};

static uint64_t load_word(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Bit 5 is set in every byte, so all the spellings of a name lie on one probe path. */
static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ (word | 0x2020202020202020)) * GOLDEN_RATIO;
    return hash ^ hash >> 32;
}

static size_t head_length(size_t length)
{
    return length < WORD_SIZE ? length : WORD_SIZE;
}

/* Lengths vary unpredictably, so this does not branch on them until they are unusual. */
static inline struct digest digest_of(const char *text, size_t length)
{
    static const uint8_t ones_then_zeros[2 * WORD_SIZE] = {255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t mask = load_word(ones_then_zeros + WORD_SIZE - head_length(length));
    uint64_t head = load_word(text) & mask;
    uint64_t tail = load_word(text + length - head_length(length)) & mask;
    uint64_t hash = mix(length, head);
    for (size_t i = WORD_SIZE; i + WORD_SIZE < length; i += WORD_SIZE) {
        hash = mix(hash, load_word(text + i));
    }
    hash = mix(hash << 7, tail);
    return (struct digest){head, tail, hash * GOLDEN_RATIO >> 32};
}

static bool is_spelled(const struct name *name, const char *text, size_t length, uint64_t tail)
{
    return name->length == length && load_word(name->text + length - head_length(length)) == tail &&
           (length <= 2 * WORD_SIZE || memcmp(name->text, text, length) == 0);
}

/* Returns the name's key: an earlier one on its path that differs only in case, or else itself. */
static struct name *place(struct names *names, struct name *name)
{
    struct digest digest = digest_of(name->text, name->length);
    struct name *key = name;
    uint32_t at = digest.hash & names->slot_mask;
    for (; names->slots[at].name; at = (at + 1) & names->slot_mask) {
        const struct name *other = names->slots[at].name;
        if (names->ignores_case && other->length == name->length &&
            strcasecmp(other->text, name->text) == 0) {
            key = other->key;
        }
    }
    names->slots[at] = (struct name_slot){digest.head, name};
    return key;
}

static void grow(struct names *names)
{
    size_t count = names->slots ? 4 * ((size_t)names->slot_mask + 1) : FIRST_SLOT_COUNT;
    free(names->slots);
    names->slots = memory_alloc_touched(count * sizeof *names->slots);
    names->slot_mask = count - 1;
    names->all = memory_resize(names->all, count / 2 * sizeof *names->all);
    for (size_t i = 0; i < names->count; i++) {
        place(names, names->all[i]);
    }
}

__attribute__((noinline)) static struct name *add(struct names *names, const char *text,
                                                  size_t length)
{
    if (!names->slots || names->count >= names->slot_mask / 2) {
        grow(names);
    }
    size_t text_size = length < WORD_SIZE ? WORD_SIZE : length + 1;
    struct name *name = arena_alloc(&names->arena, offsetof(struct name, text) + text_size);
    memcpy(name->text, text, length);
    name->length = length;
    name->key = place(names, name);
    name->index = name->key == name ? names->count : name->key->index;
    names->all[names->count++] = name;
    return name;
}

struct name *names_intern_padded(struct names *names, const char *text, size_t length)
{
    struct digest digest = digest_of(text, length);
    for (uint32_t at = digest.hash & names->slot_mask; names->slots && names->slots[at].name;
         at = (at + 1) & names->slot_mask) {
        const struct name_slot *slot = &names->slots[at];
        if (slot->head == digest.head && is_spelled(slot->name, text, length, digest.tail)) {
            return slot->name;
        }
    }
    return add(names, text, length);
}

struct name *names_intern(struct names *names, const char *text, size_t length)
{
    if (length >= WORD_SIZE) {
        return names_intern_padded(names, text, length);
    }
    char padded[WORD_SIZE] = {0};
    memcpy(padded, text, length);
    return names_intern_padded(names, padded, length);
}

struct name *names_intern_text(struct names *names, const char *text)
{
    return names_intern(names, text, strlen(text));
}

void names_free(struct names *names)
{
    free(names->slots);
    free(names->all);
    arena_free(&names->arena);
    *names = (struct names){0};
}
