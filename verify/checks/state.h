/*
 * What the sanitizer's files share. Private to them.
 *
 *   sanitizer.c  the functions of sanitizer.h, and what happens between instructions
 *   step.c       one instruction whose inputs have all been set, by its plan
 *   dataflow.c   any other instruction, by its description
 *   memory.c     the CPU's map, writes, and block copies
 *   fetch.c      code that is run for the first time since it was written
 *   arrival.c    how the CPU has come to that code, and what it reads
 *   stack.c      pushes, pulls and returns; with growth.c and skipped_return.c
 *   interrupt.c  entry to a handler, and what it leaves different
 *   workspace.c  the memory that belongs to the firmware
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
};

/* The flags are followed one by one, so that each can have its own tag. */
struct register_shadows {
    shadow_t bytes[BYTE_COUNT];
    uint8_t unset_flags;
    shadow_t flags[8]; /* of those that are unset */
};

/* Its positions are addresses, less 256 for each time that a 6502's stack has wrapped. */
struct stack_growth {
    int32_t start;
    int32_t lowest;
    int32_t highest; /* that has been pulled from in this stretch of frames */
    int32_t highest_before;
    uint32_t frame;
    uint8_t frames;
    uint8_t stretches; /* in a row, in which it has not come back up */
};

/* A stack that SP has been loaded away from. */
struct left_stack {
    uint16_t sp;
    uint32_t top;
    struct stack_growth growth;
    struct address_map pushed_with;
};

/* A return that will be wrong, if it is made. */
struct skipped_return {
    enum alarm_kind kind;
    uint64_t cycle; /* of the jump or the pull */
    place_t place;
    uint16_t slot;
    uint8_t low_byte;
    uint16_t skipped; /* the address that it ought to go to */
};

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
    struct stack_growth growth;
    struct skipped_return skip;
    uint32_t meant_pulls[11]; /* a cache of pulls, each with a return address that it may take */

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
    bool was_empty;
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
    struct alarm early_exit; /* to be raised if the firmware never comes back to the program */
    place_t doubtful_jumps[4];

    /* Pages that a handler left different, and what the interrupted code takes them to hold. */
    unsigned stale_pages;
    uint32_t stale_number;
    struct address_map expected_map;

    unsigned call_needs;     /* of the OS call that is under way, as a set of enum need */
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

    shadow_t *rom_cells;
    shadow_t *stale_cells; /* made when first needed */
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

/* The byte of memory that an instruction reads or writes. */
struct operand {
    bool exists;
    bool is_read;
    bool is_written;
    bool is_direct; /* the instruction holds the address, or the base that is indexed */
    uint16_t address;
    uint16_t aim;
    uint8_t length;
    int8_t step; /* of a block copy's DE; otherwise 0 */
};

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

/* step.c */

void sanitizer_step(void *context, const struct machine_step *step);

/* Follows the present step's instruction, once the last one has been settled. */
void step_follow(struct sanitizer *sanitizer);

const struct opcode_entry *step_find_opcode(struct sanitizer *sanitizer, const uint8_t *code);

/* Of the present instruction, before it is followed. For a block copy it is the destination. */
struct operand step_find_operand(const struct sanitizer *sanitizer,
                                 const struct opcode_entry *entry);

/* dataflow.c */

void dataflow_follow(struct sanitizer *sanitizer, const struct instruction_effects *effects);

/* The shadow of the sum of two words that have been set, in place of the left one's. */
void dataflow_add_words(shadow_t left[2], uint16_t left_value, const shadow_t right[2],
                        uint16_t right_value);

/* memory.c */

/* Reads the machine's map. `is_by_program` if the last instruction may have changed it. */
void memory_follow_map(struct sanitizer *sanitizer, bool is_by_program);

/* Makes `pages` agree with the state's map, and with the machine's. */
void memory_point_pages(struct sanitizer *sanitizer);

void memory_set_stale_pages(struct sanitizer *sanitizer, unsigned pages);

/* The shadow of the byte, with all that stays in memory. It notes a use of a stale page. */
shadow_t memory_read_cell(struct sanitizer *sanitizer, uint16_t address);

/* Whether the byte is in either page of a screen that has been shown. */
static inline bool memory_is_sam_screen(const struct sanitizer *sanitizer, int32_t physical)
{
    uint64_t screens = sanitizer->state.shown_screens;
    return sanitizer->is_z80 && physical >= 0 &&
           (screens | screens << 1) >> physical / SAM_PAGE_SIZE & 1;
}

