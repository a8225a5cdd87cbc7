#include "sim/chips/wd1772.h"

#include <string.h>

/* A command's top bits, and the options below them. */
enum {
    RESTORE = 0x00,
    SEEK = 0x10,
    STEP_IN = 0x40,
    STEP_OUT = 0x60,
    READ_SECTOR = 0x80,
    WRITE_SECTOR = 0xA0,
    READ_ADDRESS = 0xC0,
    FORCE_INTERRUPT = 0xD0,
    READ_TRACK = 0xE0,

    MOVE_VERIFIES = 0x04,
    MOVE_SKIPS_SPIN_UP = 0x08,
    STEP_UPDATES_TRACK = 0x10,
    MULTIPLE_SECTORS = 0x10,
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
    INDEX_PULSES_PER_TURN = 50, /* the pulse lasts one of these */
    MOTOR_RUN_ON_TURNS = 10,
    LAST_HEAD_TRACK = 83,
    DOUBLE_DENSITY_SECTOR_SIZE = 512,
    ID_LENGTH = 6,
    GAP_BYTES = 32, /* how long an eager byte outlasts its sector */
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
    fdc->command = RESTORE | MOVE_SKIPS_SPIN_UP;
    fdc->sector = 1;
    fdc->errors = 0;
    fdc->motor_stops = 0;
}

void wd1772_copy(struct wd1772 *to, const struct wd1772 *from)
{
    wd1772_free(to);
    *to = *from;
    to->written = (struct disk_image){0};
    if (from->written.format != DISK_NONE) {
        disk_image_copy(&to->written, &from->written);
    }
}

void wd1772_free(struct wd1772 *fdc)
{
    disk_image_free(&fdc->written);
}

const struct disk_image *wd1772_disk(const struct wd1772 *fdc)
{
    return fdc->written.format != DISK_NONE ? &fdc->written : fdc->original;
}

