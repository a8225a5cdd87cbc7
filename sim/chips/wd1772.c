#include "sim/chips/wd1772.h"

#include "disk/crc.h"

#include <string.h>

/* A command's top bits, and the options below them. */
enum {
    COMMAND_BITS = 0xF0,
    RESTORE = 0x00,
    STEP = 0x20,
    STEP_IN = 0x40,
    STEP_OUT = 0x60,
    READ_SECTOR = 0x80,
    WRITE_SECTOR = 0xA0,
    READ_ADDRESS = 0xC0,
    FORCE_INTERRUPT = 0xD0,
    READ_TRACK = 0xE0,

    MOVE_RATE = 0x03,
    MOVE_VERIFIES = 0x04,
    SKIPS_SPIN_UP = 0x08,
    STEP_UPDATES_TRACK = 0x10,
    MULTIPLE_SECTORS = 0x10,
    INTERRUPT_AT_INDEX = 0x04,
    INTERRUPT_AT_ONCE = 0x08,
};

enum {
    STATUS_BUSY = 0x01,
    STATUS_DRQ = 0x02,
    STATUS_LOST_DATA = 0x04,
    STATUS_NOT_FOUND = 0x10,
    STATUS_MOTOR_ON = 0x80,

    /* After a head move, three bits mean something else. */
    STATUS_INDEX = 0x02,
    STATUS_TRACK_0 = 0x04,
    STATUS_SPUN_UP = 0x20,
};

enum {
    TURNS_PER_SECOND = 5,
    INDEX_PULSES_PER_TURN = 50, /* the index pulse lasts this fraction of a turn */
    SPIN_UP_TURNS = 6,
    SEARCH_TURNS = 6,
    MOTOR_RUN_ON_TURNS = 9,
    LAST_HEAD_TRACK = 83,
    EAGER_GAP_BYTES = 32, /* how long after its sector an instant drive holds a byte */
};

/* A track as DFS formats it, in bytes. */
enum {
    INDEX_TO_FIRST_ID = 23, /* to the end of its mark */
    SECTOR_PITCH = 310,
    ID_LENGTH = 6,
    ID_TO_DATA = 25,
    ID_TO_WRITE_REQUEST = 8,
    WRITE_REQUEST_TO_DATA = 18,
    READ_TAIL = 3, /* the CRC and more, until the command goes on */
    WRITE_TAIL = 4,
};

void wd1772_init(struct wd1772 *fdc, const struct disk_image *disk, struct wd1772_timing timing)
{
    *fdc = (struct wd1772){
        .is_drive_selected = true,
        .timing = timing,
        .original = disk,
        .step_direction = 1,
    };
    wd1772_reset(fdc);
}

void wd1772_reset(struct wd1772 *fdc)
{
    fdc->phase = WD1772_IDLE;
    fdc->next_event = WD1772_NEVER;
    fdc->drq = false;
    fdc->intrq = false;
    fdc->command = RESTORE | SKIPS_SPIN_UP;
    fdc->sector = 1;
    fdc->errors = 0;
    fdc->motor_stop_cycle = 0;
}

void wd1772_visit(void *object, struct state_visitor *visitor)
{
    struct wd1772 *fdc = object;
    state_visit(visitor, fdc, offsetof(struct wd1772, written));
    if (fdc->has_written) {
        disk_image_visit(wd1772_disk_to_write(fdc), visitor);
    }
}

void wd1772_free(struct wd1772 *fdc)
{
    disk_image_free(&fdc->written);
}

const struct disk_image *wd1772_disk(const struct wd1772 *fdc)
{
    return fdc->has_written ? &fdc->written : fdc->original;
}

struct disk_image *wd1772_disk_to_write(struct wd1772 *fdc)
{
    if (!fdc->original) {
        return NULL;
    }
    if (!fdc->has_written || fdc->written.format == DISK_NONE) {
        disk_image_copy(&fdc->written, fdc->original);
        fdc->has_written = true;
    }
    return &fdc->written;
}

static bool moves_head(const struct wd1772 *fdc)
{
    return fdc->command < READ_SECTOR;
}

static bool is_writing(const struct wd1772 *fdc)
{
    return fdc->command >= WRITE_SECTOR && fdc->command < READ_ADDRESS;
}