/* The present instruction reads a Z80's port. */
void memory_read_port(struct sanitizer *sanitizer, uint8_t port);

/* The shadow of the value that the present instruction reads from such a cell. */
shadow_t memory_value(struct sanitizer *sanitizer, uint16_t address, shadow_t cell);

/* A write of a value with unset bits, whose tag leaves no room for an aim. */
void memory_write_unset(struct sanitizer *sanitizer, uint16_t address, shadow_t value);

/* `cell` is the byte's whole new shadow. */
void memory_write_guarded(struct sanitizer *sanitizer, uint16_t address, shadow_t cell);

/* Bytes of RAM that the firmware, or a poke, has written without the CPU. */
void memory_note_load(void *context, int32_t physical, uint32_t length);

/* The iterations of a block instruction after its first. */
void memory_finish_repeat(struct sanitizer *sanitizer);

/* `stray` is 0, or the tag of a byte that was written away from its aim. */
static inline void memory_write(struct sanitizer *sanitizer, uint16_t address, shadow_t value,
                                uint32_t stray)
{
    shadow_t *cell = cell_at(sanitizer, address);
    shadow_t marks =
        stray ? SHADOW_STRAY | shadow_of_tag(stray) : *cell & (SHADOW_VETTED | SHADOW_OPCODE);
    shadow_t shadow = value | marks | sanitizer->state.write_marks;
    if (RARELY(*cell & SHADOW_GUARDED)) {
        memory_write_guarded(sanitizer, address, shadow);
    } else {
        shadow_memory_put(&sanitizer->memory, cell, shadow);
    }
}

/* For a write to `address`, through a base whose bytes have these shadows. */
static inline uint32_t memory_stray(uint16_t address, uint16_t base, shadow_t low, shadow_t high)
{
    shadow_t both = low | high;
    if (!(both & (SHADOW_STEPPED | SHADOW_FROM_SP))) {
        return (uint16_t)(address - base);
    }
    uint16_t distance = address - (shadow_origin(low, base) | shadow_origin(high, base >> 8) << 8);
    if (!distance || both & SHADOW_FROM_SP) {
        return 0;
    }
    return distance | (both & SHADOW_GUESSED ? STRAY_IS_GUESSED : 0);
}

/* fetch.c */

/* Looks at the present instruction's bytes, and finds which checks its line turns off. */
void fetch_vet(struct sanitizer *sanitizer, const struct opcode_entry *entry);

/* The last instruction has changed what is at pc. */
void fetch_after_paging(struct sanitizer *sanitizer, int32_t old_physical);

/* Whether the code at the address is a copy of that at the physical address. */
bool fetch_is_same_code(const struct sanitizer *sanitizer, uint16_t address, int32_t physical);

/* Whether that zero lies between a SAM program's own bytes, and is not there to be run. */
bool fetch_is_in_gap(struct source_map *map, uint16_t address, int32_t physical);

/* arrival.c */

/* The last instruction has led to ROM, or to a byte that has not been run as an opcode before. */
void arrival_check(struct sanitizer *sanitizer);

/* The present instruction reads this, at its first run. */
void arrival_check_read(struct sanitizer *sanitizer, struct operand operand);

/* growth.c */

/* A push has gone lower than any before it. */
void growth_note_depth(struct sanitizer *sanitizer, int32_t position);

/* What is on the stack now is taken to be meant. */
void growth_restart(struct sanitizer *sanitizer);

/* skipped_return.c */

/* The present instruction may be a jump. */
void skipped_return_note_jump(struct sanitizer *sanitizer);

/* The present instruction pulls the low byte of a return address. */
void skipped_return_note_pull(struct sanitizer *sanitizer, uint16_t slot);

/* The present instruction pulls the flags that a 6502's interrupt pushed. */
void skipped_return_note_flags(struct sanitizer *sanitizer, const struct interrupted *interrupted);

/* A return from the slot that was noted is going to the target. */
void skipped_return_check(struct sanitizer *sanitizer, uint16_t target, bool has_caller);

/* stack.c */

enum { STACK_BOTTOM_6502 = 0x100 };

static inline int32_t stack_position(const struct stack_state *stack, uint16_t address)
{
    return address - stack->wraps * STACK_BOTTOM_6502;
}

static inline void stack_note_rise(struct stack_state *stack, uint16_t address)
{
    int32_t position = stack_position(stack, address);
    if (position > stack->growth.highest) {
        stack->growth.highest = position;
    }
}

