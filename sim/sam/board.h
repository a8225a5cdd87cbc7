/*
 * What the files of the SAM Coupé share.
 *
 *   sam.c        the operations of sim/machine.h, and the run loop
 *   cpu.c        the Z80 on a bus with the ASIC's waits
 *   fast_path.c  the same, when nothing observes each instruction
 *   idle_loop.c  skipping a loop that changes nothing
 *   memory.c     paging
 *   ports.c      the other ports, and interrupts
 *   registers.c  the registers by name
 *   divert.c     setting the CPU aside, for a test's own instructions
 *   boot.c       ROM images, and what the disk will boot
 *   real_rom.c   what a real ROM prints, and how its BASIC ends
 *   standin/     the C side of the stand-in ROM
 *
 * The run loop gives the CPU a timeslice that lasts until the next interrupt. The CPU ends it early
 * at an address whose stop mask matches: a breakpoint, the program's entry, or a crossing between
 * RAM and ROM.
 */
#ifndef TWIN8_SIM_SAM_BOARD_H
#define TWIN8_SIM_SAM_BOARD_H

#include "base/printf_format.h"
#include "disk/sam_boot.h"
#include "sim/chips/sam_canvas.h"
#include "sim/chips/sam_keyboard.h"
#include "sim/chips/sam_mouse.h"
#include "sim/chips/wd1772.h"
#include "sim/cpu/z80/z80.h"
#include "sim/machine.h"
#include "sim/sam/standin/basic/state.h"

enum { LMPR_RAM_0 = 0x20, LMPR_ROM_1 = 0x40, LMPR_PROTECT = 0x80, HMPR_EXTERNAL = 0x80 };

/* One megabyte of external RAM. Its offsets follow those of the internal RAM. */
enum { SAM_EXTERNAL_PAGES = 64, SAM_EXTERNAL_SIZE = SAM_EXTERNAL_PAGES * SAM_PAGE_SIZE };

/* RAM is marked as dirty in pieces of this size, so that the marks fit in one word. */
enum { SAM_DIRTY_SIZE = 2 * SAM_PAGE_SIZE };

/* Where a boot sector is found, and where it runs. */
enum { SAM_BOOT_TRACK = 4, SAM_BOOT_ADDRESS = 0x8000 + MGT_HEADER_SIZE };

/* Whether the stand-in answers DOS hooks. */
enum sam_dos {
    SAM_DOS_ABSENT,
    SAM_DOS_PRESENT,
    SAM_DOS_LENT, /* it does, though the disk would leave a real SAM with no DOS */
};

/* The program, whose start is the entry. */
enum sam_program { SAM_PROGRAM_BOOT_SECTOR, SAM_PROGRAM_CODE, SAM_PROGRAM_BASIC };

/* What the disk will boot. */
struct sam_boot {
    bool runs_boot_sector;
    enum sam_dos dos;
    bool is_masterdos;
    enum sam_program program;
    struct sam_entry entry;
    int32_t entry_physical;
};

enum { SAM_TRAP_LIMIT = 32 };

/* What the stand-in ROM keeps outside the SAM's memory. */
struct sam_rom_state {
    uint16_t caller;                       /* the instruction that last led from RAM into ROM */
    uint32_t time_charged;                 /* by the trap that is running */
    uint32_t time_to_wait[SAM_TRAP_LIMIT]; /* after each kind of trap */
    uint8_t error;                         /* raised by the trap that is running, or 0 */
    bool has_open_file;
    struct mgt_file open_file;
    uint8_t control;       /* a control code that is waiting for operands, or 0 */
    uint8_t operand_count; /* of those that it has */
    uint8_t operands[2];
    struct sam_keyboard scanned_keys; /* as the last scan found them */
    uint8_t newest_key;
    uint8_t recent_keys[3]; /* newest first; a scan that finds none adds a 0 */
};

/* The routines of a real ROM that we watch, found at entry. */
struct sam_real_rom_state {
    uint16_t print_pc;
    uint16_t report_pc; /* 0 unless the program is BASIC */
};

/* What save_cpu() keeps. */
struct sam_saved_cpu {
    struct z80 cpu;
    uint16_t last_pc;
    bool is_in_rom;
    uint16_t rom_caller;
    uint8_t lmpr;
    uint8_t hmpr;
    uint8_t external_pages[2];
    uint8_t interrupts;      /* that were active */
    uint32_t interrupt_time; /* that they had left */
    uint64_t cycle;
};

/* All that changes as the machine runs, but for RAM and the disk drives. Assignment copies it. */
struct sam_state {
    struct z80 cpu;
    uint16_t last_pc; /* of the instruction that is running, or has just run */
    uint32_t time;    /* in the frame; an instruction may run past its end */
    uint64_t frame_start;

    uint8_t lmpr;
    uint8_t hmpr;
    uint8_t external_pages[2]; /* for sections C and D */
    uint64_t dirty_ram;        /* a bit for each SAM_DIRTY_SIZE that may not be all zeros */
    uint8_t interrupt_line;
    uint64_t midi_interrupt; /* the cycle at which it starts, or 0 */
    struct sam_video video;
    struct sam_keyboard keyboard;
    struct sam_mouse mouse;

