/*
 * Watches the user's ROMs for the program's entry, its printed text and its end. It looks only when
 * pc moves to another region or a frame begins, and goes by published addresses.
 */
#include "sim/acorn/board.h"

#include "backends/bbc/bbc_banks.h"
#include "disk/dfs.h"
#include "sim/acorn/standin/workspace.h"

enum {
    OS_DEFAULT_VECTORS = 0xFFB7, /* holds the table's address */
    OSFIND = 0xFFCE,
    OSBGET = 0xFFD7,
    OSWORD = 0xFFF1,
    BRKV = 0x202,
    WRCHV = 0x20E,
    KEY_BUFFER_OUT = 0x2D8,
    KEY_BUFFER_IN = 0x2E1,
    ROM_IS_LANGUAGE = 0x40,
};

/* BASIC's zero page. */
enum {
    BASIC_ERROR_LINE = 0x08,
    BASIC_STATEMENT_PAGE = 0x0C, /* the high byte of the statement being run */
    BASIC_HANDLER_PAGE = 0x17,   /* of ON ERROR's statements; in the ROM if there are none */
    BASIC_PROGRAM_PAGE = 0x18,
};

enum { LOWEST_PROGRAM_PAGE = 0x08, IDLE_BOOT_CYCLES = 3 * ACORN_CYCLES_PER_SECOND };

static const uint8_t *main_ram(const struct acorn *acorn)
{
    return &acorn->own.bus.memory->bytes[STORE_MAIN_RAM];
}

static uint8_t peek(const struct acorn *acorn, uint16_t address)
{
    return acorn->own.bus.memory->bytes[acorn_locate(acorn, address)];
}

static uint16_t peek_word(const struct acorn *acorn, uint16_t address)
{
    return peek(acorn, address) | peek(acorn, address + 1) << 8;
}

/* The word that starts so many bytes above the stack pointer. */
static uint16_t stacked_word(const struct acorn *acorn, int offset)
{
    const uint8_t *stack = main_ram(acorn) + M6502_STACK_PAGE;
    uint8_t low = acorn->cpu.registers.s + offset;
    return stack[low] | stack[(uint8_t)(low + 1)] << 8;
}

void acorn_rom_boot_start(struct acorn *acorn, const struct disk_image *disk)
{
    uint16_t default_vectors = peek_word(acorn, OS_DEFAULT_VECTORS);
    acorn->boot.print_routine = peek_word(acorn, default_vectors + WRCHV - VAR_VECTORS);
    acorn->boot.reset_routine = peek_word(acorn, M6502_RESET_VECTOR);
    acorn->boot.is_holding_shift = true;
    acorn_set_key(acorn, ACORN_KEY_SHIFT, true);

    struct dfs_catalogue catalogue;
    bool has_catalogue = disk && dfs_read_catalogue(disk, 0, &catalogue) == DISK_OK;
    const struct dfs_file *file = has_catalogue ? dfs_find(&catalogue, "!BOOT") : NULL;
    bool is_typed = file && catalogue.boot_option == DFS_BOOT_EXEC;
    acorn->boot.unread_boot_bytes = is_typed ? (int32_t)file->length : -1;
}

void acorn_rom_boot_uses_disk(struct acorn *acorn)
{
    struct acorn_boot *boot = &acorn->boot;
    boot->last_disk_cycle = acorn->cpu.cycle;
    if (boot->is_holding_shift) {
        boot->is_holding_shift = false;
        acorn_set_key(acorn, ACORN_KEY_SHIFT, false);
    }
}

static bool is_basic_paged_in(const struct acorn *acorn)
{
    const uint8_t *ram = main_ram(acorn);
    return ram[VAR_LANGUAGE_ROM] == ram[VAR_BASIC_ROM] &&
           ram[VAR_BASIC_ROM] == (acorn->paging.romsel & ROMSEL_SLOT);
}

static bool is_in_basic(const struct acorn *acorn)
{
    return acorn->cpu.pc >= ACORN_PAGED_START && acorn->cpu.pc < ACORN_OS_START &&
           is_basic_paged_in(acorn);
}

/* OS 1.20 starts with the BREAK key's code in the buffer. It types only what *KEY 10 gave it. */
static bool has_keys(const struct acorn *acorn)
{
    enum { KEY_BUFFER = 0x3E0, INDEX_MASK = 0x1F, BREAK_CODE = 0xCA, BREAK_KEY = 10, END = 16 };

    const uint8_t *ram = main_ram(acorn);
    int count = (ram[KEY_BUFFER_IN] - ram[KEY_BUFFER_OUT]) & INDEX_MASK;
    bool starts_blank = ram[KEY_BUFFER + (ram[KEY_BUFFER_OUT] & INDEX_MASK)] == BREAK_CODE &&
                        ram[SOFT_KEYS + BREAK_KEY] == ram[SOFT_KEYS + END];
    return count > (starts_blank ? 1 : 0);
}