static bool reads_address(const struct wd1772 *fdc)
{
    return (fdc->command & COMMAND_BITS) == READ_ADDRESS;
}

static bool has_disk(const struct wd1772 *fdc)
{
    return fdc->original && fdc->is_drive_selected;
}

static bool is_at_track_0(const struct wd1772 *fdc)
{
    return fdc->is_drive_selected && fdc->head_track == 0;
}

/* The disk, if there is a track under the head that can be read at this density. */
static const struct disk_image *readable_disk(const struct wd1772 *fdc)
{
    const struct disk_image *disk = wd1772_disk(fdc);
    if (!has_disk(fdc) || fdc->side >= disk->sides || fdc->head_track >= disk->tracks) {
        return NULL;
    }
    bool is_double_density = disk->sector_size == MGT_SECTOR_SIZE;
    return is_double_density == fdc->is_double_density ? disk : NULL;
}

static uint64_t turn_cycles(const struct wd1772 *fdc)
{
    return fdc->timing.cycles_per_second / TURNS_PER_SECOND;
}

static uint64_t bytes_to_cycles(const struct wd1772 *fdc, uint64_t bytes)
{
    return bytes * fdc->timing.byte_cycles;
}

/*
 * The disk's angle is worked out from the clock. The chip acts one byte's time after an index pulse
 * begins, which keeps it in step with jsbeeb.
 */
static uint64_t cycles_for_turns(const struct wd1772 *fdc, int index_pulses)
{
    uint64_t turn = turn_cycles(fdc);
    return index_pulses * turn - fdc->cycle % turn + bytes_to_cycles(fdc, 1);
}

/* Until the mark of the track's nth ID has been read, which needs the byte before it as well. */
static uint64_t cycles_to_id(const struct wd1772 *fdc, int nth)
{
    uint64_t turn = turn_cycles(fdc);
    uint64_t angle = bytes_to_cycles(fdc, INDEX_TO_FIRST_ID + nth * SECTOR_PITCH);
    uint64_t least = bytes_to_cycles(fdc, 2) + 1;
    return least + (angle + turn - (fdc->cycle + least) % turn) % turn;
}

/* Waits for the mechanics, unless the drive is instant. */
static void enter_after(struct wd1772 *fdc, enum wd1772_phase phase, uint64_t cycles)
{
    fdc->phase = phase;
    fdc->next_event = fdc->cycle + (fdc->timing.is_eager ? 0 : cycles);
}

static uint64_t wind_up_cycles(const struct wd1772 *fdc)
{
    return fdc->timing.byte_cycles / 2;
}

static void end_after(struct wd1772 *fdc, uint64_t cycles)
{
    enter_after(fdc, WD1772_ENDING, cycles + wind_up_cycles(fdc));
}

static void await_index(struct wd1772 *fdc)
{
    bool is_awaited = fdc->interrupts_at_index && fdc->cycle < fdc->motor_stop_cycle;
    fdc->next_event = is_awaited ? fdc->cycle + cycles_for_turns(fdc, 1) : WD1772_NEVER;
}

/* As the data sheet says, and jsbeeb does, every pulse interrupts until the next command. */
static void pass_index(struct wd1772 *fdc)
{
    fdc->intrq |= has_disk(fdc);
    await_index(fdc);
}

static void go_idle(struct wd1772 *fdc)
{
    fdc->phase = WD1772_IDLE;
    fdc->drq = false;
    fdc->motor_stop_cycle = fdc->cycle + cycles_for_turns(fdc, MOTOR_RUN_ON_TURNS);
    await_index(fdc);
}

static void end_command(struct wd1772 *fdc)
{
    go_idle(fdc);
    fdc->intrq = true;
}

static void fail(struct wd1772 *fdc, uint8_t error)
{
    fdc->errors |= error;
    end_after(fdc, 0);
}

static void search_in_vain(struct wd1772 *fdc)
{
    enter_after(fdc, WD1772_SEARCHING_IN_VAIN, cycles_for_turns(fdc, SEARCH_TURNS));
}

