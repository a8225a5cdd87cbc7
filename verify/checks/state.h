/*
 * The sanitizer's state, which is private to its files.
 *
 *   sanitizer.c  the functions of sanitizer.h, and what happens between instructions
 *   step.c       one instruction whose inputs have all been set, by its plan
 *   dataflow.c   any other instruction, by its description
 *   memory.c     the CPU's map, writes, and block copies
 *   fetch.c      code that is run for the first time since it was written
 *   arrival.c    how the CPU has come to that code, and what it reads
 *   stack.c      pushes, pulls and returns; with jump_for_call.c
 *   interrupt.c  entry to a handler, and what it leaves different
 *   workspace.c  the memory that belongs to the firmware; with stand_in_workspace.c
 *   os_calls.c   which of it each call needs
 */
#ifndef TWIN8_VERIFY_CHECKS_STATE_H
#define TWIN8_VERIFY_CHECKS_STATE_H

#include "verify/checks/brk_loop.h"
#include "verify/checks/plan.h"
#include "verify/checks/sanitizer.h"
#include "verify/checks/shadow.h"

#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* No machine pages less than this at a time. */
enum { MAP_PAGE_BITS = 12, MAP_PAGE_SIZE = 1 << MAP_PAGE_BITS, MAP_PAGE_COUNT = 16 };

/* The physical address at which each page of the CPU's addresses starts. */
struct address_map {
    int32_t starts[MAP_PAGE_COUNT];
};

static inline int32_t map_physical(const struct address_map *map, uint16_t address)
{
    int32_t start = map->starts[address >> MAP_PAGE_BITS];
    int32_t offset = address % MAP_PAGE_SIZE;
    return start < 0 ? start - offset : start + offset;
}

/* What has to be done before the next instruction. */
enum pending {
    PENDING_BOOT = 1 << 0,        /* the program has yet to start */
    PENDING_ALARM = 1 << 1,       /* nothing more is done at all */
    PENDING_REPEAT = 1 << 2,      /* a block instruction may have gone round again */
    PENDING_STACK_LOAD = 1 << 3,  /* the stack pointer has a new value */
    PENDING_CALLER = 1 << 4,      /* a return may not have found its caller */
    PENDING_DATA_RETURN = 1 << 5, /* a return took something other than a return address */
    PENDING_SUSPECT = 1 << 6,     /* it led to something that may or may not be code */
    PENDING_HANDLER = 1 << 7,     /* an interrupt has been taken */
    PENDING_RESUME = 1 << 8,      /* its handler has returned */
    PENDING_EXCUSED = 1 << 9,     /* the last instruction's line turned checks off */
    PENDING_LANGUAGE = 1 << 10,   /* the program has returned to BASIC, which may call the OS */
};

/* The flags are followed one by one, so that each can have its own tag. */
struct register_shadows {
    shadow_t bytes[BYTE_COUNT];
    uint8_t unset_flags;
    shadow_t flags[8]; /* of those that are unset */
};

/* A stack that SP has been loaded away from. */
struct left_stack {
    uint16_t sp;
    uint32_t top;
    uint16_t first_call;
    struct address_map pushed_with;
};

/* A jump with dead code after it, and the return address that was on top of the stack then. */
struct doubtful_jump {
    uint64_t cycle; /* 0 if there is none */
    place_t place;
    uint16_t slot;
    uint8_t low_byte;
    uint16_t next; /* the address that a call would come back to */
};

enum { DOUBTFUL_JUMP_LIMIT = 4 };

struct stack_state {
    uint32_t top;      /* just above the first byte that was pushed after SP was last loaded */
    uint32_t call_top; /* the same, for the last stack that held a call */
    bool has_calls;    /* so it is a stack, and not a quick way to move data */
    bool is_loaded;    /* the program has loaded a Z80's SP */
    struct left_stack left[2]; /* the last that held calls, newest first */
    shadow_t lap;              /* in place, as in a shadow */
    bool has_wrapped;
    int wraps; /* since SP was loaded, less the times that pulls have taken it back over the edge */
    uint16_t after_push; /* the address after the last instruction that pushed data */
    uint16_t first_call; /* SP at the first call since it was loaded */
    struct doubtful_jump jump;

    /* Paging has put other bytes where there were some still to be pulled. */
    bool is_displaced;
    uint16_t displaced_from;
    struct address_map pushed_with;

    /* The last return that needed a closer look. */
    int32_t caller;     /* the physical address that it should have reached */
    struct alarm doubt; /* to be raised if it proves to be wrong */
    bool took_pushed;
    uint16_t aim; /* what it took, before any stepping */
    bool took_flags;
    bool took_halves; /* of two different things */
    bool follows_push;
    unsigned suspect_steps;
    int suspect_depth; /* of interrupts */
};