static inline void stack_push(struct sanitizer *sanitizer, uint16_t address, shadow_t value)
{
    struct stack_state *stack = &sanitizer->state.stack;
    shadow_t *cell = cell_at(sanitizer, address);
    shadow_t shadow = value | SHADOW_PUSHED | stack->lap | (*cell & SHADOW_OVERRAN);
    if ((*cell & (SHADOW_WRITTEN | SHADOW_PUSHED)) == SHADOW_WRITTEN && stack->has_calls) {
        shadow |= SHADOW_OVERRAN;
    }
    if (RARELY(stack->has_calls && stack_position(stack, address) < stack->growth.lowest)) {
        growth_note_depth(sanitizer, stack_position(stack, address));
    }
    if (RARELY(address == STACK_BOTTOM_6502) && !sanitizer->is_z80) {
        stack->has_wrapped |= ++stack->wraps > 0;
        stack->lap = (stack->lap + (UINT64_C(1) << SHADOW_LAP_SHIFT)) & SHADOW_LAP;
    }
    if (RARELY(*cell & SHADOW_GUARDED)) {
        memory_write_guarded(sanitizer, address, shadow);
    } else {
        shadow_memory_put(&sanitizer->memory, cell, shadow);
    }
}

/* Pushes that hold no calls are a quick way to write, and are aimed at where they began. */
static inline void stack_push_register(struct sanitizer *sanitizer, uint16_t address,
                                       shadow_t value, enum cpu_byte name)
{
    const struct stack_state *stack = &sanitizer->state.stack;
    if (shadow_is_set(value)) {
        value |= stack->has_calls || !stack->is_loaded
                     ? shadow_of_tag(name)
                     : SHADOW_STRAY | shadow_of_tag((uint16_t)(address - (stack->top - 1)));
    }
    stack_push(sanitizer, address, value);
}

/* Pushes the two bytes below `sp`. They hold `pushed`, and lead back to `target`. */
void stack_push_return(struct sanitizer *sanitizer, uint16_t sp, uint16_t pushed, uint16_t target);

void stack_call(struct sanitizer *sanitizer, uint16_t pushed, uint16_t target);

/* Returns the cell, as memory_read_cell() does. */
shadow_t stack_pull(struct sanitizer *sanitizer, uint16_t address, bool is_return);

/* A return has pulled these cells, the first of them from `slot`. */
void stack_return(struct sanitizer *sanitizer, uint16_t slot, shadow_t low, shadow_t high);

/* The present instruction loads the stack pointer. */
void stack_leave(struct sanitizer *sanitizer);

/* What the stack has pending. */
void stack_settle(struct sanitizer *sanitizer, unsigned pending);

/* The program has gone astray. True if a return is to blame, and the alarm has been raised. */
bool stack_blame_return(struct sanitizer *sanitizer);

void stack_after_paging(struct sanitizer *sanitizer, const struct address_map *old_map);

/* The present instruction reads a byte that a push overran, having aimed at `aim`. */
void stack_read_overrun(struct sanitizer *sanitizer, uint16_t address, uint16_t aim,
                        bool is_direct);

/* interrupt.c */

/* Whether a 6502 is in decimal mode, which an NMOS one stays in for a handler. */
bool interrupt_is_decimal(const struct sanitizer *sanitizer);

/* Where a Z80 in IM 2 finds its handler's address; otherwise NO_ADDRESS. */
int32_t interrupt_vector(const struct sanitizer *sanitizer);

void interrupt_enter(struct sanitizer *sanitizer);
void interrupt_start_handler(struct sanitizer *sanitizer);

/* The handler has come to its first instruction that is not the firmware's. */
void interrupt_reach_program(struct sanitizer *sanitizer);

/* The handler's return has been made. False if it has not led back to the interrupted code. */
bool interrupt_resume(struct sanitizer *sanitizer);

/* NULL outside a handler. */
static inline struct interrupted *interrupt_innermost(struct sanitizer *sanitizer)
{
    int depth = sanitizer->state.depth;
    return depth ? &sanitizer->interrupted[depth - 1] : NULL;
}

/* Whether that is where a 6502's innermost interrupt pushed the flags. */
static inline bool interrupt_has_flags_at(struct sanitizer *sanitizer, uint16_t address)
{
    const struct interrupted *interrupted = interrupt_innermost(sanitizer);
    return interrupted && !sanitizer->is_z80 && address + 1 == interrupted->slot;
}

#endif
