/*
 * A simulated computer, as the rest of twin8 sees it. A machine knows no source and touches no host
 * file. Runs are deterministic: a copy that is given the same calls does the same things.
 *
 * Time is in CPU clock cycles since power-on, waits included. A machine is only ever observed
 * between instructions.
 *
 * An address is what the CPU sees. A physical address names one byte, whatever the paging: it is 0
 * or more for RAM and negative for anything else. On the SAM it is page * 16384 + the offset in the
 * page, and in an Acorn machine's main RAM it equals the address.
 */
#ifndef TWIN8_SIM_MACHINE_H
#define TWIN8_SIM_MACHINE_H

#include "backends/common/effects.h"
#include "base/diagnostics.h"
#include "base/sink.h"
#include "base/state.h"
#include "base/target.h"
#include "basic/basic.h"
#include "sim/cpu/outcome.h"
#include "sim/cpu/profile_counters.h"
#include "sim/sound.h"

struct disk_image;

/*
 * A breakpoint is a set of branch outcomes (sim/cpu/outcome.h). It may also hold the bit that this
 * returns, which stops the CPU whatever the outcome, but only when that page of RAM is paged in.
 * There are only four such bits, so every fourth page shares one.
 */
static inline uint8_t breakpoint_in_page(int32_t physical)
{
    enum { FIRST_BIT = OUTCOME_REPEAT << 1, BIT_COUNT = 4 };
    return FIRST_BIT << (uint32_t)physical / SAM_PAGE_SIZE % BIT_COUNT;
}

/* One --rom SLOT=F. Each machine names its own slots. */
struct machine_rom {
    const char *slot;
    const char *path; /* for messages */
    const uint8_t *bytes;
    size_t length;
};

/* Everything here must outlive the machine. Writes to the disk go to the machine's own copy. */
struct machine_config {
    enum target target;
    const struct disk_image *disk;  /* NULL: the drive is empty */
    const char *disk_name;          /* for messages */
    const struct machine_rom *roms; /* none: the stand-ins are used */
    size_t rom_count;
    bool is_from_source; /* the disk is only a way in, so a stand-in may supply what it lacks */
    struct basic_recorder *basic_recorder; /* NULL unless a BBC BASIC listing is being built */
};

enum machine_stop {
    STOP_TIME,       /* the first instruction boundary at or after the cycle asked for */
    STOP_FRAME,      /* the first instruction boundary after the frame asked for began */
    STOP_ENTRY,      /* booting is over: the program's first instruction is next. Once only */
    STOP_BREAKPOINT, /* an opcode in RAM at a breakpoint is next; running on executes it */
    STOP_RETURNED,   /* the program went back to its caller, or reset the machine */
    STOP_REQUESTED,  /* by `request_stop`, or just after a zero opcode that was not vetted */
    STOP_FAULT,      /* `fault` says why; running on stops again at once */
};

struct machine_register {
    const char *name; /* upper case: A, HL, AF', PC */
    uint16_t value;
    uint8_t bits;
    bool is_alias; /* part of another in the list, or seldom wanted: left out of traces */
};

enum { MACHINE_REGISTER_LIMIT = 40 };

/* RAM that is consecutive both in physical addresses and to the CPU. */
struct ram_area {
    const char *name; /* such as "bank 4"; NULL for main RAM and for the SAM's pages */
    int32_t physical;
    uint32_t size;
    uint16_t address; /* at which the CPU sees its first byte */
    bool has_pages;   /* each 16K of it can be seen at any multiple of 16K instead */
};

enum { RAM_AREA_LIMIT = 8 };

/* The frame that has just ended. Valid only during the call that is given it. */
struct machine_frame {
    const uint8_t *pixels; /* palette indices, a row for each TV line: the whole picture */
    int width;
    int height;
    struct {
        int left, top, width, height;
    } display;               /* the displayed area, within the picture */
    int row_repeat;          /* show each row this many times, for square pixels */
    const uint32_t *palette; /* 0xRRGGBB; the same for every frame */
    int palette_size;
    struct machine_beam origin; /* where the beam is as it draws the picture's first pixel */
    int pixels_per_cycle;
};

