/*
 * What the files of the Acorn machines share. Private to them.
 *
 *   acorn.c     the operations of sim/machine.h
 *   run.c       the run loop
 *   bus.c       the CPU's accesses that plain memory cannot serve
 *   idle.c      finding a loop that only waits, and skipping its turns
 *   memory.c    paging
 *   firmware.c  the stand-in OS, or the user's ROMs
 *   rom_boot.c  with the user's ROMs: the program's entry, its printed text and its end
 *   divert.c    setting the CPU aside, for a test's own instructions
 *   keys.c      key names
 *   tv.c        the picture
 *   bbc.c       the devices of the Model B and the Master, with the bbc_ files
 *   electron.c  the devices of the Electron
 *
 * Devices lag behind the CPU. They catch up when they are accessed, and at `next_event`, the first
 * cycle at which one of them might do something that the CPU or the caller must see.
 */
#ifndef TWIN8_SIM_ACORN_BOARD_H
#define TWIN8_SIM_ACORN_BOARD_H

#include "base/extremes.h"
#include "base/printf_format.h"
#include "sim/acorn/bbc.h"
#include "sim/acorn/idle.h"
#include "sim/acorn/keys.h"
#include "sim/acorn/memory.h"
#include "sim/acorn/standin/os.h"
#include "sim/acorn/tv.h"
#include "sim/chips/electron_ula.h"
#include "sim/chips/wd1772.h"
#include "sim/cpu/m6502/m6502.h"

enum {
    ACORN_CYCLES_PER_SECOND = 2000000,
    ACORN_CYCLES_PER_FRAME = 40000,
    ACORN_REGISTER_NAME_SIZE = 16,
    ACORN_CACHED_REGIONS = 8,
};

struct acorn;

/* What differs between the BBC machines and the Electron. */
struct acorn_board {
    void (*power_on)(struct acorn *acorn);

    /* When an access that starts at the CPU's cycle ends. */
    uint64_t (*access_end)(const struct acorn *acorn, uint16_t address, bool is_write);

    /* These act at the CPU's cycle. Each leaves `irq` and `next_event` up to date. */
    void (*catch_up)(struct acorn *acorn);
    uint8_t (*read_device)(struct acorn *acorn, uint16_t address);
    void (*write_device)(struct acorn *acorn, uint16_t address, uint8_t value);
    void (*keys_changed)(struct acorn *acorn);

    /* The name of the video register at that address, if any, made in `name` if need be. */
    const char *(*video_register)(const struct acorn *acorn, uint16_t address,
                                  char name[ACORN_REGISTER_NAME_SIZE]);

    /* If not NULL, called when the picture starts. */
    void (*start_drawing)(struct acorn *acorn);
};

extern const struct acorn_board bbc_board;
extern const struct acorn_board electron_board;

/*
 * The range of addresses around pc that is one piece of memory, such as main RAM or a paged ROM.
 * While pc stays inside it, opcodes are fetched through a plain pointer with no paging lookup.
 */
struct acorn_region {
    struct m6502_code code; /* its `end` is 0 if the region has to be looked up again */
    int32_t first_index;    /* add an address to get an index into the memory's bytes */
    bool is_ram;
    bool is_stand_in;
    bool is_plain; /* every access takes the same time, so the fast path can run it */
};

/* How far the user's ROMs have got. */
struct acorn_boot {
    uint16_t print_routine; /* the OS's own, for OSWRCH */
    uint16_t reset_routine;
    uint64_t last_disk_cycle;
    bool is_holding_shift; /* until the disk is first used */
    bool has_program;      /* entry was to a program, and not just to the prompt */

    bool was_run;       /* entry was to machine code that a star command started */
    uint16_t return_pc; /* what an RTS at entry would leave */
    uint8_t return_s;
    int32_t unread_boot_bytes; /* of !BOOT, while it is the *EXEC file; else negative */

    bool is_at_prompt;
    int idle_frames; /* begun at the prompt, with no input waiting */
    char error[64];  /* that BASIC has reported since it last read a line, or "" */
};

/* What save_cpu() keeps. */
struct acorn_saved_cpu {
    uint16_t pc;
    struct m6502_registers registers;
    bool interrupt_is_due;
    uint8_t romsel;
    uint8_t romsel_copy; /* the OS's */
    uint8_t acccon;
};

