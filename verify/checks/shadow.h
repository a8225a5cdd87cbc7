/*
 * What the checks remember about a byte, be it in memory or in a register: its shadow. Also the
 * shadows of all a machine's RAM, by physical address.
 */
#ifndef TWIN8_VERIFY_CHECKS_SHADOW_H
#define TWIN8_VERIFY_CHECKS_SHADOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * 0 is a byte that nothing has written. The upper half is a tag, whose meaning depends on the rest:
 *   some bits are unset   which read, which interrupt and register, or the cycle of the POP
 *   SHADOW_STRAY          how far the write landed from its aim
 *   a return address      the physical address that it is to return to
 *   anything else pushed  the enum cpu_byte of its register
 */
typedef uint64_t shadow_t;

/* These travel with a value. */
enum {
    SHADOW_SET = 0xFF, /* which of its bits have been set */

    /* While all are set, bits 8 to 15 hold its origin: its value before it was first stepped. */
    SHADOW_ORIGIN_SHIFT = 8,
    /* While some are not: they are still in place, and all come from one byte of memory. */
    SHADOW_UNMIXED = 1 << 8,
    SHADOW_CLOBBERED = 1 << 9,  /* or they were changed by an interrupt */
    SHADOW_DISCARDED = 1 << 10, /* or they are what POP AF took of a return address */

    SHADOW_WRITTEN = 1 << 16, /* memory that is set but not written may be read, but not run */
    SHADOW_STEPPED = 1 << 17, /* it has an origin */
    SHADOW_GUESSED = 1 << 18, /* it is a sum, and the origin might be the other operand's */
    SHADOW_FROM_SP = 1 << 19, /* it was worked out from the stack pointer */
    SHADOW_POINTER = 1 << 20, /* something has been written through it */

    /* An opcode whose first write, through a pointer, was to data. */
    SHADOW_DATA_WRITER = SHADOW_POINTER,

    SHADOW_VALUE = (1 << 21) - 1,
    SHADOW_CONSTANT = SHADOW_SET | SHADOW_WRITTEN,
};

/* These stay with a byte of memory. */
enum {
    SHADOW_OPCODE = 1 << 21, /* it has been vetted as the start of an instruction */
    SHADOW_VETTED = 1 << 22, /* it has been run, and may be run again without a look */
    SHADOW_STRAY = 1 << 23,  /* it was written by indexing or stepping from another address */
    SHADOW_PUSHED = 1 << 24,
    SHADOW_RETURN_LOW = 1 << 25, /* with the value that was pushed as its origin */
    SHADOW_RETURN_HIGH = 1 << 26,
    SHADOW_OVERRAN = 1 << 27, /* a push, or the OS, replaced something of the program's */
    SHADOW_GUARDED = 1 << 28, /* a write to it needs a closer look */
    SHADOW_BOOTED = 1 << 29,  /* it was written before entry */
    SHADOW_LAP_SHIFT = 30,    /* two bits: how often the 6502's stack had wrapped at the push */
    SHADOW_TAG_SHIFT = 32,

    /* With no other mark: it holds only what the firmware left there. */
    SHADOW_LEFT_OVER = SHADOW_BOOTED,

    /* A Z80's stack has no laps. An interrupt pushed this while SP was being used for data. */
    SHADOW_INTRUDER = 1 << SHADOW_LAP_SHIFT,
};

#define SHADOW_LAP (UINT64_C(3) << SHADOW_LAP_SHIFT)
#define SHADOW_TAG (~UINT64_C(0) << SHADOW_TAG_SHIFT)

/* In a stray byte's tag, above the distance. */
enum { STRAY_IS_GUESSED = 1 << 16, STRAY_BY_DATA_WRITER = 1 << 17 };

static inline bool shadow_is_set(shadow_t shadow)
{
    return (uint8_t)shadow == SHADOW_SET;
}

static inline bool shadow_is_discarded(shadow_t shadow)
{
    return !shadow_is_set(shadow) && shadow & SHADOW_DISCARDED;
}

static inline uint32_t shadow_tag(shadow_t shadow)
{
    return shadow >> SHADOW_TAG_SHIFT;
}

/* How far from its aim the byte was written. */
static inline uint16_t shadow_distance(shadow_t shadow)
{
    return shadow & SHADOW_STRAY ? (uint16_t)shadow_tag(shadow) : 0;
}

/* By a loop or a block copy. One from its aim is only the high byte of a word. */
static inline bool shadow_is_filled(shadow_t shadow)
{
    return shadow_distance(shadow) > 1;
}

static inline shadow_t shadow_of_tag(uint32_t tag)
{
    return (shadow_t)tag << SHADOW_TAG_SHIFT;
}

static inline uint8_t shadow_origin(shadow_t shadow, uint8_t value)
{
    return shadow & SHADOW_STEPPED ? (uint8_t)(shadow >> SHADOW_ORIGIN_SHIFT) : value;
}

/* For a set byte with this value, once something has been added to it. */
static inline shadow_t shadow_stepped(shadow_t shadow, uint8_t value)
{
    return shadow & SHADOW_STEPPED ? shadow
                                   : shadow | SHADOW_STEPPED | value << SHADOW_ORIGIN_SHIFT;
}

/*
 * For the sum of two set bytes. It takes the origin of whichever looks more like an address, as the
 * right one does if it is a constant or half of a Z80's pointer.
 */
static inline shadow_t shadow_of_sum(shadow_t left, uint8_t left_value, shadow_t right,
                                     uint8_t right_value, bool prefers_right)
{
    enum { ADDRESS_LIKE = SHADOW_POINTER | SHADOW_FROM_SP };
    if (left & ADDRESS_LIKE || right_value == 0) {
        return shadow_stepped(left, left_value);
    }
    if (right & ADDRESS_LIKE) {
        return shadow_stepped(right, right_value);
    }
    bool takes_right = prefers_right || left_value == 0;
    return SHADOW_GUESSED |
           (takes_right ? shadow_stepped(right, right_value) : shadow_stepped(left, left_value));
}

/* The shadows are copied in chunks. */
enum { SHADOW_CHUNK_BITS = 7, SHADOW_CHUNK_SIZE = 1 << SHADOW_CHUNK_BITS };

struct shadow_memory {
    shadow_t *cells;
    size_t chunk_count;
    uint8_t *is_changed; /* for each chunk: since the last copy into it */
    uint8_t *is_used;    /* for each chunk: it was not all zeros after that copy */
};

void shadow_memory_start(struct shadow_memory *memory, size_t size);

static inline void shadow_memory_put(struct shadow_memory *memory, shadow_t *cell, shadow_t shadow)
{
    *cell = shadow;
    memory->is_changed[(size_t)(cell - memory->cells) >> SHADOW_CHUNK_BITS] = true;
}

/* Both are of one size. */
void shadow_memory_copy(struct shadow_memory *to, const struct shadow_memory *from);

/* As a copy, for a `to` that was last copied from `from`, which has not changed since. */
void shadow_memory_revert(struct shadow_memory *to, const struct shadow_memory *from);

void shadow_memory_free(struct shadow_memory *memory);

#endif