/* The state of the code that an interrupt has stopped. */
struct interrupted {
    uint32_t number; /* of the interrupt, counted from 1 */
    uint16_t pc;
    uint16_t slot; /* where the return address's low byte is */
    bool is_nmi;
    bool has_run_program;
    bool has_switched_stacks;
    bool has_calls;
    bool is_decimal;        /* and the CPU leaves it so for the handler */
    uint64_t excused_bytes; /* registers whose last write was on a line that turns the check off */
    bool is_paging_excused;
    unsigned screen;
    uint8_t values[BYTE_PC];
    struct register_shadows shadows;
    struct address_map map;
    uint32_t stale_number;
};

enum { INTERRUPT_DEPTH_LIMIT = 4 };

/*
 * In the tag of a clobbered register, the number of the interrupt is above the enum cpu_byte.
 * That is BYTE_NONE for the decimal flag that a handler has inherited.
 */
enum { CLOBBER_NUMBER_SHIFT = 6 };

static inline enum cpu_byte clobbered_byte(uint32_t tag)
{
    return tag % (1 << CLOBBER_NUMBER_SHIFT);
}

/* In a block instruction's opcode. */
enum { BLOCK_GOES_BACKWARDS = 0x08 };

/* The first iteration of a block instruction has been followed. */
struct repeat_state {
    uint8_t code[LONGEST_INSTRUCTION];
    uint16_t source;
    uint16_t destination;
    uint16_t aim;
    uint32_t marks; /* for a stray byte's tag */
};

/* All that changes as the machine runs, but for what is kept by address. It has no pointers. */
struct sanitizer_state {
    unsigned pending;
    int32_t last_physical; /* only its sign is kept up to date */
    int32_t last_pc;       /* of the last instruction; NO_ADDRESS if that did not lead here */
    uint16_t next_pc;      /* just after it */
    bool is_firmware;      /* what it does is taken on trust */
    unsigned excused;      /* checks that the instruction's line turns off */
    shadow_t write_marks;  /* for every byte that is written */
    struct register_shadows registers;
    struct stack_state stack;
    struct repeat_state repeat;
    struct address_map map;
    struct brk_loop brk_loop;
    int32_t excused_slide; /* the address at which running on in empty memory is excused, or -1 */
    struct alarm alarm;
    uint16_t brk_address;   /* of the program's last BRK */
    struct alarm stray_brk; /* to be raised if nothing handles that */
    place_t doubtful_jumps[DOUBTFUL_JUMP_LIMIT];

    /* Pages that a handler left different, and what the interrupted code takes them to hold. */
    unsigned stale_pages;
    uint32_t stale_number;
    struct address_map expected_map;

    unsigned call_needs;     /* of the OS call that is under way, as a set of enum need */
    uint16_t service_slots;  /* a bit for each bank of RAM that the OS has called as a ROM */
    uint32_t shown_screens;  /* a bit for each that has been shown */
    place_t data_writers[7]; /* a cache of the statements that have been marked as such */
    uint32_t interrupt_count;
    int depth;
};

/* The OS's memory on an Acorn machine ends here, and its ROM starts there. */
enum { WORKSPACE_END = 0x1400, OS_ROM_ADDRESS = 0xC000 };

struct workspace_damage {
    uint16_t counts[WORKSPACE_END >> 8]; /* for each 256 bytes */
    uint8_t kinds[WORKSPACE_END];        /* 0, or how the program has written the byte */
    uint8_t originals[WORKSPACE_END];
    uint8_t uses[WORKSPACE_END]; /* what the program has done with it so far */
    uint16_t load_end;           /* just after the last byte that a file may have been loaded to */
    uint16_t load_length;        /* of the run of bytes that ends there */
    bool owns_vdu; /* the program has shown that it sets the VDU driver's variables on purpose */
};

enum { BASIC_VARIABLES_END = 0x50 };

/* The bytes among BASIC's that the program has labels for. Each test's entry needs them. */
struct own_variables {
    bool is_known;
    int count;
    uint8_t addresses[BASIC_VARIABLES_END];
};

/* The part of the state that is put back with the CPU, after a test has run code of its own. */
struct saved_thread {
    unsigned pending;
    int32_t last_physical;
    uint16_t next_pc;
    bool is_firmware;
    struct register_shadows registers;
    struct stack_state stack;
    struct repeat_state repeat;
};

struct sanitizer;
struct opcode_entry;

/* `code` and `cells` are the instruction's bytes and their shadows. */
typedef void opcode_handler(struct sanitizer *sanitizer, const struct opcode_entry *entry,
                            const uint8_t *code, const shadow_t *cells);

struct opcode_entry {
    opcode_handler *handler; /* NULL for a prefix, and until the opcode has been met */
    struct opcode_plan plan;
    const struct instruction_effects *effects;
};