/* The parts that a copy must not overwrite, because they hold pointers into this machine. */
struct acorn_own {
    struct m6502_bus bus;
    struct wd1772 fdc; /* it holds the disk, even for the stand-in */
    struct acorn_tv tv;
    struct m6502_fast_run fast_run;
    struct acorn_os_host host;
    /* The last that pc was in: for each 8K, and then for the devices and what lies above them. */
    struct acorn_region regions[ACORN_CACHED_REGIONS + 1];
    struct basic *basic;    /* NULL with real ROMs */
    struct idle_turn *turn; /* NULL unless one is being watched */
};

struct acorn {
    struct machine machine;
    struct acorn_own own;

    /* The rest is copied as it is. */
    const struct acorn_board *board;
    bool has_real_roms;

    struct m6502 cpu;
    struct acorn_saved_cpu saved_cpu;
    struct acorn_paging paging;
    struct acorn_region region;
    uint64_t next_event;
    uint64_t frame_start;
    bool irq;
    uint8_t keys[ACORN_KEY_COLUMNS]; /* a bit for each row */

    uint64_t until_cycle; /* of the run in progress */
    bool has_stop;
    enum machine_stop stop;
    /* of the last breakpoint stop, so that running on does not stop again */
    uint64_t breakpoint_cycle;
    uint16_t instruction_pc; /* of the instruction that is using the bus */
    struct acorn_idle idle;
    struct machine_step step; /* as last announced */
    bool needs_every_write;   /* the observer watches the stack, which rules out the fast path */

    /*
     * On the Electron's fast path the CPU counts accesses, and their time is worked out afterwards.
     * When the CPU's count was `counted`, the true time was `cycle`.
     */
    struct {
        uint64_t counted;
        uint64_t cycle;
    } slow_ram;

    union {
        struct bbc bbc;
        struct electron_ula ula;
    };
    union {
        struct acorn_os os;
        struct acorn_boot boot;
    };
};

/* On the Electron, the time of an access depends on the memory and on the beam. */
static inline bool acorn_has_slow_ram(const struct acorn *acorn)
{
    return acorn->machine.target == TARGET_ELECTRON;
}

/* run.c */

enum machine_stop acorn_run(struct machine *machine, uint64_t until_cycle, uint64_t until_frame);
struct machine_beam acorn_beam(struct machine *machine);
unsigned acorn_outcome(struct machine *machine);

/* Ends the frame being drawn, and starts the next. `left_cycle` is as for tv_finish(). */
void acorn_begin_frame(struct acorn *acorn, uint64_t cycle, int left_cycle);

/* Call when the observer or `turn` has changed. */
void acorn_prepare_fast_path(struct acorn *acorn);

/*
 * Runs one instruction, or up to `fast_cycles` on the fast path, which stops on reaching `pc`.
 * Returns false if the run loop has something else to do before the next instruction.
 */
bool acorn_advance_to(struct acorn *acorn, uint16_t pc, uint64_t fast_cycles);

/*
 * Lets up to so many cycles pass with no instruction run, and returns how many did. It stops early
 * for an interrupt, at a new frame and at the end of the run.
 */
uint32_t acorn_idle(void *context, uint32_t cycles);

/* The run stops at the end of this instruction. */
void acorn_stop(struct acorn *acorn, enum machine_stop stop);
void acorn_request_stop(struct machine *machine);
void acorn_fault(struct acorn *acorn, uint16_t pc, const char *format, ...) PRINTF_FORMAT(3, 4);

static inline bool acorn_will_be_interrupted(const struct m6502 *cpu)
{
    return cpu->nmi || (cpu->irq && !(cpu->registers.status.modes & M6502_FLAG_I));
}

static inline bool acorn_may_run_fast(const struct acorn *acorn)
{
    bool is_low_memory_guarded = acorn->paging.guarded_pages & 1;
    return acorn->region.is_plain && !acorn_will_be_interrupted(&acorn->cpu) &&
           !is_low_memory_guarded;
}

/* bus.c */

void acorn_connect_bus(struct acorn *acorn);