/* Which of the track's IDs comes next. An instant drive gives them in turn. */
static int next_id(const struct wd1772 *fdc, const struct disk_image *disk)
{
    if (fdc->timing.is_eager) {
        return fdc->ids_read % disk->sectors_per_track;
    }
    int nearest = 0;
    for (int nth = 1; nth < disk->sectors_per_track; nth++) {
        if (cycles_to_id(fdc, nth) < cycles_to_id(fdc, nearest)) {
            nearest = nth;
        }
    }
    return nearest;
}

static void finish_move(struct wd1772 *fdc)
{
    const struct disk_image *disk = readable_disk(fdc);
    if (!(fdc->command & MOVE_VERIFIES) || !has_disk(fdc)) {
        end_after(fdc, 0);
    } else if (disk && fdc->track == fdc->head_track) {
        end_after(fdc, cycles_to_id(fdc, next_id(fdc, disk)) + bytes_to_cycles(fdc, ID_LENGTH));
    } else {
        search_in_vain(fdc);
    }
}

static void move_head(struct wd1772 *fdc, enum wd1772_phase next_phase)
{
    static const uint8_t milliseconds[] = {6, 12, 20, 30};
    int track = fdc->head_track + fdc->step_direction;
    if (fdc->is_drive_selected && track >= 0 && track <= LAST_HEAD_TRACK) {
        fdc->head_track = track;
    }
    uint64_t cycles_per_millisecond = fdc->timing.cycles_per_second / 1000;
    enter_after(fdc, next_phase, milliseconds[fdc->command & MOVE_RATE] * cycles_per_millisecond);
}

static void step(struct wd1772 *fdc)
{
    if (fdc->command >= STEP_IN) {
        fdc->step_direction = fdc->command >= STEP_OUT ? -1 : 1;
    }
    move_head(fdc, WD1772_STEPPING);
    if (fdc->command & STEP_UPDATES_TRACK) {
        fdc->track += fdc->step_direction;
    }
    if (fdc->step_direction < 0 && is_at_track_0(fdc)) {
        fdc->track = 0;
    }
}

/* One step of a seek or a restore. */
static void seek(struct wd1772 *fdc)
{
    uint8_t goal = (fdc->command & COMMAND_BITS) == RESTORE ? 0 : fdc->data;
    if (fdc->track == goal) {
        finish_move(fdc);
    } else if (fdc->track > goal && is_at_track_0(fdc)) {
        fdc->track = 0;
        finish_move(fdc);
    } else {
        fdc->step_direction = fdc->track > goal ? -1 : 1;
        fdc->track += fdc->step_direction;
        move_head(fdc, WD1772_SEEKING);
    }
}

/* It starts from where an ID field's address mark leaves it. */
static uint16_t id_crc(const uint8_t *id, size_t length, bool is_double_density)
{
    enum { AFTER_FE = 0xEF21, AFTER_A1_A1_A1_FE = 0xB230 };
    return crc_ccitt(is_double_density ? AFTER_A1_A1_A1_FE : AFTER_FE, id, length);
}

static void load_id(struct wd1772 *fdc, const struct disk_image *disk, int sector)
{
    uint8_t *id = fdc->buffer;
    id[0] = fdc->head_track;
    id[1] = fdc->is_double_density ? fdc->side : 0; /* DFS formats both sides as 0 */
    id[2] = sector;
    id[3] = disk->sector_size / 256; /* the code for 256 or 512 */
    uint16_t crc = id_crc(id, 4, fdc->is_double_density);
    id[4] = crc >> 8;
    id[5] = crc;
    fdc->length = ID_LENGTH;
}

static bool find_id(struct wd1772 *fdc, const struct disk_image *disk)
{
    for (int tried = 0; tried < disk->sectors_per_track; tried++) {
        int nth = next_id(fdc, disk);
        fdc->ids_read++;
        if (disk_image_sector(disk, fdc->side, fdc->head_track, disk->first_sector + nth)) {
            load_id(fdc, disk, disk->first_sector + nth);
            fdc->sector = fdc->head_track;
            enter_after(fdc, WD1772_SEARCHING, cycles_to_id(fdc, nth) + bytes_to_cycles(fdc, 1));
            return true;
        }
    }
    return false;
}