/* A table for no prefix, and one for each of the Z80's: CB, ED, DD, FD, DD CB and FD CB. */
enum { OPCODE_TABLE_COUNT = 7 };

struct mapped_page {
    const uint8_t *bytes;
    shadow_t *cells; /* for ROM and for a stale page, stand-ins that are guarded */
};

/* A replay counts these, to learn which instruction was the cause. */
struct sanitizer_probes {
    int32_t physical;
    uint32_t tag;
    unsigned writes;       /* to that byte */
    unsigned reads;        /* that gave that tag */
    unsigned source_reads; /* of the byte that the tag names, by any instruction */
    unsigned stolen_returns;
    unsigned losses; /* of that byte, to the OS */

    /* Hears what firmware in C writes. It may be NULL. */
    void (*note_load)(void *context, int32_t physical, uint32_t length);
    void *context;
};

struct sanitizer {
    struct sanitizer_state state;
    struct mapped_page pages[MAP_PAGE_COUNT];
    const uint8_t *values[BYTE_PC]; /* where the machine keeps each register */
    struct shadow_memory memory;
    struct machine *machine;
    uint32_t map_version;
    const struct machine_step *step; /* the present one, or NULL between runs */

    unsigned checks;
    bool is_z80;
    bool may_be_excused;
    bool consults_source; /* there is one, and more than `crash` is on */
    struct source_map *map;
    const struct program_line *extra_lines;
    size_t extra_line_count;
    struct sanitizer_probes probes;

    struct interrupted interrupted[INTERRUPT_DEPTH_LIMIT]; /* `depth` of them */
    bool has_saved_thread;
    struct saved_thread saved_thread;
    bool has_damage;
    struct workspace_damage damage;
    struct own_variables own_variables;

    struct arena descriptions;
    struct opcode_entry opcodes[OPCODE_TABLE_COUNT][256];
};

static inline uint8_t register_value(const struct sanitizer *sanitizer, enum cpu_byte byte)
{
    return *sanitizer->values[byte];
}

static inline uint16_t pair_value(const struct sanitizer *sanitizer, enum cpu_byte low)
{
    return register_value(sanitizer, low) | register_value(sanitizer, low + 1) << 8;
}

static inline uint8_t memory_byte(const struct sanitizer *sanitizer, uint16_t address)
{
    return sanitizer->pages[address >> MAP_PAGE_BITS].bytes[address % MAP_PAGE_SIZE];
}

static inline uint16_t memory_word(const struct sanitizer *sanitizer, uint16_t address)
{
    return memory_byte(sanitizer, address) | memory_byte(sanitizer, address + 1) << 8;
}

static inline shadow_t *cell_at(const struct sanitizer *sanitizer, uint16_t address)
{
    return &sanitizer->pages[address >> MAP_PAGE_BITS].cells[address % MAP_PAGE_SIZE];
}

static inline int32_t physical_at(const struct sanitizer *sanitizer, uint16_t address)
{
    return map_physical(&sanitizer->state.map, address);
}

/* The address `offset` bytes above the last one pushed. A 6502's stays in its page. */
static inline uint16_t stack_address(const struct sanitizer *sanitizer, uint16_t sp, int offset)
{
    enum { PAGE_ONE = 0x100 };
    return sanitizer->is_z80 ? sp + offset : PAGE_ONE | (uint8_t)(sp + 1 + offset);
}

/* sanitizer.c */

/* As sanitizer_create(), for one who calls sanitizer_step() itself. */
struct sanitizer *sanitizer_create_unattached(struct source_map *map, unsigned checks);

void sanitizer_attach(struct sanitizer *sanitizer, struct observers *observers);

/* Finishes the last instruction, now that its outcome can be seen. */
void sanitizer_settle(struct sanitizer *sanitizer, const struct machine_step *step);

/* The same, and then follows this one. */
void sanitizer_step_slowly(struct sanitizer *sanitizer, const struct machine_step *step);

/* With no cycle, the alarm is the present step's. Returns false if that check is off just here. */
bool sanitizer_raise(struct sanitizer *sanitizer, struct alarm alarm);

/* For damage that is the program's even though the firmware has met it. */
bool sanitizer_raise_anywhere(struct sanitizer *sanitizer, struct alarm alarm);

/* Raises the alarm for the use of a shadow with unset bits, as `kind` or as a changed register. */
void sanitizer_use(struct sanitizer *sanitizer, shadow_t shadow, enum alarm_kind kind);

void sanitizer_set_registers(struct sanitizer *sanitizer);

/* The statement that assembled the byte, or NULL. */
const struct program_line *sanitizer_line(const struct sanitizer *sanitizer, uint16_t address,
                                          int32_t physical);

/* The checks that the line's comment turns off. It may be NULL. */
unsigned sanitizer_excuses(const struct sanitizer *sanitizer, const struct program_line *line);

#endif