/* Call before a step. It may bypass the bus until the next event, unless IRQ has just changed. */
static inline void acorn_limit_direct_accesses(struct acorn *acorn)
{
    bool sees_every_access = acorn_has_slow_ram(acorn) || acorn->irq != acorn->cpu.irq;
    acorn->own.bus.direct_until = sees_every_access ? 0 : acorn->next_event;
    acorn->own.bus.sees_every_write = acorn->machine.observer.write || acorn->own.turn;
}

/* As the CPU would, but in no time. */
uint8_t acorn_read(void *context, uint16_t address);
void acorn_write(void *context, uint16_t address, uint8_t value);

/* How the fast path reaches the BBC's devices, as a step would. */
extern const struct m6502_devices acorn_observed_devices;

/* After the fast path has accessed a device. */
static inline void acorn_limit_fast_run(struct acorn *acorn, bool must_end)
{
    acorn->cpu.irq = acorn->irq;
    must_end = must_end || acorn->has_stop || !acorn_may_run_fast(acorn);
    int64_t end = (int64_t)acorn->next_event - M6502_LONGEST_INSTRUCTION_CYCLES;
    m6502_limit_fast_run(&acorn->cpu, must_end ? 0 : end);
}

/* Whether the fast path, which has just read a device, should give way to idle_skip(). */
static inline bool acorn_is_polling(const struct acorn *acorn)
{
    uint16_t pc = acorn->cpu.pc;
    return idle_knows(&acorn->idle, pc) && idle_would_pay(acorn, pc);
}

/* Moves the CPU's time from the start of an access to its end. */
static inline void acorn_wait_for_access(struct acorn *acorn, uint64_t end)
{
    acorn->machine.wait_cycles += end - acorn->cpu.cycle - 1;
    acorn->cpu.cycle = end;
}

static inline void acorn_catch_up_if_due(struct acorn *acorn)
{
    if (acorn->cpu.cycle >= acorn->next_event) {
        acorn->board->catch_up(acorn);
    }
    acorn->cpu.irq = acorn->irq;
}

/* firmware.c */

bool acorn_install_firmware(struct acorn *acorn, const struct machine_config *config,
                            struct diagnostics *diagnostics);

/* Serves the stand-in's trap at pc. */
void acorn_trap(struct acorn *acorn);

/* Booting is over: the run stops before the program's first instruction. */
void acorn_enter(struct acorn *acorn);

/* rom_boot.c */

void acorn_rom_boot_start(struct acorn *acorn, const struct disk_image *disk);
void acorn_rom_boot_uses_disk(struct acorn *acorn);
void acorn_rom_boot_enters_region(struct acorn *acorn);
void acorn_rom_boot_begins_frame(struct acorn *acorn);

/* divert.c */

void acorn_save_cpu(struct machine *machine);
void acorn_divert(struct machine *machine, uint16_t address);
void acorn_restore_cpu(struct machine *machine, bool is_past_breakpoint);
void acorn_page_in(struct machine *machine, int32_t physical, uint16_t address);

/* bbc.c */

/* The short way from the fast path to the devices, for when nothing is observed or drawn. */
extern const struct m6502_devices bbc_devices;

/* Brings the CPU's interrupt inputs, and the next event, up to date with the devices. */
void bbc_settle(struct acorn *acorn);

/*
 * Until when the same access would give the same result, and do nothing that `struct bbc_levels`
 * does not show. 0 if that cannot be promised.
 */
uint64_t bbc_steady_until(const struct acorn *acorn, uint16_t address, bool is_write);
struct bbc_levels bbc_levels(const struct acorn *acorn);

/* bbc_adc.c */

void bbc_reset_adc(struct bbc_adc *adc);
uint8_t bbc_read_adc(struct acorn *acorn, uint16_t address);
void bbc_write_adc(struct acorn *acorn, uint16_t address, uint8_t value);
void bbc_finish_conversion(struct bbc *bbc);
void bbc_set_joystick(struct acorn *acorn, int key, bool is_down);

/* bbc_disk.c */

uint8_t bbc_read_disk_controller(struct acorn *acorn, uint16_t address);
void bbc_write_disk_controller(struct acorn *acorn, uint16_t address, uint8_t value);
void bbc_write_drive_control(struct acorn *acorn, uint16_t address, uint8_t value);

/* keys.c */

void acorn_set_key(struct acorn *acorn, int key, bool is_down);

#endif
