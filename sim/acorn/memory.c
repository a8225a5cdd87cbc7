#include "sim/acorn/board.h"

#include <string.h>

enum { ANDY_SIZE = ACORN_ANDY_END - ACORN_PAGED_START };
enum { CACHED_SIZE = ACORN_ADDRESS_END / ACORN_CACHED_REGIONS };

static unsigned slot_bit(const struct acorn_paging *paging)
{
    return 1U << (paging->romsel & ROMSEL_SLOT);
}

static bool uses_shadow(const struct acorn_paging *paging)
{
    return paging->acccon & (paging->is_in_vdu_code ? ACCCON_VDU_USES_SHADOW : ACCCON_USE_SHADOW);
}

static bool is_paged(unsigned address)
{
    return address >= ACORN_PAGED_START && address < ACORN_OS_START;
}

static bool is_andy(const struct acorn_paging *paging, unsigned address)
{
    return (paging->romsel & ROMSEL_ANDY) && is_paged(address) && address < ACORN_ANDY_END;
}

static bool is_hazel(const struct acorn_paging *paging, unsigned address)
{
    return (paging->acccon & ACCCON_HAZEL) && address >= ACORN_OS_START &&
           address < ACORN_HAZEL_END;
}

int32_t acorn_locate(const struct acorn *acorn, uint16_t address)
{
    const struct acorn_paging *paging = &acorn->paging;
    if (address < ACORN_PAGED_START) {
        bool is_shadow = address >= ACORN_SHADOW_START && uses_shadow(paging);
        return (is_shadow ? STORE_PRIVATE_RAM : STORE_MAIN_RAM) + address;
    }
    unsigned offset = address % ACORN_ROM_SIZE;
    if (address >= ACORN_OS_START) {
        return (is_hazel(paging, address) ? STORE_PRIVATE_RAM + ANDY_SIZE : STORE_OS_ROM) + offset;
    }
    if (is_andy(paging, address)) {
        return STORE_PRIVATE_RAM + offset;
    }
    if (slot_bit(paging) & (paging->rom_slots | paging->ram_slots)) {
        return STORE_SLOTS + (paging->romsel & ROMSEL_SLOT) * ACORN_ROM_SIZE + offset;
    }
    return STORE_EMPTY_SLOT + offset;
}

bool acorn_is_ram(const struct acorn *acorn, uint16_t address)
{
    const struct acorn_paging *paging = &acorn->paging;
    return address < ACORN_PAGED_START || is_andy(paging, address) || is_hazel(paging, address) ||
           (is_paged(address) && (slot_bit(paging) & paging->ram_slots));
}

bool acorn_is_device(const struct acorn *acorn, uint16_t address)
{
    return (address >= ACORN_DEVICES_START && address < ACORN_DEVICES_END) ||
           (is_paged(address) && (slot_bit(&acorn->paging) & acorn->paging.keyboard_slots));
}

__attribute__((flatten)) int32_t acorn_physical_at(const struct machine *machine, uint16_t address)
{
    const struct acorn *acorn = (const struct acorn *)machine;
    return acorn_physical(acorn_locate(acorn, address), acorn_is_ram(acorn, address));
}

void acorn_store(struct acorn *acorn, int32_t physical, uint8_t value)
{
    if (physical >= STORE_SLOTS) {
        acorn->paging.selected_slots |= 1U << (physical - STORE_SLOTS) / ACORN_ROM_SIZE;
    }
    acorn->own.bus.memory->bytes[physical] = value;
}

static void add_area(struct machine *machine, const char *name, int32_t physical, unsigned start,
                     unsigned end)
{
    machine->areas[machine->area_count++] = (struct ram_area){
        .name = name, .physical = physical, .size = end - start, .address = start};
}

void acorn_list_areas(struct acorn *acorn)
{
    static const char *const bank_names[ACORN_SLOT_COUNT] = {
        [4] = "bank 4", [5] = "bank 5", [6] = "bank 6", [7] = "bank 7"};
    struct machine *machine = &acorn->machine;
    add_area(machine, NULL, STORE_MAIN_RAM, 0, ACORN_PAGED_START);
    for (int slot = 0; slot < ACORN_SLOT_COUNT; slot++) {
        if (acorn->paging.ram_slots >> slot & 1) {
            add_area(machine, bank_names[slot], STORE_SLOTS + slot * ACORN_ROM_SIZE,
                     ACORN_PAGED_START, ACORN_OS_START);
        }
    }
    if (machine->target == TARGET_MASTER) {
        add_area(machine, "shadow RAM", STORE_PRIVATE_RAM + ACORN_SHADOW_START, ACORN_SHADOW_START,
                 ACORN_PAGED_START);
        add_area(machine, "ANDY", STORE_PRIVATE_RAM, ACORN_PAGED_START, ACORN_ANDY_END);
        add_area(machine, "HAZEL", STORE_PRIVATE_RAM + ANDY_SIZE, ACORN_OS_START, ACORN_HAZEL_END);
    }
}

