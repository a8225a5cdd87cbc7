#include "sim/acorn/standin/screen.h"

#include "sim/acorn/standin/costs.h"
#include "sim/chips/font.h"

enum { CRTC_MODE_REGISTERS = CRTC_CURSOR_END + 1 };
enum { ULA_FLASH = 0x01, COLOUR_FLASHES = 0x08, PALETTE_SIZE = 16 };

static const struct vdu_mode modes[] = {
    /* columns, rows, bits per pixel, has graphics, memory map, ULA control */
    {80, 32, 1, true, 0, 0x9C},  /* 0 */
    {40, 32, 2, true, 0, 0xD8},  /* 1 */
    {20, 32, 4, true, 0, 0xF4},  /* 2 */
    {80, 25, 1, false, 1, 0x9C}, /* 3 */
    {40, 32, 1, true, 2, 0x88},  /* 4 */
    {20, 32, 2, true, 2, 0xC4},  /* 5 */
    {40, 25, 1, false, 3, 0x88}, /* 6 */
    {40, 25, 0, false, 4, 0x4B}, /* 7 */
};

static const struct screen_memory {
    uint16_t start;
    uint8_t wrap_latch; /* bits 4 and 5 of the addressable latch */
    uint8_t crtc[CRTC_MODE_REGISTERS];
} memory_maps[] = {
    {0x3000, 2, {127, 80, 98, 0x28, 38, 0, 32, 34, 1, 7, 0x67, 8}},
    {0x4000, 0, {127, 80, 98, 0x28, 30, 2, 25, 27, 1, 9, 0x67, 9}},
    {0x5800, 3, {63, 40, 49, 0x24, 38, 0, 32, 34, 1, 7, 0x67, 8}},
    {0x6000, 1, {63, 40, 49, 0x24, 30, 2, 25, 27, 1, 9, 0x67, 9}},
    {0x7C00, 2, {63, 40, 51, 0x24, 30, 2, 25, 27, 0x93, 18, 0x72, 19}},
};

const struct vdu_mode *screen_mode(const struct os_call *call, uint8_t number)
{
    number &= 7;
    return &modes[number == TELETEXT_MODE && os_is_electron(call) ? 6 : number];
}

const struct vdu_mode *screen_current_mode(const struct os_call *call)
{
    return screen_mode(call, call->ram[VAR_MODE]);
}

uint16_t screen_mode_start(const struct vdu_mode *mode)
{
    return memory_maps[mode->memory_map].start;
}

static void write_crtc_plainly(struct os_call *call, uint8_t number, uint8_t value)
{
    if (!os_is_electron(call)) {
        os_write(call, CRTC_SELECT, number);
        os_write(call, CRTC_DATA, value);
    }
}

void screen_write_crtc(struct os_call *call, uint8_t number, uint8_t value)
{
    if (number == CRTC_VSYNC_ROW) {
        value += call->ram[VAR_TV_SHIFT] + 1;
    } else if (number == CRTC_MODE && value < 0x80) {
        value ^= call->ram[VAR_TV_INTERLACE_OFF];
    } else if (number == CRTC_CURSOR_START) {
        call->ram[VAR_CURSOR_START] = value;
        if (call->ram[VAR_VDU_STATUS] & VDU_TEXT_AT_GRAPHICS) {
            return;
        }
    }
    write_crtc_plainly(call, number, value);
}

static void write_crtc_address(struct os_call *call, uint8_t number, uint16_t address)
{
    enum { TELETEXT_OFFSET = 0x7400, TELETEXT_BIT = 0x2000 }; /* &7C00 becomes &2800 */

    uint16_t value = screen_is_teletext(call) ? (address - TELETEXT_OFFSET) ^ TELETEXT_BIT
                                              : address / GLYPH_SIZE;
    write_crtc_plainly(call, number, value >> 8);
    write_crtc_plainly(call, number + 1, value & 0xFF);
}

void screen_set_top(struct os_call *call, uint16_t address)
{
    os_set_word(call, VAR_SCREEN_TOP, address);
    write_crtc_address(call, CRTC_START_HIGH, address);
    if (os_is_electron(call)) {
        os_write(call, ELECTRON_SCREEN_LOW, address >> 1 & 0xE0);
        os_write(call, ELECTRON_SCREEN_HIGH, address >> 9);
    }
}

