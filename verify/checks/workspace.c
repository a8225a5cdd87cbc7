/*
 * The stand-in OS keeps some of its state outside the machine, so it may work where the real one
 * would not. These tables say what the real OS and DFS rely on, and serve with real ROMs as well.
 */
#include "verify/checks/workspace.h"

#include "disk/sam_boot.h"
#include "firmware/sam_rom.h"
#include "verify/checks/assembled.h"
#include "verify/checks/interrupt.h"
#include "verify/source/code.h"

enum { VECTORS = 0x200, VECTORS_END = 0x236 };

static const struct region {
    uint16_t first;
    uint16_t last;
    unsigned needs;
    bool is_published; /* so a plain store to it is meant */
    bool is_for_model_b;
    const char *owner;
} regions[] = {
    {0x00D0, 0x00D9, NEED_CURSOR, true, false, "the VDU driver"},
    {0x00E0, 0x00E1, NEED_WINDOW, true, true, "the VDU driver"},
    {0x00FF, 0x00FF, NEED_FILES, true, false, "the OS"},
    {0x0240, 0x02E8, NEED_OS, true, false, "the OS"},
    {0x0300, 0x0307, NEED_GRAPHICS, true, false, "the VDU driver"},
    {0x0308, 0x030B, NEED_WINDOW, true, false, "the VDU driver"},
    {0x030C, 0x0317, NEED_GRAPHICS, true, false, "the VDU driver"},
    {0x0318, 0x0319, NEED_CURSOR, true, false, "the VDU driver"},
    {0x034A, 0x036E, NEED_WINDOW | NEED_GRAPHICS, true, false, "the VDU driver"},
    {0x0804, 0x083F, NEED_SOUND, true, false, "the sound system"},
    {0x0DBA, 0x0DCE, NEED_FILES | NEED_CHANNEL, true, true, "the filing system"},
    {0x0DF0, 0x0DFF, NEED_FILES | NEED_CHANNEL, true, true, "the filing system"},
    {0x0E00, 0x0FFF, NEED_FILES, false, true, "the filing system"},
    {0x1000, 0x10FF, NEED_FILES | NEED_CHANNEL, false, true, "the filing system"},
    {0x1100, 0x11FF, NEED_CHANNEL, false, true, "an open file"},
    {0x1300, 0x13FF, NEED_CHANNEL, false, true, "an open file"},
};

struct range {
    uint32_t first;
    uint32_t last;
};

/* Published tables, which programs index: clocks, ROM types, events, buffers, fonts and so on. */
static const struct range tables[] = {
    {0x200, 0x235}, {0x251, 0x253}, {0x26D, 0x274}, {0x292, 0x2A0}, {0x2A1, 0x2B0},
    {0x2BF, 0x2C8}, {0x2CF, 0x2E9}, {0x350, 0x351}, {0x357, 0x35C}, {0x368, 0x36E},
    {0x36F, 0x37E}, {0xD9F, 0xDEF}, {0xDF0, 0xDFF},
};

/*
 * Variables that programs set on purpose, by name, and may then read back: the colour masks, the
 * copies of the video ULA, flashing, ESCAPE and BREAK, the cursor, the screen's layout and so on.
 */
static const struct range shared_variables[] = {
    {0x0D2, 0x0D3}, {0x0FF, 0x0FF}, {0x240, 0x240}, {0x248, 0x249}, {0x24B, 0x24B}, {0x251, 0x255},
    {0x257, 0x25A}, {0x262, 0x266}, {0x26A, 0x26A}, {0x275, 0x279}, {0x27C, 0x27C}, {0x287, 0x289},
    {0x28F, 0x2B0}, {0x2CF, 0x2E9}, {0x318, 0x319}, {0x34E, 0x34E}, {0x350, 0x35C}, {0x35F, 0x36E},
};