/* An instruction, or an interrupt's entry, that is about to run. */
struct machine_step {
    uint64_t cycle;
    uint64_t wait_cycles; /* lost to contention or stretching since power-on */
    uint16_t pc;
    uint16_t sp;      /* the whole address: &100 + S on a 6502 */
    int32_t physical; /* of `pc` */
    uint8_t opcode;   /* the byte at `pc` */
    bool is_interrupt;
};

/*
 * Charges the time so far to the last instruction. Then counts the step and returns true, or
 * returns false if the profiler has to see it.
 */
static inline bool machine_count_step(struct profile_counters *counters,
                                      const struct machine_step *step)
{
    if (!counters->current) {
        return false;
    }
    counters_charge_cycles(counters, step->cycle);
    counters_charge_waits(counters, step->wait_cycles);
    struct instruction_counter *next = counters->by_address[step->pc];
    if (step->is_interrupt || !counter_goes_on_to(counters->current, step->pc) ||
        !counters_can_count(counters, next, step->opcode, step->sp) ||
        next->physical != step->physical) {
        return false;
    }
    counters_move_to(counters, next);
    counters->sp = step->sp;
    return true;
}

/* A write to memory or to a video register, which has yet to take effect; or a read. */
struct machine_write {
    uint64_t cycle;
    uint16_t pc;      /* of the instruction */
    uint16_t address; /* or port */
    uint8_t value;
    struct machine_beam beam;
    const char *video_register; /* such as "CRTC R12" or "CLUT 3"; NULL for memory */
    bool is_read;
};

/* Any of these but a jump may have changed the paging too. */
enum cpu_edit { CPU_SAVED, CPU_JUMPED, CPU_CHANGED, CPU_RESTORED };

/* Hears of what no instruction did. */
struct machine_edit_listener {
    void *context;

    /* RAM is written by firmware in C, or by a poke. */
    void (*load)(void *context, int32_t physical, uint32_t length);

    /* Whoever changes the CPU or its paging from outside reports it, afterwards. */
    void (*cpu)(void *context, enum cpu_edit edit);
};

/*
 * Any member may be NULL, and any may change between runs. With neither `step` nor `write` the
 * machine runs its fastest loop; without `frame` it draws nothing. During `step`, and only then,
 * the functions that look at the machine may be called; during `write`, those that look at memory.
 */
struct machine_observer {
    void *context;
    void (*step)(void *context, const struct machine_step *step);
    void (*write)(void *context, const struct machine_write *write);
    /* Each read of an Acorn machine's devices, and each read or write of the SAM's ports. */
    void (*device)(void *context, const struct machine_write *access);
    void (*frame)(void *context, const struct machine_frame *frame); /* if drawn from its start */
    struct sink text;                                                /* what the program prints */
    struct sound_observer sound;

    /*
     * Optional, with `step`. The machine may count an instruction here in place of calling `step`.
     */
    struct profile_counters *counters;

    /*
     * Optional, with `write`: a flag for each address. The machine need report only writes to
     * flagged addresses and to video registers.
     */
    const uint8_t *watched;
    unsigned unwatched_quarters; /* a bit for each 16K of addresses in which no flag will be set */

    /* With `step`: the machine may leave out the later turns of a wait that writes nothing. */
    bool ignores_polling;

    struct machine_edit_listener edits;

    /*
     * RAM that nothing has written holds zeros: NOP to a Z80, and BRK to a 6502. With this, which
     * has a bit for each physical address, the machine stops after such an opcode unless its bit is
     * set.
     */
    const uint8_t *vetted_zeros;
};

/* The first member of every machine's own struct. Callers may write only its last two members. */
struct machine {
    const struct machine_ops *ops;
    enum target target;
    enum instruction_set instruction_set; /* of its CPU */
    uint32_t cycles_per_second;
    uint32_t cycles_per_frame; /* of a standard TV frame */
    struct ram_area areas[RAM_AREA_LIMIT];
    size_t area_count;