void screen_set_cursor(struct os_call *call, uint16_t address)
{
    /* The CRTC compares its own count, which goes on past the end of RAM. */
    bool has_wrapped = address < os_word(call, VAR_SCREEN_TOP);
    uint16_t counted = has_wrapped ? address + (call->ram[VAR_SCREEN_PAGES] << 8) : address;
    os_set_word(call, VAR_CURSOR_POINTER, address);
    os_set_word(call, VAR_CURSOR_ADDRESS, counted);
    write_crtc_address(call, CRTC_CURSOR_HIGH, counted);
}

static int bits_per_pixel(const struct os_call *call)
{
    uint8_t last = call->ram[VAR_LAST_COLOUR];
    if (last > 3) {
        return 4;
    }
    return last > 1 ? 2 : 1;
}

/* The logical colour that an entry of the hardware's palette shows in this mode. */
static int logical_colour(const struct os_call *call, int entry)
{
    switch (call->ram[VAR_LAST_COLOUR] & 0x0F) {
    case 1:
        return entry >> 3;
    case 3:
        return (entry >> 2 & 2) | (entry >> 1 & 1);
    default:
        return entry;
    }
}

/* Each pair of the Electron's palette registers holds four entries, and a 0 bit lights a gun. */
static void write_electron_palette(struct os_call *call)
{
    static const uint8_t first_entries[] = {0, 4, 5, 1};
    static const uint8_t entry_offsets[] = {0, 2, 8, 10};

    for (int pair = 0; pair < 4; pair++) {
        unsigned lit = 0;
        for (int i = 0; i < 4; i++) {
            int entry = first_entries[pair] + entry_offsets[i];
            uint8_t colour = call->ram[VAR_PALETTE + logical_colour(call, entry)];
            if (colour & COLOUR_FLASHES && call->ram[VAR_ULA_CONTROL] & ULA_FLASH) {
                colour ^= WHITE;
            }
            lit |= (colour & 1) << (8 + i);
            lit |= (colour >> 1 & 1) << (i < 2 ? 12 + i : i);
            lit |= (colour >> 2 & 1) << (4 + i);
        }
        os_write_number(call, ELECTRON_PALETTE + 2 * pair, 2, ~lit);
    }
}

void screen_write_ula_control(struct os_call *call, uint8_t value)
{
    call->ram[VAR_ULA_CONTROL] = value;
    if (!os_is_electron(call)) {
        os_write(call, ULA_CONTROL, value);
    }
}

void screen_write_ula_palette(struct os_call *call, uint8_t value)
{
    call->ram[VAR_ULA_PALETTE] = value ^ WHITE;
    if (!os_is_electron(call)) {
        os_write(call, ULA_PALETTE, value ^ WHITE);
    }
}

void screen_set_palette(struct os_call *call, uint8_t logical, uint8_t physical)
{
    logical &= call->ram[VAR_LAST_COLOUR] & 0x0F;
    physical &= 0x0F;
    call->ram[VAR_PALETTE + logical] = physical;
    cost_charge(call, COST_LOGICAL_COLOUR, 1);
    cost_charge(call, COST_PALETTE_ENTRY, PALETTE_SIZE / (call->ram[VAR_LAST_COLOUR] + 1));
    if (os_is_electron(call)) {
        write_electron_palette(call);
        return;
    }
    for (int entry = 0; entry < PALETTE_SIZE; entry++) {
        if (logical_colour(call, entry) == logical) {
            screen_write_ula_palette(call, entry << 4 | physical);
        }
    }
}

void screen_flash(struct os_call *call)
{
    uint8_t *ram = call->ram;
    if (!os_count_down(&ram[VAR_FLASH_COUNTDOWN])) {
        return;
    }
    bool was_space = ram[VAR_ULA_CONTROL] & ULA_FLASH;
    ram[VAR_FLASH_COUNTDOWN] = ram[was_space ? VAR_FLASH_MARK : VAR_FLASH_SPACE];
    screen_write_ula_control(call, ram[VAR_ULA_CONTROL] ^ ULA_FLASH);
    if (!os_is_electron(call)) {
        return;
    }
    /* Programs set the Electron's palette directly, so it is left alone unless it must change. */
    for (int logical = 0; logical <= (ram[VAR_LAST_COLOUR] & 0x0F); logical++) {
        if (ram[VAR_PALETTE + logical] & COLOUR_FLASHES) {
            write_electron_palette(call);
            return;
        }
    }
}