/* What calls overwrite, as measured on OS 1.20 with the 1770 DFS and on MOS 3.20. */
static const struct scratch {
    struct range range;
    unsigned needs;
    const char *user;
} scratches[] = {
    {{0x0A0, 0x0A7}, NEED_DISK, "the filing system"},
    {{0x0B0, 0x0B7}, NEED_DISK, "the filing system"},
    {{0x0BA, 0x0C3}, NEED_DISK, "the filing system"},
    {{0x0C5, 0x0CD}, NEED_DISK, "the filing system"},
    {{0x0D0, 0x0D0}, NEED_MODE, "the VDU driver"},
    {{0x0D4, 0x0D7}, NEED_GRAPHICS, "the VDU driver"},
    {{0x0D8, 0x0D9}, NEED_WINDOW | NEED_MODE, "the VDU driver"},
    {{0x0DA, 0x0DA}, NEED_FONT | NEED_GRAPHICS | NEED_MODE, "the VDU driver"},
    {{0x0DB, 0x0DD}, NEED_GRAPHICS, "the VDU driver"},
    {{0x0DE, 0x0DF}, NEED_FONT, "the VDU driver"},
    {{0x0E4, 0x0E5}, NEED_COMMAND | NEED_DISK, "the OS"},
    {{0x0E6, 0x0E6}, NEED_COMMAND | NEED_KEY, "the OS"},
    {{0x0EB, 0x0EB}, NEED_KEY, "the OS"},
    {{0x0EF, 0x0F1}, NEED_ARGUMENTS | NEED_DISK, "OSBYTE and OSWORD"},
    {{0x0F2, 0x0F3}, NEED_COMMAND | NEED_DISK, "the OS"},
    {{0x0FA, 0x0FA}, NEED_SOUND | NEED_MODE | NEED_DISK, "the OS"},
    {{0x0FB, 0x0FB}, NEED_ARGUMENTS | NEED_MODE | NEED_DISK, "the OS"},
    {{0x0FC, 0x0FC}, NEED_INTERRUPT, "every interrupt"},
    {{0x300, 0x317}, NEED_MODE, "the VDU driver"},
    {{0x31A, 0x32F}, NEED_GRAPHICS | NEED_MODE, "the VDU driver"},
    {{0xD00, 0xD5D}, NEED_DISK, "the filing system"},
};

/* By physical address. The tape's and the printer's buffers are left out. */
static const struct range set_by_acorn_os[] = {{0x00BC, 0x00FF}, {0x01C0, 0x037F},
                                               {0x03B2, 0x03FF}, {0x0800, 0x087F},
                                               {0x08C0, 0x08FF}, {0x0D00, 0x0DFF}};
enum { SAM_BASIC_SCREEN = (SAM_PAGES - 2) * SAM_PAGE_SIZE };
static const struct range set_by_sam_rom[] = {
    {SAM_DOS_VARIABLES, SAM_DOS_VARIABLES + 7}, /* the stand-in DOS's variables */
    {0x0000, 0x1CFF},                           /* the stack and the system variables */
    {SAM_BASIC_SCREEN, SAM_BASIC_SCREEN + 2 * SAM_PAGE_SIZE - 1}};

enum damage { DAMAGE_NONE, DAMAGE_BY_PLAIN_STORE, DAMAGE_CERTAIN };

/* What the program's instructions have done with a byte, by its address. */
enum use {
    USE_NONE,
    USE_READ_FIRST, /* so the program knows that it is the OS's */
    USE_WRITTEN_FIRST,
    USE_AS_VARIABLE, /* it is written and read back, or is counted in */
};

static void mark(struct sanitizer *sanitizer, struct range range, shadow_t marks)
{
    for (uint32_t physical = range.first; physical <= range.last; physical++) {
        shadow_t *cell = &sanitizer->memory.cells[physical];
        shadow_memory_put(&sanitizer->memory, cell, *cell | marks);
    }
}

