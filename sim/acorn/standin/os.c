#include "sim/acorn/standin/os.h"

#include "firmware/acorn_os.h"
#include "sim/acorn/standin/basic_host.h"
#include "sim/acorn/standin/boot.h"
#include "sim/acorn/standin/channels.h"
#include "sim/acorn/standin/commands.h"
#include "sim/acorn/standin/costs.h"
#include "sim/acorn/standin/files.h"
#include "sim/acorn/standin/interrupts.h"
#include "sim/acorn/standin/keyboard.h"
#include "sim/acorn/standin/osbyte.h"
#include "sim/acorn/standin/osword.h"
#include "sim/acorn/standin/screen.h"
#include "sim/acorn/standin/soft_keys.h"
#include "sim/acorn/standin/sound.h"
#include "sim/acorn/standin/vdu.h"
#include "sim/acorn/standin/wait.h"

#include <string.h>

static void add_font(uint8_t *rom)
{
    for (int character = ' '; character <= OS_DELETE; character++) {
        for (int row = 0; row < GLYPH_SIZE; row++) {
            *rom++ = screen_default_glyph_row(character, row);
        }
    }
}

/* Programs borrow this table of the BBC B's: where each row of a 20K screen starts, high first. */
static void add_row_table(uint8_t *os_rom)
{
    enum { ROW_TABLE = 0xC375, ROWS = 32, ROW_BYTES = 640 };

    uint8_t *entry = os_rom + (ROW_TABLE - OS_ROM_START);
    for (int row = 0; row < ROWS; row++) {
        *entry++ = row * ROW_BYTES >> 8;
        *entry++ = row * ROW_BYTES & 0xFF;
    }
}

void acorn_os_make_roms(enum target target, uint8_t os_rom[ACORN_OS_ROM_SIZE],
                        uint8_t paged_rom[ACORN_OS_ROM_SIZE])
{
    memset(paged_rom, ACORN_OS_TRAP, ACORN_OS_ROM_SIZE);
    memset(os_rom, ACORN_OS_TRAP, ACORN_OS_ROM_SIZE);
    memcpy(os_rom + (ACORN_OS_START - OS_ROM_START), acorn_os_bytes, sizeof acorn_os_bytes);
    if (target == TARGET_MASTER) {
        uint8_t *vector = os_rom + (ACORN_OS_INTERRUPT_VECTOR - OS_ROM_START);
        vector[0] = ACORN_OS_MASTER_INTERRUPT & 0xFF;
        vector[1] = ACORN_OS_MASTER_INTERRUPT >> 8;
        add_font(paged_rom + (MASTER_ROM_FONT - PAGED_START));
    } else {
        add_font(os_rom + (ROM_FONT - OS_ROM_START));
        add_row_table(os_rom);
    }
}

void acorn_os_make_basic_rom(enum target target, uint8_t rom[ACORN_OS_ROM_SIZE])
{
    memset(rom, ACORN_OS_TRAP, ACORN_OS_ROM_SIZE);
    basic_fill_rom(acorn_os_basic_version(target), rom);
    memcpy(rom + (basic_host_call_address(target) - PAGED_START),
           acorn_os_bytes + (ACORN_OS_CALL_FOR_BASIC - ACORN_OS_START),
           ACORN_OS_RESUME_BASIC - ACORN_OS_CALL_FOR_BASIC);
}

void acorn_os_init(struct acorn_os *os, enum target target, bool is_from_source)
{
    *os = (struct acorn_os){.target = target,
                            .is_from_source = is_from_source,
                            .directory.letter = '$',
                            .library.letter = '$'};
}

bool acorn_os_resumes_basic_at(uint16_t address)
{
    return address == ACORN_OS_RESUME_BASIC;
}

static void go_to_unless(struct os_call *call, bool carries_on, uint16_t label)
{
    if (!carries_on) {
        call->cpu->pc = label;
    }
}

static void service_interrupt(struct os_call *call)
{
    call->is_interrupt = true;
    if (!interrupts_service(call)) {
        call->cpu->pc = ACORN_OS_PASS_INTERRUPT;
    } else if (call->os->event_count == 0 && call->cpu->a == 0) {
        /* Most interrupts end here, and are spared a trap that would find nothing to do. */
        cost_charge(call, COST_NO_EVENT, 1);
        call->cpu->pc = ACORN_OS_SERVICED;
    }
}

static void reset(struct os_call *call)
{
    if (!call->os->has_booted) {
        soft_keys_reset(call);
    }
    boot_reset(call);
    call->cycles = 0; /* a program cannot tell how long the machine took to start */
}

static void enter_break(struct os_call *call)
{
    uint8_t *ram = call->ram;
    uint8_t s = call->cpu->s;
    uint16_t return_address =
        ram[STACK_PAGE + (uint8_t)(s + 2)] | ram[STACK_PAGE + (uint8_t)(s + 3)] << 8;
    os_set_word(call, VAR_ERROR_POINTER, return_address - 1);
    ram[VAR_BREAK_ROM] = ram[VAR_PAGED_ROM];
    ram[VAR_BREAK_STACK] = s - 1;
    ram[VAR_PAGED_ROM] = ram[VAR_LANGUAGE_ROM];
    os_page_in(call, ram[VAR_PAGED_ROM]);
    call->cpu->a = ram[VAR_INTERRUPT_A];
}

static void generate_event(struct os_call *call)
{
    struct acorn_os_registers *cpu = call->cpu;
    uint8_t number = cpu->y;
    bool is_enabled = interrupts_is_event_enabled(call, number);
    os_set_flag(call, M6502_FLAG_C, !is_enabled);
    go_to_unless(call, is_enabled, ACORN_OS_IGNORE);
    cpu->y = cpu->a;
    cpu->a = number;
}

