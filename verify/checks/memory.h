/* The sanitizer's view of the CPU's map, and its reads and writes of shadows. */
#ifndef TWIN8_VERIFY_CHECKS_MEMORY_H
#define TWIN8_VERIFY_CHECKS_MEMORY_H

#include "verify/checks/state.h"

/* Reads the machine's map. `is_by_program` if the last instruction may have changed it. */
void memory_follow_map(struct sanitizer *sanitizer, bool is_by_program);

/* Makes `pages` agree with the state's map, and with the machine's. */
void memory_point_pages(struct sanitizer *sanitizer);

void memory_set_stale_pages(struct sanitizer *sanitizer, unsigned pages);

/* The shadow of the byte, with all that stays in memory. It notes a use of a stale page. */
shadow_t memory_read_cell(struct sanitizer *sanitizer, uint16_t address);

/* Whether the byte is in either page of a screen that has been shown. */
static inline bool memory_is_sam_screen(const struct sanitizer *sanitizer, int32_t physical)
{
    uint64_t screens = sanitizer->state.shown_screens;
    return sanitizer->is_z80 && physical >= 0 &&
           (screens | screens << 1) >> physical / SAM_PAGE_SIZE & 1;
}

/* The present instruction reads a Z80's port. */
void memory_read_port(struct sanitizer *sanitizer, uint8_t port);

/* The shadow of the value that the present instruction reads from such a cell. */
shadow_t memory_value(struct sanitizer *sanitizer, uint16_t address, shadow_t cell);

/*
 * As memory_write(), for a value that may have unset bits. A shadow has room for where those came
 * from or for an aim, not both: the aim is kept only where the write has strayed into code.
 */
void memory_write_any(struct sanitizer *sanitizer, uint16_t address, shadow_t value,
                      uint32_t stray);

/* `cell` is the byte's whole new shadow. */
void memory_write_guarded(struct sanitizer *sanitizer, uint16_t address, shadow_t cell);

/* Bytes of RAM that the firmware, or a poke, has written without the CPU. */
void memory_note_load(void *context, int32_t physical, uint32_t length);

/* The iterations of a block instruction after its first. */
void memory_finish_repeat(struct sanitizer *sanitizer);

/* `stray` is 0, or the tag of a byte that was written away from its aim. */
static inline void memory_write(struct sanitizer *sanitizer, uint16_t address, shadow_t value,
                                uint32_t stray)
{
    shadow_t *cell = cell_at(sanitizer, address);
    shadow_t marks =
        stray ? SHADOW_STRAY | shadow_of_tag(stray) : *cell & (SHADOW_VETTED | SHADOW_OPCODE);
    shadow_t shadow = value | marks | sanitizer->state.write_marks;
    if (RARELY(*cell & SHADOW_GUARDED)) {
        memory_write_guarded(sanitizer, address, shadow);
    } else {
        shadow_memory_put(&sanitizer->memory, cell, shadow);
    }
}

/* For a write to `address`, through a base whose bytes have these shadows. */
static inline uint32_t memory_stray(uint16_t address, uint16_t base, shadow_t low, shadow_t high)
{
    shadow_t both = low | high;
    if (!(both & (SHADOW_STEPPED | SHADOW_FROM_SP))) {
        return (uint16_t)(address - base);
    }
    uint16_t distance = address - (shadow_origin(low, base) | shadow_origin(high, base >> 8) << 8);
    if (!distance || both & SHADOW_FROM_SP) {
        return 0;
    }
    return distance | (both & SHADOW_GUESSED ? STRAY_IS_GUESSED : 0);
}

#endif