    struct sam_saved_cpu saved_cpu;
    uint8_t held_interrupts; /* restore_cpu() keeps these active until that cycle */
    uint64_t held_until;

    bool is_in_rom;
    bool has_used_disk;
    bool has_ended;
    enum machine_stop ending;
    uint64_t breakpoint_cycle; /* of the last one that was reported */
    uint16_t return_pc;        /* with this SP, the program has returned */
    uint16_t return_sp;
    struct sam_real_rom_state real_rom;
    struct sam_rom_state rom;
    struct sam_basic basic;
};

/* The paging in force, laid out for speed. Each pointer is indexed by the whole address. */
struct sam_map {
    const uint8_t *read[SAM_SECTIONS];
    uint8_t *write[SAM_SECTIONS];            /* NULL: use sam_write_slowly */
    const uint8_t *stop_masks[SAM_SECTIONS]; /* by address: outcomes that end a timeslice */
    uint32_t wait_masks[SAM_SECTIONS];       /* for cpu.c, as is `span_end` */
    uint32_t ram_masks[SAM_SECTIONS];        /* all ones for internal RAM, which alone has waits */
    int32_t starts[SAM_SECTIONS];            /* the physical address of each, or -1 for ROM */
    uint32_t span_mask;                      /* of internal RAM */
    uint32_t span_end; /* the clock at which `wait_masks` must be worked out again */
};

struct sam_wait_masks {
    uint32_t ram;
    uint32_t code;
};

struct sam_put_off_write {
    uint32_t clock;
    uint16_t address;
    uint8_t value;
};

struct sam_idle_watch {
    uint64_t pairs;   /* BC, DE and HL, when they were last looked at */
    unsigned matches; /* how often they have been found unchanged */
    unsigned pause;   /* how many of those to let pass before trying a skip */
};

/* What the fast path knows of the span and the section that it is running in. */
struct sam_fast_path {
    uint32_t limit; /* the clock at which it must leave them; 0 to leave after this instruction */
    struct sam_wait_masks masks;
    struct sam_wait_masks next_masks; /* of the next span */
    intptr_t first_pc;
    intptr_t last_pc;
    const uint8_t *stop_masks;
    struct sam_put_off_write writes[2];
    unsigned write_count;
    struct sam_idle_watch idle_watch;
};

/*
 * The map's pointers are offset back by their section's address. The order of the parts keeps every
 * such pointer inside this union.
 */
union sam_memory {
    struct {
        uint8_t rom_0[SAM_PAGE_SIZE];
        uint8_t unused[2 * SAM_PAGE_SIZE];
        uint8_t rom_1[SAM_PAGE_SIZE];
        uint8_t open_bus[SAM_PAGE_SIZE];
        uint8_t ram[SAM_RAM_SIZE + SAM_EXTERNAL_SIZE];
    };
    uint8_t whole[5 * SAM_PAGE_SIZE + SAM_RAM_SIZE + SAM_EXTERNAL_SIZE];
};

enum { SAM_NO_TRAP = -1 };

struct sam {
    struct machine machine;
    struct sam_state state;
    struct sam_map map;
    struct sam_fast_path fast;
    uint32_t deadline; /* of the timeslice; 0 ends it after this instruction */
    bool is_stop_requested;
    int trap; /* the byte after ED, if a stand-in trap ended the timeslice */

    struct wd1772 drive;
    struct wd1772 second_drive; /* always empty */
    const char *disk_name;
    struct sam_boot boot;
    bool has_real_rom;
    bool is_drawing; /* this frame, and from its start */

    union sam_memory memory;
    uint8_t entry_stops[ADDRESS_COUNT];
    uint8_t rom_stops[ADDRESS_COUNT];
    struct sam_canvas canvas;
};

static inline uint64_t sam_cycle(const struct sam *sam)
{
    return sam->state.frame_start + sam->state.time;
}

static inline struct machine_beam sam_beam(const struct sam *sam)
{
    uint32_t time = sam->state.time % SAM_FRAME_TIME;
    return (struct machine_beam){(int)(time / SAM_LINE_TIME), (int)(time % SAM_LINE_TIME)};
}

Z80_INLINE uint8_t sam_peek(const struct sam *sam, uint16_t address)
{
    return sam->map.read[address / SAM_PAGE_SIZE][address];
}

static inline uint16_t sam_peek_word(const struct sam *sam, uint16_t address)
{
    return sam_peek(sam, address + 1) << 8 | sam_peek(sam, address);
}

Z80_INLINE int32_t sam_physical(const struct sam *sam, uint16_t address)
{
    int32_t start = sam->map.starts[address / SAM_PAGE_SIZE];
    if (__builtin_expect_with_probability(start < 0, true, 0)) {
        return -1 - address;
    }
    return start + address % SAM_PAGE_SIZE;
}

/* Call before changing anything that shows, `delay` T-states from now. */
static inline void sam_catch_up(struct sam *sam, uint32_t delay)
{
    if (sam->is_drawing) {
        sam_canvas_catch_up(&sam->canvas, sam->state.time + delay);
    }
}