static bool is_in(struct range range, uint32_t address)
{
    return address >= range.first && address <= range.last;
}

static bool is_in_any(const struct range *ranges, size_t count, uint32_t address)
{
    for (size_t i = 0; i < count; i++) {
        if (is_in(ranges[i], address)) {
            return true;
        }
    }
    return false;
}

/* Programs look for a ROM's header in every bank. The Master's OS keeps state in ANDY and HAZEL. */
bool workspace_is_preset(const struct sanitizer *sanitizer, int32_t physical)
{
    enum { PAGED_START = 0x8000, BANK_SIZE = 0x4000, HEADER_SIZE = 0x20 };
    if (sanitizer->is_z80) {
        return is_in_any(set_by_sam_rom, COUNT_OF(set_by_sam_rom), physical);
    }
    const struct ram_area *area = machine_area(sanitizer->machine, physical);
    return area && area->address >= PAGED_START &&
           (area->size != BANK_SIZE || physical < area->physical + HEADER_SIZE);
}

void workspace_mark_preset(struct sanitizer *sanitizer, int32_t physical)
{
    int32_t first = physical - physical % SHADOW_CHUNK_SIZE;
    for (int32_t at = first; at < first + SHADOW_CHUNK_SIZE; at++) {
        if (!(sanitizer->memory.cells[at] & SHADOW_WRITTEN) && workspace_is_preset(sanitizer, at)) {
            mark(sanitizer, (struct range){at, at}, SHADOW_SET);
        }
    }
}

static bool applies(const struct sanitizer *sanitizer, const struct region *region)
{
    return !region->is_for_model_b || sanitizer->machine->target == TARGET_BBC;
}

void workspace_mark_at_power_on(struct sanitizer *sanitizer)
{
    if (sanitizer->is_z80) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(set_by_acorn_os); i++) {
        mark(sanitizer, set_by_acorn_os[i], SHADOW_SET);
    }
    if (!(sanitizer->checks >> CHECK_WORKSPACE & 1)) {
        return;
    }
    mark(sanitizer, (struct range){VECTORS, VECTORS_END - 1}, SHADOW_GUARDED);
    for (const struct region *region = regions; region < regions + COUNT_OF(regions); region++) {
        if (applies(sanitizer, region)) {
            mark(sanitizer, (struct range){region->first, region->last}, SHADOW_GUARDED);
        }
    }
}

static void find_own_variables(struct sanitizer *sanitizer)
{
    struct own_variables *own = &sanitizer->own_variables;
    own->is_known = true;
    for (int address = 0; address < BASIC_VARIABLES_END; address++) {
        struct location location = location_now(sanitizer->map, address);
        if (!location.line && assembled_has_label(sanitizer->map, location, 1)) {
            own->addresses[own->count++] = address;
        }
    }
}

/* A variable is not set by the value that BASIC happened to leave in its place. */
void workspace_mark_at_entry(struct sanitizer *sanitizer)
{
    const struct own_variables *own = &sanitizer->own_variables;
    if (!own->is_known && !sanitizer->is_z80 && sanitizer->consults_source) {
        find_own_variables(sanitizer);
    }
    for (int i = 0; i < own->count; i++) {
        shadow_t *cell = cell_at(sanitizer, own->addresses[i]);
        bool is_set_by_test = (*cell & (SHADOW_WRITTEN | SHADOW_BOOTED)) == SHADOW_WRITTEN;
        if (!is_set_by_test) {
            shadow_memory_put(&sanitizer->memory, cell, SHADOW_LEFT_OVER);
        }
    }
}

static void set_damage(struct workspace_damage *damage, int address, enum damage kind)
{
    damage->counts[address >> 8] += (kind != DAMAGE_NONE) - (damage->kinds[address] != DAMAGE_NONE);
    damage->kinds[address] = kind;
}

static bool is_vector(uint32_t address)
{
    return is_in((struct range){VECTORS, VECTORS_END - 1}, address);
}