/*
 * The CPU's map holds only memory whose accesses all take the same time. On the Electron that is
 * RAM, whose time is worked out afterwards, and not ROM. The range must be all of one kind.
 */
static inline void map(struct acorn *acorn, unsigned start, unsigned end)
{
    struct m6502_memory *memory = acorn->own.bus.memory;
    bool is_ram = acorn_is_ram(acorn, start);
    int32_t reads = acorn_locate(acorn, start) - (int32_t)start;
    int32_t writes = is_ram ? reads : STORE_LOST_WRITES - (int32_t)start;
    if (start >= ACORN_DEVICES_START || (acorn_has_slow_ram(acorn) && !is_ram)) {
        reads = M6502_UNMAPPED;
        writes = M6502_UNMAPPED;
    }
    for (unsigned page = start >> M6502_PAGE_BITS; page < end >> M6502_PAGE_BITS; page++) {
        memory->reads.pages[page] = reads;
        memory->writes.pages[page] = writes;
    }
}

static __attribute__((flatten)) void map_ram(struct acorn *acorn)
{
    struct m6502_memory *memory = acorn->own.bus.memory;
    map(acorn, 0, ACORN_SHADOW_START);
    map(acorn, ACORN_SHADOW_START, ACORN_PAGED_START);
    uint32_t guarded = acorn->paging.guarded_pages;
    for (uint32_t pages = guarded; pages; pages &= pages - 1) {
        memory->writes.pages[__builtin_ctz(pages)] = M6502_UNMAPPED;
    }

    unsigned end = uses_shadow(&acorn->paging) ? ACORN_SHADOW_START : ACORN_PAGED_START;
    unsigned first_guarded = guarded ? (unsigned)__builtin_ctz(guarded) * M6502_PAGE_SIZE : end;
    memory->reads.flat_end = end;
    memory->writes.flat_end = earlier(end, first_guarded);
}

static void forget_if_between(struct acorn_region *region, unsigned start, unsigned end)
{
    if (region->code.start < end && start < region->code.end) {
        region->code.end = 0;
        region->is_plain = false;
    }
}

/* Those addresses have been paged. The fast path need not end unless it is running from them. */
static inline void forget_regions(struct acorn *acorn, unsigned start, unsigned end)
{
    forget_if_between(&acorn->region, start, end);
    for (size_t i = start / CACHED_SIZE; i < end / CACHED_SIZE; i++) {
        acorn->own.regions[i].code.end = 0;
    }
}

__attribute__((flatten)) void acorn_map_slots(struct acorn *acorn)
{
    acorn->paging.selected_slots |= slot_bit(&acorn->paging);
    forget_regions(acorn, ACORN_PAGED_START, ACORN_OS_START);
    map(acorn, ACORN_PAGED_START, ACORN_ANDY_END);
    map(acorn, ACORN_ANDY_END, ACORN_OS_START);
}

void acorn_set_romsel(struct acorn *acorn, uint8_t value)
{
    bool is_new = value != acorn->paging.romsel;
    acorn->machine.map_version++;
    acorn->paging.romsel = value;
    if (is_new) {
        acorn_map_slots(acorn);
    }
}

void acorn_set_acccon(struct acorn *acorn, uint8_t value)
{
    struct acorn_paging *paging = &acorn->paging;
    bool used_shadow = uses_shadow(paging);
    bool moves_hazel = (paging->acccon ^ value) & ACCCON_HAZEL;
    acorn->machine.map_version++;
    paging->acccon = value;
    paging->is_in_vdu_code &= !(value & ACCCON_HAZEL);
    if (uses_shadow(paging) != used_shadow) {
        forget_regions(acorn, 0, ACORN_PAGED_START);
        map_ram(acorn);
    }
    if (moves_hazel) {
        forget_regions(acorn, ACORN_OS_START, ACORN_HAZEL_END);
        map(acorn, ACORN_OS_START, ACORN_HAZEL_END);
    }
}