static bool find_sector(struct wd1772 *fdc, const struct disk_image *disk)
{
    const uint8_t *bytes = disk_image_sector(disk, fdc->side, fdc->head_track, fdc->sector);
    if (!bytes || fdc->track != fdc->head_track) {
        return false;
    }
    fdc->length = disk->sector_size;
    memcpy(fdc->buffer, bytes, fdc->length);
    uint64_t to_id = cycles_to_id(fdc, fdc->sector - disk->first_sector);
    int gap = is_writing(fdc) ? ID_TO_WRITE_REQUEST : ID_TO_DATA;
    enter_after(fdc, WD1772_SEARCHING, to_id + bytes_to_cycles(fdc, gap));
    return true;
}

/* With no disk there are no index pulses to count, so the chip never gives up. */
static void search(struct wd1772 *fdc)
{
    if (!has_disk(fdc)) {
        fdc->phase = WD1772_SEARCHING_IN_VAIN;
        fdc->next_event = WD1772_NEVER;
        return;
    }
    const struct disk_image *disk = readable_disk(fdc);
    fdc->position = 0;
    bool is_found = disk && !fdc->lacks_last_command &&
                    (reads_address(fdc) ? find_id(fdc, disk) : find_sector(fdc, disk));
    if (!is_found) {
        search_in_vain(fdc);
    }
}

static void store_sector(struct wd1772 *fdc)
{
    struct disk_image *disk = wd1772_disk_to_write(fdc);
    uint8_t *bytes = disk_image_sector_to_write(disk, fdc->side, fdc->head_track, fdc->sector);
    if (bytes) {
        memcpy(bytes, fdc->buffer, fdc->length);
    }
}

/* How many bytes may pass before this one is late. */
static int patience(const struct wd1772 *fdc)
{
    if (fdc->timing.is_eager) {
        return fdc->length - fdc->position + EAGER_GAP_BYTES;
    }
    return is_writing(fdc) && fdc->position == 0 ? WRITE_REQUEST_TO_DATA : 1;
}

static void request_byte(struct wd1772 *fdc)
{
    if (!is_writing(fdc)) {
        fdc->data = fdc->buffer[fdc->position];
    }
    fdc->drq = true;
    fdc->phase = WD1772_TRANSFERRING;
    fdc->next_event = fdc->cycle + bytes_to_cycles(fdc, patience(fdc));
}

static void finish_sector(struct wd1772 *fdc)
{
    if (is_writing(fdc)) {
        store_sector(fdc);
    }
    if (fdc->command & MULTIPLE_SECTORS) {
        fdc->sector++;
        search(fdc);
    } else {
        end_after(fdc, 0);
    }
}

/* A late byte is lost, or written as zero. If the first is late, nothing is written. */
static void finish_byte(struct wd1772 *fdc)
{
    bool is_late = fdc->drq;
    if (is_late && (fdc->timing.is_eager || (is_writing(fdc) && fdc->position == 0))) {
        fail(fdc, STATUS_LOST_DATA);
        return;
    }
    fdc->errors |= is_late ? STATUS_LOST_DATA : 0;
    if (is_writing(fdc)) {
        fdc->buffer[fdc->position] = is_late ? 0 : fdc->data;
    }
    fdc->position++;
    if (fdc->position < fdc->length) {
        request_byte(fdc);
    } else if (reads_address(fdc)) {
        end_after(fdc, 0);
    } else {
        int tail = is_writing(fdc) ? WRITE_TAIL : READ_TAIL;
        enter_after(fdc, WD1772_PASSING_CRC, bytes_to_cycles(fdc, tail));
    }
}

static void start_work(struct wd1772 *fdc)
{
    if (!moves_head(fdc)) {
        search(fdc);
    } else if (fdc->command >= STEP) {
        step(fdc);
    } else {
        if ((fdc->command & COMMAND_BITS) == RESTORE) {
            fdc->track = UINT8_MAX;
        }
        seek(fdc);
    }
}

static void give_up(struct wd1772 *fdc)
{
    fail(fdc, STATUS_NOT_FOUND);
}

void wd1772_update(struct wd1772 *fdc, uint64_t now)
{
    static void (*const at_end_of[])(struct wd1772 *) = {
        [WD1772_SPINNING_UP] = start_work,    [WD1772_SEEKING] = seek,
        [WD1772_STEPPING] = finish_move,      [WD1772_SEARCHING] = request_byte,
        [WD1772_SEARCHING_IN_VAIN] = give_up, [WD1772_TRANSFERRING] = finish_byte,
        [WD1772_PASSING_CRC] = finish_sector, [WD1772_ENDING] = end_command,
        [WD1772_ABORTING] = go_idle,          [WD1772_IDLE] = pass_index,
    };
    while (fdc->next_event <= now) {
        fdc->cycle = fdc->next_event;
        at_end_of[fdc->phase](fdc);
    }
    fdc->cycle = now;
}