    /* Up to date whenever the machine has stopped. */
    uint64_t cycle;
    uint64_t frame;           /* TV frames begun; counts on even if a program gives no vsync */
    uint64_t stand_in_cycles; /* spent in stand-in firmware, whose cost is not the real ROM's */
    uint64_t wait_cycles;     /* as in a step; it need count only while `step` is observed */
    uint16_t pc;
    bool has_entered;
    char fault[200];
    uint16_t
        fault_pc; /* the program's instruction that is to blame; on the SAM, also at a return */
    const char *warning; /* NULL, or the first thing that worked only thanks to `is_from_source` */
    uint16_t warning_pc;
    uint16_t zero_pc; /* of the zero opcode that last stopped the machine */

    /* Up to date during `step` too. */
    uint32_t map_version; /* it changes at each write to a paging register */
    bool is_powering_up;  /* real ROMs are testing and clearing RAM, and have yet to use the disk */

    struct sound sound; /* see sim/sound.h */

    struct machine_observer observer;

    /*
     * NULL, which is quicker, or a breakpoint for each address. They apply from entry on. A machine
     * may also stop at a breakpoint whose outcome or page does not match, so the caller must check.
     */
    uint8_t *breakpoints;
};

/* What each kind of machine provides. */
struct machine_ops {
    void (*destroy)(struct machine *machine);

    /* All but the observer and the breakpoints. Any machine of the same config can load it. */
    state_function *visit_state;

    enum machine_stop (*run)(struct machine *machine, uint64_t until_cycle, uint64_t until_frame);

    /* Through the paging in force, with no side effects. */
    uint8_t (*peek)(const struct machine *machine, uint16_t address);

    /* The same byte in place. The rest of its 4K follows it. For a device, what lies beneath. */
    const uint8_t *(*memory_at)(const struct machine *machine, uint16_t address);

    /* Which byte the address reaches now. */
    int32_t (*physical)(const struct machine *machine, uint16_t address);

    /* By physical address, which must be in one of the areas. */
    const uint8_t *(*ram)(const struct machine *machine);
    void (*poke_ram)(struct machine *machine, int32_t physical, uint8_t value);

    /* The machine's own copy of its disk, or NULL if the drive is empty. */
    struct disk_image *(*disk_to_write)(struct machine *machine);

    /* Fills in up to MACHINE_REGISTER_LIMIT, and returns how many. */
    size_t (*registers)(const struct machine *machine, struct machine_register *registers);

    /*
     * Sets any register that `registers` lists, by its name there, in no time. Returns false if
     * there is no such register. Bits that the register lacks are dropped. A paging register takes
     * effect at once, and the observer is not told. Call it only while the machine is stopped.
     */
    bool (*set_register)(struct machine *machine, const char *name, uint16_t value);

    /* Where the CPU keeps a register, for good. NULL if it has none, or keeps it in another form.
     */
    const uint8_t *(*register_byte)(const struct machine *machine, enum cpu_byte byte);
    uint8_t (*flags)(const struct machine *machine);

    /* A number that changes when the program shows another of its screens by paging. */
    unsigned (*shown_screen)(const struct machine *machine);

    /* For an observer's `step`: the run stops after that instruction. */
    void (*request_stop)(struct machine *machine);

    struct machine_beam (*beam)(struct machine *machine);

    /* Where the next instruction will go, as a set of enum branch_outcome. */
    unsigned (*outcome)(struct machine *machine);

    /* sim/keys.h has their numbers. */
    void (*set_key)(struct machine *machine, int key, bool is_down);

    /* NULL if it takes no mouse. One is plugged in when it first moves or a button is pressed. */
    void (*move_mouse)(struct machine *machine, int right, int up);

    /* Lets the CPU see a byte of RAM at that address, which its area must allow. */
    void (*page_in)(struct machine *machine, int32_t physical, uint16_t address);