static bool has_input(const struct acorn *acorn)
{
    const uint8_t *ram = main_ram(acorn);
    bool has_exec = ram[VAR_EXEC_HANDLE] && acorn->boot.unread_boot_bytes != 0;
    return has_exec || has_keys(acorn) || ram[VAR_SOFT_KEY_LENGTH];
}

/* The OS finds the end of a *EXEC file only by reading it, so we count the bytes of !BOOT. */
static void follow_exec_file(struct acorn *acorn)
{
    struct acorn_boot *boot = &acorn->boot;
    uint8_t handle = main_ram(acorn)[VAR_EXEC_HANDLE];
    if (acorn->cpu.pc == OSBGET && handle && acorn->cpu.registers.y == handle &&
        boot->unread_boot_bytes >= 0) {
        boot->unread_boot_bytes--;
        idle_end_turn(acorn);
    } else if (acorn->cpu.pc == OSFIND && !handle && main_ram(acorn)[BASIC_PROGRAM_PAGE]) {
        boot->unread_boot_bytes = -1; /* this may be another *EXEC */
    }
}

static void note_error(struct acorn *acorn)
{
    char *error = acorn->boot.error;
    uint16_t text = peek_word(acorn, VAR_ERROR_POINTER) + 1;
    /* The message may be in the ROM that raised the error, which is no longer paged in. */
    int slot = main_ram(acorn)[VAR_BREAK_ROM] & ROMSEL_SLOT;
    const uint8_t *rom = &acorn->own.bus.memory->bytes[STORE_SLOTS + slot * ACORN_ROM_SIZE];
    size_t length = 0;
    for (; length < sizeof acorn->boot.error - 1; length++, text++) {
        bool is_paged = text >= ACORN_PAGED_START && text < ACORN_OS_START;
        uint8_t byte = is_paged ? rom[text - ACORN_PAGED_START] : peek(acorn, text);
        if (byte == 0) {
            break;
        }
        error[length] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
    }
    error[length] = '\0';
}

/* BASIC is at its prompt while it reads a line into its command buffer. INPUT uses another. */
static void follow_basic(struct acorn *acorn)
{
    struct acorn_boot *boot = &acorn->boot;
    const struct m6502_registers *r = &acorn->cpu.registers;
    if (acorn->cpu.pc == OSWORD && r->a == 0) {
        boot->is_at_prompt =
            is_basic_paged_in(acorn) && peek_word(acorn, r->y << 8 | r->x) == LINE_BUFFER;
        boot->idle_frames = 0;
    } else if (is_in_basic(acorn)) {
        if (boot->is_at_prompt) {
            boot->is_at_prompt = false;
            boot->error[0] = '\0';
        }
        if (acorn->cpu.pc == peek_word(acorn, BRKV) &&
            main_ram(acorn)[BASIC_HANDLER_PAGE] >= ACORN_PAGED_START >> 8) {
            note_error(acorn);
        }
    }
}

static void pass_on_text(struct acorn *acorn)
{
    if (acorn->cpu.pc != acorn->boot.print_routine) {
        return;
    }
    char text = acorn_os_printed_text(main_ram(acorn), acorn->cpu.registers.a);
    if (text) {
        idle_end_turn(acorn);
        sink_write(&acorn->machine.observer.text, &text, 1);
    }
}

static void enter_program(struct acorn *acorn)
{
    acorn->boot.has_program = true;
    acorn_enter(acorn);
}

static void enter_machine_code(struct acorn *acorn)
{
    struct acorn_boot *boot = &acorn->boot;
    const uint8_t *line = main_ram(acorn) + LINE_BUFFER;
    while (*line == ' ' && line < main_ram(acorn) + LINE_BUFFER + UINT8_MAX) {
        line++;
    }
    /* A star command takes the rest of its line, but statements may follow a CALL. */
    boot->was_run = *line == '*' || !main_ram(acorn)[BASIC_PROGRAM_PAGE];
    boot->return_s = acorn->cpu.registers.s + 2;
    boot->return_pc = stacked_word(acorn, 1) + 1;
    enter_program(acorn);
}

