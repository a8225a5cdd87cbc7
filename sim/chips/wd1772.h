/*
 * A WD1770 or WD1772 floppy controller with one drive: head moves, single and multiple sector reads
 * and writes, read address, force interrupt (at once, or at each index pulse), and the DRQ and
 * INTRQ lines.
 *
 * A drive is either instant (`is_eager`), as on the SAM, or takes true time: to spin up, to step at
 * the 1770's rates, and for a sector to come round on a track as Acorn's DFS formats it. Time is in
 * the owner's clock cycles, and must not run backwards.
 *
 * Left out: the head's settling delay, CRC errors, deleted data, write protection, and the read
 * track and write track commands.
 *
 * Evidence: commands and status follow the data sheet. True time keeps real disks in step with
 * jsbeeb from power-on, and the instant drive is held to SimCoupe by the disc- cases in
 * tests/cases/sam-machine.
 */
#ifndef TWIN8_SIM_CHIPS_WD1772_H
#define TWIN8_SIM_CHIPS_WD1772_H

#include "disk/image.h"

enum wd1772_register {
    WD1772_COMMAND,
    WD1772_STATUS = WD1772_COMMAND,
    WD1772_TRACK,
    WD1772_SECTOR,
    WD1772_DATA,
};

#define WD1772_NEVER UINT64_MAX

struct wd1772_timing {
    uint32_t cycles_per_second;
    uint32_t byte_cycles; /* 64 microseconds in single density, 32 in double */

    /*
     * An instant drive: the mechanics take no time. Each byte is ready as soon as the last was
     * taken, and waits until its sector has passed.
     */
    bool is_eager;
};

/* What the chip is doing until `next_event`. */
enum wd1772_phase {
    WD1772_IDLE,
    WD1772_SPINNING_UP,
    WD1772_SEEKING,
    WD1772_STEPPING,
    WD1772_SEARCHING,
    WD1772_SEARCHING_IN_VAIN,
    WD1772_TRANSFERRING,
    WD1772_PASSING_CRC,
    WD1772_ENDING,
    WD1772_ABORTING,
};

struct wd1772 {
    /* Inputs: the owner sets these. Sectors of 512 bytes are double density, and others single. */
    int side;
    bool is_drive_selected;
    bool is_double_density;

    /* Outputs, as of the last call. They change by themselves only at `next_event`. */
    bool drq;
    bool intrq;
    uint64_t next_event;     /* or WD1772_NEVER */
    bool lacks_last_command; /* it was read track or write track, and ended as "not found" */

    /* The rest is private. */
    struct wd1772_timing timing;
    const struct disk_image *original;
    uint64_t cycle; /* how far it has run */
    enum wd1772_phase phase;
    uint8_t command;
    uint8_t track;
    uint8_t sector;
    uint8_t data;
    uint8_t errors;
    bool interrupts_at_index;
    int head_track;
    int step_direction;
    unsigned ids_read;
    uint64_t motor_stop_cycle;
    int position;
    int length;
    uint8_t buffer[MGT_SECTOR_SIZE];
    bool has_written;
    struct disk_image written; /* a copy, made at the first write; it must come last */
};

/* The drive starts selected, on side 0, in single density. `disk` may be NULL; it is only read. */
void wd1772_init(struct wd1772 *fdc, const struct disk_image *disk, struct wd1772_timing timing);

/* The reset pin: drops the command and both lines. The head and the disk stay as they are. */
void wd1772_reset(struct wd1772 *fdc);

/* Never copy the struct by assignment: it may own a disk. Load only a state of the same disk. */
void wd1772_visit(void *object, struct state_visitor *visitor);

void wd1772_free(struct wd1772 *fdc);

/* Catches up. A machine that wires DRQ or INTRQ to its CPU calls this at `next_event`. */
void wd1772_update(struct wd1772 *fdc, uint64_t now);

/* Both catch up first. */
uint8_t wd1772_read(struct wd1772 *fdc, enum wd1772_register reg, uint64_t now);
void wd1772_write(struct wd1772 *fdc, enum wd1772_register reg, uint8_t value, uint64_t now);

/* For stand-in firmware: the disk with the writes made so far, or NULL if the drive is empty. */
const struct disk_image *wd1772_disk(const struct wd1772 *fdc);
struct disk_image *wd1772_disk_to_write(struct wd1772 *fdc);

#endif