void acorn_guard_pages(struct acorn *acorn, uint32_t pages)
{
    if (pages != acorn->paging.guarded_pages) {
        acorn->paging.guarded_pages = pages;
        map_ram(acorn);
    }
}

void acorn_memory_create(struct acorn *acorn)
{
    acorn->own.bus.memory = memory_alloc(sizeof(struct m6502_memory) + STORE_END);
    map_ram(acorn);
    map(acorn, ACORN_OS_START, ACORN_DEVICES_START);
    map(acorn, ACORN_DEVICES_START, ACORN_ADDRESS_END + M6502_PAGE_SIZE);
}

void acorn_memory_visit(struct acorn *acorn, unsigned old_slots, struct state_visitor *visitor)
{
    struct m6502_memory *memory = acorn->own.bus.memory;
    state_visit(visitor, memory, sizeof *memory + ACORN_RAM_SIZE);
    if (acorn->machine.target == TARGET_MASTER) {
        state_visit(visitor, &memory->bytes[STORE_PRIVATE_RAM], ACORN_RAM_SIZE);
    }
    for (int slot = 0; slot < ACORN_SLOT_COUNT; slot++) {
        if (acorn->paging.ram_slots >> slot & 1) {
            state_visit_if_used(visitor, &memory->bytes[STORE_SLOTS + slot * ACORN_ROM_SIZE],
                                ACORN_ROM_SIZE, acorn->paging.selected_slots >> slot & 1,
                                old_slots >> slot & 1);
        }
    }
    if (visitor->is_loading) {
        forget_regions(acorn, 0, ACORN_HAZEL_END);
    }
}

static void notice_vdu_code(struct acorn *acorn, uint16_t pc)
{
    struct acorn_paging *paging = &acorn->paging;
    bool used_shadow = uses_shadow(paging);
    paging->is_in_vdu_code = pc >= ACORN_OS_START && pc < ACORN_HAZEL_END && !is_hazel(paging, pc);
    if (uses_shadow(paging) != used_shadow) {
        acorn->machine.map_version++;
        forget_regions(acorn, 0, ACORN_PAGED_START);
        map_ram(acorn);
    }
}

/*
 * Whether a region ends here. Leaving a region ends the fast path, and programs call across some of
 * these addresses all the time, so they are edges only when the paging makes them so.
 */
static bool is_edge(const struct acorn *acorn, unsigned address)
{
    switch (address) {
    case ACORN_SHADOW_START:
        return uses_shadow(&acorn->paging);
    case ACORN_ANDY_END:
        return acorn->paging.romsel & ROMSEL_ANDY;
    case ACORN_HAZEL_END:
        return acorn->machine.target == TARGET_MASTER;
    default:
        return true;
    }
}

static struct m6502_code find_edges(const struct acorn *acorn, uint16_t pc)
{
    static const unsigned edges[] = {
        ACORN_SHADOW_START, ACORN_PAGED_START,   ACORN_ANDY_END,    ACORN_OS_START,
        ACORN_HAZEL_END,    ACORN_DEVICES_START, ACORN_DEVICES_END, ACORN_ADDRESS_END,
    };
    struct m6502_code code = {0};
    for (size_t i = 0; code.end <= pc; i++) {
        if (is_edge(acorn, edges[i])) {
            code.start = code.end;
            code.end = edges[i];
        }
    }
    return code;
}

static __attribute__((flatten, noinline)) void
describe_region(const struct acorn *acorn, uint16_t pc, struct acorn_region *region)
{
    region->code = find_edges(acorn, pc);
    bool is_rom = !acorn_is_ram(acorn, pc) && !acorn_is_device(acorn, pc);
    region->first_index = acorn_locate(acorn, pc) - pc;
    region->code.address_zero = &acorn->own.bus.memory->bytes[region->first_index];
    region->is_ram = acorn_is_ram(acorn, pc);
    region->is_stand_in = is_rom && !acorn->has_real_roms;
    region->is_plain = region->is_ram || (is_rom && !acorn_has_slow_ram(acorn));
}

void acorn_find_region(struct acorn *acorn)
{
    uint16_t pc = acorn->cpu.pc;
    if (acorn->machine.target == TARGET_MASTER) {
        notice_vdu_code(acorn, pc);
    }
    struct acorn_region *regions = acorn->own.regions;
    struct acorn_region *region =
        pc < ACORN_DEVICES_START ? &regions[pc / CACHED_SIZE] : &regions[ACORN_CACHED_REGIONS];
    if (pc < region->code.start || pc >= region->code.end) {
        describe_region(acorn, pc, region);
    }
    acorn->region = *region;
}