    /*
     * For running other instructions while a program is stopped. None takes any time. The first
     * keeps the registers, the paging and any interrupt that is due, and the last puts them back:
     * if `is_past_breakpoint`, the next instruction then runs with no stop before it. `divert`
     * makes `address` the next instruction, with interrupts off.
     */
    void (*save_cpu)(struct machine *machine);
    void (*divert)(struct machine *machine, uint16_t address);
    void (*restore_cpu)(struct machine *machine, bool is_past_breakpoint);

    /*
     * These abandon the program. `skip_frame` lets time pass until the next frame starts, with no
     * instruction run. `jump` then makes `address` the next instruction, with interrupts off.
     */
    void (*skip_frame)(struct machine *machine);
    void (*jump)(struct machine *machine, uint16_t address);

    /*
     * The statement that the stand-in's BBC BASIC is running, or that the next instruction starts.
     * It has no line at the prompt, or in the program's own machine code. A machine with no such
     * BASIC leaves these NULL.
     */
    struct basic_position (*basic_position)(const struct machine *machine);
    size_t (*basic_calls)(const struct machine *machine, struct basic_running_call *calls,
                          size_t limit);
};

/* Switched on and about to boot the disk. NULL, with an error, if the disk or a ROM is refused. */
struct machine *machine_create(const struct machine_config *config,
                               struct diagnostics *diagnostics);

/* `to` was created from the same config. It keeps its own observer and breakpoints. */
static inline void machine_copy(struct machine *to, const struct machine *from)
{
    state_copy(from->ops->visit_state, to, from);
}

/*
 * Parks the CPU at the start of a frame, even after the program has returned, so that running on
 * draws the screen as it stands. It overwrites a few bytes of workspace: use it on a copy.
 */
void machine_park(struct machine *machine);

/* The tokens of that statement's line, from its CR on; or NULL. */
static inline const uint8_t *machine_basic_line(const struct machine *machine)
{
    uint16_t line = machine->ops->basic_position ? machine->ops->basic_position(machine).line : 0;
    return line ? machine->ops->ram(machine) + line : NULL;
}

/* The next instruction, as an observer would be shown it. */
struct machine_step machine_next_step(const struct machine *machine);

/* Through the paging in force. It does nothing unless the address is RAM. */
void machine_poke(struct machine *machine, uint16_t address, uint8_t value);

/* The area that holds a byte, or NULL if it is not RAM. */
const struct ram_area *machine_area(const struct machine *machine, int32_t physical);

/* Just past the greatest physical address. */
uint32_t machine_ram_end(const struct machine *machine);

/* For the machines: visits their first member. */
static inline void machine_visit_head(struct machine *machine, struct state_visitor *visitor)
{
    state_visit(visitor, machine, offsetof(struct machine, observer));
}

/* For the machines: tells the observer of RAM that has been written without the CPU. */
static inline void machine_report_load(const struct machine *machine, int32_t physical,
                                       uint32_t length)
{
    if (machine->observer.edits.load && physical >= 0) {
        machine->observer.edits.load(machine->observer.edits.context, physical, length);
    }
}

static inline void machine_report_cpu_edit(const struct machine *machine, enum cpu_edit edit)
{
    if (machine->observer.edits.cpu) {
        machine->observer.edits.cpu(machine->observer.edits.context, edit);
    }
}

/* For the machines: whether to stop after a zero opcode at that physical address. */
static inline bool machine_stops_at_zero(const struct machine *machine, int32_t physical)
{
    const uint8_t *vetted = machine->observer.vetted_zeros;
    return vetted && machine->has_entered && physical >= 0 &&
           !(vetted[physical >> 3] >> (physical & 7) & 1);
}

/* For the machines: fills in `fault` and `fault_pc`. The caller stops the run. */
void machine_record_fault(struct machine *machine, uint16_t pc, const char *format,
                          va_list arguments) PRINTF_FORMAT(3, 0);

/* The value of the register with that name, in upper case; -1 if there is none. */
int32_t machine_register(const struct machine *machine, const char *name);

/* The registers that traces show, with their values. Returns how many. */
size_t machine_main_registers(const struct machine *machine,
                              struct machine_register registers[MACHINE_REGISTER_LIMIT]);

#endif
