#include "base/extremes.h"
#include "sim/sam/board.h"

#include <string.h>

enum { SECTION_A, SECTION_B, SECTION_C, SECTION_D };

static const uint8_t no_stops[ADDRESS_COUNT] = {0};
static const uint8_t all_stops[ADDRESS_COUNT] = {[0 ... ADDRESS_COUNT - 1] = OUTCOME_ANY};

static const uint8_t *ram_stops(const struct sam *sam)
{
    if (sam->state.is_in_rom) {
        return all_stops;
    }
    if (!sam->machine.has_entered) {
        return sam->entry_stops;
    }
    return sam->machine.breakpoints ? sam->machine.breakpoints : no_stops;
}

static bool is_protected(const struct sam *sam, int section)
{
    return section == SECTION_A && (sam->state.lmpr & LMPR_PROTECT);
}

static bool is_being_drawn(const struct sam *sam, int32_t offset)
{
    uint8_t vmpr = sam->state.video.vmpr;
    uint32_t size = sam_mode_has_attributes(sam_mode(vmpr)) ? SAM_PAGE_SIZE : 2 * SAM_PAGE_SIZE;
    return sam->is_drawing && offset - sam_screen_start(vmpr) < size;
}

static bool is_watched(const struct sam *sam, int section)
{
    const struct machine_observer *observer = &sam->machine.observer;
    return observer->write && !(observer->unwatched_quarters >> section & 1);
}

static uint8_t *section_base(struct sam *sam, int section, size_t start)
{
    return &sam->memory.whole[start - section * SAM_PAGE_SIZE];
}

static void map_ram(struct sam *sam, int section, int32_t offset)
{
    struct sam_map *map = &sam->map;
    const uint8_t *page = sam_dirty_ram(sam, offset, SAM_PAGE_SIZE);
    uint8_t *base = section_base(sam, section, page - sam->memory.whole);
    bool is_slow =
        is_protected(sam, section) || is_being_drawn(sam, offset) || is_watched(sam, section);
    map->read[section] = base;
    map->write[section] = is_slow ? NULL : base;
    map->stop_masks[section] = ram_stops(sam);
    map->ram_masks[section] = offset < SAM_RAM_SIZE ? UINT32_MAX : 0;
    map->starts[section] = offset;
}

static void map_rom(struct sam *sam, int section, size_t start)
{
    struct sam_map *map = &sam->map;
    map->read[section] = section_base(sam, section, start);
    map->write[section] = NULL;
    map->stop_masks[section] = sam->state.is_in_rom ? sam->rom_stops : all_stops;
    map->ram_masks[section] = 0;
    map->starts[section] = -1;
}

static void map_page(struct sam *sam, int section, int page)
{
    map_ram(sam, section, (page & SAM_PAGE_MASK) * SAM_PAGE_SIZE);
}

static void map_external_page(struct sam *sam, int section)
{
    int page = sam->state.external_pages[section - SECTION_C];
    if (page < SAM_EXTERNAL_PAGES) {
        map_ram(sam, section, SAM_RAM_SIZE + page * SAM_PAGE_SIZE);
        return;
    }
    if (!sam->memory.open_bus[0]) { /* few programs ever see it */
        memset(sam->memory.open_bus, 0xFF, sizeof sam->memory.open_bus);
    }
    map_rom(sam, section, offsetof(union sam_memory, open_bus));
}

void sam_map_memory(struct sam *sam)
{
    uint8_t lmpr = sam->state.lmpr;
    uint8_t hmpr = sam->state.hmpr;
    if (lmpr & LMPR_RAM_0) {
        map_page(sam, SECTION_A, lmpr);
    } else {
        map_rom(sam, SECTION_A, offsetof(union sam_memory, rom_0));
    }
    map_page(sam, SECTION_B, lmpr + 1);
    if (hmpr & HMPR_EXTERNAL) {
        map_external_page(sam, SECTION_C);
        map_external_page(sam, SECTION_D);
    } else if (lmpr & LMPR_ROM_1) {
        map_page(sam, SECTION_C, hmpr);
        map_rom(sam, SECTION_D, offsetof(union sam_memory, rom_1));
    } else {
        map_page(sam, SECTION_C, hmpr);
        map_page(sam, SECTION_D, hmpr + 1);
    }
    sam->map.span_end = 0;
}

void sam_visit_ram(struct sam *sam, uint64_t old_dirty, struct state_visitor *visitor)
{
    uint64_t dirty = sam->state.dirty_ram;
    for (size_t start = 0; dirty | old_dirty; start += SAM_DIRTY_SIZE) {
        state_visit_if_used(visitor, &sam->memory.ram[start], SAM_DIRTY_SIZE, dirty & 1,
                            old_dirty & 1);
        dirty >>= 1;
        old_dirty >>= 1;
    }
}

void sam_report_write(struct sam *sam, uint16_t address, uint8_t value, const char *video_register)
{
    const struct machine_observer *observer = &sam->machine.observer;
    if (observer->write) {
        struct machine_write write = {
            .cycle = sam_cycle(sam),
            .pc = sam->state.last_pc,
            .address = address,
            .value = value,
            .beam = sam_beam(sam),
            .video_register = video_register,
        };
        observer->write(observer->context, &write);
    }
}

void sam_store(struct sam *sam, int32_t physical, uint8_t value)
{
    if (is_being_drawn(sam, physical)) {
        sam_canvas_before_write(&sam->canvas, physical, sam->state.time);
    }
    if (sam->trap != SAM_NO_TRAP) {
        machine_report_load(&sam->machine, physical, 1);
    }
    *sam_dirty_ram(sam, physical, 1) = value;
}

void sam_write_slowly(struct sam *sam, uint16_t address, uint8_t value)
{
    const struct machine_observer *observer = &sam->machine.observer;
    if (observer->write && (!observer->watched || observer->watched[address])) {
        sam_report_write(sam, address, value, NULL);
    }
    int32_t physical = sam_physical(sam, address);
    if (physical >= 0 && !is_protected(sam, address / SAM_PAGE_SIZE)) {
        sam_store(sam, physical, value);
    }
}

static void write_in_page(struct sam *sam, uint32_t physical, const uint8_t *bytes, size_t length)
{
    enum { PAGE_0_IN_SECTION_B = 0x1F };
    if (!sam->machine.observer.write && !sam->is_drawing) {
        machine_report_load(&sam->machine, (int32_t)physical, length);
        memcpy(sam_dirty_ram(sam, physical, length), bytes, length);
        return;
    }
    uint8_t lmpr = sam->state.lmpr;
    uint8_t hmpr = sam->state.hmpr;
    struct sam_entry start = sam_boot_entry(physical);
    sam->state.lmpr = PAGE_0_IN_SECTION_B;
    sam->state.hmpr = start.hmpr;
    sam_map_memory(sam);
    for (size_t i = 0; i < length; i++) {
        sam_write_slowly(sam, start.pc + i, bytes[i]);
    }
    sam->state.lmpr = lmpr;
    sam->state.hmpr = hmpr;
    sam_map_memory(sam);
}

void sam_write_pages(struct sam *sam, uint32_t physical, const uint8_t *bytes, size_t length)
{
    while (length > 0) {
        physical %= SAM_RAM_SIZE;
        size_t part = smaller(length, SAM_PAGE_SIZE - physical % SAM_PAGE_SIZE);
        write_in_page(sam, physical, bytes, part);
        physical += part;
        bytes += part;
        length -= part;
    }
}