static bool stays_in_table(int32_t physical, uint16_t aim)
{
    for (const struct range *table = tables; table < tables + COUNT_OF(tables); table++) {
        if (aim + 1U >= table->first && aim <= table->last && is_in(*table, physical)) {
            return true;
        }
    }
    return false;
}

/*
 * While it loads a file the firmware also writes its own variables, but never so many in a row.
 * The filing system's buffers are left out, as it does fill those.
 */
static bool is_loading_file(struct sanitizer *sanitizer, uint16_t address)
{
    enum { SHORTEST_FILE = 16, FILING_SYSTEM_START = 0xD00 };
    struct workspace_damage *damage = &sanitizer->damage;
    const struct interrupted *interrupted = interrupt_innermost(sanitizer);
    if (!(sanitizer->state.call_needs & NEED_DISK) || (interrupted && !interrupted->is_nmi) ||
        address < VECTORS_END || address >= FILING_SYSTEM_START) {
        return false;
    }
    sanitizer->has_damage = true;
    damage->load_length = address == damage->load_end ? damage->load_length + 1 : 1;
    damage->load_end = address + 1;
    return damage->load_length >= SHORTEST_FILE;
}

void workspace_note_write(struct sanitizer *sanitizer, int32_t physical, shadow_t cell)
{
    const struct sanitizer_state *state = &sanitizer->state;
    struct workspace_damage *damage = &sanitizer->damage;
    if (sanitizer->is_z80 || physical >= WORKSPACE_END) {
        return;
    }
    bool is_stray = shadow_distance(cell) > 0;
    bool is_load = state->is_firmware && is_loading_file(sanitizer, physical);
    bool is_in_table = is_stray && stays_in_table(physical, physical - shadow_tag(cell));
    if ((state->is_firmware && !is_load) || state->excused >> CHECK_WORKSPACE & 1 ||
        (is_in_table && !is_vector(physical))) {
        set_damage(damage, physical, DAMAGE_NONE);
        return;
    }
    if (!damage->kinds[physical]) {
        damage->originals[physical] = sanitizer->machine->ops->ram(sanitizer->machine)[physical];
    }
    sanitizer->has_damage = true;
    bool is_certain = (is_stray && !is_in_table) || is_load;
    set_damage(damage, physical, is_certain ? DAMAGE_CERTAIN : DAMAGE_BY_PLAIN_STORE);
}

static bool is_shared(uint16_t address)
{
    return is_in_any(shared_variables, COUNT_OF(shared_variables), address);
}

static bool is_followed(const struct sanitizer *sanitizer, uint16_t address)
{
    if (is_shared(address)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(scratches); i++) {
        if (is_in(scratches[i].range, address)) {
            return !sanitizer->state.depth || scratches[i].needs != NEED_INTERRUPT;
        }
    }
    return *cell_at(sanitizer, address) & SHADOW_GUARDED;
}

/* Nothing is gained by counting in the OS's variables, and the read may come after the call. */
static enum use first_use(struct sanitizer *sanitizer, uint16_t address, enum access access)
{
    if (access != ACCESS_WRITE) {
        return access == ACCESS_COUNT ? USE_AS_VARIABLE : USE_READ_FIRST;
    }
    bool is_read_later = *cell_at(sanitizer, address) & SHADOW_GUARDED && !is_vector(address) &&
                         assembled_is_read(sanitizer->map, address);
    return is_read_later ? USE_AS_VARIABLE : USE_WRITTEN_FIRST;
}

void workspace_note_access(struct sanitizer *sanitizer, uint16_t address, enum access access)
{
    if (sanitizer->is_z80 || address >= WORKSPACE_END || !is_followed(sanitizer, address)) {
        return;
    }
    uint8_t *use = &sanitizer->damage.uses[address];
    if (*use == USE_NONE) {
        *use = first_use(sanitizer, address, access);
    } else if (*use == USE_WRITTEN_FIRST && access != ACCESS_WRITE) {
        *use = USE_AS_VARIABLE;
    }
    sanitizer->has_damage = true;
}