static void select_shadow(struct os_call *call, uint8_t number)
{
    bool is_shadow = number & SHADOW_MODE || !call->ram[VAR_SHADOW_DISABLED];
    os_set_bits(&call->ram[VAR_VDU_STATUS], VDU_IS_SHADOW, is_shadow);
    os_set_acccon(call, ACCCON_DISPLAY_SHADOW | ACCCON_VDU_SHADOW, is_shadow);
    call->ram[VAR_VDU_BANK] = 0;
    call->ram[VAR_DISPLAY_BANK] = 0;
}

static void set_mode_variables(struct os_call *call, const struct vdu_mode *mode)
{
    uint8_t *ram = call->ram;
    int bits = mode->bits_per_pixel;
    uint16_t start = screen_mode_start(mode);
    ram[VAR_MODE] = mode - modes;
    ram[VAR_MEMORY_MAP] = mode->memory_map;
    ram[VAR_SCREEN_PAGE] = start >> 8;
    ram[VAR_SCREEN_PAGES] = (RAM_END - start) >> 8;
    ram[VAR_CHARACTER_BYTES] = bits ? bits * GLYPH_SIZE : 1;
    os_set_word(call, VAR_ROW_BYTES, mode->columns * ram[VAR_CHARACTER_BYTES]);
    ram[VAR_LAST_COLOUR] = (1 << bits) - 1;
    ram[VAR_LAST_PIXEL] = bits && mode->has_graphics ? 8 / bits - 1 : 0;
    ram[VAR_LEFT_PIXEL_MASK] = screen_pixel_mask(call, 0);
    ram[VAR_RIGHT_PIXEL_MASK] = screen_pixel_mask(call, bits ? 8 / bits - 1 : 7);
}

void screen_select_mode(struct os_call *call, uint8_t number)
{
    enum { ELECTRON_MODE_BITS = 0x38, ELECTRON_MODE_SHIFT = 3 };

    const struct vdu_mode *mode = screen_mode(call, number);
    const struct screen_memory *map = &memory_maps[mode->memory_map];
    call->ram[VAR_VDU_STATUS] = 0;
    set_mode_variables(call, mode);
    if (os_is_master(call)) {
        select_shadow(call, number);
    }
    if (os_is_electron(call)) {
        uint8_t *control = &call->ram[VAR_ELECTRON_CONTROL];
        *control = (*control & ~ELECTRON_MODE_BITS) | call->ram[VAR_MODE] << ELECTRON_MODE_SHIFT;
        os_write(call, ELECTRON_CONTROL, *control);
    } else {
        os_set_latch(call, LATCH_WRAP + 1, map->wrap_latch & 2);
        os_set_latch(call, LATCH_WRAP, map->wrap_latch & 1);
    }
    screen_write_ula_control(call, mode->ula_control);
    call->ram[VAR_FLASH_COUNTDOWN] = call->ram[VAR_FLASH_MARK];
    for (int i = CRTC_MODE_REGISTERS - 1; i >= 0; i--) {
        screen_write_crtc(call, i, map->crtc[i]);
    }
    screen_set_top(call, map->start);
}

uint16_t screen_wrap(const struct os_call *call, int address)
{
    return address >= RAM_END ? address - (call->ram[VAR_SCREEN_PAGES] << 8) : address;
}

uint16_t screen_cell(const struct os_call *call, int column, int row)
{
    uint16_t offset = row * os_word(call, VAR_ROW_BYTES) + column * call->ram[VAR_CHARACTER_BYTES];
    return screen_wrap(call, os_word(call, VAR_SCREEN_TOP) + offset);
}

/* A byte holds its pixels' high bits together, then their next bits, and so on. */
uint8_t screen_solid_byte(const struct os_call *call, uint8_t colour)
{
    int bits = bits_per_pixel(call);
    int pixels = 8 / bits;
    uint8_t byte = 0;
    for (int bit = 0; bit < bits; bit++) {
        if (colour >> bit & 1) {
            byte |= ((1 << pixels) - 1) << (bit * pixels);
        }
    }
    return byte;
}

uint8_t screen_pixel_mask(const struct os_call *call, int pixel)
{
    static const uint8_t leftmost[] = {[1] = 0x80, [2] = 0x88, [4] = 0xAA};
    return leftmost[bits_per_pixel(call)] >> pixel;
}