static bool is_busy(const struct wd1772 *fdc)
{
    return fdc->phase != WD1772_IDLE;
}

static bool is_motor_on(const struct wd1772 *fdc)
{
    return is_busy(fdc) || fdc->cycle < fdc->motor_stop_cycle;
}

/* The status becomes that of a head move, unless a real drive's command was cut short. */
static void force_interrupt(struct wd1772 *fdc, uint8_t command)
{
    fdc->interrupts_at_index = command & INTERRUPT_AT_INDEX;
    if (is_busy(fdc) && !fdc->timing.is_eager) {
        enter_after(fdc, WD1772_ABORTING, wind_up_cycles(fdc));
    } else {
        fdc->command = RESTORE;
        fdc->errors = 0;
        go_idle(fdc);
    }
    fdc->intrq = command & INTERRUPT_AT_ONCE;
}

static void start_command(struct wd1772 *fdc, uint8_t command)
{
    bool must_spin_up = !is_motor_on(fdc) && !(command & SKIPS_SPIN_UP);
    fdc->command = command;
    fdc->interrupts_at_index = false;
    fdc->lacks_last_command = command >= READ_TRACK && has_disk(fdc);
    fdc->errors = 0;
    fdc->intrq = false;
    enter_after(fdc, WD1772_SPINNING_UP, must_spin_up ? cycles_for_turns(fdc, SPIN_UP_TURNS) : 0);
}

static uint8_t head_move_status(const struct wd1772 *fdc)
{
    uint8_t status = is_at_track_0(fdc) ? STATUS_TRACK_0 : 0;
    if (!has_disk(fdc) || !is_motor_on(fdc)) {
        return status;
    }
    if (!(fdc->command & SKIPS_SPIN_UP) && fdc->phase != WD1772_SPINNING_UP) {
        status |= STATUS_SPUN_UP;
    }
    if (fdc->cycle % turn_cycles(fdc) < turn_cycles(fdc) / INDEX_PULSES_PER_TURN) {
        status |= STATUS_INDEX;
    }
    return status;
}

static uint8_t read_status(struct wd1772 *fdc)
{
    uint8_t status = fdc->errors;
    status |= is_busy(fdc) ? STATUS_BUSY : 0;
    status |= is_motor_on(fdc) ? STATUS_MOTOR_ON : 0;
    status |= fdc->drq ? STATUS_DRQ : 0;
    status |= moves_head(fdc) ? head_move_status(fdc) : 0;
    fdc->intrq = false;
    return status;
}

static void serve_request(struct wd1772 *fdc)
{
    if (fdc->drq && fdc->timing.is_eager) {
        fdc->next_event = fdc->cycle;
    }
    fdc->drq = false;
}

uint8_t wd1772_read(struct wd1772 *fdc, enum wd1772_register reg, uint64_t now)
{
    wd1772_update(fdc, now);
    switch (reg) {
    case WD1772_STATUS:
        return read_status(fdc);
    case WD1772_TRACK:
        return fdc->track;
    case WD1772_SECTOR:
        return fdc->sector;
    default:
        if (!is_writing(fdc)) {
            serve_request(fdc);
        }
        return fdc->data;
    }
}

void wd1772_write(struct wd1772 *fdc, enum wd1772_register reg, uint8_t value, uint64_t now)
{
    wd1772_update(fdc, now);
    if (reg == WD1772_DATA) {
        fdc->data = value;
        if (is_writing(fdc)) {
            serve_request(fdc);
        }
    } else if (reg == WD1772_COMMAND && (value & COMMAND_BITS) == FORCE_INTERRUPT) {
        force_interrupt(fdc, value);
    } else if (is_busy(fdc)) {
        return;
    } else if (reg == WD1772_COMMAND) {
        start_command(fdc, value);
    } else if (reg == WD1772_TRACK) {
        fdc->track = value;
    } else {
        fdc->sector = value;
    }
}