void workspace_note_table(struct sanitizer *sanitizer, uint16_t base)
{
    enum { LONGEST_TABLE = 256 };
    struct source_map *map = sanitizer->map;
    if (sanitizer->is_z80 || base >= WORKSPACE_END) {
        return;
    }
    uint32_t distance;
    const struct program_symbol *label = source_map_label(map, location_now(map, base), &distance);
    if (!label || distance) {
        return;
    }
    for (int address = base; address < base + LONGEST_TABLE; address++) {
        if (source_map_label(map, location_now(map, address), &distance) != label) {
            break;
        }
        workspace_note_access(sanitizer, address, ACCESS_WRITE);
    }
}

void workspace_mend(struct sanitizer *sanitizer, int first, int last)
{
    for (int address = first; address <= last && sanitizer->has_damage; address++) {
        set_damage(&sanitizer->damage, address, DAMAGE_NONE);
    }
}

/* A plain store to a published variable is meant, unless the program takes it for its own. */
static bool is_damaged(struct sanitizer *sanitizer, bool is_published, uint16_t address)
{
    const struct workspace_damage *damage = &sanitizer->damage;
    if (!damage->kinds[address] || damage->originals[address] == memory_byte(sanitizer, address)) {
        return false;
    }
    if (damage->kinds[address] == DAMAGE_CERTAIN || !is_published) {
        return true;
    }
    const struct program_symbol *symbol = source_map_symbol(sanitizer->map, address);
    if (damage->uses[address] == USE_AS_VARIABLE) {
        return symbol || source_map_symbol(sanitizer->map, address - 1);
    }
    return symbol && symbol->is_label && !is_vector(address) && !is_shared(address);
}

void workspace_raise(struct sanitizer *sanitizer, uint16_t address, int32_t physical,
                     const char *user, const char *owner)
{
    sanitizer_raise_anywhere(sanitizer,
                             (struct alarm){ALARM_WORKSPACE_OVERWRITTEN, .address = address,
                                            .physical = physical, .user = user, .subject = owner});
}

static void check_region(struct sanitizer *sanitizer, const struct region *region, const char *user)
{
    for (int address = region->first; address <= region->last; address++) {
        if (!sanitizer->damage.counts[address >> 8]) {
            address |= UINT8_MAX;
        } else if (is_damaged(sanitizer, region->is_published, address)) {
            workspace_raise(sanitizer, address, address, user, region->owner);
            return;
        }
    }
    workspace_mend(sanitizer, region->first, region->last);
}

static bool is_half_set(struct sanitizer *sanitizer, uint16_t address)
{
    const struct workspace_damage *damage = &sanitizer->damage;
    return damage->kinds[address] && !damage->kinds[address ^ 1] && sanitizer->consults_source &&
           damage->originals[address] != memory_byte(sanitizer, address);
}

/* Programs copy in tables of vectors, but those lead to code. */
static bool is_under_data(struct sanitizer *sanitizer, uint16_t vector, struct location target)
{
    bool is_indexed =
        (*cell_at(sanitizer, vector) | *cell_at(sanitizer, vector + 1)) & SHADOW_STRAY;
    bool is_fill = memory_byte(sanitizer, vector) == memory_byte(sanitizer, vector + 1);
    bool is_empty = !(*cell_at(sanitizer, target.address) & SHADOW_WRITTEN) && !target.byte;
    return is_indexed && target.physical >= 0 && !assembled_starts_instruction(target) &&
           (is_empty || (is_fill && sanitizer->consults_source));
}