static void look_for_entry(struct acorn *acorn)
{
    const uint8_t *ram = main_ram(acorn);
    uint16_t pc = acorn->cpu.pc;
    if (pc < ACORN_RAM_SIZE && pc >> 8 != NMI_HANDLER >> 8 && !bbc_banks_is_in_loader(ram, pc)) {
        enter_machine_code(acorn);
    } else if (is_in_basic(acorn)) {
        if (ram[BASIC_PROGRAM_PAGE] >= LOWEST_PROGRAM_PAGE &&
            ram[BASIC_STATEMENT_PAGE] >= ram[BASIC_PROGRAM_PAGE]) {
            enter_program(acorn);
        } else {
            /* A region of one byte brings us back here after every instruction. */
            acorn->region.code.start = pc;
            acorn->region.code.end = pc + 1;
            acorn->region.is_plain = false;
        }
    }
}

static void look_for_return(struct acorn *acorn)
{
    const struct acorn_boot *boot = &acorn->boot;
    uint16_t pc = acorn->cpu.pc;
    bool has_returned =
        boot->was_run && pc == boot->return_pc && acorn->cpu.registers.s == boot->return_s;
    if (has_returned) {
        acorn->boot.was_run = false;
    }
    if ((has_returned && !has_input(acorn)) || pc == boot->reset_routine) {
        acorn_stop(acorn, STOP_RETURNED);
    }
}

/* Programs cross between regions all the time, and most such moves are of no interest. */
static bool may_matter(const struct acorn *acorn)
{
    const struct acorn_boot *boot = &acorn->boot;
    uint16_t pc = acorn->cpu.pc;
    if (!acorn->machine.has_entered || pc == boot->return_pc) {
        return true;
    }
    if (pc < ACORN_OS_START) {
        return is_in_basic(acorn);
    }
    return pc == OSBGET || pc == OSFIND || pc == OSWORD || pc == boot->print_routine ||
           pc == boot->reset_routine;
}

void acorn_rom_boot_enters_region(struct acorn *acorn)
{
    if (!may_matter(acorn) || acorn->boot.is_holding_shift) {
        return;
    }
    if (acorn->machine.has_entered) {
        look_for_return(acorn);
    } else {
        look_for_entry(acorn);
    }
    /* An interrupt that came as a call began returns to it, and leaves its address behind. */
    if (stacked_word(acorn, -1) == acorn->cpu.pc) {
        return;
    }
    follow_exec_file(acorn);
    follow_basic(acorn);
    if (acorn->machine.has_entered) {
        pass_on_text(acorn);
    }
}

static bool has_language(const struct acorn *acorn)
{
    const uint8_t *types = main_ram(acorn) + VAR_ROM_TYPES;
    for (int slot = 0; slot < ACORN_SLOT_COUNT; slot++) {
        if (types[slot] & ROM_IS_LANGUAGE) {
            return true;
        }
    }
    return false;
}

static void look_for_idle_boot(struct acorn *acorn)
{
    if (acorn->frame_start < acorn->boot.last_disk_cycle + IDLE_BOOT_CYCLES) {
        return;
    }
    if (acorn->boot.is_holding_shift) {
        acorn_fault(acorn, acorn->cpu.pc,
                    "the ROMs never read the disk: they must include a DFS for the 1770 "
                    "controller (--rom dfs=FILE)");
    } else if (!has_language(acorn)) {
        acorn_fault(acorn, acorn->cpu.pc,
                    "this disk needs a language to boot: add --rom basic=FILE");
    } else {
        acorn_enter(acorn);
    }
}

/* One frame with no input is not enough: the OS may be echoing the RETURN that ended a line. */
static void look_for_idle_prompt(struct acorn *acorn)
{
    enum { IDLE_FRAMES = 3 };

    struct acorn_boot *boot = &acorn->boot;
    boot->idle_frames = boot->is_at_prompt && !has_input(acorn) ? boot->idle_frames + 1 : 0;
    if (boot->idle_frames < IDLE_FRAMES) {
        return;
    }
    int line = peek_word(acorn, BASIC_ERROR_LINE);
    if (boot->error[0] && line > 0) {
        acorn_fault(acorn, acorn->cpu.pc, "%s at line %d", boot->error, line);
    } else if (boot->error[0]) {
        acorn_fault(acorn, acorn->cpu.pc, "BASIC stopped with \"%s\"", boot->error);
    } else if (boot->has_program) {
        acorn_stop(acorn, STOP_RETURNED);
    }
}

void acorn_rom_boot_begins_frame(struct acorn *acorn)
{
    if (!acorn->has_stop) {
        look_for_idle_prompt(acorn);
    }
    if (!acorn->has_stop && !acorn->machine.has_entered) {
        look_for_idle_boot(acorn);
    }
}
