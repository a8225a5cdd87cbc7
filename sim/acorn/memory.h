/* The memory of the Acorn machines, and what their paging registers make of it. */
#ifndef TWIN8_SIM_ACORN_MEMORY_H
#define TWIN8_SIM_ACORN_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

enum acorn_address {
    ACORN_SHADOW_START = 0x3000,
    ACORN_PAGED_START = 0x8000,
    ACORN_ANDY_END = 0x9000,
    ACORN_OS_START = 0xC000,
    ACORN_HAZEL_END = 0xE000,
    ACORN_DEVICES_START = 0xFC00,
    ACORN_DEVICES_END = 0xFF00,
    ACORN_ADDRESS_END = 0x10000,
};

enum { ACORN_RAM_SIZE = 0x8000, ACORN_ROM_SIZE = 0x4000, ACORN_SLOT_COUNT = 16 };

/*
 * Where each part lies in the one array of bytes that the CPU indexes. No part may lie below its
 * own address, since the CPU's map holds offsets that must not be negative.
 */
enum acorn_store {
    STORE_MAIN_RAM = 0,
    STORE_PRIVATE_RAM = 0x10000, /* the Master's: ANDY, HAZEL, then the shadow screen */
    STORE_OS_ROM = 0x18000,
    STORE_EMPTY_SLOT = 0x1C000,
    STORE_LOST_WRITES = 0x20000,
    STORE_SLOTS = 0x24000,
    STORE_ZEROS = STORE_SLOTS + ACORN_SLOT_COUNT * ACORN_ROM_SIZE, /* serves as "no breakpoints" */
    STORE_END = STORE_ZEROS + ACORN_ADDRESS_END,
};

/* The Master's ACCCON register. */
enum acorn_access_control {
    ACCCON_SHOW_SHADOW = 0x01,
    ACCCON_VDU_USES_SHADOW = 0x02,
    ACCCON_USE_SHADOW = 0x04,
    ACCCON_HAZEL = 0x08,
    ACCCON_READ_ROM_FOR_DEVICES = 0x40,
    ACCCON_IRQ = 0x80,
};

enum { ROMSEL_SLOT = 0x0F, ROMSEL_ANDY = 0x80 };

struct acorn_paging {
    uint8_t romsel;
    uint8_t acccon;
    bool is_in_vdu_code; /* pc is in the Master's OS, from &C000 to &DFFF */

    /* A bit for each slot. */
    uint16_t rom_slots;
    uint16_t ram_slots;
    uint16_t keyboard_slots;
    /* ever selected; the other slots' RAM is all zeros and need not be copied */
    uint16_t selected_slots;

    /* A bit for each of the CPU's pages of RAM: video must catch up before a write to it. */
    uint32_t guarded_pages;
};

struct acorn;
struct machine;
struct state_visitor;

void acorn_memory_create(struct acorn *acorn);

/* The RAM and the map, after the paging. `old_slots` are those that were selected before that. */
void acorn_memory_visit(struct acorn *acorn, unsigned old_slots, struct state_visitor *visitor);

/* The index of the byte that the address reaches. For a device it is the ROM underneath. */
int32_t acorn_locate(const struct acorn *acorn, uint16_t address);
bool acorn_is_ram(const struct acorn *acorn, uint16_t address);
bool acorn_is_device(const struct acorn *acorn, uint16_t address);

/* The physical address of the byte at that index. */
static inline int32_t acorn_physical(int32_t index, bool is_ram)
{
    return is_ram ? index : -1 - index;
}

int32_t acorn_physical_at(const struct machine *machine, uint16_t address);

/* Changes a byte of RAM, whether or not it is paged in. */
void acorn_store(struct acorn *acorn, int32_t physical, uint8_t value);

/* Call both once its ROMs are fitted. The first fills in the machine's areas. */
void acorn_list_areas(struct acorn *acorn);
void acorn_map_slots(struct acorn *acorn);

void acorn_set_romsel(struct acorn *acorn, uint8_t value);
void acorn_set_acccon(struct acorn *acorn, uint8_t value);
void acorn_guard_pages(struct acorn *acorn, uint32_t pages);

/* Sets `region` to the piece of memory that holds pc. */
void acorn_find_region(struct acorn *acorn);

#endif