static void read_paged_byte(struct os_call *call)
{
    os_page_in(call, call->cpu->y);
    call->cpu->a = os_read(call, os_word(call, VAR_ROM_POINTER));
    os_page_in(call, call->ram[VAR_PAGED_ROM]);
    os_set_sign_and_zero(call, call->cpu->a);
}

static void add_to_line(struct os_call *call)
{
    enum line_step step = keyboard_add_to_line(call);
    bool is_shown = basic_host_shows_typing(call, call->cpu->a);
    if (step == LINE_END) {
        go_to_unless(call, is_shown, ACORN_OS_END_LINE);
    } else {
        call->cpu->pc = step == LINE_ECHO && is_shown ? ACORN_OS_ECHO_LINE : ACORN_OS_READ_LINE;
    }
}

static void write_character(struct os_call *call)
{
    vdu_write(call, call->cpu->a);
    os_set_sign_and_zero(call, call->cpu->a);
}

static void raise_event(struct os_call *call)
{
    go_to_unless(call, interrupts_take_event(call), ACORN_OS_IGNORE);
}

static void read_timed_key(struct os_call *call)
{
    go_to_unless(call, keyboard_read_timed(call), ACORN_OS_WAIT_FOR_TIMED_KEY);
}

static void read_key(struct os_call *call)
{
    go_to_unless(call, keyboard_read_character(call), ACORN_OS_WAIT_FOR_KEY);
}

static void await_vsync(struct os_call *call)
{
    if (call->ram[VAR_VSYNC_COUNTER] == call->cpu->a) {
        wait_for_interrupt(call);
    }
}

static void await_key(struct os_call *call)
{
    if (!keyboard_has_input(call) && !basic_host_ends_wait(call)) {
        wait_for_interrupt(call);
    }
}

static void await_timed_key(struct os_call *call)
{
    if (os_word(call, VAR_KEY_TIMEOUT) > 0) {
        await_key(call);
    }
}

/* The most used come first. */
static const struct trap {
    uint16_t address;
    void (*handle)(struct os_call *call);
} traps[] = {
    {ACORN_OS_SPEND_CYCLES, wait_spend},
    {ACORN_OS_SERVICE_INTERRUPT, service_interrupt},
    {ACORN_OS_RAISE_EVENTS, raise_event},
    {ACORN_OS_RESUME_BASIC, basic_host_resume},
    {ACORN_OS_JUMP_FOR_BASIC, basic_host_jump},
    {ACORN_OS_AWAIT_VSYNC, await_vsync},
    {ACORN_OS_AWAIT_KEY, await_key},
    {ACORN_OS_AWAIT_TIMED_KEY, await_timed_key},
    {ACORN_OS_AWAIT_SOUND_QUEUE, os_sound_await_room},
    {ACORN_OS_GENERATE_EVENT, generate_event},
    {ACORN_OS_BREAK_ENTRY, enter_break},
    {ACORN_OS_UNHANDLED_BREAK, basic_host_report_break},
    {ACORN_OS_RESET, reset},
    {ACORN_OS_ENTER_BASIC, basic_host_enter},
    {ACORN_OS_READ_TIMED_KEY, read_timed_key},
    {ACORN_OS_READ_KEY, read_key},
    {ACORN_OS_ADD_TO_LINE, add_to_line},
    {ACORN_OS_END_LINE, keyboard_end_line},
    {ACORN_OS_WRITE_CHARACTER, write_character},
    {ACORN_OS_BYTE_CALL, osbyte_call},
    {ACORN_OS_WORD_CALL, osword_call},
    {ACORN_OS_COMMAND_LINE, commands_oscli},
    {ACORN_OS_START_STRING, commands_gsinit},
    {ACORN_OS_READ_STRING, commands_gsread},
    {ACORN_OS_FILE_CALL, files_osfile},
    {ACORN_OS_ARGS_CALL, channels_osargs},
    {ACORN_OS_GET_BYTE, channels_osbget},
    {ACORN_OS_PUT_BYTE, channels_osbput},
    {ACORN_OS_TRANSFER_BYTES, channels_osgbpb},
    {ACORN_OS_FIND_FILE, channels_osfind},
    {ACORN_OS_FILING_CONTROL, commands_filing_control},
    {ACORN_OS_KEYBOARD_CALL, osbyte_keyboard_vector},
    {ACORN_OS_INSERT_CALL, osbyte_insert_vector},
    {ACORN_OS_REMOVE_CALL, osbyte_remove_vector},
    {ACORN_OS_COUNT_CALL, osbyte_count_vector},
    {ACORN_OS_READ_PAGED_BYTE, read_paged_byte},
    {ACORN_OS_USER_CALL, commands_reject},
};

static void dispatch(struct os_call *call, uint16_t address)
{
    for (size_t i = 0; i < COUNT_OF(traps); i++) {
        if (traps[i].address == address) {
            traps[i].handle(call);
            return;
        }
    }
    if (!basic_host_take_entry(call, address)) {
        os_report_stray_jump(call, address);
    }
}

enum acorn_os_outcome acorn_os_trap(struct acorn_os *os, struct acorn_os_host *host)
{
    enum { TRAP_CYCLES = 2 };

    struct os_call call = {.os = os, .host = host, .cpu = &host->cpu, .ram = host->ram};
    uint16_t address = host->cpu.pc++;
    host->trap_cycles = TRAP_CYCLES;
    dispatch(&call, address);
    if (call.outcome == ACORN_OS_RETURNED || call.outcome == ACORN_OS_FAULT) {
        host->cpu.pc = address;
    } else if (call.cycles > 0 && call.outcome == ACORN_OS_CARRY_ON && !call.has_failed) {
        wait_start_spending(&call);
    }
    return call.outcome;
}