/* However it was written, a vector that leads to one of the program's routines is meant. */
static void check_vector(struct sanitizer *sanitizer, uint16_t vector, const char *user)
{
    if (!sanitizer->damage.kinds[vector] && !sanitizer->damage.kinds[vector + 1]) {
        return;
    }
    struct location target = location_now(sanitizer->map, memory_word(sanitizer, vector));
    bool has_label = assembled_has_label(sanitizer->map, target, 0);
    if (has_label && assembled_is_code(target)) {
        workspace_mend(sanitizer, vector, vector + 1);
        return;
    }
    for (int address = vector; address <= vector + 1; address++) {
        if (is_damaged(sanitizer, !is_under_data(sanitizer, vector, target), address)) {
            workspace_raise(sanitizer, address, address, user, "the OS's vectors");
        } else if (is_half_set(sanitizer, address) && !has_label &&
                   !assembled_starts_instruction(target)) {
            workspace_raise(sanitizer, address, address, user,
                            "a vector whose other byte is still the OS's");
        }
    }
}

void workspace_check(struct sanitizer *sanitizer, unsigned needs, uint16_t vector, const char *user)
{
    check_vector(sanitizer, vector, user);
    for (const struct region *region = regions; region < regions + COUNT_OF(regions); region++) {
        if (region->needs & needs && applies(sanitizer, region)) {
            check_region(sanitizer, region, user);
        }
    }
}

static void lose_byte(struct sanitizer *sanitizer, uint16_t address)
{
    if (sanitizer->damage.uses[address] >= USE_WRITTEN_FIRST) {
        shadow_t *cell = &sanitizer->memory.cells[address];
        shadow_memory_put(&sanitizer->memory, cell, *cell | SHADOW_OVERRAN);
        sanitizer->probes.losses += address == sanitizer->probes.physical;
    }
}

/* Every interrupt that the SAM's ROM takes goes through ANYIV. */
void workspace_check_sam_vector(struct sanitizer *sanitizer)
{
    enum { PHYSICAL = SAM_ROM_ANYIV - SAM_PAGE_SIZE, ROM_HANDLER = 0x49 };
    const uint8_t *ram = sanitizer->machine->ops->ram(sanitizer->machine);
    uint16_t target = ram[PHYSICAL] | ram[PHYSICAL + 1] << 8;
    for (int i = 0; i < 2 && target != ROM_HANDLER; i++) {
        shadow_t cell = sanitizer->memory.cells[PHYSICAL + i];
        if (shadow_is_set(cell) && shadow_is_filled(cell) &&
            !assembled_starts_instruction(location_now(sanitizer->map, target))) {
            workspace_raise(sanitizer, SAM_ROM_ANYIV + i, PHYSICAL + i,
                            "the ROM's interrupt handler", "the system variables");
        }
    }
}

void workspace_lose_scratch(struct sanitizer *sanitizer, unsigned needs)
{
    for (size_t i = 0; i < COUNT_OF(scratches) && sanitizer->has_damage; i++) {
        struct range range = scratches[i].range;
        for (uint32_t address = range.first; scratches[i].needs & needs && address <= range.last;
             address++) {
            lose_byte(sanitizer, address);
        }
    }
}

void workspace_read_lost(struct sanitizer *sanitizer, uint16_t address, uint16_t aim)
{
    const struct program_line *line = location_of_step(sanitizer->map, sanitizer->step).line;

    /* An indexed read with no name may be saving the whole page. */
    bool is_indexed =
        code_effects(sanitizer->machine, sanitizer->step->pc).addressing == ADDRESSING_INDEXED;
    bool is_meant =
        assembled_named_symbol(sanitizer->map, line, aim) || (!is_indexed && aim == address);
    for (size_t i = 0; i < COUNT_OF(scratches); i++) {
        if (is_in(scratches[i].range, address) && is_meant) {
            sanitizer_raise(sanitizer, (struct alarm){ALARM_VARIABLE_LOST, .address = address,
                                                      .physical = address, .other = aim,
                                                      .user = scratches[i].user});
        }
    }
}
