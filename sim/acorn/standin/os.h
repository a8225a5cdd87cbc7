/*
 * The stand-in operating system of the BBC B, Master 128 and Electron, as a machine hosts it.
 *
 * The stand-in is a ROM image, whose 6502 code does what must take true time (interrupt entry,
 * vectors, waiting), and C for the rest. A machine maps the image, powers on with zeroed RAM and
 * devices, and starts at the reset vector; the stand-in sets up every device through the bus and
 * boots the disk. Whenever the next opcode is ACORN_OS_TRAP and comes from the image, the machine
 * calls acorn_os_trap() instead of executing it, on either CPU. Every unused byte of the image is
 * that opcode too, which is how a jump into the middle of ROM is caught.
 */
#ifndef TWIN8_SIM_ACORN_STANDIN_OS_H
#define TWIN8_SIM_ACORN_STANDIN_OS_H

#include "base/sink.h"
#include "base/target.h"
#include "basic/basic.h"
#include "sim/acorn/standin/state.h"

#include <stdint.h>

struct disk_image;

enum {
    ACORN_OS_TRAP = 0x02,
    ACORN_OS_ROM_SIZE = 0x4000,
};

struct acorn_os_registers {
    uint16_t pc;
    uint8_t a, x, y, s;
    uint8_t p; /* as PHP would push it */
};

/* What a trap may use. The stand-in keeps none of these pointers. */
struct acorn_os_host {
    /* As the CPU would, through the paging in force and with side effects, but taking no time. */
    uint8_t (*read)(void *context, uint16_t address);
    void (*write)(void *context, uint16_t address, uint8_t value);

    /* Straight to the SN76489, on behalf of the instruction at `caller`. */
    void (*write_sound)(void *context, uint16_t caller, uint8_t byte);

    /* The machine's own copy of the disk, which need not be made until this is first called. */
    struct disk_image *(*disk_to_write)(void *context);

    /* Whether a key may be down, or the accesses of a keyboard scan are watched or heard. */
    bool (*needs_every_probe)(void *context);

    /* Lets up to so many cycles pass, and returns how many did. An interrupt cuts it short. */
    uint32_t (*idle)(void *context, uint32_t cycles);
    void *context;

    uint8_t *ram; /* main RAM; only the OS's workspace, below &1000, is used this way */
    const struct disk_image *disk; /* NULL if the drive is empty */
    const char *disk_name;         /* for messages */
    struct sink text;              /* what the program prints */

    struct basic *basic;             /* the machine makes, copies and frees it */
    struct basic_recorder *recorder; /* NULL unless a listing is being built */
    bool watches_writes;

    /* On the way in, pc is the trap's address. The machine goes on with what is left here. */
    struct acorn_os_registers cpu;

    /* Set by the trap: what the machine adds to its clock afterwards. */
    int trap_cycles;

    /* Set with ACORN_OS_FAULT. */
    char fault[200];
    uint16_t fault_pc; /* the program's call or BRK */
};

enum acorn_os_outcome {
    ACORN_OS_CARRY_ON,
    ACORN_OS_ENTRY,    /* as CARRY_ON; pc is the program's first instruction. Once only */
    ACORN_OS_RETURNED, /* the program is over. pc is unchanged, so running on says so again */
    ACORN_OS_FAULT,
};

/* The image for &C000-&FFFF, and the one for every paged slot that holds no RAM or keyboard. */
void acorn_os_make_roms(enum target target, uint8_t os_rom[ACORN_OS_ROM_SIZE],
                        uint8_t paged_rom[ACORN_OS_ROM_SIZE]);

static inline enum basic_version acorn_os_basic_version(enum target target)
{
    return target == TARGET_MASTER ? BASIC_IV : BASIC_II;
}

void acorn_os_make_basic_rom(enum target target, uint8_t rom[ACORN_OS_ROM_SIZE]);

/* The state at power-on. It holds no pointers: copy it by assignment, and free nothing. */
void acorn_os_init(struct acorn_os *os, enum target target, bool is_from_source);

enum acorn_os_outcome acorn_os_trap(struct acorn_os *os, struct acorn_os_host *host);

/*
 * What a byte that is about to be sent to OSWRCH adds to the program's printed text, or 0. It goes
 * by the published variables in `ram`, so it serves the real OS too.
 */
char acorn_os_printed_text(const uint8_t *ram, uint8_t byte);

bool acorn_os_resumes_basic_at(uint16_t address);

#endif