struct disk_image *wd1772_disk_to_write(struct wd1772 *fdc)
{
    if (!fdc->original) {
        return NULL;
    }
    if (fdc->written.format == DISK_NONE) {
        disk_image_copy(&fdc->written, fdc->original);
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

static uint64_t turn_cycles(const struct wd1772 *fdc)
{
    return fdc->timing.cycles_per_second / TURNS_PER_SECOND;
}

/* The disk, if there is a track under the head that can be read at this density. */
static const struct disk_image *readable_disk(const struct wd1772 *fdc)
{
    const struct disk_image *disk = wd1772_disk(fdc);
    if (!disk || !fdc->is_drive_selected || fdc->side >= disk->sides ||
        fdc->head_track >= disk->tracks) {
        return NULL;
    }
    bool is_double_density = disk->sector_size == DOUBLE_DENSITY_SECTOR_SIZE;
    return is_double_density == fdc->is_double_density ? disk : NULL;
}

static void end_command(struct wd1772 *fdc, uint8_t errors, uint64_t now)
{
    fdc->errors |= errors;
    fdc->phase = WD1772_IDLE;
    fdc->next_event = WD1772_NEVER;
    fdc->drq = false;
    fdc->intrq = true;
    fdc->motor_stops = now + MOTOR_RUN_ON_TURNS * turn_cycles(fdc);
}

static void start_search(struct wd1772 *fdc, uint64_t now)
{
    fdc->phase = WD1772_SEARCHING;
    fdc->next_event = now + fdc->timing.command_cycles;
    fdc->drq = false;
}

static void move_head(struct wd1772 *fdc, int steps)
{
    if (steps != 0) {
        fdc->step_direction = steps > 0 ? 1 : -1;
    }
    if (fdc->is_drive_selected) {
        int track = fdc->head_track + steps;
        fdc->head_track = track < 0 ? 0 : track > LAST_HEAD_TRACK ? LAST_HEAD_TRACK : track;
    }
}

static void step(struct wd1772 *fdc)
{
    int direction = fdc->step_direction;
    if (fdc->command >= STEP_IN) {
        direction = fdc->command >= STEP_OUT ? -1 : 1;
    }
    move_head(fdc, direction);
    if (fdc->command & STEP_UPDATES_TRACK) {
        fdc->track += direction;
    }
    if (direction < 0 && fdc->head_track == 0) {
        fdc->track = 0;
    }
}

static void finish_move(struct wd1772 *fdc, uint64_t now)
{
    if ((fdc->command & 0xF0) == RESTORE) {
        move_head(fdc, -fdc->head_track);
        fdc->track = 0;
    } else if ((fdc->command & 0xF0) == SEEK) {
        move_head(fdc, fdc->data - fdc->track);
        fdc->track = fdc->data;
    } else {
        step(fdc);
    }
    bool is_on_track = readable_disk(fdc) && fdc->track == fdc->head_track;
    end_command(fdc, (fdc->command & MOVE_VERIFIES) && !is_on_track ? STATUS_NOT_FOUND : 0, now);
}

/* CRC-16-CCITT, from where an ID field's address mark leaves it. */
static uint16_t id_crc(const uint8_t *id, size_t length, bool is_double_density)
{
    enum { POLYNOMIAL = 0x1021, AFTER_FE = 0xEF21, AFTER_A1_A1_A1_FE = 0xB230 };
    uint16_t crc = is_double_density ? AFTER_A1_A1_A1_FE : AFTER_FE;
    for (size_t i = 0; i < length; i++) {
        crc ^= id[i] << 8;
        for (int bit = 0; bit < 8; bit++) {
            crc = crc << 1 ^ (crc & 0x8000 ? POLYNOMIAL : 0);
        }
    }
    return crc;
}

static bool find_id(struct wd1772 *fdc, const struct disk_image *disk)
{
    for (int tried = 0; tried < disk->sectors_per_track; tried++) {
        int sector = disk->first_sector + fdc->next_id;
        fdc->next_id = (fdc->next_id + 1) % disk->sectors_per_track;
        if (disk_image_sector(disk, fdc->side, fdc->head_track, sector)) {
            uint8_t *id = fdc->buffer;
            id[0] = fdc->head_track;
            id[1] = fdc->is_double_density ? fdc->side : 0; /* DFS formats both sides as 0 */
            id[2] = sector;
            id[3] = disk->sector_size / 256; /* the code for 256 or 512 */
            uint16_t crc = id_crc(id, 4, fdc->is_double_density);
            id[4] = crc >> 8;
            id[5] = crc;
            fdc->length = ID_LENGTH;
            fdc->sector = fdc->head_track;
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
    return true;
}

static void store_sector(struct wd1772 *fdc)
{
    struct disk_image *disk = wd1772_disk_to_write(fdc);
    uint8_t *bytes = disk_image_sector_to_write(disk, fdc->side, fdc->head_track, fdc->sector);
    if (bytes) {
        memcpy(bytes, fdc->buffer, fdc->length);
    }
}

static void request_byte(struct wd1772 *fdc, uint64_t now)
{
    if (!is_writing(fdc)) {
        fdc->data = fdc->buffer[fdc->position];
    }
    fdc->drq = true;
    uint64_t patience = fdc->timing.is_eager ? fdc->length - fdc->position + GAP_BYTES : 1;
    fdc->next_event = now + patience * fdc->timing.byte_cycles;
}

static void finish_search(struct wd1772 *fdc, uint64_t now)
{
    const struct disk_image *disk = readable_disk(fdc);
    bool is_found = disk && !fdc->lacks_last_command &&
                    (fdc->command >= READ_ADDRESS ? find_id(fdc, disk) : find_sector(fdc, disk));
    if (!is_found) {
        end_command(fdc, STATUS_NOT_FOUND, now);
        return;
    }
    fdc->phase = WD1772_TRANSFERRING;
    fdc->position = 0;
    request_byte(fdc, now);
}

static void finish_sector(struct wd1772 *fdc, uint64_t now)
{
    if (is_writing(fdc)) {
        store_sector(fdc);
    }
    if (fdc->command < READ_ADDRESS && (fdc->command & MULTIPLE_SECTORS)) {
        fdc->sector++;
        start_search(fdc, now);
    } else {
        end_command(fdc, 0, now);
    }
}

/* A late byte is lost, or written as zero. If the first is late, nothing is written. */
static void finish_byte(struct wd1772 *fdc, uint64_t now)
{
    bool is_late = fdc->drq;
    if (is_late && (fdc->timing.is_eager || (is_writing(fdc) && fdc->position == 0))) {
        end_command(fdc, STATUS_LOST_DATA, now);
        return;
    }
    fdc->errors |= is_late ? STATUS_LOST_DATA : 0;
    if (is_writing(fdc)) {
        fdc->buffer[fdc->position] = is_late ? 0 : fdc->data;
    }
    if (++fdc->position < fdc->length) {
        request_byte(fdc, now);
    } else {
        finish_sector(fdc, now);
    }
}

void wd1772_update(struct wd1772 *fdc, uint64_t now)
{
    while (fdc->next_event <= now) {
        if (fdc->phase == WD1772_TRANSFERRING) {
            finish_byte(fdc, fdc->next_event);
        } else if (moves_head(fdc)) {
            finish_move(fdc, fdc->next_event);
        } else {
            finish_search(fdc, fdc->next_event);
        }
    }
}

static void start_command(struct wd1772 *fdc, uint8_t command, uint64_t now)
{
    if ((command & 0xF0) == FORCE_INTERRUPT) {
        if (fdc->phase == WD1772_IDLE) {
            fdc->command = RESTORE;
            fdc->errors = 0;
        }
        end_command(fdc, 0, now);
        fdc->intrq = command & INTERRUPT_AT_ONCE;
    } else if (fdc->phase == WD1772_IDLE) {
        fdc->command = command;
        fdc->lacks_last_command = command >= READ_TRACK;
        fdc->errors = 0;
        fdc->intrq = false;
        start_search(fdc, now);
    }
}

static uint8_t read_status(struct wd1772 *fdc, uint64_t now)
{
    bool is_busy = fdc->phase != WD1772_IDLE;
    bool is_turning = is_busy || now < fdc->motor_stops;
    uint8_t status = fdc->errors | (is_busy ? STATUS_BUSY : 0) | (is_turning ? STATUS_MOTOR_ON : 0);
    fdc->intrq = false;
    if (!moves_head(fdc)) {
        return status | (fdc->drq ? STATUS_DRQ : 0);
    }
    if (fdc->is_drive_selected && fdc->head_track == 0) {
        status |= STATUS_TRACK_0;
    }
    if (fdc->is_drive_selected && fdc->original && is_turning) {
        status |= fdc->command & MOVE_SKIPS_SPIN_UP ? 0 : STATUS_SPUN_UP;
        status |=
            now % turn_cycles(fdc) < turn_cycles(fdc) / INDEX_PULSES_PER_TURN ? STATUS_INDEX : 0;
    }
    return status;
}

static void serve_request(struct wd1772 *fdc, uint64_t now)
{
    if (fdc->drq && fdc->timing.is_eager) {
        fdc->next_event = now;
    }
    fdc->drq = false;
}

uint8_t wd1772_read(struct wd1772 *fdc, enum wd1772_register reg, uint64_t now)
{
    wd1772_update(fdc, now);
    switch (reg) {
    case WD1772_STATUS:
        return read_status(fdc, now);
    case WD1772_TRACK:
        return fdc->track;
    case WD1772_SECTOR:
        return fdc->sector;
    default:
        if (!is_writing(fdc)) {
            serve_request(fdc, now);
        }
        return fdc->data;
    }
}

void wd1772_write(struct wd1772 *fdc, enum wd1772_register reg, uint8_t value, uint64_t now)
{
    wd1772_update(fdc, now);
    switch (reg) {
    case WD1772_COMMAND:
        start_command(fdc, value, now);
        break;
    case WD1772_TRACK:
        fdc->track = value;
        break;
    case WD1772_SECTOR:
        fdc->sector = value;
        break;
    default:
        fdc->data = value;
        if (is_writing(fdc)) {
            serve_request(fdc, now);
        }
    }
}