/* sam.c */

/* Each ends the run for good. */
void sam_return(struct sam *sam);
void sam_fault(struct sam *sam, uint16_t pc, const char *format, ...) PRINTF_FORMAT(3, 4);

/* cpu.c */

/* Runs one timeslice: at least one instruction or halted fetch, and at most until `time`. */
void sam_cpu_run(struct sam *sam, uint32_t time);
void sam_cpu_interrupt(struct sam *sam);
unsigned sam_cpu_outcome(struct machine *machine);

/* memory.c */

/* Call after a change to paging, the screen's page, the breakpoints, `is_in_rom` or drawing. */
void sam_map_memory(struct sam *sam);

/*
 * For writing to that many bytes, one or more. Every writer must come here: a copy of the machine
 * leaves out the RAM that nobody has asked for, which is most of it.
 */
static inline uint8_t *sam_dirty_ram(struct sam *sam, uint32_t physical, size_t length)
{
    uint64_t first = UINT64_C(1) << physical / SAM_DIRTY_SIZE;
    uint64_t last = UINT64_C(1) << (physical + length - 1) / SAM_DIRTY_SIZE;
    sam->state.dirty_ram |= 2 * last - first;
    return &sam->memory.ram[physical];
}

/* Call after visiting the state, with the `dirty_ram` that it had before. */
void sam_visit_ram(struct sam *sam, uint64_t old_dirty, struct state_visitor *visitor);

/* Changes a byte of RAM at the present time. The observer is not told. */
void sam_store(struct sam *sam, int32_t physical, uint8_t value);

/* Writes as the CPU does, through the paging in force. The observer is told. */
void sam_write_slowly(struct sam *sam, uint16_t address, uint8_t value);

/*
 * Writes from page to page of internal RAM. The observer sees each byte at the address and with the
 * paging that BASIC would use for it.
 */
void sam_write_pages(struct sam *sam, uint32_t physical, const uint8_t *bytes, size_t length);

/* Tells the observer, if there is one. */
void sam_report_write(struct sam *sam, uint16_t address, uint8_t value, const char *video_register);

/* ports.c. The present time is the end of the I/O cycle. */

uint8_t sam_in(struct sam *sam, uint16_t port);
void sam_out(struct sam *sam, uint16_t port, uint8_t value);

/* False if reading it has an effect, or may give another value before the next interrupt. */
bool sam_peek_steady_port(struct sam *sam, uint16_t port, uint8_t *value);

/* As a write to the port, but the observer is not told. */
void sam_set_lmpr(struct sam *sam, uint8_t value);
void sam_set_hmpr(struct sam *sam, uint8_t value);
void sam_set_vmpr(struct sam *sam, uint8_t value);

/* As the bits of the status port, but 1 for each that is active. */
uint8_t sam_active_interrupts(const struct sam *sam);

/* Of the active interrupt that will end last. */
uint32_t sam_interrupt_time_left(const struct sam *sam);

/* When the next interrupt starts; the end of the frame at the latest. */
uint32_t sam_next_interrupt(const struct sam *sam);

/* divert.c */

void sam_save_cpu(struct machine *machine);
void sam_divert(struct machine *machine, uint16_t address);
void sam_restore_cpu(struct machine *machine, bool is_past_breakpoint);
void sam_page_in(struct machine *machine, int32_t physical, uint16_t address);

/* registers.c */

size_t sam_list_registers(const struct machine *machine, struct machine_register *registers);
const uint8_t *sam_register_byte(const struct machine *machine, enum cpu_byte byte);
bool sam_set_register(struct machine *machine, const char *name, uint16_t value);

/* boot.c */

/* Each reports an error if it refuses what it is given. */
bool sam_load_roms(struct sam *sam, const struct machine_config *config,
                   struct diagnostics *diagnostics);
bool sam_plan_boot(struct sam *sam, const struct machine_config *config,
                   struct diagnostics *diagnostics);

/* Works the key that makes a real ROM boot. Call each frame, and when the drive starts. */
void sam_press_boot_key(struct sam *sam);

/* real_rom.c */

/* Where the ROM begins a BASIC statement, or 0 if that cannot be found. */
uint16_t sam_real_rom_find_statement_start(const struct sam *sam);

/* Whether that statement is a program's, and not a typed command. */
bool sam_real_rom_is_in_program(struct sam *sam);

/* Call at entry, to find the routines to watch. */
void sam_real_rom_enter(struct sam *sam);

/* Makes the CPU stop at those routines. Call before running. */
void sam_real_rom_set_stops(struct sam *sam);

/* Call when an instruction in the ROM is next. */
void sam_real_rom_watch(struct sam *sam);

/* standin/rom.c */

void sam_rom_install(struct sam *sam);

/* The program has just passed control to the stand-in. */
void sam_rom_enter(struct sam *sam);

/* The stand-in has just executed ED and this byte, in a timeslice that may last until `end`. */
void sam_rom_trap(struct sam *sam, uint8_t trap, uint32_t end);

#endif
