#include "base/names.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIRST_SLOT_COUNT = 512 };

static uint64_t load_8(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return word;
}

static uint64_t load_4(const char *text)
{
    uint32_t word;
    memcpy(&word, text, sizeof word);
    return word;
}

/* Up to eight bytes as one number, which differs for any two texts of one length. */
static uint64_t load_short(const char *text, size_t length)
{
    if (length >= 4) {
        return load_4(text) | load_4(text + length - 4) << 32;
    }
    const uint8_t *bytes = (const uint8_t *)text;
    return length ? bytes[0] | bytes[length / 2] << 8 | bytes[length - 1] << 16 : 0;
}

/* Bit 5 is set in every byte, so all the spellings of a name lie on one probe path. */
static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ (word | 0x2020202020202020)) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 32;
}

static uint32_t hash_text(const char *text, size_t length)
{
    if (length <= 8) {
        return mix(mix(length, load_short(text, length)), 0);
    }
    uint64_t hash = length;
    for (size_t i = 0; i + 8 < length; i += 8) {
        hash = mix(hash, load_8(text + i));
    }
    return mix(mix(hash, load_8(text + length - 8)), 0);
}

static bool is_spelled(const struct name *name, const char *text, size_t length)
{
    if (name->length != length) {
        return false;
    }
    if (length <= 8) {
        return load_short(name->text, length) == load_short(text, length);
    }
    return memcmp(name->text, text, length) == 0;
}

static struct name_slot *free_slot(const struct names *names, uint32_t hash)
{
    uint32_t at = hash & names->slot_mask;
    while (names->slots[at].index) {
        at = (at + 1) & names->slot_mask;
    }
    return &names->slots[at];
}

static void grow(struct names *names)
{
    struct name_slot *old = names->slots;
    size_t old_count = old ? (size_t)names->slot_mask + 1 : 0;
    size_t count = old ? 4 * old_count : FIRST_SLOT_COUNT;
    names->slots = memory_alloc(count * sizeof *old);
    names->slot_mask = count - 1;
    names->all = memory_resize(names->all, count / 2 * sizeof *names->all);
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].index) {
            *free_slot(names, old[i].hash) = old[i];
        }
    }
    free(old);
}

static struct name *find_key(const struct names *names, struct name *name, uint32_t hash)
{
    for (uint32_t at = hash & names->slot_mask; names->slots[at].index;
         at = (at + 1) & names->slot_mask) {
        const struct name *other = names->all[names->slots[at].index - 1];
        if (names->slots[at].hash == hash && strcasecmp(other->text, name->text) == 0) {
            return other->key;
        }
    }
    return name;
}

__attribute__((noinline)) static struct name *add(struct names *names, const char *text,
                                                  size_t length, uint32_t hash)
{
    if (names->count >= names->slot_mask / 2) {
        grow(names);
    }
    struct name *name = arena_alloc(&names->arena, offsetof(struct name, text) + length + 4);
    memcpy(name->text, text, length);
    name->length = length;
    name->key = names->ignores_case ? find_key(names, name, hash) : name;
    names->all[names->count++] = name;
    *free_slot(names, hash) = (struct name_slot){hash, names->count};
    return name;
}

struct name *names_intern(struct names *names, const char *text, size_t length)
{
    uint32_t hash = hash_text(text, length);
    for (uint32_t at = hash & names->slot_mask; names->slots && names->slots[at].index;
         at = (at + 1) & names->slot_mask) {
        if (names->slots[at].hash == hash) {
            struct name *name = names->all[names->slots[at].index - 1];
            if (is_spelled(name, text, length)) {
                return name;
            }
        }
    }
    return add(names, text, length, hash);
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