bool screen_open(struct os_call *call)
{
    if (!os_is_master(call)) {
        return false;
    }
    uint8_t acccon = os_read(call, ACCCON);
    bool must_switch = acccon & ACCCON_VDU_SHADOW && !(acccon & ACCCON_CPU_SHADOW);
    if (must_switch) {
        os_set_acccon(call, ACCCON_CPU_SHADOW, true);
    }
    return must_switch;
}

void screen_close(struct os_call *call, bool opened)
{
    if (opened) {
        os_set_acccon(call, ACCCON_CPU_SHADOW, false);
    }
}

uint8_t screen_default_glyph_row(int character, int row)
{
    if (character > OS_DELETE) {
        return 0;
    }
    if (character == OS_DELETE) {
        return 0xFF;
    }
    return font_row(character == '`' ? FONT_POUND : character, row);
}

enum { GLYPHS_PER_PAGE = 32, FONT_PAGES = 7, USER_GLYPH_FLAGS = 0x0F };

static uint16_t built_in_address(const struct os_call *call, uint8_t character)
{
    return (os_is_master(call) ? MASTER_FONT : ROM_FONT) + (character - ' ') * GLYPH_SIZE;
}

static void page_font(struct os_call *call, bool is_wanted)
{
    if (os_is_master(call)) {
        os_page_in(call, call->ram[VAR_PAGED_ROM] | (is_wanted ? ROM_SELECT_PRIVATE_RAM : 0));
    }
}

void screen_reset_font(struct os_call *call, int extra_pages)
{
    /* The order in which OSBYTE 20 gives groups of characters a page of their own. */
    static const uint8_t exploded_groups[FONT_PAGES - 1] = {5, 6, 7, 1, 2, 3};

    if (os_is_master(call)) {
        page_font(call, true);
        for (int character = ' '; character <= OS_DELETE; character++) {
            for (int row = 0; row < GLYPH_SIZE; row++) {
                os_write(call, built_in_address(call, character) + row,
                         screen_default_glyph_row(character, row));
            }
        }
        page_font(call, false);
        return;
    }
    uint8_t *ram = call->ram;
    ram[VAR_FONT_FLAGS] = USER_GLYPH_FLAGS;
    for (int group = 1; group <= FONT_PAGES; group++) {
        ram[VAR_FONT_FLAGS + group] = USER_FONT >> 8;
    }
    ram[VAR_FONT_EXPLOSION] = extra_pages;
    ram[VAR_OSHWM] = ram[VAR_FIRST_OSHWM];
    for (int i = 0; i < extra_pages && i < FONT_PAGES - 1; i++) {
        ram[VAR_FONT_FLAGS + exploded_groups[i]] = ram[VAR_OSHWM]++;
    }
}

static uint16_t glyph_address(const struct os_call *call, uint8_t character)
{
    int group = character / GLYPHS_PER_PAGE;
    if (os_is_master(call) || !(call->ram[VAR_FONT_FLAGS] & 0x80 >> group)) {
        return built_in_address(call, character);
    }
    return call->ram[VAR_FONT_FLAGS + group] << 8 | character % GLYPHS_PER_PAGE * GLYPH_SIZE;
}

void screen_read_glyph(struct os_call *call, uint8_t character, uint8_t rows[GLYPH_SIZE])
{
    uint16_t address = glyph_address(call, character);
    page_font(call, true);
    for (int row = 0; row < GLYPH_SIZE; row++) {
        rows[row] = os_read(call, address + row);
    }
    page_font(call, false);
}

/* The first change to a group of characters copies all of the group to its page of RAM. */
static void move_group_to_ram(struct os_call *call, int group)
{
    uint8_t flag = 0x80 >> group;
    if (call->ram[VAR_FONT_FLAGS] & flag) {
        return;
    }
    uint8_t first = group * GLYPHS_PER_PAGE;
    uint16_t from = glyph_address(call, first);
    call->ram[VAR_FONT_FLAGS] |= flag;
    uint16_t to = glyph_address(call, first);
    for (int i = 0; i < GLYPHS_PER_PAGE * GLYPH_SIZE; i++) {
        os_write(call, to + i, os_read(call, from + i));
    }
}

void screen_define_glyph(struct os_call *call, uint8_t character, const uint8_t rows[GLYPH_SIZE])
{
    if (!os_is_master(call)) {
        move_group_to_ram(call, character / GLYPHS_PER_PAGE);
    }
    uint16_t address = glyph_address(call, character);
    page_font(call, true);
    for (int row = 0; row < GLYPH_SIZE; row++) {
        os_write(call, address + row, rows[row]);
    }
    page_font(call, false);
}
